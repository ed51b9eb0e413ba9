//! Checked atomic accesses. They are real ones, since groups run on several threads.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::Fault;
use super::access::check;
use super::frame::{File, Step};
use super::registers::Register;
use crate::ir::{Array, ArrayId, Atomic};

/// One atomic statement, for every lane in turn.
pub struct AtomicAccess {
    pub op: Atomic,
    pub id: ArrayId,
    pub array: Array,
    pub index: Register,
    pub values: Vec<Register>,
    pub results: Vec<Register>,
    pub mask: Option<Register>,
    pub group_size: usize,
}

impl AtomicAccess {
    pub fn step(self) -> Step {
        let words = self.values.len().max(self.results.len());
        Box::new(move |frame| {
            let (region, file) = (frame.regions[self.id.index()], frame.file);
            for lane in 0..self.group_size {
                if self.mask.is_some_and(|mask| file.read::<u32>(mask, lane) == 0) {
                    continue;
                }
                let index = file.read::<u32>(self.index, lane) as usize;
                check(frame, self.array, index.saturating_add(words - 1), region.bytes / 4)?;
                let address = region.start.cast::<u32>().wrapping_add(index);
                if !address.addr().is_multiple_of(4 * words) {
                    return Err(frame.fail(Fault::Misaligned { array: self.array.name, index }));
                }
                // SAFETY: the address is in range and aligned, as just checked, and an array with
                // atomic accesses is writable. Other threads touch these bytes only in this way.
                unsafe {
                    match words {
                        1 => self.word(file, lane, AtomicU32::from_ptr(address)),
                        _ => self.pair(file, lane, AtomicU64::from_ptr(address.cast())),
                    }
                }
            }
            Ok(())
        })
    }

    fn word(&self, file: File, lane: usize, word: &AtomicU32) {
        let value = self.values.first().map_or(0, |&from| file.read(from, lane));
        let before = match self.op {
            Atomic::Load => word.load(Relaxed),
            Atomic::Store => return word.store(value, Relaxed),
            Atomic::Exchange => word.swap(value, Relaxed),
            Atomic::Add => word.fetch_add(value, Relaxed),
            Atomic::Minimum => word.fetch_min(value, Relaxed),
            Atomic::Maximum => word.fetch_max(value, Relaxed),
            Atomic::Or => word.fetch_or(value, Relaxed),
        };
        if let Some(&to) = self.results.first() {
            file.write(to, lane, before);
        }
    }

    fn pair(&self, file: File, lane: usize, pair: &AtomicU64) {
        if let [first, second] = self.values[..] {
            let words: [u32; 2] = [file.read(first, lane), file.read(second, lane)];
            return pair.store(bytemuck::cast(words), Relaxed);
        }
        let words: [u32; 2] = bytemuck::cast(pair.load(Relaxed));
        self.results.iter().zip(words).for_each(|(&to, word)| file.write(to, lane, word));
    }
}
