//! Finds how each value varies across a group, and how long it lives.

use std::rc::Rc;

use crate::ir::semantics::stored;
use crate::ir::{Input, Kernel, Op, Operand, Space, Statement, Type, ValueId, VariableId};

/// How a value varies across the lanes of a group.
#[derive(Clone, PartialEq)]
pub enum Shape {
    /// The same in every lane, so computed once.
    Uniform,
    /// Known for each lane before the kernel runs, so never computed.
    Fixed(Rc<[u64]>),
    /// A fixed pattern plus a uniform integer. As an index it needs one bounds check.
    Shifted(Rc<[u64]>),
    /// Anything else.
    Varying,
}

/// The facts about a value or a variable. Positions count statements in the order written.
#[derive(Clone)]
pub struct Facts {
    pub shape: Shape,
    /// Whether something needs it spelt out in every lane.
    pub in_lanes: bool,
    /// How many operands name it.
    pub uses: u32,
    /// The last position that needs it.
    pub last_use: usize,
    /// The position of the first definition.
    defined: Option<usize>,
}

pub struct Analysis<'a> {
    kernel: &'a Kernel,
    lanes: usize,
    /// Values, then variables.
    pub facts: Vec<Facts>,
    /// The positions that set each variable, in order.
    sets: Vec<Vec<usize>>,
    position: usize,
    /// The first and last position of each loop around the current statement.
    loops: Vec<(usize, usize)>,
}

/// How many positions a statement takes.
fn extent(statement: &Statement) -> usize {
    let nested: usize = statement.blocks().flatten().map(extent).sum();
    1 + nested
}

impl<'a> Analysis<'a> {
    pub fn of(kernel: &'a Kernel, lanes: usize) -> Self {
        let blank =
            Facts { shape: Shape::Varying, in_lanes: false, uses: 0, last_use: 0, defined: None };
        let mut analysis = Self {
            kernel,
            lanes,
            facts: vec![blank; kernel.values.len() + kernel.variables.len()],
            sets: vec![Vec::new(); kernel.variables.len()],
            position: 0,
            loops: Vec::new(),
        };
        analysis.block(&kernel.body);
        analysis
    }

    /// Where a variable's facts are.
    pub fn slot(&self, variable: VariableId) -> usize {
        self.kernel.values.len() + variable.index()
    }

    pub fn shape(&self, operand: Operand) -> &Shape {
        match operand {
            Operand::Value(value) => &self.facts[value.index()].shape,
            Operand::Constant(..) => &Shape::Uniform,
        }
    }

    pub fn all_uniform(&self, operands: &[Operand]) -> bool {
        operands.iter().all(|&operand| *self.shape(operand) == Shape::Uniform)
    }

    /// Whether `variable` keeps what `value` read from it for as long as `value` lives.
    pub fn outlasts(&self, variable: VariableId, value: ValueId) -> bool {
        let (facts, sets) = (&self.facts[value.index()], &self.sets[variable.index()]);
        let next = sets.partition_point(|&position| Some(position) < facts.defined);
        sets.get(next).is_none_or(|&position| position > facts.last_use)
    }

    fn block(&mut self, block: &[Statement]) {
        block.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        let here = self.position;
        let last = here + extent(statement) - 1;
        self.position += 1;
        let operands = statement.operands();
        let shape = self.result_shape(statement, &operands);
        for (place, &operand) in operands.iter().enumerate() {
            let Operand::Value(value) = operand else { continue };
            let in_lanes = match statement {
                // An index with a pattern is used as it is.
                Statement::Load { .. } | Statement::Store { .. } => place > 0,
                Statement::If { .. } => !self.all_uniform(&operands),
                _ => shape == Shape::Varying,
            };
            self.read(value, in_lanes, last);
        }
        for result in statement.results() {
            let facts = &mut self.facts[result.index()];
            (facts.shape, facts.defined, facts.last_use) = (shape.clone(), Some(here), last);
        }
        match *statement {
            Statement::Get { variable, .. } => self.touch(self.slot(variable), here),
            Statement::Set { variable, .. } => {
                let slot = self.slot(variable);
                self.facts[slot].defined.get_or_insert(here);
                self.sets[variable.index()].push(here);
                self.touch(slot, here);
            }
            Statement::For { ref body, .. } => {
                self.loops.push((here, last));
                self.block(body);
                self.loops.pop();
            }
            Statement::Repeat { ref body, again } => {
                self.loops.push((here, last));
                self.block(body);
                if let Operand::Value(value) = again {
                    self.read(value, true, last);
                }
                self.loops.pop();
            }
            _ => statement.blocks().for_each(|block| self.block(block)),
        }
    }

    fn read(&mut self, value: ValueId, in_lanes: bool, position: usize) {
        self.facts[value.index()].in_lanes |= in_lanes;
        self.facts[value.index()].uses += 1;
        self.touch(value.index(), position);
    }

    /// Keeps something alive to `position`, and through any loop that was entered since it was made.
    fn touch(&mut self, slot: usize, position: usize) {
        let facts = &mut self.facts[slot];
        let entered = self.loops.iter().find(|(first, _)| Some(*first) > facts.defined);
        facts.last_use = facts.last_use.max(entered.map_or(position, |(_, last)| *last));
    }

    fn result_shape(&self, statement: &Statement, operands: &[Operand]) -> Shape {
        match *statement {
            Statement::Input { input: Input::LocalId, .. } => {
                // Lanes that only pad the group repeat the last real one, so their indices are valid.
                let last = u64::from(self.kernel.group_size) - 1;
                Shape::Fixed((0..self.lanes as u64).map(|lane| lane.min(last)).collect())
            }
            Statement::Load { array, .. }
                if matches!(self.kernel.arrays[array.index()].space, Space::Private(_)) =>
            {
                Shape::Varying
            }
            Statement::Input { .. }
            | Statement::Compute { .. }
            | Statement::Load { .. }
            | Statement::For { .. }
                if self.all_uniform(operands) =>
            {
                Shape::Uniform
            }
            Statement::Compute { op, .. } => self.pattern(op, operands).unwrap_or(Shape::Varying),
            _ => Shape::Varying,
        }
    }

    /// The shape of an operation that keeps a pattern.
    fn pattern(&self, op: Op, operands: &[Operand]) -> Option<Shape> {
        let last = *operands.last()?;
        let ty = self.kernel.type_of(last);
        let is_constant = |operand| matches!(operand, Operand::Constant(..));
        let is_fixed = operands
            .iter()
            .all(|&operand| is_constant(operand) || matches!(self.shape(operand), Shape::Fixed(_)));
        let is_linear = matches!(ty, Type::U32 | Type::I32)
            && match op {
                Op::Add | Op::Sub | Op::Bitcast(Type::U32 | Type::I32) => true,
                Op::Mul => is_constant(last),
                _ => false,
            };
        if !is_fixed && (!is_linear || operands.iter().any(|&o| *self.shape(o) == Shape::Varying)) {
            return None;
        }
        let lanes = (0..self.lanes).map(|lane| {
            let mut arguments = [0; 3];
            for (argument, &operand) in arguments.iter_mut().zip(operands) {
                *argument = match (operand, self.shape(operand)) {
                    (_, Shape::Fixed(lanes) | Shape::Shifted(lanes)) => lanes[lane],
                    (Operand::Constant(ty, bits), _) if is_fixed || op == Op::Mul => {
                        stored(ty, bits)
                    }
                    // Added to the uniform part instead.
                    _ => 0,
                };
            }
            op.evaluate(ty, &arguments[..operands.len()])
        });
        Some(if is_fixed { Shape::Fixed(lanes.collect()) } else { Shape::Shifted(lanes.collect()) })
    }
}
