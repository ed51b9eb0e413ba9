//! Data with the curve that was fitted to it, above the residuals.

use plotters::prelude::*;

use super::axis::Axis;
use super::{Drawn, FONT, GRID, SIZE, draw_dots, one_line};

const CURVE: RGBColor = RGBColor(0xd5, 0x5e, 0x00);
/// About one for each pixel.
const STEPS: usize = 800;
/// In pixels.
const RESIDUALS_HEIGHT: u32 = 220;

pub struct Curve {
    title: String,
    /// Of the horizontal and the vertical axis.
    labels: [String; 2],
    /// Each row's predictor, response and residual.
    rows: Vec<[f64; 3]>,
    across: Axis,
    line: Vec<(f64, f64)>,
}

impl Curve {
    /// `model` gives the curve at some values of the predictor. Rows that are not finite, which a
    /// fit allows only where they have no weight, are left out.
    pub fn new<E>(
        title: String,
        labels: [String; 2],
        mut rows: Vec<[f64; 3]>,
        model: impl FnOnce(&[f64]) -> Result<Vec<f64>, E>,
    ) -> Result<Self, E> {
        rows.retain(|row| row.iter().all(|value| value.is_finite()));
        let across = Axis::of_measurements(rows.iter().map(|row| row[0]));
        let steps = Vec::from_iter(across.steps(STEPS));
        let line = steps.iter().copied().zip(model(&steps)?).collect();
        Ok(Self { title, labels, rows, across, line })
    }

    /// It takes in the curve too, but does not follow it into a pole.
    fn vertical_axis(&self) -> Axis {
        let measured = self.rows.iter().map(|row| row[1]);
        let data = Axis::of_measurements(measured.clone());
        let (range, is_linear) = (data.range(), data.remark().is_empty());
        let reach = (range.end - range.start) / 2.0;
        let near = self.line.iter().map(|point| point.1).filter(|&value| {
            value.is_finite() && (range.start - reach..range.end + reach).contains(&value)
        });
        let ends = near.fold(range.clone(), |ends, it| ends.start.min(it)..ends.end.max(it));
        if is_linear { Axis::linear(ends) } else { data }
    }

    pub fn draw(&self, svg: &mut String) -> Drawn {
        let largest = self.rows.iter().map(|row| row[2].abs()).fold(0.0, f64::max);
        let (up, residuals) = (self.vertical_axis(), Axis::linear(-largest..largest));
        let label_width = 40 + 8 * up.widest_label().max(residuals.widest_label()) as u32;
        let [across_label, up_label] = [(&self.labels[0], &self.across), (&self.labels[1], &up)]
            .map(|(label, axis)| one_line(label) + axis.remark());
        let ends = self.across.range();
        let zero = [(ends.start, 0.0), (ends.end, 0.0)];

        let page = SVGBackend::with_string(svg, (SIZE.0, SIZE.1 + RESIDUALS_HEIGHT));
        let page = page.into_drawing_area();
        page.fill(&WHITE)?;
        let area = page.margin(14, 10, 10, 36).titled(&one_line(&self.title), (FONT, 21))?;
        let (above, below) = area.split_vertically(area.dim_in_pixel().1 - RESIDUALS_HEIGHT);
        for (area, up, labels, column, line) in [
            (above, up, ["", &*up_label], 1, &self.line[..]),
            (below, residuals, [&*across_label, "residual"], 2, &zero),
        ] {
            let mut chart = (ChartBuilder::on(&area).margin_top(10))
                .x_label_area_size(if labels[0].is_empty() { 28 } else { 48 })
                .y_label_area_size(label_width)
                .build_cartesian_2d(self.across.clone(), up.clone())?;
            let mut mesh = chart.configure_mesh();
            mesh.bold_line_style(GRID).label_style((FONT, 16));
            mesh.x_desc(labels[0]).y_desc(labels[1]).draw()?;
            draw_dots(&page, self.rows.iter().map(|it| chart.backend_coord(&(it[0], it[column]))))?;
            let pieces = line.split(|point| !up.shows(point.1)).filter(|piece| piece.len() > 1);
            chart.draw_series(pieces.map(|it| PathElement::new(it, CURVE.stroke_width(2))))?;
        }
        page.present()
    }
}
