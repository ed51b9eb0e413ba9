//! Spikes as bits, and as lists of neurons.

use std::cell::Cell;
use std::num::Wrapping;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, f64x8, u32x16};
use zekit_compiler::trace::Float;
use zekit_kernels::snn::bits_within;

/// All the cells' values in one load, which reading each in turn does not always become.
#[inline(always)]
fn load<T: Copy, const N: usize>(cells: &[Cell<T>; N]) -> [T; N] {
    // SAFETY: a cell has the layout of its value.
    unsafe { cells.as_ptr().cast::<[T; N]>().read() }
}

#[inline(always)]
fn negative_bits<S: Simd, T: Float>(simd: S, values: &[T; 32]) -> u32 {
    let mut bits = 0;
    if T::IS_DOUBLE {
        for (at, vector) in bytemuck::cast_slice(values).chunks_exact(8).enumerate() {
            bits |= f64x8::from_slice(simd, vector).simd_lt(0.0).to_bitmask() << (8 * at);
        }
    } else {
        for (at, vector) in bytemuck::cast_slice(values).chunks_exact(16).enumerate() {
            bits |= f32x16::from_slice(simd, vector).simd_lt(0.0).to_bitmask() << (16 * at);
        }
    }
    bits as u32
}

/// Adds to `list` the neuron of each bit of the word at `index`.
#[inline(always)]
fn push_each(list: &mut Vec<u32>, index: u32, mut bits: u32) {
    while bits != 0 {
        list.push(index * 32 + bits.trailing_zeros());
        bits &= bits - 1;
    }
}

/// Gives each of `neurons` whose wait is negative its bit and a place in `fired`, and clears the other
/// bits of their words. The first is at a multiple of 32.
#[inline(always)]
pub fn mark<S: Simd, T: Float>(
    simd: S,
    waits: &[Cell<T>],
    neurons: Range<u32>,
    bits: &[Cell<u32>],
    fired: &mut Vec<u32>,
) {
    let words = neurons.start as usize / 32..neurons.end.div_ceil(32) as usize;
    for ((waits, word), index) in
        waits.as_chunks().0[words.clone()].iter().zip(&bits[words]).zip(neurons.start / 32..)
    {
        word.set(negative_bits(simd, &load(waits)));
        if word.get() != 0 {
            word.update(|bits| bits & bits_within(&neurons, Wrapping(index)).0);
            push_each(fired, index, word.get());
        }
    }
}

/// Replaces `found` by those of `neurons` whose bit is set.
#[inline(always)]
pub fn find<S: Simd>(simd: S, bits: &[Cell<u32>], neurons: &Range<u32>, found: &mut Vec<u32>) {
    found.clear();
    if neurons.is_empty() {
        return;
    }
    let mut first = neurons.start / 32;
    let (chunks, rest) = bits[first as usize..neurons.end.div_ceil(32) as usize].as_chunks::<16>();
    for chunk in chunks {
        let mut busy = !u32x16::from_slice(simd, &load(chunk)).simd_eq(0).to_bitmask() as u16;
        while busy != 0 {
            let at = busy.trailing_zeros();
            push_each(
                found,
                first + at,
                chunk[at as usize].get() & bits_within(neurons, Wrapping(first + at)).0,
            );
            busy &= busy - 1;
        }
        first += 16;
    }
    for (index, word) in (first..).zip(rest) {
        if word.get() != 0 {
            push_each(found, index, word.get() & bits_within(neurons, Wrapping(index)).0);
        }
    }
}
