//! Which inputs each value depends on, and which of them enter linearly.

use super::INPUTS;
use crate::ir::{self, Kernel, Op, Operand, Statement};

/// Sets of inputs, as bits. They may hold too many, but never too few.
pub(super) struct Dependence {
    values: Vec<u64>,
    pub variables: Vec<u64>,
    pub arrays: Vec<u64>,
    /// For each input, those with which it may have a second derivative, or a jump.
    pub curvature: Vec<u64>,
}

impl Dependence {
    /// For the first `varied` inputs of `code`.
    pub fn of(code: &Kernel, varied: usize) -> Self {
        let mut found = Self {
            values: vec![0; code.values.len()],
            variables: vec![0; code.variables.len()],
            arrays: vec![0; code.arrays.len()],
            curvature: vec![0; varied],
        };
        // What a loop carries may pick up another input at each turn.
        loop {
            let before = (found.variables.clone(), found.arrays.clone());
            ir::walk(&code.body, &mut |statement| found.visit(code, statement));
            if before.0 == found.variables && before.1 == found.arrays {
                return found;
            }
        }
    }

    fn inputs(&self, operand: Operand) -> u64 {
        match operand {
            Operand::Value(value) => self.values[value.index()],
            Operand::Constant(..) => 0,
        }
    }

    fn couple(&mut self, a: u64, b: u64) {
        for (place, partners) in self.curvature.iter_mut().enumerate() {
            let with = |own: u64, other| if own >> place & 1 == 1 { other } else { 0 };
            *partners |= with(a, b) | with(b, a);
        }
    }

    fn visit(&mut self, code: &Kernel, statement: &Statement) {
        let inputs = match *statement {
            Statement::Set { variable, value } => {
                return self.variables[variable.index()] |= self.inputs(value);
            }
            Statement::Store { array, ref values, .. } => {
                return self.arrays[array.index()] |= self.inputs(values[0]);
            }
            Statement::Load { array: INPUTS, index: Operand::Constant(_, place), .. } => {
                if place < self.curvature.len() as u64 { 1 << place } else { 0 }
            }
            Statement::Load { array, .. } => self.arrays[array.index()],
            Statement::Get { variable, .. } => self.variables[variable.index()],
            Statement::Compute { result, op, ref arguments } => {
                let [a, b] = [0, arguments.len() - 1].map(|place| self.inputs(arguments[place]));
                let all = arguments.iter().fold(0, |all, &argument| all | self.inputs(argument));
                match op {
                    Op::Add | Op::Sub | Op::Neg | Op::Select => {}
                    Op::Mul => self.couple(a, b),
                    Op::Div => self.couple(all, b),
                    _ => self.couple(all, all),
                }
                // A mask or a whole number has no slope, and what it was made of is not linear.
                let is_flat = !code.values[result.index()].is_float()
                    && !matches!(op, Op::Bitcast(_) | Op::Or);
                if is_flat { 0 } else { all }
            }
            _ => return,
        };
        self.values[statement.results()[0].index()] = inputs;
    }
}
