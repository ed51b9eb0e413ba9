//! Every pair of tiles once, in rounds that touch each tile once.
//!
//! With an odd number of tiles in a ring, round `r` pairs `r + k` with `r - k`. Its task 0 pairs
//! tile `r` with itself. No two tasks of a round share a body, so they add straight to the output:
//! there is no atomic and no partial result to store, and the order of every sum is fixed.

use zekit_compiler::number::Word;

/// The two tiles of a task. There are as many rounds as `tiles`, and `(tiles + 1) / 2` tasks in each.
#[inline(always)]
pub(super) fn opponents<W: Word>(tiles: W, round: W, task: W) -> [W; 2] {
    [(round + task) % tiles, (round + tiles - task) % tiles]
}
