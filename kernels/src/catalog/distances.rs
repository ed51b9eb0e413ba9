//! Distances and products of points, by the functions of [`crate::distance`].

use zekit_compiler::ir::Reduction;
use zekit_compiler::number::{Number, Real};
use zekit_compiler::trace::{self, Val};

use super::argument::{COUNT, DIMENSIONS, Inputs};
use super::schedule;
use crate::distance::{self, Layout, Matrix, Metric, Output, Points, Span, Tile};

/// What an entry computes.
#[derive(Clone, Copy, Debug)]
pub enum Measure {
    /// The Euclidean distance between every two points.
    Pairwise(Layout),
    /// Of each row of one array with the same row of another.
    Cosine,
    /// As `Cosine`.
    Dot,
}

/// It suits the smallest devices, and gives the same bits on all.
fn matrix(layout: Layout) -> Matrix {
    let tile = Tile { metric: Metric::Euclidean, share: [4, 4], is_long: true, is_exact: true };
    Matrix { tile, layout, piece: 32 }
}

impl Measure {
    pub fn equation(self) -> &'static str {
        match self {
            Self::Pairwise(Layout::Condensed) => {
                "distances[count*i - i*(i + 1)/2 + j - i - 1] = norm(points[i] - points[j]), for i < j"
            }
            Self::Pairwise(_) => "distances[i, j] = norm(points[i] - points[j])",
            Self::Cosine => "values[i] = dot(a[i], b[i])/(norm(a[i])*norm(b[i]))",
            Self::Dot => "values[i] = dot(a[i], b[i])",
        }
    }

    pub fn groups(self, count: u32, dimensions: u32) -> u32 {
        match self {
            Self::Pairwise(layout) => matrix(layout).tiles([count.into(); 2]) as u32,
            _ => schedule::groups_for_rows(count, dimensions),
        }
    }

    pub(super) fn trace(self, inputs: &Inputs, sub_group_size: u32) {
        let [count, dimensions] = [COUNT, DIMENSIONS].map(|name| inputs.word(name));
        if let Self::Pairwise(layout) = self {
            let whole = |name| Span { memory: inputs.buffer(name), start: 0.into() };
            let points = Points { coordinates: whole("points"), factors: None, count, dimensions };
            let output = Output { distances: whole("distances"), diagonal: 0.into() };
            let (matrix, side) = (matrix(layout), count.div_ceil(matrix(layout).tile.size()[0]));
            return schedule::for_each_tile(
                side * (side + 1) / 2,
                1,
                matrix.storer([points; 2], output),
            );
        }
        schedule::for_each_row(count, dimensions, sub_group_size, |row| {
            let sum = |term: &mut dyn FnMut(Val<u32>) -> Val<f32>| {
                row.team.reduce_up_to(Reduction::Sum, dimensions, row.most_dimensions, term)
            };
            let [a, b] = ["a", "b"].map(|name| {
                let coordinate = move |at| inputs.buffer(name).load(row.index * dimensions + at);
                let factors = matches!(self, Self::Cosine).then(|| {
                    let squares = sum(&mut |at| {
                        let value = coordinate(at);
                        value * value
                    });
                    distance::normalizers(squares, dimensions, coordinate)
                });
                move |at| factors.into_iter().flatten().fold(coordinate(at), |x, factor| x * factor)
            });
            let mut value = sum(&mut |at| a(at) * b(at));
            if matches!(self, Self::Cosine) {
                value = Val::<f32>::of(-1.0).at_least(Val::<f32>::of(1.0).at_most(value));
            }
            trace::when(row.is_own & row.team.lane().equals(0.into()), || {
                inputs.buffer("values").store(row.index, value);
            });
        });
    }
}
