package zekit;

import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Java code that C knows by a number, its user_data. The table is weak, so a lambda that refers to
 * its own optimizer does not keep it alive. Whatever can call the code holds this object.
 */
final class Callback<T> {
    private static final Map<Long, WeakReference<Callback<?>>> TABLE = new ConcurrentHashMap<>();
    private static final AtomicLong NUMBERS = new AtomicLong();

    private final T code;
    private final long number = NUMBERS.incrementAndGet();

    /** What was thrown on zekit's own threads, until the run that this cancelled collects it. */
    private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();

    Callback(T code) {
        this.code = Objects.requireNonNull(code);
        long key = number;
        TABLE.put(key, new WeakReference<>(this));
        Resource.whenCollected(this, () -> TABLE.remove(key));
    }

    MemorySegment userData() {
        return MemorySegment.ofAddress(number);
    }

    /** Runs the code, letting nothing that it throws reach C, and gives the status for C. */
    @SuppressWarnings("unchecked")
    static <T> int call(long number, Status onFailure, Consumer<T> action) {
        Run run = Run.current();
        Callback<T> callback = null;
        try {
            callback = (Callback<T>) TABLE.get(number).get();
            action.accept(callback.code);
            return (run != null && run.shouldStop() ? Status.CANCELLED : Status.OK).code();
        } catch (Throwable thrown) {
            if (run != null) {
                run.fail(thrown);
            } else if (callback != null) {
                callback.failures.add(thrown);
            }
            return onFailure.code();
        }
    }

    void handFailuresTo(Run run) {
        for (Throwable thrown = failures.poll(); thrown != null; thrown = failures.poll()) {
            run.fail(thrown);
        }
    }
}
