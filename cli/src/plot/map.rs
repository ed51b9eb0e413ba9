//! A round trip, with one scale for both axes.

use plotters::prelude::*;

use super::{Drawn, FONT, INK, one_line};

/// Pixels along the longer side of the cities' box, around it, and for the headings.
const SIDE: f64 = 820.0;
const MARGIN: f64 = 30.0;
const HEADINGS: f64 = 56.0;
/// More cities than this would hide the line.
const MOST_DOTS: usize = 3000;
const START: RGBColor = RGBColor(0xd9, 0x5f, 0x02);

pub struct Map {
    pub title: String,
    pub remark: String,
    /// Finite, and in the order of the trip.
    pub stops: Vec<[f64; 2]>,
}

impl Map {
    pub fn draw(&self, svg: &mut String) -> Drawn {
        // In halves, any two finite numbers can be subtracted.
        let halves = |axis: usize| self.stops.iter().map(move |stop| stop[axis] / 2.0);
        let low = [0, 1].map(|axis| halves(axis).fold(f64::MAX, f64::min));
        let extent = [0, 1].map(|axis| halves(axis).fold(f64::MIN, f64::max) - low[axis]);
        let pixels = |length: f64| length / extent[0].max(extent[1]).max(f64::MIN_POSITIVE) * SIDE;
        let left = MARGIN + (SIDE - pixels(extent[0])) / 2.0;
        let bottom = HEADINGS + MARGIN + pixels(extent[1]);
        let place = |stop: &[f64; 2]| {
            let [x, y] = [0, 1].map(|axis| pixels(stop[axis] / 2.0 - low[axis]));
            ((left + x).round() as i32, (bottom - y).round() as i32)
        };
        let mut line = Vec::from_iter(self.stops.iter().chain(self.stops.first()).map(place));
        line.dedup();

        let size = ((SIDE + 2.0 * MARGIN) as u32, (bottom + MARGIN) as u32);
        let page = SVGBackend::with_string(svg, size).into_drawing_area();
        page.fill(&WHITE)?;
        let area = page.margin(14, 0, 0, 0).titled(&one_line(&self.title), (FONT, 21))?;
        area.titled(&one_line(&self.remark), (FONT, 17))?;
        page.draw(&PathElement::new(line.clone(), INK.stroke_width(1)))?;
        for &pixel in line.iter().filter(|_| self.stops.len() <= MOST_DOTS) {
            page.draw(&Circle::new(pixel, 2, INK.filled()))?;
        }
        page.draw(&Circle::new(line[0], 5, START.filled()))?;
        page.present()
    }
}
