use lightup_core::trace::Move;
use lightup_core::{Cell, Difficulty, SOLVERS, Step, generate, solve};

use super::*;
use crate::lesson::FaultMark;

/// Boards, each with settings under which packs move, restart and reach stage two.
fn hunts() -> impl Iterator<Item = (Board, SolveOptions)> {
    // Board 17 falls into regions.
    (0..7).chain([17]).flat_map(|seed| {
        // Encircling wolves solve a smaller board before they move.
        let (step, side) =
            if seed == 2 || seed == 5 { (Step::Encircle, 16) } else { (Step::Discrete, 10) };
        let board = generate(side, side, Difficulty::Hard, seed).unwrap();
        SOLVERS.iter().map(move |info| {
            let options = SolveOptions {
                solver: info.solver,
                seed,
                preprocess: seed == 0,
                repair: seed != 1,
                population: Some(10),
                epochs: Some(4),
                budget: Some(300),
                step,
                ..SolveOptions::default()
            };
            (board.clone(), options)
        })
    })
}

#[test]
fn watching_changes_nothing_and_the_scenes_add_up_to_the_answer() {
    let mut titles = String::new();
    for (board, options) in hunts() {
        let (solution, story) = Story::of_solving(&board, &options);
        let mut unwatched = solve(&board, &options);
        unwatched.elapsed = solution.elapsed;
        assert_eq!(solution, unwatched);
        let mut lamps: Vec<Pos> = story.scenes.iter().flat_map(|it| it.lamps.clone()).collect();
        lamps.sort();
        assert_eq!(lamps, solution.lamps);
        assert!(story.scenes.is_sorted_by_key(|scene| scene.evaluations));
        titles.extend(story.scenes.into_iter().map(|scene| scene.title));
    }
    for title in [
        "a new best",
        "A ring around",
        "Restart 1",
        "Region ",
        "Stage two",
        "The repair",
        "leaders pull",
    ] {
        assert!(titles.contains(title), "{title}");
    }
}

#[test]
fn what_is_shown_as_taken_from_a_leader_is_that_leaders_own() {
    let (mut discrete, mut encircled) = (0, 0);
    for (board, options) in hunts() {
        let mut log = Log::new(&board);
        solve_traced(&board, &options, &mut log);
        for step in log.epochs.iter().flat_map(|epoch| &epoch.moves) {
            let wolf = &step.wolf;
            let leaders = &step.before.leaders;
            let own = |rank: usize, index: usize| {
                let decision = &leaders[rank.min(leaders.len() - 1)].candidate.decisions[index];
                decision.held.as_ref().unwrap_or(&decision.proposed)
            };
            let (shown, a) = (Describe(&options).wolf(wolf), Describe(&options).a(&step.after));
            for (index, made) in wolf.candidate.moves.iter().enumerate() {
                let proposed = &wolf.candidate.decisions[index].proposed;
                match *made {
                    Move::Discrete { abs_a, .. } => {
                        let (_, source) = shown.sources[index];
                        assert!(abs_a <= a.unwrap() && source.is_some() == (abs_a < 1.0));
                        assert!(source.is_none_or(|rank| own(rank, index) == proposed));
                        discrete += usize::from(source.is_some());
                    }
                    Move::Ring { leader, abs_a } => {
                        let faults = &leaders[leader].candidate.faults;
                        for (index, decision) in wolf.candidate.decisions.iter().enumerate() {
                            let is_inside = faults.iter().any(|(fault, _)| {
                                let down = fault.row.abs_diff(decision.at.row) as f32;
                                down.hypot(fault.col.abs_diff(decision.at.col) as f32)
                                    <= 1.0 + 2.0 * abs_a
                            });
                            let is_clue = board.get(decision.at) != Some(Cell::White);
                            assert!(
                                is_inside || !is_clue || *own(leader, index) == decision.proposed
                            );
                        }
                        assert!(abs_a <= a.unwrap());
                    }
                    Move::Published { pulls, to, .. } => {
                        for (rank, pull) in pulls.iter().enumerate() {
                            assert!(pull.big_a.abs() <= a.unwrap());
                            assert_eq!(pull.leader == f32::from(to), own(rank, index) == proposed);
                        }
                        encircled += 1;
                    }
                }
            }
        }
    }
    assert!(discrete > 100 && encircled > 100);
}

#[test]
fn each_fitness_is_what_its_marks_count() {
    for (board, options) in hunts() {
        let (_, story) = Story::of_solving(&board, &options);
        for wolf in story.packs.iter().flat_map(|pack| pack.leaders.iter().chain(&pack.wolves)) {
            let (fitness, marks) = (wolf.fitness.unwrap(), wolf.marks.len() as f64);
            let weight = |(_, mark): &(Pos, FaultMark)| match mark {
                FaultMark::Clash => 5.0,
                FaultMark::Unmet => 20.0,
                FaultMark::Trap => 100.0,
                _ => 1.0,
            };
            let counted = match options.solver {
                Solver::Thesis => wolf.marks.iter().map(weight).sum(),
                _ if fitness < 1.0 => marks / (marks + 1.0),
                _ => marks,
            };
            assert!((fitness - counted).abs() <= 0.01, "{fitness} is not {counted}");
        }
    }
}

#[test]
fn advice_names_what_stopped_the_hunt() {
    let board = generate(14, 14, Difficulty::Hard, 1).unwrap();
    let advice = |options| Story::of_solving(&board, &options).1.scenes.pop().unwrap().note;
    let short = SolveOptions { preprocess: false, epochs: Some(2), ..SolveOptions::default() };
    let thesis = advice(SolveOptions { solver: Solver::Thesis, ..short.clone() });
    assert!(thesis.contains("--epochs") && !thesis.contains("--budget"), "{thesis}");
    assert!(advice(SolveOptions { budget: Some(1), ..short }).contains("--budget"));
}

#[test]
fn a_story_ends_on_its_last_pack_and_tells_the_move_that_wins() {
    let mut told = 0;
    for (board, options) in hunts() {
        let (solution, story) =
            Story::of_solving(&board, &SolveOptions { budget: None, ..options });
        let shown: Vec<_> = story.scenes.iter().filter(|scene| !scene.detail).collect();
        let [.., before, last] = shown[..] else { unreachable!() };
        let Some(pack) = last.pack.map(|index| &story.packs[index]) else { continue };
        if solution.stop_reason == Some(StopReason::Epochs) {
            assert_eq!(pack.epoch, pack.epochs);
        } else if !solution.fell_back && !last.say.contains("last pass") {
            assert_eq!(pack.leaders[0].fitness, Some(0.0));
            assert!(pack.epoch == 0 || before.tells == Some(solution.evaluations));
            told += usize::from(pack.epoch > 0);
        }
    }
    assert!(told > 10);
}
