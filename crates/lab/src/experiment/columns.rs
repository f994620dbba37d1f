//! The three tables of an experiment, and what their columns mean.

use lightup_core::text::with_commas;

use super::catalog::published;
use super::comparison::Standing;
use super::statistics::{Estimate, PairedTest};
use super::summary::{RunsByBoard, Spread};
use super::table::Table;
use super::{Method, Results, Run, Variant};

/// A p-value below this is not written out.
pub(super) const SMALLEST_P: f64 = 0.001;

/// A column of numbers. Each heading is defined once, so it means the same in every table.
struct Column {
    heading: &'static str,
    /// Goes on from the heading to make a note below the table. Empty if none is needed.
    meaning: &'static str,
    cell: fn(&Row<'_>) -> Option<String>,
}

/// One setting on some boards.
struct Row<'a> {
    /// The name of the boards' set or collection.
    place: String,
    variant: &'a Variant,
    boards: RunsByBoard<'a>,
    test: Option<PairedTest>,
}

const RUNS: Column = Column {
    heading: "Runs",
    meaning: "",
    cell: |row| Some(row.boards.runs().count().to_string()),
};
const SOLVED: Column = Column {
    heading: "Solved",
    meaning: "is the share of all runs that ended in an answer which the rule checker accepts.",
    cell: |row| row.boards.share(|run| run.is_solved).map(percent),
};
const PUBLISHED: Column = Column {
    heading: "Published",
    meaning: "is the share that the thesis's own program solved, of the site's boards.",
    cell: |row| published(&row.place, row.variant).map(|share| percent(share.into())),
};
const NO_SEARCH: Column = Column {
    heading: "No search",
    meaning: "is the share of all runs that made no evaluation, as when preprocessing or the exact \
              solver settles a board.",
    cell: |row| row.boards.share(|run| !run.has_searched()).map(percent),
};
const NO_MOVE: Column = Column {
    heading: "No move",
    meaning: "is the share of all runs that ended among the random first guesses, before the \
              optimizer had moved any wolf.",
    cell: |row| {
        let share = row.boards.share(|run| run.has_searched() && !run.has_moved());
        // We cannot see the moves of a loop that is not ours.
        share.filter(|_| row.variant.method != Method::Function).map(percent)
    },
};
const ERT: Column = Column {
    heading: "ERT",
    meaning: "is the expected running time: the evaluations of all runs, failed ones too, divided \
              by the successes. Lower is better. Boards with no search are left out.",
    cell: |row| row.boards.ert().map(|ert| number(ert.value)),
};
const INTERVAL: Column = Column {
    heading: "95% interval",
    meaning: "is that of the ERT, by a bootstrap over the boards.",
    cell: |row| row.boards.ert().map(interval),
};
const P_VALUE: Column = Column {
    heading: "p (Holm)",
    meaning: "is from Wilcoxon's signed-rank test against the first row that searched on the same \
              boards and terms, paired by board and after Holm's correction. Below 0.05, it shows \
              a difference.",
    cell: |row| row.test.map(|test| p_value(test.p)),
};
const EFFECT: Column = Column {
    heading: "Effect",
    meaning: "is the rank-biserial correlation: +1 if this row is worse than that one on every \
              board, and -1 if it is better. A failure ranks behind every success.",
    cell: |row| row.test.map(|test| format!("{:+.2}", test.effect)),
};
const MEAN: Column = Column {
    heading: "Mean",
    meaning: "is the mean number of evaluations of the runs that searched, solved or not.",
    cell: |row| evaluations(row).map(|spread| number(spread.mean)),
};
const MEDIAN: Column = Column {
    heading: "Median",
    meaning: "is the median of those evaluations.",
    cell: |row| evaluations(row).map(|spread| number(spread.median)),
};
const MOST: Column = Column {
    heading: "Most",
    meaning: "is the largest of those evaluations.",
    cell: |row| evaluations(row).map(|spread| with_commas(spread.most as u64)),
};
const MEAN_FITNESS: Column = Column {
    heading: "Mean fitness",
    meaning: "is the mean of the best fitness that each run reached. An answer has 0.",
    cell: |row| row.boards.sample(Run::fitness).map(|spread| number(spread.mean)),
};
const FITNESS_DEVIATION: Column = Column {
    heading: "Fitness SD",
    meaning: "is the standard deviation of that fitness.",
    cell: |row| row.boards.sample(Run::fitness).map(|spread| number(spread.deviation)),
};
const TIMES: [Column; 4] = [
    Column {
        heading: "Median ms",
        meaning: "",
        cell: |row| times(row).map(|spread| milliseconds(spread.median)),
    },
    Column {
        heading: "Mean ms",
        meaning: "",
        cell: |row| times(row).map(|spread| milliseconds(spread.mean)),
    },
    Column {
        heading: "Most ms",
        meaning: "",
        cell: |row| times(row).map(|spread| milliseconds(spread.most)),
    },
    Column {
        heading: "ms a success",
        meaning: "is the time of all runs that searched, divided by their successes.",
        cell: |row| row.boards.searched().ms_per_success().map(milliseconds),
    },
];

/// A column of names that a table has only if its rows differ in this.
const EVALUATES: &str = "Evaluates";
const EVALUATES_MEANING: &str = "tells what one evaluation scores. A search in our loop takes one \
    region of the board at a time, and is told how the decoder repaired each guess. Rows that \
    differ here do not solve quite the same problem.";

const FUNCTION_NOTE: &str = "A function's “No move” is empty, since its moves cannot be seen. In \
    its ERT a failed run costs the whole budget, even if the function returned early.";

impl Results {
    /// For each collection, how the settings compare.
    pub fn comparison(&self) -> Table {
        let parts = self.by_collection();
        let rows: Vec<Row<'_>> = parts.iter().flat_map(Self::standings).map(Row::from).collect();
        self.table(&[SOLVED, NO_SEARCH, NO_MOVE, ERT, INTERVAL, P_VALUE, EFFECT], &rows)
    }

    /// For each set, the figures that a seed decides.
    pub fn summary(&self) -> Table {
        let mut columns = vec![RUNS, SOLVED];
        if self.experiment.shows_published {
            columns.push(PUBLISHED);
        }
        columns.extend([NO_SEARCH, ERT, INTERVAL, MEAN]);
        // The two packs measure fitness in different ways, so a comparison leaves it out.
        if self.experiment.compares_fitness {
            columns.extend([MEAN_FITNESS, FITNESS_DEVIATION]);
        } else {
            columns.extend([MEDIAN, MOST]);
        }
        self.table(&columns, &self.rows_of_sets())
    }

    /// For each set and each collection of several, the figures that the machine decides.
    pub fn times(&self) -> Table {
        let parts = self.by_collection();
        let mut rows = self.rows_of_sets();
        for part in parts.iter().filter(|part| part.distinct(|group| &group.set).len() > 1) {
            let place = format!("all of {}", part.groups[0].collection);
            for (variant, boards) in part.families().into_iter().flat_map(|it| part.members(it)) {
                rows.push(Row { place: place.clone(), variant, boards, test: None });
            }
        }
        self.table(&TIMES, &rows)
    }

    /// Whether some settings score one region at a time, and others the whole board.
    pub(super) fn evaluations_differ(&self) -> bool {
        self.distinct(|group| group.variant.evaluates()).into_iter().flatten().count() > 1
    }

    fn rows_of_sets(&self) -> Vec<Row<'_>> {
        let rows = self.groups.iter().map(|group| Row {
            place: group.set.clone(),
            variant: &group.variant,
            boards: RunsByBoard(group.boards()),
            test: None,
        });
        rows.collect()
    }

    fn table(&self, columns: &[Column], rows: &[Row<'_>]) -> Table {
        let evaluations_differ = self.evaluations_differ();
        let series = if self.varies == Some("solver") { "Settings" } else { "Solver" };
        let mut names = vec!["Boards", series];
        names.extend(self.varies);
        let mut notes = Vec::new();
        if evaluations_differ {
            names.push(EVALUATES);
            notes.push(format!("“{EVALUATES}” {EVALUATES_MEANING}"));
        }
        for column in columns.iter().filter(|column| !column.meaning.is_empty()) {
            notes.push(format!("“{}” {}", column.heading, column.meaning));
        }
        let has_functions = self.groups.iter().any(|it| it.variant.method == Method::Function);
        if has_functions && columns.iter().any(|column| column.heading == ERT.heading) {
            notes.push(FUNCTION_NOTE.into());
        }

        let headings: Vec<&str> = columns.iter().map(|column| column.heading).collect();
        let mut table = Table::new(&names, &headings, notes);
        for row in rows {
            let mut cells = vec![row.place.clone(), row.variant.series.clone()];
            if self.varies.is_some() {
                cells.push(row.variant.value.clone());
            }
            if evaluations_differ {
                cells.push(row.variant.evaluates().unwrap_or_default().into());
            }
            cells.extend(columns.iter().map(|column| (column.cell)(row).unwrap_or_default()));
            table.rows.push(cells);
        }
        table
    }
}

impl<'a> From<Standing<'a>> for Row<'a> {
    fn from(Standing { collection, variant, boards, test, .. }: Standing<'a>) -> Self {
        Self { place: collection.into(), variant, boards, test }
    }
}

fn evaluations(row: &Row<'_>) -> Option<Spread> {
    row.boards.searched().sample(|run| Some(run.evaluations() as f64))
}

fn times(row: &Row<'_>) -> Option<Spread> {
    row.boards.sample(|run| Some(run.milliseconds()))
}

pub(super) fn number(value: f64) -> String {
    match value {
        f64::INFINITY => "∞".into(),
        ..99.95 => format!("{value:.1}"),
        _ => with_commas(value.round() as u64),
    }
}

pub(super) fn percent(share: f64) -> String {
    format!("{share:.1}%")
}

pub(super) fn p_value(p: f64) -> String {
    if p < SMALLEST_P { format!("under {SMALLEST_P}") } else { format!("{p:.3}") }
}

/// With three digits or more.
fn milliseconds(value: f64) -> String {
    if value < 10.0 { format!("{value:.3}") } else { number(value) }
}

fn interval(Estimate { low, high, .. }: Estimate) -> String {
    format!("{} to {}", number(low), number(high))
}
