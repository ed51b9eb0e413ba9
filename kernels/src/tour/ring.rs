//! An ant's tour, and the cities at which it may still be improved.

use zekit_compiler::number::{Mask, Number};

use super::machine::{Machine, Truth, Variable};

/// In place of a city or a place.
pub const NONE: u32 = u32::MAX;
/// The link of the last city in a queue.
const LAST: u32 = NONE - 1;

/// `place`, which is below twice the number of `cities`, as one of theirs.
#[inline(always)]
pub fn wrapped<W: Number>(place: W, cities: W) -> W {
    (place - cities).at_most(place)
}

/// A closed tour that can be read in either direction.
pub struct Ring<M: Machine> {
    pub machine: M,
    pub cities: M::Word,
    /// The city at each place, and the place of each city.
    pub order: M::Scratch,
    pub places: M::Scratch,
    /// What is added to a place to go forwards: 1, or one less than the cities.
    pub stride: M::Variable,
}

impl<M: Machine> Ring<M> {
    #[inline(always)]
    pub fn put(&self, place: M::Word, city: M::Word) {
        M::store(self.order, place, city);
        M::store(self.places, city, place);
    }

    #[inline(always)]
    fn beside(&self, city: M::Word, stride: M::Word) -> M::Word {
        M::load(self.order, wrapped(M::load(self.places, city) + stride, self.cities))
    }

    /// The city after this one if `is_forwards`, or else the one before.
    #[inline(always)]
    pub fn neighbour(&self, city: M::Word, is_forwards: Truth<M>) -> M::Word {
        self.beside(city, is_forwards.select(self.stride.get(), self.cities - self.stride.get()))
    }

    #[inline(always)]
    pub fn previous(&self, city: M::Word) -> M::Word {
        self.beside(city, self.cities - self.stride.get())
    }

    #[inline(always)]
    pub fn is_mirrored(&self) -> Truth<M> {
        !self.stride.get().equals(M::of(1))
    }

    /// Swaps forwards and backwards.
    #[inline(always)]
    pub fn turn(&self) {
        self.stride.set(self.cities - self.stride.get());
    }

    /// Where in `order` the path forwards from one city to another starts, and its edges.
    #[inline(always)]
    fn span(&self, from: M::Word, to: M::Word) -> [M::Word; 2] {
        let (from, to) = (M::load(self.places, from), M::load(self.places, to));
        let start = self.is_mirrored().select(to, from);
        let end = from + to - start;
        [start, wrapped(end + self.cities - start, self.cities)]
    }

    /// How many edges lead forwards from one city to another.
    #[inline(always)]
    pub fn steps(&self, from: M::Word, to: M::Word) -> M::Word {
        self.span(from, to)[1]
    }

    /// Reverses the path forwards from one city to another.
    pub fn reverse(&self, from: M::Word, to: M::Word) {
        let ([start, edges], cities) = (self.span(from, to), self.cities);
        let length = edges + M::of(1);
        // Reversing all the rest and turning round gives the same tour.
        let is_long = cities.is_below(length + length);
        let start = is_long.select(wrapped(start + length, cities), start);
        let length = is_long.select(cities - length, length);
        M::when(is_long, || self.turn());
        self.reverse_places(start, length);
    }

    /// Reverses all of `order`.
    pub fn reverse_order(&self) {
        self.reverse_places(M::of(0), self.cities);
    }

    #[inline(always)]
    fn reverse_places(&self, start: M::Word, length: M::Word) {
        let (cities, end) = (self.cities, start + length - M::of(1));
        self.machine.spread(length >> 1, |offset| {
            let (left, right) = (wrapped(start + offset, cities), wrapped(end - offset, cities));
            let (was_left, was_right) = (M::load(self.order, left), M::load(self.order, right));
            self.put(left, was_right);
            self.put(right, was_left);
        });
    }
}

/// Cities, first in and first out, each at most once.
pub struct Queue<M: Machine> {
    machine: M,
    /// For each city, the next one, `LAST`, or `NONE` if it is not in the queue.
    links: M::Scratch,
    head: M::Variable,
    tail: M::Variable,
}

impl<M: Machine> Queue<M> {
    pub fn new(machine: M, links: M::Scratch, cities: M::Word) -> Self {
        machine.spread(cities, |city| M::store(links, city, M::of(NONE)));
        Self { machine, links, head: M::variable(M::of(LAST)), tail: M::variable(M::of(0)) }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> Truth<M> {
        self.head.get().equals(M::of(LAST))
    }

    #[inline(always)]
    pub fn push(&self, city: M::Word) {
        M::when(M::load(self.links, city).equals(M::of(NONE)), || {
            let was_empty = self.is_empty();
            self.machine.alone(|| {
                M::store(self.links, was_empty.select(city, self.tail.get()), city);
                M::store(self.links, city, M::of(LAST));
            });
            self.head.set(was_empty.select(city, self.head.get()));
            self.tail.set(city);
        });
    }

    /// It must not be empty.
    #[inline(always)]
    pub fn pop(&self) -> M::Word {
        let city = self.head.get();
        self.head.set(M::load(self.links, city));
        self.machine.alone(|| M::store(self.links, city, M::of(NONE)));
        city
    }
}
