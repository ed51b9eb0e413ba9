//! A network's options.

use crate::options::{OptionInfo, OptionKind};

/// What [`Network::set_option`](super::Network::set_option) takes.
pub const OPTIONS: &[OptionInfo] = &[
    OptionInfo {
        name: "dt",
        description: "The step, in ms. Set it before adding a population.",
        default: "0.1",
        kind: OptionKind::Real(1e-9, 1e9),
    },
    OptionInfo {
        name: "copies",
        description: "How many copies run side by side. They share their connections and delays. \
                      Set it before adding a population.",
        default: "1",
        kind: OptionKind::Whole(1, 1 << 24),
    },
    OptionInfo {
        name: "noise",
        description: "Whether each copy has its own random numbers.",
        default: "own",
        kind: OptionKind::Choice(&["own", "shared"]),
    },
    OptionInfo {
        name: "seed",
        description: "Decides every random number that is drawn from now on.",
        default: "0",
        kind: OptionKind::Whole(0, 1 << 53),
    },
    OptionInfo {
        name: "precision",
        description: "`auto` is f64, unless a named device lacks it. Set it before the first step.",
        default: "auto",
        kind: OptionKind::Choice(&["auto", "f32", "f64"]),
    },
];

/// Overrides the schedule, for tests and measurements. It changes no result.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tuning {
    /// Run the GPU's kernels on the CPU too, instead of native loops.
    pub interpret: bool,
    /// Into how many parts native loops cut each population.
    pub parts: Option<std::num::NonZeroU16>,
    /// Words of 32 neurons that a team of work-items owns.
    pub team_words: Option<std::num::NonZeroU8>,
}
