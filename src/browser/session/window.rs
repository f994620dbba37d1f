//! The commands of a browser [`Session`] that manage its window and its tabs.

use serde::Deserialize;
use serde_json::json;

use super::Session;
use crate::browser::{Browser, BrowserError, BrowserOptions, WindowSize};

/// The part of the screen that the desktop's panels leave free, and the size of the window's frame.
/// All values are in CSS pixels.
#[derive(Deserialize)]
struct Screen {
    left: u32,
    top: u32,
    width: u32,
    height: u32,
    /// How much wider the window is than the page in it.
    frame_width: u32,
    /// How much taller the window is than the page in it.
    frame_height: u32,
}

/// A script that returns a [`Screen`].
const MEASURE_SCREEN: &str = "
    const pixels = (length) => Math.max(0, Math.floor(length));
    return {
        left: pixels(screen.availLeft),
        top: pixels(screen.availTop),
        width: pixels(screen.availWidth),
        height: pixels(screen.availHeight),
        frame_width: pixels(outerWidth - innerWidth),
        frame_height: pixels(outerHeight - innerHeight),
    };";

/// A script that pushes all earlier pages out of a Firefox tab's history. Firefox keeps only 50
/// entries, so the script adds 50 entries for the current page.
const FLOOD_HISTORY: &str = "
    if (history.length === 1 || window.lightupHasNoHistory) return;
    for (let entry = 0; entry < 50; entry++) history.pushState(history.state, '');
    window.lightupHasNoHistory = true;";

impl Session {
    /// Gives the window the size that `options` ask for. A visible window is kept within the
    /// screen.
    pub(super) async fn resize(&self, options: &BrowserOptions) -> Result<(), BrowserError> {
        let screen: Screen = self.run(MEASURE_SCREEN, vec![]).await?;
        let (width, height) = match options.window {
            // Nobody sees a headless window's frame, so the page itself gets the requested size.
            WindowSize::Pixels(width, height) if options.headless => {
                (width + screen.frame_width, height + screen.frame_height)
            }
            WindowSize::Pixels(width, height) => {
                (width.min(screen.width), height.min(screen.height))
            }
            WindowSize::Screen => (screen.width, screen.height),
        };
        let sizing = self.client.set_window_rect(screen.left, screen.top, width, height);
        self.command("sizing its window", sizing).await?;

        if options.window == WindowSize::Screen && self.has_window {
            self.enter_full_screen().await?;
        }
        Ok(())
    }

    async fn enter_full_screen(&self) -> Result<(), BrowserError> {
        let doing = "going to full screen";
        if self.browser() == Browser::Firefox {
            return self.command(doing, self.client.fullscreen_window()).await;
        }
        // After WebDriver's standard command, Chrome would leave full screen at the next page load.
        // After this DevTools command it stays.
        let window = self.devtools(doing, "Browser.getWindowForTarget", json!({})).await?;
        let bounds =
            json!({ "windowId": window["windowId"], "bounds": { "windowState": "fullscreen" } });
        self.devtools(doing, "Browser.setWindowBounds", bounds).await?;
        Ok(())
    }

    /// Makes Chrome keep rendering the tab while another tab hides it or the window is minimised.
    ///
    /// Each pointer move waits for a frame, so clicks would hang in a tab that is not rendered.
    /// Firefox does not have this problem.
    pub(super) async fn keep_rendering(&self) -> Result<(), BrowserError> {
        if self.browser() == Browser::Firefox {
            return Ok(());
        }
        let doing = "keeping its tab awake";
        let enabled = json!({ "enabled": true });
        self.devtools(doing, "Emulation.setFocusEmulationEnabled", enabled).await?;

        // Chrome always renders a tab that has a screencast. Nothing reads this screencast, and it
        // slows the page, so it is kept tiny.
        let tiny = json!({ "maxWidth": 16, "maxHeight": 16 });
        self.devtools(doing, "Page.startScreencast", tiny).await?;
        Ok(())
    }

    /// Prepares the tab for clicks with the real pointer.
    ///
    /// This also clears the tab's history. Otherwise a page's script could go back in the middle of
    /// a click, and the click would land on the previous page.
    pub async fn prepare_for_pointer(&self) -> Result<(), BrowserError> {
        let kept_rendering = self.keep_rendering().await;
        let cleared_history = self.clear_history().await;
        match kept_rendering.and(cleared_history) {
            // A command fails if the page is navigating. The caller sees that when it next reads
            // the page, so it is not an error here.
            Err(error) if error.is_command() => Ok(()),
            result => result,
        }
    }

    /// Removes all earlier pages from the tab's history.
    async fn clear_history(&self) -> Result<(), BrowserError> {
        if self.browser() == Browser::Firefox {
            // Firefox has no command for this.
            return self.run(FLOOD_HISTORY, Vec::new()).await;
        }
        self.devtools("clearing its history", "Page.resetNavigationHistory", json!({})).await?;
        Ok(())
    }

    /// Closes the tabs and windows that the page has opened, so that they do not pile up.
    pub async fn close_other_tabs(&self) -> Result<(), BrowserError> {
        let closing = async {
            let tabs = self.client.windows().await?;
            if tabs.len() <= 1 {
                return Ok(());
            }
            let own_tab = self.client.window().await?;
            for tab in tabs.into_iter().filter(|tab| *tab != own_tab) {
                // Errors are ignored, because the tab may have closed itself in the meantime.
                if self.client.switch_to_window(tab).await.is_ok() {
                    let _ = self.client.close_window().await;
                }
            }
            self.client.switch_to_window(own_tab).await
        };
        self.command("closing a tab that the page opened", closing).await
    }
}
