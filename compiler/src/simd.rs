//! Run-time choice of the CPU's instruction set.

use fearless_simd::Simd;
#[cfg(target_arch = "x86_64")]
use fearless_simd::x86::{Avx2, Avx512};

/// An instruction set that this CPU has. Every level gives the same bits.
#[derive(Clone, Copy, Debug)]
pub enum Level {
    /// What the build may assume: SSE2, NEON or Wasm SIMD.
    Baseline,
    /// AVX2 with FMA.
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    /// AVX-512, as in Ice Lake and Zen 4.
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
}

impl Level {
    /// Every level that this CPU has, slowest first.
    pub fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        let faster = {
            let detected = fearless_simd::Level::new();
            [detected.as_avx2().map(Self::Avx2), detected.as_avx512().map(Self::Avx512)]
        };
        #[cfg(not(target_arch = "x86_64"))]
        let faster = [];
        [Some(Self::Baseline)].into_iter().chain(faster).flatten().collect()
    }

    /// The fastest level that this CPU has.
    pub fn best() -> Self {
        Self::available().pop().unwrap_or(Self::Baseline)
    }

    /// `baseline`, `avx2` or `avx512`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Baseline => "baseline",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
        }
    }

    /// Bytes in a vector register.
    pub fn vector_bytes(self) -> u32 {
        match self {
            Self::Baseline => 16,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => 32,
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => 64,
        }
    }

    /// Runs `work` compiled for this level. Only what is inlined into it gains: mark the closure
    /// and everything it calls `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[inline(never)]
        fn out_of_line<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        match self {
            Self::Baseline => out_of_line(work),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(token) => token.vectorize(work),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(token) => token.vectorize(work),
        }
    }
}

/// The token of [`Level::Baseline`].
#[inline(always)]
pub fn baseline() -> impl Simd {
    #[cfg(target_arch = "x86_64")]
    return fearless_simd::Level::baseline().as_sse2().expect("every x86-64 has SSE2");
    #[cfg(target_arch = "aarch64")]
    return fearless_simd::Level::baseline().as_neon().expect("every AArch64 has NEON");
    #[cfg(target_feature = "simd128")]
    return fearless_simd::Level::baseline().as_wasm_simd128().expect("the build has Wasm SIMD");
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128")))]
    fearless_simd::Fallback::new()
}

/// As [`Level::run`], for explicit SIMD: evaluates `$work` with `$simd` as the level's token.
#[macro_export]
macro_rules! with_simd {
    ($level:expr, $simd:ident => $work:expr) => {
        match $level {
            $crate::simd::Level::Baseline => {
                $crate::with_simd!(@ $crate::simd::baseline(), $simd, $work)
            }
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx2(token) => $crate::with_simd!(@ token, $simd, $work),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx512(token) => $crate::with_simd!(@ token, $simd, $work),
        }
    };
    (@ $token:expr, $simd:ident, $work:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($simd, #[inline(always)] || $work)
    }};
}

/// Asks for the cache line at `address`, which may be anything.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub fn prefetch<T>(address: *const T) {
    // SAFETY: a prefetch never faults, and every x86-64 has the instruction.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
}
