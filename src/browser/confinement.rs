//! Browser settings that stop a web page from affecting the user's machine.
//!
//! The site carries other people's adverts and scripts. A throwaway profile does not stop them from
//! saving a file in the user's Downloads folder, playing sound or starting a mail program, and the
//! browser treats the bot's mouse clicks as a user's consent to much more. These settings turn all
//! of that off.
//!
//! The settings are sent in the WebDriver request that opens the browser, so they also apply to a
//! browser on another machine. For that reason no setting contains a file path. No setting hides or
//! blocks an advert.

use serde_json::{Value, json};

/// A script that Chrome runs in each new document. It removes the web APIs that no setting of
/// Chrome can turn off.
pub const CHROME_SCRIPT: &str = include_str!("confinement.js");

/// Command-line arguments for Chrome.
pub const CHROME_ARGUMENTS: [&str; 4] = [
    "--mute-audio",
    // The operating system produces speech, so `--mute-audio` does not silence it.
    "--disable-speech-api",
    "--deny-permission-prompts",
    "--disable-blink-features=DocumentPictureInPictureAPI,EyeDropperAPI",
];

/// The features of Chrome that open the system's own dialogs, or take over its media keys.
pub const CHROME_DISABLED_FEATURES: [&str; 3] =
    ["WebShare", "WebPayments", "HardwareMediaKeyHandling"];

/// Returns the preferences for Chrome's profile.
pub fn chrome_preferences() -> Value {
    const BLOCK_ALL_DOWNLOADS: u8 = 3;
    const BLOCK: u8 = 2;
    json!({
        "download_restrictions": BLOCK_ALL_DOWNLOADS,
        // The bubble that reports a blocked download would swallow the next click.
        "download_bubble.partial_view_enabled": false,
        "printing.enabled": false,
        "hardware.screen_capture_enabled": false,
        // Chrome opens another program for an address such as `mailto:` or `zoommtg:`, and no
        // setting turns off just that. So block every address, and then allow the web's schemes.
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

/// Returns the preferences that Chrome keeps outside its profile.
pub fn chrome_local_state() -> Value {
    json!({ "select_file_dialogs.allowed": false })
}

/// Returns the preferences for Firefox's profile.
pub fn firefox_preferences() -> Value {
    const DENY: u8 = 2;
    json!({
        // Firefox has no setting that denies downloads. With these four, Firefox starts each
        // download in the temporary folder and tries to ask where to save it. The file dialog is
        // disabled, so Firefox cancels the download.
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
