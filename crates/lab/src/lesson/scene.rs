//! One moment of the demo, for the browser or the terminal to draw.

use lightup_core::Pos;
use lightup_core::trace::{Forced, Pull, Way};
use serde::Serialize;

/// The seconds that a sentence needs to be read.
pub const READ: f32 = 2.5;
const CHARACTERS_A_SECOND: f32 = 17.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    #[default]
    Reading,
    Preprocessing,
    Hunt,
    Answer,
    Clicking,
    Verdict,
}

/// A large board, a caption, and a panel beside them.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Scene {
    pub phase: Phase,
    pub title: String,
    /// What is happening right now.
    pub say: String,
    /// A remark or some advice. Without one, the fitness of the scene's wolf is explained.
    pub note: String,
    pub panel: Panel,
    /// How long it stays up at the usual speed.
    pub seconds: f32,
    /// For how many of those seconds it moves.
    pub motion: f32,
    /// Whether it is shown only on request.
    pub detail: bool,
    /// The evaluations so far.
    pub evaluations: u64,
    /// The clues or cells that it speaks of.
    pub rings: Vec<Pos>,
    /// The moves of preprocessing that it makes, one after another.
    pub forced: Vec<Forced>,
    /// All lamps of the answer, once that is known.
    pub answer: Vec<Pos>,
    /// The pack at rest, as an index into the story's packs.
    pub pack: Option<usize>,
    /// The packs through which its motion goes: the one before a move, and one after each move.
    pub film: Vec<usize>,
    /// Whether its film is that of an epoch, and not of one move.
    pub is_epoch: bool,
    /// The wolf on the large board.
    pub wolf: Option<Wolf>,
    /// The lamps from which its motion leads to those of its wolf.
    pub earlier_lamps: Option<Vec<Pos>>,
    /// The ranks of the leaders that the wolf follows.
    pub follows: Vec<usize>,
    /// The move that it tells, if it tells one.
    pub tells: Option<ToldMove>,
    /// The encircling step's rings: their centres, and their radius in cells.
    pub circles: Option<(Vec<Pos>, f32)>,
    /// The lamps that it clicks into the site's page.
    #[serde(skip)]
    pub clicks: Vec<Pos>,
}

impl Scene {
    /// A still scene that stays up for as long as it takes to read.
    pub fn new(phase: Phase, title: impl Into<String>, say: impl Into<String>) -> Self {
        let title = title.into();
        let say: String = say.into();
        let seconds = READ.max(say.chars().count() as f32 / CHARACTERS_A_SECOND);
        Self { phase, title, say, seconds, ..Self::default() }
    }

    /// Adds a sentence to the note.
    pub fn add_note(&mut self, sentence: &str) {
        if !self.note.is_empty() {
            self.note.push(' ');
        }
        self.note.push_str(sentence);
    }

    /// How many different pictures its motion has, for a recording.
    pub fn pictures(&self) -> usize {
        const OF_SMOOTH_MOTION: usize = 6;
        if self.motion == 0.0 {
            1
        } else if self.is_epoch {
            self.film.len() - 1
        } else {
            OF_SMOOTH_MOTION
        }
    }
}

/// What stands beside the large board.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Panel {
    #[default]
    Empty,
    /// The caption fills the panel, as a title page.
    Title,
    /// The three rules of preprocessing.
    Rules,
    /// The three ways in which a choice can fail in spite of repair.
    Failures,
    /// Rows of text, the first with the headings.
    Table {
        rows: Vec<[&'static str; 3]>,
    },
    /// The leaders, the wolves and the curve.
    Pack,
    Curve,
    /// The three pulls on one coordinate, drawn and in a table.
    Pulls {
        pulls: Pulls,
    },
    /// How their mean wraps around the coordinate's list.
    Dial {
        pulls: Pulls,
    },
    /// The lists from which the reader chooses a wolf's numbers.
    Numbers,
    /// All possible wolves with their fitness, and the pack on them if there is one.
    Map,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ToldMove {
    /// The number of the evaluation that scores it.
    pub evaluation: u64,
    /// The moving wolf's place in the pack, from 0.
    pub member: usize,
}

/// The published step for one coordinate.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pulls {
    /// The clue or cell.
    pub at: Pos,
    pub from: f32,
    pub a: f32,
    pub each: Vec<Pull>,
    pub mean: f32,
    /// The coordinate's list, and how many steps the mean counts around it.
    pub ways: Vec<Way>,
    pub steps: u8,
}

/// The leaders, and a sample of the other wolves, at one moment. Each wolf is an index into the
/// story's wolves.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pack {
    pub stage: usize,
    pub epoch: usize,
    pub epochs: usize,
    pub evaluations: u64,
    /// Says the stage and the epoch.
    pub status: String,
    /// `None` before the first move, and for a solver that is no wolf pack.
    pub a: Option<f32>,
    /// All wolves, shown or not.
    pub size: usize,
    pub leaders: Vec<Leader>,
    pub wolves: Vec<usize>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Leader {
    pub name: &'static str,
    pub wolf: usize,
    /// What its age adds to its fitness.
    pub age: f64,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Wolf {
    pub name: String,
    /// The number of the evaluation that scored it.
    pub evaluation: u64,
    /// `None` while it is moving.
    pub fitness: Option<f64>,
    /// How its marks add up to its fitness, in words.
    pub account: String,
    /// Its coordinates, if they are a few whole numbers, each with its clue or cell.
    pub numbers: Vec<(Pos, u8)>,
    pub lamps: Vec<Pos>,
    /// Those of its lamps that its move has brought.
    pub changed: Vec<Pos>,
    /// Lamps that it asks for, and does not have yet.
    pub proposed: Vec<Pos>,
    /// One for each thing that its fitness counts.
    pub marks: Vec<(Pos, FaultMark)>,
    /// For each clue or cell, the rank of the leader that it was taken from, or `None` if it was
    /// drawn afresh.
    pub sources: Vec<(Pos, Option<usize>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum FaultMark {
    /// A clue with too few or too many lamps.
    Unmet,
    /// A clue that has the right count of lamps, although its choice failed.
    Blocking,
    /// A cell whose choice failed.
    Stuck,
    /// A cell that is left to stage two.
    Open,
    Clash,
    Dark,
    /// One of the three dead ends that `thesis` charges extra for.
    Trap,
}

/// One evaluation, on the curve.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Point {
    pub evaluations: u64,
    pub fitness: f64,
    /// The best of its population so far.
    pub best: f64,
    pub stage: usize,
    /// The line breaks where this changes.
    pub population: usize,
}
