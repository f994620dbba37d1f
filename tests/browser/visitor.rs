//! A browser that a test drives over WebDriver, to look at a page and use it as a person would.
//!
//! Some pages have a *player*, the widget that shows the lesson about the solver. The player is
//! inside a shadow root, so ordinary selectors do not reach its elements.

use serde_json::{Value, json};

use crate::harness::RemoteDriver;

// These are the characters by which WebDriver identifies special keys.
pub const TAB: &str = "\u{e004}";
pub const ENTER: &str = "\u{e007}";
pub const ESCAPE: &str = "\u{e00c}";
pub const PAGE_UP: &str = "\u{e00e}";
pub const PAGE_DOWN: &str = "\u{e00f}";
pub const END: &str = "\u{e010}";
pub const HOME: &str = "\u{e011}";
pub const LEFT: &str = "\u{e012}";
pub const RIGHT: &str = "\u{e014}";

/// What a visitor presses the page with.
#[derive(Clone, Copy)]
pub enum Pointer {
    LeftButton,
    RightButton,
    Finger,
}

/// One browser session, and the driver that controls it.
pub struct Visitor {
    driver: RemoteDriver,
    /// The session's path on the driver, which is `/session/ID`.
    session: String,
}

impl Visitor {
    /// Starts a headless browser, `chrome` or `firefox`, and opens `address` in it.
    pub fn open(browser: &str, address: &str) -> Self {
        let driver = RemoteDriver::of_browser(browser, |_| {});
        let request = json!({ "capabilities": { "alwaysMatch": {
            "goog:chromeOptions": { "args": ["--headless", "--no-sandbox", "--window-size=1024,768"] },
            "moz:firefoxOptions": { "args": ["-headless"] },
        }}});
        let response = driver.ask("POST", "/session", &request);
        let session = format!("/session/{}", response["sessionId"].as_str().unwrap());

        let visitor = Self { driver, session };
        visitor.go(address);
        visitor
    }

    /// Attaches to the session that a bot has opened on this chromedriver, to inspect the bot's
    /// page.
    pub fn join(driver: RemoteDriver) -> Self {
        Self { session: driver.sessions().remove(0), driver }
    }

    /// Sends a WebDriver command such as `refresh` to the session, and returns its result.
    pub fn post(&self, command: &str, body: Value) -> Value {
        self.driver.ask("POST", &format!("{}/{command}", self.session), &body)
    }

    /// Navigates to `address`.
    pub fn go(&self, address: &str) {
        self.post("url", json!({ "url": address }));
    }

    /// Runs JavaScript in the page, and returns the script's return value. The script can use:
    ///
    /// - `find(selector)`, which finds an element of the page;
    /// - `player`, which is the player's shadow root;
    /// - `shown(selector)`, which finds an element in the player's visible section or its footer.
    pub fn run(&self, script: &str) -> Value {
        let script = format!(
            "const find = (selector) => document.querySelector(selector);
             const player = find('#host, [data-lightup-bot]')?.shadowRoot;
             const shown = (selector) =>
               player?.querySelector(`section:not([hidden]) ${{selector}}, footer ${{selector}}`);
             {script}"
        );
        self.post("execute/sync", json!({ "script": script, "args": [] }))
    }

    /// Returns the text of the page's element that matches `selector`, or an empty string if none
    /// does.
    pub fn text(&self, selector: &str) -> String {
        let text = self.run(&format!("return find('{selector}')?.innerText"));
        text.as_str().unwrap_or_default().into()
    }

    /// Returns the text of the player's visible element that matches `selector`, or an empty string
    /// if none does.
    pub fn shown(&self, selector: &str) -> String {
        let text = self.run(&format!("return shown('{selector}')?.textContent"));
        text.as_str().unwrap_or_default().into()
    }

    /// Presses and releases one key for each character of `keys`.
    pub fn keys(&self, keys: &str) {
        let mut actions = Vec::new();
        for key in keys.chars() {
            actions.push(json!({ "type": "keyDown", "value": key }));
            actions.push(json!({ "type": "keyUp", "value": key }));
        }
        let keyboard = json!({ "type": "key", "id": "keyboard", "actions": actions });
        assert_eq!(self.post("actions", json!({ "actions": [keyboard] })), Value::Null);
    }

    /// Clicks or taps the middle of `element`, which is a JavaScript expression such as
    /// `find('#theme')`.
    pub fn press(&self, element: &str, pointer: Pointer) {
        self.press_and_release(element, pointer, Vec::new());
    }

    /// Presses the middle of `element`, and moves the pointer by `right` and `down` pixels before
    /// releasing it.
    pub fn drag(&self, element: &str, pointer: Pointer, right: i32, down: i32) {
        let movement = json!({
            "type": "pointerMove", "origin": "pointer", "x": right, "y": down, "duration": 100,
        });
        self.press_and_release(element, pointer, vec![movement]);
    }

    /// Presses the middle of `element`, performs the WebDriver actions of `while_pressed`, and
    /// releases the pointer.
    fn press_and_release(&self, element: &str, pointer: Pointer, while_pressed: Vec<Value>) {
        // WebDriver numbers the left button 0 and the right button 2. A finger counts as button 0.
        let (pointer_type, button) = match pointer {
            Pointer::LeftButton => ("mouse", 0),
            Pointer::RightButton => ("mouse", 2),
            Pointer::Finger => ("touch", 0),
        };
        let target = self.run(&format!(
            "const target = {element};
             target.scrollIntoView({{ block: 'center', inline: 'center' }});
             return target"
        ));

        let mut actions = vec![
            json!({ "type": "pointerMove", "origin": target, "x": 0, "y": 0 }),
            json!({ "type": "pointerDown", "button": button }),
        ];
        actions.extend(while_pressed);
        actions.push(json!({ "type": "pointerUp", "button": button }));

        let device = json!({
            "type": "pointer",
            "id": pointer_type,
            "parameters": { "pointerType": pointer_type },
            "actions": actions,
        });
        assert_eq!(self.post("actions", json!({ "actions": [device] })), Value::Null, "{element}");
    }

    /// Makes Chrome emulate a phone with a touch screen of this size in pixels.
    pub fn be_a_phone(&self, width: u32, height: u32) {
        let screen =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": true });
        self.send_to_devtools("Emulation.setDeviceMetricsOverride", screen);
        self.send_to_devtools("Emulation.setTouchEmulationEnabled", json!({ "enabled": true }));
    }

    /// Sends a command of the Chrome DevTools Protocol.
    fn send_to_devtools(&self, command: &str, parameters: Value) {
        self.post("goog/cdp/execute", json!({ "cmd": command, "params": parameters }));
    }
}
