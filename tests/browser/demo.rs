//! The demo in the browser.

use std::fs::File;

use serde_json::{Value, json};

use crate::harness::{Home, Practice, RemoteDriver, eventually, in_both_browsers, serve};

in_both_browsers!(
    wins_on_an_awkward_page_with_a_hunt_that_its_record_replays,
    each_chapter_of_the_lesson_works
);

/// WebDriver's codes of some keys.
const RIGHT: &str = "\u{e014}";
const LEFT: &str = "\u{e012}";
const PAGE_UP: &str = "\u{e00e}";
const PAGE_DOWN: &str = "\u{e00f}";
const END: &str = "\u{e010}";
const HOME: &str = "\u{e011}";

/// A page with the player on it.
struct Viewer<'a> {
    driver: &'a RemoteDriver,
    session: String,
}

impl Viewer<'_> {
    fn post(&self, path: &str, body: Value) -> Value {
        self.driver.ask("POST", &format!("{}/{path}", self.session), &body)
    }

    fn run(&self, script: &str) -> Value {
        let script = format!(
            "const find = (part) => document.querySelector(part);
             const shown = (part) => find('#host, [data-lightup-bot]')?.shadowRoot
                 ?.querySelector(`section:not([hidden]) ${{part}}, footer ${{part}}`);
             {script}"
        );
        self.post("execute/sync", json!({ "script": script, "args": [] }))
    }

    fn text(&self, part: &str) -> String {
        let text = self.run(&format!("return shown('{part}')?.textContent"));
        text.as_str().unwrap_or_default().into()
    }

    fn press(&self, key: &str) {
        let actions = ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key }));
        let keyboard = json!({ "type": "key", "id": "keyboard", "actions": actions });
        assert_eq!(self.post("actions", json!({ "actions": [keyboard] })), Value::Null);
    }

    fn set(&self, field: &str, value: &str) {
        self.run(&format!(
            "find('{field}').value = '{value}';
             find('{field}').dispatchEvent(new Event('change', {{ bubbles: true }}))"
        ));
    }
}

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

fn each_chapter_of_the_lesson_works(browser: &str) {
    let home = Home::new();
    let (_server, _output, address) =
        serve(&mut home.command("demo --no-open"), |line| Some(line.into()));
    let program = if browser == "chrome" { "chromedriver" } else { "geckodriver" };
    let driver = RemoteDriver::start(program, &[]);
    let wanted = json!({ "capabilities": { "alwaysMatch": {
        "goog:chromeOptions": { "args": ["--headless", "--no-sandbox", "--window-size=1024,768"] },
        "moz:firefoxOptions": { "args": ["-headless"] },
    }}});
    let session = driver.ask("POST", "/session", &wanted)["sessionId"].take();
    let page =
        Viewer { driver: &driver, session: format!("/session/{}", session.as_str().unwrap()) };
    page.post("url", json!({ "url": address }));
    page.run(
        "window.errors = [];
         for (const kind of ['error', 'unhandledrejection']) addEventListener(kind, (event) => errors.push(event.message ?? kind));
         console.error = (text) => errors.push(text);
         document.body.style.cssText = 'overflow: auto; margin-bottom: 200vh'",
    );

    let first = page.text("h2");
    assert_eq!((&*first, &*page.text("#play")), ("The Grey Wolf Optimizer", "Play"));
    for (on, back) in [(RIGHT, LEFT), (PAGE_DOWN, PAGE_UP), (END, HOME), ("s", HOME), ("3", "1")] {
        page.press(on);
        assert_ne!(page.text("h2"), first);
        page.press(back);
        assert_eq!(page.text("h2"), first);
    }
    ["+"; 12].into_iter().chain([" "]).for_each(|key| page.press(key));
    eventually("it has played every chapter", || page.text("h2") == "100 seeds");
    assert_eq!(page.run("return scrollY"), 0);

    the_landscape_takes_the_solvers_step_and_can_be_touched(&page);

    page.press("3");
    while !page.text("h2").starts_with("Epoch 2") {
        page.press(RIGHT);
    }
    page.run("shown('.wolves .tile:nth-child(4)').click()");
    assert!(page.text("h2").starts_with("Wolf 4 copies"));

    page.set("[name=solver]", "thesis");
    page.set("[name=epochs]", "5");
    eventually("the new hunt shows", || {
        page.text(".settings").contains("thesis · population 5 · 5 epochs")
    });
    page.run("find('#choose').click()");
    eventually("a hunt is found", || page.text(".settings").contains("the median of"));
    page.press("s");
    page.run("find('#theme').click()");
    let before = [page.text("h2"), page.text(".say"), page.text(".settings b")];
    assert!(before[0] == "Three leaders pull" && before[2].starts_with("thesis"), "{before:?}");
    eventually("the address has it all", || {
        page.run("return location.hash").to_string().contains("theme=light")
    });
    assert_eq!(page.run("return errors"), json!([]));
    page.post("refresh", json!({}));
    eventually("it is back", || {
        [page.text("h2"), page.text(".say"), page.text(".settings b")] == before
    });
    page.run(
        "window.errors = []; addEventListener('error', (event) => errors.push(event.message))",
    );

    let paste = |text: &str| {
        page.run(&format!(
            "if (!find('dialog').open) find('#edit').click();
             find('textarea').value = {text}; find('#use').click()"
        ))
    };
    let shown = |part: &str| page.run(&format!("return find('{part}').textContent")).to_string();
    paste("'.'.repeat(2e6)");
    eventually("that is refused", || shown("#problem").contains("1 MiB"));
    paste("'4x4:d2'");
    eventually("its warning shows", || shown("#status").contains("stops short"));
    paste(r"'<img src=x onerror=errors.push(1)>\n...\n.2.\n..#'");
    eventually("the pasted board shows", || shown("#commands").contains("demo 3x3:d2cB "));
    assert_eq!(page.run("return errors"), json!([]));
    driver.ask("DELETE", &page.session, &json!({}));
}

fn the_landscape_takes_the_solvers_step_and_can_be_touched(page: &Viewer<'_>) {
    let errors = page.run(
        "const scenes = JSON.parse(find('#data').textContent).primer.lanes[0].scenes;
         return scenes.filter((scene) => scene.pulls).map(({ pulls: { from, a, each, mean } }) => {
             const random = each.flatMap((pull) => pull.random);
             return publishedStep(from, each.map((pull) => pull.leader), a, () => random.shift()).mean - mean;
         })",
    );
    let errors: Vec<f64> = serde_json::from_value(errors).unwrap();
    assert!(errors.len() > 10 && errors.iter().all(|error| error.abs() < 1e-4), "{errors:?}");

    // Firefox shows the page's constants only to its own `eval`.
    let trap = "return window.eval('[0.3, undefined].map((a) => TRAP.height(hunt(TRAP, TRAP_SEED, a)[EPOCHS].leaders[0]) < 2)')";
    assert_eq!(page.run(trap), json!([false, true]));

    ["1", RIGHT, RIGHT, RIGHT, RIGHT, RIGHT].into_iter().for_each(|key| page.press(key));
    let table = page.text(".pulls");
    // Alpha stands at 1.9 across and 1.6 up, on a landscape that is 10 wide.
    let alpha = page.run(
        "const { left, top, width, height } = shown('canvas').getBoundingClientRect();
         const side = Math.min(width, height);
         return [left + width / 2 + 0.19 * side, top + height / 2 - 0.16 * side].map(Math.round)",
    );
    let actions = json!([
        { "type": "pointerMove", "x": alpha[0], "y": alpha[1] },
        { "type": "pointerDown", "button": 0 },
        { "type": "pointerMove", "origin": "pointer", "x": 40, "y": 10 },
        { "type": "pointerUp", "button": 0 },
    ]);
    page.post(
        "actions",
        json!({ "actions": [{ "type": "pointer", "id": "mouse", "actions": actions }] }),
    );
    assert!(table.contains("alpha1.90") && !page.text(".pulls").contains("alpha1.90"), "{table}");
    page.run("shown('input').value = 0; shown('input').dispatchEvent(new Event('input'))");
    assert_eq!(page.text(".pulls tr:nth-child(3) td:last-child"), "−0.30");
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
    let page = Viewer { driver: &driver, session: driver.sessions().remove(0) };
    eventually("the player shows", || page.text("h2") == "Light Up, 9×16");

    let is_clear = "const text = shown('header');
        return ['.board-back', '#btnReady'].map((name) => find(name).getBoundingClientRect())
            .every((box) => box.right < text.getBoundingClientRect().left
                && box.left >= 0 && box.top >= 0 && box.bottom <= innerHeight)";
    assert_eq!(page.run(is_clear), true);
    let scrolled = page.run("return scrollY");
    page.press(" ");
    page.press("s");
    assert!(page.text("h2").starts_with("Wolf 1 copies") && page.text("#play") == "Play");
    assert_eq!(page.run("return scrollY"), scrolled);
    page.press(END);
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
    let mut xvfb = std::process::Command::new("Xvfb");
    let (_screen, _output, display) =
        serve(xvfb.args(["-displayfd", "1", "-screen", "0", "1280x800x24"]), |line| {
            Some(format!(":{line}"))
        });
    // In a window the pointer comes first, and this page ignores it.
    let site = Practice::start(&home, "--quirk one-input");
    for flags in [
        "--practice --demo --speed 1000 --board 3x3:d2cB --window 800x600",
        &format!("--keep-open --retries 0 --base-url {}", site.url),
    ] {
        let mut play = home.command(&format!("play {flags}"));
        let mut game = crate::harness::Running::start(
            play.env("DISPLAY", &display).env_remove("LIGHTUP_HEADLESS"),
        );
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
