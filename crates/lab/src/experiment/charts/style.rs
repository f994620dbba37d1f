//! The colours, markers and text styles that all parts of a chart share.

use plotters::element::DynElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::experiment::figure::MAX_LINES;

/// A label in the legend or on an axis is shortened to this many characters.
pub(super) const MAX_LABEL_CHARS: usize = 80;

pub(super) const TEXT_COLOUR: RGBColor = RGBColor(0x22, 0x22, 0x22);

/// The colour of each line. They are from the palette of Okabe and Ito, which is designed so that
/// colour-blind readers can distinguish them.
pub(super) const LINE_COLOURS: [RGBColor; MAX_LINES] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x33, 0x33, 0x33),
];

/// Returns the marker for a point of the line with this index. The lines cycle through four shapes,
/// which helps to distinguish them in a black-and-white print.
pub(super) fn marker<'a, C: Clone + 'static>(
    line_index: usize,
    position: C,
) -> DynElement<'static, SVGBackend<'a>, C> {
    let colour = LINE_COLOURS[line_index];
    match line_index % 4 {
        0 => Circle::new(position, 4, colour.filled()).into_dyn(),
        1 => TriangleMarker::new(position, 6, colour.filled()).into_dyn(),
        2 => Cross::new(position, 4, colour.stroke_width(2)).into_dyn(),
        _ => Circle::new(position, 4, colour.stroke_width(2)).into_dyn(),
    }
}

/// Returns the style for text that is centred vertically on its position.
pub(super) fn text_style(font_size: u32, alignment: HPos) -> TextStyle<'static> {
    ("sans-serif", font_size).into_font().color(&TEXT_COLOUR).pos(Pos::new(alignment, VPos::Center))
}

/// Shortens a label to at most `max_chars` characters by replacing its middle with "…". The end is
/// kept because the labels of one chart often differ only there.
pub(super) fn shorten(label: &str, max_chars: usize) -> String {
    let length = label.chars().count();
    if length <= max_chars {
        return label.into();
    }

    let half = max_chars / 2;
    let start: String = label.chars().take(half - 1).collect();
    let end: String = label.chars().skip(length - half).collect();
    format!("{start}…{end}")
}
