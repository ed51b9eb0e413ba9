//! Any [`Question`] in one launch, for as many points as a group has work-items.
//!
//! Each work-item keeps a bit for every point that dominates its own. Fronts are then peeled.

use zekit_compiler::ir::{Kernel, Scope};
use zekit_compiler::number::{Integer, Mask, Number, Word};
use zekit_compiler::trace::{self, Memory, Val, Var};

use super::key::{Key, with_key};
use super::objectives::Shape;
use super::{Question, bit};

/// Words of local memory for keys. The points take them in multiples of 32.
pub const KEY_WORDS: u32 = 7680;
/// All the local memory that it needs.
pub const LOCAL_BYTES: u32 = 4 * KEY_WORDS + 128;

/// It takes the points and the answers; the points' shape; and the question. `group_size` is a
/// multiple of 32.
pub fn kernel((is_wide, group_size): (bool, u32)) -> Kernel {
    trace::kernel("pareto_few", group_size, || with_key!(is_wide, K => answer::<K>(group_size)))
}

fn answer<K: Key>(group_size: u32) {
    let [points, answers] = ["points", "answers"].map(Memory::<u32>::buffer);
    let (shape, question, own) = (Shape::declare(), trace::word(), trace::local_id());
    let (keys, ranked) =
        (Memory::local("keys", KEY_WORDS), Memory::<u32>::local("ranked", group_size / 32));
    let (stride, is_present) = (shape.points.div_ceil(32) * 32, own.is_below(shape.points));
    trace::for_range(own, stride * shape.objectives, group_size, |index| {
        let point = (index % stride).at_most(shape.points - 1);
        K::read(points, shape, point, index / stride).store(keys, index);
    });
    trace::when(own.is_below((group_size / 32).into()), || {
        ranked.store(own, !below(shape.points, own));
    });
    trace::barrier(Scope::Group);

    let rivals: Vec<_> = (0..group_size / 32).map(|_| Var::new(Val::from(0))).collect();
    trace::for_range(0, is_present.select(stride / 32, 0.into()), 1, |word| {
        let earlier = Question::IsFirstOptimal.is(question).select(below(own, word), 0.into());
        let (better, worse) = (Var::new(earlier), Var::new(!below(shape.points, word)));
        trace::for_range(0, shape.objectives, 1, |objective| {
            let key = K::load(keys, objective * stride + own);
            for place in (0..32).step_by((4 / K::WORDS) as usize) {
                let words = keys.load_many((objective * stride + word * 32 + place) * K::WORDS, 4);
                for (place, other) in (place..).zip(words.chunks(K::WORDS as usize).map(K::join)) {
                    better.set(better.get() | bit(other.is_below(key), place));
                    worse.set(worse.get() | bit(key.is_below(other), place));
                }
            }
        });
        for (index, rival) in (0..).zip(&rivals) {
            let is_this = word.equals(Val::from(index));
            rival.set(is_this.select(better.get() & !worse.get(), rival.get()));
        }
    });
    let rivals: Vec<_> = rivals.into_iter().map(Var::get).collect();

    let (rank, is_ranking) = (Var::new(Val::from(0)), Question::Rank.is(question));
    trace::repeat_while(|| {
        let (mut blocking, mut left) = (Val::from(0), Val::from(0));
        for (word, &rivals) in (0_u32..).zip(&rivals) {
            let unranked = !ranked.load(word);
            (blocking, left) = (blocking | rivals & unranked, left | unranked);
        }
        trace::barrier(Scope::Group);
        trace::branch(
            blocking.equals(0.into()),
            || _ = ranked.atomic_or(own / 32, Val::from(1).shift_left(own % 32)),
            || rank.set(rank.get() + 1),
        );
        trace::barrier(Scope::Group);
        is_ranking & !left.equals(0.into())
    });
    let count = rivals.iter().fold(Val::from(0), |count, rivals| count + rivals.count_ones());
    let value = is_ranking.select(rank.get(), count);
    trace::when(is_present, || answers.store(own, Question::answer(question, value)));
}

/// The bits of `word` that stand for points before `end`.
fn below(end: Val<u32>, word: Val<u32>) -> Val<u32> {
    let some = !Val::from(u32::MAX).shift_left(end % 32);
    let all = word.is_below(end / 32).select(u32::MAX.into(), 0.into());
    word.equals(end / 32).select(some, all)
}
