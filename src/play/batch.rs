//! Many games, over several browsers.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use super::game::Finished;
use super::plan::Plan;
use super::results::ResultsFile;
use super::seat::{Seat, Table};
use super::{Blame, GameError, Outcome, Player, Record, Settings, Stop};

/// This many failed games in a row stop a batch.
const FAILURES_IN_A_ROW: u32 = 3;

/// Why a run ended before its plan did.
#[derive(Debug, thiserror::Error)]
#[error("{reason}")]
pub struct Halt {
    pub blame: Blame,
    pub reason: String,
}

pub struct Batch<'a> {
    pub settings: &'a Settings,
    pub player: &'a Player,
    pub results: Option<&'a ResultsFile>,
}

impl Batch<'_> {
    /// Plays the plan. `report` hears of each game once it is on disk.
    pub async fn run(
        &self,
        plan: Plan,
        stop: &Stop,
        report: impl FnMut(&Record),
    ) -> Result<(), Halt> {
        let is_only_game = plan.games() == Some(1);
        // The jobs take turns on one task, and none holds these across an await.
        let (plan, report) = (RefCell::new(plan), RefCell::new(report));
        let (halt, failures) = (RefCell::new(None), Cell::new(0));
        let next = || plan.borrow_mut().next().filter(|_| !stop.soon.is_cancelled());

        let job = async |seat: &mut Seat<'_>| {
            // The site brings an unfinished game back, so each level's last one is remembered.
            let mut unfinished = HashMap::new();
            let mut pause = std::time::Duration::ZERO;
            while let Some(level) = next() {
                if !seat.table.rest(std::mem::replace(&mut pause, self.settings.pause)).await {
                    break;
                }
                let shun = unfinished.remove(&level).and_then(|id: String| id.parse().ok());
                let Some(game) = self.player.play(seat, level, shun.as_ref()).await else { break };
                if game.failure.as_ref().is_some_and(|error| seat.gives_way(error)) {
                    return plan.borrow_mut().put_back(level);
                }
                if game.record.outcome != Outcome::Won {
                    unfinished.extend(game.record.board.clone().map(|board| (level, board)));
                }
                let saved = self.results.map_or(Ok(()), |results| results.append(&game.record));
                (report.borrow_mut())(&game.record);

                let failed = matches!(game.record.outcome, Outcome::Error | Outcome::Rejected);
                failures.set(if failed { failures.get() + 1 } else { 0 });
                let unsaved =
                    saved.err().map(|error| Halt { blame: Blame::Game, reason: error.to_string() });
                if let Some(reason) = unsaved
                    .or_else(|| reason_to_halt(game, failures.get(), is_only_game, seat.table))
                {
                    halt.borrow_mut().get_or_insert(reason);
                    stop.soon.cancel();
                }
            }
            if self.player.demo.is_some() && !self.settings.browser.headless {
                seat.linger().await;
            }
        };
        Table::new(self.settings, stop).fill(job).await;
        halt.into_inner().map_or(Ok(()), Err)
    }
}

fn reason_to_halt(
    game: Finished,
    failures: u32,
    is_only_game: bool,
    table: &Table<'_>,
) -> Option<Halt> {
    if let Some(reason) = game.unsaved {
        return Some(Halt { blame: Blame::Game, reason });
    }
    let (blame, message) =
        (game.failure.as_ref().map_or(Blame::Game, GameError::blame), game.record.message);
    // A run of one game has nothing to go on to, and its error is the reason.
    if blame == Blame::Request
        || (game.failure.is_some() && (is_only_game || !table.has_seen_a_board()))
    {
        return Some(Halt { blame, reason: message });
    }
    let reason = format!("stopped after {failures} failed games in a row. The last one: {message}");
    (failures >= FAILURES_IN_A_ROW).then_some(Halt { blame, reason })
}
