//! No press reaches an advert or a dialog, and what covers the page is named.

use crate::harness::{Home, Output, Practice, in_both_browsers};
use crate::odd_site::OddSite;

in_both_browsers!(
    no_press_reaches_an_advert,
    the_page_stays_until_the_clicks_are_over,
    the_pointer_plays_in_a_tab_that_cannot_go_back,
    the_advert_bar_keeps_its_styles_and_gets_no_press,
    auto_takes_the_pointer_only_where_no_press_can_stray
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

fn the_advert_bar_keeps_its_styles_and_gets_no_press(browser: &str) {
    let home = Home::new();
    // The real site checks the bar and the element around it, at a moment of its own choice. This
    // bar also grows over the board in the middle of the presses.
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

/// The page ignores a script's clicks. After the first real one, an advert that was already on show
/// covers it, from a frame that insists on getting the pointer.
const ONLY_REAL_PRESSES: &str = "
    for (const type of ['mousedown', 'mouseup']) {
        addEventListener(type, (event) => event.isTrusted || event.stopImmediatePropagation(), true);
    }
    const slot = add(`<div style='position: fixed; right: 0; bottom: 0; width: 99px; height: 50px; z-index: 9999'>`);
    add(`<iframe src='/advert' style='position: static; width: 100%; height: 100%; pointer-events: auto !important'>`, slot);
    afterFirstMove(() => {
        Object.assign(slot.style, { width: '100vw', height: '100vh' });
        setTimeout(() => slot.remove(), 1000);
    });";

fn auto_takes_the_pointer_only_where_no_press_can_stray(browser: &str) {
    let home = Home::new();
    let site = OddSite::with_script(&home, ONLY_REAL_PRESSES);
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
