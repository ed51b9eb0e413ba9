//! Where a search looks.

use zekit_compiler::math::Function;
use zekit_compiler::simd::Level;
use zekit_kernels::fit::sets::Words;
use zekit_strategies::Random;

use super::job::Job;
use crate::{Result, platform};

/// How many samples an attempt starts from the best of, in turn. Many find narrow minima, and few
/// find those that look poor from afar.
const SAMPLES: [u32; 4] = [64, 4, 32, 1];
/// Evaluations in an attempt's descent.
pub(super) const ATTEMPT_LIMIT: u32 = 40;
/// An attempt has only to tell one minimum from another.
pub(super) const ATTEMPT_TOLERANCE: f64 = 1e-6;
/// A best minimum that was found this often is unlikely to have a better one beside it.
pub(super) const CONFIRMATIONS: usize = 6;

/// The share of samples on a log scale in a range of one sign, and in one that reaches zero.
const LOGARITHMIC: [f64; 2] = [0.75, 0.35];
/// How near to zero those come in the second, as a share of the range's end.
const NEAREST: f64 = 1e-7;

/// How many samples the attempts of a round each have.
pub(super) fn count(round: usize) -> u32 {
    SAMPLES[round % SAMPLES.len()]
}

/// `a^(1 - share) b^share`, with the same bits everywhere.
fn between(level: Level, a: f64, b: f64, share: f64) -> f64 {
    Function::Pow.apply_at(level, a, 1.0 - share) * Function::Pow.apply_at(level, b, share)
}

/// A typical value between finite bounds. It is off centre, as 0 is often where a model is singular.
pub(super) fn middle(lower: f64, upper: f64) -> f64 {
    (0.4 * lower + 0.6 * upper).clamp(lower, upper)
}

fn draw(level: Level, random: &mut Random, lower: f64, upper: f64) -> f64 {
    let [kind, share, side] = [(); 3].map(|()| random.uniform());
    let value = match lower > 0.0 || upper < 0.0 {
        true if kind < LOGARITHMIC[0] => {
            between(level, lower.abs(), upper.abs(), share).copysign(lower)
        }
        false if kind < LOGARITHMIC[1] => {
            let end = if upper == 0.0 || (lower != 0.0 && side < 0.5) { lower } else { upper };
            end * between(level, NEAREST, 1.0, share)
        }
        _ => lower * (1.0 - share) + upper * share,
    };
    value.clamp(lower, upper)
}

pub(super) fn random(job: &Job, stream: u32) -> Random {
    Random::new(job.settings.seed(), stream, job.host.cores().level())
}

/// `count` points, in which only the sampled parameters mean anything.
pub(super) fn points(job: &Job, random: &mut Random, count: usize) -> Result<Vec<f64>> {
    let mut points = platform::zeros(count * job.model.free)?;
    let level = job.host.cores().level();
    for point in points.chunks_mut(job.model.free) {
        job.canceller.check()?;
        for &at in &job.sampled {
            point[at] = draw(level, random, job.numbers.lower[at], job.numbers.upper[at]);
        }
    }
    Ok(points)
}

/// The search that every set of a batch gets: a launch for each attempt, and the points they share.
/// Unless told how many to make, a set goes on until a third of its attempts agree on its best.
pub(super) fn for_batch(job: &Job) -> Result<(Vec<Words>, Vec<f64>)> {
    let least = batch_attempts(job);
    let attempts = job.settings.whole("attempts").map_or((4 * least).max(128), |_| least);
    let counts = job.is_started.then_some(0).into_iter().chain((0..attempts).map(count));
    let (mut launches, mut first_sample) = (platform::filled(attempts + 1, Words::default)?, 0);
    launches.clear();
    for samples in counts {
        let (limit, has_results) = (ATTEMPT_LIMIT, !launches.is_empty());
        let made = launches.len() + 1;
        let enough = if made < least { made + 1 } else { CONFIRMATIONS.max(made / 3) } as u32;
        launches.push(Words {
            limit,
            first_sample,
            samples,
            has_results,
            enough,
            ..Words::default()
        });
        first_sample += samples;
    }
    Ok((launches, points(job, &mut random(job, 0), first_sample as usize)?))
}

/// How many attempts every set of a batch makes.
pub(super) fn batch_attempts(job: &Job) -> usize {
    let usual = (8 * job.sampled.len().pow(2)).min(128);
    job.settings.whole("attempts").filter(|_| usual > 0).map_or(usual, |attempts| attempts as usize)
}
