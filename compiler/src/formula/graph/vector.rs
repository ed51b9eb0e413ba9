//! Lazy vectors, and the loops that carry them.

use super::{Comparison, Graph, Id, Kind, Op};
use crate::formula::limits;
use crate::ir::Reduction;

/// A vector of up to this many elements is kept as separate scalars rather than in memory.
pub(in crate::formula) const SHORT: u32 = 16;
/// An element of more operations than this is not copied into each of its readers.
const LARGE_ELEMENT: usize = 256;

/// A vector that is computed where it is read. A scalar is a vector of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::formula) struct Vector {
    /// A whole number that is not negative. It may depend on indices.
    pub length: Id,
    /// The element at [`Graph::position`].
    pub element: Id,
}

/// A vector of constant length that a loop carries.
pub(in crate::formula) struct Carried {
    /// What it holds at the start of a step.
    pub current: Vector,
    first: Vector,
    /// One for each element of a short vector, or else one array.
    states: Vec<Id>,
}

impl Graph {
    pub fn scalar(&mut self, element: Id) -> Vector {
        Vector { length: self.constant(1), element }
    }

    /// The length, if it is constant.
    pub fn fixed_length(&self, vector: Vector) -> Option<u32> {
        self.nodes.known(vector.length).map(|length| length as u32)
    }

    /// The index by which all vectors of this length give their elements, so that they combine
    /// without being rewritten. Nothing ever binds it.
    pub fn position(&mut self, length: Id) -> Id {
        match self.nodes.interval(length).high as u32 {
            0 | 1 => self.constant(0),
            bound => self.intern(Op::Index { serial: 0, bound }, &[]),
        }
    }

    /// The vector of `length` elements that `op` reads from `source`.
    fn view(&mut self, length: u32, op: Op, source: Option<Id>) -> Vector {
        let length = self.constant(length);
        let operands: Vec<_> = source.into_iter().chain([self.position(length)]).collect();
        Vector { length, element: self.make(op, &operands) }
    }

    pub fn symbol(&mut self, symbol: usize, length: u32) -> Vector {
        self.view(length, Op::Read(symbol), None)
    }

    pub fn list(&mut self, items: &[Id]) -> Vector {
        if items.len() > SHORT as usize {
            let array = self.make(Op::List, items);
            return self.contents(array);
        }
        let length = self.constant(items.len() as u32);
        let element = match items {
            [] => self.constant(f64::NAN),
            _ => {
                let operands = [&[self.position(length)], items].concat();
                self.make(Op::Choose, &operands)
            }
        };
        Vector { length, element }
    }

    /// What an array or a real holds.
    fn contents(&mut self, id: Id) -> Vector {
        match self.nodes[id].kind {
            Kind::Array(length) => self.view(length, Op::Load, Some(id)),
            _ => self.scalar(id),
        }
    }

    /// The vector whose elements are `element` as `index` counts up to `length`.
    pub fn tabulate(&mut self, length: Id, index: Id, element: Id) -> Vector {
        let position = self.position(length);
        Vector { length, element: self.substitute(element, index, position) }
    }

    /// The element at a whole `index`. Out of range, it is some number that is safe to compute.
    ///
    /// Every read of memory comes through here, which is why none can be out of range.
    pub fn at(&mut self, vector: Vector, index: Id) -> Id {
        let last = self.nodes.interval(vector.length).high as i32 - 1;
        let index = self.at_least(index, 0);
        let index = self.at_most(index, last.max(0));
        let position = self.position(vector.length);
        self.substitute(vector.element, position, index)
    }

    /// The first `count` elements, or as many as are made before the graph is too big.
    pub fn elements(&mut self, vector: Vector, count: u32) -> Vec<Id> {
        let element = |place| {
            let place = self.constant(place);
            if self.is_too_big() { place } else { self.at(vector, place) }
        };
        (0..count).map(element).collect()
    }

    fn close(&mut self, vector: Vector) -> Id {
        if let Some(&closed) = self.closed.get(&vector) {
            return closed;
        }
        let index = self.new_index(vector.length);
        let element = self.at(vector, index);
        let closed = self.make(Op::Vector, &[vector.length, index, element]);
        self.closed.insert(vector, closed);
        closed
    }

    pub fn reduce(&mut self, reduction: Reduction, vector: Vector) -> Id {
        match self.fixed_length(vector) {
            Some(0) => self.empty(reduction),
            Some(1) => vector.element,
            _ => {
                let closed = self.close(vector);
                self.make(Op::Reduce(reduction), &[closed])
            }
        }
    }

    /// The reduction of nothing.
    pub fn empty(&mut self, reduction: Reduction) -> Id {
        // The identity of a sum is -0, but an empty one is 0.
        self.constant(reduction.identity() + 0.0)
    }

    /// The same vector, in memory if a loop that reads it would otherwise repeat reductions.
    pub fn for_rereading(&mut self, vector: Vector) -> Vector {
        self.cache_if(vector, |ops| ops.iter().any(|op| matches!(op, Op::Reduce(_))))
    }

    /// The same vector, in memory if copies of its element would make the graph explode.
    pub fn for_rearranging(&mut self, vector: Vector) -> Vector {
        self.cache_if(vector, |ops| ops.len() > LARGE_ELEMENT)
    }

    fn cache_if(&mut self, vector: Vector, is_costly: fn(&[&Op]) -> bool) -> Vector {
        // Half of the memory is left for what cannot do without.
        const BUDGET: u32 = limits::PRIVATE_ELEMENTS / 2;
        let Some(length @ 2..=BUDGET) = self.fixed_length(vector) else { return vector };
        let position = self.position(vector.length);
        let parts = self.dependents(vector.element, position);
        if !is_costly(&parts.iter().map(|&id| &self.nodes[id].op).collect::<Vec<_>>()) {
            return vector;
        }
        let key = self.closed.get(&vector).map(|&closed| (Op::Stored, vec![closed]));
        if !key.is_some_and(|key| self.ids.contains_key(&key)) {
            if self.elements_cached + length > BUDGET {
                return vector;
            }
            self.elements_cached += length;
        }
        let stored = self.store(vector);
        self.contents(stored)
    }

    fn store(&mut self, vector: Vector) -> Id {
        let closed = self.close(vector);
        self.make(Op::Stored, &[closed])
    }

    pub fn output(&mut self, start: u32, vector: Vector) -> Id {
        let closed = self.close(vector);
        self.make(Op::Output(start), &[closed])
    }

    /// Starts to carry `first`, of `length` elements, round the loop of `index`, after `earlier`.
    pub fn carry(&mut self, index: Id, earlier: &[Carried], first: Vector, length: u32) -> Carried {
        let last = earlier.iter().rev().find_map(|carried| carried.states.last());
        let used = match last.map(|&state| &self.nodes[state].op) {
            Some(Op::State { slot, .. }) => slot + 1,
            _ => 0,
        };
        let (count, length) = if length > SHORT { (1, length) } else { (length as usize, 1) };
        let states: Vec<_> = (used..used + count)
            .map(|slot| self.make(Op::State { slot, length }, &[index]))
            .collect();
        Carried { current: self.gather(&states), first, states }
    }

    fn gather(&mut self, parts: &[Id]) -> Vector {
        match *parts {
            [only] => self.contents(only),
            _ => self.list(parts),
        }
    }

    /// Makes the loop that takes each of `carried` to its `next`, and gives their final values.
    pub fn repeat(
        &mut self,
        count: Id,
        index: Id,
        carried: &[Carried],
        next: &[Vector],
    ) -> Vec<Vector> {
        let mut operands = vec![count, index];
        for (Carried { first, states, .. }, &next) in carried.iter().zip(next) {
            if let [state] = states[..]
                && self.nodes[state].kind != Kind::Real
            {
                operands.extend([state, self.close(*first), self.next_array(state, next)]);
                continue;
            }
            let [first, next] = [*first, next].map(|end| self.elements(end, states.len() as u32));
            operands.extend((0..states.len()).flat_map(|at| [states[at], first[at], next[at]]));
        }
        let (whole_loop, mut slots) = (self.make(Op::Loop, &operands), 0..);
        let finish = |carried: &Carried| {
            let slots = slots.by_ref().take(carried.states.len());
            let finals: Vec<_> =
                slots.map(|slot| self.make(Op::Final(slot), &[whole_loop])).collect();
            self.gather(&finals)
        };
        carried.iter().map(finish).collect()
    }

    /// A patch if `next` only sets some elements of `state`, and otherwise a whole array.
    fn next_array(&mut self, state: Id, next: Vector) -> Id {
        let position = self.position(next.length);
        let (mut rest, mut changes) = (next.element, Vec::new());
        while let (Op::Select, &[mask, value, earlier]) =
            (&self.nodes[rest].op, &self.nodes[rest].operands[..])
            && let (Op::Compare(Comparison::Equal), &[left, index]) =
                (&self.nodes[mask].op, &self.nodes[mask].operands[..])
            && left == position
            && self.nodes.interval(index).is_within(self.nodes.interval(position))
            && !self.nodes.depends(index, position)
            && !self.nodes.depends(value, position)
        {
            changes.extend([value, index]);
            rest = earlier;
        }
        changes.reverse();
        if rest == self.contents(state).element {
            return self.make(Op::Patch, &changes);
        }
        // Another carried array may change before it is copied, but no other array can.
        match (&self.nodes[next.element].op, &self.nodes[next.element].operands[..]) {
            (Op::Load, &[array, index])
                if index == position
                    && self.nodes[array].kind == self.nodes[state].kind
                    && !matches!(self.nodes[array].op, Op::State { .. }) =>
            {
                array
            }
            _ => self.store(next),
        }
    }
}
