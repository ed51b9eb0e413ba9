package zekit;

import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Bytes on a device. Each method waits for earlier work on the buffer, on any queue, and returns
 * when its own is done. Offsets are in bytes.
 */
public final class DeviceBuffer extends Resource {
    /** Below this, copying an array costs less than a second call does. */
    private static final long WORTH_PINNING = 1 << 16;

    /** C does not say when it is done with wrapped memory, so the collector must never free it. */
    private static final Set<MemorySegment.Scope> WRAPPED = ConcurrentHashMap.newKeySet();

    /** Such as {@code float.class}; or null for bytes and structures, which may hold anything. */
    final Class<?> numberType;

    DeviceBuffer(long handle, MemoryLayout element) {
        super(handle, Native::zekit_buffer_free);
        boolean isNumber = element instanceof ValueLayout && element.byteSize() > 1;
        numberType = isNumber ? ((ValueLayout) element).carrier() : null;
    }

    private DeviceBuffer(MemorySegment borrowed) {
        super(borrowed.address());
        numberType = null;
    }

    static DeviceBuffer borrow(long handle) {
        return new DeviceBuffer(MemorySegment.ofAddress(handle));
    }

    static DeviceBuffer wrap(Device device, MemorySegment memory) {
        Check.writable(Check.offHeap(memory, "memory"), "memory");
        long handle = Native.zekit_buffer_wrap(device, memory, memory.byteSize());
        var buffer = new DeviceBuffer(handle, ValueLayout.JAVA_BYTE);
        WRAPPED.removeIf(scope -> !scope.isAlive());
        WRAPPED.add(memory.scope());
        return buffer;
    }

    public long byteSize() {
        return Native.zekit_buffer_size(this);
    }

    /** The driver's pointer, or on OpenCL its cl_mem. It lasts as long as the buffer. */
    public MemorySegment nativeHandle() {
        return Native.zekit_buffer_native(this);
    }

    /**
     * The bytes of a shared or host buffer, until the arena closes, even if the buffer is closed
     * first. Leave them alone from when work on the buffer is added until a call has waited for it.
     */
    @SuppressWarnings("restricted")
    public MemorySegment map(Arena arena) {
        long bytes = byteSize();
        try (var frame = new Frame()) {
            Native.zekit_buffer_map(this, frame.out(0), frame.out(1));
            long view = frame.asLong(0);
            try {
                return frame.asPointer(1)
                        .reinterpret(bytes, arena, _ -> Native.zekit_view_free(view));
            } catch (RuntimeException unusableArena) {
                Native.zekit_view_free(view);
                throw unusableArena;
            }
        }
    }

    /** Copies all of {@code data} in. */
    public DeviceBuffer write(long offset, MemorySegment data) {
        boolean pin = worthPinning(offset, data);
        if (pin) {
            // Any waiting for earlier work is done here, where the collector is not held up.
            write(offset, data.asSlice(0, 1));
        }
        try (var call = new HostCall(pin)) {
            Native.zekit_buffer_write(this, offset, call.in(data), data.byteSize());
        }
        return this;
    }

    /** Fills all of {@code data}. */
    public void read(long offset, MemorySegment data) {
        boolean pin = worthPinning(offset, data);
        if (pin) {
            read(offset, data.asSlice(0, 1));
        }
        try (var call = new HostCall(pin)) {
            Native.zekit_buffer_read(this, offset, call.out(data), data.byteSize());
            call.succeeded();
        }
    }

    private boolean worthPinning(long offset, MemorySegment data) {
        return !data.isNative()
                && data.byteSize() >= WORTH_PINNING
                && offset <= byteSize() - data.byteSize();
    }

    /** Copies an array to the buffer's start. */
    public DeviceBuffer write(int[] data) {
        return write(0, MemorySegment.ofArray(data));
    }

    public DeviceBuffer write(long[] data) {
        return write(0, MemorySegment.ofArray(data));
    }

    public DeviceBuffer write(float[] data) {
        return write(0, MemorySegment.ofArray(data));
    }

    public DeviceBuffer write(double[] data) {
        return write(0, MemorySegment.ofArray(data));
    }

    /** Fills an array from the buffer's start, and returns it. */
    public int[] read(int[] data) {
        read(0, MemorySegment.ofArray(data));
        return data;
    }

    public long[] read(long[] data) {
        read(0, MemorySegment.ofArray(data));
        return data;
    }

    public float[] read(float[] data) {
        read(0, MemorySegment.ofArray(data));
        return data;
    }

    public double[] read(double[] data) {
        read(0, MemorySegment.ofArray(data));
        return data;
    }

    /** Repeats a pattern of 1, 2, 4, 8 or 16 bytes, whose length must divide the other two. */
    public DeviceBuffer fill(long offset, long bytes, MemorySegment pattern) {
        try (var frame = new Frame()) {
            Native.zekit_buffer_fill(this, offset, bytes, frame.in(pattern), pattern.byteSize());
        }
        return this;
    }

    /** Copies between ranges that do not overlap. The buffers may be on any two devices. */
    public void copyTo(long offset, DeviceBuffer target, long targetOffset, long bytes) {
        Native.zekit_buffer_copy(this, offset, target, targetOffset, bytes);
    }
}
