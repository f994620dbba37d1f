//! One moment of the demo, for the browser or the terminal to draw.

use lightup_core::Pos;
use lightup_core::trace::Pull;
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

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Scene {
    pub phase: Phase,
    pub title: String,
    /// What is happening right now.
    pub say: String,
    /// What stands under the large board: the fitness explained, a formula, or advice.
    pub note: String,
    /// How long it stays up at the usual speed.
    pub seconds: f32,
    /// Whether it is shown only on request.
    pub detail: bool,
    /// Whether the reader chooses its wolf's numbers.
    pub is_turnable: bool,
    /// The evaluations so far.
    pub evaluations: u64,
    /// Which of the three rules forces all its moves.
    pub rule: Option<usize>,
    /// The clues or cells that it speaks of.
    pub rings: Vec<Pos>,
    /// The moves that it makes for good.
    pub lamps: Vec<Pos>,
    pub crosses: Vec<Pos>,
    /// An index into the story's packs.
    pub pack: Option<usize>,
    /// The wolf on the large board.
    pub wolf: Option<Wolf>,
    /// The ranks of the leaders from which that wolf is taking the ringed clue.
    pub follows: Vec<usize>,
    /// The evaluation whose move it tells.
    pub tells: Option<u64>,
    pub instruments: Instruments,
    /// The encircling step's rings: their centres, and their radius in cells.
    pub circles: Option<(Vec<Pos>, f32)>,
    /// The published step for one coordinate.
    pub pulls: Option<Pulls>,
    /// Rows of text, the first with the headings.
    pub table: Vec<[&'static str; 3]>,
    /// The lamps that it clicks into the site's page.
    #[serde(skip)]
    pub clicks: Vec<Pos>,
}

/// What stands beside the large board. Each comes with those before it, if there is a pack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Instruments {
    #[default]
    None,
    Pack,
    Leaders,
    Gauge,
    Curve,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pulls {
    pub from: f32,
    pub a: f32,
    pub each: Vec<Pull>,
    pub mean: f32,
}

impl Scene {
    pub fn new(phase: Phase, title: impl Into<String>, say: impl Into<String>) -> Self {
        let title = title.into();
        let say: String = say.into();
        let seconds = READ.max(say.chars().count() as f32 / CHARACTERS_A_SECOND);
        Self { phase, title, say, seconds, ..Self::default() }
    }

    /// Adds to the note, with the time to read that.
    pub fn add_note(&mut self, words: Option<String>) {
        self.seconds += words.iter().flat_map(|it| it.chars()).count() as f32 / CHARACTERS_A_SECOND;
        self.note.extend(words);
    }
}

/// The leaders, and a sample of the other wolves, at one moment.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pack {
    pub stage: usize,
    pub epoch: usize,
    pub epochs: usize,
    /// Says the stage and the epoch.
    pub status: String,
    /// `None` for a solver that is no wolf pack, and in a story that does not explain it.
    pub a: Option<f32>,
    /// All wolves, shown or not.
    pub size: usize,
    pub leaders: Vec<Wolf>,
    pub wolves: Vec<Wolf>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Wolf {
    pub name: String,
    /// The number of the evaluation that scored it.
    pub evaluation: u64,
    /// `None` while it is moving.
    pub fitness: Option<f64>,
    /// What a leader's age adds to its fitness.
    pub age: f64,
    /// Its coordinates, if they are a few whole numbers, each with its clue or cell and its meaning.
    pub numbers: Vec<(Pos, u8, String)>,
    pub lamps: Vec<Pos>,
    /// Lamps that it asks for, and does not have yet.
    pub proposed: Vec<Pos>,
    /// What is wrong with its lamps.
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
