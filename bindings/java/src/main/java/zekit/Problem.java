package zekit;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * What to optimise: variables with bounds, data, constraints and an objective. A point is the
 * values of all variables, in the order in which they were added. Without an objective, points are
 * evaluated through {@link Optimizer#ask}.
 *
 * <p>A NaN from an objective says that the evaluation failed, and the search goes on. Whatever an
 * objective throws ends the run, and is thrown from it as itself.
 */
public final class Problem extends Resource {
    /** A function of one point that gives several objectives, or declared constraints. */
    @FunctionalInterface
    public interface PointObjective {
        /** Writes the results, which come filled with NaN. */
        void evaluate(double[] x, double[] values, double[] constraints);
    }

    /**
     * Points to evaluate, and the places for their results, which come filled with NaN. Each
     * segment has a row of doubles for each point, and lasts until the objective returns.
     */
    public record Batch(
            int count,
            int dimensions,
            int objectiveCount,
            int constraintCount,
            MemorySegment points,
            MemorySegment values,
            MemorySegment constraints) {}

    /**
     * A {@link Batch} in buffers, which may be longer than needed. Add work to the queue, and never
     * write to the points. All of them last until the objective returns.
     */
    public record DeviceBatch(
            CommandQueue queue,
            int count,
            int dimensions,
            int objectiveCount,
            int constraintCount,
            DeviceBuffer points,
            DeviceBuffer values,
            Optional<DeviceBuffer> constraints) {}

    /** A variable, with the least and the greatest that each of its values can be. */
    public record Variable(
            String name, double[] lower, double[] upper, boolean integer, boolean logScale) {}

    /** How many constraints there are of each kind, and how many of them all are declared. */
    public record Constraints(int inequalities, int equalities, int declared) {
        public int total() {
            return inequalities + equalities;
        }
    }

    /** A row of objectives and a row of constraints for each point. */
    public record Evaluation(double[][] values, double[][] constraints) {}

    private volatile Callback<?> callback;

    /** An empty problem. */
    public Problem() {
        this(Native.zekit_problem_new());
    }

    private Problem(long handle) {
        super(handle, Native::zekit_problem_free);
    }

    /** The descriptions of the built-in problems, by name. */
    public static Map<String, String> builtins() {
        var builtins = new LinkedHashMap<String, String>();
        Listing.of(
                        Native.zekit_builtin_count(),
                        (out, i) -> {
                            Native.zekit_builtin_info(i, out.out(0), out.out(1));
                            return Map.entry(out.asText(0), out.asText(1));
                        })
                .forEach(entry -> builtins.put(entry.getKey(), entry.getValue()));
        return Collections.unmodifiableMap(builtins);
    }

    /** A built-in problem such as "zdt1", at its usual size. Its variable is "x". */
    public static Problem builtin(String name) {
        return builtin(name, 0, 0);
    }

    /** A built-in problem, where 0 means the usual number. */
    public static Problem builtin(String name, int dimensions, int objectives) {
        return new Problem(Native.zekit_problem_new_builtin(name, dimensions, objectives));
    }

    /** Adds a variable of one value, between two finite bounds. */
    public Problem variable(String name, double lower, double upper) {
        return variable(name, 1, lower, upper);
    }

    /** Adds a variable of several values. */
    public Problem variable(String name, int length, double lower, double upper) {
        Native.zekit_problem_add_variable(this, name, length, lower, upper);
        return this;
    }

    /** Adds a variable whose values each have bounds of their own. */
    public Problem variable(String name, double[] lower, double[] upper) {
        // Adding takes two calls, so bad bounds are tried where they leave nothing behind.
        try (var trial = new Problem()) {
            trial.variable(name, lower.length, 0, 0).bounds(name, lower, upper);
        }
        return variable(name, lower.length, 0, 0).bounds(name, lower, upper);
    }

    /** Replaces a variable's bounds. */
    public Problem bounds(String name, double[] lower, double[] upper) {
        Check.length(upper.length, lower.length, "upper");
        try (var frame = new Frame()) {
            Native.zekit_problem_set_bounds(
                    this, name, frame.in(lower), frame.in(upper), lower.length);
        }
        return this;
    }

    /** Makes a variable take only whole numbers. */
    public Problem integer(String name) {
        Native.zekit_problem_set_integer(this, name);
        return this;
    }

    /** Makes the search treat each factor of ten of a positive variable alike. */
    public Problem logScale(String name) {
        Native.zekit_problem_set_log_scale(this, name);
        return this;
    }

    /** Adds a constant array that formulas can use by name. */
    public Problem data(String name, double... values) {
        try (var frame = new Frame()) {
            Native.zekit_problem_add_data(this, name, frame.in(values), values.length);
        }
        return this;
    }

    /** Replaces an array by as many other values, for {@link Optimizer#restart}. */
    public Problem replaceData(String name, double... values) {
        try (var frame = new Frame()) {
            Native.zekit_problem_set_data(this, name, frame.in(values), values.length);
        }
        return this;
    }

    /** Adds an objective as a formula, after its variables and data. There may be several. */
    public Problem objective(String formula) {
        Native.zekit_problem_add_objective(this, formula);
        return this;
    }

    /** Gives the objective as a function, which the thread that runs the optimizer calls. */
    public Problem objective(ToDoubleFunction<double[]> function) {
        return objective(1, function);
    }

    /**
     * Gives the objective as a function that several threads call at once, or with 0 one for each
     * core. Their number changes no result. It pays from about a millisecond a call. If several
     * optimizers share it at once, what it throws may come from any of their runs.
     */
    public Problem objective(int threads, ToDoubleFunction<double[]> function) {
        return addPoints(threads, function, Objectives.Value.STUB);
    }

    /** Gives the declared objectives and constraints as one function. */
    public Problem objective(PointObjective function) {
        return objective(1, function);
    }

    public Problem objective(int threads, PointObjective function) {
        return addPoints(threads, function, Objectives.Point.STUB);
    }

    /** Gives the objective as a function from many points to their values. */
    public Problem batchObjective(Function<double[][], double[]> function) {
        return adopt(
                function,
                user -> Native.zekit_problem_add_batch_objective(this, Objectives.Rows.STUB, user));
    }

    /** Gives the declared objectives and constraints as a function that needs nothing copied. */
    public Problem segmentObjective(Consumer<Batch> function) {
        return adopt(
                function,
                user ->
                        Native.zekit_problem_add_batch_callback(
                                this, Objectives.Segments.STUB, user));
    }

    /** Gives them as a function on a device's buffers. Runs use that device and precision. */
    public Problem deviceObjective(
            Device device, Precision precision, Consumer<DeviceBatch> function) {
        Objects.requireNonNull(device);
        return adopt(
                function,
                user ->
                        Native.zekit_problem_add_device_callback(
                                this,
                                device,
                                Convert.text(precision),
                                Objectives.Buffers.STUB,
                                user));
    }

    /**
     * Gives the objective as a formula's or the catalog's kernel, with the arguments that it has
     * now. zekit sets "points", "values", "count", "dimensions" and "constraints".
     */
    public Problem objective(Kernel kernel) {
        Native.zekit_problem_add_kernel_objective(this, kernel, null);
        return this;
    }

    /** The same for a module's kernel, whose buffers hold that precision. */
    public Problem objective(Kernel kernel, Precision precision) {
        Native.zekit_problem_add_kernel_objective(this, kernel, Convert.text(precision));
        return this;
    }

    private Problem addPoints(int threads, Object code, MemorySegment stub) {
        return adopt(
                code, user -> Native.zekit_problem_add_point_callback(this, threads, stub, user));
    }

    private synchronized Problem adopt(Object code, Consumer<MemorySegment> add) {
        var adopted = new Callback<>(code);
        add.accept(adopted.userData());
        callback = adopted;
        return this;
    }

    Callback<?> callback() {
        return callback;
    }

    /** Says how many values a function, a kernel or a tell gives for each point. */
    public Problem declareObjectives(int count) {
        Native.zekit_problem_declare_objectives(this, count);
        return this;
    }

    /** Says which way every objective is better. Values and targets keep their own sign. */
    public Problem sense(Sense sense) {
        Native.zekit_problem_set_maximize(this, sense.ordinal());
        return this;
    }

    /** Says which way one objective is better. */
    public Problem sense(int objective, Sense sense) {
        Native.zekit_problem_set_maximize_objective(this, objective, sense.ordinal());
        return this;
    }

    /** Adds a constraint as a formula, such as {@code "x[0] + x[1] <= 1"}. */
    public Problem constraint(String formula) {
        Native.zekit_problem_add_constraint(this, formula);
        return this;
    }

    /**
     * Says how many constraints a function, a kernel or a tell gives for each point: first those
     * that are met where they are at most 0, and then those met where they are 0.
     */
    public Problem declareConstraints(int inequalities, int equalities) {
        Native.zekit_problem_declare_constraints(this, inequalities, equalities);
        return this;
    }

    /** Says how far from 0 an equality may be and still count as met. */
    public Problem tolerance(double tolerance) {
        Native.zekit_problem_set_tolerance(this, tolerance);
        return this;
    }

    /** Replaces the points that a search evaluates first. Add all the variables before. */
    public Problem starts(double[]... points) {
        double[] flat = Convert.flatten(points, dimensions(), "points");
        try (var frame = new Frame()) {
            Native.zekit_problem_set_starts(this, frame.in(flat), flat.length);
        }
        return this;
    }

    /** How many values a point has. */
    public int dimensions() {
        return Math.toIntExact(Native.zekit_problem_dimensions(this));
    }

    public int objectiveCount() {
        return Math.toIntExact(Native.zekit_problem_objective_count(this));
    }

    public Constraints constraints() {
        try (var frame = new Frame()) {
            Native.zekit_problem_constraint_count(this, frame.out(0), frame.out(1), frame.out(2));
            return new Constraints(frame.asCount(0), frame.asCount(1), frame.asCount(2));
        }
    }

    public synchronized List<Variable> variables() {
        return Listing.of(
                Native.zekit_problem_variable_count(this),
                (out, i) -> {
                    Native.zekit_problem_variable_info(this, i, out.out(0), out.out(1));
                    Native.zekit_problem_variable_scale(this, i, out.out(2), out.out(3));
                    MemorySegment lower = out.words(out.asLong(1));
                    MemorySegment upper = out.words(out.asLong(1));
                    Native.zekit_problem_variable_bounds(this, i, lower, upper, out.asLong(1));
                    return new Variable(
                            out.asText(0),
                            lower.toArray(JAVA_DOUBLE),
                            upper.toArray(JAVA_DOUBLE),
                            out.asInt(2) != 0,
                            out.asInt(3) != 0);
                });
    }

    /** The one objective's value at a point, in doubles. */
    public double evaluate(double... x) {
        Check.length(objectiveCount(), 1, "a row of objectives");
        try (var frame = new Frame()) {
            return Run.of(
                    callback,
                    () -> false,
                    () -> {
                        Native.zekit_problem_evaluate(
                                this, null, "f64", frame.in(x), x.length, frame.out(0), 1);
                        return frame.asDouble(0);
                    });
        }
    }

    /**
     * Every objective and constraint of each point, to the same bits as an optimizer would get.
     *
     * @param device null for ZEKIT_DEVICE, or else the CPU
     */
    public Evaluation evaluate(Device device, Precision precision, double[]... points) {
        int count = points.length;
        int objectives = objectiveCount();
        int limits = constraints().total();
        double[] flat = Convert.flatten(points, dimensions(), "points");
        try (var frame = new Frame()) {
            MemorySegment values = frame.words((long) count * objectives);
            MemorySegment constraints = frame.words((long) count * limits);
            return Run.of(
                    callback,
                    () -> false,
                    () -> {
                        Native.zekit_problem_evaluate_all(
                                this,
                                device,
                                Convert.text(precision),
                                frame.in(flat),
                                flat.length,
                                values,
                                (long) count * objectives,
                                constraints,
                                (long) count * limits);
                        return new Evaluation(
                                Convert.rows(values, count, objectives),
                                Convert.rows(constraints, count, limits));
                    });
        }
    }
}
