package zekit;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.Objects;

/** The native library's log, which is off by default. */
public final class Log {
    /** Receives messages on any thread, one at a time. It cannot call zekit. */
    @FunctionalInterface
    public interface Listener {
        /**
         * Takes one message from a part of zekit, such as "zekit::driver". No call is there to
         * fail, so what this throws goes to the thread's uncaught exception handler.
         */
        void log(System.Logger.Level level, String source, String message);
    }

    private static final MemorySegment RECEIVE =
            Library.upcall(MethodHandles.lookup(), "receive", Native.LOG_CALLBACK);
    private static volatile Listener current;

    static {
        // Drivers log as the process ends, when there is no JVM to call.
        Runtime.getRuntime().addShutdownHook(new Thread(Log::removeListener, "zekit-log"));
    }

    private Log() {}

    /** Sets how much is logged, in place of ZEKIT_LOG. TRACE shows each call to a driver. */
    public static void setLevel(System.Logger.Level level) {
        Native.zekit_log_set_level(
                switch (level) {
                    case ALL -> "trace";
                    case WARNING -> "warn";
                    default -> Convert.text(level);
                });
    }

    /** Sends messages to a listener. While there is one, arrays on the Java heap are copied. */
    public static void setListener(Listener listener) {
        Objects.requireNonNull(listener);
        refuseInListener();
        synchronized (Log.class) {
            Pinning.forbid(true);
            Native.zekit_log_set_callback(RECEIVE, MemorySegment.NULL);
            current = listener;
        }
    }

    /** Sends messages to the {@code System.Logger} named "zekit". */
    public static void useSystemLogger() {
        System.Logger logger = System.getLogger("zekit");
        setListener((level, source, message) -> logger.log(level, source + ": " + message));
    }

    /** Sends messages to ZEKIT_LOG_FILE or standard error again. */
    public static void removeListener() {
        refuseInListener();
        synchronized (Log.class) {
            Native.zekit_log_set_callback(MemorySegment.NULL, MemorySegment.NULL);
            current = null;
            Pinning.forbid(false);
        }
    }

    /** Any call fails in a listener, which must not wait for a thread that is waiting for it. */
    private static void refuseInListener() {
        Native.zekit_algorithm_count();
    }

    private static void receive(
            long unused, MemorySegment level, MemorySegment source, MemorySegment message) {
        try {
            String name = Frame.text(level).replace("warn", "warning");
            Listener listener = current;
            if (listener != null) {
                listener.log(
                        Convert.choice(System.Logger.Level.class, name),
                        Frame.text(source),
                        Frame.text(message));
            }
        } catch (Throwable failure) {
            report(failure);
        }
    }

    private static void report(Throwable failure) {
        try {
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
        } catch (Throwable _) {
            // The JVM ignores what a handler throws too. Letting it reach C would end the process.
        }
    }
}
