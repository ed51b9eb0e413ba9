//! Ranks, crowding and indicators.

use zekit::pareto::{Duplicates, Indicator, Objectives};
use zekit_oracles::pareto::{answers, by_cells, crowding};

use crate::selftest::check::{List, Number, Subject, Verdict, in_both};
use crate::selftest::compare::{near, same_bits, scattered, wide};

const WIDTH: usize = 3;

pub fn add(list: &mut List) {
    in_both!(list, "ranks and crowding in one group", ranks, 101);
    in_both!(list, "ranks and crowding", ranks, 1101);
    list.add("counts and the filter", counts);
    list.add("hypervolume, and its estimate", hypervolume);
    list.add("IGD", generational_distance);
}

/// On a grid, so that some coordinates tie.
fn points<T: Number>(count: usize) -> Vec<T> {
    let whole = scattered::<i32>(1, count * WIDTH, 200.0);
    whole.into_iter().map(|it| T::of(it.into())).collect()
}

fn ranks<T: Number>(subject: &Subject, count: usize) -> Verdict {
    let (points, objectives) = (points::<T>(count), Objectives::minimized(WIDTH)?);
    let (mut ranks, mut distances) = (vec![u32::MAX; count], vec![T::of(f64::NAN); count]);
    subject.workspace().pareto_ranks(&points, objectives, &mut ranks)?;
    same_bits("ranks", &ranks, &answers(&wide(&points), WIDTH).ranks)?;
    subject.workspace().crowding(&points, objectives, &ranks, &mut distances)?;
    subject.reproduces("crowding", &distances, &crowding(&wide(&points), WIDTH, &ranks))
}

fn counts(subject: &Subject) -> Verdict {
    let (points, objectives) = (points::<f32>(301).repeat(2), Objectives::minimized(WIDTH)?);
    let expected = answers(&wide(&points), WIDTH);
    let [mut counts, mut flags] = [(); 2].map(|()| vec![u32::MAX; points.len() / WIDTH]);
    subject.workspace().dominance_counts(&points, objectives, &mut counts)?;
    subject.workspace().non_dominated(&points, objectives, Duplicates::First, &mut flags)?;
    same_bits("counts", &counts, &expected.counts)?;
    same_bits("flags", &flags, &expected.first)
}

fn hypervolume(subject: &Subject) -> Verdict {
    let (points, objectives) = (points::<f32>(15), Objectives::minimized(WIDTH)?);
    let (workspace, reference) = (subject.workspace(), [200.0; WIDTH]);
    let (volume, _) = by_cells(&Vec::from_iter(points.chunks(WIDTH).map(wide)), &reference);
    let exact = workspace.hypervolume(&points, objectives, &reference, None)?;
    near("the volume", &[exact], [(volume, 1e-14 * volume)])?;
    // The box is at most 400 a side, so five standard errors are at most 1% of that.
    let estimate = workspace.hypervolume_estimate(&points, objectives, &reference, 62_500, 1)?;
    near("the estimate", &[estimate.volume], [(volume, 0.01 * 400_f64.powi(3))])
}

/// Each target is 0.25 from its own point, and at least 0.75 from any other.
fn generational_distance(subject: &Subject) -> Verdict {
    let (points, objectives) = (points::<f32>(301), Objectives::minimized(WIDTH)?);
    let mut targets = points.clone();
    targets.iter_mut().step_by(WIDTH).for_each(|first| *first += 0.25);
    let found = subject.workspace().indicator(Indicator::Igd, &points, objectives, &targets)?;
    same_bits("IGD", &[found], &[0.25])
}
