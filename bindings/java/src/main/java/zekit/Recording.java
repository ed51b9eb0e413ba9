package zekit;

import java.lang.foreign.MemorySegment;

/**
 * Work for {@link CommandQueue#replay}, which runs it all with less overhead than adding each
 * piece. Nothing can be added after the first replay.
 */
public final class Recording extends Resource {
    Recording(long handle) {
        super(handle, Native::zekit_recording_free);
    }

    /** Adds a launch, which keeps the arguments that the kernel has now. */
    public Recording launch(Kernel kernel) {
        Native.zekit_recording_launch(this, kernel);
        return this;
    }

    /** Adds a {@link DeviceBuffer#fill}. */
    public Recording fill(DeviceBuffer buffer, long offset, long bytes, MemorySegment pattern) {
        try (var frame = new Frame()) {
            Native.zekit_recording_fill(
                    this, buffer, offset, bytes, frame.in(pattern), pattern.byteSize());
        }
        return this;
    }

    /** Adds a {@link CommandQueue#copy}. */
    public Recording copy(
            DeviceBuffer source,
            long sourceOffset,
            DeviceBuffer target,
            long targetOffset,
            long bytes) {
        Native.zekit_recording_copy(this, source, sourceOffset, target, targetOffset, bytes);
        return this;
    }
}
