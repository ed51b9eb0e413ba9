package zekit;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CancellationException;

/** Turns statuses into exceptions, and refuses what C's types cannot express. */
final class Check {
    static {
        // Linking can block, which could move a virtual thread away from its message.
        Native.zekit_last_error();
    }

    private Check() {}

    static void status(int code) {
        if (code != 0) {
            throw failure(code, Native.zekit_last_error());
        }
    }

    private static RuntimeException failure(int code, String message) {
        // A newer library may give numbers that have no name here.
        Status status = Status.of(code).orElse(Status.INTERNAL_ERROR);
        return switch (status) {
            case INVALID_ARGUMENT -> new IllegalArgumentException(message);
            case INVALID_HANDLE, BUSY -> new IllegalStateException(message);
            case CANCELLED -> new CancellationException(message);
            default -> new ZekitException(status, message);
        };
    }

    /** Runs a call that reads or writes a file. */
    static void file(Runnable call) throws IOException {
        try {
            call.run();
        } catch (ZekitException e) {
            if (e.status() == Status.FILE_FAILED) {
                throw new IOException(e.getMessage(), e);
            }
            throw e;
        }
    }

    /** Runs a wait, and says whether it ended in time. */
    static boolean inTime(Runnable wait) {
        try {
            wait.run();
            return true;
        } catch (ZekitException e) {
            if (e.status() == Status.TIMED_OUT) {
                return false;
            }
            throw e;
        }
    }

    static long unsigned(long value, String name) {
        if (value < 0) {
            throw new IllegalArgumentException(name + " is " + value + ", and may not be negative");
        }
        return value;
    }

    static void length(long actual, long expected, String name) {
        if (actual != expected) {
            throw new IllegalArgumentException(
                    name + " has " + actual + " elements, and needs " + expected);
        }
    }

    static MemorySegment writable(MemorySegment memory, String name) {
        if (memory.isReadOnly()) {
            throw new IllegalArgumentException(name + " is read-only");
        }
        return memory;
    }

    /** For memory that is used after the call, when the collector may have moved an array. */
    static MemorySegment offHeap(MemorySegment memory, String name) {
        if (!memory.isNative()) {
            throw new IllegalArgumentException(
                    name + " is on the Java heap, and must come from an Arena");
        }
        return memory;
    }
}
