//! Charts of an experiment.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::experiment::figures::Figure;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn<T> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

const SIZE: (u32, u32) = (900, 480);
const LEGEND_WIDTH: u32 = 200;
/// As many as the legend has room for.
const MAX_LINES: usize = 20;
const MAX_TICKS: usize = 20;
const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);

/// From the palette of Okabe and Ito, which colour-blind readers can tell apart. With four marker
/// shapes, no two of 28 lines look alike.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x33, 0x33, 0x33),
];

/// Draws a figure as an SVG document.
pub fn svg(figure: &Figure) -> Drawn<String> {
    let mut svg = String::new();
    draw(figure, &SVGBackend::with_string(&mut svg, SIZE).into_drawing_area())?;
    Ok(svg)
}

fn draw(figure: &Figure, page: &Area) -> Drawn<()> {
    page.fill(&WHITE)?;
    page.draw_text(&figure.title, &text(22, HPos::Left), (20, 24))?;
    let lines = &figure.lines[..figure.lines.len().min(MAX_LINES)];
    let places = || figure.ticks.iter().map(|&(x, _)| x);
    let (left, right) = (places().fold(f64::MAX, f64::min), places().fold(f64::MIN, f64::max));
    let pad = if right > left { (right - left) * 0.03 } else { 1.0 };
    let top = lines.iter().flat_map(|line| &line.points).map(|&(_, y)| y).fold(1.0, f64::max);
    let upright = figure.ticks.iter().map(|(_, label)| label.len() + 2).sum::<usize>() > 80;

    let mut chart = ChartBuilder::on(page)
        .margin_top(52)
        .margin_left(14)
        .margin_right(LEGEND_WIDTH)
        .x_label_area_size(if upright { 130 } else { 60 })
        .y_label_area_size(64)
        .build_cartesian_2d(left - pad..right + pad, 0.0..top * 1.04)?;
    chart
        .configure_mesh()
        .disable_x_mesh()
        .x_labels(0)
        .y_labels(8)
        .y_label_formatter(&|y| ((y * 100.0).round() / 100.0).to_string())
        .max_light_lines(0)
        .bold_line_style(INK.mix(0.12))
        .label_style(("sans-serif", 16, &INK))
        .y_desc(figure.y_label)
        .draw()?;

    for (x, label) in figure.ticks.iter().step_by(figure.ticks.len().div_ceil(MAX_TICKS)) {
        let (x, y) = chart.backend_coord(&(*x, 0.0));
        page.draw(&PathElement::new([(x, y), (x, y + 5)], INK))?;
        if upright {
            let style = text(16, HPos::Right).transform(FontTransform::Rotate270);
            page.draw_text(&shorten(label, 14), &style, (x, y + 10))?;
        } else {
            page.draw_text(label, &text(16, HPos::Center), (x, y + 18))?;
        }
    }
    let (middle, _) = chart.backend_coord(&(left.midpoint(right), 0.0));
    page.draw_text(figure.x_label, &text(16, HPos::Center), (middle, SIZE.1 as i32 - 16))?;

    // Backwards, so that the first line lies on top.
    for (index, line) in lines.iter().enumerate().rev() {
        let points: Vec<_> = line.points.iter().map(|point| chart.backend_coord(point)).collect();
        let every = if points.len() > figure.ticks.len() { 6 } else { 1 };
        draw_line(page, index, &points, points.iter().skip(index % every).step_by(every))?;

        let (x, y) = ((SIZE.0 - LEGEND_WIDTH) as i32 + 14, 62 + 20 * index as i32);
        draw_line(page, index, &[(x, y), (x + 24, y)], [(x + 12, y)].iter())?;
        page.draw_text(&shorten(&line.label, 26), &text(15, HPos::Left), (x + 30, y))?;
    }
    page.present()
}

fn draw_line<'a>(
    page: &Area,
    index: usize,
    points: &[(i32, i32)],
    markers: impl Iterator<Item = &'a (i32, i32)>,
) -> Drawn<()> {
    let colour = COLOURS[index % COLOURS.len()];
    page.draw(&PathElement::new(points, colour.stroke_width(2)))?;
    for &(x, y) in markers {
        match index % 4 {
            0 => page.draw(&Circle::new((x, y), 4, colour.filled())),
            1 => page.draw(&Rectangle::new([(x - 4, y - 4), (x + 4, y + 4)], colour.filled())),
            2 => page.draw(&TriangleMarker::new((x, y), 6, colour.filled())),
            _ => page.draw(&Cross::new((x, y), 4, colour.stroke_width(2))),
        }?;
    }
    Ok(())
}

fn text(size: u32, anchor: HPos) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK).pos(Pos::new(anchor, VPos::Center))
}

fn shorten(label: &str, most: usize) -> String {
    if label.chars().count() <= most {
        return label.into();
    }
    label.chars().take(most - 1).chain(['…']).collect()
}
