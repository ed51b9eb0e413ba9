package zekit;

/**
 * Reductions, scans, compaction and histograms. Integer sums wrap, and float sums have the same
 * bits on every device.
 *
 * @see Workspace#primitives
 */
public final class Primitives {
    /** The first three give an element. The others give its lowest index, in 64 bits. */
    public enum Reduction {
        SUM,
        MIN,
        MAX,
        ARGMIN,
        ARGMAX
    }

    private final Workspace workspace;

    Primitives(Workspace workspace) {
        this.workspace = workspace;
    }

    /** Writes one result. Any NaN is both the minimum and the maximum. */
    public void reduce(Reduction reduction, Span values, Span result) {
        boolean index = reduction == Reduction.ARGMIN || reduction == Reduction.ARGMAX;
        result.expect("result", index ? ElementType.I64 : values.type(), 1);
        String operation = Convert.text(reduction);
        String type = values.type().text;
        if (values.inBuffer()) {
            Native.zekit_reduce_buffers(
                    workspace,
                    operation,
                    type,
                    values.buffer(),
                    values.offset(),
                    values.count(),
                    result.buffer(),
                    result.offset());
            return;
        }
        try (HostCall call = workspace.call(true)) {
            Native.zekit_reduce(
                    workspace, operation, type, call.in(values), values.count(), call.out(result));
            call.succeeded();
        }
    }

    /** Writes the running sums. It can work in place. */
    public void inclusiveScan(Span values, Span sums) {
        scan("inclusive", values, sums);
    }

    /** Writes the running sums one place later, after a 0. It can work in place. */
    public void exclusiveScan(Span values, Span sums) {
        scan("exclusive", values, sums);
    }

    private void scan(String prefix, Span values, Span sums) {
        sums.expect("sums", values.type(), values.count());
        String type = values.type().text;
        if (values.inBuffer()) {
            Native.zekit_scan_buffers(
                    workspace,
                    prefix,
                    type,
                    values.buffer(),
                    values.offset(),
                    values.count(),
                    sums.buffer(),
                    sums.offset());
            return;
        }
        try (HostCall call = workspace.call(true)) {
            Native.zekit_scan(
                    workspace, prefix, type, call.in(values), values.count(), call.out(sums));
            call.succeeded();
        }
    }

    /**
     * Copies the values whose flags are not 0 to the start of {@code kept}, which has room for all
     * of them, and writes how many to {@code keptCount}, in 64 bits. Flags have 8 or 32 bits.
     */
    public void compact(Span values, Span flags, Span kept, Span keptCount) {
        Check.length(flags.count(), values.count(), "flags");
        kept.expect("kept", values.type(), values.count());
        keptCount.expect("keptCount", ElementType.I64, 1);
        String type = values.type().text;
        String flagType = flags.type().unsigned().text;
        if (values.inBuffer()) {
            Native.zekit_compact_buffers(
                    workspace,
                    type,
                    values.buffer(),
                    values.offset(),
                    flagType,
                    flags.buffer(),
                    flags.offset(),
                    values.count(),
                    kept.buffer(),
                    kept.offset(),
                    keptCount.buffer(),
                    keptCount.offset());
            return;
        }
        try (HostCall call = workspace.call(true)) {
            Native.zekit_compact(
                    workspace,
                    type,
                    call.in(values),
                    flagType,
                    call.in(flags),
                    values.count(),
                    call.inOut(kept),
                    call.out(keptCount));
            call.succeeded();
        }
    }

    /** As {@link #compact}, keeping the 32-bit indices of the flags that are not 0. */
    public void compactIndices(Span flags, Span indices, Span keptCount) {
        indices.expect("indices", ElementType.I32, flags.count());
        keptCount.expect("keptCount", ElementType.I64, 1);
        String flagType = flags.type().unsigned().text;
        if (flags.inBuffer()) {
            Native.zekit_compact_indices_buffers(
                    workspace,
                    flagType,
                    flags.buffer(),
                    flags.offset(),
                    flags.count(),
                    indices.buffer(),
                    indices.offset(),
                    keptCount.buffer(),
                    keptCount.offset());
            return;
        }
        try (HostCall call = workspace.call(true)) {
            Native.zekit_compact_indices(
                    workspace,
                    flagType,
                    call.in(flags),
                    flags.count(),
                    call.inOut(indices),
                    call.out(keptCount));
            call.succeeded();
        }
    }

    /**
     * Counts values in equal bins from low to high, one for each 64-bit element of {@code counts}.
     * A bin has its lower edge, and the last its upper one too.
     */
    public void histogram(Span values, double low, double high, Span counts) {
        counts.expect("counts", ElementType.I64, counts.count());
        String type = values.type().text;
        if (values.inBuffer()) {
            Native.zekit_histogram_buffers(
                    workspace,
                    type,
                    values.buffer(),
                    values.offset(),
                    values.count(),
                    low,
                    high,
                    counts.buffer(),
                    counts.offset(),
                    counts.count());
            return;
        }
        try (HostCall call = workspace.call(true)) {
            Native.zekit_histogram(
                    workspace,
                    type,
                    call.in(values),
                    values.count(),
                    low,
                    high,
                    call.out(counts),
                    counts.count());
            call.succeeded();
        }
    }
}
