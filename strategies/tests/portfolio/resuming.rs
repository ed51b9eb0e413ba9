//! A search that is saved at any moment goes on exactly as it would have.

use zekit_strategies::{Auto, AutoOptions, LShade, LShadeOptions, Polish, Space, Strategy};

use crate::support::state::{everything, forge, objective, restored, saved};
use crate::support::{Objective, Search, rastrigin, rosenbrock, space};

fn auto(space: &Space) -> Auto {
    Auto::new(space, AutoOptions::default())
}

fn lshade(space: &Space) -> LShade {
    LShade::new(space, LShadeOptions { population: Some(6) })
}

fn polish(space: &Space) -> Polish {
    Polish::new(space, &vec![2.0; space.dimensions()])
}

fn check_pauses<S: Strategy>(
    space: &Space,
    new: fn(&Space) -> S,
    objective: Objective,
    batches: usize,
) {
    let [mut unbroken, mut paused] = [(); 2].map(|()| Search::of(space, new(space)));
    for batch in 0..2 * batches {
        paused.strategy = restored(new(space), &saved(&mut paused.strategy)).unwrap();
        for search in [&mut unbroken, &mut paused] {
            if batch % 2 == 0 { search.propose() } else { search.select(objective) }
        }
        assert_eq!(unbroken.points, paused.points);
        assert_eq!(unbroken.strategy.has_converged(), paused.strategy.has_converged());
    }
    assert_eq!(saved(&mut unbroken.strategy), saved(&mut paused.strategy));
}

#[test]
fn pauses_change_nothing() {
    check_pauses(&everything(), polish, &objective, 100);
    check_pauses(&space(&[(-5.0, 5.0); 150]), polish, &|x, _| rosenbrock(x), 80);
    check_pauses(&everything(), lshade, &objective, 300);
    check_pauses(&everything(), auto, &objective, 250);
    check_pauses(&space(&[(-5.0, 4.0); 2]), auto, &|x, _| rastrigin(x), 250);
}

fn check_forgeries<S: Strategy>(
    new: fn(&Space) -> S,
    is_chosen: fn(&str) -> bool,
    before: usize,
    after: usize,
) {
    let run = |strategy, evaluations| {
        let search = Search::of(&everything(), strategy);
        search.until(&objective, usize::MAX, |search| search.evaluations > evaluations)
    };
    forge(&saved(&mut run(new(&everything()), before).strategy), is_chosen, |_, bytes| {
        if let Ok(strategy) = restored(new(&everything()), bytes) {
            run(strategy, after);
        }
    });
}

#[test]
fn a_forged_state_is_refused_or_harmless() {
    check_forgeries(polish, |_| true, 20, 100);
    check_forgeries(lshade, |_| true, 100, 100);
    // The other parts are forged on their own.
    let is_own = |name: &str| {
        name.split('.').count() == 2
            || ["auto.hop.", "auto.scan.", "auto.basins."].iter().any(|part| name.starts_with(part))
    };
    check_forgeries(auto, is_own, 1500, 300);
}
