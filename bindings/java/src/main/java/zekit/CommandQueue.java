package zekit;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Work that runs in order while the host goes on; on the CPU, the call that adds it does it. Work
 * also waits for work on other queues if they share a buffer that either writes. Offsets are in
 * bytes. Closing a queue waits for its work.
 */
public final class CommandQueue extends Resource {
    private static final CommandQueue DEFAULTS = new CommandQueue(0);

    /** With this many arenas on loan, a copy first waits, so that they can be let go. */
    private static final int MOST_LOANS = 4096;

    private final Loans loans;

    CommandQueue(long handle, Loans loans) {
        super(
                handle,
                queue -> {
                    Native.zekit_queue_free(queue);
                    loans.take();
                });
        this.loans = loans;
    }

    CommandQueue(long borrowed) {
        super(borrowed);
        loans = new Loans();
    }

    /** Each device's default queue: work goes to that of the device which it belongs to. */
    public static CommandQueue defaults() {
        return DEFAULTS;
    }

    /** The driver's handle, which lasts until the queue is closed. */
    public MemorySegment nativeHandle() {
        return Native.zekit_queue_native(this);
    }

    /** Adds a launch, with the arguments that the kernel has now. They may be changed at once. */
    public CommandQueue launch(Kernel kernel) {
        Native.zekit_queue_launch(this, kernel, MemorySegment.NULL);
        return this;
    }

    /**
     * Adds a copy from native memory. Until a call has waited for the copy, do not change that
     * memory or close its arena.
     */
    public CommandQueue write(DeviceBuffer buffer, long offset, MemorySegment data) {
        write(buffer, offset, data, MemorySegment.NULL);
        return this;
    }

    /**
     * Adds a copy to native memory. Until a call has waited for the copy, do not use that memory or
     * close its arena.
     */
    public CommandQueue read(DeviceBuffer buffer, long offset, MemorySegment data) {
        read(buffer, offset, data, MemorySegment.NULL);
        return this;
    }

    /** Adds a {@link DeviceBuffer#fill}. */
    public CommandQueue fill(DeviceBuffer buffer, long offset, long bytes, MemorySegment pattern) {
        fill(buffer, offset, bytes, pattern, MemorySegment.NULL);
        return this;
    }

    /** Adds a copy between ranges that do not overlap, both on the queue's device. */
    public CommandQueue copy(
            DeviceBuffer source,
            long sourceOffset,
            DeviceBuffer target,
            long targetOffset,
            long bytes) {
        Native.zekit_queue_copy(
                this, source, sourceOffset, target, targetOffset, bytes, MemorySegment.NULL);
        return this;
    }

    /** Adds a run of a recording. If its last run has not ended, this first waits for that. */
    public CommandQueue replay(Recording recording) {
        Native.zekit_queue_replay(this, recording, MemorySegment.NULL);
        return this;
    }

    /** The same queue, where each piece of work gives an event that has its time. */
    public Timed timed() {
        return new Timed();
    }

    /** An event for the end of everything added so far. */
    public Event mark() {
        return event(out -> Native.zekit_queue_mark(this, out));
    }

    /** Makes later work wait for an event of the same device. The host does not wait. */
    public CommandQueue waitFor(Event event) {
        Native.zekit_queue_wait_for(this, event);
        return this;
    }

    /** Waits for everything added so far. */
    public void finish() {
        finish(Double.POSITIVE_INFINITY);
    }

    /** Says whether everything added so far ended in time. If not, it goes on. */
    public boolean finish(Duration timeout) {
        return Check.inTime(() -> finish(Convert.seconds(timeout)));
    }

    /** For a borrowed queue, which cannot hold its loans for long. */
    void finishCopies() {
        if (loans.count() > 0) {
            finish();
        }
    }

    private void finish(double seconds) {
        Loans earlier = loans.take();
        try {
            Native.zekit_queue_finish(this, seconds);
        } catch (RuntimeException unfinished) {
            loans.addAll(earlier);
            throw unfinished;
        }
    }

    private void write(DeviceBuffer buffer, long offset, MemorySegment data, MemorySegment event) {
        Native.zekit_queue_write(
                this, buffer, offset, Check.offHeap(data, "data"), data.byteSize(), event);
        hold(data);
    }

    private void read(DeviceBuffer buffer, long offset, MemorySegment data, MemorySegment event) {
        Check.writable(Check.offHeap(data, "data"), "data");
        Native.zekit_queue_read(this, buffer, offset, data, data.byteSize(), event);
        hold(data);
    }

    private void fill(
            DeviceBuffer buffer,
            long offset,
            long bytes,
            MemorySegment pattern,
            MemorySegment event) {
        try (var frame = new Frame()) {
            Native.zekit_queue_fill(
                    this, buffer, offset, bytes, frame.in(pattern), pattern.byteSize(), event);
        }
    }

    private void hold(MemorySegment data) {
        loans.add(data.scope());
        if (loans.count() >= MOST_LOANS) {
            finish();
        }
    }

    private static Event event(Consumer<MemorySegment> work) {
        try (var frame = new Frame()) {
            work.accept(frame.out(0));
            return new Event(frame.asLong(0));
        }
    }

    /** Adds work as the queue's methods of the same names do, and times it. */
    public final class Timed {
        private Timed() {}

        public Event launch(Kernel kernel) {
            return event(out -> Native.zekit_queue_launch(CommandQueue.this, kernel, out));
        }

        public Event write(DeviceBuffer buffer, long offset, MemorySegment data) {
            return event(out -> CommandQueue.this.write(buffer, offset, data, out));
        }

        public Event read(DeviceBuffer buffer, long offset, MemorySegment data) {
            return event(out -> CommandQueue.this.read(buffer, offset, data, out));
        }

        public Event fill(DeviceBuffer buffer, long offset, long bytes, MemorySegment pattern) {
            return event(out -> CommandQueue.this.fill(buffer, offset, bytes, pattern, out));
        }

        public Event copy(
                DeviceBuffer source,
                long sourceOffset,
                DeviceBuffer target,
                long targetOffset,
                long bytes) {
            return event(
                    out ->
                            Native.zekit_queue_copy(
                                    CommandQueue.this,
                                    source,
                                    sourceOffset,
                                    target,
                                    targetOffset,
                                    bytes,
                                    out));
        }

        public Event replay(Recording recording) {
            return event(out -> Native.zekit_queue_replay(CommandQueue.this, recording, out));
        }
    }
}
