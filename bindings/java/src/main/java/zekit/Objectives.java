package zekit;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** The C functions that call objectives written in Java. Each is linked when first needed. */
final class Objectives {
    private Objectives() {}

    /** As {@link Point} for one number, which needs no arrays for its results. */
    static final class Value {
        static final MemorySegment STUB =
                Library.upcall(MethodHandles.lookup(), "call", Native.POINT_CALLBACK);

        private static int call(
                long user,
                MemorySegment x,
                long dimensions,
                MemorySegment values,
                long objectives,
                MemorySegment constraints,
                long declared) {
            return Callback.call(
                    user,
                    Status.CANCELLED,
                    (ToDoubleFunction<double[]> code) -> {
                        if (objectives != 1 || declared != 0) {
                            throw new IllegalArgumentException(
                                    "a function that returns one number cannot give the objectives"
                                            + " and constraints that are declared");
                        }
                        double value = code.applyAsDouble(copy(x, dimensions));
                        doubles(values, 1).set(JAVA_DOUBLE, 0, value);
                    });
        }
    }

    static final class Point {
        static final MemorySegment STUB =
                Library.upcall(MethodHandles.lookup(), "call", Native.POINT_CALLBACK);

        private static int call(
                long user,
                MemorySegment x,
                long dimensions,
                MemorySegment values,
                long objectives,
                MemorySegment constraints,
                long declared) {
            return Callback.call(
                    user,
                    Status.CANCELLED,
                    (Problem.PointObjective code) -> {
                        double[] givenValues = failed(objectives);
                        double[] givenConstraints = failed(declared);
                        code.evaluate(copy(x, dimensions), givenValues, givenConstraints);
                        store(givenValues, values);
                        store(givenConstraints, constraints);
                    });
        }
    }

    static final class Rows {
        static final MemorySegment STUB =
                Library.upcall(MethodHandles.lookup(), "call", Native.BATCH_OBJECTIVE);

        private static int call(
                long user,
                MemorySegment points,
                long count,
                long dimensions,
                MemorySegment values) {
            return Callback.call(
                    user,
                    Status.CANCELLED,
                    (Function<double[][], double[]> code) -> {
                        double[] given =
                                code.apply(
                                        Convert.rows(
                                                doubles(points, count * dimensions),
                                                (int) count,
                                                (int) dimensions));
                        Check.length(given.length, count, "the objective's result");
                        store(given, values);
                    });
        }
    }

    static final class Segments {
        static final MemorySegment STUB =
                Library.upcall(MethodHandles.lookup(), "call", Native.BATCH_CALLBACK);

        private static int call(
                long user,
                MemorySegment points,
                long count,
                long dimensions,
                MemorySegment values,
                long objectives,
                MemorySegment constraints,
                long declared) {
            return Callback.call(
                    user,
                    Status.CANCELLED,
                    (Consumer<Problem.Batch> code) -> {
                        try (var arena = Arena.ofConfined()) {
                            code.accept(
                                    new Problem.Batch(
                                            (int) count,
                                            (int) dimensions,
                                            (int) objectives,
                                            (int) declared,
                                            lend(points, count * dimensions, arena).asReadOnly(),
                                            lend(values, count * objectives, arena),
                                            lend(constraints, count * declared, arena)));
                        } catch (Throwable thrown) {
                            // The batch is counted, so a half-made value could become the best.
                            store(failed(count * objectives), values);
                            throw thrown;
                        }
                    });
        }
    }

    static final class Buffers {
        static final MemorySegment STUB =
                Library.upcall(MethodHandles.lookup(), "call", Native.DEVICE_CALLBACK);

        private static int call(
                long user,
                long queue,
                long points,
                long count,
                long dimensions,
                long values,
                long objectives,
                long constraints,
                long declared) {
            return Callback.call(
                    user,
                    Status.OBJECTIVE_FAILED,
                    (Consumer<Problem.DeviceBatch> code) -> {
                        var lent = new CommandQueue(queue);
                        var given =
                                Optional.ofNullable(
                                        constraints == 0 ? null : DeviceBuffer.borrow(constraints));
                        try {
                            code.accept(
                                    new Problem.DeviceBatch(
                                            lent,
                                            (int) count,
                                            (int) dimensions,
                                            (int) objectives,
                                            (int) declared,
                                            DeviceBuffer.borrow(points),
                                            DeviceBuffer.borrow(values),
                                            given));
                        } finally {
                            lent.finishCopies();
                        }
                    });
        }
    }

    /** A new array each time, since an objective may keep it. */
    private static double[] copy(MemorySegment x, long dimensions) {
        double[] point = new double[(int) dimensions];
        MemorySegment.copy(doubles(x, dimensions), JAVA_DOUBLE, 0, point, 0, point.length);
        return point;
    }

    private static double[] failed(long count) {
        double[] results = new double[(int) count];
        Arrays.fill(results, Double.NaN);
        return results;
    }

    private static void store(double[] results, MemorySegment pointer) {
        MemorySegment.copy(
                results, 0, doubles(pointer, results.length), JAVA_DOUBLE, 0, results.length);
    }

    @SuppressWarnings("restricted")
    private static MemorySegment doubles(MemorySegment pointer, long count) {
        return pointer.reinterpret(count * Double.BYTES);
    }

    @SuppressWarnings("restricted")
    private static MemorySegment lend(MemorySegment pointer, long count, Arena arena) {
        return pointer.reinterpret(count * Double.BYTES, arena, null);
    }
}
