//! The demo over a real game.

use std::fs::File;

use serde_json::json;

use crate::harness::{Home, Practice, RemoteDriver, eventually, in_both_browsers};
use crate::visitor::{END, RIGHT, Visitor};

in_both_browsers!(wins_on_an_awkward_page_with_a_hunt_that_its_record_replays);

fn wins_on_an_awkward_page_with_a_hunt_that_its_record_replays(browser: &str) {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk consent,half-played,rotate,lossy,bottom-ad");
    let flags =
        format!("--record demo.gif --speed 50 --json --browser {browser} --base-url {}", site.url);
    let play = format!("play --size 14 --difficulty hard --id 16 {flags}");
    let record = &home.run(&play).expect(0, &[]).json()[0];
    site.assert_polite_wins(1);

    let flags: Vec<String> = serde_json::from_value(record["solver_flags"].clone()).unwrap();
    let (board, seed) = (record["board"].as_str().unwrap(), &record["seed"]);
    let unwatched = home.run(&format!("solve --json {board} --seed {seed} {}", flags.join(" ")));
    assert_eq!(unwatched.json()[0]["evaluations"], record["evaluations"]);
    assert!(record["solved_by"] == "gwo" && record["evaluations"].as_u64() >= Some(5 * 2));
    let gif = gif::Decoder::new(File::open(home.path("demo.gif")).unwrap()).unwrap();
    assert_eq!((gif.width(), gif.height()), (1280, 720));
    assert!(gif.into_iter().map(Result::unwrap).count() > 5);
}

#[test]
fn a_defence_shows_a_puzzle_that_the_thesis_wins_or_says_that_exact_took_over() {
    let home = Home::new();
    let demo = "play --demo --speed 1000 --solver thesis --json";
    let found = home.run(&format!("{demo} --practice"));
    let record = &found.expect(0, &["needs no wolf", "pass"]).json()[0];
    assert!(record["solved_by"] == "thesis" && record["evaluations"].as_u64() > Some(200 * 501));

    // One evaluation wins no such puzzle.
    let site = Practice::start(&home, "");
    let lost = home.run(&format!("{demo} --size 25x25-hard --budget 1 --base-url {}", site.url));
    assert_eq!(lost.expect(0, &["none of the 9 puzzles"]).json()[0]["solved_by"], "exact");
    site.assert_polite_wins(1);
}

#[test]
fn the_player_keeps_clear_of_a_game_on_the_presenters_board_and_obeys_the_keys() {
    let (home, driver) = (Home::new(), RemoteDriver::start("chromedriver", &[]));
    let board = lightup_bot::generate(9, 16, lightup_bot::Difficulty::Hard, 1).unwrap().game_id();
    let demo = home.start(&format!(
        "play --practice --board {board} --window 1024x768 --demo --speed 0.1 --json --webdriver {}",
        driver.address
    ));
    eventually("the browser is open", || !driver.sessions().is_empty());
    let page = Visitor::join(driver);
    eventually("the player shows", || page.shown("h2") == "Light Up, 9×16");

    let is_clear = "const text = shown('header').getBoundingClientRect();
        const board = find('.board-back').getBoundingClientRect();
        return board.right < text.left && board.left >= 0 && board.top >= 0 && board.bottom <= innerHeight";
    assert_eq!(page.run(is_clear), true);
    let scrolled = page.run("return scrollY");
    page.keys(&format!(" {RIGHT}"));
    assert_eq!([page.shown("h2"), page.shown("#play")], ["One guess", "Play"]);
    assert_eq!(page.run("return scrollY"), scrolled);
    let offset = "const own = shown('.large canvas').getBoundingClientRect();
        const first = find('.board-back .cell').getBoundingClientRect();
        return Math.hypot(own.left - first.left, own.top - first.top)";
    assert!(page.run(offset).as_f64().unwrap() < 1.0, "the wolf is drawn onto the site's cells");
    page.keys(END);
    let record = &demo.finish().expect(0, &[]).json()[0];
    assert_eq!((&record["board"], &record["level"]), (&json!(board), &json!("9x16-own")));
}

#[test]
fn closing_the_window_ends_the_demo_as_a_failure() {
    let (home, driver) = (Home::new(), RemoteDriver::start("chromedriver", &[]));
    let demo = home.start(&format!(
        "play --practice --demo --speed 0.3 --json --webdriver {}",
        driver.address
    ));
    let has_panel = json!({ "script": "return Boolean(window.lightupDemo)", "args": [] });
    eventually("the panel shows", || {
        let asked = |session| driver.ask("POST", &format!("{session}/execute/sync"), &has_panel);
        driver.sessions().first().map(asked) == Some(true.into())
    });
    driver.ask("DELETE", &driver.sessions()[0], &json!({}));
    let records = demo.finish().expect(3, &["the browser was lost"]).json();
    assert_eq!((&records[0]["outcome"], &records[0]["attempts"]), (&json!("error"), &json!(1)));
}

#[cfg(target_os = "linux")]
#[test]
fn a_window_stays_open_on_the_result() {
    let home = Home::new();
    let screen = crate::harness::Screen::start("1280x800");
    // In a window the pointer comes first, and this page ignores it.
    let site = Practice::start(&home, "--quirk one-input");
    for flags in [
        "--practice --demo --speed 1000 --board 3x3:d2cB --window 800x600",
        &format!("--keep-open --retries 0 --base-url {}", site.url),
    ] {
        let mut play = home.command(&format!("play {flags}"));
        let mut game = crate::harness::Running::start(screen.show(&mut play));
        eventually("the game is over", || {
            game.log("err").contains("Close the window")
                || game.process.0.try_wait().unwrap().is_some()
        });
        assert!(!home.processes().is_empty(), "{}", game.log("err"));
        game.signal("INT");
        game.finish().expect(0, &["won"]);
        home.assert_nothing_is_left();
    }
}
