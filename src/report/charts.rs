//! Charts of an experiment.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::experiment::figures::{Figure, MAX_LINES};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn<T> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

const SIZE: (u32, u32) = (900, 480);
const LEGEND_WIDTH: u32 = 200;
const MAX_TICKS: usize = 20;
const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);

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

/// Draws a figure as an SVG document.
pub fn svg(figure: &Figure) -> Drawn<String> {
    let mut svg = String::new();
    draw(figure, &SVGBackend::with_string(&mut svg, SIZE).into_drawing_area())?;
    Ok(svg)
}

fn draw(figure: &Figure, page: &Area) -> Drawn<()> {
    page.fill(&WHITE)?;
    page.draw_text(&figure.title, &text(22, HPos::Left), (20, 22))?;
    page.draw_text(&shorten(&figure.subtitle, 125), &text(15, HPos::Left), (20, 46))?;
    let Figure { lines, ticks, has_categories, is_log_y, .. } = figure;
    let (left, right) = (ticks.first().map_or(0.0, |it| it.0), ticks.last().map_or(0.0, |it| it.0));
    let pad = if *has_categories || right == left { 0.5 } else { (right - left) * 0.03 };
    let scale = |y: f64| if *is_log_y { y.log10() } else { y };
    let points = lines.iter().flat_map(|line| &line.points);
    let heights = points.flat_map(|it| it.interval.unwrap_or([it.y; 2]).into_iter().chain([it.y]));
    let heights = heights.map(scale).filter(|y| y.is_finite());
    let top = heights.clone().fold(1.0, f64::max) * 1.04;
    let bottom = if *is_log_y { heights.fold(top, f64::min).floor() } else { 0.0 };
    let upright = ticks.iter().map(|(_, label)| label.len() + 2).sum::<usize>() > 100;
    let has_legend = lines.iter().any(|line| !line.label.is_empty());

    let mut chart = ChartBuilder::on(page)
        .margin_top(68)
        .margin_left(14)
        .margin_right(if has_legend { LEGEND_WIDTH } else { 20 })
        .x_label_area_size(if upright { 140 } else { 60 })
        .y_label_area_size(76)
        .build_cartesian_2d(left - pad..right + pad, bottom..top)?;
    let mut mesh = chart.configure_mesh();
    mesh.disable_x_mesh().x_labels(0).y_labels(if *is_log_y { 0 } else { 8 });
    mesh.y_label_formatter(&|y| ((y * 100.0).round() / 100.0).to_string())
        .max_light_lines(0)
        .bold_line_style(INK.mix(0.12))
        .label_style(("sans-serif", 16, &INK))
        .y_desc(figure.y_label)
        .draw()?;
    let at = |x: f64, y: f64| chart.backend_coord(&(x, scale(y).clamp(bottom, top)));

    let steps: &[f64] = if top - bottom > 3.0 { &[1.0] } else { &[1.0, 2.0, 5.0] };
    let rounds = (0..12).flat_map(|power| steps.iter().map(move |it| it * 10_f64.powi(power)));
    for y in rounds.filter(|&y| *is_log_y && (bottom..top).contains(&scale(y))) {
        let (from, to) = (at(left - pad, y), at(right + pad, y));
        page.draw(&PathElement::new([from, to], INK.mix(0.12)))?;
        page.draw_text(&y.to_string(), &text(16, HPos::Right), (from.0 - 6, from.1))?;
    }
    for (x, label) in ticks.iter().step_by(ticks.len().div_ceil(MAX_TICKS).max(1)) {
        let (x, y) = at(*x, 0.0);
        page.draw(&PathElement::new([(x, y), (x, y + 5)], INK))?;
        if upright {
            let style = text(15, HPos::Right).transform(FontTransform::Rotate270);
            page.draw_text(&shorten(label, 18), &style, (x, y + 10))?;
        } else {
            page.draw_text(label, &text(16, HPos::Center), (x, y + 18))?;
        }
    }
    let (middle, _) = at(left.midpoint(right), 0.0);
    page.draw_text(&figure.x_label, &text(16, HPos::Center), (middle, SIZE.1 as i32 - 16))?;

    // Backwards, so that the first line lies on top.
    for (index, line) in lines.iter().enumerate().rev() {
        let pen = COLOURS[index].stroke_width(2);
        // The points of a category stand side by side.
        let side = (index as f64 + 0.5) / lines.len() as f64 - 0.5;
        let shift = if *has_categories { 0.5 * side } else { 0.0 };
        let places: Vec<_> = line.points.iter().map(|it| at(it.x + shift, it.y)).collect();
        if !has_categories {
            page.draw(&PathElement::new(&*places, pen))?;
        }
        for (nth, (point, &place)) in line.points.iter().zip(&places).enumerate() {
            if point.y.is_infinite() {
                page.draw_text("∞", &text(22, HPos::Center).color(&COLOURS[index]), place)?;
            } else if let Some(interval) = point.interval {
                let [(x, low), (_, high)] = interval.map(|y| at(point.x + shift, y));
                let bar = [(-4, low), (4, low), (0, low), (0, high), (-4, high), (4, high)];
                page.draw(&PathElement::new(bar.map(|(by, y)| (x + by, y)), COLOURS[index]))?;
                draw_marker(page, index, place)?;
            } else if nth % 6 == index % 6 {
                draw_marker(page, index, place)?;
            }
        }
        if has_legend {
            let (x, y) = ((SIZE.0 - LEGEND_WIDTH) as i32 + 14, 78 + 22 * index as i32);
            draw_marker(page, index, (x + 6, y))?;
            page.draw_text(&shorten(&line.label, 28), &text(15, HPos::Left), (x + 18, y))?;
        }
    }
    page.present()
}

fn draw_marker(page: &Area, index: usize, (x, y): (i32, i32)) -> Drawn<()> {
    let colour = COLOURS[index];
    match index % 4 {
        0 => page.draw(&Circle::new((x, y), 4, colour.filled())),
        1 => page.draw(&Rectangle::new([(x - 4, y - 4), (x + 4, y + 4)], colour.filled())),
        2 => page.draw(&TriangleMarker::new((x, y), 6, colour.filled())),
        _ => page.draw(&Cross::new((x, y), 4, colour.stroke_width(2))),
    }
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
