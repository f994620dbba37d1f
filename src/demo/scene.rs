//! One moment of the demo, for the browser or the terminal to draw.

use serde::Serialize;

use crate::puzzle::Pos;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    #[default]
    Reading,
    Preprocessing,
    StageOne,
    StageTwo,
    Exact,
    Clicking,
    Verdict,
}

impl Phase {
    /// Its name, and a sentence for somebody who has never heard of it.
    pub fn explained(self) -> (&'static str, &'static str) {
        match self {
            Self::Reading => {
                ("Reading", "The goal: light every white cell, with no lamp shining on another.")
            }
            Self::Preprocessing => {
                ("Preprocessing", "Three simple rules make every move that needs no guessing.")
            }
            Self::StageOne => (
                "Stage one",
                "Each wolf is a guess at the lamps around the numbers. The pack follows its best three.",
            ),
            Self::StageTwo => (
                "Stage two",
                "With the numbers settled, the wolves guess at lamps for the cells still dark.",
            ),
            Self::Exact => (
                "Exact search",
                "No wolves: the exact solver tries a move, and undoes it if it breaks a rule.",
            ),
            Self::Clicking => (
                "Clicking",
                "The answer is checked against the rules, and its lamps are clicked in.",
            ),
            Self::Verdict => ("The verdict", "Only the site can say whether the game is won."),
        }
    }

    /// What Skip passes over as one: both stages are the same hunt.
    pub fn chapter(self) -> Self {
        if self == Self::StageTwo { Self::StageOne } else { self }
    }
}

/// A rule that the alpha breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Broken {
    Clash,
    Clue,
    Dark,
}

/// The state of the pack.
#[derive(Clone, Debug, Serialize)]
pub struct PackState {
    pub epoch: usize,
    pub evaluations: u64,
    /// The fitness of alpha, beta and delta.
    pub leaders: Vec<f64>,
    /// How many of the story's curve points there are so far.
    pub points: usize,
}

/// A point of the convergence curve.
#[derive(Clone, Debug, Serialize)]
pub struct Point {
    pub evaluations: u64,
    pub fitness: f64,
    /// Whether a new region, stage or pack starts here, so that the line breaks.
    pub fresh: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Scene {
    pub phase: Phase,
    /// What is happening right now.
    pub say: String,
    /// How to get a longer hunt, or that this one was thinned.
    pub note: Option<String>,
    /// How long it stays up at the usual speed, after its clicks.
    pub seconds: f32,
    /// How long the pointer takes to each of its lamps.
    pub travel: f32,
    /// The rule that forces its moves, by its name in panel.html, if one rule forces them all.
    pub rule: Option<&'static str>,
    /// The clues or cells that force its moves.
    pub causes: Vec<Pos>,
    /// The moves that it makes on the page.
    pub lamps: Vec<Pos>,
    pub crosses: Vec<Pos>,
    /// The cells that the pack is working on.
    pub region: Vec<Pos>,
    /// Lamps of the answer that are not clicked in yet.
    pub found: Vec<Pos>,
    /// The alpha's lamps.
    pub ghosts: Vec<Pos>,
    /// The share of the pack with a lamp on each cell.
    pub heat: Vec<(Pos, f32)>,
    pub broken: Vec<(Pos, Broken)>,
    pub pack: Option<PackState>,
}

impl Scene {
    pub fn new(phase: Phase, seconds: f32, say: impl Into<String>) -> Self {
        Self { phase, seconds, say: say.into(), ..Self::default() }
    }
}
