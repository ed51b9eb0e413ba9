import zekit.Device;
import zekit.Placement;

import java.lang.foreign.Arena;

/** Sends a message through host, device and shared memory, with one wait at the end. */
public final class Copies {
    public static void main(String[] args) {
        String sent = "Through three kinds of memory";
        long bytes = 64;
        try (var arena = Arena.ofConfined();
                var device = Device.open("level-zero");
                var host = device.allocate(bytes, Placement.HOST);
                var local = device.allocate(bytes, Placement.DEVICE);
                var shared = device.allocate(bytes, Placement.SHARED);
                var queue = device.newQueue()) {
            host.map(arena).setString(0, sent);
            queue.copy(host, 0, local, 0, bytes).copy(local, 0, shared, 0, bytes).finish();

            String received = shared.map(arena).getString(0);
            System.out.println(received);
            if (!received.equals(sent)) {
                throw new AssertionError("the message changed");
            }
        }
    }
}
