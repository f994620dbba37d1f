//! The practice site, played by a person.

use serde_json::json;

use crate::harness::{Home, Practice, eventually, get, in_both_browsers};
use crate::visitor::Visitor;

in_both_browsers!(a_game_by_mouse_outlasts_a_reload_and_not_a_restart_with_other_boards);

fn await_board(page: &Visitor, level: &str) {
    eventually(level, || {
        page.text(".puzzleInfo").contains(level) && page.run("return !!find('.board-back')") == true
    });
}

fn white(index: usize) -> String {
    format!("document.querySelectorAll('.cell')[{index}]")
}

fn await_marks(page: &Visitor, lamps: usize, crosses: usize) {
    let marks =
        "return ['.cell-on', '.cell-x'].map((mark) => document.querySelectorAll(mark).length)";
    eventually("the marks show", || page.run(marks) == json!([lamps, crosses]));
}

fn a_game_by_mouse_outlasts_a_reload_and_not_a_restart_with_other_boards(browser: &str) {
    let home = Home::new();
    let site = Practice::start(&home, "");
    let page = Visitor::open(browser, &site.url);
    await_board(&page, "7×7 easy");
    page.run("find('#byId input').value = '1,234'");
    page.press("find('#byId button')", "mouse", 0);
    await_board(&page, "1,234");
    page.press(&white(0), "mouse", 0);
    page.press(&white(1), "mouse", 2);
    page.post("refresh", json!({}));
    await_marks(&page, 1, 1);

    let port = site.url.rsplit(':').next().unwrap().replace('/', "");
    drop(site);
    let site = Practice::on_port(&home, &port, "--boards 3x3:d2cB");
    page.go(&site.url);
    await_board(&page, "3×3 own");
    await_marks(&page, 0, 0);
    [0, 4, 6].into_iter().for_each(|cell| page.press(&white(cell), "mouse", 0));
    eventually("it is won", || page.text("#ajaxResponse").contains("Congratulations"));
    assert!(get(&site.url, "/?size=abc").contains("no such level"));
    assert_eq!(site.events()[0]["level"], "3x3-own");
}

#[test]
fn a_phone_sets_crosses_reaches_each_column_and_keeps_a_daily_while_it_looks_at_another() {
    let home = Home::new();
    let site = Practice::start(&home, "");
    let page = Visitor::open("chrome", &format!("{}?size=9", site.url));
    await_board(&page, "25×25");
    page.be_a_phone(390, 800);
    let is_in_reach = "return find('.board-back').getBoundingClientRect().left >= find('#puzzleContainerOverflowDiv').getBoundingClientRect().left";
    eventually("the first column is in reach", || page.run(is_in_reach) == true);

    page.go(&format!("{}?size=13", site.url));
    await_board(&page, "daily");
    for (cell, lamps, crosses) in [(0, 1, 0), (0, 0, 1), (40, 1, 1)] {
        page.press(&white(cell), "touch", 0);
        await_marks(&page, lamps, crosses);
    }
    for (date, marks) in [(1, 0), (0, 1)] {
        page.run(&format!("window.isOld = true; find('select').selectedIndex = {date}"));
        page.press("find('[name=specific]')", "touch", 0);
        eventually("the date opens", || {
            page.run("return !window.isOld && !!find('.board-back')") == true
        });
        await_marks(&page, marks, marks);
    }
    let date = page.run("return find('select').value");
    page.press("find('#btnReady')", "touch", 0);
    eventually("it is judged", || !page.text("#ajaxResponse").is_empty());
    assert_eq!(site.events()[0]["date"], date);
}
