//! The demo in the browser.

use std::fs::File;

use serde_json::{Value, json};

use crate::harness::{Home, Practice, RemoteDriver, eventually, in_both_browsers};

in_both_browsers!(wins_on_an_awkward_page_with_the_same_hunt_and_records_it);

fn wins_on_an_awkward_page_with_the_same_hunt_and_records_it(browser: &str) {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk consent,half-played,rotate,lossy,bottom-ad");
    let flags = format!(
        "--record demo.gif --speed 20 --no-preprocess --json --browser {browser} --base-url {}",
        site.url
    );
    let record = &home.run(&format!("play --difficulty hard {flags}")).expect(0, &[]).json()[0];
    site.assert_polite_wins(1);

    let unwatched =
        home.run(&format!("solve --json --no-preprocess {}", record["board"].as_str().unwrap()));
    assert_eq!(unwatched.json()[0]["evaluations"], record["evaluations"]);
    let gif = gif::Decoder::new(File::open(home.path("demo.gif")).unwrap()).unwrap();
    assert_eq!((gif.width(), gif.height()), (1280, 720));
    assert!(gif.into_iter().map(Result::unwrap).count() > 5);
}

#[test]
fn the_panel_keeps_clear_of_the_game_and_obeys_its_buttons() {
    let (home, driver) = (Home::new(), RemoteDriver::start("chromedriver", &[]));
    let demo = home.start(&format!(
        "play --practice --size 25 --id 3 --input script --demo --speed 0.3 --webdriver {}",
        driver.address
    ));
    let page = |script: &str| match driver.sessions().first() {
        Some(session) => driver.ask(
            "POST",
            &format!("{session}/execute/sync"),
            &json!({ "script": script, "args": [] }),
        ),
        None => Value::Null,
    };
    let press =
        |button: &str| page(&format!("lightupDemo.panel.getElementById('{button}').click()"));
    let text = |part: &str| {
        page(&format!("return lightupDemo.panel.getElementById('{part}').textContent"))
    };
    let marks = || page("return document.querySelectorAll('.cell-on, .cell-x').length");
    eventually("the panel shows", || text("title") == "Reading");

    let is_clear = "const panel = lightupDemo.panelHost.getBoundingClientRect();
        return ['.board-back', '#btnReady'].map((name) => document.querySelector(name).getBoundingClientRect())
            .every((box) => box.right < panel.left && box.top >= 126 && box.bottom <= innerHeight)";
    assert_eq!(page(is_clear), true);
    press("step");
    eventually("the next scene shows", || text("title") == "Preprocessing");
    assert_eq!((text("pause"), marks()), ("Play".into(), 0.into()));
    press("step");
    eventually("its move is made", || marks() != 0);
    press("pause");
    for _ in ["preprocessing", "the hunt", "clicking"] {
        press("skip");
    }
    demo.finish().expect(0, &["won"]);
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
    let mut xvfb = std::process::Command::new("Xvfb");
    let (_screen, _output, display) = crate::harness::serve(
        xvfb.args(["-displayfd", "1", "-screen", "0", "1280x800x24"]),
        |line| Some(format!(":{line}")),
    );
    let mut demo = crate::harness::Running::start(
        home.command("play --practice --demo --speed 50")
            .env("DISPLAY", display)
            .env_remove("LIGHTUP_HEADLESS"),
    );
    eventually("the game is over", || {
        demo.log("err").contains("Close the window") || demo.process.0.try_wait().unwrap().is_some()
    });
    assert!(!home.processes().is_empty(), "{}", demo.log("err"));
    demo.signal("INT");
    demo.finish().expect(0, &["won"]);
    home.assert_nothing_is_left();
}
