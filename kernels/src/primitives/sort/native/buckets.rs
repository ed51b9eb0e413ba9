//! Cuts the order into buckets, and the loops that count and deal items by them.

use zekit_compiler::number::{Number, Real};
use zekit_compiler::simd::prefetch;

use super::ranks::{Bits, Bounds, Ranker, vectorised};

/// How many keys' buckets are worked out at a time.
const BLOCK: usize = 256;
/// How many items claim their places before any is stored. A CPU may hold a load back until it
/// knows where every earlier store goes, so claiming and storing by turns runs one at a time.
const BATCH: usize = 8;

/// Keys that are looked at to choose between two ways to cut.
const TRIAL_KEYS: usize = 32;

/// Buckets of one width. What is out of bounds belongs to the first or the last.
#[derive(Clone, Copy, Debug)]
pub struct Buckets<K> {
    bounds: Bounds<K>,
    count: usize,
    width: Width,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Width {
    /// Two to this power, in ranks.
    Ranks(u32),
    /// One over this, in floats' values. Measured floats are seldom spread evenly over ranks: half
    /// of those in [0, 1) have one exponent.
    Values(f64),
}

/// `N` of `keys`, at steps of the golden ratio, which match no period in the input.
pub(super) fn sample<K: Copy, const N: usize>(keys: &[K]) -> [K; N] {
    std::array::from_fn(|draw| {
        let fraction = (draw as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        keys[((u128::from(fraction) * keys.len() as u128) >> 64) as usize]
    })
}

impl<K: Bits> Buckets<K> {
    /// At most `2^bits` buckets, each with `bits` fewer bits of rank left to sort by.
    pub(super) fn of_ranks(bounds: Bounds<K>, bits: u32) -> Self {
        let shift = bounds.shift_to_fit(bits);
        let count = ((bounds.most - bounds.least) >> shift).into() as usize + 1;
        Self { bounds, count, width: Width::Ranks(shift) }
    }

    fn of_values(ranker: Ranker<K>, bounds: Bounds<K>, bits: u32) -> Option<Self> {
        let value = |rank| -> f64 { bytemuck::cast::<K, K::Float>(ranker.key(rank)).into() };
        let count = 1 << bits;
        let scale: f64 =
            K::Float::of((count - 1) as f64 / (value(bounds.most) - value(bounds.least))).into();
        scale.is_normal().then_some(Self { bounds, count, width: Width::Values(scale) })
    }

    /// At most `2^bits` buckets, of whichever kind seems to spread `keys` better.
    pub(super) fn suited_to(ranker: Ranker<K>, keys: &[K], bounds: Bounds<K>, bits: u32) -> Self {
        let by_values = || {
            const TRIAL_BITS: u32 = u64::BITS.ilog2();
            let trial = Self::of_values(ranker, bounds, TRIAL_BITS)?;
            let sample: [K; TRIAL_KEYS] = sample(keys);
            let occupied = |buckets| {
                let mut found = [0; TRIAL_KEYS];
                ranker.find_buckets(buckets, &sample, &mut found);
                found.iter().fold(0_u64, |set, bucket| set | 1 << bucket).count_ones()
            };
            let is_better = occupied(trial) > occupied(Self::of_ranks(bounds, TRIAL_BITS));
            Self::of_values(ranker, bounds, bits).filter(|_| is_better)
        };
        // Within a factor of two, ranks and values are in proportion.
        let spans_octaves = || (bounds.most - bounds.least).into() >> K::MANTISSA > 0;
        let chosen = (ranker.is_float && spans_octaves()).then(by_values).flatten();
        chosen.unwrap_or_else(|| Self::of_ranks(bounds, bits))
    }

    /// How many there are.
    pub fn count(self) -> usize {
        self.count
    }

    /// Whether each is one rank wide.
    pub(super) fn are_single_ranks(self) -> bool {
        self.width == Width::Ranks(0)
    }

    /// The ranks of `bucket`, if they are known. One at an end may hold any.
    pub fn inner_bounds(self, bucket: usize) -> Option<Bounds<K>> {
        self.bounds(bucket, bucket).filter(|_| bucket > 0 && bucket + 1 < self.count)
    }

    /// The ranks of buckets `first` to `last`, if they are known.
    pub(super) fn bounds(self, first: usize, last: usize) -> Option<Bounds<K>> {
        let Width::Ranks(shift) = self.width else { return None };
        let start = |bucket: usize| self.bounds.least.into() + ((bucket as u64) << shift);
        let most = start(last).saturating_add((1 << shift) - 1).min(self.bounds.most.into());
        Some(Bounds { least: K::truncate(start(first)), most: K::truncate(most) })
    }
}

impl<K: Bits> Ranker<K> {
    /// Calls `tally` with the bucket of each key. Meanwhile `ahead` is told how many are done, so
    /// that it can prefetch.
    #[inline(always)]
    pub(super) fn tally(
        self,
        buckets: Buckets<K>,
        keys: &[K],
        mut tally: impl FnMut(usize),
        ahead: impl Fn(usize),
    ) {
        let mut found = [0; BLOCK];
        for (block, keys) in keys.chunks(BLOCK).enumerate() {
            self.find_buckets(buckets, keys, &mut found);
            let (batches, rest) = found[..keys.len()].as_chunks::<BATCH>();
            for (batch, &buckets) in batches.iter().enumerate() {
                prefetch(keys.as_ptr().wrapping_add(batch * BATCH + 2 * BLOCK));
                ahead(block * BLOCK + batch * BATCH);
                buckets.into_iter().for_each(|bucket| tally(bucket as usize));
            }
            rest.iter().for_each(|&bucket| tally(bucket as usize));
        }
    }

    /// Gives each item, in order, a place from `claim`, which is told its bucket. Then `put` is
    /// given the place, the key and the value.
    #[inline(always)]
    pub(super) fn deal<V: Copy>(
        self,
        buckets: Buckets<K>,
        (keys, values): (&[K], &[V]),
        mut claim: impl FnMut(usize) -> usize,
        mut put: impl FnMut(usize, K, V),
    ) {
        let mut found = [0; BLOCK];
        for (keys, values) in keys.chunks(BLOCK).zip(values.chunks(BLOCK)) {
            self.find_buckets(buckets, keys, &mut found);
            let (batches, rest) = found[..keys.len()].as_chunks::<BATCH>();
            let (keys, last_keys) = keys.as_chunks::<BATCH>();
            let (values, last_values) = values.as_chunks::<BATCH>();
            for ((buckets, keys), values) in batches.iter().zip(keys).zip(values) {
                prefetch(keys.as_ptr().wrapping_add(2 * BLOCK));
                prefetch(values.as_ptr().wrapping_add(2 * BLOCK));
                let (mut places, keys, values) =
                    (buckets.map(|bucket| bucket as usize), *keys, *values);
                for place in &mut places {
                    *place = claim(*place);
                }
                for item in 0..BATCH {
                    put(places[item], keys[item], values[item]);
                }
            }
            for ((&bucket, &key), &value) in rest.iter().zip(last_keys).zip(last_values) {
                put(claim(bucket as usize), key, value);
            }
        }
    }

    #[inline(never)]
    fn find_buckets(self, buckets: Buckets<K>, keys: &[K], found: &mut [u32]) {
        let Bounds { least, most } = buckets.bounds;
        match buckets.width {
            Width::Ranks(shift) => vectorised!(self, ranker => {
                for (bucket, &key) in found.iter_mut().zip(keys) {
                    let distance = ranker.rank(key).max(least).min(most) - least;
                    *bucket = (distance >> shift).into() as u32;
                }
            }),
            Width::Values(scale) => self.level.run(
                #[inline(always)]
                move || {
                    let origin: K::Float = bytemuck::cast(self.key(least));
                    let [scale, last, zero] =
                        [scale, (buckets.count - 1) as f64, 0.0].map(K::Float::of);
                    // Adding this leaves the nearest whole number in the lowest bits.
                    let rounder = K::Float::of((1_u64 << K::MANTISSA) as f64);
                    for (bucket, &key) in found.iter_mut().zip(keys) {
                        // No step lets a later key overtake an earlier one, and NaN becomes `last`.
                        let place = (bytemuck::cast::<K, K::Float>(key) - origin) * scale;
                        let rounded: K =
                            bytemuck::cast(place.at_most(last).at_least(zero) + rounder);
                        *bucket = rounded.into() as u32 & 0xffff;
                    }
                },
            ),
        }
    }
}
