//! Builds the three tables of an experiment, and defines their columns.
//!
//! Each row describes one *variant* (a solver with particular options) on one board set, or on a
//! whole *collection* of board sets. The numbers summarize that variant's *searches*. A search is
//! the work on one board with one seed.

use lightup_core::text::with_commas;

use super::catalog::Details;
use super::comparison::{Member, Standing};
use super::statistics::{Estimate, PairedTest};
use super::summary::{SearchesByBoard, Spread};
use super::table::Table;
use super::variant::EvaluationScope;
use super::{Method, Results, Search, Variant, Varies, published};

/// A p-value below this limit is printed as "under 0.001".
pub(super) const SMALLEST_PRINTED_P: f64 = 0.001;

/// A column of numbers. Each column is defined once, so a heading means the same in every table.
struct Column {
    heading: &'static str,
    /// The note below the table, if the column needs one. The heading is put in front of this text
    /// to make a sentence.
    note: Option<&'static str>,
    /// The function that returns the column's text for a row, or `None` for an empty cell.
    cell: fn(&Row<'_>) -> Option<String>,
}

/// The data from which the cells of one row are computed.
struct Row<'a> {
    /// The name of the board set or collection, for the column "Boards".
    boards_name: String,
    variant: &'a Variant,
    searches: SearchesByBoard<'a>,
    /// The result of the variant's statistical test, if this table shows tests and it has one.
    test: Option<PairedTest>,
}

const SEARCHES: Column = Column {
    heading: "Searches",
    note: None,
    cell: |row| Some(row.searches.iter().count().to_string()),
};
const SOLVED: Column = Column {
    heading: "Solved",
    note: Some("is the share of all searches that found an answer which the rule checker accepts."),
    cell: |row| row.searches.percent_where(|search| search.is_solved).map(format_percent),
};
const PUBLISHED: Column = Column {
    heading: "Published",
    note: Some("is the share of the site's boards that the thesis's own program solved."),
    cell: |row| {
        let percent = published::percent_solved(&row.boards_name, &row.variant.options)?;
        Some(format_percent(percent.into()))
    },
};
const NO_SEARCH: Column = Column {
    heading: "No search",
    note: Some(
        "is the share of all searches that needed no evaluation at all, because preprocessing or \
         the exact solver settled the board.",
    ),
    cell: |row| row.searches.percent_where(|search| !search.has_evaluated()).map(format_percent),
};
const NO_MOVE: Column = Column {
    heading: "No move",
    note: Some(
        "is the share of all searches that ended among the random first guesses, before the \
         optimizer had moved any wolf.",
    ),
    cell: |row| {
        // A user's function has its own loop, so we cannot see where its first guesses end.
        if row.variant.method == Method::Function {
            return None;
        }
        let ended_at_first_guesses =
            |search: &Search| search.has_evaluated() && !search.has_moved();
        row.searches.percent_where(ended_at_first_guesses).map(format_percent)
    },
};
const ERT: Column = Column {
    heading: "ERT",
    note: Some(
        "is the expected running time: the evaluations of all searches, failed ones too, divided \
         by the successes. Lower is better. Boards that needed no evaluation are left out.",
    ),
    cell: |row| row.searches.ert().map(|ert| format_number(ert.value)),
};
const INTERVAL: Column = Column {
    heading: "95% interval",
    note: Some("is the confidence interval of the ERT, from a bootstrap over the boards."),
    cell: |row| row.searches.ert().map(format_interval),
};
const P_VALUE: Column = Column {
    heading: "p (Holm)",
    note: Some(
        "compares this row with the baseline, board by board. Below 0.05, it shows a difference. \
         The baseline is the first row for the same boards, not counting rows that made no \
         evaluations, such as the exact solver's. If the rows come in groups, such as with and \
         without preprocessing, each group has its own baseline. The p-value is from Wilcoxon's \
         signed-rank test, with Holm's correction.",
    ),
    cell: |row| row.test.map(|test| format_p_value(test.p)),
};
const EFFECT: Column = Column {
    heading: "Effect",
    note: Some(
        "is the rank-biserial correlation: +1 if this row is worse than the baseline on every \
         board where they differ, and -1 if it is better on all of those. A failure counts as \
         worse than any success.",
    ),
    cell: |row| row.test.map(|test| format!("{:+.2}", test.effect)),
};
const MEAN: Column = Column {
    heading: "Mean",
    note: Some("is the mean number of evaluations of the searches that made any, solved or not."),
    cell: |row| row.evaluations().map(|spread| format_number(spread.mean)),
};
const MEDIAN: Column = Column {
    heading: "Median",
    note: Some("is the median of those evaluations."),
    cell: |row| row.evaluations().map(|spread| format_number(spread.median)),
};
const MOST: Column = Column {
    heading: "Most",
    note: Some("is the largest of those evaluations."),
    cell: |row| row.evaluations().map(|spread| with_commas(spread.max as u64)),
};
const MEAN_FITNESS: Column = Column {
    heading: "Mean fitness",
    note: Some("is the mean of the best fitness that each search reached. An answer has 0."),
    cell: |row| row.searches.spread(Search::fitness).map(|spread| format_number(spread.mean)),
};
const FITNESS_DEVIATION: Column = Column {
    heading: "Fitness SD",
    note: Some("is the standard deviation of that fitness."),
    cell: |row| row.searches.spread(Search::fitness).map(|spread| format_number(spread.deviation)),
};
const MEDIAN_MS: Column = Column {
    heading: "Median ms",
    note: None,
    cell: |row| row.milliseconds().map(|spread| format_milliseconds(spread.median)),
};
const MEAN_MS: Column = Column {
    heading: "Mean ms",
    note: None,
    cell: |row| row.milliseconds().map(|spread| format_milliseconds(spread.mean)),
};
const MOST_MS: Column = Column {
    heading: "Most ms",
    note: None,
    cell: |row| row.milliseconds().map(|spread| format_milliseconds(spread.max)),
};
const MS_PER_SUCCESS: Column = Column {
    heading: "ms a success",
    note: Some("is the time of all searches that made evaluations, divided by their successes."),
    cell: |row| row.searches.boards_with_evaluations().ms_per_success().map(format_milliseconds),
};

/// The heading of the column that says how much of a board one evaluation scores. A table only has
/// this column if its variants differ in that respect.
const EVALUATES_HEADING: &str = "Evaluates";
const EVALUATES_NOTE: &str = "says how much of the board one evaluation scores. An optimizer that \
    runs in lightup-bot's search loop solves one region of the board at a time, and learns how \
    each of its guesses was repaired. Rows that differ here do not solve quite the same problem.";

/// An extra note for a table that shows the ERT of a user's function.
const FUNCTION_NOTE: &str = "A function's “No move” is empty, since its moves cannot be seen. In \
    its ERT a failed search costs the whole budget, even if the function returned early.";

impl Results {
    /// Returns the table of statistical tests, with a row for each variant on each collection.
    pub fn comparison_table(&self) -> Table {
        let collections = self.by_collection();
        let rows: Vec<Row<'_>> =
            collections.iter().flat_map(Self::standings).map(Row::from).collect();
        self.table(&[SOLVED, NO_SEARCH, NO_MOVE, ERT, INTERVAL, P_VALUE, EFFECT], &rows)
    }

    /// Returns the detailed table, with a row for each variant on each board set. It has no
    /// timings, so the same seed gives the same table on every machine.
    pub fn details_table(&self) -> Table {
        let details = self.experiment.details;
        let mut columns = vec![SEARCHES, SOLVED];
        if details == Details::FitnessAndPublished {
            columns.push(PUBLISHED);
        }
        columns.extend([NO_SEARCH, ERT, INTERVAL, MEAN]);
        columns.extend(match details {
            Details::Evaluations => [MEDIAN, MOST],
            Details::Fitness | Details::FitnessAndPublished => [MEAN_FITNESS, FITNESS_DEVIATION],
        });
        self.table(&columns, &self.rows_for_board_sets())
    }

    /// Returns the table of timings, with a row for each variant on each board set. A collection of
    /// several board sets also gets rows for the collection as a whole.
    pub fn times_table(&self) -> Table {
        let collections = self.by_collection();
        let mut rows = self.rows_for_board_sets();
        for results in &collections {
            let set_count = results.distinct(|group| &group.set).len();
            if set_count > 1 {
                for Member { variant, searches } in results.all_members() {
                    let boards_name = format!("all of {}", results.collection());
                    rows.push(Row { boards_name, variant, searches, test: None });
                }
            }
        }
        self.table(&[MEDIAN_MS, MEAN_MS, MOST_MS, MS_PER_SUCCESS], &rows)
    }

    /// Returns whether some variants score one region at a time, while others score the whole
    /// board.
    pub(super) fn evaluation_scopes_differ(&self) -> bool {
        let scopes = self.distinct(|group| group.variant.evaluation_scope());
        scopes.contains(&Some(EvaluationScope::OneRegion))
            && scopes.contains(&Some(EvaluationScope::WholeBoard))
    }

    /// Returns a row for each variant on each board set.
    fn rows_for_board_sets(&self) -> Vec<Row<'_>> {
        let rows = self.groups.iter().map(|group| Row {
            boards_name: group.set.clone(),
            variant: &group.variant,
            searches: group.searches(),
            test: None,
        });
        rows.collect()
    }

    /// Builds a table. Each row starts with the names that identify it, followed by the `columns`.
    fn table(&self, columns: &[Column], rows: &[Row<'_>]) -> Table {
        let number_headings: Vec<&str> = columns.iter().map(|column| column.heading).collect();
        let mut table = Table::new(&self.name_headings(), &number_headings, self.notes(columns));

        let shows_scope = self.evaluation_scopes_differ();
        for row in rows {
            let mut cells = vec![row.boards_name.clone(), row.variant.series.clone()];
            if self.varies != Varies::Nothing {
                cells.push(row.variant.value.clone());
            }
            if shows_scope {
                let scope = row.variant.evaluation_scope();
                cells.push(scope.map_or("", EvaluationScope::label).into());
            }
            for column in columns {
                cells.push((column.cell)(row).unwrap_or_default());
            }
            table.rows.push(cells);
        }
        table
    }

    /// Returns the headings of the columns that identify a row.
    fn name_headings(&self) -> Vec<&'static str> {
        let mut headings = match self.varies {
            Varies::Nothing => vec!["Boards", "Solver"],
            Varies::Solver => vec!["Boards", "Settings", "solver"],
            Varies::Other(heading) => vec!["Boards", "Solver", heading],
        };
        if self.evaluation_scopes_differ() {
            headings.push(EVALUATES_HEADING);
        }
        headings
    }

    /// Returns the notes that go below a table with these `columns`.
    fn notes(&self, columns: &[Column]) -> Vec<String> {
        let mut notes = Vec::new();
        if self.evaluation_scopes_differ() {
            notes.push(format!("“{EVALUATES_HEADING}” {EVALUATES_NOTE}"));
        }
        for column in columns {
            if let Some(note) = column.note {
                notes.push(format!("“{}” {note}", column.heading));
            }
        }

        let has_function = self.groups.iter().any(|group| group.variant.method == Method::Function);
        let shows_ert = columns.iter().any(|column| column.heading == ERT.heading);
        if has_function && shows_ert {
            notes.push(FUNCTION_NOTE.into());
        }
        notes
    }
}

impl Row<'_> {
    /// Returns the statistics of the evaluations per search, without the boards that needed none.
    fn evaluations(&self) -> Option<Spread> {
        self.searches.boards_with_evaluations().spread(|search| Some(search.evaluations() as f64))
    }

    /// Returns the statistics of the time per search.
    fn milliseconds(&self) -> Option<Spread> {
        self.searches.spread(|search| Some(search.milliseconds()))
    }
}

impl<'a> From<Standing<'a>> for Row<'a> {
    fn from(standing: Standing<'a>) -> Self {
        let Standing { collection, variant, searches, test, .. } = standing;
        Self { boards_name: collection.into(), variant, searches, test }
    }
}

/// Formats a number with one decimal, or as a whole number if it rounds to 100 or more.
pub(super) fn format_number(value: f64) -> String {
    if value == f64::INFINITY {
        "∞".into()
    } else if value < 99.95 {
        format!("{value:.1}")
    } else {
        with_commas(value.round() as u64)
    }
}

pub(super) fn format_percent(percent: f64) -> String {
    format!("{percent:.1}%")
}

pub(super) fn format_p_value(p: f64) -> String {
    if p < SMALLEST_PRINTED_P { format!("under {SMALLEST_PRINTED_P}") } else { format!("{p:.3}") }
}

/// Formats a time. A short time gets three decimals, so that it does not round to zero.
fn format_milliseconds(value: f64) -> String {
    if value < 10.0 { format!("{value:.3}") } else { format_number(value) }
}

fn format_interval(estimate: Estimate) -> String {
    format!("{} to {}", format_number(estimate.low), format_number(estimate.high))
}
