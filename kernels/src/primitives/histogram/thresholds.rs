//! The edges of bins as ranks, which any device can compare exactly.

use super::Bins;
use crate::primitives::reduce::{Extreme, Ranking};
use crate::primitives::{Element, Kind, halves};
use crate::with_element;

/// Words at the start of the table, before the thresholds themselves.
pub(super) const HEADER_WORDS: usize = Ranking::WORDS + 14;

/// The bins that some element of their kind can fall in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thresholds {
    bins: Bins,
    /// The ranks of the least and the greatest element in any bin.
    ranks: [i64; 2],
    /// The bins of those two.
    reached: [u32; 2],
}

/// The elements of `T` in order, each one step after the last.
struct Steps<T> {
    ranking: Ranking,
    /// The first and the last that are not NaN.
    ends: [i128; 2],
    element: std::marker::PhantomData<T>,
}

impl<T: Element> Steps<T> {
    const SHIFT: usize = 64 - 8 * size_of::<T>();

    fn new() -> Self {
        let ranking = Ranking::new(T::KIND, Extreme::Minimum);
        let steps = Self { ranking, ends: [0; 2], element: std::marker::PhantomData };
        Self { ends: [f64::NEG_INFINITY, f64::INFINITY].map(|end| steps.near(end)), ..steps }
    }

    fn near(&self, value: f64) -> i128 {
        (self.ranking.rank((T::from_f64(value).bits() << Self::SHIFT) as i64) >> Self::SHIFT).into()
    }

    fn value(&self, step: i128) -> f64 {
        T::with_bits(self.ranking.element(Self::rank(step)) as u64 >> Self::SHIFT).to_f64()
    }

    fn rank(step: i128) -> i64 {
        (step as i64) << Self::SHIFT
    }

    /// The first step whose value is past `edge`, which may be the one after the last.
    fn first(&self, edge: f64, is_past: fn(&f64, &f64) -> bool) -> i128 {
        // Up to 2,049 of the largest integers convert to one `f64`.
        let reach = if T::KIND.is_float() {
            2
        } else {
            2 + (edge.abs() * f64::EPSILON).min(4096.0) as i128
        };
        let near = self.near(edge);
        let (mut low, mut high) =
            ((near - reach).max(self.ends[0]), (near + reach).min(self.ends[1] + 1));
        while low < high {
            let middle = low + (high - low) / 2;
            (low, high) = if is_past(&self.value(middle), &edge) {
                (low, middle)
            } else {
                (middle + 1, high)
            };
        }
        low
    }
}

impl Thresholds {
    /// `None` if no element can fall in any bin.
    pub fn new(bins: Bins) -> Option<Self> {
        with_element!(bins.kind, T => {
            let steps = Steps::<T>::new();
            let ends = [steps.first(bins.edge(0), f64::ge), steps.first(bins.edge(bins.count), f64::gt) - 1];
            (ends[0] <= ends[1]).then(|| {
                let reached = ends.map(|end| bins.find::<T>(steps.value(end)));
                Self { bins, ranks: ends.map(Steps::<T>::rank), reached }
            })
        })
    }

    /// How many bins can be reached.
    pub fn count(&self) -> u32 {
        self.reached[1] - self.reached[0] + 1
    }

    /// Bytes in the [`table`](Self::fill_table).
    pub fn table_bytes(&self) -> usize {
        4 * HEADER_WORDS + (self.count() as usize + 1) * self.bins.kind.bytes()
    }

    /// A header, and then for each of those bins and one more, how many steps its first element is
    /// above the least.
    pub fn fill_table(&self, table: &mut [u8]) {
        let (header, table) = table.split_at_mut(4 * HEADER_WORDS);
        header.copy_from_slice(bytemuck::bytes_of(&self.header()));
        with_element!(self.bins.kind, T => {
            let steps = Steps::<T>::new();
            let [least, greatest] = self.ranks.map(|rank| i128::from(rank >> Steps::<T>::SHIFT));
            let inner = (self.reached[0] + 1..=self.reached[1]).map(|bin| steps.first(self.bins.edge(bin), f64::ge));
            let firsts = [least].into_iter().chain(inner).chain([greatest + 1]);
            for (entry, first) in table.chunks_exact_mut(size_of::<T>()).zip(firsts) {
                entry.copy_from_slice(&(first - least).to_le_bytes()[..size_of::<T>()]);
            }
        });
    }

    fn header(&self) -> [u32; HEADER_WORDS] {
        let Self { bins, ranks: [least, greatest], reached } = *self;
        let ranking = Ranking::new(bins.kind, Extreme::Minimum);
        let shift = 64 - 8 * bins.kind.bytes();
        let value = with_element!(bins.kind, T => T::with_bits(ranking.element(least) as u64 >> shift).to_f64());
        // A kernel guesses (x * zoom - origin) * slope + start. For integers, x counts from the
        // least. The zoom is a power of two that keeps every step of that in range.
        let (zoom, origin) = match bins.kind {
            Kind::F32 | Kind::F64 => {
                let limit = if bins.kind == Kind::F32 { 100.0 } else { 1000.0 };
                let zoom = (-bins.step.log2().round().clamp(-limit, limit)).exp2();
                (zoom, value * zoom)
            }
            _ => (1.0, 0.0),
        };
        let start = (value - bins.edge(reached[0])) / bins.step;
        let real = |number: f64| {
            if bins.kind == Kind::F64 { number.bits() } else { (number as f32).bits() }
        };
        let [zoom, origin, slope, start] =
            [zoom, origin, 1.0 / (zoom * bins.step), start].map(real);
        let span = greatest.wrapping_sub(least) as u64 >> shift;
        let mut words = [0; HEADER_WORDS];
        let (first, rest) = words.split_at_mut(Ranking::WORDS);
        first.copy_from_slice(&ranking.words());
        let reached = u64::from(self.count()) << 32 | u64::from(reached[0]);
        rest.copy_from_slice(
            [least as u64, span, reached, zoom, origin, slope, start].map(halves).as_flattened(),
        );
        words
    }
}
