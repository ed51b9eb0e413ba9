//! What the dialects share: statements, names, and which constants are hidden.
//!
//! Values are `v0`, `v1`, …, variables `m0`, … and arrays `a0`, …. No text of the kernel's reaches
//! the output but its name.
//!
//! Drivers' compilers make the rewrites that `emit/spirv/exactness.rs` lists, whatever language they
//! read, and WGSL refuses NaN, infinity, a zero divisor or a stray index that it can see. So such
//! constants are combined with `zero`, the group's place on an unused axis.

use super::uniformity::has_group_barrier;
use crate::ir::{
    self, Approximation, Array, ArrayId, Atomic, Collective, Input, Kernel, Op, Operand, Space,
    Statement, Type, ValueId,
};
use crate::trace::Element;

/// Collectives use the halves of `scratch` in turn. By the time that a half is written again, the
/// barrier of the one between has seen everyone read it, so one barrier for each is enough.
pub const SCRATCH_SIDES: u32 = 2;

/// A kernel, and what its declarations depend on.
pub struct Outline<'a> {
    pub kernel: &'a Kernel,
    /// The array `scratch`, if there are collectives.
    pub scratch: Option<Array>,
    pub has_barrier: bool,
    /// Whether each of the kernel's arrays has an atomic access.
    atomic: Vec<bool>,
}

impl<'a> Outline<'a> {
    fn of(kernel: &'a Kernel, has_sub_groups: bool) -> Self {
        let (mut widest, mut has_barrier) = (0, false);
        ir::walk(&kernel.body, &mut |statement| match *statement {
            Statement::Collective { ref arguments, .. } => {
                widest = kernel.type_of(arguments[0]).size().max(widest)
            }
            Statement::Barrier(_) => has_barrier = true,
            _ => {}
        });
        let scratch = (widest > 0 && !has_sub_groups).then(|| Array {
            name: "scratch",
            element: if widest == 8 { Type::U64 } else { Type::U32 },
            space: Space::Local(SCRATCH_SIDES * kernel.group_size),
        });
        let atomic =
            (0..kernel.arrays.len() as u32).map(|id| kernel.is_atomic(ArrayId(id))).collect();
        Self { kernel, scratch, has_barrier, atomic }
    }

    /// Every array with its name in the text, and whether it has an atomic access.
    pub fn arrays(&self) -> impl Iterator<Item = (String, Array, bool)> {
        let own = self.kernel.arrays.iter().enumerate();
        let scratch = self.scratch.map(|array| (array.name.to_owned(), array, false));
        own.map(|(index, &array)| (format!("a{index}"), array, self.atomic[index])).chain(scratch)
    }
}

/// How one language spells things. Arguments are names, literals or calls, and so need no brackets.
pub trait Dialect {
    /// The group's place on an axis that launches do not use.
    const ZERO: &str;
    /// The line that goes before a loop that holds other loops.
    const BEFORE_OUTER_LOOP: Option<&str> = None;
    /// Whether an array with any atomic access may have no other kind.
    const HAS_ATOMIC_TYPES: bool;

    /// Everything up to the kernel's first statement, with all its arrays.
    fn opening(&self, outline: &Outline<'_>) -> Vec<String>;
    /// An operation on `F32` operands with these names, if the usual spelling will not do.
    fn float_operation(&self, _: Op, _: &[Operand], _names: &[String]) -> Option<String> {
        None
    }
    /// A condition that the whole group shares, in a form that shows it, after any line for that.
    fn agreed(condition: String) -> (Option<String>, String) {
        (None, condition)
    }
    /// Whether collectives are [its own](Self::sub_group_operation), and need no `scratch`.
    fn has_sub_groups(&self) -> bool {
        false
    }
    fn sub_group_operation(&self, _: Collective, _width: u32, _names: &[String]) -> String {
        unreachable!("the dialect has no sub-groups")
    }
    /// Starts the definition of a value.
    fn value(ty: Type, name: &str) -> String;
    /// Declares a variable.
    fn variable(ty: Type, name: &str) -> String;
    /// A constant that is not a float.
    fn literal(ty: Type, bits: u64) -> String;
    fn input(input: Input) -> String;
    fn bitcast(to: Type, value: &str) -> String;
    fn convert(to: Type, value: &str) -> String;
    fn select(condition: &str, yes: &str, no: &str) -> String;
    /// The function that does `op`, where that is not the same in both dialects.
    fn function(op: Op) -> &'static str;
    /// The `count` elements from `index` as one vector, if the dialect can reach them so.
    fn vector_at(array: Array, name: &str, index: &str, count: usize) -> Option<Vector>;
    /// The call that does `op` at `place`: to a word, or to a pair as a `U64`.
    fn atomic(op: Atomic, place: &str, is_pair: bool, values: &[String]) -> String;
    /// A barrier that orders local memory, and buffers if asked.
    fn barrier(fences_buffers: bool) -> &'static str;
}

/// Neighbouring elements of an array.
pub struct Vector {
    /// The name of their type.
    pub ty: String,
    /// What is read or assigned.
    pub place: String,
}

/// The text of an expanded kernel.
pub fn print<D: Dialect>(kernel: &Kernel, dialect: D) -> String {
    let outline = Outline::of(kernel, dialect.has_sub_groups());
    let text = dialect.opening(&outline).join("\n") + "\n";
    let mut printer = Printer { kernel, outline, text, depth: 1, dialect };
    printer.line(format!("{} = {};", D::value(Type::U32, "zero"), D::ZERO));
    if printer.outline.scratch.is_some() {
        printer.line(format!("{} = {};", D::variable(Type::U32, "slot"), D::input(Input::LocalId)));
    }
    for (index, &ty) in kernel.variables.iter().enumerate() {
        printer.line(format!("{};", D::variable(ty, &format!("m{index}"))));
    }
    kernel.body.iter().for_each(|statement| printer.statement(statement));
    printer.text + "}\n"
}

/// The elements of a table, as both dialects list them.
pub fn table<D: Dialect>(words: &[u32]) -> String {
    let literals = words.iter().map(|&word| D::literal(Type::U32, word.into()));
    literals.collect::<Vec<_>>().join(", ")
}

struct Printer<'a, D> {
    kernel: &'a Kernel,
    outline: Outline<'a>,
    text: String,
    depth: usize,
    dialect: D,
}

impl<D: Dialect> Printer<'_, D> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend(std::iter::repeat_n("  ", self.depth).chain([line.as_ref(), "\n"]));
    }

    fn define(&mut self, result: ValueId, expression: &str) {
        let start = D::value(self.kernel.values[result.index()], &format!("v{}", result.0));
        self.line(format!("{start} = {expression};"));
    }

    fn nested(&mut self, opening: String, block: &[Statement]) {
        self.line(opening + " {");
        self.depth += 1;
        block.iter().for_each(|statement| self.statement(statement));
        self.depth -= 1;
    }

    fn statement(&mut self, statement: &Statement) {
        match *statement {
            Statement::Input { result, input } => self.define(result, &D::input(input)),
            Statement::Compute { result, op, ref arguments } => {
                let ty = self.kernel.type_of(arguments[arguments.len() - 1]);
                self.define(result, &self.compute(op, ty, arguments));
            }
            Statement::Collective { result, op, width, ref arguments }
                if self.dialect.has_sub_groups() =>
            {
                let names: Vec<_> = arguments.iter().copied().map(Self::operand).collect();
                self.define(result, &self.dialect.sub_group_operation(op, width, &names));
            }
            Statement::Collective { result, op, width, ref arguments } => {
                self.collective(result, op, width, arguments)
            }
            Statement::Atomic { ref results, op, array, index, ref values } => {
                self.atomic(op, array, index, results, values)
            }
            Statement::Repeat { ref body, again } => {
                self.nested("while (true)".to_owned(), body);
                let (vote, again) = match has_group_barrier(body) {
                    true => D::agreed(Self::operand(again)),
                    false => (None, Self::operand(again)),
                };
                vote.into_iter().for_each(|vote| self.line(format!("  {vote}")));
                self.line(format!("  if (!{again}) {{ break; }}"));
                self.line("}");
            }
            Statement::Get { result, variable } => self.define(result, &format!("m{}", variable.0)),
            Statement::Set { variable, value } => {
                self.line(format!("m{} = {};", variable.0, Self::operand(value)));
            }
            Statement::Load { ref results, array, index, .. } => self.load(results, array, index),
            Statement::Prefetch { .. } => {}
            Statement::Store { array, index, ref values, .. } => self.store(array, index, values),
            Statement::If { condition, ref then, ref otherwise } => {
                self.nested(format!("if ({})", Self::operand(condition)), then);
                if !otherwise.is_empty() {
                    self.nested("} else".to_owned(), otherwise);
                }
                self.line("}");
            }
            Statement::For { index, start, end, step, ref body } => {
                let [start, end, step] = [start, end, step].map(Self::operand);
                let index = format!("v{}", index.0);
                let first = format!("{} = {start}", D::variable(Type::U32, &index));
                let is_outer = ir::contains(body, |inner| matches!(inner, Statement::For { .. }));
                if let Some(line) = D::BEFORE_OUTER_LOOP.filter(|_| is_outer) {
                    self.line(line);
                }
                self.nested(format!("for ({first}; {index} < {end}; {index} += {step})"), body);
                self.line("}");
            }
            Statement::Barrier(_) => {
                let is_written = |array: &Array| array.space == Space::Buffer { written: true };
                self.line(D::barrier(self.kernel.arrays.iter().any(is_written)));
            }
            Statement::Philox { .. } => {
                unreachable!("the kernel was expanded")
            }
        }
    }

    /// Every work-item puts its value in `scratch`, and then reads what it needs of its team's.
    fn collective(&mut self, result: ValueId, op: Collective, width: u32, arguments: &[Operand]) {
        let stored = self.outline.scratch.expect("a kernel with collectives has scratch").element;
        let (ty, mut own) = (self.kernel.values[result.index()], Self::operand(arguments[0]));
        if op == Collective::Ballot {
            own = D::select(&own, "1u", "0u");
        }
        let resize =
            |to, bits: String| if stored == unsigned(ty) { bits } else { D::convert(to, &bits) };
        self.line(format!("scratch[slot] = {};", resize(stored, D::bitcast(unsigned(ty), &own))));
        self.line(D::barrier(false));
        let last = width - 1;
        let of = |lane: &str| {
            let place = format!("scratch[(slot & ~{last}u) | ({lane} & {last}u)]");
            D::bitcast(ty, &resize(unsigned(ty), place))
        };
        let total = format!("t{}", result.0);
        // Folds in the lanes below `end`, with `step` for each.
        let mut fold = |first: &str, end: &str, step: String| {
            self.line(format!("{} = {first};", D::variable(ty, &total)));
            let lane = D::variable(Type::U32, "lane");
            self.line(format!(
                "for ({lane} = 0u; lane < {end}; lane += 1u) {{ {total} = {step}; }}"
            ));
            total.clone()
        };
        let (other, all) = (of("lane"), format!("{width}u"));
        let value = match op {
            Collective::Shuffle => of(&Self::operand(arguments[1])),
            Collective::ShuffleXor(mask) => of(&format!("(slot ^ {mask}u)")),
            Collective::Ballot => fold("0u", &all, format!("{total} | ({other} << lane)")),
            Collective::Match(bits) => {
                let agrees = format!("((({other} ^ {own}) << {}u) == 0u)", 32 - bits);
                fold(
                    "0u",
                    &all,
                    format!("{total} | ({})", D::select(&agrees, "(1u << lane)", "0u")),
                )
            }
            Collective::Scan(reduction) => {
                let step = Self::operation(reduction.integer_op(), ty, &[total.clone(), other]);
                fold(&own, &format!("(slot & {last}u)"), step)
            }
            Collective::Reduce(_) | Collective::ShuffleUp(_) => {
                unreachable!("the kernel was expanded")
            }
        };
        self.define(result, &value);
        let side = self.kernel.group_size;
        self.line(format!("slot = (slot + {side}u) % {}u;", SCRATCH_SIDES * side));
    }

    /// The place of each of `count` elements from `index`, and of them all if they form a vector.
    fn places(&self, id: ArrayId, index: Operand, count: usize) -> (Vec<String>, Option<Vector>) {
        let (array, name) = (self.kernel.arrays[id.index()], format!("a{}", id.0));
        let length = match array.space {
            Space::Local(length) | Space::Private(length) => length.into(),
            Space::Table(words) => words.len() as u64,
            Space::Buffer { .. } => i32::MAX as u64,
        };
        let index = match index {
            // A branch that never runs may hold any index.
            Operand::Constant(ty, first) if first + count as u64 > length => {
                Self::hidden(ty, first)
            }
            _ => Self::operand(index),
        };
        let element = |offset| match offset {
            0 => format!("{name}[{index}]"),
            _ => format!("{name}[{index} + {offset}u]"),
        };
        let vector = D::vector_at(array, &name, &index, count).filter(|_| count > 1);
        ((0..count).map(element).collect(), vector)
    }

    fn atomic(
        &mut self,
        op: Atomic,
        array: ArrayId,
        index: Operand,
        results: &[ValueId],
        values: &[Operand],
    ) {
        let values: Vec<_> = values.iter().map(|&value| Self::operand(value)).collect();
        let count = results.len().max(values.len());
        let call = D::atomic(op, &self.places(array, index, count).0[0], count == 2, &values);
        match *results {
            [] => self.line(call + ";"),
            [result] => self.define(result, &call),
            _ => {
                let pair = format!("pair{}", results[0].0);
                self.line(format!("{} = {call};", D::value(Type::U64, &pair)));
                for (&result, half) in results.iter().zip(["x", "y"]) {
                    self.define(result, &format!("as_uint2({pair}).{half}"));
                }
            }
        }
    }

    fn must_be_atomic(&self, array: ArrayId) -> bool {
        D::HAS_ATOMIC_TYPES && self.outline.atomic[array.index()]
    }

    fn load(&mut self, results: &[ValueId], array: ArrayId, index: Operand) {
        let (mut places, vector) = self.places(array, index, results.len());
        if let Some(Vector { ty, place }) = vector {
            let name = format!("wide{}", results[0].0);
            self.line(format!("const {ty} {name} = {place};"));
            places = "xyzw".chars().map(|component| format!("{name}.{component}")).collect();
        }
        if self.must_be_atomic(array) {
            places.iter_mut().for_each(|place| *place = D::atomic(Atomic::Load, place, false, &[]));
        }
        results.iter().zip(places).for_each(|(&result, place)| self.define(result, &place));
    }

    fn store(&mut self, array: ArrayId, index: Operand, values: &[Operand]) {
        let values: Vec<_> = values.iter().map(|&value| Self::operand(value)).collect();
        match self.places(array, index, values.len()) {
            (_, Some(Vector { ty, place })) => {
                self.line(format!("{place} = ({ty})({});", values.join(", ")));
            }
            (places, None) => {
                for (place, value) in places.iter().zip(values) {
                    self.line(match self.must_be_atomic(array) {
                        true => D::atomic(Atomic::Store, place, false, &[value]) + ";",
                        false => format!("{place} = {value};"),
                    });
                }
            }
        }
    }

    /// `op` on operands of which the last has type `ty`.
    fn compute(&self, op: Op, ty: Type, operands: &[Operand]) -> String {
        let compares =
            matches!(op, Op::Less | Op::LessEqual | Op::Equal | Op::AtMost | Op::AtLeast);
        let read = |(place, &operand): (usize, &Operand)| match (op, operand) {
            (_, Operand::Constant(ty, bits)) if compares && ty.is_float() => Self::hidden(ty, bits),
            (Op::Div | Op::Rem, Operand::Constant(ty, 0)) => Self::hidden(ty, 0),
            // Both languages reduce a count so, but WGSL refuses a constant one that needs it.
            (Op::Shl | Op::Shr, Operand::Constant(ty, count)) if place == 1 => {
                D::literal(ty, count % (ty.size() as u64 * 8))
            }
            _ => Self::operand(operand),
        };
        let arguments: Vec<_> = operands.iter().enumerate().map(read).collect();
        if ty == Type::F32
            && let Some(own) = self.dialect.float_operation(op, operands, &arguments)
        {
            return own;
        }
        let result = Self::operation(op, ty, &arguments);
        match (op, ty) {
            (Op::Div | Op::Sqrt, Type::F32 | Type::F64) => {
                let one = if ty == Type::F32 { 1.0_f32.encode() } else { 1.0_f64.encode() };
                format!("({result}) * {}", Self::hidden(ty, one))
            }
            _ => result,
        }
    }

    fn operation(op: Op, ty: Type, arguments: &[String]) -> String {
        let call = |function: &str| format!("{function}({})", arguments.join(", "));
        match (op, arguments) {
            (Op::Sqrt | Op::Approximate(Approximation::Sqrt), _) => call("sqrt"),
            (Op::Approximate(Approximation::Recip), [a]) => format!("1 / {a}"),
            (Op::Approximate(_) | Op::CountOnes | Op::LeadingZeros, _) => call(D::function(op)),
            (Op::Floor, _) => call("floor"),
            (Op::Fma, _) => call("fma"),
            (Op::Abs | Op::RoundEven | Op::MulHigh, _) => call(D::function(op)),
            (Op::Neg, [a]) => format!("-{a}"),
            (Op::Not, [a]) if ty == Type::Bool => format!("!{a}"),
            (Op::Not, [a]) => format!("~{a}"),
            (Op::Convert(to), [a]) => D::convert(to, a),
            (Op::Bitcast(to), [a]) => D::bitcast(to, a),
            (Op::Select, [condition, yes, no]) => D::select(condition, yes, no),
            // Not the built-in minimum and maximum, which drop a NaN and may give either zero.
            (Op::AtMost | Op::AtLeast, [a, b]) => {
                D::select(&format!("({a} {} {b})", operator(op, ty)), a, b)
            }
            // C leaves signed overflow undefined.
            (Op::Add | Op::Sub | Op::Mul, [a, b]) if ty == Type::I32 => {
                let [a, b] = [a, b].map(|signed| D::bitcast(Type::U32, signed));
                D::bitcast(ty, &format!("{a} {} {b}", operator(op, ty)))
            }
            (_, [a, b]) => format!("{a} {} {b}", operator(op, ty)),
            _ => unreachable!("{op:?} does not take {} arguments", arguments.len()),
        }
    }

    fn operand(operand: Operand) -> String {
        let (ty, bits) = match operand {
            Operand::Value(value) => return format!("v{}", value.0),
            Operand::Constant(ty, bits) => (ty, bits),
        };
        let number = match ty {
            Type::F32 => f32::decode(bits).into(),
            Type::F64 => f64::decode(bits),
            _ => return D::literal(ty, bits),
        };
        if number == 0.0 || !number.is_finite() {
            return Self::hidden(ty, bits);
        }
        D::bitcast(ty, &D::literal(unsigned(ty), bits))
    }

    /// A constant that is worked out at run time.
    fn hidden(ty: Type, bits: u64) -> String {
        D::bitcast(ty, &format!("zero ^ {}", D::literal(unsigned(ty), bits)))
    }
}

/// The unsigned type that is as wide as `ty`.
fn unsigned(ty: Type) -> Type {
    if ty.size() == 8 { Type::U64 } else { Type::U32 }
}

/// The infix operator that does `op` on `ty`; for `AtMost` and `AtLeast`, their comparison.
fn operator(op: Op, ty: Type) -> &'static str {
    match op {
        Op::Add => "+",
        Op::Sub => "-",
        Op::Mul => "*",
        Op::Div => "/",
        Op::Rem => "%",
        // Not `&&` and `||`, which are control flow to WGSL's uniformity rules.
        Op::And => "&",
        Op::Or => "|",
        Op::Xor if ty == Type::Bool => "!=",
        Op::Xor => "^",
        Op::Shl => "<<",
        Op::Shr => ">>",
        Op::Less | Op::AtMost => "<",
        Op::AtLeast => ">",
        Op::LessEqual => "<=",
        Op::Equal => "==",
        _ => unreachable!("{op:?} is not an operator"),
    }
}
