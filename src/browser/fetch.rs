//! Fetching the makers' build of a driver into the user's cache folder.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::error::{Cause, root_cause};
use super::relay::http_client;
use super::version::Version;
use super::{Browser, BrowserOptions};
use crate::files::read_limited;
use crate::lock::LockFile;

const CHROME_VERSIONS: &str = "https://googlechromelabs.github.io/chrome-for-testing";
const CHROME_ARCHIVES: &str = "https://storage.googleapis.com/chrome-for-testing-public";
const GECKO_ARCHIVES: &str = "https://github.com/mozilla/geckodriver/releases/download";
/// For an archive, and for the program in it.
const MAX_BYTES: usize = 100 << 20;
const CONNECT_DEADLINE: Duration = Duration::from_secs(10);

/// The cached driver for version `wanted`, fetched first if need be. `lack` says why it is needed.
pub async fn driver(
    browser: Browser,
    wanted: &Version,
    lack: &str,
    options: &BrowserOptions,
) -> Result<PathBuf, Cause> {
    let platform = platform(browser).ok_or("its makers have no build for this system")?;
    let folder = dirs::cache_dir().ok_or("there is no cache folder")?.join("lightup-bot");
    let cached = |release: u32| {
        folder.join(format!("{}-{release}-{platform}{EXE_SUFFIX}", browser.driver_name()))
    };
    let path = cached(wanted.release());
    let fetch = async {
        if options.offline {
            return Err(Cause::from("fetching is turned off"));
        }
        let lock = LockFile::take(&folder.join("fetching.lock"), || {}).await;
        let _lock =
            lock.map_err(|error| format!("cannot write to {}: {error}", folder.display()))?;
        // Another job may have fetched it meanwhile.
        if !path.is_file() {
            tracing::info!("{lack}, so one is fetched into {}", folder.display());
            install(&download(browser, wanted, platform, options).await?, &path).await?;
        }
        Ok(())
    };
    let fetched = if path.is_file() { Ok(()) } else { fetch.await };
    let previous = cached(wanted.release().saturating_sub(1));
    fetched
        .map(|()| path.clone())
        .or_else(|error| previous.is_file().then_some(previous).ok_or(error))
}

/// The makers' name for this system.
fn platform(browser: Browser) -> Option<&'static str> {
    let (chrome, gecko) = match (OS, ARCH) {
        ("linux", "x86_64") => ("linux64", "linux64"),
        ("linux", "aarch64") => ("linux-arm64", "linux-aarch64"),
        ("macos", "x86_64") => ("mac-x64", "macos"),
        ("macos", "aarch64") => ("mac-arm64", "macos-aarch64"),
        ("windows", "x86") => ("win32", "win32"),
        ("windows", "x86_64") => ("win64", "win64"),
        ("windows", "aarch64") => ("win64", "win-aarch64"),
        _ => return None,
    };
    Some(if browser == Browser::Chrome { chrome } else { gecko })
}

/// The driver's program, out of its archive.
async fn download(
    browser: Browser,
    wanted: &Version,
    platform: &str,
    options: &BrowserOptions,
) -> Result<Vec<u8>, Cause> {
    let mirror = options.driver_mirror.as_ref().map(|url| url.as_str().trim_end_matches('/'));
    let get = async |host, path: String| get(mirror.unwrap_or(host), &path, options).await;
    let (host, archive, inside) = match browser {
        Browser::Chrome => {
            let latest =
                |parts| get(CHROME_VERSIONS, format!("LATEST_RELEASE_{}", wanted.prefix(parts)));
            let text = match latest(3).await? {
                Some(text) => text,
                None => latest(1).await?.ok_or(format!("there is none for Chrome {wanted}"))?,
            };
            let version = Version::parse(String::from_utf8_lossy(&text).trim());
            let version = version.ok_or("the server's answer is no version")?;
            let name = format!("chromedriver-{platform}");
            (
                CHROME_ARCHIVES,
                format!("{version}/{platform}/{name}.zip"),
                format!("{name}/chromedriver"),
            )
        }
        Browser::Firefox => {
            let kind = if cfg!(windows) { "zip" } else { "tar.gz" };
            let archive = format!("v{wanted}/geckodriver-v{wanted}-{platform}.{kind}");
            (GECKO_ARCHIVES, archive, "geckodriver".into())
        }
    };
    let bytes = get(host, archive.clone()).await?.ok_or(format!("the server has no {archive}"))?;
    unpack(&bytes, archive.ends_with(".zip"), &(inside + EXE_SUFFIX))
        .map_err(|error| format!("{archive} is not the expected archive: {error}").into())
}

/// `None` if the server has no such file.
async fn get(base: &str, path: &str, options: &BrowserOptions) -> Result<Option<Vec<u8>>, Cause> {
    let url = url::Url::parse(&format!("{base}/{path}"))?;
    let fetch = async {
        let client =
            http_client(&url).connect_timeout(CONNECT_DEADLINE).read_timeout(options.timeout);
        let mut response = client.build()?.get(url.clone()).send().await?;
        match response.status() {
            http::StatusCode::NOT_FOUND => return Ok(None),
            status if !status.is_success() => return Err(Cause::from(status.to_string())),
            _ => {}
        }
        let announced = response.content_length();
        let (mut bytes, progress) = (Vec::new(), (options.progress)(announced));
        while announced.unwrap_or(0).max(bytes.len() as u64) <= MAX_BYTES as u64 {
            let Some(chunk) = response.chunk().await? else { return Ok(Some(bytes)) };
            bytes.extend(&chunk);
            progress(bytes.len() as u64);
        }
        Err(format!("it is over the limit of {} MiB", MAX_BYTES >> 20).into())
    };
    let host = url.origin().ascii_serialization();
    fetch.await.map_err(|error| format!("{path} from {host}: {}", root_cause(&*error)).into())
}

fn unpack(archive: &[u8], is_zip: bool, name: &str) -> Result<Vec<u8>, Cause> {
    if is_zip {
        return Ok(read_limited(
            zip::ZipArchive::new(Cursor::new(archive))?.by_name(name)?,
            MAX_BYTES,
        )?);
    }
    let tar = read_limited(flate2::read::GzDecoder::new(archive), MAX_BYTES)?;
    for entry in tar::Archive::new(&*tar).entries()? {
        let entry = entry?;
        if entry.path()?.strip_prefix(".").unwrap_or(&entry.path()?) == Path::new(name) {
            return Ok(read_limited(entry, MAX_BYTES)?);
        }
    }
    Err(format!("it holds no {name}").into())
}

/// Puts a program at `path` whole, and only if it runs.
async fn install(program: &[u8], path: &Path) -> Result<(), Cause> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755));
    let mut file = builder.suffix(EXE_SUFFIX).tempfile_in(path.with_file_name(""))?;
    file.write_all(program)?;
    file.as_file().sync_all()?;
    let file = file.into_temp_path();
    Version::of(&file).await.map_err(|words| format!("the download does not run: {words}"))?;
    Ok(file.persist(path)?)
}
