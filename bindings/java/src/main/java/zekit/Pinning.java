package zekit;

import java.util.concurrent.locks.StampedLock;

/**
 * Decides when C may be given an array on the Java heap, which saves copying it.
 *
 * <p>The collector waits for such a call, so it must cost no more than a sort. It must also never
 * call back into Java, as any call may while there is a log listener.
 */
final class Pinning {
    private static final StampedLock LOCK = new StampedLock();
    private static final boolean ENABLED = !"false".equals(System.getProperty("zekit.pin"));
    private static boolean forbidden;

    private Pinning() {}

    /** If this says true, the thread may pin arrays until it calls {@link #end}. */
    static boolean begin() {
        if (!ENABLED || LOCK.tryReadLock() == 0) {
            return false;
        }
        if (forbidden) {
            end();
            return false;
        }
        return true;
    }

    static void end() {
        LOCK.tryUnlockRead();
    }

    /** Waits for the calls that have pinned arrays. */
    static void forbid(boolean forbid) {
        long stamp = LOCK.writeLock();
        forbidden = forbid;
        LOCK.unlockWrite(stamp);
    }
}
