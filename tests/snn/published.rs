//! Networks whose behaviour is known from their papers.

use std::f64::consts::TAU;

use zekit::snn::{NeuronModel, Rule, SynapseModel};

use crate::support::assert_near;
use crate::{ALL_TO_ALL, Trial, assert_close, firing, irregularity, mean, on_pre, variance};

/// Brette et al. (2007). Over eight seeds, Brian2 2.9.0 gives 5.69 Hz with a standard deviation of
/// 0.22, so the mean of another eight should be within 0.33 of that.
#[test]
fn cuba_fires_at_brians_rate() {
    let rate = |seed: u32| {
        let mut trial = Trial::new(&format!("seed={seed} precision=f{}", 32 << (seed % 2)));
        let equations = "dv/dt = (ge + gi - (v - El))/taum : volt (unless refractory)
                         dge/dt = -ge/taue : volt
                         dgi/dt = -gi/taui : volt";
        let model = NeuronModel { refractory: "5*ms", ..firing(equations, "v > Vt", "v = Vr") };
        trial.neurons("P", 4000, model);
        trial.give("taum = 20*ms; taue = 5*ms; taui = 10*ms; Vt = -50*mV; Vr = -60*mV");
        trial.give("El = -49*mV; we = (60*0.27/10)*mV; wi = (-20*4.5/10)*mV");
        trial.give("P.v = Vr + rand()*(Vt - Vr)");
        let rule = Rule::Probability(0.02, true);
        trial.connect("Ce", ["P[:3200]", "P"], rule, &on_pre("ge += we")).unwrap();
        trial.connect("Ci", ["P[3200:]", "P"], rule, &on_pre("gi += wi")).unwrap();
        trial.take_steps(10_000);
        mean(&trial.read("P.spike_count"))
    };
    assert_close(&[mean(&Vec::from_iter((1..=8).map(rate)))], &[5.69], 0.33);
}

/// The share of the weights in each fifth of their range, after 100 s.
fn compete(rule: &str) -> [f64; 5] {
    let mut trial = Trial::new("seed=1");
    trial.add_poisson("inputs", 1000, 15.0).unwrap();
    let model = firing("dv/dt = (-g*v - 74 - v)/10; dg/dt = -g/5", "v > -54", "v = -60");
    trial.neurons("cell", 1, model);
    trial.link(
        ["inputs", "cell"],
        ALL_TO_ALL,
        SynapseModel { equations: rule, ..on_pre("g += w") },
    );
    trial.give("cell.v = -60; links.w_max = 0.01; links.w = w_max*rand()");
    if rule == "stdp" {
        trial.give("links.A_plus = 1e-4; links.A_minus = 1.05e-4");
    }
    trial.take_steps(1_000_000);
    let mut shares = [0.0; 5];
    for weight in trial.read("links.w") {
        assert!((0.0..=0.01).contains(&weight), "{weight}");
        shares[((weight * 500.0) as usize).min(4)] += 0.001;
    }
    shares
}

/// Song, Miller and Abbott (2000). The shares are those of a run of Brian2 2.9.0.
#[test]
fn additive_stdp_parts_the_weights() {
    let shares @ [weak, _, middle, _, strong] = compete("stdp");
    assert!(weak.min(strong) > 2.0 * middle, "{shares:?}");
    assert_close(&shares, &[0.335, 0.143, 0.115, 0.123, 0.284], 0.06);
}

/// Van Rossum, Bi and Turrigiano (2000).
#[test]
fn multiplicative_stdp_gathers_them() {
    let shares = compete("stdp_multiplicative");
    assert!(shares[2] > 0.95, "{shares:?}");
}

/// What a network does once it has settled.
#[derive(Debug)]
struct Regime {
    /// In Hz.
    rate: f64,
    irregularity: f64,
    /// The standard deviation of the whole network's rate, over its mean.
    synchrony: f64,
    /// The strongest frequency in that rate, in Hz.
    rhythm: f64,
}

/// Model A of Brunel (2000), at the full size of his figure 8. `g` is inhibition over excitation, and
/// `eta` the outside drive over what would just reach the threshold.
fn brunel(g: f64, eta: f64, steps: u64) -> Regime {
    let mut trial = Trial::new("seed=1 precision=f32");
    let model = firing("dv/dt = -v/20 (unless refractory)", "v > 20", "v = 10");
    let each_step = "v += J*poisson(eta*dt/J)";
    trial.neurons("cells", 12_500, NeuronModel { refractory: "2", each_step, ..model });
    trial.give(&format!("g = {g}; eta = {eta}; J = 0.1; cells.v = 20*rand()"));
    for (name, source, degree, effect) in
        [("excite", "cells[:10000]", 1000, "v += J"), ("inhibit", "cells[10000:]", 250, "v -= g*J")]
    {
        let rule = Rule::InDegree(degree, true);
        trial.connect(name, [source, "cells"], rule, &on_pre(effect)).unwrap();
        trial.give(&format!("{name}.delay = 1.5"));
    }
    trial.take_steps(steps / 4);
    trial.watch("cells[:500].spikes");
    trial.watch("cells.rate");
    trial.take_steps(steps);
    let rates = trial.sampled("cells.rate");
    let rate = mean(&rates);
    let power = |hertz: u32| {
        let waves = (0..).map(|step| (TAU * f64::from(hertz) * f64::from(step) / 1e4).sin_cos());
        let parts = rates.iter().zip(waves).map(|(it, wave)| (it - rate, wave));
        let (a, b) = parts.fold((0.0, 0.0), |sum, (it, (a, b))| (sum.0 + it * a, sum.1 + it * b));
        f64::hypot(a, b)
    };
    let strongest = (5..400).map(|hertz| (power(hertz), hertz)).max_by(|a, b| a.0.total_cmp(&b.0));
    let regime = Regime {
        rate,
        irregularity: irregularity(&trial.trains("cells[:500].spikes")),
        synchrony: variance(&rates).sqrt() / rate,
        rhythm: strongest.unwrap().1.into(),
    };
    // Shown if the test fails.
    println!("{regime:?}");
    regime
}

#[test]
fn brunels_network_is_synchronous_and_regular_when_excitation_wins() {
    let regime = brunel(3.0, 2.0, 800);
    assert!(regime.rate > 250.0 && regime.irregularity < 0.1 && regime.synchrony > 1.0);
}

// The rates and rhythms below are those of the simulations in his table 1.

#[test]
fn brunels_network_oscillates_fast_under_strong_drive() {
    let regime = brunel(6.0, 4.0, 2000);
    assert_near(regime.rate, 60.7, 0.07);
    assert_near(regime.rhythm, 180.0, 0.1);
    assert!(regime.irregularity > 0.6 && regime.synchrony > 1.0);
}

#[test]
fn brunels_network_is_asynchronous_and_irregular_in_between() {
    let regime = brunel(5.0, 2.0, 2000);
    assert_near(regime.rate, 37.7, 0.04);
    // Brian2 2.9.0 gives 0.35 to 0.37 and 0.68 to 0.75, over four stretches of this length.
    assert_near(regime.irregularity, 0.35, 0.15);
    assert_near(regime.synchrony, 0.71, 0.2);
}

#[test]
fn brunels_network_oscillates_slowly_under_weak_drive() {
    let regime = brunel(4.5, 0.9, 8000);
    assert_near(regime.rate, 5.5, 0.15);
    assert_near(regime.rhythm, 22.0, 0.3);
    assert!(regime.irregularity > 0.4 && regime.synchrony > 1.0);
}
