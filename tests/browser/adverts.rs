//! Tests that the bot never clicks an advert or a dialog, and that it names whatever covers the
//! page.
//!
//! `--quirk` makes the practice site misbehave in a named way, such as by showing an advert over
//! the board. The site reports any click on an advert, so `assert_polite_wins(n)` checks that it
//! saw `n` wins and no such click. `expect(status, texts)` checks the bot's exit status and its
//! output.

use crate::harness::{Home, Output, Practice, in_both_browsers};
use crate::odd_site::OddSite;

in_both_browsers!(
    no_click_reaches_an_advert,
    the_page_cannot_navigate_away_during_the_clicks,
    a_page_that_tries_to_go_back_does_not_disturb_the_pointer,
    the_advert_bar_keeps_its_styles_and_gets_no_click,
    auto_input_falls_back_to_the_pointer_only_in_chrome
);

fn play_with_pointer(home: &Home, site: &Practice, flags: &str) -> Output {
    home.run(&format!("play --json --input pointer --retries 0 --base-url {} {flags}", site.url))
}

fn no_click_reaches_an_advert(browser: &str) {
    for quirks in ["popup,iframe-ad,ad-block-notice", "modal-ad", "shadow-ad"] {
        let home = Home::new();
        let site = Practice::start(&home, &format!("--quirk {quirks}"));
        play_with_pointer(&home, &site, &format!("--size 14 --browser {browser}")).expect(0, &[]);
        site.assert_polite_wins(1);
    }
}

fn the_page_cannot_navigate_away_during_the_clicks(browser: &str) {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk redirect,reload");
    play_with_pointer(&home, &site, &format!("--size 14 --browser {browser}"))
        .expect(0, &["kept from going to"]);
    site.assert_polite_wins(1);
}

fn a_page_that_tries_to_go_back_does_not_disturb_the_pointer(browser: &str) {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk goes-back");
    play_with_pointer(&home, &site, &format!("--count 2 --browser {browser}")).expect(0, &[]);
    site.assert_polite_wins(2);
}

#[test]
fn no_click_by_script_reaches_an_advert() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk popup,iframe-ad,modal-ad,shadow-ad,redirect");
    home.run(&format!("play --size 14 --retries 0 --base-url {}", site.url)).expect(0, &[]);
    site.assert_polite_wins(1);
}

#[test]
fn a_frame_over_the_whole_page_is_named_and_left_alone() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk consent-frame");
    let output = play_with_pointer(&home, &site, "--timeout 4s");
    output.expect(1, &["iframe", "covers the whole page"]);
    // The advice must not blame the window's size or the network.
    assert!(!output.stderr.contains("--window") && !output.stderr.contains("network"));
    site.assert_polite_wins(0);
}

fn the_advert_bar_keeps_its_styles_and_gets_no_click(browser: &str) {
    let home = Home::new();
    // To detect an ad blocker, the real site reads the styles of its advert bar (`bannerTop`) and
    // of the bar's parent. This script reports after each click whether those styles have changed.
    // It also makes the bar cover the whole board for a second after the first click.
    let site = OddSite::with_script(
        &home,
        "const around = add(`<div style='pointer-events: all'>`);
        around.append(bannerTop);
        add(`<iframe src='/advert' style='position: static; width: 50%; height: 100%'>`, bannerTop);
        const styles = () => [around, bannerTop].map((element) => {
            const style = getComputedStyle(element);
            return [style.pointerEvents, style.interactivity, element.inert];
        }).join();
        const before = styles();
        document.addEventListener('mouseup', () => report(styles() === before ? 'as it was' : 'restyled'));
        afterFirstMove(() => {
            bannerTop.style.height = '100vh';
            setTimeout(() => { bannerTop.style.height = ''; }, 1000);
        });",
    );
    let play = "play --size 14 --input pointer --retries 0";
    home.run(&format!("{play} --browser {browser} --base-url {}", site.address)).expect(0, &[]);
    assert_eq!(site.reports(), ["as it was"]);
    site.practice.assert_polite_wins(1);
}

/// A page script that ignores clicks made by script, so that only the real pointer works. After the
/// first real click, a visible advert grows over the board for a second. Its frame forces pointer
/// events on, which the bot can override in Chrome but not in Firefox.
const ONLY_REAL_CLICKS: &str = "
    for (const type of ['mousedown', 'mouseup']) {
        addEventListener(type, (event) => event.isTrusted || event.stopImmediatePropagation(), true);
    }
    const slot = add(`<div style='position: fixed; right: 0; bottom: 0; width: 99px; height: 50px; z-index: 9999'>`);
    add(`<iframe src='/advert' style='position: static; width: 100%; height: 100%; pointer-events: auto !important'>`, slot);
    afterFirstMove(() => {
        Object.assign(slot.style, { width: '100vw', height: '100vh' });
        setTimeout(() => slot.remove(), 1000);
    });";

fn auto_input_falls_back_to_the_pointer_only_in_chrome(browser: &str) {
    let home = Home::new();
    let site = OddSite::with_script(&home, ONLY_REAL_CLICKS);
    let output =
        home.run(&format!("play --retries 0 --browser {browser} --base-url {}", site.address));
    if browser == "chrome" {
        output.expect(0, &["won"]);
        site.practice.assert_polite_wins(1);
    } else {
        output.expect(1, &["ignores clicks made by script", "--input pointer"]);
        site.practice.assert_polite_wins(0);
    }
}
