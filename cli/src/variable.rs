//! A problem's variables, parameters and starting points, as they are typed.
//!
//! The library judges their names, lengths and bounds.

use std::str::FromStr;

use serde_json::{Map, Value};
use zekit::optimize::Problem;
use zekit::{Error, Result};

#[derive(clap::Args)]
#[group(skip)]
pub struct Variables {
    /// A variable and its bounds: a=0:1, 'x[30]=-5:5', 'x[2]=0:1,5:9' (each coordinate's),
    /// rate=1e-6:1:log (a log scale) or a=3 (fixed); repeat for each
    #[arg(long = "var", value_name = "NAME[LENGTH]=LOWER:UPPER")]
    #[arg(required_unless_present = "integers")]
    reals: Vec<Variable>,
    /// As --var, for a variable that takes only whole numbers
    #[arg(long = "int", value_name = "NAME[LENGTH]=LOWER:UPPER")]
    integers: Vec<Variable>,
    /// A known value for the formulas: g=9.81 or 'w[3]=1,2,4'; repeat for each
    #[arg(long = "param", value_name = "NAME[LENGTH]=VALUES")]
    parameters: Vec<Values>,
    /// Where a variable starts: a=0.5 or x=1,2,3; repeat for each, and again for another point
    #[arg(long = "start", value_name = "NAME=VALUES")]
    starts: Vec<Values>,
}

impl Variables {
    /// The variables in the order of their coordinates, each with whether it is an integer.
    fn all(&self) -> impl Iterator<Item = (&Variable, bool)> {
        self.reals.iter().map(|it| (it, false)).chain(self.integers.iter().map(|it| (it, true)))
    }

    /// The names of the variables and the parameters.
    pub fn names(&self) -> Vec<&str> {
        let heads = self.all().map(|(variable, _)| &variable.head);
        heads.chain(self.parameters.iter().map(|it| &it.head)).map(|head| &*head.name).collect()
    }

    pub fn add_to(&self, problem: &mut Problem) -> Result<()> {
        for (Variable { head, bounds, is_logarithmic }, is_integer) in self.all() {
            if let [(lower, upper)] = bounds[..] {
                problem.add_variable(&head.name, head.count(), lower, upper)?;
            } else {
                let (lower, upper): (Vec<_>, Vec<_>) = bounds.iter().copied().unzip();
                problem.add_variable(&head.name, head.count(), 0.0, 0.0)?;
                problem.set_bounds(&head.name, &lower, &upper)?;
            }
            if is_integer {
                problem.set_integer(&head.name)?;
            }
            if *is_logarithmic {
                problem.set_log_scale(&head.name)?;
            }
        }
        for Values { head, values } in &self.parameters {
            head.require_length(values.len()).map_err(Error::InvalidArgument)?;
            problem.add_data(&head.name, values)?;
        }
        if !self.starts.is_empty() {
            problem.set_starts(&self.starting_points(problem).map_err(Error::InvalidArgument)?)?;
        }
        Ok(())
    }

    /// The n-th `--start` of a variable belongs to the n-th point, and an only one to all.
    fn starting_points(&self, problem: &Problem) -> Result<Vec<f64>, String> {
        let variables = problem.variables();
        let mut given = vec![Vec::new(); variables.len()];
        for start @ Values { head: Head { name, .. }, values } in &self.starts {
            let place = variables.iter().position(|variable| variable.name == *name);
            let place = place.ok_or_else(|| format!("--start: there is no variable `{name}`"))?;
            start.require_start_of(variables[place].length)?;
            given[place].push(values);
        }
        let (count, mut points) = (given.iter().map(Vec::len).max().unwrap_or(0), Vec::new());
        for point in 0..count {
            for (variable, rows) in variables.iter().zip(&given) {
                let (name, times) = (&variable.name, rows.len());
                if times == 1 || times == count {
                    points.extend(rows[point % times].iter().cycle().take(variable.length));
                } else if times > 0 {
                    return Err(format!("--start: `{name}` is in {times} of the {count} points"));
                } else if variable.ranges().all(|[least, most]| least == most) {
                    points.extend(variable.ranges().map(|[value, _]| value));
                } else {
                    return Err(format!("a starting point also needs --start {name}=VALUE"));
                }
            }
        }
        Ok(points)
    }

    /// Each variable of a point by name, in the order and the shape that it was given.
    pub fn of_point(&self, mut point: &[f64]) -> impl Iterator<Item = (String, Value)> {
        self.all().map(move |(Variable { head, .. }, is_integer)| {
            let values;
            (values, point) = point.split_at(head.count());
            let number = |&x: &f64| if is_integer { Value::from(x as i64) } else { x.into() };
            (head.name.clone(), head.shaped(values.iter().map(number).collect()))
        })
    }

    pub fn json(&self, point: &[f64]) -> Map<String, Value> {
        self.of_point(point).collect()
    }
}

/// `NAME` or `NAME[LENGTH]`.
#[derive(Clone)]
pub struct Head {
    pub name: String,
    /// None for a scalar.
    pub length: Option<usize>,
}

impl Head {
    /// The head of `HEAD=REST`, and the rest.
    fn split<'a>(text: &'a str, form: &str) -> Result<(Self, &'a str), String> {
        let (head, rest) = text.split_once('=').ok_or(form)?;
        let (name, length) = match head.trim().split_once('[') {
            Some((name, end)) => {
                (name, Some(parse(end.strip_suffix(']').ok_or(form)?, "a length")?))
            }
            None => (head, None),
        };
        Ok((Self { name: name.trim().to_owned(), length }, rest.trim()))
    }

    pub fn count(&self) -> usize {
        self.length.unwrap_or(1)
    }

    /// One value, or an array if a length was given.
    pub fn shaped(&self, mut values: Vec<Value>) -> Value {
        if self.length.is_some() { values.into() } else { values.remove(0) }
    }

    /// A list must state its length, so that a decimal comma never makes a vector.
    pub fn require_length(&self, count: usize) -> Result<(), String> {
        let name = &self.name;
        match self.length {
            _ if count == self.count() => Ok(()),
            Some(length) => Err(format!("`{name}[{length}]` needs {length} entries, not {count}")),
            None => Err(format!("write `{name}[{count}]` for a vector, or a point for decimals")),
        }
    }
}

#[derive(Clone)]
pub struct Variable {
    pub head: Head,
    /// One pair for all the coordinates, or one for each.
    pub bounds: Vec<(f64, f64)>,
    is_logarithmic: bool,
}

impl FromStr for Variable {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (head, rest) = Head::split(text, "write NAME=LOWER:UPPER or NAME[LENGTH]=LOWER:UPPER")?;
        let logarithmic = rest.strip_suffix(":log");
        let pair = |text: &str| {
            let (lower, upper) = text.split_once(':').unwrap_or((text, text));
            Ok((parse(lower, "a number")?, parse(upper, "a number")?))
        };
        let bounds = logarithmic.unwrap_or(rest).split(',').map(pair);
        let bounds = bounds.collect::<Result<Vec<_>, String>>()?;
        if bounds.len() > 1 {
            head.require_length(bounds.len())?;
        }
        Ok(Self { head, bounds, is_logarithmic: logarithmic.is_some() })
    }
}

#[derive(Clone)]
pub struct Values {
    pub head: Head,
    pub values: Vec<f64>,
}

impl Values {
    /// A start has one value, or one for each of its variable's `length` coordinates.
    pub fn require_start_of(&self, length: usize) -> Result<(), String> {
        let (name, count) = (&self.head.name, Some(self.values.len()).filter(|&count| count != 1));
        match self.head.length.into_iter().chain(count).find(|&given| given != length) {
            Some(given) => Err(format!("--start: the length of `{name}` is {length}, not {given}")),
            None => Ok(()),
        }
    }
}

impl FromStr for Values {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (head, rest) = Head::split(text, "write NAME=VALUE or NAME[LENGTH]=VALUE,VALUE,...")?;
        // Brackets too, as a result prints them.
        let values = rest.trim_matches(['[', ']']).split(',').map(|it| parse(it, "a number"));
        Ok(Self { head, values: values.collect::<Result<_, _>>()? })
    }
}

fn parse<T: FromStr>(text: &str, what: &str) -> Result<T, String> {
    text.trim().parse().map_err(|_| format!("`{text}` is not {what}"))
}
