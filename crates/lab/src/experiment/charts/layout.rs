//! The size of a chart, and the positions of its parts. All lengths are in pixels.
//!
//! The *plot* is the part with the axes and the data. A figure may have *categories*, which are
//! names in place of numbers on one axis. They are listed down the left side of the plot, so long
//! names make a chart wider, and many names make it taller.

use super::style::MAX_LABEL_CHARS;
use crate::experiment::figure::Figure;

pub(super) const SUBTITLE_HEIGHT: u32 = 18;
pub(super) const LEGEND_LINE_HEIGHT: u32 = 20;
const LEFT_MARGIN: u32 = 14;
/// A generous estimate of the width of one character of a label.
const CHARACTER_WIDTH: u32 = 9;

/// Where the parts of a chart go.
pub(super) struct Layout {
    pub width: u32,
    pub height: u32,
    /// Whether the title and the subtitles are drawn.
    pub has_caption: bool,
    pub margins: Margins,
    /// The position of the centre of the legend's first marker.
    pub legend_x: u32,
    pub legend_y: u32,
}

/// The space between each edge of the chart and the plot. The caption and the legend go there.
#[derive(Clone, Copy)]
pub(super) struct Margins {
    pub top: u32,
    pub bottom: u32,
    pub left: u32,
    pub right: u32,
}

impl Layout {
    /// Returns a wide layout, with the caption at the top and the legend on the right.
    pub fn for_web_page(figure: &Figure) -> Self {
        const TITLE_HEIGHT: u32 = 48;
        const PLOT_WIDTH: u32 = 670;
        const MIN_PLOT_HEIGHT: u32 = 396;
        const AXIS_HEIGHT: u32 = 66;
        const LEGEND_PADDING: u32 = 20;
        const MIN_WIDTH_FOR_LABELS: u32 = 230;

        let legend_width = longest_label_width(legend_labels(figure)) + 2 * LEGEND_PADDING;
        let width_for_labels = legend_width + longest_label_width(&figure.categories);
        let width = PLOT_WIDTH + width_for_labels.max(MIN_WIDTH_FOR_LABELS);

        let caption_height = TITLE_HEIGHT + SUBTITLE_HEIGHT * figure.subtitles.len() as u32;
        let plot_height = (AXIS_HEIGHT + categories_height(figure)).max(MIN_PLOT_HEIGHT);
        Self {
            width,
            height: caption_height + plot_height,
            has_caption: true,
            margins: Margins {
                top: caption_height,
                bottom: 0,
                left: LEFT_MARGIN,
                right: legend_width,
            },
            legend_x: width - legend_width + LEGEND_PADDING,
            legend_y: caption_height + 12,
        }
    }

    /// Returns a narrow layout, with no caption and with the legend at the bottom. A wide chart
    /// would have to shrink so much to fit a printed page that its text could not be read.
    pub fn for_paper(figure: &Figure) -> Self {
        const MIN_WIDTH: u32 = 540;
        const MIN_PLOT_WIDTH: u32 = 440;
        const LINE_CHART_HEIGHT: u32 = 370;
        const AXIS_HEIGHT: u32 = 80;
        const LEGEND_PADDING: u32 = 30;

        let width_for_plot = MIN_PLOT_WIDTH + longest_label_width(&figure.categories);
        let width_for_legend = longest_label_width(legend_labels(figure)) + 2 * LEGEND_PADDING;
        let width = MIN_WIDTH.max(width_for_plot).max(width_for_legend);

        let legend_height = LEGEND_LINE_HEIGHT * legend_labels(figure).count() as u32;
        let plot_height = if figure.has_categories() {
            AXIS_HEIGHT + categories_height(figure)
        } else {
            LINE_CHART_HEIGHT
        };
        Self {
            width,
            height: plot_height + legend_height,
            has_caption: false,
            margins: Margins { top: 12, bottom: legend_height, left: LEFT_MARGIN, right: 30 },
            legend_x: LEGEND_PADDING,
            legend_y: plot_height + LEGEND_LINE_HEIGHT / 2,
        }
    }
}

fn legend_labels(figure: &Figure) -> impl Iterator<Item = &String> {
    figure.lines.iter().map(|line| &line.label).filter(|label| !label.is_empty())
}

/// Estimates the width of the longest of the labels, as it will be drawn after shortening.
pub(super) fn longest_label_width<'a>(labels: impl IntoIterator<Item = &'a String>) -> u32 {
    let most_chars = labels.into_iter().map(|label| label.chars().count()).max().unwrap_or(0);
    CHARACTER_WIDTH * most_chars.min(MAX_LABEL_CHARS) as u32
}

/// Returns the height that the categories need. Each has a row for every line, and a gap.
fn categories_height(figure: &Figure) -> u32 {
    const ROW_HEIGHT: usize = 9;
    const GAP: usize = 12;
    let category_height = ROW_HEIGHT * figure.lines.len() + GAP;
    (figure.categories.len() * category_height) as u32
}
