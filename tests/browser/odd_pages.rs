//! Tests that unusual pages neither hide a win from the bot nor make it report a false one.
//!
//! The pages have malformed text, or respond in unusual ways to Done, the site's submit button.
//! `OddSite` adds the test's script to every page. `expect(status, texts)` checks the bot's exit
//! status and its output, and `assert_polite_wins(n)` checks that the site itself counted `n` wins.

use serde_json::Value;

use crate::harness::{Home, Output, Practice, in_both_browsers};
use crate::odd_site::{DoneAnswer, OddSite};

in_both_browsers!(
    a_win_is_read_from_a_page_with_half_an_emoji,
    a_page_with_half_an_emoji_is_described_and_saved,
    a_verdict_is_read_after_a_redirect,
    an_earlier_win_from_the_history_is_not_taken_for_the_verdict,
    the_error_says_so_when_done_brings_no_new_page
);

fn play(home: &Home, site: &OddSite, browser: &str, flags: &str) -> Output {
    home.run(&format!("play --json --browser {browser} --base-url {} {flags}", site.address))
}

fn a_win_is_read_from_a_page_with_half_an_emoji(browser: &str) {
    let home = Home::new();
    // `\ud83c\udf81` is the emoji 🎁. Either half alone is invalid, and WebDriver cannot send it.
    let site = OddSite::with_script(
        &home,
        r"document.title += '\ud83c';
        document.body.append('Two for one \ud83c...');
        document.querySelector('.succ')?.append(' \udf81 \ud83c\udf81');",
    );
    let output = play(&home, &site, browser, "--retries 0 --timeout 10s");
    let record = &output.expect(0, &[]).json()[0];
    assert!(record["message"].as_str().unwrap().ends_with(" \u{FFFD} 🎁"), "{record}");
    assert_eq!(output.stderr, "");
    site.practice.assert_polite_wins(1);
}

fn a_page_with_half_an_emoji_is_described_and_saved(browser: &str) {
    let home = Home::new();
    // The Done button is renamed, so the bot's error lists the page's buttons. The bot shortens
    // this button's long label, and so itself cuts an emoji in half.
    let site = OddSite::with_script(
        &home,
        r"document.body.append('Two for one \ud83c...');
        Object.assign(btnReady, { id: 'btnFinish', value: 'x' + '\ud83c\udf81'.repeat(40) });",
    );
    let output = play(&home, &site, browser, "--retries 0 --timeout 10s");
    let record = &output.expect(1, &["`selectors.done`", "#btnFinish", "🎁\u{FFFD}"]).json()[0];
    assert!(home.read(record["html"].as_str().unwrap()).contains("Two for one \u{FFFD}..."));
}

fn a_verdict_is_read_after_a_redirect(browser: &str) {
    for done_answer in [DoneAnswer::Redirect, DoneAnswer::ScriptRedirect] {
        let home = Home::new();
        let site = OddSite::start(Practice::start(&home, ""), "", done_answer);
        let output = play(&home, &site, browser, "--retries 0");
        let record = &output.expect(0, &[]).json()[0];
        assert_eq!(record["outcome"], "won");
        assert_eq!(record["dones"], 1);
        assert_eq!(output.stderr, "", "{done_answer:?}");
        site.practice.assert_polite_wins(1);
    }
}

fn an_earlier_win_from_the_history_is_not_taken_for_the_verdict(browser: &str) {
    let home = Home::new();
    // During the second game, the site sends the tab back to the first game's result page. The site
    // has only one board, so that page even names the right puzzle. The page then reloads itself,
    // which hides that it came from the history.
    let practice = Practice::start(&home, "--quirk goes-back --boards 3x3:d2cB");
    let script = "if (performance.getEntriesByType('navigation')[0].type === 'back_forward') {
        report('reloaded');
        location.reload();
    }";
    let site = OddSite::start(practice, script, DoneAnswer::Redirect);
    let output = play(&home, &site, browser, "--count 2 --input script");
    let records = output.expect(0, &["not the response to Done"]).json();

    // The bot did not accept the old page, so the second game took a second attempt.
    let attempts: Vec<&Value> = records.iter().map(|record| &record["attempts"]).collect();
    assert_eq!(attempts, [1, 2]);
    assert_eq!(site.reports(), ["reloaded"]);
    site.practice.assert_polite_wins(2);
}

fn the_error_says_so_when_done_brings_no_new_page(browser: &str) {
    // In the first case the server answers 204 No Content. In the second, the page cancels the
    // form.
    let cancel_form = "addEventListener('submit', (event) => event.preventDefault())";
    for (script, done_answer) in [("", DoneAnswer::NoContent), (cancel_form, DoneAnswer::Page)] {
        let home = Home::new();
        let site = OddSite::start(Practice::start(&home, ""), script, done_answer);
        let output = play(&home, &site, browser, "--retries 0 --timeout 4s");
        output.expect(1, &["Done was answered with no new page", "may or may not be won"]);
        for wrong_advice in ["network", "cannot be reached"] {
            assert!(!output.stderr.contains(wrong_advice), "{}", output.stderr);
        }
    }
}
