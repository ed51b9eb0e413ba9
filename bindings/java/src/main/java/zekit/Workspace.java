package zekit;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Runs operations on arrays, and keeps their scratch so that a repeated call allocates nothing.
 *
 * <p>A call runs on the device of its buffers. Without any, it runs on the workspace's device, or
 * the one that ZEKIT_DEVICE names, or else wherever it should finish first. An output has exactly
 * the length of its result, and overlaps no other array unless the method works in place.
 */
public final class Workspace extends Resource {
    private static final boolean DEFAULT_IS_LOCAL =
            System.getenv().getOrDefault("ZEKIT_DEVICE", "").matches("|cpu.*");
    private static final Workspace SHARED = new Workspace(0);

    /** Whether one pass over an array runs on the CPU, so that it waits for no driver. */
    private final boolean local;

    /** The queue or recording, which must not be collected while calls go to it. */
    private volatile Resource destination;

    /** A workspace whose calls each choose their device. */
    public Workspace() {
        super(Native.zekit_workspace_new(null), Native::zekit_workspace_free);
        local = DEFAULT_IS_LOCAL;
    }

    public Workspace(Device device) {
        super(
                Native.zekit_workspace_new(Objects.requireNonNull(device)),
                Native::zekit_workspace_free);
        local = device.selector().startsWith("cpu");
    }

    private Workspace(long borrowed) {
        super(borrowed);
        local = DEFAULT_IS_LOCAL;
    }

    /** The default workspace, which {@link Zekit} uses. Closing it does nothing. */
    public static Workspace shared() {
        return SHARED;
    }

    /** Reductions, scans, compaction and histograms. */
    public Primitives primitives() {
        return new Primitives(this);
    }

    /** Sorts, from the least key to the greatest. */
    public Sorter ascending() {
        return new Sorter(this, "ascending");
    }

    /** Sorts, from the greatest key to the least. */
    public Sorter descending() {
        return new Sorter(this, "descending");
    }

    /** Random fills, from the start of a seed's sequence. */
    public RandomFill random(long seed) {
        return new RandomFill(this, seed, 0);
    }

    /** Distances between points with that many coordinates. */
    public Distances distances(Distances.Metric metric, int dimensions) {
        return new Distances(this, metric, dimensions);
    }

    /** Analysis of points with that many objectives, which are all minimised. */
    public Pareto pareto(int objectives) {
        return new Pareto(this, objectives, null, null);
    }

    /** Analysis of points with an objective for each sense. */
    public Pareto pareto(Sense... senses) {
        String list = Arrays.stream(senses).map(Convert::text).collect(Collectors.joining(","));
        return new Pareto(this, senses.length, list, null);
    }

    /** Forces between bodies, with Plummer's softening length, which may be 0. */
    public NBody nbody(NBody.Law law, double constant, double softening) {
        return new NBody(this, law, constant, softening);
    }

    /** Makes later calls add their work to a queue. One with an array on the host still waits. */
    public synchronized void enqueueTo(CommandQueue queue) {
        if (Objects.requireNonNull(queue) == CommandQueue.defaults()) {
            throw new IllegalArgumentException("a workspace needs a queue from Device.newQueue");
        }
        Native.zekit_workspace_set_queue(this, queue);
        destination = queue;
    }

    /** Makes later calls, which must be on buffers, add their work to a recording. */
    public synchronized void recordTo(Recording recording) {
        Native.zekit_workspace_set_recording(this, Objects.requireNonNull(recording));
        destination = recording;
    }

    /** Makes later calls wait for their work, as at first. */
    public synchronized void runDirectly() {
        Native.zekit_workspace_set_queue(this, null);
        destination = null;
    }

    /** The memory that it keeps for later calls. */
    public long scratchBytes() {
        return Native.zekit_workspace_scratch_bytes(this);
    }

    /** Frees that memory, and lets go of the GPUs that it opened by itself. */
    public void release() {
        Native.zekit_workspace_release(this);
    }

    /** A call on the host's arrays, which is brief if it costs no more than sorting them. */
    HostCall call(boolean brief) {
        return new HostCall(brief && local && destination == null);
    }
}
