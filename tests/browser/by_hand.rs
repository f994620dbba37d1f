//! Tests that a person can play on the practice site, with a mouse or on a phone.
//!
//! No bot is involved. A [`Visitor`] controls the browser, and in its scripts `find` is short for
//! `document.querySelector`.

use serde_json::json;

use crate::harness::{Home, Practice, eventually, get, in_both_browsers};
use crate::visitor::{Pointer, Visitor};

in_both_browsers!(a_saved_game_survives_a_reload_but_not_a_restart_with_other_boards);

/// How many lamps and crosses are on the board.
#[derive(Clone, Copy)]
struct Marks {
    lamps: usize,
    crosses: usize,
}

/// Waits until the page shows a board, and the line under it contains `caption`.
fn await_board(page: &Visitor, caption: &str) {
    eventually(caption, || {
        // Check the caption first. Otherwise the board could still be that of the previous page.
        let has_caption = page.text(".puzzleInfo").contains(caption);
        has_caption && page.run("return !!find('.board-back')") == true
    });
}

/// Returns a JavaScript expression for a white cell. The white cells are numbered row by row.
fn white_cell(index: usize) -> String {
    format!("document.querySelectorAll('.cell')[{index}]")
}

/// Waits until the board has exactly the expected numbers of lamps and crosses.
fn await_marks(page: &Visitor, expected: Marks) {
    let count_marks =
        "return ['.cell-on', '.cell-x'].map((mark) => document.querySelectorAll(mark).length)";
    let expected = json!([expected.lamps, expected.crosses]);
    eventually("the marks show", || page.run(count_marks) == expected);
}

/// Taps the element that the JavaScript expression `element` returns.
fn tap(page: &Visitor, element: &str) {
    page.press(element, Pointer::Finger);
}

/// Opens the daily puzzle of `days_ago` days ago, and waits until the new page has its board.
fn open_daily(page: &Visitor, days_ago: usize) {
    // The flag `isOld` disappears when the new page replaces this one.
    page.run(&format!("window.isOld = true; find('select').selectedIndex = {days_ago}"));
    tap(page, "find('[name=specific]')");
    eventually("the date opens", || {
        page.run("return !window.isOld && !!find('.board-back')") == true
    });
}

fn a_saved_game_survives_a_reload_but_not_a_restart_with_other_boards(browser: &str) {
    let home = Home::new();
    let site = Practice::start(&home, "");
    let page = Visitor::open(browser, &site.url);
    await_board(&page, "7×7 easy");

    // Open a puzzle by its ID, and place a lamp and a cross. Both are still there after a reload.
    page.run("find('#byId input').value = '1,234'");
    page.press("find('#byId button')", Pointer::LeftButton);
    await_board(&page, "1,234");
    page.press(&white_cell(0), Pointer::LeftButton);
    page.press(&white_cell(1), Pointer::RightButton);
    page.post("refresh", json!({}));
    await_marks(&page, Marks { lamps: 1, crosses: 1 });

    // Restart the site at the same address with another board. The saved game must be discarded.
    let port = site.url.rsplit(':').next().unwrap().replace('/', "");
    drop(site);
    let site = Practice::on_port(&home, &port, "--boards 3x3:d2cB");
    page.go(&site.url);
    await_board(&page, "3×3 own");
    await_marks(&page, Marks { lamps: 0, crosses: 0 });

    // These three lamps solve the board, and the page then presses Done by itself.
    for cell in [0, 4, 6] {
        page.press(&white_cell(cell), Pointer::LeftButton);
    }
    eventually("it is won", || page.text("#ajaxResponse").contains("Congratulations"));
    assert_eq!(site.events()[0]["level"], "3x3-own");
}

#[test]
fn an_address_with_an_invalid_size_gets_an_explanation() {
    let home = Home::new();
    let site = Practice::start(&home, "--boards 3x3:d2cB");
    assert!(get(&site.url, "/?size=abc").contains("no such level"));
}

#[test]
fn the_site_can_be_played_on_a_phone() {
    let home = Home::new();
    let site = Practice::start(&home, "");

    // A 25x25 board is wider than the phone. It must not stick out to the left of its container,
    // where scrolling cannot reach.
    let page = Visitor::open("chrome", &format!("{}?size=9", site.url));
    await_board(&page, "25×25");
    page.be_a_phone(390, 800);
    let is_first_column_reachable = "
        const leftEdge = (selector) => find(selector).getBoundingClientRect().left;
        return leftEdge('.board-back') >= leftEdge('#puzzleContainerOverflowDiv')";
    eventually("the first column is reachable", || page.run(is_first_column_reachable) == true);

    // One tap places a lamp, and a second tap on the same cell turns it into a cross.
    page.go(&format!("{}?size=13", site.url));
    await_board(&page, "daily");
    tap(&page, &white_cell(0));
    await_marks(&page, Marks { lamps: 1, crosses: 0 });
    tap(&page, &white_cell(0));
    await_marks(&page, Marks { lamps: 0, crosses: 1 });
    tap(&page, &white_cell(40));
    await_marks(&page, Marks { lamps: 1, crosses: 1 });

    // Each date has its own saved game, so yesterday's board is empty and today's keeps its marks.
    open_daily(&page, 1);
    await_marks(&page, Marks { lamps: 0, crosses: 0 });
    open_daily(&page, 0);
    await_marks(&page, Marks { lamps: 1, crosses: 1 });

    // Done submits the puzzle of the date that is selected.
    let date = page.run("return find('select').value");
    tap(&page, "find('#btnReady')");
    eventually("it is judged", || !page.text("#ajaxResponse").is_empty());
    assert_eq!(site.events()[0]["date"], date);
}
