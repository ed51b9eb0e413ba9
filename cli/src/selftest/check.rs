//! What a check is, what it is given, and how it can end.

use serde::{Deserialize, Serialize};
use zekit::optimize::Precision;
use zekit::primitives::Element;
use zekit::{Device, Error, Workspace, distance, nbody, pareto};
use zekit_compiler::simd::Level;

use super::compare::same_bits;

/// `f32` or `f64`.
pub trait Number: pareto::Coordinate + distance::Coordinate + nbody::Scalar {
    const PRECISION: Precision;
    const EPSILON: f64;
}

impl Number for f32 {
    const PRECISION: Precision = Precision::F32;
    const EPSILON: f64 = f32::EPSILON as f64;
}

impl Number for f64 {
    const PRECISION: Precision = Precision::F64;
    const EPSILON: f64 = f64::EPSILON;
}

/// Why a check did not pass.
#[derive(Debug, PartialEq)]
pub enum Objection {
    /// A result is wrong.
    Wrong(String),
    /// The check means nothing here.
    Skip(String),
    /// A call failed.
    Error(Error),
}

impl From<Error> for Objection {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

pub type Verdict<T = ()> = Result<T, Objection>;

/// How a check ended, as the child process sends it and as `--json` prints it.
#[derive(Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    Failed { reason: String },
    Skipped { reason: String },
    Timed { seconds: f64, cpu_seconds: f64 },
}

#[derive(Clone, Serialize)]
pub struct Label {
    pub group: &'static str,
    pub name: String,
}

type Body = Box<dyn Fn(&Subject) -> Verdict<Outcome>>;

pub struct Check {
    pub label: Label,
    body: Body,
}

impl Check {
    pub fn run(&self, subject: &Subject) -> Outcome {
        match (self.body)(subject) {
            Ok(outcome) => outcome,
            Err(Objection::Wrong(reason)) => Outcome::Failed { reason },
            Err(Objection::Skip(reason)) => Outcome::Skipped { reason },
            Err(Objection::Error(error)) => Outcome::Failed { reason: error.to_string() },
        }
    }
}

#[derive(Default)]
pub struct List {
    pub checks: Vec<Check>,
    group: &'static str,
}

impl List {
    pub fn add_group(&mut self, group: &'static str, add: fn(&mut Self)) {
        self.group = group;
        add(self);
    }

    pub fn add_body(&mut self, name: &str, body: Body) {
        self.checks.push(Check { label: Label { group: self.group, name: name.into() }, body });
    }

    pub fn add(&mut self, name: &str, check: impl Fn(&Subject) -> Verdict + 'static) {
        self.add_body(name, Box::new(move |subject| check(subject).map(|()| Outcome::Passed)));
    }

    /// Adds a check in each precision. [`in_both`] spells the two from one generic function.
    pub fn add_both(
        &mut self,
        name: &str,
        narrow: impl Fn(&Subject) -> Verdict + 'static,
        wide: impl Fn(&Subject) -> Verdict + 'static,
    ) {
        self.add(&format!("{name}, f32"), narrow);
        self.add(&format!("{name}, f64"), move |subject| match subject.device.properties().f64 {
            true => wide(subject),
            false => Err(Objection::Skip("the device has no f64".into())),
        });
    }
}

/// Adds `check::<f32>(subject, arguments…)` to a list, and the same in `f64`.
macro_rules! in_both {
    ($list:expr, $name:expr, $check:ident $(, $argument:expr)*) => {
        $list.add_both(
            $name,
            move |subject| $check::<f32>(subject $(, $argument)*),
            move |subject| $check::<f64>(subject $(, $argument)*),
        )
    };
}
pub(super) use in_both;

/// The device under test.
pub struct Subject {
    pub device: Device,
    /// A CPU device that must give the same bits, and that runs other code than `device` does.
    pub twin: Option<Device>,
}

impl Subject {
    pub fn new(device: Device) -> zekit::Result<Self> {
        let own = device.cores().and(device.properties().target.as_deref());
        let level = Level::available().into_iter().rfind(|level| Some(level.name()) != own);
        let twin = level.map(|level| Device::cpu(None, Some(level))).transpose()?;
        Ok(Self { device, twin })
    }

    pub fn workspace(&self) -> Workspace<'static> {
        Workspace::new(Some(&self.device))
    }

    /// Compares floats that only a reproducible device must give to the last bit.
    pub fn reproduces<T: Element>(&self, what: &str, found: &[T], expected: &[T]) -> Verdict {
        match same_bits(what, found, expected) {
            Err(Objection::Wrong(difference)) if !self.device.is_reproducible()? => {
                Err(Objection::Skip(format!("the device is not reproducible, and {difference}")))
            }
            verdict => verdict,
        }
    }

    /// Compares `found` with what `work` gives on the twin, if there is one.
    pub fn matches_twin<T: Element>(
        &self,
        what: &str,
        found: &[T],
        work: impl Fn(&Device) -> zekit::Result<Vec<T>>,
    ) -> Verdict {
        let Some(twin) = &self.twin else { return Ok(()) };
        let level = twin.properties().target.as_deref().unwrap_or_default();
        self.reproduces(&format!("beside the CPU with {level}, {what}"), found, &work(twin)?)
    }
}
