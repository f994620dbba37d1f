//! Tests the `collect` command, which adds new boards to a file, against the simulated site.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::faults::{Fault, FaultPlan};
use super::runner::{on_paused_clock, temporary_folder};
use super::scenario::Launch;
use super::worker::{Command, simulated_runners};
use super::world::World;
use crate::records::Dataset;
use crate::run::agenda::{Agenda, Event};
use crate::run::collect::collect;
use crate::run::{ErrorKind, StopHandle};

/// The outcome of one run of `collect`.
#[derive(Debug, PartialEq)]
struct Collected {
    new_boards: u32,
    error: Option<ErrorKind>,
}

/// Runs `collect` with two workers, and adds the boards to the file at `path`.
async fn run_collect(launch: Launch, world: &Arc<Mutex<World>>, path: &Path) -> Collected {
    let launch = launch.with_workers(2).with(|options| options.wait_from_start = true);
    let plan = launch.plan(path.parent().unwrap());
    let mut dataset = Dataset::open(path).unwrap();
    let run_number = 0;
    let runners = simulated_runners(world, run_number, &plan, Command::Collect);

    let mut new_boards = 0;
    let count_boards = |event: Event<'_>, _: &Agenda| {
        if let Event::BoardCollected(_) = event {
            new_boards += 1;
        }
    };
    let result = collect(&mut dataset, &plan, runners, &StopHandle::default(), count_boards).await;
    Collected { new_boards, error: result.err().map(|error| error.kind()) }
}

#[test]
fn collect_adds_distinct_boards_plays_none_and_resumes() {
    // The file starts with one board of the user's own.
    let folder = temporary_folder();
    let path = folder.path().join("boards.txt");
    fs::write(&path, "...\n.2.\n..#").unwrap();
    // The site has ten boards of each size, and goes down for a while during the first run.
    let faults =
        FaultPlan { puzzles_per_level: Some(10), ..FaultPlan::of(Fault::Status503, 2..200) };

    on_paused_clock(async {
        let world = Arc::new(Mutex::new(World::new(faults, 0)));
        let three_levels = "7x7-easy,7x7-hard,10x10-easy";

        // The first run adds two boards of each level.
        let first = run_collect(Launch::new(three_levels, 2).without_resume(), &world, &path).await;
        assert_eq!(first, Collected { new_boards: 6, error: None });

        // A resume that wants three of each level adds only the missing ones.
        let resumed = run_collect(Launch::new(three_levels, 3), &world, &path).await;
        assert_eq!(resumed, Collected { new_boards: 3, error: None });

        // The daily has one board, whatever the count.
        let daily = run_collect(Launch::new("daily", 5).without_resume(), &world, &path).await;
        assert_eq!(daily, Collected { new_boards: 1, error: None });

        // Only seven 10x10 boards are left, so a run that wants 99 gives up after those.
        let rest = run_collect(Launch::new("10x10-hard", 99).without_resume(), &world, &path).await;
        assert_eq!(rest, Collected { new_boards: 7, error: Some(ErrorKind::GameFailed) });

        assert_eq!(world.lock().unwrap().total_submissions(), 0);
    });

    // The file has the user's board first, and then the 17 new ones without a duplicate.
    let boards = crate::read_boards(&fs::read(&path).unwrap()).unwrap();
    let distinct_boards: HashSet<_> = boards.iter().flatten().collect();
    assert_eq!(boards.len(), 18);
    assert_eq!(distinct_boards.len(), 18);
    assert_eq!(boards[0].as_ref().unwrap().game_id(), "3x3:d2cB");
}
