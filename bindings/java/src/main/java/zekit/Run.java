package zekit;

import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** One call into C that may call back, and what its callbacks threw. */
final class Run {
    private static final ThreadLocal<Run> CURRENT = new ThreadLocal<>();

    private final BooleanSupplier abandoned;
    private Throwable failure;

    private Run(BooleanSupplier abandoned) {
        this.abandoned = abandoned;
    }

    /** This thread's innermost run. zekit's own threads have none. */
    static Run current() {
        return CURRENT.get();
    }

    /**
     * Makes the call, and throws what a callback threw in place of the status that it caused.
     *
     * @param objective what the call evaluates, or null if that is not Java code
     * @param abandoned whether to stop, which an interrupt says too
     */
    static <T> T of(Callback<?> objective, BooleanSupplier abandoned, Supplier<T> call) {
        Run outer = CURRENT.get();
        var run = new Run(abandoned);
        CURRENT.set(run);
        T result = null;
        RuntimeException status = null;
        try {
            result = call.get();
        } catch (CancellationException | ZekitException e) {
            status = e;
        } finally {
            CURRENT.set(outer);
        }
        // Whatever the status: a step, or a run's last batch, can be cancelled and yet succeed.
        if (objective != null) {
            objective.handFailuresTo(run);
        }
        if (run.failure != null) {
            throw rethrow(run.failure);
        }
        if (status != null) {
            throw status;
        }
        return result;
    }

    /** A run would hold up a pool's thread, or a virtual thread's carrier, for too long. */
    static void onNewThread(Runnable task) {
        Thread.ofPlatform().daemon().name("zekit-run").start(task);
    }

    void fail(Throwable thrown) {
        if (failure == null) {
            failure = thrown;
        } else if (failure != thrown) {
            failure.addSuppressed(thrown);
        }
    }

    boolean shouldStop() {
        return Thread.currentThread().isInterrupted() || abandoned.getAsBoolean();
    }

    /** Throws anything as itself. The result is only there for the caller to write "throw". */
    @SuppressWarnings("unchecked")
    static <T extends Throwable> RuntimeException rethrow(Throwable failure) throws T {
        throw (T) failure;
    }
}
