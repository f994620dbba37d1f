//! The solvers, held against a SAT solver and the plain rule checker.

mod sat;

use lightup_core::{
    Board, Cell, Context, Coordinate, Difficulty, Evaluation, Optimizer, Pos, Solution,
    SolveOptions, SolvedBy, Solver, Status, Step, StopReason, generate, solve,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

fn solvers() -> impl Iterator<Item = Solver> {
    lightup_core::SOLVERS.iter().map(|info| info.solver)
}

fn solve_with(board: &Board, solver: Solver, change: impl FnOnce(&mut SolveOptions)) -> Solution {
    let mut options = SolveOptions { solver, ..SolveOptions::default() };
    change(&mut options);
    solve(board, &options)
}

/// Random walls, with clues taken from random lamps, and then `lies` clues changed by one.
fn random_board(
    width: usize,
    height: usize,
    walls: f64,
    clues: f64,
    lies: usize,
    seed: u64,
) -> Board {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let is_wall: Vec<bool> = (0..width * height).map(|_| rng.random_bool(walls)).collect();
    let rays = |index: usize| {
        [(0, 1), (1, 0), (0, -1), (-1, 0)].map(|(down, right): (isize, isize)| {
            let is_wall = &is_wall;
            (1..).map_while(move |n| {
                let row = (index / width).checked_add_signed(down * n).filter(|&it| it < height)?;
                let col = (index % width).checked_add_signed(right * n).filter(|&it| it < width)?;
                Some(row * width + col).filter(|&at| !is_wall[at])
            })
        })
    };
    let mut order: Vec<usize> = (0..is_wall.len()).collect();
    order.shuffle(&mut rng);
    let mut is_lamp = vec![false; order.len()];
    let mut cells = vec![Cell::White; order.len()];
    for &index in order.iter().filter(|&&index| !is_wall[index]) {
        is_lamp[index] = !rays(index).into_iter().flatten().any(|at| is_lamp[at]);
    }
    for (nth, &index) in order.iter().filter(|&&index| is_wall[index]).enumerate() {
        let beside = rays(index).into_iter().filter_map(|mut ray| ray.next());
        let lamps = beside.filter(|&at| is_lamp[at]).count() as u8;
        cells[index] = if nth < lies {
            Cell::Clue(if lamps == 0 { 1 } else { lamps - 1 })
        } else if rng.random_bool(clues) {
            Cell::Clue(lamps)
        } else {
            Cell::Wall
        };
    }
    Board::new(width, height, cells).unwrap()
}

fn boards(longest: usize) -> impl Strategy<Value = Board> {
    (1..=longest, 1..=longest, 0.05..0.45, 0.2..=1.0, 0..4_usize, any::<u64>()).prop_map(
        |(width, height, walls, clues, lies, seed)| {
            random_board(width, height, walls, clues, lies, seed)
        },
    )
}

/// Checks everything that a solution with `unique` claims.
fn assert_true(board: &Board, solution: &Solution) {
    let (id, solutions) = (board.game_id(), sat::solutions(board, 2));
    if solutions == 0 {
        assert_eq!((solution.status, solution.solved_by), (Status::Unsolvable, None), "{id}");
        return;
    }
    assert_eq!(solution.status, Status::Solved, "{id}");
    assert_eq!(board.check(&solution.lamps), Ok(()), "{id}");
    assert!(solution.lamps.is_sorted_by(|a, b| a < b), "{id}");
    assert_eq!(solution.unique, Some(solutions == 1), "{id}");
    if let Some(second) = &solution.second {
        assert_eq!(board.check(second), Ok(()), "{id}");
        assert_ne!(second, &solution.lamps, "{id}");
    }
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_solver_agrees_with_the_oracle(board in boards(12), preprocess: bool, seed: u64) {
        for solver in solvers() {
            let solution = solve_with(&board, solver, |it| {
                (it.unique, it.preprocess, it.seed) = (true, preprocess, seed);
                (it.population, it.epochs, it.budget) = (Some(10), Some(5), Some(300));
            });
            assert_true(&board, &solution);
        }
    }

    #[test]
    fn the_encircling_step_agrees_with_the_oracle(board in boards(12), preprocess: bool, seed: u64) {
        for solver in [Solver::Gwo, Solver::Ga, Solver::Anneal] {
            let solution = solve_with(&board, solver, |options| {
                options.step = Step::Encircle;
                options.unique = true;
                options.preprocess = preprocess;
                options.seed = seed;
                options.budget = Some(300);
            });
            assert_true(&board, &solution);
        }
    }

    #[test]
    fn exact_agrees_with_the_oracle_on_larger_boards(board in boards(26)) {
        assert_true(&board, &solve_with(&board, Solver::Exact, |it| it.unique = true));
    }

    #[test]
    fn wolves_alone_solve_or_give_up(board in boards(8), preprocess: bool, thesis: bool) {
        let solver = if thesis { Solver::Thesis } else { Solver::Gwo };
        let solution = solve_with(&board, solver, |it| {
            (it.fallback, it.preprocess) = (false, preprocess);
            (it.population, it.epochs, it.budget) = (Some(10), Some(5), Some(300));
        });
        prop_assert!(!solution.fell_back && solution.solved_by != Some(SolvedBy::Exact));
        match solution.status {
            Status::Solved => prop_assert_eq!(board.check(&solution.lamps), Ok(())),
            status => prop_assert_eq!((status, solution.lamps), (Status::GaveUp, vec![])),
        }
    }
}

#[test]
fn says_who_solved_it() {
    let easy = generate(10, 10, Difficulty::Easy, 1).unwrap();
    let hard = generate(25, 25, Difficulty::Hard, 1).unwrap();
    let by = |solution: Solution| (solution.solved_by, solution.fell_back);
    for solver in solvers() {
        assert_eq!(by(solve_with(&easy, solver, |_| {})), (Some(SolvedBy::Rules), false));
    }
    assert_eq!(by(solve_with(&hard, Solver::Gwo, |_| {})), (Some(SolvedBy::Gwo), false));
    assert_eq!(by(solve_with(&hard, Solver::Exact, |_| {})), (Some(SolvedBy::Exact), false));
    let starved = solve_with(&hard, Solver::Thesis, |it| it.budget = Some(7));
    assert_eq!(starved.evaluations, 7);
    assert_eq!(by(starved), (Some(SolvedBy::Exact), true));
}

#[test]
fn the_wolves_need_no_fallback_on_hard_boards() {
    for (side, preprocess) in [(10, false), (25, true), (50, true)] {
        for seed in 0..10 {
            let board = generate(side, side, Difficulty::Hard, seed).unwrap();
            let solution = solve_with(&board, Solver::Gwo, |it| it.preprocess = preprocess);
            assert_eq!(solution.solved_by, Some(SolvedBy::Gwo), "{}", board.game_id());
        }
    }
}

#[test]
fn the_thesis_pack_solves_small_boards_in_both_modes() {
    for (difficulty, preprocess) in [(Difficulty::Normal, true), (Difficulty::Easy, false)] {
        let solved = (0..10).filter(|&seed| {
            let board = generate(7, 7, difficulty, seed).unwrap();
            let solution = solve_with(&board, Solver::Thesis, |it| {
                (it.preprocess, it.epochs) = (preprocess, Some(20));
            });
            solution.solved_by == Some(SolvedBy::Thesis)
        });
        assert!(solved.count() >= 3);
    }
}

#[test]
fn a_seed_repeats_its_hunt_and_other_seeds_differ() {
    let board = generate(14, 14, Difficulty::Hard, 2).unwrap();
    let effort = |seed| {
        solve_with(&board, Solver::Gwo, |it| (it.seed, it.preprocess) = (seed, false)).evaluations
    };
    assert_eq!(effort(1), effort(1));
    assert!((2..6).any(|seed| effort(seed) != effort(1)));
}

#[test]
fn points_at_a_contradiction() {
    let board: Board = "3x2:a4d".parse().unwrap();
    let solution = solve(&board, &SolveOptions::default());
    assert_eq!(solution.status, Status::Unsolvable);
    assert_eq!(solution.contradiction, Some(Pos { row: 0, col: 1 }));
}

#[test]
fn survives_any_options() {
    let board = generate(7, 7, Difficulty::Hard, 3).unwrap();
    let changes: [fn(&mut SolveOptions); 7] = [
        |it| (it.population, it.epochs) = (Some(0), Some(0)),
        |it| (it.population, it.epochs) = (Some(usize::MAX), Some(usize::MAX)),
        |it| it.budget = Some(0),
        |it| it.rank = f64::NAN,
        |it| it.rank = f64::INFINITY,
        |it| it.weights = [0.0; 6],
        |it| it.weights = [f64::NAN, -1.0, f64::INFINITY, 0.0, 0.0, f64::NEG_INFINITY],
    ];
    for solver in solvers() {
        for change in changes {
            let solution = solve_with(&board, solver, |it| {
                (it.population, it.epochs, it.budget) = (Some(10), Some(5), Some(500));
                change(it);
            });
            assert_eq!(board.check(&solution.lamps), Ok(()));
        }
    }
}

#[test]
fn exact_escapes_an_unlucky_choice_in_a_wide_room() {
    let board: Board = "24x18:zwBzr2p0zzzzzt1zzzzzzm".parse().unwrap();
    let solution = solve_with(&board, Solver::Exact, |it| it.unique = true);
    assert_eq!(board.check(&solution.lamps), Ok(()));
    assert_eq!(board.check(&solution.second.unwrap()), Ok(()));
}

#[test]
fn handles_the_largest_boards() {
    let side = Board::MAX_SIDE;
    let all = |cell| Board::new(side, side, vec![cell; side * side]).unwrap();
    for board in [all(Cell::White), all(Cell::Clue(0)), random_board(side, side, 0.35, 0.3, 0, 1)] {
        for solver in [Solver::Gwo, Solver::Exact] {
            let solution = solve_with(&board, solver, |it| it.budget = Some(3));
            assert_eq!(board.check(&solution.lamps), Ok(()));
        }
    }
}

#[test]
fn says_why_a_search_stopped() {
    let hard = generate(25, 25, Difficulty::Hard, 1).unwrap();
    let reason = |board: &Board, solver, budget| {
        let change = |it: &mut SolveOptions| (it.budget, it.epochs) = (budget, Some(2));
        solve_with(board, solver, change).stop_reason
    };
    assert_eq!(reason(&hard, Solver::Gwo, None), None);
    assert_eq!(reason(&hard, Solver::Gwo, Some(0)), Some(StopReason::Budget));
    assert_eq!(reason(&hard, Solver::Thesis, None), Some(StopReason::Epochs));
    let impossible = "3x3:b1a1a1b".parse().unwrap();
    assert_eq!(reason(&impossible, Solver::Gwo, None), Some(StopReason::Contradiction));
}

#[test]
fn a_custom_optimizer_is_named_and_may_propose_any_numbers() {
    struct Wild;
    impl Optimizer for Wild {
        fn propose(&mut self, position: &mut [Coordinate], context: &mut Context<'_>) {
            position.fill_with(|| context.random_coordinate());
            let odd = [f32::NAN, f32::INFINITY, -3.0, 1.0][context.epoch % 4];
            position[0] = Coordinate { pick: odd, turn: odd };
        }

        fn tell(&mut self, _: &[Coordinate], _: f64, _: &mut Context<'_>) {}
    }
    let board = generate(10, 10, Difficulty::Hard, 776).unwrap();
    let (mut options, mut seen) = (SolveOptions::default(), 0);
    options.preprocess = false;
    let solution =
        lightup_core::solve_with(&board, &options, || Wild, &mut |_: &Evaluation<'_>| seen += 1);
    assert_eq!((solution.solved_by, solution.evaluations), (Some(SolvedBy::Custom), seen));
    assert!(seen > 12 && board.check(&solution.lamps).is_ok());
}

#[test]
fn each_rival_beats_random_where_learning_must_help() {
    let boards: Vec<_> =
        (0..12).map(|seed| generate(25, 25, Difficulty::Easy, seed).unwrap()).collect();
    let solved = |solver: Solver| {
        let solutions = boards.iter().map(|board| {
            solve_with(board, solver, |it| {
                (it.preprocess, it.fallback, it.budget) = (false, false, Some(500));
            })
        });
        let names = solutions.filter_map(|solution| solution.solved_by);
        names.filter(|name| name.to_string() == solver.to_string()).count()
    };
    let random = solved(Solver::Random);
    let others = [Solver::Thesis, Solver::Exact, Solver::Random];
    for rival in solvers().filter(|solver| !others.contains(solver)) {
        assert!(solved(rival) >= random + 4, "{rival} {}, random {random}", solved(rival));
    }
}

#[test]
fn a_search_does_not_spend_its_budget_on_a_board_that_is_plainly_unsolvable() {
    let solve = |board: &Board, fallback| {
        solve_with(board, Solver::Gwo, |it| {
            (it.preprocess, it.fallback, it.budget) = (false, fallback, Some(1_000));
        })
    };
    let mut boards = (0..100).map(|seed| random_board(10, 10, 0.2, 1.0, 1, seed));
    let board = boards
        .find(|it| {
            solve(it, true).status == Status::Unsolvable && solve(it, false).evaluations >= 1_000
        })
        .unwrap();
    let solution = solve(&board, true);
    assert_eq!((solution.status, solution.evaluations), (Status::Unsolvable, 200));
}

#[test]
fn encircling_wolves_win_large_boards_alone_in_a_fraction_of_the_evaluations() {
    let [discrete, encircle] = [Step::Discrete, Step::Encircle].map(|step| {
        let solutions = (0..6).map(|seed| {
            solve_with(&generate(25, 25, Difficulty::Hard, seed).unwrap(), Solver::Gwo, |options| {
                options.step = step;
                options.preprocess = false;
                options.budget = Some(1_000);
            })
        });
        solutions.collect::<Vec<_>>()
    });
    assert!(encircle.iter().all(|solution| solution.solved_by == Some(SolvedBy::Gwo)));
    let total = |solutions: &[Solution]| solutions.iter().map(|one| one.evaluations).sum::<u64>();
    assert!(4 * total(&encircle) < total(&discrete));
}

#[test]
fn a_custom_optimizer_is_told_where_each_position_failed() {
    struct Watcher<'a>(&'a Board, &'a std::cell::Cell<usize>);
    impl Optimizer for Watcher<'_> {
        fn propose(&mut self, position: &mut [Coordinate], context: &mut Context<'_>) {
            position.fill_with(|| context.random_coordinate());
        }

        fn tell(&mut self, position: &[Coordinate], fitness: f64, context: &mut Context<'_>) {
            assert_eq!(context.places().len(), position.len());
            assert_eq!(context.faults().len(), fitness as usize);
            for &index in context.faults() {
                assert_ne!(self.0.get(context.places()[index]), Some(Cell::Wall));
                self.1.set(self.1.get() + 1);
            }
        }
    }
    let board = generate(14, 14, Difficulty::Hard, 1).unwrap();
    for step in [Step::Discrete, Step::Encircle] {
        let faults = std::cell::Cell::new(0);
        let options =
            SolveOptions { step, preprocess: false, budget: Some(100), ..Default::default() };
        lightup_core::solve_with(&board, &options, || Watcher(&board, &faults), &mut ());
        assert!(faults.get() > 10);
    }
}
