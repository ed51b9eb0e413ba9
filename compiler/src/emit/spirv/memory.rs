//! Parameters, arrays and variables, and how they are addressed.

use rspirv::dr::Operand as Field;
use rspirv::spirv::{
    Capability, Decoration, FunctionParameterAttribute as Attribute, MemorySemantics, Op as Opcode,
    Scope, StorageClass, Word as Id,
};

use super::Emitter;
use super::writer::Shape;
use crate::inspect::{Parameter, ParameterKind, Signature, ValueClass};
use crate::ir::{self, Array, ArrayId, Atomic, Operand, Space, Statement, Type, ValueId};

/// Enough for the widest access: four binary64 numbers.
const ALIGNMENT: Field = Field::LiteralBit32(32);

fn storage_class(space: Space) -> StorageClass {
    match space {
        Space::Buffer { .. } => StorageClass::CrossWorkgroup,
        Space::Local(_) => StorageClass::Workgroup,
        Space::Private(_) => StorageClass::Function,
        Space::Table(_) => StorageClass::UniformConstant,
    }
}

fn word_type(word: &Parameter) -> Type {
    match word.kind {
        ParameterKind::Value { class: ValueClass::Float, .. } => Type::F32,
        _ => Type::U32,
    }
}

impl Emitter<'_> {
    /// Opens the kernel's function and declares all its memory.
    pub(super) fn begin_function(&mut self, signature: &Signature) -> Id {
        let kernel = self.kernel;
        let pointer =
            |array: &Array| self.out.pointer_to(storage_class(array.space), array.element);
        let described = &signature.parameters[kernel.buffers().count()..];
        assert_eq!(described.len(), kernel.words as usize, "the signature is another kernel's");
        let words = described.iter().map(|word| word_type(word).into());
        let shapes: Vec<_> = kernel.buffers().map(pointer).chain(words).collect();
        let (function, parameters) = self.out.begin_function(&shapes);
        for (&id, Parameter { name, .. }) in parameters.iter().zip(&signature.parameters) {
            name.iter().for_each(|name| self.out.name(id, name));
        }

        let has_barrier = ir::contains(&kernel.body, |each| matches!(each, Statement::Barrier(_)));
        let mut parameters = parameters.into_iter();
        for (place, array) in (0..).zip(&kernel.arrays) {
            let id = match array.space {
                Space::Buffer { written } => {
                    let parameter = parameters.next().expect("each buffer is a parameter");
                    let is_shared = has_barrier || kernel.is_atomic(ArrayId(place));
                    self.describe_buffer(parameter, written, is_shared);
                    parameter
                }
                Space::Local(length) | Space::Private(length) => self.array(array, length, &[]),
                Space::Table(words) => self.array(array, words.len() as u32, words),
            };
            self.arrays.push(id);
        }
        let variable = |&ty: &Type| self.out.variable(StorageClass::Function, ty.into(), &[]);
        self.variables = kernel.variables.iter().map(variable).collect();
        let word = |(id, described)| match word_type(described) {
            Type::U32 => id,
            _ => self.out.value(Opcode::Bitcast, Type::U32, &[id]),
        };
        self.words = parameters.zip(described).map(word).collect();
        function
    }

    fn describe_buffer(&mut self, parameter: Id, written: bool, is_shared: bool) {
        // To LLVM, `NoAlias` also means that no other work-item writes there, so it would move
        // loads and stores across a barrier.
        let attributes: &[_] = match (written, is_shared) {
            (false, _) => &[Attribute::NoAlias, Attribute::NoWrite],
            (true, false) => &[Attribute::NoAlias],
            (true, true) => &[],
        };
        for &attribute in attributes {
            let field = Field::FunctionParameterAttribute(attribute);
            self.out.decorate(parameter, Decoration::FuncParamAttr, &[field]);
        }
        self.out.decorate(parameter, Decoration::Alignment, &[ALIGNMENT]);
    }

    fn array(&mut self, array: &Array, length: u32, contents: &[u32]) -> Id {
        let shape = Shape::Array(array.element, length.max(1));
        let id = self.out.variable(storage_class(array.space), shape, contents);
        self.out.decorate(id, Decoration::Alignment, &[ALIGNMENT]);
        if !contents.is_empty() {
            self.out.decorate(id, Decoration::Constant, &[]);
        }
        id
    }

    /// A pointer to `count` elements from `index`, and the type that it points to.
    fn address(&mut self, array: ArrayId, index: Operand, count: usize) -> (Id, Shape) {
        let Array { element, space, .. } = self.kernel.arrays[array.index()];
        let (base, index) = (self.arrays[array.index()], self.operand(index));
        // Indices are signed here, and only a buffer can have 2^31 elements.
        let path = match space {
            Space::Buffer { .. } => {
                vec![base, self.out.value(Opcode::UConvert, Type::U64, &[index])]
            }
            _ => vec![base, self.out.word(0), index],
        };
        let to_element = self.out.pointer_to(storage_class(space), element);
        let pointer = self.out.value(Opcode::InBoundsPtrAccessChain, to_element, &path);
        if count == 1 {
            return (pointer, element.into());
        }
        let vector = Shape::Vector(element, count as u32);
        let to_vector = self.out.pointer_to(storage_class(space), vector);
        (self.out.value(Opcode::Bitcast, to_vector, &[pointer]), vector)
    }

    pub(super) fn load(&mut self, results: &[ValueId], array: ArrayId, index: Operand) {
        let (pointer, shape) = self.address(array, index, results.len());
        let loaded = self.out.load(shape, pointer);
        for (position, result) in (0..).zip(results) {
            self.values[result.index()] = match shape {
                Shape::Vector(element, _) => self.out.extract(element, loaded, position),
                _ => loaded,
            };
        }
    }

    pub(super) fn atomic(
        &mut self,
        op: Atomic,
        array: ArrayId,
        index: Operand,
        results: &[ValueId],
        values: &[Operand],
    ) {
        let space = self.kernel.arrays[array.index()].space;
        let (mut pointer, _) = self.address(array, index, 1);
        let mut values: Vec<_> = values.iter().map(|&value| self.operand(value)).collect();
        let (out, halves) = (&mut self.out, Shape::Vector(Type::U32, 2));
        let ty = if results.len().max(values.len()) == 2 { Type::U64 } else { Type::U32 };
        if ty == Type::U64 {
            out.require(Capability::Int64Atomics);
            let to_pair = out.pointer_to(storage_class(space), ty);
            pointer = out.value(Opcode::Bitcast, to_pair, &[pointer]);
        }
        if values.len() == 2 {
            let pair = out.value(Opcode::CompositeConstruct, halves, &values);
            values = vec![out.value(Opcode::Bitcast, ty, &[pair])];
        }
        let scope = if matches!(space, Space::Local(_)) { Scope::Workgroup } else { Scope::Device };
        let order = [scope as u32, MemorySemantics::RELAXED.bits()].map(|word| out.word(word));
        let arguments = [&[pointer], &order[..], &values].concat();
        let opcode = match op {
            Atomic::Store => return out.effect(Opcode::AtomicStore, &arguments),
            Atomic::Load => Opcode::AtomicLoad,
            Atomic::Exchange => Opcode::AtomicExchange,
            Atomic::Add => Opcode::AtomicIAdd,
            Atomic::Minimum => Opcode::AtomicUMin,
            Atomic::Maximum => Opcode::AtomicUMax,
            Atomic::Or => Opcode::AtomicOr,
        };
        let before = out.value(opcode, ty, &arguments);
        let pair = (ty == Type::U64).then(|| out.value(Opcode::Bitcast, halves, &[before]));
        for (position, result) in (0..).zip(results) {
            self.values[result.index()] =
                pair.map_or(before, |pair| out.extract(Type::U32, pair, position));
        }
    }

    pub(super) fn store(&mut self, array: ArrayId, index: Operand, values: &[Operand]) {
        let (pointer, shape) = self.address(array, index, values.len());
        let values: Vec<_> = values.iter().map(|&value| self.operand(value)).collect();
        let value = match values[..] {
            [value] => value,
            _ => self.out.value(Opcode::CompositeConstruct, shape, &values),
        };
        self.out.store(shape, pointer, value);
    }
}
