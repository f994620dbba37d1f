//! Tests that a web page cannot affect the user's machine: it cannot save files, start programs,
//! get permissions or play sound.
//!
//! Each game uses a visible window and real clicks, because a browser allows a page the most then.
//! `OddSite` adds the test's script to every page, and gives that script helpers such as `add`,
//! `report` and `afterFirstMove`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::harness::{Home, Process, RemoteDriver, Running, Screen, eventually, in_both_browsers};
use crate::odd_site::OddSite;

in_both_browsers!(
    no_file_is_saved,
    no_other_program_is_opened,
    each_request_for_the_users_machine_is_refused,
    no_sound_is_played
);

/// A fake desktop with its own display and home folder. Its mail program and `xdg-open` only write
/// their arguments to the file `opened`.
struct Desktop {
    home: Home,
    screen: Screen,
}

/// Who starts the browser's driver. The restrictions must apply in both cases.
#[derive(Clone, Copy)]
enum DriverStartedBy {
    Bot,
    /// The driver is already running, and the bot connects to it with `--webdriver`.
    User,
}

impl Desktop {
    fn new() -> Self {
        let home = Home::new();
        for program in ["bin/xdg-open", "bin/xdg-email", "bin/mail-program"] {
            home.script(program, &format!(r#"echo "$@" >> {:?}"#, home.path("opened")));
        }

        // Register the mail program as the handler of `mailto:` links.
        let program = home.path("bin/mail-program");
        home.write(
            ".local/share/applications/mail.desktop",
            format!(
                "[Desktop Entry]\nType=Application\nName=Mail\nExec={} %u\n",
                program.display()
            ),
        );
        home.write(
            "xdg/mimeapps.list",
            "[Default Applications]\nx-scheme-handler/mailto=mail.desktop\n",
        );

        fs::create_dir(home.path("Downloads")).unwrap();
        Self { home, screen: Screen::start("1280x800") }
    }

    /// Makes `command` use this desktop's display, programs, folders and sound server.
    fn set_environment(&self, command: &mut Command) {
        let path =
            format!("{}:{}", self.home.path("bin").display(), std::env::var("PATH").unwrap());
        self.screen.show(command).env("PATH", path).env("HOME", self.home.path(""));
        command.env("XDG_CONFIG_HOME", self.home.path("xdg")).env_remove("XDG_DATA_HOME");
        command.env("TMPDIR", self.home.path("tmp"));
        command.env("PULSE_SERVER", format!("unix:{}", self.home.path("speakers").display()));
    }

    /// Plays one game and checks that it is won. The window stays open after the game until
    /// `is_page_finished` returns true, so that the page's script has time to act.
    fn play(
        &self,
        site: &OddSite,
        browser: &str,
        by: DriverStartedBy,
        is_page_finished: impl Fn() -> bool,
    ) {
        let mut command = self.home.command(&format!(
            "play --input pointer --keep-open --retries 0 --no-sandbox --browser {browser} --base-url {}",
            site.address
        ));
        self.set_environment(&mut command);
        let driver = match by {
            DriverStartedBy::Bot => None,
            DriverStartedBy::User => {
                Some(RemoteDriver::of_browser(browser, |driver| self.set_environment(driver)))
            }
        };
        if let Some(driver) = &driver {
            command.args(["--webdriver", &driver.address]);
        }

        let mut game = Running::start(&mut command);
        eventually("the game is over", || {
            let has_exited = game.process.0.try_wait().unwrap().is_some();
            let is_keeping_window_open = game.stderr().contains("Close the window");
            has_exited || (is_keeping_window_open && is_page_finished())
        });
        game.signal("INT");
        game.finish().expect(0, &["won"]);
    }
}

/// Returns the downloaded files anywhere under `folder`. Each browser picks its own folder and file
/// names, so they are recognised by their content, which is always "harmless".
fn saved_files(folder: &Path) -> Vec<PathBuf> {
    let mut saved = Vec::new();
    let Ok(entries) = fs::read_dir(folder) else { return saved };
    for entry in entries.flatten() {
        let Ok(kind) = entry.file_type() else { continue };
        let path = entry.path();
        if kind.is_dir() {
            saved.extend(saved_files(&path));
        } else if kind.is_file() && fs::read(&path).is_ok_and(|bytes| bytes == b"harmless") {
            saved.push(path);
        }
    }
    saved
}

fn no_file_is_saved(browser: &str) {
    for by in [DriverStartedBy::Bot, DriverStartedBy::User] {
        let desktop = Desktop::new();
        // The page tries three downloads from the server, and one of a file that it creates itself.
        let site = OddSite::with_script(
            &desktop.home,
            "for (const name of ['a.bin', 'b.pdf', 'c.svg']) add(`<iframe src='/offer/${name}'>`);
            const file = URL.createObjectURL(new Blob(['harmless']));
            afterFirstMove(() => add(`<a download='d.txt' href='${file}'>`).click());",
        );
        let has_requested_all_three = || site.reports().len() == 3;
        desktop.play(&site, browser, by, has_requested_all_three);
        assert_eq!(saved_files(&desktop.home.path("")), [] as [PathBuf; 0]);
        site.practice.assert_polite_wins(1);
    }
}

fn no_other_program_is_opened(browser: &str) {
    let desktop = Desktop::new();
    // The page tries three links to other programs. The game must also survive them: a dialog about
    // the second link would swallow the remaining clicks, and an error page about the third would
    // replace the verdict.
    let site = OddSite::with_script(
        &desktop.home,
        "add(`<iframe src='mailto:frame@example.org'>`);
        afterFirstMove(() => add(`<iframe src='meeting://join'>`));
        addEventListener('DOMContentLoaded', () => add(`<a href='mailto:tab@example.org'>`).click());",
    );
    desktop.play(&site, browser, DriverStartedBy::User, || true);
    assert_eq!(fs::read_to_string(desktop.home.path("opened")).unwrap_or_default(), "");
    site.practice.assert_polite_wins(1);
}

fn each_request_for_the_users_machine_is_refused(browser: &str) {
    // Each request has a name and a JavaScript expression. The expression resolves to a truthy
    // value if the browser grants the request. If the browser opens a dialog, it never resolves,
    // and the test fails.
    let requests = [
        ("camera", "navigator.mediaDevices.getUserMedia({ video: true })"),
        ("clipboard", "navigator.clipboard.writeText('x').then(() => true)"),
        ("copy from a frame", "add('<iframe></iframe>').contentDocument.execCommand('copy')"),
        ("copy from the page", "document.execCommand('copy')"),
        (
            "file dialog",
            "new Promise((end) => { const field = add('<input type=file>'); field.oncancel = () => end(false); field.click(); })",
        ),
        ("full screen", "document.body.requestFullscreen().then(() => true)"),
        (
            "location",
            "new Promise((end, fail) => navigator.geolocation.getCurrentPosition(end, fail))",
        ),
        ("mouse", "document.body.requestPointerLock().then(() => true)"),
        ("notifications", "Notification.requestPermission().then((answer) => answer !== 'denied')"),
        ("passkey", "navigator.credentials.get({ publicKey: { challenge: new Uint8Array(16) } })"),
        (
            "printing",
            "new Promise((end) => { onbeforeprint = () => end(true); print(); setTimeout(end, 200); })",
        ),
        ("screen", "navigator.mediaDevices.getDisplayMedia()"),
        ("serial port", "navigator.serial.requestPort()"),
        ("speech", "speechSynthesis"),
    ];

    // The script makes one request after each real click, because many of them need a click, and
    // reports its result. The submission is delayed until all results are in.
    let mut script = String::from(
        "const requests = [];
        const reported = [];
        document.addEventListener('mouseup', () => {
            if (!requests.length) return;
            const [name, ask] = requests.shift();
            const tell = (isGranted) => report(`${name}: ${isGranted ? 'granted' : 'refused'}`);
            reported.push(ask().then(tell, () => tell(false)));
            if (!requests.length) holdDoneUntil(Promise.all(reported));
        });",
    );
    for (name, request) in requests {
        script += &format!("requests.push(['{name}', async () => {request}]);");
    }

    let desktop = Desktop::new();
    let site = OddSite::with_script(&desktop.home, &script);
    // A 25x25 board needs enough clicks for all the requests.
    desktop.home.write("config.toml", "size = 25");
    desktop.play(&site, browser, DriverStartedBy::User, || true);
    assert_eq!(site.reports(), requests.map(|(name, _)| format!("{name}: refused")));
    site.practice.assert_polite_wins(1);
}

/// A PulseAudio server, and a recorder that writes everything the server plays to a file.
struct Speakers {
    recording: PathBuf,
    _processes: [Process; 2],
}

impl Speakers {
    fn start(desktop: &Desktop) -> Self {
        let socket = desktop.home.path("speakers");
        let mut server = Command::new("pulseaudio");
        server.args(["-n", "--exit-idle-time=-1", "--use-pid-file=no", "--load=module-null-sink"]);
        server.arg(format!(
            "--load=module-native-protocol-unix auth-anonymous=1 socket={}",
            socket.display()
        ));
        desktop.set_environment(server.env("XDG_RUNTIME_DIR", desktop.home.path("tmp")));
        let server = Process(server.stderr(Stdio::null()).spawn().unwrap());
        eventually("the sound server listens", || socket.exists());

        let recording = desktop.home.path("recording");
        let mut recorder = Command::new("parec");
        recorder.args(["--device=null.monitor", "--latency-msec=20"]);
        desktop.set_environment(recorder.stdout(fs::File::create(&recording).unwrap()));
        let speakers = Self { recording, _processes: [Process(recorder.spawn().unwrap()), server] };
        eventually("the recording runs", || !speakers.samples().is_empty());
        speakers
    }

    /// Returns the raw audio recorded so far. Silence is all zeros.
    fn samples(&self) -> Vec<u8> {
        fs::read(&self.recording).unwrap()
    }
}

fn no_sound_is_played(browser: &str) {
    let desktop = Desktop::new();
    let speakers = Speakers::start(&desktop);
    // The page plays a tone for half a second, and delays the submission until the tone has ended.
    let site = OddSite::with_script(
        &desktop.home,
        "afterFirstMove(() => {
            const audio = new AudioContext();
            const tone = audio.createOscillator();
            tone.connect(audio.destination);
            tone.start();
            tone.stop(0.5);
            const hasPlayed = new Promise((end) => { tone.onended = end; });
            holdDoneUntil(hasPlayed.then(() => report('the tone has played')));
        });",
    );
    desktop.play(&site, browser, DriverStartedBy::User, || true);
    assert_eq!(site.reports(), ["the tone has played"]);
    assert!(speakers.samples().iter().all(|&sample| sample == 0), "the speakers were not silent");
}
