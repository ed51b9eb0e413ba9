//! Arithmetic, of which neighbouring operations merge into one step where that saves a pass.

use super::Translator;
use crate::interpreter::analysis::Shape;
use crate::interpreter::arithmetic::{Lanes, Operation};
use crate::interpreter::chains::{self, Chain};
use crate::interpreter::frame::Step;
use crate::interpreter::pairs::{self, First};
use crate::interpreter::registers::Register;
use crate::ir::{Op, Operand, Statement, Type, ValueId};

impl Translator<'_> {
    pub(super) fn compute(
        &mut self,
        result: ValueId,
        op: Op,
        arguments: &[Operand],
        next: Option<&Statement>,
    ) {
        let ty = self.kernel.type_of(arguments[arguments.len() - 1]);
        match self.analysis.facts[result.index()].shape {
            Shape::Fixed(_) => {}
            Shape::Uniform | Shape::Shifted(_) => self.uniform(result, |this, to| {
                let from: Vec<_> =
                    arguments.iter().map(|&operand| this.scalar(operand).0).collect();
                this.operation(Lanes { chunks: 0, ..this.lanes }, op, ty, to.0, &from);
            }),
            Shape::Varying => {
                // A result that only goes into a variable is computed there.
                if let Some(&Statement::Set { variable, value }) = next
                    && value == Operand::Value(result)
                    && self.analysis.facts[result.index()].last_use == self.position
                    && !matches!(op, Op::Math(_))
                    && let (register, None) = self.target(variable)
                {
                    self.homes[result.index()].register = Some(register);
                }
                let to = self.result(result);
                if self.can_fuse(op, ty) {
                    let from: Vec<_> = arguments.iter().map(|&it| self.slot(it)).collect();
                    return self.fuse(op, ty, to, &from);
                }
                let from: Vec<_> = arguments.iter().map(|&it| self.register(it)).collect();
                if op == Op::Fma {
                    return self.multiply_add(result, ty, to, arguments[2], &from);
                }
                if let Some(step) = self.pair(op, ty, to, arguments, &from) {
                    self.steps.pop();
                    return self.steps.push(step);
                }
                self.apply(op, ty, to, &from);
                if pairs::is_cheap(op, ty) || (op == Op::Equal && ty.is_float()) {
                    let first =
                        First { result, op, left: arguments[0], arguments: [from[0], from[1]] };
                    self.first = Some((first, self.steps.len()));
                }
            }
        }
    }

    /// Whether the last step, of as many as `steps`, made a `value` that has only one use.
    fn is_passing(&self, value: ValueId, steps: usize) -> bool {
        steps == self.steps.len() && self.analysis.facts[value.index()].uses == 1
    }

    /// One step for `op` and the last step, if that only serves to compute one of its `arguments`.
    fn pair(
        &mut self,
        op: Op,
        ty: Type,
        result: Register,
        arguments: &[Operand],
        from: &[Register],
    ) -> Option<Step> {
        let (first, _) = self.first.take().filter(|it| self.is_passing(it.0.result, it.1))?;
        let place =
            arguments.iter().position(|&argument| argument == Operand::Value(first.result))?;
        let [a, b] = first.arguments;
        let with = |c| Operation { lanes: self.lanes, result, arguments: [a, b, c] };
        match (first.op, op) {
            (Op::Equal, Op::Select) if place == 0 && arguments[1] == first.left => {
                Some(pairs::keep_if_equal(with(from[2]), ty))
            }
            _ if pairs::is_cheap(first.op, ty) && pairs::is_cheap(op, ty) => {
                Some(pairs::step(with(from[1 - place]), ty, [first.op, op], place == 1))
            }
            _ => None,
        }
    }

    fn multiply_add(
        &mut self,
        result: ValueId,
        ty: Type,
        to: Register,
        addend: Operand,
        from: &[Register],
    ) {
        let extends = |(chain, steps): &(Chain, usize)| {
            addend == Operand::Value(chain.result)
                && chain.products.len() < chains::LONGEST
                && self.is_passing(chain.result, *steps)
        };
        let earlier = self.chain.as_ref().filter(|it| extends(it));
        let (start, mut products) =
            earlier.map_or((from[2], Vec::new()), |(it, _)| (it.start, it.products.clone()));
        products.push([from[0], from[1]]);
        let chain = Chain { result, start, products };
        if chain.products.len() == 1 {
            self.apply(Op::Fma, ty, to, from);
        } else {
            self.steps.pop();
            self.steps.push(chain.step(self.lanes, ty, to));
        }
        self.chain = Some((chain, self.steps.len()));
    }
}
