//! The algorithms and their own options.

use zekit_kernels::optimize::{De, Firefly, Parameters, Pso};
use zekit_strategies::cma::{Covariance, Restarts};
use zekit_strategies::{Auto, AutoOptions, Cma, CmaOptions, LShade, LShadeOptions};

use super::options;
use super::problem::Model;
use super::search::{Breed, Method, Recipe, Survival};
use crate::error::{require, suggestion};
use crate::options::{OptionInfo, OptionKind, Settings};
use crate::{Error, Result};
use zekit_kernels::optimize::nsga::Variation;

/// One algorithm.
pub struct Algorithm {
    /// What it is chosen by.
    pub name: &'static str,
    /// What it is.
    pub description: &'static str,
    own_options: &'static [OptionInfo],
    pub(super) kind: Kind,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// Its population stays on the device.
    Rule(fn(&Settings) -> (Method, Parameters<f64>)),
    /// It thinks on the host.
    Strategy(Recipe),
    /// It takes several objectives, and its population stays on the device.
    Front(fn(&Settings, &Model) -> Breed),
}

/// The algorithm for those who name none.
pub const DEFAULT_ALGORITHM: &str = "auto";

/// Every algorithm.
pub const ALGORITHMS: &[Algorithm] = &[
    Algorithm {
        name: "auto",
        description: "Global and local searches that share the budget, and a final polish",
        own_options: &[],
        kind: Kind::Strategy(Recipe {
            make: |space, settings| {
                Box::new(Auto::new(space, AutoOptions { population: population(settings) }))
            },
            bytes: |space, settings| {
                Auto::bytes(space, &AutoOptions { population: population(settings) })
            },
            min_population: 1,
        }),
    },
    Algorithm {
        name: "pso",
        description: "Particle swarm optimisation",
        own_options: &[
            OptionInfo {
                name: "topology",
                description: "Whom a particle follows: the best of all, or of itself and its two \
                              neighbours, which is slower to converge and harder to trap.",
                default: "global",
                kind: OptionKind::Choice(&["global", "ring"]),
            },
            OptionInfo {
                name: "inertia",
                description: "The share of its velocity that a particle keeps.",
                default: "0.7298",
                kind: OptionKind::Real(-2.0, 2.0),
            },
            OptionInfo {
                name: "cognitive",
                description: "The strongest pull towards a particle's own best point.",
                default: "1.49618",
                kind: OptionKind::Real(0.0, 8.0),
            },
            OptionInfo {
                name: "social",
                description: "The strongest pull towards the best point of the one it follows.",
                default: "1.49618",
                kind: OptionKind::Real(0.0, 8.0),
            },
        ],
        kind: Kind::Rule(|settings| {
            let [inertia, cognitive, social] =
                numbers(settings, ["inertia", "cognitive", "social"]);
            let method = match settings.word("topology") {
                Some("ring") => Method::of::<Pso<true>>(),
                _ => Method::of::<Pso<false>>(),
            };
            (method, Pso::<false>::parameters(inertia, cognitive, social))
        }),
    },
    Algorithm {
        name: "de",
        description: "Differential evolution, rand/1/bin",
        own_options: &[
            OptionInfo {
                name: "weight",
                description: "F, which scales the difference between two individuals.",
                default: "0.5",
                kind: OptionKind::Real(0.0, 2.0),
            },
            OptionInfo {
                name: "crossover",
                description: "CR, the chance that a coordinate comes from the mutant.",
                default: "0.9",
                kind: OptionKind::Real(0.0, 1.0),
            },
        ],
        kind: Kind::Rule(|settings| {
            let [weight, crossover] = numbers(settings, ["weight", "crossover"]);
            (Method::of::<De>(), De::parameters(weight, crossover))
        }),
    },
    Algorithm {
        name: "lshade",
        description: "Self-adapting differential evolution with a shrinking population (L-SHADE)",
        own_options: &[],
        kind: Kind::Strategy(Recipe {
            make: |space, settings| {
                Box::new(LShade::new(space, LShadeOptions { population: population(settings) }))
            },
            bytes: |space, settings| {
                LShade::bytes(space, &LShadeOptions { population: population(settings) })
            },
            min_population: 4,
        }),
    },
    Algorithm {
        name: "cmaes",
        description: "The covariance matrix adaptation evolution strategy, with restarts",
        own_options: &[
            OptionInfo {
                name: "step",
                description: "The first deviation, as a share of each variable's range. `auto` is \
                              0.1 around a starting point, and 0.2 without one.",
                default: "auto",
                kind: OptionKind::Real(1e-12, 1.0),
            },
            OptionInfo {
                name: "covariance",
                description: "Whether correlations are learnt, or only each coordinate's scale. \
                              `auto` is full up to 500 dimensions.",
                default: "auto",
                kind: OptionKind::Choice(&["auto", "full", "diagonal"]),
            },
            OptionInfo {
                name: "restarts",
                description: "How the population changes from run to run: not at all, by doubling, \
                              or with small runs between. `auto` is bipop unless `population` is set.",
                default: "auto",
                kind: OptionKind::Choice(&["auto", "same", "ipop", "bipop"]),
            },
        ],
        kind: Kind::Strategy(Recipe {
            make: |space, settings| Box::new(Cma::new(space, cma_options(settings))),
            bytes: |space, settings| Cma::bytes(space, &cma_options(settings)),
            min_population: 2,
        }),
    },
    Algorithm {
        name: "nsga2",
        description: "NSGA-II, which spreads a front of two or three objectives by crowding distance",
        own_options: NSGA,
        kind: Kind::Front(|settings, model| breed(Survival::Crowding, settings, model)),
    },
    Algorithm {
        name: "nsga3",
        description: "NSGA-III, which spreads a front of many objectives over reference directions",
        own_options: NSGA.split_at(NSGA.len() - 1).0,
        kind: Kind::Front(|settings, model| breed(Survival::Niches, settings, model)),
    },
    Algorithm {
        name: "firefly",
        description: "The firefly algorithm, with attraction scaled to the box",
        own_options: &[
            OptionInfo {
                name: "attraction",
                description: "Beta, the share of the way that a firefly goes to brighter ones nearby.",
                default: "1",
                kind: OptionKind::Real(0.0, 2.0),
            },
            OptionInfo {
                name: "absorption",
                description: "Gamma: across the box's diagonal, attraction fades by exp(-gamma).",
                default: "1",
                kind: OptionKind::Real(0.0, 1e6),
            },
            OptionInfo {
                name: "randomness",
                description: "Alpha, the largest random step, in distances between two other fireflies.",
                default: "1.4",
                kind: OptionKind::Real(0.0, 4.0),
            },
        ],
        kind: Kind::Rule(|settings| {
            let [attraction, absorption, randomness] =
                numbers(settings, ["attraction", "absorption", "randomness"]);
            (Method::of::<Firefly>(), Firefly::parameters(attraction, absorption, randomness))
        }),
    },
];

/// The last is for NSGA-II alone.
const NSGA: &[OptionInfo] = &[
    OptionInfo {
        name: "archive",
        description: "Whether the front is that of every point evaluated, or of the population.",
        default: "no",
        kind: OptionKind::Choice(&["no", "yes"]),
    },
    OptionInfo {
        name: "crossover",
        description: "The chance that two parents are crossed. `auto` is 0.9, or 1 for nsga3.",
        default: "auto",
        kind: OptionKind::Real(0.0, 1.0),
    },
    OptionInfo {
        name: "crossover_index",
        description: "The larger, the nearer children are to their parents. `auto` is 20, or 30 \
                      for nsga3.",
        default: "auto",
        kind: OptionKind::Real(0.0, 1000.0),
    },
    OptionInfo {
        name: "mutation",
        description: "The chance that a coordinate mutates. `auto` is one over their number, and \
                      at most a half.",
        default: "auto",
        kind: OptionKind::Real(0.0, 1.0),
    },
    OptionInfo {
        name: "mutation_index",
        description: "The larger, the smaller mutations are.",
        default: "20",
        kind: OptionKind::Real(0.0, 1000.0),
    },
    OptionInfo {
        name: "pruning",
        description: "How often crowding is measured again, after three quarters of the excess \
                      members have gone. That spreads a front more evenly. 0 is the paper's rule.",
        default: "1",
        kind: OptionKind::Whole(0, 8),
    },
];

fn breed(survival: Survival, settings: &Settings, model: &Model) -> Breed {
    let [crossover, index] = if survival == Survival::Niches { [1.0, 30.0] } else { [0.9, 20.0] };
    let variation = Variation {
        crossover: settings.number("crossover").unwrap_or(crossover),
        crossover_index: settings.number("crossover_index").unwrap_or(index),
        mutation: settings.number("mutation").unwrap_or(1.0 / model.free.max(2) as f64),
        mutation_index: numbers(settings, ["mutation_index"])[0],
    };
    let prunings = settings.whole("pruning").unwrap_or(0) as u32;
    Breed { survival, variation, prunings, shows_all: settings.word("archive") == Some("yes") }
}

fn population(settings: &Settings) -> Option<usize> {
    settings.whole("population").map(|population| population as usize)
}

fn cma_options(settings: &Settings) -> CmaOptions {
    let covariance = match settings.word("covariance") {
        Some("full") => Covariance::Full,
        Some("diagonal") => Covariance::Diagonal,
        _ => Covariance::Auto,
    };
    let restarts = match settings.word("restarts") {
        Some("same") => Restarts::Same,
        Some("ipop") => Restarts::Ipop,
        Some("bipop") => Restarts::Bipop,
        _ => Restarts::Auto,
    };
    CmaOptions {
        population: population(settings),
        step: settings.number("step"),
        covariance,
        restarts,
    }
}

fn numbers<const N: usize>(settings: &Settings, names: [&str; N]) -> [f64; N] {
    names.map(|name| settings.number(name).expect("its default is a number"))
}

impl Algorithm {
    /// The algorithm called `name`.
    pub fn named(name: &str) -> Result<&'static Self> {
        ALGORITHMS.iter().find(|algorithm| algorithm.name == name).ok_or_else(|| {
            let hint = suggestion(name, ALGORITHMS.iter().map(|algorithm| algorithm.name));
            Error::InvalidArgument(format!("there is no algorithm `{name}`{hint}"))
        })
    }

    /// The one that `name` means for a problem with so many objectives.
    pub(super) fn for_objectives(name: &str, objectives: usize) -> Result<&'static Self> {
        let algorithm = Self::named(match objectives {
            2..=3 | 33.. if name == DEFAULT_ALGORITHM => "nsga2",
            4.. if name == DEFAULT_ALGORITHM => "nsga3",
            _ => name,
        })?;
        require!(
            objectives == 1 || matches!(algorithm.kind, Kind::Front(_)),
            "{name} takes one objective, and the problem has {objectives}: use auto, nsga2 or nsga3"
        );
        Ok(algorithm)
    }

    /// Whether all its generations have one size, and only whole ones are begun.
    pub(super) fn has_population(&self) -> bool {
        !matches!(self.kind, Kind::Strategy(_))
    }

    /// Whether an option shapes its state, and so cannot change during a run.
    pub(super) fn freezes(&self, name: &str) -> bool {
        let is_own = self.own_options.iter().any(|option| option.name == name);
        matches!(name, "population" | "precision" | "topology")
            || (!matches!(self.kind, Kind::Rule(_)) && (is_own || name == "seed"))
    }

    /// Every option that it takes.
    pub fn options(&self) -> impl Iterator<Item = &'static OptionInfo> + use<> {
        options::COMMON.iter().chain(self.own_options)
    }
}
