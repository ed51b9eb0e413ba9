package zekit;

/** The arithmetic of an objective. */
public enum Precision {
    F32,
    F64
}
