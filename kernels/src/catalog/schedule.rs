//! How any number of groups share out rows or elements.

use zekit_compiler::number::Number;
use zekit_compiler::trace::{self, Memory, Team, Val};

use crate::optimize::draws::QUAD;

/// Work-items in a group of any catalog kernel.
pub const GROUP_SIZE: u32 = 256;

/// Elements in the longest row. One team walks a whole row, so a longer one would be slow enough to
/// trouble a watchdog, and the loops to sum it would take registers from every other.
pub const MAX_DIMENSIONS: u32 = 1 << 20;

/// The most dimensions that each way of walking a row serves, and the width of its team. Narrow
/// teams keep lanes busy on short rows. The last two differ only in the loops that a sum needs.
const TIERS: [(u32, u32); 4] = [(4, 1), (32, 4), (1024, 16), (MAX_DIMENSIONS, 16)];

/// One team's row.
#[derive(Clone, Copy)]
pub struct Row {
    pub team: Team,
    /// Always a row that exists.
    pub index: Val<u32>,
    /// False for a team that only repeats the last row, to keep in step. It must store nothing.
    pub is_own: Val<bool>,
    pub most_dimensions: u32,
}

/// Visits each of `count` things once, `per_group` at a time, from the first of those.
pub fn for_each_tile(count: Val<u32>, per_group: u32, visit: impl FnOnce(Val<u32>)) {
    let tiles = count.div_ceil(per_group);
    // A longer step would end the loop just the same, but could wrap the index.
    let step = trace::group_count().at_most(tiles).at_least(1.into());
    trace::for_range(trace::group_id(), tiles, step, |tile| visit(tile * per_group));
}

/// Gives each row to a team of at most `widest` lanes. Whole groups arrive at `visit` together.
/// Past [`MAX_DIMENSIONS`], nothing is visited.
pub fn for_each_row(count: Val<u32>, dimensions: Val<u32>, widest: u32, visit: impl Fn(Row)) {
    let mut fewest = 0;
    for (most_dimensions, width) in TIERS {
        let team = Team::new(width.min(widest));
        let is_served =
            dimensions.is_at_least(fewest.into()) & dimensions.is_at_most(most_dimensions.into());
        trace::when(is_served, || {
            for_each_tile(count, GROUP_SIZE / team.width(), |first| {
                let index = first + team.index();
                let is_own = index.is_below(count);
                visit(Row { team, index: index.at_most(count - 1), is_own, most_dimensions });
            });
        });
        fewest = most_dimensions + 1;
    }
}

/// The groups that give each team one row.
pub fn groups_for_rows(count: u32, dimensions: u32) -> u32 {
    let tier = TIERS.iter().find(|tier| dimensions <= tier.0).expect("sizes were checked");
    count.div_ceil(GROUP_SIZE / tier.1)
}

/// Neighbouring elements that one work-item loads at once.
#[derive(Clone, Copy)]
pub struct Piece {
    pub first: Val<u32>,
    pub length: u32,
}

impl Piece {
    pub fn load(self, memory: Memory<f32>) -> Vec<Val<f32>> {
        memory.load_many(self.first, self.length)
    }
}

/// Visits `elements` four at a time, and the last few singly.
pub fn for_each_piece(elements: Val<u32>, visit: impl Fn(Piece)) {
    for_each_tile(elements, GROUP_SIZE * QUAD, |first| {
        let first = first + trace::local_id() * QUAD;
        trace::branch(
            first.is_below(elements - elements % QUAD),
            || visit(Piece { first, length: QUAD }),
            || trace::for_range(first, elements, 1, |first| visit(Piece { first, length: 1 })),
        );
    });
}

/// The groups that give each work-item one piece.
pub fn groups_for_elements(elements: u32) -> u32 {
    elements.div_ceil(GROUP_SIZE * QUAD)
}
