//! A message for the owner, in the form that each kind of receiver takes.
//!
//! It may hold the site's words, so each form turns off markup, mentions and previews of links.

use serde_json::{Value, json};
use strum::{Display, EnumMessage, VariantArray};
use url::Url;

use super::notice::Notice;

/// In any script this fits ntfy's 4,096 bytes and Discord's 2,000 characters. The others take more.
const MAX_CHARACTERS: usize = 990;
const MAX_NAME: usize = 200;
pub const TITLE: &str = "lightup-bot";

/// One or two notices in words, with the name of their bot.
pub struct Message {
    pub text: String,
    pub is_alarm: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumMessage, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum NotifyFormat {
    /// That of the service which the address belongs to, or else text.
    #[default]
    Auto,
    /// Plain text, as ntfy takes it.
    Text,
    Discord,
    Slack,
    Gotify,
    Telegram,
}

/// A service that takes JSON.
struct Row {
    format: NotifyFormat,
    has_address: fn(&Url) -> bool,
    body: fn(&Message, &Url) -> Value,
}

const SERVICES: [Row; 4] = [
    Row {
        format: NotifyFormat::Slack,
        has_address: |url| {
            is_at(url, "hooks.slack.com")
                || (is_at(url, "discord.com") && url.path().ends_with("/slack"))
        },
        body: |message, _| {
            let text = message.text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            json!({ "text": text, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false })
        },
    },
    Row {
        format: NotifyFormat::Discord,
        has_address: |url| is_at(url, "discord.com") || is_at(url, "discordapp.com"),
        body: |message, _| {
            const SILENT: u32 = 1 << 12;
            json!({
                "content": format!("```\n{}\n```", message.text.replace('`', "'")),
                "allowed_mentions": { "parse": [] },
                "flags": if message.is_alarm { 0 } else { SILENT },
            })
        },
    },
    Row {
        format: NotifyFormat::Gotify,
        has_address: |url| url.path().ends_with("/message") && query(url, "token").is_some(),
        body: |message, _| {
            let priority = if message.is_alarm { 8 } else { 3 };
            json!({ "title": TITLE, "message": message.text, "priority": priority })
        },
    },
    Row {
        format: NotifyFormat::Telegram,
        has_address: |url| is_at(url, "api.telegram.org") || url.path().ends_with("/sendMessage"),
        body: |message, url| {
            let length = message.text.encode_utf16().count();
            json!({
                "chat_id": query(url, "chat_id"),
                "text": message.text,
                // Telegram finds mentions in any text that is not preformatted.
                "entities": [{ "type": "pre", "offset": 0, "length": length }],
                "disable_notification": !message.is_alarm,
            })
        },
    },
];

impl Message {
    pub fn new(notices: &[Notice], bot: &str) -> Self {
        let lines: Vec<String> = notices.iter().map(Notice::to_string).collect();
        let sender = format!("\nFrom the {bot:.MAX_NAME$}");
        let room = MAX_CHARACTERS - sender.chars().count();
        Self {
            text: lightup_core::text::printable(&format!("{:.room$}{sender}", lines.join("\n"))),
            is_alarm: notices.iter().any(Notice::is_alarm),
        }
    }
}

impl NotifyFormat {
    /// The format that `Auto` stands for at this address. An error says what the address lacks.
    pub fn resolve(self, url: &Url) -> Result<Self, &'static str> {
        let by_address = SERVICES.iter().find(|row| (row.has_address)(url));
        match if self == Self::Auto {
            by_address.map_or(Self::Text, |row| row.format)
        } else {
            self
        } {
            Self::Telegram if query(url, "chat_id").is_none() => Err(
                "Telegram needs the chat: end the address of --notify in /sendMessage?chat_id=ID",
            ),
            format => Ok(format),
        }
    }

    /// `None` for plain text.
    pub fn json(self, message: &Message, url: &Url) -> Option<Value> {
        SERVICES.iter().find(|row| row.format == self).map(|row| (row.body)(message, url))
    }
}

fn is_at(url: &Url, domain: &str) -> bool {
    url.domain().is_some_and(|host| host == domain || host.ends_with(&format!(".{domain}")))
}

fn query(url: &Url, key: &str) -> Option<String> {
    url.query_pairs().find(|(name, _)| name == key).map(|(_, value)| value.into())
}

#[cfg(test)]
mod tests {
    use super::NotifyFormat::*;
    use super::*;

    #[test]
    fn the_address_gives_the_format_where_that_is_clear() {
        for (address, format) in [
            ("https://discord.com/api/webhooks/1/key", Ok(Discord)),
            ("https://hooks.slack.com/services/T/B/key", Ok(Slack)),
            ("https://push.example/message?token=key", Ok(Gotify)),
            ("https://api.telegram.org/bot1:key/sendMessage?chat_id=5", Ok(Telegram)),
            ("https://api.telegram.org/bot1:key/sendMessage", Err(())),
            ("https://ntfy.example/message", Ok(Text)),
            ("https://notdiscord.com/topic", Ok(Text)),
        ] {
            assert_eq!(Auto.resolve(&address.parse().unwrap()).map_err(drop), format, "{address}");
        }
    }

    #[test]
    fn the_words_of_the_site_stay_text_and_fit() {
        let words = format!("``` <!channel> @everyone {}", "😀".repeat(5000));
        let notice = Notice::Worded { text: words, is_alarm: true };
        let message = Message::new(&[notice], "schedule of daily");
        assert!(message.text.len() <= 4096 && message.text.ends_with("schedule of daily"));
        let url = "http://localhost/?chat_id=5".parse().unwrap();
        let [discord, slack, telegram] =
            [Discord, Slack, Telegram].map(|format| format.json(&message, &url).unwrap());
        let content = discord["content"].as_str().unwrap();
        assert!(content.encode_utf16().count() <= 2000 && content.matches("```").count() == 2);
        assert_eq!(discord["allowed_mentions"]["parse"], json!([]));
        assert!(slack["text"].as_str().unwrap().contains("&lt;!channel&gt;"));
        assert_eq!(telegram["entities"][0]["length"], message.text.encode_utf16().count());
        assert_eq!(telegram["chat_id"], "5");
    }
}
