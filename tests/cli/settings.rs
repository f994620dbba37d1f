//! Flags, variables and config.toml, and the help that describes them.

use std::fs;

use crate::common::{Home, Running};

#[test]
fn a_flag_beats_a_variable_beats_the_nearest_file() {
    let home = Home::new();
    let seed = |flags: &str, variable: &str| {
        let output = Running::start(
            home.command(&format!("solve --json {flags} -- 3x3:d2cB"))
                .env("LIGHTUP_SEED", variable),
        )
        .finish();
        output.expect(0, &[]).json()[0]["seed"].as_u64().unwrap()
    };
    assert_eq!(seed("", ""), 180_820);
    if cfg!(target_os = "linux") {
        fs::create_dir_all(home.path("xdg/lightup-bot")).unwrap();
        fs::write(home.path("xdg/lightup-bot/config.toml"), "seed = 1").unwrap();
        assert_eq!(seed("", ""), 1);
    }
    fs::write(
        home.path("config.toml"),
        "\u{feff}seed = 2\r\nsize = [25, 'daily']\r\npractice = true\r\n",
    )
    .unwrap();
    fs::write(home.path("other.toml"), "seed = 3").unwrap();
    assert_eq!(
        [seed("", ""), seed("--config other.toml", ""), seed("", "4"), seed("--seed 5", "4")],
        [2, 3, 4, 5]
    );
}

#[test]
fn a_bad_setting_is_named_with_its_source() {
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
        fs::write(home.path("config.toml"), text).unwrap();
        home.run("solve 3x3:d2cB").expect(2, &words);
    }
    home.run("solve 3x3:d2cB --config missing.toml").expect(2, &["missing.toml"]);
    Running::start(home.command("play").env("LIGHTUP_JOBS", "0"))
        .finish()
        .expect(2, &["LIGHTUP_JOBS"]);
}

#[test]
fn a_mistyped_variable_gets_a_warning() {
    let output =
        Running::start(Home::new().command("solve 3x3:d2cB").env("LIGHTUP_PRACTISE", "1")).finish();
    output.expect(0, &["LIGHTUP_PRACTISE is not a setting", "`practice`"]);
}

#[cfg(unix)]
#[test]
fn a_tilde_is_the_home_folder() {
    let home = Home::new();
    fs::write(home.path("config.toml"), "screenshots = '~/shots'").unwrap();
    Running::start(home.command("doctor --driver-path nowhere").env("HOME", home.path("me")))
        .finish()
        .expect(3, &[home.path("me/shots").to_str().unwrap()]);
}

#[test]
fn the_doctor_changes_nothing() {
    let (home, torn) = (Home::new(), r#"{"format":1,"lev"#);
    home.write("results.jsonl", torn);
    home.run("doctor --driver-path nowhere").expect(3, &["results.jsonl can be written"]);
    assert_eq!(home.read("results.jsonl"), torn);
    assert!(!home.path("results.jsonl.torn").exists() && !home.path("screenshots").exists());
}

#[test]
fn after_a_bad_setting_the_doctor_keeps_the_variables_and_connects_to_nothing() {
    let home = Home::new();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let address = listener.local_addr().unwrap();
    home.write("config.toml", "sead = 1");
    let mut doctor =
        home.command(&format!("doctor --site --base-url {address} --webdriver {address}"));
    Running::start(doctor.env("LIGHTUP_SCREENSHOTS", "mine"))
        .finish()
        .expect(2, &["`sead`", "mine can be written", "site        not checked"]);
    assert!(listener.accept().is_err());
}

#[test]
fn a_bad_address_is_not_echoed_with_its_password() {
    let home = Home::new();
    let bad = "http://me:hunter2@grid:port";
    let by_flag = home.run(&format!("play --practice --webdriver {bad}"));
    let by_variable =
        Running::start(home.command("play --practice").env("LIGHTUP_WEBDRIVER", bad)).finish();
    home.write("config.toml", format!("webdriver = {bad}"));
    let by_file = home.run("play --practice");
    for (output, source) in
        [(by_flag, "--webdriver"), (by_variable, "LIGHTUP_WEBDRIVER"), (by_file, "line 1")]
    {
        assert!(!output.expect(2, &[source]).stderr.contains("hunter2"), "{}", output.stderr);
    }
}

#[test]
fn flags_that_contradict_the_level_are_refused_before_a_browser_opens() {
    let play = |flags| Home::new().run(&format!("play --driver-path nowhere {flags}"));
    play("http://127.0.0.1:2/?size=9 --size 7x7").expect(2, &["25x25-easy", "--size"]);
    play("--practice --size daily --id 5").expect(2, &["--date"]);
}

#[test]
fn the_short_help_of_play_fits_a_screen() {
    let help = Home::new().run("play -h").stdout;
    assert!(help.lines().count() <= 24 && help.lines().all(|line| line.len() <= 80), "{help}");
    assert!(help.find("--size") < help.find("--practice"));
    assert!(help.contains("--webdriver"), "{help}");
}

#[test]
fn a_config_file_reads_in_any_encoding_unless_a_value_is_lost() {
    let home = Home::new();
    let utf16 = "\u{feff}seed\u{a0}= 2".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf16, b"# caf\xE9\nseed = 2".to_vec()] {
        home.write("config.toml", bytes);
        assert_eq!(home.run("solve 1x1:a --json").json()[0]["seed"], 2);
    }
    home.write("config.toml", b"screenshots = 'caf\xE9'");
    home.run("solve 1x1:a").expect(2, &["`screenshots`", "UTF-8"]);
}

#[test]
fn a_wrong_level_lists_the_right_ones() {
    Home::new().run("play --size 8x8").expect(2, &["7x7, 10x10, 14x14 and 25x25", "monthly"]);
    Home::new().run("play --base-url localhost:2/?size=11").expect(2, &["--size"]);
    Home::new().run("play --difficulty brutal").expect(2, &["easy, normal and hard"]);
}

#[test]
fn every_help_has_examples_and_the_manual_is_generated() {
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
    home.run("completions bash").expect(0, &["--difficulty"]);
    home.run("man --out man").expect(0, &[]);
    assert!(
        fs::read_to_string(home.path("man/lightup-bot-play.1")).unwrap().contains("difficulty")
    );
}

#[test]
fn a_repair_can_be_pasted_below_the_shipped_file_and_a_doubled_key_is_named() {
    let home = Home::new();
    let shipped = include_str!("../../config.toml");
    home.write("config.toml", format!("{shipped}\n[selectors]\ndone = \"#btnFinish\"\n"));
    home.run("solve 1x1:a").expect(0, &[]);
    home.write("config.toml", format!("seed = 1\n{shipped}"));
    home.run("solve 1x1:a").expect(2, &["duplicate key", "keep one of them"]);
}

#[test]
fn each_exit_status_has_its_meaning() {
    for (line, status) in [
        ("solve 3x3:d4d", 0),
        ("solve 2x2:3c", 1),
        ("solve 3x3:b1a1a1b --no-fallback", 1),
        ("solve missing.txt", 2),
        ("solve 3x3:d4d --image missing/answer.png", 2),
        ("play --practice --size 8x8", 2),
        ("play --practice --size 7,10 --id 1", 2),
        ("play --practice --count 2 --demo", 2),
        ("play --practice --driver-path nowhere", 3),
        ("collect --practice --count 1 --out a.txt --driver-path nowhere", 3),
        ("doctor --driver-path nowhere", 3),
    ] {
        Home::new().run(line).expect(status, &[]);
    }
}

#[test]
fn a_replay_is_one_game_whatever_the_settings_say() {
    let home = Home::new();
    let settings = "count = 9\nevery = \"1h\"\nsolver = \"thesis\"\ndate = \"all\"\n";
    home.write("config.toml", format!("{settings}driver_path = \"nowhere\""));
    home.run("play --practice --size 7x7 --id 5 --replay").expect(3, &["nowhere"]);
    let [record] = &home.records()[..] else { panic!("{:?}", home.records()) };
    assert!(record["batch"] == "" && record["solver_flags"][0].is_null(), "{record}");
}
