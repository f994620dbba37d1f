//! Batches: single faults with their exact outcomes. Each scenario also passes the checks that all
//! must.

use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::browser::workers;
use super::runner::{self, memory_folder, on_paused_clock};
use super::scenario::{Launch, Scenario, Stop};
use super::trace::Trace;
use super::world::{DAY, FOR_GOOD, FaultPlan, HOUR, LAST_ID, Mishap, Spell, World, date, spells};
use crate::records::Dataset;
use crate::records::Outcome;
use crate::run::agenda::{Agenda, Event};
use crate::run::collect::collect;
use crate::run::{Count, ErrorKind};

fn trace_of(faults: FaultPlan, launches: impl IntoIterator<Item = Launch>) -> Trace {
    runner::run(&Scenario::of(faults, launches)).trace
}

#[test]
fn a_spell_of_502_on_done_costs_no_game_and_the_wait_keeps_growing() {
    let run = trace_of(spells([(Spell::Done502, 10..HOUR)]), [Launch::new("7x7-easy", 9)]);
    assert_eq!((run.count(Outcome::Won), run.lives[0].kind()), (9, None));
    assert!((8..15).contains(&run.count(Outcome::Error)), "{}", run.count(Outcome::Error));
}

#[test]
fn a_game_that_ends_in_an_error_uses_up_none_of_the_count() {
    let faults = FaultPlan { mishaps: vec![(Mishap::Covered, 5); 3], ..FaultPlan::default() };
    let run = trace_of(faults, [Launch::new("7x7-easy", 4)]);
    assert_eq!(run.count(Outcome::Error), 1);
    assert_eq!(run.count(Outcome::Won), 4);
}

#[test]
fn a_browser_is_replaced_after_a_hundred_games_at_no_cost_to_any() {
    for (games, browsers) in [(100, 1), (101, 2), (250, 3)] {
        let run = trace_of(FaultPlan::default(), [Launch::new("7x7-easy", games)]);
        assert_eq!(run.worlds[0].browsers_started, browsers, "for {games} games");
        assert_eq!(run.count(Outcome::Won), games as usize);
        assert!(run.records.iter().all(|record| record.attempts == 1));
    }
}

#[test]
fn a_level_that_is_down_holds_up_no_other() {
    for down in ["7x7-easy", "7x7-hard"] {
        for jobs in [1, 3] {
            let faults = spells([(Spell::LevelDown(down.parse().unwrap()), FOR_GOOD)]);
            let batch = Launch::new("7x7-easy,7x7-hard", 20).with(|options| options.jobs = jobs);
            let run = trace_of(faults, [batch]);
            let (error, wins) = run.records.split_last().unwrap();
            assert_eq!((run.count(Outcome::Won), &*error.level), (20, down));
            assert!(wins.iter().all(|win| win.time.as_str() < "2030-01-01T00:02"));
            let life = &run.lives[0];
            assert_eq!(life.kind(), Some(ErrorKind::SiteUnavailable));
            assert_eq!(life.time.end / HOUR, 12);
        }
    }
}

#[test]
fn a_stop_at_any_moment_after_a_lost_verdict_leaves_its_record() {
    for stop in [Stop::Soon, Stop::Now, Stop::Kill] {
        for tenths in 20..90 {
            let batch = Launch::new("7x7-easy", 3).stopped(stop, f64::from(tenths) / 10.0);
            let run = trace_of(spells([(Spell::Done502, FOR_GOOD)]), [batch]);
            assert!(run.records.len() >= run.worlds[0].ledgers.len());
        }
    }
}

#[test]
fn a_page_that_submits_by_itself_as_the_browser_dies_is_asked_for_its_verdict_again() {
    let faults = spells([(Spell::AutoSubmit, FOR_GOOD), (Spell::CrashOnSubmit, 0..4)]);
    let run = trace_of(faults, [Launch::new("7x7-easy", 2)]);
    assert_eq!((run.count(Outcome::Won), run.worlds[0].ledgers.len()), (2, 2));
    assert_eq!(run.records[0].attempts, 2);
}

/// Plays 100 games with three jobs, and a fault from second 20 on.
fn night(spell: Spell, until: u64) -> Trace {
    let batch = Launch::new("7x7-easy", 100).with(|options| options.jobs = 3);
    trace_of(spells([(spell, 20..until)]), [batch])
}

/// The seconds between the requests of this stretch of time.
fn gaps(run: &Trace, time: Range<u64>) -> Vec<u64> {
    let requests = run.worlds[0].requests.iter().filter(|contact| contact.refusal.is_none());
    let seconds = requests.map(|contact| contact.time.as_secs());
    let seconds: Vec<u64> = seconds.filter(|second| time.contains(second)).collect();
    seconds.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

#[test]
fn an_outage_of_eleven_hours_costs_no_game_and_gets_one_probe_for_all_jobs() {
    for spell in [Spell::Down, Spell::Notice, Spell::Status503] {
        let run = night(spell, 11 * HOUR);
        assert_eq!((run.records.len(), run.count(Outcome::Won)), (100, 100));
        let gaps = gaps(&run, 600..11 * HOUR);
        assert!(gaps.len() > 100 && gaps.iter().all(|gap| (240..=300).contains(gap)), "{gaps:?}");
    }
}

#[test]
fn a_longer_outage_ends_the_run_at_the_limit() {
    let life = &night(Spell::Down, 13 * HOUR).lives[0];
    assert_eq!(life.kind(), Some(ErrorKind::SiteUnavailable));
    assert_eq!(life.time.end / 60, 12 * 60);
}

#[test]
fn a_429_slows_the_pace() {
    let time_of_the_rest = |run: Trace| gaps(&run, 1000..DAY).iter().sum::<u64>();
    let usual = time_of_the_rest(night(Spell::Down, 1000));
    assert!(time_of_the_rest(night(Spell::Status429, 1000)) > 2 * usual);
}

#[test]
fn a_challenge_ends_the_run() {
    let run = night(Spell::Challenge, 30);
    assert!(run.lives[0].error.as_ref().unwrap().to_string().contains("challenge page"));
    assert!(run.lives[0].time.end < 25);
}

#[test]
fn a_resume_stays_away_for_a_day_after_a_challenge_and_says_until_when() {
    let batch = Launch::new("7x7-easy", 9);
    let run = trace_of(spells([(Spell::Challenge, 9..30)]), [batch.clone(), batch]);
    let error = run.lives[1].error.as_ref().unwrap();
    assert!(error.to_string().contains("stays away until 2030-01-02T00:00:"), "{error}");
    assert_eq!(error.kind(), ErrorKind::SiteUnavailable);
    assert!(run.worlds[0].requests.iter().all(|request| request.run == 0));
}

#[test]
fn failures_that_keep_coming_stop_the_batch_or_just_their_level() {
    for spell in [Spell::Rejects, Spell::MovedVerdict] {
        let run = trace_of(spells([(spell, FOR_GOOD)]), [Launch::new("7x7-easy", 99)]);
        assert_eq!((run.records.len(), run.worlds[0].ledgers.len()), (3, 3));
        let error = run.lives[0].error.as_ref().unwrap();
        assert!(error.to_string().contains("3 failed games in a row"), "{error}");
    }
    let gone = spells([(Spell::LevelGone("7x7-hard".parse().unwrap()), 5..HOUR)]);
    let batch = Launch::new("7x7-easy,7x7-hard", 20).with(|options| options.jobs = 8);
    let run = trace_of(gone, [batch]);
    let wins = run.records.iter().filter(|record| record.outcome == Outcome::Won);
    assert_eq!(wins.filter(|record| record.level == "7x7-easy").count(), 20);
}

#[test]
fn a_browser_that_is_missing_for_a_while_ends_no_batch() {
    let mut faults = spells([(Spell::BrowserMissing, 10..HOUR)]);
    faults.mishaps.push((Mishap::Crash, 11));
    let run = trace_of(faults, [Launch::new("7x7-easy", 9)]);
    assert_eq!((run.records.len(), run.count(Outcome::Won)), (9, 9));
}

#[test]
fn a_job_that_gets_no_browser_leaves_its_game_to_the_others() {
    let faults = FaultPlan { places: Some(1), ..FaultPlan::default() };
    let batch = Launch::new("7x7-easy", 80).with(|options| options.jobs = 3);
    let run = trace_of(faults, [batch]);
    assert_eq!(
        (run.records.len(), run.count(Outcome::Won), run.worlds[0].browsers.len()),
        (80, 80, 0)
    );
}

#[test]
fn a_notice_in_answer_to_an_id_is_an_outage_and_an_unknown_id_is_not() {
    let play = |id, faults| {
        let game = Launch::new("7x7-easy", 1).with(|options| options.id = Some(id));
        trace_of(faults, [game])
    };
    assert_eq!(play(50, spells([(Spell::NoticeForIds, 0..HOUR)])).count(Outcome::Won), 1);
    let unknown = play(LAST_ID + 1, FaultPlan::default());
    assert_eq!(unknown.lives[0].kind(), Some(ErrorKind::InvalidRequest));
}

#[test]
fn a_puzzle_that_is_named_gets_two_dones_without_a_verdict_whatever_the_count() {
    let batch = Launch::new("7x7-easy", 9).with(|options| options.id = Some(50));
    let run = trace_of(spells([(Spell::Done502, FOR_GOOD)]), [batch.clone(), batch]);
    assert_eq!(run.worlds[0].ledgers.values().map(|ledger| ledger.dones.len()).sum::<usize>(), 2);
    assert_eq!((run.records.len(), run.lives[1].kind()), (1, Some(ErrorKind::GameFailed)));
}

#[test]
fn stopping_soon_finishes_the_game_in_progress_and_stopping_now_drops_it() {
    for (stop, games) in [(Stop::Soon, 1), (Stop::Now, 0)] {
        let batch = Launch::new("7x7-easy", 1).with(|options| options.count = Count::Forever);
        let run = trace_of(FaultPlan::default(), [batch.stopped(stop, 1.01)]);
        assert_eq!((run.records.len(), run.count(Outcome::Won)), (games, games));
        assert_eq!((run.lives[0].kind(), run.worlds[0].browsers.len()), (None, 0));
    }
}

#[test]
fn a_resume_completes_a_batch_after_a_kill_and_a_torn_line() {
    let batch = Launch::new("7x7-easy,daily", 8);
    let first = batch.clone().with(|options| options.resume = false).stopped(Stop::Kill, 9.0);
    let first = runner::run(&Scenario::of(FaultPlan::default(), [first]));
    let (killed, folder) = (first.trace, first.folder.path());
    let results = folder.join("results.jsonl");
    let lines = std::fs::read_to_string(&results).unwrap();
    std::fs::write(&results, format!("# my notes\n{lines}{{\"format\":1,\"lev")).unwrap();

    // Its site knows nothing of the first run, so only the batch's own figures can be checked.
    let later = runner::play(&Scenario::of(FaultPlan::default(), [batch.clone(), batch]), folder);
    let [resumed, again] = &later.lives[..] else { unreachable!() };
    assert!((2..9).contains(&killed.count(Outcome::Won)));
    assert_eq!(killed.count(Outcome::Won) + resumed.records.len(), 9);
    assert!(resumed.records.iter().all(|record| record.batch == killed.records[0].batch));
    assert_eq!((again.records.len(), again.kind()), (0, None));
    assert!(results.with_added_extension("torn").is_file());
}

#[cfg(unix)]
#[test]
fn two_resumes_play_the_batch_once_by_whatever_name_they_know_the_file() {
    let folder = memory_folder();
    std::os::unix::fs::symlink("results.jsonl", folder.path().join("link.jsonl")).unwrap();
    let batch = Launch::new("7x7-easy", 4);
    let by_link = batch.clone().with(|options| options.results = Some("link.jsonl".into()));
    let scenario = Scenario { groups: vec![vec![by_link, batch]], ..Scenario::default() };
    let run = runner::run_in(&scenario, folder);
    assert_eq!(run.trace.records.len(), 4);
    let files = run.folder.path().read_dir().unwrap().map(|file| file.unwrap().path());
    assert_eq!(files.filter(|path| path.extension().unwrap() == "lock").count(), 0);
}

#[test]
fn two_batches_share_a_file_and_win_its_daily_once() {
    for resume in [true, false] {
        let batches = ["7x7-easy,daily", "7x7-hard,daily"]
            .map(|levels| Launch::new(levels, 5).with(|options| options.resume = resume));
        let run =
            runner::run(&Scenario { groups: vec![batches.into()], ..Scenario::default() }).trace;
        assert_eq!((run.records.len(), run.count(Outcome::Won)), (11, 11));
    }
}

#[test]
fn a_resume_plays_a_daily_until_it_has_a_win_but_gives_it_two_dones_a_day() {
    let daily = Launch::new("daily", 1).with(|options| options.date = Some(date(0)));
    let wait_a_day =
        Launch::new("7x7-easy", 2).with(|options| options.pause = Duration::from_secs(DAY));
    let faults = spells([(Spell::Rejects, 0..HOUR)]);
    let launches = [&daily, &daily, &daily, &wait_a_day, &daily, &daily].map(Launch::clone);
    let run = trace_of(faults, launches);
    let games = run.lives.iter().map(|life| life.records.len());
    assert_eq!(games.collect::<Vec<_>>(), [1, 1, 0, 2, 1, 0]);
    assert_eq!((run.lives[2].kind(), run.lives[5].kind()), (Some(ErrorKind::GameFailed), None));
}

#[test]
fn a_locked_results_file_is_waited_for_and_a_stop_loses_no_record() {
    let faults = spells([(Spell::ResultsLocked, 2..HOUR)]);
    let run = trace_of(faults.clone(), [Launch::new("7x7-easy", 3)]);
    assert_eq!((run.count(Outcome::Won), run.lives[0].time.end / HOUR), (3, 1));
    let run = trace_of(faults, [Launch::new("7x7-easy", 3).stopped(Stop::Now, 60.0)]);
    assert_eq!((run.count(Outcome::Won), run.lives[0].kind()), (1, Some(ErrorKind::NotSaved)));
}

#[test]
fn collecting_adds_distinct_boards_plays_none_and_resumes() {
    let folder = memory_folder();
    let path = folder.path().join("boards.txt");
    std::fs::write(&path, "...\n.2.\n..#").unwrap();
    let faults = FaultPlan { deck: Some(10), ..spells([(Spell::Status503, 2..200)]) };
    on_paused_clock(async {
        let world = Arc::new(Mutex::new(World::new(faults, 0)));
        for (levels, count, resume, added, error) in [
            ("7x7-easy,7x7-hard,10x10-easy", 2, false, 6, None),
            ("7x7-easy,7x7-hard,10x10-easy", 3, true, 3, None),
            ("daily", 5, false, 1, None),
            ("10x10-hard", 99, false, 7, Some(ErrorKind::GameFailed)),
        ] {
            let launch = Launch::new(levels, count).with(|options| {
                options.resume = resume;
                options.jobs = 2;
                options.wait_from_start = true;
            });
            let plan = launch.plan(folder.path());
            let mut dataset = Dataset::open(&path).unwrap();
            let mut boards = 0;
            let mut workers = workers(&world, 0, &plan);
            for worker in &mut workers {
                worker.only_reads = true;
            }
            let count_boards = |event: Event<'_>, _: &Agenda| {
                boards += u32::from(matches!(event, Event::BoardCollected(_)));
            };
            let ended =
                collect(&mut dataset, &plan, workers, &Default::default(), count_boards).await;
            assert_eq!((boards, ended.err().map(|error| error.kind())), (added, error), "{levels}");
        }
        assert!(world.lock().unwrap().ledgers.is_empty());
    });
    let boards = crate::read_boards(&std::fs::read(&path).unwrap()).unwrap();
    let distinct: std::collections::HashSet<_> = boards.iter().flatten().collect();
    assert_eq!((boards.len(), distinct.len()), (18, 18));
    assert_eq!(boards[0].as_ref().unwrap().game_id(), "3x3:d2cB");
}
