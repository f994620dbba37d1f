//! Tests with a site whose markup has changed. The bot must name the CSS selector that no longer
//! matches, and must work again once the user corrects it under `[selectors]` in config.toml.

use std::fs;

use crate::harness::{Home, Output, Practice};

/// Runs `command` against `site`, with these lines under `[selectors]` in config.toml.
fn run(home: &Home, site: &Practice, command: &str, selectors: &str) -> Output {
    home.write("config.toml", format!("input = 'script'\n[selectors]\n{selectors}"));
    home.run(&format!("{command} --base-url {}", site.url))
}

#[test]
fn each_error_shows_the_selector_that_fixes_a_renamed_element() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk renamed");
    let play = |selectors| run(&home, &site, "play --retries 0 --json", selectors);

    // The site has renamed both Done and the lamps. Each error leads the user to one of the fixes.
    play("").expect(1, &["`selectors.done`", "`#btnFinish`", "config.toml"]);
    play("done = '#btnFinish'").expect(1, &["`selectors.lamp`", "cell-lamp"]);

    // `solve` cannot read the page that the failed game saved, and gives the same advice.
    let record = &play("done = '#btnFinish'").json()[0];
    let saved = record["html"].as_str().unwrap();
    home.run(&format!("solve {saved}")).expect(2, &["`selectors.lamp`"]);

    // With both selectors corrected, the game is won, and the saved page can be read.
    play("done = '#btnFinish'\nlamp = '.cell-lamp'").expect(0, &["Congratulations"]);
    home.run(&format!("solve {saved}")).expect(0, &[]);
    site.assert_polite_wins(1);
}

#[test]
fn the_doctor_finds_a_moved_verdict_only_by_playing_a_game() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk moved-verdict");

    // Without --play, the doctor finds no fault. It saves the page's HTML and a screenshot.
    run(&home, &site, "doctor --site", "").expect(0, &["verdict     not checked", "add --play"]);
    let kept = fs::read_dir(home.path("screenshots")).unwrap().map(|file| file.unwrap().path());
    let mut kept: Vec<_> = kept.collect();
    kept.sort();
    let (html, screenshot) = (&kept[0], &kept[1]);
    assert!(fs::read_to_string(html).unwrap().contains("board-back"));
    assert!(image::open(screenshot).is_ok());

    // With --play, it fails and suggests a selector. That selector then makes it pass.
    let found = "#ajaxResponse > div.notice > p.succ";
    run(&home, &site, "doctor --site --play", "")
        .expect(1, &["`selectors.success`", found, "Congratulations"]);
    run(&home, &site, "doctor --site --play", &format!("success = '{found}'"))
        .expect(0, &["ok    game"]);
    site.assert_polite_wins(2);
}

#[test]
fn a_selector_can_neither_hide_that_the_bot_is_a_robot_nor_inject_code() {
    let home = Home::new();
    let site = Practice::start(&home, "");
    let play = |selectors| run(&home, &site, "play --retries 0", selectors);

    // The bot refuses to play if the robot selector matches something that is not a form field.
    play("robot = 'body'").expect(1, &["`selectors.robot`", "declare a robot"]);

    // This valid selector contains text that would break the page if it were inserted unescaped.
    play(r#"white = """.cell:not([title='"); } * { display: none } </script>`'])""""#)
        .expect(0, &["Congratulations"]);
    site.assert_polite_wins(1);
}
