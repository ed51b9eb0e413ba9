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
                resume(host);
            }
        }
    }
    let _restore = Restore(HOST.replace(Some(leave())));
    out_of_line(work)
}

/// Runs `callback`, which only calls C, in the host's mode. Changes that it makes stay the host's.
#[inline]
pub fn hosts<R>(callback: impl FnOnce() -> R) -> R {
    HOST.with(|mode| {
        let Some(host) = mode.get() else { return callback() };
        resume(host);
        let result = out_of_line(callback);
        mode.set(Some(leave()));
        result
    })
}

/// Goes from the host's mode, which it returns, to the standard one. Writing the register is slow,
/// so the host's flags may stay.
#[inline]
fn leave() -> u64 {
    let host = register::read();
    if host & register::CONTROL != register::STANDARD {
        register::write(register::STANDARD);
    }
    host
}

#[inline]
fn resume(host: u64) {
    if register::read() != host {
        register::write(host);
    }
}

/// The compiler would otherwise be free to move arithmetic across a change of mode.
#[inline(never)]
fn out_of_line<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(target_arch = "x86_64")]
mod register {
    use std::arch::asm;

    /// MXCSR with every exception masked, rounding to nearest, and denormals kept.
    pub const STANDARD: u64 = 0x1f80;
    /// All but the flags.
    pub const CONTROL: u64 = !0x3f;

    #[inline]
    pub fn read() -> u64 {
        let mut mode = 0_u32;
        // SAFETY: the address is of a local.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut mode, options(nostack)) };
        mode.into()
    }

    #[inline]
    pub fn write(mode: u64) {
        let mode = mode as u32;
        // SAFETY: the address is of a local, and the mode is standard or came from the register.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const mode, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    /// FPCR in the low half and FPSR in the high half, both clear.
    pub const STANDARD: u64 = 0;
    pub const CONTROL: u64 = 0xffff_ffff;

    #[inline]
    pub fn read() -> u64 {
        let (control, flags): (u64, u64);
        // SAFETY: user code may read both registers.
        unsafe {
            asm!("mrs {}, fpcr", "mrs {}, fpsr", out(reg) control, out(reg) flags, options(nostack));
        }
        control | flags << 32
    }

    #[inline]
    pub fn write(mode: u64) {
        let (control, flags) = (mode & CONTROL, mode >> 32);
        // SAFETY: user code may write both registers, and the mode is standard or came from them.
        unsafe {
            asm!("msr fpcr, {}", "msr fpsr, {}", in(reg) control, in(reg) flags, options(nostack));
        }
    }
}

/// Wasm has no mode. On other processors it is left as the host set it.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod register {
    pub const STANDARD: u64 = 0;
    pub const CONTROL: u64 = 0;

    pub fn read() -> u64 {
        STANDARD
    }

    pub fn write(_: u64) {}
}

/// Whether this thread is inside a call from C.
pub fn inside_call() -> bool {
    HOST.get().is_some()
}
