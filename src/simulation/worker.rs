//! What a worker does in a simulated browser. It calls the bot's real code for playing a game.

use std::future::ready;
use std::sync::{Arc, Mutex};

use lightup_core::{SolveOptions, Status, solve};

use super::browser::SimulatedBrowser;
use super::faults::Fault;
use super::world::World;
use crate::play::{Ending, Game};
use crate::records::KeepScreenshots;
use crate::run::{AttemptRunner, ManagedBrowser, Plan};
use crate::site::Input;

/// The size of each screenshot in bytes. It is deliberately more than the free space that the bot
/// requires before its first game.
pub const SCREENSHOT_SIZE: u64 = 200_000;

/// The command whose workers are simulated.
#[derive(Clone, Copy)]
pub enum Command {
    /// The workers play each puzzle.
    Play,
    /// The workers only read each board.
    Collect,
}

/// Makes one worker's attempts in a simulated browser.
pub struct SimulatedRunner {
    browser: SimulatedBrowser,
    command: Command,
    takes_screenshots: bool,
}

/// Creates one runner for each of the plan's workers. `run` is the number of this run of the bot
/// in its scenario.
pub fn simulated_runners(
    world: &Arc<Mutex<World>>,
    run: usize,
    plan: &Plan,
    command: Command,
) -> Vec<SimulatedRunner> {
    let new_runner = |_| SimulatedRunner {
        browser: SimulatedBrowser::new(world.clone(), run),
        command,
        takes_screenshots: plan.keep_screenshots() == KeepScreenshots::All,
    };
    (0..plan.jobs()).map(new_runner).collect()
}

impl SimulatedRunner {
    async fn play(&self, mut game: Game<'_>) {
        let solve_or_give_up = |board| {
            let mut solution = solve(&board, &SolveOptions::default());
            if self.browser.world().is_active(Fault::NoAnswer) {
                solution.status = Status::GaveUp;
            }
            ready(solution)
        };
        game.play(&self.browser, Input::Pointer, solve_or_give_up).await;

        // Taking the screenshot is one more command, during which the browser may crash.
        let screenshot = self.browser.run_command().await;
        if self.takes_screenshots && screenshot.is_ok() {
            game.attempt.png = Some(vec![0; SCREENSHOT_SIZE as usize]);
        }
    }

    async fn read_board(&self, mut game: Game<'_>) {
        let ending = match game.open(&self.browser).await {
            Ok(_board) => Ending::NotPlayed,
            Err(ending) => ending,
        };
        game.end(&self.browser, ending).await;
    }
}

impl AttemptRunner for SimulatedRunner {
    fn browser(&mut self) -> &mut impl ManagedBrowser {
        &mut self.browser
    }

    async fn attempt(&mut self, game: Game<'_>) {
        match self.command {
            Command::Play => self.play(game).await,
            Command::Collect => self.read_board(game).await,
        }
    }
}
