//! Reading modules: well-formed ones, damaged ones, and those that clang writes.

mod clang;
mod damage;
mod ptx;
mod spirv;

use zekit_compiler::inspect::{ParameterKind, Signature, ValueClass};
use zekit_compiler::ir::{Kernel, Reduction};
use zekit_compiler::number::{Number, Real};
use zekit_compiler::trace::{self, Memory, Team};

/// A kernel with buffers of both kinds, a word, loops, shuffles and atomics.
fn traced() -> Kernel {
    trace::kernel("total", 64, || {
        let [terms, sums] = ["terms", "sums"].map(Memory::<f64>::buffer);
        let term = &mut |at| terms.load(at);
        let sum = Team::new(16).reduce_up_to(Reduction::Sum, trace::word(), 100, term);
        let tickets = Memory::<u32>::local("tickets", 1);
        tickets.atomic_store(0, 0.into());
        trace::repeat_while(|| tickets.atomic_add(0, 1.into()).is_below(100.into()));
        sums.store(trace::local_id(), sum.approx_rsqrt());
    })
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn kinds(signature: &Signature) -> Vec<ParameterKind> {
    signature.parameters.iter().map(|parameter| parameter.kind.clone()).collect()
}

fn value(bytes: u32, class: ValueClass) -> ParameterKind {
    ParameterKind::Value { bytes, class }
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, String>, words: &str) {
    let message = result.unwrap_err();
    assert!(message.contains(words), "{message}");
}
