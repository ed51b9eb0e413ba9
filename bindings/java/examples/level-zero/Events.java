import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import zekit.Device;
import zekit.Event;
import zekit.Placement;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;

/** One queue computes, and another waits for its event and then fetches the result. */
public final class Events {
    private static final int COUNT = 4096;

    public static void main(String[] args) {
        // The arena is closed last, after the queues have finished with its memory.
        try (var arena = Arena.ofConfined();
                var device = Device.open("level-zero");
                var twice = device.compile("size n, f32 x[n]", "x = 2*x");
                var x = device.allocate(JAVA_FLOAT, COUNT, Placement.DEVICE);
                var compute = device.newQueue();
                var transfer = device.newQueue()) {
            twice.set("n", COUNT).set("x", x);
            MemorySegment result = arena.allocate(JAVA_FLOAT, COUNT);
            compute.fill(x, 0, x.byteSize(), arena.allocateFrom(JAVA_FLOAT, 3))
                    .launch(twice)
                    .launch(twice);

            try (Event computed = compute.mark();
                    Event fetched = transfer.waitFor(computed).read(x, 0, result).mark()) {
                while (!fetched.await(Duration.ofSeconds(1))) {
                    System.out.println("Still working");
                }
            }

            float last = result.getAtIndex(JAVA_FLOAT, COUNT - 1);
            System.out.println("3, doubled twice, is " + last);
            if (last != 12) {
                throw new AssertionError("the copy did not wait");
            }
        }
    }
}
