//! The state of a running group, and the only code that touches its registers.

use bytemuck::Pod;

use super::registers::{Register, Scalar};
use super::{Fault, Launch};

/// Lanes in one turn of a statement's loop: a few vectors, to hide latency.
pub const CHUNK: usize = 32;

/// Turns of loops between two polls, which may read a clock.
const POLL_TURNS: u32 = 64;

/// Ends the launch; the frame holds the reason.
pub struct Halt;

/// One translated statement.
pub type Step = Box<dyn Fn(&mut Frame<'_>) -> Result<(), Halt> + Send + Sync>;

/// The bytes of an array.
#[derive(Clone, Copy)]
pub struct Region {
    pub start: *mut u8,
    pub bytes: usize,
}

pub struct Frame<'a> {
    pub file: File,
    pub regions: &'a [Region],
    pub launch: Launch<'a>,
    pub group: u32,
    turns: u32,
    fault: Fault,
}

impl<'a> Frame<'a> {
    /// # Safety
    /// `registers` must have the layout of the steps that will run, and each region must be valid
    /// for the reads and writes that the kernel declares.
    pub unsafe fn new(registers: *mut u8, regions: &'a [Region], launch: Launch<'a>) -> Self {
        Self {
            file: File(registers),
            regions,
            launch,
            group: 0,
            turns: 0,
            fault: Fault::Interrupted,
        }
    }

    #[inline]
    pub fn run(&mut self, steps: &[Step]) -> Result<(), Halt> {
        steps.iter().try_for_each(|step| step(self))
    }

    #[cold]
    pub fn fail(&mut self, fault: Fault) -> Halt {
        self.fault = fault;
        Halt
    }

    /// True once in every few turns of a loop.
    pub fn is_poll_due(&self) -> bool {
        self.turns == POLL_TURNS - 1
    }

    #[inline]
    pub fn poll(&mut self) -> Result<(), Halt> {
        self.turns = (self.turns + 1) % POLL_TURNS;
        match self.turns == 0 && self.launch.interrupt.is_some_and(|give_up| give_up()) {
            true => Err(self.fail(Fault::Interrupted)),
            false => Ok(()),
        }
    }

    pub fn into_fault(self) -> Fault {
        self.fault
    }
}

/// The register file. Lanes are copied in and out, so a result may replace an argument.
///
/// Nothing is checked here. The translator sizes each register for its value's type and the
/// group's lanes, and gives a step only registers of the types and length that it loops over.
#[derive(Clone, Copy)]
pub struct File(*mut u8);

impl File {
    pub fn start(self) -> *mut u8 {
        self.0
    }

    /// The `position`th `T` of a register, where `T` is a lane or an array of lanes.
    #[inline(always)]
    pub fn read<T: Pod>(self, register: Register, position: usize) -> T {
        // SAFETY: in range and aligned, by the translator's guarantee above.
        unsafe { self.0.add(register.offset()).cast::<T>().add(position).read() }
    }

    #[inline(always)]
    pub fn write<T: Pod>(self, register: Register, position: usize, value: T) {
        // SAFETY: as in `read`.
        unsafe { self.0.add(register.offset()).cast::<T>().add(position).write(value) }
    }

    /// # Safety
    /// The register may not be written while the slice lives.
    #[inline(always)]
    pub unsafe fn lanes<'a, T: Pod>(self, register: Register, count: usize) -> &'a [T] {
        // SAFETY: as in `read`, and by the caller's promise.
        unsafe { std::slice::from_raw_parts(self.0.add(register.offset()).cast(), count) }
    }

    /// # Safety
    /// The register may not be used otherwise while the slice lives.
    #[inline(always)]
    pub unsafe fn lanes_mut<'a, T: Pod>(self, register: Register, count: usize) -> &'a mut [T] {
        // SAFETY: as in `read`, and by the caller's promise.
        unsafe { std::slice::from_raw_parts_mut(self.0.add(register.offset()).cast(), count) }
    }

    #[inline(always)]
    pub fn get<T: Pod>(self, scalar: Scalar) -> T {
        self.read(scalar.0, 0)
    }

    #[inline(always)]
    pub fn set<T: Pod>(self, scalar: Scalar, value: T) {
        self.write(scalar.0, 0, value);
    }
}
