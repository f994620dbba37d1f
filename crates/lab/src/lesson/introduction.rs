//! The scenes that open a story: the rules of the puzzle, what a guess (a wolf) is, and which
//! wolves lead the pack.
//!
//! The words depend on the solver, and on the story's depth. A full story is for the lesson's page,
//! and a brief one plays by itself over a real game. A *step* is the rule by which a wolf moves.

use lightup_core::{Board, SolveOptions, Solver, Stage, Step};

use super::Depth;
use super::scene::{Panel, Phase, READING_SECONDS, Scene};

const RULES: &str = "Light every white cell, with no lamp shining on another. A number, or clue, \
                     says how many lamps touch it.";

/// Returns the first scene of a story, which gives the rules of Light Up.
pub fn opening(board: &Board, options: &SolveOptions, depth: Depth) -> Scene {
    if depth == Depth::Full {
        let title = format!("Light Up, {}×{}", board.width(), board.height());
        return Scene::new(Phase::Reading, title, format!("Here is our puzzle. {RULES}"));
    }
    let title = if options.solver.has_wolves() {
        "The Grey Wolf Optimizer plays Light Up".into()
    } else {
        format!("The solver “{}” plays Light Up", options.solver)
    };
    let say = match options.solver {
        Solver::Thesis => format!("This is the model of Vincent Kurniawan's thesis. {RULES}"),
        _ => RULES.into(),
    };
    Scene {
        panel: Panel::Title,
        seconds: 2.5 * READING_SECONDS,
        ..Scene::new(Phase::Reading, title, say)
    }
}

/// Returns a scene with a table that compares the step of our solver `gwo` with the published Grey
/// Wolf Optimizer. Returns `None` for a solver or a step that has no such table.
pub fn differences(options: &SolveOptions) -> Option<Scene> {
    if options.solver != Solver::Gwo {
        return None;
    }
    let ours = match options.step {
        Step::Encircle => StepSummary {
            wolf: "copies one leader, erases around its failures, and guesses again",
            big_a: "how far it erases: 1 + 2|A| cells",
            small_a: "falls to 0, and then starts again",
            leaders: "are renewed after each wolf, and age",
        },
        Step::Discrete => StepSummary {
            wolf: "copies each choice from one leader",
            big_a: "whether a choice is copied (|A| below 1) or drawn afresh",
            small_a: "falls to 0; then a new pack starts",
            leaders: "are this pack's best, renewed after each wolf",
        },
        _ => return None,
    };
    let rows = vec![
        ["", "As published", "Ours"],
        ["A wolf", "goes to the mean of three pulls", ours.wolf],
        ["A sets", "how far from a leader it lands", ours.big_a],
        ["C", "weighs the leader's position", "is not used"],
        ["a", "falls from 2 to 0, once", ours.small_a],
        ["Leaders", "are the best so far, renewed each epoch", ours.leaders],
    ];

    let say = "What is the mean of “lamp on the left” and “lamp on the right”? There is none. So \
               our solver keeps the three leaders and the falling a, and changes the step.";
    let scene = Scene::new(Phase::Search, "How our step differs", say);
    Some(Scene { panel: Panel::Table { rows }, seconds: 8.0 * READING_SECONDS, ..scene })
}

/// The cells of the column "Ours" in the table of [`differences`], with a field for each row.
struct StepSummary {
    wolf: &'static str,
    big_a: &'static str,
    small_a: &'static str,
    leaders: &'static str,
}

/// Returns the scene that explains what one guess is, and what its fitness counts. The caller adds
/// a guess as the example.
pub fn one_guess(options: &SolveOptions, stage: Stage, depth: Depth) -> Scene {
    // The encircling step guesses the whole board at once. Other steps start with the clues alone.
    let has_stages = !options.encircles() && stage == Stage::One;
    let (title, say) = match (options.solver, depth) {
        (Solver::Thesis, Depth::Full) => (
            "A wolf is a row of numbers",
            "In the thesis, a wolf has a number for each clue that still needs lamps, and the \
             number says where they go. Its fitness adds up the red marks, each with a weight.",
        ),
        (Solver::Thesis, Depth::Brief) => (
            "Stage one: a pack of guesses",
            "Each wolf guesses the lamps around the clues. Its fitness adds up its faults.",
        ),
        (_, Depth::Brief) if has_stages => (
            "Stage one: a pack of guesses",
            "Each guess chooses the lamps around the clues. Its fitness counts the choices that fail.",
        ),
        (_, Depth::Brief) => (
            "A pack of guesses",
            "Each guess is a whole board. Its fitness counts the choices that fail, so lower is better.",
        ),
        (_, Depth::Full) if has_stages => (
            "One guess",
            "In stage one a guess chooses the lamps around each clue, and in stage two those in \
             the dark cells. Its fitness counts the choices that fail. Scoring it is one evaluation.",
        ),
        (_, Depth::Full) => (
            "One guess",
            "A guess chooses each clue's lamps, and a lamp or none for each cell. A choice that \
             cannot be made within the rules is marked red. Count the marks, and you have its fitness.",
        ),
    };

    let is_repaired = options.repair && options.solver != Solver::Thesis;
    let panel = if is_repaired && depth == Depth::Full { Panel::Failures } else { Panel::Empty };
    Scene { panel, ..Scene::new(Phase::Search, title, say) }
}

/// Returns the scene that introduces the three leaders of a pack with `size` wolves.
pub fn leaders(options: &SolveOptions, size: usize, depth: Depth) -> Scene {
    let best = if options.encircles() { "best guesses" } else { "best different guesses" };
    let mut say = match depth {
        Depth::Full => format!(
            "We start with {size} random wolves. The three {best} lead the pack, and we call them \
             alpha, beta and delta."
        ),
        Depth::Brief => format!("The three {best} lead: alpha, beta and delta."),
    };
    if options.encircles() && depth == Depth::Full {
        say += " Leaders age: each evaluation adds 0.5 to their fitness, so none leads for ever.";
    } else if options.uses_step() && options.step == Step::AlphaOnly {
        say += " With this step, only alpha is followed.";
    } else if depth == Depth::Full {
        say += " The pack remembers them, even when their wolves move on.";
    }
    Scene::new(Phase::Search, "Three leaders", say)
}

/// Returns one sentence that says how this solver's wolves, or other guesses, move.
pub fn how_wolves_move(options: &SolveOptions) -> String {
    match (options.solver, options.step) {
        (Solver::Thesis, _) | (Solver::Gwo, Step::Classic) => {
            "The three leaders pull every wolf to a new guess. Lower fitness is better.".into()
        }
        (Solver::Gwo, Step::Encircle) => {
            "Every wolf copies a leader, and guesses again near that leader's failures.".into()
        }
        (Solver::Gwo, _) => {
            "Every wolf copies some of what leads, and draws the rest afresh.".into()
        }
        (solver, _) => format!("{}.", solver.info().about),
    }
}
