package zekit;

import java.lang.foreign.MemorySegment;
import java.util.function.ToDoubleFunction;

/**
 * The commonest jobs, each in one call on Java's arrays. {@link Workspace} and {@link Optimizer}
 * have the rest, with a choice of device, element type and options.
 */
public final class Zekit {
    private static final Sorter SORTER = Workspace.shared().ascending();
    private static final Primitives PRIMITIVES = Workspace.shared().primitives();

    private Zekit() {}

    /** The version of the native library, such as "0.1.0". */
    public static String version() {
        return Native.zekit_version();
    }

    /** Minimises a formula in the vector x, such as "sum((x - 1)^2)", within a box. */
    public static Solution minimize(String formula, double[] lower, double[] upper) {
        try (var problem = new Problem()) {
            return solve(problem.variable("x", lower, upper).objective(formula));
        }
    }

    /** Minimises a function within a box. */
    public static Solution minimize(
            ToDoubleFunction<double[]> function, double[] lower, double[] upper) {
        try (var problem = new Problem()) {
            return solve(problem.variable("x", lower, upper).objective(function));
        }
    }

    private static Solution solve(Problem problem) {
        try (var optimizer = new Optimizer(problem)) {
            optimizer.run();
            return optimizer.best();
        }
    }

    /** Sorts in place, to the same order as {@code Arrays.sort}. */
    public static void sort(int[] keys) {
        SORTER.sort(Span.of(keys));
    }

    public static void sort(long[] keys) {
        SORTER.sort(Span.of(keys));
    }

    public static void sort(float[] keys) {
        SORTER.sort(Span.of(keys));
    }

    public static void sort(double[] keys) {
        SORTER.sort(Span.of(keys));
    }

    /** The indices that would sort the keys. Equal keys keep their order. */
    public static int[] argsort(int[] keys) {
        return argsort(Span.of(keys));
    }

    public static int[] argsort(long[] keys) {
        return argsort(Span.of(keys));
    }

    public static int[] argsort(float[] keys) {
        return argsort(Span.of(keys));
    }

    public static int[] argsort(double[] keys) {
        return argsort(Span.of(keys));
    }

    private static int[] argsort(Span keys) {
        int[] indices = new int[(int) keys.count()];
        SORTER.argsort(keys, Span.of(indices));
        return indices;
    }

    /** The sum, with the same bits on every device. */
    public static float sum(float[] values) {
        float[] sum = new float[1];
        PRIMITIVES.reduce(Primitives.Reduction.SUM, Span.of(values), Span.of(sum));
        return sum[0];
    }

    public static double sum(double[] values) {
        double[] sum = new double[1];
        PRIMITIVES.reduce(Primitives.Reduction.SUM, Span.of(values), Span.of(sum));
        return sum[0];
    }

    /** The matrix of distances between every two points. */
    public static double[][] distances(double[][] points, Distances.Metric metric) {
        int width = Convert.width(points);
        try (var frame = new Frame()) {
            MemorySegment matrix = frame.words((long) points.length * points.length);
            Workspace.shared()
                    .distances(metric, width)
                    .matrix(flat(points, width), Span.of(matrix, ElementType.F64));
            return Convert.rows(matrix, points.length, points.length);
        }
    }

    /** Each point's front when every objective is minimised: 0 if no other point dominates it. */
    public static int[] paretoRanks(double[][] points) {
        int width = Convert.width(points);
        int[] ranks = new int[points.length];
        Workspace.shared().pareto(width).ranks(flat(points, width), Span.of(ranks));
        return ranks;
    }

    /** The exact volume that minimised points dominate, up to a reference point. */
    public static double hypervolume(double[][] points, double... reference) {
        return Workspace.shared()
                .pareto(reference.length)
                .hypervolume(flat(points, reference.length), reference);
    }

    private static Span flat(double[][] points, int width) {
        return Span.of(Convert.flatten(points, width, "points"));
    }
}
