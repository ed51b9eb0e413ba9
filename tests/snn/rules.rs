//! Connection rules, on random populations and parts of them.

use std::collections::HashMap;
use std::ops::Range;

use zekit::Device;
use zekit::snn::{Rule, Tuning};

use crate::support::Random;
use crate::{Trial, assert_binomial, firing, on_pre};

/// Neurons that all fire in the first step, and count what reaches them.
fn volley(device: Option<&Device>, seed: u64, size: usize) -> Trial {
    let mut trial = Trial::on(device, Tuning::default(), &format!("seed={seed}"));
    trial.neurons("cells", size, firing("n : 1", "t == 0", ""));
    trial
}

fn wired(device: Option<&Device>, seed: u64, size: usize, rule: Rule) -> Vec<(u32, u32)> {
    let mut trial = volley(device, seed, size);
    trial.link(["cells"; 2], rule, on_pre("n += 1"));
    trial.pairs("links")
}

fn degrees(ends: impl Iterator<Item = u32>, size: usize) -> Vec<usize> {
    let mut counts = vec![0; size];
    ends.for_each(|end| counts[end as usize] += 1);
    counts
}

#[test]
fn each_rule_keeps_its_promise_and_its_synapses_deliver() {
    for seed in 0..120 {
        let mut random = Random(seed);
        let size = 2 + random.below(200);
        let [sources, mut targets] = [(); 2].map(|()| {
            let start = random.below(size - 1);
            start..start + 2 + random.below(size - start - 1)
        });
        let autapses = random.below(2) == 0;
        let rule = match seed % 5 {
            0 => Rule::Probability(1.0, autapses),
            1 => Rule::Probability(random.below(100) as f64 / 100.0, autapses),
            2 => Rule::InDegree(random.below(sources.len()), autapses),
            3 => Rule::OutDegree(random.below(targets.len()), autapses),
            _ => {
                targets = size - sources.len()..size;
                Rule::OneToOne
            }
        };
        // Shown if the test fails.
        println!("{rule:?} from {sources:?} to {targets:?} of {size}");
        let mut trial = volley(None, seed, size);
        let part = |span: &Range<usize>| format!("cells[{}:{}]", span.start, span.end);
        trial.link([&part(&sources), &part(&targets)], rule, on_pre("n += 1"));
        let pairs = trial.pairs("links");
        assert!(pairs.is_sorted_by(|a, b| a < b));
        let out = degrees(pairs.iter().map(|pair| pair.0), sources.len());
        let into = degrees(pairs.iter().map(|pair| pair.1), targets.len());
        let is_autapse =
            |&(i, j): &(u32, u32)| sources.start + i as usize == targets.start + j as usize;
        assert!(autapses || matches!(rule, Rule::OneToOne) || !pairs.iter().any(is_autapse));
        match rule {
            Rule::Probability(chance, _) => {
                let barred = sources.clone().filter(|it| !autapses && targets.contains(it)).count();
                let possible = sources.len() * targets.len() - barred;
                assert_binomial(pairs.len() as f64, possible as f64, chance);
            }
            Rule::InDegree(degree, _) => assert_eq!(into, vec![degree; targets.len()]),
            Rule::OutDegree(degree, _) => assert_eq!(out, vec![degree; sources.len()]),
            _ => assert_eq!(pairs, Vec::from_iter((0..sources.len() as u32).map(|it| (it, it)))),
        }
        trial.take_steps(2);
        let mut expected = vec![0.0; size];
        targets.zip(into).for_each(|(target, count)| expected[target] = count as f64);
        assert_eq!(trial.read("cells.n"), expected);
    }
}

/// Few partners among many are drawn in one way, and many in another.
#[test]
fn every_pair_is_as_likely() {
    const SIZE: usize = 21;
    for (rule, chance) in [
        (Rule::Probability(0.3, false), 0.3),
        (Rule::InDegree(2, false), 0.1),
        (Rule::OutDegree(2, false), 0.1),
        (Rule::OutDegree(15, false), 0.75),
    ] {
        let mut counts = HashMap::<_, f64>::new();
        for pair in (0..600).flat_map(|seed| wired(None, seed, SIZE, rule)) {
            *counts.entry(pair).or_default() += 1.0;
        }
        assert_eq!(counts.len(), SIZE * (SIZE - 1));
        counts.into_values().for_each(|count| assert_binomial(count, 600.0, chance));
    }
}

#[test]
fn only_the_seed_and_the_projection_decide_the_synapses() {
    let [one, three] = [1, 3].map(|threads| Device::cpu(Some(threads), None).unwrap());
    for rule in [Rule::Probability(0.03, true), Rule::InDegree(60, true), Rule::OutDegree(60, true)]
    {
        let pairs = wired(Some(&one), 0, 2000, rule);
        assert!(pairs == wired(Some(&three), 0, 2000, rule));
        assert!(pairs != wired(Some(&one), 1 << 32, 2000, rule));
        let mut trial = volley(None, 0, 2000);
        trial.link(["cells"; 2], rule, on_pre("n += 1"));
        trial.connect("more", ["cells"; 2], rule, &on_pre("n += 1")).unwrap();
        assert!(trial.pairs("links") == pairs && trial.pairs("more") != pairs);
    }
}

/// Visiting each of the 10^11 pairs would take minutes.
#[test]
fn a_sparse_rule_skips_the_pairs_that_it_leaves_out() {
    const SIZE: usize = 320_000;
    let count = |rule| wired(None, 0, SIZE, rule).len();
    assert_binomial(count(Rule::Probability(1e-6, true)) as f64, (SIZE * SIZE) as f64, 1e-6);
    assert_eq!([Rule::InDegree(2, false), Rule::OutDegree(2, false)].map(count), [2 * SIZE; 2]);
}

/// Inside, synapses are sorted by source and delay.
#[test]
fn values_keep_the_users_order_whenever_delays_are_set() {
    for seed in 0..20 {
        let mut random = Random(seed);
        let [sources, targets] = [(); 2].map(|()| [(); 90].map(|()| random.below(9) as u32));
        let rule = [Rule::List(&sources, &targets), Rule::OutDegree(5, true)][seed as usize % 2];
        let mut trial = volley(None, seed, 9);
        trial.link(["cells"; 2], rule, on_pre("n += w + label"));
        let pairs = trial.pairs("links");
        assert!(seed % 2 == 1 || pairs == Vec::from_iter(sources.into_iter().zip(targets)));
        let weights = Vec::from_iter((0..pairs.len()).map(|it| it as f64));
        let delays = Vec::from_iter(pairs.iter().map(|_| random.below(6) as f64));
        trial.give_each("links.w", &weights);
        trial.give("links.delay = 3*rand()");
        trial.give_each("links.delay", &delays);
        trial.give("links.label = 1000*i + 100*j");
        trial.take_steps(26);
        let labels = Vec::from_iter(pairs.iter().map(|&(i, j)| f64::from(1000 * i + 100 * j)));
        let mut sums = vec![0.0; 9];
        for at in (0..pairs.len()).filter(|&at| delays[at] < 2.6) {
            sums[pairs[at].1 as usize] += weights[at] + labels[at];
        }
        assert_eq!((trial.read("cells.n"), trial.pairs("links")), (sums, pairs));
        assert_eq!(trial.read("links[3:7].w"), weights[3..7]);
        let found = ["links.w", "links.delay", "links.label"].map(|path| trial.read(path));
        assert_eq!(found, [&weights[..], &delays, &labels]);

        let start = random.below(30);
        let (span, mut expected) = (start..start + 1 + random.below(15), weights);
        let part = format!("links[{start}:{}]", span.end);
        trial.give(&format!("{part}.w = w + 1000*i + 100*j"));
        span.clone().for_each(|at| expected[at] += labels[at]);
        assert_eq!(trial.read("links.w"), expected);
        assert_eq!(trial.read(&format!("{part}.delay")), delays[span]);
    }
}
