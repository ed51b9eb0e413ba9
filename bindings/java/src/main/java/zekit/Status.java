// Generated from include/zekit.h by `make bindings`. Do not edit.

package zekit;

import java.util.Optional;

/** How a call ended. A number keeps its meaning for ever, and later versions may add more. */
public enum Status {
    /** The call succeeded. */
    OK(0),
    /** An argument, an option or the order of calls is wrong. */
    INVALID_ARGUMENT(1),
    /** A handle is NULL, was freed, is of another kind, or never came from zekit. */
    INVALID_HANDLE(2),
    /** A formula does not compile. The message underlines the place. */
    INVALID_FORMULA(3),
    /** There is no such device. The message says what is missing. */
    NO_DEVICE(4),
    /** The device cannot do this job; another may. */
    UNSUPPORTED(5),
    /** The host or the device has too little memory. */
    OUT_OF_MEMORY(6),
    /** The device was reset, removed or stopped answering. Free what was made from it. */
    DEVICE_LOST(7),
    /** A driver failed. */
    DRIVER_FAILED(8),
    /** The object is running, on another thread or around this callback. */
    BUSY(9),
    /** No point evaluated so far had a value other than NaN. */
    NO_VALID_POINT(10),
    /** The call was cancelled. An optimiser's best point can still be read. */
    CANCELLED(11),
    /** A fault in zekit itself. Please report it, with the message. */
    INTERNAL_ERROR(12),
    /** A module does not build. The message has the compiler's log. */
    BUILD_FAILED(13),
    /** A wait ran out of time. The work goes on. */
    TIMED_OUT(14),
    /** A checkpoint is damaged, or belongs to another problem or algorithm. */
    INVALID_CHECKPOINT(15),
    /** A checkpoint's file could not be read or written. */
    FILE_FAILED(16),
    /** The run ended, and no point met the constraints. The one that came nearest can be read. */
    INFEASIBLE(17),
    /** A zekit_device_callback returned a failure. Another run offers it the same batch. */
    OBJECTIVE_FAILED(18),
    /** A fit was still improving when its iterations ran out. Its results can be read. */
    NOT_CONVERGED(19);

    private final int code;

    Status(int code) {
        this.code = code;
    }

    /** Its number in the C API. */
    public int code() {
        return code;
    }

    static Optional<Status> of(int code) {
        for (Status constant : values()) {
            if (constant.code == code) {
                return Optional.of(constant);
            }
        }
        return Optional.empty();
    }
}
