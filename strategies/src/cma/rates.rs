//! Weights and learning rates, after Akimoto and Hansen (2020). They follow from the sizes alone.

use zekit_compiler::math::Function;

pub fn ln(x: f64) -> f64 {
    Function::Log.apply(x, 0.0)
}

pub fn exp(x: f64) -> f64 {
    Function::Exp.apply(x, 0.0)
}

/// How fast a part of the covariance learns.
#[derive(Clone, Copy)]
pub struct Learning {
    /// From its evolution path: c₁.
    pub rank_one: f64,
    /// From the population: c_μ.
    pub rank_mu: f64,
    /// How fast that path forgets: c_c.
    pub path: f64,
}

pub struct Rates {
    /// By rank. The positive ones come first, and sum to 1.
    pub weights: Vec<f64>,
    /// Of the negative ones too.
    pub weight_sum: f64,
    /// How many equal weights would average as well as the positive ones: μ_eff.
    pub parents: f64,
    /// How fast the step size's path forgets: c_σ.
    pub step_path: f64,
    /// How fast the step size follows that path: c_σ / d_σ.
    pub step: f64,
    /// The mean length of a standard normal vector.
    pub expected_length: f64,
    pub correlations: Learning,
    pub deviations: Learning,
}

impl Rates {
    pub fn new(dimensions: usize, population: usize) -> Self {
        let (n, lambda) = (dimensions as f64, population as f64);
        let mut weights: Vec<_> =
            (1..=population).map(|rank| ln((lambda + 1.0) / (2 * rank) as f64)).collect();
        let (good, bad) = weights.split_at_mut(population / 2);
        let (parents, opponents) = (effective_count(good), effective_count(bad));

        // The paper has 2 for this 0.5, and 0.5 for the path's 0.75. Mirrored samples bear faster rates.
        let information = parents + 1.0 / parents - 0.5 + lambda / (2.0 * (lambda + 5.0));
        let learning = |freedom: f64| {
            let slowness = 2.0 * (freedom / n + 1.0) * exp(0.75 * ln(n + 1.0)) + parents / 2.0;
            let rank_one = (lambda / 6.0).min(1.0) / slowness;
            let rank_mu = (information * rank_one).min(1.0 - rank_one);
            Learning { rank_one, rank_mu, path: (0.75 * (parents * rank_one).sqrt()).min(1.0) }
        };
        let correlations = learning(n * (n + 1.0) / 2.0);
        let bad_sum = (correlations.rank_one / correlations.rank_mu)
            .min(2.0 * opponents / (parents + 2.0))
            + 1.0;
        scale_to(good, 1.0);
        scale_to(bad, -bad_sum);

        let step_path = (parents + 2.0) / (n + parents + 5.0);
        let damping = 1.0 + step_path + 2.0 * (((parents - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0);
        Self {
            weights,
            weight_sum: 1.0 - bad_sum,
            parents,
            step_path,
            step: step_path / damping,
            expected_length: n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n)),
            correlations,
            deviations: learning(n),
        }
    }
}

fn effective_count(weights: &[f64]) -> f64 {
    let sum: f64 = weights.iter().sum();
    sum * sum / weights.iter().map(|weight| weight * weight).sum::<f64>()
}

fn scale_to(weights: &mut [f64], sum: f64) {
    let factor = sum / weights.iter().sum::<f64>();
    weights.iter_mut().for_each(|weight| *weight *= factor);
}
