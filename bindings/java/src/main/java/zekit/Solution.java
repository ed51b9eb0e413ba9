package zekit;

import java.util.Arrays;

/**
 * The best point of a run. While none has met the constraints, it is the one that came nearest.
 *
 * @param x the values of all variables, in the order in which they were added
 * @param value the objective there
 * @param constraints its inequalities, and then its equalities
 * @param violation the sum of what they are missed by
 */
public record Solution(double[] x, double value, double[] constraints, double violation) {
    public boolean feasible() {
        return violation == 0;
    }

    /** Compares the arrays' contents, bit for bit. */
    @Override
    public boolean equals(Object other) {
        return other instanceof Solution that && Arrays.deepEquals(parts(), that.parts());
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(parts());
    }

    private Object[] parts() {
        return new Object[] {x, value, constraints, violation};
    }

    @Override
    public String toString() {
        return value
                + " at "
                + Arrays.toString(x)
                + (feasible() ? "" : ", infeasible by " + violation);
    }
}
