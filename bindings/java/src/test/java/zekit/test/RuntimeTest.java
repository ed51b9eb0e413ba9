package zekit.test;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import org.junit.jupiter.api.Test;

import zekit.BuildOptions;
import zekit.Catalog;
import zekit.CommandQueue;
import zekit.Device;
import zekit.Event;
import zekit.Kernel;
import zekit.KernelModule;
import zekit.Placement;
import zekit.Status;
import zekit.ZekitException;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;

class RuntimeTest {
    private final Device cpu = Support.CPU;

    @Test
    void describesDevices() {
        var info = new Device.Info(cpu.selector(), cpu.name());
        assertTrue(Device.list().contains(info));
        assertTrue(Device.routes().contains(info));
        assertTrue(Device.gpuAvailable() || !Device.missingBackends().isEmpty());
        assertEquals(Optional.of("cpu"), cpu.text("kind"));
        assertEquals(1, Device.openCpu(1).number("compute_units"));
        assertEquals(1, Device.openFor(true, 1).number("f64"));
        assertTrue(cpu.isReproducible());
        assertFalse(cpu.takes("ptx"));
        assertEquals(0, cpu.nativeHandles().context().address());
        assertEquals(Status.NO_DEVICE, Support.status(() -> Device.open("cuda:99")));
    }

    @Test
    void copiesArraysOfEverySize() {
        for (int count : new int[] {0, 1, 255, 257, 16383, 16384, 100_003}) {
            int[] sent = new Random(count).ints(count).toArray();
            try (var buffer = cpu.allocate(JAVA_INT, count + 2, Placement.DEVICE);
                    var other = cpu.allocate(JAVA_INT, count + 1, Placement.HOST)) {
                buffer.write(8, MemorySegment.ofArray(sent)).copyTo(8, other, 0, 4L * count);
                assertArrayEquals(sent, other.read(new int[count]));
            }
        }
    }

    @Test
    void aRefusedCopyChangesNothing() {
        var buffer = cpu.allocate(1 << 20, Placement.SHARED);
        int[] tooMany = new int[(1 << 18) + 1];
        Arrays.fill(tooMany, -1);
        assertThrows(IllegalArgumentException.class, () -> buffer.write(tooMany));
        assertThrows(IllegalArgumentException.class, () -> buffer.read(tooMany));
        assertEquals(-1, tooMany[0]);
        assertEquals(0, buffer.read(new int[1])[0]);
        Support.refused("read-only", () -> buffer.read(0, Arena.ofAuto().allocate(4).asReadOnly()));
        Support.refused(
                "Java heap",
                () -> cpu.newQueue().write(buffer, 0, MemorySegment.ofArray(new int[1])));
    }

    @Test
    void queuesAndReplaysWork() {
        var x = cpu.allocate(JAVA_FLOAT, 16, Placement.DEVICE);
        var y = cpu.allocate(JAVA_FLOAT, 16, Placement.DEVICE);
        MemorySegment three = MemorySegment.ofArray(new float[] {3});
        Kernel axpy =
                cpu.compile("size n, f32 a, f32 x[n], f32 y[n]", "y = a*x + y")
                        .set(0, 16)
                        .setBytes("a", three)
                        .set(2, x)
                        .set("y", y);
        assertEquals(new Kernel.Parameter(Optional.of("a"), "float", 4), axpy.parameters().get(1));
        var recording =
                cpu.newRecording()
                        .fill(x, 0, 64, three)
                        .launch(axpy)
                        .launch(axpy.copy().set(1, 0.5));
        try (var arena = Arena.ofConfined();
                var queue = cpu.newQueue()) {
            MemorySegment result = arena.allocate(JAVA_FLOAT, 16);
            Event replayed = queue.replay(recording).timed().replay(recording);
            assertTrue(queue.waitFor(replayed).read(y, 0, result).finish(Duration.ofMinutes(1)));
            assertTrue(replayed.await(Duration.ofSeconds(-1)));
            assertFalse(replayed.elapsed().isNegative());
            assertEquals(21, result.getAtIndex(JAVA_FLOAT, 15));
        }
        CommandQueue.defaults().launch(axpy).finish();
        axpy.check();
        assertEquals(30, y.read(new float[1])[0]);
    }

    @Test
    void loadsTheCatalogAndItsSpirv() {
        Catalog.Entry entry =
                Catalog.entries().stream()
                        .filter(e -> e.name().equals("fitness_eval"))
                        .findFirst()
                        .orElseThrow();
        assertEquals("f32[count][dimensions]", entry.arguments().getFirst().layout());
        assertEquals(
                new Kernel.Origin("built in", Optional.empty()),
                cpu.catalogKernel(entry.name()).origin());

        KernelModule module = cpu.build(Catalog.spirv(entry.name()));
        assertEquals(List.of("fitness_eval"), module.kernelNames());
        var values = cpu.allocate(4, Placement.DEVICE);
        module.kernel("fitness_eval")
                .set(0, cpu.allocate(8, Placement.DEVICE).write(new float[] {3, 4}))
                .set(1, values)
                .set(2, 1)
                .set(3, 2)
                .run();
        assertEquals(25, values.read(new float[1])[0]);
        assertThrows(
                ZekitException.class,
                () ->
                        cpu.build(
                                "spirv",
                                new byte[20],
                                BuildOptions.NONE.withFlags("-w").withConstant(1, 2f)));
    }

    @Test
    void refusesABufferOfAnotherTypeThanItsParameter() {
        Kernel kernel = cpu.compile("size n, u32 k[n], f32 x[n]", "x = k");
        var doubles = cpu.allocate(JAVA_DOUBLE, 2, Placement.DEVICE);
        var ints = cpu.allocate(JAVA_INT, 2, Placement.DEVICE).write(new int[] {3, 4});
        var refusal = assertThrows(IllegalArgumentException.class, () -> kernel.set("x", doubles));
        assertEquals("`x` must hold f32, not double", refusal.getMessage());
        assertThrows(IllegalArgumentException.class, () -> kernel.set(2, ints));
        var bytes = cpu.allocate(8, Placement.DEVICE);
        kernel.set("n", 2).set("k", ints).set("x", bytes).run();
        assertArrayEquals(new float[] {3, 4}, bytes.read(new float[2]));
    }
}
