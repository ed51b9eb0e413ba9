//! Whole descents, one for each work-item: of many data sets, or of one from many points.
//!
//! Both kernels take the same arguments. The buffers are:
//!
//! - the [`Numbers`](super::Numbers);
//! - the columns that all items share, one after another;
//! - those that each has to itself, by the [`Layout`];
//! - a starting point for all, or for each;
//! - points to sample, of which only the parameters in [`Stage::Search`] are read; or, to refine
//!   [by row](Layout::ByRow), each number of a [`Descent`] for each item, so that it can go on later;
//! - the results: a [`Record`], or from a search a point, its cost and how often that was found,
//!   which is infinite once it is often [enough](Words::enough);
//! - a count, which grows by one for each record that is in doubt.

use zekit_compiler::ir::Kernel;
use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::trace::{self, Float, Memory, Val, Var};

use super::model::Traced;
use super::{Descent, Ending, Loss, Model, Record, Rules, Sums, TOTALS, pairs, summarize};

/// The interpreter adds this many rows to a sum in one step, in the same order.
const ROWS_AT_ONCE: u32 = 4;
/// Beside a model of this many operations the sums are slight, and not worth copies of its code.
const HEAVY_WORK: f64 = 400.0;
/// Costs that differ by less than this many negligible gains are of one minimum.
const ALIKE: f64 = 100.0;

/// How the columns that each item has to itself are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// By column, item and row, as callers have them.
    BySet,
    /// By column, row and item, for one whole group: what the interpreter loads fastest.
    ByRow,
}

/// What an item does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Descends from the best of some samples, and keeps the result if it beats the last.
    Search {
        /// The places of the parameters that are sampled.
        sampled: Vec<usize>,
        /// Whether each item has samples of its own.
        has_own_samples: bool,
    },
    /// Descends from the start, and sums up.
    Refine,
}

/// What a kernel is specialised on, besides the model.
#[derive(Clone, Debug)]
pub struct Shape {
    /// What it does.
    pub stage: Stage,
    /// Work-items in a group.
    pub group: u32,
    /// For each of the model's cells, whether each item has its own.
    pub is_own: Vec<bool>,
    /// How those are stored.
    pub layout: Layout,
}

/// A launch's words.
#[derive(Clone, Copy, Debug, Default)]
pub struct Words {
    /// How many items there are.
    pub items: u32,
    /// Rows in a set.
    pub rows: u32,
    /// From one item's start to the next one's, which is 0 if they share one.
    pub start_stride: u32,
    /// The most evaluations in a descent.
    pub limit: u32,
    /// How many of those an earlier launch has done, if this one goes on from it.
    pub done: u32,
    /// The first point to sample.
    pub first_sample: u32,
    /// How many an item samples. With none, it descends from its start.
    pub samples: u32,
    /// Whether the results are those of an earlier search.
    pub has_results: bool,
    /// An item that has then found its best minimum this often sits out the later searches.
    pub enough: u32,
}

impl Words {
    /// In the kernel's order.
    pub fn packed(self) -> [u32; 9] {
        let Self { items, rows, start_stride, limit, done, first_sample, samples, .. } = self;
        let (has_results, enough) = (self.has_results.into(), self.enough);
        [items, rows, start_stride, limit, done, first_sample, samples, has_results, enough]
    }
}

impl Stage {
    /// How many numbers an item's results are.
    pub fn width(&self, model: &Model) -> usize {
        match self {
            Self::Search { .. } => model.free + 2,
            Self::Refine => Record(model.free).width(),
        }
    }
}

/// The kernel.
pub fn kernel<T: Float>(model: &Model, shape: &Shape) -> Kernel {
    let name = if shape.stage == Stage::Refine { "fit_refine" } else { "fit_search" };
    trace::kernel(name, shape.group, || {
        let traced = model.traced::<T>();
        let [shared, own, starts, points, results] =
            ["shared", "own", "starts", "points", "results"].map(Memory::<T>::buffer);
        let doubts = Memory::<u32>::buffer("doubts");
        let [items, rows, start_stride, limit, done, first_sample, samples, has_results, enough] =
            [(); 9].map(|()| trace::word());
        let index = trace::group_id() * shape.group + trace::local_id();
        let rules = Rules {
            lower: traced.numbers.lower.clone(),
            upper: traced.numbers.upper.clone(),
            is_bounded: model.is_bounded,
            linear: model.linear.clone(),
            tolerance: traced.numbers.tolerance,
            rows: Real::from_signed(rows),
        };
        let item = Item { traced, shape, rules, shared, own, index, items, rows };
        let (size, first) = (model.free as u32, index * shape.stage.width(model) as u32);
        let store = |values: &[Val<T>]| {
            (0..).zip(values).for_each(|(at, &value): (u32, _)| results.store(first + at, value));
        };
        let is_real = index.is_below(items) | (shape.layout == Layout::ByRow);
        trace::when(is_real, || {
            let start: Vec<_> =
                (0..size).map(|at| starts.load(index * start_stride + at)).collect();
            let Stage::Search { sampled, has_own_samples } = &shape.stage else {
                let kept = (shape.layout == Layout::ByRow).then_some((&points, done));
                let record = item.refine(&start, limit, kept);
                let is_doubtful = record[Record(model.free).doubt()].is_above(Real::of(0.0));
                trace::when(is_doubtful, || _ = doubts.atomic_add(0, 1.into()));
                return store(&record);
            };
            let first_sample = first_sample + index * samples * u32::from(*has_own_samples);
            let [zero, one, infinity] = [0.0, 1.0, f64::INFINITY].map(Val::<T>::of);
            let is_first = has_results.equals(0.into());
            let known = [infinity, zero].map(Var::new);
            trace::when(!is_first, || {
                (size..).zip(&known).for_each(|(at, it)| it.set(results.load(first + at)));
            });
            let [least, finds] = known.map(|it| it.get());
            trace::when(finds.is_below(infinity), || {
                let start = item.scan(&start, samples, |sample| {
                    let (mut point, first) = (start.clone(), (first_sample + sample) * size);
                    sampled.iter().for_each(|&at| point[at] = points.load(first + at as u32));
                    point
                });
                let (Descent { point, sums, .. }, ..) = item.descend(&start, limit, None);
                let margin = item.rules.negligible(&point, &sums) * Val::<T>::of(ALIKE);
                let is_alike =
                    (sums.cost - least).abs().is_at_most(margin) & margin.is_below(infinity);
                let is_best = is_first | sums.cost.is_below(least);
                let finds = is_alike.select(finds + one, is_best.select(one, finds));
                let is_open = finds.is_below(Real::from_signed(enough));
                results.store(first + size + 1, is_open.select(finds, infinity));
                trace::when(is_best, || store(&[point, vec![sums.cost]].concat()));
            });
        });
    })
}

/// Variables that carry numbers round a loop.
struct Carried<T>(Vec<Var<T>>);

impl<T: Float> Carried<T> {
    fn new<'a>(numbers: impl IntoIterator<Item = &'a mut Val<T>>) -> Self {
        Self(numbers.into_iter().map(|number| Var::new(*number)).collect())
    }

    fn read<'a>(&self, numbers: impl IntoIterator<Item = &'a mut Val<T>>) {
        numbers.into_iter().zip(&self.0).for_each(|(number, variable)| *number = variable.get());
    }

    fn write<'a>(&self, numbers: impl IntoIterator<Item = &'a mut Val<T>>) {
        numbers.into_iter().zip(&self.0).for_each(|(number, variable)| variable.set(*number));
    }
}

/// Where descents are kept between launches, and how many evaluations they have had.
type Kept<'a, T> = Option<(&'a Memory<T>, Val<u32>)>;

struct Item<'a, T> {
    traced: Traced<'a, T>,
    shape: &'a Shape,
    rules: Rules<Val<T>>,
    shared: Memory<T>,
    own: Memory<T>,
    index: Val<u32>,
    items: Val<u32>,
    rows: Val<u32>,
}

impl<T: Float> Item<'_, T> {
    fn cells(&self, row: Val<u32>) -> Vec<Val<T>> {
        let (&Self { rows, index, items, .. }, mut counts) = (self, [0_u32; 2]);
        let cell = |&is_own: &bool| {
            let column = counts[usize::from(is_own)];
            counts[usize::from(is_own)] += 1;
            match self.shape.layout {
                _ if !is_own => self.shared.load(rows * column + row),
                Layout::BySet => self.own.load((items * column + index) * rows + row),
                Layout::ByRow => {
                    self.own.load((rows * column + row) * self.shape.group + trace::local_id())
                }
            }
        };
        self.shape.is_own.iter().map(cell).collect()
    }

    /// The sums at `point`, for the parameters at the places `wanted`.
    fn sums(&self, point: &[Val<T>], wanted: &[usize]) -> Sums<Val<T>> {
        let mut sums = Sums::zero(wanted.len());
        let carried = Carried::new(sums.numbers());
        let mut constants = vec![None; carried.0.len()];
        let mut add = |first: Val<u32>, count: u32| {
            let products = |at| self.products(point, &self.cells(first + at), wanted);
            let rows = Vec::from_iter((0..count).map(products));
            for (at, sum) in carried.0.iter().enumerate() {
                let (a, b) = rows[0][at];
                if a.known().and(b.known()).is_some() {
                    constants[at] = Some(a * b);
                    continue;
                }
                sum.set(rows.iter().map(|row| row[at]).fold(sum.get(), |sum, (a, b)| {
                    let is_plain = [a, b].iter().any(|it| it.known() == Some(T::of(1.0)));
                    if is_plain { sum + a * b } else { a.fma(b, sum) }
                }));
            }
        };
        let is_light = self.traced.model.equation.work() < HEAVY_WORK;
        let mut done = Val::from(0);
        if self.shape.layout == Layout::ByRow && is_light {
            done = self.rows - self.rows % ROWS_AT_ONCE;
            trace::for_range(0, done, ROWS_AT_ONCE, |row| add(row, ROWS_AT_ONCE));
        }
        trace::for_range(done, self.rows, 1, |row| add(row, 1));
        carried.read(sums.numbers());
        for (sum, constant) in sums.numbers().zip(constants) {
            *sum = constant.map_or(*sum, |term| term * self.rules.rows);
        }
        sums
    }

    /// The factors of what a row adds to each of the [`Sums::numbers`].
    fn products(
        &self,
        point: &[Val<T>],
        cells: &[Val<T>],
        wanted: &[usize],
    ) -> Vec<(Val<T>, Val<T>)> {
        let row = self.traced.row(point, cells, wanted);
        let cost = match self.traced.model.loss {
            Loss::Squares => (row.residual, row.residual),
            _ => (row.cost, Real::of(1.0)),
        };
        let pull = row.slopes.iter().map(|&slope| (slope, row.residual));
        let gram = pairs(wanted.len()).map(|(i, j)| (row.slopes[i], row.slopes[j]));
        [cost].into_iter().chain(pull).chain(gram).collect()
    }

    /// The best of `count` samples, each with its best linear parameters, or else `start`.
    fn scan(
        &self,
        start: &[Val<T>],
        count: Val<u32>,
        sample: impl FnOnce(Val<u32>) -> Vec<Val<T>>,
    ) -> Vec<Val<T>> {
        let (mut best, least) = (start.to_vec(), Var::<T>::new(Real::of(f64::INFINITY)));
        let carried = Carried::new(&mut best);
        trace::for_range(0, count, 1, |at| {
            let point = sample(at);
            let sums = self.sums(&point, &self.rules.linear);
            let (mut point, cost) = self.rules.project(&point, &sums);
            trace::when(sums.are_finite() & cost.is_below(least.get()), || {
                least.set(cost);
                carried.write(&mut point);
            });
        });
        carried.read(&mut best);
        best
    }

    /// The descent after at most `limit` evaluations, whether it is over, and how many it took.
    fn descend(
        &self,
        start: &[Val<T>],
        limit: Val<u32>,
        kept: Kept<T>,
    ) -> (Descent<Val<T>>, Val<bool>, Val<u32>) {
        let mut descent = Descent::new(start, &self.rules);
        let carried = Carried::new(descent.numbers());
        let [count, is_over] = [0_u32; 2].map(|zero| Var::new(zero.into()));
        let places = || (0..).map(|at: u32| trace::local_id() + at * self.shape.group);
        if let Some((memory, done)) = kept {
            count.set(done);
            trace::when(!done.equals(0.into()), || {
                carried.0.iter().zip(places()).for_each(|(it, at)| it.set(memory.load(at)));
            });
        }
        trace::repeat_while(|| {
            carried.read(descent.numbers());
            let sums = self.sums(&descent.trial, &Vec::from_iter(0..start.len()));
            let (ends, turns) = (descent.advance(sums, &self.rules), count.get() + 1);
            carried.write(descent.numbers());
            count.set(turns);
            is_over.set(ends.select(1.into(), 0.into()));
            !ends & turns.is_below(limit)
        });
        carried.read(descent.numbers());
        if let Some((memory, _)) = kept {
            descent.numbers().zip(places()).for_each(|(number, at)| memory.store(at, *number));
        }
        (descent, is_over.get().equals(1.into()), count.get())
    }

    fn refine(&self, start: &[Val<T>], limit: Val<u32>, kept: Kept<T>) -> Vec<Val<T>> {
        let (descent, is_over, evaluations) = self.descend(start, limit, kept);
        let (Traced { model, numbers, .. }, rows) = (&self.traced, self.rules.rows);
        let totals = model.plain_totals(descent.sums.cost, rows).unwrap_or_else(|| {
            let mut totals = [Real::of(0.0); TOTALS];
            let carried = Carried::new(&mut totals);
            trace::for_range(0, self.rows, 1, |row| {
                let terms = self.traced.totals(&descent.point, &self.cells(row));
                carried.0.iter().zip(terms).for_each(|(sum, term)| sum.set(sum.get() + term));
            });
            carried.read(&mut totals);
            totals
        });
        let (evaluations, is_absolute) = (Real::from_signed(evaluations), numbers.is_absolute);
        summarize(&descent, &self.rules, Ending { is_over, evaluations, totals, is_absolute })
    }
}
