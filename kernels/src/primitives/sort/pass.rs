//! One pass, which moves every item from one array to another in the order of one digit.
//!
//! A launch is for a *turn*, and the [plan](super::plan) says which pass that turn makes, if any.
//! Both kernels take the plan, their own bookkeeping, the keys and where they go, and the same two
//! for any values. Their words are the ranking's flip, the number of items and the turn.

use zekit_compiler::ir::{Kernel, Scope};
use zekit_compiler::number::{Mask, Number};
use zekit_compiler::trace::{self, Memory, Val, Var};

use super::DIGITS;
use super::key::{Column, Digits};
use super::survey::{Stretch, Turn};
use super::tile::{Tile, Tiling};

/// The most items that the kernels sort. It leaves a status room for its other meanings.
pub const MOST_ITEMS: u32 = (1 << 31) - (1 << 16);
/// What every status of [`sweep`] must hold before the first turn.
pub const STALE: u32 = u32::MAX;
/// Counts of other groups that are fetched at once.
const WINDOW: u32 = 4;

/// Says where an element goes, given its number among a work-item's own, its place and its words.
type Target<'a> = &'a dyn Fn(usize, Val<u32>, &[Val<u32>]) -> Val<u32>;

struct Pass {
    tiling: Tiling,
    tile: Tile,
    turn: Turn,
    books: Memory<u32>,
    keys: [Column; 2],
    values: Option<[Column; 2]>,
    digits: Digits,
    count: Val<u32>,
    /// For each digit, how far its items move from their places in the sorted tile.
    moves: Memory<u32>,
}

impl Pass {
    fn new(tiling: Tiling, books: &'static str) -> Self {
        let (plan, books) = (Memory::buffer("plan"), Memory::buffer(books));
        let keys = ["keys", "new_keys"].map(|name| Column::buffer(name, tiling.keys.words));
        let values = (tiling.value_words > 0)
            .then(|| ["values", "new_values"].map(|name| Column::buffer(name, tiling.value_words)));
        let (digits, count) = (Digits::new(tiling.keys), trace::word());
        let (turn, moves) = (Turn::new(plan, tiling.keys), Memory::local("moves", DIGITS));
        Self { tiling, tile: Tile::new(tiling), turn, books, keys, values, digits, count, moves }
    }

    /// Moves the tile that begins at `start`, once the counters are clear. For each digit that a
    /// work-item owns, `announce` is told the tile's count, and later `locate` says where they go.
    fn move_tile(
        &self,
        tile: Tile,
        start: Val<u32>,
        announce: impl Fn(Val<u32>, Val<u32>),
        locate: impl Fn(usize, Val<u32>, Val<u32>) -> Val<u32>,
    ) {
        let length = self.count - start;
        let digit_of = |key: &[Val<u32>]| self.digits.of(key, self.turn.pass);
        let keys = tile.load(self.keys[0], start, length, self.digits.last_key()).get();
        let digits: Vec<_> = keys.iter().map(|key| digit_of(key)).collect();
        let counts = tile.count(&digits);
        tile.owned.each(|own, digit| announce(digit, counts[own].get()));
        let starts = tile.lay_out(&counts);
        let (is_narrow, sources) = (self.tiling.is_narrow(), tile.sources());
        let places = tile.arrange(&keys, &digits, |item, place| {
            if let Some([from, _]) = self.values.filter(|_| is_narrow) {
                let value = from.load(start + sources[item].at_most(length - 1));
                tile.exchange(from.words).store(place + tile.first_value(), &value);
            }
        });
        let values = self.values.filter(|_| !is_narrow).map(|[from, to]| {
            (tile.load(from, start, length, vec![0.into(); from.words as usize]), to)
        });
        tile.owned.each(|own, digit| {
            self.moves.store(digit, locate(own, digit, counts[own].get()) - starts[own]);
        });
        trace::barrier(Scope::Group);

        // Neighbours now have the same digit, mostly, so their stores go to the same lines.
        let size = self.tiling.group_size;
        let target_of = |at: Val<u32>, key: &[Val<u32>]| self.moves.load(digit_of(key)) + at;
        if is_narrow {
            return trace::for_range(
                tile.id(),
                length.at_most(self.tiling.tile().into()),
                size,
                |at| {
                    let key = tile.exchange(self.keys[1].words).load(at);
                    let target = target_of(at, &key);
                    self.keys[1].store(target, &key);
                    if let Some([_, to]) = self.values {
                        to.store(target, &tile.exchange(to.words).load(at + tile.first_value()));
                    }
                },
            );
        }
        let sorted = || (0..self.tiling.items).map(|item| tile.id() + item * size);
        let targets: Vec<_> = sorted().map(Var::new).collect();
        let store = |to: Column, target: Target<'_>| {
            tile.guarded(length, |is_within| {
                for (item, at) in sorted().enumerate() {
                    let element = tile.exchange(to.words).load(at);
                    let target = target(item, at, &element);
                    trace::when(is_within(at), || to.store(target, &element));
                }
            });
        };
        store(self.keys[1], &|item, at, key| {
            let target = target_of(at, key);
            targets[item].set(target);
            target
        });
        if let Some((values, to)) = values {
            trace::barrier(Scope::Group);
            for (&place, value) in places.iter().zip(values.get()) {
                tile.exchange(to.words).store(place, &value);
            }
            trace::barrier(Scope::Group);
            store(to, &|item, _, _| targets[item].get());
        }
    }
}

/// A pass with a group for each tile, for a device with forward progress.
///
/// Its bookkeeping is a row of tickets, and for each tile a status for each digit. The top bit of a
/// status is the turn's parity, so what the last turn left is stale without being cleared. The rest
/// is the count up to and including that tile or, above [`MOST_ITEMS`], that tile's own.
pub fn sweep(tiling: Tiling) -> Kernel {
    trace::kernel("sort_sweep", tiling.group_size, || {
        let pass = Pass::new(tiling, "statuses");
        let (statuses, parity) = (pass.books, pass.turn.number << 31);
        let ticket = Memory::<u32>::local("ticket", 1);
        trace::when(pass.turn.is_needed, || {
            trace::when(trace::local_id().equals(0.into()), || {
                ticket.store(0, statuses.atomic_add(pass.turn.number, 1.into()) - STALE);
            });
            pass.tile.clear();
            trace::barrier(Scope::Group);
            let tile = ticket.load(0);
            let is_first = tile.equals(0.into());
            let publish = |digit: Val<u32>, status: Val<u32>| {
                statuses.atomic_store((tile + 1) * DIGITS + digit, status ^ parity);
            };
            let announce =
                |digit, count| publish(digit, is_first.select(count, count + MOST_ITEMS));
            pass.move_tile(pass.tile, tile * tiling.tile(), announce, |_, digit, count| {
                let (earlier, start) = (Var::new(Val::from(0)), pass.turn.start(digit));
                trace::when(!is_first, || {
                    earlier.set(look_back(tile, |row| {
                        statuses.atomic_load(row * DIGITS + digit) ^ parity
                    }));
                    publish(digit, earlier.get() + count);
                });
                start + earlier.get()
            });
        });
    })
}

/// Adds up statuses from `row` back to one that includes all before it, as row 1 always does.
fn look_back(row: Val<u32>, status: impl Fn(Val<u32>) -> Val<u32>) -> Val<u32> {
    let (next, sum) = (Var::new(row), Var::new(Val::from(0)));
    trace::repeat_while(|| {
        let row = next.get();
        let fetched: Vec<_> =
            (0..WINDOW).map(|back| status(row.at_least((back + 1).into()) - back)).collect();
        let (mut is_open, mut is_done) = (Val::from(true), Val::from(false));
        for status in fetched {
            let is_total = status.is_below(MOST_ITEMS.into());
            let counts = is_open & status.is_below((1 << 31).into());
            let count = is_total.select(status, status - MOST_ITEMS);
            sum.set(sum.get() + counts.select(count, 0.into()));
            next.set(next.get() - counts.select(Val::from(1), 0.into()));
            (is_open, is_done) = (counts & !is_total, is_done | counts & is_total);
        }
        !is_done
    });
    sum.get()
}

/// A pass with a group for each stretch of tiles, after [`count`](super::count) has counted their
/// digits. One more word is the length of a stretch.
pub fn scatter(tiling: Tiling) -> Kernel {
    trace::kernel("sort_scatter", tiling.group_size, || {
        let pass = Pass::new(tiling, "counts");
        let stretch = Stretch::new(pass.turn.is_needed.select(pass.count, 0.into()));
        let (group, next) = (trace::group_id(), pass.tile.owned.zeros());
        pass.tile.owned.each(|own, digit| {
            trace::when(pass.turn.is_needed, || {
                next[own].set(pass.turn.start(digit));
                trace::for_range(0, group, WINDOW, |first| {
                    let counts = (0..WINDOW).map(|step| {
                        let count = pass.books.load((first + step).at_most(group) * DIGITS + digit);
                        (first + step).is_below(group).select(count, 0.into())
                    });
                    next[own].set(counts.fold(next[own].get(), |sum, count| sum + count));
                });
            });
        });
        trace::for_range(stretch.start, stretch.end, tiling.tile(), |start| {
            let tile = pass.tile.in_loop(start);
            tile.clear();
            trace::barrier(Scope::Group);
            pass.move_tile(
                tile,
                start,
                |_, _| {},
                |own, _, count| {
                    let place = next[own].get();
                    next[own].set(place + count);
                    place
                },
            );
        });
    })
}
