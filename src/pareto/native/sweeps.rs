//! Two and three objectives. The time depends on the number of points, not on how they lie.
//!
//! Each function takes the points' places in the objectives after the first, by rows.

use bytemuck::{Pod, Zeroable};
use fearless_simd::i32x16;
use fearless_simd::prelude::*;
use zekit_compiler::simd::Level;

use super::pairs::Block;
use super::{Rule, specialised};
use crate::Result;
use crate::workspace::Host;

/// Up to this many points, comparing all pairs takes less time than halving again.
const UNDIVIDED: usize = 400;
/// More than any number of points can be halved.
const DEEPEST: usize = 32;
/// Children of a node of the tree, which fill a cache line.
const RADIX: usize = 16;

pub fn in_plane(host: &mut Host<'_>, places: &[i32], rule: Rule, values: &mut [i32]) -> Result<()> {
    let mut tree = Tree::cleared(host.scratch(Tree::room(values.len()))?, values.len());
    specialised!(host.level(), simd, rule => {
        for (value, &place) in values.iter_mut().zip(places) {
            *value = tree.before(rule, place as usize);
            tree.give(simd, rule, place as usize, rule.gift(*value));
        }
    });
    Ok(())
}

/// A point is dominated just if the best third place before its second is better than its own.
pub fn filter_in_space(host: &mut Host<'_>, places: &[i32], values: &mut [i32]) -> Result<()> {
    let mut tree = Tree::cleared(host.scratch(Tree::room(values.len()))?, values.len());
    zekit_compiler::with_simd!(host.level(), simd => {
        for (value, &[second, third]) in values.iter_mut().zip(places.as_chunks().0) {
            let merit = i32::MAX - third;
            *value = i32::from(tree.before(Rule::Rank, second as usize) > merit);
            if *value == 0 {
                tree.give(simd, Rule::Rank, second as usize, merit);
            }
        }
    });
    Ok(())
}

/// `order` is that of the second objective.
pub fn in_space(
    host: &mut Host<'_>,
    (order, places): (&[u32], &[i32]),
    rule: Rule,
    values: &mut [i32],
) -> Result<()> {
    let count = values.len();
    let (entries, spare) = host.scratch(2 * (count + DEEPEST))?.split_at_mut(count);
    for (entry, &point) in entries.iter_mut().zip(order) {
        *entry = Entry { point, third: places[2 * point as usize + 1] as u32 };
    }
    let (block, nodes) = (Block::new(host, UNDIVIDED, 2)?, host.scratch(Tree::room(count))?);
    let mut halver = Halver { level: host.level(), rule, block, nodes };
    halver.settle(entries, values, (spare, host.scratch(2 * count + DEEPEST)?));
    Ok(())
}

/// A point of some part, numbered within that, and its place there in the third objective.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    point: u32,
    third: u32,
}

struct Halver<'a> {
    level: Level,
    rule: Rule,
    block: Block<'a, i32>,
    nodes: &'a mut [Node],
}

impl Halver<'_> {
    /// Finishes `values` that already allow for all earlier points. The `entries` are in the order
    /// of the second objective.
    fn settle(&mut self, entries: &[Entry], values: &mut [i32], spare: (&mut [Entry], &mut [u32])) {
        let (count, half, rule) = (entries.len(), entries.len() / 2, self.rule);
        if count <= UNDIVIDED {
            for (&Entry { point, third }, second) in entries.iter().zip(0..) {
                self.block.set(point as usize, 0, second);
                self.block.set(point as usize, 1, third as i32);
            }
            return self.block.settle(rule, values);
        }
        // For each third place, how many points of the first half have a lower one.
        let (lower, spare_counts) = spare.1.split_at_mut(count);
        for entry in entries {
            lower[entry.third as usize] = u32::from((entry.point as usize) < half);
        }
        lower.iter_mut().fold(0, |total, count| total + std::mem::replace(count, total));

        let (part, spare_entries) = spare.0.split_at_mut(half + 1);
        let mut taken = 0;
        for &Entry { point, third } in entries {
            part[taken] = Entry { point, third: lower[third as usize] };
            taken += usize::from((point as usize) < half);
        }
        self.settle(&part[..half], &mut values[..half], (spare_entries, spare_counts));

        let (mut tree, mut taken) = (Tree::cleared(self.nodes, half), 0);
        specialised!(self.level, simd, rule => {
            for &Entry { point, third } in entries {
                let (value, place) = (&mut values[point as usize], lower[third as usize]);
                if let Some(point) = point.checked_sub(half as u32) {
                    *value = rule.join(*value, tree.before(rule, place as usize));
                    part[taken] = Entry { point, third: third - place };
                    taken += 1;
                } else {
                    tree.give(simd, rule, place as usize, rule.gift(*value));
                }
            }
        });
        self.settle(&part[..count - half], &mut values[half..], (spare_entries, spare_counts));
    }
}

/// For each child, all that was given to the children before it.
type Node = [i32; RADIX];

/// Joins the gifts at all places before any one: a Fenwick tree whose nodes are vectors.
struct Tree<'a> {
    /// From the leaves up.
    nodes: &'a mut [Node],
    last: usize,
}

impl<'a> Tree<'a> {
    /// Nodes for the places up to and including `last`.
    fn room(last: usize) -> usize {
        let above = |&last: &usize| (last > 0).then_some(last / RADIX);
        std::iter::successors(Some(last / RADIX), above).map(|last| last + 1).sum()
    }

    fn cleared(nodes: &'a mut [Node], last: usize) -> Self {
        let nodes = &mut nodes[..Self::room(last)];
        nodes.fill([0; RADIX]);
        Self { nodes, last }
    }

    /// Visits each node above `place`, and its child that leads there.
    #[inline(always)]
    fn climb(&mut self, mut place: usize, mut visit: impl FnMut(&mut Node, usize)) {
        let (mut start, mut last) = (0, self.last);
        while last > 0 {
            visit(&mut self.nodes[start + place / RADIX], place % RADIX);
            (place, last) = (place / RADIX, last / RADIX);
            start += last + 1;
        }
    }

    #[inline(always)]
    fn before(&mut self, rule: Rule, place: usize) -> i32 {
        let mut total = 0;
        self.climb(
            place,
            #[inline(always)]
            |node, child| total = rule.join(total, node[child]),
        );
        total
    }

    #[inline(always)]
    fn give<S: Simd>(&mut self, simd: S, rule: Rule, place: usize, gift: i32) {
        static STEP: [Node; 2] = [[0; RADIX], [-1; RADIX]];
        self.climb(
            place,
            #[inline(always)]
            |node, child| {
                let later =
                    i32x16::from_slice(simd, &STEP.as_flattened()[RADIX - 1 - child..][..RADIX]);
                rule.join_vectors(i32x16::from_slice(simd, node), later & gift).store_slice(node);
            },
        );
    }
}
