package zekit.test;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

import zekit.Cancellation;
import zekit.Distances;
import zekit.ElementType;
import zekit.NBody;
import zekit.Pareto;
import zekit.Placement;
import zekit.Primitives;
import zekit.RandomFill;
import zekit.Span;
import zekit.Workspace;
import zekit.Zekit;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/** Each test runs on Java's arrays, on native memory and on buffers. */
class ArraysTest {
    private final Workspace workspace = new Workspace(Support.CPU);

    /** Runs a call on copies of the arrays in each place, and checks the last array afterwards. */
    private static void everywhere(Consumer<Span[]> call, Object expected, Object... arrays) {
        for (String place : List.of("heap", "native", "buffer")) {
            var spans = new Span[arrays.length];
            Runnable fetch = null;
            Object[] last = new Object[1];
            for (int i = 0; i < arrays.length; i++) {
                last[0] = copy(arrays[i]);
                MemorySegment heap = segment(last[0]);
                ElementType type = type(last[0]);
                MemorySegment memory =
                        place.equals("heap")
                                ? heap
                                : Arena.ofAuto().allocate(heap.byteSize(), 8).copyFrom(heap);
                var buffer =
                        Support.CPU
                                .allocate(32 + heap.byteSize(), Placement.DEVICE)
                                .write(32, heap);
                long size = type.layout().byteSize();
                boolean buffered = place.equals("buffer");
                spans[i] =
                        buffered
                                ? Span.of(buffer, type).slice(32 / size, heap.byteSize() / size)
                                : Span.of(memory, type);
                fetch = buffered ? () -> buffer.read(32, heap) : () -> heap.copyFrom(memory);
            }
            call.accept(spans);
            fetch.run();
            assertArrayEquals(new Object[] {expected}, last, place);
        }
    }

    private static Object copy(Object array) {
        return switch (array) {
            case byte[] a -> a.clone();
            case int[] a -> a.clone();
            case long[] a -> a.clone();
            default -> ((double[]) array).clone();
        };
    }

    private static MemorySegment segment(Object array) {
        return switch (array) {
            case byte[] a -> MemorySegment.ofArray(a);
            case int[] a -> MemorySegment.ofArray(a);
            case long[] a -> MemorySegment.ofArray(a);
            default -> MemorySegment.ofArray((double[]) array);
        };
    }

    private static ElementType type(Object array) {
        return array instanceof byte[]
                ? ElementType.U8
                : array instanceof int[]
                        ? ElementType.I32
                        : array instanceof long[] ? ElementType.I64 : ElementType.F64;
    }

    private static int[] ints(int... values) {
        return values;
    }

    private static long[] longs(long... values) {
        return values;
    }

    private static double[] doubles(double... values) {
        return values;
    }

    @Test
    void sorts() {
        everywhere(
                s -> workspace.descending().sort(s[0]), longs(4, 0, -1, -9), longs(4, -9, 0, -1));
        everywhere(
                s -> workspace.ascending().sort(s[0].unsigned()), ints(0, 4, -9), ints(4, -9, 0));
        everywhere(
                s -> workspace.ascending().sort(s[0], s[1]),
                ints(8, 7, 9),
                doubles(2, 1, 2),
                ints(7, 8, 9));
        everywhere(
                s -> workspace.ascending().argsort(s[0], s[1]),
                longs(1, 0, 2),
                ints(2, 1, 2),
                new long[3]);
    }

    @Test
    void sortsAsJavaDoes() {
        var random = new Random(1);
        double[] odd = {Double.NaN, -0.0, 0.0, Double.NEGATIVE_INFINITY};
        for (int count : ints(0, 1, 100, 70_001)) {
            double[] keys =
                    random.doubles(count)
                            .map(v -> v < 0.1 ? odd[random.nextInt(4)] : v - 0.5)
                            .toArray();
            double[] expected = keys.clone();
            Arrays.sort(expected);
            assertArrayEquals(
                    expected,
                    Arrays.stream(Zekit.argsort(keys)).mapToDouble(i -> keys[i]).toArray());
            Zekit.sort(keys);
            assertArrayEquals(expected, keys);
        }
    }

    @Test
    void reducesScansAndCompacts() {
        Primitives p = workspace.primitives();
        int[] values = {5, -2, 7, 1};
        everywhere(
                s -> p.reduce(Primitives.Reduction.SUM, s[0], s[1]), ints(11), values, new int[1]);
        everywhere(
                s -> p.reduce(Primitives.Reduction.ARGMAX, s[0], s[1]),
                longs(2),
                values,
                new long[1]);
        everywhere(s -> p.inclusiveScan(s[0], s[0]), ints(5, 3, 10, 11), values);
        everywhere(s -> p.exclusiveScan(s[0], s[1]), ints(0, 5, 3, 10), values, new int[4]);
        everywhere(s -> p.histogram(s[0], 0, 8, s[1]), longs(1, 2), values, new long[2]);
        everywhere(
                s -> p.compact(s[0], s[1], s[2], s[3]),
                longs(3),
                values,
                new byte[] {1, 0, 9, 1},
                new int[4],
                new long[1]);
        everywhere(
                s -> p.compact(s[0], s[1], s[3], s[2]),
                values,
                values,
                values,
                new long[1],
                new int[4]);
        everywhere(
                s -> p.compactIndices(s[0], s[2], s[1]),
                ints(0, 1, 2, 3),
                values,
                new long[1],
                new int[4]);
        assertEquals(3.5f, Zekit.sum(new float[] {1, 2.5f}));
    }

    @Test
    void fillsAtRandomInParts() {
        RandomFill random = workspace.random(-5);
        double[] whole = new double[1000];
        random.uniform(Span.of(whole), 2, 3);
        assertTrue(Arrays.stream(whole).allMatch(v -> 2 <= v && v < 3));
        everywhere(
                s -> random.at(997).uniform(s[0], 2, 3),
                Arrays.copyOfRange(whole, 997, 1000),
                new double[3]);
        random.normal(Span.of(whole), 10, 1);
        assertEquals(10, Zekit.sum(whole) / 1000, 0.15);
        everywhere(s -> random.normal(s[0], 10, 1), Arrays.copyOf(whole, 3), new double[3]);
        everywhere(s -> random.integers(s[0], -4, -4), ints(-4, -4), new int[2]);
        everywhere(s -> random.integers(s[0], 1L << 40, 1L << 40), longs(1L << 40), new long[1]);
        Support.refused("does not fit", () -> random.integers(Span.of(new int[1]), 0, 1L << 31));
    }

    @Test
    void measuresDistances() {
        Distances d = workspace.distances(Distances.Metric.MANHATTAN, 2);
        double[] points = {0, 0, 3, 4, 0, 1};
        everywhere(
                s -> d.matrix(s[0], s[1]),
                doubles(0, 7, 1, 7, 0, 6, 1, 6, 0),
                points,
                new double[9]);
        everywhere(s -> d.condensed(s[0], s[1]), doubles(7, 1, 6), points, new double[3]);
        everywhere(
                s -> d.between(s[0], s[1], s[2]),
                doubles(6, 1, 5),
                doubles(3, 3),
                points,
                new double[3]);
        everywhere(
                s -> d.nearest(s[0], s[1], 2, s[3], s[2]),
                ints(1, 2),
                doubles(3, 3),
                points,
                new double[2],
                new int[2]);
        everywhere(
                s -> d.nearestWithin(s[0], 1, s[1], s[2]),
                doubles(1, 6, 1),
                points,
                new int[3],
                new double[3]);
        assertArrayEquals(
                new double[][] {{0, 5}, {5, 0}},
                Zekit.distances(new double[][] {{0, 0}, {3, 4}}, Distances.Metric.EUCLIDEAN));
    }

    @Test
    void movesBodies() {
        NBody gravity = workspace.nbody(NBody.Law.GRAVITY, 1, 0);
        double[] positions = {0, 0, 0, 2, 0, 0};
        double[] masses = {4, 8};
        double[] velocities = {0, 1, 0, 0, 0, 0};
        double[] accelerations = new double[6];
        gravity.accelerations(Span.of(positions), Span.of(masses), Span.of(accelerations));
        assertArrayEquals(doubles(2, 0, 0, -1, 0, 0), accelerations, 1e-12);
        everywhere(
                s -> gravity.accelerations(s[0], s[1], s[2]),
                accelerations,
                positions,
                masses,
                new double[6]);
        double[] energy = new double[2];
        gravity.energy(Span.of(positions), Span.of(velocities), Span.of(masses), Span.of(energy));
        assertArrayEquals(doubles(2, -16), energy, 1e-12);
        everywhere(
                s -> gravity.energy(s[0], null, s[1], s[2]),
                doubles(0, energy[1]),
                positions,
                masses,
                new double[2]);
        everywhere(
                s -> gravity.leapfrog(s[2], s[0], s[1], 0.5, 4),
                doubles(1, 4, 5),
                doubles(0, 1, 1),
                doubles(1),
                doubles(1, 2, 3));
    }

    @Test
    void analysesFronts() {
        Pareto pareto = workspace.pareto(2);
        double[] points = {1, 3, 3, 1, 1, 3, 6, 6};
        double inf = Double.POSITIVE_INFINITY;
        everywhere(s -> pareto.ranks(s[0], s[1]), ints(0, 0, 0, 1), points, new int[4]);
        everywhere(
                s -> pareto.nonDominated(s[0], Pareto.Duplicates.FIRST, s[1]),
                ints(1, 1, 0, 0),
                points,
                new int[4]);
        everywhere(s -> pareto.dominanceCounts(s[0], s[1]), ints(0, 0, 0, 3), points, new int[4]);
        everywhere(
                s -> pareto.crowding(s[0], null, s[1]),
                doubles(inf, 1.5, 1.25, inf),
                doubles(0, 4, 1, 2, 3, 1, 4, 0),
                new double[4]);
        everywhere(
                s -> pareto.crowding(s[0], s[1], s[2]),
                doubles(inf, inf, inf, inf),
                points,
                ints(0, 0, 1, 1),
                new double[4]);
        everywhere(
                s -> pareto.contributions(s[0], doubles(4, 4), s[1]),
                doubles(0, 2, 0, 0),
                points,
                new double[4]);
        everywhere(
                s -> {
                    assertEquals(5, pareto.hypervolume(s[0], 4, 4));
                    assertEquals(
                            5,
                            pareto.estimateHypervolume(s[0], doubles(4, 4), 100_000, 1).value(),
                            0.1);
                    assertEquals(1, pareto.indicator(Pareto.Indicator.IGD_PLUS, s[0], s[1]));
                },
                doubles(3, 0),
                points,
                doubles(3, 0));
        assertArrayEquals(ints(1, 0), Zekit.paretoRanks(new double[][] {{2, 2}, {1, 2}}));

        var cancellation = new Cancellation();
        cancellation.request();
        assertThrows(
                CancellationException.class,
                () -> pareto.cancelledBy(cancellation).hypervolume(Span.of(points), 4, 4));
    }

    @Test
    void recordsAndQueuesOperations() {
        var buffer = Support.CPU.allocate(12, Placement.DEVICE).write(ints(3, 1, 2));
        Span keys = Span.of(buffer, ElementType.I32);
        var recording = Support.CPU.newRecording();
        workspace.recordTo(recording);
        workspace.ascending().sort(keys);
        assertArrayEquals(ints(3, 1, 2), buffer.read(new int[3]));
        workspace.enqueueTo(Support.CPU.newQueue().replay(recording));
        workspace.primitives().inclusiveScan(keys, keys);
        assertArrayEquals(ints(1, 3, 6), buffer.read(new int[3]));
        workspace.runDirectly();
        workspace.release();
        assertEquals(0, workspace.scratchBytes());
    }

    @Test
    void aBufferGivesItsSpanTheTypeThatItWasAllocatedFor() {
        for (var type :
                List.of(ElementType.I32, ElementType.I64, ElementType.F32, ElementType.F64)) {
            Span span = Span.of(Support.CPU.allocate(type.layout(), 3, Placement.DEVICE));
            assertEquals(type, span.type());
            assertEquals(3, span.count());
        }
        Support.refused(
                "give its ElementType", () -> Span.of(Support.CPU.allocate(12, Placement.DEVICE)));
    }

    @Test
    void refusesWhatCCouldNotCheck() {
        Span four = Span.of(new double[4]);
        Pareto pareto = workspace.pareto(2);
        Support.refused(
                "ranks has 1 elements, and needs 2", () -> pareto.ranks(four, Span.of(new int[1])));
        Support.refused("ranks holds F32", () -> pareto.ranks(four, Span.of(new float[2])));
        Support.refused("not rows of 3", () -> workspace.pareto(3).hypervolume(four, 1, 1, 1));
        Support.refused("reference has 1", () -> pareto.hypervolume(four, 1));
        Support.refused("points[1]", () -> Zekit.paretoRanks(new double[][] {{1, 2}, {1}}));
        Support.refused(
                "in a buffer",
                () ->
                        pareto.ranks(
                                four,
                                Span.of(Support.CPU.allocate(8, Placement.HOST), ElementType.I32)));
        Support.refused(
                "read-only",
                () ->
                        workspace
                                .ascending()
                                .sort(
                                        Span.of(
                                                MemorySegment.ofArray(new int[2]).asReadOnly(),
                                                ElementType.I32)));
        assertThrows(
                IllegalArgumentException.class,
                () -> Span.of(Arena.ofAuto().allocate(16, 8).asSlice(1, 8), ElementType.F64));
        int[] ranks = {7};
        Support.refused("NaN", () -> pareto.ranks(Span.of(doubles(1, Double.NaN)), Span.of(ranks)));
        assertEquals(7, ranks[0]);
    }
}
