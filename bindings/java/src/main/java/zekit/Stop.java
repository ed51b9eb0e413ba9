package zekit;

import java.util.Optional;

/** Why a run ended. */
public enum Stop {
    /** That budget is spent. */
    GENERATIONS,
    /** That budget is spent. */
    EVALUATIONS,
    /** That budget is spent. */
    SECONDS,
    /** A feasible point reached it. */
    TARGET,
    /** The best point stopped improving, which says nothing of how good it is. */
    STALL,
    /** With no budget set, the algorithm expects no better feasible point. */
    CONVERGED,
    CANCELLED;

    static Optional<Stop> of(String reason) {
        return Convert.optional(Stop.class, reason);
    }
}
