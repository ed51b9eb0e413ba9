package zekit;

import java.time.Duration;

/** A point in a queue. Closing it leaves the work going. */
public final class Event extends Resource {
    Event(long handle) {
        super(handle, Native::zekit_event_free);
    }

    /** Waits until the queue has got here. */
    public void await() {
        Native.zekit_event_wait(this, Double.POSITIVE_INFINITY);
    }

    /** Says whether the queue got here in time. {@code Duration.ZERO} only asks. */
    public boolean await(Duration timeout) {
        return Check.inTime(() -> Native.zekit_event_wait(this, Convert.seconds(timeout)));
    }

    /** Waits, and gives how long its work took by the device's clock. A mark has no work. */
    public Duration elapsed() {
        return Convert.duration(Native.zekit_event_seconds(this));
    }
}
