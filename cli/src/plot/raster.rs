//! Raster plots. Spikes are gathered in columns, so any number of them takes the same room.

use std::fmt::Write;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;

use super::axis::Axis;
use super::{Drawn, FONT, GRID, INK, SIZE, one_line};

/// From half of these to all are in use.
const COLUMNS: usize = 1024;
/// The most neurons that are drawn. Each has two pixels.
const ROWS: usize = 160;
const COLUMNS_PER_RATE: usize = 4;
const MOST_RASTERS: usize = 8;
/// In pixels: the title, a raster of many neurons, one of a few, and a rate.
const HEIGHTS: [u32; 4] = [46, 400, 200, 244];

/// The spikes of some neurons.
pub struct Raster {
    name: String,
    neurons: Range<usize>,
    /// One neuron in so many is drawn.
    stride: usize,
    steps_per_column: u64,
    /// Whether each neuron that is drawn fired in each column.
    marks: Vec<[bool; COLUMNS]>,
    /// The spikes of all neurons in each column.
    counts: [u64; COLUMNS],
}

impl Raster {
    pub fn new(name: &str, neurons: Range<usize>) -> Self {
        let stride = neurons.len().div_ceil(ROWS).max(1);
        Self {
            name: name.into(),
            stride,
            steps_per_column: 1,
            marks: vec![[false; _]; neurons.len().div_ceil(stride)],
            counts: [0; _],
            neurons,
        }
    }

    /// Widens the columns until they cover `steps`. So a run that is cut short fills the picture too.
    pub fn reach(&mut self, steps: u64) {
        while steps > self.steps_per_column * COLUMNS as u64 {
            self.steps_per_column *= 2;
            self.marks.iter_mut().for_each(|marks| merge_pairs(marks, |a, b| a | b));
            merge_pairs(&mut self.counts, |a, b| a + b);
        }
    }

    /// A spike of any other neuron is left out.
    pub fn add(&mut self, step: u64, neuron: usize) {
        self.reach(step + 1);
        if self.neurons.contains(&neuron) {
            let (place, column) =
                (neuron - self.neurons.start, (step / self.steps_per_column) as usize);
            self.counts[column] += 1;
            self.marks[place / self.stride][column] |= place.is_multiple_of(self.stride);
        }
    }

    fn height(&self) -> u32 {
        HEIGHTS[if self.marks.len() > 40 { 1 } else { 2 }]
    }

    /// The mean rate in Hz against time, from the first spike on.
    fn rates(&self, (dt, steps): (f64, u64)) -> Vec<(f64, f64)> {
        let width = self.steps_per_column * COLUMNS_PER_RATE as u64;
        let starts = (0..steps).step_by(width as usize);
        let bins = starts.zip(self.counts.chunks(COLUMNS_PER_RATE)).flat_map(|(start, counts)| {
            let ends = [start, steps.min(start + width)].map(|step| step as f64 * dt);
            let spikes = counts.iter().sum::<u64>() as f64 / self.neurons.len().max(1) as f64;
            ends.map(|time| (time, 1e3 * spikes / (ends[1] - ends[0])))
        });
        bins.skip_while(|&(_, rate)| rate == 0.0).collect()
    }

    /// Draws the axes and the rate, and adds the spikes to `paths`: the library's element for each
    /// would take ten times the bytes.
    fn draw(
        &self,
        area: &DrawingArea<SVGBackend, Shift>,
        clock: (f64, u64),
        paths: &mut String,
    ) -> Drawn {
        let (dt, steps) = clock;
        let (above, below) = area.margin(0, 14, 0, 0).split_vertically(self.height());
        let panel = |area, up: Axis, labels: [&str; 2], caption: &str| {
            let mut chart = (ChartBuilder::on(area).caption(one_line(caption), (FONT, 17)))
                .x_label_area_size(if labels[0].is_empty() { 30 } else { 56 })
                .y_label_area_size(90)
                .build_cartesian_2d(Axis::linear(0.0..steps.max(1) as f64 * dt), up)?;
            let mut mesh = chart.configure_mesh();
            mesh.bold_line_style(GRID).label_style((FONT, 15)).x_desc(labels[0]).y_desc(labels[1]);
            mesh.draw().map(|()| chart)
        };
        let Range { start, end } = self.neurons;
        let caption = match self.stride {
            1 => self.name.clone(),
            stride => format!("{}, one neuron in {stride}", self.name),
        };
        let up = Axis::linear(start as f64 - 0.5..end as f64 - 0.5).with_whole_ticks();
        let chart = panel(&above, up, ["", "neuron"], &caption)?;
        let (RGBColor(red, green, blue), rows) = (INK, self.marks.len().max(1) as u32);
        let thickness = (self.height() / 2 / rows).clamp(2, 16);
        let _ = write!(paths, "<path fill=\"none\" stroke=\"#{red:02x}{green:02x}{blue:02x}\" ");
        let _ = write!(paths, "stroke-width=\"{thickness}\" d=\"");
        for (neuron, marks) in self.neurons.clone().step_by(self.stride).zip(&self.marks) {
            let mut column = 0;
            for run in marks.chunk_by(|a, b| a == b) {
                let [(x, y), (last, _)] = [column, column + run.len() as u64 - 1].map(|column| {
                    let time = (column * self.steps_per_column) as f64 * dt;
                    chart.backend_coord(&(time, neuron as f64))
                });
                if run[0] {
                    let _ = write!(paths, "M{} {y}h{}", x - 1, last - x + 2);
                }
                column += run.len() as u64;
            }
        }
        *paths += "\"/>\n";

        let rates = self.rates(clock);
        let up = Axis::linear(0.0..rates.iter().map(|it| it.1).fold(1.0, f64::max));
        let mut chart = panel(&below, up, ["time (ms)", "Hz"], "the mean rate of all its neurons")?;
        chart.draw_series([PathElement::new(rates, INK)]).map(drop)
    }
}

fn merge_pairs<T: Copy + Default>(columns: &mut [T; COLUMNS], merge: fn(T, T) -> T) {
    let pairs = columns.as_chunks().0;
    *columns = std::array::from_fn(|at| pairs.get(at).map_or(T::default(), |&[a, b]| merge(a, b)));
}

/// Draws each raster above its rate. `clock` has a step's length, and how many are done.
pub fn rasters(svg: &mut String, title: &str, rasters: &[&Raster], clock: (f64, u64)) -> Drawn {
    let shown = &rasters[..rasters.len().min(MOST_RASTERS)];
    let title = match rasters.len() {
        0..=MOST_RASTERS => title.into(),
        all => format!("{title}: the first {MOST_RASTERS} of {all} records"),
    };
    let heights = shown.iter().map(|raster| raster.height() + HEIGHTS[3]);
    let (size, mut paths) =
        ((SIZE.0 + 80, HEIGHTS[0] + heights.clone().sum::<u32>()), String::new());
    {
        let page = SVGBackend::with_string(svg, size).into_drawing_area();
        page.fill(&WHITE)?;
        let mut rest = page.margin(14, 0, 10, 36).titled(&one_line(&title), (FONT, 21))?;
        for (raster, height) in shown.iter().zip(heights) {
            let own;
            (own, rest) = rest.split_vertically(height);
            raster.draw(&own, clock, &mut paths)?;
        }
        page.present()?;
    }
    svg.insert_str(svg.rfind("</svg>").unwrap_or(svg.len()), &paths);
    Ok(())
}
