//! Local search: 2-opt, Or-opt with paths of any length, and the other moves of three edges.
//!
//! Cities are named as by Lin and Kernighan. A move takes out t1-t2, t3-t4 and t5-t6, and puts in
//! t2-t3, t4-t5 and t6-t1. t3 is a candidate of t2, and t5 one of t4. Each edge that is put in must
//! leave a gain so far, which ends most searches after a few candidates.
//!
//! Costs are always taken from an even city to an odd one. So where they differ by direction, the
//! ring is read against the direction of travel, and the one move that reverses nothing is used.

use zekit_compiler::number::{Mask, Number};

use super::atlas::Chart;
use super::machine::{Machine, Truth, Variable};
use super::ring::{Queue, Ring};

// A move is these flags, with t3's rank from bit 8 and t5's from bit 16.
const FOUND: u32 = 1;
const THREE_EDGES: u32 = 2;
const T4_IS_NEXT: u32 = 4;
const T6_IS_NEXT: u32 = 8;
/// Not a move: the later candidates are too dear as well.
const TOO_DEAR: u32 = 16;

pub struct Search<'a, M: Machine> {
    pub chart: &'a Chart<M>,
    pub ring: &'a Ring<M>,
    pub queue: &'a Queue<M>,
}

impl<M: Machine> Search<'_, M> {
    /// Makes moves until none starts at a city of the queue.
    pub fn run(&self) {
        let (ring, is_symmetric) = (self.ring, self.chart.shape.is_symmetric);
        M::repeat_while(|| {
            let t2 = self.queue.pop();
            let sides = M::variable(M::of(1 + u32::from(is_symmetric)));
            M::repeat_while(|| {
                let found = self.find(t2);
                let is_found = Self::has(found, FOUND);
                M::when(is_found, || self.make(t2, found));
                if is_symmetric {
                    ring.turn();
                }
                sides.set(sides.get() - M::of(1));
                !is_found & !sides.get().equals(M::of(0))
            });
            !self.queue.is_empty() & ring.machine.has_time()
        });
    }

    #[inline(always)]
    fn has(word: M::Word, flag: u32) -> Truth<M> {
        !(word & M::of(flag)).equals(M::of(0))
    }

    /// The first move that shortens the tour and takes out the edge into `t2`.
    #[inline(always)]
    fn find(&self, t2: M::Word) -> M::Word {
        let (chart, ring) = (self.chart, self.ring);
        let is_symmetric = chart.shape.is_symmetric;
        let t1 = ring.previous(t2);
        let taken_out = chart.cost(t2, t1);
        // A choice is a t3, and if both are allowed, a side for t4.
        let sides = usize::from(is_symmetric);
        ring.machine.first(chart.width << sides, |choice| {
            let [t3, put_in] = chart.candidate(t2, choice >> sides);
            M::only_if(put_in.is_below(taken_out), M::of(TOO_DEAR), || {
                let is_next = Self::has(choice, 1) | Mask::of(!is_symmetric);
                let t4 = ring.neighbour(t3, is_next);
                let gain = taken_out - put_in + chart.cost(t4, t3);
                let side = is_next.select(M::of(T4_IS_NEXT), M::of(0));
                let start = M::of(FOUND) | side | (choice >> sides << 8);
                M::only_if(!t4.equals(t2), M::of(0), || {
                    let closing = M::only_if(!is_next, gain, || chart.cost(t4, t1));
                    M::only_if(gain.is_at_most(closing), start, || {
                        let end = self.find_third([t1, t2, t3, t4], start, gain);
                        Self::has(end, FOUND).select(end, M::of(0))
                    })
                })
            })
        })
    }

    /// The first way to finish a move that has come as far as `t4`.
    #[inline(always)]
    fn find_third(&self, [t1, t2, t3, t4]: [M::Word; 4], start: M::Word, gain: M::Word) -> M::Word {
        let (chart, ring) = (self.chart, self.ring);
        let (t4_is_next, to_t3) = (Self::has(start, T4_IS_NEXT), ring.steps(t2, t3));
        ring.machine.lane().first(chart.width, |rank| {
            let [t5, put_in] = chart.candidate(t4, rank);
            M::only_if(put_in.is_below(gain), M::of(TOO_DEAR), || {
                let close = |t6_is_next: Truth<M>| {
                    let t6 = ring.neighbour(t5, t6_is_next);
                    let is_gain = chart.cost(t6, t1).is_below(gain - put_in + chart.cost(t6, t5));
                    let side = t6_is_next.select(M::of(T6_IS_NEXT), M::of(0));
                    is_gain.select(start | M::of(THREE_EDGES) | side | (rank << 16), M::of(0))
                };
                // With t4 after t3, the path from t2 to t3 is now a loop that t5 must break.
                let is_inside = ring.steps(t2, t5).is_below(to_t3);
                let is_allowed = is_inside | (!t4_is_next & !t5.equals(t3));
                let found = M::only_if(is_allowed, M::of(0), || close(is_inside));
                if !chart.shape.is_symmetric {
                    return found;
                }
                let has_other = found.equals(M::of(0)) & t4_is_next & is_inside & !t5.equals(t2);
                M::only_if(has_other, found, || close(Mask::of(false)))
            })
        })
    }

    fn make(&self, t2: M::Word, found: M::Word) {
        let (chart, ring) = (self.chart, self.ring);
        let [three_edges, t4_is_next, t6_is_next] =
            [THREE_EDGES, T4_IS_NEXT, T6_IS_NEXT].map(|flag| Self::has(found, flag));
        let (t1, t3) = (ring.previous(t2), chart.candidate(t2, (found >> 8) & M::of(0xff))[0]);
        let t4 = ring.neighbour(t3, t4_is_next);
        let t5 = three_edges.select(chart.candidate(t4, found >> 16)[0], t4);
        let t6 = three_edges.select(ring.neighbour(t5, t6_is_next), t4);
        // 2-opt:              t1 t2..t4 t3, and then t1 t4..t6 t5
        // two paths swapped:  t1 t2..t5 t6..t3 t4 becomes t1 t6..t3 t2..t5 t4
        // two paths reversed: t1 t2..t6 t5..t3 t4 becomes t1 t6..t2 t3..t5 t4
        let by_kind = |two_opt, swapped, reversed| {
            t4_is_next.select(t6_is_next.select(swapped, reversed), two_opt)
        };
        ring.reverse(t2, by_kind(t4, t3, t6));
        ring.reverse(by_kind(t4, t3, t5), by_kind(t6, t6, t3));
        ring.reverse(t5, by_kind(t5, t2, t5));
        for city in [t1, t2, t3, t4, t5, t6] {
            self.queue.push(city);
        }
    }
}
