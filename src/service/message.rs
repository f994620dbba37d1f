//! Notices in words, as one message for the owner.

use lightup_core::text::printable;

use super::notice::Notice;

/// A text and a link of these lengths fit in Discord's 2,000 characters. The other services take more.
const MAX_TEXT_BYTES: usize = 1780;
pub const MAX_LINK_BYTES: usize = 200;
const MAX_NAME_BYTES: usize = 200;

/// One or two notices in words, with the name of their bot.
pub struct Message {
    pub text: String,
    pub is_alarm: bool,
}

impl Message {
    pub fn new(notices: &[Notice], bot: &str) -> Self {
        let lines: Vec<String> = notices.iter().map(Notice::to_string).collect();
        let sender = format!("\nFrom the {}", shortened(bot, MAX_NAME_BYTES));
        Self {
            text: shortened(&lines.join("\n"), MAX_TEXT_BYTES - sender.len()) + &sender,
            is_alarm: notices.iter().any(Notice::is_alarm),
        }
    }
}

fn shortened(text: &str, bytes: usize) -> String {
    let text = printable(text);
    text[..text.floor_char_boundary(bytes)].into()
}
