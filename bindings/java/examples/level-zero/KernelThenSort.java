import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import zekit.Device;
import zekit.Placement;
import zekit.Span;
import zekit.Workspace;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;

/**
 * Finds the synthetic values nearest to a target, with your own kernel and then zekit's sort on one
 * queue. The host waits once, and fetches only the winners. The argument is the path of
 * kernels.spv.
 */
public final class KernelThenSort {
    private static final int COUNT = 100_000;
    private static final int WINNERS = 8;
    private static final float WANTED = 0.25f;

    public static void main(String[] args) {
        float[] values = new float[COUNT];
        var random = new Random(1);
        for (int row = 0; row < COUNT; row++) {
            values[row] = random.nextFloat();
        }

        // The arena is closed last, after the queue has finished with its memory.
        try (var arena = Arena.ofConfined();
                var device = Device.open("level-zero");
                var module = device.build(Path.of(args[0]));
                var miss = module.kernel("miss");
                var x = device.allocate(JAVA_FLOAT, COUNT, Placement.DEVICE).write(values);
                var misses = device.allocate(JAVA_FLOAT, COUNT, Placement.DEVICE);
                var rows = device.allocate(JAVA_INT, COUNT, Placement.DEVICE);
                var queue = device.newQueue();
                var workspace = new Workspace(device)) {
            miss.set(0, x).set(1, WANTED).set(2, misses).set(3, rows).items(COUNT);
            MemorySegment winners = arena.allocate(JAVA_INT, WINNERS);

            workspace.enqueueTo(queue);
            queue.launch(miss);
            workspace.ascending().sort(Span.of(misses), Span.of(rows));
            queue.read(rows, 0, winners).finish();

            int[] nearest = winners.toArray(JAVA_INT);
            System.out.println("Nearest to " + WANTED + " are rows " + Arrays.toString(nearest));
            if (!Arrays.equals(nearest, byPlainLoop(values))) {
                throw new AssertionError("the sort did not follow the kernel");
            }
        }
    }

    /** Of equal misses the earlier row wins, as the sort is stable. */
    private static int[] byPlainLoop(float[] values) {
        float[] left = values.clone();
        int[] nearest = new int[WINNERS];
        for (int place = 0; place < WINNERS; place++) {
            int best = 0;
            for (int row = 1; row < COUNT; row++) {
                if (Math.abs(left[row] - WANTED) < Math.abs(left[best] - WANTED)) {
                    best = row;
                }
            }
            nearest[place] = best;
            left[best] = Float.POSITIVE_INFINITY;
        }
        return nearest;
    }
}
