//! Histograms with equal bins.
//!
//! A kernel guesses an element's bin in floating point, and corrects the guess from a table of
//! exact [`Thresholds`]. Each group counts in local memory first. When the bins do not all fit
//! there, the group keeps those that a sample of its elements fall in, so that crowded bins never
//! queue for the same word of the device's memory.

mod bins;
mod thresholds;

pub use bins::Bins;
use thresholds::HEADER_WORDS;
pub use thresholds::Thresholds;
use zekit_compiler::ir::{Kernel, Scope};
use zekit_compiler::number::{Number, Real};
use zekit_compiler::trace::{self, Float, Long, Memory, Val, Var};

use super::Kind;
use super::reduce::Ranking;
use super::traced::{Extent, Numbers, Stored, bit, share};
use crate::elementwise::decode;

/// Counters in a group's local memory, when it samples.
const SAMPLED_SLOTS: u32 = 1024;
/// The most bins that all fit there.
pub const DIRECT_SLOTS: u32 = 2048;
/// Quads that a work-item loads before it counts any.
const ROWS: u32 = 2;
/// The tag of a counter that is not in use.
const NO_BIN: u32 = u32::MAX;

/// All that a histogram's kernel depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    /// A [summand](Kind::summand).
    pub kind: Kind,
    /// Work-items in a group.
    pub group_size: u32,
    /// Whether there are more than [`DIRECT_SLOTS`] bins.
    pub is_sampled: bool,
}

impl Key {
    /// A group's share of the elements is a multiple of this.
    pub fn granule(self) -> u32 {
        self.group_size * ROWS * 4
    }
}

/// Adds to 64-bit counts. Takes the values, the table of [`Thresholds`] and the counts. Its words
/// are the piece's length, a group's share, and whether a count may pass 2³².
pub fn kernel(key: Key) -> Kernel {
    trace::kernel("histogram", key.group_size, || match key.kind {
        Kind::U32 | Kind::I32 | Kind::F32 => histogram::<Val<u32>, f32>(key),
        Kind::U64 | Kind::I64 => histogram::<Long, f32>(key),
        Kind::F64 => histogram::<Long, f64>(key),
    })
}

/// Finds the bins of elements whose bits are `N`, guessing in `T`.
struct Finder<N, T> {
    is_float: bool,
    table: Numbers<N>,
    ranking: Ranking<Long>,
    least: Long,
    span: N,
    first_bin: Val<u32>,
    bins: Val<u32>,
    line: [Val<T>; 4],
}

/// Whether `a` is below `b`, with neither signed.
fn is_below<N: Stored>(a: N, b: N) -> Val<bool> {
    let sign = N::decode(if N::WORDS == 1 { 0.into() } else { i64::MIN.into() });
    (a + sign).is_below(b + sign)
}

impl<N: Stored, T: Float> Finder<N, T> {
    fn new(kind: Kind, table: Numbers<N>) -> Self {
        let (header, mut places) = (Numbers::<Long>::over(table.words), 0..);
        let mut next = || header.load(places.next().expect("it is endless"));
        let ranking = Ranking::read(kind.is_wide(), &mut next);
        let (least, span, Long { low: first_bin, high: bins }) =
            (next(), N::decode(next()), next());
        let line = [(); 4].map(|()| decode(next()));
        Self { is_float: kind.is_float(), table, ranking, least, span, first_bin, bins, line }
    }

    /// Calls `found` with the bin of an element, counted from the first that can be reached.
    fn find(&self, element: N, exists: Val<bool>, found: impl FnOnce(Val<u32>)) {
        let bits = element.encode();
        let steps = N::decode(match N::WORDS {
            1 => Long::unsigned(
                self.ranking.rank(Long { low: 0.into(), high: bits.low }).high - self.least.high,
            ),
            _ => self.ranking.rank(bits) - self.least,
        });
        trace::when(exists & !is_below(self.span, steps), || {
            let [zoom, origin, slope, start] = self.line;
            let above = if self.is_float {
                decode::<T>(bits) * zoom - origin
            } else {
                roughly(steps.encode())
            };
            let guess =
                above.fma(slope, start).at_least(Real::of(0.0)).at_most(Real::of((1 << 30).into()));
            let bin = Var::new(guess.truncate().bitcast::<u32>().at_most(self.bins - 1));
            trace::repeat_while(|| {
                let at = bin.get();
                // After the last bin the table may have wrapped to zero.
                let first_of =
                    |bin: Val<u32>| self.table.load(bin + HEADER_WORDS as u32 / N::WORDS);
                let last = first_of(at + 1) - N::decode(1.into());
                let (up, down) = (is_below(last, steps), is_below(steps, first_of(at)));
                bin.set(at + bit(up) - bit(down));
                up | down
            });
            found(bin.get());
        });
    }
}

/// An unsigned number, to about the precision of `f32`.
fn roughly<T: Float>(Long { low, high }: Long) -> Val<T> {
    let word = |word: Val<u32>| {
        Val::<T>::from_signed(word >> 1).fma(Real::of(2.0), Real::from_signed(word & 1))
    };
    match high.known() {
        Some(0) => word(low),
        _ => word(high).fma(Real::of(2_f64.powi(32)), word(low)),
    }
}

fn histogram<N: Stored, T: Float>(key: Key) {
    trace::assume_short_indices();
    let Key { kind, group_size, is_sampled } = key;
    let (values, table) =
        (Numbers::<N>::buffer("values").streaming_if(is_sampled), Numbers::<N>::buffer("table"));
    let counts = Memory::<u32>::buffer("counts");
    let (length, per_group, may_carry) = (trace::word(), trace::word(), trace::word());
    let finder = Finder::<N, T>::new(kind, table);
    let start = trace::group_id() * per_group;
    let end = (start + per_group).at_most(length);

    let add_to_counts = |bin: Val<u32>, count: Val<u32>| {
        let low = (finder.first_bin + bin) * 2;
        trace::branch(
            may_carry.equals(0.into()),
            || _ = counts.atomic_add(low, count),
            || {
                let carries = (counts.atomic_add(low, count) + count).is_below(count);
                trace::when(carries, || _ = counts.atomic_add(low + 1, 1.into()));
            },
        );
    };
    let slots = if is_sampled { SAMPLED_SLOTS } else { DIRECT_SLOTS };
    let (own, tags) = (
        Memory::<u32>::local("own counts", slots),
        is_sampled.then(|| Memory::<u32>::local("tags", slots)),
    );
    // Groups hash differently, so two crowded bins share a counter in few of them.
    let multiplier = ((trace::group_id() + 1) * 0x9E37_79B9) | 1;
    let slot_of = |bin: Val<u32>| (bin * multiplier) >> (32 - slots.ilog2() as usize);
    share(slots, group_size, |slot| {
        own.store(slot, 0.into());
        tags.inspect(|tags| tags.store(slot, NO_BIN.into()));
    });
    trace::barrier(Scope::Group);
    if let Some(tags) = tags {
        // An odd stride keeps the sample from falling in step with a pattern in the data.
        let stride = (per_group / group_size - 1) | 1;
        let at = start + trace::local_id() * stride;
        let element = values.load_within(at, Extent::Below(end), N::zero());
        finder.find(element, at.is_below(end), |bin| _ = tags.atomic_min(slot_of(bin), bin));
        trace::barrier(Scope::Group);
    }

    let count = |bin: Val<u32>| match tags {
        None => _ = own.atomic_add(bin, 1.into()),
        Some(tags) => trace::branch(
            tags.load(slot_of(bin)).equals(bin),
            || _ = own.atomic_add(slot_of(bin), 1.into()),
            || add_to_counts(bin, 1.into()),
        ),
    };
    let whole = end - (end - start) % key.granule();
    trace::for_range(start + trace::local_id() * 4, whole, key.granule(), |at| {
        let quads: Vec<_> =
            (0..ROWS).map(|row| values.load_many::<4>(at + row * 4 * group_size)).collect();
        quads.into_iter().flatten().for_each(|element| finder.find(element, true.into(), count));
    });
    trace::for_range(whole + trace::local_id(), end, group_size, |at| {
        finder.find(values.load(at), true.into(), count);
    });

    trace::barrier(Scope::Group);
    share(slots, group_size, |slot| {
        let count = own.load(slot);
        let bin = tags.map_or(slot, |tags| tags.load(slot));
        trace::when(!count.equals(0.into()), || add_to_counts(bin, count));
    });
}
