package zekit;

/**
 * Lets another thread end exact hypervolumes.
 *
 * @see Pareto#cancelledBy
 */
public final class Cancellation extends Resource {
    public Cancellation() {
        super(Native.zekit_cancellation_new(), Native::zekit_cancellation_free);
    }

    /** Makes the calls that are given it, now or later, throw CancellationException. */
    public void request() {
        Native.zekit_cancellation_request(this);
    }
}
