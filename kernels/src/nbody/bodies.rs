//! What all the kernels share: their words, their way to the arrays, and their results.

use zekit_compiler::ir::Scope;
use zekit_compiler::number::{Integer, Mask, Number, Real};
use zekit_compiler::trace::{self, Float, Memory, Val, Var};

use super::law::Pair;
use super::{Field, Law, Scale, Stride, Survey};

/// Work-items in a group of most kernels.
pub const GROUP_SIZE: u32 = 256;

/// Bodies that a work-item surveys in one turn, so that their loads overlap.
const SURVEYED_AT_ONCE: u32 = 4;

/// What every kernel is given as words.
#[derive(Clone, Copy, Debug)]
pub struct Settings<R: Real> {
    /// The law and its parameters.
    pub field: Field<R>,
    /// How many bodies there are.
    pub count: R::Word,
    /// The time that a step of a run covers.
    pub step: R,
}

impl<T: Float> Settings<T> {
    /// The words of a launch. Each kernel says what it takes in `rest`.
    pub fn words(self, rest: [u32; 3]) -> [u32; 11] {
        let Self { field: Field { mantissa, exponent, softening, .. }, count, step } = self;
        let [mantissa, softening, step] = [mantissa, softening, step].map(T::encode);
        let [low, high] = [0, 32].map(|shift| move |bits: u64| (bits >> shift) as u32);
        let [first, second, third] = rest;
        [
            low(mantissa),
            high(mantissa),
            low(softening),
            high(softening),
            low(step),
            high(step),
            exponent.0,
            count.0,
            first,
            second,
            third,
        ]
    }
}

impl<T: Float> Settings<Val<T>> {
    /// Declares the words, and gives the rest of them too.
    pub(super) fn declare(law: Law) -> (Self, [Val<u32>; 3]) {
        let [mantissa, softening, step] = [(); 3].map(|()| {
            let [low, high] = [(); 2].map(|()| Val::<T>::widen(trace::word()));
            Val::<T>::from_bits(if T::IS_DOUBLE { low | high << 32 } else { low })
        });
        let [exponent, count, rest @ ..] = [(); 5].map(|()| trace::word());
        (Self { field: Field { law, mantissa, exponent, softening }, count, step }, rest)
    }
}

/// The word that says whether a step [closes](Stride::closes), and whether one opens.
pub fn phase(closes: bool, opens: bool) -> u32 {
    u32::from(closes) | u32::from(opens) << 1
}

pub(super) fn stride<T: Float>(step: Val<T>, phase: Val<u32>) -> Stride<Val<T>> {
    Stride { step, closes: (phase & 1).equals(1.into()), opens: (phase & 2).equals(2.into()) }
}

/// Coordinates, of which only the law's dimensions count.
pub(crate) type Point<T> = [Val<T>; 3];

/// One body. In local memory it takes four elements, which one instruction loads.
#[derive(Clone, Copy)]
pub(super) struct Body<T> {
    pub position: Point<T>,
    pub mass: Val<T>,
}

impl<T: Float> Body<T> {
    pub fn load(memory: Memory<T>, slot: Val<u32>) -> Self {
        let parts = memory.load_many(slot * 4, 4);
        Self { position: [parts[0], parts[1], parts[2]], mass: parts[3] }
    }

    pub fn store(self, memory: Memory<T>, slot: Val<u32>) {
        let [x, y, z] = self.position;
        memory.store_many(slot * 4, &[x, y, z, self.mass]);
    }

    /// `other` as this body sees it.
    pub fn sees(self, other: Self, scale: &Scale<Val<T>>) -> Pair<Val<T>> {
        Pair::new(scale.law(), scale.softening, |axis| other.position[axis] - self.position[axis])
    }
}

/// A point that loops add to.
#[derive(Clone, Copy)]
pub(super) struct Sum<T>([Var<T>; 3]);

impl<T: Float> Sum<T> {
    pub fn new(start: Point<T>) -> Self {
        Self(start.map(Var::new))
    }

    pub fn zero() -> Self {
        Self::new([Real::of(0.0); 3])
    }

    pub fn get(self) -> Point<T> {
        self.0.map(Var::get)
    }

    pub fn set(self, point: Point<T>) {
        self.0.into_iter().zip(point).for_each(|(variable, value)| variable.set(value));
    }

    pub fn add(self, law: Law, point: Point<T>) {
        law.axes().for_each(|axis| self.0[axis].set(self.0[axis].get() + point[axis]));
    }
}

/// A row-major array with a point for each body.
#[derive(Clone, Copy)]
pub(crate) struct Rows<T> {
    pub memory: Memory<T>,
    pub law: Law,
}

impl<T: Float> Rows<T> {
    pub fn buffer(name: &'static str, law: Law) -> Self {
        Self { memory: Memory::buffer(name), law }
    }

    pub fn load(self, body: Val<u32>) -> Point<T> {
        let (mut point, first) = ([Real::of(0.0); 3], body * self.law.dimensions());
        self.law.axes().for_each(|axis| point[axis] = self.memory.load(first + axis as u32));
        point
    }

    pub fn store(self, body: Val<u32>, point: Point<T>) {
        let first = body * self.law.dimensions();
        self.law.axes().for_each(|axis| self.memory.store(first + axis as u32, point[axis]));
    }
}

/// One body's next position and velocity.
pub(super) fn advance<T: Float>(
    stride: Stride<Val<T>>,
    [position, velocity, acceleration]: [Point<T>; 3],
) -> [Point<T>; 2] {
    let next = [0, 1, 2].map(|it| stride.advance(position[it], velocity[it], acceleration[it]));
    [0, 1].map(|part| next.map(|axis| axis[part]))
}

/// The caller's bodies. Whatever loads any needs at least one.
#[derive(Clone, Copy)]
pub(crate) struct Bodies<T> {
    pub positions: Rows<T>,
    pub masses: Memory<T>,
    pub count: Val<u32>,
}

impl<T: Float> Bodies<T> {
    /// Declares the buffers `positions` and `masses`.
    pub(super) fn declare(settings: Settings<Val<T>>) -> Self {
        trace::assume_short_indices();
        let positions = Rows::buffer("positions", settings.field.law);
        Self { positions, masses: Memory::buffer("masses"), count: settings.count }
    }

    /// As it is stored. Past the end, it is the last.
    pub(super) fn fetch(self, index: Val<u32>) -> Body<T> {
        let index = index.at_most(self.count - 1);
        Body { position: self.positions.load(index), mass: self.masses.load(index) }
    }

    /// A [fetched](Self::fetch) body in working units. Past the end, it has no mass.
    pub(super) fn scaled(self, index: Val<u32>, body: Body<T>, scale: &Scale<Val<T>>) -> Body<T> {
        let mass = index.is_below(self.count).select(body.mass * scale.mass, Real::of(0.0));
        Body { position: body.position.map(|coordinate| coordinate * scale.length), mass }
    }

    pub(super) fn load(self, index: Val<u32>, scale: &Scale<Val<T>>) -> Body<T> {
        self.scaled(index, self.fetch(index), scale)
    }

    /// Surveys the bodies from `first` up to `end`, with the whole group.
    pub(super) fn survey(self, first: Val<u32>, end: Val<u32>) -> Survey<Val<T>> {
        let (item, shared) = (trace::local_id(), Memory::<u32>::local("maxima", 4));
        trace::when(item.is_below(4.into()), || shared.atomic_store(item, 0.into()));
        let own = Survey::<Val<T>>::empty().maxima.map(Var::new);
        trace::for_range(first + item, end, GROUP_SIZE * SURVEYED_AT_ONCE, |start| {
            let mut survey = Survey { maxima: own.map(Var::get) };
            for turn in 0..SURVEYED_AT_ONCE {
                let Body { position, mass } = self.fetch(start + turn * GROUP_SIZE);
                survey = position.into_iter().fold(survey, Survey::with_coordinate).with_mass(mass);
            }
            own.into_iter().zip(survey.maxima).for_each(|(own, maximum)| own.set(maximum));
        });
        trace::barrier(Scope::Group);
        for (place, own) in (0..).zip(own) {
            shared.atomic_max(place, own.get());
        }
        trace::barrier(Scope::Group);
        Survey { maxima: [0, 1, 2, 3].map(|place| shared.atomic_load(place)) }
    }

    /// Of them all. Each group finds it itself, which saves a launch.
    pub(super) fn whole_survey(self) -> Survey<Val<T>> {
        self.survey(0.into(), self.count)
    }

    /// Whether body `index` [blurs](Scale::blurs) with any from `first` up to `end`, by `step`.
    pub(super) fn blurs(
        self,
        (index, scale): (Val<u32>, &Scale<Val<T>>),
        [first, end, step]: [Val<u32>; 3],
        even_equal: Val<bool>,
    ) -> Val<bool> {
        let found = Var::<u32>::new(0.into());
        trace::for_range(first, end, step, |other| {
            let [own, other] = [index, other].map(|it| self.fetch(it).position);
            found.set(scale.blurs(&own, &other, even_equal).select(1.into(), found.get()));
        });
        found.get().is_above(0.into())
    }
}

/// `2^exponent`.
pub(super) fn two_to(exponent: Val<u32>) -> Val<u32> {
    Val::from(1).shift_left(exponent)
}
