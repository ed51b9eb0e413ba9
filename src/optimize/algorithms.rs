//! The algorithms and their own options.

use zekit_kernels::optimize::{De, Parameters, Pso};
use zekit_strategies::cma::{Covariance, Restarts};
use zekit_strategies::{Auto, AutoOptions, Cma, CmaOptions, LShade, LShadeOptions};

use super::options::{self, OptionInfo, OptionKind, Settings};
use super::search::{Method, Recipe};
use crate::{Error, Result};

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
];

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
            let hint = options::suggestion(name, ALGORITHMS.iter().map(|algorithm| algorithm.name));
            Error::InvalidArgument(format!("there is no algorithm `{name}`{hint}"))
        })
    }

    pub(super) fn is_rule(&self) -> bool {
        matches!(self.kind, Kind::Rule(_))
    }

    /// Whether an option shapes its state, and so cannot change during a run.
    pub(super) fn freezes(&self, name: &str) -> bool {
        let is_own = self.own_options.iter().any(|option| option.name == name);
        matches!(name, "population" | "precision" | "topology")
            || (!self.is_rule() && (is_own || name == "seed"))
    }

    /// Every option that it takes.
    pub fn options(&self) -> impl Iterator<Item = &'static OptionInfo> + use<> {
        options::COMMON.iter().chain(self.own_options)
    }
}
