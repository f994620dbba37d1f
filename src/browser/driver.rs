//! Starts and stops a driver: the chromedriver or geckodriver process that runs a browser.
//!
//! No browser may be left running, however the bot ends. Dropping a [`Driver`] kills the driver and
//! its browser. On Unix, a small watchdog process does the same if the bot itself is killed.

use std::net::TcpListener;
use std::path::Path;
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

/// How long a starting driver may go without printing a line.
const START_TIMEOUT: Duration = Duration::from_secs(20);
/// The phrases that chromedriver and geckodriver print once they accept connections.
const LISTENING_PHRASES: [&str; 2] = ["started successfully", "Listening on"];
/// How many times the start is retried when another program has taken the chosen port.
const PORT_RETRIES: u32 = 3;
/// How many of the latest lines of output are kept.
const BUFFERED_LINES: usize = 256;
/// How many of its last lines are quoted when a browser fails without a fatal error.
const QUOTED_LINES: usize = 3;

/// A running driver process, together with the browser that it starts.
pub struct Driver {
    child: Box<dyn ChildWrapper>,
    /// The temporary folder for the browser's profile. A killed browser cannot delete its profile,
    /// so the bot deletes this folder.
    scratch: Scratch,
    /// Whether the browser should be asked to quit before it is killed. On macOS and in Ubuntu's
    /// snap packages, a killed browser leaves files outside `scratch`.
    pub needs_quit: bool,
    /// The latest lines that the driver and its browser have printed.
    lines: broadcast::Receiver<String>,
    /// The process that kills the driver if the bot dies. See `spawn_watchdog`.
    #[cfg(unix)]
    watchdog: Option<tokio::process::Child>,
}

impl Driver {
    /// Starts the driver on a free port, and returns it with its address.
    pub async fn start(installation: &Installation) -> Result<(Self, Url), BrowserError> {
        let mut started = Self::start_once(installation, Scratch::new()?).await;
        // Another program can take the port after it is chosen and before the driver binds it.
        for _ in 0..PORT_RETRIES {
            if !started.as_ref().is_err_and(is_port_taken) {
                break;
            }
            started = Self::start_once(installation, Scratch::new()?).await;
        }
        let path = installation.driver_path.clone();
        started.map_err(|cause| BrowserError::DriverFailed { path, cause })
    }

    /// Starts the driver, and waits until it prints that it is listening. If it exits or goes
    /// silent first, the error quotes its output.
    async fn start_once(
        installation: &Installation,
        scratch: Scratch,
    ) -> Result<(Self, Url), Cause> {
        // The bot chooses the port, because chromedriver does not always print the one it took.
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
        let mut driver = Self::spawn(installation, port, scratch)?;

        let mut refusal = Refusal::new("it printed nothing");
        loop {
            let line = match timeout(START_TIMEOUT, driver.lines.recv()).await {
                Ok(Ok(line)) => line,
                Ok(Err(RecvError::Lagged(_))) => continue,
                Ok(Err(RecvError::Closed)) | Err(_) => break,
            };
            if LISTENING_PHRASES.iter().any(|phrase| line.contains(phrase)) {
                return Ok((driver, format!("http://127.0.0.1:{port}/").parse()?));
            }
            // Keep the latest line as the error, unless an earlier line named a known cause.
            // geckodriver prints its usage text after the cause.
            if refusal.reason == Reason::Other {
                refusal = Refusal::new(line);
            }
        }
        driver.stop().await;
        Err(refusal.into())
    }

    /// Returns a future for the next line of output that contains `phrase`. Lines printed before
    /// this call are ignored. If no such line comes, the future never completes.
    pub fn next_line_with(&self, phrase: &'static str) -> impl Future<Output = String> + use<> {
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

    /// Returns the output that best explains why the browser did not start: its fatal error, or
    /// else its last few lines. Returns `None` if it printed nothing.
    pub fn browser_failure_output(&mut self) -> Option<String> {
        let mut lines = self.take_unread_lines();
        // A line with a tab comes from geckodriver's own log, and not from the browser.
        lines.retain(|line| !line.is_empty() && !line.contains('\t'));
        if lines.is_empty() {
            return None;
        }
        if let Some(fatal) = lines.iter().find(|line| line.contains(":FATAL:")) {
            return Some(fatal.clone());
        }
        let first_quoted = lines.len().saturating_sub(QUOTED_LINES);
        Some(lines[first_quoted..].join(" "))
    }

    /// Returns the buffered lines of output, without waiting for more.
    fn take_unread_lines(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        loop {
            match self.lines.try_recv() {
                Ok(line) => lines.push(line),
                Err(TryRecvError::Lagged(_)) => {}
                Err(TryRecvError::Empty | TryRecvError::Closed) => return lines,
            }
        }
    }

    /// Spawns the driver's process, and starts to collect its output.
    fn spawn(installation: &Installation, port: u16, scratch: Scratch) -> std::io::Result<Self> {
        // The driver gets the folder's lock file as its standard input. That keeps the folder
        // locked for as long as the driver lives, so that no other run deletes it.
        let lock = scratch.lock_handle()?;
        let mut command = CommandWrap::with_new(&installation.driver_path, |command| {
            command
                .arg(format!("--port={port}"))
                .arg(match installation.browser {
                    Browser::Chrome => "--enable-chrome-logs",
                    // The default WebSocket port is fixed, so parallel drivers would clash on it.
                    Browser::Firefox => "--websocket-port=0",
                })
                .stdin(lock)
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
            // A snap package is sandboxed, and cannot see this process's temporary folder.
            if !is_snap(&installation.driver_path) {
                redirect_temporary_files(command, scratch.path());
            }
        });

        // The driver gets its own process group. Ctrl-C then reaches only the bot, and one kill
        // ends both the driver and its browser.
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
        let (sender, lines) = broadcast::channel(BUFFERED_LINES);
        tokio::spawn(forward_lines(child.stdout().take(), sender.clone()));
        tokio::spawn(forward_lines(child.stderr().take(), sender));
        Ok(Self {
            #[cfg(unix)]
            watchdog: child.id().and_then(|group| spawn_watchdog(group, scratch.path()).ok()),
            child,
            scratch,
            needs_quit: cfg!(target_os = "macos") || is_snap(&installation.driver_path),
            lines,
        })
    }

    /// Kills the driver and its browser, waits until they are gone, and deletes the profile.
    pub async fn stop(mut self) {
        const EXIT_TIMEOUT: Duration = Duration::from_secs(2);
        const DELETE_TRIES: u32 = 10;
        const DELETE_INTERVAL: Duration = Duration::from_millis(30);

        let _ = self.child.start_kill();
        let _ = timeout(EXIT_TIMEOUT, self.child.wait()).await;
        #[cfg(unix)]
        if let Some(watchdog) = &mut self.watchdog {
            let _ = watchdog.kill().await;
        }

        let folder = self.scratch.path().to_owned();
        drop(self);
        // A dying browser can still write to its profile for a moment, so retry the deletion.
        for _ in 0..DELETE_TRIES {
            if std::fs::remove_dir_all(&folder).is_ok() || !folder.exists() {
                break;
            }
            tokio::time::sleep(DELETE_INTERVAL).await;
        }
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        let _ = self.child.start_kill();
    }
}

fn is_port_taken(error: &Cause) -> bool {
    matches!(error.downcast_ref(), Some(Refusal { reason: Reason::PortTaken, .. }))
}

/// Sets the driver's environment so that the browser keeps its temporary files in `folder`.
fn redirect_temporary_files(command: &mut tokio::process::Command, folder: &Path) {
    for variable in ["TMPDIR", "TMP", "MAC_CHROMIUM_TMPDIR"] {
        command.env(variable, folder);
    }
    // Firefox stalls for a minute if it cannot write to its home folder.
    let is_home_writable = dirs::home_dir().is_some_and(|home| tempfile::tempfile_in(home).is_ok());
    if !is_home_writable {
        command.env("HOME", folder);
    }
}

/// Starts a shell that cleans up if the bot dies, even by `kill -9`.
///
/// The shell waits for its standard input to close, which happens however the bot ends. It then
/// kills the process group `group`, and deletes the folder `scratch`.
#[cfg(unix)]
fn spawn_watchdog(group: u32, scratch: &Path) -> std::io::Result<tokio::process::Child> {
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

/// Logs each line from `pipe` and passes it to `sender`. The pipe must be read to its end, because
/// the driver would block if the pipe filled up.
async fn forward_lines(pipe: Option<impl AsyncRead + Unpin>, sender: broadcast::Sender<String>) {
    let Some(pipe) = pipe else { return };
    let mut lines = BufReader::new(pipe).split(b'\n');
    while let Ok(Some(line)) = lines.next_segment().await {
        let line = String::from_utf8_lossy(&line).trim().to_owned();
        tracing::debug!("driver: {line}");
        let _ = sender.send(line);
    }
}
