//! The scenes that explain a solver before, and as, its hunt begins.

use lightup_core::{SolveOptions, Solver, Step};

use super::scene::{Phase, READ, Scene};

/// How the step of `gwo` differs from the published one.
pub fn differences(options: &SolveOptions) -> Option<Scene> {
    let ours = match options.step {
        _ if options.solver != Solver::Gwo => return None,
        Step::Classic => return None,
        Step::Encircle => [
            "copies one leader, chosen at random",
            "the radius, 1 + 2|A| cells, of a ring around each fault, inside which it chooses afresh",
            "falls from just under 2 to 0, and then starts again",
            "are renewed after each wolf, and age",
        ],
        _ => [
            "copies each choice from one leader",
            "whether a choice is copied (|A| below 1) or drawn afresh",
            "falls from just under 2 to 0; then a new pack starts",
            "are this pack's best, renewed after each wolf",
        ],
    };
    let say = "On a board, the mean of “lamp on the left” and “lamp on the right” means nothing. So our Grey Wolf \
               Optimizer keeps the three leaders and the falling a, and changes the step.";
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
pub fn one_wolf(options: &SolveOptions) -> Vec<Scene> {
    let scene = |title: &str, say: &str| Scene::new(Phase::Hunt, title, say);
    match options.solver {
        Solver::Thesis => vec![
            scene(
                "A wolf is a row of numbers",
                "On the landscape a wolf had two coordinates. In Vincent Kurniawan's thesis it has one for each clue that \
                 still needs lamps, lettered here. Its value counts through the ways to put lamps around that clue.",
            ),
            scene(
                "Fitness is the height",
                "Fitness adds up what is wrong, so 0 is the answer. A cell that can never be lit costs most. Stage one \
                 looks for good lamps around the clues, and stage two lights the rest.",
            ),
        ],
        _ if options.encircles() => vec![scene(
            "One guess",
            "A guess chooses the lamps around each clue, lamp or none for each cell, and an order. A place \
             where no choice keeps the rules is a fault. Fitness counts the faults, and scoring a guess is an evaluation.",
        )],
        _ => vec![scene(
            "One guess",
            "In stage one a guess chooses the lamps around each clue, and in stage two those in the dark cells. Its \
             fitness counts the choices that fail, so lower is better. Scoring one guess is an evaluation.",
        )],
    }
}

pub fn leaders(options: &SolveOptions) -> Scene {
    let more = if options.encircles() {
        "A leader also ages: each evaluation adds 0.5 to its fitness, shown with a plus, so that none leads for long."
    } else if options.solver == Solver::Thesis {
        "The pack follows those that lead when an epoch begins."
    } else {
        "The pack follows them."
    };
    let say = format!(
        "The three best wolves are alpha, beta and delta. {more} In each epoch, every wolf moves once."
    );
    Scene::new(Phase::Hunt, "Three leaders", say)
}
