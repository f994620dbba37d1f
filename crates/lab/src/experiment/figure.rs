//! One chart as data, and how one with too much in it is split.

#[derive(Clone, Default)]
pub struct Figure {
    /// A file name, without its extension.
    pub name: String,
    pub title: String,
    /// The boards and the runs, and the settings that all lines share.
    pub subtitles: Vec<String>,
    pub x: Axis,
    pub y: Axis,
    /// If there are any, a point's `x` is an index into these.
    pub categories: Vec<String>,
    pub lines: Vec<Series>,
}

#[derive(Clone, Default)]
pub struct Axis {
    pub label: String,
    pub is_log: bool,
}

#[derive(Clone)]
pub struct Series {
    pub label: String,
    pub points: Vec<DataPoint>,
}

#[derive(Clone, Copy)]
pub struct DataPoint {
    pub x: f64,
    pub y: f64,
    pub interval: Option<[f64; 2]>,
}

/// More lines than this go on in another chart.
pub const MAX_LINES: usize = 7;
/// The rows of one chart of categories. Each category takes a row for each line, and one as a gap.
const MAX_CATEGORY_ROWS: usize = 64;

impl Figure {
    /// The title and the subtitles as sentences, for a paper.
    pub(super) fn caption(&self) -> String {
        format!("{}. {}.", self.title, self.subtitles.join(". "))
    }

    pub(super) fn with_curves(self, x: &str, y: &str, lines: Vec<Series>) -> Self {
        let x = Axis { label: x.into(), is_log: true };
        Self { x, y: Axis { label: y.into(), is_log: false }, lines, ..self }
    }

    /// Each further chart repeats the first line, to compare with.
    pub(super) fn split_lines(self) -> Vec<Self> {
        if self.lines.len() <= MAX_LINES {
            return vec![self];
        }
        let parts = self.lines[1..].chunks(MAX_LINES - 1).zip(1..).map(|(lines, number)| Self {
            name: if number == 1 { self.name.clone() } else { format!("{}-{number}", self.name) },
            lines: [&self.lines[..1], lines].concat(),
            ..self.clone()
        });
        parts.collect()
    }

    /// The same for categories, of which too many would be illegible on a page.
    pub(super) fn split_categories(self) -> Vec<Self> {
        let most = MAX_CATEGORY_ROWS / (self.lines.len() + 1);
        if self.categories.len() <= most {
            return vec![self];
        }
        let others: Vec<usize> = (1..self.categories.len()).collect();
        let mut parts = Vec::new();
        for (chunk, number) in others.chunks(most - 1).zip(1..) {
            let kept = [&[0], chunk].concat();
            let mut part = self.clone();
            if number > 1 {
                part.name += &format!("-part-{number}");
            }
            part.categories = kept.iter().map(|&index| self.categories[index].clone()).collect();
            for line in &mut part.lines {
                let renumbered = line.points.iter().filter_map(|point| {
                    let row = kept.iter().position(|&index| index as f64 == point.x)?;
                    Some(DataPoint { x: row as f64, ..*point })
                });
                line.points = renumbered.collect();
            }
            parts.push(part);
        }
        parts
    }
}
