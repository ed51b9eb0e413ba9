package zekit;

import java.util.List;

/** Reads one item of a list that the C API gives by a count and an index. */
@FunctionalInterface
interface Listing<T> {
    T read(Frame frame, long index);

    static <T> List<T> of(long count, Listing<T> item) {
        try (var frame = new Frame()) {
            return Convert.list(count, index -> item.read(frame, index));
        }
    }
}
