package zekit;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What a {@link Fit} found for one data set. It is a copy, and outlives the fit. */
public final class FitResult {
    /** Every set's results, each array with one set after another. */
    record Batch(
            List<String> names,
            double[] parameters,
            double[] errors,
            double[] covariance,
            int[] flags,
            int[] outcomes,
            int[] iterations,
            double[] rss) {}

    private final Batch batch;
    private final int set;
    private final int width;

    FitResult(Batch batch, int set) {
        this.batch = batch;
        this.set = set;
        width = batch.names.size();
    }

    /** The name of each value, such as "a" or "c[2]". The arrays here have this order. */
    public List<String> names() {
        return batch.names;
    }

    public double[] parameters() {
        return part(batch.parameters, set);
    }

    public double parameter(String name) {
        return batch.parameters[place(name)];
    }

    /** The standard errors. One is NaN where its {@link #flag} says that there can be none. */
    public double[] errors() {
        return part(batch.errors, set);
    }

    public double error(String name) {
        return batch.errors[place(name)];
    }

    /** Whether a value has a standard error, and if not, why. */
    public FitFlag flag(String name) {
        return FitFlag.of(batch.flags[place(name)]).orElseThrow();
    }

    public double[][] covariance() {
        double[][] rows = new double[width][];
        Arrays.setAll(rows, row -> part(batch.covariance, set * width + row));
        return rows;
    }

    public FitOutcome outcome() {
        return FitOutcome.of(batch.outcomes[set]).orElseThrow();
    }

    /** How often the last descent evaluated the model. */
    public int iterations() {
        return batch.iterations[set];
    }

    /** The sum of the squared residuals, each times its weight. */
    public double rss() {
        return batch.rss[set];
    }

    private double[] part(double[] all, int row) {
        return Arrays.copyOfRange(all, row * width, (row + 1) * width);
    }

    private int place(String name) {
        int index = batch.names.indexOf(name);
        if (index < 0) {
            throw new IllegalArgumentException("there is no " + name + " among " + batch.names);
        }
        return set * width + index;
    }

    @Override
    public String toString() {
        return IntStream.range(0, width)
                .mapToObj(
                        i ->
                                batch.names.get(i)
                                        + " = "
                                        + batch.parameters[set * width + i]
                                        + " +- "
                                        + batch.errors[set * width + i])
                .collect(Collectors.joining(", ", outcome() + ": ", ""));
    }
}
