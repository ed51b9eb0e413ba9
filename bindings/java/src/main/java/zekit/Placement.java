package zekit;

/** Where a buffer's memory is. */
public enum Placement {
    /** Fastest for kernels. It cannot be mapped. */
    DEVICE,
    /** For the host and the device in turn. */
    SHARED,
    /** The host's memory, where kernels can reach it. The fastest source for a copy. */
    HOST
}
