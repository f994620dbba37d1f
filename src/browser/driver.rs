//! A driver process as an owned value: dropping it ends the driver and its browser.

use std::net::TcpListener;
use std::process::Stdio;
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader};
use tokio::sync::mpsc;
use tokio::time::timeout;
use url::Url;

use super::error::{BrowserError, Cause};
use super::find::Installation;

const START_DEADLINE: Duration = Duration::from_secs(20);
// What chromedriver and geckodriver print.
const LISTENING: [&str; 2] = ["started successfully", "Listening on"];
const PORT_TAKEN: [&str; 2] = ["port not available", "in use"];

pub struct Driver {
    child: Box<dyn ChildWrapper>,
    /// Holds the browser's profile, which a killed browser would leave behind.
    scratch: TempDir,
    #[cfg(unix)]
    watchdog: Option<tokio::process::Child>,
}

impl Driver {
    /// Starts the driver on a free port, and returns it with its address.
    pub async fn start(installation: &Installation) -> Result<(Self, Url), BrowserError> {
        let mut started = Self::start_once(installation).await;
        // Another program can take the port between the choice and the driver's start.
        let is_taken = |error: &Cause| PORT_TAKEN.iter().any(|it| error.to_string().contains(it));
        for _ in 0..3 {
            if started.as_ref().is_err_and(is_taken) {
                started = Self::start_once(installation).await;
            }
        }
        let path = installation.driver_path.clone();
        started.map_err(|source| BrowserError::DriverFailed { path, source })
    }

    /// The port is chosen here, because chromedriver does not always say which one it took.
    async fn start_once(installation: &Installation) -> Result<(Self, Url), Cause> {
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
        let mut driver = Self::spawn(installation, port)?;
        let (sender, mut lines) = mpsc::unbounded_channel();
        tokio::spawn(drain(driver.child.stdout().take(), sender.clone()));
        tokio::spawn(drain(driver.child.stderr().take(), sender));

        let mut last_line = String::from("it printed nothing");
        while let Ok(Some(line)) = timeout(START_DEADLINE, lines.recv()).await {
            if LISTENING.iter().any(|sign| line.contains(sign)) {
                return Ok((driver, format!("http://127.0.0.1:{port}/").parse()?));
            }
            last_line = line;
        }
        driver.stop().await;
        Err(last_line.into())
    }

    fn spawn(installation: &Installation, port: u16) -> std::io::Result<Self> {
        let scratch = TempDir::with_prefix("lightup-")?;
        let mut command = CommandWrap::with_new(&installation.driver_path, |command| {
            command
                .arg(format!("--port={port}"))
                .stdin(Stdio::null())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
            if installation.browser == super::Browser::Firefox {
                // Its fixed default would clash between jobs.
                command.arg("--websocket-port=0");
            }
            // A snap cannot see this process's temporary folder.
            if !installation.driver_path.starts_with("/snap") {
                command.envs(["TMPDIR", "TMP"].map(|name| (name, scratch.path())));
            }
        });
        // In a group of its own, Ctrl-C does not reach it, and one kill reaches the browser too.
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::KillOnDrop).wrap(process_wrap::tokio::JobObject);
        let child = command.spawn()?;
        Ok(Self {
            #[cfg(unix)]
            watchdog: child.id().and_then(|group| watchdog(group, scratch.path()).ok()),
            child,
            scratch,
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
        // A dying browser can still write to its profile for a moment.
        for _ in 0..10 {
            if std::fs::remove_dir_all(&self.scratch).is_ok() {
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
async fn drain(pipe: Option<impl AsyncRead + Unpin>, sender: mpsc::UnboundedSender<String>) {
    let Some(mut lines) = pipe.map(|pipe| BufReader::new(pipe).split(b'\n')) else { return };
    while let Ok(Some(line)) = lines.next_segment().await {
        let line = String::from_utf8_lossy(&line).trim().to_owned();
        tracing::debug!("driver: {line}");
        let _ = sender.send(line);
    }
}
