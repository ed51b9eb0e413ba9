//! Particle swarm optimisation with an inertia weight (Shi and Eberhart, 1998).

use zekit_compiler::number::{Integer, Mask, Number, Real};

use super::Standing;
use super::draws::{HALF_RANGE, Ration, halves};
use super::rule::{Gene, Parameters, Peers, Plan, Rule};

/// A swarm whose particles follow the best of all, or with `RING` the best of three neighbours.
///
/// A particle's three rows hold its position, its previous position and its best one, which is
/// often one of those two. The velocity is their difference: against storing it, a generation
/// writes one row instead of two or three.
pub struct Pso<const RING: bool>;

impl<const RING: bool> Pso<RING> {
    /// The inertia weight, and the pulls towards the particle's own best and its guide's.
    pub fn parameters(inertia: f64, cognitive: f64, social: f64) -> Parameters<f64> {
        [inertia, cognitive / HALF_RANGE, social / HALF_RANGE]
    }
}

/// One coordinate of a particle's next velocity. The pulls are per [`HALF_RANGE`].
#[inline(always)]
pub fn next_velocity<R: Real>(
    velocity: R,
    [x, best, guide]: [R; 3],
    random: R::Word,
    [inertia, cognitive, social]: Parameters<R>,
) -> R {
    let [own_pull, guide_pull] = halves::<R>(random);
    let velocity = (own_pull * cognitive).fma(best - x, inertia * velocity);
    (guide_pull * social).fma(guide - x, velocity)
}

/// Which of a particle's rows hold its position and its previous position.
#[inline(always)]
fn slots<R: Real>(own: Standing<R>) -> [R::Word; 2] {
    [own.note() >> 2, own.note() & R::Word::of(3)]
}

impl<const RING: bool> Rule for Pso<RING> {
    const NAME: &'static str = if RING { "pso_ring" } else { "pso" };
    const ROWS: u32 = 3;
    const MIN_POPULATION: u32 = 2;
    const RATION: Ration = Ration::Word;
    const PLANS_AT_RANDOM: bool = false;
    const REMEMBERS_PATH: bool = true;
    const FIRST_NOTE: u64 = 1;

    #[inline(always)]
    fn destination<R: Real>(individual: R::Word, own: Standing<R>) -> R::Word {
        let (first, [current, previous]) = (Self::first_row::<R>(individual), slots(own));
        let spare = R::Word::of(3) - current - previous;
        first + (first + previous).equals(own.row()).select(spare, previous)
    }

    #[inline(always)]
    fn plan<R: Real>(
        individual: R::Word,
        own: Standing<R>,
        _: [R::Word; 4],
        peers: &impl Peers<R>,
    ) -> Plan<R::Word> {
        let (zero, one) = (R::Word::of(0), R::Word::of(1));
        let guide = if RING {
            let last = peers.population() - one;
            let before = individual.equals(zero).select(last, individual - one);
            let after = individual.equals(last).select(zero, individual + one);
            own.better(peers.standing(before)).better(peers.standing(after))
        } else {
            peers.leader()
        };
        let (first, [current, previous]) = (Self::first_row::<R>(individual), slots(own));
        Plan { parents: [first + current, first + previous, own.row(), guide.row()], marked: zero }
    }

    #[inline(always)]
    fn coordinate<R: Real>(gene: Gene<R>, parameters: Parameters<R>) -> R {
        let Gene { parents: [x, previous, best, guide], lower, upper, random, .. } = gene;
        // A wall stops a particle dead.
        let velocity = (x.is_above(lower) & x.is_below(upper)).select(x - previous, R::of(0.0));
        let velocity = next_velocity(velocity, [x, best, guide], random, parameters);
        let limit = (upper - lower) * R::of(0.5);
        (x + velocity.at_most(limit).at_least(-limit)).at_least(lower).at_most(upper)
    }

    #[inline(always)]
    fn adopts<R: Real>(own: Standing<R>, rank: R::Bits) -> R::Mask {
        rank.is_below(own.rank)
    }

    #[inline(always)]
    fn next_note<R: Real>(own: Standing<R>, slot: R::Word) -> R::Word {
        slot << 2 | slots(own)[0]
    }

    fn is_note(note: u32) -> bool {
        let (current, previous) = (note >> 2, note & 3);
        current != previous && current.max(previous) < Self::ROWS
    }
}
