//! Downloads the official build of a driver (chromedriver or geckodriver) into the user's cache
//! folder.
//!
//! The cache holds one driver for each *release*, which is the part of a version that decides
//! compatibility: 156 for chromedriver 156.0.8078.159, and 37 for geckodriver 0.37.1.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use http::StatusCode;
use serde_json::Value;
use url::Url;

use super::error::{Cause, root_cause};
use super::version::Version;
use super::{Browser, BrowserOptions};
use crate::files::read_limited;
use crate::lock::LockFile;
use crate::web;

const CHROME_VERSIONS: &str = "https://googlechromelabs.github.io/chrome-for-testing";
const CHROME_ARCHIVES: &str = "https://storage.googleapis.com/chrome-for-testing-public";
const GECKO_ARCHIVES: &str = "https://github.com/mozilla/geckodriver/releases/download";
/// The first three numbers of a Chrome version name its build, such as 156.0.8078.
const BUILD_PARTS: usize = 3;
const MIB: usize = 1024 * 1024;
/// The size limit for a downloaded file, and for whatever is unpacked from it.
const MAX_BYTES: usize = 100 * MIB;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// A whole download may take this many times the timeout of an ordinary browser command.
const DOWNLOAD_TIMEOUT_FACTOR: u32 = 10;

/// Returns the path and the version of the cached driver for version `wanted`, and downloads that
/// driver first if necessary. If the download fails, a cached driver of the previous release is
/// used.
///
/// `problem` says why no installed driver can be used. It is logged as the reason for a download.
pub async fn driver(
    browser: Browser,
    wanted: &Version,
    problem: &str,
    options: &BrowserOptions,
) -> Result<(PathBuf, Version), Cause> {
    let cache = Cache::new(browser)?;
    let path = cache.path_of(wanted.release());
    let problem = match verify(&path, wanted.release()).await {
        Ok(version) => return Ok((path, version)),
        Err(fault) if path.exists() => format!("{} {fault}", path.display()),
        Err(_) => problem.into(),
    };

    let download_error = match cache.fetch(wanted, &problem, options).await {
        Ok(version) => return Ok((path, version)),
        Err(error) => error,
    };

    let previous_release = wanted.release().saturating_sub(1);
    let previous_path = cache.path_of(previous_release);
    match verify(&previous_path, previous_release).await {
        Ok(version) => Ok((previous_path, version)),
        Err(_) => Err(download_error),
    }
}

/// The downloaded drivers for one browser on this system.
struct Cache {
    folder: PathBuf,
    browser: Browser,
    /// This system's name in the official downloads, such as `linux64`.
    platform: &'static str,
}

impl Cache {
    fn new(browser: Browser) -> Result<Self, Cause> {
        let platform = platform(browser).ok_or("there is no official build for this system")?;
        let folder = dirs::cache_dir().ok_or("there is no cache folder")?.join("lightup-bot");
        Ok(Self { folder, browser, platform })
    }

    /// Returns the path for the driver of this release. The file may not exist.
    fn path_of(&self, release: u32) -> PathBuf {
        let name = self.browser.driver_name();
        self.folder.join(format!("{name}-{release}-{}{EXE_SUFFIX}", self.platform))
    }

    /// Downloads a driver into the cache, and returns its exact version. A lock file lets only one
    /// download run at a time.
    async fn fetch(
        &self,
        wanted: &Version,
        problem: &str,
        options: &BrowserOptions,
    ) -> Result<Version, Cause> {
        if options.offline {
            return Err("fetching is turned off".into());
        }
        let folder = self.folder.display();
        let _lock = LockFile::take(&self.folder.join("fetching.lock"), || {})
            .await
            .map_err(|error| format!("cannot write to {folder}: {error}"))?;

        // Another worker or run may have downloaded the driver while this one waited for the lock.
        let path = self.path_of(wanted.release());
        if let Ok(version) = verify(&path, wanted.release()).await {
            return Ok(version);
        }

        tracing::info!("{problem}, so one is fetched into {folder}");
        let program = download_driver(self.browser, wanted, self.platform, options).await?;
        install(&program, &path, wanted.release()).await
    }
}

/// Checks that `driver` runs and belongs to `release`, and returns its version. An error is a
/// phrase that follows the driver's name in a message, such as "does not run: ...".
async fn verify(driver: &Path, release: u32) -> Result<Version, String> {
    match Version::of(driver).await {
        Ok(version) if version.release() == release => Ok(version),
        Ok(version) => Err(format!("has version {version}, where release {release} is wanted")),
        Err(error) => Err(format!("does not run: {error}")),
    }
}

/// Returns this system's name in the official downloads, or `None` if there is no build for it.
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

/// An official archive that contains a driver.
struct Archive {
    /// The official address under which `path` is found.
    host: &'static str,
    path: String,
    format: ArchiveFormat,
    /// The path of the driver's executable inside the archive.
    executable: String,
}

#[derive(Clone, Copy)]
enum ArchiveFormat {
    Zip,
    TarGz,
}

impl Archive {
    fn chromedriver(version: &Version, platform: &str) -> Self {
        Self {
            host: CHROME_ARCHIVES,
            path: format!("{version}/{platform}/chromedriver-{platform}.zip"),
            format: ArchiveFormat::Zip,
            executable: format!("chromedriver-{platform}/chromedriver{EXE_SUFFIX}"),
        }
    }

    fn geckodriver(version: &Version, platform: &str) -> Self {
        let (format, extension) = if cfg!(windows) {
            (ArchiveFormat::Zip, "zip")
        } else {
            (ArchiveFormat::TarGz, "tar.gz")
        };
        Self {
            host: GECKO_ARCHIVES,
            path: format!("v{version}/geckodriver-v{version}-{platform}.{extension}"),
            format,
            executable: format!("geckodriver{EXE_SUFFIX}"),
        }
    }
}

/// Downloads the driver's archive, and returns the bytes of the executable inside it.
async fn download_driver(
    browser: Browser,
    wanted: &Version,
    platform: &str,
    options: &BrowserOptions,
) -> Result<Vec<u8>, Cause> {
    let archive = match browser {
        Browser::Chrome => {
            let version = chromedriver_version(wanted, options).await?;
            Archive::chromedriver(&version, platform)
        }
        Browser::Firefox => Archive::geckodriver(wanted, platform),
    };
    let path = &archive.path;
    let bytes = match download(archive.host, path, options).await? {
        Download::Found(bytes) => bytes,
        Download::Missing(status) => {
            return Err(format!("the server has no {path} ({status})").into());
        }
    };

    let executable = match archive.format {
        ArchiveFormat::Zip => extract_from_zip(&bytes, &archive.executable),
        ArchiveFormat::TarGz => extract_from_tar_gz(&bytes, &archive.executable),
    };
    executable.map_err(|error| format!("{path} is not the expected archive: {error}").into())
}

/// Asks the server which version of chromedriver to download for this version of Chrome.
async fn chromedriver_version(
    chrome: &Version,
    options: &BrowserOptions,
) -> Result<Version, Cause> {
    // Ask first for Chrome's exact build, such as 156.0.8078, and then for any build of 156.
    for prefix in [chrome.prefix(BUILD_PARTS), chrome.prefix(1)] {
        let name = format!("LATEST_RELEASE_{prefix}");
        if let Download::Found(text) = download(CHROME_VERSIONS, &name, options).await? {
            let version = Version::parse(String::from_utf8_lossy(&text).trim());
            return version.ok_or_else(|| "the server's answer is not a version number".into());
        }
    }

    // Some mirrors have a list of all builds instead of those files.
    let list = download(CHROME_VERSIONS, "latest-patch-versions-per-build.json", options).await?;
    if let Download::Found(json) = list
        && let Some(version) = best_listed_version(&json, chrome)
    {
        return Ok(version);
    }

    // Other mirrors have only the archives, so try Chrome's own version.
    Ok(chrome.clone())
}

/// Picks a version from the JSON list of builds: one of the same build as `chrome`, or else the
/// newest of the same release. Returns `None` if the list has neither, or cannot be parsed.
fn best_listed_version(json: &[u8], chrome: &Version) -> Option<Version> {
    let list: Value = serde_json::from_slice(json).ok()?;
    let builds = list["builds"].as_object()?.values();
    let same_release: Vec<Version> = builds
        .filter_map(|build| Version::parse(build["version"].as_str()?))
        .filter(|version| version.release() == chrome.release())
        .collect();

    let chrome_build = chrome.prefix(BUILD_PARTS);
    let same_build =
        same_release.iter().filter(|version| version.prefix(BUILD_PARTS) == chrome_build);
    same_build.max().or(same_release.iter().max()).cloned()
}

/// The server's answer to a request for a file.
enum Download {
    Found(Vec<u8>),
    /// The server does not have the file, and answered with this status.
    Missing(StatusCode),
}

/// Downloads `path` from the user's mirror if there is one, and otherwise from `official_host`.
async fn download(
    official_host: &str,
    path: &str,
    options: &BrowserOptions,
) -> Result<Download, Cause> {
    let host = match &options.driver_mirror {
        Some(mirror) => mirror.as_str().trim_end_matches('/'),
        None => official_host,
    };
    let url = Url::parse(&format!("{host}/{path}"))?;

    let time_limit = options.timeout.saturating_mul(DOWNLOAD_TIMEOUT_FACTOR);
    let cause = match tokio::time::timeout(time_limit, get(&url, options)).await {
        Ok(Ok(download)) => return Ok(download),
        Ok(Err(error)) => root_cause(&*error),
        Err(_) => format!("it took more than {} s", time_limit.as_secs()),
    };
    Err(format!("{path} from {}: {cause}", url.origin().ascii_serialization()).into())
}

/// Sends a GET request and reads the body, reporting progress. A body over `MAX_BYTES` is an error.
async fn get(url: &Url, options: &BrowserOptions) -> Result<Download, Cause> {
    let client = web::client(url, |builder| {
        builder.connect_timeout(CONNECT_TIMEOUT).read_timeout(options.timeout)
    })?;
    let mut response = client.get(url.clone()).send().await?;
    let status = response.status();
    // A storage bucket answers 403 for a file that it does not have.
    if status == StatusCode::NOT_FOUND || status == StatusCode::FORBIDDEN {
        return Ok(Download::Missing(status));
    }
    if !status.is_success() {
        return Err(status.to_string().into());
    }

    let too_large = || Cause::from(format!("it is over the limit of {} MiB", MAX_BYTES / MIB));
    let announced_size = response.content_length();
    let report_progress = (options.progress)(announced_size);
    if announced_size.is_some_and(|size| size > MAX_BYTES as u64) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        bytes.extend(&chunk);
        report_progress(bytes.len() as u64);
        if bytes.len() > MAX_BYTES {
            return Err(too_large());
        }
    }
    Ok(Download::Found(bytes))
}

/// Returns the content of the file `name` in a zip archive.
fn extract_from_zip(archive: &[u8], name: &str) -> Result<Vec<u8>, Cause> {
    let mut zip = zip::ZipArchive::new(Cursor::new(archive))?;
    Ok(read_limited(zip.by_name(name)?, MAX_BYTES)?)
}

/// Returns the content of the file `name`, or `./name`, in a gzipped tar archive.
fn extract_from_tar_gz(archive: &[u8], name: &str) -> Result<Vec<u8>, Cause> {
    let tar = read_limited(flate2::read::GzDecoder::new(archive), MAX_BYTES)?;
    for entry in tar::Archive::new(tar.as_slice()).entries()? {
        let entry = entry?;
        let path = entry.path()?.into_owned();
        if path.strip_prefix(".").unwrap_or(&path) == Path::new(name) {
            return Ok(read_limited(entry, MAX_BYTES)?);
        }
    }
    Err(format!("it holds no {name}").into())
}

/// Saves `program` as an executable at `path`, and returns its version.
///
/// The program is first written to a temporary file and verified there. So `path` never holds a
/// partial download, a program that does not run, or a driver of another release.
async fn install(program: &[u8], path: &Path, release: u32) -> Result<Version, Cause> {
    let folder = path.with_file_name("");
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755));
    let mut file = builder.suffix(EXE_SUFFIX).tempfile_in(folder)?;
    file.write_all(program)?;
    file.as_file().sync_all()?;

    // This closes the file, which cannot be run while it is open for writing.
    let temporary = file.into_temp_path();
    let version =
        verify(&temporary, release).await.map_err(|fault| format!("the download {fault}"))?;
    temporary.persist(path)?;
    Ok(version)
}
