//! Draws a figure: as SVG for a page, and as PDF for a paper.

use std::ops::Range;
use std::sync::LazyLock;

use anyhow::anyhow;
use plotters::coord::Shift;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::element::DynElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use svg2pdf::{ConversionOptions, PageOptions, usvg};

use super::figure::{Axis, DataPoint, Figure, MAX_LINES};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn<T> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

const MAX_LABEL: usize = 80;
const SUBTITLE_HEIGHT: u32 = 18;
const LEGEND_LINE_HEIGHT: u32 = 20;
const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);

/// The most room that a PDF takes, in points. It fits an A4 `article`, with a caption below.
const PDF_WIDTH: f32 = 340.0;
const PDF_HEIGHT: f32 = 480.0;

/// Journals want a PDF to hold its fonts. This one is part of the program, so that a chart comes
/// out the same on a machine that has none.
static PDF_OPTIONS: LazyLock<usvg::Options<'static>> = LazyLock::new(|| {
    let mut options = usvg::Options::default();
    options.fontdb_mut().load_font_data(dejavu::sans::regular().to_vec());
    options.fontdb_mut().set_sans_serif_family("DejaVu Sans");
    options
});

/// From the palette of Okabe and Ito, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; MAX_LINES] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x33, 0x33, 0x33),
];

/// Where the parts of a drawing go, in pixels.
struct Layout {
    size: (u32, u32),
    has_caption: bool,
    /// The room above, to the right of and below the plot and its axes.
    margins: [u32; 3],
    /// The centre of the legend's first marker.
    legend: (u32, u32),
}

impl Layout {
    /// Wide, with the caption on top and the legend to the right.
    fn for_page(figure: &Figure) -> Self {
        let legend_width = 40 + names_width(figure.lines.iter().map(|line| &line.label));
        let width = 670 + (legend_width + names_width(&figure.categories)).max(230);
        let top = 48 + SUBTITLE_HEIGHT * figure.subtitles.len() as u32;
        Self {
            size: (width, top + (66 + categories_height(figure)).max(396)),
            has_caption: true,
            margins: [top, legend_width, 0],
            legend: (width - legend_width + 20, top + 12),
        }
    }

    /// Narrow and with the legend below, so that the text is still legible at the width of a page.
    fn for_paper(figure: &Figure) -> Self {
        let labels = figure.lines.iter().map(|line| &line.label).filter(|label| !label.is_empty());
        let legend_height = LEGEND_LINE_HEIGHT * labels.clone().count() as u32;
        let width = (440 + names_width(&figure.categories)).max(60 + names_width(labels)).max(540);
        let plot_height = match categories_height(figure) {
            0 => 370,
            height => 80 + height,
        };
        Self {
            size: (width, plot_height + legend_height),
            has_caption: false,
            margins: [12, 30, legend_height],
            legend: (30, plot_height + LEGEND_LINE_HEIGHT / 2),
        }
    }
}

/// An SVG document that has its caption drawn in.
pub fn svg(figure: &Figure) -> Drawn<String> {
    render(figure, &Layout::for_page(figure))
}

/// A PDF with no caption, which fits a page at its own size.
pub fn pdf(figure: &Figure) -> anyhow::Result<Vec<u8>> {
    let tree = usvg::Tree::from_str(&render(figure, &Layout::for_paper(figure))?, &PDF_OPTIONS)?;
    let pixels_per_point = (tree.size().width() / PDF_WIDTH).max(tree.size().height() / PDF_HEIGHT);
    let page = PageOptions { dpi: 72.0 * pixels_per_point };
    svg2pdf::to_pdf(&tree, ConversionOptions::default(), page).map_err(|error| anyhow!("{error}"))
}

/// Draws a figure as SVG. Categories go down the left side, where their names fit.
fn render(figure: &Figure, layout: &Layout) -> Drawn<String> {
    let rows = figure.categories.len() as u32;
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, layout.size).into_drawing_area();
    page.fill(&WHITE)?;
    if layout.has_caption {
        page.draw_text(&figure.title, &text(22, HPos::Left), (20, 22))?;
        for (line, y) in figure.subtitles.iter().zip((46..).step_by(SUBTITLE_HEIGHT as usize)) {
            page.draw_text(&shorten(line, 125), &text(15, HPos::Left), (20, y))?;
        }
    }
    draw_legend(&page, figure, layout)?;

    let [top, right, bottom] = layout.margins;
    let plot = page.margin(top, bottom, 14, right);
    let points = figure.lines.iter().flat_map(|line| &line.points);
    let x = span(points.clone().map(|point| point.x), &figure.x);
    let y = span(points.flat_map(|point| point.interval.unwrap_or([point.y; 2])), &figure.y);
    // The first category is at the top.
    let categories = 0.5 - f64::from(rows)..0.5;
    match (rows > 0, figure.x.is_log, figure.y.is_log) {
        (true, _, true) => draw(figure, &plot, y.clone().log_scale(), categories, y.end),
        (true, _, false) => draw(figure, &plot, y.clone(), categories, y.end),
        (_, true, true) => draw(figure, &plot, x.log_scale(), y.clone().log_scale(), y.end),
        (_, true, false) => draw(figure, &plot, x.log_scale(), y.clone(), y.end),
        (_, false, true) => draw(figure, &plot, x, y.clone().log_scale(), y.end),
        (_, false, false) => draw(figure, &plot, x, y.clone(), y.end),
    }?;
    page.present()?;
    drop((plot, page));
    Ok(svg)
}

/// A range with room for all finite values. A logarithmic one begins at a power of ten.
fn span(values: impl Iterator<Item = f64> + Clone, axis: &Axis) -> Range<f64> {
    let values = values.filter(|value| value.is_finite());
    let most = values.clone().fold(0.0, f64::max);
    if !axis.is_log {
        return 0.0..if most > 0.0 { most * 1.05 } else { 1.0 };
    }
    let least = values.filter(|&value| value > 0.0).fold(most.max(1.0), f64::min);
    let start = 10_f64.powf(least.log10().floor());
    start..(most * 1.3).max(start * 10.0)
}

/// `top` is the end of the axis of values, to which an endless interval reaches.
fn draw<X, Y>(figure: &Figure, plot: &Area, across: X, up: Y, top: f64) -> Drawn<()>
where
    X: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
    Y: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
{
    let Figure { lines, categories, .. } = figure;
    let is_sideways = !categories.is_empty();
    let mut chart = ChartBuilder::on(plot)
        .x_label_area_size(56)
        .y_label_area_size(if is_sideways { 44 + names_width(categories) } else { 80 })
        .build_cartesian_2d(across, up)?;
    let ratio = |axis: &Axis, ends: Range<f64>| axis.is_log.then_some(ends.end / ends.start);
    let ratio_across = ratio(if is_sideways { &figure.y } else { &figure.x }, chart.x_range());
    let ratio_up = ratio(&figure.y, chart.y_range());
    let across = |value: &f64| tick(*value, ratio_across);
    let up = |value: &f64| tick(*value, ratio_up);
    let category = |row: &f64| {
        let name = categories.get(row.abs().round() as usize).filter(|_| row.fract() == 0.0);
        shorten(name.map_or("", String::as_str), MAX_LABEL)
    };
    let mut mesh = chart.configure_mesh();
    mesh.x_label_formatter(&across).max_light_lines(0).bold_line_style(INK.mix(0.12));
    mesh.label_style(("sans-serif", 16, &INK));
    if is_sideways {
        mesh.x_desc(&figure.y.label).y_desc(&figure.x.label);
        mesh.y_labels(categories.len() + 1).y_label_formatter(&category);
    } else {
        mesh.x_desc(&figure.x.label).y_desc(&figure.y.label).y_label_formatter(&up);
    }
    mesh.draw()?;

    for (index, line) in lines.iter().enumerate() {
        let colour = COLOURS[index];
        // The points of a category stand one above another.
        let shift = 0.6 * ((index as f64 + 0.5) / lines.len() as f64 - 0.5);
        let place =
            |x: f64, y: f64| if is_sideways { (y.min(top), -x - shift) } else { (x, y.min(top)) };
        let finite = line.points.iter().filter(|point| point.y.is_finite());
        if !is_sideways {
            let places = finite.clone().map(|point| place(point.x, point.y));
            chart.draw_series(LineSeries::new(places, colour.stroke_width(2)))?;
        }
        for &DataPoint { x, y, interval } in &line.points {
            let Some([low, high]) = interval else { continue };
            let [low, y, end] = [low, y, high].map(|value| value.min(top));
            // An endless interval has no cap, and runs into the sign of infinity.
            let cap = if high.is_finite() { 8 } else { 0 };
            if is_sideways {
                chart.draw_series([ErrorBar::new_horizontal(
                    -x - shift,
                    low,
                    y,
                    end,
                    colour,
                    cap,
                )])?;
            } else {
                chart.draw_series([ErrorBar::new_vertical(x, low, y, end, colour, cap)])?;
            }
            let offset = if is_sideways { (10, 0) } else { (0, -8) };
            let sign = Text::new("∞", offset, text(22, HPos::Center).color(&COLOURS[index]));
            chart
                .draw_series(high.is_infinite().then(|| EmptyElement::at(place(x, top)) + sign))?;
        }
        let marked = finite
            .enumerate()
            .filter(|(nth, point)| point.interval.is_some() || nth % 6 == index % 6);
        chart.draw_series(marked.map(|(_, point)| marker(index, place(point.x, point.y))))?;
    }
    Ok(())
}

/// A number on an axis. A logarithmic one, whose ends have this `ratio`, has room only for some.
fn tick(value: f64, ratio: Option<f64>) -> String {
    let rounded = format!("{value:.5e}");
    let digits: &[&str] = if ratio > Some(1000.0) { &["1.0"] } else { &["1.0", "2.0", "5.0"] };
    let is_shown = ratio.is_none() || digits.iter().any(|digit| rounded.starts_with(digit));
    if is_shown { rounded.parse().unwrap_or(value).to_string() } else { String::new() }
}

fn names_width<'a>(names: impl IntoIterator<Item = &'a String>) -> u32 {
    let longest = names.into_iter().map(|name| name.chars().count().min(MAX_LABEL)).max();
    9 * longest.unwrap_or(0) as u32
}

fn categories_height(figure: &Figure) -> u32 {
    (figure.categories.len() * (12 + 9 * figure.lines.len())) as u32
}

fn draw_legend(page: &Area, figure: &Figure, layout: &Layout) -> Drawn<()> {
    let (x, mut y) = (layout.legend.0 as i32, layout.legend.1 as i32);
    for (index, line) in figure.lines.iter().enumerate() {
        if !line.label.is_empty() {
            page.draw(&marker(index, (x, y)))?;
            page.draw_text(&shorten(&line.label, MAX_LABEL), &text(16, HPos::Left), (x + 12, y))?;
            y += LEGEND_LINE_HEIGHT as i32;
        }
    }
    Ok(())
}

fn marker<'a, C: Clone + 'static>(index: usize, at: C) -> DynElement<'static, SVGBackend<'a>, C> {
    let colour = COLOURS[index];
    match index % 4 {
        0 => Circle::new(at, 4, colour.filled()).into_dyn(),
        1 => TriangleMarker::new(at, 6, colour.filled()).into_dyn(),
        2 => Cross::new(at, 4, colour.stroke_width(2)).into_dyn(),
        _ => Circle::new(at, 4, colour.stroke_width(2)).into_dyn(),
    }
}

fn text(size: u32, anchor: HPos) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK).pos(Pos::new(anchor, VPos::Center))
}

/// The end stays, since that is where labels differ.
fn shorten(label: &str, most: usize) -> String {
    if label.chars().count() <= most {
        return label.into();
    }
    let end = label.chars().skip(label.chars().count() - most / 2);
    label.chars().take(most / 2 - 1).chain(['…']).chain(end).collect()
}
