package zekit;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleConsumer;

/**
 * Populations of spiking neurons, the projections between them, and what was recorded. Every device
 * gives the same spikes.
 *
 * <p>Plain numbers are in ms, mV, pA, nS and pF. A <i>path</i> is "cells.v" for a value of the
 * population or projection "cells", "cells[10:20].v" for a part of it, or "tau" for a value that
 * every text may use. While it runs, other threads and its listener may make any call but a run.
 */
public final class Network extends Resource {
    /** A synapse from each source to the same entry of the targets. */
    public record Pairs(int[] sources, int[] targets) {}

    /** Spikes in order of time, copy and neuron. */
    public record Spikes(double[] times, int[] neurons, int[] copies) {
        public int count() {
            return times.length;
        }
    }

    /** Samples, with values by sample, copy, and neuron or synapse. A rate has one column. */
    public record Samples(double[] times, double[][][] values) {}

    /** How many copies there are, and how many neurons or synapses something has in each. */
    public record Shape(int copies, long size) {}

    /** The steps done and their time in ms. The device and precision are known once it has run. */
    public record State(
            long steps, double time, Optional<String> device, Optional<Precision> precision) {}

    private static final MemorySegment ADVANCED =
            Library.upcall(MethodHandles.lookup(), "advanced", Native.NETWORK_CALLBACK);

    private final Callback<Network> self = new Callback<>(this);
    private final AtomicInteger runs = new AtomicInteger();
    private volatile DoubleConsumer listener;

    /** An empty network, which follows ZEKIT_DEVICE, or else picks a device for each run. */
    public Network() {
        this(null);
    }

    /** An empty network on a device, or with null as {@link #Network()}. */
    public Network(Device device) {
        super(Native.zekit_network_new(device), Network::free);
        // It is there even without a listener, to notice interrupts.
        Native.zekit_network_set_progress_callback(this, ADVANCED, self.userData());
    }

    private static void free(long handle) {
        Native.zekit_network_cancel(new Resource(handle) {});
        Native.zekit_network_free(handle);
    }

    private static int advanced(long user, long handle, double fraction) {
        return Callback.call(
                user,
                Status.CANCELLED,
                (Network network) -> {
                    DoubleConsumer listener = network.listener;
                    if (listener != null && !network.isClosed()) {
                        listener.accept(fraction);
                    }
                });
    }

    /**
     * Sets "seed"; before adding a population, "dt" or "copies"; or from text, "noise" or
     * "precision".
     */
    public Network option(String name, String value) {
        Native.zekit_network_set_option(this, name, value);
        return this;
    }

    public Network option(String name, long value) {
        return option(name, Long.toString(value));
    }

    public Network option(String name, double value) {
        return option(name, Double.toString(value));
    }

    /** Adds a population. Variables start at 0, and parameters need values before the first run. */
    public Network addNeurons(String name, long size, Neurons model) {
        String method = model.method() == null ? null : Convert.text(model.method());
        Native.zekit_network_add_neurons(
                this,
                name,
                size,
                model.equations(),
                model.threshold(),
                model.reset(),
                model.refractory(),
                model.eachStep(),
                method);
        return this;
    }

    /** Adds sources that fire at random. Their parameter "hertz" can be set as any other. */
    public Network addPoisson(String name, long size, double hertz) {
        Native.zekit_network_add_poisson(this, name, size, hertz);
        return this;
    }

    /** Adds sources that fire when {@link #setSpikes} says. */
    public Network addSpikeList(String name, long size) {
        Native.zekit_network_add_spike_list(this, name, size);
        return this;
    }

    /** Replaces the spikes that a list has yet to fire. Times are from the network's start. */
    public Network setSpikes(String name, int[] neurons, double[] times) {
        Check.length(times.length, neurons.length, "times");
        try (var frame = new Frame()) {
            Native.zekit_network_set_spikes(
                    this,
                    name,
                    frame.in(MemorySegment.ofArray(neurons)),
                    frame.in(times),
                    times.length);
        }
        return this;
    }

    /**
     * Adds a projection between two populations, or parts such as "cells[:3200]". Its parameter
     * "delay" is 0 unless it is set before the first step.
     */
    public Network connect(
            String name, String source, String target, Wiring wiring, Synapses model) {
        Native.zekit_network_connect(
                this,
                name,
                source,
                target,
                wiring.rule,
                wiring.amount,
                wiring.autapses ? 1 : 0,
                model.equations(),
                model.onPre(),
                model.onPost());
        return this;
    }

    /**
     * Adds a projection with just these synapses, in this order, counted from the parts' starts.
     */
    public Network connect(String name, String source, String target, Pairs pairs, Synapses model) {
        int count = pairs.sources.length;
        Check.length(pairs.targets.length, count, "targets");
        try (var frame = new Frame()) {
            Native.zekit_network_connect_list(
                    this,
                    name,
                    source,
                    target,
                    frame.in(MemorySegment.ofArray(pairs.sources)),
                    frame.in(MemorySegment.ofArray(pairs.targets)),
                    count,
                    model.equations(),
                    model.onPre(),
                    model.onPost());
        }
        return this;
    }

    /** The two ends of each synapse of a projection. */
    public Pairs synapses(String name) {
        int count = Math.toIntExact(shape(name).size);
        try (var frame = new Frame()) {
            MemorySegment sources = frame.ints(count);
            MemorySegment targets = frame.ints(count);
            Native.zekit_network_synapses(this, name, sources, targets, count);
            return new Pairs(sources.toArray(JAVA_INT), targets.toArray(JAVA_INT));
        }
    }

    /** The shape of a population, a projection or a path. */
    public Shape shape(String path) {
        try (var frame = new Frame()) {
            Native.zekit_network_shape(this, path, frame.out(0), frame.out(1));
            return new Shape(frame.asCount(0), frame.asLong(1));
        }
    }

    /**
     * Sets a variable or a parameter in every copy: to one value, or one for each neuron or
     * synapse.
     */
    public Network set(String path, double... values) {
        return set(path, Span.of(values), 1);
    }

    /** Sets it to a row for each copy, of one value or one for each neuron or synapse. */
    public Network set(String path, double[][] copies) {
        return set(path, Convert.span(copies, "copies"), copies.length);
    }

    /** The same, from doubles on the host with one row after another. */
    public Network set(String path, Span values, int rows) {
        long columns = values.doublesInEach(rows, "rows");
        try (HostCall call = call()) {
            Native.zekit_network_set(this, path, call.in(values), rows, columns);
        }
        return this;
    }

    /** Sets it to what a formula gives now, such as "Vr + (Vt - Vr)*rand()". */
    public Network set(String path, String formula) {
        Native.zekit_network_set_text(this, path, formula);
        return this;
    }

    /** Makes a population's parameter take each value for that many ms, and the last for ever. */
    public Network setSeries(String path, double interval, double[] values) {
        return setSeries(path, interval, Span.of(values), values.length);
    }

    /** The same, with a row for each interval, which has a value for each neuron. */
    public Network setSeries(String path, double interval, double[][] rows) {
        return setSeries(path, interval, Convert.span(rows, "rows"), rows.length);
    }

    /** The same, from doubles on the host with one row after another. */
    public Network setSeries(String path, double interval, Span values, int rows) {
        long columns = values.doublesInEach(rows, "rows");
        try (HostCall call = call()) {
            Native.zekit_network_set_series(this, path, call.in(values), rows, columns, interval);
        }
        return this;
    }

    /**
     * Reads a variable, a parameter, a named expression or a population's "spike_count". With
     * several copies, it has each one's values in turn.
     */
    public double[] get(String path) {
        Shape shape = shape(path);
        double[] values = new double[Math.toIntExact(shape.copies * shape.size)];
        get(path, Span.of(values));
        return values;
    }

    /** The same, into doubles on the host. */
    public void get(String path, Span values) {
        long length = values.doublesInEach(1, "rows");
        try (HostCall call = call()) {
            Native.zekit_network_get(this, path, call.out(values), length);
            call.succeeded();
        }
    }

    /** The same, with a row for each copy. */
    public double[][] getByCopy(String path) {
        double[] values = get(path);
        int copies = shape(path).copies;
        return Convert.rows(MemorySegment.ofArray(values), copies, values.length / copies);
    }

    /** Records "cells.spikes", "cells.rate" or anything that {@link #get} reads, at every step. */
    public Network record(String path) {
        return record(path, 1);
    }

    /** Records once in so many steps. With 0 it stops, and forgets the record. */
    public Network record(String path, long every) {
        Native.zekit_network_record(this, path, every);
        return this;
    }

    /** What a record such as "cells.spikes" has so far. */
    public Spikes spikes(String path) {
        try (var frame = new Frame()) {
            Native.zekit_network_record_shape(this, path, frame.out(0), frame.out(1), frame.out(2));
            int count = frame.asCount(0);
            var spikes = new Spikes(new double[count], new int[count], new int[count]);
            try (HostCall call = call()) {
                Native.zekit_network_spikes(
                        this,
                        path,
                        call.out(Span.of(spikes.times)),
                        call.out(Span.of(spikes.neurons)),
                        call.out(Span.of(spikes.copies)),
                        count);
                call.succeeded();
            }
            return spikes;
        }
    }

    /** What any other record has so far. */
    public Samples samples(String path) {
        try (var frame = new Frame()) {
            Native.zekit_network_record_shape(this, path, frame.out(0), frame.out(1), frame.out(2));
            int count = frame.asCount(0);
            int rows = frame.asCount(1);
            int columns = frame.asCount(2);
            long each = (long) rows * columns;
            MemorySegment times = frame.words(count);
            MemorySegment flat = frame.words(count * each);
            Native.zekit_network_samples(this, path, times, count, flat, count * each);
            double[][][] values = new double[count][][];
            Arrays.setAll(
                    values,
                    i -> Convert.rows(flat.asSlice(i * each * Double.BYTES), rows, columns));
            return new Samples(times.toArray(JAVA_DOUBLE), values);
        }
    }

    /** Empties every record. Recording goes on. */
    public Network clearRecords() {
        Native.zekit_network_clear_records(this);
        return this;
    }

    /**
     * Has the running thread tell a listener, about ten times a second and at the end, what
     * fraction of a run is done. What it throws ends the run, and is thrown from it. Null removes
     * it.
     */
    public Network onProgress(DoubleConsumer progressListener) {
        handle(this);
        listener = progressListener;
        return this;
    }

    /**
     * Runs for that many ms more, to the nearest step.
     *
     * @throws java.util.concurrent.CancellationException if a cancel or an interrupt ended it
     *     early. Another call carries on.
     * @throws IllegalArgumentException if a parameter has no value, or a variable is no longer
     *     finite
     */
    public Network run(double milliseconds) {
        return advance(() -> false, () -> Native.zekit_network_run(this, milliseconds));
    }

    /** Runs for a number of steps. One at a time is cheap. */
    public Network step(long steps) {
        return advance(() -> false, () -> Native.zekit_network_step(this, steps));
    }

    /** Runs on a new thread. Cancelling the future stops the run. */
    public CompletableFuture<Network> runAsync(double milliseconds) {
        return runAsync(milliseconds, Run::onNewThread);
    }

    public CompletableFuture<Network> runAsync(double milliseconds, Executor executor) {
        var future = new CompletableFuture<Network>();
        return future.completeAsync(
                () -> advance(future::isDone, () -> Native.zekit_network_run(this, milliseconds)),
                executor);
    }

    private Network advance(BooleanSupplier abandoned, Runnable call) {
        runs.incrementAndGet();
        try {
            return Run.of(
                    null,
                    abandoned,
                    () -> {
                        call.run();
                        return this;
                    });
        } finally {
            runs.decrementAndGet();
        }
    }

    /** During a run a call waits for its turn, which the collector should not. */
    private HostCall call() {
        return new HostCall(runs.get() == 0);
    }

    /** Asks the run in progress, or else the next one, to stop, and returns at once. */
    public void cancel() {
        Native.zekit_network_cancel(this);
    }

    public State state() {
        try (var out = new Frame()) {
            Native.zekit_network_state(this, out.out(0), out.out(1), out.out(2), out.out(3));
            return new State(
                    out.asLong(0),
                    out.asDouble(1),
                    Optional.ofNullable(out.asText(2)),
                    Convert.optional(Precision.class, out.asText(3)));
        }
    }

    /** The time, every value and the spikes in flight. Records are not saved. */
    public byte[] save() {
        try (var frame = new Frame()) {
            Native.zekit_network_save(this, frame.out(0), frame.out(1), frame.out(2));
            return frame.takeCheckpoint();
        }
    }

    /** Saves to a file. If that fails or the process dies, the file is as it was. */
    public void save(Path file) throws IOException {
        Check.file(() -> Native.zekit_network_save_file(this, Convert.text(file)));
    }

    /** Goes to a saved state of the same populations and projections, and empties the records. */
    public Network restore(byte[] checkpoint) {
        try (var frame = new Frame()) {
            Native.zekit_network_restore(
                    this, frame.in(MemorySegment.ofArray(checkpoint)), checkpoint.length);
        }
        return this;
    }

    public Network restore(Path file) throws IOException {
        Check.file(() -> Native.zekit_network_restore_file(this, Convert.text(file)));
        return this;
    }
}
