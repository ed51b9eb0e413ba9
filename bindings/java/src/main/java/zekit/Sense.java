package zekit;

/** Which way an objective is better. */
public enum Sense {
    MIN,
    MAX
}
