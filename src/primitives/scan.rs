//! Prefix sums.

use zekit_kernels::primitives::scan::native::{self, CHUNK, Carry, Stretch};
use zekit_kernels::primitives::scan::{self, Key, Prefix, Schedule, Stage};
use zekit_kernels::primitives::{Element, Kind, Summand};
use zekit_kernels::with_summand;

use super::pieces::{self, GROUP_SIZE, Piece, in_pieces, is_streamed};
use super::relay::Relay;
use crate::workspace::{Cost, Host, Input, Launcher, Operation, Output, Slice, Span};
use crate::{Result, Workspace};

/// Results of so many bytes would only push everything else out of the CPU's caches.
const HUGE_BYTES: usize = 16 << 20;
/// How far ahead a thread on its own asks for memory.
const AHEAD_BYTES: usize = 2048;
/// With fewer chunks, threads spend more on summing them first than they save.
const FEWEST_SHARED_CHUNKS: usize = 3;
/// A GPU prefetches so far ahead for each compute unit, within this share of its cache.
const UNIT_AHEAD_BYTES: u32 = 64 << 10;
const CACHE_SHARE: u32 = 6;

impl Workspace<'_> {
    /// The running sums of `values`, which may be [in place](Output::in_place).
    ///
    /// Integers wrap. Floats are added in a fixed order that depends only on the index, so exclusive
    /// sums are the inclusive ones shifted, and both have the same bits on every device.
    pub fn scan<'a, T: Element>(
        &self,
        prefix: Prefix,
        values: impl Into<Input<'a, T>>,
        sums: impl Into<Output<'a, T>>,
    ) -> Result<()> {
        let values = values.into();
        let length = values.len();
        let arrays =
            [values.read("values", length).or_in_place_of(1), sums.into().written("sums", length)];
        self.run(Scan { kind: T::KIND.summand(), prefix, length }, arrays)
    }
}

struct Scan {
    kind: Kind,
    prefix: Prefix,
    length: usize,
}

impl Scan {
    fn cost_of(&self, length: usize) -> Cost {
        let (length, f64) = (length as f64, self.kind == Kind::F64);
        Cost { bytes: 2.0 * self.kind.bytes() as f64 * length, operations: 16.0 * length, f64 }
    }

    fn on_host<T: Summand>(&self, host: &Host<'_>, values: Option<&[T]>, sums: &mut [T]) {
        let (level, prefix, is_huge) = (host.level(), self.prefix, size_of_val(sums) >= HUGE_BYTES);
        let (start, threads) = (values.unwrap_or(sums).as_ptr().addr(), host.threads());
        if threads == 1 || sums.len() < FEWEST_SHARED_CHUNKS * CHUNK {
            let stretch = Stretch { values, sums, prefix, is_huge, upcoming: start + AHEAD_BYTES };
            return native::scan(level, stretch, Carry::default());
        }
        let relay = Relay::new(Carry::default());
        host.cores().for_each(
            0..threads,
            sums.chunks_mut(CHUNK).enumerate(),
            |_, (chunk, sums)| {
                let values = values.map(|values| &values[chunk * CHUNK..][..sums.len()]);
                let total = native::total(level, values.unwrap_or(sums));
                let carry = relay.take_turn(chunk, |carry| carry.pass_chunk(total));
                // Threads tend to keep their order, so this one's next chunk can be foreseen.
                let upcoming = start.wrapping_add((chunk + threads) * CHUNK * size_of::<T>());
                native::scan(level, Stretch { values, sums, prefix, is_huge, upcoming }, carry);
            },
        );
    }
}

impl Operation<2> for Scan {
    fn cost(&self) -> Cost {
        self.cost_of(self.length)
    }

    fn native(&self, host: &mut Host<'_>, [values, sums]: [Slice<'_>; 2]) -> Result<()> {
        with_summand!(self.kind, T => self.on_host::<T>(host, values.read_unless_in_place(), sums.write()));
        Ok(())
    }

    fn launches(&self, launcher: &mut Launcher<'_>, [values, sums]: [Span; 2]) -> Result<()> {
        let (kind, is_in_place) = (self.kind, values.shares_buffer(sums));
        let tiles = Tiles::new(launcher, kind, values, kind.bytes())?;
        tiles.each_stage(launcher, |launcher, schedule| {
            let prefix = (schedule.stage != Stage::Totals).then_some(self.prefix);
            let is_in_place = is_in_place || prefix.is_none();
            let kernel =
                launcher.kernel(Key { kind, schedule, prefix, is_in_place }, scan::kernel)?;
            in_pieces(
                launcher,
                (self.length, tiles.size()),
                |length| self.cost_of(length),
                |launcher, piece| {
                    let buffers = [tiles.slots, piece.of(values), piece.of(sums)];
                    let buffers = &buffers[tiles.skipped()..3 - usize::from(is_in_place)];
                    launcher.launch(&kernel, piece.groups, buffers, &Tiles::words(piece))
                },
            )
        })
    }
}

/// An array cut into tiles, each of which needs the sum of those before it.
pub(super) struct Tiles {
    kind: Kind,
    pub count: usize,
    pub slots: Span,
    schedule: Schedule,
}

impl Tiles {
    /// Tiles of `array`, whose totals are of `kind`. A group reads `bytes` for each element.
    pub fn new(launcher: &mut Launcher<'_>, kind: Kind, array: Span, bytes: usize) -> Result<Self> {
        // The more bytes that waiting groups hold, the less the waits matter. Any other device may
        // have few registers.
        let (group_size, tile) = match kind {
            _ if !launcher.may_wait() => (GROUP_SIZE, Schedule::FLOAT_TILE),
            Kind::U32 if bytes < 8 => (GROUP_SIZE / 2, 2 * Schedule::FLOAT_TILE),
            Kind::F32 => (GROUP_SIZE / 4, Schedule::FLOAT_TILE),
            _ => (GROUP_SIZE / 2, Schedule::FLOAT_TILE),
        };
        let (count, device) = (array.len().div_ceil(tile as usize), launcher.properties());
        let (stage, ahead) = match count {
            1 => (Stage::Alone, 0),
            _ if launcher.may_wait() => {
                let ahead =
                    (device.cache / CACHE_SHARE).min(device.compute_units * UNIT_AHEAD_BYTES);
                (Stage::Waiting, ahead / (tile * bytes as u32))
            }
            _ => (Stage::Merged, 0),
        };
        let schedule = Schedule {
            stage,
            group_size: pieces::group_size(launcher, group_size),
            tile,
            depth: Schedule::depth_for(count),
            is_streaming: is_streamed(launcher, array),
            ahead,
        };
        let slots = launcher.scratch::<u32>(Schedule::slot_words(kind, count))?;
        Ok(Self { kind, count, slots, schedule })
    }

    /// Elements in a tile.
    pub fn size(&self) -> u32 {
        self.schedule.tile
    }

    /// Has `pass` go over all the tiles once or twice, and readies the slots for it.
    pub fn each_stage(
        &self,
        launcher: &mut Launcher<'_>,
        mut pass: impl FnMut(&mut Launcher<'_>, Schedule) -> Result<()>,
    ) -> Result<()> {
        if self.schedule.stage == Stage::Waiting {
            launcher.fill(self.slots, 0_u32)?;
        } else if self.schedule.stage == Stage::Merged {
            pass(launcher, Schedule { stage: Stage::Totals, depth: 0, ..self.schedule })?;
            if Schedule::needs_merging(self.count) {
                let merge =
                    launcher.kernel((self.kind, self.schedule.group_size), scan::merge_kernel)?;
                launcher.launch(&merge, 1, &[self.slots], &[self.count as u32])?;
            }
        }
        pass(launcher, self.schedule)
    }

    /// How many of a launch's first buffers to leave out: a lone tile takes no slots.
    pub fn skipped(&self) -> usize {
        usize::from(self.schedule.stage == Stage::Alone)
    }

    /// A launch's first words.
    pub fn words(piece: Piece) -> [u32; 2] {
        [piece.length, piece.first_group as u32]
    }
}
