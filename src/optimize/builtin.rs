//! The test problems of Zitzler, Deb and Thiele (2000) and of Deb, Thiele, Laumanns and Zitzler
//! (2005), as formulas over one variable `x`.

use super::Problem;
use crate::error::require;
use crate::error::suggestion;
use crate::{Error, Result, platform};

/// A problem that [`Problem::builtin`] knows.
pub struct Builtin {
    /// What it is chosen by.
    pub name: &'static str,
    /// What makes it hard.
    pub description: &'static str,
    /// The usual number of coordinates that give the distance from the front.
    distance: usize,
    /// That distance, `g`, from those coordinates, `z`.
    g: &'static str,
    shape: Shape,
}

#[derive(Clone, Copy)]
enum Shape {
    /// Two objectives: `f`, and one made from that and `g`. Then the bounds of `z`.
    Pair(&'static str, &'static str, [f64; 2]),
    /// A simplex.
    Plane,
    /// A sphere, with the angle in right angles that the first coordinate and each other gives.
    Sphere([&'static str; 2]),
    Patches,
}

const MEAN: &str = "1 + 9*mean(z)";
const CONVEX: &str = "g*(1 - sqrt(f/g))";
const CONCAVE: &str = "g*(1 - (f/g)^2)";
const RUGGED: &str = "100*(len(z) + sum((z - 0.5)^2 - cos(20*pi*(z - 0.5))))";
const BOWL: &str = "sum((z - 0.5)^2)";
const PLAIN: Shape = Shape::Sphere(["X"; 2]);
const CURVE: Shape = Shape::Sphere(["X", "(1 + 2*g*X)/(2 + 2*g)"]);
const UNIT: [f64; 2] = [0.0, 1.0];

const fn builtin(
    name: &'static str,
    description: &'static str,
    distance: usize,
    g: &'static str,
    shape: Shape,
) -> Builtin {
    Builtin { name, description, distance, g, shape }
}

/// Every built-in problem.
pub const BUILTINS: &[Builtin] = &[
    builtin("zdt1", "A convex front", 29, MEAN, Shape::Pair("x[0]", CONVEX, UNIT)),
    builtin("zdt2", "A concave front", 29, MEAN, Shape::Pair("x[0]", CONCAVE, UNIT)),
    builtin(
        "zdt3",
        "A front in five pieces",
        29,
        MEAN,
        Shape::Pair("x[0]", "g*(1 - sqrt(f/g) - f/g*sin(10*pi*f))", UNIT),
    ),
    builtin(
        "zdt4",
        "Many local fronts",
        9,
        "1 + 10*len(z) + sum(z^2 - 10*cos(4*pi*z))",
        Shape::Pair("x[0]", CONVEX, [-5.0, 5.0]),
    ),
    builtin(
        "zdt6",
        "Few points near the front, unevenly spread",
        9,
        "1 + 9*mean(z)^0.25",
        Shape::Pair("1 - exp(-4*x[0])*sin(6*pi*x[0])^6", CONCAVE, UNIT),
    ),
    builtin("dtlz1", "A flat front behind many local ones", 5, RUGGED, Shape::Plane),
    builtin("dtlz2", "A spherical front", 10, BOWL, PLAIN),
    builtin("dtlz3", "A spherical front behind many local ones", 10, RUGGED, PLAIN),
    builtin(
        "dtlz4",
        "A spherical front, with most points at its edge",
        10,
        BOWL,
        Shape::Sphere(["X^100"; 2]),
    ),
    builtin("dtlz5", "A front that is a curve", 10, BOWL, CURVE),
    builtin("dtlz6", "A curve that is hard to reach", 10, "sum(z^0.1)", CURVE),
    builtin("dtlz7", "A front in many patches", 20, MEAN, Shape::Patches),
];

impl Builtin {
    /// The texts of its objectives, the first of which assigns what the others share.
    fn formulas(&self, objectives: usize) -> Vec<String> {
        let last = objectives - 1;
        let mut shared = format!("z = x[{last}:]; g = {}; ", self.g);
        // Each objective is a product over the first coordinates, and a factor for the next one.
        let mut products = |first: &str, factors: &dyn Fn(usize) -> [String; 2]| {
            shared += &format!("p0 = {first}; ");
            (0..last).for_each(|at| shared += &format!("p{} = p{at}*{}; ", at + 1, factors(at)[0]));
            let later = (0..last).rev().map(|at| format!("p{at}*{}", factors(at)[1]));
            [format!("p{last}")].into_iter().chain(later).collect()
        };
        let mut texts: Vec<String> = match self.shape {
            Shape::Pair(first, second, _) => vec![format!("f = {first}"), second.into()],
            Shape::Plane => {
                products("(1 + g)/2", &|at| [format!("x[{at}]"), format!("(1 - x[{at}])")])
            }
            Shape::Sphere(angles) => products("1 + g", &|at| {
                let angle = angles[at.min(1)].replace('X', &format!("x[{at}]"));
                // In f32 `cos(pi/2)` is negative, which would reward points far from the front.
                [format!("max(cos({angle}*(pi/2)), 0)"), format!("sin({angle}*(pi/2))")]
            }),
            Shape::Patches => {
                let rest =
                    format!("(1 + g)*{objectives} - sum(x[:{last}]*(1 + sin(3*pi*x[:{last}])))");
                (0..last).map(|at| format!("x[{at}]")).chain([rest]).collect()
            }
        };
        texts[0].insert_str(0, &shared);
        texts
    }
}

impl Problem {
    /// One of the [`BUILTINS`]. The default is 3 objectives, or 2 for ZDT, and the paper's dimensions.
    pub fn builtin(
        name: &str,
        dimensions: Option<usize>,
        objectives: Option<usize>,
    ) -> Result<Self> {
        let Some(builtin) = BUILTINS.iter().find(|builtin| builtin.name == name) else {
            let hint = suggestion(name, BUILTINS.iter().map(|builtin| builtin.name));
            return Err(Error::InvalidArgument(format!(
                "there is no built-in problem `{name}`{hint}"
            )));
        };
        let (bounds, usual, most) = match builtin.shape {
            Shape::Pair(.., bounds) => (bounds, 2, 2),
            _ => (UNIT, 3, crate::pareto::MAX_OBJECTIVES),
        };
        let objectives = objectives.unwrap_or(usual);
        require!(
            (2..=most).contains(&objectives),
            "{name} has from 2 to {most} objectives, not {objectives}"
        );
        let dimensions = dimensions.unwrap_or(objectives - 1 + builtin.distance);
        require!(
            dimensions >= objectives,
            "{name} needs at least as many dimensions as objectives, not {dimensions}"
        );
        let mut problem = Self::new();
        problem.add_variable("x", dimensions, 0.0, 1.0)?;
        if bounds != UNIT {
            let [lower, upper] = bounds.map(|bound| platform::filled(dimensions, || bound));
            let (mut lower, mut upper) = (lower?, upper?);
            [lower[0], upper[0]] = UNIT;
            problem.set_bounds("x", &lower, &upper)?;
        }
        builtin.formulas(objectives).iter().try_for_each(|text| problem.add_objective(text))?;
        Ok(problem)
    }
}
