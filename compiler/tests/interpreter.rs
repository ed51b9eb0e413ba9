//! Random kernels give the same bits as machine code as they do a statement at a time.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use zekit_compiler::interpreter::Program;
use zekit_compiler::math::Function;
use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::simd::Level;
use zekit_compiler::trace::{self, Float, Memory, Numeric, Val, Var};

/// Not a whole number of vectors.
const LANES: u32 = 70;
/// Of each type. With their values, they are more than any CPU has registers.
const VARIABLES: usize = 12;
const ROWS: u32 = 8;

/// The random choices that are left.
struct Dice<'a>(&'a [u8]);

impl Dice<'_> {
    fn below(&mut self, count: usize) -> usize {
        self.0.split_off_first().map_or(0, |&roll| roll as usize % count)
    }

    fn recent<T: Copy>(&mut self, values: &[T]) -> T {
        let reach = if self.below(2) == 0 { 3 } else { 60 };
        values[values.len() - 1 - self.below(values.len().min(reach))]
    }
}

/// What a statement may use of one type.
#[derive(Clone)]
struct Pool<T> {
    input: Memory<T>,
    variables: Vec<Var<T>>,
    values: Vec<Val<T>>,
}

impl<T: Numeric> Pool<T> {
    fn new(name: &'static str) -> Self {
        let input = Memory::buffer(name);
        let load = |row| input.load(trace::local_id() + Val::from(row as u32 % ROWS * LANES));
        let values: Vec<_> = (0..VARIABLES).map(load).collect();
        Self { input, variables: values.iter().copied().map(Var::new).collect(), values }
    }

    fn step(&mut self, dice: &mut Dice, masks: &mut Vec<Val<bool>>, row: Val<u32>) {
        let [a, b] = [(); 2].map(|()| dice.recent(&self.values));
        let variable = self.variables[dice.below(VARIABLES)];
        let value = match dice.below(12) {
            0 => a + b,
            1 => a - b,
            2 => a * b,
            3 => dice.recent(masks).select(a, b),
            4 => variable.get(),
            5 => self.input.load(row * Val::from(LANES) + trace::local_id()),
            6 => self.input.load(row + Val::from(dice.below(64) as u32)),
            7 => return masks.push([a.is_below(b), a.is_at_most(b), a.equals(b)][dice.below(3)]),
            8 => return variable.set(variable.get() + a),
            _ => return variable.set(a),
        };
        self.values.push(value);
    }

    fn finish(&self, name: &'static str) {
        let output = Memory::buffer(name);
        for (variable, row) in self.variables.iter().zip(0..) {
            output.store(trace::local_id() + Val::from(row * LANES), variable.get());
        }
    }
}

impl<T: Float> Pool<T> {
    fn real_step(&mut self, dice: &mut Dice) {
        let [a, b, c] = [(); 3].map(|()| dice.recent(&self.values));
        self.values.push(match dice.below(12) {
            0 => -a,
            1 => a.abs().sqrt(),
            2 => a.floor(),
            3 => a.round_even(),
            4 => a / b,
            5 => a.at_most(b),
            6 => a.at_least(b),
            7 => Val::math(Function::Sin, a, a),
            8 => Real::of(dice.below(9) as f64 - 4.0),
            _ => a.fma(b, c),
        });
    }
}

#[derive(Clone)]
struct Scope {
    singles: Pool<f32>,
    doubles: Pool<f64>,
    words: Pool<u32>,
    masks: Vec<Val<bool>>,
    row: Val<u32>,
    /// Mostly one precision at a time, so that runs grow long.
    is_double: bool,
}

impl Scope {
    fn block(mut self, dice: &mut Dice, statements: usize) {
        for _ in 0..statements {
            let (masks, row, inner) = (&mut self.masks, self.row, statements / 8);
            let ([p, q], words) = ([(); 2].map(|()| dice.recent(masks)), &mut self.words.values);
            let [a, b] = [(); 2].map(|()| dice.recent(words));
            match (dice.below(64), self.is_double) {
                (0, _) => trace::when(p, || self.clone().block(dice, inner)),
                (1, _) => trace::for_range(0, ROWS, 1, |row| {
                    Self { row, ..self.clone() }.block(dice, inner);
                }),
                (2, _) => trace::for_range(a & Val::from(3), 4, 1, |row| {
                    Self { row, ..self.clone() }.block(dice, inner);
                }),
                (3, _) => self.is_double ^= true,
                (4..8, _) => masks.push([!p, p & q, p | q][dice.below(3)]),
                (8..11, _) => words.push([!a, a & b, a | b, a ^ b][dice.below(4)]),
                (11..16, _) => self.words.step(dice, masks, row),
                (16..44, false) => self.singles.step(dice, masks, row),
                (16..44, true) => self.doubles.step(dice, masks, row),
                (_, false) => self.singles.real_step(dice),
                (_, true) => self.doubles.real_step(dice),
            }
        }
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 60,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    })]

    #[test]
    fn every_level_agrees_with_the_baseline(
        rolls in prop::collection::vec(any::<u8>(), 12_000),
        quarters in prop::collection::vec(-12..12_i32, (ROWS * LANES) as usize),
    ) {
        let kernel = trace::kernel("random", LANES, || {
            let (singles, doubles, words) = (Pool::new("a"), Pool::new("b"), Pool::new("c"));
            let masks = vec![trace::local_id().is_below(Val::from(33))];
            let scope = Scope { singles, doubles, words, masks, row: 0.into(), is_double: true };
            scope.clone().block(&mut Dice(&rolls), 400);
            scope.singles.finish("x");
            scope.doubles.finish("y");
            scope.words.finish("z");
        });
        let bits = |level| {
            let mut a: Vec<_> = quarters.iter().map(|&it| it as f32 / 4.0).collect();
            let mut b: Vec<_> = quarters.iter().map(|&it| f64::from(it) / 4.0).collect();
            let (mut c, count) = (quarters.clone(), VARIABLES * LANES as usize);
            let (mut x, mut y, mut z) = (vec![0_f32; count], vec![0_f64; count], vec![0_u32; count]);
            use bytemuck::cast_slice_mut as bytes;
            let (a, b, c) = (bytes(&mut a), bytes(&mut b), bytes(&mut c));
            let mut buffers = [a, b, c, bytes(&mut x), bytes(&mut y), bytes(&mut z)];
            Program::new(&kernel, level).run(1, &mut buffers, &[]).unwrap();
            // Which NaN an operation gives is left open.
            let reals = x.into_iter().map(f64::from).chain(y).chain(z.into_iter().map(f64::from));
            Vec::from_iter(reals.map(|it| (!it.is_nan()).then_some(it.to_bits())))
        };
        let expected = bits(Level::Baseline);
        for level in Level::available().into_iter().skip(1) {
            prop_assert!(bits(level) == expected, "{} differs", level.name());
        }
    }
}
