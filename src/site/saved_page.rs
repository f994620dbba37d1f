//! Reading a board from a page of the site that a browser has saved.

use lightup_core::Board;
use lightup_core::formats::game_id;
use scraper::Html;

use super::Selectors;
use super::page::{MarkupError, PageBoard};

/// HTML takes time to parse as the square of its depth.
const MAX_OPEN_TAGS: usize = 5000;

/// The board of a saved page: its cells if it has them, or else the puzzle that the server sent.
pub fn read(html: &str, selectors: &Selectors) -> Result<Board, MarkupError> {
    if nests_too_deep(html) {
        return Err(MarkupError::new(format!(
            "the page nests more than {MAX_OPEN_TAGS} tags deep"
        )));
    }
    let page = Html::parse_document(html);
    let find = |key| page.select(&selectors.parsed(key)).next();
    let side = |key| find(key)?.attr("value")?.trim().parse().ok();
    let size = side("width").zip(side("height"));
    if let Some(holder) = find("board") {
        let board = PageBoard::read(holder, selectors)?.board;
        if let Some((width, height)) = size.filter(|&size| size != (board.width(), board.height()))
        {
            return Err(MarkupError::new(format!(
                "the page says {width}x{height}, and its cells are not. Was it cut off? Save it again"
            )));
        }
        return Ok(board);
    }
    let task = html.split("var task").skip(1).find_map(|rest| {
        let quoted = rest.trim_start().strip_prefix('=')?.trim_start();
        quoted.strip_prefix(['\'', '"'])?.split(['\'', '"']).next()
    });
    let Some((task, (width, height))) = task.zip(size) else {
        return Err(MarkupError::new(
            "this page holds no Light Up board: `selectors.board` finds no cells, and there is no \
             `var task` with a size. Save the page again while the puzzle shows",
        ));
    };
    game_id::from_task(width, height, task).map_err(|error| MarkupError::new(error.to_string()))
}

/// Tags that need no end, such as `<br>`, count as open too; the limit leaves room for them.
fn nests_too_deep(html: &str) -> bool {
    let mut open = 0usize;
    html.split('<').any(|tag| {
        if tag.starts_with('/') {
            open = open.saturating_sub(1);
        } else if tag.starts_with(char::is_alphabetic) {
            open += 1;
        }
        open > MAX_OPEN_TAGS
    })
}
