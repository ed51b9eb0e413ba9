package zekit.test;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import zekit.Device;
import zekit.Optimizer;
import zekit.Problem;
import zekit.Status;
import zekit.ZekitException;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** What several tests need. They are outside zekit's package, so they see what users see. */
final class Support {
    static final Device CPU = Device.open("cpu");

    private Support() {}

    static Problem box(int dimensions) {
        return new Problem().variable("x", dimensions, -5.12, 5.12);
    }

    static Optimizer shortRun(Problem problem) {
        return new Optimizer(problem, "de", CPU)
                .set("seed", 7)
                .set("precision", "f64")
                .set("population", 32)
                .set("generations", 50);
    }

    static double sphere(double[] x) {
        return Arrays.stream(x).map(v -> v * v).sum();
    }

    /** The values of one line that tests/bindings/reference.c printed. */
    static long[] reference(String name, int radix) throws IOException {
        String line =
                Files.readAllLines(Path.of(System.getProperty("reference"))).stream()
                        .filter(text -> text.startsWith(name + " "))
                        .findFirst()
                        .orElseThrow();
        return Arrays.stream(line.split(" "))
                .skip(1)
                .mapToLong(word -> Long.parseUnsignedLong(word, radix))
                .toArray();
    }

    static long[] bits(double... values) {
        return Arrays.stream(values).mapToLong(Double::doubleToRawLongBits).toArray();
    }

    static <T extends Throwable> T refused(Class<T> type, String words, Runnable call) {
        T thrown = assertThrows(type, call::run);
        assertTrue(thrown.getMessage().contains(words), thrown.getMessage());
        return thrown;
    }

    static void refused(String words, Runnable call) {
        refused(IllegalArgumentException.class, words, call);
    }

    static Status status(Runnable call) {
        return assertThrows(ZekitException.class, call::run).status();
    }

    /** Returns once the collector has taken the object, and the cleaner has had a turn. */
    static void collect(WeakReference<?> object) throws InterruptedException {
        for (int i = 0; i < 200 && !object.refersTo(null); i++) {
            System.gc();
            Thread.sleep(10);
        }
        assertTrue(object.refersTo(null), "something still holds the object");
    }

    static void collect() throws InterruptedException {
        collect(new WeakReference<>(new Object()));
    }
}
