//! A program that uses every public item that release 0.1.1 added, with its types spelled out.

use std::fmt::{Debug, Display};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use lightup_bot::{
    Batch, BatchOptions, Board, Browser, BrowserOptions, Context, Coordinate, Count, Difficulty,
    ErrorKind, Evaluation, Input, KeepScreenshots, Level, Observer, Optimizer, ParseError,
    PlayError, Pos, Record, Site, Solution, SolveOptions, SolvedBy, Solver, Stage, StopHandle,
    StopReason, WindowSize, generate, read_boards, solve_observed, solve_with,
};
use serde::Serialize;
use url::Url;

use crate::api_0_1_0::assert_traits;

assert_traits!([Copy + Eq]: Count, ErrorKind, Input, KeepScreenshots, Stage, StopReason, WindowSize);
assert_traits!([Copy + PartialEq + Default]: Coordinate);
assert_traits!([Clone]: BatchOptions);
assert_traits!([Clone + Default]: BrowserOptions, StopHandle);
assert_traits!([Default + ValueEnum]: Input, KeepScreenshots);
assert_traits!([Serialize]: StopReason);
assert_traits!([Display]: Solver);

const _: () = {
    const fn is_shareable<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    const fn is_debug<T: Debug>() {}
    is_shareable::<Batch>();
    is_debug::<(Context<'_>, Evaluation<'_>)>();
};

#[test]
fn reading() {
    let boards: Result<Vec<Result<Board, ParseError>>, ParseError> = read_boards(b"3x3:d2cB");
    assert_eq!(boards.unwrap(), ["3x3:d2cB".parse()]);
    let record = Record::default();
    let _: (Option<PathBuf>, Option<String>) = (record.timeline, record.version);
}

struct Guesser;

impl Optimizer for Guesser {
    fn propose(&mut self, position: &mut [Coordinate], context: &mut Context<'_>) {
        let _: [usize; 4] = [context.member, context.population, context.epoch, context.epochs];
        for coordinate in position {
            let Coordinate { pick, turn: _ } = context.random_coordinate();
            let turn: f32 = context.random();
            *coordinate = Coordinate { pick, turn };
        }
    }

    fn tell(&mut self, _: &[Coordinate], _: f64, _: &mut Context<'_>) {}
}

struct Counter(u64);

impl Observer for Counter {
    fn evaluated(&mut self, evaluation: &Evaluation<'_>) {
        let (Stage::One | Stage::Two) = evaluation.stage;
        let _: [usize; 2] = [evaluation.epoch, evaluation.member];
        let _: (f64, Vec<Pos>) = (evaluation.fitness, evaluation.lamps());
        self.0 = evaluation.evaluations;
    }
}

#[test]
fn optimizers_and_observers() {
    let board = generate(7, 7, Difficulty::Hard, 4).unwrap();
    let mut options = SolveOptions::default();
    options.preprocess = false;
    options.time_limit = Some(Duration::from_secs(60));
    let mut counter = Counter(0);
    let own: Solution = solve_with(&board, &options, || Guesser, &mut counter);
    assert_eq!((own.solved_by, own.evaluations), (Some(SolvedBy::Custom), counter.0));
    assert_eq!((own.fitness, own.stop_reason), (Some(0.0_f64), None::<StopReason>));
    let watched = solve_observed(&board, &options, &mut |_: &Evaluation<'_>| {});
    assert_eq!(watched.lamps, solve_observed(&board, &options, &mut ()).lamps);

    let rivals = [Solver::Random, Solver::Ga, Solver::Pso, Solver::Aco, Solver::Anneal];
    assert_eq!(rivals.map(|solver| solver as u8), [3, 4, 5, 6, 7]);
    use SolvedBy::{Aco, Anneal, Custom, Ga, Pso, Random};
    assert_eq!([Custom, Random, Ga, Pso, Aco, Anneal].map(|name| name as u8), [4, 5, 6, 7, 8, 9]);
    use StopReason::{Budget, Contradiction, Epochs, TimeLimit};
    let reasons = serde_json::json!([Budget, Epochs, Contradiction, TimeLimit]);
    assert_eq!(reasons.to_string(), r#"["budget","epochs","contradiction","time_limit"]"#);
}

#[tokio::test]
async fn batches() {
    let levels: Vec<Level> = vec!["7x7-easy".parse().unwrap()];
    let mut options = BatchOptions::new(Site::Practice, levels.clone());
    assert_eq!((&options.site, &options.levels), (&Site::Practice, &levels));
    assert_eq!((options.id, &options.date), (None::<u64>, &None::<String>));
    assert_eq!((options.jobs, options.retries, options.pause), (1_usize, 8_u32, Duration::ZERO));
    assert_eq!(options.max_outage, Duration::from_secs(12 * 60 * 60));
    assert_eq!([options.wait_from_start, options.resume], [false; 2]);
    assert_eq!(options.solver, SolveOptions::default());
    assert_eq!((&options.screenshots, &options.results), (&"screenshots".into(), &None::<PathBuf>));
    assert_ne!(options.input, Input::Script);
    assert!(![KeepScreenshots::All, KeepScreenshots::Failures].contains(&options.keep_screenshots));
    assert_eq!((Input::Auto, KeepScreenshots::None), (options.input, options.keep_screenshots));
    // This enum is exhaustive, so a new variant would break a caller.
    let (Count::Games(_) | Count::Forever) = options.count;
    options.count = Count::Games(3_u32);

    let browser: &mut BrowserOptions = &mut options.browser;
    assert_eq!([&browser.webdriver, &browser.driver_mirror], [&None::<Url>; 2]);
    assert_eq!((browser.browser, &browser.browser_path), (None::<Browser>, &None::<PathBuf>));
    assert_eq!((browser.offline, browser.sandbox), (false, true));
    assert_eq!(browser.window, WindowSize::Pixels(1280_u32, 960_u32));
    assert_eq!(browser.timeout, Duration::from_secs(30));
    browser.window = WindowSize::Screen;
    browser.headless = true;
    browser.driver_path = Some(PathBuf::from("nowhere"));

    let play = async move |stop: StopHandle| {
        let batch: Batch = Batch::new(options.clone()).await?;
        assert_eq!(batch.games(), Some(3_u64));
        batch.run(&stop, |_: &Record| {}).await
    };
    let ended: Result<(), PlayError> = play(StopHandle::default()).await;
    let kind = ended.unwrap_err().kind();
    use ErrorKind::{BrowserUnavailable, GameFailed, InvalidRequest, NotSaved, SiteUnavailable};
    assert_eq!(kind, BrowserUnavailable);
    assert!(![GameFailed, InvalidRequest, NotSaved, SiteUnavailable].contains(&kind));
    for stop_it in [StopHandle::stop_soon, StopHandle::stop_now] {
        let stop = StopHandle::default();
        stop_it(&stop);
        play(stop).await.unwrap();
    }
}

#[tokio::test]
async fn a_batch_can_run_on_a_task_of_its_own() {
    let task = tokio::spawn(async {
        let batch = Batch::new(BatchOptions::new(Site::Practice, Vec::new())).await?;
        batch.run(&StopHandle::default(), |_| {}).await
    });
    task.await.unwrap().unwrap();
}
