//! Tests of the three sources of settings (flags, `LIGHTUP_*` variables and config.toml), and of
//! the help and the exit statuses.
//!
//! Many tests run `solve` on a tiny board such as `3x3:d2cB`, because that reads the settings and
//! needs no browser. Others give `--driver-path nowhere`, which makes a command fail with status 3
//! as soon as it needs a browser. Status 2 means that a flag or a setting was refused.

use crate::common::{Home, Output, Running};

/// The config file that comes with the program. It sets every key, and ends with `[selectors]`.
const SHIPPED_CONFIG: &str = include_str!("../../config.toml");

/// Runs the arguments in `line` with one extra environment variable.
fn run_with_variable(home: &Home, line: &str, name: &str, value: &str) -> Output {
    Running::start(home.command(line).env(name, value)).finish()
}

#[test]
fn a_flag_overrides_a_variable_which_overrides_the_config_files() {
    let home = Home::new();
    // Returns the seed that `solve` uses with these flags and this value of LIGHTUP_SEED.
    let seed_used = |flags: &str, variable: &str| {
        let line = format!("solve --json {flags} -- 3x3:d2cB");
        let output = run_with_variable(&home, &line, "LIGHTUP_SEED", variable);
        output.expect(0, &[]).json()[0]["seed"].as_u64().unwrap()
    };
    let (no_flags, unset) = ("", "");
    let default_seed = 180_820;
    assert_eq!(seed_used(no_flags, unset), default_seed);

    // Each step below adds a source that overrides the earlier ones. The first is the user's config
    // folder, which a test can redirect only on Linux.
    if cfg!(target_os = "linux") {
        home.write("xdg/lightup-bot/config.toml", "seed = 1");
        assert_eq!(seed_used(no_flags, unset), 1);
    }

    // This file also has a byte order mark, Windows line endings, and settings that `solve`
    // ignores.
    home.write("config.toml", "\u{feff}seed = 2\r\nsize = [25, 'daily']\r\npractice = true\r\n");
    assert_eq!(seed_used(no_flags, unset), 2);

    home.write("other.toml", "seed = 3");
    assert_eq!(seed_used("--config other.toml", unset), 3);

    assert_eq!(seed_used(no_flags, "4"), 4);
    assert_eq!(seed_used("--seed 5", "4"), 5);
}

#[test]
fn the_error_for_a_bad_setting_names_its_source_and_the_fix() {
    let home = Home::new();
    for (text, words) in [
        ("solvr = 'gwo'", ["`solvr` in config.toml", "Did you mean `solver`"]),
        ("title = 'blog'", ["`title` in config.toml", "--config"]),
        ("[play]\nsize = 7", ["`play`", "top level"]),
        ("size = '8x8'", ["`size` in config.toml", "25x25"]),
        ("solver = 'fox'", ["\"fox\"", "thesis"]),
        ("headless = 'perhaps'", ["`headless`", "true or false"]),
        ("seed = ", ["config.toml", "line 1"]),
        ("[selectors]\nlamp = '..on'", ["`selectors.lamp`", "CSS selector"]),
        ("[selectors]\nlamps = '.on'", ["`selectors.lamps`", "Did you mean `lamp`"]),
        ("[selectors]\nseed = 1", ["`selectors.seed`", "above the line [selectors]"]),
        ("lamp = '.on'", ["`lamp`", "under a line [selectors]"]),
    ] {
        home.write("config.toml", text);
        home.run("solve 3x3:d2cB").expect(2, &words);
    }
    home.run("solve 3x3:d2cB --config missing.toml").expect(2, &["missing.toml"]);
    run_with_variable(&home, "play", "LIGHTUP_JOBS", "0").expect(2, &["LIGHTUP_JOBS"]);
}

#[test]
fn a_mistyped_variable_gets_a_warning() {
    let output = run_with_variable(&Home::new(), "solve 3x3:d2cB", "LIGHTUP_PRACTISE", "1");
    output.expect(0, &["LIGHTUP_PRACTISE is not a setting", "`practice`"]);
}

#[cfg(unix)]
#[test]
fn a_tilde_in_the_config_file_means_the_home_folder() {
    let home = Home::new();
    home.write("config.toml", "screenshots = '~/shots'");
    Running::start(home.command("doctor --driver-path nowhere").env("HOME", home.path("me")))
        .finish()
        .expect(3, &[home.path("me/shots").to_str().unwrap()]);
}

#[test]
fn the_doctor_changes_no_files() {
    let home = Home::new();
    // `play` would move this incomplete line to results.jsonl.torn.
    let incomplete_line = r#"{"format":1,"lev"#;
    home.write("results.jsonl", incomplete_line);

    home.run("doctor --driver-path nowhere").expect(3, &["results.jsonl can be written"]);
    assert_eq!(home.read("results.jsonl"), incomplete_line);
    assert!(!home.path("results.jsonl.torn").exists());
    assert!(!home.path("screenshots").exists());
}

#[test]
fn after_a_bad_setting_the_doctor_still_uses_the_valid_ones_but_connects_to_nothing() {
    let home = Home::new();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let address = listener.local_addr().unwrap();
    home.write("config.toml", "sead = 1");

    let doctor = format!("doctor --site --base-url {address} --webdriver {address}");
    run_with_variable(&home, &doctor, "LIGHTUP_SCREENSHOTS", "mine")
        .expect(2, &["`sead`", "mine can be written", "site        not checked"]);
    assert!(listener.accept().is_err(), "the doctor made a connection");
}

#[test]
fn a_bad_address_is_not_echoed_with_its_password() {
    let home = Home::new();
    let bad = "http://me:hunter2@grid:port";
    let by_flag = home.run(&format!("play --practice --webdriver {bad}"));
    let by_variable = run_with_variable(&home, "play --practice", "LIGHTUP_WEBDRIVER", bad);
    home.write("config.toml", format!("webdriver = {bad}"));
    let by_file = home.run("play --practice");
    for (output, source) in
        [(by_flag, "--webdriver"), (by_variable, "LIGHTUP_WEBDRIVER"), (by_file, "line 1")]
    {
        output.expect(2, &[source]);
        assert!(!output.stderr.contains("hunter2"), "{}", output.stderr);
    }
}

#[test]
fn flags_that_contradict_the_level_are_refused_before_a_browser_opens() {
    let play = |flags| Home::new().run(&format!("play --driver-path nowhere {flags}"));
    // In an address, `size=9` means the level 25x25-easy.
    play("http://127.0.0.1:2/?size=9 --size 7x7").expect(2, &["25x25-easy", "--size"]);
    // A daily puzzle is chosen by its date, and has no ID.
    play("--practice --size daily --id 5").expect(2, &["--date"]);
}

#[test]
fn the_short_help_of_play_fits_a_screen() {
    let help = Home::new().run("play -h").stdout;
    assert!(help.lines().count() <= 24, "{help}");
    assert!(help.lines().all(|line| line.len() <= 80), "{help}");
    assert!(help.find("--size") < help.find("--practice"));
    assert!(help.contains("--webdriver"), "{help}");
}

#[test]
fn a_config_file_may_have_another_encoding_unless_a_value_becomes_unreadable() {
    let home = Home::new();
    // The UTF-16 file also has a no-break space. In the Latin-1 file, only a comment is not UTF-8.
    let utf16 = "\u{feff}seed\u{a0}= 2".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = b"# caf\xE9\nseed = 2".to_vec();
    for bytes in [utf16, latin1] {
        home.write("config.toml", bytes);
        assert_eq!(home.run("solve 1x1:a --json").json()[0]["seed"], 2);
    }

    // A Latin-1 character in a value is an error, because the value would silently change.
    home.write("config.toml", b"screenshots = 'caf\xE9'");
    home.run("solve 1x1:a").expect(2, &["`screenshots`", "UTF-8"]);
}

#[test]
fn the_error_for_a_badly_given_level_says_how_to_give_it() {
    Home::new().run("play --size 8x8").expect(2, &["7x7, 10x10, 14x14 and 25x25", "monthly"]);
    Home::new().run("play --base-url localhost:2/?size=11").expect(2, &["--size"]);
    Home::new().run("play --difficulty brutal").expect(2, &["easy, normal and hard"]);
}

#[test]
fn the_help_of_each_command_has_examples() {
    let home = Home::new();
    for command in [
        "",
        "play",
        "solve",
        "collect",
        "generate",
        "experiment",
        "report",
        "practice",
        "doctor",
        "completions",
        "man",
        "game",
    ] {
        home.run(&format!("{command} --help")).expect(0, &["Examples:"]);
    }
}

#[test]
fn the_completions_and_the_man_pages_include_the_flags() {
    let home = Home::new();
    home.run("completions bash").expect(0, &["--difficulty"]);
    home.run("man --out man").expect(0, &[]);
    assert!(home.read("man/lightup-bot-play.1").contains("difficulty"));
}

#[test]
fn a_second_selectors_heading_can_be_pasted_at_the_end_of_the_shipped_file() {
    let home = Home::new();
    home.write("config.toml", format!("{SHIPPED_CONFIG}\n[selectors]\ndone = \"#btnFinish\"\n"));
    home.run("solve 1x1:a").expect(0, &[]);
}

#[test]
fn a_key_that_is_set_twice_is_refused() {
    let home = Home::new();
    home.write("config.toml", format!("seed = 1\n{SHIPPED_CONFIG}"));
    home.run("solve 1x1:a").expect(2, &["duplicate key", "keep one of them"]);
}

#[test]
fn each_kind_of_failure_has_its_own_exit_status() {
    for (line, status) in [
        ("solve 3x3:d4d", 0),
        // The first board has no answer, and the solver gives up on the second.
        ("solve 2x2:3c", 1),
        ("solve 3x3:b1a1a1b --no-fallback", 1),
        // The input or the flags are invalid.
        ("solve missing.txt", 2),
        ("solve 3x3:d4d --image missing/answer.png", 2),
        ("play --practice --size 8x8", 2),
        ("play --practice --size 7,10 --id 1", 2),
        ("play --practice --count 2 --demo", 2),
        // No browser can be started.
        ("play --practice --driver-path nowhere", 3),
        ("collect --practice --count 1 --out a.txt --driver-path nowhere", 3),
        ("doctor --driver-path nowhere", 3),
    ] {
        Home::new().run(line).expect(status, &[]);
    }
}

#[test]
fn replay_ignores_the_settings_of_the_game_but_keeps_those_of_the_browser() {
    let home = Home::new();
    let settings = "count = 9\nevery = \"1h\"\nsolver = \"thesis\"\ndate = \"all\"\n";
    home.write("config.toml", format!("{settings}driver_path = \"nowhere\""));
    home.run("play --practice --size 7x7 --id 5 --replay").expect(3, &["nowhere"]);

    // There is one record, which belongs to no batch and used the default solver.
    let [record] = &home.records()[..] else { panic!("{:?}", home.records()) };
    assert_eq!(record["batch"], "", "{record}");
    assert!(record["solver_flags"][0].is_null(), "{record}");
}
