//! No press reaches an advert or a dialog, and what covers the page is named.

use crate::harness::{Home, Output, Practice, in_both_browsers};

in_both_browsers!(
    no_press_reaches_an_advert,
    the_page_stays_until_the_clicks_are_over,
    the_pointer_plays_in_a_tab_that_cannot_go_back
);

fn play(home: &Home, site: &Practice, flags: &str) -> Output {
    home.run(&format!("play --json --input pointer --retries 0 --base-url {} {flags}", site.url))
}

fn no_press_reaches_an_advert(browser: &str) {
    for quirks in ["popup,iframe-ad,ad-block-notice", "modal-ad", "shadow-ad"] {
        let home = Home::new();
        let site = Practice::start(&home, &format!("--quirk {quirks}"));
        play(&home, &site, &format!("--size 14 --browser {browser}")).expect(0, &[]);
        site.assert_polite_wins(1);
    }
}

fn the_page_stays_until_the_clicks_are_over(browser: &str) {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk redirect,reload");
    play(&home, &site, &format!("--size 14 --browser {browser}"))
        .expect(0, &["kept from going to"]);
    site.assert_polite_wins(1);
}

fn the_pointer_plays_in_a_tab_that_cannot_go_back(browser: &str) {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk goes-back");
    play(&home, &site, &format!("--count 2 --browser {browser}")).expect(0, &[]);
    site.assert_polite_wins(2);
}

#[test]
fn no_press_by_script_reaches_an_advert() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk popup,iframe-ad,modal-ad,shadow-ad,redirect");
    home.run(&format!("play --size 14 --retries 0 --base-url {}", site.url)).expect(0, &[]);
    site.assert_polite_wins(1);
}

#[test]
fn a_frame_over_the_whole_page_is_named_and_left_alone() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk consent-frame");
    let output = play(&home, &site, "--timeout 4s");
    output.expect(1, &["iframe", "covers the whole page"]);
    assert!(!output.stderr.contains("--window") && !output.stderr.contains("network"));
    site.assert_polite_wins(0);
}
