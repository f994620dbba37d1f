//! The scene, which is one step of the demo, and the data that it shows. The browser receives these
//! types as JSON, and the terminal draws them directly.
//!
//! A scene has a caption, a large board, and a panel beside the board. The scenes of one search
//! make up a *story*, which also holds the packs and wolves that they refer to by index. A *wolf*
//! is one guess at the answer, and a *pack* is all the solver's wolves. A wolf's *fitness* counts
//! its faults, and scoring it is an *evaluation*. The three best wolves are the *leaders*, with the
//! *ranks* 0 to 2. In an *epoch*, every wolf moves once. Stage one of a search places the lamps
//! around the clues, and stage two lights the rest.

use lightup_core::Pos;
use lightup_core::trace::{Forced, Pull, Way};
use serde::Serialize;

/// The time for reading one short sentence, which is also the least time for any caption.
pub const READING_SECONDS: f32 = 2.5;
/// The reading speed that decides how long a longer caption is shown.
const CHARACTERS_A_SECOND: f32 = 17.0;

/// The part of the demo that a scene belongs to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    /// The puzzle is introduced.
    #[default]
    Reading,
    Preprocessing,
    Search,
    Answer,
    /// The bot clicks the answer into the site's page. Only a real game has this phase.
    Clicking,
    /// The site's verdict is shown. Only a real game has this phase.
    Verdict,
}

/// One step of the demo: a caption, a large board, and a panel beside the board.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Scene {
    pub phase: Phase,
    pub title: String,
    /// The caption, which says what is happening.
    pub say: String,
    /// A remark or some advice. If it is empty, the page explains the wolf's fitness in its place.
    pub note: String,
    pub panel: Panel,
    /// How long the scene is shown at normal speed.
    pub seconds: f32,
    /// How many of those seconds the scene's animation takes. A still scene has 0.
    pub motion: f32,
    /// Whether the scene is skipped unless the reader asks to see it.
    pub detail: bool,
    /// How many evaluations the search has used so far.
    pub evaluations: u64,
    /// The clues or cells that the caption refers to. Each is marked with a small ring.
    pub rings: Vec<Pos>,
    /// The moves of preprocessing that the scene plays, in order.
    pub forced: Vec<Forced>,
    /// The lamps of the answer. This is empty except in the scene that shows the answer.
    pub answer: Vec<Pos>,
    /// The pack to show when the animation is over, as an index into the story's packs.
    pub pack: Option<usize>,
    /// The packs that the animation goes through, as indices into the story's packs: first the pack
    /// before any move, and then the pack after each move.
    pub film: Vec<usize>,
    /// Whether `film` plays the moves of an epoch, as opposed to a single move.
    pub is_epoch: bool,
    /// The wolf on the large board.
    pub wolf: Option<Wolf>,
    /// If set, the large board starts with these lamps, and changes them into the wolf's.
    pub earlier_lamps: Option<Vec<Pos>>,
    /// The ranks of the leaders that the wolf follows, which the panel highlights.
    pub follows: Vec<usize>,
    /// The move that the scene explains, if it explains one.
    pub tells: Option<ToldMove>,
    pub circles: Option<Circles>,
    /// The lamps that must be on the site's board during this scene. The bot clicks them in.
    #[serde(skip)]
    pub clicks: Vec<Pos>,
}

impl Scene {
    /// Returns a still scene that is shown for as long as its caption takes to read.
    pub fn new(phase: Phase, title: impl Into<String>, say: impl Into<String>) -> Self {
        let title = title.into();
        let say: String = say.into();
        let seconds = READING_SECONDS.max(say.chars().count() as f32 / CHARACTERS_A_SECOND);
        Self { phase, title, say, seconds, ..Self::default() }
    }

    /// Adds a sentence to the note.
    pub fn add_note(&mut self, sentence: &str) {
        if !self.note.is_empty() {
            self.note.push(' ');
        }
        self.note.push_str(sentence);
    }

    /// Returns how many frames a recording needs to show the scene's animation.
    pub fn frames_to_record(&self) -> usize {
        const FRAMES_OF_SMOOTH_MOTION: usize = 6;
        if self.motion == 0.0 {
            1
        } else if self.is_epoch {
            // An epoch gets a frame after each move.
            self.film.len() - 1
        } else {
            FRAMES_OF_SMOOTH_MOTION
        }
    }
}

/// What a scene shows beside the large board.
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
    /// A table of text, whose first row has the headings.
    Table { rows: Vec<[&'static str; 3]> },
    /// Small boards for the leaders and the other wolves, and the chart of fitness.
    Pack,
    /// The chart of fitness alone.
    Curve,
    /// How the three leaders pull on one coordinate of a wolf, on a number line and in a table.
    Pulls { pulls: Pulls },
    /// A dial that shows how the mean of the pulls selects one of the coordinate's placements.
    Dial { pulls: Pulls },
    /// Buttons with which the reader sets each coordinate of a wolf.
    Numbers,
    /// A grid with the fitness of every possible wolf, on which the scene's pack is marked.
    Map,
}

/// Identifies the move that a scene explains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ToldMove {
    /// The number of the evaluation that scores the wolf after the move.
    pub evaluation: u64,
    /// The moving wolf's index in its pack.
    pub member: usize,
}

/// The areas around a leader's faults, in which a wolf that has copied the leader guesses again.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Circles {
    pub centres: Vec<Pos>,
    /// The radius of every circle, in cells.
    pub radius: f32,
}

/// How the published formula moves one coordinate of a wolf. Each leader pulls the coordinate to a
/// new value, and the mean of those values selects a placement of lamps.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pulls {
    /// The clue or cell whose lamps the coordinate decides.
    pub at: Pos,
    /// The coordinate's value before the move.
    pub from: f32,
    /// The formula's parameter `a`, which limits how far a pull lands from its leader.
    pub a: f32,
    /// The pull of each leader.
    pub each: Vec<Pull>,
    pub mean: f32,
    /// The placements of lamps that the coordinate can select.
    pub ways: Vec<Way>,
    /// The mean, rounded and without its sign. The move counts this many steps through `ways`, and
    /// wraps around at the end.
    pub steps: u8,
}

/// A pack at one moment.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pack {
    /// This is 0 in stage one, and 1 in stage two.
    pub stage: usize,
    /// The current epoch. Epoch 0 is the random start.
    pub epoch: usize,
    /// How many epochs the pack is given.
    pub epochs: usize,
    pub evaluations: u64,
    /// The stage and the epoch in words, such as "stage one · epoch 2 of 10".
    pub status: String,
    /// The optimizer's parameter `a`. It is `None` before the first move, and for other optimizers.
    pub a: Option<f32>,
    /// How many wolves the pack has, including those that are not shown.
    pub size: usize,
    pub leaders: Vec<Leader>,
    /// The wolves that are shown, as indices into the story's wolves.
    pub wolves: Vec<usize>,
}

/// One of the best wolves of a pack.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Leader {
    pub name: &'static str,
    /// The leader's index in the story's wolves.
    pub wolf: usize,
    /// The penalty for age that is added to the leader's fitness.
    pub age: f64,
}

/// A wolf as it is drawn.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Wolf {
    pub name: String,
    /// The number of the evaluation that scored the wolf.
    pub evaluation: u64,
    /// The fitness is `None` if there is none to show yet, as in the middle of a move.
    pub fitness: Option<f64>,
    /// A sentence that explains how the wolf's faults add up to its fitness.
    pub account: String,
    /// Each clue or cell with the wolf's coordinate for it. This is empty unless the coordinates
    /// are whole numbers, and few enough to show.
    pub numbers: Vec<(Pos, u8)>,
    pub lamps: Vec<Pos>,
    /// The lamps that the wolf's move added, which are highlighted.
    pub changed: Vec<Pos>,
    /// Lamps that the wolf wants but has not placed yet, which are drawn with dashes.
    pub proposed: Vec<Pos>,
    /// A mark for each fault that the fitness counts.
    pub marks: Vec<(Pos, FaultMark)>,
    /// Each clue or cell with the rank of the leader whose lamps the wolf copied there, or with
    /// `None` if the wolf chose at random. Only the discrete step fills this in.
    pub sources: Vec<(Pos, Option<usize>)>,
}

/// A kind of fault that is marked on a wolf's board. A wolf makes a *choice* of lamps for each clue
/// or cell, and the choice fails if the solver cannot apply it within the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum FaultMark {
    /// A clue with too few or too many lamps.
    Unmet,
    /// A clue whose choice failed, although it has the right number of lamps.
    Blocking,
    /// A white cell whose choice failed.
    Stuck,
    /// A cell that stage one leaves undecided, for stage two.
    Open,
    /// A lamp that another lamp shines on.
    Clash,
    /// A cell that no lamp lights.
    Dark,
    /// A dead end, such as a cell that can no longer be lit, which `thesis` penalises heavily.
    Trap,
}

/// One evaluation on the chart of fitness.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Point {
    pub evaluations: u64,
    pub fitness: f64,
    /// The best fitness that the pack has had so far.
    pub best: f64,
    /// This is 0 in stage one, and 1 in stage two.
    pub stage: usize,
    /// The pack's serial number. The chart draws a separate line for each pack.
    pub pack_number: usize,
}
