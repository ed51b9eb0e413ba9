//! Inputs on which other simulators have gone wrong.

use zekit::snn::{NeuronModel, Rule, SynapseModel};

use crate::support::assert_refused;
use crate::{ALL_TO_ALL, PRECISIONS, Trial, assert_close, equations, firing, intervals, on_pre};

const STDP: SynapseModel = SynapseModel { equations: "stdp", on_pre: "", on_post: "" };

/// 2.3/0.1 is just under 23, and many other periods are as awkward.
#[test]
fn a_refractory_period_is_always_the_same_number_of_steps() {
    for options in PRECISIONS {
        let mut trial = Trial::new(options);
        trial.neurons("one", 1, NeuronModel { refractory: "2.3", ..firing("v : 1", "v > -1", "") });
        trial.neurons(
            "each",
            200,
            NeuronModel { refractory: "p", ..firing("v : 1", "v > -1", "") },
        );
        trial.give("each.p = (i + 1)/10");
        trial.watch("one.spikes");
        trial.watch("each.spikes");
        trial.take_steps(100_000);
        assert_eq!(trial.trains("one.spikes")[0], Vec::from_iter((0..100_000).step_by(23)));
        for (steps, train) in (1..).zip(trial.trains("each.spikes")) {
            assert!(train.into_iter().eq((0..100_000).step_by(steps)), "{options}, {steps} steps");
        }
    }
}

/// From 2^21 ms on, an f32 cannot tell one step's time from the next.
#[test]
fn f32_keeps_time_for_over_half_an_hour() {
    const PERIOD: u64 = 347;
    let mut trial = Trial::new("precision=f32");
    trial.neurons("cell", 1, firing("dv/dt = (2 - v)/50", "v > 1", "v = 0"));
    trial.link(["cell"; 2], Rule::OneToOne, STDP);
    trial.give("links.delay = 5");
    trial.watch("cell.spikes");
    let mut change_after = |periods: u64| {
        trial.take_steps(periods * PERIOD);
        trial.give("links.w = 0.5");
        trial.take_steps(PERIOD);
        trial.read("links.w")[0] - 0.5
    };
    let [first, last] = [20, (10 << 21) / PERIOD].map(&mut change_after);
    let trace = |jump: f64, age: f64| jump * (-age / 20.0).exp() / (1.0 - (-34.7_f64 / 20.0).exp());
    assert_close(&[first], &[trace(0.01, 29.7) - trace(0.0105, 5.0)], 1e-6);
    assert_eq!(first, last);
    let gaps = intervals(&trial.trains("cell.spikes")[0]);
    assert!(gaps.len() > 60_000 && gaps.iter().all(|&gap| gap == PERIOD as f64));
}

/// One spike, at 4 ms, to a counter for each delay.
fn relay(options: &str, delays: &[f64]) -> Trial {
    let mut trial = Trial::new(options);
    trial.sources("source", &[[4.0]]);
    trial.neurons("counters", delays.len(), equations("n : 1"));
    trial.link(["source", "counters"], ALL_TO_ALL, on_pre("n += 1"));
    trial.give_each("links.delay", delays);
    trial.watch("counters.n");
    trial
}

/// The step in which each counter got its one spike. A sample is from the start of its step.
fn arrivals(trial: &Trial) -> Vec<usize> {
    let (counts, samples) = (trial.read("counters.n"), trial.sampled("counters.n"));
    assert!(counts.iter().all(|&count| count == 1.0), "{counts:?}");
    let first = |i: usize| samples.iter().skip(i).step_by(counts.len()).position(|&n| n > 0.0);
    (0..counts.len()).map(|counter| first(counter).unwrap() - 1).collect()
}

#[test]
fn a_spike_in_flight_outlives_the_run() {
    for runs in [&[100][..], &[50, 50], &[41, 29, 1, 29], &[1; 100]] {
        let mut trial = relay("", &[3.0]);
        runs.iter().for_each(|&steps| trial.take_steps(steps));
        assert_eq!(arrivals(&trial), [70]);
    }
}

#[test]
fn a_delay_cannot_be_edited_under_a_spike() {
    let mut trial = relay("", &[3.0]);
    trial.take_steps(50);
    assert_refused(trial.set_text("links.delay", "0.5"), "delay");
    assert_refused(trial.set("links.delay", &[9.0], [1, 1]), "delay");
    trial.take_steps(50);
    assert_eq!(arrivals(&trial), [70]);
}

#[test]
fn each_synapse_has_its_own_delay_to_the_nearest_step() {
    for options in PRECISIONS {
        let mut trial = relay(options, &[0.7, 25.0, 0.1, 0.3, 0.0, 0.26]);
        trial.take_steps(400);
        assert_eq!(arrivals(&trial), [7, 250, 1, 3, 0, 3].map(|steps| 40 + steps));
    }
    let mut trial = relay("dt=0.25", &[0.75, 25.0]);
    trial.take_steps(400);
    assert_eq!(arrivals(&trial), [16 + 3, 16 + 100]);
}

#[test]
fn no_spike_is_lost_when_all_fire() {
    let mut trial = Trial::new("");
    trial.neurons("cells", 20_011, firing("n : 1", "n >= 0", ""));
    trial.link(["cells"; 2], Rule::InDegree(3, true), on_pre("n += 1"));
    trial.watch("cells.spikes");
    for round in 0..20 {
        trial.take_steps(50);
        assert_eq!(trial.spikes("cells.spikes").unwrap().len(), 1_000_550);
        let steps = Vec::from_iter(50 * round..50 * (round + 1));
        assert!(trial.trains("cells.spikes").iter().all(|train| *train == steps));
        trial.clear_records();
    }
    assert_close(&trial.read("cells.spike_count"), &[1000.0; 20_011], 0.0);
    assert_close(&trial.read("cells.n"), &[3000.0; 20_011], 0.0);
}

#[test]
fn synapses_draw_their_own_numbers_from_the_seed() {
    let draws = |options: &str| {
        let mut trial = Trial::new(options);
        trial.sources("sources", &[[0.0, 1.0]; 1000]);
        trial.neurons("target", 1, equations("v : 1"));
        let model = SynapseModel { equations: "r : 1", ..on_pre("r = rand(); v += r") };
        trial.link(["sources", "target"], ALL_TO_ALL, model);
        let mut drawn = Vec::new();
        for _ in 0..2 {
            trial.take_steps(10);
            drawn.extend(trial.read("links.r"));
        }
        (trial.read("target.v"), drawn)
    };
    let (sum, mut drawn) = draws("seed=0");
    assert_eq!(draws("seed=0"), (sum.clone(), drawn.clone()));
    assert_ne!(draws("seed=7").0, sum);
    assert_close(&sum, &[drawn.iter().sum()], 1e-6);
    assert_close(&sum, &[1000.0], 5.0 * (2000.0_f64 / 12.0).sqrt());
    drawn.sort_by(f64::total_cmp);
    assert!(drawn.is_sorted_by(|a, b| a < b));
}

#[test]
fn exact_integration_takes_equal_time_constants() {
    for (options, distance) in PRECISIONS.into_iter().zip([1e-10, 2e-6]) {
        let mut trial = Trial::new(options);
        let exact = |text| NeuronModel { method: "exact", ..equations(text) };
        trial.neurons("fixed", 1, exact("dv/dt = (g - v)/8; dg/dt = -g/8"));
        trial.neurons("near", 3, exact("dv/dt = (g - v)/8; dg/dt = -g/tau"));
        trial.give("fixed.g = 1; near.g = 1; near.tau = 8 + (i - 1)*1e-10");
        trial.take_steps(80);
        let found = [trial.read("fixed.v"), trial.read("near.v")].concat();
        assert_close(&found, &[(-1.0_f64).exp(); 4], distance);
    }
}

#[test]
fn adex_without_a_slope_fires_at_its_threshold() {
    for options in PRECISIONS {
        let mut trial = Trial::new(options);
        trial.neurons("cell", 1, equations("adex"));
        trial.give("cell.Delta_T = 0; cell.V_T = -52; cell.V_peak = 0; cell.I = 1000");
        trial.watch("cell.v");
        trial.take_steps(1000);
        let highest = trial.sampled("cell.v").into_iter().fold(f64::MIN, f64::max);
        assert!((-52.2..=-52.0).contains(&highest), "{highest}");
        assert!(trial.read("cell.spike_count")[0] >= 3.0);
    }
}

#[test]
fn adex_stays_finite_with_a_steep_slope_and_a_huge_current() {
    for method in ["euler", "rk2", "rk4"] {
        let mut trial = Trial::new("precision=f32");
        trial.neurons("cell", 1, NeuronModel { method, ..equations("adex") });
        trial.give("cell.Delta_T = 0.5; cell.I = 10*nA");
        trial.watch("cell.v");
        trial.watch("cell.w");
        trial.take_steps(5000);
        let samples = [trial.sampled("cell.v"), trial.sampled("cell.w")].concat();
        assert!(samples.len() == 10_000 && samples.iter().all(|it| it.is_finite()), "{method}");
        assert!(trial.read("cell.spike_count")[0] >= 1.0);
    }
}

/// `on_pre` comes first, so the pair strengthens the synapse by all of `A_plus`.
#[test]
fn spikes_in_one_step_pair_alike_early_and_late() {
    for (options, distance) in PRECISIONS.into_iter().zip([1e-15, 1e-7]) {
        let mut trial = Trial::new(options);
        trial.sources("pre", &[[0.1], [100_000.1]]);
        trial.sources("post", &[[0.3], [100_000.3]]);
        trial.link(["pre", "post"], Rule::OneToOne, STDP);
        trial.give("links.delay = 0.2; links.w = 0.5");
        trial.take_steps(1_000_004);
        let weights = trial.read("links.w");
        assert_close(&weights, &[0.51; 2], distance);
        assert_eq!(weights[0], weights[1]);
    }
}
