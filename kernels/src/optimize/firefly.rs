//! The firefly algorithm (Yang, 2009), updated synchronously.

use zekit_compiler::math::{Elementary, Exponential};
use zekit_compiler::number::{Integer, Real};

use super::Standing;
use super::de::{self, De};
use super::draws::{HALF_RANGE, Ration};
use super::rule::{Gene, Parameters, Peers, Plan, Rule};

/// A firefly's rows and selection are those of [`De`]: a move that dims it is taken back.
pub struct Firefly;

impl Firefly {
    /// The attraction at no distance, how fast it fades, and the size of the random step.
    pub fn parameters(attraction: f64, absorption: f64, randomness: f64) -> Parameters<f64> {
        [attraction, absorption, randomness * 2.0 / HALF_RANGE]
    }
}

impl Rule for Firefly {
    const NAME: &'static str = "firefly";
    const ROWS: u32 = De::ROWS;
    const MIN_POPULATION: u32 = De::MIN_POPULATION;
    const RATION: Ration = Ration::HalfWord;
    const PLANS_AT_RANDOM: bool = true;
    const REMEMBERS_PATH: bool = false;
    const IS_ATTRACTED: bool = true;
    const FIRST_NOTE: u64 = De::FIRST_NOTE;

    #[inline(always)]
    fn destination<R: Real>(individual: R::Word, own: Standing<R>) -> R::Word {
        De::destination(individual, own)
    }

    #[inline(always)]
    fn plan<R: Real>(
        individual: R::Word,
        own: Standing<R>,
        random: [R::Word; 4],
        peers: &impl Peers<R>,
    ) -> Plan<R::Word> {
        let [plus, minus, _] = de::donors(individual, peers.population(), random);
        let [plus, minus] = [peers.standing(plus).row(), peers.standing(minus).row()];
        Plan { parents: [own.row(), own.row(), plus, minus], marked: R::Word::of(0) }
    }

    #[inline(always)]
    fn attraction<R: Real>(mean_square: R, [_, absorption, _]: Parameters<R>) -> R {
        // So faint an attraction moves nothing, and a fainter one would need `exp`'s rare path.
        let exponent = (-(absorption * mean_square)).at_least(R::of(-80.0));
        Exponential::common(exponent, exponent)
    }

    #[inline(always)]
    fn coordinate<R: Real>(gene: Gene<R>, [attraction, _, randomness]: Parameters<R>) -> R {
        let Gene { parents: [x, _, plus, minus], pull, lower, upper, random, .. } = gene;
        let step = (R::from_signed(random) - R::of((HALF_RANGE - 1.0) / 2.0)) * randomness;
        // Measured by the swarm itself, the step needs no schedule, and suits any box and budget.
        de::confined(step.fma(plus - minus, attraction.fma(pull, x)), x, [lower, upper])
    }

    #[inline(always)]
    fn adopts<R: Real>(own: Standing<R>, rank: R::Bits) -> R::Mask {
        De::adopts(own, rank)
    }

    #[inline(always)]
    fn next_note<R: Real>(own: Standing<R>, slot: R::Word) -> R::Word {
        De::next_note(own, slot)
    }

    fn is_note(note: u32) -> bool {
        De::is_note(note)
    }
}
