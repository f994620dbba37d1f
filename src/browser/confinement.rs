//! The settings that keep a page inside its browser.
//!
//! The site carries other people's adverts and scripts. A throwaway profile does not stop them from
//! saving a file in the user's Downloads folder, playing sound or starting a mail program, and the
//! bot's real presses count as a user's consent to much more. All of that is turned off here.
//!
//! The settings travel in the request for a session, so they hold for a driver on another machine
//! too. For that reason none of them names a path. None of them hides or blocks an advert.

use serde_json::{Value, json};

/// Chrome runs this in each new document, for the requests that it has no setting against.
pub const CHROME_SCRIPT: &str = include_str!("confinement.js");

pub const CHROME_ARGUMENTS: [&str; 4] = [
    "--mute-audio",
    // Speech goes through the system's own voice, which is not muted with the browser.
    "--disable-speech-api",
    "--deny-permission-prompts",
    "--disable-blink-features=DocumentPictureInPictureAPI,EyeDropperAPI",
];

/// The features of Chrome that open the system's own dialogs, or take over its media keys.
pub const CHROME_DISABLED_FEATURES: [&str; 3] =
    ["WebShare", "WebPayments", "HardwareMediaKeyHandling"];

/// The preferences of Chrome's profile.
pub fn chrome_preferences() -> Value {
    const BLOCK_ALL_DOWNLOADS: u8 = 3;
    const BLOCK: u8 = 2;
    json!({
        "download_restrictions": BLOCK_ALL_DOWNLOADS,
        // The bubble that reports a blocked download would take the next press.
        "download_bubble.partial_view_enabled": false,
        "printing.enabled": false,
        "hardware.screen_capture_enabled": false,
        // Chrome hands an address such as `mailto:` or `zoommtg:` to another program, and has no
        // setting against just that. So every address is blocked, and the web's own are allowed.
        "policy.url_blocklist": ["*"],
        "policy.url_allowlist": ["http://*", "https://*", "data:*", "blob:*", "about:*"],
        "profile.default_content_setting_values": {
            "geolocation": BLOCK,
            "notifications": BLOCK,
            "media_stream_camera": BLOCK,
            "media_stream_mic": BLOCK,
            "file_system_read_guard": BLOCK,
            "file_system_write_guard": BLOCK,
            "usb_guard": BLOCK,
            "serial_guard": BLOCK,
            "hid_guard": BLOCK,
            "bluetooth_guard": BLOCK,
        },
    })
}

/// The preferences that Chrome keeps outside its profile.
pub fn chrome_local_state() -> Value {
    json!({ "select_file_dialogs.allowed": false })
}

pub fn firefox_preferences() -> Value {
    const DENY: u8 = 2;
    json!({
        // Firefox has no setting that denies downloads. With these four, a download begins in the
        // temporary folder and asks where to go. The dialog cannot open, so Firefox cancels it.
        "browser.download.start_downloads_in_tmp_dir": true,
        "browser.download.useDownloadDir": false,
        "browser.download.force_save_internally_handled_attachments": true,
        "widget.disable_file_pickers": true,

        "media.volume_scale": "0.0",
        "media.webspeech.synth.enabled": false,
        "media.hardwaremediakeys.enabled": false,

        "network.protocol-handler.external-default": false,
        "network.protocol-handler.external.mailto": false,

        "print.enabled": false,
        "dom.allow_cut_copy": false,
        "full-screen-api.enabled": false,
        "dom.pointer-lock.enabled": false,
        "dom.documentpip.enabled": false,
        "media.getdisplaymedia.enabled": false,
        "dom.webshare.enabled": false,
        "dom.webserial.enabled": false,
        "dom.webmidi.enabled": false,
        "security.webauth.webauthn": false,
        "xpinstall.enabled": false,

        "permissions.default.geo": DENY,
        "permissions.default.desktop-notification": DENY,
        "permissions.default.camera": DENY,
        "permissions.default.microphone": DENY,
        "permissions.default.xr": DENY,
        "permissions.default.persistent-storage": DENY,
        "permissions.default.local-network": DENY,
        "permissions.default.loopback-network": DENY,
    })
}
