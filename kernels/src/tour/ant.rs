//! One ant: it builds a tour, improves it, and adds up its cost.
//!
//! It chooses its way by the trails until it has taken some edges that the guide, a good earlier
//! tour, does not have. From there on it follows the guide where it can. Local search then starts
//! only at the new edges, which makes an ant many times quicker than one that chooses throughout.

use zekit_compiler::number::{Mask, Number, Word};
use zekit_compiler::philox::philox;

use super::atlas::Chart;
use super::improve::Search;
use super::machine::{Machine, Truth, Variable};
use super::ring::{NONE, Queue, Ring, wrapped};

/// How many words an ant needs for each city. Its tour ends up in the first of these arrays.
pub const SCRATCH_ARRAYS: usize = 3;

/// What all the ants of a generation are told.
#[derive(Clone, Copy, Debug, Default)]
pub struct Orders<W> {
    /// The seed's low and high word.
    pub seed: [W; 2],
    /// The generation's number.
    pub generation: W,
    /// How many edges an ant takes off the guide before it follows that.
    pub new_edges: W,
    /// 0 if the guide means nothing yet, or else 1.
    pub is_guided: W,
}

impl<W> Orders<W> {
    /// Converts each word, in the order in which a kernel takes them.
    pub fn map<V>(self, mut convert: impl FnMut(W) -> V) -> Orders<V> {
        Orders {
            seed: self.seed.map(&mut convert),
            generation: convert(self.generation),
            new_edges: convert(self.new_edges),
            is_guided: convert(self.is_guided),
        }
    }
}

pub(super) struct Arrays<M: Machine> {
    /// The weight of each candidate in the roulette.
    pub weights: M::Table,
    /// The guide's cities in order, and then the place of each city in that.
    pub guide: M::Table,
    pub scratch: [M::Scratch; SCRATCH_ARRAYS],
}

struct Ant<M: Machine> {
    machine: M,
    chart: Chart<M>,
    weights: M::Table,
    guide: M::Table,
    orders: Orders<M::Word>,
    number: M::Word,
    ring: Ring<M>,
    queue: Queue<M>,
    /// How many cities it has been to.
    visited: M::Variable,
}

/// Gives the low and high word of the tour's cost.
pub(super) fn run<M: Machine>(
    machine: M,
    chart: Chart<M>,
    Arrays { weights, guide, scratch: [order, places, links] }: Arrays<M>,
    orders: Orders<M::Word>,
    number: M::Word,
) -> [M::Word; 2] {
    let cities = chart.cities;
    let ring = Ring { machine, cities, order, places, stride: M::variable(cities - M::of(1)) };
    let (queue, visited) = (Queue::new(machine, links, cities), M::variable(M::of(0)));
    let ant = Ant { machine, chart, weights, guide, orders, number, ring, queue, visited };
    ant.build();
    Search { chart: &ant.chart, ring: &ant.ring, queue: &ant.queue }.run();
    if !chart.shape.is_symmetric {
        // The ring is read against the direction of travel, so this puts `order` in that direction.
        M::when(!ant.ring.is_mirrored(), || ant.ring.reverse_order());
    }
    machine.sum(cities, |place| {
        let next = wrapped(place + M::of(1), cities);
        chart.cost(M::load(order, place), M::load(order, next))
    })
}

impl<M: Machine> Ant<M> {
    fn build(&self) {
        let (cities, ring) = (self.chart.cities, &self.ring);
        self.machine.spread(cities, |city| M::store(ring.places, city, M::of(NONE)));
        let (start, new_edges) = (self.random().mul_high(cities), M::variable(M::of(0)));
        let is_guided = !self.orders.is_guided.equals(M::of(0));
        self.visit(start);
        M::repeat_while(|| {
            let here = self.here();
            let (ahead, behind) =
                (self.guided(here, M::of(1)), self.guided(here, cities - M::of(1)));
            let behind = if self.chart.shape.is_symmetric { behind } else { ahead };
            let led = self.is_free(ahead).select(ahead, behind);
            let has_time = self.machine.has_time();
            let can_follow = (is_guided | !has_time) & self.is_free(led);
            let is_done = self.orders.new_edges.is_at_most(new_edges.get()) | !has_time;
            let choose = || {
                let next = self.choose(here, can_follow.select(led, M::of(NONE)));
                M::when(!(is_guided & (next.equals(ahead) | next.equals(behind))), || {
                    new_edges.set(new_edges.get() + M::of(1));
                    self.queue.push(here);
                    self.queue.push(next);
                });
                self.visit(next);
            };
            M::branch(is_done & can_follow, || self.follow(here, led.equals(ahead)), choose);
            self.visited.get().is_below(cities)
        });
        self.queue.push(self.here());
        self.queue.push(start);
    }

    #[inline(always)]
    fn random(&self) -> M::Word {
        let counter = [self.visited.get(), self.number, self.orders.generation, M::of(0)];
        philox(counter, self.orders.seed)[0]
    }

    #[inline(always)]
    fn here(&self) -> M::Word {
        M::load(self.ring.order, self.visited.get() - M::of(1))
    }

    #[inline(always)]
    fn is_free(&self, city: M::Word) -> Truth<M> {
        M::load(self.ring.places, city).equals(M::of(NONE))
    }

    #[inline(always)]
    fn visit(&self, city: M::Word) {
        self.machine.alone(|| self.ring.put(self.visited.get(), city));
        self.visited.set(self.visited.get() + M::of(1));
    }

    /// The city that comes `steps` after this one in the guide.
    #[inline(always)]
    fn guided(&self, city: M::Word, steps: M::Word) -> M::Word {
        let cities = self.chart.cities;
        M::read(self.guide, wrapped(M::read(self.guide, cities + city) + steps, cities))
    }

    /// A free candidate by the trails, or else `fallback`, or if that is `NONE` the nearest city.
    #[inline(always)]
    fn choose(&self, here: M::Word, fallback: M::Word) -> M::Word {
        let (chart, machine) = (&self.chart, self.machine);
        let rank = machine.roulette(chart.width, self.random(), |rank| {
            let weight = M::read(self.weights, here * chart.width + rank);
            self.is_free(chart.candidate(here, rank)[0]).select(weight, M::of(0))
        });
        let next =
            M::only_if(rank.is_below(chart.width), fallback, || chart.candidate(here, rank)[0]);
        M::only_if(next.equals(M::of(NONE)), next, || {
            let cost =
                |city| M::only_if(self.is_free(city), M::of(NONE), || chart.cost(here, city));
            let least = machine.least(chart.cities, cost);
            let found = |city| cost(city).equals(least).select(city + M::of(1), M::of(0));
            machine.first(chart.cities, found) - M::of(1)
        })
    }

    /// Goes along the guide until the next city is one that it has been to.
    #[inline(always)]
    fn follow(&self, here: M::Word, is_forwards: Truth<M>) {
        let (cities, visited) = (self.chart.cities, self.visited.get());
        let city = |step: M::Word| {
            self.guided(here, is_forwards.select(step + M::of(1), cities - M::of(1) - step))
        };
        let blocked = |step| self.is_free(city(step)).select(M::of(0), step);
        let steps = self.machine.first(cities, blocked);
        self.machine.spread(steps, |step| self.ring.put(visited + step, city(step)));
        self.visited.set(visited + steps);
    }
}
