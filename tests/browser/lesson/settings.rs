//! Tests of the parts of the lesson's page that need its server: the solver's settings, and the
//! editor in which a board is pasted or drawn.
//!
//! A proxy can hold back the page's requests. That shows whether a late response undoes something
//! that the reader has done meanwhile.

use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};

use super::{open, reload};
use crate::harness::{Home, eventually, in_both_browsers, proxy, serve};
use crate::visitor::{ENTER, ESCAPE, Pointer, RIGHT, TAB, Visitor};

in_both_browsers!(the_settings_and_the_editor_work_with_a_slow_server);

/// The lesson in a browser, behind a proxy that can delay its requests.
struct Lesson {
    page: Visitor,
    /// While this is locked, the proxy holds back every request for a search or a board.
    gate: Arc<Mutex<()>>,
}

impl Lesson {
    /// Holds back the page's requests until the guard is dropped.
    fn delay_requests(&self) -> MutexGuard<'_, ()> {
        self.gate.lock().unwrap()
    }

    fn press(&self, selector: &str) {
        self.page.press(&format!("find('{selector}')"), Pointer::LeftButton);
    }

    /// Returns the value of the form field that matches `selector`.
    fn value(&self, selector: &str) -> Value {
        self.page.run(&format!("return find('{selector}').value"))
    }

    /// Returns the command line that the page gives for repeating the search that it shows.
    fn command(&self) -> String {
        self.page.run("return find('#commands').textContent").to_string()
    }

    /// Presses the browser's Back button.
    fn go_back(&self) {
        self.page.post("back", json!({}));
    }

    fn choose_solver(&self, solver: &str) {
        self.page.run(&format!(
            "find('[name=solver]').value = '{solver}';
             find('[name=solver]').dispatchEvent(new Event('change'))"
        ));
    }

    /// Opens the editor if it is closed, and pastes the value of a JavaScript expression into it.
    fn paste(&self, expression: &str) {
        self.page.run(&format!(
            "if (!find('dialog').open) find('#edit').click();
             find('textarea').value = {expression};
             find('textarea').dispatchEvent(new Event('input'))"
        ));
    }
}

/// Runs several checks in one browser. Each starts from the state that the one before it leaves.
fn the_settings_and_the_editor_work_with_a_slow_server(browser: &str) {
    let home = Home::new();
    let (_server, _output, address) =
        serve(&mut home.command("demo --no-open"), |line| Some(line.into()));
    let gate = Arc::new(Mutex::new(()));
    let proxy_gate = gate.clone();
    let address = proxy(&address, move |request| {
        if request.starts_with("POST") {
            // This blocks for as long as the test holds the lock.
            return proxy_gate.lock().is_ok();
        }
        true
    });
    let lesson = Lesson { page: Visitor::open(browser, &format!("http://{address}/")), gate };

    a_bookmark_survives_a_reload_while_it_is_being_solved(&lesson);
    a_late_response_does_not_overwrite_what_is_being_typed(&lesson);
    back_cancels_a_change_that_is_being_solved(&lesson);
    choosing_a_solver_also_chooses_settings_for_it(&lesson);
    a_cancelled_or_oversized_board_is_not_used(&lesson);
    a_pasted_or_drawn_board_is_solved(&lesson);
    assert_eq!(lesson.page.run("return errors"), json!([]));
}

fn a_bookmark_survives_a_reload_while_it_is_being_solved(lesson: &Lesson) {
    let page = &lesson.page;
    let delay = lesson.delay_requests();
    open(page, "level=25x25-easy&id=3&chapter=3&frame=3&preprocess=off&step=encircle&budget=900");
    assert_eq!(page.shown("h2"), "Solving…");
    reload(page);
    drop(delay);

    eventually("the bookmark's search shows", || lesson.command().contains("demo 25x25:"));
    assert!(page.shown(".settings").contains("budget 900"));
    assert_eq!(page.shown("h2"), "One guess");
}

fn a_late_response_does_not_overwrite_what_is_being_typed(lesson: &Lesson) {
    lesson.press("#settings");
    lesson.press("[name=population]");

    // Set the population to 7. Its response arrives in the middle of typing 120 into the next
    // field.
    let delay = lesson.delay_requests();
    lesson.page.keys(&format!("7{TAB}1"));
    drop(delay);
    eventually("the first response arrives", || lesson.command().contains("population=7"));
    lesson.page.keys(&format!("20{ENTER}"));
    eventually("all the digits count", || lesson.command().contains("epochs=120"));

    lesson.go_back();
    eventually("Back undoes only the epochs", || {
        lesson.command().contains("population=7") && lesson.value("[name=epochs]") == ""
    });
}

fn back_cancels_a_change_that_is_being_solved(lesson: &Lesson) {
    let delay = lesson.delay_requests();
    lesson.press("[name=repair]");
    lesson.go_back();
    drop(delay);

    // The next search, which the button `#choose` asks for, must still have repair turned on.
    lesson.press("#choose");
    eventually("a seed is chosen", || lesson.page.shown(".settings").contains("typical of"));
    assert!(!lesson.command().contains("no-repair"));
}

fn choosing_a_solver_also_chooses_settings_for_it(lesson: &Lesson) {
    lesson.choose_solver("thesis");
    eventually("thesis gets its own settings", || {
        lesson.page.shown(".note").contains("three rules solve")
    });
    assert_eq!(lesson.value("[name=population]"), "10");
    assert_eq!(lesson.value("[name=epochs]"), "10");

    lesson.choose_solver("gwo");
    eventually("gwo gets the lesson's settings", || {
        lesson.command().contains("encircle --population=5")
    });
}

fn a_cancelled_or_oversized_board_is_not_used(lesson: &Lesson) {
    // Until the server has parsed the pasted text, a click on the preview must not change it.
    let delay = lesson.delay_requests();
    lesson.paste("'3x3:d4d'");
    lesson.press("dialog canvas");
    assert_eq!(lesson.value("textarea"), "3x3:d4d");
    lesson.press("#use");
    lesson.press("#cancel");
    drop(delay);

    lesson.paste("'.'.repeat(2e6)");
    eventually("2 MB are refused", || lesson.page.text("#problem").contains("1 MiB"));
    assert!(lesson.command().contains("demo 25x25:"), "the earlier board should still show");
}

fn a_pasted_or_drawn_board_is_solved(lesson: &Lesson) {
    let page = &lesson.page;

    // A game ID with too few cells gets a warning, which Escape dismisses.
    lesson.paste("'4x4:d2'");
    lesson.press("#use");
    eventually("the warning shows", || page.text("#status").contains("stops short"));
    page.keys(ESCAPE);
    assert_eq!(page.text("#status"), "");

    // If the pasted HTML were ever run, it would add to `errors`, which the caller checks.
    lesson.paste(r"'<img src=x onerror=errors.push(1)>\n...\n.2.\n..#'");
    lesson.press("#use");
    eventually("the pasted board shows", || lesson.command().contains("demo 3x3:d2cB "));
    let title = page.shown("h2");
    page.keys(RIGHT);
    assert_ne!(page.shown("h2"), title, "the keys should change the frame again");

    // A click on an empty 7x7 board puts a wall in its middle.
    lesson.press("#edit");
    lesson.press("#clear");
    lesson.press("dialog canvas");
    lesson.press("#use");
    eventually("the drawn board shows", || lesson.command().contains("demo 7x7:xBx "));
    lesson.go_back();
    eventually("Back restores the pasted board", || lesson.command().contains("demo 3x3:d2cB "));
}
