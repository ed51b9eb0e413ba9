//! Runs kernels on the CPU, a whole group in lockstep.
//!
//! Each statement becomes one SIMD loop over the group's work-items, so the cost of dispatch is
//! shared by up to 256 of them and barriers are free. With AVX2 or AVX-512, a run of plain arithmetic
//! becomes one loop of machine code. Divergent code runs under a mask. Every array access is checked.

mod access;
mod analysis;
mod arithmetic;
mod atomic;
mod chains;
mod collective;
mod control;
mod frame;
mod pairs;
mod registers;
mod translate;

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;

use crate::ir::{Array, Kernel, Space};
use crate::simd::Level;
pub(crate) use arithmetic::elementary_loop;
use frame::{Frame, Region, Step};
use registers::{Layout, Line};

/// Why a launch ended early.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// A work-item used an index past the end of an array.
    #[error("index {index} is outside `{array}`, which has {length} elements")]
    OutOfBounds {
        /// The array's name.
        array: &'static str,
        /// The index.
        index: usize,
        /// The array's length.
        length: usize,
    },
    /// An atomic access was not at a multiple of its size.
    #[error("the atomic access at index {index} of `{array}` is not aligned")]
    Misaligned {
        /// The array's name.
        array: &'static str,
        /// The index.
        index: usize,
    },
    /// Some of a team's lanes reached a collective, and others did not.
    #[error("only part of a team reached an operation that needs all of it")]
    DivergentTeam,
    /// The launch's arguments are not what the kernel declares.
    #[error("the arguments do not match the kernel's")]
    Arguments,
    /// [`Launch::interrupt`] said to give up.
    #[error("the kernel was interrupted")]
    Interrupted,
}

/// A buffer argument.
#[derive(Clone, Copy)]
pub struct Buffer<'a> {
    region: Region,
    writable: bool,
    borrow: PhantomData<&'a mut [u8]>,
}

impl<'a> Buffer<'a> {
    /// A buffer that the kernel only reads.
    pub fn reading<T: Pod>(data: &'a [T]) -> Self {
        let region = Region { start: data.as_ptr().cast_mut().cast(), bytes: size_of_val(data) };
        Self { region, writable: false, borrow: PhantomData }
    }

    /// A buffer that the kernel may write.
    pub fn writing<T: Pod>(data: &'a mut [T]) -> Self {
        // SAFETY: the borrow is exclusive for 'a, and a `Buffer` stays on its thread.
        unsafe { Self::shared(data.as_mut_ptr().cast(), size_of_val(data)) }
    }

    /// A buffer that groups on several threads may write.
    ///
    /// # Safety
    /// The bytes must be valid for `'a`, and none that the groups write may be touched by another
    /// thread meanwhile, nor any that they read be written, unless both accesses are atomic.
    pub unsafe fn shared(start: *mut u8, bytes: usize) -> Self {
        Self { region: Region { start, bytes }, writable: true, borrow: PhantomData }
    }
}

/// What every group of one launch is given.
#[derive(Clone, Copy)]
pub struct Launch<'a> {
    /// How many groups there are.
    pub groups: u32,
    /// The buffer arguments.
    pub buffers: &'a [Buffer<'a>],
    /// The word arguments.
    pub words: &'a [u32],
    /// Asked every few turns of a loop whether to give up.
    pub interrupt: Option<&'a dyn Fn() -> bool>,
}

/// A kernel translated for one instruction set. Cheap to clone.
#[derive(Clone)]
pub struct Program(Arc<Translated>);

struct Translated {
    steps: Vec<Step>,
    layout: Layout,
    arrays: Vec<Array>,
    words: usize,
}

impl Program {
    /// Translates `kernel`.
    pub fn new(kernel: &Kernel, level: Level) -> Self {
        let (steps, layout) = translate::translate(kernel, level);
        let (arrays, words) = (kernel.arrays.clone(), kernel.words as usize);
        Self(Arc::new(Translated { steps, layout, arrays, words }))
    }

    /// The registers that one thread needs to run it.
    pub fn runner(&self) -> Runner {
        Runner {
            program: self.clone(),
            registers: self.0.layout.instantiate(),
            regions: Vec::new(),
        }
    }

    /// Runs a whole launch on this thread.
    pub fn run(&self, groups: u32, buffers: &mut [&mut [u8]], words: &[u32]) -> Result<(), Fault> {
        let buffers: Vec<_> = buffers.iter_mut().map(|bytes| Buffer::writing(bytes)).collect();
        self.runner().run(0..groups, Launch { groups, buffers: &buffers, words, interrupt: None })
    }
}

/// One thread's registers for a [`Program`].
pub struct Runner {
    program: Program,
    registers: Vec<Line>,
    regions: Vec<Region>,
}

// SAFETY: `regions` is only scratch space, refilled by each call of `run` before it is read.
unsafe impl Send for Runner {}

impl Runner {
    /// Runs some of a launch's groups, one after another.
    pub fn run(&mut self, groups: Range<u32>, launch: Launch<'_>) -> Result<(), Fault> {
        let program = &*self.program.0;
        let registers = self.registers.as_mut_ptr().cast::<u8>();
        let mut buffers = launch.buffers.iter();
        self.regions.clear();
        for (array, place) in program.arrays.iter().zip(&program.layout.arrays) {
            self.regions.push(match array.space {
                Space::Buffer { written } => match buffers.next() {
                    Some(buffer) if buffer.writable || !written => buffer.region,
                    _ => return Err(Fault::Arguments),
                },
                Space::Table(table) => Buffer::reading(table).region,
                Space::Local(_) | Space::Private(_) => {
                    Region { start: registers.wrapping_add(place.start), bytes: place.len() }
                }
            });
        }
        if buffers.next().is_some() || launch.words.len() != program.words {
            return Err(Fault::Arguments);
        }
        // SAFETY: the registers have this program's layout, and each region is borrowed from
        // `launch`, from them, or from a static table that no step writes.
        let mut frame = unsafe { Frame::new(registers, &self.regions, launch) };
        for group in groups {
            frame.group = group;
            if frame.run(&program.steps).is_err() {
                return Err(frame.into_fault());
            }
        }
        Ok(())
    }
}
