package zekit;

/**
 * What a projection's synapses do, for {@link Network#connect}. Any text may be null.
 *
 * @param equations lines such as "w : 1", or the model "stdp" or "stdp_multiplicative"
 * @param onPre what an arriving spike does, such as "ge += w"
 * @param onPost what a spike of the target does
 */
public record Synapses(String equations, String onPre, String onPost) {
    /** Synapses with variables of their own. */
    public static Synapses of(String equations) {
        return new Synapses(equations, null, null);
    }

    /** Synapses that only act on an arriving spike. */
    public static Synapses onPre(String statements) {
        return new Synapses(null, statements, null);
    }

    public Synapses withOnPre(String statements) {
        return new Synapses(equations, statements, onPost);
    }

    public Synapses withOnPost(String statements) {
        return new Synapses(equations, onPre, statements);
    }
}
