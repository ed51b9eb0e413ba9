//! Stores every distance.

use zekit_compiler::ir::{Kernel, Scope};
use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::trace::{self, Float, Val};

use super::pair::{self, Metric};
use super::tile::{self, SIDE, Shared};
use super::{GROUP_SIZE, Points, Span, Tile};

/// Rows of tiles that advance together, so that their mirror images fill shared cache lines before
/// those are evicted.
const WOVEN: u32 = 8;

/// Which pairs are stored, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    /// Each row with each column, by rows.
    Rectangle,
    /// The same for one set. Each pair is computed once and stored twice.
    Mirrored,
    /// What lies to the right of the diagonal, by rows. The rows are the first of the columns.
    Condensed,
}

/// A kernel in which each group stores one tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Matrix {
    /// A square tile.
    pub tile: Tile,
    /// Where it goes.
    pub layout: Layout,
    /// The side of the squares that pass through local memory to be stored: 32 or 64.
    pub piece: u32,
}

/// Where distances go.
#[derive(Clone, Copy)]
pub struct Output<T> {
    /// The elements.
    pub distances: Span<T>,
    /// The column that is the same point as row 0, or one past all columns if there is none.
    pub diagonal: Val<u32>,
}

impl Matrix {
    /// It takes the rows, the columns and for the cosine the factors of each, every one with a
    /// start; the two counts and the dimensions; the distances, with a start; the
    /// [diagonal](Output::diagonal); and the first group's tile.
    pub fn kernel<T: Float>(&self) -> Kernel {
        trace::kernel("distances", GROUP_SIZE, || {
            self.tile.limit_registers::<T>();
            let sets = Points::<T>::declare_two(self.tile.metric);
            let output = Output { distances: Span::declare("distances"), diagonal: trace::word() };
            self.storer(sets, output)(trace::word() + trace::group_id());
        })
    }

    /// Bytes of local memory that it needs.
    pub fn local_bytes<T>(&self) -> usize {
        self.tile.local_bytes::<T>(self.piece * (self.piece + 1))
    }

    /// How many tiles cover this many rows and columns.
    pub fn tiles(&self, counts: [u64; 2]) -> u64 {
        let [down, across] = counts.map(|count| count.div_ceil(self.tile.size()[0].into()));
        match self.layout {
            Layout::Rectangle => down * across,
            _ => down * (2 * across - down + 1) / 2,
        }
    }

    /// The first row and column of a tile.
    fn corner(&self, counts: [Val<u32>; 2], tile: Val<u32>) -> [Val<u32>; 2] {
        let side = self.tile.size()[0];
        let [down, across] = counts.map(|count| count.div_ceil(side));
        if self.layout == Layout::Rectangle {
            return [tile / across * side, tile % across * side];
        }
        // A row of tiles from the top and its match from the bottom have one length together.
        let both = across * 2 - down + 1;
        let (row, along) = (tile / both, tile % both);
        let [row, along] = match self.layout {
            Layout::Mirrored => {
                let (within, is_whole) =
                    (tile % (both * WOVEN), (row | (WOVEN - 1)).is_below(down / 2));
                let woven = row - row % WOVEN + within % WOVEN;
                [is_whole.select(woven, row), is_whole.select(within / WOVEN, along)]
            }
            _ => [row, along],
        };
        let (is_upper, lower) = (along.is_below(across - row), down - 1 - row);
        let column = is_upper.select(row + along, lower + along - (across - row));
        [is_upper.select(row, lower) * side, column * side]
    }

    /// Declares local memory, and gives a function with which the whole group stores one tile.
    pub fn storer<T: Float>(self, sets: [Points<T>; 2], output: Output<T>) -> impl Fn(Val<u32>) {
        let (side, share) = (self.piece, self.piece / SIDE);
        let shared = self.tile.declare::<T>(side * (side + 1));
        move |tile| {
            let corner = self.corner(sets.map(|set| set.count), tile);
            let distances = self.tile.distances(shared, &sets, corner);
            let ([y, x], pieces) = (tile::place(), self.tile.share[0] / share);
            // A loop keeps the code small, but only constants can choose among registers.
            trace::for_range(0, pieces * pieces, 1, |turn| {
                for (down, across) in pairs(pieces) {
                    trace::when(turn.equals((down * pieces + across).into()), || {
                        for (i, j) in pairs(share) {
                            let [row, column] = [down * share + i, across * share + j];
                            let at = y * (side + 1) + x + (i * (side + 1) + j) * SIDE;
                            shared.values.store(at, distances[row as usize][column as usize]);
                        }
                    });
                }
                let corner = [corner[0] + turn / pieces * side, corner[1] + turn % pieces * side];
                let piece = Piece { matrix: self, sets, output, shared, corner, side };
                piece.amend();
                trace::barrier(Scope::Group);
                piece.store();
                if pieces > 1 {
                    trace::barrier(Scope::Group);
                }
            });
        }
    }
}

fn pairs(count: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..count * count).map(move |both| (both / count, both % count))
}

/// A square of a tile on its way through local memory, from which whole lines can be stored along
/// its rows and along its columns. Its rows are an odd number of elements apart.
struct Piece<T> {
    matrix: Matrix,
    sets: [Points<T>; 2],
    output: Output<T>,
    shared: Shared<T>,
    corner: [Val<u32>; 2],
    side: u32,
}

impl<T: Float> Piece<T> {
    /// Corrects the few of the work-item's own elements that may need it.
    fn amend(&self) {
        let Self { sets: [rows, columns], corner, side, shared, .. } = *self;
        let own_column = corner[0] + self.output.diagonal;
        let has_zeros =
            self.matrix.tile.metric != Metric::Dot && self.matrix.layout != Layout::Condensed;
        let meets_diagonal = Val::from(has_zeros)
            & own_column.is_below(corner[1] + side)
            & corner[1].is_below(own_column + side);
        let (has_extremes, [y, x]) = (shared.has_extremes(), tile::place());
        trace::when(meets_diagonal | has_extremes, || {
            trace::for_range(y, side, SIDE, |i| {
                trace::for_range(x, side, SIDE, |j| {
                    let (row, column) = (corner[0] + i, corner[1] + j);
                    let value = shared.values.load(i * (side + 1) + j);
                    let exists = row.is_below(rows.count) & column.is_below(columns.count);
                    let value = value
                        .unless(has_extremes & exists & pair::is_doubtful(value), || {
                            rows.rescue(row, &columns, column, value)
                        });
                    let is_zero = meets_diagonal & (own_column + i).equals(column);
                    shared
                        .values
                        .store(i * (side + 1) + j, is_zero.select(Val::<T>::of(0.0), value));
                });
            });
        });
    }

    fn store(&self) {
        let [top, left] = self.corner;
        match self.matrix.layout {
            Layout::Mirrored => {
                trace::when(top.is_at_most(left), || self.store_lines(false));
                trace::when(top.is_below(left), || self.store_lines(true));
            }
            _ => self.store_lines(false),
        }
    }

    fn store_lines(&self, is_transposed: bool) {
        let (side, [rows, columns]) = (self.side, self.sets.map(|set| set.count));
        let [top, left] = [is_transposed, !is_transposed].map(|at| self.corner[usize::from(at)]);
        let [down, across] = if is_transposed { [1, side + 1] } else { [side + 1, 1] };
        let (first, along) = (trace::local_id() / side, trace::local_id() % side);
        let (column, step) = (left + along, GROUP_SIZE / side);
        let is_condensed = self.matrix.layout == Layout::Condensed;
        let copy = |later: Val<u32>| {
            let (row, start) = (top + first + later, (top + first) * columns + column);
            // The rows so far lack 1 + 2 + … + (row + 1) elements. Halving first lets it wrap.
            let missing = if is_condensed { (row / 2 + 1) * ((row + 1) | 1) } else { 0.into() };
            let value = self.shared.values.load(first * down + along * across + later * down);
            self.output.distances.skip(start).store(later * columns - missing, value);
        };
        let end = if is_condensed { rows.at_most(column) } else { rows };
        let count = end.at_least(top + first) - (top + first);
        trace::when(column.is_below(columns), || {
            trace::branch(
                count.is_above((side - step).into()),
                || (0..side).step_by(step as usize).for_each(|later| copy(later.into())),
                || trace::for_range(0, count, step, copy),
            );
        });
    }
}
