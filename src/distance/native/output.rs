//! An array that several threads fill, each its own parts.

use std::marker::PhantomData;
use std::ops::Range;

use fearless_simd::Simd;

/// Bytes in a cache line.
const LINE: usize = 64;

pub struct Output<'a, T> {
    start: *mut T,
    length: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: it is a `&mut [T]`, whose parts `part` hands to one thread each.
unsafe impl<T: Send> Sync for Output<'_, T> {}

impl<'a, T> Output<'a, T> {
    pub fn new(array: &'a mut [T]) -> Self {
        Self { start: array.as_mut_ptr(), length: array.len(), borrow: PhantomData }
    }

    /// # Safety
    /// Nothing else may use any of `range` while the result lives.
    #[inline(always)]
    pub unsafe fn part(&self, range: Range<usize>) -> &'a mut [T] {
        assert!(range.start <= range.end && range.end <= self.length);
        // SAFETY: the range is within the array, and the caller has it to itself.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(range.start), range.len()) }
    }

    /// Asks for the cache lines that `range` covers only in part, which [`stream`] has to read.
    #[inline(always)]
    pub fn prefetch_ends(&self, range: Range<usize>) {
        for end in [range.start, range.end].map(|at| self.start.wrapping_add(at)) {
            if !end.addr().is_multiple_of(LINE) {
                zekit_compiler::simd::prefetch(end);
            }
        }
    }
}

/// Copies past the caches, which spares reading each line before it is overwritten.
///
/// # Safety
/// This thread must call [`fence`] before anything else uses `to`.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub unsafe fn stream<S: Simd, T: Copy>(simd: S, from: &[T], to: &mut [T]) {
    #[cfg(target_arch = "x86_64")]
    if simd.level().as_avx2().is_some() {
        use std::arch::x86_64::{_mm256_loadu_si256, _mm256_stream_si256};
        assert_eq!(from.len(), to.len());
        let line = LINE / size_of::<T>();
        let head = (to.as_ptr().addr().wrapping_neg() % LINE / size_of::<T>()).min(to.len());
        let tail = head + (to.len() - head) / line * line;
        if head > 0 {
            to[..head].copy_from_slice(&from[..head]);
        }
        for at in (head..tail).step_by(line / 2) {
            // SAFETY: the CPU has AVX, and half a line from `at` is in both and aligned in `to`.
            unsafe {
                let values = _mm256_loadu_si256(from.as_ptr().add(at).cast());
                _mm256_stream_si256(to.as_mut_ptr().add(at).cast(), values);
            }
        }
        if tail < to.len() {
            to[tail..].copy_from_slice(&from[tail..]);
        }
        return;
    }
    to.copy_from_slice(from);
}

/// Orders what this thread streamed before what it does next.
pub fn fence() {
    // SAFETY: every x86-64 has the instruction.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_sfence();
    }
}
