//! Branches and loops, which run under a mask unless all lanes agree.

use super::Translator;
use crate::interpreter::control::{self, Active};
use crate::interpreter::frame::Step;
use crate::interpreter::registers::Register;
use crate::ir::{self, Op, Operand, Statement, Type, ValueId};

impl Translator<'_> {
    pub(super) fn active(&self, mask: Register) -> Active {
        Active { mask, lanes: self.kernel.group_size as usize }
    }

    fn masked_block(&mut self, mask: Register, block: &[Statement]) -> Vec<Step> {
        self.masks.push(mask);
        let steps = self.block(block);
        self.masks.pop();
        steps
    }

    /// The lanes of `condition` that are running, in `scratch` if they must be computed.
    fn narrow(&mut self, condition: Register, scratch: Register) -> Register {
        let Some(&outer) = self.masks.last() else { return condition };
        self.apply(Op::And, Type::Bool, scratch, &[condition, outer]);
        scratch
    }

    fn with_scratch(&mut self, emit: impl FnOnce(&mut Self, Register)) {
        let bytes = self.lanes.count() * Type::Bool.size();
        let scratch = self.allocator.take(bytes, |_| true);
        emit(self, scratch);
        self.allocator.release(scratch, bytes);
    }

    pub(super) fn branch(
        &mut self,
        condition: Operand,
        then: &[Statement],
        otherwise: &[Statement],
    ) {
        if self.analysis.all_uniform(&[condition]) {
            let condition = self.scalar(condition);
            let (then, otherwise) = (self.block(then), self.block(otherwise));
            return self.push(control::uniform_branch(condition, then, otherwise));
        }
        let condition = self.register(condition);
        self.with_scratch(|this, scratch| {
            let arm = |this: &mut Self, condition, block| {
                let mask = this.narrow(condition, scratch);
                let body = this.masked_block(mask, block);
                this.push(control::masked(this.active(mask), body));
            };
            arm(this, condition, then);
            if !otherwise.is_empty() {
                this.apply(Op::Not, Type::Bool, scratch, &[condition]);
                arm(this, scratch, otherwise);
            }
        });
    }

    pub(super) fn repeat_while(&mut self, body: &[Statement], again: Operand) {
        let running = self.masks.last().copied();
        let running = running.unwrap_or_else(|| self.register(Operand::Constant(Type::Bool, 1)));
        self.with_scratch(|this, mask| {
            this.copy(Type::Bool, mask, running);
            let mut steps = this.masked_block(mask, body);
            steps.extend(this.capture(|this| {
                let again = this.register(again);
                this.apply(Op::And, Type::Bool, mask, &[mask, again]);
            }));
            if ir::contains(body, |statement| matches!(statement, Statement::Atomic { .. })) {
                steps.push(control::give_way(this.active(mask)));
            }
            this.push(control::masked_loop(this.active(mask), steps));
        });
    }

    pub(super) fn repeat(&mut self, index: ValueId, range: [Operand; 3], body: &[Statement]) {
        if self.analysis.all_uniform(&range) {
            let range = range.map(|operand| self.scalar(operand));
            let mut steps = self.capture(|this| this.uniform(index, |_, _| {}));
            steps.extend(self.block(body));
            let index = self.scalar(Operand::Value(index));
            return self.push(control::uniform_loop(index, range, steps));
        }
        let [start, end, step] = range.map(|operand| self.register(operand));
        let index = self.result(index);
        self.copy(Type::U32, index, start);
        self.with_scratch(|this, mask| {
            this.with_scratch(|this, in_range| {
                this.apply(Op::Less, Type::U32, mask, &[index, end]);
                this.narrow(mask, mask);
                let mut steps = this.masked_block(mask, body);
                steps.extend(this.capture(|this| {
                    this.apply(Op::Add, Type::U32, index, &[index, step]);
                    this.apply(Op::Less, Type::U32, in_range, &[index, end]);
                    this.apply(Op::And, Type::Bool, mask, &[mask, in_range]);
                }));
                this.push(control::masked_loop(this.active(mask), steps));
            });
        });
    }
}
