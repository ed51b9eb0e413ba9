//! A search that is saved at any moment goes on exactly as it would have.

use zekit_strategies::cma::Covariance;
use zekit_strategies::{Cma, CmaOptions, Strategy};

use crate::Search;
use crate::support::state::{everything, forge, objective, restored, saved};

fn renew(search: &mut Search, options: CmaOptions) {
    let bytes = saved(&mut search.strategy);
    search.strategy = restored(Cma::new(&search.space, options), &bytes).unwrap();
}

#[test]
fn pauses_change_nothing() {
    for covariance in [Covariance::Full, Covariance::Diagonal] {
        let options = CmaOptions { covariance, ..CmaOptions::default() };
        let [mut unbroken, mut paused] = [(); 2].map(|()| Search::new(&everything(), options));
        let mut sizes = Vec::new();
        while sizes.len() < 3 {
            for step in [Search::propose, |search: &mut Search| search.select(&objective)] {
                renew(&mut paused, options);
                step(&mut unbroken);
                step(&mut paused);
            }
            assert_eq!(unbroken.points, paused.points);
            assert_eq!(unbroken.strategy.has_converged(), paused.strategy.has_converged());
            sizes.push(paused.points.len());
            sizes.dedup();
        }
        assert_eq!(saved(&mut unbroken.strategy), saved(&mut paused.strategy));
    }
}

#[test]
fn other_options_are_refused_by_name() {
    let bytes = saved(&mut Cma::new(&everything(), CmaOptions::default()));
    let others = [
        (CmaOptions { population: Some(50), ..CmaOptions::default() }, "first_population"),
        (CmaOptions { covariance: Covariance::Diagonal, ..CmaOptions::default() }, "is_full"),
    ];
    for (options, name) in others {
        let refusal = restored(Cma::new(&everything(), options), &bytes).err().unwrap();
        assert!(refusal.to_string().contains(name), "{refusal}");
    }
}

#[test]
fn a_forged_state_is_refused_or_harmless() {
    let (space, options) = (everything(), CmaOptions::default());
    let mut search =
        Search::new(&space, options).until(&objective, 200, |search| search.evaluations > 100);
    let check = |target: &str, bytes: &[u8]| match restored(Cma::new(&space, options), bytes) {
        Ok(cma) => {
            _ = Search::of(&space, cma).until(&objective, 500, |search| search.evaluations > 400)
        }
        Err(refusal) => assert!(refusal.to_string().contains(target), "{refusal}"),
    };
    forge(&saved(&mut search.strategy), |_| true, check);
}
