//! A model's parameters, as they are typed.

use zekit::fit::Fit;
use zekit::{Error, Result};

use crate::variable::{Head, Values, Variable};

#[derive(clap::Args)]
#[group(skip)]
pub struct Parameters {
    /// A parameter: k=0:10 (bounds to search), a (none, if the model is linear in it), k=0:inf,
    /// 'k[2]=0:1,1:9' or c=3 (fixed); repeat for each
    #[arg(long = "var", value_name = "NAME[LENGTH][=LOWER:UPPER]", value_parser = variable)]
    variables: Vec<Variable>,
    /// A parameter's starting guess, in place of a search: k=0.5 or 'k[2]=1,5'; repeat for each
    #[arg(long = "start", value_name = "NAME=VALUES")]
    starts: Vec<Values>,
    /// A known value: g=9.81 or 'w[3]=1,2,4'; repeat for each
    #[arg(long = "param", value_name = "NAME[LENGTH]=VALUES")]
    known: Vec<Values>,
}

fn variable(text: &str) -> Result<Variable, String> {
    if text.contains('=') { text.parse() } else { format!("{text}=-inf:inf").parse() }
}

impl Parameters {
    /// Gives the parameters in the order of their values. A start declares one that `--var` has not.
    pub fn add_to(&self, fit: &mut Fit) -> Result<Vec<&Head>> {
        let mut heads = Vec::new();
        for Variable { head, bounds, .. } in &self.variables {
            add(fit, head, bounds)?;
            heads.push(head);
        }
        for (place, start @ Values { head, values }) in self.starts.iter().enumerate() {
            let name = &head.name;
            if self.starts[..place].iter().any(|earlier| earlier.head.name == *name) {
                return Err(Error::InvalidArgument(format!("--start: `{name}` is given twice")));
            }
            let declared = heads.iter().find(|it| it.name == *name).map(|it| it.count());
            if declared.is_none() {
                add(fit, head, &[(f64::NEG_INFINITY, f64::INFINITY)])?;
                heads.push(head);
            }
            let length = declared.unwrap_or(head.count());
            start.require_start_of(length).map_err(Error::InvalidArgument)?;
            fit.set_start(name, &values.repeat(length / values.len()))?;
        }
        for Values { head, values } in &self.known {
            head.require_length(values.len()).map_err(Error::InvalidArgument)?;
            add(fit, head, &Vec::from_iter(values.iter().map(|&value| (value, value))))?;
            heads.push(head);
        }
        Ok(heads)
    }
}

/// `bounds` has one pair for all the values, or one for each.
fn add(fit: &mut Fit, head: &Head, bounds: &[(f64, f64)]) -> Result<()> {
    fit.add_parameter(&head.name, head.count(), bounds[0].0, bounds[0].1)?;
    let (lower, upper): (Vec<_>, Vec<_>) =
        bounds.iter().copied().cycle().take(head.count()).unzip();
    fit.set_bounds(&head.name, &lower, &upper)
}

/// Adds to a model's error how its parameters are named.
pub fn explain(error: Error) -> Error {
    let advice = "each parameter needs --var NAME, --var NAME=LOWER:UPPER or --start NAME=VALUE";
    match error {
        Error::Formula(text) => Error::Formula(format!("{text}\nnote: {advice}")),
        error => error,
    }
}
