//! The data for the lesson's second chapter, "Board": the model of the solver `thesis`, on a board
//! so small that every possible wolf fits on one map.
//!
//! In stage one of that model, a wolf (a guess) is a row of numbers, with one for each clue that
//! still needs lamps. Each number selects a *way* to place that clue's lamps. The *map* is a grid
//! with a cell for each possible row of numbers, which shows that wolf's fitness.

use std::collections::BTreeMap;

use lightup_core::trace::Way;
use lightup_core::{Difficulty, SolveOptions, Solver, Stage, generate};
use serde::Serialize;

use super::guesses::Guesses;
use super::scene::{Panel, Phase, Scene, Wolf};
use super::talk::SeedChoice;
use super::wolf::Describer;
use super::{Depth, Story, Talk, repair};

/// This board and seed were picked to make a clear example. The search improves in stage one, and
/// wins by a move in stage two. Both moves that the chapter explains change just one number, and
/// the first of them wraps around the end of its list of ways.
const BOARD_ID: u64 = 547;
const THESIS_SEED: u64 = 312_649;
/// This many random wolves are enough to include every possible row of numbers on this board.
const ALL_WOLVES: usize = 3_000;

/// Everything that the second chapter's script needs.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Primer {
    /// The small board, and the story of the search on it.
    talk: Talk,
    /// For each number of a wolf in stage one, the ways that it can select.
    ways: Vec<Vec<Way>>,
    /// Every possible wolf of stage one, sorted by its numbers.
    wolves: Vec<Wolf>,
    /// The chapter's last scenes, which show how our own solver repairs a guess.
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
        let title = "A small board".into();
        let (_, mut talk) = Talk::new(title, &board, &options, SeedChoice::Given, Depth::Full);

        // To find every possible wolf, score a huge random pack and drop the duplicates.
        let Story { region, fixed, .. } = &talk.story;
        let describer =
            Describer { options: &options, board: &board, region, fixed, depth: Depth::Full };
        let crowd = SolveOptions { population: Some(ALL_WOLVES), ..options.clone() };
        let Guesses { wolves, ways } = Guesses::first(&board, &crowd, ALL_WOLVES);
        let mut by_numbers = BTreeMap::new();
        for scored in &wolves {
            let wolf = Wolf { name: "your wolf".into(), ..describer.wolf(scored) };
            by_numbers.insert(wolf.numbers.clone(), wolf);
        }
        let wolves: Vec<Wolf> = by_numbers.into_values().collect();

        rewrite_opening(&mut talk.story.scenes[0]);
        show_stage_one_on_the_map(&mut talk.story);
        expand_introduction(&mut talk.story.scenes, wolves.len());
        let repair = Story { scenes: repair::scenes(&board), ..Story::default() };
        Self { talk, ways, wolves, repair }
    }
}

/// Gives the story's first scene words that lead on from the first chapter.
fn rewrite_opening(scene: &mut Scene) {
    scene.title = "From the landscape to the board".into();
    scene.say = "How can wolves solve Light Up? Let's follow the model of Vincent Kurniawan's \
                 thesis. It starts with preprocessing: before any wolf runs, we make the moves \
                 that are forced."
        .into();
    scene.note =
        "We picked this board, and the seed of the random numbers, so that a small pack wins."
            .into();
}

/// Makes the scenes of stage one show their pack on the map, in place of the usual panel.
fn show_stage_one_on_the_map(Story { scenes, packs, .. }: &mut Story) {
    for scene in scenes {
        let is_in_stage_one =
            scene.pack.is_some_and(|pack| packs[pack].stage == Stage::One as usize);
        if is_in_stage_one && matches!(scene.panel, Panel::Pack) {
            scene.panel = Panel::Map;
        }
    }
}

/// Replaces the scene that first shows a wolf with three scenes, which explain a wolf's numbers,
/// its fitness, and the map.
fn expand_introduction(scenes: &mut Vec<Scene>, possible_wolves: usize) {
    let first = scenes.iter().position(|scene| scene.wolf.is_some()).expect("a wolf is shown");
    let wolf = scenes[first].wolf.clone();
    let unscored = wolf.clone().map(|wolf| Wolf { fitness: None, ..wolf });
    let scene = |title, say: &str, wolf, panel| Scene {
        wolf,
        panel,
        ..Scene::new(Phase::Search, title, say)
    };
    let numbers = "Stage one searches for the lamps of the three clues that are left. Each way to place \
                   them has a number, and we leave out those that do not fit. So a wolf is one \
                   number from each list. Try choosing others.";
    let fitness = "How good is a wolf? The thesis charges 1 for a dark cell, 5 for a clashing lamp \
                   and 20 for a wrong clue. An orange ring costs 100: that cell is trapped, since no free \
                   cell is left to light it. How low can you get?";
    let map = format!(
        "There are only {possible_wolves} possible wolves, so we can lay them all out. Here is our \
         landscape again! Even the best leaves dark cells, which are for stage two. Choose a place \
         to see its wolf."
    );
    let introduction = [
        Scene {
            note: "What is dimmed has been settled already.".into(),
            ..scene("A wolf is a row of numbers", numbers, unscored, Panel::Numbers)
        },
        scene("Fitness is the height", fitness, wolf.clone(), Panel::Numbers),
        scene("The whole landscape", &map, wolf, Panel::Map),
    ];
    scenes.splice(first..=first, introduction);
}

#[cfg(test)]
mod tests {
    use lightup_core::Violation;

    use super::*;

    #[test]
    fn the_chapter_shows_the_steps_of_the_thesis_in_order() {
        let story = Primer::new().talk.story;
        let scenes = story.scenes.iter().filter(|scene| !scene.detail);
        let titles = scenes.map(|scene| &*scene.title).collect::<Vec<_>>().join("\n");
        let steps =
            ["Preprocessing", "whole landscape", "pull", "wraps", "candidate", "wins", "by thesis"];
        let positions = steps.map(|step| titles.find(step).expect(step));
        assert!(positions.is_sorted(), "{titles}");
    }

    #[test]
    fn the_map_has_a_wolf_for_each_combination_of_ways() {
        let Primer { ways, wolves, .. } = Primer::new();
        assert_eq!(ways.len(), 3, "a caption says that three clues are left");
        assert_eq!(wolves.len(), ways[0].len() * ways[1].len() * ways[2].len());
    }

    /// A dial counts some steps around a list of ways, to work out one number of a moving wolf. The
    /// next scene shows the wolf after its move.
    #[test]
    fn each_dial_lands_on_the_only_number_that_its_move_changes() {
        let story = Primer::new().talk.story;
        let scenes: Vec<&Scene> = story.scenes.iter().filter(|scene| !scene.detail).collect();
        let mut dials = Vec::new();
        for pair in scenes.windows(2) {
            let Panel::Dial { pulls: dial } = &pair[0].panel else { continue };
            let before = &pair[0].wolf.as_ref().unwrap().numbers;
            let after = &pair[1].wolf.as_ref().unwrap().numbers;
            let changed: Vec<_> = after.iter().filter(|number| !before.contains(number)).collect();
            let landed_on = &dial.ways[usize::from(dial.steps) % dial.ways.len()];
            assert_eq!(changed, [&(dial.at, landed_on.number)]);
            dials.push(dial);
        }
        assert_eq!(dials.len(), 2);
        let first_wraps_around = usize::from(dials[0].steps) >= dials[0].ways.len();
        assert!(first_wraps_around);
    }

    #[test]
    fn the_repaired_guess_has_no_fault_but_unlit_cells() {
        let board = generate(7, 7, Difficulty::Hard, BOARD_ID).unwrap();
        let lamps = repair::scenes(&board).pop().unwrap().wolf.unwrap().lamps;
        assert!(board.violations(&lamps).iter().all(|fault| matches!(fault, Violation::Unlit(_))));
    }
}
