//! Gives the native sort its scratch.

use bytemuck::Pod;
use zekit_kernels::primitives::sort::native::split::PerBucket;
use zekit_kernels::primitives::sort::native::{Bits, Items, Ranker, Worker, view};
use zekit_kernels::primitives::sort::{Order, Ranking};
use zekit_kernels::primitives::{Element, Kind};

use super::threads::{self, Sorter};
use crate::Result;
use crate::runtime::Cores;
use crate::workspace::Host;

/// Keys that one task copies and numbers.
const CHUNK: usize = 1 << 15;

/// Memory for many ascending sorts of pairs within one operation.
pub struct PairSorter<'a> {
    cores: &'a Cores,
    workers: &'a mut [Worker],
    tallies: &'a mut [PerBucket],
    spare: (&'a mut [u64], &'a mut [u32]),
}

impl<'a> PairSorter<'a> {
    /// For up to `count` keys of up to `key_bytes` each.
    pub fn new(host: &mut Host<'a>, count: usize, key_bytes: usize) -> Result<Self> {
        let (cores, threads) = (host.cores(), threads::threads(host.cores(), count));
        let (workers, tallies) = (host.scratch(threads)?, host.scratch(threads::stripes(threads))?);
        let spare = (host.scratch((count * key_bytes).div_ceil(8))?, host.scratch(count)?);
        Ok(Self { cores, workers, tallies, spare })
    }

    pub fn sort<K: Element>(&mut self, keys: &mut [K], values: &mut [u32]) {
        match K::KIND.is_wide() {
            false => self.sort_bits::<u32>(K::KIND, bytemuck::cast_slice_mut(keys), values),
            true => self.sort_bits::<u64>(K::KIND, bytemuck::cast_slice_mut(keys), values),
        }
    }

    fn sort_bits<K: Bits>(&mut self, kind: Kind, keys: &mut [K], values: &mut [u32]) {
        let (cores, count) = (self.cores, keys.len());
        let ranker = Ranker::new(Ranking::new(kind, Order::Ascending), cores.level());
        let spare = Items { keys: view(self.spare.0, count), values: &mut self.spare.1[..count] };
        let workers = &mut self.workers[..threads::threads(cores, count)];
        Sorter { cores, ranker, workers, tallies: self.tallies }
            .sort(Items { keys, values }, spare);
    }
}

pub fn sort<K: Bits, V: Pod + Send + Sync>(
    host: &mut Host<'_>,
    ranking: Ranking,
    keys: &mut [K],
    values: &mut [V],
) -> Result<()> {
    let (cores, count) = (host.cores(), keys.len());
    let threads = threads::threads(cores, count);
    let (workers, tallies) = (host.scratch(threads)?, host.scratch(threads::stripes(threads))?);
    let spare_values = match size_of::<V>() {
        // A vector of these owns no memory.
        0 => vec![V::zeroed(); count].leak(),
        _ => host.scratch(count)?,
    };
    let spare = Items { keys: host.scratch(count)?, values: spare_values };
    let mut sorter = Sorter { cores, ranker: Ranker::new(ranking, host.level()), workers, tallies };
    sorter.sort(Items { keys, values }, spare);
    Ok(())
}

pub fn argsort<K: Bits, I: Bits>(
    host: &mut Host<'_>,
    ranking: Ranking,
    keys: &[K],
    indices: &mut [I],
) -> Result<()> {
    let (cores, copy) = (host.cores(), host.scratch::<K>(keys.len())?);
    let chunks = keys.chunks(CHUNK).zip(copy.chunks_mut(CHUNK)).zip(indices.chunks_mut(CHUNK));
    let workers = 0..threads::threads(cores, keys.len());
    cores.for_each(workers, chunks.enumerate(), |_, (chunk, ((keys, copy), indices))| {
        copy.copy_from_slice(keys);
        for (place, index) in indices.iter_mut().enumerate() {
            *index = I::truncate((chunk * CHUNK + place) as u64);
        }
    });
    sort(host, ranking, copy, indices)
}
