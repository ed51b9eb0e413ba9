import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import zekit.Device;
import zekit.Placement;

import java.nio.file.Path;

/** Multiplies two matrices with a kernel of your own. The argument is the path of kernels.spv. */
public final class UserSpirv {
    private static final int N = 64;

    public static void main(String[] args) {
        float[] a = new float[N * N];
        float[] b = new float[N * N];
        for (int i = 0; i < N * N; i++) {
            a[i] = i % 7;
            b[i] = i % 5;
        }

        float[] product = new float[N * N];
        try (var device = Device.open("level-zero");
                var module = device.build(Path.of(args[0]));
                var kernel = module.kernel("multiply");
                var left = device.allocate(JAVA_FLOAT, N * N, Placement.DEVICE).write(a);
                var right = device.allocate(JAVA_FLOAT, N * N, Placement.DEVICE).write(b);
                var result = device.allocate(JAVA_FLOAT, N * N, Placement.DEVICE)) {
            System.out.println(
                    device.name()
                            + " built "
                            + module.kernelNames()
                            + " to "
                            + module.nativeBinary().length
                            + " bytes");
            kernel.set(0, left).set(1, right).set(2, result).set(3, N);
            kernel.items(N, N, 1).groupSize(16, 16, 1).run();
            result.read(product);
        }

        for (int i = 0; i < N * N; i++) {
            float expected = 0;
            for (int k = 0; k < N; k++) {
                expected += a[i / N * N + k] * b[k * N + i % N];
            }
            if (product[i] != expected) {
                throw new AssertionError(
                        "element " + i + " is " + product[i] + ", not " + expected);
            }
        }
    }
}
