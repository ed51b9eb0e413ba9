//! The processor's floating-point mode.
//!
//! Hosts flush denormals to zero, change the rounding and unmask exceptions. Rust assumes that none
//! of that happens, and so do our results. Threads that we start inherit our mode.

use crate::platform::HOST_MODE as HOST;

/// Runs `work` in the standard mode. The host gets its own back, and sees none of our flags.
pub fn standard<R>(work: impl FnOnce() -> R) -> R {
    struct Restore(Option<u64>);
    impl Drop for Restore {
        fn drop(&mut self) {
            if let Some(host) = HOST.replace(self.0) {
                register::swap(host);
            }
        }
    }
    let _restore = Restore(HOST.replace(Some(register::swap(register::STANDARD))));
    out_of_line(work)
}

/// Runs `callback`, which only calls C, in the host's mode. Changes that it makes stay the host's.
#[inline]
pub fn hosts<R>(callback: impl FnOnce() -> R) -> R {
    HOST.with(|mode| {
        let Some(host) = mode.get() else { return callback() };
        register::swap(host);
        let result = out_of_line(callback);
        mode.set(Some(register::swap(register::STANDARD)));
        result
    })
}

/// The compiler would otherwise be free to move arithmetic across a change of mode.
#[inline(never)]
fn out_of_line<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(target_arch = "x86_64")]
mod register {
    /// MXCSR with every exception masked, rounding to nearest, and denormals kept.
    pub const STANDARD: u64 = 0x1f80;

    pub fn swap(mode: u64) -> u64 {
        let (new, mut old) = (mode as u32, 0u32);
        // SAFETY: both addresses are of locals, and the mode is standard or came from the register.
        unsafe {
            std::arch::asm!(
                "stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &raw mut old, in(reg) &raw const new,
                options(nostack),
            );
        }
        old.into()
    }
}

#[cfg(target_arch = "aarch64")]
mod register {
    /// FPCR in the low half and FPSR in the high half, both clear.
    pub const STANDARD: u64 = 0;

    pub fn swap(mode: u64) -> u64 {
        let (control, flags): (u64, u64);
        // SAFETY: user code may access both registers, and the mode is standard or came from them.
        unsafe {
            std::arch::asm!(
                "mrs {}, fpcr", "mrs {}, fpsr", "msr fpcr, {}", "msr fpsr, {}",
                out(reg) control, out(reg) flags, in(reg) mode & 0xffff_ffff, in(reg) mode >> 32,
                options(nostack),
            );
        }
        control | flags << 32
    }
}

/// Wasm has no mode. On other processors it is left as the host set it.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod register {
    pub const STANDARD: u64 = 0;

    pub fn swap(_: u64) -> u64 {
        STANDARD
    }
}

/// Whether this thread is inside a call from C.
pub fn inside_call() -> bool {
    HOST.get().is_some()
}
