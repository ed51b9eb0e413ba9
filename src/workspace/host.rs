//! What an operation's native code is given, and the memory behind it.

use std::cell::Cell;
use std::slice::IterMut;
use std::sync::MutexGuard;

use bytemuck::Pod;
use zekit_compiler::simd::Level;

use super::Cost;
use crate::fork::Lock;
use crate::runtime::Cores;
use crate::{Error, Result, platform};

/// Calls at once that each keep their scratch. Any more allocate theirs.
const SHELVES: usize = 64;
/// Scratch arrays in one call.
const BLOCKS: usize = 16;
const LINE: usize = 64;

type Blocks = [Vec<u8>; BLOCKS];

/// The cores and the scratch of one call.
pub struct Host<'a> {
    cores: &'a Cores,
    cost: &'a Cost,
    blocks: IterMut<'a, Vec<u8>>,
}

impl<'a> Host<'a> {
    /// The device's cores.
    #[inline]
    pub fn cores(&self) -> &'a Cores {
        self.cores
    }

    /// Their instruction set.
    #[inline]
    pub fn level(&self) -> Level {
        self.cores.level()
    }

    /// How many threads pay, by the operation's cost.
    #[inline]
    pub fn threads(&self) -> usize {
        match self.cost.is_slight() {
            true => 1,
            false => self.cores.threads_for(self.cost.host_seconds(self.cores, 1)),
        }
    }

    /// One more array for this call, aligned to a cache line. It holds whatever it held before.
    pub fn scratch<T: Pod>(&mut self, length: usize) -> Result<&'a mut [T]> {
        let too_many =
            || Error::Internal(format!("an operation took over {BLOCKS} scratch arrays"));
        let block = self.blocks.next().ok_or_else(too_many)?;
        let bytes = length.saturating_mul(size_of::<T>());
        if bytes == 0 {
            return Ok(&mut []);
        }
        if block.len() < bytes.saturating_add(LINE) {
            *block = Vec::new();
            *block = platform::zeros(bytes.saturating_add(LINE))?;
        }
        let skipped = block.as_ptr().addr().wrapping_neg() % LINE;
        Ok(bytemuck::cast_slice_mut(&mut block[skipped..][..bytes]))
    }
}

/// Scratch for each of the calls that run at once. No call waits for another, so a shelf whose
/// user was left behind by a fork is just passed over.
pub(super) struct Shelves(Box<[Shelf]>);

#[derive(Default)]
#[repr(align(128))]
struct Shelf(Lock<Blocks>);

thread_local! {
    /// The shelves that this thread last had to search, and the one that it found. Going there
    /// first keeps threads off each other's cache lines.
    static HABIT: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

impl Shelves {
    pub fn new() -> Self {
        Self((0..SHELVES).map(|_| Shelf::default()).collect())
    }

    /// Calls `work` with scratch that no other call has meanwhile.
    #[inline]
    pub fn lend<R>(&self, cores: &Cores, cost: &Cost, work: impl FnOnce(&mut Host<'_>) -> R) -> R {
        let (mut shelf, mut own) = (self.find(), None);
        let blocks = shelf.as_deref_mut().unwrap_or_else(|| own.insert(Blocks::default()));
        work(&mut Host { cores, cost, blocks: blocks.iter_mut() })
    }

    #[inline]
    fn find(&self) -> Option<MutexGuard<'_, Blocks>> {
        let (address, (known, usual)) = (self.0.as_ptr().addr(), HABIT.get());
        self.0[if known == address { usual } else { 0 }].0.try_lock().or_else(|| {
            let mut shelves = self.0.iter().enumerate();
            let (index, blocks) =
                shelves.find_map(|(index, it)| Some((index, it.0.try_lock()?)))?;
            HABIT.set((address, index));
            Some(blocks)
        })
    }

    fn idle(&self) -> impl Iterator<Item = MutexGuard<'_, Blocks>> {
        self.0.iter().filter_map(|shelf| shelf.0.try_lock())
    }

    pub fn bytes(&self) -> usize {
        self.idle().map(|blocks| blocks.iter().map(Vec::len).sum::<usize>()).sum()
    }

    pub fn release(&self) {
        self.idle().for_each(|mut blocks| *blocks = Blocks::default());
    }
}
