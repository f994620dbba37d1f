//! The address that takes the owner's messages, and the form in which its service wants them.
//!
//! A message may hold the site's words, so each form turns off markup, mentions and previews of links.

use reqwest::header::CONTENT_TYPE;
use reqwest::{Client, RequestBuilder};
use serde_json::{Value, json};
use strum::{Display, EnumMessage, VariantArray};
use url::Url;

use super::message::Message;

const TITLE: &str = "lightup-bot";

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

pub struct Channel {
    pub url: Url,
    /// It is never `Auto`.
    pub format: NotifyFormat,
    /// The live page, to which each message links.
    page: Option<Url>,
}

/// A service that takes JSON.
struct JsonService {
    format: NotifyFormat,
    has_address: fn(&Url) -> bool,
    body: fn(&Channel, &Message) -> Value,
}

const SERVICES: [JsonService; 4] = [
    JsonService {
        format: NotifyFormat::Slack,
        has_address: |url| is_at(url, "hooks.slack.com"),
        body: Channel::slack_body,
    },
    JsonService {
        format: NotifyFormat::Discord,
        has_address: is_at_discord,
        body: Channel::discord_body,
    },
    JsonService {
        format: NotifyFormat::Gotify,
        has_address: |url| url.path().ends_with("/message") && query(url, "token").is_some(),
        body: Channel::gotify_body,
    },
    JsonService {
        format: NotifyFormat::Telegram,
        has_address: |url| is_at(url, "api.telegram.org") || url.path().ends_with("/sendMessage"),
        body: Channel::telegram_body,
    },
];

impl Channel {
    /// An error says what the address lacks.
    pub fn new(
        mut url: Url,
        mut format: NotifyFormat,
        page: Option<Url>,
    ) -> Result<Self, &'static str> {
        // Discord's address for Slack's format cannot turn off mentions or markup. The same webhook
        // takes Discord's own format at the address without that ending.
        let path = url.path().trim_end_matches('/').to_owned();
        if let Some(own_path) = path.strip_suffix("/slack")
            && is_at_discord(&url)
        {
            url.set_path(own_path);
            format = NotifyFormat::Discord;
        }
        if format == NotifyFormat::Auto {
            let service = SERVICES.iter().find(|service| (service.has_address)(&url));
            format = service.map_or(NotifyFormat::Text, |service| service.format);
        }
        if format == NotifyFormat::Discord {
            // Otherwise Discord answers before it has saved the message.
            url.query_pairs_mut().append_pair("wait", "true");
        }
        if format == NotifyFormat::Telegram && query(&url, "chat_id").is_none() {
            return Err(
                "Telegram needs the chat: end the address of --notify in /sendMessage?chat_id=ID",
            );
        }
        Ok(Self { url, format, page })
    }

    /// The request that delivers `message` at `url`, which is this channel's or where that has moved.
    pub fn request(&self, client: &Client, url: Url, message: &Message) -> RequestBuilder {
        let request = client.post(url);
        if let Some(service) = SERVICES.iter().find(|service| service.format == self.format) {
            let json = (service.body)(self, message).to_string();
            return request.header(CONTENT_TYPE, "application/json").body(json);
        }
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

    fn with_link(&self, text: &str) -> String {
        match &self.page {
            Some(page) => format!("{text}\n{page}"),
            None => text.into(),
        }
    }

    fn slack_body(&self, message: &Message) -> Value {
        // Other services take Slack's format too, and ring for a plain `@everyone` or `@channel`. A
        // space of no width after the `@` prevents that.
        let text = self.with_link(&message.text.replace('@', "@\u{200b}"));
        let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        json!({ "text": text, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false })
    }

    fn discord_body(&self, message: &Message) -> Value {
        const NO_PREVIEWS: u32 = 1 << 2;
        const SILENT: u32 = 1 << 12;
        let block = format!("```\n{}\n```", message.text.replace('`', "'"));
        json!({
            "content": self.with_link(&block),
            "allowed_mentions": { "parse": [] },
            "flags": if message.is_alarm { NO_PREVIEWS } else { NO_PREVIEWS | SILENT },
        })
    }

    fn gotify_body(&self, message: &Message) -> Value {
        let mut body = json!({
            "title": TITLE,
            "message": self.with_link(&message.text),
            "priority": if message.is_alarm { 8 } else { 3 },
        });
        if let Some(page) = &self.page {
            body["extras"] =
                json!({ "client::notification": { "click": { "url": page.as_str() } } });
        }
        body
    }

    fn telegram_body(&self, message: &Message) -> Value {
        let length = message.text.encode_utf16().count();
        json!({
            "chat_id": query(&self.url, "chat_id"),
            "text": self.with_link(&message.text),
            // Telegram finds mentions and links in any text that is not preformatted.
            "entities": [{ "type": "pre", "offset": 0, "length": length }],
            "link_preview_options": { "is_disabled": true },
            "disable_notification": !message.is_alarm,
        })
    }
}

fn is_at_discord(url: &Url) -> bool {
    is_at(url, "discord.com") || is_at(url, "discordapp.com")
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
    use crate::service::{MAX_LINK_BYTES, Notice};

    #[test]
    fn the_address_gives_the_format_where_that_is_clear() {
        for (address, format) in [
            ("https://discord.com/api/webhooks/1/key", Some(Discord)),
            ("https://hooks.slack.com/services/T/B/key", Some(Slack)),
            ("https://push.example/message?token=key", Some(Gotify)),
            ("https://api.telegram.org/bot1:key/sendMessage?chat_id=5", Some(Telegram)),
            ("https://api.telegram.org/bot1:key/sendMessage", None),
            ("https://ntfy.example/message", Some(Text)),
            ("https://notdiscord.com/slack", Some(Text)),
        ] {
            let channel = Channel::new(address.parse().unwrap(), Auto, None);
            assert_eq!(channel.ok().map(|channel| channel.format), format, "{address}");
        }
    }

    #[test]
    fn discords_address_for_slack_gets_discords_own_format() {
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

    #[test]
    fn the_words_of_the_site_stay_text_and_fit_with_the_link() {
        let words = format!("``` <!channel> @everyone 😀 {}", "x".repeat(5000));
        let notice = Notice::Worded { text: words, is_alarm: true };
        let message = Message::new(&[notice], "schedule of daily");
        assert!(message.text.ends_with("schedule of daily"));
        let page = format!("{:x<MAX_LINK_BYTES$}", "https://home.example/");
        let url = "http://localhost/?chat_id=5".parse().unwrap();
        let channel = Channel::new(url, Text, page.parse().ok()).unwrap();

        let discord = channel.discord_body(&message);
        let content = discord["content"].as_str().unwrap();
        assert!(content.encode_utf16().count() <= 2000);
        assert_eq!(content.matches("```").count(), 2);
        assert!(content.ends_with(&format!("```\n{page}")));
        assert_eq!(discord["allowed_mentions"]["parse"], json!([]));

        let slack = channel.slack_body(&message);
        let text = slack["text"].as_str().unwrap();
        assert!(text.contains("&lt;!channel&gt;") && !text.contains("@everyone"));
        assert!(text.ends_with(&page));

        let telegram = channel.telegram_body(&message);
        assert_eq!(telegram["text"], format!("{}\n{page}", message.text));
        assert_eq!(telegram["entities"][0]["length"], message.text.encode_utf16().count());
        assert_eq!(telegram["chat_id"], "5");

        let gotify = channel.gotify_body(&message);
        assert_eq!(gotify["extras"]["client::notification"]["click"]["url"], page);
    }
}
