//! Checked loads and stores.

use bytemuck::Pod;

use super::Fault;
use super::frame::{CHUNK, File, Frame, Halt, Region, Step};
use super::registers::{Register, Scalar};
use crate::ir::{Array, ArrayId, Space};
use crate::simd::Level;

/// Which element each lane names.
pub enum Index {
    /// Lane `i` names `pattern[i] + shift`.
    Pattern { pattern: Vec<u32>, shift: Scalar },
    /// Anything.
    Lanes(Register),
}

/// One element of a load or store, for every lane.
pub struct Access {
    pub id: ArrayId,
    pub array: Array,
    pub index: Index,
    /// Added to the index: the element's place in a wide access.
    pub offset: u32,
    /// Where the values come from or go.
    pub register: Register,
    pub mask: Option<Register>,
    pub group_size: usize,
    /// The group's size with its padding.
    pub lanes: usize,
}

/// A pattern as runs of neighbouring elements, which are copied whole.
struct Runs {
    shift: Scalar,
    /// What an index is multiplied by.
    scale: usize,
    /// The least index in the pattern.
    first: u32,
    /// Elements from the first that any run touches to past the last.
    span: usize,
    length: usize,
    starts: Vec<u32>,
}

pub fn uniform_load<T: Pod>(id: ArrayId, array: Array, at: (Scalar, u32), to: Scalar) -> Step {
    Box::new(move |frame| {
        let region = frame.regions[id.index()];
        let index = frame.file.get::<u32>(at.0) as usize + at.1 as usize;
        check(frame, array, index, region.bytes / size_of::<T>())?;
        // SAFETY: the index was just checked.
        frame.file.set(to, unsafe { region.start.cast::<T>().add(index).read_unaligned() });
        Ok(())
    })
}

#[inline(always)]
pub fn check(frame: &mut Frame<'_>, array: Array, index: usize, length: usize) -> Result<(), Halt> {
    match index < length {
        true => Ok(()),
        false => Err(frame.fail(Fault::OutOfBounds { array: array.name, index, length })),
    }
}

/// Moves one `T`, which is an element or a run of them, between an array and a register.
///
/// # Safety
/// `address` must be valid for that read or write.
#[inline(always)]
unsafe fn transfer<T: Pod, const STORE: bool>(file: File, at: (Register, usize), address: *mut T) {
    // SAFETY: by the caller's promise.
    unsafe {
        match STORE {
            true => address.write_unaligned(file.read(at.0, at.1)),
            false => file.write(at.0, at.1, address.read_unaligned()),
        }
    }
}

impl Access {
    pub fn step<T: Pod, const STORE: bool>(self, level: Level) -> Step {
        let runs = self.runs(STORE);
        Box::new(move |frame| {
            let (region, file) = (frame.regions[self.id.index()], frame.file);
            let copied = runs.as_ref().is_some_and(|runs| {
                level.run(
                    #[inline(always)]
                    || runs.copy::<T, STORE>(file, self.register, region),
                )
            });
            if copied { Ok(()) } else { self.each_lane::<T, STORE>(frame, region) }
        })
    }

    /// A private array keeps each element's lanes side by side.
    fn is_private(&self) -> bool {
        matches!(self.array.space, Space::Private(_))
    }

    fn runs(&self, is_store: bool) -> Option<Runs> {
        let Index::Pattern { pattern, shift } = &self.index else { return None };
        // Idle lanes may load too, unless another thread could be writing there.
        let idle_lanes_matter = is_store || self.array.space == Space::Buffer { written: true };
        if (self.mask.is_some() && idle_lanes_matter) || (is_store && self.lanes != self.group_size)
        {
            return None;
        }
        let first = pattern.iter().copied().min_by_key(|&index| index as i32)?;
        let (scale, spread) = if self.is_private() { (self.lanes, 1) } else { (1, 0) };
        let places = pattern.iter().enumerate().map(|(lane, index)| {
            u32::try_from(index.wrapping_sub(first) as u64 * scale as u64 + lane as u64 * spread)
                .ok()
        });
        let places: Vec<u32> = places.collect::<Option<_>>()?;
        let is_run = |run: &[u32]| run.windows(2).all(|pair| pair[1] == pair[0].wrapping_add(1));
        let length = [CHUNK, 16, 8, 4, 1].into_iter().find(|&n| places.chunks(n).all(is_run))?;
        Some(Runs {
            shift: *shift,
            scale,
            first: first.wrapping_add(self.offset),
            span: (*places.iter().max()? as usize).checked_add(1)?,
            length,
            starts: places.into_iter().step_by(length).collect(),
        })
    }

    fn each_lane<T: Pod, const STORE: bool>(
        &self,
        frame: &mut Frame<'_>,
        region: Region,
    ) -> Result<(), Halt> {
        let file = frame.file;
        let (scale, spread) = if self.is_private() { (self.lanes, 1) } else { (1, 0) };
        let length = region.bytes / size_of::<T>() / scale;
        for lane in 0..self.group_size {
            if self.mask.is_some_and(|mask| file.read::<u32>(mask, lane) == 0) {
                continue;
            }
            let index = match &self.index {
                Index::Pattern { pattern, shift } => pattern[lane].wrapping_add(file.get(*shift)),
                Index::Lanes(register) => file.read(*register, lane),
            };
            let index = (index as usize).saturating_add(self.offset as usize);
            check(frame, self.array, index, length)?;
            // SAFETY: the index was just checked, and a stored array is writable.
            unsafe {
                let address = region.start.cast::<T>().add(index * scale + lane * spread);
                transfer::<T, STORE>(file, (self.register, lane), address);
            }
        }
        Ok(())
    }
}

impl Runs {
    /// Moves every lane and returns true, unless one is out of range.
    #[inline(always)]
    fn copy<T: Pod, const STORE: bool>(
        &self,
        file: File,
        register: Register,
        region: Region,
    ) -> bool {
        let first = u64::from(self.first.wrapping_add(file.get(self.shift))) * self.scale as u64;
        if first + self.span as u64 > (region.bytes / size_of::<T>()) as u64 {
            return false;
        }
        // SAFETY: every run lies within `span` elements of `first`, which was just checked.
        unsafe {
            let first = region.start.cast::<T>().add(first as usize);
            match self.length {
                CHUNK => self.copy_runs::<T, CHUNK, STORE>(file, register, first),
                16 => self.copy_runs::<T, 16, STORE>(file, register, first),
                8 => self.copy_runs::<T, 8, STORE>(file, register, first),
                4 => self.copy_runs::<T, 4, STORE>(file, register, first),
                _ => self.copy_runs::<T, 1, STORE>(file, register, first),
            }
        }
        true
    }

    /// # Safety
    /// `span` elements from `first` must be valid, and `N` must be the runs' length.
    #[inline(always)]
    unsafe fn copy_runs<T: Pod, const N: usize, const STORE: bool>(
        &self,
        file: File,
        register: Register,
        first: *mut T,
    ) {
        for (run, &start) in self.starts.iter().enumerate() {
            // SAFETY: by the caller's promise.
            unsafe {
                transfer::<[T; N], STORE>(file, (register, run), first.add(start as usize).cast());
            }
        }
    }
}
