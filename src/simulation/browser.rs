//! The simulated browser, and the workers that use it.

use std::collections::HashMap;
use std::future::ready;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use lightup_core::{Board, Level, Pos, SolveOptions, Status, solve};
use rand::RngExt;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::world::{LAST_ID, Mishap, PICTURE_SIZE, Spell, World, date, puzzle};
use crate::browser::{Browser, BrowserError};
use crate::play::{Ending, Game};
use crate::records::KeepScreenshots;
use crate::run::{AttemptRunner, ManagedBrowser, Plan};
use crate::site::{
    Answer, BeforeLastClick, GamePage, Input, MarkupError, Placed, Puzzle, SiteError, Verdict,
};

pub struct SimulatedWorker {
    browser: SimulatedBrowser,
    takes_pictures: bool,
    /// Whether it reads a board and leaves it at that.
    pub only_reads: bool,
}

/// One for each job of a run.
pub fn workers(world: &Arc<Mutex<World>>, run: usize, plan: &Plan) -> Vec<SimulatedWorker> {
    let worker = |_| SimulatedWorker {
        browser: SimulatedBrowser { world: world.clone(), run, profile: Mutex::default() },
        takes_pictures: plan.keep_screenshots() == KeepScreenshots::All,
        only_reads: false,
    };
    (0..plan.jobs()).map(worker).collect()
}

impl AttemptRunner for SimulatedWorker {
    fn browser(&mut self) -> &mut impl ManagedBrowser {
        &mut self.browser
    }

    async fn attempt(&mut self, mut game: Game<'_>) {
        if self.only_reads {
            let opened = game.open(&self.browser).await;
            return game.end(&self.browser, opened.err().unwrap_or(Ending::NotPlayed)).await;
        }
        let solve = |board| {
            let mut solution = solve(&board, &SolveOptions::default());
            if self.browser.world().has(Spell::NoAnswer) {
                solution.status = Status::GaveUp;
            }
            ready(solution)
        };
        game.play(&self.browser, Input::Pointer, solve).await;
        let screenshot = self.browser.step().await;
        if self.takes_pictures && screenshot.is_ok() {
            game.attempt.png = Some(vec![0; PICTURE_SIZE as usize]);
        }
    }
}

pub struct SimulatedBrowser {
    world: Arc<Mutex<World>>,
    run: usize,
    /// `None` while it is closed.
    profile: Mutex<Option<Profile>>,
}

#[derive(Default)]
struct Profile {
    has_crashed: bool,
    /// The level on show, and its puzzle.
    shown: Option<(Level, Puzzle)>,
    /// The unfinished game of each level, which takes the place of the puzzle that is sent.
    saved: HashMap<Level, Puzzle>,
    /// The puzzle that the next page is about, and whether it is won.
    next_page: Option<Result<(Puzzle, bool), SiteError>>,
    /// The last win, whose page is in the history and the cache.
    last_win: Option<Puzzle>,
}

impl SimulatedBrowser {
    fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap()
    }

    fn profile<T>(&self, change: impl FnOnce(&mut Profile) -> T) -> T {
        change(self.profile.lock().unwrap().as_mut().expect("the browser is open"))
    }

    /// Lets the time of one command pass, in which the browser may crash.
    async fn step(&self) -> Result<(), SiteError> {
        let milliseconds = self.world().rng.random_range(20..600);
        sleep(Duration::from_millis(milliseconds)).await;
        if self.world().has(Spell::Hang) {
            std::future::pending::<()>().await;
        }
        let crashes = self.world().strikes(Mishap::Crash);
        self.profile(|profile| profile.has_crashed |= crashes);
        if self.is_lost() {
            return Err(BrowserError::Lost { doing: "playing", cause: "it crashed".into() }.into());
        }
        Ok(())
    }

    /// Notes a refusal at the moment at which the bot learns of it.
    fn tell<T>(&self, answer: Result<T, SiteError>) -> Result<T, SiteError> {
        match answer {
            Err(SiteError::RateLimited) => self.world().note(self.run, Some(429)),
            Err(SiteError::Challenge(status)) => self.world().note(self.run, Some(status)),
            _ => {}
        }
        answer
    }

    async fn load(
        &self,
        level: Level,
        choose: impl FnOnce(&mut World) -> Result<Puzzle, SiteError>,
    ) -> Result<(), SiteError> {
        self.world().note(self.run, None);
        self.step().await?;
        let served = self.world().serves(level, self.run);
        let puzzle = self.tell(served).and_then(|()| choose(&mut self.world()))?;
        self.profile(|profile| {
            profile.shown = Some((level, puzzle));
            profile.next_page = None;
        });
        Ok(())
    }

    fn shown(&self) -> (Level, Puzzle) {
        self.profile(|profile| profile.shown.clone().expect("a page has been opened"))
    }

    fn save_game(&self, is_solved: bool) {
        let (level, puzzle) = self.shown();
        self.profile(|profile| profile.saved.insert(level, Puzzle { is_solved, ..puzzle }));
    }

    /// Whether this mishap makes the page of the last win the next one.
    fn shows_last_win(&self, mishap: Mishap) -> bool {
        let last_win = self.profile(|profile| profile.last_win.clone());
        let other = last_win.filter(|won| won.board != self.shown().1.board);
        let Some(won) = other.filter(|_| self.world().strikes(mishap)) else { return false };
        self.profile(|profile| profile.next_page = Some(Ok((won, true))));
        true
    }

    fn submit(&self) {
        if self.shows_last_win(Mishap::StaleResult) {
            return;
        }
        let (level, puzzle) = self.shown();
        let mut world = self.world();
        let answer = world.judge(level, &puzzle, self.run);
        self.profile(|profile| {
            if matches!(answer, Ok(true)) && !world.has(Spell::SlowResult) {
                profile.saved.remove(&level);
            }
            if matches!(answer, Ok(true)) {
                profile.last_win = Some(puzzle.clone());
            }
            profile.next_page = Some(answer.map(|won| (puzzle, won)));
            profile.has_crashed |= world.has(Spell::CrashOnSubmit);
        });
    }
}

impl GamePage for SimulatedBrowser {
    async fn open(&self, level: Level) -> Result<(), SiteError> {
        let saved = self.profile(|profile| profile.saved.get(&level).cloned());
        self.load(level, |world| {
            let sent = world.deal(level);
            Ok(saved.filter(|saved| saved.date == sent.date).unwrap_or(sent))
        })
        .await
    }

    async fn open_id(&self, level: Level, id: u64) -> Result<(), SiteError> {
        self.load(level, |world| {
            let is_served = id <= LAST_ID && !world.has(Spell::NoticeForIds);
            is_served.then(|| puzzle(level, id)).ok_or(SiteError::NoGame)
        })
        .await
    }

    async fn open_date(&self, level: Level, wanted: &str) -> Result<(), SiteError> {
        let day = self.world().days_on_offer(level).into_iter().find(|&day| date(day) == wanted);
        let unknown = SiteError::UnknownDate { level, date: wanted.into(), offered: Vec::new() };
        let day = day.ok_or(unknown)?;
        self.load(level, |world| world.serve_day(level, day, self.run)).await
    }

    async fn new_puzzle(&self) -> Result<(), SiteError> {
        let (level, _) = self.shown();
        self.load(level, |world| Ok(world.deal(level))).await?;
        self.profile(|profile| profile.saved.remove(&level));
        Ok(())
    }

    async fn read(&self) -> Result<Puzzle, SiteError> {
        self.step().await?;
        let (level, mut puzzle) = self.shown();
        if level.is_dated() && !self.world().has(Spell::NoDateList) {
            puzzle.dates = self.world().days_on_offer(level).into_iter().map(date).collect();
        }
        Ok(puzzle)
    }

    async fn place(
        &self,
        _: &Board,
        _: &[Pos],
        _: Input,
        before_last: BeforeLastClick<'_>,
    ) -> Result<Placed, SiteError> {
        self.step().await?;
        if self.shown().1.is_solved {
            return Ok(Placed::InGame);
        }
        self.save_game(false);
        if self.world().strikes(Mishap::Reload) {
            self.profile(|profile| profile.next_page = Some(Err(SiteError::LeftGame)));
            return Ok(Placed::PageLeft);
        }
        if self.shows_last_win(Mishap::GoesBack) {
            return Ok(Placed::PageLeft);
        }
        before_last()?;
        let submits_itself = self.world().has(Spell::AutoSubmit);
        if submits_itself {
            self.world().note(self.run, None);
        }
        self.step().await?;
        if self.world().strikes(Mishap::Covered) {
            return Err(SiteError::ClicksIgnored { classes: String::new(), lamp: String::new() });
        }
        self.save_game(true);
        if submits_itself {
            self.submit();
        }
        self.step().await?;
        Ok(if submits_itself { Placed::PageLeft } else { Placed::InGame })
    }

    async fn press_done(&self) -> Result<(), SiteError> {
        self.world().note(self.run, None);
        self.step().await?;
        self.submit();
        Ok(())
    }

    async fn answer(&self) -> Result<Answer, SiteError> {
        self.step().await?;
        let page = self.profile(|profile| profile.next_page.take().expect("the page has left"));
        let (Puzzle { board, id, date, .. }, won) = self.tell(page)?;
        Ok(Answer { verdict: Verdict { won, message: "the verdict".into() }, board, id, date })
    }

    async fn no_dates(&self) -> SiteError {
        self.world().bites(Spell::NoDateList, self.run);
        MarkupError::new("it has no dates").into()
    }

    async fn missing_files(&self) -> Vec<String> {
        Vec::new()
    }

    fn log(&self, _: &str) {}
}

impl ManagedBrowser for SimulatedBrowser {
    fn is_lost(&self) -> bool {
        self.profile.lock().unwrap().as_ref().is_none_or(|profile| profile.has_crashed)
    }

    async fn open(&mut self, stop: &CancellationToken) -> Result<(), BrowserError> {
        stop.run_until_cancelled(sleep(Duration::from_secs(1)))
            .await
            .ok_or(BrowserError::Stopped)?;
        let mut world = self.world();
        if world.bites(Spell::BrowserMissing, self.run) {
            return Err(BrowserError::NoBrowser(Browser::Chrome));
        }
        if world.faults.places.is_some_and(|places| world.browsers.len() >= places) {
            return Err(BrowserError::NotReady { endpoint: "the driver".into() });
        }
        world.browsers.push(self.run);
        world.browsers_started += 1;
        *self.profile.lock().unwrap() = Some(Profile::default());
        Ok(())
    }

    async fn close(&mut self) {
        sleep(Duration::from_millis(100)).await;
        let profile = self.profile.lock().unwrap().take();
        if profile.is_some() {
            self.world().browsers.extract_if(.., |run| *run == self.run).next();
        }
    }
}
