//! Reads a board from a page of the site that the user has saved as an HTML file.
//!
//! Such a file can hold the board in two forms. The *cells* are the elements that the site's script
//! builds in the browser. The *task* is the encoded puzzle that the server sent, in a script that
//! says `var task = '...'`.

use lightup_core::Board;
use lightup_core::formats::game_id;
use scraper::Html;

use super::Selectors;
use super::page::{MarkupError, PageBoard};

/// The deepest nesting of tags that is accepted. The time to parse HTML grows with the square of
/// its depth, so a deeper file could make the bot hang.
const MAX_OPEN_TAGS: usize = 5000;

/// The size of a board, as a page states it in two form fields.
#[derive(Clone, Copy)]
struct StatedSize {
    width: usize,
    height: usize,
}

/// Returns the board of a saved page, from its cells if it has any, and otherwise from its task.
pub fn read(html: &str, selectors: &Selectors) -> Result<Board, MarkupError> {
    if nests_too_deep(html) {
        return Err(MarkupError::new(format!(
            "the page nests more than {MAX_OPEN_TAGS} tags deep"
        )));
    }
    let page = Html::parse_document(html);
    let size = stated_size(&page, selectors);

    if let Some(container) = page.select(&selectors.parsed("board")).next() {
        let board = PageBoard::from_container(container, selectors)?.board;
        if let Some(StatedSize { width, height }) = size
            && (width, height) != (board.width(), board.height())
        {
            return Err(MarkupError::new(format!(
                "the page says that its board is {width}x{height}, but its cells do not match. \
                 Was it cut off? Save it again"
            )));
        }
        return Ok(board);
    }

    let (Some(task), Some(size)) = (find_task(html), size) else {
        return Err(MarkupError::new(
            "this page holds no Light Up board: `selectors.board` finds no cells, and there is no \
             `var task` with a size. Save the page again while the puzzle shows",
        ));
    };
    game_id::from_task(size.width, size.height, task)
        .map_err(|error| MarkupError::new(error.to_string()))
}

fn stated_size(page: &Html, selectors: &Selectors) -> Option<StatedSize> {
    let number_in_field = |key| {
        let field = page.select(&selectors.parsed(key)).next()?;
        field.attr("value")?.trim().parse().ok()
    };
    Some(StatedSize { width: number_in_field("width")?, height: number_in_field("height")? })
}

/// Returns the quoted text of the first `var task = '...'` in `html`.
fn find_task(html: &str) -> Option<&str> {
    const QUOTES: [char; 2] = ['\'', '"'];
    for after_name in html.split("var task").skip(1) {
        if let Some(value) = after_name.trim_start().strip_prefix('=')
            && let Some(after_quote) = value.trim_start().strip_prefix(QUOTES)
        {
            return after_quote.split(QUOTES).next();
        }
    }
    None
}

/// Estimates, without parsing, whether more than `MAX_OPEN_TAGS` tags are ever open at once. A tag
/// without an end tag, such as `<br>`, counts as staying open. The limit is high enough for that.
fn nests_too_deep(html: &str) -> bool {
    let mut open_tags = 0usize;
    for tag in html.split('<') {
        if tag.starts_with('/') {
            open_tags = open_tags.saturating_sub(1);
        } else if tag.starts_with(char::is_alphabetic) {
            open_tags += 1;
        }
        if open_tags > MAX_OPEN_TAGS {
            return true;
        }
    }
    false
}
