//! A variable's bounds and scale.

use std::sync::Arc;

use zekit_kernels::optimize::Scale;

use crate::{Error, Result};

/// The largest magnitude below which f64 has every whole number.
const MAX_WHOLE: f64 = (1_u64 << 53) as f64;

/// A named run of coordinates.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// What formulas call it.
    pub name: String,
    /// How many coordinates it has.
    pub length: usize,
    pub(in crate::optimize) scale: Scale,
    /// One pair for all its coordinates, or one for each.
    pub(super) bounds: Arc<Vec<[f64; 2]>>,
}

impl Variable {
    /// Whether it takes only whole numbers.
    pub fn is_integer(&self) -> bool {
        self.scale.is_whole
    }

    /// Whether it is searched on a log scale.
    pub fn is_logarithmic(&self) -> bool {
        self.scale.is_logarithmic
    }

    /// The least and the greatest value of each coordinate.
    pub fn ranges(&self) -> impl Iterator<Item = [f64; 2]> {
        self.bounds.iter().cycle().take(self.length).map(|&[lower, upper]| {
            match self.is_integer() {
                true => [lower.ceil() + 0.0, upper.floor() + 0.0],
                false => [lower, upper],
            }
        })
    }

    /// What a message calls one of its coordinates.
    pub(in crate::optimize) fn label(&self, index: usize) -> String {
        if self.length > 1 { format!("{}[{index}]", self.name) } else { self.name.clone() }
    }

    /// Refuses bounds that hold no value of its scale.
    pub(super) fn checked(self) -> Result<Self> {
        for (index, &[lower, upper]) in self.bounds.iter().enumerate() {
            if let Some(fault) = self.fault(lower, upper) {
                let name = if self.bounds.len() > 1 { self.label(index) } else { self.name };
                return Err(Error::InvalidArgument(format!(
                    "the bounds of `{name}`, {lower:?} and {upper:?}, {fault}"
                )));
            }
        }
        Ok(self)
    }

    fn fault(&self, lower: f64, upper: f64) -> Option<&'static str> {
        Some(if lower.is_nan() || upper.is_nan() {
            "must be numbers"
        } else if lower > upper {
            "are the wrong way round"
        } else if !lower.is_finite() || !upper.is_finite() {
            "must be finite, as the search starts from points spread between them"
        } else if !(upper - lower).is_finite() {
            "are too far apart for their distance to be a number"
        } else if self.is_logarithmic() && lower <= 0.0 {
            "must be above 0 for a log scale"
        } else if self.is_integer() && lower.ceil() > upper {
            "hold no whole number"
        } else if self.is_integer() && lower.abs().max(upper.abs()) > MAX_WHOLE {
            "must be within 2^53 of 0 for an integer"
        } else {
            return None;
        })
    }
}
