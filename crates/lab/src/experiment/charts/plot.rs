//! Draws the axes and the data of a chart.
//!
//! A *line chart* is drawn in the usual way. A *category chart*, whose x values are names, is drawn
//! sideways: the names run down the left side, where they have room, and the y values run from left
//! to right. In this file, `x` and `y` therefore refer to the figure's data, while "horizontal" and
//! "vertical" refer to the drawing.

use std::ops::Range;

use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::layout::longest_label_width;
use super::style::{LINE_COLOURS, MAX_LABEL_CHARS, TEXT_COLOUR, marker, shorten, text_style};
use super::{Area, DrawResult};
use crate::experiment::figure::{DataPoint, Figure, Scale};

/// An axis extends to this multiple of its largest value, so that no point touches the edge.
const LINEAR_HEADROOM: f64 = 1.05;
const LOGARITHMIC_HEADROOM: f64 = 1.3;

/// The room for the labels of each axis, in pixels. A category chart gets room for its longest name
/// on top of `CATEGORY_AXIS_PADDING`.
const HORIZONTAL_AXIS_HEIGHT: u32 = 56;
const VERTICAL_AXIS_WIDTH: u32 = 80;
const CATEGORY_AXIS_PADDING: u32 = 44;

/// The points of one category are spread over this fraction of the category's height.
const CATEGORY_SPREAD: f64 = 0.6;
/// The width of the caps at the ends of an error bar, in pixels.
const CAP_WIDTH: u32 = 8;
/// A curve has too many points to mark them all, so only one in this many gets a marker.
const MARKER_SPACING: usize = 6;

/// A plot whose horizontal and vertical axes have the types `H` and `V`.
type Chart<'a, 'b, H, V> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<H, V>>;

/// Draws the axes and the data of `figure` into `area`.
pub(super) fn draw(figure: &Figure, area: &Area) -> DrawResult<()> {
    let mut x_values = Vec::new();
    let mut y_values = Vec::new();
    for point in figure.lines.iter().flat_map(|line| &line.points) {
        x_values.push(point.x);
        match point.interval {
            Some(interval) => y_values.extend(interval),
            None => y_values.push(point.y),
        }
    }
    let x = axis_range(x_values, figure.x.scale);
    let y = axis_range(y_values, figure.y.scale);
    let plot = Plot { figure, max_y: y.end };

    // Linear and logarithmic axes are different types in `plotters`, so each case needs its own
    // call.
    if figure.has_categories() {
        // Category 0 is at height 0, category 1 at height -1, and so on downwards.
        let heights = (0.5 - figure.categories.len() as f64)..0.5;
        return match figure.y.scale {
            Scale::Linear => plot.draw(area, y, heights),
            Scale::Logarithmic => plot.draw(area, y.log_scale(), heights),
        };
    }
    match (figure.x.scale, figure.y.scale) {
        (Scale::Linear, Scale::Linear) => plot.draw(area, x, y),
        (Scale::Linear, Scale::Logarithmic) => plot.draw(area, x, y.log_scale()),
        (Scale::Logarithmic, Scale::Linear) => plot.draw(area, x.log_scale(), y),
        (Scale::Logarithmic, Scale::Logarithmic) => plot.draw(area, x.log_scale(), y.log_scale()),
    }
}

/// Returns a range for an axis that has room for all the finite `values`. A linear axis starts at
/// 0. A logarithmic axis starts at a power of ten, and spans at least a factor of ten.
fn axis_range(mut values: Vec<f64>, scale: Scale) -> Range<f64> {
    values.retain(|&value| value.is_finite() && value > 0.0);
    let largest = values.iter().copied().fold(0.0, f64::max);
    match scale {
        Scale::Linear if values.is_empty() => 0.0..1.0,
        Scale::Linear => 0.0..largest * LINEAR_HEADROOM,
        Scale::Logarithmic => {
            let smallest = values.iter().copied().reduce(f64::min).unwrap_or(1.0);
            let start = 10_f64.powf(smallest.log10().floor());
            start..f64::max(largest * LOGARITHMIC_HEADROOM, start * 10.0)
        }
    }
}

/// A figure that is being drawn.
struct Plot<'a> {
    figure: &'a Figure,
    /// The end of the axis of y values. An infinite value is drawn there.
    max_y: f64,
}

impl Plot<'_> {
    /// Draws the axes, and then each line, with these two ranges for the axes.
    fn draw<H, V>(&self, area: &Area, horizontal: H, vertical: V) -> DrawResult<()>
    where
        H: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
        V: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
    {
        let vertical_axis_width = if self.figure.has_categories() {
            CATEGORY_AXIS_PADDING + longest_label_width(&self.figure.categories)
        } else {
            VERTICAL_AXIS_WIDTH
        };
        let mut chart = ChartBuilder::on(area)
            .x_label_area_size(HORIZONTAL_AXIS_HEIGHT)
            .y_label_area_size(vertical_axis_width)
            .build_cartesian_2d(horizontal, vertical)?;

        self.draw_axes(&mut chart)?;
        for line_index in 0..self.figure.lines.len() {
            self.draw_line(&mut chart, line_index)?;
        }
        Ok(())
    }

    /// Draws both axes with their labels, and the grid.
    fn draw_axes<H, V>(&self, chart: &mut Chart<'_, '_, H, V>) -> DrawResult<()>
    where
        H: Ranged<ValueType = f64> + ValueFormatter<f64>,
        V: Ranged<ValueType = f64> + ValueFormatter<f64>,
    {
        let figure = self.figure;
        let (horizontal, vertical) =
            if figure.has_categories() { (&figure.y, &figure.x) } else { (&figure.x, &figure.y) };
        let (horizontal_range, vertical_range) = (chart.x_range(), chart.y_range());
        let horizontal_label =
            |&value: &f64| tick_label(value, horizontal.scale, &horizontal_range);
        let vertical_label = |&value: &f64| {
            if figure.has_categories() {
                category_label(figure, value)
            } else {
                tick_label(value, vertical.scale, &vertical_range)
            }
        };

        let mut mesh = chart.configure_mesh();
        mesh.x_desc(&horizontal.label).x_label_formatter(&horizontal_label);
        mesh.y_desc(&vertical.label).y_label_formatter(&vertical_label);
        if figure.has_categories() {
            // Allow enough ticks for every category to get one.
            mesh.y_labels(figure.categories.len() + 1);
        }
        mesh.label_style(("sans-serif", 16, &TEXT_COLOUR));
        mesh.max_light_lines(0).bold_line_style(TEXT_COLOUR.mix(0.12));
        mesh.draw()
    }

    /// Draws one of the figure's lines: the stroke through its points, its error bars and its
    /// markers.
    fn draw_line<H, V>(&self, chart: &mut Chart<'_, '_, H, V>, line_index: usize) -> DrawResult<()>
    where
        H: Ranged<ValueType = f64>,
        V: Ranged<ValueType = f64>,
    {
        let points = &self.figure.lines[line_index].points;
        let finite_points: Vec<&DataPoint> =
            points.iter().filter(|point| point.y.is_finite()).collect();
        let position = |point: &DataPoint| self.position(line_index, point.x, point.y);

        // Categories have no order, so their points are not connected.
        if !self.figure.has_categories() {
            let stroke = LINE_COLOURS[line_index].stroke_width(2);
            let positions = finite_points.iter().map(|point| position(point));
            chart.draw_series(LineSeries::new(positions, stroke))?;
        }

        for point in points {
            self.draw_error_bar(chart, line_index, point)?;
        }

        for (point_index, point) in finite_points.iter().enumerate() {
            // Each line marks different points, so that the markers of overlapping lines stay
            // visible.
            let is_due = point_index % MARKER_SPACING == line_index % MARKER_SPACING;
            if is_due || point.interval.is_some() {
                chart.draw_series([marker(line_index, position(point))])?;
            }
        }
        Ok(())
    }

    /// Draws a point's confidence interval, if it has one. An interval with an infinite upper end
    /// is drawn up to the end of the axis, without caps, and is followed by the sign "∞".
    fn draw_error_bar<H, V>(
        &self,
        chart: &mut Chart<'_, '_, H, V>,
        line_index: usize,
        point: &DataPoint,
    ) -> DrawResult<()>
    where
        H: Ranged<ValueType = f64>,
        V: Ranged<ValueType = f64>,
    {
        let Some([low, high]) = point.interval else { return Ok(()) };
        let colour = LINE_COLOURS[line_index];
        let cap_width = if high.is_finite() { CAP_WIDTH } else { 0 };

        let [start, middle, end] = [low, point.y, high].map(|value| value.min(self.max_y));
        if self.figure.has_categories() {
            let height = self.height_in_category(line_index, point.x);
            let bar = ErrorBar::new_horizontal(height, start, middle, end, colour, cap_width);
            chart.draw_series([bar])?;
        } else {
            let bar = ErrorBar::new_vertical(point.x, start, middle, end, colour, cap_width);
            chart.draw_series([bar])?;
        }

        if high.is_infinite() {
            // The sign goes just past the end of the bar: to its right, or above it.
            let pixel_offset = if self.figure.has_categories() { (10, 0) } else { (0, -8) };
            let style = text_style(22, HPos::Center).color(&LINE_COLOURS[line_index]);
            let bar_end = EmptyElement::at(self.position(line_index, point.x, self.max_y));
            chart.draw_series([bar_end + Text::new("∞", pixel_offset, style)])?;
        }
        Ok(())
    }

    /// Converts a point of one line to its horizontal and vertical coordinates in the drawing.
    fn position(&self, line_index: usize, x: f64, y: f64) -> (f64, f64) {
        let y = y.min(self.max_y);
        if self.figure.has_categories() {
            (y, self.height_in_category(line_index, x))
        } else {
            (x, y)
        }
    }

    /// Returns the vertical coordinate of one line's point in a category. Category `n` is centred
    /// at height `-n`, and its points are spread around that height so that they do not overlap.
    fn height_in_category(&self, line_index: usize, category_index: f64) -> f64 {
        let fraction_from_top = (line_index as f64 + 0.5) / self.figure.lines.len() as f64;
        let offset_from_centre = CATEGORY_SPREAD * (fraction_from_top - 0.5);
        -category_index - offset_from_centre
    }
}

/// Returns the label for a tick at this height of a category chart. Category `n` is at height `-n`,
/// and a tick between two categories gets an empty label.
fn category_label(figure: &Figure, height: f64) -> String {
    if height.fract() != 0.0 {
        return String::new();
    }
    match figure.categories.get(height.abs() as usize) {
        Some(name) => shorten(name, MAX_LABEL_CHARS),
        None => String::new(),
    }
}

/// Returns the label for a tick at `value`, on an axis with this `scale` and `range`.
///
/// The ticks of a logarithmic axis are too close together for all of them to have labels. Only 1, 2
/// and 5 times a power of ten get a label, and on a very long axis only the powers of ten do.
fn tick_label(value: f64, scale: Scale, range: &Range<f64>) -> String {
    // Rounding to six digits turns a value such as 0.30000000000000004 into "3.00000e-1".
    let scientific = format!("{value:.5e}");

    if scale == Scale::Logarithmic {
        let is_very_long = range.end / range.start > 1000.0;
        let labelled: &[&str] = if is_very_long { &["1.0"] } else { &["1.0", "2.0", "5.0"] };
        if !labelled.iter().any(|digits| scientific.starts_with(digits)) {
            return String::new();
        }
    }

    let rounded: f64 = scientific.parse().unwrap_or(value);
    rounded.to_string()
}
