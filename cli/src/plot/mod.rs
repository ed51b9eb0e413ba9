//! Dots and a line as an SVG file.

mod axis;
mod curve;
mod map;
mod raster;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use plotters::coord::Shift;
use plotters::prelude::*;
use zekit::{Error, Result};

use crate::output::{cannot_write, check_writable};
use axis::Axis;
pub use curve::Curve;
pub use map::Map;
pub use raster::{Raster, rasters};

type Drawn = Result<(), DrawingAreaErrorKind<io::Error>>;

const SIZE: (u32, u32) = (880, 520);
const INK: RGBColor = RGBColor(0x1f, 0x5f, 0xa8);
const GRID: RGBColor = RGBColor(0xe2, 0xe2, 0xe2);
const FONT: &str = "sans-serif";
/// What fits across the picture.
const MOST_CHARACTERS: usize = 80;

/// What to draw. Each axis gets a scale that suits its values.
pub struct Plot {
    pub title: String,
    /// Of the horizontal and the vertical axis.
    pub labels: [String; 2],
    /// Something that the reader should know, written under the title.
    pub remark: Option<String>,
    pub dots: Vec<[f64; 2]>,
    /// Joined in order.
    pub line: Vec<[f64; 2]>,
}

impl Plot {
    /// Points in the first two of their objectives, which have these names.
    pub fn of_front<'a>(
        title: String,
        names: &[String],
        points: impl Iterator<Item = &'a [f64]>,
    ) -> Self {
        let second = 1.min(names.len() - 1);
        Self {
            title,
            labels: [names[0].clone(), names[second].clone()],
            remark: (names.len() > 2).then(|| format!("the first 2 of {} objectives", names.len())),
            dots: points.map(|point| [point[0], point[second]]).collect(),
            line: Vec::new(),
        }
    }

    fn draw(&self, svg: &mut String) -> Drawn {
        let [dots, line] = [&self.dots, &self.line].map(|points| {
            Vec::from_iter(points.iter().filter(|it| it.iter().all(|x| x.is_finite())).copied())
        });
        let [across, up] =
            [0, 1].map(|at| Axis::fitting(dots.iter().chain(&line).map(|it| it[at])));
        let hidden = self.dots.len() - dots.len();
        let hidden = (hidden > 0).then(|| format!("infinite values not drawn: {hidden}"));
        let remarks = Vec::from_iter(self.remark.iter().cloned().chain(hidden)).join("; ");
        let labels = [(&self.labels[0], &across), (&self.labels[1], &up)]
            .map(|(label, axis)| one_line(label) + axis.remark());

        let page = SVGBackend::with_string(svg, SIZE).into_drawing_area();
        page.fill(&WHITE)?;
        let mut area = page.margin(14, 10, 10, 36).titled(&one_line(&self.title), (FONT, 21))?;
        if !remarks.is_empty() {
            area = area.titled(&one_line(&remarks), (FONT, 17))?;
        }
        let mut chart = (ChartBuilder::on(&area).margin_top(10))
            .x_label_area_size(48)
            .y_label_area_size(40 + 8 * up.widest_label() as u32)
            .build_cartesian_2d(across, up)?;
        (chart.configure_mesh().bold_line_style(GRID).label_style((FONT, 16)))
            .x_desc(&labels[0])
            .y_desc(&labels[1])
            .draw()?;
        let line = Vec::from_iter(line.into_iter().map(|[x, y]| (x, y)));
        chart.draw_series([PathElement::new(line, INK.stroke_width(2))])?;
        draw_dots(&page, dots.iter().map(|&[x, y]| chart.backend_coord(&(x, y))))?;
        page.present()
    }
}

/// However many points there are, a pixel is drawn once.
fn draw_dots(
    page: &DrawingArea<SVGBackend, Shift>,
    pixels: impl Iterator<Item = (i32, i32)>,
) -> Drawn {
    let pixels = BTreeSet::from_iter(pixels);
    pixels.into_iter().try_for_each(|pixel| page.draw(&Circle::new(pixel, 2, INK.filled())))
}

/// Text that fits, without the characters that XML forbids. The library escapes the rest.
fn one_line(text: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || c.is_control() || "\u{fffe}\u{ffff}".contains(c);
    let line = Vec::from_iter(text.split(is_gap).filter(|word| !word.is_empty())).join(" ");
    crate::table::shorten(&line, MOST_CHARACTERS)
}

/// A path that a plot may be written to.
pub struct PlotFile(PathBuf);

impl PlotFile {
    /// See [`check_writable`].
    pub fn check<'a>(path: &Path, others: impl Iterator<Item = &'a Path>) -> Result<Self> {
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
            let why = "a plot is SVG, so its name must end in .svg";
            return Err(Error::InvalidArgument(cannot_write(path, why)));
        }
        check_writable(path, others).map(|()| Self(path.to_owned()))
    }

    pub fn write(&self, plot: &Plot) -> Result<()> {
        self.write_with(|svg| plot.draw(svg))
    }

    pub fn write_with(&self, draw: impl FnOnce(&mut String) -> Drawn) -> Result<()> {
        let mut svg = String::new();
        draw(&mut svg).map_err(|error| Error::Internal(error.to_string()))?;
        fs::write(&self.0, svg).map_err(|error| Error::File(cannot_write(&self.0, error)))
    }
}
