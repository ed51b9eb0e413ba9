//! NIST's certified nonlinear regressions, from `ZEKIT_TEST_DATA`.
#![allow(dead_code)]

use zekit::Device;
use zekit::fit::{Fit, Outcome};

const GAUSS: &str = "y = b1*exp(-b2*x) + b3*exp(-(x-b4)^2/b5^2) + b6*exp(-(x-b7)^2/b8^2)";
const LANCZOS: &str = "y = b1*exp(-b2*x) + b3*exp(-b4*x) + b5*exp(-b6*x)";
const ENSO: &str = "w = 2*pi*x; y = (b1 + b2*cos(w/12) + b3*sin(w/12) \
                    + b5*cos(w/b4) + b6*sin(w/b4) + b8*cos(w/b7) + b9*sin(w/b7))";

pub const MODELS: [(&str, &str); 17] = [
    ("BoxBOD", "y = b1*(1 - exp(-b2*x))"),
    ("Chwirut2", "y = exp(-b1*x)/(b2 + b3*x)"),
    ("DanWood", "y = b1*x^b2"),
    ("ENSO", ENSO),
    ("Gauss1", GAUSS),
    ("Gauss3", GAUSS),
    ("Hahn1", "y = (b1 + b2*x + b3*x^2 + b4*x^3)/(1 + b5*x + b6*x^2 + b7*x^3)"),
    ("Kirby2", "y = (b1 + b2*x + b3*x^2)/(1 + b4*x + b5*x^2)"),
    ("Lanczos1", LANCZOS),
    ("Lanczos3", LANCZOS),
    ("MGH09", "y = b1*(x^2 + x*b2)/(x^2 + x*b3 + b4)"),
    ("MGH10", "y = b1*exp(b2/(x + b3))"),
    ("Misra1a", "y = b1*(1 - exp(-b2*x))"),
    ("Misra1b", "y = b1*(1 - (1 + b2*x/2)^-2)"),
    ("Misra1d", "y = b1*b2*x*(1 + b2*x)^-1"),
    ("Nelson", "log(y) = b1 - b2*x1*exp(-b3*x2)"),
    ("Rat42", "y = b1/(1 + exp(b2 - b3*x))"),
];

pub struct Certified {
    pub name: &'static str,
    model: &'static str,
    /// For each parameter: two starts, its value and its standard error.
    pub parameters: Vec<Vec<f64>>,
    rss: f64,
    columns: Vec<(String, Vec<f64>)>,
}

fn numbers(text: &str) -> Vec<f64> {
    text.split_whitespace().map(|number| number.parse().unwrap()).collect()
}

impl Certified {
    pub fn read((name, model): (&'static str, &'static str)) -> Self {
        let folder = std::env::var("ZEKIT_TEST_DATA").unwrap();
        let text = std::fs::read_to_string(format!("{folder}/nist/{name}.dat")).unwrap();
        let lines: Vec<_> = text.lines().collect();
        let values = lines[40..].iter().map_while(|line| line.split_once('='));
        let rss = lines.iter().find_map(|line| line.strip_prefix("Residual Sum of Squares:"));
        let rows: Vec<_> = lines[60..].iter().map(|line| numbers(line)).collect();
        let names = lines[59].split_whitespace().skip(1).enumerate();
        let column = |at| rows.iter().filter_map(|row: &Vec<f64>| row.get(at)).copied().collect();
        Self {
            name,
            model,
            parameters: values.map(|(_, values)| numbers(values)).collect(),
            rss: numbers(rss.unwrap())[0],
            columns: names.map(|(at, name)| (name.into(), column(at))).collect(),
        }
    }

    /// A fit of `sets` copies of the data. A box spans a tenth to ten times the starts and the answer.
    pub fn fit(&self, device: Option<&Device>, sets: usize, is_boxed: bool) -> Fit {
        let mut fit = Fit::new(device, self.model);
        for (at, values) in self.parameters.iter().enumerate() {
            let ends = || values[..3].iter().flat_map(|value| [value / 10.0, value * 10.0]);
            let [lower, upper] = match is_boxed {
                true => [ends().fold(f64::MAX, f64::min), ends().fold(f64::MIN, f64::max)],
                false => [f64::NEG_INFINITY, f64::INFINITY],
            };
            fit.add_parameter(&format!("b{}", at + 1), 1, lower, upper).unwrap();
        }
        for (name, column) in &self.columns {
            fit.set_data(name, &column.repeat(sets), sets).unwrap();
        }
        fit
    }

    /// Runs `fit`, and compares its last set with what is certified.
    pub fn check(&self, fit: &mut Fit, case: impl std::fmt::Display) {
        fit.run().unwrap();
        let solution = fit.solution().unwrap();
        let found = solution.estimate(solution.report().sets - 1);
        let context = format!("{}, {case}: {found:?}", self.name);
        let (rss_within, errors_within) =
            if self.name == "Lanczos1" { (1e-18, 5e-3) } else { (1e-9 * self.rss, 5e-5) };
        assert!((found.rss - self.rss).abs() < rss_within, "{context}");
        assert_eq!(found.outcome, Outcome::Converged, "{context}");
        // Like terms may have changed places.
        for certified in &self.parameters {
            let matches = |(value, error): (&f64, &f64)| {
                (value / certified[2] - 1.0).abs() < 1e-4
                    && (error / certified[3] - 1.0).abs() < errors_within
            };
            assert!(found.parameters.iter().zip(&found.errors).any(matches), "{context}");
        }
    }

    /// The same with default options, no start, and each of the first `seeds` seeds.
    pub fn check_searches(&self, device: Option<&Device>, seeds: u32) {
        let (mut fit, mut slowest) = (self.fit(device, 1, true), 0.0_f64);
        for seed in 0..seeds {
            fit.set("seed", seed.into()).unwrap();
            self.check(&mut fit, format_args!("seed {seed}"));
            slowest = slowest.max(fit.report().unwrap().seconds);
        }
        println!("{}: at most {slowest:.3} s", self.name);
    }
}
