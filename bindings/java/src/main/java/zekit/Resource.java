package zekit;

import java.lang.ref.Cleaner;
import java.util.function.LongConsumer;

/**
 * Something that the native library holds. Resources may be closed in any order, or left to the
 * garbage collector, which does not know how much native memory they hold. Using one after closing
 * it throws {@link IllegalStateException}.
 */
public abstract class Resource implements AutoCloseable {
    private static final Cleaner CLEANER = Cleaner.create();

    private final long handle;
    private final Cleaner.Cleanable cleanable;
    private volatile boolean closed;

    /** Owns the handle. {@code free} must not refer to this object. */
    Resource(long handle, LongConsumer free) {
        this.handle = handle;
        cleanable = register(handle, free);
    }

    /** Borrows the handle, so that closing does nothing. */
    Resource(long handle) {
        this.handle = handle;
        cleanable = null;
    }

    private Cleaner.Cleanable register(long owned, LongConsumer free) {
        return CLEANER.register(this, () -> free.accept(owned));
    }

    /** Runs an action, which must not refer to the owner, once the owner is unreachable. */
    static void whenCollected(Object owner, Runnable action) {
        CLEANER.register(owner, action);
    }

    /** Owns a handle that has no class of its own. */
    static Resource of(long handle, LongConsumer free) {
        return new Resource(handle, free) {};
    }

    boolean isClosed() {
        return closed;
    }

    /** The C handle, or NULL for null. Keep the resource reachable while that is in use. */
    static long handle(Resource resource) {
        if (resource == null) {
            return 0;
        }
        if (resource.closed) {
            throw new IllegalStateException(
                    "this " + resource.getClass().getSimpleName() + " is closed");
        }
        return resource.handle;
    }

    /** Lets go of it. Whatever was made from it goes on working, and closing again does nothing. */
    @Override
    public synchronized void close() {
        // Methods that read memory which the handle owns are synchronized too.
        if (cleanable != null) {
            closed = true;
            cleanable.clean();
        }
    }
}
