package zekit.test;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import zekit.ElementType;
import zekit.Network;
import zekit.Neurons;
import zekit.Precision;
import zekit.Span;
import zekit.Synapses;
import zekit.Wiring;
import zekit.Zekit;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;

class NetworkTest {
    private static Network cuba() {
        var cells =
                Neurons.of(
                                "dv/dt = (ge + gi - (v + 49))/20 (unless refractory)\n"
                                        + "dge/dt = -ge/5\n"
                                        + "dgi/dt = -gi/10")
                        .withThreshold("v > -50")
                        .withReset("v = -60")
                        .withRefractory(5);
        return new Network(Support.CPU)
                .option("seed", 7)
                .addNeurons("cells", 400, cells)
                .set("cells.v", "-60 + 10*rand()")
                .connect(
                        "excite",
                        "cells[:320]",
                        "cells",
                        Wiring.probability(0.2),
                        Synapses.onPre("ge += 1.62"))
                .connect(
                        "inhibit",
                        "cells[320:]",
                        "cells",
                        Wiring.probability(0.2),
                        Synapses.onPre("gi -= 9"))
                .record("cells.spikes");
    }

    /** Each neuron's v gains its I every ms. */
    private static Network ramps(int copies) {
        return new Network(Support.CPU)
                .option("dt", 0.5)
                .option("copies", copies)
                .addNeurons("ramps", 3, Neurons.of("dv/dt = I").withMethod(Neurons.Method.EULER));
    }

    @Test
    void recordsEachSpikeThatItCounts() {
        Network network = cuba().run(100);
        double[] recorded = new double[400];
        Arrays.stream(network.spikes("cells.spikes").neurons()).forEach(i -> recorded[i]++);
        assertTrue(Zekit.sum(recorded) > 0);
        assertArrayEquals(network.get("cells.spike_count"), recorded);
    }

    @Test
    void setsReadsAndSamplesCopies() {
        Network network =
                ramps(2).set("ramps.I", new double[][] {{1, 2, 3}, {4, 5, 6}})
                        .record("ramps[1:].v", 2)
                        .run(2);
        assertEquals(new Network.Shape(2, 3), network.shape("ramps"));
        assertArrayEquals(new double[][] {{2, 4, 6}, {8, 10, 12}}, network.getByCopy("ramps.v"));
        Network.Samples samples = network.samples("ramps[1:].v");
        assertArrayEquals(new double[] {0, 1}, samples.times());
        assertArrayEquals(new double[][][] {{{0, 0}, {0, 0}}, {{2, 3}, {5, 6}}}, samples.values());
        assertEquals(0, network.clearRecords().samples("ramps[1:].v").times().length);
        assertEquals(
                new Network.State(5, 2.5, Optional.of("cpu:0"), Optional.of(Precision.F64)),
                network.step(1).state());
    }

    @Test
    void setsFromAndReadsToNativeMemory() {
        try (var arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocateFrom(JAVA_DOUBLE, 1, 2, 3, 4, 5, 6);
            Span values = Span.of(memory, ElementType.F64);
            Network network = ramps(2).set("ramps.I", values, 2).run(2);
            network.get("ramps.v", values);
            assertArrayEquals(new double[] {2, 4, 6, 8, 10, 12}, memory.toArray(JAVA_DOUBLE));
            Support.refused("do not make 4 rows", () -> network.set("ramps.I", values, 4));
            Support.refused("holds F32", () -> network.get("ramps.v", Span.of(new float[6])));
            assertThrows(
                    IllegalArgumentException.class,
                    () -> network.get("ramps.v", values.slice(0, 5)));
        }
    }

    @Test
    void firesWhenTheExactSolutionCrossesTheThreshold() {
        // v = I*(1 - exp(-t/10)) reaches 1 at t = 10*log(I/(I - 1)).
        double[] currents = new Random(1).doubles(20, 1.1, 3).toArray();
        var cells = Neurons.of("dv/dt = (I - v)/10").withThreshold("v > 1").withReset("v = -1e9");
        Network.Spikes spikes =
                new Network()
                        .addNeurons("cells", 20, cells)
                        .set("cells.I", currents)
                        .record("cells.spikes")
                        .run(30)
                        .spikes("cells.spikes");
        assertEquals(20, spikes.count());
        for (int i = 0; i < 20; i++) {
            double current = currents[spikes.neurons()[i]];
            assertEquals(10 * Math.log(current / (current - 1)), spikes.times()[i], 0.1);
        }
    }

    @Test
    void followsASeries() {
        assertArrayEquals(
                new double[] {21, 21, 21},
                ramps(1).setSeries("ramps.I", 1, new double[] {1, 10}).run(3).get("ramps.v"));
        assertArrayEquals(
                new double[] {5, 7, 9},
                ramps(1).setSeries("ramps.I", 1, new double[][] {{1, 2, 3}, {4, 5, 6}})
                        .run(2)
                        .get("ramps.v"));
    }

    @Test
    void deliversListedSpikesThroughListedSynapses() {
        var pairs = new Network.Pairs(new int[] {1, 0}, new int[] {0, 2});
        Network network =
                ramps(1).set("ramps.I", 0)
                        .addSpikeList("input", 2)
                        .setSpikes("input", new int[] {0, 1, 1}, new double[] {1, 1, 2})
                        .connect(
                                "wires",
                                "input",
                                "ramps",
                                pairs,
                                Synapses.of("w : 1").withOnPre("v += w"))
                        .set("wires.w", 10, 3)
                        .run(5);
        assertArrayEquals(new double[] {20, 0, 3}, network.get("ramps.v"));
        assertArrayEquals(pairs.sources(), network.synapses("wires").sources());
        assertArrayEquals(pairs.targets(), network.synapses("wires").targets());
    }

    @Test
    void wiresByEachRule() {
        assertEquals(3, synapses(Wiring.oneToOne()));
        assertEquals(9, synapses(Wiring.allToAll()));
        assertEquals(6, synapses(Wiring.allToAll().withoutAutapses()));
        assertEquals(6, synapses(Wiring.inDegree(2)));
        assertEquals(3, synapses(Wiring.outDegree(1)));
        assertEquals(0, synapses(Wiring.probability(0)));
    }

    private static long synapses(Wiring wiring) {
        return ramps(1).connect("loop", "ramps", "ramps", wiring, Synapses.onPre("v += 1"))
                .shape("loop")
                .size();
    }

    @Test
    void poissonSourcesFireAtTheirRate() {
        double[] counts =
                new Network().addPoisson("noise", 1000, 50).run(200).get("noise.spike_count");
        assertEquals(10, Zekit.sum(counts) / 1000, 0.5);
    }

    @Test
    void resumesFromACheckpoint(@TempDir Path folder) throws IOException {
        Network first = cuba().run(20);
        byte[] saved = first.save();
        first.save(folder.resolve("saved"));
        double[] whole = first.run(20).get("cells.v");
        assertArrayEquals(whole, cuba().restore(saved).run(20).get("cells.v"));
        assertArrayEquals(whole, cuba().restore(folder.resolve("saved")).run(20).get("cells.v"));
        assertThrows(IOException.class, () -> first.restore(folder.resolve("missing")));
    }

    @Test
    void aListenerReadsWhatIsReadAfterwards() {
        Network network = cuba();
        var seen = new AtomicReference<Network.Spikes>();
        double[] v = new double[400];
        network.onProgress(
                        fraction -> {
                            seen.set(network.spikes("cells.spikes"));
                            network.get("cells.v", Span.of(v));
                        })
                .run(50);
        assertTrue(seen.get().count() > 0);
        assertArrayEquals(network.spikes("cells.spikes").times(), seen.get().times());
        assertArrayEquals(network.get("cells.v"), v);
    }

    @Test
    void aRunCanBeEnded() throws Exception {
        Network network = ramps(1).set("ramps.I", 1);
        var thrown = new ArithmeticException();
        network.onProgress(
                fraction -> {
                    throw thrown;
                });
        assertSame(thrown, assertThrows(Throwable.class, () -> network.step(1)));
        assertThrows(
                CancellationException.class,
                () -> network.onProgress(fraction -> network.cancel()).run(1e8));
        Thread.currentThread().interrupt();
        assertThrows(CancellationException.class, () -> network.onProgress(null).run(1e8));
        assertTrue(Thread.interrupted());
        assertSame(network, network.runAsync(1).get());
        assertThrows(
                CancellationException.class,
                () -> network.onProgress(fraction -> network.close()).run(1e8));
        Support.refused(IllegalStateException.class, "is closed", network::state);
    }

    @Test
    void refusesArraysThatDisagree() {
        Network network = ramps(1).addSpikeList("input", 2);
        Support.refused("times has 1", () -> network.setSpikes("input", new int[2], new double[1]));
        Support.refused(
                "targets has 1",
                () ->
                        network.connect(
                                "wires",
                                "input",
                                "ramps",
                                new Network.Pairs(new int[2], new int[1]),
                                Synapses.onPre("v += 1")));
        assertThrows(
                IllegalArgumentException.class,
                () -> network.setSpikes("input", new int[] {-1}, new double[1]));
        assertThrows(IllegalArgumentException.class, () -> network.set("ramps.v", 1, 2));
    }
}
