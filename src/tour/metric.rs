//! The distance between two points.

use zekit_compiler::math::Function::{self, Acos, Asin, Cos, Hypot, Sin};
use zekit_kernels::tour::Norm;

use crate::error::suggestion;
use crate::{Error, Result};

/// The Earth's mean radius in kilometres, and TSPLIB's.
const EARTH: f64 = 6371.0088;
const TSPLIB_EARTH: f64 = 6378.388;
#[expect(clippy::approx_constant, reason = "TSPLIB's published lengths depend on these digits")]
const TSPLIB_PI: f64 = 3.141592;

/// Unused coordinates are 0.
pub(super) type Point = [f64; 3];

/// How distances follow from coordinates. Those of TSPLIB are whole numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// In a straight line.
    Euclidean,
    /// The sum over the axes.
    Manhattan,
    /// The greatest over the axes.
    Chebyshev,
    /// Kilometres over the Earth, from latitude and longitude in degrees.
    Haversine,
    /// TSPLIB's `EUC_2D` and `EUC_3D`.
    TsplibEuc,
    /// TSPLIB's `CEIL_2D`.
    TsplibCeil,
    /// TSPLIB's `MAN_2D` and `MAN_3D`.
    TsplibMan,
    /// TSPLIB's `MAX_2D` and `MAX_3D`.
    TsplibMax,
    /// TSPLIB's `ATT`.
    TsplibAtt,
    /// TSPLIB's `GEO`, from latitude and longitude as degrees.minutes.
    TsplibGeo,
}

/// The library's own functions give the same bits on every system.
fn apply(function: Function, x: f64) -> f64 {
    function.apply(x, x)
}

impl Metric {
    /// Each, by its name.
    pub const ALL: [(&str, Self); 10] = [
        ("euclidean", Self::Euclidean),
        ("manhattan", Self::Manhattan),
        ("chebyshev", Self::Chebyshev),
        ("haversine", Self::Haversine),
        ("tsplib_euc", Self::TsplibEuc),
        ("tsplib_ceil", Self::TsplibCeil),
        ("tsplib_man", Self::TsplibMan),
        ("tsplib_max", Self::TsplibMax),
        ("tsplib_att", Self::TsplibAtt),
        ("tsplib_geo", Self::TsplibGeo),
    ];

    /// The one with this name, or with none the default.
    pub fn named(name: Option<&str>) -> Result<Self> {
        let Some(name) = name else { return Ok(Self::Euclidean) };
        Self::ALL.into_iter().find(|it| it.0 == name).map(|it| it.1).ok_or_else(|| {
            let hint = suggestion(name, Self::ALL.map(|it| it.0));
            Error::InvalidArgument(format!("there is no metric `{name}`{hint}"))
        })
    }

    /// Whether its points are a latitude and a longitude.
    pub fn is_geographic(self) -> bool {
        self.norm() == Norm::Arc
    }

    pub(super) fn norm(self) -> Norm {
        match self {
            Self::Manhattan | Self::TsplibMan => Norm::Manhattan,
            Self::Chebyshev | Self::TsplibMax => Norm::Maximum,
            Self::Haversine | Self::TsplibGeo => Norm::Arc,
            _ => Norm::Euclidean,
        }
    }

    /// Whether it rounds to the nearest whole number, as the ants' own measure does.
    pub(super) fn is_rounded(self) -> bool {
        matches!(self, Self::TsplibEuc | Self::TsplibMan | Self::TsplibMax)
    }

    fn radians(self, angle: f64) -> f64 {
        match self {
            Self::TsplibGeo => TSPLIB_PI * (angle.trunc() + 5.0 * angle.fract() / 3.0) / 180.0,
            _ => angle.to_radians(),
        }
    }

    /// Where a point lies in space: if it is geographic, on the unit sphere.
    pub(super) fn embed(self, point: Point) -> Point {
        if !self.is_geographic() {
            return point;
        }
        let [north, east, _] = point.map(|angle| self.radians(angle));
        let ring = apply(Cos, north);
        [ring * apply(Sin, east), apply(Sin, north), ring * apply(Cos, east)]
    }

    pub(super) fn distance(self, a: Point, b: Point) -> f64 {
        let [x, y, z] = [0, 1, 2].map(|axis| (a[axis] - b[axis]).abs());
        let (square, rounded) = (x * x + y * y + z * z, |distance: f64| (distance + 0.5).floor());
        let angles = || [a[0], a[1], b[0], b[1]].map(|angle| self.radians(angle));
        match self {
            Self::Euclidean if square > 1e-280 => square.sqrt(),
            Self::Euclidean => Hypot.apply(Hypot.apply(x, y), z),
            Self::Manhattan => x + y + z,
            Self::Chebyshev => x.max(y).max(z),
            Self::Haversine => {
                let [north, east, other_north, other_east] = angles();
                let [along, across] = [north - other_north, east - other_east]
                    .map(|angle| apply(Sin, angle.abs() / 2.0));
                let rings = apply(Cos, north) * apply(Cos, other_north);
                let square = along * along + rings * across * across;
                2.0 * EARTH * apply(Asin, square.clamp(0.0, 1.0).sqrt())
            }
            Self::TsplibEuc => rounded(square.sqrt()),
            Self::TsplibCeil => square.sqrt().ceil(),
            Self::TsplibMan => rounded(x + y + z),
            Self::TsplibMax => rounded(x.max(y).max(z)),
            Self::TsplibAtt => (square / 10.0).sqrt().ceil(),
            Self::TsplibGeo => {
                let [north, east, other_north, other_east] = angles();
                let [q1, q2, q3] = [east - other_east, north - other_north, north + other_north]
                    .map(|angle| apply(Cos, angle.abs()));
                let cosine = ((1.0 + q1) * q2 - (1.0 - q1) * q3) / 2.0;
                (TSPLIB_EARTH * apply(Acos, cosine.clamp(-1.0, 1.0)) + 1.0).floor()
            }
        }
    }
}
