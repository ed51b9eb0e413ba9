//! A [`Strategy`] at work on a problem: it sees the coordinates that are not fixed.

use std::sync::Arc;

use zekit_checkpoint::{Archive, Damage};
use zekit_compiler::simd::Level;
use zekit_compiler::trace::Float;
use zekit_strategies::{Allowance, Outcomes, Polish, Space, Strategy};

use super::{Arrivals, Round, Search};
use crate::optimize::Precision;
use crate::optimize::evaluate::Results;
use crate::optimize::problem::{Codec, Model};
use crate::options::Settings;
use crate::precision::with_float;
use crate::{Device, Error, Result, platform};

/// How to make a strategy from an algorithm's options.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub make: fn(&Space, &Settings) -> Box<dyn Strategy>,
    /// The most memory that it may come to need.
    pub bytes: fn(&Space, &Settings) -> u64,
    pub min_population: u32,
}

/// A search by `recipe`.
pub fn strategy(
    model: &Arc<Model>,
    precision: Precision,
    recipe: Recipe,
    settings: &Settings,
) -> Result<Box<dyn Search>> {
    with_float!(precision, T => {
        let frame = Frame::<T>::new(model, settings.seed())?;
        let starts = platform::collected(model.starts().flat_map(|point| frame.encode(point)))?;
        let space = frame.space_with(starts)?;
        let bytes = if model.free > 0 { (recipe.bytes)(&space, settings) } else { 0 };
        let settings = settings.clone();
        frame.start(bytes, move || (recipe.make)(&space, &settings))
    })
}

/// A local search from the values in `start`.
pub fn polish(
    model: &Arc<Model>,
    precision: Precision,
    seed: u64,
    start: &[f64],
) -> Result<Box<dyn Search>> {
    with_float!(precision, T => {
        let frame = Frame::<T>::new(model, seed)?;
        let space = frame.space_with(Vec::new())?;
        let start = platform::collected(frame.encode(start))?;
        let bytes = if model.free > 0 { Polish::bytes(&space) } else { 0 };
        frame.start(bytes, move || Box::new(Polish::new(&space, &start)))
    })
}

/// Evaluates the rows of values in `points` in f64.
pub fn given(model: &Arc<Model>, points: &[f64]) -> Result<Box<dyn Search>> {
    let frame = Frame::<f64>::new(model, 0)?;
    let rows = points.chunks(model.dimensions()).flat_map(|point| frame.encode(point));
    let rows = platform::collected(rows)?;
    frame.start(2 * size_of_val(&rows[..]) as u64, move || Box::new(Given(rows.clone(), false)))
}

/// A problem's free coordinates.
struct Frame<T> {
    codec: Codec<T>,
    /// Each one's place in a point.
    free: Vec<usize>,
    space: Space,
}

impl<T: Float> Frame<T> {
    fn new(model: &Model, seed: u64) -> Result<Self> {
        let (codec, precision) = (Codec::<T>::new(model)?, Precision::of::<T>());
        let places = 0..model.dimensions();
        let free = platform::collected(places.clone().filter(|&at| codec.axis(at).is_some()))?;
        let axes = platform::collected(places.filter_map(|at| codec.axis(at)))?;
        let [inequalities, equalities] = model.problem.constraints();
        let space = Space {
            axes,
            inequalities,
            equalities,
            tolerance: model.tolerance(precision),
            starts: Vec::new(),
            seed,
            is_single: precision == Precision::F32,
            level: Device::host()?.cores().map_or_else(Level::best, |cores| cores.level()),
        };
        Ok(Self { codec, free, space })
    }

    fn space_with(&self, starts: Vec<f64>) -> Result<Space> {
        Ok(Space {
            starts,
            axes: platform::collected(self.space.axes.iter().copied())?,
            ..self.space
        })
    }

    fn encode(&self, point: &[f64]) -> impl Iterator<Item = f64> {
        self.free.iter().map(|&at| self.codec.encode(at, point[at]).into())
    }

    /// Writes the values of rows of free coordinates. `row` has the fixed ones.
    fn decode(&self, proposals: &[f64], row: &mut [T], points: &mut [f64]) {
        let Self { codec, free, space } = self;
        let [lower, upper] = codec.bounds();
        space.level.run(
            #[inline(always)]
            || {
                for (place, point) in points.chunks_exact_mut(row.len()).enumerate() {
                    let proposal = &proposals[place * free.len()..][..free.len()];
                    if free.len() == row.len() {
                        for (((to, &from), &lower), &upper) in
                            row.iter_mut().zip(proposal).zip(lower).zip(upper)
                        {
                            *to = T::of(from).at_least(lower).at_most(upper);
                        }
                    } else {
                        free.iter()
                            .zip(proposal)
                            .for_each(|(&at, &from)| row[at] = codec.clamp(at, T::of(from)));
                    }
                    codec.decode(row, point);
                }
            },
        );
    }

    fn start(
        self,
        bytes: u64,
        make: impl Fn() -> Box<dyn Strategy> + Send + 'static,
    ) -> Result<Box<dyn Search>> {
        let limit = Device::host()?.properties().memory;
        if bytes > limit {
            return Err(Error::OutOfMemory(format!(
                "searching {} coordinates with these options needs {bytes} bytes, and the host has {limit}",
                self.free.len()
            )));
        }
        let is_fixed = self.free.is_empty();
        let make =
            Box::new(move || if is_fixed { Box::new(Given(Vec::new(), false)) } else { make() });
        let row = platform::copied(self.codec.bounds()[0])?;
        platform::require_memory(bytes)?;
        let (strategy, proposals) = (make(), Vec::new());
        Ok(Box::new(Planner { strategy, make, bytes, frame: self, proposals, row }))
    }
}

/// A search that only has some points evaluated, and whether it has. It is also that of a problem
/// whose coordinates are all fixed.
struct Given(Vec<f64>, bool);

impl Strategy for Given {
    fn propose(&mut self, _: Allowance, points: &mut Vec<f64>) {
        points.clone_from(&self.0);
    }

    fn select(&mut self, _: &[f64], _: Outcomes<'_>) {
        self.1 = true;
    }

    fn has_converged(&self) -> bool {
        self.1
    }

    fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        archive.flag("is_evaluated", &mut self.1)
    }
}

struct Planner<T> {
    frame: Frame<T>,
    make: Box<dyn Fn() -> Box<dyn Strategy> + Send>,
    strategy: Box<dyn Strategy>,
    /// The most that it needs. Strategies allocate as they go, and could not report that they cannot.
    bytes: u64,
    proposals: Vec<f64>,
    /// A whole point, which keeps its fixed coordinates.
    row: Vec<T>,
}

impl<T: Float> Planner<T> {
    fn count(&self) -> usize {
        self.proposals.len().checked_div(self.frame.free.len()).unwrap_or(1)
    }

    /// Asks for the strategy's memory again, if a first or a large batch may have taken from it.
    fn require_memory_for_round(&self) -> Result<()> {
        let numbers = self.proposals.len() + self.count() * self.frame.space.constraints();
        let is_small = (1..platform::LARGE_BYTES / size_of::<f64>()).contains(&numbers);
        if is_small { Ok(()) } else { platform::require_memory(self.bytes) }
    }
}

impl<T: Float> Search for Planner<T> {
    fn propose(&mut self, round: Round) -> Result<usize> {
        self.require_memory_for_round()?;
        self.strategy.propose(round.left, &mut self.proposals);
        Ok(self.count())
    }

    fn fetch(&mut self, first: usize, points: &mut [f64]) -> Result<()> {
        self.frame.decode(&self.proposals[first * self.frame.free.len()..], &mut self.row, points);
        Ok(())
    }

    fn elite(&mut self, _: u32, most: usize) -> Result<Vec<f64>> {
        platform::require_memory(self.bytes)?;
        let elite = self.strategy.elite(most);
        let count = elite.len().checked_div(self.frame.free.len()).unwrap_or(0);
        let mut points = platform::zeros(count * self.row.len())?;
        self.frame.decode(&elite, &mut self.row, &mut points);
        Ok(points)
    }

    fn admit(
        &mut self,
        _: Round,
        Arrivals { coordinates, results, record }: Arrivals<'_>,
    ) -> Result<()> {
        let rows = coordinates.chunks(self.row.len());
        let points = rows.flat_map(|row| self.frame.free.iter().map(|&at| row[at]));
        let points = platform::collected(points)?;
        platform::require_memory(self.bytes)?;
        self.strategy.admit(&points, results.outcomes(), record);
        Ok(())
    }

    fn select(&mut self, _: Round, results: &Results) -> Result<Option<usize>> {
        self.require_memory_for_round()?;
        self.strategy.select(&self.proposals, results.outcomes());
        Ok(None)
    }

    fn has_converged(&self) -> bool {
        self.strategy.has_converged()
    }

    fn restart(&mut self) {
        // The old one goes first, and so leaves room for the new.
        self.strategy = Box::new(Given(Vec::new(), false));
        self.strategy = (self.make)();
    }

    fn exchange(&mut self, archive: &mut Archive, _: Round, open: usize) -> Result<()> {
        // The archive has a copy of what the strategy holds.
        platform::require_memory(self.bytes.saturating_mul(2))?;
        self.strategy.exchange(archive)?;
        if open > 0 {
            archive.vector("open_batch", &mut self.proposals)?;
            let axes = self.frame.space.axes.iter().cycle();
            let is_inside = self.proposals.iter().zip(axes).all(|(&x, axis)| axis.clamp(x) == x);
            let is_whole = Some(self.proposals.len()) == open.checked_mul(self.frame.free.len());
            archive.require("open_batch", is_inside && is_whole && self.count() == open)?;
        }
        Ok(())
    }
}
