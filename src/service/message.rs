//! Turns notices into the text of one message for the user.

use lightup_core::text::printable;

use super::notice::Notice;

/// The longest text of a message. Together with the longest link, it fits in Discord's limit of
/// 2,000 characters. The other services allow more.
const MAX_TEXT_BYTES: usize = 1780;
/// The longest link to the bot's live page that may be added to a message.
pub const MAX_LINK_BYTES: usize = 200;
/// The longest name of a bot in a message's last line.
const MAX_NAME_BYTES: usize = 200;

/// A message that is ready to be sent.
pub struct Message {
    /// The text of the notices, followed by a line that names the bot.
    pub text: String,
    /// Whether the message reports trouble, and should be delivered with high priority.
    pub is_alarm: bool,
}

impl Message {
    /// Combines `notices` into one message. If they are too long they are truncated, so that the
    /// last line with `bot_name` always fits.
    pub fn new(notices: &[Notice], bot_name: &str) -> Self {
        let lines: Vec<String> = notices.iter().map(Notice::to_string).collect();
        let signature = format!("\nFrom the {}", printable_prefix(bot_name, MAX_NAME_BYTES));
        let body = printable_prefix(&lines.join("\n"), MAX_TEXT_BYTES - signature.len());
        Self { text: body + &signature, is_alarm: notices.iter().any(Notice::is_alarm) }
    }
}

/// Replaces the control characters in `text`, and truncates it to at most `max_bytes`.
fn printable_prefix(text: &str, max_bytes: usize) -> String {
    let text = printable(text);
    text[..text.floor_char_boundary(max_bytes)].into()
}
