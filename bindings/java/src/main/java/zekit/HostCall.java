package zekit;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** One call on the host's arrays. Those on the Java heap are pinned, or else copied in and out. */
final class HostCall implements AutoCloseable {
    private record Copy(MemorySegment from, MemorySegment to) {}

    private final Frame frame = new Frame();
    private final List<Copy> results = new ArrayList<>();
    private final boolean pinned;

    /** See {@link Pinning} for which calls are brief. */
    HostCall(boolean brief) {
        pinned = brief && Pinning.begin();
    }

    MemorySegment in(MemorySegment array) {
        return pinned ? array : frame.in(array);
    }

    MemorySegment in(Span array) {
        return array == null ? MemorySegment.NULL : in(array.memory());
    }

    MemorySegment out(MemorySegment array) {
        Check.writable(array, "an output");
        return direct(array) ? array : later(frame.allocate(array.byteSize()), array);
    }

    MemorySegment out(Span array) {
        return out(array.memory());
    }

    MemorySegment inOut(Span span) {
        MemorySegment array = Check.writable(span.memory(), "an output");
        return direct(array) ? array : later(frame.in(array), array);
    }

    /**
     * Delivers the outputs. A call that fails does not get here, so its arrays stay as they were.
     */
    void succeeded() {
        for (Copy copy : results) {
            copy.to.copyFrom(copy.from);
        }
    }

    private boolean direct(MemorySegment array) {
        return array.isNative() || pinned;
    }

    private MemorySegment later(MemorySegment copy, MemorySegment array) {
        results.add(new Copy(copy, array));
        return copy;
    }

    @Override
    public void close() {
        if (pinned) {
            Pinning.end();
        }
        frame.close();
    }
}
