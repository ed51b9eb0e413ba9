//! Reductions, scans, compaction, histograms, sorts and random fills.

use std::cmp::Ordering;

use zekit::primitives::sort::Order;
use zekit::primitives::{Draws, Element, Prefix};
use zekit::{Device, Workspace};
use zekit_oracles::Random;
use zekit_oracles::primitives::{
    by_search, compare, edges, first_extreme, numbers, ordered_scan, ordered_sum, uniform,
};

use crate::selftest::check::{List, Number, Subject, Verdict, in_both};
use crate::selftest::compare::{near, same_bits, wide};

/// More than 16 of any tile, so that groups must pass results on.
const COUNT: usize = 140_003;
const DRAWS: Draws = Draws { seed: 7, offset: 3 };

pub fn add(list: &mut List) {
    in_both!(list, "sum", sum);
    list.add("sum, i64", sum::<i64>);
    in_both!(list, "min and argmax", extremes);
    in_both!(list, "scan", scan);
    list.add("scan, u32", scan::<u32>);
    in_both!(list, "compaction", compaction);
    in_both!(list, "histogram", histogram);
    in_both!(list, "sort with values", sort, COUNT);
    list.add("sort with values in one group, i32", |subject| sort::<i32>(subject, 301));
    in_both!(list, "uniform numbers", uniform_fill);
    in_both!(list, "normal numbers", normal_fill);
    list.add("random integers", integer_fill);
}

fn values<T: Element>(count: usize) -> Vec<T> {
    numbers(count, &mut Random(1))
}

/// Integers are exact on any device.
fn rounded_alike<T: Element>(
    subject: &Subject,
    what: &str,
    found: &[T],
    expected: &[T],
) -> Verdict {
    match T::KIND.is_float() {
        true => subject.reproduces(what, found, expected),
        false => same_bits(what, found, expected),
    }
}

fn sum<T: Element>(subject: &Subject) -> Verdict {
    let (values, mut sum) = (values::<T>(COUNT), [T::zeroed()]);
    subject.workspace().sum(&values, &mut sum)?;
    rounded_alike(subject, "the sum", &sum, &[ordered_sum(&values)])
}

fn extremes<T: Element>(subject: &Subject) -> Verdict {
    let (values, mut least, mut place) = (values::<T>(COUNT), [T::zeroed()], [0]);
    subject.workspace().min(&values, &mut least)?;
    subject.workspace().argmax(&values, &mut place)?;
    same_bits("the least", &least, &[values[first_extreme(&values, Ordering::Less)]])?;
    same_bits("the greatest's index", &place, &[first_extreme(&values, Ordering::Greater) as u64])
}

fn scan<T: Element>(subject: &Subject) -> Verdict {
    let (mut values, mut sums) = (values::<T>(COUNT), vec![T::zeroed(); COUNT]);
    subject.workspace().scan(Prefix::Inclusive, &values, &mut sums)?;
    ordered_scan(&mut values);
    rounded_alike(subject, "sums", &sums, &values)
}

fn compaction<T: Element>(subject: &Subject) -> Verdict {
    let flags = Vec::from_iter(values::<u32>(COUNT).iter().map(|it| (it % 3) as u8));
    let (values, mut kept, mut count) = (values::<T>(COUNT), vec![T::zeroed(); COUNT], [0]);
    subject.workspace().compact(&values, &flags, &mut kept, &mut count)?;
    let expected = Vec::from_iter((0..COUNT).filter(|&at| flags[at] != 0).map(|at| values[at]));
    same_bits("the count", &count, &[expected.len() as u64])?;
    same_bits("kept", &kept[..expected.len()], &expected)
}

fn histogram<T: Element>(subject: &Subject) -> Verdict {
    let (values, mut counts) = (values::<T>(COUNT), [0; 77]);
    subject.workspace().histogram(&values, -30.0..=100.0, &mut counts)?;
    same_bits("counts", &counts, &by_search(&values, &edges::<T>([-30.0, 100.0], counts.len())))
}

/// Every key comes twice, so that the sort must be stable.
fn sort<T: Element>(subject: &Subject, count: usize) -> Verdict {
    let given = &values::<T>(count.div_ceil(2)).repeat(2)[..count];
    let (mut keys, mut places) = (given.to_vec(), Vec::from_iter(0..count as u32));
    let mut expected = places.clone();
    expected.sort_by(|&a, &b| compare(given[a as usize], given[b as usize], Order::Ascending));
    subject.workspace().sort_pairs(&mut keys, &mut places, Order::Ascending)?;
    same_bits("keys", &keys, &Vec::from_iter(expected.iter().map(|&at| given[at as usize])))?;
    same_bits("values", &places, &expected)
}

fn uniform_fill<T: Number>(subject: &Subject) -> Verdict {
    let mut found = vec![T::of(0.0); 10_001];
    subject.workspace().fill_uniform(&mut found, T::of(0.0)..T::of(1.0), DRAWS)?;
    let expected = (0..found.len() as u64).map(|at| uniform(DRAWS.seed, DRAWS.offset + at));
    same_bits("numbers", &found, &Vec::from_iter(expected))
}

/// Requires the mean and the variance of a distribution, within five standard errors or more, and
/// the CPU's very numbers.
fn distributed<T: Element>(
    subject: &Subject,
    [mean, variance]: [f64; 2],
    fill: impl Fn(&Workspace<'_>, &mut [T]) -> zekit::Result<()>,
) -> Verdict {
    let draw = |device: &Device| {
        let mut numbers = vec![T::zeroed(); 40_000];
        fill(&Workspace::new(Some(device)), &mut numbers).map(|()| numbers)
    };
    let found = draw(&subject.device)?;
    let moment = |power: i32| {
        wide(&found).iter().map(|it| (it - mean).powi(power)).sum::<f64>() / found.len() as f64
    };
    near("the mean", &[mean + moment(1)], [(mean, 0.025 * variance.sqrt())])?;
    near("the variance", &[moment(2)], [(variance, 0.04 * variance)])?;
    subject.matches_twin("numbers", &found, draw)
}

fn normal_fill<T: Number>(subject: &Subject) -> Verdict {
    distributed(subject, [3.0, 4.0], |it, out| it.fill_normal(out, T::of(3.0), T::of(2.0), DRAWS))
}

fn integer_fill(subject: &Subject) -> Verdict {
    distributed(subject, [3.5, 35.0 / 12.0], |it, out| it.fill_integers(out, 1..=6_i32, DRAWS))
}
