//! How a group scans one tile, and how tiles learn what came before them.
//!
//! Each work-item holds *quads* of four neighbours, so that loads and stores are wide and coalesced.
//! Only the quads' totals go through local memory.
//!
//! Tiles meet in a Fenwick tree of radix 16. A tile's *slot* holds the total of the largest block of
//! tiles that ends with it. A tile needs at most 15 slots at each level, and its own slot depends
//! only on lower levels. So the order of adding is fixed, and when groups wait for each other no
//! chain of waits is longer than the tree is deep.

use zekit_compiler::ir::{Kernel, Scope};
use zekit_compiler::number::{Integer, Mask, Number, Word};
use zekit_compiler::trace::{self, Long, LongVar, Memory, Val};

use crate::primitives::Kind;
use crate::primitives::traced::{Numbers, Stored, alone, share, with_stored};

const RADIX: u32 = super::RADIX as u32;
const DIGIT_BITS: u32 = RADIX.ilog2();
/// Elements in a block of runs.
const BLOCK: u32 = RADIX * RADIX;
/// Levels of the tree that most arrays need at most, and that any does.
const DEPTHS: [u32; 2] = [4, 8];
/// What one prefetch brings.
const LINE_BYTES: u32 = 128;
/// Words before the first slot. The first counts tickets.
const HEADER: u32 = 4;

/// A kernel's part in scanning an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// There is only one tile.
    Alone,
    /// Each group waits for the slots that it needs, which must start as zeros.
    Waiting,
    /// Each group leaves its total in its slot, and no more. [`merge_kernel`] comes next.
    Totals,
    /// The slots are ready.
    Merged,
}

/// How the groups of a launch work. It changes no result.
///
/// A kernel's first buffer is the slots, unless it is [alone](Stage::Alone). Its first words are
/// the length of its piece, and the number of the piece's first tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schedule {
    /// What the kernel does.
    pub stage: Stage,
    /// Work-items in a group: a power of two.
    pub group_size: u32,
    /// Elements in a tile: a power of two from 1,024 up, and for floats [`FLOAT_TILE`](Self::FLOAT_TILE).
    pub tile: u32,
    /// Levels of the tree.
    pub depth: u32,
    /// Whether the arrays are too large to stay in the cache.
    pub is_streaming: bool,
    /// How many tiles ahead to prefetch, or 0.
    pub ahead: u32,
}

impl Schedule {
    /// A block of blocks of runs.
    pub const FLOAT_TILE: u32 = RADIX * BLOCK;

    /// The depth for so many tiles.
    pub fn depth_for(tiles: usize) -> u32 {
        match tiles {
            0 | 1 => 0,
            _ => DEPTHS[usize::from(tiles > 1 << (DIGIT_BITS * DEPTHS[0]))],
        }
    }

    /// Whether any of so many tiles needs a slot that is more than one tile's total.
    pub fn needs_merging(tiles: usize) -> bool {
        tiles > RADIX as usize
    }

    /// Words in the slots of so many tiles.
    pub fn slot_words(kind: Kind, tiles: usize) -> usize {
        HEADER as usize + tiles * kind.bytes() / 2
    }
}

/// Each word of a slot is paired with a flag that says that it is there.
#[derive(Clone, Copy)]
struct Slots {
    words: Memory<u32>,
    is_shared: bool,
}

impl Slots {
    fn place<N: Stored>(tile: Val<u32>, word: u32) -> Val<u32> {
        tile * (2 * N::WORDS) + (HEADER + 2 * word)
    }

    fn get<N: Stored>(self, tile: Val<u32>) -> N {
        let word = |word| {
            let place = Self::place::<N>(tile, word);
            if word >= N::WORDS {
                return 0.into();
            }
            if !self.is_shared {
                return self.words.load(place);
            }
            let value = trace::Var::new(0.into());
            trace::repeat_while(|| {
                let [bits, flag] = self.words.atomic_load_pair(place);
                value.set(bits);
                flag.equals(0.into())
            });
            value.get()
        };
        N::decode(Long { low: word(0), high: word(1) })
    }

    fn set<N: Stored>(self, tile: Val<u32>, total: N) {
        let Long { low, high } = total.encode();
        for (word, bits) in (0..N::WORDS).zip([low, high]) {
            match self.is_shared {
                true => {
                    self.words.atomic_store_pair(Self::place::<N>(tile, word), [bits, 1.into()])
                }
                false => self.words.store(Self::place::<N>(tile, word), bits),
            }
        }
    }
}

/// The tile that ends block number `block` of `level`.
fn last_tile(block: Val<u32>, level: Val<u32>) -> Val<u32> {
    (block + 1).shift_left(level * DIGIT_BITS) - 1
}

/// Turns tiles' totals into slots, as one group. It takes the slots and the number of tiles.
pub fn merge_kernel((kind, group_size): (Kind, u32)) -> Kernel {
    trace::kernel("merge_tiles", group_size, || with_stored!(kind, N => merge::<N>(group_size)))
}

fn merge<N: Stored>(group_size: u32) {
    let (slots, tiles) =
        (Slots { words: Memory::buffer("slots"), is_shared: false }, trace::word());
    trace::for_range(0, DEPTHS[1] - 1, 1, |level| {
        let parents = tiles.shift_right((level + 1) * DIGIT_BITS);
        trace::for_range(trace::local_id(), parents, group_size, |parent| {
            let parts = (0..RADIX).map(|part| slots.get(last_tile(parent * RADIX + part, level)));
            slots.set(last_tile(parent, level + 1), add_up::<N>(parts));
        });
        trace::barrier(Scope::Group);
    });
}

fn add_up<N: Stored>(parts: impl IntoIterator<Item = N>) -> N {
    parts.into_iter().fold(N::zero(), |sum, part| sum + part)
}

/// The inclusive sums of four.
pub fn by_halves<N: Stored>([a, b, c, d]: [N; 4]) -> [N; 4] {
    [a, a + b, c + (a + b), (c + d) + (a + b)]
}

/// Replaces `count` totals from `first` by their offsets, and gives their total.
fn to_offsets<N: Stored>(totals: Numbers<N>, first: Val<u32>, count: u32) -> N {
    let quads: Vec<_> =
        (0..count).step_by(4).map(|at| (at, totals.load_many::<4>(first + at))).collect();
    let mut sum = N::zero();
    for (at, quad) in quads {
        let step = |total| {
            let next = sum + total;
            std::mem::replace(&mut sum, next)
        };
        totals.store_many(first + at, quad.map(step));
    }
    sum
}

/// One group's part of an array.
pub struct Tile<N> {
    /// How many elements the launch's piece has.
    pub length: Val<u32>,
    schedule: Schedule,
    slots: Option<Slots>,
    /// Its place in the whole array.
    number: Val<u32>,
    /// Its first element, in the piece.
    start: Val<u32>,
    /// The total of each quad.
    quads: Numbers<N>,
    /// The total of each run, and later its offset.
    runs: Numbers<N>,
    /// Likewise for blocks.
    blocks: Numbers<N>,
    /// The slots that it needs, 16 places for each level, and then each level's offset.
    tree: Numbers<N>,
}

impl<N: Stored> Tile<N> {
    /// Declares the kernel's first arguments, and finds which tile is this group's.
    pub fn take(schedule: Schedule) -> Self {
        let Schedule { stage, tile, depth, .. } = schedule;
        assert!(!N::IS_FLOAT || tile == Schedule::FLOAT_TILE);
        let slots = || Slots { words: Memory::buffer("slots"), is_shared: stage == Stage::Waiting };
        let slots = (stage != Stage::Alone).then(slots);
        let (length, first) = (trace::word(), trace::word());
        let number = match slots {
            // Numbered as they start, groups wait only for groups that are running.
            Some(Slots { words, is_shared: true }) => {
                let ticket = Memory::<u32>::local("ticket", 1);
                alone(|| ticket.store(0, words.atomic_add(0, 1.into())));
                trace::barrier(Scope::Group);
                ticket.load(0)
            }
            _ => first + trace::group_id(),
        };
        Self {
            length,
            schedule,
            slots,
            number,
            start: (number - first) * tile,
            quads: Numbers::local("quads", tile / 4),
            runs: Numbers::local("runs", tile / RADIX),
            blocks: Numbers::local("blocks", tile / BLOCK),
            tree: Numbers::local("tree", depth.max(1) * (RADIX + 1)),
        }
    }

    /// Its place in the whole array.
    pub fn number(&self) -> Val<u32> {
        self.number
    }

    /// Where it ends in the piece, if it is whole.
    pub fn end(&self) -> Val<u32> {
        self.start + self.schedule.tile
    }

    /// Where each of this work-item's quads starts in the piece, row by row.
    pub fn quads(&self) -> impl Iterator<Item = Val<u32>> + use<N> {
        let (first, Schedule { tile, group_size, .. }) =
            (self.start + trace::local_id() * 4, self.schedule);
        (0..tile).step_by(4 * group_size as usize).map(move |at| first + at)
    }

    /// Declares the kernel's next buffer, which it goes through once.
    pub fn buffer<M: Stored>(&self, name: &'static str) -> Numbers<M> {
        Numbers::buffer(name).streaming_if(self.schedule.is_streaming)
    }

    /// Asks for the part of `array`, whose elements have `bytes` bytes, that a later tile will read.
    ///
    /// Groups that wait for each other fall into step, and would leave the memory idle meanwhile.
    pub fn prefetch(&self, array: Memory<u32>, bytes: u32) {
        let Schedule { tile, group_size, ahead, .. } = self.schedule;
        let later = self.start + ahead * tile;
        trace::when(Val::from(ahead > 0) & (later + tile).is_at_most(self.length), || {
            share(tile * bytes / LINE_BYTES, group_size, |line| {
                array.prefetch(later / 4 * bytes + line * (LINE_BYTES / 4));
            });
        });
    }

    /// Works out every offset from the totals of this work-item's quads. All must call it.
    pub fn scan(&self, totals: impl Iterator<Item = N>) {
        let Schedule { stage, group_size, tile, depth, .. } = self.schedule;
        for (row, total) in (0..).zip(totals) {
            self.quads.store(trace::local_id() + row * group_size, total);
        }
        trace::barrier(Scope::Group);
        share(tile / RADIX, group_size, |run| {
            self.runs.store(run, by_halves(self.quads.load_many(run * 4))[3]);
        });
        trace::barrier(Scope::Group);
        share(tile / BLOCK, group_size, |block| {
            self.blocks.store(block, to_offsets(self.runs, block * RADIX, RADIX));
        });
        // How many levels of blocks end with this tile. Its slot needs only those.
        let ended = match stage {
            Stage::Waiting => (!self.number).trailing_zeros() / DIGIT_BITS,
            _ => 0.into(),
        };
        if stage == Stage::Waiting {
            self.fetch(|level| level.is_below(ended));
        }
        trace::barrier(Scope::Group);
        alone(|| {
            let total = to_offsets(self.blocks, 0.into(), tile / BLOCK);
            let (Stage::Waiting | Stage::Totals, Some(slots)) = (stage, self.slots) else { return };
            let total = LongVar::new(total.encode());
            trace::for_range(0, ended, 1, |level| {
                total.set((self.add_level(level) + N::decode(total.get())).encode());
            });
            slots.set(self.number, N::decode(total.get()));
        });
        if matches!(stage, Stage::Waiting | Stage::Merged) {
            self.fetch(|level| level.is_at_least(ended));
            trace::barrier(Scope::Group);
            share(depth, group_size, |level| {
                self.tree.store(level + depth * RADIX, self.add_level(level));
            });
        }
        trace::barrier(Scope::Group);
    }

    /// For some levels, copies the slots of the blocks before this tile's. Zeros fill the rest.
    fn fetch(&self, is_wanted: impl Fn(Val<u32>) -> Val<bool>) {
        let slots = self.slots.expect("there are other tiles");
        share(self.schedule.depth * RADIX, self.schedule.group_size, |place| {
            let (level, part) = (place / RADIX, place % RADIX);
            let own = self.number.shift_right(level * DIGIT_BITS);
            trace::when(is_wanted(level), || {
                let earlier = last_tile((own & !(RADIX - 1)) + part, level);
                trace::branch(
                    part.is_below(own % RADIX),
                    || self.tree.store(place, slots.get(earlier)),
                    || self.tree.store(place, N::zero()),
                );
            });
        });
    }

    fn add_level(&self, level: Val<u32>) -> N {
        add_up(self.tree.load_many::<{ RADIX as usize }>(level * RADIX))
    }

    /// After [`scan`](Self::scan), what to add to the whole tile, in order.
    pub fn offsets(&self) -> Vec<N> {
        let depth = self.schedule.depth;
        merged((0..depth).map(|level| self.tree.load(depth * RADIX + level)))
    }

    /// What to add to the sums within one of this work-item's quads, in order, given the tile's
    /// [`offsets`](Self::offsets).
    pub fn offsets_of_quad(&self, row: u32, outer: &[N]) -> Vec<N> {
        let (own, first) = (trace::local_id(), row * self.schedule.group_size);
        let [a, b, c, _] = self.quads.load_many((own & !3) + first);
        let has = |bit: u32| !(own & bit).equals(0.into());
        let inner = [
            has(1).select(has(2).select(c, a), N::zero()),
            has(2).select(a + b, N::zero()),
            self.runs.load(own / 4 + first / 4),
            self.blocks.load(own / (BLOCK / 4) + first / (BLOCK / 4)),
        ];
        merged(inner.into_iter().chain(outer.iter().copied()))
    }
}

/// Integers can be added beforehand.
fn merged<N: Stored>(offsets: impl Iterator<Item = N>) -> Vec<N> {
    if N::IS_FLOAT { offsets.collect() } else { vec![add_up(offsets)] }
}
