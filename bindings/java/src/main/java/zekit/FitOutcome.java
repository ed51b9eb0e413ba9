// Generated from include/zekit.h by `make bindings`. Do not edit.

package zekit;

import java.util.Optional;

/** How the fit of one data set ended. */
public enum FitOutcome {
    /** At a minimum, where every free parameter has a standard error. */
    CONVERGED(0),
    /** At a minimum, where some parameter is undetermined or on a bound. */
    FLAGGED(1),
    /** Still improving when the iterations ran out. The results are those of the best point. */
    UNFINISHED(2),
    /** The model was not finite at any point that was tried. The results are NaN. */
    FAILED(3);

    private final int code;

    FitOutcome(int code) {
        this.code = code;
    }

    /** Its number in the C API. */
    public int code() {
        return code;
    }

    static Optional<FitOutcome> of(int code) {
        for (FitOutcome constant : values()) {
            if (constant.code == code) {
                return Optional.of(constant);
            }
        }
        return Optional.empty();
    }
}
