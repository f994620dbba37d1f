use lightup_core::trace::Move;
use lightup_core::{
    Cell, Difficulty, Evaluation, SOLVERS, Step, Violation, generate, practice_board, solve,
    solve_observed,
};

use super::*;
use crate::lesson::choose::lesson_settings;
use crate::lesson::{FaultMark, PickedRun};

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
fn watching_changes_nothing_and_the_scenes_end_on_the_answer() {
    let mut titles = String::new();
    for (board, options) in hunts() {
        let (solution, story) = Story::of_solving(&board, &options, Depth::Full);
        let mut unwatched = solve(&board, &options);
        unwatched.elapsed = solution.elapsed;
        assert_eq!(solution, unwatched);
        assert_eq!(story.scenes.last().unwrap().answer, solution.lamps);
        let mut forced = story.scenes.iter().flat_map(|it| &it.forced).flat_map(|it| &it.lamps);
        assert!(forced.all(|lamp| solution.lamps.contains(lamp)));
        assert!(story.scenes.is_sorted_by_key(|scene| scene.evaluations));
        titles.extend(story.scenes.into_iter().map(|scene| scene.title));
    }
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
fn what_is_shown_as_taken_from_a_leader_is_that_leaders_own() {
    let (mut discrete, mut encircled) = (0, 0);
    for (board, options) in hunts() {
        let mut log = Log::new(&board);
        solve_traced(&board, &options, &mut log);
        let Some(hunt) = log.main_hunt(false) else { continue };
        let describe = Describe {
            options: &options,
            board: &board,
            region: &hunt.cells,
            fixed: &[],
            depth: Depth::Full,
        };
        for step in hunt.epochs.iter().flat_map(|epoch| &epoch.moves) {
            let wolf = &step.wolf;
            let leaders = &step.before.leaders;
            let own = |rank: usize, index: usize| {
                let decision = &leaders[rank.min(leaders.len() - 1)].candidate.decisions[index];
                decision.held.as_ref().unwrap_or(&decision.proposed)
            };
            let (shown, a) = (describe.wolf(wolf), describe.a(&step.after));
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

/// The usual hunt, `thesis`, a 25x25, a board that falls into regions and one with no answer.
fn showpieces() -> Vec<(Board, SolveOptions)> {
    let usual = lesson_settings(&SolveOptions::default());
    let thesis = SolveOptions { solver: Solver::Thesis, ..SolveOptions::default() };
    let won = practice_board("7x7-normal".parse().unwrap(), 2).unwrap();
    let thesis = PickedRun::new(&won, &thesis).options;
    let hard = generate(14, 14, Difficulty::Hard, 16).unwrap();
    let unsolvable = hard.to_string().replacen('1', "2", 1).parse().unwrap();
    assert_eq!(solve(&unsolvable, &usual).status, Status::Unsolvable);
    let large = generate(25, 25, Difficulty::Easy, 1).unwrap();
    let split = generate(10, 10, Difficulty::Hard, 17).unwrap();
    let others = [hard, large, split, unsolvable].map(|board| (board, usual.clone()));
    others.into_iter().chain([(won, thesis)]).collect()
}

/// The number that follows `words` in `text`.
fn number_after(text: &str, words: &str) -> Option<f64> {
    let word = text.split_once(words)?.1.split(' ').next()?;
    word.trim_end_matches(['.', ',', ':']).replace(',', "").parse().ok()
}

#[test]
fn each_figure_of_a_caption_comes_from_the_run() {
    let mut checked = std::collections::BTreeSet::new();
    for ((board, options), depth) in
        showpieces().iter().flat_map(|it| [(it, Depth::Full), (it, Depth::Brief)])
    {
        // The fitness of each evaluation, and that of the best in its population so far.
        let mut scores: Vec<(f64, f64)> = Vec::new();
        let solution = solve_observed(board, options, &mut |scored: &Evaluation<'_>| {
            let best = scores.last().filter(|_| scored.epoch + scored.member > 0);
            scores.push((
                scored.fitness,
                best.map_or(scored.fitness, |best| best.1.min(scored.fitness)),
            ));
        });
        let (_, mut story) = Story::of_solving(board, options, depth);
        let first = story.scenes.iter().find_map(|scene| scene.wolf.as_ref()).unwrap();
        let earlier = first.evaluation - 1;
        for scene in &story.scenes {
            let mut check = |text: &str, words: &'static str, expected: &dyn Fn() -> f64| {
                if let Some(number) = number_after(text, words) {
                    assert_eq!(number, expected(), "{text}");
                    checked.insert(words);
                }
            };
            let wolf = || scene.wolf.as_ref().unwrap();
            let own = || scores[wolf().evaluation as usize - 1].0;
            let best = || scores[(earlier + scene.evaluations) as usize - 1].1;
            let account = scene.wolf.as_ref().map_or("", |wolf| &wolf.account);
            check(account, "Fitness ", &own);
            check(&scene.say, "Its fitness is now ", &own);
            check(&scene.say, "is still ", &best);
            check(&scene.say, "A pack of ", &|| options.population() as f64);
            check(&scene.say, "the answer in ", &|| solution.evaluations as f64);
            check(&scene.say, "shown took ", &|| story.curve.len() as f64);
            check(&scene.say, "parts took ", &|| (scores.len() - story.curve.len()) as f64);
            if scene.title.ends_with("a new best") {
                check(&scene.say, " to ", &best);
                assert_eq!(own(), best(), "the board is that of the new best");
            }
        }
        assert_eq!(
            story.scenes.last().unwrap().title == "Unsolvable",
            solution.status == Status::Unsolvable
        );
        story.fit_into(45.0);
        let seconds: f32 = story.scenes.iter().map(|scene| scene.seconds).sum();
        assert!(depth == Depth::Full || seconds < 45.1, "{seconds}");
    }
    assert_eq!(checked.len(), 8, "{checked:?}");
}

#[test]
fn the_marks_of_a_wolf_add_up_to_its_fitness_and_each_has_its_reason() {
    let mut kinds = Vec::new();
    for (board, options) in hunts().chain(showpieces()) {
        let (_, story) = Story::of_solving(&board, &options, Depth::Full);
        for wolf in &story.wolves {
            let weight = |&(_, mark): &(Pos, FaultMark)| match mark {
                _ if options.solver != Solver::Thesis => 1.0,
                FaultMark::Clash => 5.0,
                FaultMark::Unmet => 20.0,
                FaultMark::Trap => 100.0,
                _ => 1.0,
            };
            let sum: f64 = wolf.marks.iter().map(weight).sum();
            let fitness = wolf.fitness.unwrap();
            // A wolf that meets every clue has a share below 1.
            assert!(fitness == sum || (fitness - sum / (sum + 1.0)).abs() < 0.011, "{wolf:?}");

            let violations = board.violations(&[&story.fixed[..], &wolf.lamps].concat());
            for &(pos, mark) in &wolf.marks {
                let is_wrong = violations.contains(&Violation::WrongClue(pos));
                match mark {
                    FaultMark::Unmet => assert!(is_wrong),
                    FaultMark::Blocking => {
                        assert!(!is_wrong && wolf.account.contains("is met, but"))
                    }
                    _ => {}
                }
                kinds.push(mark);
            }
        }
    }
    for kind in [FaultMark::Unmet, FaultMark::Blocking, FaultMark::Stuck, FaultMark::Trap] {
        assert!(kinds.contains(&kind), "{kind:?}");
    }
}

#[test]
fn an_encircling_move_goes_from_the_leaders_lamps_to_the_wolfs_by_copy_erase_and_repair() {
    let (board, options) = showpieces().remove(0);
    let (_, story) = Story::of_solving(&board, &options, Depth::Full);
    let mut erased_counts = Vec::new();
    for scenes in story.scenes.windows(3).filter(|scenes| scenes[0].title.contains("copies")) {
        let [copy, erase, repair] = [0, 1, 2].map(|at| scenes[at].wolf.as_ref().unwrap());
        let leader = &story.packs[scenes[0].pack.unwrap()].leaders[scenes[0].follows[0]];
        assert_eq!(copy.lamps, story.wolves[leader.wolf].lamps);
        assert_eq!(scenes[1].earlier_lamps.as_ref(), Some(&copy.lamps));
        assert!(erase.lamps.iter().all(|lamp| copy.lamps.contains(lamp)));
        assert_eq!(scenes[2].earlier_lamps.as_ref(), Some(&erase.lamps));
        let new: Vec<Pos> =
            repair.lamps.iter().copied().filter(|it| !copy.lamps.contains(it)).collect();
        assert_eq!(repair.changed, new);
        let erased = copy.lamps.len() - erase.lamps.len();
        assert_eq!(number_after(&scenes[1].say, "takes away ").unwrap_or(0.0), erased as f64);
        erased_counts.push(erased);
    }
    assert!(erased_counts.contains(&0) && erased_counts.iter().any(|&erased| erased > 1));
}

#[test]
fn no_caption_promises_an_answer_that_is_none() {
    let words = |board: &Board, options| -> String {
        let (_, story) = Story::of_solving(board, &options, Depth::Brief);
        story.scenes.into_iter().map(|scene| scene.say).collect()
    };
    let alone = SolveOptions { fallback: false, ..SolveOptions::default() };
    let contradiction = words(&".0.".parse().unwrap(), alone.clone());
    assert!(contradiction.ends_with("lead to a contradiction."), "{contradiction}");
    let weights = [5.0, 20.0, 0.0, 100.0, 100.0, 100.0];
    let blind = SolveOptions { solver: Solver::Thesis, weights, ..alone };
    let lost = words(&generate(10, 10, Difficulty::Hard, 1).unwrap(), blind);
    assert!(lost.contains("gave up") && !lost.contains("has the answer"), "{lost}");
}

#[test]
fn advice_names_what_stopped_the_hunt() {
    let board = generate(14, 14, Difficulty::Hard, 1).unwrap();
    let advice =
        |options| Story::of_solving(&board, &options, Depth::Full).1.scenes.pop().unwrap().note;
    let short = SolveOptions { preprocess: false, epochs: Some(2), ..SolveOptions::default() };
    let thesis = advice(SolveOptions { solver: Solver::Thesis, ..short.clone() });
    assert!(thesis.contains("epochs") && !thesis.contains("--budget"), "{thesis}");
    assert!(advice(SolveOptions { budget: Some(1), ..short }).contains("--budget"));
}

#[test]
fn a_hunt_ends_on_its_last_pack_and_tells_the_move_that_wins() {
    let mut told = 0;
    for (board, options) in hunts() {
        let (solution, story) =
            Story::of_solving(&board, &SolveOptions { budget: None, ..options }, Depth::Full);
        let shown: Vec<_> = story.scenes.iter().filter(|scene| !scene.detail).collect();
        let [.., before, last] = shown[..] else { unreachable!() };
        let Some(pack) = before.pack.map(|index| &story.packs[index]) else { continue };
        if solution.stop_reason == Some(StopReason::Epochs) {
            assert_eq!(pack.epoch, pack.epochs);
        } else if !solution.fell_back && !last.say.contains("last pass") {
            let alpha = &story.wolves[pack.leaders[0].wolf];
            assert_eq!(alpha.fitness, Some(0.0));
            assert!(pack.epoch == 0 || before.tells.unwrap().evaluation == alpha.evaluation);
            told += usize::from(pack.epoch > 0);
        }
    }
    assert!(told > 10);
}
