//! The requests that the bot makes of the site: a level, one puzzle, New Puzzle and Done.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::Instant;

use super::page::{MarkupError, PageBoard};
use super::tab::PageState;
use super::{Level, SiteError, Tab};
use crate::browser::BrowserError;
use crate::puzzle::Board;
use crate::text::printable;

/// How long a loaded page may go without a place for a board, before it counts as having none.
const NO_GAME_GRACE: Duration = Duration::from_secs(1);

/// The puzzle that a page holds.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub board: Board,
    pub id: Option<u64>,
    /// Stands for the ID on the daily, weekly and monthly pages.
    pub date: Option<String>,
    /// Whether the lamps on the page already solve it.
    pub is_solved: bool,
}

/// The site's answer to Done.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub won: bool,
    /// In the site's own words and language.
    pub message: String,
}

impl Tab<'_> {
    /// Opens a level, and waits until its board is built.
    pub async fn open(&self, level: Level) -> Result<(), SiteError> {
        self.begin_request(format!("opening {level}"))?;
        match self.session.goto(&level.url(self.site)).await {
            Err(BrowserError::Command { source, .. }) => {
                Err(self.unreachable(network_cause(&source.to_string())))
            }
            loaded => Ok(loaded?),
        }?;
        self.await_board().await
    }

    /// Asks for a puzzle by its ID, as the site's own form does.
    pub async fn open_id(&self, level: Level, id: u64) -> Result<Puzzle, SiteError> {
        self.begin_request(format!("asking for puzzle {id}"))?;
        let form = json!({ "specific": 1, "size": level.number(), "specid": id });
        self.navigate("post", json!([self.site.path(), form])).await?;
        self.await_board().await.map_err(|error| match error {
            SiteError::NoGame | SiteError::Refused(_) => SiteError::UnknownId { level, id },
            other => other,
        })?;
        let puzzle = self.read().await?;
        match puzzle.id {
            Some(shown) if shown != id => return Err(wrong_puzzle(id, shown)),
            Some(_) => {}
            None => tracing::warn!("this page shows no ID, so it may not be puzzle {id}"),
        }
        Ok(puzzle)
    }

    /// Chooses an earlier date on a daily, weekly or monthly page.
    pub async fn open_date(&self, level: Level, date: &str) -> Result<Puzzle, SiteError> {
        let offered: Vec<String> = self.wait(|_| true).await?.dates.iter().map(plain).collect();
        if !offered.iter().any(|it| it == date) {
            return Err(SiteError::UnknownDate { level, date: date.into(), offered });
        }
        self.begin_request(format!("asking for the puzzle of {date}"))?;
        if !self.navigate("chooseDate", json!([date])).await? {
            return Err(MarkupError("it has no button with which to choose a date".into()).into());
        }
        self.await_board().await?;
        let puzzle = self.read().await?;
        match puzzle.date.as_deref().unwrap_or("without a date") {
            shown if shown != date => Err(wrong_puzzle(date, shown)),
            _ => Ok(puzzle),
        }
    }

    /// Presses New Puzzle.
    pub async fn new_puzzle(&self) -> Result<Puzzle, SiteError> {
        self.begin_request("pressing New Puzzle")?;
        if self.navigate("submit", json!(["newPuzzle"])).await? {
            self.await_board().await?;
        }
        self.read().await
    }

    async fn await_board(&self) -> Result<(), SiteError> {
        let start = Instant::now();
        let has_none =
            |it: &PageState| !it.has_game && it.loaded && start.elapsed() > NO_GAME_GRACE;
        let state =
            self.wait(|it| !it.same_document && (it.board_html.is_some() || has_none(it))).await?;
        self.log(format!("the page came with status {}", state.status));
        Err(match state {
            PageState { same_document: true, .. } => self.unreachable("it did not answer in time"),
            PageState { board_html: Some(_), .. } => {
                return Ok(self.call("attach", json!([])).await?);
            }
            PageState { status: status @ 400.., .. } => SiteError::Refused(status),
            PageState { has_game: false, .. } => SiteError::NoGame,
            PageState { loaded: false, .. } => self.unreachable("the page did not finish loading"),
            _ => MarkupError(format!("it has no `{}`", super::selectors::BOARD)).into(),
        })
    }

    /// Reads the puzzle from the cells. The page's `var task` may name another.
    pub async fn read(&self) -> Result<Puzzle, SiteError> {
        let state = self.wait(|state| state.board_html.is_some()).await?;
        let position = PageBoard::parse(state.board_html.as_deref().unwrap_or_default())?;
        if !state.has_done {
            return Err(MarkupError("it has no Done button".into()).into());
        }
        if !state.has_robot {
            return Err(MarkupError("it has no field in which to declare a robot".into()).into());
        }
        self.log(format!("read the board {}", position.board.game_id()));
        let digits = |text: String| text.chars().filter(char::is_ascii_digit).collect::<String>();
        Ok(Puzzle {
            id: state.puzzle_id.and_then(|id| digits(id).parse().ok()),
            date: state.date.as_ref().map(plain),
            is_solved: position.is_solved(),
            board: position.board,
        })
    }

    /// Presses Done, and says whether it did. A page that has moved on by itself has none.
    pub async fn press_done(&self) -> Result<bool, SiteError> {
        self.begin_request("pressing Done")?;
        Ok(self.navigate("submit", json!(["done"])).await?)
    }

    /// Waits for the next page, and reads its verdict, if it has one.
    pub async fn verdict(&self) -> Result<Option<Verdict>, SiteError> {
        let state = self.wait(|state| !state.same_document && state.parsed).await?;
        if state.same_document {
            return Err(self.unreachable("it did not answer Done in time"));
        }
        let message = plain(&state.message);
        self.log(format!("the page came with status {} and the verdict {message:?}", state.status));
        // A green message is not enough: "So Far So Good" is green too, and keeps Done.
        let won = state.success && state.solved_flag && !state.has_done;
        match state {
            _ if won => Ok(Some(Verdict { won, message })),
            PageState { has_done: true, .. } => {
                Ok((!message.is_empty()).then_some(Verdict { won, message }))
            }
            PageState { status: status @ 400.., .. } => Err(SiteError::Refused(status)),
            PageState { has_game: false, .. } => Err(SiteError::NoGame),
            _ => Err(MarkupError("the answer to Done holds no verdict".into()).into()),
        }
    }

    /// Calls a method of page.js that leaves the page, and returns whether it could.
    async fn navigate(&self, method: &str, args: Value) -> Result<bool, BrowserError> {
        match self.call(method, args).await {
            // The navigation can cut off the very script that starts it.
            Err(error) if error.is_command() => Ok(true),
            started => started,
        }
    }
}

fn wrong_puzzle(asked: impl ToString, shown: impl ToString) -> SiteError {
    SiteError::WrongPuzzle { asked: asked.to_string(), shown: shown.to_string() }
}

/// Picks the network's part out of a driver's message about a failed navigation.
fn network_cause(message: &str) -> &str {
    let line = message.lines().next().unwrap_or_default();
    let chrome = line.split_once("net::").map(|(_, code)| code);
    let firefox = || line.split_once("error?e=").and_then(|(_, query)| query.split('&').next());
    chrome.or_else(firefox).unwrap_or(line)
}

/// The site's text on one short line, with nothing in it that could steer a terminal.
fn plain(text: impl AsRef<str>) -> String {
    printable(&text.as_ref().split_whitespace().collect::<Vec<_>>().join(" "))
        .chars()
        .take(300)
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_text_of_the_site_cannot_steer_a_terminal() {
        assert_eq!(super::plain(" Bravo\u{a0}!\n\x1b[2J  done "), "Bravo ! \u{FFFD}[2J done");
    }
}
