//! Puts points in an order in which none dominates an earlier one.
//!
//! A coordinate's *level* is how many coordinates, of all objectives together, are better. So one
//! sort serves any number of objectives, and all that follows compares 31-bit integers. Points are
//! then sorted by the sum of their levels, which is lower for one that dominates. Unlike the
//! lexicographic order, this one leaves little dominance between neighbours.

use zekit_compiler::ir::Kernel;
use zekit_compiler::number::{Mask, Number};
use zekit_compiler::trace::{self, Long, LongVar, Memory};

use super::key::{Key, with_key};
use super::objectives::Shape;
use super::{GROUP_SIZE, Question, for_each_item, partition_point};

/// Writes each coordinate's key, a signed integer. It takes the points and keys, and their shape.
pub fn keys(is_wide: bool) -> Kernel {
    trace::kernel("pareto_keys", GROUP_SIZE, || {
        let [points, keys] = ["points", "keys"].map(Memory::<u32>::buffer);
        let shape = Shape::declare();
        for_each_item(shape.coordinates(), |index| {
            let (point, objective) = (index / shape.objectives, index % shape.objectives);
            with_key!(is_wide, K => K::read(points, shape, point, objective).store(keys, index));
        });
    })
}

/// Writes each point's levels, their 64-bit sum, and its index. It takes the points, the sorted
/// keys and those three arrays, and the points' shape.
pub fn levels(is_wide: bool) -> Kernel {
    trace::kernel("pareto_levels", GROUP_SIZE, || {
        let [points, keys, levels, sums, order] =
            ["points", "keys", "levels", "sums", "order"].map(Memory::<u32>::buffer);
        let shape = Shape::declare();
        for_each_item(shape.points, |point| {
            let sum = LongVar::new(Long::from(0));
            trace::for_range(0, shape.objectives, 1, |objective| {
                let level = with_key!(is_wide, K => {
                    let key = K::read(points, shape, point, objective);
                    partition_point(shape.coordinates(), |at| K::load(keys, at).is_below(key))
                });
                levels.store(point * shape.objectives + objective, level);
                sum.set(sum.get() + Long::unsigned(level));
            });
            sum.get().store(sums, point);
            order.store(point, point);
        });
    })
}

/// Writes the columns that [`blocks`](super::blocks) reads, and a value of 0 for each place.
///
/// It takes the levels, the sorted sums, the order, the columns and the values; the numbers of
/// points and objectives; the columns' length; and the question.
pub fn arrange((): ()) -> Kernel {
    trace::kernel("pareto_arrange", GROUP_SIZE, || {
        let [levels, sums, order, columns, values] =
            ["levels", "sums", "order", "columns", "values"].map(Memory::<u32>::buffer);
        let [points, objectives, stride, question] = [(); 4].map(|()| trace::word());
        for_each_item(stride, |place| {
            let source = place.at_most(points - 1);
            let (point, sum) = (order.load(source), Long::load(sums, source));
            // Of the points with the same sum, only an equal one can be as good in everything.
            let lower = partition_point(points, |at| Long::load(sums, at).is_below(sum));
            let reach = Question::IsFirstOptimal.is(question).select(place, lower);
            columns.store(place, place.is_below(points).select(reach, 0.into()));
            trace::for_range(0, objectives, 1, |objective| {
                let level = levels.load(point * objectives + objective);
                columns.store((objective + 1) * stride + place, level);
            });
            values.store(place, 0.into());
        });
    })
}

/// Undoes the order. It takes that, the values and the answers; the number of points; and the
/// question.
pub fn answer((): ()) -> Kernel {
    trace::kernel("pareto_answer", GROUP_SIZE, || {
        let [order, values, answers] = ["order", "values", "answers"].map(Memory::<u32>::buffer);
        let (points, question) = (trace::word(), trace::word());
        for_each_item(points, |place| {
            answers.store(order.load(place), Question::answer(question, values.load(place)));
        });
    })
}
