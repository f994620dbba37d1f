//! No odd text and no odd way of answering Done hides a win, or makes one up.

use serde_json::Value;

use crate::harness::{Home, Output, Practice, in_both_browsers};
use crate::odd_site::{DoneAnswer, OddSite};

in_both_browsers!(
    half_an_emoji_hides_no_win,
    a_page_with_half_an_emoji_is_described_and_saved,
    a_verdict_is_read_after_a_redirect,
    an_earlier_win_that_reloads_itself_is_no_verdict,
    a_done_that_brings_no_new_page_is_named
);

fn play(home: &Home, site: &OddSite, browser: &str, flags: &str) -> Output {
    home.run(&format!("play --json --browser {browser} --base-url {} {flags}", site.address))
}

fn half_an_emoji_hides_no_win(browser: &str) {
    let home = Home::new();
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
    // The bot itself cuts the button's long label, in the middle of an emoji.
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
        assert_eq!((&record["outcome"], &record["dones"]), (&"won".into(), &1.into()));
        assert_eq!(output.stderr, "", "{done_answer:?}");
        site.practice.assert_polite_wins(1);
    }
}

fn an_earlier_win_that_reloads_itself_is_no_verdict(browser: &str) {
    let home = Home::new();
    // With one board, the earlier page is even of the same puzzle. It leaves nothing to be seen
    // while it reloads.
    let practice = Practice::start(&home, "--quirk goes-back --boards 3x3:d2cB");
    let script = "if (performance.getEntriesByType('navigation')[0].type === 'back_forward') {
        report('reloaded');
        location.reload();
    }";
    let site = OddSite::start(practice, script, DoneAnswer::Redirect);
    let output = play(&home, &site, browser, "--count 2 --input script");
    let records = output.expect(0, &["no answer to its Done"]).json();
    let attempts: Vec<&Value> = records.iter().map(|record| &record["attempts"]).collect();
    assert_eq!(attempts, [1, 2]);
    assert_eq!(site.reports(), ["reloaded"]);
    site.practice.assert_polite_wins(2);
}

fn a_done_that_brings_no_new_page_is_named(browser: &str) {
    let keeps_the_form = "addEventListener('submit', (event) => event.preventDefault())";
    for (script, done_answer) in [("", DoneAnswer::NoContent), (keeps_the_form, DoneAnswer::Page)] {
        let home = Home::new();
        let site = OddSite::start(Practice::start(&home, ""), script, done_answer);
        let output = play(&home, &site, browser, "--retries 0 --timeout 4s");
        output.expect(1, &["Done was answered with no new page", "may or may not be won"]);
        for blame in ["network", "cannot be reached"] {
            assert!(!output.stderr.contains(blame), "{}", output.stderr);
        }
    }
}
