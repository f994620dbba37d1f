//! Tests that a story is true to the search that it shows.
//!
//! A story is a list of scenes. A wolf is one guess, scoring it is an evaluation, and its fitness
//! counts its faults. The three best wolves of a pack are its leaders, and the best of them is
//! alpha. A wolf makes a choice of lamps (a `Decision`) for each clue or cell.

mod captions;

use lightup_core::trace::Move;
use lightup_core::{Cell, Difficulty, SOLVERS, Step, Violation, generate, practice_board, solve};

use super::*;
use crate::lesson::choose::lesson_settings;
use crate::lesson::snapshot::WolfMove;
use crate::lesson::{FaultMark, PickedSearch};

/// Returns boards and settings for every solver, chosen so that among these searches packs move,
/// restart and reach stage two.
fn varied_searches() -> Vec<(Board, SolveOptions)> {
    let mut searches = Vec::new();
    // Board 17 is included because it splits into several regions.
    for seed in [0, 1, 2, 3, 4, 5, 6, 17] {
        // The encircling step gets a larger board, since it solves a 10x10 before any wolf moves.
        let (step, side) =
            if seed == 2 || seed == 5 { (Step::Encircle, 16) } else { (Step::Discrete, 10) };
        let board = generate(side, side, Difficulty::Hard, seed).unwrap();
        for info in SOLVERS.iter() {
            let options = SolveOptions {
                solver: info.solver,
                seed,
                // One board is solved with preprocessing, and another without repair.
                preprocess: seed == 0,
                repair: seed != 1,
                population: Some(10),
                epochs: Some(4),
                budget: Some(300),
                step,
                ..SolveOptions::default()
            };
            searches.push((board.clone(), options));
        }
    }
    searches
}

/// Returns a 14x14 board with the settings that the lesson uses by default.
fn usual_search() -> (Board, SolveOptions) {
    (generate(14, 14, Difficulty::Hard, 16).unwrap(), lesson_settings(&SolveOptions::default()))
}

/// Returns searches such as a presenter would show: the usual one, a large board, a board with
/// several regions, a board with no answer, and a win of `thesis`.
fn demo_searches() -> Vec<(Board, SolveOptions)> {
    let (hard, usual) = usual_search();
    let large = generate(25, 25, Difficulty::Easy, 1).unwrap();
    let split = generate(10, 10, Difficulty::Hard, 17).unwrap();
    let unsolvable = hard.to_string().replacen('1', "2", 1).parse().unwrap();
    assert_eq!(solve(&unsolvable, &usual).status, Status::Unsolvable);

    let small = practice_board("7x7-normal".parse().unwrap(), 2).unwrap();
    let thesis = SolveOptions { solver: Solver::Thesis, ..SolveOptions::default() };
    let winning_thesis = PickedSearch::new(&small, &thesis).options;
    vec![
        (hard, usual.clone()),
        (large, usual.clone()),
        (split, usual.clone()),
        (unsolvable, usual),
        (small, winning_thesis),
    ]
}

/// Returns the number that follows `words` in `text`, or `None` if there is no such number.
fn number_after(text: &str, words: &str) -> Option<f64> {
    let (_, rest) = text.split_once(words)?;
    let word = rest.split(' ').next()?;
    word.trim_end_matches(['.', ',', ':']).replace(',', "").parse().ok()
}

#[test]
fn recording_a_story_does_not_change_the_solution_and_the_scenes_lead_to_it() {
    let mut titles = String::new();
    for (board, options) in varied_searches() {
        let (solution, story) = Story::of_solving(&board, &options, Depth::Full);
        let mut unrecorded = solve(&board, &options);
        unrecorded.elapsed = solution.elapsed;
        assert_eq!(solution, unrecorded);

        assert_eq!(story.scenes.last().unwrap().answer, solution.lamps);
        for moves in story.scenes.iter().flat_map(|scene| &scene.forced) {
            assert!(moves.lamps.iter().all(|lamp| solution.lamps.contains(lamp)));
        }
        assert!(story.scenes.is_sorted_by_key(|scene| scene.evaluations));
        titles.extend(story.scenes.into_iter().map(|scene| scene.title));
    }

    // The searches must be varied enough to produce each of these kinds of scene.
    for title in [
        "a new best",
        "erases around",
        "Another pack",
        "A candidate",
        "Stage two",
        "The repair",
        "leaders pull",
        "wraps around",
    ] {
        assert!(titles.contains(title), "{title}");
    }
}

#[test]
fn lamps_that_are_shown_as_copied_from_a_leader_are_that_leaders_lamps() {
    let mut discrete_copies = 0;
    let mut published_pulls = 0;
    for (board, options) in varied_searches() {
        let mut log = Log::new(&board);
        solve_traced(&board, &options, &mut log);
        let Some(search) = log.longest_search() else { continue };
        let describer = Describer {
            options: &options,
            board: &board,
            region: &search.cells,
            fixed: &[],
            depth: Depth::Full,
        };

        for wolf_move in search.epochs.iter().flat_map(|epoch| &epoch.moves) {
            let wolf = &wolf_move.wolf.candidate;
            let shown = describer.wolf(&wolf_move.wolf);
            // Every step draws a random number A, whose size is at most the `a` that is shown.
            let a = describer.a_to_show(&wolf_move.after);
            for (index, step) in wolf.moves.iter().enumerate() {
                match *step {
                    Move::Discrete { abs_a, .. } => {
                        assert!(abs_a <= a.unwrap());
                        let (_, copied_rank) = shown.sources[index];
                        assert_eq!(copied_rank.is_some(), abs_a < 1.0);
                        if let Some(rank) = copied_rank {
                            assert!(proposes_lamps_of_leader(wolf_move, rank, index));
                            discrete_copies += 1;
                        }
                    }
                    Move::Ring { leader, abs_a } => {
                        assert!(abs_a <= a.unwrap());
                        assert_clues_outside_rings_are_copied(&board, wolf_move, leader, abs_a);
                    }
                    Move::Published { pulls, to, .. } => {
                        for (rank, pull) in pulls.iter().enumerate() {
                            assert!(pull.big_a.abs() <= a.unwrap());
                            let has_leaders_number = pull.leader == f32::from(to);
                            let has_its_lamps = proposes_lamps_of_leader(wolf_move, rank, index);
                            assert_eq!(has_leaders_number, has_its_lamps);
                        }
                        published_pulls += 1;
                    }
                }
            }
        }
    }
    assert!(discrete_copies > 100 && published_pulls > 100, "too few moves were checked");
}

/// Returns whether the moved wolf's choice at `index` proposes the lamps that the leader of this
/// `rank` has for the same choice.
fn proposes_lamps_of_leader(wolf_move: &WolfMove, rank: usize, index: usize) -> bool {
    let leaders = &wolf_move.before.leaders;
    // If the pack has fewer than three leaders, its last leader fills the missing ranks.
    let leader = &leaders[rank.min(leaders.len() - 1)];
    let choice = &leader.candidate.decisions[index];
    let leaders_lamps = choice.held.as_ref().unwrap_or(&choice.proposed);
    wolf_move.wolf.candidate.decisions[index].proposed == *leaders_lamps
}

/// Checks that an encircling move keeps the leader's lamps at every clue that is more than 1 + 2|A|
/// cells away from all of the leader's faults.
fn assert_clues_outside_rings_are_copied(board: &Board, step: &WolfMove, rank: usize, abs_a: f32) {
    let faults = &step.before.leaders[rank].candidate.faults;
    for (index, choice) in step.wolf.candidate.decisions.iter().enumerate() {
        let is_in_a_ring = faults.iter().any(|(fault, _)| {
            let rows = fault.row.abs_diff(choice.at.row) as f32;
            let columns = fault.col.abs_diff(choice.at.col) as f32;
            rows.hypot(columns) <= 1.0 + 2.0 * abs_a
        });
        let is_clue = board.get(choice.at) != Some(Cell::White);
        if is_clue && !is_in_a_ring {
            assert!(proposes_lamps_of_leader(step, rank, index));
        }
    }
}

#[test]
fn a_brief_story_can_be_fitted_into_45_seconds() {
    for (board, options) in demo_searches() {
        let (_, mut story) = Story::of_solving(&board, &options, Depth::Brief);
        story.fit_into(45.0);
        let seconds: f32 = story.scenes.iter().map(|scene| scene.seconds).sum();
        assert!(seconds < 45.1, "{seconds}");
    }
}

/// Returns how much one marked fault adds to a wolf's fitness, with the default weights.
fn weight(mark: FaultMark, solver: Solver) -> f64 {
    match (solver, mark) {
        (Solver::Thesis, FaultMark::Clash) => 5.0,
        (Solver::Thesis, FaultMark::Unmet) => 20.0,
        (Solver::Thesis, FaultMark::Trap) => 100.0,
        _ => 1.0,
    }
}

#[test]
fn the_marks_of_a_wolf_add_up_to_its_fitness_and_agree_with_the_rule_checker() {
    let mut marks_seen = Vec::new();
    for (board, options) in [varied_searches(), demo_searches()].concat() {
        let (_, story) = Story::of_solving(&board, &options, Depth::Full);
        for wolf in &story.wolves {
            let sum: f64 = wolf.marks.iter().map(|&(_, mark)| weight(mark, options.solver)).sum();
            let fitness = wolf.fitness.unwrap();
            // A wolf that meets every clue has the fitness sum / (sum + 1), to two decimals.
            assert!(fitness == sum || (fitness - sum / (sum + 1.0)).abs() < 0.011, "{wolf:?}");

            let violations = board.violations(&[&story.fixed[..], &wolf.lamps].concat());
            for &(pos, mark) in &wolf.marks {
                let is_wrong_clue = violations.contains(&Violation::WrongClue(pos));
                match mark {
                    FaultMark::Unmet => assert!(is_wrong_clue),
                    // A blocking clue looks correct, so the wolf's text must explain its mark.
                    FaultMark::Blocking => {
                        assert!(!is_wrong_clue && wolf.account.contains("is met, but"))
                    }
                    _ => {}
                }
                marks_seen.push(mark);
            }
        }
    }
    for mark in [FaultMark::Unmet, FaultMark::Blocking, FaultMark::Stuck, FaultMark::Trap] {
        assert!(marks_seen.contains(&mark), "no wolf had the mark {mark:?}");
    }
}

#[test]
fn an_encircling_move_goes_from_the_leaders_lamps_to_the_wolfs_by_copy_erase_and_repair() {
    let (board, options) = usual_search();
    let (_, story) = Story::of_solving(&board, &options, Depth::Full);
    let mut erased_counts = Vec::new();
    for scenes in story.scenes.windows(3).filter(|scenes| scenes[0].title.contains("copies")) {
        let [copying, erasing, repairing] = scenes else { unreachable!() };
        let [copied, erased, repaired] =
            [copying, erasing, repairing].map(|scene| scene.wolf.as_ref().unwrap());

        // The first scene shows the lamps of the leader that the wolf follows.
        let leader = &story.packs[copying.pack.unwrap()].leaders[copying.follows[0]];
        assert_eq!(copied.lamps, story.wolves[leader.wolf].lamps);

        // The second starts from those lamps, only removes some, and says how many.
        assert_eq!(erasing.earlier_lamps.as_ref(), Some(&copied.lamps));
        assert!(erased.lamps.iter().all(|lamp| copied.lamps.contains(lamp)));
        let erased_count = copied.lamps.len() - erased.lamps.len();
        assert_eq!(number_after(&erasing.say, "takes away ").unwrap_or(0.0), erased_count as f64);
        erased_counts.push(erased_count);

        // The third starts from what is left, and highlights the lamps that the leader did not
        // have.
        assert_eq!(repairing.earlier_lamps.as_ref(), Some(&erased.lamps));
        let new: Vec<Pos> =
            repaired.lamps.iter().copied().filter(|lamp| !copied.lamps.contains(lamp)).collect();
        assert_eq!(repaired.changed, new);
    }
    assert!(erased_counts.contains(&0), "some move should erase nothing");
    assert!(erased_counts.iter().any(|&count| count > 1), "some move should erase several lamps");
}

#[test]
fn the_scene_before_the_answer_shows_the_last_epoch_or_the_winning_move() {
    let mut winning_moves = 0;
    for (board, options) in varied_searches() {
        let options = SolveOptions { budget: None, ..options };
        let (solution, story) = Story::of_solving(&board, &options, Depth::Full);
        let shown: Vec<_> = story.scenes.iter().filter(|scene| !scene.detail).collect();
        let [.., before_answer, answer] = shown[..] else { unreachable!() };
        let Some(pack) = before_answer.pack.map(|index| &story.packs[index]) else { continue };

        // `thesis` can also win without a winning wolf, by a last pass that adds missing lamps.
        let is_won_by_a_wolf = !solution.fell_back && !answer.say.contains("last pass");
        if solution.stop_reason == Some(StopReason::Epochs) {
            assert_eq!(pack.epoch, pack.epochs);
        } else if is_won_by_a_wolf {
            let alpha = &story.wolves[pack.leaders[0].wolf];
            assert_eq!(alpha.fitness, Some(0.0));
            // A wolf that wins in epoch 0, the random start, has no move to explain.
            if pack.epoch > 0 {
                assert_eq!(before_answer.tells.unwrap().evaluation, alpha.evaluation);
                winning_moves += 1;
            }
        }
    }
    assert!(winning_moves > 10, "only {winning_moves} searches were won by a move");
}
