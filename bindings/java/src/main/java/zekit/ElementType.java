package zekit;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.ValueLayout;

/** What an array holds. Unsigned elements are kept in Java's signed type of the same size. */
public enum ElementType {
    /** Only for flags. */
    U8(JAVA_BYTE),
    I32(JAVA_INT),
    U32(JAVA_INT),
    I64(JAVA_LONG),
    U64(JAVA_LONG),
    F32(JAVA_FLOAT),
    F64(JAVA_DOUBLE);

    final String text = Convert.text(this);
    final long bytes;
    private final ValueLayout layout;

    ElementType(ValueLayout layout) {
        this.layout = layout;
        bytes = layout.byteSize();
    }

    /** The layout of one element in a {@code MemorySegment}. */
    public ValueLayout layout() {
        return layout;
    }

    ElementType unsigned() {
        return this == I32 ? U32 : this == I64 ? U64 : this;
    }
}
