//! Tests of what a person sees while the bot plays: the browser's window, and the terminal.

use std::process::{Command, Stdio};

use crate::harness::{Home, Output, Practice, Running, Screen, in_both_browsers};
use crate::odd_site::{DoneAnswer, OddSite};

in_both_browsers!(a_laptop_shows_the_whole_of_a_25x25_board);

fn a_laptop_shows_the_whole_of_a_25x25_board(browser: &str) {
    // After each click, this script reports whether the whole board is visible between the adverts,
    // and whether the window fits on the screen.
    let script = "document.addEventListener('mouseup', () => {
        const board = document.querySelector('.board-back').getBoundingClientRect();
        const bottom = window.bannerBottom?.getBoundingClientRect().top ?? innerHeight;
        const isWhole = board.top >= bannerTop.getBoundingClientRect().bottom && board.bottom <= bottom;
        report(isWhole ? 'the board is whole' : 'the board is cut');
        const fits = screenX + outerWidth <= screen.width && screenY + outerHeight <= screen.height;
        report(fits ? 'the window fits' : 'the window is too large');
    });";
    let screen = Screen::start("1366x768");
    // The quirk adds an advert at the bottom, which leaves so little room that the bot must shrink
    // the board.
    for flags in ["", "--quirk bottom-ad"] {
        let home = Home::new();
        let site = OddSite::start(Practice::start(&home, flags), script, DoneAnswer::Page);
        let mut play = home
            .command(&format!("play --size 25 --browser {browser} --base-url {}", site.address));
        Running::start(screen.show(&mut play)).finish().expect(0, &["won"]);
        assert_eq!(site.reports(), ["the board is whole", "the window fits"], "{flags}");
        site.practice.assert_polite_wins(1);
    }
}

/// Plays one practice game with its output on a terminal. Everything that the terminal shows is
/// returned as standard output.
fn play_on_terminal(home: &Home, flags: &str) -> Output {
    // The program `script` runs a shell command in a new pseudo-terminal.
    let bot = home.command("");
    let shell_command =
        format!("stty cols 80 rows 24; {:?} play --practice {flags}", bot.get_program());
    let mut terminal = Command::new("script");
    terminal.args(["--quiet", "--return", "/dev/null", "--command", &shell_command]);

    // Give it the same environment and folder that the bot would normally get.
    for (name, value) in bot.get_envs() {
        match value {
            Some(value) => terminal.env(name, value),
            None => terminal.env_remove(name),
        };
    }
    terminal.current_dir(home.path("")).env("TERM", "xterm").stdin(Stdio::null());
    Running::start(&mut terminal).finish()
}

#[test]
fn a_single_game_shows_its_steps_on_a_terminal_and_nowhere_else() {
    let steps = [
        "Starting the browser",
        "Opening the puzzle",
        "Solving the board",
        "Clicking the lamps in",
        "Waiting for the site's verdict",
        "Taking the screenshot",
        "Congratulations",
    ];
    let home = Home::new();

    // A terminal shows every step, in order.
    let shown = play_on_terminal(&home, "");
    shown.expect(0, &steps);
    assert!(steps.iter().is_sorted_by_key(|step| shown.stdout.find(step)), "{}", shown.stdout);

    // No step is shown with --quiet, or without a terminal.
    let quiet = play_on_terminal(&home, "--quiet");
    assert!(!quiet.expect(0, &[]).stdout.contains(steps[0]));
    assert_eq!(home.run("play --practice").expect(0, &[]).stderr, "");
}
