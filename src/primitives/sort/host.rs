//! Gives the native sort its scratch.

use bytemuck::Pod;
use zekit_kernels::primitives::sort::Ranking;
use zekit_kernels::primitives::sort::native::{Bits, Items, Ranker};

use super::threads::{self, Sorter};
use crate::Result;
use crate::workspace::Host;

/// Keys that one task copies and numbers.
const CHUNK: usize = 1 << 15;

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
