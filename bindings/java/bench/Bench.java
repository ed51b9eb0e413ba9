import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import zekit.CommandQueue;
import zekit.Device;
import zekit.DeviceBuffer;
import zekit.Distances;
import zekit.ElementType;
import zekit.Fit;
import zekit.Kernel;
import zekit.Network;
import zekit.Neurons;
import zekit.Optimizer;
import zekit.Placement;
import zekit.Problem;
import zekit.Span;
import zekit.Workspace;
import zekit.Zekit;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Times Java's calls against the same calls from baseline.c. Both run in this process and take
 * turns, so that they meet the same machine. Java uses its own arrays, and C native memory.
 */
public final class Bench {
    private static final int LARGE = 1 << 24;
    private static final int ROUNDS = Integer.getInteger("rounds", 15);
    private static final FunctionDescriptor WORKLOAD =
            FunctionDescriptor.ofVoid(JAVA_LONG, ADDRESS, ADDRESS, JAVA_LONG);

    private final Workspace workspace = Workspace.shared();
    private final Device cpu = Device.open("cpu");
    private final MemorySegment in = Arena.global().allocate(JAVA_FLOAT, LARGE);
    private final MemorySegment out = Arena.global().allocate(JAVA_DOUBLE, LARGE / 2);
    private final List<String> chosen;

    private Bench(List<String> chosen) {
        this.chosen = chosen;
    }

    public static void main(String[] names) throws Throwable {
        new Bench(List.of(names)).run();
    }

    private void run() throws Throwable {
        baseline("set_up").invokeExact(1L, in, out, 4L * LARGE);
        DeviceBuffer buffer = cpu.allocate(JAVA_FLOAT, LARGE, Placement.SHARED);
        Kernel kernel =
                cpu.compile("size n, f32 a, f32 x[n]", "x = a")
                        .set("x", buffer)
                        .set("a", 2.0)
                        .set("n", 1);
        time("size", 0, 20_000, x -> buffer::byteSize);
        time("set", 0, 20_000, x -> () -> kernel.set("a", 2.0));
        time("launch", 0, 20_000, x -> () -> CommandQueue.defaults().launch(kernel));

        for (int count : new int[] {16, LARGE}) {
            int repeats = count == LARGE ? 1 : 20_000;
            Span sums = Span.of(new float[count]);
            time("write", count, repeats, x -> () -> buffer.write(x));
            time("sum", count, repeats, x -> () -> Zekit.sum(x));
            time(
                    "scan",
                    count,
                    repeats,
                    x -> () -> workspace.primitives().inclusiveScan(Span.of(x), sums));
            time("sort", count, repeats, x -> () -> Zekit.sort(x));
        }
        for (int points : new int[] {4, 100_000}) {
            int repeats = points == 4 ? 20_000 : 1;
            Span ranks = Span.of(new int[points]);
            time(
                    "rank",
                    3 * points,
                    repeats,
                    x -> () -> workspace.pareto(3).ranks(Span.of(x), ranks));
            time(
                    "hypervolume",
                    3 * points,
                    repeats,
                    x -> () -> workspace.pareto(3).hypervolume(Span.of(x), 1, 1, 1));
        }
        Span matrix = Span.of(new float[LARGE]);
        time(
                "distance",
                4096 * 32,
                1,
                x ->
                        () ->
                                workspace
                                        .distances(Distances.Metric.EUCLIDEAN, 32)
                                        .matrix(Span.of(x), matrix));
        time(
                "pso",
                4096,
                1,
                x -> () -> minimize(128, 4096, p -> p.objective("sum(x^2 - 10*cos(2*pi*x) + 10)")));
        for (int n : new int[] {30, 1000}) {
            time("callback", n, 1, x -> () -> minimize(n, 256, p -> p.objective(Bench::sphere)));
            time("segments", n, 1, x -> () -> minimize(n, 256, Bench::addSpheres));
        }

        double[] column = new Random(1).doubles(1 << 20).toArray();
        out.copyFrom(MemorySegment.ofArray(column));
        time("fit", column.length, 1, x -> () -> fitLine(column));
        timeNetwork(16, 20_000);
        timeNetwork(1 << 20, 1);
    }

    private void fitLine(double[] x) {
        try (var fit = new Fit("y = a + b*x", cpu)) {
            fit.parameter("a", -9, 9).parameter("b", -9, 9).data("x", x).data("y", x).run();
        }
    }

    private void timeNetwork(int neurons, int repeats) throws Throwable {
        baseline("set_up_network").invokeExact(1L, in, out, (long) neurons);
        var cells = Neurons.of("dv/dt = (I - v)/10").withThreshold("v > 1").withReset("v = 0");
        try (var network = new Network(cpu).addNeurons("cells", neurons, cells)) {
            network.set("cells.I", "1 + rand()");
            if (repeats > 1) {
                time("step", neurons, repeats, x -> () -> network.step(1));
            } else {
                time("simulate", neurons, repeats, x -> () -> network.run(10));
            }
            Span array = Span.of(new double[neurons]);
            time("get", neurons, repeats, x -> () -> network.get("cells.v", array));
        }
    }

    private static double sphere(double[] x) {
        double sum = 0;
        for (double coordinate : x) {
            sum += coordinate * coordinate;
        }
        return sum;
    }

    private static Problem addSpheres(Problem problem) {
        return problem.segmentObjective(
                batch -> {
                    long bytes = (long) batch.dimensions() * Double.BYTES;
                    for (int row = 0; row < batch.count(); row++) {
                        double value = sphere(batch.points().asSlice(row * bytes, bytes));
                        batch.values().setAtIndex(JAVA_DOUBLE, row, value);
                    }
                });
    }

    private static double sphere(MemorySegment x) {
        double sum = 0;
        for (long i = 0; i < x.byteSize() / Double.BYTES; i++) {
            double coordinate = x.getAtIndex(JAVA_DOUBLE, i);
            sum += coordinate * coordinate;
        }
        return sum;
    }

    private void minimize(int dimensions, int population, UnaryOperator<Problem> objective) {
        try (var problem = objective.apply(new Problem().variable("x", dimensions, -5.12, 5.12));
                var optimizer = new Optimizer(problem, "pso", cpu)) {
            optimizer.set("population", population).set("generations", 100).run();
        }
    }

    /** Prints the fastest round of each. Every call starts from the same random floats. */
    private void time(String name, int count, int repeats, Function<float[], Runnable> workload)
            throws Throwable {
        if (!chosen.isEmpty() && !chosen.contains(name)) {
            return;
        }
        float[] input = new float[count];
        MethodHandle baseline = baseline("c_" + name);
        Runnable call = workload.apply(input);
        long c = Long.MAX_VALUE;
        long java = Long.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            workspace.random(1).uniform(Span.of(in, ElementType.F32).slice(0, count), 0, 1);
            long start = System.nanoTime();
            baseline.invokeExact((long) repeats, in, out, (long) count);
            c = Math.min(c, System.nanoTime() - start);

            workspace.random(1).uniform(Span.of(input), 0, 1);
            start = System.nanoTime();
            for (int i = 0; i < repeats; i++) {
                call.run();
            }
            java = Math.min(java, System.nanoTime() - start);
        }
        System.out.printf(
                Locale.ROOT,
                "{\"binding\": \"java\", \"workload\": \"%s\", \"count\": %d, \"seconds\": %.3e,"
                        + " \"c_seconds\": %.3e, \"ratio\": %.3f}%n",
                name,
                count,
                java / 1e9 / repeats,
                c / 1e9 / repeats,
                (double) java / c);
    }

    @SuppressWarnings("restricted")
    private static MethodHandle baseline(String name) {
        SymbolLookup library = SymbolLookup.libraryLookup(Path.of("baseline.so"), Arena.global());
        return Linker.nativeLinker().downcallHandle(library.find(name).orElseThrow(), WORKLOAD);
    }
}
