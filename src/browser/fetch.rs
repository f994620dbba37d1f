//! Fetching the makers' build of a driver into the user's cache folder.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use http::StatusCode;
use serde_json::Value;

use super::error::{Cause, root_cause};
use super::version::Version;
use super::{Browser, BrowserOptions};
use crate::files::read_limited;
use crate::lock::LockFile;
use crate::web;

const CHROME_VERSIONS: &str = "https://googlechromelabs.github.io/chrome-for-testing";
const CHROME_ARCHIVES: &str = "https://storage.googleapis.com/chrome-for-testing-public";
const GECKO_ARCHIVES: &str = "https://github.com/mozilla/geckodriver/releases/download";
/// For an archive, and for the program in it.
const MAX_BYTES: usize = 100 << 20;
const CONNECT_DEADLINE: Duration = Duration::from_secs(10);
/// How many of the usual timeouts a whole download may take.
const DOWNLOAD_TIMEOUTS: u32 = 10;

/// The cached driver for version `wanted`, fetched first if need be. `lack` says why it is needed.
pub async fn driver(
    browser: Browser,
    wanted: &Version,
    lack: &str,
    options: &BrowserOptions,
) -> Result<(PathBuf, Version), Cause> {
    let platform = platform(browser).ok_or("its makers have no build for this system")?;
    let folder = dirs::cache_dir().ok_or("there is no cache folder")?.join("lightup-bot");
    let cached = |release: u32| {
        folder.join(format!("{}-{release}-{platform}{EXE_SUFFIX}", browser.driver_name()))
    };
    let release = wanted.release();
    let path = cached(release);
    let lack = match check(&path, release).await {
        Ok(version) => return Ok((path, version)),
        Err(fault) if path.exists() => format!("{} {fault}", path.display()),
        Err(_) => lack.into(),
    };
    let fetch = async {
        if options.offline {
            return Err(Cause::from("fetching is turned off"));
        }
        let lock = LockFile::take(&folder.join("fetching.lock"), || {}).await;
        let _lock =
            lock.map_err(|error| format!("cannot write to {}: {error}", folder.display()))?;
        // Another job may have fetched it meanwhile.
        if let Ok(version) = check(&path, release).await {
            return Ok(version);
        }
        tracing::info!("{lack}, so one is fetched into {}", folder.display());
        install(&download(browser, wanted, platform, options).await?, &path, release).await
    };
    match fetch.await {
        Ok(version) => Ok((path, version)),
        Err(error) => {
            let previous = release.saturating_sub(1);
            let version = check(&cached(previous), previous).await.map_err(|_| error)?;
            Ok((cached(previous), version))
        }
    }
}

/// The version of a driver that runs and is of this release. An error says what it is instead.
async fn check(driver: &Path, release: u32) -> Result<Version, String> {
    match Version::of(driver).await {
        Ok(version) if version.release() == release => Ok(version),
        Ok(version) => Err(format!("has version {version}, where release {release} is wanted")),
        Err(words) => Err(format!("does not run: {words}")),
    }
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
    let (host, archive, inside) = match browser {
        Browser::Chrome => {
            let version = chromedriver_version(wanted, options).await?;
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
    let bytes = get(host, &archive, options).await?;
    let bytes = bytes.map_err(|status| format!("the server has no {archive} ({status})"))?;
    unpack(&bytes, archive.ends_with(".zip"), &(inside + EXE_SUFFIX))
        .map_err(|error| format!("{archive} is not the expected archive: {error}").into())
}

/// The newest chromedriver for this build of Chrome, or else for its major version.
async fn chromedriver_version(
    chrome: &Version,
    options: &BrowserOptions,
) -> Result<Version, Cause> {
    for parts in [3, 1] {
        let name = format!("LATEST_RELEASE_{}", chrome.prefix(parts));
        if let Ok(text) = get(CHROME_VERSIONS, &name, options).await? {
            let version = Version::parse(String::from_utf8_lossy(&text).trim());
            return Ok(version.ok_or("the server's answer is no version")?);
        }
    }
    // Some mirrors have this list instead, and some have only the archives.
    let list = get(CHROME_VERSIONS, "latest-patch-versions-per-build.json", options).await?;
    let list: Value = serde_json::from_slice(&list.unwrap_or_default()).unwrap_or_default();
    let builds = list["builds"].as_object().into_iter().flat_map(|builds| builds.values());
    let best = builds
        .filter_map(|build| Version::parse(build["version"].as_str()?))
        .filter(|version| version.release() == chrome.release())
        .max_by_key(|version| (version.prefix(3) == chrome.prefix(3), version.clone()));
    Ok(best.unwrap_or_else(|| chrome.clone()))
}

/// A file from the mirror, or else from `host`. The inner error says that the server lacks it.
async fn get(
    host: &str,
    path: &str,
    options: &BrowserOptions,
) -> Result<Result<Vec<u8>, StatusCode>, Cause> {
    let mirror = options.driver_mirror.as_ref().map(|url| url.as_str().trim_end_matches('/'));
    let url = url::Url::parse(&format!("{}/{path}", mirror.unwrap_or(host)))?;
    let fetch = async {
        let client = web::client(&url, |builder| {
            builder.connect_timeout(CONNECT_DEADLINE).read_timeout(options.timeout)
        })?;
        let mut response = client.get(url.clone()).send().await?;
        match response.status() {
            // A storage bucket answers 403 for a file that it does not have.
            status @ (StatusCode::NOT_FOUND | StatusCode::FORBIDDEN) => return Ok(Err(status)),
            status if !status.is_success() => return Err(Cause::from(status.to_string())),
            _ => {}
        }
        let announced = response.content_length();
        let progress = (options.progress)(announced);
        let mut bytes = Vec::new();
        while announced.unwrap_or(0).max(bytes.len() as u64) <= MAX_BYTES as u64 {
            let Some(chunk) = response.chunk().await? else { return Ok(Ok(bytes)) };
            bytes.extend(&chunk);
            progress(bytes.len() as u64);
        }
        Err(format!("it is over the limit of {} MiB", MAX_BYTES >> 20).into())
    };
    let deadline = options.timeout.saturating_mul(DOWNLOAD_TIMEOUTS);
    let fetched = tokio::time::timeout(deadline, fetch).await;
    let too_slow = |_| Err(format!("it took more than {} s", deadline.as_secs()).into());
    let host = url.origin().ascii_serialization();
    fetched
        .unwrap_or_else(too_slow)
        .map_err(|error| format!("{path} from {host}: {}", root_cause(&*error)).into())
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

/// Puts a program at `path` whole, and only if it runs and is of this release.
async fn install(program: &[u8], path: &Path, release: u32) -> Result<Version, Cause> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755));
    let mut file = builder.suffix(EXE_SUFFIX).tempfile_in(path.with_file_name(""))?;
    file.write_all(program)?;
    file.as_file().sync_all()?;
    let file = file.into_temp_path();
    let version = check(&file, release).await.map_err(|fault| format!("the download {fault}"))?;
    file.persist(path)?;
    Ok(version)
}
