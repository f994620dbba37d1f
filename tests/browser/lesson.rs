//! Tests of the lesson's web page, which `lightup-bot demo` serves.
//!
//! The lesson has four chapters, each a series of *frames*, like slides. The part of the URL after
//! `#` holds the page's whole state, such as `chapter=3&frame=4`. `Visitor` drives the browser:
//! `shown` reads an element of the current frame, and `run` runs a script. In such a script,
//! `shown` finds an element of the current frame, `find` finds one in the page around it, and
//! `player` is the shadow root that holds the frames.

mod settings;

use serde_json::{Value, json};

use crate::harness::{Home, eventually, in_both_browsers, serve};
use crate::visitor::{
    END, ENTER, ESCAPE, HOME, LEFT, PAGE_DOWN, PAGE_UP, Pointer, RIGHT, TAB, Visitor,
};

in_both_browsers!(each_control_works_and_each_figure_is_true);

/// Loads the page afresh with this state after the `#`, as a bookmark would.
fn open(page: &Visitor, state: &str) {
    page.run(&format!("location.hash = '{state}'"));
    reload(page);
}

/// Reloads the page, and starts collecting its uncaught errors in `window.errors`.
fn reload(page: &Visitor) {
    page.post("refresh", json!({}));
    page.run(
        "window.errors = [];
         for (const kind of ['error', 'unhandledrejection']) addEventListener(kind, (event) => errors.push(event.message ?? kind))",
    );
}

/// Presses the right arrow until the frame's title starts with `title`.
fn go_on_to(page: &Visitor, title: &str) {
    eventually(title, || {
        page.keys(RIGHT);
        page.shown("h2").starts_with(title)
    });
    // During the animation, a wolf's button may still refer to the wolf from before its move.
    wait_for_rest(page);
}

/// Waits until the frame's animation has ended or is paused.
fn wait_for_rest(page: &Visitor) {
    let is_at_rest = "return player.querySelector('#player').ariaBusy !== 'true'";
    eventually("the animation is over", || page.run(is_at_rest) == true);
}

/// Waits for the animation, and returns a fingerprint of the frame: its text, and the size of its
/// first canvas as a PNG.
fn frame(page: &Visitor) -> Value {
    wait_for_rest(page);
    page.run("return [shown('*').parentElement.innerText, shown('canvas').toDataURL().length]")
}

/// Checks that `act` changes the frame and puts `key` into the URL, and that reloading that URL
/// shows the same frame again.
fn assert_changes(page: &Visitor, key: &str, act: impl Fn()) {
    let before = frame(page);
    act();
    eventually(key, || page.run("return location.hash").to_string().contains(&format!("{key}=")));
    let after = frame(page);
    assert_ne!(after, before, "{key}");
    assert_eq!(page.run("return errors"), json!([]));
    eventually("a reload shows the same", || {
        // The page updates its URL at most every 350 ms, so wait for the last update.
        std::thread::sleep(std::time::Duration::from_millis(400));
        reload(page);
        frame(page) == after
    });
}

/// Runs several checks in one browser, because starting a browser is slow.
fn each_control_works_and_each_figure_is_true(browser: &str) {
    let home = Home::new();
    let (_server, _output, address) =
        serve(&mut home.command("demo --no-open"), |line| Some(line.into()));
    let page = Visitor::open(browser, &address);
    the_keys_change_the_frame(&page);
    the_controls_work_by_keyboard(&page);
    the_script_computes_the_same_step_as_the_solver(&page);
    the_tally_counts_the_searches_that_reach_the_deep_valley(&page);
    the_race_shows_the_figures_of_its_data(&page);
    the_class_can_solve_the_puzzle(&page);
    the_lesson_has_at_most_64_frames(&page);
    a_step_forward_starts_an_animation_that_can_be_paused(&page);
    for pointer in [Pointer::LeftButton, Pointer::Finger] {
        the_footer_and_the_race_respond(&page, pointer);
        the_controls_of_the_first_chapter_respond(&page, pointer);
        the_wolves_of_the_later_chapters_respond(&page, pointer);
    }
    if browser == "chrome" {
        the_lesson_works_on_a_phone(&page);
    }
}

fn the_keys_change_the_frame(page: &Visitor) {
    reload(page);
    let first = page.shown("h2");
    assert_eq!(first, "First, you try");
    assert_eq!(page.shown("#play"), "Play");
    for (away, back) in [(RIGHT, LEFT), (PAGE_DOWN, PAGE_UP), (END, HOME), ("s", HOME), ("3", "1")]
    {
        page.keys(away);
        assert_ne!(page.shown("h2"), first);
        page.keys(back);
        assert_eq!(page.shown("h2"), first);
    }

    // Each + doubles the speed, and Space plays the whole lesson.
    page.keys("++++++++++ ");
    eventually("every chapter has played", || page.shown("h2") == "The method in ten lines");
    assert_eq!(page.run("return errors"), json!([]));
}

fn the_controls_work_by_keyboard(page: &Visitor) {
    let tab_to = |control: &str| {
        eventually(control, || {
            page.keys(TAB);
            let focus = "player.activeElement ?? document.activeElement";
            page.run(&format!("return ({focus}).matches('{control}')")) == true
        });
    };

    // An arrow key moves the leader beta, or the slider for `a`, when that has the focus.
    open(page, "frame=10");
    for (control, key) in [(".handle[name=beta]", "beta"), ("[name=a]", "&a")] {
        tab_to(control);
        assert_changes(page, key, || page.keys(LEFT));
    }

    // Enter opens the settings, and Escape closes them.
    tab_to("#settings");
    page.keys(ENTER);
    tab_to("[name=seed]");
    page.keys(ESCAPE);
    assert_eq!(page.run("return find('nav').hidden"), true);
}

/// The first chapter has its own JavaScript version of the optimizer's step. Given the random
/// numbers of the Rust solver's moves in the second chapter, it must compute the same means.
fn the_script_computes_the_same_step_as_the_solver(page: &Visitor) {
    let differences = page.run(
        "const { scenes } = JSON.parse(find('#data').textContent).primer.talk.story;
         return scenes.flatMap((scene) => scene.panel.pulls ?? []).map(({ from, a, each, mean }) => {
             const random = each.flatMap((pull) => pull.random);
             return publishedStep(from, each.map((pull) => pull.leader), a, () => random.shift()).mean - mean;
         })",
    );
    let differences: Vec<f64> = serde_json::from_value(differences).unwrap();
    assert!(differences.len() > 10);
    assert!(differences.iter().all(|difference| difference.abs() < 1e-4), "{differences:?}");
}

/// Frame 14 tallies 200 searches by a pack and 200 random searches, on a landscape with a narrow,
/// deep valley. This repeats them, and counts those in which any point lies in that valley.
fn the_tally_counts_the_searches_that_reach_the_deep_valley(page: &Visitor) {
    open(page, "frame=14&wolves=7&from=1.5&deep=-3,1");
    // In Firefox, only the page's own `eval` can see the page's constants.
    let wins = page.run(
        "return window.eval(`{
             const land = trap([-3, 1]);
             const seeds = Array.from({ length: 200 }, (_, index) => index + 1);
             const packPoints = (seed) =>
                 searchLandscape(land, { wolves: 7, from: 1.5, to: 0 }, seed).flatMap((epoch) => epoch.wolves);
             const randomPoints = (seed) => scatter(77, seeded(seed));
             const isDeep = ([x, y]) => 3 * Math.hypot(x + 3, y - 1) < 2;
             const wins = (pointsOf) => seeds.filter((seed) => pointsOf(seed).some(isDeep)).length;
             ({ pack: wins(packPoints), random: wins(randomPoints) })
         }`)",
    );
    // Seven wolves are scored at the start and in each of ten epochs.
    assert!(page.shown(".result").contains("77 evaluations"));
    assert_eq!(page.shown(".tally p:first-child output"), format!("{} of 200", wins["pack"]));
    assert_eq!(page.shown(".tally p:last-child output"), format!("{} of 200", wins["random"]));
}

/// The fourth chapter races variants of the solver on the same boards. This checks its text for the
/// variant without ageing against the page's data.
fn the_race_shows_the_figures_of_its_data(page: &Visitor) {
    const BUDGET: f64 = 300.0;
    open(page, "chapter=4&frame=4&without=ageing");
    let evaluations = page.run(
        "const { entrants } = JSON.parse(find('#data').textContent).race;
         return entrants.find(({ name }) => name === 'ageing').evaluations",
    );
    // A board that was not solved has `None`, and used up the whole budget.
    let evaluations: Vec<Option<f64>> = serde_json::from_value(evaluations).unwrap();
    let solved = evaluations.iter().flatten().count();
    let spent: f64 = evaluations.iter().map(|needed| needed.unwrap_or(BUDGET)).sum();
    let effort = spent / solved as f64;
    assert!(page.shown(".say").contains(&format!("{solved} of {} boards", evaluations.len())));
    assert!(page.shown(".own output").starts_with(&format!("{effort:.0} (")));

    // The last frame but one draws the conclusion.
    page.keys(&format!("{END}{LEFT}"));
    assert!(page.shown(".say").contains("the parts that matter are repair, ageing and redraws."));
}

/// Clicks the answer into the first frame's puzzle, lamp by lamp. After each lamp, the page must
/// count as many faults as the real rule checker.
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
        page.press(&format!("shown('[aria-label=\"{label}\"]')"), Pointer::LeftButton);
        lamps.push(lamp);
        let expected = match board.violations(&lamps).len() {
            0 => "No faults".into(),
            faults => format!("{faults} fault"),
        };
        eventually(&expected, || page.shown(".result").starts_with(&expected));
    }
}

fn the_lesson_has_at_most_64_frames(page: &Visitor) {
    // Each chapter has a slider, which runs from 0 to the index of the chapter's last frame.
    let frames = page.run(
        "const sliders = [...player.querySelectorAll('.mark input')];
         return sliders.reduce((sum, slider) => sum + Number(slider.max) + 1, 0)",
    );
    assert!(frames.as_u64().unwrap() <= 64);
}

fn a_step_forward_starts_an_animation_that_can_be_paused(page: &Visitor) {
    // The keys slow the lesson down, step to frame 11, play, and pause. The paused frame must
    // differ from frame 11 with its animation finished.
    open(page, "frame=11");
    let at_its_end = frame(page);
    open(page, "frame=10");
    page.keys(&format!("---{RIGHT}  "));
    assert_ne!(frame(page), at_its_end);
    assert_eq!(page.shown("h2"), "The pack closes in");

    // A step forward also starts an animation when it skips frames that are shown only on request.
    open(page, "chapter=3&frame=4");
    page.keys(&format!("---{RIGHT}"));
    assert!(page.shown("h2").contains("copies"));
    assert_eq!(page.run("return player.querySelector('#player').ariaBusy"), "true");
}

/// Presses the element of the current frame that matches `selector`.
fn press_in_frame(page: &Visitor, selector: &str, pointer: Pointer) {
    page.press(&format!("shown('{selector}')"), pointer);
}

fn the_footer_and_the_race_respond(page: &Visitor, pointer: Pointer) {
    let press = |selector: &str| press_in_frame(page, selector, pointer);
    open(page, "frame=9");
    // Each row has a control to press, an element to read, and the text expected there.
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
}

fn the_controls_of_the_first_chapter_respond(page: &Visitor, pointer: Pointer) {
    let press = |selector: &str| press_in_frame(page, selector, pointer);
    let drag = |part: &str| page.drag(&format!("shown('{part}')"), pointer, 40, 30);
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
        // Each of these restarts a long animation, so raise the speed to shorten the wait.
        page.keys("++++++");
        assert_changes(page, knob, || press(&format!("[name={knob}]")));
    }
}

fn the_wolves_of_the_later_chapters_respond(page: &Visitor, pointer: Pointer) {
    let press = |selector: &str| press_in_frame(page, selector, pointer);
    page.keys("2");
    go_on_to(page, "A wolf is a row of numbers");
    assert_changes(page, "numbers", || press(".lists button"));
    go_on_to(page, "The whole landscape");
    assert_changes(page, "numbers", || press(".map"));

    page.keys("3");
    go_on_to(page, "Three leaders");
    assert_changes(page, "wolf", || press(".leaders .tile:nth-child(2)"));
    assert_changes(page, "theme", || page.press("find('#theme')", pointer));
    go_on_to(page, "Epoch");
    press(".wolves .tile:nth-child(4)");
    eventually("the wolf's move is explained", || page.shown("h2").starts_with("Wolf 4 copies"));
}

fn the_lesson_works_on_a_phone(page: &Visitor) {
    let scrolled = || page.run("return shown('*').parentElement.scrollTop").as_f64().unwrap();

    // On an upright phone, tapping a wolf far down the page scrolls back up to its caption.
    page.be_a_phone(390, 700);
    open(page, "chapter=3");
    go_on_to(page, "Epoch");
    page.press("shown('.wolves .tile:nth-child(4)')", Pointer::Finger);
    eventually("the wolf's move is explained", || page.shown("h2").starts_with("Wolf 4 copies"));
    assert_eq!(scrolled(), 0.0);

    // On a phone held sideways, a swipe scrolls the frame.
    page.be_a_phone(844, 340);
    open(page, "frame=10");
    page.drag("shown('.say')", Pointer::Finger, 0, -40);
    eventually("the frame scrolls", || scrolled() > 0.0);
}
