//! Each method against a closed form, or against the textbook's step in f64.

use zekit::snn::NeuronModel;

use crate::{Trial, assert_close, equations, mean, variance};

fn solve(options: &str, text: &str, method: &str, values: &str, time: f64) -> Trial {
    let mut trial = Trial::new(options);
    trial.neurons("it", 1, NeuronModel { method, ..equations(text) });
    trial.give(values);
    trial.run(time).unwrap();
    trial
}

/// With `y = t`, `x` is `exp(sin t)`.
#[test]
fn halving_the_step_shows_each_methods_order() {
    for (method, order) in [("euler", 1.0), ("exponential_euler", 1.0), ("rk2", 2.0), ("rk4", 4.0)]
    {
        for text in ["dx/dt = x*cos(t)", "dx/dt = x*cos(y); dy/dt = 1"] {
            let [coarse, fine] = ["dt=0.02", "dt=0.01"].map(|options| {
                solve(options, text, method, "it.x = 1", 2.0).read("it.x")[0] - 2_f64.sin().exp()
            });
            assert_close(&[(coarse / fine).log2()], &[order], 0.1);
        }
    }
}

#[test]
fn linear_systems_are_exact_at_any_step() {
    let (sine, cosine) = 30_f64.sin_cos();
    for (text, expected) in [
        ("dx/dt = -3*y; dy/dt = 3*x", [cosine, sine]),
        ("dx/dt = -3*y - x/10; dy/dt = 3*x - y/10", [cosine, sine].map(|it| it / 1_f64.exp())),
        ("dx/dt = 2; dy/dt = x", [21.0, 110.0]),
        ("dx/dt = (5 - x)/0.001; dy/dt = (1 - y)/1e9", [5.0, -(-1e-8_f64).exp_m1()]),
    ] {
        for (options, method) in [("dt=0.1", "exact"), ("dt=2.5", "exact"), ("dt=2.5", "")] {
            let trial = solve(options, text, method, "it.x = 1", 10.0);
            assert_close(&[trial.read("it.x"), trial.read("it.y")].concat(), &expected, 1e-11);
        }
    }
}

#[test]
fn an_exact_step_follows_a_changed_time_constant() {
    let mut trial = Trial::new("copies=2");
    trial.neurons("cells", 2, equations("dv/dt = -v/tau"));
    trial.give("cells.v = 1; cells.tau = 10");
    trial.take_steps(100);
    trial.give("cells.tau = 20");
    trial.take_steps(100);
    trial.set("cells.tau", &[10.0, 20.0, 5.0, 40.0], [2, 2]).unwrap();
    trial.take_steps(100);
    assert_close(&trial.read("cells.v"), &[-2.5, -2.0, -3.5, -1.75].map(f64::exp), 1e-13);
}

/// Hodgkin and Huxley's (1952) squid axon in its modern signs, for 100 pF.
#[test]
fn hodgkin_huxley_is_the_textbooks() {
    let (mut v, mut gates, dt) = (-65.0_f64, [0.0529, 0.5961, 0.3177], 0.025);
    let (mut spikes, mut was_above) = (Vec::new(), false);
    let relax = |x: f64, rest: f64, rate: f64| rest + (x - rest) * (-rate * dt).exp();
    for step in 0..4000 {
        let rates = [
            [
                0.1 * (v + 40.0) / (1.0 - (-(v + 40.0) / 10.0).exp()),
                4.0 * (-(v + 65.0) / 18.0).exp(),
            ],
            [0.07 * (-(v + 65.0) / 20.0).exp(), 1.0 / (1.0 + (-(v + 35.0) / 10.0).exp())],
            [
                0.01 * (v + 55.0) / (1.0 - (-(v + 55.0) / 10.0).exp()),
                0.125 * (-(v + 65.0) / 80.0).exp(),
            ],
        ];
        let [m, h, n]: [f64; 3] = gates;
        let (sodium, potassium) = (120.0 * m.powi(3) * h, 36.0 * n.powi(4));
        let total = sodium + potassium + 0.3;
        v = relax(v, (50.0 * sodium - 77.0 * potassium - 0.3 * 54.387 + 10.0) / total, total);
        for (gate, [opens, closes]) in gates.iter_mut().zip(rates) {
            *gate = relax(*gate, opens / (opens + closes), opens + closes);
        }
        spikes.extend((v > -20.0 && !was_above).then_some(step));
        was_above = v > -20.0;
    }
    let mut trial = Trial::new("dt=0.025");
    trial.neurons("axon", 3, equations("hodgkin_huxley"));
    // The formulas of two rates are 0/0 at these voltages.
    trial.give_each("axon.v", &[-65.0, -40.0, -55.0]);
    trial.give("axon.I = 1*nA");
    trial.watch("axon.spikes");
    trial.take_steps(4000);
    let trains = trial.trains("axon.spikes");
    assert!(spikes.len() == 7 && trains.iter().all(|train| train.len() == 7), "{trains:?}");
    assert_eq!(trains[0], spikes);
    assert_close(&trial.read("axon[:1].v"), &[v], 1e-7);
}

/// Ornstein and Uhlenbeck's process settles to a variance of `sigma^2`, whatever the step.
#[test]
fn white_noise_has_its_variance() {
    for (options, steps) in [("dt=0.1", 500), ("dt=0.025 precision=f32", 2000)] {
        let mut trial = Trial::new(options);
        let text = "dx/dt = -x/10 + 3*sqrt(2/10)*xi
                    dy/dt = -y/10 + 3*sqrt(2/10)*xi
                    dz/dt = -z/10 + 3*sqrt(2/10)*xi_2";
        trial.neurons("it", 4000, equations(text));
        trial.take_steps(steps);
        let [x, y, z] = ["it.x", "it.y", "it.z"].map(|path| trial.read(path));
        let products = Vec::from_iter(x.iter().zip(&z).map(|(x, z)| x * z));
        assert_close(&[variance(&x), variance(&z), mean(&products)], &[9.0, 9.0, 0.0], 0.8);
        assert_eq!(x, y);
    }
}
