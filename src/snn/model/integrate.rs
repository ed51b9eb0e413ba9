//! One step of a system of differential equations, as terms.

use std::collections::HashMap;

use zekit_compiler::terms::{Term, Terms};

use super::reader::Derivative;
use super::{BY_ELEMENT, BY_STEP, Model, Symbol, VARYING};
use crate::error::suggestion;
use crate::{Error, Result};

/// An exact step is doubled this often from a short one, for which a series is enough.
const DOUBLINGS: i32 = 24;
/// The most variables that are solved exactly.
const MAX_EXACT: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// Exact if the system allows it, and otherwise Euler's.
    Automatic,
    Exact,
    Euler,
    ExponentialEuler,
    Rk2,
    Rk4,
}

impl Method {
    pub fn named(name: &str) -> Result<Self> {
        let methods = [
            ("auto", Self::Automatic),
            ("exact", Self::Exact),
            ("linear", Self::Exact),
            ("euler", Self::Euler),
            ("exponential_euler", Self::ExponentialEuler),
            ("rk2", Self::Rk2),
            ("rk4", Self::Rk4),
        ];
        let found = methods.iter().find(|it| it.0 == name || name.is_empty()).map(|it| it.1);
        found.ok_or_else(|| {
            let hint = suggestion(name, methods.map(|it| it.0));
            Error::InvalidArgument(format!("there is no method `{name:.64}`{hint}"))
        })
    }
}

type Matrix = Vec<Vec<Term>>;
/// Why a method does not suit a system.
type Solution = std::result::Result<Vec<Term>, String>;

pub struct System<'a> {
    pub model: &'a Model,
    pub terms: &'a mut Terms<Symbol>,
    pub derivatives: &'a [Derivative],
    pub noises: &'a [Symbol],
    /// Positive while the neuron is refractory.
    pub wait: Term,
}

impl System<'_> {
    /// Each variable after a step.
    pub fn advance(&mut self, method: Method) -> Solution {
        let slopes: Vec<_> = self.derivatives.iter().map(|it| it.slope).collect();
        let traits = self.terms.traits(&slopes, |symbol| self.model.traits(symbol));
        let slopes = self.terms.invert_divisors(&slopes, |term| traits[&term] & VARYING == 0);
        let euler = |system: &mut Self| system.moved(&slopes, 1.0);
        let advanced = match method {
            Method::Automatic if self.is_noise_multiplied(&slopes) => {
                Err("the noise depends on a variable: choose the method `euler` if you mean Itô's integral".into())
            }
            Method::Euler => Ok(euler(self)),
            Method::Automatic if !self.noises.is_empty() => Ok(euler(self)),
            _ if !self.noises.is_empty() => Err("only the method `euler` takes noise".into()),
            Method::Automatic => match self.linear(&slopes) {
                Ok(parts) => self.exact(&slopes, parts),
                Err(_) => Ok(euler(self)),
            },
            Method::Exact => self.linear(&slopes).and_then(|parts| self.exact(&slopes, parts)),
            Method::ExponentialEuler => self.exponential_euler(&slopes),
            Method::Rk2 => Ok(self.runge_kutta(&slopes, &[0.5], &[0.0, 1.0])),
            Method::Rk4 => Ok(self.runge_kutta(&slopes, &[0.5, 0.5, 1.0], &[1.0, 2.0, 2.0, 1.0])),
        };
        advanced.and_then(|all| {
            if self.terms.is_too_big() {
                Err("the equations are too large for this method".into())
            } else {
                Ok(all)
            }
        })
    }

    fn symbol(&self, place: usize) -> Symbol {
        Symbol::Field(self.derivatives[place].id, None)
    }

    fn place_of(&self, symbol: Symbol) -> Option<usize> {
        (0..self.derivatives.len()).find(|&place| self.symbol(place) == symbol)
    }

    fn variables(&mut self) -> Vec<Term> {
        self.derivatives.iter().map(|it| self.terms.symbol(Symbol::Field(it.id, None))).collect()
    }

    fn is_noise_multiplied(&mut self, slopes: &[Term]) -> bool {
        let pairs =
            slopes.iter().flat_map(|&slope| self.noises.iter().map(move |&noise| (slope, noise)));
        pairs.collect::<Vec<_>>().into_iter().any(|(slope, noise)| {
            match self.terms.affine(slope, noise) {
                Some([factor, _]) => {
                    self.terms.symbols(&[factor]).into_iter().any(|it| self.place_of(it).is_some())
                }
                None => true,
            }
        })
    }

    /// The variables, after `steps` steps along `slopes`.
    fn moved(&mut self, slopes: &[Term], steps: f64) -> Vec<Term> {
        let time = self.terms.constant(steps * self.model.dt);
        let pairs = self.variables().into_iter().zip(slopes);
        pairs.map(|(x, &slope)| self.terms.multiply_add(slope, time, x)).collect()
    }

    /// Each stage is taken `reaches` along the slopes of the one before.
    fn runge_kutta(&mut self, slopes: &[Term], reaches: &[f64], weights: &[f64]) -> Vec<Term> {
        let (zero, derivatives, wait) = (self.terms.constant(0.0), self.derivatives, self.wait);
        let still = |terms: &mut Terms<Symbol>, slopes: Vec<Term>| {
            let pairs = derivatives.iter().zip(slopes);
            Vec::from_iter(pairs.map(|(it, slope)| {
                if it.is_held { terms.if_below([zero, wait], zero, slope) } else { slope }
            }))
        };
        let mut stages = vec![still(self.terms, slopes.to_vec())];
        for &reach in reaches {
            let at = self.moved(&stages[stages.len() - 1], reach);
            let mut values: HashMap<_, _> =
                (0..slopes.len()).map(|it| self.symbol(it)).zip(at).collect();
            let (now, ahead) = (self.terms.symbol(Symbol::Step), self.terms.constant(reach));
            values.insert(Symbol::Step, self.terms.add(now, ahead));
            let stage = self.terms.substitute(slopes, |_, symbol| values.get(&symbol).copied());
            stages.push(still(self.terms, stage));
        }
        let factors: Vec<_> = weights.iter().map(|&weight| self.terms.constant(weight)).collect();
        let sum = |place: usize| {
            self.dot(&factors, &Vec::from_iter(stages.iter().map(|it| it[place])), None)
        };
        let sums: Vec<_> = (0..slopes.len()).map(sum).collect();
        self.moved(&sums, 1.0 / weights.iter().sum::<f64>())
    }

    fn nonlinear(&self, place: usize, other: usize) -> String {
        let [own, other] = [place, other].map(|it| &self.model[self.derivatives[it].id].name);
        format!("`d{own}/dt` is not linear in `{other}`")
    }

    /// Solves each equation exactly, as if the other variables stood still.
    fn exponential_euler(&mut self, slopes: &[Term]) -> Solution {
        let (dt, variables) = (self.terms.constant(self.model.dt), self.variables());
        let advance = |(place, (x, &slope)): (usize, (Term, &Term))| {
            let [rate, _] = self
                .terms
                .affine(slope, self.symbol(place))
                .ok_or_else(|| self.nonlinear(place, place))?;
            let exponent = self.terms.multiply(rate, dt);
            let factor = self.terms.exprel(exponent);
            let time = self.terms.multiply(factor, dt);
            Ok(self.terms.multiply_add(slope, time, x))
        };
        variables.into_iter().zip(slopes).enumerate().map(advance).collect()
    }

    /// `A` and `b` such that `x' = A x + b`, if neither changes within a step.
    fn linear(&mut self, slopes: &[Term]) -> std::result::Result<(Matrix, Vec<Term>), String> {
        if self.terms.symbols(slopes).contains(&Symbol::Step) {
            return Err("the equations depend on `t`".into());
        }
        let zero = self.terms.constant(0.0);
        let (mut a, mut b) = (vec![vec![zero; slopes.len()]; slopes.len()], slopes.to_vec());
        for row in 0..slopes.len() {
            for column in self.places_in(slopes[row]) {
                let parts = self.terms.affine(b[row], self.symbol(column));
                let parts = parts.filter(|&[factor, _]| self.places_in(factor).is_empty());
                [a[row][column], b[row]] = parts.ok_or_else(|| self.nonlinear(row, column))?;
            }
        }
        Ok((a, b))
    }

    /// The variables that a term depends on.
    fn places_in(&self, term: Term) -> Vec<usize> {
        let mut places = Vec::from_iter(
            self.terms.symbols(&[term]).into_iter().filter_map(|it| self.place_of(it)),
        );
        places.sort_unstable();
        places
    }

    /// A step adds `E x + P b`, where `P` is the integral of `exp(A s)` over it and `E = A P`. Nothing
    /// is divided, so equal time constants are no special case.
    fn exact(&mut self, slopes: &[Term], (a, b): (Matrix, Vec<Term>)) -> Solution {
        let factors = Vec::from_iter(a.iter().flatten().copied());
        let traits = self.terms.traits(&factors, |symbol| self.model.traits(symbol));
        let is_fixed = |it| traits[it] & VARYING == 0 && !traits[it] & (BY_ELEMENT | BY_STEP) != 0;
        let is_apart =
            (0..slopes.len()).all(|row| self.places_in(slopes[row]).iter().all(|&it| it == row));
        // Equations that stand apart need only an exponential each, which pays if it is found at every step.
        if is_apart && (slopes.len() > MAX_EXACT || !factors.iter().all(is_fixed)) {
            return self.exponential_euler(slopes);
        }
        let propagators = if slopes.len() <= MAX_EXACT { self.propagators(&a) } else { None };
        let [e, p] = propagators.ok_or(
            "too many variables depend on each other to be solved exactly: name another method",
        )?;
        let x = self.variables();
        let advance = |row: usize| {
            let drive = self.dot(&p[row], &b, None);
            let change = self.dot(&e[row], &x, Some(drive));
            self.terms.add(change, x[row])
        };
        Ok((0..slopes.len()).map(advance).collect())
    }

    fn propagators(&mut self, a: &Matrix) -> Option<[Matrix; 2]> {
        let (h, size) = (self.model.dt / f64::from(1 << DOUBLINGS), a.len());
        let diagonal = |system: &mut Self, value: f64| -> Matrix {
            let mut entry =
                |row, column| system.terms.constant(if row == column { value } else { 0.0 });
            (0..size).map(|row| (0..size).map(|column| entry(row, column)).collect()).collect()
        };
        let mut p = diagonal(self, 0.0);
        for factor in [h * h * h * h / 24.0, h * h * h / 6.0, h * h / 2.0, h] {
            let addend = diagonal(self, factor);
            p = self.product(a, &p, &addend);
        }
        let none = diagonal(self, 0.0);
        let mut e = self.product(a, &p, &none);
        for _ in 0..DOUBLINGS {
            let (one, two) = (diagonal(self, 1.0), diagonal(self, 2.0));
            let growth = self.product(&one, &e, &two);
            (p, e) = (self.product(&growth, &p, &none), self.product(&growth, &e, &none));
            if self.terms.is_too_big() {
                return None;
            }
        }
        Some([e, p])
    }

    fn dot(&mut self, a: &[Term], b: &[Term], first: Option<Term>) -> Term {
        let first = first.unwrap_or_else(|| self.terms.constant(0.0));
        a.iter().zip(b).fold(first, |sum, (&a, &b)| self.terms.multiply_add(a, b, sum))
    }

    /// `a b + c`.
    fn product(&mut self, a: &Matrix, b: &Matrix, c: &Matrix) -> Matrix {
        let columns: Matrix =
            (0..b.len()).map(|column| b.iter().map(|row| row[column]).collect()).collect();
        let row = |(a, c): (&Vec<Term>, &Vec<Term>)| {
            columns.iter().zip(c).map(|(b, &c)| self.dot(a, b, Some(c))).collect()
        };
        a.iter().zip(c).map(row).collect()
    }
}
