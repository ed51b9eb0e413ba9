//! The edge of what some points dominate in a plane, when their order by `x` is known beforehand.

/// Levels of 64 branches that suffice for any `u32`.
const LEVELS: usize = 6;

/// A set of slots, as a tree of bits. Slot 0 must be in it.
struct Slots<'a> {
    words: &'a mut [u64],
    starts: [usize; LEVELS],
    levels: usize,
}

impl<'a> Slots<'a> {
    fn words(slots: usize) -> usize {
        slots / 63 + LEVELS + 1
    }

    fn new(slots: usize, words: &'a mut [u64]) -> Self {
        words.fill(0);
        let (mut start, mut length) = (0, slots);
        let starts = [(); LEVELS].map(|()| {
            length = length.div_ceil(64);
            start += length;
            start - length
        });
        Self { words, starts, levels: slots.ilog2() as usize / 6 + 1 }
    }

    #[inline]
    fn insert(&mut self, mut slot: usize) {
        for start in &self.starts[..self.levels] {
            let word = &mut self.words[start + slot / 64];
            *word |= 1 << (slot % 64);
            slot /= 64;
        }
    }

    #[inline]
    fn remove(&mut self, mut slot: usize) {
        let mut is_empty = true;
        for start in &self.starts[..self.levels] {
            let word = &mut self.words[start + slot / 64];
            *word &= !(u64::from(is_empty) << (slot % 64));
            (is_empty, slot) = (*word == 0, slot / 64);
        }
    }

    #[inline]
    fn last_up_to(&self, mut slot: usize) -> usize {
        let mut level = 0;
        loop {
            let before = self.words[self.starts[level] + slot / 64] << (63 - slot % 64);
            if before != 0 {
                slot -= before.leading_zeros() as usize;
                break;
            }
            (slot, level) = (slot / 64 - 1, level + 1);
        }
        let down =
            |slot: usize, start: &usize| slot * 64 + self.words[start + slot].ilog2() as usize;
        self.starts[..level].iter().rfold(slot, down)
    }
}

/// A point of the plane, and its place in the order by `x`, from 1.
#[derive(Clone, Copy, Default)]
pub struct Step {
    pub slot: usize,
    pub x: f64,
    pub y: f64,
}

/// Steps that fall as `x` rises, between walls in the first slot and the last.
pub struct Staircase<'a> {
    /// The bits of each step's `x` and `y`, and the slot of the next step.
    steps: &'a mut [[u64; 3]],
    slots: Slots<'a>,
}

impl<'a> Staircase<'a> {
    /// The memory that it needs for `count` points.
    pub fn words(count: usize) -> usize {
        3 * (count + 2) + Slots::words(count + 2)
    }

    /// Covers nothing of the plane below `right` and `top`.
    pub fn new(count: usize, [right, top]: [f64; 2], memory: &'a mut [u64]) -> Self {
        let (steps, words) = memory.split_at_mut(3 * (count + 2));
        let (steps, mut slots) = (steps.as_chunks_mut().0, Slots::new(count + 2, words));
        steps[0] = [f64::NEG_INFINITY.to_bits(), top.to_bits(), count as u64 + 1];
        steps[count + 1] = [right.to_bits(), f64::NEG_INFINITY.to_bits(), 0];
        slots.insert(0);
        Self { steps, slots }
    }

    #[inline]
    fn step(&self, slot: usize) -> Step {
        let [x, y, _] = self.steps[slot].map(f64::from_bits);
        Step { slot, x, y }
    }

    #[inline]
    pub fn after(&self, step: Step) -> Step {
        self.step(self.steps[step.slot][2] as usize)
    }

    /// The step that spans `slot`.
    #[inline]
    pub fn spanning(&self, slot: usize) -> Step {
        self.step(self.slots.last_up_to(slot))
    }

    /// Adds a point, and returns the area that it is the first to cover.
    #[inline]
    pub fn cover(&mut self, Step { slot, x, y }: Step) -> f64 {
        let left = self.spanning(slot);
        if left.y <= y {
            return 0.0;
        }
        let mut right = self.after(left);
        let mut area = (right.x - x) * (left.y - y);
        while right.y >= y {
            let next = self.after(right);
            area += (next.x - right.x) * (right.y - y);
            self.slots.remove(right.slot);
            right = next;
        }
        self.slots.insert(slot);
        self.steps[left.slot][2] = slot as u64;
        self.steps[slot] = [x.to_bits(), y.to_bits(), right.slot as u64];
        area
    }
}
