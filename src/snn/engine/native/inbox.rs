//! The input of one step to one variable of a share's neurons.

use std::cell::Cell;
use std::ops::Range;

use zekit_compiler::trace::Float;
use zekit_kernels::snn::{Channel, Column, receive};

use super::view::View;
use crate::{Result, platform};

/// Going over every neuron costs as much as visiting one in so many.
const SPARSE: usize = 12;

trait Sum: Copy + Default {
    fn of<T: Float>(quanta: T) -> Self;
    fn plus(self, other: Self) -> Self;
    fn real<T: Float>(self) -> T;
}

macro_rules! sums {
    ($($type:ty),*) => {$(
        impl Sum for $type {
            #[inline(always)]
            fn of<T: Float>(quanta: T) -> Self {
                Into::<f64>::into(quanta.round_even()) as Self
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn real<T: Float>(self) -> T {
                // By way of f64, an f32 would be rounded twice.
                T::of(if T::IS_DOUBLE { self as f64 } else { (self as f32).into() })
            }
        }
    )*};
}
sums!(i32, i64);

enum Sums {
    Narrow(Vec<i32>),
    Wide(Vec<i64>),
}

macro_rules! with_sums {
    ($sums:expr, $name:ident => $body:expr) => {
        match $sums {
            Sums::Narrow($name) => $body,
            Sums::Wide($name) => $body,
        }
    };
}

pub struct Inbox<T> {
    channel: Channel,
    wait: Column,
    /// The neuron of the first sum.
    first: usize,
    sums: Sums,
    /// How many amounts were added, and past how many it is quicker to go over all the sums.
    events: usize,
    many: usize,
    quantum: T,
    inverse: T,
}

impl<T: Float> Inbox<T> {
    pub fn new(channel: Channel, wait: Column, neurons: &Range<u32>) -> Result<Self> {
        let sums = match channel.is_wide {
            true => Sums::Wide(platform::zeros(neurons.len())?),
            false => Sums::Narrow(platform::zeros(neurons.len())?),
        };
        let (first, many, zero) = (neurons.start as usize, neurons.len() / SPARSE, T::of(0.0));
        Ok(Self { channel, wait, first, sums, events: 0, many, quantum: zero, inverse: zero })
    }

    /// Readies it for a slice of a copy.
    pub fn start(&mut self, view: &View<T>) {
        let scale = view.row(self.channel.scale);
        (self.quantum, self.inverse) = (scale[0].get(), scale[1].get());
    }

    #[inline(always)]
    pub fn add_to_each(&mut self, neurons: &[u32], amount: T) {
        self.events += neurons.len();
        let (first, quanta) = (self.first, amount * self.inverse);
        with_sums!(&mut self.sums, sums => {
            let (sums, quanta) = (&mut sums[..], Sum::of(quanta));
            for &neuron in neurons {
                let sum = &mut sums[neuron as usize - first];
                *sum = sum.plus(quanta);
            }
        });
    }

    #[inline(always)]
    pub fn add(&mut self, neurons: &[u32], amounts: impl Iterator<Item = T>) {
        self.events += neurons.len();
        let (first, inverse) = (self.first, self.inverse);
        with_sums!(&mut self.sums, sums => {
            let sums = &mut sums[..];
            for (&neuron, amount) in neurons.iter().zip(amounts) {
                let sum = &mut sums[neuron as usize - first];
                *sum = sum.plus(Sum::of(amount * inverse));
            }
        });
    }

    /// Whether each neuron that got something must be given to [`settle`](Self::settle).
    #[inline(always)]
    pub fn is_sparse(&self) -> bool {
        self.events <= self.many
    }

    /// Gives some neurons their sums, which leaves zeros.
    #[inline(always)]
    pub fn settle(&mut self, view: &View<T>, neurons: &[u32]) {
        let (first, quantum, is_held) = (self.first, self.quantum, self.channel.is_held);
        with_sums!(&mut self.sums, sums => {
            let (sums, [values, waits]) = (&mut sums[..], [self.channel.variable, self.wait].map(|it| &view.row(it)[first..]));
            let (values, waits) = (&values[..sums.len()], &waits[..sums.len()]);
            for &neuron in neurons {
                let at = neuron as usize - first;
                settle(&mut sums[at], &values[at], quantum, is_held && waits[at].get() != T::of(0.0));
            }
        });
    }

    /// Ends a step, and settles every neuron unless it [is sparse](Self::is_sparse).
    #[inline(always)]
    pub fn finish(&mut self, view: &View<T>) {
        if !self.is_sparse() {
            let (quantum, is_held) = (self.quantum, self.channel.is_held);
            let (values, waits) = (
                &view.row(self.channel.variable)[self.first..],
                &view.row(self.wait)[self.first..],
            );
            with_sums!(&mut self.sums, sums => {
                for ((sum, value), wait) in sums.iter_mut().zip(values).zip(waits) {
                    settle(sum, value, quantum, is_held & (wait.get() != T::of(0.0)));
                }
            });
        }
        self.events = 0;
    }
}

#[inline(always)]
fn settle<T: Float, S: Sum>(sum: &mut S, value: &Cell<T>, quantum: T, is_blocked: bool) {
    value.set(receive(value.get(), std::mem::take(sum).real(), quantum, is_blocked));
}
