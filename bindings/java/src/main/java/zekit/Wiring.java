package zekit;

/** Which pairs of neurons a projection joins. As in Brian2, a neuron may be joined to itself. */
public final class Wiring {
    final String rule;
    final double amount;
    final boolean autapses;

    private Wiring(String rule, double amount, boolean autapses) {
        this.rule = rule;
        this.amount = amount;
        this.autapses = autapses;
    }

    public static Wiring oneToOne() {
        return new Wiring("one_to_one", 0, true);
    }

    public static Wiring allToAll() {
        return new Wiring("all_to_all", 0, true);
    }

    /** Each pair, with this chance. */
    public static Wiring probability(double chance) {
        return new Wiring("probability", chance, true);
    }

    /** This many different sources for each target. */
    public static Wiring inDegree(int sources) {
        return new Wiring("in_degree", sources, true);
    }

    /** This many different targets for each source. */
    public static Wiring outDegree(int targets) {
        return new Wiring("out_degree", targets, true);
    }

    /** The same, where no neuron is joined to itself. */
    public Wiring withoutAutapses() {
        return new Wiring(rule, amount, false);
    }
}
