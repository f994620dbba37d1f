//! Decides from an HTTP response whether a receiver has accepted a notice or a ping, and if not,
//! why. A *receiver* is the service at the user's `--notify` or `--ping` address.
//!
//! The status code alone is not enough. healthchecks.io returns 200 for a ping that it has dropped,
//! and Telegram and Uptime Kuma report success in the `ok` field of their JSON.
//!
//! A receiver's address is a secret, because anyone who knows it can post to it. A response may
//! quote the address, so its text is redacted before it is shown.

use base64::prelude::{BASE64_STANDARD, Engine};
use lightup_core::text::printable;
use percent_encoding::percent_decode_str;
use reqwest::{Response, StatusCode};
use serde_json::Value;
use url::Url;

/// The most bytes of a response that are read. This is enough even if it echoes the whole message.
const MAX_BYTES: usize = 16 << 10;
/// The most characters of a receiver's reason that are quoted in an error.
const MAX_REASON_CHARACTERS: usize = 200;

/// The bodies that healthchecks.io returns, with status 200, for a ping that it has not recorded.
const DROPPED_PINGS: [&str; 2] = ["OK (not found)", "OK (rate limited)"];
/// The JSON fields in which Telegram, Gotify, Uptime Kuma, Discord and ntfy explain an error.
const REASON_FIELDS: [&str; 5] = ["description", "errorDescription", "msg", "message", "error"];

/// A secret that is shorter than this is redacted only where it is a whole word. Otherwise a path
/// segment such as `1` would hide the status code `401`.
const SHORTEST_SECRET_WITHIN_A_WORD: usize = 4;
/// Only this many characters at the start of a secret are searched for, because a receiver may
/// quote a truncated token.
const SECRET_PREFIX_CHARACTERS: usize = 8;

/// A receiver's HTTP response.
pub struct Answer {
    status: StatusCode,
    body: String,
}

impl Answer {
    /// Reads the response. If the connection breaks, the part of the body that has arrived is kept.
    pub async fn read(mut response: Response) -> Self {
        let mut body = Vec::new();
        while body.len() < MAX_BYTES
            && let Ok(Some(chunk)) = response.chunk().await
        {
            body.extend(chunk);
        }
        body.truncate(MAX_BYTES);
        Self { status: response.status(), body: String::from_utf8_lossy(&body).trim().into() }
    }

    /// Returns `Ok` if the receiver has accepted the request. Otherwise the error quotes the
    /// receiver's reason, with every part of `addresses` redacted.
    pub fn verdict(&self, addresses: &[Url]) -> Result<(), String> {
        let json: Option<Value> = serde_json::from_str(&self.body).ok();
        let is_dropped_ping = DROPPED_PINGS.contains(&self.body.as_str());
        let json_reports_failure = json.as_ref().is_some_and(|json| json["ok"] == false);
        if self.status.is_success() && !is_dropped_ping && !json_reports_failure {
            return Ok(());
        }

        let reason = match &json {
            Some(json) => REASON_FIELDS.iter().find_map(|field| json[field].as_str()),
            // An HTML error page is not quoted, because it adds nothing to the status code.
            None if self.body.starts_with('<') => None,
            None => self.body.lines().next(),
        };
        let status = self.status.as_u16();
        let Some(reason) = reason else { return Err(format!("it answers with status {status}")) };
        let reason = printable(&without_secrets(reason, addresses));
        Err(format!("it answers \"{reason:.MAX_REASON_CHARACTERS$}\", with status {status}"))
    }
}

/// Returns `text` on one line, with `[hidden]` in place of each word that contains a part of one of
/// the `addresses`.
pub fn without_secrets(text: &str, addresses: &[Url]) -> String {
    let secrets: Vec<String> = addresses.iter().flat_map(secret_prefixes).collect();
    let mut words = Vec::new();
    for word in text.split_whitespace() {
        let normalized = percent_decode(word).to_lowercase();
        let has_secret = secrets.iter().any(|secret| contains_secret(&normalized, secret));
        words.push(if has_secret { "[hidden]" } else { word });
    }
    words.join(" ")
}

/// Returns whether `word` contains `secret`. A short secret of letters and digits must be set off
/// by punctuation, so `7` is found in `(7)` and not in `407`.
fn contains_secret(word: &str, secret: &str) -> bool {
    let is_short = secret.len() < SHORTEST_SECRET_WITHIN_A_WORD;
    if is_short && secret.chars().all(char::is_alphanumeric) {
        word.split(|character: char| !character.is_alphanumeric()).any(|part| part == secret)
    } else {
        word.contains(secret)
    }
}

/// Returns the first few characters of each secret in `url`, in lower case.
fn secret_prefixes(url: &Url) -> Vec<String> {
    let mut prefixes = Vec::new();
    for part in secret_parts(url) {
        // One part may hold several secrets, such as `USER:PASSWORD` or Telegram's `botID:KEY`.
        for secret in part.split([':', ' ', '+']).filter(|secret| !secret.is_empty()) {
            prefixes.push(format!("{secret:.SECRET_PREFIX_CHARACTERS$}").to_lowercase());
        }
    }
    prefixes
}

/// Returns the parts of `url` that may be secret: its host, path segments, query values and login.
fn secret_parts(url: &Url) -> Vec<String> {
    let mut parts = vec![url.host_str().unwrap_or_default().to_owned()];
    parts.extend(url.path().split('/').map(percent_decode));

    for parameter in url.query().unwrap_or_default().split('&') {
        let value = parameter.split_once('=').map_or(parameter, |(_name, value)| value);
        parts.push(percent_decode(value));
    }

    if !url.username().is_empty() || url.password().is_some() {
        let password = url.password().unwrap_or_default();
        let login = percent_decode(&format!("{}:{password}", url.username()));
        // HTTP Basic authentication sends the login in Base64, so a receiver may echo that form.
        parts.push(BASE64_STANDARD.encode(&login));
        parts.push(login);
    }
    parts
}

fn percent_decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An address with secrets in its login (`me:p#1`), its host, its path and its query.
    const ADDRESS: &str =
        "https://me:p%231@push.example/bot1:KEY-a_b-long/7/sendMessage?chat_id=12345";

    fn verdict(status: u16, body: &str) -> Result<(), String> {
        let answer = Answer { status: status.try_into().unwrap(), body: body.into() };
        answer.verdict(&[ADDRESS.parse().unwrap()])
    }

    #[track_caller]
    fn assert_refused(status: u16, body: &str, reason: &str) {
        let expected = format!("it answers \"{reason}\", with status {status}");
        assert_eq!(verdict(status, body), Err(expected));
    }

    #[test]
    fn status_200_is_a_success_unless_the_body_reports_a_failure() {
        for body in ["", "OK", "Created", "ok", r#"{"ok":true}"#, r#"{"message":"Hello"}"#, "1"] {
            assert_eq!(verdict(200, body), Ok(()), "{body}");
        }
        assert_refused(200, "OK (not found)", "OK (not found)");
        assert_refused(200, "OK (rate limited)", "OK (rate limited)");
        assert_refused(200, r#"{"ok":false,"msg":"Monitor not found"}"#, "Monitor not found");
    }

    #[test]
    fn an_error_quotes_the_reason_as_one_printable_line() {
        for (body, reason) in [
            (
                r#"{"ok":false,"description":"Bad Request: chat not found"}"#,
                "Bad Request: chat not found",
            ),
            (r#"{"error":"Unauthorized","errorDescription":"give a token"}"#, "give a token"),
            (r#"{"message":"Unknown Webhook","code":10015}"#, "Unknown Webhook"),
            (r#"{"code":40301,"error":"forbidden"}"#, "forbidden"),
            ("no_service\nsecond line", "no_service"),
            (r#"{"msg":"a\u001b[2J\nb"}"#, "a\u{fffd}[2J b"),
        ] {
            assert_refused(400, body, reason);
        }
    }

    #[test]
    fn an_error_hides_every_part_of_the_address() {
        for (body, reason) in [
            ("Cannot POST /bot1:KEY-a_b-long/7/sendMessage", "Cannot POST [hidden]"),
            ("bad key key-a_b-l... for chat 12345.", "bad key [hidden] for chat [hidden]"),
            // `bWU6cCMx` is the login in Base64.
            ("p#1 or p%231 or Basic bWU6cCMx", "[hidden] or [hidden] or Basic [hidden]"),
            ("no hook (7) at push.example, code 407", "no hook [hidden] at [hidden] code 407"),
        ] {
            assert_refused(400, body, reason);
        }
    }

    #[test]
    fn an_error_gives_only_the_status_if_the_body_has_no_reason() {
        for body in ["", "<html><h1>Bad Gateway</h1>", "{}"] {
            assert_eq!(verdict(502, body), Err("it answers with status 502".into()));
        }
    }

    #[test]
    fn a_long_reason_is_truncated() {
        assert!(verdict(400, &"x".repeat(9000)).unwrap_err().len() < 250);
    }
}
