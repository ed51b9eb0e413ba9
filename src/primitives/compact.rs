//! Stable compaction.

use zekit_kernels::primitives::compact::native::{self, Flag, Source};
use zekit_kernels::primitives::compact::{self, Key, Payload};
use zekit_kernels::primitives::scan::Stage;
use zekit_kernels::primitives::{Element, Kind, Summand};

use super::pieces::{Piece, in_pieces};
use super::relay::Relay;
use super::scan::Tiles;
use crate::error::require;
use crate::workspace::{Array, Cost, Host, Input, Launcher, Operation, Output, Slice, Span};
use crate::{Result, Workspace};

/// A kernel reaches any place in the output with one 32-bit index of a word.
const MAX_WORDS: u64 = u32::MAX as u64;
/// Flags that a thread counts, and then reads again from its cache.
const CHUNK: usize = 1 << 15;

impl Workspace<'_> {
    /// Copies the values whose flags are not zero to the start of `kept`, in order, and counts them.
    ///
    /// `kept` must be as long as `values`, and under 16 GiB. The rest of it may hold anything after.
    pub fn compact<'a, T: Element, F: Flag>(
        &self,
        values: impl Into<Input<'a, T>>,
        flags: impl Into<Input<'a, F>>,
        kept: impl Into<Output<'a, T>>,
        count: impl Into<Output<'a, u64>>,
    ) -> Result<()> {
        let values = values.into();
        let (length, payload) =
            (values.len(), if T::KIND.is_wide() { Payload::Wide } else { Payload::Narrow });
        let (values, kept) = (values.read("values", length), kept.into().written("kept", length));
        self.keep(Compact::new::<F>(payload, length)?, values, flags.into(), kept, count.into())
    }

    /// As [`compact`](Self::compact), keeping the flags' own indices.
    pub fn compact_indices<'a, F: Flag>(
        &self,
        flags: impl Into<Input<'a, F>>,
        indices: impl Into<Output<'a, u32>>,
        count: impl Into<Output<'a, u64>>,
    ) -> Result<()> {
        let flags = flags.into();
        let (none, indices) = (
            Input::<u32>::empty().read("values", 0),
            indices.into().written("indices", flags.len()),
        );
        self.keep(
            Compact::new::<F>(Payload::Indices, flags.len())?,
            none,
            flags,
            indices,
            count.into(),
        )
    }

    fn keep<'a, F: Flag>(
        &self,
        job: Compact,
        values: Array<'a>,
        flags: Input<'a, F>,
        kept: Array<'a>,
        count: Output<'a, u64>,
    ) -> Result<()> {
        let flags = flags.read("flags", job.length);
        self.run(job, [values, flags, kept, count.written("count", 1)])
    }
}

struct Compact {
    payload: Payload,
    has_byte_flags: bool,
    length: usize,
}

impl Compact {
    fn new<F: Flag>(payload: Payload, length: usize) -> Result<Self> {
        let most = if payload == Payload::Wide { MAX_WORDS / 2 } else { MAX_WORDS };
        require!(
            length as u64 <= most,
            "a compaction takes at most {most} such elements, not {length}"
        );
        Ok(Self { payload, has_byte_flags: size_of::<F>() == 1, length })
    }

    fn cost_of(&self, length: usize) -> Cost {
        let each = if self.payload == Payload::Wide { 16.0 } else { 8.0 };
        Cost { bytes: each * length as f64, operations: 8.0 * length as f64, f64: false }
    }

    fn on_host<F: Flag>(
        &self,
        host: &Host<'_>,
        flags: &[F],
        values: Slice<'_>,
        kept: Slice<'_>,
    ) -> usize {
        match self.payload {
            Payload::Indices => keep_on_host::<F, u32>(host, flags, None, kept.write()),
            Payload::Narrow => {
                keep_on_host::<F, u32>(host, flags, Some(values.read()), kept.write())
            }
            Payload::Wide => keep_on_host::<F, u64>(host, flags, Some(values.read()), kept.write()),
        }
    }
}

fn keep_on_host<F: Flag, T: Summand + From<u32>>(
    host: &Host<'_>,
    flags: &[F],
    values: Option<&[T]>,
    kept: &mut [T],
) -> usize {
    let (level, relay) = (host.level(), Relay::new(kept));
    host.cores().for_each(
        0..host.threads(),
        flags.chunks(CHUNK).enumerate(),
        |_, (chunk, flags)| {
            let (count, first) = (native::count(level, flags), chunk * CHUNK);
            let kept =
                relay.take_turn(chunk, |free| free.split_off_mut(..count)).expect("all would fit");
            let source = values
                .map_or(Source::Counting((first as u32).into()), |it| Source::Values(&it[first..]));
            native::compact(level, flags, source, kept);
        },
    );
    flags.len() - relay.take_turn(flags.len().div_ceil(CHUNK), |free| free.len())
}

impl Operation<4> for Compact {
    fn cost(&self) -> Cost {
        self.cost_of(self.length)
    }

    fn native(
        &self,
        host: &mut Host<'_>,
        [values, flags, kept, count]: [Slice<'_>; 4],
    ) -> Result<()> {
        count.write::<u64>()[0] = match self.has_byte_flags {
            true => self.on_host::<u8>(host, flags.read(), values, kept),
            false => self.on_host::<u32>(host, flags.read(), values, kept),
        } as u64;
        Ok(())
    }

    fn launches(
        &self,
        launcher: &mut Launcher<'_>,
        [values, flags, kept, count]: [Span; 4],
    ) -> Result<()> {
        let Self { has_byte_flags, length, .. } = *self;
        if length == 0 {
            return launcher.fill(count, 0_u32);
        }
        let longer = if values.bytes() > flags.bytes() { values } else { flags };
        let tiles =
            Tiles::new(launcher, Kind::U32, longer, (values.bytes() + flags.bytes()) / length)?;
        let tile = tiles.size();
        let first = (tiles.count - 1) * tile as usize;
        let last = Piece {
            first_group: tiles.count - 1,
            groups: 1,
            first,
            length: (length - first) as u32,
        };
        // Kernels read whole words, so flags that end inside one are read from a longer copy.
        let is_ragged = !flags.bytes().is_multiple_of(4);
        let padded = is_ragged.then(|| launcher.scratch::<u8>(tile as usize)).transpose()?;
        padded.map(|padded| launcher.copy(last.of(flags), padded)).transpose()?;
        tiles.each_stage(launcher, |launcher, schedule| {
            let payload = (schedule.stage != Stage::Totals).then_some(self.payload);
            let kernel =
                launcher.kernel(Key { schedule, has_byte_flags, payload }, compact::kernel)?;
            let taken =
                payload.map_or(2, |payload| if payload == Payload::Indices { 4 } else { 5 });
            let launch = |launcher: &mut Launcher<'_>, piece: Piece, flags: Span| {
                let (buffers, [a, b]) =
                    ([tiles.slots, flags, count, kept, piece.of(values)], Tiles::words(piece));
                let words = [a, b, last.first_group as u32];
                launcher.launch(&kernel, piece.groups, &buffers[tiles.skipped()..taken], &words)
            };
            let unpadded = if is_ragged { last.first } else { length };
            in_pieces(
                launcher,
                (unpadded, tile),
                |length| self.cost_of(length),
                |launcher, piece| launch(launcher, piece, piece.of(flags)),
            )?;
            padded.map_or(Ok(()), |padded| launch(launcher, last, padded))
        })
    }
}
