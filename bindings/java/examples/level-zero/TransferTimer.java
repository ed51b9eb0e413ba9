import zekit.CommandQueue;
import zekit.Device;
import zekit.Event;
import zekit.Placement;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Times copies to and from the device, with ordinary memory and with a host buffer. */
public final class TransferTimer {
    private static final long BYTES = 16 << 20;

    public static void main(String[] args) {
        try (var arena = Arena.ofConfined();
                var device = Device.open("level-zero");
                var local = device.allocate(BYTES, Placement.DEVICE);
                var host = device.allocate(BYTES, Placement.HOST);
                var queue = device.newQueue()) {
            MemorySegment sent = arena.allocate(BYTES).fill((byte) 42);
            MemorySegment received = arena.allocate(BYTES);
            CommandQueue.Timed timed = queue.timed();
            report("Ordinary memory to the device", timed.write(local, 0, sent));
            report("The device to a host buffer", timed.copy(local, 0, host, 0, BYTES));
            report("A host buffer to the device", timed.copy(host, 0, local, 0, BYTES));
            report("The device to ordinary memory", timed.read(local, 0, received));
            if (sent.mismatch(received) >= 0) {
                throw new AssertionError("byte " + sent.mismatch(received) + " changed");
            }
        }
    }

    private static void report(String what, Event copy) {
        try (copy) {
            System.out.printf("%s: %.1f GB/s%n", what, (double) BYTES / copy.elapsed().toNanos());
        }
    }
}
