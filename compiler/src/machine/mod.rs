//! Runs of plain arithmetic as loops of AVX2 or AVX-512 code, which keep their values in registers.
//!
//! Loading an operation's arguments and storing its result takes longer than the operation, so one
//! such loop is several times faster than a loop for each. Every result is rounded as it is alone.

mod allocate;
mod encode;

use std::sync::{Arc, OnceLock};

use crate::formula::Comparison;
use crate::simd::Level;
use encode::Assembler;
use executable::Executable;

/// What takes a few instructions at most. Floats are as wide as the widest slot of their loop.
#[derive(Clone, Copy)]
pub enum Plain {
    Copy,
    Add,
    Subtract,
    Multiply,
    Divide,
    Sqrt,
    /// `a * b + c`.
    Fma,
    /// `a < b ? a : b`.
    AtMost,
    /// `a > b ? a : b`.
    AtLeast,
    /// NaN if either is, and with -0 below +0.
    Minimum,
    Round(Rounding),
    /// All ones where it holds.
    Compare(Comparison),
    /// `a compared with b ? c : d`.
    Choose(Comparison),
    /// `a ? b : c`, where `a` is all ones or zero.
    Select,
    And,
    /// `!a & b`.
    AndNot,
    Or,
    Xor,
    /// Of 32-bit integers.
    AddWords,
}

/// To a whole number, in the order of the manual's modes.
#[derive(Clone, Copy)]
pub enum Rounding {
    Nearest,
    Down,
    Up,
    TowardZero,
}

/// A column of numbers in memory, or one number that all lanes share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot {
    /// Where it is, by the loops' [`Addressing`].
    pub index: usize,
    /// Bytes in a number: 4 or 8.
    pub size: u8,
    pub is_uniform: bool,
}

/// Operands that are not needed repeat another. The result may replace one.
#[derive(Clone, Copy)]
pub struct Instruction {
    pub operation: Plain,
    pub result: Slot,
    pub operands: [Slot; 4],
}

/// How a loop finds its slots from the address that it is given.
#[derive(Clone, Copy, PartialEq)]
pub enum Addressing {
    /// An index is that of an address in the table there.
    Table,
    /// An index counts bytes from there, and is below 2³¹.
    Offsets,
}

/// Loops that will share one piece of memory.
pub struct Loops {
    assembler: Assembler,
    addressing: Addressing,
    memory: Arc<OnceLock<Executable>>,
}

impl Loops {
    /// None for a level without such instructions.
    pub fn new(level: Level, addressing: Addressing) -> Option<Self> {
        (!matches!(level, Level::Baseline)).then(|| {
            let is_avx512 = level.vector_bytes() == 64;
            let assembler = Assembler { code: Vec::new(), is_avx512, is_double: false };
            Self { assembler, addressing, memory: Arc::default() }
        })
    }

    /// Afterwards, a slot that it writes holds anything, unless that `is_kept`.
    pub fn add(&mut self, tape: &[Instruction], is_kept: impl Fn(Slot) -> bool) -> Loop {
        let entry = self.assembler.code.len();
        allocate::assemble(&mut self.assembler, self.addressing, tape, &is_kept);
        Loop { memory: self.memory.clone(), entry }
    }

    /// Makes the loops ready to run. None where a process may not make code.
    pub fn finish(self) -> Option<()> {
        match &self.assembler.code[..] {
            [] => Some(()),
            code => self.memory.set(Executable::new(code)?).ok(),
        }
    }
}

pub struct Loop {
    memory: Arc<OnceLock<Executable>>,
    entry: usize,
}

impl Loop {
    /// # Safety
    /// `base` must lead to every slot, and each column have room for `lanes`, rounded up to whole
    /// vectors. Columns that are written may not partly overlap others.
    #[inline]
    pub unsafe fn run(&self, base: *mut u8, lanes: usize) {
        let memory = self.memory.get().expect("the loops were finished");
        // SAFETY: a loop starts there, the level proves that the CPU has its instructions, and it
        // touches only what the caller vouches for.
        unsafe { memory.call(self.entry, base, lanes) }
    }
}

#[cfg(target_arch = "x86_64")]
mod executable {
    pub struct Executable(memmap2::Mmap);

    impl Executable {
        pub fn new(code: &[u8]) -> Option<Self> {
            let mut memory = memmap2::MmapMut::map_anon(code.len()).ok()?;
            memory.copy_from_slice(code);
            memory.make_exec().ok().map(Self)
        }

        /// # Safety
        /// A System V function that is safe with these arguments must start at `entry`.
        #[inline]
        pub unsafe fn call(&self, entry: usize, base: *mut u8, lanes: usize) {
            type Function = unsafe extern "sysv64" fn(*mut u8, usize);
            // SAFETY: by the caller's promise.
            unsafe {
                std::mem::transmute::<*const u8, Function>(self.0[entry..].as_ptr())(base, lanes);
            }
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
mod executable {
    pub enum Executable {}

    impl Executable {
        pub fn new(_: &[u8]) -> Option<Self> {
            None
        }

        pub unsafe fn call(&self, _: usize, _: *mut u8, _: usize) {
            match *self {}
        }
    }
}
