package zekit;

/**
 * A model of a neuron in Brian2's notation, for {@link Network#addNeurons}. It is immutable: start
 * from {@link #of}. Any text may be null.
 *
 * @param equations lines such as "dv/dt = (I - v)/tau", or one of the models "lif",
 *     "lif_conductance", "izhikevich", "adex" and "hodgkin_huxley"
 * @param threshold such as {@code "v > -50"}
 * @param reset such as "v = -60; u += d"
 * @param refractory a time, or a condition that keeps it going
 * @param eachStep statements that follow the threshold's test
 * @param method by default exact if the equations are linear, and otherwise Euler's
 */
public record Neurons(
        String equations,
        String threshold,
        String reset,
        String refractory,
        String eachStep,
        Method method) {
    /** How the equations are integrated. */
    public enum Method {
        EXACT,
        EULER,
        EXPONENTIAL_EULER,
        RK2,
        RK4
    }

    public static Neurons of(String equations) {
        return new Neurons(equations, null, null, null, null, null);
    }

    public Neurons withThreshold(String condition) {
        return new Neurons(equations, condition, reset, refractory, eachStep, method);
    }

    public Neurons withReset(String statements) {
        return new Neurons(equations, threshold, statements, refractory, eachStep, method);
    }

    public Neurons withRefractory(String timeOrCondition) {
        return new Neurons(equations, threshold, reset, timeOrCondition, eachStep, method);
    }

    public Neurons withRefractory(double milliseconds) {
        return withRefractory(Double.toString(milliseconds));
    }

    public Neurons withEachStep(String statements) {
        return new Neurons(equations, threshold, reset, refractory, statements, method);
    }

    public Neurons withMethod(Method integrator) {
        return new Neurons(equations, threshold, reset, refractory, eachStep, integrator);
    }
}
