package zekit;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * An ant colony that searches for the shortest tour. While it runs, other threads and its listener
 * may cancel it, close it, and read its results. Other calls then throw {@link
 * IllegalStateException}.
 */
public final class Colony extends Resource {
    /** Every city once, from city 0, and the length with the way back. */
    public record Tour(int[] order, double length) {}

    /** Why the run stopped, and its device's selector, once known. */
    public record State(Optional<Stop> stop, Optional<String> device) {}

    private static final MemorySegment STEPPED =
            Library.upcall(MethodHandles.lookup(), "stepped", Native.COLONY_CALLBACK);

    private final Callback<Colony> self = new Callback<>(this);
    private final int cities;
    private volatile Consumer<Optimizer.Progress> listener;

    private Colony(long handle, int cities) {
        super(handle, Colony::free);
        this.cities = cities;
        // It is there even without a listener, to notice interrupts.
        Native.zekit_colony_set_progress_callback(this, STEPPED, self.userData());
    }

    /** Takes a row of 1 to 3 coordinates for each city, and measures in straight lines. */
    public static Colony ofPoints(double[][] points) {
        return ofPoints(points, null, null);
    }

    /**
     * The metric is "euclidean", "manhattan", "chebyshev", "haversine" or one of TSPLIB's. Null for
     * it or the device is the default.
     */
    public static Colony ofPoints(double[][] points, String metric, Device device) {
        int cities = points.length;
        int width = Convert.width(points);
        try (var frame = new Frame()) {
            MemorySegment flat = frame.in(Convert.flatten(points, width, "points"));
            return new Colony(
                    Native.zekit_colony_from_points(device, flat, cities, width, metric), cities);
        }
    }

    /** Takes a row for each city, of the distances from it. Infinity bars a way. */
    public static Colony ofMatrix(double[][] distances) {
        return ofMatrix(distances, null);
    }

    public static Colony ofMatrix(double[][] distances, Device device) {
        int cities = distances.length;
        try (var frame = new Frame()) {
            MemorySegment flat = frame.in(Convert.flatten(distances, cities, "distances"));
            return new Colony(Native.zekit_colony_from_matrix(device, flat, cities), cities);
        }
    }

    public static List<Algorithm.Option> options() {
        return Listing.of(
                Native.zekit_colony_option_count(),
                (out, i) -> {
                    Native.zekit_colony_option_info(
                            i, out.out(0), out.out(1), out.out(2), out.out(3));
                    return Algorithm.Option.read(out);
                });
    }

    private static void free(long handle) {
        Native.zekit_colony_cancel(new Resource(handle) {});
        Native.zekit_colony_free(handle);
    }

    private static int stepped(long user, long handle) {
        return Callback.call(user, Status.CANCELLED, Colony::report);
    }

    private void report() {
        Consumer<Optimizer.Progress> now = listener;
        if (now != null && !isClosed()) {
            now.accept(progress());
        }
    }

    /** Sets one of the {@link #options}, such as "seed", "generations", "seconds" or "target". */
    public Colony set(String name, double value) {
        Native.zekit_colony_set(this, name, value);
        return this;
    }

    /** Sets a whole number exactly, however large it is. */
    public Colony set(String name, long value) {
        return set(name, Long.toString(value));
    }

    public Colony set(String name, String value) {
        Native.zekit_colony_set_text(this, name, value);
        return this;
    }

    /** Has the running thread call a listener after each step. Null removes it. */
    public Colony onProgress(Consumer<Optimizer.Progress> progressListener) {
        handle(this);
        listener = progressListener;
        return this;
    }

    /**
     * Runs until it has a reason to stop. Another call carries on.
     *
     * @throws java.util.concurrent.CancellationException if it was cancelled, or the thread is
     *     interrupted. The best tour can be read.
     */
    public Tour run() {
        return run(() -> false);
    }

    private Tour run(BooleanSupplier abandoned) {
        return Run.of(
                null,
                abandoned,
                () -> {
                    Native.zekit_colony_run(this);
                    return best();
                });
    }

    /** Runs on a new thread. Cancelling the future stops the run at the end of its step. */
    public CompletableFuture<Tour> runAsync() {
        var future = new CompletableFuture<Tour>();
        return future.completeAsync(() -> run(future::isDone), Run::onNewThread);
    }

    /** Runs for about a tenth of a second. Empty means more to do. */
    public Optional<Stop> step() {
        return Stop.of(Run.of(null, () -> false, () -> Native.zekit_colony_step(this)));
    }

    /** Asks the run in progress, or else the next one, to stop, and returns at once. */
    public void cancel() {
        Native.zekit_colony_cancel(this);
    }

    /** Goes back to before the first step, keeping the options. */
    public Colony reset() {
        Native.zekit_colony_reset(this);
        return this;
    }

    /** The shortest tour so far. */
    public Tour best() {
        try (var frame = new Frame()) {
            MemorySegment order = frame.ints(cities);
            Native.zekit_colony_best(this, order, cities, frame.out(0));
            return new Tour(order.toArray(JAVA_INT), frame.asDouble(0));
        }
    }

    /** An evaluation is one ant's tour. */
    public Optimizer.Progress progress() {
        try (var out = new Frame()) {
            Native.zekit_colony_progress(
                    this, out.out(0), out.out(1), out.out(2), out.out(3), out.out(4));
            return Optimizer.Progress.read(out);
        }
    }

    public State state() {
        try (var out = new Frame()) {
            Native.zekit_colony_state(this, out.out(0), out.out(1));
            return new State(Stop.of(out.asText(0)), Optional.ofNullable(out.asText(1)));
        }
    }
}
