//! Stable compaction: a scan of the flags gives each kept element its place.

pub mod native;

use zekit_compiler::ir::Kernel;
use zekit_compiler::number::{Number, Word};
use zekit_compiler::trace::{self, Long, Val, Var};

use super::scan::{Schedule, Tile};
use super::traced::{Extent, Numbers, Stored, bit};

/// What is kept where a flag is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Payload {
    /// The flag's index, as a `u32`.
    Indices,
    /// Values of four bytes.
    Narrow,
    /// Values of eight.
    Wide,
}

/// All that a compaction's kernel depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    /// How the groups work.
    pub schedule: Schedule,
    /// Whether flags are bytes rather than words. The word that holds the last must be readable.
    pub has_byte_flags: bool,
    /// What to store, or `None` in [`Stage::Totals`](super::scan::Stage::Totals).
    pub payload: Option<Payload>,
}

/// Takes the [arguments of a tile](Schedule) and the flags, and the number of the last tile. With
/// a payload it also takes the count, all of the output, and the values if there are any.
pub fn kernel(key: Key) -> Kernel {
    trace::kernel("compact", key.schedule.group_size, || match key.payload {
        Some(Payload::Wide) => compact::<Long>(key),
        _ => compact::<Val<u32>>(key),
    })
}

fn compact<N: Stored>(Key { schedule, has_byte_flags, payload }: Key) {
    let tile = Tile::<Val<u32>>::take(schedule);
    let (flags, last_tile) = (tile.buffer::<Val<u32>>("flags"), trace::word());
    // A bit for each of a quad's flags.
    let masks: Vec<_> = tile.quads().map(|_| Var::new(Val::from(0))).collect();
    Extent::either(tile.end(), tile.length, |extent| {
        for (at, mask) in tile.quads().zip(&masks) {
            let quad = if has_byte_flags {
                let words = match extent {
                    Extent::Below(length) => Extent::Below(length.div_ceil(4)),
                    whole => whole,
                };
                let word = flags.load_within(at / 4, words, 0.into());
                [0, 8, 16, 24].map(|shift| word & 0xff << shift)
            } else {
                flags.load_quad(at, extent, 0.into())
            };
            let is_set = |next: u32| !quad[next as usize].equals(0.into()) & extent.has(at + next);
            mask.set((0..4).fold(0.into(), |mask, next| mask | bit(is_set(next)) << next as usize));
        }
    });
    let masks: Vec<_> = masks.into_iter().map(Var::get).collect();
    let totals = masks.iter().map(|mask| mask.count_ones());
    let Some(payload) = payload else { return tile.scan(totals) };
    let (count, kept) = (Numbers::<Long>::buffer("count"), tile.buffer::<N>("kept"));
    let values = (payload != Payload::Indices).then(|| tile.buffer::<N>("values"));
    tile.prefetch(flags.words, if has_byte_flags { 1 } else { 4 });
    values.inspect(|values| tile.prefetch(values.words, 4 * N::WORDS));
    tile.scan(totals);
    let outer = tile.offsets();
    let place_of = |row| tile.offsets_of_quad(row, &outer)[0];
    // From an index in the piece to one in the whole array.
    let shift = (tile.number() + 1) * schedule.tile - tile.end();
    Extent::either(tile.end(), tile.length, |extent| {
        let load = |at: Val<u32>| match values {
            Some(values) => values.load_quad(at, extent, N::zero()),
            None => [0, 1, 2, 3].map(|next| N::decode(Long::unsigned(at + shift + next))),
        };
        let quads: Vec<_> = tile.quads().map(load).collect();
        for (row, (quad, &mask)) in (0..).zip(quads.into_iter().zip(&masks)) {
            let mut place = place_of(row);
            for (next, value) in quad.into_iter().enumerate() {
                let flag = mask >> next & 1;
                trace::when(flag.equals(1.into()), || kept.store(place, value));
                place = place + flag;
            }
        }
    });
    let is_last_item = trace::local_id().equals((schedule.group_size - 1).into());
    trace::when(is_last_item & tile.number().equals(last_tile), || {
        let row = masks.len() - 1;
        count.store(0, Long::unsigned(place_of(row as u32) + masks[row].count_ones()));
    });
}
