import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import zekit.Device;
import zekit.Event;
import zekit.Placement;

import java.nio.file.Path;

/** Times a kernel by the device's clock and the host's. The argument is the path of kernels.spv. */
public final class KernelTimer {
    private static final int N = 128;

    public static void main(String[] args) {
        try (var device = Device.open("level-zero");
                var module = device.build(Path.of(args[0]));
                var kernel = module.kernel("multiply");
                var matrix = device.allocate(JAVA_FLOAT, N * N, Placement.DEVICE);
                var square = device.allocate(JAVA_FLOAT, N * N, Placement.DEVICE);
                var queue = device.newQueue()) {
            kernel.set(0, matrix).set(1, matrix).set(2, square).set(3, N).items(N, N, 1);
            // The first launch pays for setting up.
            kernel.run();

            long start = System.nanoTime();
            try (Event launch = queue.timed().launch(kernel)) {
                long onDevice = launch.elapsed().toNanos();
                long onHost = System.nanoTime() - start;
                System.out.println(
                        "Kernel: " + onDevice + " ns on the device, " + onHost + " ns on the host");
                if (onDevice <= 0) {
                    throw new AssertionError("the device's clock stood still");
                }
            }
        }
    }
}
