package zekit.test;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import zekit.Algorithm;
import zekit.Front;
import zekit.Kernel;
import zekit.Optimizer;
import zekit.Precision;
import zekit.Problem;
import zekit.Sense;
import zekit.Solution;
import zekit.Span;
import zekit.Status;
import zekit.Stop;
import zekit.Workspace;
import zekit.Zekit;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

class OptimizerTest {
    private static final String RASTRIGIN = "sum(x^2 - 10*cos(2*pi*x) + 10)";

    private static Solution solve(Optimizer optimizer) {
        try (optimizer) {
            optimizer.run();
            return optimizer.best();
        }
    }

    @Test
    void givesTheSameBitsAsC() throws IOException {
        Solution best = solve(Support.shortRun(Support.box(8).objective(RASTRIGIN)));
        assertArrayEquals(Support.reference("value", 16), Support.bits(best.value()));
        assertArrayEquals(Support.reference("x", 16), Support.bits(best.x()));
    }

    @Test
    void localesChangeNothing() {
        Locale before = Locale.getDefault();
        try {
            // Turkish also has another lower case of I.
            for (Locale locale : List.of(Locale.GERMANY, Locale.of("tr"))) {
                Locale.setDefault(locale);
                var problem = Support.box(1).objective("max(0.25, x[0])*1.5");
                assertEquals(0.375, problem.evaluate(0));
                assertEquals(Stop.TARGET, Support.shortRun(problem).set("target", 0.5).run());
                assertEquals(
                        Stop.GENERATIONS, Support.shortRun(problem).set("target", "0.25").run());
                assertEquals(
                        2,
                        Workspace.shared()
                                .pareto(Sense.MIN, Sense.MAX)
                                .hypervolume(Span.of(new double[] {1, 2}), 2, 0));
            }
        } finally {
            Locale.setDefault(before);
        }
    }

    @Test
    void minimizesInOneCall() {
        double[] lower = {-3, 2};
        double[] upper = {3, 4};
        assertArrayEquals(
                new double[] {1, 2}, Zekit.minimize("sum((x - 1)^2)", lower, upper).x(), 1e-5);
        assertArrayEquals(
                new double[] {0, 2}, Zekit.minimize(Support::sphere, lower, upper).x(), 1e-5);
    }

    @Test
    void everyKindOfObjectiveFollowsTheSameSearch() {
        Kernel kernel =
                Support.CPU.compile(
                        "size n, f64 points[n, 2], f64 values[n]",
                        "values[i] = points[i, 0]*points[i, 1]");
        Solution expected = solve(Support.shortRun(Support.box(2).objective("x[0]*x[1]")));
        for (Problem problem :
                List.of(
                        Support.box(2).objective(x -> x[0] * x[1]),
                        Support.box(2).objective(3, x -> x[0] * x[1]),
                        Support.box(2)
                                .objective((x, values, constraints) -> values[0] = x[0] * x[1]),
                        Support.box(2)
                                .batchObjective(
                                        rows ->
                                                Arrays.stream(rows)
                                                        .mapToDouble(x -> x[0] * x[1])
                                                        .toArray()),
                        Support.box(2)
                                .segmentObjective(
                                        batch -> {
                                            double[] x = batch.points().toArray(JAVA_DOUBLE);
                                            for (int i = 0; i < batch.count(); i++) {
                                                batch.values()
                                                        .setAtIndex(
                                                                JAVA_DOUBLE,
                                                                i,
                                                                x[2 * i] * x[2 * i + 1]);
                                            }
                                        }),
                        Support.box(2).objective(kernel),
                        Support.box(2).objective(kernel, Precision.F64),
                        Support.box(2)
                                .deviceObjective(
                                        Support.CPU,
                                        Precision.F64,
                                        batch ->
                                                batch.queue()
                                                        .launch(
                                                                kernel.set("n", batch.count())
                                                                        .set(
                                                                                "points",
                                                                                batch.points())
                                                                        .set(
                                                                                "values",
                                                                                batch
                                                                                        .values()))))) {
            assertEquals(expected, solve(Support.shortRun(problem)));
        }
    }

    @Test
    void handlesIntegersDataAndConstraints() {
        var problem =
                new Problem()
                        .variable("k", -3, 3)
                        .integer("k")
                        .variable("y", 0.01, 1)
                        .logScale("y")
                        .data("goal", 2.6, 0.3)
                        .objective("(k - goal[0])^2 + (y - goal[1])^2")
                        .constraint("y >= 0.5")
                        .tolerance(1e-6)
                        .starts(new double[] {0, 0.9});
        List<Problem.Variable> variables = problem.variables();
        assertTrue(variables.get(0).integer() && variables.get(1).logScale());
        assertArrayEquals(new double[] {0.01}, variables.get(1).lower());
        assertEquals(new Problem.Constraints(1, 0, 0), problem.constraints());

        var optimizer = new Optimizer(problem);
        optimizer.run();
        assertTrue(optimizer.best().feasible());
        assertArrayEquals(new double[] {3, 0.5}, optimizer.best().x(), 1e-4);
        optimizer.restart(problem.replaceData("goal", -1.2, 0.75)).run();
        double[] x = new double[2];
        assertEquals(0.04, optimizer.best(x), 1e-6);
        assertArrayEquals(new double[] {-1, 0.75}, x, 1e-3);
    }

    @Test
    void badBoundsLeaveNoVariable() {
        var problem = new Problem();
        assertThrows(
                IllegalArgumentException.class,
                () -> problem.variable("x", new double[] {2}, new double[] {1}));
        Support.refused("upper has 1", () -> problem.variable("x", new double[2], new double[1]));
        assertEquals(List.of(), problem.variables());
    }

    @Test
    void failuresSayWhy() {
        assertEquals(Status.INVALID_FORMULA, Support.status(() -> Support.box(1).objective("x +")));
        assertEquals(
                Status.NO_VALID_POINT,
                Support.status(Support.shortRun(Support.box(1).objective(x -> Double.NaN))::run));
        var optimizer = Support.shortRun(Support.box(1).objective("x[0]").constraint("x[0] >= 6"));
        assertEquals(Status.INFEASIBLE, Support.status(optimizer::run));
        assertEquals(0.88, optimizer.best().violation(), 1e-3);
        Support.refused("population", () -> optimizer.set("populaton", 8));
        Support.refused("NUL", () -> Support.box(1).objective("x[0]\0 + 1"));
        Support.refused("negative", () -> Support.box(-1));
    }

    @Test
    void evaluatesSeveralObjectives() {
        var problem =
                Support.box(2).objective("x[0]").objective("2*x[1]").constraint("sum(x) <= 1");
        Problem.Evaluation all =
                problem.evaluate(null, Precision.F32, new double[] {1, 2}, new double[] {3, 4});
        assertArrayEquals(new double[][] {{1, 4}, {3, 8}}, all.values());
        assertArrayEquals(new double[][] {{2}, {6}}, all.constraints());
    }

    @Test
    void findsZdt1sFront() {
        assertTrue(Problem.builtins().containsKey("zdt1"));
        var optimizer =
                new Optimizer(Problem.builtin("zdt1", 5, 0), "nsga2").set("generations", 200);
        optimizer.run();
        Front front = optimizer.front();
        assertTrue(front.x().length > 20);
        for (int i = 0; i < front.x().length; i++) {
            assertEquals(front.x()[i][0], front.values()[i][0]);
            assertEquals(1 - Math.sqrt(front.x()[i][0]), front.values()[i][1], 0.1);
        }
    }

    @Test
    void askAndTellEqualsARun() {
        var asked = Support.shortRun(Support.box(3).sense(Sense.MAX).declareConstraints(1, 0));
        for (var batch = asked.ask(5); batch.stop().isEmpty(); batch = asked.ask(5)) {
            asked.tell(
                    batch.ids(),
                    column(batch.points(), Support::sphere),
                    column(batch.points(), x -> x[0]));
        }
        var problem =
                Support.box(3)
                        .sense(0, Sense.MAX)
                        .declareConstraints(1, 0)
                        .objective(
                                (x, values, limits) -> {
                                    values[0] = Support.sphere(x);
                                    limits[0] = x[0];
                                });
        assertEquals(solve(Support.shortRun(problem)), asked.best());
    }

    private static double[][] column(double[][] points, ToDoubleFunction<double[]> function) {
        return Arrays.stream(points)
                .map(x -> new double[] {function.applyAsDouble(x)})
                .toArray(double[][]::new);
    }

    @Test
    void resumesFromACheckpoint(@TempDir Path folder) throws IOException {
        var problem = Support.box(8).objective(RASTRIGIN);
        Solution whole = solve(Support.shortRun(problem));
        var first = Support.shortRun(problem).set("generations", 15);
        first.run();
        Path file = folder.resolve("größe.safetensors");
        first.save(file);
        assertEquals(whole, solve(Support.shortRun(problem).restore(first.save())));
        assertEquals(whole, solve(Support.shortRun(problem).restore(file)));
        assertThrows(IOException.class, () -> first.restore(folder.resolve("missing")));
        assertEquals(Status.INVALID_CHECKPOINT, Support.status(() -> first.restore(new byte[9])));
    }

    @Test
    void reportsItsProgress() {
        var seen = new ArrayList<Optimizer.Progress>();
        var optimizer =
                Support.shortRun(Support.box(4).objective(Support::sphere)).onProgress(seen::add);
        assertEquals(Optional.empty(), optimizer.precisionNote());
        assertEquals(Optional.empty(), optimizer.step());
        optimizer.run();
        assertEquals(50, seen.getLast().generations());
        assertEquals(optimizer.best().value(), seen.getLast().best());
        assertEquals(optimizer.best().value(), optimizer.history().getLast().value());
        assertEquals(
                new Optimizer.State(
                        Optional.of(Stop.GENERATIONS),
                        Optional.of("cpu:0"),
                        Optional.of(Precision.F64)),
                optimizer.state());
        assertEquals(0, optimizer.reset().progress().evaluations());
        assertTrue(
                Algorithm.list().stream()
                        .allMatch(
                                a -> a.options().stream().anyMatch(o -> o.name().equals("seed"))));
    }
}
