//! The second chapter: how the thesis writes a small board as numbers, and how our repair works on it.

use std::collections::BTreeMap;

use lightup_core::text::count;
use lightup_core::trace::{Decision, Event};
use lightup_core::{
    Board, Cell, Difficulty, Evaluation, Pos, SolveOptions, Solver, Stage, Tracer, generate,
    solve_traced,
};
use serde::Serialize;

use super::log::ScoredWolf;
use super::scene::{Phase, Scene, Wolf};
use super::wolf::{Describe, sides};
use super::{Depth, Story, Talk};

/// With these, `thesis` goes through both stages and wins.
const BOARD_ID: u64 = 547;
const THESIS_SEED: u64 = 3;
/// Enough random wolves to meet every row of numbers on this board.
const ALL_WOLVES: usize = 3_000;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Primer {
    talk: Talk,
    /// Each wolf that stage one can have, in order of their numbers, with its fitness in words.
    wolves: Vec<(Wolf, String)>,
    repair: Story,
}

impl Primer {
    pub fn new() -> Self {
        let board = generate(7, 7, Difficulty::Hard, BOARD_ID).expect("7x7 hard can be generated");
        let options = SolveOptions {
            solver: Solver::Thesis,
            population: Some(4),
            epochs: Some(3),
            seed: THESIS_SEED,
            ..SolveOptions::default()
        };
        let (_, mut talk) = Talk::new("A small board".into(), &board, &options, false, Depth::Full);
        let Story { scenes, region, fixed, .. } = &mut talk.story;
        scenes[0].note = "This board and seed were picked so that a small pack wins.".into();
        let last_of_wolf = scenes.iter().rposition(|scene| scene.title == "Fitness is the height");
        let after = last_of_wolf.expect("the thesis's wolf is introduced");
        let say = "Tap or click a number to turn it, and see that clue's lamps and the fitness change. \
                   The pack's task is to find the best row without trying them all.";
        let turn = Scene {
            is_turnable: true,
            wolf: scenes[after].wolf.clone(),
            ..Scene::new(Phase::Hunt, "Turn the numbers", say)
        };
        scenes.insert(after + 1, turn);

        let describe =
            Describe { options: &options, board: &board, region, fixed, depth: Depth::Full };
        let crowd = SolveOptions { population: Some(ALL_WOLVES), ..options.clone() };
        let rows = first_guesses(&board, &crowd, ALL_WOLVES).into_iter().map(|scored| {
            let wolf = Wolf { name: "your wolf".into(), ..describe.wolf(&scored) };
            (wolf.numbers.clone(), (wolf, describe.fitness(&scored)))
        });
        let wolves = rows.collect::<BTreeMap<_, _>>().into_values().collect();
        Self { talk, wolves, repair: Story { scenes: repair(&board), ..Story::default() } }
    }
}

/// The first so many random guesses of stage one.
fn first_guesses(board: &Board, options: &SolveOptions, guesses: usize) -> Vec<ScoredWolf> {
    struct Guesses(Vec<ScoredWolf>);
    impl Tracer for Guesses {
        fn evaluated(&mut self, scored: &Evaluation<'_>) {
            let &Evaluation { member, evaluations: evaluation, fitness, .. } = scored;
            let wolf = ScoredWolf { member, evaluation, fitness, candidate: (scored.candidate)() };
            self.0.extend((scored.stage == Stage::One).then_some(wolf));
        }

        fn event(&mut self, _: &dyn Fn() -> Event) {}

        fn wants_moves(&self) -> bool {
            true
        }
    }
    let mut found = Guesses(Vec::new());
    let budget = Some(guesses as u64);
    solve_traced(board, &SolveOptions { budget, fallback: false, ..options.clone() }, &mut found);
    found.0
}

/// One guess of `gwo`, choice by choice: the first that repair changes twice and leaves no failure.
fn repair(board: &Board) -> Vec<Scene> {
    let guess = |seed, repair| {
        let mut options =
            SolveOptions { seed, repair, preprocess: false, ..SolveOptions::default() };
        options.design.regions = false;
        first_guesses(board, &options, 1).remove(0).candidate.decisions
    };
    let is_changed = |choice: &&Decision| choice.held.as_ref() != Some(&choice.proposed);
    let is_clear = |choices: &[Decision]| {
        choices.iter().all(|choice| choice.held.is_some())
            && choices.iter().filter(is_changed).count() == 2
    };
    let seed = (1..).find(|&seed| is_clear(&guess(seed, true))).expect("the seeds have no end");
    let mut choices = guess(seed, true);
    choices.sort_by_key(|choice| choice.turn);

    let scene = |title: &str, say: String, lamps: &[Pos], proposed: &[Pos], rings: Vec<Pos>| {
        let wolf = Wolf {
            name: "one guess".into(),
            lamps: lamps.into(),
            proposed: proposed.into(),
            ..Wolf::default()
        };
        Scene { wolf: Some(wolf), rings, ..Scene::new(Phase::Hunt, title, say) }
    };
    let wishes: Vec<Pos> = choices.iter().flat_map(|choice| choice.proposed.clone()).collect();
    let say = "The thesis scores a guess as it is. Our solver repairs it. This random guess, picked as an example, \
               wishes for the dashed lamps. Its choices are made one at a time.";
    let mut scenes = vec![scene("Our addition: repair", say.into(), &[], &wishes, Vec::new())];
    let mut lamps = Vec::new();
    for run in choices.chunk_by(|one, next| !is_changed(&one) && !is_changed(&next)) {
        let first = &run[0];
        let clues: Vec<Pos> = run.iter().map(|choice| choice.at).collect();
        let title = format!("Choice {} of {}", first.turn + 1, choices.len());
        if is_changed(&first) {
            let say = format!(
                "The ringed clue asks for {}, but {}.",
                lamps_in_words(first.at, &first.proposed),
                obstacle(board, &lamps, first)
            );
            scenes.push(scene(
                &format!("{title} breaks a rule"),
                say,
                &lamps,
                &first.proposed,
                clues.clone(),
            ));
        }
        lamps.extend(run.iter().flat_map(|choice| choice.held.clone()).flatten());
        let (title, say) = match run {
            [only] if is_changed(&only) => (
                format!("{title} is repaired"),
                format!(
                    "Repair tries the clue's other ways in turn, and keeps the first that holds: {}.",
                    lamps_in_words(only.at, only.held.as_deref().unwrap_or_default())
                ),
            ),
            [only] => (
                format!("{title} holds"),
                format!(
                    "The ringed clue asks for {}, and that breaks no rule so far.",
                    lamps_in_words(only.at, &only.proposed)
                ),
            ),
            _ => (
                format!("Choices {} to {} hold", first.turn + 1, first.turn + run.len()),
                format!(
                    "These {} clues get what they ask for, which breaks no rule so far.",
                    run.len()
                ),
            ),
        };
        scenes.push(scene(&title, say, &lamps, &[], clues));
    }
    let failures = guess(seed, false).iter().filter(|choice| choice.held.is_none()).count();
    let say = format!(
        "Every clue is met, in one evaluation. Without repair, {} of the same guess would have failed. The repaired \
         choices are written back, so others can copy them. Any dark cells are settled in the same way.",
        count(failures, "choice")
    );
    scenes.push(scene("What repair has done", say, &lamps, &[], Vec::new()));
    scenes
}

fn lamps_in_words(clue: Pos, lamps: &[Pos]) -> String {
    let sides = sides(clue, lamps);
    match lamps.len() {
        0 => sides,
        1 => format!("a lamp ({sides})"),
        _ => format!("lamps ({sides})"),
    }
}

/// Why a choice cannot be made beside these lamps.
fn obstacle(board: &Board, lamps: &[Pos], choice: &Decision) -> &'static str {
    let new = || choice.proposed.iter().copied().filter(|lamp| !lamps.contains(lamp));
    let all: Vec<Pos> = lamps.iter().copied().chain(new()).collect();
    let is_overfull = |clue: Pos| {
        let beside = board.neighbours(clue).filter(|cell| all.contains(cell)).count();
        matches!(board.get(clue), Some(Cell::Clue(wanted)) if beside > wanted.into())
    };
    if new().any(|lamp| board.seen_from(lamp).any(|cell| lamps.contains(&cell))) {
        "two lamps would then shine on each other"
    } else if new().any(|lamp| board.neighbours(lamp).any(is_overfull)) {
        "a clue would then have too many lamps"
    } else {
        "another clue or a dark cell could then never get its lamp"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_has_each_step_of_the_thesis_every_row_of_numbers_and_a_repair_that_meets_every_clue() {
        let Primer { talk, wolves, repair } = Primer::new();
        let scenes = talk.story.scenes.iter().filter(|scene| !scene.detail);
        let titles = scenes.map(|scene| &*scene.title).collect::<Vec<_>>().join("\n");
        let steps = [
            "Preprocessing",
            "Turn the",
            "leaders pull",
            "Candidates",
            "again",
            "Stage two",
            "by thesis",
        ];
        assert!(steps.map(|step| titles.find(step).expect(step)).is_sorted(), "{titles}");

        let values = |place: usize| {
            let values = wolves.iter().map(|(wolf, _)| wolf.numbers[place].1);
            values.collect::<std::collections::BTreeSet<u8>>().len()
        };
        assert_eq!(wolves.len(), (0..wolves[0].0.numbers.len()).map(values).product::<usize>());

        let board = generate(7, 7, Difficulty::Hard, BOARD_ID).unwrap();
        let lamps = &repair.scenes.last().unwrap().wolf.as_ref().unwrap().lamps;
        assert!(
            board
                .violations(lamps)
                .iter()
                .all(|fault| matches!(fault, lightup_core::Violation::Unlit(_)))
        );
    }
}
