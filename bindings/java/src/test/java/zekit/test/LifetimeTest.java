package zekit.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import org.junit.jupiter.api.Test;

import zekit.Cancellation;
import zekit.Device;
import zekit.Fit;
import zekit.Kernel;
import zekit.Network;
import zekit.Optimizer;
import zekit.Placement;
import zekit.Resource;
import zekit.Workspace;
import zekit.Zekit;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

class LifetimeTest {
    @Test
    void useAfterCloseIsAnErrorInAnyOrder() {
        for (int seed = 0; seed < 20; seed++) {
            var device = Device.openCpu(1);
            var buffer = device.allocate(64, Placement.SHARED);
            var kernel =
                    device.compile("size n, f32 x[n]", "x = x + 1").set("n", 16).set("x", buffer);
            var queue = device.newQueue();
            var recording = device.newRecording();
            var event = queue.mark();
            var workspace = new Workspace(device);
            var problem = Support.box(1).objective("x[0]");
            var optimizer = new Optimizer(problem, "de", device).set("generations", 2);
            var cancellation = new Cancellation();
            var fit = new Fit("y = a*x", device).parameter("a").data("x", 1, 2).data("y", 2, 4);
            var network = new Network(device).addPoisson("noise", 4, 10);
            var uses =
                    new ArrayList<Map.Entry<Resource, Runnable>>(
                            List.of(
                                    Map.entry(device, device::name),
                                    Map.entry(buffer, buffer::byteSize),
                                    Map.entry(kernel, kernel::run),
                                    Map.entry(queue, queue::finish),
                                    Map.entry(event, event::await),
                                    Map.entry(workspace, workspace::release),
                                    Map.entry(
                                            recording,
                                            () ->
                                                    recording.launch(
                                                            Support.CPU.catalogKernel("ackley"))),
                                    Map.entry(problem, problem::dimensions),
                                    Map.entry(optimizer, optimizer::run),
                                    Map.entry(fit, fit::run),
                                    Map.entry(network, () -> network.step(1)),
                                    Map.entry(cancellation, cancellation::request)));
            Collections.shuffle(uses, new Random(seed));
            for (var use : uses) {
                if (use.getKey() != recording) {
                    use.getValue().run();
                }
                use.getKey().close();
                use.getKey().close();
                Support.refused(IllegalStateException.class, "is closed", use.getValue());
            }
        }
    }

    @Test
    void whatIsLeftWorksAfterTheCollectorTakesTheRest() throws InterruptedException {
        var device = Device.openCpu(1);
        var buffer = device.allocate(JAVA_FLOAT, 8, Placement.SHARED);
        var wrapped =
                device.wrapBuffer(
                        Arena.ofAuto()
                                .allocateFrom(JAVA_DOUBLE, 2.5, 2.5, 2.5, 2.5, 2.5, 2.5, 2.5, 2.5));
        MemorySegment view = buffer.map(Arena.ofAuto());
        Kernel kernel =
                device.compile("size n, f64 x[n], f32 y[n]", "y = x")
                        .set("n", 8)
                        .set("x", wrapped)
                        .set("y", buffer);
        double shift = Math.random();
        var problem = Support.box(1).objective(x -> Math.abs(x[0] - shift));
        Optimizer optimizer = Support.shortRun(problem);
        var gone =
                List.<WeakReference<?>>of(
                        new WeakReference<>(device),
                        new WeakReference<>(buffer),
                        new WeakReference<>(wrapped),
                        new WeakReference<>(problem));
        device = null;
        buffer = null;
        wrapped = null;
        problem = null;
        for (WeakReference<?> object : gone) {
            Support.collect(object);
        }

        kernel.run();
        assertEquals(2.5f, view.getAtIndex(JAVA_FLOAT, 7));
        optimizer.run();
        assertEquals(shift, optimizer.best().x()[0], 1e-3);
    }

    @Test
    void aCallbackThatRefersToItsOptimizerIsCollected() throws InterruptedException {
        var holder = new AtomicReference<Optimizer>();
        var weak = new WeakReference<>(circular(holder));
        holder = null;
        Support.collect(weak);
    }

    @Test
    void aListenerThatRefersToItsNetworkIsCollected() throws InterruptedException {
        Support.collect(new WeakReference<>(watchingItself(new Network(Support.CPU))));
    }

    private static Network watchingItself(Network network) {
        return network.addPoisson("noise", 4, 10).onProgress(fraction -> network.state()).step(1);
    }

    private static Optimizer circular(AtomicReference<Optimizer> holder) {
        holder.set(
                Support.shortRun(
                        Support.box(1).objective(x -> holder.get().progress().evaluations())));
        holder.get().onProgress(progress -> holder.get().best()).run();
        return holder.get();
    }

    @Test
    void aMappingLastsAsLongAsItsArena() {
        MemorySegment view;
        try (var arena = Arena.ofConfined()) {
            try (var buffer = Support.CPU.allocate(4, Placement.HOST)) {
                view = buffer.write(new int[] {9}).map(arena);
            }
            assertEquals(9, view.get(JAVA_INT, 0));
        }
        assertThrows(IllegalStateException.class, () -> view.get(JAVA_INT, 0));
    }

    @Test
    void virtualThreadsEachGetTheirOwnError() throws Exception {
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            var calls =
                    IntStream.range(0, 200)
                            .mapToObj(
                                    i ->
                                            executor.submit(
                                                    () ->
                                                            Support.refused(
                                                                    "p" + i + "q",
                                                                    () ->
                                                                            Support.CPU.number(
                                                                                    "p" + i
                                                                                            + "q"))))
                            .toList();
            for (Future<?> call : calls) {
                call.get();
            }
        }
    }

    @Test
    void theLibraryIsUnpackedWhereOnlyItsOwnerCanGo() throws IOException {
        assertEquals(Zekit.class.getPackage().getImplementationVersion(), Zekit.version());
        String mapping =
                Files.readAllLines(Path.of("/proc/self/maps")).stream()
                        .filter(line -> line.contains("libzekit.so"))
                        .findFirst()
                        .orElseThrow();
        assertTrue(mapping.endsWith("(deleted)"), mapping);
        Path folder = Path.of(mapping.substring(mapping.indexOf('/'))).getParent();
        assertEquals(
                java.nio.file.attribute.PosixFilePermissions.fromString("rwx------"),
                Files.getPosixFilePermissions(folder));
    }
}
