//! Differential evolution, rand/1/bin (Storn and Price, 1997).

use zekit_compiler::number::{Integer, Mask, Number, Real, Word};

use super::Standing;
use super::draws::{HALF_RANGE, Ration};
use super::rule::{Gene, Parameters, Peers, Plan, Rule};

/// An individual has two rows: its point, and room for a trial.
pub struct De;

impl De {
    /// The differential weight F and the crossover probability CR.
    pub fn parameters(weight: f64, crossover: f64) -> Parameters<f64> {
        [weight, crossover * HALF_RANGE, 0.0]
    }
}

impl Rule for De {
    const NAME: &'static str = "de";
    const ROWS: u32 = 2;
    const MIN_POPULATION: u32 = 4;
    const RATION: Ration = Ration::HalfWord;
    const PLANS_AT_RANDOM: bool = true;
    const REMEMBERS_PATH: bool = false;
    const FIRST_NOTE: u64 = 0;

    #[inline(always)]
    fn destination<R: Real>(_: R::Word, own: Standing<R>) -> R::Word {
        own.row() ^ R::Word::of(1)
    }

    #[inline(always)]
    fn plan<R: Real>(
        individual: R::Word,
        own: Standing<R>,
        random: [R::Word; 4],
        peers: &impl Peers<R>,
    ) -> Plan<R::Word> {
        let [base, plus, minus] = donors(individual, peers.population(), random);
        let parents = [
            own.row(),
            peers.standing(base).row(),
            peers.standing(plus).row(),
            peers.standing(minus).row(),
        ];
        Plan { parents, marked: random[3].mul_high(R::Word::of(peers.dimensions().into())) }
    }

    #[inline(always)]
    fn coordinate<R: Real>(gene: Gene<R>, [weight, crossover, _]: Parameters<R>) -> R {
        let Gene { parents: [x, base, plus, minus], lower, upper, random, is_marked, .. } = gene;
        let mutant = confined(mutant([base, plus, minus], weight), x, [lower, upper]);
        (R::from_signed(random).is_below(crossover) | is_marked).select(mutant, x)
    }

    #[inline(always)]
    fn adopts<R: Real>(own: Standing<R>, rank: R::Bits) -> R::Mask {
        // Ties move on, so that a population can cross a plateau.
        rank.is_at_most(own.rank)
    }

    #[inline(always)]
    fn next_note<R: Real>(_: Standing<R>, _: R::Word) -> R::Word {
        R::Word::of(0)
    }

    fn is_note(note: u32) -> bool {
        note == 0
    }
}

/// One coordinate of a mutant, from that of each donor.
#[inline(always)]
pub fn mutant<R: Real>([base, plus, minus]: [R; 3], weight: R) -> R {
    weight.fma(plus - minus, base)
}

/// Past a bound, goes halfway to it from `old`: that neither piles points on it nor forgets the
/// direction.
#[inline(always)]
pub fn confined<R: Real>(new: R, old: R, [lower, upper]: [R; 2]) -> R {
    let inside = new.at_least(lower).at_most(upper);
    inside.equals(new).select(new, R::of(0.5).fma(inside - old, old))
}

/// Three different individuals other than `individual`, without rejection.
#[inline(always)]
pub fn donors<W: Word>(individual: W, population: W, random: [W; 4]) -> [W; 3] {
    /// Steps over a number that is taken.
    #[inline(always)]
    fn skip<W: Word>(choice: W, taken: W) -> W {
        choice.is_at_least(taken).select(choice + W::of(1), choice)
    }
    let a = random[0].mul_high(population - W::of(1));
    let b = skip(random[1].mul_high(population - W::of(2)), a);
    let c = skip(skip(random[2].mul_high(population - W::of(3)), a.at_most(b)), a.at_least(b));
    [skip(a, individual), skip(b, individual), skip(c, individual)]
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::num::Wrapping;

    #[test]
    fn every_ordered_triple_of_others_comes_up_once() {
        let word = |choice: u64, of: u64| Wrapping(((choice << 32) / of + 1) as u32);
        for individual in 0..6 {
            let mut seen = HashSet::new();
            for draw in 0..5 * 4 * 3 {
                let random =
                    [word(draw % 5, 5), word(draw / 5 % 4, 4), word(draw / 20, 3), Wrapping(0)];
                let [a, b, c] =
                    super::donors(Wrapping(individual), Wrapping(6), random).map(|w| w.0);
                assert_eq!(HashSet::from([individual, a, b, c]).len(), 4);
                assert!(a.max(b).max(c) < 6 && seen.insert([a, b, c]));
            }
        }
    }
}
