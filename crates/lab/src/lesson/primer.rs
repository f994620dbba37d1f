//! The second chapter: the thesis's model on a board so small that every wolf fits on one map.

use std::collections::BTreeMap;

use lightup_core::trace::Way;
use lightup_core::{Difficulty, SolveOptions, Solver, generate};
use serde::Serialize;

use super::guesses::Guesses;
use super::scene::{Panel, Phase, Scene, Wolf};
use super::talk::Seed;
use super::wolf::Describe;
use super::{Depth, Story, Talk, repair};

/// With these, `thesis` improves in stage one and wins by a move in stage two. Each move that is
/// told changes just one number, and the first goes past the end of its list.
const BOARD_ID: u64 = 547;
const THESIS_SEED: u64 = 312_649;
/// Enough random wolves to meet every row of numbers on this board.
const ALL_WOLVES: usize = 3_000;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Primer {
    talk: Talk,
    /// The list of each coordinate in stage one.
    ways: Vec<Vec<Way>>,
    /// Each wolf that stage one can have, in order of their numbers.
    wolves: Vec<Wolf>,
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
        let (_, mut talk) = Talk::new(title, &board, &options, Seed::Given, Depth::Full);

        let Story { region, fixed, .. } = &talk.story;
        let describe =
            Describe { options: &options, board: &board, region, fixed, depth: Depth::Full };
        let crowd = SolveOptions { population: Some(ALL_WOLVES), ..options.clone() };
        let Guesses { wolves, ways } = Guesses::first(&board, &crowd, ALL_WOLVES);
        let mut by_numbers = BTreeMap::new();
        for scored in &wolves {
            let wolf = Wolf { name: "your wolf".into(), ..describe.wolf(scored) };
            by_numbers.insert(wolf.numbers.clone(), wolf);
        }
        let wolves: Vec<Wolf> = by_numbers.into_values().collect();

        put_on_the_map(&mut talk.story, wolves.len());
        let repair = Story { scenes: repair::scenes(&board), ..Story::default() };
        Self { talk, ways, wolves, repair }
    }
}

/// Introduces a wolf at more length than other stories do, and shows stage one on the map.
fn put_on_the_map(Story { scenes, packs, .. }: &mut Story, possible_wolves: usize) {
    scenes[0].title = "From the landscape to the board".into();
    scenes[0].say = "How can wolves solve Light Up? Let's follow the model of Vincent Kurniawan's \
                     thesis. It starts with preprocessing: before any wolf runs, we make the moves \
                     that are forced."
        .into();
    scenes[0].note =
        "We picked this board, and the seed of the random numbers, so that a small pack wins."
            .into();

    for scene in scenes.iter_mut() {
        let is_in_stage_one = scene.pack.is_some_and(|pack| packs[pack].stage == 0);
        if is_in_stage_one && matches!(scene.panel, Panel::Pack) {
            scene.panel = Panel::Map;
        }
    }

    let first = scenes.iter().position(|scene| scene.wolf.is_some()).expect("a wolf is shown");
    let wolf = scenes[first].wolf.clone();
    let unscored = wolf.clone().map(|wolf| Wolf { fitness: None, ..wolf });
    let scene = |title, say: &str, wolf, panel| Scene {
        wolf,
        panel,
        ..Scene::new(Phase::Hunt, title, say)
    };
    let numbers = "Stage one hunts for the lamps of the three clues that are left. Each way to place \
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
    fn it_has_each_step_of_the_thesis_and_every_possible_wolf() {
        let Primer { talk, ways, wolves, .. } = Primer::new();
        let scenes = talk.story.scenes.iter().filter(|scene| !scene.detail);
        let titles = scenes.map(|scene| &*scene.title).collect::<Vec<_>>().join("\n");
        let steps =
            ["Preprocessing", "whole landscape", "pull", "wraps", "candidate", "wins", "by thesis"];
        assert!(steps.map(|step| titles.find(step).expect(step)).is_sorted(), "{titles}");
        assert_eq!(ways.len(), 3, "a caption says so");
        assert_eq!(wolves.len(), ways.iter().map(Vec::len).product::<usize>());
    }

    #[test]
    fn each_worked_number_is_the_one_that_its_move_changes() {
        let story = Primer::new().talk.story;
        let scenes: Vec<&Scene> = story.scenes.iter().filter(|scene| !scene.detail).collect();
        let mut wraps = Vec::new();
        for pair in scenes.windows(2) {
            let Panel::Dial { pulls } = &pair[0].panel else { continue };
            let [before, after] = [0, 1].map(|at| &pair[at].wolf.as_ref().unwrap().numbers);
            let changed: Vec<_> = after.iter().filter(|number| !before.contains(number)).collect();
            let steps = usize::from(pulls.steps);
            assert_eq!(changed, [&(pulls.at, pulls.ways[steps % pulls.ways.len()].number)]);
            wraps.push(steps >= pulls.ways.len());
        }
        assert!(wraps.len() == 2 && wraps[0], "{wraps:?}");
    }

    #[test]
    fn the_repair_meets_every_clue() {
        let board = generate(7, 7, Difficulty::Hard, BOARD_ID).unwrap();
        let lamps = repair::scenes(&board).pop().unwrap().wolf.unwrap().lamps;
        assert!(board.violations(&lamps).iter().all(|fault| matches!(fault, Violation::Unlit(_))));
    }
}
