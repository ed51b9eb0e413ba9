//! The loops along rows.
//!
//! Rows are often short, where a compiler's vector loop would leave most of one to scalar code. So
//! these cover a row with pieces of a constant width, the last overlapping the one before it.

use std::num::Wrapping;

use zekit_compiler::simd::prefetch;
use zekit_compiler::trace::Float;

use super::random::Batch;
use crate::optimize::rule::Gene;
use crate::optimize::{Parameters, Ration, Rule};

/// Parents are fetched about this many bytes of a row before they are needed.
const FORESIGHT: usize = 1024;
/// Read from a table, the places in a piece stay 32 bits wide in vectors.
const PLACES: [u32; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// Runs `$body` with `$width` as the widest piece that fits `$length`.
macro_rules! with_width {
    ($length:expr, $width:ident => $body:expr) => {
        with_width!($length, $width => $body, 16 8 4 2 1)
    };
    ($length:expr, $width:ident => $body:expr, $($size:literal)*) => {
        $(if $length >= $size {
            const $width: usize = $size;
            $body
        } else)* {}
    };
}

/// Calls `visit` with the start of each piece of a row that has at least `N` elements.
#[inline(always)]
fn pieces<const N: usize>(length: usize, mut visit: impl FnMut(usize)) {
    let mut at = 0;
    loop {
        visit(at);
        if at == length - N {
            return;
        }
        at = (length - N).min(at + N);
    }
}

/// As `copy_from_slice`, without a call for each short row.
#[inline(always)]
pub fn copy<T: Float>(to: &mut [T], from: &[T]) {
    assert_eq!(to.len(), from.len());
    // SAFETY: each piece lies within both rows.
    with_width!(to.len(), WIDTH => pieces::<WIDTH>(to.len(), |at| unsafe {
        to.as_mut_ptr().add(at).copy_from_nonoverlapping(from.as_ptr().add(at), WIDTH);
    }));
}

/// A [`Plan`](crate::optimize::rule::Plan) whose rows have been found.
#[derive(Clone, Copy, Default)]
pub struct Pedigree {
    /// Where each parent starts, in elements.
    pub parents: [usize; 4],
    pub marked: u32,
}

/// What a tile's candidates are made from.
#[derive(Clone, Copy)]
pub struct Brood<'a, T> {
    pub points: *const T,
    pub pedigrees: &'a [Pedigree],
    /// A row for each pedigree, if the rule has pulls.
    pub pulls: &'a [T],
    /// Each as long as a row.
    pub bounds: [&'a [T]; 2],
    pub parameters: Parameters<T>,
}

impl<T: Float> Brood<'_, T> {
    /// Writes the batch's part of the tile's candidates.
    ///
    /// # Safety
    /// Every parent must be a row of `points` that nobody writes meanwhile.
    #[inline(always)]
    pub unsafe fn breed<U: Rule>(self, batch: &Batch<'_>, candidates: &mut [T]) {
        // SAFETY: by the caller's promise.
        with_width!(batch.columns.len(), WIDTH => unsafe { self.breed_by::<U, WIDTH>(batch, candidates) });
    }

    #[inline(always)]
    unsafe fn breed_by<U: Rule, const N: usize>(self, batch: &Batch<'_>, candidates: &mut [T]) {
        const { assert!(cfg!(target_endian = "little"), "the low half of a word must come first") };
        let (stride, column, length) =
            (self.bounds[0].len(), batch.columns.start, batch.columns.len());
        let (lower, upper) = (
            self.bounds[0][column..][..length].as_ptr(),
            self.bounds[1][column..][..length].as_ptr(),
        );
        assert!(batch.calls_each * U::RATION.per_call() as usize >= length);
        let (points, last) = (self.points.wrapping_add(column), self.pedigrees.len() - 1);
        let ahead = (FORESIGHT / (length * size_of::<T>())).clamp(1, 8);
        let rows = candidates[batch.places.start * stride..].chunks_exact_mut(stride);
        for ((place, calls), row) in
            batch.places.clone().zip(batch.calls.chunks_exact(batch.calls_each)).zip(rows)
        {
            let Pedigree { parents: [a, b, c, d], marked } = self.pedigrees[place];
            let pulls = match U::IS_ATTRACTED {
                true => &self.pulls[place * stride + column..][..length],
                false => &[],
            };
            let upcoming = self.pedigrees[last.min(place + ahead)].parents;
            pieces::<N>(
                length,
                #[inline(always)]
                |at| {
                    // Parents lie scattered, so the hardware cannot foresee them.
                    for parent in upcoming {
                        for line in (0..N).step_by(64 / size_of::<T>()) {
                            prefetch(points.wrapping_add(parent + at + line));
                        }
                    }
                    let marked = marked.wrapping_sub((column + at) as u32);
                    let mut bred = [T::zeroed(); N];
                    for k in 0..N {
                        let (at, words) = (at + k, calls.as_ptr().cast::<u32>());
                        // SAFETY: `at` is below `length`, which each row, pull, bound and ration covers.
                        let gene = unsafe {
                            let row = points.add(at);
                            Gene {
                                parents: [*row.add(a), *row.add(b), *row.add(c), *row.add(d)],
                                pull: if U::IS_ATTRACTED {
                                    *pulls.as_ptr().add(at)
                                } else {
                                    T::zeroed()
                                },
                                lower: *lower.add(at),
                                upper: *upper.add(at),
                                random: Wrapping(match U::RATION {
                                    Ration::Word => *words.add(at),
                                    Ration::HalfWord => (*words.cast::<u16>().add(at)).into(),
                                }),
                                is_marked: PLACES[k] == marked,
                            }
                        };
                        bred[k] = U::coordinate(gene, self.parameters);
                    }
                    // SAFETY: the piece lies within the columns, and so within the row.
                    unsafe { row.as_mut_ptr().add(column + at).cast::<[T; N]>().write(bred) };
                },
            );
        }
    }
}
