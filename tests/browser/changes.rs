//! A page that has changed: what the bot says of it, and its repair with `[selectors]`.

use std::fs;

use crate::harness::{Home, Output, Practice};

fn run(home: &Home, site: &Practice, command: &str, selectors: &str) -> Output {
    home.write("config.toml", format!("input = 'script'\n[selectors]\n{selectors}"));
    home.run(&format!("{command} --base-url {}", site.url))
}

#[test]
fn each_message_shows_the_selector_that_repairs_a_renamed_element() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk renamed");
    let play = |selectors| run(&home, &site, "play --retries 0 --json", selectors);
    play("").expect(1, &["`selectors.done`", "`#btnFinish`", "config.toml"]);
    play("done = '#btnFinish'").expect(1, &["`selectors.lamp`", "cell-lamp"]);
    let saved = play("done = '#btnFinish'").json()[0]["html"].as_str().unwrap().to_owned();
    home.run(&format!("solve {saved}")).expect(2, &["`selectors.lamp`"]);

    play("done = '#btnFinish'\nlamp = '.cell-lamp'").expect(0, &["Congratulations"]);
    home.run(&format!("solve {saved}")).expect(0, &[]);
    site.assert_polite_wins(1);
}

#[test]
fn only_a_game_shows_the_doctor_that_the_verdict_has_moved() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk moved-verdict");
    run(&home, &site, "doctor --site", "").expect(0, &["verdict     not checked", "add --play"]);
    let kept = fs::read_dir(home.path("screenshots")).unwrap().map(|file| file.unwrap().path());
    let mut kept: Vec<_> = kept.collect();
    kept.sort();
    assert!(fs::read_to_string(&kept[0]).unwrap().contains("board-back"));
    assert!(image::open(&kept[1]).is_ok());

    let found = "#ajaxResponse > div.notice > p.succ";
    run(&home, &site, "doctor --site --play", "")
        .expect(1, &["`selectors.success`", found, "Congratulations"]);
    run(&home, &site, "doctor --site --play", &format!("success = '{found}'"))
        .expect(0, &["ok    game"]);
    site.assert_polite_wins(2);
}

#[test]
fn no_selector_lets_the_bot_play_without_declaring_itself_or_runs_as_code() {
    let home = Home::new();
    let site = Practice::start(&home, "");
    let play = |selectors| run(&home, &site, "play --retries 0", selectors);
    play("robot = 'body'").expect(1, &["`selectors.robot`", "declare a robot"]);
    play(r#"white = """.cell:not([title='"); } * { display: none } </script>`'])""""#)
        .expect(0, &["Congratulations"]);
    site.assert_polite_wins(1);
}
