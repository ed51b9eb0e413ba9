package zekit;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Elements of one type, in a Java array, a {@code MemorySegment} or a {@link DeviceBuffer}. Making
 * one copies nothing. The spans of one call are either all in buffers or all on the host.
 */
public final class Span {
    private final ElementType type;
    private final long count;
    private final MemorySegment memory;
    private final DeviceBuffer buffer;
    private final long offset;

    private Span(
            ElementType type, long count, MemorySegment memory, DeviceBuffer buffer, long offset) {
        this.type = type;
        this.count = count;
        this.memory = memory;
        this.buffer = buffer;
        this.offset = offset;
    }

    /** The whole segment, whose size and alignment must be multiples of the element's size. */
    public static Span of(MemorySegment memory, ElementType type) {
        if (memory.byteSize() % type.bytes != 0) {
            throw new IllegalArgumentException(
                    memory.byteSize() + " bytes are not a whole number of " + type);
        }
        MemorySegment aligned = memory.asSlice(0, memory.byteSize(), type.bytes);
        return new Span(type, memory.byteSize() / type.bytes, aligned, null, 0);
    }

    /** The whole of a buffer that was allocated with a layout such as {@code JAVA_FLOAT}. */
    public static Span of(DeviceBuffer buffer) {
        for (ElementType type : ElementType.values()) {
            if (type.layout().carrier() == buffer.numberType) {
                return of(buffer, type);
            }
        }
        throw new IllegalArgumentException(
                "the buffer was not allocated for ints, longs, floats or doubles, so give its"
                        + " ElementType");
    }

    /** As many elements as fit in the buffer, whatever it was allocated for. */
    public static Span of(DeviceBuffer buffer, ElementType type) {
        return new Span(type, buffer.byteSize() / type.bytes, null, buffer, 0);
    }

    public static Span of(byte[] flags) {
        return of(MemorySegment.ofArray(flags), ElementType.U8);
    }

    public static Span of(int[] array) {
        return of(MemorySegment.ofArray(array), ElementType.I32);
    }

    public static Span of(long[] array) {
        return of(MemorySegment.ofArray(array), ElementType.I64);
    }

    public static Span of(float[] array) {
        return of(MemorySegment.ofArray(array), ElementType.F32);
    }

    public static Span of(double[] array) {
        return of(MemorySegment.ofArray(array), ElementType.F64);
    }

    public ElementType type() {
        return type;
    }

    public long count() {
        return count;
    }

    /**
     * A part of it, in elements. In a buffer, it must start at a multiple of 32 bytes and of the
     * device's "offset_alignment".
     */
    public Span slice(long from, long length) {
        Objects.checkFromIndexSize(from, length, count);
        long skipped = from * type.bytes;
        return inBuffer()
                ? new Span(type, length, null, buffer, offset + skipped)
                : of(memory.asSlice(skipped, length * type.bytes), type);
    }

    /** The same elements, with integers taken as unsigned. */
    public Span unsigned() {
        return new Span(type.unsigned(), count, memory, buffer, offset);
    }

    boolean inBuffer() {
        return buffer != null;
    }

    MemorySegment memory() {
        if (inBuffer()) {
            throw new IllegalArgumentException(
                    "a span is in a buffer, where one on the host is needed");
        }
        return memory;
    }

    DeviceBuffer buffer() {
        if (!inBuffer()) {
            throw new IllegalArgumentException(
                    "a span is on the host, where one in a buffer is needed");
        }
        return buffer;
    }

    long offset() {
        return offset;
    }

    /** C sees only a pointer, so the type and the count are checked here. Signs do not matter. */
    void expect(String name, ElementType wanted, long length) {
        if (type.unsigned() != wanted.unsigned()) {
            throw new IllegalArgumentException(
                    name + " holds " + type + ", and must hold " + wanted);
        }
        Check.length(count, length, name);
    }

    long rows(String name, int width) {
        if (width < 1 || count % width != 0) {
            throw new IllegalArgumentException(
                    name + " has " + count + " elements, which are not rows of " + width);
        }
        return count / width;
    }

    /** The length of each of so many equal parts, which must hold doubles. */
    long doublesInEach(int parts, String what) {
        expect("values", ElementType.F64, count);
        if (parts < 1 || count % parts != 0) {
            throw new IllegalArgumentException(count + " values do not make " + parts + " " + what);
        }
        return count / parts;
    }

    @Override
    public String toString() {
        return type + "[" + count + "] " + (inBuffer() ? "in a buffer" : "on the host");
    }
}
