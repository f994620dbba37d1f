//! A driver process as an owned value: dropping it ends the driver and its browser.

use std::net::TcpListener;
use std::process::Stdio;
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader};
use tokio::sync::broadcast::error::{RecvError, TryRecvError};
use tokio::sync::broadcast::{self};
use tokio::time::timeout;
use url::Url;

use super::error::{BrowserError, Cause};
use super::find::is_snap;
use super::refusal::{Reason, Refusal};
use super::scratch::Scratch;
use super::{Browser, Installation};

const START_DEADLINE: Duration = Duration::from_secs(20);
// What chromedriver and geckodriver print.
const LISTENING: [&str; 2] = ["started successfully", "Listening on"];

pub struct Driver {
    child: Box<dyn ChildWrapper>,
    /// Holds the browser's profile, which a killed browser would leave behind.
    scratch: Scratch,
    /// Whether a killed browser would leave files elsewhere too, as under snap and on macOS.
    pub needs_quit: bool,
    /// The latest lines that the driver and its browser have printed.
    lines: broadcast::Receiver<String>,
    #[cfg(unix)]
    watchdog: Option<tokio::process::Child>,
}

impl Driver {
    /// Starts the driver on a free port, and returns it with its address.
    pub async fn start(installation: &Installation) -> Result<(Self, Url), BrowserError> {
        let mut started = Self::start_once(installation, Scratch::new()?).await;
        // Another program can take the port between the choice and the driver's start.
        let is_taken = |error: &Cause| {
            matches!(error.downcast_ref(), Some(Refusal { reason: Reason::PortTaken, .. }))
        };
        for _ in 0..3 {
            if started.as_ref().is_err_and(is_taken) {
                started = Self::start_once(installation, Scratch::new()?).await;
            }
        }
        let path = installation.driver_path.clone();
        started.map_err(|cause| BrowserError::DriverFailed { path, cause })
    }

    /// The port is chosen here, because chromedriver does not always say which one it took.
    async fn start_once(
        installation: &Installation,
        scratch: Scratch,
    ) -> Result<(Self, Url), Cause> {
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
        let mut driver = Self::spawn(installation, port, scratch)?;
        let mut refusal = Refusal::new("it printed nothing");
        loop {
            match timeout(START_DEADLINE, driver.lines.recv()).await {
                Ok(Ok(line)) if LISTENING.iter().any(|sign| line.contains(sign)) => {
                    return Ok((driver, format!("http://127.0.0.1:{port}/").parse()?));
                }
                // geckodriver prints its usage after the cause.
                Ok(Ok(line)) if refusal.reason == Reason::Other => refusal = Refusal::new(line),
                Ok(Ok(_) | Err(RecvError::Lagged(_))) => {}
                _ => break,
            }
        }
        driver.stop().await;
        Err(refusal.into())
    }

    /// Waits until the driver or its browser prints a line with `phrase`, from now on.
    pub fn line_with(&self, phrase: &'static str) -> impl Future<Output = String> + use<> {
        let mut lines = self.lines.resubscribe();
        async move {
            loop {
                match lines.recv().await {
                    Ok(line) if line.contains(phrase) => return line,
                    Ok(_) | Err(RecvError::Lagged(_)) => {}
                    Err(RecvError::Closed) => return std::future::pending().await,
                }
            }
        }
    }

    /// What a browser that did not start has printed: its fatal error, or else its last lines.
    pub fn browsers_words(&mut self) -> Option<String> {
        let lines = std::iter::repeat_with(|| self.lines.try_recv());
        let lines = lines.take_while(|line| matches!(line, Ok(_) | Err(TryRecvError::Lagged(_))));
        // The lines of geckodriver's own log have tabs.
        let lines: Vec<String> =
            lines.flatten().filter(|line| !line.is_empty() && !line.contains('\t')).collect();
        let fatal = lines.iter().find(|line| line.contains(":FATAL:")).cloned();
        let last_lines = lines[lines.len().saturating_sub(3)..].join(" ");
        fatal.or(Some(last_lines)).filter(|words| !words.is_empty())
    }

    fn spawn(installation: &Installation, port: u16, scratch: Scratch) -> std::io::Result<Self> {
        // So the folder stays in use for as long as the driver lives.
        let lock = scratch.lock()?;
        let mut command = CommandWrap::with_new(&installation.driver_path, |command| {
            command
                .arg(format!("--port={port}"))
                .arg(match installation.browser {
                    Browser::Chrome => "--enable-chrome-logs",
                    // Its fixed default would clash between jobs.
                    Browser::Firefox => "--websocket-port=0",
                })
                .stdin(lock)
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
            // A snap cannot see this process's temporary folder.
            if !is_snap(&installation.driver_path) {
                command.envs(
                    ["TMPDIR", "TMP", "MAC_CHROMIUM_TMPDIR"].map(|name| (name, scratch.path())),
                );
                // Firefox stalls for a minute on a home that it cannot write to.
                if dirs::home_dir().is_none_or(|home| tempfile::tempfile_in(home).is_err()) {
                    command.env("HOME", scratch.path());
                }
            }
        });
        // In a group of its own, Ctrl-C does not reach it, and one kill reaches the browser too.
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        {
            use process_wrap::tokio::{CreationFlags, JobObject, KillOnDrop};
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            let mut flags = CreationFlags(Default::default());
            flags.0.0 = CREATE_NEW_PROCESS_GROUP;
            command.wrap(flags).wrap(KillOnDrop).wrap(JobObject);
        }
        let mut child = command.spawn()?;
        let (sender, lines) = broadcast::channel(256);
        tokio::spawn(drain(child.stdout().take(), sender.clone()));
        tokio::spawn(drain(child.stderr().take(), sender));
        Ok(Self {
            #[cfg(unix)]
            watchdog: child.id().and_then(|group| watchdog(group, scratch.path()).ok()),
            child,
            scratch,
            needs_quit: cfg!(target_os = "macos") || is_snap(&installation.driver_path),
            lines,
        })
    }

    /// Ends the driver and its browser, and waits until they are gone.
    pub async fn stop(mut self) {
        let _ = self.child.start_kill();
        let _ = timeout(Duration::from_secs(2), self.child.wait()).await;
        #[cfg(unix)]
        if let Some(watchdog) = &mut self.watchdog {
            let _ = watchdog.kill().await;
        }
        let folder = self.scratch.path().to_owned();
        drop(self);
        // A dying browser can still write to its profile for a moment.
        for _ in 0..10 {
            if std::fs::remove_dir_all(&folder).is_ok() || !folder.exists() {
                break;
            }
            tokio::time::sleep(Duration::from_millis(30)).await;
        }
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        let _ = self.child.start_kill();
    }
}

/// A shell that waits for its standard input to close, and then ends `group`. The system closes
/// that pipe however this process dies, so even `kill -9` leaves no browser behind.
#[cfg(unix)]
fn watchdog(group: u32, scratch: &std::path::Path) -> std::io::Result<tokio::process::Child> {
    tokio::process::Command::new("/bin/sh")
        .args(["-c", r#"read -r _; kill -s KILL -- "-$1"; sleep 1; rm -rf -- "$2""#, "watchdog"])
        .arg(group.to_string())
        .arg(scratch)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()
}

/// Reads a pipe to its end, since a driver blocks on a full one.
async fn drain(pipe: Option<impl AsyncRead + Unpin>, sender: broadcast::Sender<String>) {
    let Some(mut lines) = pipe.map(|pipe| BufReader::new(pipe).split(b'\n')) else { return };
    while let Ok(Some(line)) = lines.next_segment().await {
        let line = String::from_utf8_lossy(&line).trim().to_owned();
        tracing::debug!("driver: {line}");
        let _ = sender.send(line);
    }
}
