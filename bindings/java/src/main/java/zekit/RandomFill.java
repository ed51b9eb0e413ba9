package zekit;

import java.lang.foreign.MemorySegment;

/**
 * Fills arrays from a place in a seed's sequence, with the same bits on every device. It is
 * immutable, so filling twice gives the same numbers: move on with {@link #at}.
 *
 * @see Workspace#random
 */
public final class RandomFill {
    private final Workspace workspace;
    private final long seed;
    private final long position;

    RandomFill(Workspace workspace, long seed, long position) {
        this.workspace = workspace;
        this.seed = seed;
        this.position = position;
    }

    /** The same sequence, from the number with this index. */
    public RandomFill at(long index) {
        return new RandomFill(workspace, seed, index);
    }

    /** Floats or doubles from low up to, but not including, high. */
    public void uniform(Span values, double low, double high) {
        String type = values.type().text;
        if (values.inBuffer()) {
            Native.zekit_random_uniform_buffers(
                    workspace,
                    type,
                    values.buffer(),
                    values.offset(),
                    values.count(),
                    low,
                    high,
                    seed,
                    position);
            return;
        }
        try (HostCall call = workspace.call(true)) {
            Native.zekit_random_uniform(
                    workspace, type, call.out(values), values.count(), low, high, seed, position);
            call.succeeded();
        }
    }

    /** Floats or doubles from a normal distribution. */
    public void normal(Span values, double mean, double deviation) {
        String type = values.type().text;
        if (values.inBuffer()) {
            Native.zekit_random_normal_buffers(
                    workspace,
                    type,
                    values.buffer(),
                    values.offset(),
                    values.count(),
                    mean,
                    deviation,
                    seed,
                    position);
            return;
        }
        try (HostCall call = workspace.call(true)) {
            Native.zekit_random_normal(
                    workspace,
                    type,
                    call.out(values),
                    values.count(),
                    mean,
                    deviation,
                    seed,
                    position);
            call.succeeded();
        }
    }

    /** Any of the integers that the type has. */
    public void integers(Span values) {
        integers(values, MemorySegment.NULL);
    }

    /** Integers from least to greatest, both included. For U64, those two are unsigned. */
    public void integers(Span values, long least, long greatest) {
        ElementType type = values.type();
        MemorySegment range =
                type.unsigned() == ElementType.U32
                        ? MemorySegment.ofArray(
                                new int[] {narrow(least, type), narrow(greatest, type)})
                        : MemorySegment.ofArray(new long[] {least, greatest});
        try (var frame = new Frame()) {
            integers(values, frame.in(range));
        }
    }

    private static int narrow(long limit, ElementType type) {
        int bits = (int) limit;
        if (limit != (type == ElementType.U32 ? Integer.toUnsignedLong(bits) : bits)) {
            throw new IllegalArgumentException(limit + " does not fit in " + type);
        }
        return bits;
    }

    private void integers(Span values, MemorySegment range) {
        String type = values.type().text;
        if (values.inBuffer()) {
            Native.zekit_random_integers_buffers(
                    workspace,
                    type,
                    values.buffer(),
                    values.offset(),
                    values.count(),
                    range,
                    seed,
                    position);
            return;
        }
        try (HostCall call = workspace.call(true)) {
            Native.zekit_random_integers(
                    workspace, type, call.out(values), values.count(), range, seed, position);
            call.succeeded();
        }
    }
}
