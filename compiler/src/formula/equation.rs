//! A model to fit: an equation that holds, but for noise, in every row of a table.

use std::sync::Arc;

use super::error::{FormulaError, Mistake};
use super::graph::Op;
use super::schedule::Schedule;
use super::{Symbol, limits, lower, meaning};
use crate::number::{Mask, Number};
use crate::trace::{Differentiable, Float, Team, Val};

/// Statements that end in `response = model`, where a column is one row's number. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Equation {
    schedule: Arc<Schedule>,
    lengths: Vec<u32>,
    /// The left side, as it was written.
    pub response: String,
    /// The places of the columns that the left side reads, in order.
    pub measured: Vec<usize>,
    /// The same for the right side.
    pub predictors: Vec<usize>,
}

impl Equation {
    /// Compiles `text`, for slopes by as many as `varied` of the parameters' values.
    pub fn compile(
        text: &str,
        parameters: &[Symbol],
        columns: &[&str],
        varied: usize,
    ) -> Result<Self, FormulaError> {
        let columns = columns.iter().map(|&name| Symbol { name: name.into(), length: 1 });
        let symbols: Vec<_> = parameters.iter().cloned().chain(columns).collect();
        let compile = || {
            let (nodes, [model, response], span) =
                meaning::build_equation(text, &symbols, parameters.len())?;
            let [predictors, measured] = [model, response].map(|side| {
                let symbol = |id| match nodes[id].op {
                    Op::Read(symbol) => Some(symbol),
                    _ => None,
                };
                let mut read: Vec<_> =
                    nodes.needed(&[side], None).into_iter().filter_map(symbol).collect();
                read.sort_unstable();
                read.dedup();
                read
            });
            if measured.first().is_none_or(|&symbol| symbol < parameters.len()) {
                let mistake = span.mistake("the left side must be made of data, and no parameter");
                return Err(mistake.help("write the model as in `y = a*exp(-b*x)`"));
            }
            let schedule = Schedule::new(Arc::new(nodes), vec![model, response])?;
            let copies = varied as u64 + 1;
            if schedule.body.size * copies > limits::DERIVED_SIZE
                || u64::from(schedule.private_elements) * copies > limits::DERIVED_ELEMENTS
            {
                let message = format!("the model is too large to have {varied} derivatives");
                return Err(Mistake::general(message).help("write repeated terms as a loop"));
            }
            let places = |symbols: Vec<usize>| {
                symbols.into_iter().filter_map(|it| it.checked_sub(parameters.len())).collect()
            };
            Ok(Self {
                schedule: Arc::new(schedule),
                lengths: symbols.iter().map(|symbol| symbol.length).collect(),
                response: text[span.start..span.end].into(),
                measured: places(measured),
                predictors: places(predictors),
            })
        };
        compile().map_err(|mistake: Box<Mistake>| mistake.render(text))
    }

    /// The function whose outputs are the model and the response. `places` says which input holds
    /// each of the parameters' values, and then each column. The first `varied` may have slopes.
    pub fn function<T: Float>(&self, places: &[usize], varied: usize) -> Differentiable<T> {
        let count = places.iter().max().map_or(0, |last| last + 1);
        Differentiable::new(count, varied, |inputs| {
            let mut read = |symbol: usize, at: Val<u32>| {
                let first: u32 = self.lengths[..symbol].iter().sum();
                let value = |element: u32| inputs[places[(first + element) as usize]];
                (1..self.lengths[symbol]).fold(value(0), |other, element| {
                    at.equals(element.into()).select(value(element), other)
                })
            };
            lower::lower(&self.schedule, Team::SOLO, &mut read, None)
        })
    }

    /// Roughly how many operations one row takes, without slopes.
    pub fn work(&self) -> f64 {
        self.schedule.work(1)
    }

    /// Roughly what a GPU's driver has to compile, in plain operations, without slopes.
    pub fn compile_work(&self) -> f64 {
        self.schedule.compile_work()
    }

    /// How many numbers one row keeps in private memory, without slopes.
    pub fn private_elements(&self) -> u32 {
        self.schedule.private_elements
    }
}
