package zekit;

/**
 * A failure that Java has no exception for. The others are:
 *
 * <ul>
 *   <li>{@link IllegalArgumentException}: an argument, an option or the order of calls is wrong.
 *   <li>{@link IllegalStateException}: an object is closed, or busy with a run.
 *   <li>{@link java.util.concurrent.CancellationException}: the call was cancelled.
 *   <li>{@link java.io.IOException}: a file could not be read or written.
 * </ul>
 */
public final class ZekitException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Status status;

    ZekitException(Status status, String message) {
        super(message);
        this.status = status;
    }

    /** The kind of failure. */
    public Status status() {
        return status;
    }
}
