//! Draws a [`Figure`], as SVG for the results page and as PDF for a paper.
//!
//! The crate `plotters` draws the SVG, and a PDF is converted from such an SVG. This file draws the
//! caption and the legend. `layout` decides where each part goes, `plot` draws the axes and the
//! data, and `style` has the colours, markers and text styles.

mod layout;
mod plot;
mod style;

use std::sync::LazyLock;

use anyhow::anyhow;
use layout::{LEGEND_LINE_HEIGHT, Layout, Margins, SUBTITLE_HEIGHT};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use style::{MAX_LABEL_CHARS, marker, shorten, text_style};
use svg2pdf::{ConversionOptions, PageOptions, usvg};

use super::figure::Figure;

/// A rectangle of the SVG document to draw on.
type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type DrawResult<T> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

/// A longer subtitle would run off the edge of the chart.
const MAX_SUBTITLE_CHARS: usize = 125;

/// The largest width and height of a PDF chart, in points. A chart of this size fits an A4 page of
/// LaTeX's `article` class, with room for a caption.
const MAX_PDF_WIDTH: f32 = 340.0;
const MAX_PDF_HEIGHT: f32 = 480.0;
const POINTS_PER_INCH: f32 = 72.0;

/// The options for converting SVG to PDF. Journals require a PDF to embed its fonts. The font is
/// compiled into the program, so that a chart looks the same on a machine with no fonts installed.
static PDF_OPTIONS: LazyLock<usvg::Options<'static>> = LazyLock::new(|| {
    let mut options = usvg::Options::default();
    options.fontdb_mut().load_font_data(dejavu::sans::regular().to_vec());
    options.fontdb_mut().set_sans_serif_family("DejaVu Sans");
    options
});

/// Returns the chart as an SVG document, with its title and subtitles at the top.
pub fn svg(figure: &Figure) -> DrawResult<String> {
    render(figure, &Layout::for_web_page(figure))
}

/// Returns the chart as a PDF that fits a page without scaling. It has no title or subtitles,
/// because a paper sets its own caption.
pub fn pdf(figure: &Figure) -> anyhow::Result<Vec<u8>> {
    let svg = render(figure, &Layout::for_paper(figure))?;
    let tree = usvg::Tree::from_str(&svg, &PDF_OPTIONS)?;

    // Choose the resolution at which the chart just fits both the width and the height.
    let size = tree.size();
    let pixels_per_point = f32::max(size.width() / MAX_PDF_WIDTH, size.height() / MAX_PDF_HEIGHT);
    let page = PageOptions { dpi: POINTS_PER_INCH * pixels_per_point };
    svg2pdf::to_pdf(&tree, ConversionOptions::default(), page).map_err(|error| anyhow!("{error}"))
}

/// Draws the figure with this layout, and returns the SVG document.
fn render(figure: &Figure, layout: &Layout) -> DrawResult<String> {
    let mut svg = String::new();
    // The drawing areas borrow `svg` until the end of this block.
    {
        let size = (layout.width, layout.height);
        let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        page.fill(&WHITE)?;
        if layout.has_caption {
            draw_caption(&page, figure)?;
        }
        draw_legend(&page, figure, layout)?;

        let Margins { top, bottom, left, right } = layout.margins;
        plot::draw(figure, &page.margin(top, bottom, left, right))?;
        page.present()?;
    }
    Ok(svg)
}

/// Draws the title in the top left corner, and the subtitles below it.
fn draw_caption(page: &Area, figure: &Figure) -> DrawResult<()> {
    // These positions are in pixels.
    const LEFT: i32 = 20;
    const TITLE_Y: i32 = 22;
    const FIRST_SUBTITLE_Y: i32 = 46;
    let title_style = text_style(22, HPos::Left);
    let subtitle_style = text_style(15, HPos::Left);

    page.draw_text(&figure.title, &title_style, (LEFT, TITLE_Y))?;
    let mut y = FIRST_SUBTITLE_Y;
    for subtitle in &figure.subtitles {
        page.draw_text(&shorten(subtitle, MAX_SUBTITLE_CHARS), &subtitle_style, (LEFT, y))?;
        y += SUBTITLE_HEIGHT as i32;
    }
    Ok(())
}

/// Draws a marker and a label for each line of the figure that has a label.
fn draw_legend(page: &Area, figure: &Figure, layout: &Layout) -> DrawResult<()> {
    const MARKER_TO_LABEL: i32 = 12;
    let label_style = text_style(16, HPos::Left);

    let x = layout.legend_x as i32;
    let mut y = layout.legend_y as i32;
    for (line_index, line) in figure.lines.iter().enumerate() {
        if line.label.is_empty() {
            continue;
        }
        page.draw(&marker(line_index, (x, y)))?;
        let label = shorten(&line.label, MAX_LABEL_CHARS);
        page.draw_text(&label, &label_style, (x + MARKER_TO_LABEL, y))?;
        y += LEGEND_LINE_HEIGHT as i32;
    }
    Ok(())
}
