//! Sums, scans, extremes, histograms, sorts and random fills.

use std::cmp::Ordering;
use std::num::Wrapping;

use zekit_compiler::philox::philox;
use zekit_kernels::primitives::Element;
use zekit_kernels::primitives::sort::Order;

use crate::Random;

/// Integers of all sizes, or floats of both signs whose sums depend on the order.
pub fn numbers<T: Element>(length: usize, random: &mut Random) -> Vec<T> {
    let mut next = || match T::KIND.is_float() {
        true => T::from_f64(random.within(1.0) / 3.0 * f64::from(1 << (random.bits() % 12))),
        false => T::with_bits(random.bits()),
    };
    (0..length).map(|_| next()).collect()
}

/// The sum of two, as the type itself adds.
pub fn plus<T: Element>(a: T, b: T) -> T {
    match T::KIND.is_float() {
        // An `f64` has enough digits that rounding twice to an `f32` is the same as once.
        true => T::from_f64(a.to_f64() + b.to_f64()),
        false => T::with_bits(a.bits().wrapping_add(b.bits())),
    }
}

/// Combines `terms`, unless there are none, in the order of sums of docs/architecture.md.
pub fn in_fixed_order<T: Copy>(terms: &[T], combine: fn(T, T) -> T) -> Option<T> {
    if terms.len() > 1024 {
        let blocks = terms.chunks(1024).filter_map(|block| in_fixed_order(block, combine));
        return in_fixed_order(&blocks.collect::<Vec<_>>(), combine);
    }
    let partial = |first| terms.iter().copied().skip(first).step_by(32).reduce(combine);
    let mut partials: Vec<_> = (0..32).map(partial).collect();
    for half in [16, 8, 4, 2, 1] {
        let pair =
            |at: usize| [partials[at], partials[at + half]].into_iter().flatten().reduce(combine);
        partials = (0..half).map(pair).collect();
    }
    partials[0]
}

/// The sum in that order.
pub fn ordered_sum<T: Element>(values: &[T]) -> T {
    in_fixed_order(values, plus).unwrap_or(T::zeroed())
}

/// An inclusive scan in place, in the order of docs/architecture.md.
pub fn ordered_scan<T: Element>(values: &mut [T]) {
    let length = values.len();
    if length <= 1 {
        return values.iter_mut().for_each(|value| *value = plus(*value, T::zeroed()));
    }
    let part = if length <= 16 {
        length.next_power_of_two() / 2
    } else {
        16_usize.pow((length - 1).ilog(16))
    };
    let mut offset = T::zeroed();
    for part in values.chunks_mut(part) {
        ordered_scan(part);
        part.iter_mut().for_each(|sum| *sum = plus(*sum, offset));
        offset = part[part.len() - 1];
    }
}

/// The first NaN, or else the first element that nothing is `beyond`.
pub fn first_extreme<T: Element>(values: &[T], beyond: Ordering) -> usize {
    let compare = |a: T, b: T| match T::KIND.is_float() {
        true => a.to_f64().total_cmp(&b.to_f64()),
        false => a.partial_cmp(&b).unwrap(),
    };
    let better = |best: usize, at: usize| {
        if compare(values[at], values[best]) == beyond { at } else { best }
    };
    values
        .iter()
        .position(|it| it.to_f64().is_nan())
        .unwrap_or_else(|| (0..values.len()).fold(0, better))
}

/// The edges of a histogram's bins, as NumPy places them.
pub fn edges<T: Element>([low, high]: [f64; 2], bins: usize) -> Vec<f64> {
    let inner = (0..bins).map(|bin| bin as f64 * ((high - low) / bins as f64) + low);
    let round = |edge| if T::KIND.is_float() { T::from_f64(edge).to_f64() } else { edge };
    inner.chain([high]).map(round).collect()
}

/// How many of `values` each bin has.
pub fn by_search<T: Element>(values: &[T], edges: &[f64]) -> Vec<u64> {
    let (bins, mut counts) = (edges.len() - 1, vec![0; edges.len() - 1]);
    for value in
        values.iter().map(|it| it.to_f64()).filter(|it| (edges[0]..=edges[bins]).contains(it))
    {
        counts[edges[..bins].partition_point(|&edge| edge <= value) - 1] += 1;
    }
    counts
}

/// The documented order of a sort, by the type's own comparison.
pub fn compare<K: Element>(a: K, b: K, order: Order) -> Ordering {
    let (x, y) = (a.to_f64(), b.to_f64());
    let Some(by_value) = a.partial_cmp(&b) else { return x.is_nan().cmp(&y.is_nan()) };
    let ascending = by_value.then(x.is_sign_positive().cmp(&y.is_sign_positive()));
    if order == Order::Ascending { ascending } else { ascending.reverse() }
}

/// The words of one call of a random fill, as docs/primitives.md lays it out.
pub fn words(seed: u64, call: u64, bytes: usize, purpose: u32) -> [u32; 4] {
    let counter = [call as u32, (call >> 32) as u32, bytes as u32, purpose];
    philox(counter.map(Wrapping), [seed as u32, (seed >> 32) as u32].map(Wrapping))
        .map(|word| word.0)
}

/// Number `at` of a seed's uniform sequence in [0, 1).
pub fn uniform<T: Element>(seed: u64, at: u64) -> T {
    T::from_f64(if T::KIND.is_wide() {
        let [a, b] = words(seed, at / 2, 8, 256).as_chunks().0[at as usize % 2];
        (u64::from(a >> 5) << 26 | u64::from(b >> 6)) as f64 / 2_f64.powi(53)
    } else {
        f64::from(words(seed, at / 4, 4, 256)[at as usize % 4] >> 8) / 2_f64.powi(24)
    })
}
