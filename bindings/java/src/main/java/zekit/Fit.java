package zekit;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Fits a model to one data set, or to a batch of them, with no need of a starting guess. Any change
 * forgets the last run's results. While it runs, other threads may only cancel or close it.
 */
public final class Fit extends Resource {
    /** The selector of the device that did most of a run, its precision, and its time. */
    public record State(String device, Precision precision, Duration elapsed) {}

    private record Shape(int values, int rows, int sets, int predictors) {}

    private final List<String> names = new ArrayList<>();

    /** Takes a formula for one row that ends in an equation, such as "y = a*exp(-b*x) + c". */
    public Fit(String model) {
        this(model, null);
    }

    /** The same, with the device for a batch. Null lets zekit choose it. */
    public Fit(String model, Device device) {
        super(Native.zekit_fit_new(device, model), Fit::free);
    }

    private static void free(long handle) {
        Native.zekit_fit_cancel(new Resource(handle) {});
        Native.zekit_fit_free(handle);
    }

    /** What {@link #set(String, String)} takes. */
    public static List<Algorithm.Option> options() {
        return Listing.of(
                Native.zekit_fit_option_count(),
                (out, i) -> {
                    Native.zekit_fit_option_info(i, out.out(0), out.out(1), out.out(2), out.out(3));
                    return Algorithm.Option.read(out);
                });
    }

    /** Adds a parameter without bounds. Unless the model is linear in it, it needs a start. */
    public Fit parameter(String name) {
        return parameter(name, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
    }

    /** Adds a parameter. Finite bounds are searched, and equal ones fix it. */
    public Fit parameter(String name, double lower, double upper) {
        return parameter(name, 1, lower, upper);
    }

    /** Adds a parameter of several values. */
    public synchronized Fit parameter(String name, int length, double lower, double upper) {
        Native.zekit_fit_add_parameter(this, name, length, lower, upper);
        for (int i = 0; i < length; i++) {
            names.add(length == 1 ? name : name + "[" + i + "]");
        }
        return this;
    }

    /** Gives each value of a parameter bounds of its own. */
    public Fit bounds(String name, double[] lower, double[] upper) {
        Check.length(upper.length, lower.length, "upper");
        try (var frame = new Frame()) {
            Native.zekit_fit_set_bounds(this, name, frame.in(lower), frame.in(upper), lower.length);
        }
        return this;
    }

    /**
     * Says where a parameter starts, in place of a search: its values, or those for each set in
     * turn. With none, it takes the start away.
     */
    public Fit start(String name, double... values) {
        try (var frame = new Frame()) {
            Native.zekit_fit_set_start(this, name, frame.in(values), values.length);
        }
        return this;
    }

    /** Adds or replaces a column. In a batch, all the sets share it. */
    public Fit data(String name, double... values) {
        return data(name, Span.of(values), 1);
    }

    /** Adds or replaces a column with an array for each set of a batch. */
    public Fit data(String name, double[][] sets) {
        return data(name, Convert.span(sets, "sets"), sets.length);
    }

    /** Adds or replaces a column from doubles on the host, with one set after another. */
    public Fit data(String name, Span values, int sets) {
        long rows = values.doublesInEach(sets, "sets");
        try (var call = new HostCall(true)) {
            Native.zekit_fit_set_data(this, name, call.in(values), rows, sets);
        }
        return this;
    }

    /** Sets what each squared residual is multiplied by. With none, it takes the weights away. */
    public Fit weights(double... values) {
        return weights(Span.of(values), 1);
    }

    public Fit weights(double[][] sets) {
        return weights(Convert.span(sets, "sets"), sets.length);
    }

    public Fit weights(Span values, int sets) {
        long rows = values.doublesInEach(sets, "sets");
        try (var call = new HostCall(true)) {
            Native.zekit_fit_set_weights(this, call.in(values), rows, sets);
        }
        return this;
    }

    /** Sets an option that is a number, such as "loss_scale" or "seed". */
    public Fit set(String name, double value) {
        Native.zekit_fit_set(this, name, value);
        return this;
    }

    /** Sets a whole number exactly, however large it is. */
    public Fit set(String name, long value) {
        return set(name, Long.toString(value));
    }

    /** Sets any option from text, such as "loss" to "huber". */
    public Fit set(String name, String value) {
        Native.zekit_fit_set_text(this, name, value);
        return this;
    }

    /**
     * Fits every data set. A batch succeeds whatever becomes of its sets: see their outcomes.
     *
     * @throws java.util.concurrent.CancellationException if a cancel or an interrupt ended it
     * @throws ZekitException for one set, with NO_VALID_POINT if the model was nowhere finite, or
     *     NOT_CONVERGED if the iterations ran out, when the result can still be read
     */
    public Fit run() {
        Interruptible.run(() -> Native.zekit_fit_run(this), this::cancel);
        return this;
    }

    /** Asks the run in progress, or else the next one, to stop, and returns at once. */
    public void cancel() {
        Native.zekit_fit_cancel(this);
    }

    /** The last run's result for its one data set. */
    public FitResult result() {
        expectOneSet("results");
        return results().getFirst();
    }

    /** The last run's result for each data set. */
    public synchronized List<FitResult> results() {
        int sets = shape().sets;
        int values = Math.multiplyExact(sets, names.size());
        var batch =
                new FitResult.Batch(
                        List.copyOf(names),
                        doubles(values, Native::zekit_fit_parameters),
                        doubles(values, Native::zekit_fit_errors),
                        doubles(
                                Math.multiplyExact(values, names.size()),
                                Native::zekit_fit_covariance),
                        ints(values, Native::zekit_fit_flags),
                        ints(sets, Native::zekit_fit_outcomes),
                        ints(sets, Native::zekit_fit_iterations),
                        doubles(sets, Native::zekit_fit_rss));
        return Convert.list(sets, set -> new FitResult(batch, (int) set));
    }

    /** The model's left side less its right side in each row, with one set after another. */
    public double[] residuals() {
        Shape shape = shape();
        return doubles(Math.multiplyExact(shape.sets, shape.rows), Native::zekit_fit_residuals);
    }

    /** The columns that the model's right side reads, in the order in which they were first set. */
    public synchronized List<String> predictors() {
        return Convert.list(shape().predictors, i -> Native.zekit_fit_predictor(this, i));
    }

    /** The fitted model's right side at new values of each of the {@link #predictors}. */
    public double[] predict(double[]... columns) {
        expectOneSet("predict(set, columns)");
        return predict(0, columns);
    }

    /** The same, with the parameters of one set of a batch. */
    public double[] predict(int set, double[]... columns) {
        try (var frame = new Frame()) {
            double[] flat = Convert.flatten(columns, Convert.width(columns), "columns");
            MemorySegment given = frame.in(flat);
            return doubles(
                    Convert.width(columns),
                    (fit, values, rows) ->
                            Native.zekit_fit_predict(fit, set, given, flat.length, values, rows));
        }
    }

    public State state() {
        try (var out = new Frame()) {
            Native.zekit_fit_state(this, out.out(0), out.out(1), out.out(2));
            return new State(
                    out.asText(0),
                    Convert.choice(Precision.class, out.asText(1)),
                    Convert.duration(out.asDouble(2)));
        }
    }

    private void expectOneSet(String instead) {
        int sets = shape().sets;
        if (sets != 1) {
            throw new IllegalStateException("there are " + sets + " data sets, so call " + instead);
        }
    }

    private Shape shape() {
        try (var out = new Frame()) {
            Native.zekit_fit_shape(this, out.out(0), out.out(1), out.out(2), out.out(3));
            return new Shape(out.asCount(0), out.asCount(1), out.asCount(2), out.asCount(3));
        }
    }

    private interface Reader {
        void read(Resource fit, MemorySegment array, long length);
    }

    private double[] doubles(int length, Reader reader) {
        try (var frame = new Frame()) {
            MemorySegment array = frame.words(length);
            reader.read(this, array, length);
            return array.toArray(JAVA_DOUBLE);
        }
    }

    private int[] ints(int length, Reader reader) {
        try (var frame = new Frame()) {
            MemorySegment array = frame.ints(length);
            reader.read(this, array, length);
            return array.toArray(JAVA_INT);
        }
    }
}
