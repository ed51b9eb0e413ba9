// Generated from include/zekit.h by `make bindings`. Do not edit.

package zekit;

import java.util.Optional;

/** What a fit says of one value of a parameter. */
public enum FitFlag {
    /** It has a standard error. */
    DETERMINED(0),
    /** The data cannot determine it, so its standard error is NaN. */
    UNDETERMINED(1),
    /** It is on its lower bound, so its standard error is NaN. */
    AT_LOWER(2),
    /** It is on its upper bound, so its standard error is NaN. */
    AT_UPPER(3),
    /** Its bounds are equal, and its standard error is 0. */
    FIXED(4);

    private final int code;

    FitFlag(int code) {
        this.code = code;
    }

    /** Its number in the C API. */
    public int code() {
        return code;
    }

    static Optional<FitFlag> of(int code) {
        for (FitFlag constant : values()) {
            if (constant.code == code) {
                return Optional.of(constant);
            }
        }
        return Optional.empty();
    }
}
