//! A kernel's view of the network.

use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::trace::{self, Float, Long, Memory, Val};

use super::{Addition, CLOCK, Channel, Column, FAULT, Input, Layout, Routine, SEED, Side, draw};

const HALF_WORD: f64 = (1_u32 << 31) as f64;

#[derive(Clone, Copy)]
pub struct Network<'a, T> {
    pub layout: &'a Layout,
    pub reals: Memory<T>,
    pub words: Memory<u32>,
    pub wiring: Memory<u32>,
    pub sums: Memory<u32>,
    /// The step's place in its slice, and its number.
    pub place: Val<u32>,
    pub step: Val<u32>,
}

/// Whom a routine runs for.
#[derive(Clone, Copy)]
pub struct Subject {
    pub copy: Val<u32>,
    /// A neuron or a synapse.
    pub element: Val<u32>,
    /// A synapse's source and target.
    pub ends: [Val<u32>; 2],
    /// A population's room for neurons.
    pub pitch: u32,
}

impl Subject {
    pub fn end(self, side: Side) -> Val<u32> {
        self.ends[side as usize]
    }

    pub fn own(self, column: Column) -> Val<u32> {
        column.start(self.copy) + self.element
    }
}

impl<'a, T: Float> Network<'a, T> {
    /// Declares the arguments that all the kernels share.
    pub fn declare(layout: &'a Layout) -> Self {
        let reals = Memory::buffer("reals");
        let [words, wiring, sums] = ["words", "wiring", "sums"].map(Memory::buffer);
        if layout.lengths.iter().all(|&length| length < 1 << 31) {
            trace::assume_short_indices();
        }
        let place = trace::word();
        Self { layout, reals, words, wiring, sums, place, step: words.load(CLOCK) + place }
    }

    /// The same, in the step before.
    pub fn earlier(self) -> Self {
        Self { place: self.place - 1, step: self.step - 1, ..self }
    }

    pub fn read(self, input: Input, subject: Subject) -> Val<T> {
        let Subject { copy, element, .. } = subject;
        match input {
            Input::Own(column) => self.reals.load(subject.own(column)),
            Input::Neuron(side, column) => self.reals.load(column.start(copy) + subject.end(side)),
            Input::Shared(column) => self.reals.load(column.start(copy)),
            Input::Timed(column) => self.reals.load(column.start(copy) + self.place),
            Input::Series(series) => {
                self.reals.load(series.start(self.step, subject.pitch) + element)
            }
            Input::Draw(which) => {
                let counter =
                    which.counter::<Val<T>>(self.layout.has_own_noise, [element, self.step, copy]);
                let key = [SEED, SEED + 1].map(|at| self.words.load(at));
                draw(trace::philox(counter, key), which.is_normal, element)
            }
            Input::Elapsed(column) => {
                Val::from_signed(self.step - self.words.load(subject.own(column)))
            }
        }
    }

    pub fn fail_unless(self, holds: Val<bool>, code: u32) {
        trace::when(!holds, || _ = self.sums.atomic_max(FAULT, code.into()));
    }

    /// Makes a routine's checks of what it has `stored`.
    pub fn check(self, routine: &Routine, stored: &[Val<T>]) {
        for &(place, code) in &routine.checks {
            self.fail_unless(!stored[place].is_nan(), code);
        }
    }

    /// Where a neuron's sum for this step starts.
    pub fn sum(self, channel: Channel, copy: Val<u32>, neuron: Val<u32>) -> Val<u32> {
        let row = (self.place & 1) * self.layout.copies + copy;
        channel.sums.start(row) + neuron * (1 + u32::from(channel.is_wide))
    }

    /// An addition's amount in quanta.
    pub fn quanta(self, addition: &Addition, copy: Val<u32>, mut amount: Val<T>) -> Long {
        if let Some((limit, code)) = addition.limit {
            let fits = amount.abs().is_at_most(self.reals.load(limit.start(copy)));
            self.fail_unless(fits, code);
            amount = fits.select(amount, Real::of(0.0));
        }
        let quanta = amount * self.reals.load(addition.channel.scale.start(copy) + 1);
        let whole = |real: Val<T>| real.round_even().truncate().bitcast::<u32>();
        if !addition.channel.is_wide {
            return Long::signed(whole(quanta));
        }
        // Both parts are exact, and fit a signed word.
        let upper = (quanta * T::of(1.0 / HALF_WORD)).round_even();
        let (high, low) = (whole(upper), whole(quanta - upper * T::of(HALF_WORD)));
        Long { low: high << 31, high: high >> 1 | high & (1 << 31) } + Long::signed(low)
    }

    pub fn add(self, addition: &Addition, subject: Subject, quanta: Long) {
        let at = self.sum(addition.channel, subject.copy, subject.end(addition.side));
        let before = self.sums.atomic_add(at, quanta.low);
        if addition.channel.is_wide {
            let carry = (before + quanta.low).is_below(before).select(Val::from(1), 0.into());
            self.sums.atomic_add(at + 1, quanta.high + carry);
        }
    }

    /// Runs a synapse's routine on what `read` gives.
    pub fn fire(self, routine: &Routine, subject: Subject, read: impl FnMut(Input) -> Val<T>) {
        let values = routine.terms.trace(&routine.outputs(), read);
        let (stored, added) = values.split_at(routine.stores.len());
        for (addition, &amount) in routine.additions.iter().zip(added) {
            self.add(addition, subject, self.quanta(addition, subject.copy, amount));
        }
        if let Some(column) = routine.stamp {
            self.words.store(subject.own(column), self.step);
        }
        for (&(column, _), &value) in routine.stores.iter().zip(stored) {
            self.reals.store(subject.own(column), value);
        }
        self.check(routine, stored);
    }
}
