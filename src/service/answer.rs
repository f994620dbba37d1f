//! What a receiver's answer says: whether it has taken the request, and if not, why.
//!
//! The status alone does not tell. healthchecks.io answers 200 to a ping that it has dropped, and
//! Telegram and Uptime Kuma define success by the field `ok` of their JSON.

use base64::prelude::{BASE64_STANDARD, Engine};
use lightup_core::text::printable;
use percent_encoding::percent_decode_str;
use reqwest::{Response, StatusCode};
use serde_json::Value;
use url::Url;

/// No more of an answer is read. A service that repeats the whole message in it needs less.
const MAX_BYTES: usize = 16 << 10;
const MAX_REASON_CHARACTERS: usize = 200;

/// What healthchecks.io says, with status 200, of a ping that it has not recorded.
const DROPPED_PINGS: [&str; 2] = ["OK (not found)", "OK (rate limited)"];
/// Where Telegram, Gotify, Uptime Kuma, Discord and ntfy put their reason, in that order.
const REASON_FIELDS: [&str; 5] = ["description", "errorDescription", "msg", "message", "error"];

/// A secret as short as `1` is hidden only where it is a word of its own, and not in `401`.
const SHORTEST_SECRET_WITHIN_A_WORD: usize = 4;
/// A service may repeat only the beginning of a token, so that is all that is looked for.
const SECRET_PREFIX_CHARACTERS: usize = 8;

pub struct Answer {
    status: StatusCode,
    body: String,
}

impl Answer {
    /// An answer that breaks off is judged by what has come.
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

    /// An error has the receiver's own reason, without any part of the `addresses` that were tried.
    pub fn verdict(&self, addresses: &[Url]) -> Result<(), String> {
        let json: Option<Value> = serde_json::from_str(&self.body).ok();
        let says_no = DROPPED_PINGS.contains(&self.body.as_str())
            || json.as_ref().is_some_and(|json| json["ok"] == false);
        if self.status.is_success() && !says_no {
            return Ok(());
        }
        let reason = match &json {
            Some(json) => REASON_FIELDS.iter().find_map(|field| json[field].as_str()),
            // A web page says no more than its status does.
            None if self.body.starts_with('<') => None,
            None => self.body.lines().next(),
        };
        let status = self.status.as_u16();
        let Some(reason) = reason else { return Err(format!("it answers with status {status}")) };
        let reason = printable(&without_secrets(reason, addresses));
        Err(format!("it answers \"{reason:.MAX_REASON_CHARACTERS$}\", with status {status}"))
    }
}

/// Hides each word that repeats a part of an address, and puts the rest on one line.
pub fn without_secrets(text: &str, addresses: &[Url]) -> String {
    let secrets: Vec<String> = addresses.iter().flat_map(secrets_of).collect();
    let mut words = Vec::new();
    for word in text.split_whitespace() {
        let plain = decode(word).to_lowercase();
        let reveals = |secret: &String| {
            if secret.len() < SHORTEST_SECRET_WITHIN_A_WORD
                && secret.chars().all(char::is_alphanumeric)
            {
                plain.split(|c: char| !c.is_alphanumeric()).any(|part| part == secret)
            } else {
                plain.contains(secret)
            }
        };
        words.push(if secrets.iter().any(reveals) { "[hidden]" } else { word });
    }
    words.join(" ")
}

/// How each part of the address begins that could be a secret, in lower case.
fn secrets_of(url: &Url) -> Vec<String> {
    let mut parts = vec![url.host_str().unwrap_or_default().to_owned()];
    parts.extend(url.path().split('/').map(decode));
    for pair in url.query().unwrap_or_default().split('&') {
        parts.push(decode(pair.split_once('=').map_or(pair, |(_, value)| value)));
    }
    if !url.username().is_empty() || url.password().is_some() {
        let login = decode(&format!("{}:{}", url.username(), url.password().unwrap_or_default()));
        parts.extend([BASE64_STANDARD.encode(&login), login]);
    }
    // A login has a colon before its password, and so has Telegram's path before its key.
    let pieces = parts.iter().flat_map(|part| part.split([':', ' ', '+']));
    let pieces = pieces.filter(|piece| !piece.is_empty());
    pieces.map(|piece| format!("{piece:.SECRET_PREFIX_CHARACTERS$}").to_lowercase()).collect()
}

fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(status: u16, body: &str) -> Result<(), String> {
        let url = "https://me:p%231@push.example/bot1:KEY-a_b-long/7/sendMessage?chat_id=12345";
        let answer = Answer { status: status.try_into().unwrap(), body: body.into() };
        answer.verdict(&[url.parse().unwrap()])
    }

    #[test]
    fn a_success_is_taken_at_its_word_unless_its_body_says_no() {
        for body in ["", "OK", "Created", "ok", r#"{"ok":true}"#, r#"{"message":"Hello"}"#, "1"] {
            assert_eq!(verdict(200, body), Ok(()), "{body}");
        }
        for (body, reason) in [
            ("OK (not found)", "OK (not found)"),
            ("OK (rate limited)", "OK (rate limited)"),
            (r#"{"ok":false,"msg":"Monitor not found"}"#, "Monitor not found"),
        ] {
            let error = format!("it answers \"{reason}\", with status 200");
            assert_eq!(verdict(200, body), Err(error));
        }
    }

    #[test]
    fn a_refusal_gives_the_reason_as_text_and_no_secret() {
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
            ("Cannot POST /bot1:KEY-a_b-long/7/sendMessage", "Cannot POST [hidden]"),
            ("bad key key-a_b-l... for chat 12345.", "bad key [hidden] for chat [hidden]"),
            ("p#1 or p%231 or Basic bWU6cCMx", "[hidden] or [hidden] or Basic [hidden]"),
            ("no hook (7) at push.example, code 407", "no hook [hidden] at [hidden] code 407"),
        ] {
            assert_eq!(
                verdict(400, body),
                Err(format!("it answers \"{reason}\", with status 400"))
            );
        }
        for body in ["", "<html><h1>Bad Gateway</h1>", "{}"] {
            assert_eq!(verdict(502, body), Err("it answers with status 502".into()));
        }
        assert!(verdict(400, &"x".repeat(9000)).unwrap_err().len() < 250);
    }
}
