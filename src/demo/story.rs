//! Turning a solver's trace into scenes that people can follow.

use super::hunt::HuntScenes;
use super::scene::Point;
use super::{Log, Phase, Scene};
use crate::puzzle::{Board, Cell, Pos};
use crate::solver::trace::{Forced, Rule};
use crate::solver::{Solution, SolveOptions, SolvedBy, Status, solve_traced};
use crate::text::count;

/// The seconds that a sentence needs to be read.
pub(super) const READ: f32 = 2.2;
/// After each rule has been shown once, the other forced moves share this many scenes and seconds.
const QUICK_SCENES: usize = 40;
const QUICK_SECONDS: f32 = 3.0;
/// The pointer's travels share about this many seconds, within these bounds for each.
const TRAVEL_SECONDS: f32 = 6.0;
const TRAVEL_BOUNDS: (f32, f32) = (0.05, 0.45);

pub struct Story {
    /// From reading the board up to the finished answer.
    pub scenes: Vec<Scene>,
    /// One for each lamp of the answer that preprocessing has not placed.
    pub clicks: Vec<Scene>,
    pub curve: Vec<Point>,
    /// What to try for a longer hunt, if this one was short.
    pub advice: Option<String>,
}

impl Story {
    /// Solves a board under observation.
    pub fn of_solving(board: &Board, options: &SolveOptions) -> (Solution, Self) {
        let mut log = Log::default();
        let solution = solve_traced(board, options, &mut log);
        let story = Self::new(board, &log, &solution);
        (solution, story)
    }

    fn new(board: &Board, log: &Log, solution: &Solution) -> Self {
        let travel =
            (TRAVEL_SECONDS / solution.lamps.len() as f32).clamp(TRAVEL_BOUNDS.0, TRAVEL_BOUNDS.1);
        let mut scenes = vec![reading(board)];
        scenes.extend(preprocessing(board, &log.forced, travel));
        let forced: Vec<Pos> = scenes.iter().flat_map(|scene| &scene.lamps).copied().collect();

        let hunt = HuntScenes(log);
        scenes.extend(hunt.scenes(board, &forced));
        let advice = advice(solution, &hunt).map(String::from);
        let found: Vec<Pos> =
            solution.lamps.iter().filter(|lamp| !forced.contains(lamp)).copied().collect();
        let last = scenes.last().map_or(Phase::Reading, |scene| scene.phase);
        let seconds = if advice.is_some() { 1.5 * READ } else { READ };
        scenes.push(Scene {
            found: found.clone(),
            note: advice.clone(),
            seconds,
            ..ending(solution, last)
        });

        let click = |(index, &lamp): (usize, &Pos)| Scene {
            lamps: vec![lamp],
            found: found[index..].to_vec(),
            travel,
            ..Scene::new(Phase::Clicking, 0.0, format!("Lamp {} of {}.", index + 1, found.len()))
        };
        Self {
            scenes,
            clicks: found.iter().enumerate().map(click).collect(),
            curve: hunt.curve(),
            advice,
        }
    }
}

fn reading(board: &Board) -> Scene {
    let clues = board.cells().iter().filter(|cell| matches!(cell, Cell::Clue(_))).count();
    let (width, height, numbers) = (board.width(), board.height(), count(clues, "number"));
    let say = format!(
        "This board is {width}×{height}, with {numbers}. Each says how many lamps touch it."
    );
    Scene::new(Phase::Reading, 1.5 * READ, say)
}

/// The first use of each rule gets time to be read. The others go by quickly, on a large board
/// several at a time.
fn preprocessing(board: &Board, forced: &[Forced], travel: f32) -> Vec<Scene> {
    let moves = forced.len();
    let at_a_time = moves.div_ceil(QUICK_SCENES);
    let quick = (QUICK_SECONDS / moves.min(QUICK_SCENES) as f32).min(0.5);
    let (mut scenes, mut explained, mut room) = (Vec::<Scene>::new(), Vec::new(), 0);
    for Forced { rule, cause, lamps, crosses } in forced {
        let is_new = !explained.contains(rule);
        if is_new || room == 0 {
            let (name, say) = reason(*rule, board.get(*cause));
            scenes.push(Scene {
                travel,
                rule: Some(name),
                ..Scene::new(Phase::Preprocessing, if is_new { READ } else { quick }, say)
            });
            room = if is_new { 1 } else { at_a_time };
            explained.extend(is_new.then_some(*rule));
        }
        room -= 1;
        let scene = scenes.last_mut().expect("one was just added, if there was none");
        scene.causes.push(*cause);
        scene.lamps.extend(lamps);
        scene.crosses.extend(crosses);
        if scene.causes.len() > 1 {
            let moves = [(scene.lamps.len(), "lamp"), (scene.crosses.len(), "cross")];
            let moves: Vec<String> = moves
                .into_iter()
                .filter(|(number, _)| *number > 0)
                .map(|(number, thing)| count(number, thing))
                .collect();
            scene.say =
                format!("By the same rules, the marked cells force {}.", moves.join(" and "));
            scene.rule = None;
        }
    }
    scenes
}

/// A rule's name in the panel, and a sentence on this use of it.
fn reason(rule: Rule, cause: Option<Cell>) -> (&'static str, String) {
    let clue = if let Some(Cell::Clue(clue)) = cause { clue } else { 0 };
    match rule {
        Rule::ClueSatisfied if clue == 0 => {
            ("crosses", "The marked 0 allows no lamp, so its neighbours are crossed out.".into())
        }
        Rule::ClueSatisfied => (
            "crosses",
            format!("The marked {clue} has its lamps, so its other neighbours are crossed out."),
        ),
        Rule::ClueNeedsAll => {
            ("number", format!("The marked {clue} needs a lamp on every free neighbour."))
        }
        Rule::OnlyLighter => (
            "light",
            "Only one place can still light the marked cell, so a lamp goes there.".into(),
        ),
    }
}

fn ending(solution: &Solution, last: Phase) -> Scene {
    let guesses = count(solution.evaluations, "guess");
    let (phase, say) = match (solution.status, solution.solved_by) {
        (Status::GaveUp, _) => (last, format!("The wolves gave up after {guesses}.")),
        (Status::Unsolvable, _) => {
            (Phase::Exact, "It proved that this board has no solution.".into())
        }
        (_, Some(SolvedBy::Rules)) => (
            Phase::Preprocessing,
            "Preprocessing alone solved this board. The wolves had nothing to hunt.".into(),
        ),
        _ if solution.fell_back => (
            Phase::Exact,
            format!(
                "The wolves gave up after {guesses}, so the exact solver stepped in and finished."
            ),
        ),
        (_, Some(SolvedBy::Exact)) => (Phase::Exact, "It found the rest of the lamps.".into()),
        _ => (last, format!("The wolves found the answer, in {guesses}.")),
    };
    Scene::new(phase, READ, say)
}

fn advice(solution: &Solution, hunt: &HuntScenes<'_>) -> Option<&'static str> {
    Some(match solution.solved_by? {
        SolvedBy::Rules => {
            "No wolf had to run. To see a hunt, take a hard board or add --no-preprocess."
        }
        SolvedBy::Exact if solution.fell_back => {
            "The fallback finished this one. To see the wolves win, try --solver gwo, a larger --budget or a smaller board."
        }
        SolvedBy::Exact => "To see a hunt, use --solver gwo or --solver thesis.",
        _ if hunt.took_one_wolf() => {
            "The first wolf was right. For a longer hunt, try --solver thesis or --no-preprocess."
        }
        _ if !hunt.pack_moved() => {
            "A wolf was right before the pack had to move. For a longer hunt, try --solver thesis or --no-preprocess."
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::{Difficulty, Solver, generate, solve};

    fn story(difficulty: Difficulty, options: &SolveOptions) -> (Story, Solution) {
        let board = generate(10, 10, difficulty, 1).unwrap();
        let (solution, story) = Story::of_solving(&board, options);
        let unwatched = solve(&board, options);
        assert_eq!(
            (&solution.lamps, solution.evaluations),
            (&unwatched.lamps, unwatched.evaluations)
        );
        (story, solution)
    }

    #[test]
    fn every_lamp_is_clicked_once_and_a_10x10_fits_its_time() {
        for (solver, preprocess) in [
            (Solver::Gwo, true),
            (Solver::Gwo, false),
            (Solver::Thesis, true),
            (Solver::Exact, true),
        ] {
            let (story, solution) = story(
                Difficulty::Hard,
                &SolveOptions { solver, preprocess, ..SolveOptions::default() },
            );
            let scenes = || story.scenes.iter().chain(&story.clicks);
            let mut lamps: Vec<Pos> = scenes().flat_map(|scene| scene.lamps.clone()).collect();
            lamps.sort();
            assert_eq!(lamps, solution.lamps);
            let seconds: f32 =
                scenes().map(|scene| scene.seconds + scene.travel * scene.lamps.len() as f32).sum();
            assert!((10.0..45.0).contains(&seconds), "{solver:?} takes {seconds} s");
        }
    }

    #[test]
    fn a_game_without_a_hunt_says_how_to_get_one() {
        let (easy, _) = story(Difficulty::Easy, &SolveOptions::default());
        assert!(easy.advice.unwrap().contains("--no-preprocess"));
        let hopeless =
            SolveOptions { solver: Solver::Thesis, budget: Some(1), ..SolveOptions::default() };
        let (hard, _) = story(Difficulty::Hard, &hopeless);
        assert!(hard.scenes.last().unwrap().say.contains("stepped in"));
    }
}
