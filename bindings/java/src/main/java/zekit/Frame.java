package zekit;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;

/** Native memory for the length of one call. Small pieces come from a stack for each thread. */
final class Frame implements AutoCloseable {
    private static final long STACK_BYTES = 2048;
    private static final long ALIGNMENT = 16;
    private static final int SLOTS = 8;
    private static final ThreadLocal<Stack> STACKS = ThreadLocal.withInitial(Stack::new);

    private static final class Stack {
        final MemorySegment memory = Arena.ofAuto().allocate(STACK_BYTES, ALIGNMENT);
        long top;
    }

    private final Stack stack = STACKS.get();
    private final long base = stack.top;
    private Arena overflow;
    private MemorySegment slots;

    /** Memory that may hold anything. */
    MemorySegment allocate(long bytes) {
        if (!fits(bytes)) {
            return overflow().allocate(bytes, ALIGNMENT);
        }
        MemorySegment piece = stack.memory.asSlice(stack.top, bytes);
        stack.top += (bytes + ALIGNMENT - 1) & -ALIGNMENT;
        return piece;
    }

    /** The segment itself if it is native, and otherwise a copy. */
    MemorySegment in(MemorySegment data) {
        if (data.isNative()) {
            return data;
        }
        long bytes = data.byteSize();
        // Unlike allocate, allocateFrom does not clear the memory first. It is malloc's, so
        // aligned.
        return fits(bytes)
                ? allocate(bytes).copyFrom(data)
                : overflow().allocateFrom(JAVA_BYTE, data, JAVA_BYTE, 0, bytes);
    }

    MemorySegment in(double[] values) {
        return in(MemorySegment.ofArray(values));
    }

    MemorySegment in(long[] values) {
        return in(MemorySegment.ofArray(values));
    }

    /** A C string, or NULL for null. */
    MemorySegment in(String text) {
        if (text == null) {
            return MemorySegment.NULL;
        }
        if (text.indexOf(0) >= 0) {
            throw new IllegalArgumentException(
                    "text has a NUL character at index " + text.indexOf(0));
        }
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        MemorySegment copy = allocate(bytes.length + 1L);
        MemorySegment.copy(bytes, 0, copy, JAVA_BYTE, 0, bytes.length);
        copy.set(JAVA_BYTE, bytes.length, (byte) 0);
        return copy;
    }

    /** Room for an array of 64-bit elements. */
    MemorySegment words(long count) {
        return allocate(Math.multiplyExact(count, Long.BYTES));
    }

    MemorySegment ints(int count) {
        return allocate((long) count * Integer.BYTES);
    }

    /** The place for one output of a call, which the methods below then read. */
    MemorySegment out(int slot) {
        if (slots == null) {
            slots = words(SLOTS);
        }
        return slots.asSlice(slot * (long) Long.BYTES, Long.BYTES);
    }

    int asInt(int slot) {
        return slots.get(JAVA_INT, slot * (long) Long.BYTES);
    }

    long asLong(int slot) {
        return slots.getAtIndex(JAVA_LONG, slot);
    }

    /** A size_t that counts the elements of a Java array. */
    int asCount(int slot) {
        return Math.toIntExact(asLong(slot));
    }

    double asDouble(int slot) {
        return slots.getAtIndex(JAVA_DOUBLE, slot);
    }

    MemorySegment asPointer(int slot) {
        return slots.getAtIndex(ADDRESS, slot);
    }

    String asText(int slot) {
        return text(asPointer(slot));
    }

    /** Copies the bytes that one slot points to and the next counts. */
    @SuppressWarnings("restricted")
    byte[] asBytes(int slot) {
        return asPointer(slot).reinterpret(asLong(slot + 1)).toArray(JAVA_BYTE);
    }

    /** Copies the bytes of the checkpoint in the first three slots, and frees it. */
    byte[] takeCheckpoint() {
        try {
            return asBytes(1);
        } finally {
            Native.zekit_checkpoint_free(asLong(0));
        }
    }

    /** Reads a C string, or gives null for NULL. */
    @SuppressWarnings("restricted")
    static String text(MemorySegment pointer) {
        return pointer.address() == 0 ? null : pointer.reinterpret(Long.MAX_VALUE).getString(0);
    }

    private boolean fits(long bytes) {
        return bytes <= STACK_BYTES - stack.top;
    }

    private Arena overflow() {
        if (overflow == null) {
            overflow = Arena.ofConfined();
        }
        return overflow;
    }

    @Override
    public void close() {
        stack.top = base;
        if (overflow != null) {
            overflow.close();
        }
    }
}
