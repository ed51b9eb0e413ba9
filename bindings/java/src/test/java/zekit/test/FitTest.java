package zekit.test;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import org.junit.jupiter.api.Test;

import zekit.ElementType;
import zekit.Fit;
import zekit.FitFlag;
import zekit.FitOutcome;
import zekit.FitResult;
import zekit.Precision;
import zekit.Span;

import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;

class FitTest {
    private static final double[] X = IntStream.range(0, 40).mapToDouble(i -> i / 8.0).toArray();

    private static double[] decay(double a, double b) {
        return Arrays.stream(X).map(x -> a * Math.exp(-b * x)).toArray();
    }

    private static Fit decays() {
        return new Fit("y = a*exp(-b*x)").parameter("a").parameter("b", 0.01, 10).data("x", X);
    }

    @Test
    void aLineHasTheTextbooksErrors() {
        // Sxx = 5, and the residuals leave a variance of 0.4.
        Fit fit =
                new Fit("y = c[0] + c[1]*x")
                        .parameter("c", 2, -9, 9)
                        .data("x", 0, 1, 2, 3)
                        .data("y", 0, 1, 0, 1)
                        .run();
        FitResult line = fit.result();
        assertEquals(List.of("c[0]", "c[1]"), line.names());
        assertArrayEquals(new double[] {0.2, 0.2}, line.parameters(), 1e-9);
        assertEquals(0.8, line.rss(), 1e-9);
        assertEquals(Math.sqrt(0.08), line.error("c[1]"), 1e-9);
        assertArrayEquals(new double[] {0.28, -0.12}, line.covariance()[0], 1e-9);
        assertEquals(FitOutcome.CONVERGED, line.outcome());
        assertArrayEquals(new double[] {-0.2, 0.6, -0.6, 0.2}, fit.residuals(), 1e-9);
        assertEquals(List.of("x"), fit.predictors());
        assertArrayEquals(new double[] {2.2}, fit.predict(new double[] {10}), 1e-9);
        assertEquals(Precision.F64, fit.state().precision());
        fit.close();
        Support.refused(IllegalStateException.class, "is closed", fit::result);
        Support.refused("no d among", () -> line.parameter("d"));
    }

    @Test
    void needsNoStartAndTakesOne() {
        Fit fit = decays().data("y", decay(3, 0.7)).set("seed", 5);
        assertArrayEquals(new double[] {3, 0.7}, fit.run().result().parameters(), 1e-7);
        assertEquals(0.7, fit.start("b", 2).run().result().parameter("b"), 1e-7);
        FitResult bounded =
                fit.start("b").bounds("b", new double[] {1}, new double[] {2}).run().result();
        assertEquals(FitFlag.AT_LOWER, bounded.flag("b"));
        assertEquals(Double.NaN, bounded.errors()[1]);
    }

    @Test
    void weightsAndALossSetAnOutlierAside() {
        double[] y = decay(3, 0.7);
        y[5] = 50;
        double[] weights = IntStream.range(0, X.length).mapToDouble(i -> i == 5 ? 0 : 1).toArray();
        Fit fit = decays().data("y", y).weights(weights);
        assertEquals(3, fit.run().result().parameter("a"), 1e-7);
        assertEquals(
                3,
                fit.weights()
                        .set("loss", "huber")
                        .set("loss_scale", 0.01)
                        .run()
                        .result()
                        .parameter("a"),
                0.05);
        assertTrue(Fit.options().stream().anyMatch(option -> option.name().equals("loss")));
    }

    @Test
    void fitsABatch() {
        double[][] sets =
                IntStream.range(1, 301)
                        .mapToObj(i -> decay(i, i / 100.0 + 0.1))
                        .toArray(double[][]::new);
        Fit fit = decays().data("y", sets).run();
        List<FitResult> results = fit.results();
        assertEquals(300, results.size());
        for (int i = 1; i <= 300; i++) {
            assertArrayEquals(
                    new double[] {i, i / 100.0 + 0.1}, results.get(i - 1).parameters(), 1e-5);
        }
        assertEquals(8, fit.predict(7, new double[] {0})[0], 1e-5);
        Support.refused(IllegalStateException.class, "300 data sets", fit::result);
    }

    @Test
    void readsNativeMemory() {
        try (var arena = Arena.ofConfined()) {
            Span y = Span.of(arena.allocateFrom(JAVA_DOUBLE, decay(3, 0.7)), ElementType.F64);
            assertEquals(0.7, decays().data("y", y, 1).run().result().parameter("b"), 1e-7);
            Support.refused("40 values do not make 3 sets", () -> decays().data("y", y, 3));
        }
    }

    @Test
    void refusesBadDataAndStopsWhenAsked() {
        Support.refused("NaN", () -> decays().data("y", 1, Double.NaN));
        Support.refused("sets[1]", () -> decays().data("y", new double[][] {{1, 2}, {3}}));
        Support.refused("holds F32", () -> decays().data("y", Span.of(new float[4]), 1));
        Fit fit = decays().data("y", decay(3, 0.7));
        Thread.currentThread().interrupt();
        assertThrows(CancellationException.class, fit::run);
        assertTrue(Thread.interrupted());
        assertEquals(3, fit.run().result().parameter("a"), 1e-7);
    }
}
