//! The places to visit, and the distances between them.

use super::Metric;
use super::metric::Point;
use crate::error::require;
use crate::{Result, platform};

/// The most cities.
pub const MAX_CITIES: usize = 100_000;
/// So that squares of coordinates, and sums of distances, are finite.
const MAX_COORDINATE: f64 = 1e150;
const MAX_DISTANCE: f64 = 1e300;

/// Cities, numbered from 0.
#[derive(Clone)]
pub struct Cities {
    count: usize,
    pub(super) given: Given,
}

#[derive(Clone)]
pub(super) enum Given {
    Points(Vec<Point>, Metric),
    Matrix(Vec<f64>),
}

impl Cities {
    /// Refuses too few or too many cities.
    pub fn check_count(count: usize) -> Result<()> {
        require!(
            (1..=MAX_CITIES).contains(&count),
            "a tour has from 1 to {MAX_CITIES} cities, not {count}"
        );
        Ok(())
    }

    /// From a row of 1 to 3 `dimensions` for each city.
    pub fn from_points(coordinates: &[f64], dimensions: usize, metric: Metric) -> Result<Self> {
        require!(
            (1..=3).contains(&dimensions),
            "a city has 1 to 3 coordinates, not {dimensions}: for more, give a matrix of distances"
        );
        require!(
            dimensions == 2 || !metric.is_geographic(),
            "a place on the Earth is a latitude and a longitude, not {dimensions} coordinates"
        );
        let (length, count) = (coordinates.len(), coordinates.len() / dimensions);
        require!(count * dimensions == length, "{length} numbers are not rows of {dimensions}");
        Self::check_count(count)?;
        let mut points: Vec<Point> = platform::zeros(count)?;
        for (city, (point, row)) in
            points.iter_mut().zip(coordinates.chunks(dimensions)).enumerate()
        {
            require!(
                row.iter().all(|it| it.abs() <= MAX_COORDINATE),
                "city {city}, counting from 0, is at {row:?}: a coordinate must be finite, and \
                 within ±{MAX_COORDINATE:e}"
            );
            require!(
                metric != Metric::Haversine || row[0].abs() <= 90.0,
                "city {city}, counting from 0, has the latitude {}: give latitude, then longitude",
                row[0]
            );
            point[..dimensions].copy_from_slice(row);
        }
        Ok(Self { count, given: Given::Points(points, metric) })
    }

    /// From a row for each of `count` cities, of the distances from it. They may differ by
    /// direction, and be negative. Infinity bars an edge, and the diagonal is ignored.
    pub fn from_matrix(distances: &[f64], count: usize) -> Result<Self> {
        Self::check_count(count)?;
        let length = distances.len();
        require!(
            count.checked_mul(count) == Some(length),
            "{count} cities need {count} rows of {count} distances, not {length} in all"
        );
        for (at, &distance) in distances.iter().enumerate() {
            let is_valid = distance.abs() <= MAX_DISTANCE || distance == f64::INFINITY;
            require!(
                is_valid || at / count == at % count,
                "the distance from city {} to city {}, counting from 0, is {distance:e}: it must be \
                 within ±{MAX_DISTANCE:e}, or +infinity",
                at / count,
                at % count
            );
        }
        Ok(Self { count, given: Given::Matrix(platform::copied(distances)?) })
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The distances, if they were given as such.
    pub(super) fn matrix(&self) -> Option<&[f64]> {
        match &self.given {
            Given::Matrix(distances) => Some(distances),
            Given::Points(..) => None,
        }
    }

    pub(super) fn distance(&self, from: usize, to: usize) -> f64 {
        match &self.given {
            _ if from == to => 0.0,
            Given::Points(points, metric) => metric.distance(points[from], points[to]),
            Given::Matrix(distances) => distances[from * self.count + to],
        }
    }

    pub(super) fn length(&self, order: &[u32]) -> f64 {
        let edges = order.iter().zip(order.iter().cycle().skip(1));
        edges.map(|(&from, &to)| self.distance(from as usize, to as usize)).sum()
    }
}
