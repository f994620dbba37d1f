//! Turns a message for the user into the HTTP request that the service at `--notify` expects.
//!
//! A message may quote text from the puzzle site, which cannot be trusted. So each format turns off
//! markup, mentions and link previews.

use reqwest::header::CONTENT_TYPE;
use reqwest::{Client, RequestBuilder};
use serde_json::{Value, json};
use strum::{Display, EnumMessage, VariantArray};
use url::Url;

use super::message::Message;

/// The title of each notification, in the services that show one.
const TITLE: &str = "lightup-bot";

/// The format of the requests that `--notify` sends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumMessage, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum NotifyFormat {
    /// Detect the service from the address, and otherwise send plain text.
    #[default]
    Auto,
    /// Plain text, which suits ntfy.
    Text,
    Discord,
    Slack,
    Gotify,
    Telegram,
}

impl NotifyFormat {
    /// Returns the format of the service that `url` belongs to, or `Text` if it is not recognized.
    fn detect(url: &Url) -> Self {
        if is_in_domain(url, "hooks.slack.com") {
            Self::Slack
        } else if is_discord(url) {
            Self::Discord
        } else if url.path().ends_with("/message") && query_value(url, "token").is_some() {
            Self::Gotify
        } else if is_in_domain(url, "api.telegram.org") || url.path().ends_with("/sendMessage") {
            Self::Telegram
        } else {
            Self::Text
        }
    }
}

/// The address that messages are sent to, and the format that it expects.
pub struct Channel {
    pub url: Url,
    /// The format to send. [`Channel::new`] has already replaced `Auto` with a concrete format.
    pub format: NotifyFormat,
    /// The public address of the bot's live status page. If there is one, each message links to it.
    page: Option<Url>,
}

impl Channel {
    /// Creates a channel. Returns an error for the user if the address lacks a required part.
    pub fn new(
        mut url: Url,
        mut format: NotifyFormat,
        page: Option<Url>,
    ) -> Result<Self, &'static str> {
        // A Discord webhook that ends in `/slack` accepts Slack's format, but offers no way to turn
        // off mentions or markup. So the suffix is removed, and Discord's own format is used.
        let path = url.path().trim_end_matches('/').to_owned();
        if let Some(native_path) = path.strip_suffix("/slack")
            && is_discord(&url)
        {
            url.set_path(native_path);
            format = NotifyFormat::Discord;
        }

        if format == NotifyFormat::Auto {
            format = NotifyFormat::detect(&url);
        }
        if format == NotifyFormat::Discord {
            // Without `wait=true`, Discord reports success before it has saved the message.
            url.query_pairs_mut().append_pair("wait", "true");
        }
        if format == NotifyFormat::Telegram && query_value(&url, "chat_id").is_none() {
            return Err(
                "Telegram needs the chat: end the address of --notify in /sendMessage?chat_id=ID",
            );
        }
        Ok(Self { url, format, page })
    }

    /// Builds the request that posts `message` to `url`, which is either the channel's own address
    /// or the target of a redirect.
    pub fn request(&self, client: &Client, url: Url, message: &Message) -> RequestBuilder {
        let request = client.post(url);
        let json = match self.format {
            NotifyFormat::Auto | NotifyFormat::Text => {
                return self.with_text_body(request, message);
            }
            NotifyFormat::Slack => self.slack_body(message),
            NotifyFormat::Discord => self.discord_body(message),
            NotifyFormat::Gotify => self.gotify_body(message),
            NotifyFormat::Telegram => self.telegram_body(message),
        };
        request.header(CONTENT_TYPE, "application/json").body(json.to_string())
    }

    /// Adds the message to `request` as plain text, with the headers that ntfy understands.
    fn with_text_body(&self, request: RequestBuilder, message: &Message) -> RequestBuilder {
        let request = request
            .header(CONTENT_TYPE, "text/plain; charset=utf-8")
            .header("Title", TITLE)
            .header("Priority", if message.is_alarm { "high" } else { "default" })
            .body(self.with_link(&message.text));
        match &self.page {
            Some(page) => request.header("Click", page.as_str()),
            None => request,
        }
    }

    /// Returns `text` followed by a line with the link to the live page, if there is one.
    fn with_link(&self, text: &str) -> String {
        match &self.page {
            Some(page) => format!("{text}\n{page}"),
            None => text.into(),
        }
    }

    fn slack_body(&self, message: &Message) -> Value {
        // Some other services accept Slack's format, and treat a plain `@everyone` or `@channel` as
        // a mention. A zero-width space after the `@` prevents that.
        let text = self.with_link(&message.text.replace('@', "@\u{200b}"));
        let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        json!({ "text": text, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false })
    }

    fn discord_body(&self, message: &Message) -> Value {
        const NO_PREVIEWS: u32 = 1 << 2;
        const SILENT: u32 = 1 << 12;
        // A code block turns off markup. Backticks are replaced so that the text cannot close it.
        let code_block = format!("```\n{}\n```", message.text.replace('`', "'"));
        json!({
            "content": self.with_link(&code_block),
            "allowed_mentions": { "parse": [] },
            "flags": if message.is_alarm { NO_PREVIEWS } else { NO_PREVIEWS | SILENT },
        })
    }

    fn gotify_body(&self, message: &Message) -> Value {
        const HIGH_PRIORITY: u8 = 8;
        const LOW_PRIORITY: u8 = 3;
        let mut body = json!({
            "title": TITLE,
            "message": self.with_link(&message.text),
            "priority": if message.is_alarm { HIGH_PRIORITY } else { LOW_PRIORITY },
        });
        if let Some(page) = &self.page {
            body["extras"] =
                json!({ "client::notification": { "click": { "url": page.as_str() } } });
        }
        body
    }

    fn telegram_body(&self, message: &Message) -> Value {
        let utf16_length = message.text.encode_utf16().count();
        json!({
            "chat_id": query_value(&self.url, "chat_id"),
            "text": self.with_link(&message.text),
            // The text is marked as preformatted, or Telegram would detect mentions and links in
            // it.
            "entities": [{ "type": "pre", "offset": 0, "length": utf16_length }],
            "link_preview_options": { "is_disabled": true },
            "disable_notification": !message.is_alarm,
        })
    }
}

fn is_discord(url: &Url) -> bool {
    is_in_domain(url, "discord.com") || is_in_domain(url, "discordapp.com")
}

/// Returns whether the host of `url` is `domain` or one of its subdomains.
fn is_in_domain(url: &Url, domain: &str) -> bool {
    url.domain().is_some_and(|host| host == domain || host.ends_with(&format!(".{domain}")))
}

/// Returns the value of the query parameter `key`.
fn query_value(url: &Url, key: &str) -> Option<String> {
    url.query_pairs().find(|(name, _)| name == key).map(|(_, value)| value.into())
}

#[cfg(test)]
mod tests {
    use super::NotifyFormat::*;
    use super::*;
    use crate::service::{MAX_LINK_BYTES, Notice};

    #[test]
    fn the_format_is_detected_from_the_address() {
        for (address, format) in [
            ("https://discord.com/api/webhooks/1/key", Discord),
            ("https://hooks.slack.com/services/T/B/key", Slack),
            ("https://push.example/message?token=key", Gotify),
            ("https://api.telegram.org/bot1:key/sendMessage?chat_id=5", Telegram),
            ("https://ntfy.example/message", Text),
            ("https://notdiscord.com/slack", Text),
        ] {
            let channel = Channel::new(address.parse().unwrap(), Auto, None).unwrap();
            assert_eq!(channel.format, format, "{address}");
        }
    }

    #[test]
    fn a_telegram_address_without_a_chat_is_refused() {
        let url = "https://api.telegram.org/bot1:key/sendMessage".parse().unwrap();
        assert!(Channel::new(url, Auto, None).is_err());
    }

    #[test]
    fn a_discord_address_that_ends_in_slack_gets_the_discord_format() {
        for format in [Auto, Slack] {
            let url = "https://discordapp.com/api/webhooks/1/key/slack?thread_id=2";
            let channel = Channel::new(url.parse().unwrap(), format, None).unwrap();
            assert_eq!(channel.format, Discord);
            assert_eq!(
                channel.url.as_str(),
                "https://discordapp.com/api/webhooks/1/key?thread_id=2&wait=true"
            );
        }
    }

    /// Returns a message whose text has markup and mentions, and is too long for Discord.
    fn hostile_message() -> Message {
        let text = format!("``` <!channel> @everyone 😀 {}", "x".repeat(5000));
        Message::new(&[Notice::Worded { text, is_alarm: true }], "schedule of daily")
    }

    /// Returns an address of the live page that is padded to the greatest allowed length.
    fn longest_link() -> String {
        format!("{:x<MAX_LINK_BYTES$}", "https://home.example/")
    }

    fn channel_with_link() -> Channel {
        let url = "http://localhost/?chat_id=5".parse().unwrap();
        Channel::new(url, Text, longest_link().parse().ok()).unwrap()
    }

    #[test]
    fn a_truncated_message_still_ends_with_the_name_of_the_bot() {
        assert!(hostile_message().text.ends_with("schedule of daily"));
    }

    #[test]
    fn discord_gets_one_code_block_and_the_link_within_its_length_limit() {
        let body = channel_with_link().discord_body(&hostile_message());
        let content = body["content"].as_str().unwrap();
        assert!(content.encode_utf16().count() <= 2000);
        assert_eq!(content.matches("```").count(), 2);
        assert!(content.ends_with(&format!("```\n{}", longest_link())));
        assert_eq!(body["allowed_mentions"]["parse"], json!([]));
    }

    #[test]
    fn slack_gets_the_link_and_no_mentions() {
        let body = channel_with_link().slack_body(&hostile_message());
        let text = body["text"].as_str().unwrap();
        assert!(text.contains("&lt;!channel&gt;") && !text.contains("@everyone"));
        assert!(text.ends_with(&longest_link()));
    }

    #[test]
    fn telegram_gets_preformatted_text_followed_by_the_link() {
        let message = hostile_message();
        let body = channel_with_link().telegram_body(&message);
        assert_eq!(body["text"], format!("{}\n{}", message.text, longest_link()));
        assert_eq!(body["entities"][0]["length"], message.text.encode_utf16().count());
        assert_eq!(body["chat_id"], "5");
    }

    #[test]
    fn a_gotify_notification_opens_the_link_when_clicked() {
        let body = channel_with_link().gotify_body(&hostile_message());
        assert_eq!(body["extras"]["client::notification"]["click"]["url"], longest_link());
    }
}
