//! A module under construction, which declares types, constants and capabilities on first use.

use std::collections::HashMap;

use rspirv::dr::{Builder, InsertPoint, Instruction, Operand as Field};
use rspirv::spirv::{
    AddressingModel, BuiltIn, Capability, Decoration, FunctionControl, LinkageType, LoopControl,
    MemoryAccess, MemoryModel, Op as Opcode, OpenclStd100Op, StorageClass, Word as Id,
};

use crate::ir::Type;

const WELL_NESTED: &str = "instructions go in blocks, and blocks in the function";

/// A SPIR-V type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar(Type),
    Vector(Type, u32),
    Array(Type, u32),
    /// A pointer to the type with this id.
    Pointer(StorageClass, Id),
}

impl From<Type> for Shape {
    fn from(ty: Type) -> Self {
        Self::Scalar(ty)
    }
}

impl Shape {
    /// The operands that promise a load or store its natural alignment.
    fn access(self) -> [Field; 2] {
        let bytes = match self {
            Self::Scalar(ty) | Self::Array(ty, _) => ty.size() as u32,
            Self::Vector(ty, count) => ty.size() as u32 * count.next_power_of_two(),
            Self::Pointer(..) => 8,
        };
        [Field::MemoryAccess(MemoryAccess::ALIGNED), Field::LiteralBit32(bytes)]
    }
}

pub struct Writer {
    builder: Builder,
    library: Id,
    block: Id,
    types: HashMap<Shape, Id>,
    constants: HashMap<(Id, u64), Id>,
    built_ins: Vec<Id>,
}

impl Writer {
    pub fn new((major, minor): (u8, u8)) -> Self {
        use Capability::{Addresses, Int64, Kernel, Linkage};
        let mut builder = Builder::new();
        builder.set_version(major, minor);
        [Addresses, Linkage, Kernel, Int64].into_iter().for_each(|each| builder.capability(each));
        let library = builder.ext_inst_import("OpenCL.std");
        builder.memory_model(AddressingModel::Physical64, MemoryModel::OpenCL);
        let (types, constants) = (HashMap::new(), HashMap::new());
        Self { builder, library, block: 0, types, constants, built_ins: Vec::new() }
    }

    pub fn fresh_ids<const N: usize>(&mut self) -> [Id; N] {
        std::array::from_fn(|_| self.builder.id())
    }

    pub fn type_id(&mut self, shape: impl Into<Shape>) -> Id {
        let shape = shape.into();
        if let Some(&id) = self.types.get(&shape) {
            return id;
        }
        let id = match shape {
            Shape::Scalar(Type::Bool) => self.builder.type_bool(),
            // Kernels have no signed types: the sign is in the operation.
            Shape::Scalar(Type::U32 | Type::I32) => self.builder.type_int(32, 0),
            Shape::Scalar(Type::U64) => self.builder.type_int(64, 0),
            Shape::Scalar(Type::F32) => self.builder.type_float(32, None),
            Shape::Scalar(Type::F64) => {
                self.builder.capability(Capability::Float64);
                self.builder.type_float(64, None)
            }
            Shape::Vector(element, count) => {
                let element = self.type_id(element);
                self.builder.type_vector(element, count)
            }
            Shape::Array(element, length) => {
                let (element, length) = (self.type_id(element), self.word(length));
                self.builder.type_array(element, length)
            }
            Shape::Pointer(class, pointee) => self.builder.type_pointer(None, class, pointee),
        };
        self.types.insert(shape, id);
        id
    }

    pub fn pointer_to(&mut self, class: StorageClass, pointee: impl Into<Shape>) -> Shape {
        Shape::Pointer(class, self.type_id(pointee))
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> Id {
        let type_id = self.type_id(ty);
        *self.constants.entry((type_id, bits)).or_insert_with(|| match ty {
            Type::Bool if bits == 0 => self.builder.constant_false(type_id),
            Type::Bool => self.builder.constant_true(type_id),
            Type::U64 | Type::F64 => self.builder.constant_bit64(type_id, bits),
            Type::U32 | Type::I32 | Type::F32 => self.builder.constant_bit32(type_id, bits as u32),
        })
    }

    pub fn word(&mut self, value: u32) -> Id {
        self.constant(Type::U32, value.into())
    }

    pub fn require(&mut self, capability: Capability) {
        self.builder.capability(capability);
    }

    pub fn name(&mut self, id: Id, name: &str) {
        self.builder.name(id, name);
    }

    pub fn decorate(&mut self, id: Id, decoration: Decoration, fields: &[Field]) {
        self.builder.decorate(id, decoration, fields.iter().cloned());
    }

    /// Declares memory, with these words in it if there are any. Function storage must be
    /// declared first in the first block.
    pub fn variable(&mut self, class: StorageClass, shape: Shape, contents: &[u32]) -> Id {
        let initializer = (!contents.is_empty()).then(|| {
            let words: Vec<_> = contents.iter().map(|&word| self.word(word)).collect();
            let array = self.type_id(shape);
            Field::IdRef(self.builder.constant_composite(array, words))
        });
        let pointer = self.pointer_to(class, shape);
        let (pointer, id) = (self.type_id(pointer), self.builder.id());
        let fields = [Field::StorageClass(class)].into_iter().chain(initializer).collect();
        let declaration = Instruction::new(Opcode::Variable, Some(pointer), Some(id), fields);
        match class {
            StorageClass::Function => self.push(declaration),
            _ => self.builder.insert_types_global_values(InsertPoint::End, declaration),
        }
        id
    }

    /// Reads the three axes of an id or a size. Call it at most once for each.
    pub fn built_in(&mut self, built_in: BuiltIn) -> Id {
        let axes = Shape::Vector(Type::U64, 3);
        let variable = self.variable(StorageClass::Input, axes, &[]);
        self.built_ins.push(variable);
        self.decorate(variable, Decoration::BuiltIn, &[Field::BuiltIn(built_in)]);
        self.decorate(variable, Decoration::Constant, &[]);
        // Imported under the name that Clang gives it, which is the form that drivers see most.
        let name = Field::LiteralString(format!("__spirv_BuiltIn{built_in:?}"));
        let import = [name, Field::LinkageType(LinkageType::Import)];
        self.decorate(variable, Decoration::LinkageAttributes, &import);
        self.load(axes, variable)
    }

    /// Opens the function and its first block. Gives its id and those of its parameters.
    pub fn begin_function(&mut self, parameters: &[Shape]) -> (Id, Vec<Id>) {
        let types: Vec<_> = parameters.iter().map(|&shape| self.type_id(shape)).collect();
        let builder = &mut self.builder;
        let void = builder.type_void();
        let signature = builder.type_function(void, types.iter().copied());
        let function = builder.begin_function(void, None, FunctionControl::NONE, signature);
        let parameter = |ty| builder.function_parameter(ty).expect(WELL_NESTED);
        let parameters = types.into_iter().map(parameter).collect();
        let [entry] = self.fresh_ids();
        self.begin_block(entry);
        (function.expect(WELL_NESTED), parameters)
    }

    /// Closes the function. Gives the module and the built-in variables that it reads.
    pub fn end_function(mut self) -> (Builder, Vec<Id>) {
        self.effect(Opcode::Return, &[]);
        self.builder.end_function().expect(WELL_NESTED);
        (self.builder, self.built_ins)
    }

    /// Opens a block. The one before it must have ended with a branch.
    pub fn begin_block(&mut self, label: Id) {
        self.builder.select_block(None).expect(WELL_NESTED);
        self.block = self.builder.begin_block(Some(label)).expect(WELL_NESTED);
    }

    pub fn current_block(&self) -> Id {
        self.block
    }

    fn push(&mut self, instruction: Instruction) {
        self.builder.insert_into_block(InsertPoint::End, instruction).expect(WELL_NESTED);
    }

    /// Appends an instruction whose result is `id`.
    pub fn define(
        &mut self,
        id: Id,
        opcode: Opcode,
        shape: impl Into<Shape>,
        fields: impl IntoIterator<Item = Field>,
    ) {
        let ty = self.type_id(shape);
        self.push(Instruction::new(opcode, Some(ty), Some(id), fields.into_iter().collect()));
    }

    fn produce(&mut self, opcode: Opcode, shape: Shape, fields: Vec<Field>) -> Id {
        let id = self.builder.id();
        self.define(id, opcode, shape, fields);
        id
    }

    /// Appends an instruction that has a result.
    pub fn value(&mut self, opcode: Opcode, shape: impl Into<Shape>, arguments: &[Id]) -> Id {
        self.produce(opcode, shape.into(), references(arguments))
    }

    /// Appends an instruction that has no result.
    pub fn effect(&mut self, opcode: Opcode, arguments: &[Id]) {
        self.push(Instruction::new(opcode, None, None, references(arguments)));
    }

    /// Asks that the loop whose header is about to end is not unrolled.
    pub fn keep_rolled(&mut self, after: Id, latch: Id) {
        let mut fields = references(&[after, latch]);
        fields.push(Field::LoopControl(LoopControl::DONT_UNROLL));
        self.push(Instruction::new(Opcode::LoopMerge, None, None, fields));
    }

    /// Calls a function of the OpenCL library.
    pub fn call(&mut self, function: OpenclStd100Op, ty: Type, arguments: &[Id]) -> Id {
        let callee =
            vec![Field::IdRef(self.library), Field::LiteralExtInstInteger(function as u32)];
        self.produce(Opcode::ExtInst, ty.into(), [callee, references(arguments)].concat())
    }

    pub fn extract(&mut self, element: Type, vector: Id, position: u32) -> Id {
        let fields = vec![Field::IdRef(vector), Field::LiteralBit32(position)];
        self.produce(Opcode::CompositeExtract, element.into(), fields)
    }

    pub fn load(&mut self, shape: Shape, pointer: Id) -> Id {
        self.produce(Opcode::Load, shape, [references(&[pointer]), shape.access().into()].concat())
    }

    pub fn store(&mut self, shape: Shape, pointer: Id, value: Id) {
        let fields = [references(&[pointer, value]), shape.access().into()].concat();
        self.push(Instruction::new(Opcode::Store, None, None, fields));
    }
}

fn references(ids: &[Id]) -> Vec<Field> {
    ids.iter().copied().map(Field::IdRef).collect()
}
