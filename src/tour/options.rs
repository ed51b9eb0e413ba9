//! A colony's options.

use zekit_kernels::tour::MAX_CANDIDATES;

use super::MAX_CITIES;
use crate::optimize::{COMMON, MAX_GENERATIONS};
use crate::options::{MAX_WHOLE, OptionInfo, OptionKind};

/// Those that may change during a run.
pub(super) const BUDGETS: [&str; 6] =
    ["generations", "evaluations", "seconds", "target", "stall", "stall_tolerance"];

const OWN: &[OptionInfo] = &[
    OptionInfo {
        name: "population",
        description: "Ants in a generation, which run in parallel. A GPU needs thousands.",
        default: "32",
        kind: OptionKind::Whole(1, 1 << 24),
    },
    OptionInfo {
        name: "generations",
        description: "Generations after the first tour.",
        default: "none",
        kind: OptionKind::Whole(0, MAX_GENERATIONS),
    },
    OptionInfo {
        name: "evaluations",
        description: "Never build more tours than this. Only whole generations are begun.",
        default: "none",
        kind: OptionKind::Whole(1, MAX_WHOLE),
    },
    OptionInfo {
        name: "alpha",
        description: "The power of pheromone in an ant's choice.",
        default: "1",
        kind: OptionKind::Real(0.0, 10.0),
    },
    OptionInfo {
        name: "beta",
        description: "The power of nearness in an ant's choice.",
        default: "1",
        kind: OptionKind::Real(0.0, 10.0),
    },
    OptionInfo {
        name: "evaporation",
        description: "The share of pheromone that is lost in a generation.",
        default: "0.2",
        kind: OptionKind::Real(0.001, 1.0),
    },
    OptionInfo {
        name: "least_pheromone",
        description: "The least pheromone on an edge, as a share of the most.",
        default: "0.003",
        kind: OptionKind::Real(1e-9, 1.0),
    },
    OptionInfo {
        name: "candidates",
        description: "How many near cities an ant chooses among, and local search tries.",
        default: "16",
        kind: OptionKind::Whole(1, MAX_CANDIDATES as u64),
    },
    OptionInfo {
        name: "new_edges",
        description: "An ant that has taken this many edges off the last winner's tour follows \
                      that for the rest. With as many as there are cities, it always chooses.",
        default: "12",
        kind: OptionKind::Whole(1, MAX_CITIES as u64),
    },
    OptionInfo {
        name: "restart",
        description: "Level the trails and start afresh after this many generations without a \
                      shorter tour. `auto` is 100 plus a quarter of the cities.",
        default: "auto",
        kind: OptionKind::Whole(1, MAX_GENERATIONS),
    },
];

/// What [`Colony::set`](super::Colony::set) takes.
pub fn options() -> impl Iterator<Item = &'static OptionInfo> {
    let is_shared = |name| name == "seed" || BUDGETS.contains(&name);
    let own = |name| OWN.iter().find(|it| it.name == name);
    let shared = COMMON.iter().filter(move |it| is_shared(it.name));
    let shared = shared.map(move |it| own(it.name).unwrap_or(it));
    shared.chain(OWN.iter().filter(move |it| !is_shared(it.name)))
}
