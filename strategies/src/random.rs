//! Random numbers that have the same bits everywhere, and whose state is one counter.

use std::f64::consts::PI;
use std::num::Wrapping;

use zekit_checkpoint::{Archive, Damage};
use zekit_compiler::math::Function;
use zekit_compiler::philox::{self, Grid, philox};
use zekit_compiler::simd::Level;

/// Calls of Philox that a fill makes at once.
const CALLS: usize = 96;
/// Words that become normals together.
const UNIT: usize = 64;

/// A stream of Philox4x32-10.
///
/// The counter is (call within a fill, position's low word, its high word, stream).
pub struct Random {
    key: [u32; 2],
    stream: u32,
    /// Counts halves of calls, since a draw takes two of a call's four words.
    position: u64,
    /// The call that an odd position is in the middle of.
    words: [u32; 4],
    grid: Grid,
    level: Level,
}

impl Random {
    /// Streams that differ in `seed` or `stream` are independent. `level` changes no result.
    pub fn new(seed: u64, stream: u32, level: Level) -> Self {
        let key = [seed as u32, (seed >> 32) as u32];
        Self {
            key,
            stream,
            position: 0,
            words: [0; 4],
            grid: Grid::new(level, CALLS, CALLS),
            level,
        }
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        let half = self.position as usize % 2;
        if half == 0 {
            self.call();
        }
        self.position = self.position.wrapping_add(1);
        u64::from(self.words[2 * half]) | u64::from(self.words[2 * half + 1]) << 32
    }

    /// Uniform in [0, 1).
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        (self.bits() >> 11) as f64 * (f64::EPSILON / 2.0)
    }

    /// Uniform in `0..count`, with a bias of at most `count` in 2^64. A `count` of 0 gives 0.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    /// Standard normal.
    pub fn normal(&mut self) -> f64 {
        let [a, b] = [self.bits(), self.bits()];
        philox::normal::<f64>([a, a >> 32, b, b >> 32].map(|word| Wrapping(word as u32)))[0]
    }

    /// Standard Cauchy, and always finite.
    pub fn cauchy(&mut self) -> f64 {
        Function::Tan.apply_at(self.level, PI * (self.uniform() - 0.5), 0.0)
    }

    /// Overwrites `words` with random ones, several times as fast as [`bits`](Self::bits).
    pub fn fill_words(&mut self, words: &mut [u32]) {
        for words in words.chunks_mut(4 * CALLS) {
            words.copy_from_slice(self.block(words.len()));
        }
    }

    /// Overwrites `normals` with standard normals, many times as fast as [`normal`](Self::normal).
    pub fn fill_normal(&mut self, normals: &mut [f32]) {
        let level = self.level;
        for normals in normals.chunks_mut(4 * CALLS) {
            let words = self.block(normals.len().next_multiple_of(UNIT));
            level.run(
                #[inline(always)]
                || {
                    for (words, normals) in words.as_chunks().0.iter().zip(normals.chunks_mut(UNIT))
                    {
                        normals.copy_from_slice(&unit_of_normals(words)[..normals.len()]);
                    }
                },
            );
        }
    }

    /// Saves its position as `random`, or restores it into a stream that was made alike.
    pub fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        archive.number("random", &mut self.position)?;
        self.call();
        Ok(())
    }

    fn counter(&self) -> [u32; 4] {
        let call = self.position / 2;
        [0, call as u32, (call >> 32) as u32, self.stream]
    }

    fn call(&mut self) {
        self.words =
            philox(self.counter().map(Wrapping), self.key.map(Wrapping)).map(|word| word.0);
    }

    /// `count` words, which is at most `4 * CALLS`.
    fn block(&mut self, count: usize) -> &[u32] {
        self.position = self.position.wrapping_add(self.position % 2);
        let counter = self.counter();
        self.position = self.position.wrapping_add(2);
        &self.grid.fill(counter, self.key, count.div_ceil(4)).as_flattened()[..count]
    }
}

/// All words are alike, so each four are taken from as far apart as lets vectors load them whole.
#[inline(always)]
fn unit_of_normals(words: &[u32; UNIT]) -> [f32; UNIT] {
    const QUARTER: usize = UNIT / 4;
    let mut normals = [0.0; UNIT];
    for lane in 0..QUARTER {
        let four = philox::normal::<f32>(std::array::from_fn(|part| {
            Wrapping(words[part * QUARTER + lane])
        }));
        for (part, normal) in four.into_iter().enumerate() {
            normals[part * QUARTER + lane] = normal;
        }
    }
    normals
}
