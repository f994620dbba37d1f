//! The page of `demo`.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::harness::{Home, eventually, in_both_browsers, proxy, serve};
use crate::visitor::{END, ENTER, ESCAPE, HOME, LEFT, PAGE_DOWN, PAGE_UP, RIGHT, TAB, Visitor};

in_both_browsers!(each_control_works_and_each_figure_is_true, a_slow_server_undoes_nothing);

/// Opens a frame by its address, as a page of its own.
fn open(page: &Visitor, keys: &str) {
    page.run(&format!("location.hash = '{keys}'"));
    reload(page);
}

fn reload(page: &Visitor) {
    page.post("refresh", json!({}));
    page.run(
        "window.errors = [];
         for (const kind of ['error', 'unhandledrejection']) addEventListener(kind, (event) => errors.push(event.message ?? kind))",
    );
}

fn go_on_to(page: &Visitor, title: &str) {
    eventually(title, || {
        page.keys(RIGHT);
        page.shown("h2").starts_with(title)
    });
    // Until an epoch has played, a tile may show its wolf as it was before the move.
    wait_for_rest(page);
}

fn wait_for_rest(page: &Visitor) {
    let is_at_rest = "return player.querySelector('#player').ariaBusy !== 'true'";
    eventually("it is at rest", || page.run(is_at_rest) == true);
}

/// All that the frame says and draws, once it is at rest.
fn frame(page: &Visitor) -> Value {
    wait_for_rest(page);
    page.run("return [shown('*').parentElement.innerText, shown('canvas').toDataURL().length]")
}

/// Checks that an action changes the frame, and that the address then names the new one.
fn assert_changes(page: &Visitor, key: &str, act: impl Fn()) {
    let before = frame(page);
    act();
    eventually(key, || page.run("return location.hash").to_string().contains(&format!("{key}=")));
    let after = frame(page);
    assert_ne!(after, before, "{key}");
    assert_eq!(page.run("return errors"), json!([]));
    eventually("a reload shows the same", || {
        // The address follows a drag a moment later.
        std::thread::sleep(std::time::Duration::from_millis(400));
        reload(page);
        frame(page) == after
    });
}

fn each_control_works_and_each_figure_is_true(browser: &str) {
    let home = Home::new();
    let (_server, _output, address) =
        serve(&mut home.command("demo --no-open"), |line| Some(line.into()));
    let page = Visitor::open(browser, &address);
    the_keys_work(&page);
    the_figures_are_those_of_the_runs(&page);
    the_class_can_solve_the_puzzle(&page);
    the_lesson_is_short_and_moves(&page);
    for pointer in ["mouse", "touch"] {
        the_controls_work(&page, pointer);
    }
    if browser == "chrome" {
        it_works_on_a_phone(&page);
    }
}

fn the_keys_work(page: &Visitor) {
    reload(page);
    let first = page.shown("h2");
    assert_eq!([&*first, &*page.shown("#play")], ["First, you try", "Play"]);
    for (on, back) in [(RIGHT, LEFT), (PAGE_DOWN, PAGE_UP), (END, HOME), ("s", HOME), ("3", "1")] {
        page.keys(on);
        assert_ne!(page.shown("h2"), first);
        page.keys(back);
        assert_eq!(page.shown("h2"), first);
    }
    page.keys("++++++++++ ");
    eventually("it has played every chapter", || page.shown("h2") == "The method in ten lines");
    assert_eq!(page.run("return errors"), json!([]));

    let tab_to = |control: &str| {
        eventually(control, || {
            page.keys(TAB);
            let focus = "player.activeElement ?? document.activeElement";
            page.run(&format!("return ({focus}).matches('{control}')")) == true
        });
    };
    open(page, "frame=10");
    for (control, key) in [(".handle[name=beta]", "beta"), ("[name=a]", "&a")] {
        tab_to(control);
        assert_changes(page, key, || page.keys(LEFT));
    }
    tab_to("#settings");
    page.keys(ENTER);
    tab_to("[name=seed]");
    page.keys(ESCAPE);
    assert_eq!(page.run("return find('nav').hidden"), true);
}

fn the_figures_are_those_of_the_runs(page: &Visitor) {
    let errors = page.run(
        "const { scenes } = JSON.parse(find('#data').textContent).primer.talk.story;
         return scenes.flatMap((scene) => scene.panel.pulls ?? []).map(({ from, a, each, mean }) => {
             const random = each.flatMap((pull) => pull.random);
             return publishedStep(from, each.map((pull) => pull.leader), a, () => random.shift()).mean - mean;
         })",
    );
    let errors: Vec<f64> = serde_json::from_value(errors).unwrap();
    assert!(errors.len() > 10 && errors.iter().all(|error| error.abs() < 1e-4), "{errors:?}");

    open(page, "frame=14&wolves=7&from=1.5&deep=-3,1");
    // Firefox shows the page's constants only to its own `eval`.
    let wins = page.run(
        "return window.eval(`{
             const land = trap([-3, 1]);
             const seeds = Array.from({ length: 200 }, (_, index) => index + 1);
             const points = [
                 (seed) => hunt(land, { wolves: 7, from: 1.5, to: 0 }, seed).flatMap((it) => it.wolves),
                 (seed) => scatter(77, seeded(seed)),
             ];
             const isDeep = ([x, y]) => 3 * Math.hypot(x + 3, y - 1) < 2;
             points.map((run) => seeds.filter((seed) => run(seed).some(isDeep)).length)
         }`)",
    );
    assert!(page.shown(".result").contains("77 evaluations"));
    assert_eq!(page.shown(".tally p:first-child output"), format!("{} of 200", wins[0]));
    assert_eq!(page.shown(".tally p:last-child output"), format!("{} of 200", wins[1]));

    open(page, "chapter=4&frame=4&without=ageing");
    let runs = page.run(
        "return JSON.parse(find('#data').textContent).race.entrants.find((it) => it.name === 'ageing').runs",
    );
    let runs: Vec<Option<f64>> = serde_json::from_value(runs).unwrap();
    let solved = runs.iter().flatten().count();
    let effort = runs.iter().map(|run| run.unwrap_or(300.0)).sum::<f64>() / solved as f64;
    assert!(page.shown(".say").contains(&format!("{solved} of {} boards", runs.len())));
    assert!(page.shown(".own output").starts_with(&format!("{effort:.0} (")));
    page.keys(&format!("{END}{LEFT}"));
    assert!(page.shown(".say").contains("the parts that matter are repair, ageing and redraws."));
}

fn the_class_can_solve_the_puzzle(page: &Visitor) {
    let board: lightup_bot::Board =
        page.run("return window.eval('PUZZLE').join('\\n')").as_str().unwrap().parse().unwrap();
    let options = lightup_bot::SolveOptions { unique: true, ..Default::default() };
    let solution = lightup_bot::solve(&board, &options);
    assert_eq!(solution.unique, Some(true));
    open(page, "frame=1");
    let mut lamps = Vec::new();
    for &lamp in &solution.lamps {
        let label = format!("A lamp in row {}, column {}", lamp.row + 1, lamp.col + 1);
        page.press(&format!("shown('[aria-label=\"{label}\"]')"), "mouse", 0);
        lamps.push(lamp);
        let expected = match board.violations(&lamps).len() {
            0 => "No faults".into(),
            faults => format!("{faults} fault"),
        };
        eventually(&expected, || page.shown(".result").starts_with(&expected));
    }
}

fn the_lesson_is_short_and_moves(page: &Visitor) {
    let steps = "return [...player.querySelectorAll('.mark input')].reduce((sum, it) => sum + +it.max + 1, 0)";
    assert!(page.run(steps).as_u64().unwrap() <= 64);

    // Pause holds a motion where it is, which is not yet where it ends.
    open(page, "frame=11");
    let at_its_end = frame(page);
    open(page, "frame=10");
    page.keys(&format!("---{RIGHT}  "));
    assert_ne!(frame(page), at_its_end);
    assert_eq!(page.shown("h2"), "The pack closes in");

    // Between these two steps lie the moves that are shown only on request.
    open(page, "chapter=3&frame=4");
    page.keys(&format!("---{RIGHT}"));
    assert!(page.shown("h2").contains("copies"));
    assert_eq!(page.run("return player.querySelector('#player').ariaBusy"), "true");
}

fn the_controls_work(page: &Visitor, pointer: &str) {
    let press = |part: &str| page.press(&format!("shown('{part}')"), pointer, 0);
    let drag = |part: &str| page.drag(&format!("shown('{part}')"), pointer, 0, Some((40, 30)));
    open(page, "frame=9");
    for (button, part, text) in [
        ("#next", "h2", "Roaming, or closing in"),
        ("#back", "h2", "Three pulls, and their mean"),
        ("#faster", "#speed", "2×"),
        ("#slower", "#speed", "1×"),
        ("#play", "#play", "Pause"),
        ("#play", "#play", "Play"),
        (".mark:last-child button", "h2", "Which parts matter?"),
        (".mark:last-child input", "h2", "Take away the redraws, or fix the ring"),
    ] {
        press(button);
        eventually(button, || page.shown(part) == text);
    }
    assert_changes(page, "without", || press("[name=repair]"));

    open(page, "frame=7");
    for (slider, key) in [("C", "C"), ("x", "mover"), ("A", "A")] {
        assert_changes(page, key, || press(&format!("[name={slider}]")));
    }
    open(page, "frame=10");
    assert_changes(page, "alpha", || drag("[name=alpha]"));
    assert_changes(page, "&a", || press("[name=a]"));
    assert_changes(page, "draw", || press("[name=draw]"));
    open(page, "frame=11");
    assert_changes(page, "valley", || drag("[name=valley]"));
    assert_changes(page, "epoch", || press("[name=epoch]"));
    for knob in ["wolves", "from", "to", "dice"] {
        // The hunt starts anew, and the faster it goes the sooner it is at rest.
        page.keys("++++++");
        assert_changes(page, knob, || press(&format!("[name={knob}]")));
    }

    page.keys("2");
    go_on_to(page, "A wolf is a row of numbers");
    assert_changes(page, "numbers", || press(".lists button"));
    go_on_to(page, "The whole landscape");
    assert_changes(page, "numbers", || press(".map"));
    page.keys("3");
    go_on_to(page, "Three leaders");
    assert_changes(page, "wolf", || press(".leaders .tile:nth-child(2)"));
    assert_changes(page, "theme", || page.press("find('#theme')", pointer, 0));
    go_on_to(page, "Epoch");
    press(".wolves .tile:nth-child(4)");
    eventually("its move is told", || page.shown("h2").starts_with("Wolf 4 copies"));
}

fn it_works_on_a_phone(page: &Visitor) {
    let scrolled = || page.run("return shown('*').parentElement.scrollTop").as_f64().unwrap();
    page.be_a_phone(390, 700);
    open(page, "chapter=3");
    go_on_to(page, "Epoch");
    page.press("shown('.wolves .tile:nth-child(4)')", "touch", 0);
    eventually("its move is told", || page.shown("h2").starts_with("Wolf 4 copies"));
    assert_eq!(scrolled(), 0.0);

    page.be_a_phone(844, 340);
    open(page, "frame=10");
    page.drag("shown('.say')", "touch", 0, Some((0, -40)));
    eventually("it scrolls", || scrolled() > 0.0);
}

fn a_slow_server_undoes_nothing(browser: &str) {
    let home = Home::new();
    let (_server, _output, address) =
        serve(&mut home.command("demo --no-open"), |line| Some(line.into()));
    // While this is locked, no request for a hunt or a board gets through.
    let gate = Arc::new(Mutex::new(()));
    let for_proxy = gate.clone();
    let address =
        proxy(&address, move |request| !request.starts_with("POST") || for_proxy.lock().is_ok());
    let page = Visitor::open(browser, &format!("http://{address}/"));
    let press = |part: &str| page.press(&format!("find('{part}')"), "mouse", 0);
    let value = |part: &str| page.run(&format!("return find('{part}').value"));
    let command = || page.run("return find('#commands').textContent").to_string();

    let closed = gate.lock();
    open(&page, "level=25x25-easy&id=3&chapter=3&frame=3&preprocess=off&step=encircle&budget=900");
    assert_eq!(page.shown("h2"), "Solving…");
    reload(&page);
    drop(closed);
    eventually("the bookmark's hunt shows", || command().contains("demo 25x25:"));
    assert!(page.shown(".settings").contains("budget 900") && page.shown("h2") == "One guess");

    press("#settings");
    press("[name=population]");
    let closed = gate.lock();
    page.keys(&format!("7{TAB}1"));
    drop(closed);
    eventually("the first answer comes", || command().contains("population=7"));
    page.keys(&format!("20{ENTER}"));
    eventually("all the digits count", || command().contains("epochs=120"));
    page.post("back", json!({}));
    eventually("Back undoes it", || {
        command().contains("population=7") && value("[name=epochs]") == ""
    });

    let closed = gate.lock();
    press("[name=repair]");
    page.post("back", json!({}));
    drop(closed);
    press("#choose");
    eventually("a hunt is found", || page.shown(".settings").contains("the median of"));
    assert!(!command().contains("no-repair"));

    let choose = |solver: &str| {
        page.run(&format!(
            "find('[name=solver]').value = '{solver}';
             find('[name=solver]').dispatchEvent(new Event('change'))"
        ));
    };
    choose("thesis");
    eventually("it brings its own settings", || page.shown(".note").contains("three rules solve"));
    assert_eq!([value("[name=population]"), value("[name=epochs]")], ["10", "10"]);
    choose("gwo");
    eventually("the wolves get theirs back", || command().contains("encircle --population=5"));

    let paste = |text: &str| {
        page.run(&format!(
            "if (!find('dialog').open) find('#edit').click();
             find('textarea').value = {text};
             find('textarea').dispatchEvent(new Event('input'))"
        ))
    };
    let closed = gate.lock();
    paste("'3x3:d4d'");
    press("dialog canvas");
    assert_eq!(value("textarea"), "3x3:d4d");
    press("#use");
    press("#cancel");
    drop(closed);
    paste("'.'.repeat(2e6)");
    eventually("that is refused", || page.text("#problem").contains("1 MiB"));
    assert!(command().contains("demo 25x25:"));

    paste("'4x4:d2'");
    press("#use");
    eventually("its warning shows", || page.text("#status").contains("stops short"));
    page.keys(ESCAPE);
    assert_eq!(page.text("#status"), "");
    paste(r"'<img src=x onerror=errors.push(1)>\n...\n.2.\n..#'");
    press("#use");
    eventually("the pasted board shows", || command().contains("demo 3x3:d2cB "));
    let title = page.shown("h2");
    page.keys(RIGHT);
    assert_ne!(page.shown("h2"), title, "the keys turn the frames again");
    press("#edit");
    press("#clear");
    press("dialog canvas");
    press("#use");
    eventually("the drawn board shows", || command().contains("demo 7x7:xBx "));
    page.post("back", json!({}));
    eventually("Back brings the last board", || command().contains("demo 3x3:d2cB "));
    assert_eq!(page.run("return errors"), json!([]));
}
