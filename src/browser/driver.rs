//! A driver process as an owned value: dropping it ends the driver and its browser.

use std::net::TcpListener;
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader};
use tokio::sync::mpsc;
use tokio::time::timeout;
use url::Url;

use super::BrowserError;
use super::find::Installation;

const START_DEADLINE: Duration = Duration::from_secs(20);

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
        let (mut driver, mut port) = Self::start_on(installation, 0).await?;
        if port == 0 {
            // Without IPv6, as in Docker, chromedriver does not say which port it took.
            driver.stop().await;
            let free = TcpListener::bind("127.0.0.1:0").and_then(|listener| listener.local_addr());
            let free =
                free.map_err(|error| BrowserError::Lost(format!("no port is free: {error}")))?;
            (driver, port) = Self::start_on(installation, free.port()).await?;
        }
        Ok((driver, format!("http://127.0.0.1:{port}/").parse().expect("the address is valid")))
    }

    /// Returns the driver with the port that it announces.
    async fn start_on(installation: &Installation, port: u16) -> Result<(Self, u16), BrowserError> {
        let failed = |cause: String| {
            BrowserError::Setup(format!(
                "{} did not start: {cause}. Reinstall it, or name another with --driver-path.",
                installation.driver_path.display()
            ))
        };
        let mut driver =
            Self::spawn(installation, port).map_err(|error| failed(error.to_string()))?;

        let (ports, mut port) = mpsc::channel(1);
        let last_words = Arc::new(Mutex::new(String::from("it printed nothing")));
        if let Some(pipe) = driver.child.stdout().take() {
            tokio::spawn(drain(pipe, ports.clone(), last_words.clone()));
        }
        if let Some(pipe) = driver.child.stderr().take() {
            tokio::spawn(drain(pipe, ports.clone(), last_words.clone()));
        }
        drop(ports);

        let Ok(Some(port)) = timeout(START_DEADLINE, port.recv()).await else {
            driver.stop().await;
            return Err(failed(last_words.lock().expect("no holder panics").clone()));
        };
        Ok((driver, port))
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

/// Reads a pipe to its end, since a driver blocks on a full one, and reports the port on the way.
async fn drain(
    pipe: impl AsyncRead + Unpin,
    ports: mpsc::Sender<u16>,
    last_words: Arc<Mutex<String>>,
) {
    let mut lines = BufReader::new(pipe).split(b'\n');
    while let Ok(Some(line)) = lines.next_segment().await {
        let line = String::from_utf8_lossy(&line).trim().to_owned();
        tracing::debug!("driver: {line}");
        if let Some(port) = announced_port(&line) {
            let _ = ports.try_send(port);
        }
        *last_words.lock().expect("no holder panics") = line;
    }
}

fn announced_port(line: &str) -> Option<u16> {
    let port = match line.split_once("started successfully on port ") {
        Some((_, port)) => port.trim_end_matches('.'),
        None => line.split_once("Listening on ")?.1.rsplit(':').next()?,
    };
    port.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::announced_port;

    #[test]
    fn reads_the_port_of_both_drivers() {
        assert_eq!(announced_port("Starting ChromeDriver 156.0 (abc) on port 0"), None);
        assert_eq!(
            announced_port("ChromeDriver was started successfully on port 4123."),
            Some(4123)
        );
        assert_eq!(announced_port("17\tgeckodriver\tINFO\tListening on 127.0.0.1:999"), Some(999));
    }
}
