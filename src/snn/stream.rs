//! Random numbers that the host draws.

use std::num::Wrapping;

use zekit_compiler::math::{Elementary, Function, NaturalLog};
use zekit_compiler::philox::{Row, per_call, uniform};
use zekit_compiler::simd::Level;
use zekit_compiler::trace::Float;
use zekit_kernels::snn::{Draw, draws};

/// The calls that are made at once: the fewest that cost no more each.
const BATCH: usize = 24;

// The purposes of streams, to which a block's number is added. Those of texts lie below.
pub const WIRING: u32 = 2 << 30;
pub const SOURCES: u32 = 3 << 30;

/// The words of the calls whose counters are `[0, a, b, purpose]`, `[1, a, b, purpose]`, and so on.
pub struct Stream {
    row: Row,
    key: [u32; 2],
    counter: [u32; 4],
    words: [u32; 4 * BATCH],
    used: usize,
}

impl Stream {
    pub fn new(level: Level, key: [u32; 2], purpose: u32) -> Self {
        Self {
            row: Row::new(level),
            key,
            counter: [0, 0, 0, purpose],
            words: [0; 4 * BATCH],
            used: 4 * BATCH,
        }
    }

    pub fn start(&mut self, a: u32, b: u32) {
        (self.counter, self.used) = ([0, a, b, self.counter[3]], 4 * BATCH);
    }

    #[inline]
    fn word(&mut self) -> u32 {
        if self.used == self.words.len() {
            self.words.copy_from_slice(self.row.fill(self.counter, self.key, BATCH).as_flattened());
            (self.counter[0], self.used) = (self.counter[0].wrapping_add(BATCH as u32), 0);
        }
        self.used += 1;
        self.words[self.used - 1]
    }

    /// Uniform below `count`, by Lemire's multiplication with rejection.
    #[inline]
    pub fn below(&mut self, count: u32) -> u32 {
        loop {
            let product = u64::from(self.word()) * u64::from(count);
            if product as u32 >= count || product as u32 >= count.wrapping_neg() % count {
                return (product >> 32) as u32;
            }
        }
    }

    /// Uniform in `[0, 1)`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        let words = [self.word(), self.word(), 0, 0].map(Wrapping);
        uniform::<f64>(words)[0]
    }

    /// How many trials fail before one succeeds.
    #[inline]
    pub fn failures(&mut self, trials: Trials) -> u64 {
        let tail = 1.0 - self.unit();
        let failures = trials.level.run(
            #[inline(always)]
            || NaturalLog::common(tail, tail) * trials.scale,
        );
        // A chance of 0 gives infinity, or NaN.
        if failures < 1e18 { failures as u64 } else { 1 << 60 }
    }
}

/// Trials that each succeed with one chance.
#[derive(Clone, Copy)]
pub struct Trials {
    scale: f64,
    level: Level,
}

impl Trials {
    pub fn new(level: Level, chance: f64) -> Self {
        let log = Function::Log1p.apply(-chance, 0.0);
        Self { scale: -1.0 / log.abs(), level }
    }
}

/// Makes the numbers of a [`Draw`] for neighbouring elements.
pub struct Draws(Box<Row>, Level);

impl Draws {
    pub fn new(level: Level) -> Self {
        Self(Box::new(Row::new(level)), level)
    }

    /// Puts those of `count` elements from `[element, step, copy]` on in `out`, which must have room
    /// for eight more.
    pub fn fill<T: Float>(
        &mut self,
        draw: Draw,
        (key, has_own_noise): ([u32; 2], bool),
        first: [u32; 3],
        count: usize,
        out: &mut [T],
    ) {
        let (per_call, Self(row, level)) = (per_call::<T>(), self);
        let skipped = first[0] as usize % per_call;
        let mut counter = draw.counter::<T>(has_own_noise, first.map(Wrapping)).map(|word| word.0);
        for piece in
            out[..(skipped + count).next_multiple_of(per_call)].chunks_mut(Row::CALLS * per_call)
        {
            let calls = &row.fill(counter, key, piece.len() / per_call)[..piece.len() / per_call];
            match draw.is_normal {
                true => convert::<T, true>(*level, calls, piece),
                false => convert::<T, false>(*level, calls, piece),
            }
            counter[0] += Row::CALLS as u32;
        }
        if skipped > 0 {
            out.copy_within(skipped..skipped + count, 0);
        }
    }
}

fn convert<T: Float, const IS_NORMAL: bool>(level: Level, calls: &[[u32; 4]], out: &mut [T]) {
    level.run(
        #[inline(always)]
        || {
            for (out, &[a, b, c, d]) in out.chunks_exact_mut(per_call::<T>()).zip(calls) {
                let numbers =
                    draws::<T>([Wrapping(a), Wrapping(b), Wrapping(c), Wrapping(d)], IS_NORMAL);
                out.copy_from_slice(&numbers[..per_call::<T>()]);
            }
        },
    );
}
