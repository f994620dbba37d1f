//! The content of one chart, as plain data. The module `charts` draws it.
//!
//! There are two kinds of chart. A *line chart* has numbers on both axes. A *category chart* has
//! names on its x axis, such as the names of solvers. A chart with too many lines or categories to
//! be legible is split into several charts here.

/// The largest number of lines in one chart.
pub const MAX_LINES: usize = 7;
/// The largest number of rows in a category chart. Each category takes one row for each line, and
/// one more row as a gap.
const MAX_CATEGORY_ROWS: usize = 64;

/// Everything that one chart shows.
#[derive(Clone, Default)]
pub struct Figure {
    /// The chart's file name, without its extension.
    pub name: String,
    pub title: String,
    /// The lines of text below the title, which say what boards and options were used.
    pub subtitles: Vec<String>,
    pub x: Axis,
    pub y: Axis,
    /// The names on the x axis of a category chart, in which a point's `x` is an index into this
    /// list. The list is empty for a line chart.
    pub categories: Vec<String>,
    pub lines: Vec<Series>,
}

/// The label and the scale of one axis.
#[derive(Clone, Default)]
pub struct Axis {
    pub label: String,
    pub scale: Scale,
}

/// How values are spaced along an axis.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Scale {
    #[default]
    Linear,
    Logarithmic,
}

/// The points that are drawn in one colour.
#[derive(Clone)]
pub struct Series {
    /// The text in the legend. A series with an empty label is left out of the legend.
    pub label: String,
    pub points: Vec<DataPoint>,
}

/// One point of a series.
#[derive(Clone, Copy)]
pub struct DataPoint {
    pub x: f64,
    pub y: f64,
    /// The low and the high end of the confidence interval of `y`, if the point has an error bar.
    pub interval: Option<[f64; 2]>,
}

impl Figure {
    pub(super) fn has_categories(&self) -> bool {
        !self.categories.is_empty()
    }

    /// Returns the title and the subtitles as one text, for the caption in a paper.
    pub(super) fn caption(&self) -> String {
        format!("{}. {}.", self.title, self.subtitles.join(". "))
    }

    /// Splits the figure into as many figures as it takes to keep each of them legible.
    pub(super) fn split_to_fit(self) -> Vec<Self> {
        self.split_lines().into_iter().flat_map(Self::split_categories).collect()
    }

    /// Splits a figure that has more than [`MAX_LINES`] lines. Every part repeats the first line,
    /// so that the other lines can be compared with it.
    fn split_lines(self) -> Vec<Self> {
        if self.lines.len() <= MAX_LINES {
            return vec![self];
        }

        let (first_line, other_lines) = self.lines.split_at(1);
        let mut parts = Vec::new();
        for (index, chunk) in other_lines.chunks(MAX_LINES - 1).enumerate() {
            let mut part = Self { lines: [first_line, chunk].concat(), ..self.clone() };
            if index > 0 {
                part.name += &format!("-{}", index + 1);
            }
            parts.push(part);
        }
        parts
    }

    /// Splits a figure that has too many categories for one page. Every part repeats the first
    /// category, so that the other categories can be compared with it.
    fn split_categories(self) -> Vec<Self> {
        let rows_per_category = self.lines.len() + 1;
        let max_categories = MAX_CATEGORY_ROWS / rows_per_category;
        if self.categories.len() <= max_categories {
            return vec![self];
        }

        let other_categories: Vec<usize> = (1..self.categories.len()).collect();
        let mut parts = Vec::new();
        for (index, chunk) in other_categories.chunks(max_categories - 1).enumerate() {
            let mut kept = vec![0];
            kept.extend(chunk);
            let mut part = self.with_only_categories(&kept);
            if index > 0 {
                part.name += &format!("-part-{}", index + 1);
            }
            parts.push(part);
        }
        parts
    }

    /// Returns a copy that has only the categories whose indexes are in `kept`. The points of those
    /// categories are renumbered to match, and all other points are dropped.
    fn with_only_categories(&self, kept: &[usize]) -> Self {
        let categories = kept.iter().map(|&index| self.categories[index].clone()).collect();

        let mut lines = Vec::new();
        for line in &self.lines {
            let mut points = Vec::new();
            for point in &line.points {
                let old_index = point.x as usize;
                if let Some(new_index) = kept.iter().position(|&index| index == old_index) {
                    points.push(DataPoint { x: new_index as f64, ..*point });
                }
            }
            lines.push(Series { label: line.label.clone(), points });
        }
        Self { categories, lines, ..self.clone() }
    }
}
