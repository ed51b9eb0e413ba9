package zekit;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/** Between Java's types and the C API's. */
final class Convert {
    private Convert() {}

    static String text(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT);
    }

    static <E extends Enum<E>> E choice(Class<E> type, String text) {
        return Enum.valueOf(type, text.toUpperCase(Locale.ROOT));
    }

    static <E extends Enum<E>> Optional<E> optional(Class<E> type, String text) {
        return Optional.ofNullable(text).map(known -> choice(type, known));
    }

    static String text(Path file) {
        // Only the default file system has files that C can open, and toFile refuses the others.
        return file.toFile().getPath();
    }

    /** A time-out. As in java.util.concurrent, a negative one does not wait. */
    static double seconds(Duration time) {
        return Math.max(0, time.getSeconds() + time.getNano() / 1e9);
    }

    static Duration duration(double seconds) {
        return Duration.ofNanos(Math.round(seconds * 1e9));
    }

    static <T> List<T> list(long count, LongFunction<T> item) {
        return LongStream.range(0, count).mapToObj(item).toList();
    }

    static int width(double[][] rows) {
        return rows.length == 0 ? 1 : rows[0].length;
    }

    /** Lays rows of the same length end to end. */
    static double[] flatten(double[][] rows, int width, String name) {
        double[] flat = new double[Math.multiplyExact(rows.length, width)];
        for (int i = 0; i < rows.length; i++) {
            if (rows[i].length != width) {
                Check.length(rows[i].length, width, name + "[" + i + "]");
            }
            System.arraycopy(rows[i], 0, flat, i * width, width);
        }
        return flat;
    }

    static Span span(double[][] rows, String name) {
        return Span.of(flatten(rows, width(rows), name));
    }

    static double[][] rows(MemorySegment flat, int count, int width) {
        double[][] rows = new double[count][width];
        for (int i = 0; i < count; i++) {
            MemorySegment.copy(
                    flat, JAVA_DOUBLE, (long) i * width * Double.BYTES, rows[i], 0, width);
        }
        return rows;
    }
}
