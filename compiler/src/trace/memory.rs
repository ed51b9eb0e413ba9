//! Traced state: variables and arrays.

use std::marker::PhantomData;

use super::builder::with_builder;
use super::{Numeric, Val};
use crate::ir::{Array, ArrayId, Atomic, Operand, Space, Statement, Type, VariableId};

/// A work-item's variable, which carries a value out of a block or round a loop.
#[derive(Clone, Copy, Debug)]
pub struct Var<T>(VariableId, PhantomData<T>);

impl<T: Numeric> Var<T> {
    /// A new variable that holds `value`.
    pub fn new(value: Val<T>) -> Self {
        let id = with_builder(|builder| {
            builder.kernel.variables.push(T::TYPE);
            VariableId(builder.kernel.variables.len() as u32 - 1)
        });
        let variable = Self(id, PhantomData);
        variable.set(value);
        variable
    }

    /// What it holds now.
    pub fn get(self) -> Val<T> {
        let get = |result| Statement::Get { result, variable: self.0 };
        Val::new(with_builder(|builder| builder.produce(T::TYPE, get)))
    }

    /// Replaces what it holds.
    pub fn set(self, value: Val<T>) {
        let set = Statement::Set { variable: self.0, value: value.operand() };
        with_builder(|builder| builder.push(set));
    }
}

/// An array of `T`. Every index must be in range: only the interpreter checks.
#[derive(Clone, Copy, Debug)]
pub struct Memory<T> {
    id: ArrayId,
    is_streaming: bool,
    element: PhantomData<T>,
}

impl Memory<u32> {
    pub(super) fn table(table: &'static [u32]) -> Self {
        let space = Space::Table(table);
        let earlier =
            with_builder(|builder| builder.kernel.arrays.iter().position(|a| a.space == space));
        match earlier {
            Some(index) => Self::of(ArrayId(index as u32)),
            None => Self::declare("table", space),
        }
    }
}

impl<T: Numeric> Memory<T> {
    fn of(id: ArrayId) -> Self {
        Self { id, is_streaming: false, element: PhantomData }
    }

    /// Notes that the array may change, and gives its space.
    fn mark_written(self) -> Space {
        with_builder(|builder| {
            let space = &mut builder.kernel.arrays[self.id.index()].space;
            if let Space::Buffer { written } = space {
                *written = true;
            }
            *space
        })
    }

    fn declare(name: &'static str, space: Space) -> Self {
        let array = Array { name, element: T::TYPE, space };
        Self::of(with_builder(|builder| builder.add_array(array)))
    }

    /// Declares the kernel's next buffer argument.
    pub fn buffer(name: &'static str) -> Self {
        Self::declare(name, Space::Buffer { written: false })
    }

    /// `length` elements that a group shares, at first undefined.
    pub fn local(name: &'static str, length: u32) -> Self {
        Self::declare(name, Space::Local(length))
    }

    /// `length` elements for each work-item, at first undefined.
    pub fn private(name: &'static str, length: u32) -> Self {
        Self::declare(name, Space::Private(length))
    }

    /// The same buffer, for loads and stores of what will not be wanted again soon, so that a cache
    /// may drop it first.
    pub fn streaming(self) -> Self {
        Self { is_streaming: true, ..self }
    }

    /// Asks that an element of a buffer be brought into the cache that all groups share.
    pub fn prefetch(self, index: Val<u32>) {
        let prefetch = Statement::Prefetch { array: self.id, index: index.operand() };
        with_builder(|builder| builder.push(prefetch));
    }

    /// Reads one element.
    pub fn load(self, index: impl Into<Val<u32>>) -> Val<T> {
        self.load_many(index.into(), 1)[0]
    }

    /// Reads `count` elements (1, 2 or 4) from an index that is a multiple of `count`.
    pub fn load_many(self, index: Val<u32>, count: u32) -> Vec<Val<T>> {
        with_builder(|builder| {
            let results: Vec<_> = (0..count).map(|_| builder.define(T::TYPE)).collect();
            let values = results.iter().map(|&result| Val::new(Operand::Value(result))).collect();
            let (Self { id: array, is_streaming, .. }, index) = (self, index.operand());
            builder.push(Statement::Load { results, array, index, is_streaming });
            values
        })
    }

    /// Writes one element.
    pub fn store(self, index: impl Into<Val<u32>>, value: Val<T>) {
        self.store_many(index.into(), &[value]);
    }

    /// Writes 1, 2 or 4 elements from an index that is a multiple of their number.
    pub fn store_many(self, index: Val<u32>, values: &[Val<T>]) {
        let values = values.iter().map(|value| value.operand()).collect();
        let (Self { id: array, is_streaming, .. }, index) = (self, index.operand());
        self.mark_written();
        with_builder(|builder| {
            builder.push(Statement::Store { array, index, values, is_streaming })
        });
    }
}

/// [Atomic] accesses to a buffer or a local array. Those that change an element give what it held
/// before, and are cheaper if nothing uses that.
impl Memory<u32> {
    fn atomic<const N: usize>(
        self,
        op: Atomic,
        index: Val<u32>,
        values: &[Val<u32>],
    ) -> [Val<u32>; N] {
        let is_pair = N == 2 || values.len() == 2;
        match self.mark_written() {
            Space::Buffer { .. } => {}
            Space::Local(_) if !is_pair => {}
            space => panic!("this atomic access is not for {space:?}"),
        }
        let values = values.iter().map(|value| value.operand()).collect();
        with_builder(|builder| {
            let ids = [(); N].map(|()| builder.define(Type::U32));
            let (results, array, index) = (ids.to_vec(), self.id, index.operand());
            builder.push(Statement::Atomic { results, op, array, index, values });
            ids.map(|id| Val::new(Operand::Value(id)))
        })
    }

    fn update(self, op: Atomic, index: Val<u32>, value: Val<u32>) -> Val<u32> {
        self.atomic::<1>(op, index, &[value])[0]
    }

    /// Adds `value`, and wraps.
    pub fn atomic_add(self, index: impl Into<Val<u32>>, value: Val<u32>) -> Val<u32> {
        self.update(Atomic::Add, index.into(), value)
    }

    /// Keeps the lesser of the element and `value`.
    pub fn atomic_min(self, index: impl Into<Val<u32>>, value: Val<u32>) -> Val<u32> {
        self.update(Atomic::Minimum, index.into(), value)
    }

    /// Keeps the greater of the element and `value`.
    pub fn atomic_max(self, index: impl Into<Val<u32>>, value: Val<u32>) -> Val<u32> {
        self.update(Atomic::Maximum, index.into(), value)
    }

    /// Sets the bits of `value`.
    pub fn atomic_or(self, index: impl Into<Val<u32>>, value: Val<u32>) -> Val<u32> {
        self.update(Atomic::Or, index.into(), value)
    }

    /// Replaces the element.
    pub fn atomic_exchange(self, index: impl Into<Val<u32>>, value: Val<u32>) -> Val<u32> {
        self.update(Atomic::Exchange, index.into(), value)
    }

    /// Reads an element that another group may be writing.
    pub fn atomic_load(self, index: impl Into<Val<u32>>) -> Val<u32> {
        self.atomic::<1>(Atomic::Load, index.into(), &[])[0]
    }

    /// Writes an element that another group may be reading.
    pub fn atomic_store(self, index: impl Into<Val<u32>>, value: Val<u32>) {
        self.atomic::<0>(Atomic::Store, index.into(), &[value]);
    }

    /// Reads two elements of a buffer as one, from an even index. The device must have 64-bit
    /// atomics, as all with forward progress do. Nothing may access one of the two alone meanwhile.
    pub fn atomic_load_pair(self, index: impl Into<Val<u32>>) -> [Val<u32>; 2] {
        self.atomic(Atomic::Load, index.into(), &[])
    }

    /// Writes as [`atomic_load_pair`](Self::atomic_load_pair) reads.
    pub fn atomic_store_pair(self, index: impl Into<Val<u32>>, values: [Val<u32>; 2]) {
        self.atomic::<0>(Atomic::Store, index.into(), &values);
    }
}
