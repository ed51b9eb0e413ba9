import com.sun.jna.Callback;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.DoubleByReference;
import com.sun.jna.ptr.PointerByReference;

import java.io.IOException;
import java.lang.ref.Reference;
import java.util.Map;

/**
 * zekit on Java 17, which has no java.lang.foreign. zekit.jar only supplies the native library.
 *
 * <p>Run with: java -cp jna.jar:zekit.jar JnaExample.java
 */
public final class JnaExample {
    /** Part of zekit.h. A handle is a Pointer, a status an int, and a size_t a long. */
    public interface Zekit extends Library {
        String zekit_last_error();

        int zekit_device_open(String selector, PointerByReference device);

        int zekit_device_free(Pointer device);

        int zekit_problem_new(PointerByReference problem);

        int zekit_problem_add_variable(
                Pointer problem, String name, long length, double lower, double upper);

        int zekit_problem_add_objective(Pointer problem, String formula);

        int zekit_problem_free(Pointer problem);

        int zekit_optimizer_new(
                Pointer device, Pointer problem, String algorithm, PointerByReference optimizer);

        int zekit_optimizer_set(Pointer optimizer, String name, double value);

        int zekit_optimizer_set_progress_callback(
                Pointer optimizer, Progress callback, Pointer userData);

        int zekit_optimizer_run(Pointer optimizer);

        int zekit_optimizer_best(
                Pointer optimizer, double[] x, long length, DoubleByReference value);

        int zekit_optimizer_free(Pointer optimizer);

        int zekit_hypervolume(
                Pointer workspace,
                String elementType,
                String senses,
                long objectives,
                double[] points,
                long count,
                double[] reference,
                Pointer cancellation,
                DoubleByReference volume);
    }

    /** JNA only logs what a callback throws. To stop the run, catch it and return 1. */
    public interface Progress extends Callback {
        int invoke(Pointer userData, Pointer optimizer);
    }

    private final Zekit zekit;

    private JnaExample() throws IOException {
        String system = Platform.isWindows() ? "win" : Platform.isMac() ? "osx" : "linux";
        String folder = "/zekit/native/" + system + (Platform.isARM() ? "-arm64/" : "-x64/");
        String file =
                Native.extractFromResourcePath(folder + System.mapLibraryName("zekit")).getPath();
        zekit = Native.load(file, Zekit.class, Map.of(Library.OPTION_STRING_ENCODING, "UTF-8"));
    }

    public static void main(String[] args) throws IOException {
        var example = new JnaExample();
        example.minimize();
        example.hypervolume();
    }

    private void minimize() {
        var device = new PointerByReference();
        var problem = new PointerByReference();
        var optimizer = new PointerByReference();
        Progress progress =
                (userData, running) -> {
                    System.out.println("Made a step");
                    return 0;
                };
        try {
            check(zekit.zekit_device_open("cpu", device));
            check(zekit.zekit_problem_new(problem));
            check(zekit.zekit_problem_add_variable(problem.getValue(), "x", 8, -5.12, 5.12));
            check(
                    zekit.zekit_problem_add_objective(
                            problem.getValue(), "sum(x^2 - 10*cos(2*pi*x) + 10)"));
            check(
                    zekit.zekit_optimizer_new(
                            device.getValue(), problem.getValue(), "de", optimizer));
            Pointer search = optimizer.getValue();
            check(zekit.zekit_optimizer_set(search, "seed", 7));
            check(zekit.zekit_optimizer_set(search, "population", 32));
            check(zekit.zekit_optimizer_set(search, "generations", 50));
            check(zekit.zekit_optimizer_set_progress_callback(search, progress, null));
            check(zekit.zekit_optimizer_run(search));

            var value = new DoubleByReference();
            check(zekit.zekit_optimizer_best(search, new double[8], 8, value));
            System.out.println("The best value is " + value.getValue() + ", and in bits:");
            System.out.printf("value %016x%n", Double.doubleToLongBits(value.getValue()));
        } finally {
            // Freeing NULL does nothing.
            zekit.zekit_optimizer_free(optimizer.getValue());
            zekit.zekit_problem_free(problem.getValue());
            zekit.zekit_device_free(device.getValue());
            // JNA frees a callback's C function once the collector has the object.
            Reference.reachabilityFence(progress);
        }
    }

    private void hypervolume() {
        var volume = new DoubleByReference();
        double[] points = {1, 3, 3, 1};
        check(
                zekit.zekit_hypervolume(
                        null, "f64", null, 2, points, 2, new double[] {4, 4}, null, volume));
        System.out.println("Hypervolume: " + volume.getValue());
        if (volume.getValue() != 5) {
            throw new AssertionError("expected 5");
        }
    }

    private void check(int status) {
        if (status != 0) {
            throw new IllegalStateException(zekit.zekit_last_error());
        }
    }
}
