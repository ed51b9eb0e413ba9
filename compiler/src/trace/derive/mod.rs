//! Exact derivatives of a formula's code, in forward mode.
//!
//! The code is traced once by itself, and then again into each kernel that wants it, with a slope
//! beside every value for each input that the value depends on. Loops and arrays carry slopes too.

mod dependence;
mod rules;

use std::collections::{BTreeMap, HashMap};
use std::marker::PhantomData;

use super::builder::with_builder;
use super::{Float, Memory, Val, Var};
use crate::ir::{ArrayId, Kernel, Operand, Space, Statement, VariableId};
use crate::number::Real;
use dependence::Dependence;

/// The most inputs that there can be slopes for. A set of them is the bits of a `u64`.
pub const MAX_SLOPES: usize = 64;

const INPUTS: ArrayId = ArrayId(0);
const OUTPUTS: ArrayId = ArrayId(1);

/// By the input's place. One that is missing is zero.
type Slopes<T> = BTreeMap<usize, Val<T>>;

/// A value and its derivatives.
pub struct Dual<T> {
    /// The value.
    pub value: Val<T>,
    slopes: Slopes<T>,
}

impl<T: Float> Dual<T> {
    /// The derivative with respect to the input at `place`.
    pub fn slope(&self, place: usize) -> Val<T> {
        self.slopes.get(&place).copied().unwrap_or(Real::of(0.0))
    }
}

/// A function of some numbers, whose derivatives can be traced.
pub struct Differentiable<T> {
    code: Kernel,
    dependence: Dependence,
    precision: PhantomData<T>,
}

impl<T: Float> Differentiable<T> {
    /// What `body` makes of `inputs` numbers, of which the first `varied` may have slopes. It may
    /// trace only what a formula does for a team of one.
    pub(crate) fn new(
        inputs: usize,
        varied: usize,
        body: impl FnOnce(&[Val<T>]) -> Vec<Val<T>>,
    ) -> Self {
        assert!(varied <= MAX_SLOPES);
        let code = super::kernel("function", 1, || {
            let (from, to) = (Memory::buffer("inputs"), Memory::buffer("outputs"));
            let inputs: Vec<_> = (0..inputs as u32).map(|place| from.load(place)).collect();
            (0..).zip(body(&inputs)).for_each(|(place, output): (u32, _)| to.store(place, output));
        });
        Self { dependence: Dependence::of(&code, varied), code, precision: PhantomData }
    }

    /// Inputs in all of which together every output is linear, whatever the others are. Each of
    /// `candidates` is taken in turn if it fits with those before it.
    pub fn linear(&self, candidates: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut taken = 0;
        let mut fits = |&place: &usize| {
            let with = taken | 1 << place;
            let fits = self.dependence.curvature[place] & with == 0;
            taken = if fits { with } else { taken };
            fits
        };
        candidates.into_iter().filter(&mut fits).collect()
    }

    /// Traces the outputs at `inputs`, with slopes for those at the places `wanted`. The values
    /// have the bits that they would have without.
    pub fn apply(&self, inputs: &[Val<T>], wanted: &[usize]) -> Vec<Dual<T>> {
        let mut replay = Replay {
            function: self,
            inputs,
            wanted,
            values: vec![None; self.code.values.len()],
            variables: HashMap::new(),
            arrays: HashMap::new(),
            outputs: Vec::new(),
        };
        replay.block(&self.code.body);
        replay.outputs
    }
}

/// A variable or an array, and one more for each of its slopes.
type Carrier<V, S> = (V, Vec<(usize, S)>);

struct Replay<'a, T> {
    function: &'a Differentiable<T>,
    inputs: &'a [Val<T>],
    wanted: &'a [usize],
    values: Vec<Option<(Operand, Slopes<T>)>>,
    variables: HashMap<VariableId, Carrier<VariableId, Var<T>>>,
    arrays: HashMap<ArrayId, Carrier<Memory<T>, Memory<T>>>,
    outputs: Vec<Dual<T>>,
}

impl<T: Float> Replay<'_, T> {
    fn look_up(&self, operand: Operand) -> (Operand, Slopes<T>) {
        match operand {
            Operand::Value(value) => self.values[value.index()].clone().expect("it is defined"),
            Operand::Constant(..) => (operand, Slopes::new()),
        }
    }

    fn word(&self, operand: Operand) -> Val<u32> {
        Val::new(self.look_up(operand).0)
    }

    fn dual(&self, operand: Operand) -> Dual<T> {
        let (value, slopes) = self.look_up(operand);
        Dual { value: Val::new(value), slopes }
    }

    /// One `make()` for each wanted input among `inputs`.
    fn for_each_slope<S>(&self, inputs: u64, make: impl Fn() -> S) -> Vec<(usize, S)> {
        let places = self.wanted.iter().filter(|&&place| inputs >> place & 1 == 1);
        places.map(|&place| (place, make())).collect()
    }

    fn array(&mut self, id: ArrayId) -> Carrier<Memory<T>, Memory<T>> {
        if !self.arrays.contains_key(&id) {
            let array = self.function.code.arrays[id.index()];
            let Space::Private(length) = array.space else { unreachable!("a formula's own array") };
            let make = || Memory::private(array.name, length);
            let slopes = self.for_each_slope(self.function.dependence.arrays[id.index()], make);
            self.arrays.insert(id, (make(), slopes));
        }
        self.arrays[&id].clone()
    }

    fn set(&mut self, id: VariableId, value: Operand) {
        if !self.variables.contains_key(&id) {
            let variable = with_builder(|builder| {
                builder.kernel.variables.push(self.function.code.variables[id.index()]);
                VariableId(builder.kernel.variables.len() as u32 - 1)
            });
            let inputs = self.function.dependence.variables[id.index()];
            let slopes = self.for_each_slope(inputs, || Var::new(Real::of(0.0)));
            self.variables.insert(id, (variable, slopes));
        }
        let ((variable, slopes), dual) = (&self.variables[&id], self.dual(value));
        let set = Statement::Set { variable: *variable, value: dual.value.operand() };
        with_builder(|builder| builder.push(set));
        slopes.iter().for_each(|(place, slope)| slope.set(dual.slope(*place)));
    }

    fn block(&mut self, block: &[Statement]) {
        block.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        match *statement {
            Statement::Store { array: OUTPUTS, ref values, .. } => {
                self.outputs.push(self.dual(values[0]));
            }
            Statement::Store { array, index, ref values, .. } => {
                let ((memory, slopes), at) = (self.array(array), self.word(index));
                let dual = self.dual(values[0]);
                memory.store(at, dual.value);
                slopes.iter().for_each(|(place, memory)| memory.store(at, dual.slope(*place)));
            }
            Statement::Set { variable, value } => self.set(variable, value),
            Statement::If { condition, ref then, ref otherwise } => {
                let condition = Val::<bool>::new(self.look_up(condition).0);
                super::when(condition, || self.block(then));
                super::when(!condition, || self.block(otherwise));
            }
            Statement::For { index, start, end, step, ref body } => {
                super::for_range(self.word(start), self.word(end), self.word(step), |at| {
                    self.values[index.index()] = Some((at.operand(), Slopes::new()));
                    self.block(body);
                });
            }
            _ => self.values[statement.results()[0].index()] = Some(self.result(statement)),
        }
    }

    /// Traces a statement that has one result. Out of line, to keep nested loops' frames small.
    #[inline(never)]
    fn result(&mut self, statement: &Statement) -> (Operand, Slopes<T>) {
        match *statement {
            Statement::Load { array: INPUTS, index: Operand::Constant(_, place), .. } => {
                let place = place as usize;
                let slope = self.wanted.contains(&place).then(|| (place, Real::of(1.0)));
                (self.inputs[place].operand(), slope.into_iter().collect())
            }
            Statement::Load { array, index, .. } => {
                let ((memory, slopes), at) = (self.array(array), self.word(index));
                let slopes = slopes.iter().map(|(place, memory)| (*place, memory.load(at)));
                (memory.load(at).operand(), slopes.collect())
            }
            Statement::Get { variable: id, .. } => {
                let (ty, &(variable, ref slopes)) =
                    (self.function.code.variables[id.index()], &self.variables[&id]);
                let get = |result| Statement::Get { result, variable };
                let value = with_builder(|builder| builder.produce(ty, get));
                (value, slopes.iter().map(|(place, slope)| (*place, slope.get())).collect())
            }
            Statement::Compute { op, ref arguments, .. } => {
                let (arguments, slopes): (Vec<_>, Vec<_>) =
                    arguments.iter().map(|&argument| self.look_up(argument)).unzip();
                let value = with_builder(|builder| builder.compute(op, &arguments));
                (value, rules::slopes(op, &arguments, value, slopes))
            }
            _ => unreachable!("a formula has no such statement"),
        }
    }
}
