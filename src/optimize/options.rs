//! The options that all algorithms share.

use crate::Result;
use crate::error::require;
use crate::options::{MAX_WHOLE, OptionInfo, OptionKind, Settings};

/// Generations are counted in 32 bits.
pub(crate) const MAX_GENERATIONS: u64 = 4_000_000_000;

pub(super) const MAX_POPULATION: u64 = zekit_kernels::optimize::MAX_POPULATION as u64;

/// What every algorithm takes.
pub(crate) const COMMON: &[OptionInfo] = &[
    OptionInfo {
        name: "population",
        description: "Points in a generation. `auto` suits the algorithm: for pso, de and firefly it is \
                      64, or `evaluations` if that is less.",
        default: "auto",
        kind: OptionKind::Whole(1, MAX_POPULATION),
    },
    OptionInfo {
        name: "generations",
        description: "Generations after the first population. `auto` is no limit, but 1000 for \
                      pso, de and firefly if neither `evaluations` nor `seconds` is set.",
        default: "auto",
        kind: OptionKind::Whole(0, MAX_GENERATIONS),
    },
    OptionInfo {
        name: "evaluations",
        description: "Never evaluate more points than this. pso, de and firefly begin only whole \
                      generations.",
        default: "none",
        kind: OptionKind::Whole(1, MAX_WHOLE),
    },
    OptionInfo {
        name: "seconds",
        description: "Stop once this much time has gone into running.",
        default: "none",
        kind: OptionKind::Real(0.0, 1e9),
    },
    OptionInfo {
        name: "target",
        description: "Stop after the generation in which a feasible point is at least this good.",
        default: "none",
        kind: OptionKind::Real(f64::MIN, f64::MAX),
    },
    OptionInfo {
        name: "stall",
        description: "Stop after this many generations in which the best point did not improve.",
        default: "none",
        kind: OptionKind::Whole(1, MAX_GENERATIONS),
    },
    OptionInfo {
        name: "stall_tolerance",
        description: "For `stall`, the value must improve by more than this in all.",
        default: "0",
        kind: OptionKind::Real(0.0, f64::MAX),
    },
    OptionInfo {
        name: "polish",
        description: "Follow the search with a local one from its best point, within the same \
                      budgets. The algorithm `auto` has its own.",
        default: "no",
        kind: OptionKind::Choice(&["no", "yes"]),
    },
    OptionInfo {
        name: "seed",
        description: "The same seed and options give the same run.",
        default: "0",
        kind: OptionKind::Whole(0, MAX_WHOLE),
    },
    OptionInfo {
        name: "precision",
        description: "`auto` is f64. On a named device that lacks f64, it searches in f32 and \
                      finishes in f64 on the CPU.",
        default: "auto",
        kind: OptionKind::Choice(&["auto", "f32", "f64"]),
    },
];

/// Refuses the options that need a single objective.
pub(super) fn require_suited(settings: &Settings, objectives: usize) -> Result<()> {
    for (name, is_set) in [
        ("target", settings.number("target").is_some()),
        ("polish", settings.word("polish") == Some("yes")),
    ] {
        require!(
            objectives == 1 || !is_set,
            "`{name}` is for one objective, and the problem has {objectives}"
        );
    }
    Ok(())
}
