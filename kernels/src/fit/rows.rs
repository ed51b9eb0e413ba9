//! A tile of one set's rows, with a work-item for each. Only the host's interpreter runs these.

use zekit_compiler::ir::Kernel;
use zekit_compiler::trace::{self, Memory};

use super::{Model, TOTALS};

/// What is written for each row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terms {
    /// A weighted linear problem's slopes and residual, and then the cost.
    Slopes,
    /// Its share of the [`TOTALS`].
    Totals,
    /// The model, and the response.
    Sides,
}

impl Terms {
    /// How many there are.
    pub fn count(self, model: &Model) -> usize {
        match self {
            Self::Slopes => model.free + 2,
            Self::Totals => TOTALS,
            Self::Sides => 2,
        }
    }
}

/// Takes the [`Numbers`](super::Numbers), a point, each of the model's cells for `tile` rows, and
/// room for as many of each term.
pub fn kernel(model: &Model, terms: Terms, tile: u32) -> Kernel {
    trace::kernel("fit_rows", tile, || {
        let (traced, point) = (model.traced::<f64>(), Memory::buffer("point"));
        let point: Vec<_> = (0..model.free as u32).map(|at| point.load(at)).collect();
        let lane = trace::local_id();
        let cells: Vec<_> =
            (0..model.cells()).map(|_| Memory::buffer("cells").load(lane)).collect();
        let values = match terms {
            Terms::Slopes => {
                let row = traced.row(&point, &cells, &Vec::from_iter(0..model.free));
                [row.slopes, vec![row.residual, row.cost]].concat()
            }
            Terms::Totals => traced.totals(&point, &cells).to_vec(),
            Terms::Sides => traced.sides(&point, &cells).to_vec(),
        };
        let output = Memory::buffer("terms");
        (0..).zip(values).for_each(|(at, value): (u32, _)| output.store(lane + at * tile, value));
    })
}
