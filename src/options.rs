//! Options by name. Every face reads the same tables, so each range and default is stated once.

use std::fmt;

use crate::error::suggestion;
use crate::{Error, Result};

/// The largest whole number that every binding's `double` holds exactly.
pub(crate) const MAX_WHOLE: u64 = 1 << 53;

/// One option.
#[derive(Debug, PartialEq)]
pub struct OptionInfo {
    /// What it is set by.
    pub name: &'static str,
    /// What it does.
    pub description: &'static str,
    /// Its value unless set, as text that sets it back.
    pub default: &'static str,
    /// What it can be.
    pub kind: OptionKind,
}

/// The values that an option takes, besides its default.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OptionKind {
    /// A whole number from the first to the second.
    Whole(u64, u64),
    /// A number from the first to the second.
    Real(f64, f64),
    /// One of these words.
    Choice(&'static [&'static str]),
}

impl fmt::Display for OptionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(least, most) => write!(f, "a whole number from {least} to {most}"),
            Self::Real(f64::MIN, f64::MAX) => write!(f, "a finite number"),
            Self::Real(least, f64::MAX) => write!(f, "a finite number from {least}"),
            Self::Real(least, most) if *most > 1e16 => {
                write!(f, "a number from {least:?} to {most:?}")
            }
            Self::Real(least, most) => write!(f, "a number from {least} to {most}"),
            Self::Choice(words) => write!(f, "one of {}", words.join(", ")),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Value {
    Number(f64),
    Word(&'static str),
}

impl OptionInfo {
    fn number(&self, number: f64) -> Option<Value> {
        let fits = match self.kind {
            OptionKind::Whole(least, most) => {
                number.fract() == 0.0 && (least as f64..=most as f64).contains(&number)
            }
            OptionKind::Real(least, most) => (least..=most).contains(&number),
            OptionKind::Choice(_) => false,
        };
        fits.then_some(Value::Number(number))
    }

    fn parse(&self, text: &str) -> Option<Value> {
        match (self.kind, text.parse()) {
            (OptionKind::Choice(words), _) => {
                words.iter().find(|&&word| word == text).map(|word| Value::Word(word))
            }
            // One more than the largest would round down to it.
            (OptionKind::Whole(_, most), _)
                if text.parse().is_ok_and(|whole: u64| whole > most) =>
            {
                None
            }
            (_, Ok(number)) => self.number(number),
            _ => (text == self.default).then_some(Value::Word(self.default)),
        }
    }
}

/// The values of one algorithm's options.
#[derive(Clone, Debug)]
pub(crate) struct Settings(Vec<Setting>);

#[derive(Clone, Copy, Debug)]
struct Setting {
    option: &'static OptionInfo,
    value: Value,
    /// Whether the user chose it.
    is_set: bool,
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{}", format!("{number:?}").trim_end_matches(".0")),
            Self::Word(word) => write!(f, "{word}"),
        }
    }
}

/// A line `name=value` for each, which [`Settings::parse`] reads.
impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|it| writeln!(f, "{}={}", it.option.name, it.value))
    }
}

impl Settings {
    pub fn new(options: impl Iterator<Item = &'static OptionInfo>) -> Self {
        let default =
            |option: &OptionInfo| option.parse(option.default).expect("defaults are valid");
        Self(
            options
                .map(|option| Setting { option, value: default(option), is_set: false })
                .collect(),
        )
    }

    pub fn parse(options: impl Iterator<Item = &'static OptionInfo>, lines: &str) -> Result<Self> {
        let mut settings = Self::new(options);
        for line in lines.lines() {
            let (name, value) = line.split_once('=').unwrap_or((line, ""));
            settings.set_text(name, value)?;
        }
        Ok(settings)
    }

    /// Those that the user has set, and for the rest the values of `others`.
    pub fn over(&self, others: &Self) -> Self {
        let choose = |(&own, other): (&Setting, &Setting)| match own.is_set {
            true => own,
            false => Setting { value: other.value, ..own },
        };
        Self(self.0.iter().zip(&others.0).map(choose).collect())
    }

    /// The names whose values differ in `other`.
    pub fn differences(&self, other: &Self) -> impl Iterator<Item = &'static str> {
        self.0.iter().zip(&other.0).filter(|(a, b)| a.value != b.value).map(|(a, _)| a.option.name)
    }

    pub fn set(&mut self, name: &str, number: f64) -> Result<()> {
        self.store(name, &format!("{number:?}"), |option| option.number(number))
    }

    pub fn set_text(&mut self, name: &str, text: &str) -> Result<()> {
        self.store(name, text, |option| option.parse(text.trim()))
    }

    fn store(
        &mut self,
        name: &str,
        shown: &str,
        read: impl Fn(&OptionInfo) -> Option<Value>,
    ) -> Result<()> {
        let Some(Setting { option, value, is_set }) =
            self.0.iter_mut().find(|it| it.option.name == name)
        else {
            let hint = suggestion(name, self.0.iter().map(|it| it.option.name));
            return Err(Error::InvalidArgument(format!("there is no option `{name}`{hint}")));
        };
        let refusal = || format!("`{name}` must be {}, not `{shown}`", option.kind);
        *value = read(option).ok_or_else(|| Error::InvalidArgument(refusal()))?;
        *is_set = true;
        Ok(())
    }

    fn value(&self, name: &str) -> Option<Value> {
        self.0.iter().find(|it| it.option.name == name).map(|it| it.value)
    }

    pub fn text(&self, name: &str) -> String {
        self.value(name).map(|value| value.to_string()).unwrap_or_default()
    }

    pub fn seed(&self) -> u64 {
        self.whole("seed").expect("its default is a number")
    }

    /// An option's number, unless it is a word such as `auto`.
    pub fn number(&self, name: &str) -> Option<f64> {
        match self.value(name)? {
            Value::Number(number) => Some(number),
            Value::Word(_) => None,
        }
    }

    pub fn whole(&self, name: &str) -> Option<u64> {
        self.number(name).map(|number| number as u64)
    }

    pub fn word(&self, name: &str) -> Option<&'static str> {
        match self.value(name)? {
            Value::Word(word) => Some(word),
            Value::Number(_) => None,
        }
    }
}
