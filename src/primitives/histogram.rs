//! Histograms with equal bins.

use std::ops::RangeInclusive;

use zekit_kernels::primitives::histogram::{self, Bins, DIRECT_SLOTS, Key, Thresholds};
use zekit_kernels::primitives::{Element, Kind};
use zekit_kernels::with_element;

use super::pieces::{GROUP_SIZE, group_size, in_pieces};
use crate::error::require;
use crate::workspace::{Cost, Host, Input, Launcher, Operation, Output, Slice, Span};
use crate::{Error, Result, Workspace, platform};

/// The most bins in a histogram.
pub const MAX_BINS: usize = 1 << 28;
/// Elements in one task of a thread.
const CHUNK: usize = 1 << 14;
/// Threads' own counts take at most this share of the values' size.
const SPARE_SHARE: usize = 32;
/// Counts in a pair of cache lines, which keep threads' counts apart.
const PADDING: usize = 16;
/// Groups for each compute unit, and the fewest and most [granules](Key::granule) for each of those.
const GROUPS_PER_UNIT: usize = 8;
const GRANULES: [usize; 2] = [2, 32];

impl Workspace<'_> {
    /// Counts `values` in equal bins over `range`, one for each element of `counts`, as NumPy's
    /// `histogram` does. A bin has its lower edge, and the last its upper one too. NaN and values
    /// outside are not counted.
    pub fn histogram<'a, T: Element>(
        &self,
        values: impl Into<Input<'a, T>>,
        range: RangeInclusive<f64>,
        counts: impl Into<Output<'a, u64>>,
    ) -> Result<()> {
        let (values, counts) = (values.into(), counts.into());
        let (length, count) = (values.len(), counts.len());
        let job = Histogram { bins: checked_bins(T::KIND, count, range)?, length };
        self.run(job, [values.read("values", length), counts.written("counts", count)])
    }
}

fn checked_bins(kind: Kind, count: usize, range: RangeInclusive<f64>) -> Result<Bins> {
    let (low, high) = range.into_inner();
    require!(
        (1..=MAX_BINS).contains(&count),
        "a histogram has from 1 to {MAX_BINS} bins, not {count}"
    );
    let largest = if kind == Kind::F32 { f32::MAX.into() } else { f64::MAX };
    require!(
        low.abs() <= largest && high.abs() <= largest && (high - low).is_finite(),
        "the range from {low:?} to {high:?} is not finite in the precision of its edges"
    );
    require!(low <= high, "the range from {low:?} to {high:?} ends below its start");
    Bins::new(kind, count as u32, [low, high]).ok_or_else(|| {
        Error::InvalidArgument(format!(
            "the range from {low:?} to {high:?} is too narrow for {count} bins whose edges all differ"
        ))
    })
}

struct Histogram {
    bins: Bins,
    length: usize,
}

impl Histogram {
    fn cost_of(&self, length: usize) -> Cost {
        let (kind, length) = (self.bins.kind, length as f64);
        Cost {
            bytes: kind.bytes() as f64 * length,
            operations: 48.0 * length,
            f64: kind == Kind::F64,
        }
    }

    fn on_host<T: Element>(
        &self,
        host: &mut Host<'_>,
        values: &[T],
        counts: &mut [u64],
    ) -> Result<()> {
        let (level, stride) = (host.level(), counts.len().next_multiple_of(PADDING));
        let helpers = (host.threads() - 1).min(size_of_val(values) / SPARE_SHARE / (8 * stride));
        let spare = host.scratch::<u64>(helpers * stride)?;
        spare.fill(0);
        counts.fill(0);
        let (mut first, mut others) = (Some(&mut *counts), spare.chunks_mut(stride));
        let workers = (0..helpers + 1)
            .map(|_| first.take().or_else(|| others.next()).expect("each has counts"));
        host.cores().for_each(workers, values.chunks(CHUNK), |counts, values| {
            self.bins.tally(level, values, counts)
        });
        for own in spare.chunks(stride) {
            counts.iter_mut().zip(own).for_each(|(count, own)| *count += own);
        }
        Ok(())
    }
}

fn table(thresholds: Thresholds) -> Result<Vec<u8>> {
    let mut table = platform::zeros(thresholds.table_bytes())?;
    thresholds.fill_table(&mut table);
    Ok(table)
}

impl Operation<2> for Histogram {
    fn cost(&self) -> Cost {
        self.cost_of(self.length)
    }

    fn native(&self, host: &mut Host<'_>, [values, counts]: [Slice<'_>; 2]) -> Result<()> {
        with_element!(self.bins.kind, T => self.on_host::<T>(host, values.read(), counts.write()))
    }

    fn launches(&self, launcher: &mut Launcher<'_>, [values, counts]: [Span; 2]) -> Result<()> {
        let first_count = u64::from(launcher.first_count());
        launcher.fill(counts, first_count)?;
        let Some(thresholds) = Thresholds::new(self.bins).filter(|_| self.length > 0) else {
            return Ok(());
        };
        let (kind, group_size) = (self.bins.kind.summand(), group_size(launcher, GROUP_SIZE));
        let key = Key { kind, group_size, is_sampled: thresholds.count() > DIRECT_SLOTS };
        let (kernel, table) =
            (launcher.kernel(key, histogram::kernel)?, launcher.table(thresholds, table)?);
        let groups = GROUPS_PER_UNIT * launcher.properties().compute_units.max(1) as usize;
        let granules =
            self.length.div_ceil(groups * key.granule() as usize).clamp(GRANULES[0], GRANULES[1]);
        let per_group = granules as u32 * key.granule();
        in_pieces(
            launcher,
            (self.length, per_group),
            |length| self.cost_of(length),
            |launcher, piece| {
                let may_carry = u32::try_from(first_count + self.length as u64).is_err();
                let words = [piece.length, per_group, may_carry.into()];
                launcher.launch(&kernel, piece.groups, &[piece.of(values), table, counts], &words)
            },
        )
    }
}
