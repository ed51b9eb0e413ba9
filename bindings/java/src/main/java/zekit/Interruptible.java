package zekit;

import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.spi.AbstractInterruptibleChannel;

/** Cancels a call that has no callback when its thread is interrupted, as the JDK does for I/O. */
final class Interruptible extends AbstractInterruptibleChannel {
    private final Runnable cancel;

    private Interruptible(Runnable cancel) {
        this.cancel = cancel;
    }

    static void run(Runnable call, Runnable cancel) {
        new Interruptible(cancel).watch(call);
    }

    private void watch(Runnable call) {
        begin();
        try {
            call.run();
        } finally {
            try {
                end(true);
            } catch (AsynchronousCloseException _) {
                // The call says for itself whether it was cancelled, and the thread stays
                // interrupted.
            }
        }
    }

    @Override
    protected void implCloseChannel() {
        try {
            cancel.run();
        } catch (IllegalStateException _) {
            // It was closed, which cancelled it. This must not fail the interrupting thread.
        }
    }
}
