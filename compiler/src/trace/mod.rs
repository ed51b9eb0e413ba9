//! Builds a [`Kernel`] by running ordinary Rust on [`Val`]s.
//!
//! ```
//! use zekit_compiler::number::Number;
//! use zekit_compiler::trace::{self, Memory};
//!
//! let kernel = trace::kernel("square", 64, || {
//!     let (x, y) = (Memory::<f32>::buffer("x"), Memory::<f32>::buffer("y"));
//!     let count = trace::word();
//!     let i = trace::group_id() * 64 + trace::local_id();
//!     trace::when(i.is_below(count), || y.store(i, x.load(i) * x.load(i)));
//! });
//! assert_eq!(kernel.buffers().count(), 2);
//! ```
//!
//! The tracer simplifies as it goes: it folds constants, merges repeated operations, lifts
//! invariant ones out of loops, and drops what nothing uses. None of that changes a bit.
//!
//! Everything here panics outside [`kernel`], or when a value outlives the block that made it.

mod builder;
mod collective;
mod derive;
mod expand;
mod long;
mod memory;
mod prune;
mod reduce;
mod simplify;
mod value;

pub use collective::GroupSums;
pub use derive::{Differentiable, Dual, MAX_SLOPES};
pub use expand::expand;
pub(crate) use expand::expand_except;
pub use long::{Long, LongVar};
pub use memory::{Memory, Var};
pub use reduce::Team;
pub use value::{Element, Float, Numeric, Val};

use crate::ir::{Input, Kernel, Operand, Scope, Statement, Type};
use builder::{Region, with_builder};

/// Traces `body` as the work of one work-item.
pub fn kernel(name: &'static str, group_size: u32, body: impl FnOnce()) -> Kernel {
    let mut kernel = builder::build(name, group_size, body);
    prune::remove_unused(&mut kernel);
    kernel
}

/// How many values have been traced so far: a measure of the kernel's size.
pub fn size() -> usize {
    with_builder(|builder| builder.kernel.values.len())
}

/// Asks that `count` groups fit one compute unit at once. On NVIDIA's GPUs, that caps a work-item's
/// registers at 65,536 / (`count` × the group's size).
pub fn resident_groups(count: u32) {
    with_builder(|builder| builder.kernel.hints.resident_groups = count);
}

/// Promises that every index into a buffer is below 2³¹. Accesses to `index + constant` can then
/// share one address, as those to local arrays always do.
pub fn assume_short_indices() {
    with_builder(|builder| builder.kernel.hints.has_short_indices = true);
}

fn input(input: Input) -> Val<u32> {
    Val::new(with_builder(|builder| builder.input(input)))
}

/// The work-item's place in its group.
pub fn local_id() -> Val<u32> {
    input(Input::LocalId)
}

/// The group's place in the launch.
pub fn group_id() -> Val<u32> {
    input(Input::GroupId)
}

/// How many groups were launched.
pub fn group_count() -> Val<u32> {
    input(Input::GroupCount)
}

/// Declares the kernel's next word argument.
pub fn word() -> Val<u32> {
    input(Input::Word(with_builder(|builder| {
        builder.kernel.words += 1;
        builder.kernel.words - 1
    })))
}

/// [`philox`](crate::philox::philox) as one operation, which the interpreter runs faster.
pub fn philox(counter: [Val<u32>; 4], key: [Val<u32>; 2]) -> [Val<u32>; 4] {
    let [a, b, c, d] = counter;
    let arguments = [a, b, c, d, key[0], key[1]].map(Val::operand);
    with_builder(|builder| {
        let results = [(); 4].map(|()| builder.define(Type::U32));
        builder.push(Statement::Philox { results, arguments });
        results.map(|result| Val::new(Operand::Value(result)))
    })
}

/// Waits for the others in `scope`, and sees what they stored.
pub fn barrier(scope: Scope) {
    with_builder(|builder| builder.push(Statement::Barrier(scope)));
}

/// Runs `then` where `condition` holds.
pub fn when(condition: Val<bool>, then: impl FnOnce()) {
    branch(condition, then, || {});
}

/// Runs `then` where `condition` holds, and `otherwise` elsewhere.
pub fn branch(condition: Val<bool>, then: impl FnOnce(), otherwise: impl FnOnce()) {
    match condition.known() {
        Some(true) => then(),
        Some(false) => otherwise(),
        None => {
            let then = builder::nested(Region::Branch, then);
            let otherwise = builder::nested(Region::Branch, otherwise);
            let condition = condition.operand();
            with_builder(|builder| builder.push(Statement::If { condition, then, otherwise }));
        }
    }
}

/// Runs `body` for `start, start + step, …` while below `end`. The index must not wrap.
pub fn for_range(
    start: impl Into<Val<u32>>,
    end: impl Into<Val<u32>>,
    step: impl Into<Val<u32>>,
    body: impl FnOnce(Val<u32>),
) {
    let (start, end, step) = (start.into(), end.into(), step.into());
    if let (Some(first), Some(end), Some(step)) = (start.known(), end.known(), step.known()) {
        match end.saturating_sub(first).div_ceil(step) {
            0 => return,
            1 => return body(start),
            _ => {}
        }
    }
    let mut index = None;
    let body = builder::nested(Region::Loop, || {
        let value = *index.insert(with_builder(|builder| builder.define(Type::U32)));
        body(Val::new(Operand::Value(value)));
    });
    let index = index.expect("the body was traced");
    let [start, end, step] = [start, end, step].map(Val::operand);
    with_builder(|builder| builder.push(Statement::For { index, start, end, step, body }));
}

/// Runs `body` once, and again for as long as it returns true. Work-items may leave at different
/// turns, but none may wait here for another of its own group.
pub fn repeat_while(body: impl FnOnce() -> Val<bool>) {
    let mut again = Val::from(false).operand();
    let body = builder::nested(Region::Loop, || {
        again = body().operand();
        with_builder(|builder| builder.depth(again));
    });
    with_builder(|builder| builder.push(Statement::Repeat { body, again }));
}

/// As [`repeat_while`], but tests first. `condition` is traced twice.
pub fn while_loop(mut condition: impl FnMut() -> Val<bool>, body: impl FnOnce()) {
    when(condition(), || {
        repeat_while(|| {
            body();
            condition()
        });
    });
}
