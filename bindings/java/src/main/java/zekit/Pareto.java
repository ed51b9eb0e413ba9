package zekit;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Ranks, hypervolumes and indicators of points, each a row of floats or doubles. One point
 * dominates another if it is no worse in every objective and better in one. NaN is refused.
 *
 * @see Workspace#pareto(int)
 */
public final class Pareto {
    /** Which of several equal points count as not dominated. */
    public enum Duplicates {
        FIRST,
        ALL
    }

    /** A measure of how far points are from a reference set. */
    public enum Indicator {
        GD,
        IGD,
        IGD_PLUS,
        EPSILON_ADDITIVE
    }

    /** A sampled hypervolume. */
    public record Estimate(double value, double standardError) {}

    private final Workspace workspace;
    private final int objectives;
    private final String senses;
    private final Cancellation cancellation;

    Pareto(Workspace workspace, int objectives, String senses, Cancellation cancellation) {
        this.workspace = workspace;
        this.objectives = objectives;
        this.senses = senses;
        this.cancellation = cancellation;
    }

    /** The same, with exact hypervolumes that another thread can end. */
    public Pareto cancelledBy(Cancellation source) {
        return new Pareto(workspace, objectives, senses, Objects.requireNonNull(source));
    }

    /** Writes each point's front, in 32 bits: 0 if no other dominates it. */
    public void ranks(Span points, Span ranks) {
        long count = onePerPoint(points, "ranks", ranks, ElementType.I32);
        String type = points.type().text;
        if (points.inBuffer()) {
            Native.zekit_pareto_ranks_buffers(
                    workspace,
                    type,
                    senses,
                    objectives,
                    points.buffer(),
                    points.offset(),
                    count,
                    ranks.buffer(),
                    ranks.offset());
            return;
        }
        try (HostCall call = workspace.call(false)) {
            Native.zekit_pareto_ranks(
                    workspace, type, senses, objectives, call.in(points), count, call.out(ranks));
            call.succeeded();
        }
    }

    /** Writes a 32-bit 1 for each point that no other dominates, and 0 for the rest. */
    public void nonDominated(Span points, Duplicates duplicates, Span flags) {
        long count = onePerPoint(points, "flags", flags, ElementType.I32);
        String type = points.type().text;
        String which = Convert.text(duplicates);
        if (points.inBuffer()) {
            Native.zekit_non_dominated_buffers(
                    workspace,
                    type,
                    senses,
                    objectives,
                    points.buffer(),
                    points.offset(),
                    count,
                    which,
                    flags.buffer(),
                    flags.offset());
            return;
        }
        try (HostCall call = workspace.call(false)) {
            Native.zekit_non_dominated(
                    workspace,
                    type,
                    senses,
                    objectives,
                    call.in(points),
                    count,
                    which,
                    call.out(flags));
            call.succeeded();
        }
    }

    /** Writes how many points dominate each, in 32 bits. */
    public void dominanceCounts(Span points, Span counts) {
        long count = onePerPoint(points, "counts", counts, ElementType.I32);
        String type = points.type().text;
        if (points.inBuffer()) {
            Native.zekit_dominance_counts_buffers(
                    workspace,
                    type,
                    senses,
                    objectives,
                    points.buffer(),
                    points.offset(),
                    count,
                    counts.buffer(),
                    counts.offset());
            return;
        }
        try (HostCall call = workspace.call(false)) {
            Native.zekit_dominance_counts(
                    workspace, type, senses, objectives, call.in(points), count, call.out(counts));
            call.succeeded();
        }
    }

    /** Writes each point's crowding distance among those of equal rank, or with null among all. */
    public void crowding(Span points, Span ranks, Span distances) {
        long count = onePerPoint(points, "distances", distances, points.type());
        boolean ranked = ranks != null;
        if (ranked) {
            ranks.expect("ranks", ElementType.I32, count);
        }
        String type = points.type().text;
        if (points.inBuffer()) {
            Native.zekit_crowding_buffers(
                    workspace,
                    type,
                    senses,
                    objectives,
                    points.buffer(),
                    points.offset(),
                    count,
                    ranked ? ranks.buffer() : null,
                    ranked ? ranks.offset() : 0,
                    distances.buffer(),
                    distances.offset());
            return;
        }
        try (HostCall call = workspace.call(false)) {
            Native.zekit_crowding(
                    workspace,
                    type,
                    senses,
                    objectives,
                    call.in(points),
                    count,
                    call.in(ranks),
                    call.out(distances));
            call.succeeded();
        }
    }

    /** The exact volume that the points dominate, up to a reference point. */
    public double hypervolume(Span points, double... reference) {
        long count = points.rows("points", objectives);
        String type = points.type().text;
        // Up to three objectives, it takes as long as a sort.
        try (HostCall call = workspace.call(objectives <= 3 && !points.inBuffer())) {
            MemorySegment corner = corner(call, reference);
            return points.inBuffer()
                    ? Native.zekit_hypervolume_buffers(
                            workspace,
                            type,
                            senses,
                            objectives,
                            points.buffer(),
                            points.offset(),
                            count,
                            corner,
                            cancellation)
                    : Native.zekit_hypervolume(
                            workspace,
                            type,
                            senses,
                            objectives,
                            call.in(points),
                            count,
                            corner,
                            cancellation);
        }
    }

    /** Writes, in doubles, what the hypervolume would lose without each point. */
    public void contributions(Span points, double[] reference, Span contributions) {
        long count = onePerPoint(points, "contributions", contributions, ElementType.F64);
        String type = points.type().text;
        try (HostCall call = workspace.call(false)) {
            MemorySegment corner = corner(call, reference);
            if (points.inBuffer()) {
                Native.zekit_hypervolume_contributions_buffers(
                        workspace,
                        type,
                        senses,
                        objectives,
                        points.buffer(),
                        points.offset(),
                        count,
                        corner,
                        cancellation,
                        contributions.buffer(),
                        contributions.offset());
            } else {
                Native.zekit_hypervolume_contributions(
                        workspace,
                        type,
                        senses,
                        objectives,
                        call.in(points),
                        count,
                        corner,
                        cancellation,
                        call.out(contributions));
            }
            call.succeeded();
        }
    }

    /** Samples the hypervolume, for when there are too many objectives for the exact one. */
    public Estimate estimateHypervolume(Span points, double[] reference, long samples, long seed) {
        long count = points.rows("points", objectives);
        String type = points.type().text;
        try (HostCall call = workspace.call(false);
                var frame = new Frame()) {
            MemorySegment corner = corner(call, reference);
            if (points.inBuffer()) {
                Native.zekit_hypervolume_estimate_buffers(
                        workspace,
                        type,
                        senses,
                        objectives,
                        points.buffer(),
                        points.offset(),
                        count,
                        corner,
                        samples,
                        seed,
                        frame.out(0),
                        frame.out(1));
            } else {
                Native.zekit_hypervolume_estimate(
                        workspace,
                        type,
                        senses,
                        objectives,
                        call.in(points),
                        count,
                        corner,
                        samples,
                        seed,
                        frame.out(0),
                        frame.out(1));
            }
            return new Estimate(frame.asDouble(0), frame.asDouble(1));
        }
    }

    /** How far the points are from a reference set. */
    public double indicator(Indicator indicator, Span points, Span referenceSet) {
        long count = points.rows("points", objectives);
        long references = referenceSet.rows("referenceSet", objectives);
        referenceSet.expect("referenceSet", points.type(), referenceSet.count());
        String type = points.type().text;
        String name = Convert.text(indicator);
        if (points.inBuffer()) {
            return Native.zekit_indicator_buffers(
                    workspace,
                    type,
                    senses,
                    objectives,
                    points.buffer(),
                    points.offset(),
                    count,
                    referenceSet.buffer(),
                    referenceSet.offset(),
                    references,
                    name);
        }
        try (HostCall call = workspace.call(false)) {
            return Native.zekit_indicator(
                    workspace,
                    type,
                    senses,
                    objectives,
                    call.in(points),
                    count,
                    call.in(referenceSet),
                    references,
                    name);
        }
    }

    /** Checks an output, and counts the points. */
    private long onePerPoint(Span points, String name, Span output, ElementType type) {
        long count = points.rows("points", objectives);
        output.expect(name, type, count);
        return count;
    }

    private MemorySegment corner(HostCall call, double[] reference) {
        Check.length(reference.length, objectives, "reference");
        return call.in(Span.of(reference));
    }
}
