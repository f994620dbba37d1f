//! Gathering boards from a site, without playing them.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use super::batch::Halt;
use super::journal::Journal;
use super::screenshots::remedy;
use super::seat::{Faults, Seat, Table};
use super::{Blame, GameError, Settings, Stop};
use crate::puzzle::Board;
use crate::site::Level;

/// This many known boards in a row mean that the site has no new ones.
const REPEATS_IN_A_ROW: usize = 30;

/// A file of plain grids, and the boards in it.
pub struct Dataset {
    path: PathBuf,
    journal: Journal,
    boards: RefCell<HashSet<Board>>,
}

impl Dataset {
    /// Opens a file that already holds `boards`.
    pub fn open(path: &Path, boards: Vec<Board>) -> Result<Self, Halt> {
        let journal =
            Journal::open(path).map_err(|cause| unwritable(path, &cause, Blame::Request))?;
        Ok(Self { path: path.into(), journal, boards: RefCell::new(boards.into_iter().collect()) })
    }

    /// How many distinct boards have the size of `level`.
    pub fn count(&self, level: Level) -> usize {
        let fits = |board: &&Board| (board.width(), board.height()) == level.size().dimensions();
        self.boards.borrow().iter().filter(fits).count()
    }

    /// Saves the board if it is new, and says whether it was.
    fn add(&self, board: Board) -> Result<bool, Halt> {
        if self.boards.borrow().contains(&board) {
            return Ok(false);
        }
        let saved = self.journal.locked(|journal| {
            let gap = match journal.tail(2)?[..] {
                [] | [b'\n', b'\n'] => "",
                [.., b'\n'] => "\n",
                _ => "\n\n",
            };
            journal.append(format!("{gap}{board}").as_bytes())
        });
        saved.map_err(|cause| unwritable(&self.path, &cause, Blame::Game))?;
        Ok(self.boards.borrow_mut().insert(board))
    }
}

fn unwritable(path: &Path, cause: &io::Error, blame: Blame) -> Halt {
    let reason = format!(
        "cannot write to {}: {cause}. {}, or name another file with --out.",
        path.display(),
        remedy(cause)
    );
    Halt { blame, reason }
}

/// Adds `wanted` new boards of `level` to the dataset. `report` hears of each once it is on disk.
pub async fn collect(
    settings: &Settings,
    level: Level,
    wanted: usize,
    dataset: &Dataset,
    stop: &Stop,
    report: impl Fn(),
) -> Result<(), Halt> {
    let (to_go, repeats, halt) = (Cell::new(wanted), Cell::new(0), RefCell::new(None));
    let gather = async |seat: &mut Seat<'_>| {
        let mut last = None;
        while to_go.get() > 0 && (last.is_none() || seat.table.rest(settings.pause).await) {
            let board = match fetch(seat, level, last.as_ref()).await {
                Ok(board) => board,
                Err(GameError::Stopped) => break,
                Err(error) if seat.gives_way(&error) => break,
                Err(error) => return Err(Halt { blame: error.blame(), reason: error.to_string() }),
            };
            last = Some(board.clone());
            if to_go.get() > 0 && dataset.add(board)? {
                to_go.set(to_go.get() - 1);
                repeats.set(0);
                report();
            } else if level.is_dated() {
                break;
            } else if repeats.replace(repeats.get() + 1) + 1 == REPEATS_IN_A_ROW {
                let reason = format!(
                    "the site sent {REPEATS_IN_A_ROW} known boards in a row, so it seems to have no more"
                );
                return Err(Halt { blame: Blame::Game, reason });
            }
        }
        Ok(())
    };
    let job = async |seat: &mut Seat<'_>| {
        if let Err(reason) = gather(seat).await {
            halt.borrow_mut().get_or_insert(reason);
            stop.soon.cancel();
        }
    };
    Table::new(settings, stop).fill(job).await;
    halt.into_inner().map_or(Ok(()), Err)
}

/// Reads one board, with retries.
async fn fetch(
    seat: &mut Seat<'_>,
    level: Level,
    last: Option<&Board>,
) -> Result<Board, GameError> {
    let mut faults = Faults::default();
    loop {
        let read = async {
            let tab = seat.tab().await?;
            tab.open(level, None).await?;
            Ok::<_, GameError>(tab.read_other_than(last).await?.board)
        };
        match read.await {
            Ok(board) => {
                seat.table.note_board();
                return Ok(board);
            }
            Err(error) => seat.recover(error, &mut faults).await?,
        }
    }
}
