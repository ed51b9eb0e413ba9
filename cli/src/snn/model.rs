//! What a model file holds.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Deserialize;
use toml::{Spanned, Value};
use zekit::{Error, Result};

use crate::memory;

const MAX_BYTES: u64 = 1 << 26;

/// A key, which knows its place in the file.
pub type Key = Spanned<String>;
/// A TOML table, in the file's order.
pub type Entries<T = Value> = IndexMap<Key, T>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    pub duration: Option<f64>,
    #[serde(default)]
    pub options: Entries,
    #[serde(default)]
    pub values: Entries,
    pub populations: Entries<Population>,
    #[serde(default)]
    pub projections: Entries<Projection>,
    #[serde(default)]
    pub changes: Vec<Change>,
    /// The steps between samples, by path.
    pub record: Option<Entries<u64>>,
    /// Paths whose values are written at the end.
    #[serde(default)]
    pub export: Vec<Key>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Population {
    pub size: usize,
    #[serde(alias = "model")]
    pub equations: Option<String>,
    pub threshold: Option<String>,
    pub reset: Option<String>,
    pub refractory: Option<Value>,
    pub each_step: Option<String>,
    pub method: Option<String>,
    pub hertz: Option<Spanned<Value>>,
    pub spikes: Option<Spikes>,
    #[serde(default)]
    pub values: Entries,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of `neurons` and `times`")]
pub struct Spikes {
    pub neurons: Value,
    pub times: Value,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Projection {
    pub source: String,
    pub target: String,
    pub rule: Option<Value>,
    pub autapses: Option<bool>,
    pub synapses: Option<Synapses>,
    #[serde(default, alias = "model")]
    pub equations: String,
    #[serde(default)]
    pub on_pre: String,
    #[serde(default)]
    pub on_post: String,
    #[serde(default)]
    pub values: Entries,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of `sources` and `targets`")]
pub struct Synapses {
    pub sources: Value,
    pub targets: Value,
}

/// Values that are set during the run.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    pub time: Spanned<f64>,
    pub values: Entries,
}

/// A model's text, by which errors get their lines.
pub struct Source {
    pub path: PathBuf,
    text: String,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        let refusal = |why: String| Error::InvalidArgument(format!("{}: {why}", path.display()));
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|it| it.take(MAX_BYTES + 1).read_to_end(&mut bytes));
        if read.map_err(|error| memory::unread(path.display(), &error))? as u64 > MAX_BYTES {
            return Err(refusal(format!("a model may have at most {MAX_BYTES} bytes")));
        }
        // Parsed TOML is many times as large as its text.
        memory::require(bytes.len(), 64)?;
        Ok(Self { path: path.to_owned(), text: encoding_rs::UTF_8.decode(&bytes).0.into_owned() })
    }

    pub fn parse(&self) -> Result<Model> {
        toml::from_str(&self.text).map_err(|error| {
            let place = self.place(error.span().map_or(0, |span| span.start));
            Error::InvalidArgument(format!("{place}: {}", error.message()))
        })
    }

    /// Says where `item` is, in an error that is about it.
    pub fn blame<T, U>(&self, item: &Spanned<T>, result: Result<U>) -> Result<U> {
        let place = |why: &str| format!("{}: {why}", self.place(item.span().start));
        result.map_err(|error| match error {
            Error::InvalidArgument(why) => Error::InvalidArgument(place(&why)),
            Error::Formula(why) => Error::Formula(place(why.trim_start_matches("error: "))),
            error => error,
        })
    }

    fn place(&self, offset: usize) -> String {
        let line = 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        format!("{}, line {line}", self.path.display())
    }
}

pub fn refuse<T>(why: impl Into<String>) -> Result<T> {
    Err(Error::InvalidArgument(why.into()))
}

/// A number or a string, as text.
pub fn text_of(value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(format!("{number:?}")),
        _ => refuse(format!("expected a number or a string, but found {}", value.type_str())),
    }
}
