//! Tests of `play --demo`, which draws the solver's search over a real game on the practice site.
//!
//! The "player" is the script that draws the search. A "defence" is a demo with `--solver thesis`,
//! for which the bot picks a seed, and may skip puzzles, so that the solver's wolves win.

use std::fs::File;

use serde_json::{Value, json};

use crate::harness::{Home, Practice, RemoteDriver, eventually, in_both_browsers};
use crate::visitor::{END, RIGHT, Visitor};

in_both_browsers!(a_recorded_demo_wins_on_an_awkward_page_and_its_search_can_be_repeated);

/// Checks that `solve`, given the record's board, seed and flags, needs the same number of
/// evaluations as the search that the demo showed.
fn assert_search_can_be_repeated(home: &Home, record: &Value) {
    let flags: Vec<String> = serde_json::from_value(record["solver_flags"].clone()).unwrap();
    let (board, seed) = (record["board"].as_str().unwrap(), &record["seed"]);
    let unwatched = home.run(&format!("solve --json {board} --seed {seed} {}", flags.join(" ")));
    assert_eq!(unwatched.json()[0]["evaluations"], record["evaluations"]);
}

fn a_recorded_demo_wins_on_an_awkward_page_and_its_search_can_be_repeated(browser: &str) {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk consent,half-played,rotate,lossy,bottom-ad");
    let flags =
        format!("--record demo.gif --speed 50 --json --browser {browser} --base-url {}", site.url);
    let play = format!("play --size 14 --difficulty hard --id 16 {flags}");
    let record = &home.run(&play).expect(0, &[]).json()[0];
    site.assert_polite_wins(1);

    assert_search_can_be_repeated(&home, record);
    assert_eq!(record["solved_by"], "gwo");
    // Each of the five wolves was scored at the start, and then moved at least once.
    assert!(record["evaluations"].as_u64().unwrap() >= 10);
    let gif = gif::Decoder::new(File::open(home.path("demo.gif")).unwrap()).unwrap();
    assert_eq!((gif.width(), gif.height()), (1280, 720));
    assert!(gif.into_iter().map(Result::unwrap).count() > 5);
}

#[test]
fn a_defence_is_won_by_a_small_pack_and_its_search_can_be_repeated() {
    let home = Home::new();
    let won = home.run("play --practice --demo --speed 1000 --solver thesis --json");
    let said = ["this puzzle is won by", "of 1,000 seeds", "a move wins"];
    let record = &won.expect(0, &said).json()[0];
    assert_eq!(record["solved_by"], "thesis");
    assert_eq!(record["level"], "7x7-easy");
    assert_search_can_be_repeated(&home, record);
}

#[test]
fn a_defence_plays_the_level_that_is_named_and_warns_of_a_loss() {
    let home = Home::new();
    let site = Practice::start(&home, "");
    let demo = format!("play --demo --speed 1000 --solver thesis --json --base-url {}", site.url);

    // The rules alone solve a large easy puzzle, so there is no warning.
    let easy = home.run(&format!("{demo} --size 25x25"));
    let record = &easy.expect(0, &["three rules solve this one"]).json()[0];
    assert_eq!(record["solved_by"], "rules");
    assert_eq!(record["level"], "25x25-easy");
    assert!(!easy.stderr.contains("probably lose"));

    // With `--budget 1` the wolves always lose. On a large hard puzzle a loss is expected, so the
    // bot warns, and plays the first puzzle.
    let hard = home.run(&format!("{demo} --size 25x25-hard --budget 1"));
    assert_eq!(hard.expect(0, &["probably lose", "7x7-normal"]).json()[0]["solved_by"], "exact");
    assert!(!hard.stderr.contains("ask for another"));

    // On a small puzzle a win is expected, so the bot skips as many puzzles as it may.
    let small = home.run(&format!("{demo} --size 10x10-hard --budget 1 --pause 0s"));
    small.expect(0, &["Puzzle 9 of at most 10", "passed over 9 puzzles"]);
    site.assert_polite_wins(3);
}

#[test]
fn the_player_fits_around_the_users_own_board_and_obeys_the_keys() {
    let (home, driver) = (Home::new(), RemoteDriver::start("chromedriver", &[]));
    let board = lightup_bot::generate(9, 16, lightup_bot::Difficulty::Hard, 1).unwrap().game_id();
    let demo = home.start(&format!(
        "play --practice --board {board} --window 1024x768 --demo --speed 0.1 --json --webdriver {}",
        driver.address
    ));
    eventually("the browser is open", || !driver.sessions().is_empty());
    let page = Visitor::join(driver);
    eventually("the player shows", || page.shown("h2").starts_with("The Grey Wolf Optimizer"));

    // The site's board is fully visible, to the left of the caption.
    let is_clear = "const text = shown('header').getBoundingClientRect();
        const board = find('.board-back').getBoundingClientRect();
        return board.right < text.left && board.left >= 0 && board.top >= 0 && board.bottom <= innerHeight";
    assert_eq!(page.run(is_clear), true);

    // Space pauses and the right arrow goes to the next scene, and neither scrolls the page.
    let scrolled = page.run("return scrollY");
    page.keys(&format!(" {RIGHT}"));
    assert_eq!(page.shown("h2"), "A pack of guesses");
    assert_eq!(page.shown("#play"), "Play");
    assert_eq!(page.run("return scrollY"), scrolled);

    // The player's canvas lies exactly over the site's cells.
    let offset = "const own = shown('.large canvas').getBoundingClientRect();
        const first = find('.board-back .cell').getBoundingClientRect();
        return Math.hypot(own.left - first.left, own.top - first.top)";
    assert!(page.run(offset).as_f64().unwrap() < 1.0, "the wolf is drawn onto the site's cells");

    // End skips to the last scene, after which the game finishes.
    page.keys(END);
    let record = &demo.finish().expect(0, &[]).json()[0];
    assert_eq!(record["board"], board);
    assert_eq!(record["level"], "9x16-own");
}

#[test]
fn closing_the_window_ends_the_demo_as_a_failure() {
    let (home, driver) = (Home::new(), RemoteDriver::start("chromedriver", &[]));
    let demo = home.start(&format!(
        "play --practice --demo --speed 0.3 --json --webdriver {}",
        driver.address
    ));
    let has_player = json!({ "script": "return Boolean(window.lightupDemo)", "args": [] });
    eventually("the player shows", || {
        let sessions = driver.sessions();
        let Some(session) = sessions.first() else { return false };
        driver.ask("POST", &format!("{session}/execute/sync"), &has_player) == true
    });

    // Deleting the WebDriver session closes the window.
    driver.ask("DELETE", &driver.sessions()[0], &json!({}));
    let records = demo.finish().expect(3, &["the browser was lost"]).json();
    assert_eq!(records[0]["outcome"], "error");
    assert_eq!(records[0]["attempts"], 1, "the game should not be retried");
}

#[cfg(target_os = "linux")]
#[test]
fn a_demo_has_the_full_screen_unless_a_window_is_given() {
    let home = Home::new();
    let screen = crate::harness::Screen::start("1366x768");
    let recorded_size = |flags: &str| {
        let mut play =
            home.command(&format!("play --practice --record demo.gif --speed 1000 {flags}"));
        let game = crate::harness::Running::start(screen.show(&mut play));
        eventually("the game is over", || game.stderr().contains("Close the window"));
        game.signal("INT");
        game.finish().expect(0, &["won"]);
        let gif = gif::Decoder::new(File::open(home.path("demo.gif")).unwrap()).unwrap();
        (gif.width(), gif.height())
    };
    // The page fills the screen, except for the bar in which Chrome says that it is automated.
    let (width, height) = recorded_size("--browser chrome");
    assert!(width > 1360 && height > 700, "{width}x{height}");
    let (width, height) = recorded_size("--browser chrome --window 1000x700");
    assert!(width <= 1000 && height < 650, "{width}x{height}");
}

#[cfg(target_os = "linux")]
#[test]
fn with_demo_or_keep_open_the_window_stays_open_after_the_game() {
    let home = Home::new();
    let screen = crate::harness::Screen::start("1280x800");
    // This quirk ignores whichever kind of click the bot tries first. In a visible window that is
    // the real pointer, so the game with `--keep-open` must switch to clicking by script.
    let site = Practice::start(&home, "--quirk one-input");
    for flags in [
        "--practice --demo --speed 1000 --board 3x3:d2cB --window 800x600",
        &format!("--keep-open --retries 0 --base-url {}", site.url),
    ] {
        let mut play = home.command(&format!("play {flags}"));
        let mut game = crate::harness::Running::start(screen.show(&mut play));
        eventually("the game is over", || {
            game.stderr().contains("Close the window")
                || game.process.0.try_wait().unwrap().is_some()
        });
        assert!(!home.processes().is_empty(), "{}", game.stderr());
        game.signal("INT");
        game.finish().expect(0, &["won"]);
        home.assert_nothing_is_left();
    }
}
