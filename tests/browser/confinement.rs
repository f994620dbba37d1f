//! Nothing that a page asks for reaches the user's machine. Each game has a window and real
//! presses, since a browser grants most under those.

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

/// A user's desktop, whose home folder and mail program are the test's own.
struct Desktop {
    home: Home,
    screen: Screen,
}

#[derive(Clone, Copy)]
enum StartedBy {
    Bot,
    /// The bot reaches the driver through `--webdriver`.
    User,
}

impl Desktop {
    fn new() -> Self {
        let home = Home::new();
        for program in ["bin/xdg-open", "bin/xdg-email", "bin/mail-program"] {
            home.script(program, &format!(r#"echo "$@" >> {:?}"#, home.path("opened")));
        }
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

    fn enter(&self, command: &mut Command) {
        let path =
            format!("{}:{}", self.home.path("bin").display(), std::env::var("PATH").unwrap());
        self.screen.show(command).env("PATH", path).env("HOME", self.home.path(""));
        command.env("XDG_CONFIG_HOME", self.home.path("xdg")).env_remove("XDG_DATA_HOME");
        command.env("TMPDIR", self.home.path("tmp"));
        command.env("PULSE_SERVER", format!("unix:{}", self.home.path("speakers").display()));
    }

    /// Wins a game, and keeps its window open until `is_over` holds.
    fn play(&self, site: &OddSite, browser: &str, by: StartedBy, is_over: impl Fn() -> bool) {
        let mut command = self.home.command(&format!(
            "play --input pointer --keep-open --retries 0 --no-sandbox --browser {browser} --base-url {}",
            site.address
        ));
        self.enter(&mut command);
        let driver = match by {
            StartedBy::Bot => None,
            StartedBy::User => Some(RemoteDriver::of_browser(browser, |driver| self.enter(driver))),
        };
        if let Some(driver) = &driver {
            command.args(["--webdriver", &driver.address]);
        }
        let mut game = Running::start(&mut command);
        eventually("the game is over", || {
            game.process.0.try_wait().unwrap().is_some()
                || (game.log("err").contains("Close the window") && is_over())
        });
        game.signal("INT");
        game.finish().expect(0, &["won"]);
    }
}

/// The page's files anywhere under `folder`, because each browser picks its own place for them.
fn saved_files(folder: &Path) -> Vec<PathBuf> {
    let mut saved = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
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
    for by in [StartedBy::Bot, StartedBy::User] {
        let desktop = Desktop::new();
        let site = OddSite::with_script(
            &desktop.home,
            "for (const name of ['a.bin', 'b.pdf', 'c.svg']) add(`<iframe src='/offer/${name}'>`);
            const file = URL.createObjectURL(new Blob(['harmless']));
            afterFirstMove(() => add(`<a download='d.txt' href='${file}'>`).click());",
        );
        desktop.play(&site, browser, by, || site.reports().len() == 3);
        assert_eq!(saved_files(&desktop.home.path("")), [] as [PathBuf; 0]);
        site.practice.assert_polite_wins(1);
    }
}

fn no_other_program_is_opened(browser: &str) {
    let desktop = Desktop::new();
    // A dialog about the second address would take the presses that follow, and an error page
    // about the third the place of the verdict.
    let site = OddSite::with_script(
        &desktop.home,
        "add(`<iframe src='mailto:frame@example.org'>`);
        afterFirstMove(() => add(`<iframe src='meeting://join'>`));
        addEventListener('DOMContentLoaded', () => add(`<a href='mailto:tab@example.org'>`).click());",
    );
    desktop.play(&site, browser, StartedBy::User, || true);
    assert_eq!(fs::read_to_string(desktop.home.path("opened")).unwrap_or_default(), "");
    site.practice.assert_polite_wins(1);
}

fn each_request_for_the_users_machine_is_refused(browser: &str) {
    // Each is JavaScript that gives a true value if the request is granted, and never ends while a
    // dialog is open.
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
    // Each request gets a press of its own, and a 25x25 board has enough of them.
    desktop.home.write("config.toml", "size = 25");
    desktop.play(&site, browser, StartedBy::User, || true);
    assert_eq!(site.reports(), requests.map(|(name, _)| format!("{name}: refused")));
    site.practice.assert_polite_wins(1);
}

/// A sound server whose speakers write to a file.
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
        desktop.enter(server.env("XDG_RUNTIME_DIR", desktop.home.path("tmp")));
        let server = Process(server.stderr(Stdio::null()).spawn().unwrap());
        eventually("the sound server listens", || socket.exists());

        let recording = desktop.home.path("recording");
        let mut recorder = Command::new("parec");
        recorder.args(["--device=null.monitor", "--latency-msec=20"]);
        desktop.enter(recorder.stdout(fs::File::create(&recording).unwrap()));
        let speakers = Self { recording, _processes: [Process(recorder.spawn().unwrap()), server] };
        eventually("the recording runs", || !speakers.samples().is_empty());
        speakers
    }

    fn samples(&self) -> Vec<u8> {
        fs::read(&self.recording).unwrap()
    }
}

fn no_sound_is_played(browser: &str) {
    let desktop = Desktop::new();
    let speakers = Speakers::start(&desktop);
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
    desktop.play(&site, browser, StartedBy::User, || true);
    assert_eq!(site.reports(), ["the tone has played"]);
    assert!(speakers.samples().iter().all(|&sample| sample == 0), "the speakers were not silent");
}
