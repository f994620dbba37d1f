//! The scenes that explain a solver before, and as, its hunt begins.

use lightup_core::{SolveOptions, Solver, Stage, Step};

use super::Depth;
use super::log::Snapshot;
use super::scene::{Phase, READ, Scene};

/// How the step of `gwo` differs from the published one.
pub fn differences(options: &SolveOptions) -> Option<Scene> {
    let ours = match options.step {
        _ if options.solver != Solver::Gwo => return None,
        Step::Encircle => [
            "copies one leader, chosen at random",
            "the radius, 1 + 2|A| cells, of a ring around each failed choice, inside which it chooses afresh",
            "falls to 0, and then starts again",
            "are renewed after each wolf, and age",
        ],
        Step::Discrete => [
            "copies each choice from one leader",
            "whether a choice is copied (|A| below 1) or drawn afresh",
            "falls to 0; then a new pack starts",
            "are this pack's best, renewed after each wolf",
        ],
        _ => return None,
    };
    let say = "On a board, the mean of “lamp on the left” and “lamp on the right” means nothing. So we keep \
               the three leaders and the falling a, and change the step.";
    Some(Scene {
        table: vec![
            ["", "As published", "Ours"],
            ["A wolf", "goes to the mean of three pulls", ours[0]],
            ["A sets", "how far from a leader it lands", ours[1]],
            ["C", "weighs the leader's position", "is not used"],
            ["a", "falls from 2 to 0, once", ours[2]],
            ["Leaders", "are the best so far, renewed each epoch", ours[3]],
        ],
        seconds: 8.0 * READ,
        ..Scene::new(Phase::Hunt, "How our step differs", say)
    })
}

/// What one member of the population is. It stands beside the first one.
pub fn one_wolf(options: &SolveOptions, stage: Stage, depth: Depth) -> Vec<Scene> {
    let scene = |title: &str, say: &str| Scene::new(Phase::Hunt, title, say);
    let has_stages = !options.encircles() && stage == Stage::One;
    match (options.solver, depth) {
        (Solver::Thesis, Depth::Full) => vec![
            scene(
                "A wolf is a row of numbers",
                "On the landscape a wolf had two coordinates. In Vincent Kurniawan's thesis it has one for each clue that \
                 still needs lamps. Its value numbers one way to put those lamps around the clue. Ways that do not fit are skipped.",
            ),
            scene(
                "Fitness is the height",
                "Fitness adds up what is wrong, marked in red, with a weight for each kind of fault. With none left, \
                 it is the answer. Stage one looks for good lamps around the clues, and stage two lights the rest.",
            ),
        ],
        (Solver::Thesis, Depth::Brief) => vec![scene(
            "Stage one",
            "A wolf is a guess at the lamps around the clues. Its fitness adds up what is wrong. Scoring it is one evaluation.",
        )],
        (_, Depth::Brief) if !has_stages => vec![scene(
            "One guess",
            "A guess makes a choice for each clue and cell. Its fitness counts those that fail. Scoring it is one evaluation.",
        )],
        _ if !has_stages => vec![scene(
            "One guess",
            "A guess chooses each clue's lamps, and a lamp or none for each cell. Its fitness counts the choices that \
             cannot be made within the rules, and not the red marks that they leave. Scoring it is one evaluation.",
        )],
        _ => vec![scene(
            "One guess",
            "In stage one a guess chooses the lamps around each clue, and in stage two those in the dark cells. Its \
             fitness counts the choices that fail. Scoring it is one evaluation.",
        )],
    }
}

pub fn leaders(options: &SolveOptions, pack: &Snapshot, depth: Depth) -> Scene {
    let best = if options.encircles() { "best" } else { "best different guesses" };
    let mut say = format!(
        "A pack of {} wolves starts at random. The three {best} lead: alpha, beta and delta.",
        pack.size
    );
    if options.encircles() {
        say += " Their age counts, and each evaluation adds 0.5 to it.";
    } else if options.uses_step() && options.step == Step::AlphaOnly {
        say += " With this step, only alpha is followed.";
    } else if depth == Depth::Full {
        say += " A small board marks the cells in which a wolf differs from alpha.";
    }
    Scene::new(Phase::Hunt, "Three leaders", say)
}

/// How the members move, in a sentence or two.
pub fn brief_move(options: &SolveOptions) -> &'static str {
    match (options.solver, options.step) {
        (Solver::Thesis, _) | (Solver::Gwo, Step::Classic) => {
            "In each epoch, a wolf takes the mean of the three leaders' pulls, and counts that far round each list of choices."
        }
        (Solver::Gwo, Step::Encircle) => {
            "In each epoch, every wolf copies a leader, and guesses again near that leader's failures."
        }
        (Solver::Gwo, _) => {
            "In each epoch, every wolf copies some of what leads, and draws the rest afresh."
        }
        (solver, _) => solver.info().about,
    }
}
