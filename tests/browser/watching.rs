//! What a person sees who watches a game.

use std::process::Command;

use crate::harness::{Home, Practice, Running, Screen, in_both_browsers};
use crate::odd_site::{DoneAnswer, OddSite};

in_both_browsers!(a_laptop_shows_the_whole_of_a_25x25_board);

fn a_laptop_shows_the_whole_of_a_25x25_board(browser: &str) {
    let script = "document.addEventListener('mouseup', () => {
        const board = document.querySelector('.board-back').getBoundingClientRect();
        const bottom = window.bannerBottom?.getBoundingClientRect().top ?? innerHeight;
        const isWhole = board.top >= bannerTop.getBoundingClientRect().bottom && board.bottom <= bottom;
        report(isWhole ? 'the board is whole' : 'the board is cut');
        const fits = screenX + outerWidth <= screen.width && screenY + outerHeight <= screen.height;
        report(fits ? 'the window fits' : 'the window is too large');
    });";
    let screen = Screen::start("1366x768");
    // With an advert at the bottom too, the board has to be drawn smaller.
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
    let on_terminal = |flags: &str| {
        // The program `script` runs a command on a terminal of its own.
        let play = home.command("");
        let mut terminal = Command::new("script");
        terminal.args(["--quiet", "--return", "/dev/null", "--command"]);
        terminal
            .arg(format!("stty cols 80 rows 24; {:?} play --practice {flags}", play.get_program()));
        for (name, value) in play.get_envs() {
            match value {
                Some(value) => terminal.env(name, value),
                None => terminal.env_remove(name),
            };
        }
        terminal.current_dir(home.path("")).env("TERM", "xterm").stdin(std::process::Stdio::null());
        Running::start(&mut terminal).finish()
    };
    let shown = on_terminal("");
    shown.expect(0, &steps);
    assert!(steps.iter().is_sorted_by_key(|step| shown.stdout.find(step)), "{}", shown.stdout);
    assert!(!on_terminal("--quiet").expect(0, &[]).stdout.contains(steps[0]));
    assert_eq!(home.run("play --practice").expect(0, &[]).stderr, "");
}
