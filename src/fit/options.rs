//! A fit's options.

use zekit_kernels::fit::Loss;

use crate::options::{OptionInfo, OptionKind};

/// What [`Fit::set`](super::Fit::set) takes.
pub const OPTIONS: &[OptionInfo] = &[
    OptionInfo {
        name: "loss",
        description: "What a residual costs. Each is less swayed by outliers than the one before.",
        default: "squares",
        kind: OptionKind::Choice(&Loss::NAMES),
    },
    OptionInfo {
        name: "loss_scale",
        description: "The weighted residual beyond which a row is an outlier. `auto` is twice the \
                      median size of the fit's own, or more if the data are coarsely rounded, and \
                      makes a batch run set by set on the CPU.",
        default: "auto",
        kind: OptionKind::Real(1e-300, 1e300),
    },
    OptionInfo {
        name: "errors",
        description: "`scaled` takes the size of the noise from the residuals. `absolute` takes \
                      each weight as one over its row's variance.",
        default: "scaled",
        kind: OptionKind::Choice(&["scaled", "absolute"]),
    },
    OptionInfo {
        name: "search",
        description: "Which parameters to search the bounds for: those without a start, or all \
                      whose bounds are finite.",
        default: "unstarted",
        kind: OptionKind::Choice(&["unstarted", "all"]),
    },
    OptionInfo {
        name: "attempts",
        description: "Descents in the search of each set. `auto` is 1,024 to 4,096 until the best \
                      is found several times, or in a batch 8 to 512.",
        default: "auto",
        kind: OptionKind::Whole(1, 1 << 24),
    },
    OptionInfo {
        name: "search_rows",
        description: "The search of a longer set sees only this many rows, spread over it.",
        default: "1024",
        kind: OptionKind::Whole(16, 1 << 22),
    },
    OptionInfo {
        name: "iterations",
        description: "The most evaluations in the last descent. `auto` is 2,000, or in a batch 200.",
        default: "auto",
        kind: OptionKind::Whole(1, 1_000_000),
    },
    OptionInfo {
        name: "tolerance",
        description: "Stop when only this share of the cost is left to gain. `auto` is 1e-14, or \
                      in a batch 1e-10.",
        default: "auto",
        kind: OptionKind::Real(0.0, 0.1),
    },
    OptionInfo {
        name: "seed",
        description: "The same seed and options give the same fit.",
        default: "0",
        kind: OptionKind::Whole(0, 1 << 53),
    },
    OptionInfo {
        name: "precision",
        description: "Of a batch; one set is always fitted in f64. `auto` is f64, and on a device \
                      that lacks it searches in f32 and finishes in f64 on the CPU.",
        default: "auto",
        kind: OptionKind::Choice(&["auto", "f32", "f64"]),
    },
];
