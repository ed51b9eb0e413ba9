import static java.lang.foreign.ValueLayout.JAVA_INT;

import zekit.Device;
import zekit.Placement;

import java.lang.foreign.MemorySegment;
import java.nio.file.Path;

/**
 * Writes across a buffer of over 4 GiB. zekit asks the driver and its compiler for what that takes.
 * The argument is the path of kernels.spv.
 */
public final class LargeBuffer {
    private static final long STRIDE = 1L << 28;
    private static final int STAMPS = 5;

    public static void main(String[] args) {
        long cells = (STAMPS - 1) * STRIDE + 1;
        try (var device = Device.open("level-zero");
                var module = device.build(Path.of(args[0]));
                var kernel = module.kernel("stamp");
                var buffer = device.allocate(JAVA_INT, cells, Placement.DEVICE)) {
            kernel.set(0, buffer).set(1, STRIDE).items(STAMPS).run();

            int[] cell = new int[1];
            for (int i = 0; i < STAMPS; i++) {
                buffer.read(i * STRIDE * Integer.BYTES, MemorySegment.ofArray(cell));
                if (cell[0] != i + 1) {
                    throw new AssertionError("stamp " + i + " is " + cell[0]);
                }
            }
            System.out.println("Reached both ends of " + buffer.byteSize() + " bytes");
        }
    }
}
