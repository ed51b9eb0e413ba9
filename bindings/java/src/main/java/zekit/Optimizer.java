package zekit;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * One algorithm searching a copy of one problem. While it runs, other threads and its callbacks may
 * cancel it, close it, and read its results and progress. Other calls then throw {@link
 * IllegalStateException}.
 */
public final class Optimizer extends Resource {
    /**
     * How far a run has come.
     *
     * @param fraction of its budget, from 0 to 1
     * @param best NaN while there is none
     */
    public record Progress(
            long generations, long evaluations, Duration elapsed, double fraction, double best) {
        static Progress read(Frame out) {
            return new Progress(
                    out.asLong(0),
                    out.asLong(1),
                    Convert.duration(out.asDouble(2)),
                    out.asDouble(3),
                    out.asDouble(4));
        }
    }

    /** Why the run stopped, its device's selector, and its best value's precision, once known. */
    public record State(
            Optional<Stop> stop, Optional<String> device, Optional<Precision> precision) {}

    /** A better feasible value, and the evaluations made by the end of its generation. */
    public record Improvement(long evaluations, double value) {}

    /**
     * Points to evaluate and {@link #tell(long[], double[]) tell}. If there are none and no stop,
     * the next generation needs results that have not been told.
     */
    public record Candidates(long[] ids, double[][] points, Optional<Stop> stop) {}

    /** What is needed of the problem, which may change or be closed afterwards. */
    private record Shape(
            int dimensions,
            int objectives,
            Problem.Constraints constraints,
            Callback<?> objective) {
        Shape(Problem problem) {
            this(
                    problem.dimensions(),
                    problem.objectiveCount(),
                    problem.constraints(),
                    problem.callback());
        }
    }

    private static final MemorySegment STEPPED =
            Library.upcall(MethodHandles.lookup(), "stepped", Native.PROGRESS_CALLBACK);

    private final Callback<Optimizer> self = new Callback<>(this);
    private volatile Shape shape;
    private volatile Consumer<Progress> listener;

    /** Lets zekit choose the algorithm and the device. */
    public Optimizer(Problem problem) {
        this(problem, null, null);
    }

    /**
     * Takes "auto", "cmaes", "lshade", "pso", "de" or "firefly", or for several objectives "nsga2"
     * or "nsga3".
     */
    public Optimizer(Problem problem, String algorithm) {
        this(problem, algorithm, null);
    }

    /** Null for the algorithm or the device lets zekit choose it. */
    public Optimizer(Problem problem, String algorithm, Device device) {
        super(Native.zekit_optimizer_new(device, problem, algorithm), Optimizer::free);
        shape = new Shape(problem);
        // It is there even without a listener, to notice interrupts.
        Native.zekit_optimizer_set_progress_callback(this, STEPPED, self.userData());
    }

    private static void free(long handle) {
        Native.zekit_optimizer_cancel(new Resource(handle) {});
        Native.zekit_optimizer_free(handle);
    }

    private static int stepped(long user, long handle) {
        return Callback.call(
                user,
                Status.CANCELLED,
                (Optimizer optimizer) -> {
                    Consumer<Progress> listener = optimizer.listener;
                    if (listener != null && !optimizer.isClosed()) {
                        listener.accept(optimizer.progress());
                    }
                });
    }

    /**
     * Sets an option, such as "seed", "population", "generations", "evaluations", "seconds",
     * "target" or "stall". {@link Algorithm#list} describes them all.
     */
    public Optimizer set(String name, double value) {
        Native.zekit_optimizer_set(this, name, value);
        return this;
    }

    /** Sets a whole number exactly, however large it is. */
    public Optimizer set(String name, long value) {
        return set(name, Long.toString(value));
    }

    /** Sets any option from text, such as "precision" to "f32". */
    public Optimizer set(String name, String value) {
        Native.zekit_optimizer_set_text(this, name, value);
        return this;
    }

    /**
     * Has the running thread call a listener after each step: about a tenth of a second, or one
     * generation of an objective in Java. It may read, save or cancel the optimizer. Null removes
     * it.
     */
    public Optimizer onProgress(Consumer<Progress> progressListener) {
        handle(this);
        listener = progressListener;
        return this;
    }

    /**
     * Runs until it has a reason to stop. After a cancel, or with a larger budget, another call
     * carries on.
     *
     * @throws java.util.concurrent.CancellationException if it was cancelled, or the thread is
     *     interrupted, which it then still is. The best point can be read.
     * @throws ZekitException with INFEASIBLE if no point met the constraints, or NO_VALID_POINT if
     *     every evaluation gave NaN
     */
    public Stop run() {
        return run(() -> false);
    }

    private Stop run(BooleanSupplier abandoned) {
        return Run.of(
                shape.objective,
                abandoned,
                () -> {
                    Native.zekit_optimizer_run(this);
                    return state().stop
                            .orElseThrow(
                                    () ->
                                            new IllegalStateException(
                                                    "another thread restarted the run"));
                });
    }

    /** Runs on a new thread. Cancelling the future stops the run at the end of its step. */
    public CompletableFuture<Stop> runAsync() {
        return runAsync(Run::onNewThread);
    }

    public CompletableFuture<Stop> runAsync(Executor executor) {
        var future = new CompletableFuture<Stop>();
        return future.completeAsync(() -> run(future::isDone), executor);
    }

    /** Runs for well under a second, as far as the objective allows. Empty means more to do. */
    public Optional<Stop> step() {
        return Stop.of(
                Run.of(shape.objective, () -> false, () -> Native.zekit_optimizer_step(this)));
    }

    /** Pauses once so many generations have finished, and is empty; or says why it has stopped. */
    public Optional<Stop> runUntil(long generation) {
        long last = Check.unsigned(generation, "generation");
        return Stop.of(
                Run.of(
                        shape.objective,
                        () -> false,
                        () -> Native.zekit_optimizer_run_until(this, last)));
    }

    /** At most that many good points for other searches, a row each. */
    public double[][] sendMigrants(int most) {
        int dimensions = shape.dimensions;
        long length = Check.unsigned(most, "most") * dimensions;
        try (var frame = new Frame()) {
            MemorySegment points = frame.words(length);
            long count = Native.zekit_optimizer_send_migrants(this, most, points, length);
            return Convert.rows(points, (int) count, dimensions);
        }
    }

    /** Takes rows of points from other searches. They are evaluated before the next generation. */
    public void receiveMigrants(double[][] points) {
        double[] flat = Convert.flatten(points, shape.dimensions, "points");
        try (var frame = new Frame()) {
            Native.zekit_optimizer_receive_migrants(this, frame.in(flat), flat.length);
        }
    }

    /** How often this run has received migrants. */
    public long migrations() {
        try (var frame = new Frame()) {
            Native.zekit_optimizer_migrations(this, frame.out(0));
            return frame.asLong(0);
        }
    }

    /** One front from those of several searches of this problem. */
    public Front mergeFronts(List<Front> fronts) {
        Shape now = shape;
        double[] x = Convert.flatten(rows(fronts, Front::x), now.dimensions, "x");
        double[] values = Convert.flatten(rows(fronts, Front::values), now.objectives, "values");
        double[] violations =
                fronts.stream()
                        .flatMapToDouble(
                                part ->
                                        Arrays.stream(part.x())
                                                .mapToDouble(row -> part.violation()))
                        .toArray();
        try (var frame = new Frame()) {
            return take(
                    Native.zekit_optimizer_merge_fronts(
                            this,
                            frame.in(x),
                            x.length,
                            frame.in(values),
                            values.length,
                            frame.in(violations),
                            violations.length),
                    now);
        }
    }

    private static double[][] rows(List<Front> fronts, Function<Front, double[][]> array) {
        return fronts.stream().map(array).flatMap(Arrays::stream).toArray(double[][]::new);
    }

    /** Asks the run in progress, or else the next one, to stop, and returns at once. */
    public void cancel() {
        Native.zekit_optimizer_cancel(this);
    }

    /** Goes back to before the first generation, keeping the options and the compiled code. */
    public Optimizer reset() {
        Native.zekit_optimizer_reset(this);
        return this;
    }

    /** Starts again on a problem. If only its data or bounds differ, nothing is compiled. */
    public Optimizer restart(Problem problem) {
        Native.zekit_optimizer_set_problem(this, problem);
        shape = new Shape(problem);
        return this;
    }

    /** The best point so far, with its value and constraints. */
    public Solution best() {
        Shape now = shape;
        int limits = now.constraints.total();
        try (var frame = new Frame()) {
            MemorySegment x = frame.words(now.dimensions);
            MemorySegment constraints = frame.words(limits);
            Native.zekit_optimizer_solution(
                    this, x, now.dimensions, constraints, limits, frame.out(0), frame.out(1));
            return new Solution(
                    x.toArray(JAVA_DOUBLE),
                    frame.asDouble(0),
                    constraints.toArray(JAVA_DOUBLE),
                    frame.asDouble(1));
        }
    }

    /** Writes the best point so far to an array of yours, and returns its value. */
    public double best(double[] x) {
        try (var call = new HostCall(false)) {
            double value = Native.zekit_optimizer_best(this, call.out(Span.of(x)), x.length);
            call.succeeded();
            return value;
        }
    }

    /** The front as of the last generation. With one objective it has just the best point. */
    public Front front() {
        return take(Native.zekit_optimizer_front(this), shape);
    }

    /** Reads a front, and frees it. */
    private static Front take(long handle, Shape now) {
        try (var frame = new Frame();
                Resource front = Resource.of(handle, Native::zekit_front_free)) {
            Native.zekit_front_info(front, frame.out(0), frame.out(1));
            int count = frame.asCount(0);
            long coordinates = (long) count * now.dimensions;
            long objectives = (long) count * now.objectives;
            MemorySegment x = frame.words(coordinates);
            MemorySegment values = frame.words(objectives);
            Native.zekit_front_read(front, x, coordinates, values, objectives);
            return new Front(
                    Convert.rows(x, count, now.dimensions),
                    Convert.rows(values, count, now.objectives),
                    frame.asDouble(1));
        }
    }

    /** Each generation that improved the best feasible value, oldest first. */
    public List<Improvement> history() {
        long room = Native.zekit_optimizer_history_count(this);
        try (var frame = new Frame()) {
            MemorySegment evaluations = frame.words(room);
            MemorySegment values = frame.words(room);
            long count = Native.zekit_optimizer_history(this, evaluations, values, room);
            return Convert.list(
                    count,
                    i ->
                            new Improvement(
                                    evaluations.getAtIndex(JAVA_LONG, i),
                                    values.getAtIndex(JAVA_DOUBLE, i)));
        }
    }

    public Progress progress() {
        try (var out = new Frame()) {
            Native.zekit_optimizer_progress(
                    this, out.out(0), out.out(1), out.out(2), out.out(3), out.out(4));
            return Progress.read(out);
        }
    }

    public State state() {
        try (var frame = new Frame()) {
            Native.zekit_optimizer_state(this, frame.out(0), frame.out(1), frame.out(2));
            return new State(
                    Stop.of(frame.asText(0)),
                    Optional.ofNullable(frame.asText(1)),
                    Convert.optional(Precision.class, frame.asText(2)));
        }
    }

    /** Which precisions the run has used and why, in words. Empty before the first step. */
    public Optional<String> precisionNote() {
        return Optional.ofNullable(Native.zekit_optimizer_precision_note(this));
    }

    /** Hands out at most that many points of a problem that has no objective. */
    public Candidates ask(int most) {
        int dimensions = shape.dimensions;
        long length = Check.unsigned(most, "most") * dimensions;
        try (var frame = new Frame()) {
            MemorySegment ids = frame.words(most);
            MemorySegment points = frame.words(length);
            Native.zekit_optimizer_ask(this, ids, most, points, length, frame.out(0), frame.out(1));
            int count = frame.asCount(0);
            return new Candidates(
                    ids.asSlice(0, (long) count * Long.BYTES).toArray(JAVA_LONG),
                    Convert.rows(points, count, dimensions),
                    Stop.of(frame.asText(1)));
        }
    }

    /** Takes the values of points that were asked for, in any order and any portions. */
    public void tell(long[] ids, double[] values) {
        tell(ids, values, new double[0]);
    }

    /** Takes a row of objectives for each point. */
    public void tell(long[] ids, double[][] values) {
        tell(ids, Convert.flatten(values, shape.objectives, "values"));
    }

    /** Takes a row of objectives and a row of the declared constraints for each point. */
    public void tell(long[] ids, double[][] values, double[][] constraints) {
        Shape now = shape;
        tell(
                ids,
                Convert.flatten(values, now.objectives, "values"),
                Convert.flatten(constraints, now.constraints.declared(), "constraints"));
    }

    private void tell(long[] ids, double[] values, double[] constraints) {
        try (var frame = new Frame()) {
            Native.zekit_optimizer_tell(
                    this,
                    frame.in(ids),
                    ids.length,
                    frame.in(values),
                    values.length,
                    frame.in(constraints),
                    constraints.length);
        }
    }

    /** The whole run and its options. Call it between runs, or from the progress listener. */
    public byte[] save() {
        try (var frame = new Frame()) {
            Native.zekit_optimizer_save(this, frame.out(0), frame.out(1), frame.out(2));
            return frame.takeCheckpoint();
        }
    }

    /** Saves to a file. If that fails or the process dies, the file is as it was. */
    public void save(Path file) throws IOException {
        Check.file(() -> Native.zekit_optimizer_save_file(this, Convert.text(file)));
    }

    /** Takes up a saved run of the same problem and algorithm. Options set on this one stay. */
    public Optimizer restore(byte[] checkpoint) {
        try (var frame = new Frame()) {
            Native.zekit_optimizer_restore(
                    this, frame.in(MemorySegment.ofArray(checkpoint)), checkpoint.length);
        }
        return this;
    }

    public Optimizer restore(Path file) throws IOException {
        Check.file(() -> Native.zekit_optimizer_restore_file(this, Convert.text(file)));
        return this;
    }
}
