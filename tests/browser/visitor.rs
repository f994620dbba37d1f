//! A browser that a test uses as a person would.

use serde_json::{Value, json};

use crate::harness::RemoteDriver;

/// WebDriver's codes of some keys.
pub const TAB: &str = "\u{e004}";
pub const ENTER: &str = "\u{e007}";
pub const ESCAPE: &str = "\u{e00c}";
pub const PAGE_UP: &str = "\u{e00e}";
pub const PAGE_DOWN: &str = "\u{e00f}";
pub const END: &str = "\u{e010}";
pub const HOME: &str = "\u{e011}";
pub const LEFT: &str = "\u{e012}";
pub const RIGHT: &str = "\u{e014}";

pub struct Visitor {
    driver: RemoteDriver,
    session: String,
}

impl Visitor {
    pub fn open(browser: &str, address: &str) -> Self {
        let driver = RemoteDriver::of_browser(browser, |_| {});
        let wanted = json!({ "capabilities": { "alwaysMatch": {
            "goog:chromeOptions": { "args": ["--headless", "--no-sandbox", "--window-size=1024,768"] },
            "moz:firefoxOptions": { "args": ["-headless"] },
        }}});
        let session = driver.ask("POST", "/session", &wanted)["sessionId"].take();
        let visitor = Self { driver, session: format!("/session/{}", session.as_str().unwrap()) };
        visitor.go(address);
        visitor
    }

    /// Looks over the shoulder of a bot that plays through this chromedriver.
    pub fn join(driver: RemoteDriver) -> Self {
        Self { session: driver.sessions().remove(0), driver }
    }

    pub fn post(&self, path: &str, body: Value) -> Value {
        self.driver.ask("POST", &format!("{}/{path}", self.session), &body)
    }

    pub fn go(&self, address: &str) {
        self.post("url", json!({ "url": address }));
    }

    /// Runs a script, which has `find` for `querySelector`, and `shown` for the same in the player.
    pub fn run(&self, script: &str) -> Value {
        let script = format!(
            "const find = (part) => document.querySelector(part);
             const player = find('#host, [data-lightup-bot]')?.shadowRoot;
             const shown = (part) => player?.querySelector(`section:not([hidden]) ${{part}}, footer ${{part}}`);
             {script}"
        );
        self.post("execute/sync", json!({ "script": script, "args": [] }))
    }

    pub fn text(&self, part: &str) -> String {
        self.run(&format!("return find('{part}')?.innerText")).as_str().unwrap_or_default().into()
    }

    /// The text of a part of the player.
    pub fn shown(&self, part: &str) -> String {
        let text = self.run(&format!("return shown('{part}')?.textContent"));
        text.as_str().unwrap_or_default().into()
    }

    pub fn keys(&self, keys: &str) {
        let stroke = |key| ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key }));
        let actions: Vec<Value> = keys.chars().flat_map(stroke).collect();
        let keyboard = json!({ "type": "key", "id": "keyboard", "actions": actions });
        assert_eq!(self.post("actions", json!({ "actions": [keyboard] })), Value::Null);
    }

    /// Presses the middle of an element, with the `mouse` or by `touch`.
    pub fn press(&self, script: &str, pointer: &str, button: u8) {
        self.drag(script, pointer, button, None);
    }

    /// Presses an element, and lets go so many pixels to the right and down.
    pub fn drag(&self, script: &str, pointer: &str, button: u8, by: Option<(i32, i32)>) {
        let element = self.run(&format!("const it = {script}; it.scrollIntoView({{ block: 'center', inline: 'center' }}); return it"));
        let mut actions = vec![
            json!({ "type": "pointerMove", "origin": element, "x": 0, "y": 0 }),
            json!({ "type": "pointerDown", "button": button }),
        ];
        actions.extend(by.map(|(x, y)| json!({ "type": "pointerMove", "origin": "pointer", "x": x, "y": y, "duration": 100 })));
        actions.push(json!({ "type": "pointerUp", "button": button }));
        let source = json!({ "type": "pointer", "id": pointer, "parameters": { "pointerType": pointer }, "actions": actions });
        assert_eq!(self.post("actions", json!({ "actions": [source] })), Value::Null, "{script}");
    }

    /// Makes Chrome's viewport that of a phone with a touch screen.
    pub fn be_a_phone(&self, width: u32, height: u32) {
        let screen =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": true });
        for (cmd, params) in [
            ("Emulation.setDeviceMetricsOverride", screen),
            ("Emulation.setTouchEmulationEnabled", json!({ "enabled": true })),
        ] {
            self.post("goog/cdp/execute", json!({ "cmd": cmd, "params": params }));
        }
    }
}
