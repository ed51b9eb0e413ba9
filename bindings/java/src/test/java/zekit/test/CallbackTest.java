package zekit.test;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import org.junit.jupiter.api.Test;

import zekit.Device;
import zekit.Log;
import zekit.Optimizer;
import zekit.Precision;
import zekit.Problem;
import zekit.Span;
import zekit.Stop;
import zekit.Workspace;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

class CallbackTest {
    @SuppressWarnings("unchecked")
    private static <R, T extends Throwable> R raise(Throwable thrown) throws T {
        throw (T) thrown;
    }

    private static Optimizer endless() {
        return Support.shortRun(Support.box(50).objective("sum(x^2)")).set("generations", 1e9);
    }

    @Test
    void whatACallbackThrowsComesBackAsItself() {
        for (Throwable thrown :
                List.of(
                        new ArithmeticException(),
                        new IOException(),
                        new StackOverflowError(),
                        new CancellationException())) {
            for (Problem problem :
                    List.of(
                            Support.box(2).objective(x -> raise(thrown)),
                            Support.box(2).objective(4, x -> raise(thrown)),
                            Support.box(2).batchObjective(rows -> raise(thrown)),
                            Support.box(2).segmentObjective(batch -> raise(thrown)),
                            Support.box(2)
                                    .deviceObjective(
                                            Support.CPU, Precision.F64, batch -> raise(thrown)))) {
                assertSame(thrown, assertThrows(Throwable.class, Support.shortRun(problem)::run));
                assertSame(thrown, assertThrows(Throwable.class, Support.shortRun(problem)::step));
                assertSame(thrown, assertThrows(Throwable.class, () -> problem.evaluate(1, 2)));
            }
            var watched =
                    Support.shortRun(Support.box(2).objective("sum(x)"))
                            .onProgress(progress -> raise(thrown));
            assertSame(thrown, assertThrows(Throwable.class, watched::run));
        }
    }

    @Test
    void anExceptionOnZekitsOwnThreadComesBackToo() {
        var thrown = new ArithmeticException();
        for (Consumer<Problem> call :
                List.<Consumer<Problem>>of(
                        problem -> Support.shortRun(problem).run(),
                        problem -> Support.shortRun(problem).set("evaluations", 32).run(),
                        problem -> Support.shortRun(problem).set("target", 1).run(),
                        problem -> Support.shortRun(problem).step(),
                        problem -> Support.shortRun(problem).set("evaluations", 32).step(),
                        problem -> problem.evaluate(null, Precision.F64, new double[2][2]))) {
            assertSame(
                    thrown,
                    assertThrows(Throwable.class, () -> call.accept(throwingElsewhere(thrown))));
        }
    }

    private static Problem throwingElsewhere(RuntimeException thrown) {
        Thread caller = Thread.currentThread();
        var elsewhere = new CompletableFuture<Double>().orTimeout(60, TimeUnit.SECONDS);
        return Support.box(2)
                .objective(
                        2,
                        x -> {
                            if (Thread.currentThread() == caller) {
                                return elsewhere.join();
                            }
                            elsewhere.complete(0.0);
                            throw thrown;
                        });
    }

    @Test
    void aRunCarriesOnAfterAnException() {
        var calls = new AtomicInteger();
        var optimizer =
                Support.shortRun(
                        Support.box(2)
                                .objective(
                                        x ->
                                                calls.incrementAndGet() == 100
                                                        ? raise(new ArithmeticException())
                                                        : Support.sphere(x)));
        assertThrows(ArithmeticException.class, optimizer::run);
        assertEquals(100, calls.get());
        assertEquals(Stop.GENERATIONS, optimizer.run());
    }

    @Test
    void aHalfMadeValueIsNeverTheBest() {
        var calls = new AtomicInteger();
        Consumer<Problem.Batch> objective =
                batch -> {
                    boolean isBroken = calls.incrementAndGet() == 2;
                    batch.values().setAtIndex(JAVA_DOUBLE, 0, isBroken ? -1 : 1);
                    if (isBroken) {
                        throw new ArithmeticException();
                    }
                };
        var optimizer = Support.shortRun(Support.box(2).segmentObjective(objective));
        assertThrows(ArithmeticException.class, optimizer::run);
        assertEquals(1, optimizer.best().value());
    }

    @Test
    void anInnerRunKeepsItsExceptionToItself() {
        var inner = Support.box(1).objective(x -> raise(new ArithmeticException()));
        var outer =
                Support.shortRun(
                        Support.box(1)
                                .objective(
                                        x -> {
                                            assertThrows(
                                                    ArithmeticException.class,
                                                    () -> inner.evaluate(x));
                                            return x[0];
                                        }));
        assertEquals(Stop.GENERATIONS, outer.set("generations", 2).run());
    }

    @Test
    void resultsOfTheWrongShapeAreRefused() {
        Support.refused(
                "needs 32",
                Support.shortRun(Support.box(2).batchObjective(rows -> new double[1]))::run);
        Support.refused(
                "one number",
                Support.shortRun(Support.box(2).declareConstraints(1, 0).objective(Support::sphere))
                        ::run);
    }

    @Test
    void whatIsLentCannotBeKept() {
        var kept = new ArrayList<Runnable>();
        Support.box(1)
                .segmentObjective(batch -> kept.add(() -> batch.points().get(JAVA_DOUBLE, 0)))
                .evaluate(0);
        Support.box(1)
                .deviceObjective(
                        Support.CPU, Precision.F64, batch -> kept.add(batch.points()::byteSize))
                .evaluate(0);
        assertEquals(2, kept.size());
        kept.forEach(use -> assertThrows(IllegalStateException.class, use::run));
    }

    @Test
    void cancellingClosingAndInterruptingEndARun() {
        for (Consumer<Optimizer> stop :
                List.<Consumer<Optimizer>>of(Optimizer::cancel, Optimizer::close)) {
            Optimizer optimizer = endless();
            assertThrows(
                    CancellationException.class,
                    optimizer.onProgress(progress -> stop.accept(optimizer))::run);
        }
        Optimizer optimizer = endless();
        Thread.currentThread().interrupt();
        assertThrows(CancellationException.class, optimizer::run);
        assertTrue(Thread.interrupted());
        assertEquals(50, optimizer.best().x().length);
    }

    @Test
    void aFutureGivesTheResultAndCanBeCancelled() throws Exception {
        assertEquals(
                Stop.GENERATIONS,
                Support.shortRun(Support.box(2).objective("sum(x)")).runAsync().get());
        var started = new CountDownLatch(1);
        Optimizer optimizer = endless().onProgress(progress -> started.countDown());
        try (var executor = Executors.newSingleThreadExecutor()) {
            Future<Stop> future = optimizer.runAsync(executor);
            started.await();
            assertThrows(IllegalStateException.class, optimizer::reset);
            future.cancel(true);
        }
        assertEquals(Optional.of(Stop.CANCELLED), optimizer.state().stop());
    }

    @Test
    void aLogListenerMayThrowAndArraysStillWork() {
        var thrown = new ArithmeticException();
        var handled = new ArrayList<Throwable>();
        Thread.currentThread()
                .setUncaughtExceptionHandler((thread, failure) -> handled.add(failure));
        Log.setLevel(System.Logger.Level.ALL);
        Log.setListener(
                (level, source, message) -> {
                    assertTrue(source.startsWith("zekit"), source);
                    assertThrows(IllegalStateException.class, Log::removeListener);
                    System.gc();
                    throw thrown;
                });
        try (var device = Device.openCpu(1);
                var workspace = new Workspace(device)) {
            int[] keys = {3, 1, 2};
            workspace.ascending().sort(Span.of(keys));
            assertArrayEquals(new int[] {1, 2, 3}, keys);
            // A call that fails is logged, and this one would otherwise have its array pinned.
            Support.refused("u8", () -> workspace.ascending().sort(Span.of(new byte[4])));
        } finally {
            Log.setLevel(System.Logger.Level.OFF);
            Log.removeListener();
            Thread.currentThread().setUncaughtExceptionHandler(null);
        }
        assertEquals(Set.of(thrown), new HashSet<>(handled));
    }
}
