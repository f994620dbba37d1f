//! A program that uses every public item of release 0.1.0, with its types spelled out.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::ValueEnum;
use lightup_bot::{
    Board, BoardError, Browser, Cell, Difficulty, GenerateError, Level, LevelError, Outcome,
    ParseError, PlayError, PlayOptions, Pos, Record, Site, Solution, SolveOptions, SolvedBy,
    Solver, Status, Timings, Violation, generate, play, solve,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use url::Url;

/// Compiles only if each type has the traits.
macro_rules! assert_traits {
    ([$($bound:tt)+]: $($type:ty),+) => {
        const _: () = {
            const fn has<T: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + $($bound)+>() {}
            $(has::<$type>();)+
        };
    };
}
pub(crate) use assert_traits;

assert_traits!([Copy + Eq]: Browser, Outcome, Solver, Status, Violation);
assert_traits!([Copy + Eq + Hash]: Cell);
assert_traits!([Copy + Ord + Hash + Display]: Difficulty, Level, Pos);
assert_traits!([Copy + Ord + Display]: SolvedBy);
assert_traits!([Copy]: Timings);
assert_traits!([Clone]: PlayOptions);
assert_traits!([Clone + PartialEq]: Record, Solution, SolveOptions, Timings);
assert_traits!([Clone + Eq]: Site);
assert_traits!([Clone + Eq + Hash + Display]: Board);
assert_traits!([Display]: Browser, Outcome);
assert_traits!([Default]: Outcome, Record, Site, SolveOptions, Solver, Timings);
assert_traits!([Serialize]: Solver, Status);
assert_traits!([Serialize + DeserializeOwned]: Outcome, Pos, Record, SolvedBy, Timings);
assert_traits!([ValueEnum]: Browser, Difficulty, Solver);
assert_traits!([Error + 'static]: PlayError);
assert_traits!([Error + Clone + Eq]: BoardError, GenerateError, LevelError, ParseError, Violation);

const _: fn() -> ExitCode = lightup_bot::cli::main;

#[test]
fn boards() {
    let board: Board = Board::new(3, 1, vec![Cell::White, Cell::Clue(1), Cell::Wall]).unwrap();
    let pos: Pos = Pos::from([0, 1]);
    assert_eq!((board.width(), board.height(), Board::MAX_SIDE), (3, 1, 500_usize));
    assert_eq!(<[usize; 2]>::from(Pos { row: 0, col: 1 }), [pos.row, pos.col]);
    assert_eq!(board.get(pos), Some(board.cells()[1]));
    assert_eq!((board.game_id(), board.to_string()), ("3x1:a1B".into(), ".1#\n".into()));
    assert_eq!(board.game_id().parse::<Board>(), Ok::<_, ParseError>(board.clone()));
    assert_eq!(Board::new(0, 1, vec![]), Err(BoardError::Size { width: 0, height: 1 }));
    assert_eq!(Board::new(1, 1, vec![]), Err(BoardError::CellCount { expected: 1, found: 0 }));
    assert_eq!(Board::new(1, 1, vec![Cell::Clue(5)]), Err(BoardError::Clue(5)));
    assert_eq!(board.check(&[pos]), Err(Violation::Misplaced(pos)));
    for violation in [Violation::Clash, Violation::WrongClue, Violation::Unlit] {
        assert_eq!(violation(pos).pos(), pos);
    }
    // These enums are exhaustive, so a new variant would break a caller.
    let (Cell::White | Cell::Wall | Cell::Clue(_)) = board.cells()[0];
    let (Difficulty::Easy | Difficulty::Normal | Difficulty::Hard) = Difficulty::Easy;
    let (Status::Solved | Status::Unsolvable | Status::GaveUp) = Status::Solved;
}

#[test]
fn solving_and_generating() {
    let board: Result<Board, GenerateError> = generate(7_usize, 7_usize, Difficulty::Hard, 1_u64);
    let board = board.unwrap();
    assert!(matches!(generate(0, 1, Difficulty::Easy, 0), Err(GenerateError::Size(_))));
    let too_small = GenerateError::TooSmall { width: 2, height: 2, difficulty: Difficulty::Hard };
    assert_eq!(generate(2, 2, Difficulty::Hard, 0), Err(too_small));

    let mut options = SolveOptions::default();
    assert_eq!((options.solver, options.seed, options.rank), (Solver::Gwo, 180_820_u64, 0.1_f64));
    assert_eq!((options.fallback, options.preprocess, options.unique), (true, true, false));
    assert_eq!([options.population, options.epochs], [None::<usize>; 2]);
    assert_eq!(options.budget, None::<u64>);
    assert_eq!(options.weights, [5.0_f64, 20.0, 1.0, 100.0, 100.0, 100.0]);
    assert_eq!([Solver::Gwo, Solver::Thesis, Solver::Exact].map(|it| it as u8), [0, 1, 2]);
    assert!([SolvedBy::Rules, SolvedBy::Gwo, SolvedBy::Thesis, SolvedBy::Exact].is_sorted());

    (options.solver, options.unique) = (Solver::Exact, true);
    let it: Solution = solve(&board, &options);
    let _: (&Vec<Pos>, Duration) = (&it.lamps, it.elapsed);
    assert_eq!((it.status, it.solved_by), (Status::Solved, Some(SolvedBy::Exact)));
    assert_eq!((it.fell_back, it.evaluations, it.unique), (false, 0_u64, Some(true)));
    assert_eq!((it.second, it.contradiction), (None::<Vec<Pos>>, None::<Pos>));
}

#[test]
fn records() {
    let it = Record::default();
    let _: (u32, u32, u64, u64, bool) =
        (it.format, it.attempts, it.evaluations, it.seed, it.fell_back);
    let _: [String; 5] = [it.level, it.message, it.time, it.site, it.batch];
    let _: (Option<u64>, [Option<String>; 2]) = (it.puzzle_id, [it.date, it.board]);
    let _: (Option<SolvedBy>, Vec<String>) = (it.solved_by, it.solver_flags);
    let _: [Option<PathBuf>; 2] = [it.screenshot, it.html];
    let Timings { open, read, solve, click, submit, screenshot, .. } = it.timings_ms;
    assert_eq!([open, read, solve, click, submit, screenshot], [0.0_f64; 6]);
    let outcomes = [Outcome::Won, Outcome::Rejected, Outcome::Unsolved, it.outcome];
    assert_eq!(outcomes.map(|it| it.to_string()), ["won", "rejected", "unsolved", "error"]);
}

#[tokio::test]
async fn playing() {
    let nowhere: Url = crate::common::DEAD_SITE.parse().unwrap();
    let level: Result<Level, LevelError> = "25x25-hard".parse();
    let mut options = PlayOptions::new(Site::Practice, level.unwrap());
    assert_eq!((Site::default(), options.level.to_string()), (Site::Live, "25x25-hard".into()));
    assert_eq!([Browser::Chrome, Browser::Firefox].map(|it| it.to_string()), ["Chrome", "Firefox"]);
    options.site = Site::At(nowhere.clone());
    (options.id, options.browser) = (Some(1_u64), Some(Browser::Chrome));
    (options.webdriver, options.headless) = (Some(nowhere), true);
    options.solver = SolveOptions::default();
    options.screenshots = Some(PathBuf::from("Cargo.toml/shots"));
    let played: Result<Record, PlayError> =
        tokio::spawn(async move { play(&options).await }).await.unwrap();
    assert!(played.unwrap_err().to_string().contains("Cargo.toml/shots"));
}
