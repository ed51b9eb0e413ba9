//! Explicit SIMD for the loops that a compiler would not vectorise by itself.

use bytemuck::Pod;
use fearless_simd::prelude::*;

/// A type that the CPU adds. Signed integers are added as unsigned ones.
pub trait Summand: Pod + SimdElement + Send + Sync {
    /// Whether the order of adding matters.
    const IS_FLOAT: bool;
    /// What changes no sum. For floats that is -0.
    const NOTHING: Self;
    /// The one NaN that callers see. Integers never use it.
    const NAN: Self;
    /// A register full of them.
    type Vector<S: Simd>: SimdBase<S, Element = Self, ByteVector = S::u8s>;

    /// The sum, which wraps for integers.
    fn plus(self, other: Self) -> Self;
}

macro_rules! summands {
    ($($type:ty: $vector:ident, $is_float:expr, $nothing:expr, $nan:expr, $plus:expr;)*) => {$(
        impl Summand for $type {
            const IS_FLOAT: bool = $is_float;
            const NOTHING: Self = $nothing;
            const NAN: Self = $nan;
            type Vector<S: Simd> = S::$vector;

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                $plus(self, other)
            }
        }
    )*};
}
summands! {
    u32: u32s, false, 0, 0, u32::wrapping_add;
    u64: u64s, false, 0, 0, u64::wrapping_add;
    f32: f32s, true, -0.0, f32::NAN, std::ops::Add::add;
    f64: f64s, true, -0.0, f64::NAN, std::ops::Add::add;
}

/// Stores that pass the caches by, which spares reading each line before it is overwritten.
pub(super) struct Bypass(());

impl Bypass {
    /// `None` unless this CPU can write `target` so.
    pub fn of<T>(target: &[T]) -> Option<Self> {
        (cfg!(target_arch = "x86_64") && target.as_ptr().addr().is_multiple_of(16))
            .then(|| Self(()))
    }

    /// Stores a vector at an address that is a multiple of 16.
    ///
    /// # Safety
    /// Nothing may touch `to` again until `self` is dropped.
    #[inline(always)]
    pub unsafe fn store<S: Simd, T: Summand>(&self, vector: T::Vector<S>, to: &mut [T]) {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::x86_64::{__m128i, _mm_stream_si128};
            let parts = bytemuck::cast_slice(vector.as_slice()).chunks_exact(16);
            for (part, to) in parts.zip(bytemuck::cast_slice_mut::<T, __m128i>(to)) {
                let part: __m128i = bytemuck::pod_read_unaligned(part);
                if size_of_val(vector.as_slice()) == 16 {
                    // SAFETY: `to` is aligned, and `drop` fences before any other access.
                    unsafe { _mm_stream_si128(to, part) };
                } else {
                    // The intrinsic always has the old encoding, which stalls Intel's AVX code.
                    // SAFETY: as above, and so wide a vector proves that the CPU has AVX.
                    unsafe {
                        std::arch::asm!(
                            "vmovntdq [{}], {}",
                            in(reg) std::ptr::from_mut(to),
                            in(xmm_reg) part,
                            options(nostack, preserves_flags),
                        );
                    }
                }
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        vector.store_slice(to);
    }
}

impl Drop for Bypass {
    fn drop(&mut self) {
        // SAFETY: every x86-64 has the instruction.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_sfence();
        }
    }
}
