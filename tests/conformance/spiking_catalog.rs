//! The catalog's spiking kernels, against plain loops in f64.

use crate::catalog::Everywhere;
use crate::support::Random;

/// Ones with about this probability, and zeros.
fn spikes(random: &mut Random, count: usize, probability: f64) -> Vec<f32> {
    (0..count).map(|_| f32::from(random.within(1.0).abs() < probability)).collect()
}

#[test]
fn neurons_follow_the_exact_solution_and_wait_whole_steps() {
    let [dt, tau, rest, threshold, reset] = [0.1, 3.0, -65.0, -50.0, -70.0];
    let kernel = Everywhere::load("snn_neuron_update");
    // The last is above its threshold whenever it is free.
    let inputs = [0.0, -5.0, 14.0, 17.0, 31.0, 64.0, 1e4];
    let (mut potentials, mut waits) = (vec![-60.0; 7], vec![0.0; 7]);
    let (mut expected, mut fired) = ([-60.0; 7], [const { Vec::new() }; 7]);
    for step in 0..70 {
        let spikes;
        [potentials, waits, _, spikes] = kernel.run(
            [&potentials, &waits, &inputs, &[f32::NAN; 7]],
            &[7],
            &[dt, tau, rest, threshold, reset, 2.3],
        );
        for (at, v) in expected.iter_mut().enumerate() {
            if fired[at].last().is_none_or(|last| step - last >= 23) {
                let goal = rest + f64::from(inputs[at]);
                *v = goal + (*v - goal) * (-dt / tau).exp();
            }
            assert_eq!(spikes[at], f32::from(*v > threshold), "neuron {at}, step {step}");
            if *v > threshold {
                *v = reset;
                fired[at].push(step);
            }
            assert!((f64::from(potentials[at]) - *v).abs() < 1e-4, "neuron {at}, step {step}");
        }
    }
    assert_eq!(fired[6], [0, 23, 46, 69]);
    assert_eq!(fired.map(|steps| steps.len())[..5], [0, 0, 0, 1, 2]);
}

#[test]
fn a_long_array_of_traces_decays() {
    let (mut random, count) = (Random(1), 2051);
    let old = Vec::from_iter((0..count).map(|_| random.within(4.0) as f32));
    let spikes = spikes(&mut random, count, 0.3);
    let kernel = Everywhere::load("stdp_trace_decay");
    for tau in [20.0, 1e-3, f64::INFINITY] {
        let [found, _] = kernel.run([&old, &spikes], &[count], &[0.1, tau]);
        for at in 0..count {
            let expected = f64::from(old[at]) * (-0.1 / tau).exp() + f64::from(spikes[at]);
            assert!((f64::from(found[at]) - expected).abs() < 1e-6, "{at} with {tau}");
        }
    }
}

#[test]
fn traces_and_plasticity_sum_over_every_pair_of_spikes() {
    const STEPS: usize = 30;
    let (sizes, taus, [gain, loss]) = ([37, 9], [2.0, 3.0], [0.11, 0.12]);
    let [decay, learn] = ["stdp_trace_decay", "stdp_plasticity"].map(Everywhere::load);
    let mut random = Random(2);
    let trains = sizes.map(|size| [(); STEPS].map(|()| spikes(&mut random, size, 0.2)));
    let first = Vec::from_iter((0..37 * 9).map(|_| random.within(1.0) as f32));
    let (mut weights, mut traces) = (first.clone(), sizes.map(|size| vec![0.0; size]));
    for (pre, post) in trains[0].iter().zip(&trains[1]) {
        for (end, spikes) in [pre, post].into_iter().enumerate() {
            [traces[end], _] = decay.run([&traces[end], spikes], &[sizes[end]], &[1.0, taus[end]]);
        }
        let data = [&weights[..], pre, &traces[0], post, &traces[1]];
        [weights, ..] = learn.run(data, &sizes, &[gain, loss, -1.0, 1.0]);
    }
    for (at, &found) in weights.iter().enumerate() {
        let fired = |end: usize, step: usize| trains[end][step][[at / 9, at % 9][end]] > 0.0;
        let mut weight = f64::from(first[at]);
        for now in 0..STEPS {
            let pairs = |end, before| -> f64 {
                let earlier = (0..before).filter(|&step| fired(end, step));
                earlier.map(|step| (-((now - step) as f64) / taus[end]).exp()).sum()
            };
            for (end, change) in
                [-loss * pairs(1, now), gain * pairs(0, now + 1)].iter().enumerate()
            {
                if fired(end, now) {
                    weight = (weight + change).clamp(-1.0, 1.0);
                }
            }
        }
        assert!((f64::from(found) - weight).abs() < 1e-5, "{at}: {found} is not {weight}");
    }
    assert!(weights.contains(&1.0) && weights.contains(&-1.0));
}

#[test]
fn coincidences_are_the_pairs_of_spikes_within_the_window() {
    let kernel = Everywhere::load("snn_correlation");
    let widest = u32::MAX as usize;
    for (count, steps, window) in
        [(2, 0, 3), (1, 1, 0), (19, 60, 0), (19, 60, 4), (3, 9, 8), (3, 9, widest)]
    {
        let mut spikes = spikes(&mut Random(3), steps * count, 0.25);
        spikes.iter_mut().step_by(7).for_each(|spike| *spike *= 3.0);
        let unset = vec![f32::NAN; count * count];
        let [_, found] = kernel.run([&spikes, &unset], &[count, steps, window], &[]);
        let mut expected = vec![0.0; count * count];
        for (a, &first) in spikes.iter().enumerate() {
            for (b, &second) in spikes.iter().enumerate() {
                if (a / count).abs_diff(b / count) <= window {
                    expected[a % count * count + b % count] += f64::from(first * second);
                }
            }
        }
        let found = Vec::from_iter(found.into_iter().map(f64::from));
        assert_eq!(found, expected, "{count} trains of {steps}, within {window}");
    }
}
