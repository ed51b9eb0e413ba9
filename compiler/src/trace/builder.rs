//! The kernel under construction on this thread.

use std::cell::RefCell;
use std::collections::HashMap;

use super::simplify;
use crate::ir::{
    Array, ArrayId, Block, Hints, Input, Kernel, Op, Operand, Statement, Type, ValueId,
};

thread_local! {
    static BUILDER: RefCell<Option<Builder>> = const { RefCell::new(None) };
}

/// What kind of statement a block belongs to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Region {
    Branch,
    Loop,
}

/// What makes two pure statements the same.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Input(Input),
    Compute(Op, Vec<Operand>),
}

/// A block that is still open.
struct Open {
    region: Region,
    serial: usize,
    statements: Block,
    keys: Vec<Key>,
}

/// Where a value was defined, and how.
struct Origin {
    depth: usize,
    serial: usize,
    key: Option<Key>,
}

pub(super) struct Builder {
    pub kernel: Kernel,
    open: Vec<Open>,
    blocks_opened: usize,
    origins: Vec<Origin>,
    known: HashMap<Key, ValueId>,
}

pub(super) fn with_builder<T>(action: impl FnOnce(&mut Builder) -> T) -> T {
    BUILDER.with_borrow_mut(|builder| action(builder.as_mut().expect("a kernel is being traced")))
}

pub(super) fn build(name: &'static str, group_size: u32, body: impl FnOnce()) -> Kernel {
    /// Puts back the enclosing trace, if there is one, even after a panic.
    struct Restore(Option<Builder>);
    impl Drop for Restore {
        fn drop(&mut self) {
            BUILDER.set(self.0.take());
        }
    }
    let kernel = Kernel {
        name,
        group_size,
        words: 0,
        arrays: Vec::new(),
        variables: Vec::new(),
        values: Vec::new(),
        hints: Hints::default(),
        body: Vec::new(),
    };
    let _restore = Restore(BUILDER.replace(Some(Builder {
        kernel,
        open: Vec::new(),
        blocks_opened: 0,
        origins: Vec::new(),
        known: HashMap::new(),
    })));
    let body = nested(Region::Branch, body);
    Kernel { body, ..BUILDER.take().expect("the trace is still open").kernel }
}

/// Traces `body` into a block of its own.
pub(super) fn nested(region: Region, body: impl FnOnce()) -> Block {
    with_builder(|builder| {
        builder.blocks_opened += 1;
        let serial = builder.blocks_opened;
        builder.open.push(Open { region, serial, statements: Vec::new(), keys: Vec::new() });
    });
    body();
    with_builder(|builder| {
        let block = builder.open.pop().expect("the block is still open");
        for key in &block.keys {
            builder.known.remove(key);
        }
        block.statements
    })
}

impl Builder {
    fn innermost(&self) -> usize {
        self.open.len() - 1
    }

    /// Whether what is traced now may run more than once.
    pub fn is_in_loop(&self) -> bool {
        self.open.iter().any(|open| open.region == Region::Loop)
    }

    /// A new value of the innermost block.
    pub fn define(&mut self, ty: Type) -> ValueId {
        self.define_at(self.innermost(), ty, None)
    }

    fn define_at(&mut self, depth: usize, ty: Type, key: Option<Key>) -> ValueId {
        self.kernel.values.push(ty);
        self.origins.push(Origin { depth, serial: self.open[depth].serial, key });
        ValueId(self.origins.len() as u32 - 1)
    }

    pub fn add_array(&mut self, array: Array) -> ArrayId {
        self.kernel.arrays.push(array);
        ArrayId(self.kernel.arrays.len() as u32 - 1)
    }

    /// The depth of the block that defines `operand`.
    pub fn depth(&self, operand: Operand) -> usize {
        let Operand::Value(value) = operand else { return 0 };
        let origin = &self.origins[value.index()];
        let visible = self.open.get(origin.depth).is_some_and(|open| open.serial == origin.serial);
        assert!(visible, "a traced value outlived its block; carry it out in a Var");
        origin.depth
    }

    /// Appends to the innermost block.
    pub fn push(&mut self, statement: Statement) {
        for operand in statement.operands() {
            self.depth(operand);
        }
        let depth = self.innermost();
        self.open[depth].statements.push(statement);
    }

    /// Appends a statement with one result to the innermost block.
    pub fn produce(&mut self, ty: Type, statement: impl FnOnce(ValueId) -> Statement) -> Operand {
        let result = self.define(ty);
        self.push(statement(result));
        Operand::Value(result)
    }

    /// The operation that made `operand`, if one did.
    pub fn definition(&self, operand: Operand) -> Option<(Op, &[Operand])> {
        let Operand::Value(value) = operand else { return None };
        match &self.origins[value.index()].key {
            Some(Key::Compute(op, arguments)) => Some((*op, arguments)),
            _ => None,
        }
    }

    pub fn input(&mut self, input: Input) -> Operand {
        self.pure(0, Type::U32, Key::Input(input))
    }

    pub fn compute(&mut self, op: Op, arguments: &[Operand]) -> Operand {
        if let Some(simpler) = simplify::simplify(self, op, arguments) {
            return simpler;
        }
        let last = arguments[arguments.len() - 1];
        let ty = self.kernel.type_of(last);
        let needed = arguments.iter().map(|&argument| self.depth(argument)).max().unwrap_or(0);
        // Lifted out of a loop that never runs, a division could meet a zero divisor.
        let may_trap =
            matches!(op, Op::Div | Op::Rem) && !ty.is_float() && matches!(last, Operand::Value(_));
        let mut depth = self.innermost();
        while !may_trap && depth > needed && self.open[depth].region == Region::Loop {
            depth -= 1;
        }
        self.pure(depth, op.result_type(ty), Key::Compute(op, arguments.to_vec()))
    }

    /// The result of an earlier, identical statement, or of a new one at `depth`.
    fn pure(&mut self, depth: usize, ty: Type, key: Key) -> Operand {
        if let Some(&earlier) = self.known.get(&key) {
            return Operand::Value(earlier);
        }
        let result = self.define_at(depth, ty, Some(key.clone()));
        self.open[depth].statements.push(match key.clone() {
            Key::Input(input) => Statement::Input { result, input },
            Key::Compute(op, arguments) => Statement::Compute { result, op, arguments },
        });
        self.open[depth].keys.push(key.clone());
        self.known.insert(key, result);
        Operand::Value(result)
    }
}
