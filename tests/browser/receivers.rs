//! Tests what the bot sends to the `--notify` and `--ping` addresses, and how it judges the
//! responses.
//!
//! The receivers are a real ntfy server, and imitations of other services. Many addresses contain
//! the word `secret` where a real one has its token, so the tests can check that it is never
//! printed. A call such as `.expect(3, &["text"])` asserts the exit status, and that the output has
//! each text.

use axum::Json;
use axum::body::Body;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::routing::any;
use serde_json::{Value, json};

use crate::harness::{Home, Running, Server};
use crate::ntfy::Ntfy;

/// A `doctor` command that finds no driver, so it skips the browser, tests the receivers and exits
/// with status 3.
const DOCTOR: &str = "doctor --driver-path nowhere";

/// A batch that fails at once for lack of a driver, and so sends a notice of trouble.
const FAILING_BATCH: &str = "play --practice --driver-path nowhere";

/// The priorities that the bot uses for an alarm in ntfy, and for a quiet message in Gotify.
const NTFY_HIGH_PRIORITY: u8 = 4;
const GOTIFY_LOW_PRIORITY: u8 = 3;

/// Starts a server that redirects a request for `/STATUS/NAME` with that status code. The redirect
/// leads to `target`, unless the name ends in `login`. Then it leads to a sign-in page.
fn start_redirector(target: String) -> Server {
    Server::start(axum::Router::new().fallback(async move |uri: Uri| {
        let first_segment = uri.path().split('/').nth(1).unwrap_or_default();
        let status = first_segment.parse().unwrap_or(StatusCode::OK);
        let location = if uri.path().ends_with("login") { "/sign-in".into() } else { target };
        (status, [("Location", location)])
    }))
}

#[test]
fn a_notice_follows_a_redirect_unless_that_leads_to_a_sign_in_page() {
    let ntfy_home = Home::new();
    let ntfy = Ntfy::start(&ntfy_home);
    let redirector = start_redirector(format!("http://{}/secret-topic", ntfy.address));
    let notify_via = |path: &str| {
        Home::new().run(&format!("{FAILING_BATCH} --notify {}/{path}", redirector.address))
    };

    // Each kind of redirect delivers one more notice to ntfy.
    for (index, status) in [301, 302, 307, 308].into_iter().enumerate() {
        let output = notify_via(&format!("{status}/secret-topic"));
        assert!(!output.stderr.contains("not taken"), "{}", output.stderr);
        assert_eq!(ntfy.events().len(), index + 1);
    }
    // The notice's headers and body both survive the redirect.
    assert_eq!(ntfy.events()[0]["priority"], NTFY_HIGH_PRIORITY);
    assert!(ntfy.messages()[0].ends_with("batch of 7x7-easy at practice"));

    // A redirect to a sign-in page is reported as a failure, without revealing the address.
    let output = notify_via("302/secret-login");
    output.expect(3, &["not taken", "sign-in page"]);
    assert!(!output.stderr.contains("secret"));
}

#[test]
fn the_doctor_tries_both_addresses_and_a_chat_service_gets_json() {
    // This imitation of a chat service accepts only JSON, and passes each body to the test.
    let (sender, bodies) = std::sync::mpsc::channel();
    let receive_json = async move |Json(body): Json<Value>| sender.send(body).unwrap();
    let chat = Server::start(axum::Router::new().fallback(receive_json));
    let home = Home::new();

    // The `--notify` address looks like Gotify's, and nothing listens at the `--ping` address.
    let doctor = format!("{DOCTOR} --notify {}/message?token=secret", chat.address);
    let output = home.run(&format!("{doctor} --ping 127.0.0.1:2/secret"));
    output.expect(3, &["ok    notify", "format gotify", "FAIL  ping", "refused"]);
    assert!(!output.stdout.contains("secret"));
    assert_eq!(bodies.recv().unwrap()["priority"], GOTIFY_LOW_PRIORITY);

    // `--notify-format` overrides the format that the address suggests.
    home.run(&format!("{doctor} --notify-format text")).expect(3, &["FAIL  notify", "status 415"]);
    home.run(&format!("{FAILING_BATCH} --notify {} --notify-format discord", chat.address));
    let discord_body = bodies.recv().unwrap();
    assert!(discord_body["content"].as_str().unwrap().contains("Trouble since"));
}

/// The password of the ntfy user. It has characters that are special in a URL.
const PASSWORD: &str = "p#s/s";

/// Creates the ntfy user `me`, and makes `secret-topic` read-only for everybody else. Returns an
/// access token of that user.
fn protect_topic(home: &Home) -> String {
    let run_ntfy = |arguments: &str| {
        let mut command = Ntfy::command(home);
        command.args(arguments.split(' ')).env("NTFY_PASSWORD", PASSWORD);
        let output = Running::start(&mut command).finish();
        output.expect(0, &[]);
        output.stdout + &output.stderr
    };
    run_ntfy("user add --role=admin me");
    run_ntfy("access everyone secret-topic read-only");
    let output = run_ntfy("token add me");
    output.split(' ').find(|word| word.starts_with("tk_")).unwrap().into()
}

#[test]
fn ntfy_accepts_a_token_or_a_password_and_gets_the_link_to_the_live_page() {
    let home = Home::new();
    let ntfy = Ntfy::start(&home);
    let token = protect_topic(&home);
    let topic = format!("{}/secret-topic", ntfy.address);

    // Without a login, ntfy refuses the message.
    home.run(&format!("{DOCTOR} --notify {topic}")).expect(3, &["\"forbidden\", with status 403"]);

    // Both kinds of login work. Here the address is read from a file, as a Docker secret would be.
    for login in [format!(":{token}"), format!("me:{PASSWORD}")] {
        home.write("secret", format!("http://{login}@{topic}\n"));
        let mut doctor = home.command(&format!("{DOCTOR} --public-url home.example/lightup"));
        doctor.env("LIGHTUP_NOTIFY_FILE", "secret");
        Running::start(&mut doctor).finish().expect(3, &["ok    notify"]);
    }

    let events = ntfy.events();
    assert_eq!(events.len(), 2, "{events:?}");
    assert_eq!(events[0]["click"], "https://home.example/lightup/");
    assert!(ntfy.messages()[0].ends_with("\nhttps://home.example/lightup/"));
}

/// Starts a server whose paths respond in unusual ways:
///
/// - `/bot1:secret/sendMessage` refuses the request as Telegram does;
/// - `/mistyped` returns status 200 for an unknown check, as healthchecks.io does;
/// - `/endless` sends a body that never ends;
/// - `/agent` accepts only the bot's own `User-Agent`;
/// - any other path returns 404, and echoes the path.
fn start_awkward_receiver() -> Server {
    let no_chat = json!({ "ok": false, "description": "Bad Request: chat not found" });
    let endless = || futures_util::stream::repeat_with(|| std::io::Result::Ok("x".repeat(1000)));
    let check_agent = async |headers: HeaderMap| {
        let is_bot = headers["user-agent"].to_str().unwrap().starts_with("lightup-bot/0.");
        if is_bot { StatusCode::OK } else { StatusCode::FORBIDDEN }
    };
    let routes = axum::Router::new()
        .route("/bot1:secret/sendMessage", any((StatusCode::BAD_REQUEST, Json(no_chat))))
        .route("/mistyped", any("OK (not found)"))
        .route("/endless", any(async move || Body::from_stream(endless())))
        .route("/agent", any(check_agent))
        .fallback(async |path: Uri| (StatusCode::NOT_FOUND, format!("Cannot POST {path}")));
    Server::start(routes)
}

#[test]
fn the_doctor_quotes_the_reason_for_a_refusal_and_prints_no_secret() {
    let server = start_awkward_receiver();
    let home = Home::new();
    for (flag, path, expected_line) in [
        (
            "--notify",
            "bot1:secret/sendMessage?chat_id=5",
            "FAIL  notify      it answers \"Bad Request: chat not found\"",
        ),
        ("--notify", "secret?key=secret2", "FAIL  notify      it answers \"Cannot POST [hidden]\""),
        ("--notify", "agent", "ok    notify"),
        ("--ping", "mistyped", "FAIL  ping        it answers \"OK (not found)\""),
        ("--ping", "endless", "ok    ping"),
        ("--ping", "agent", "ok    ping"),
    ] {
        let output = home.run(&format!("{DOCTOR} {flag} {}/{path}", server.address));
        output.expect(3, &[expected_line]);
        assert!(!output.stdout.contains("secret"), "{}", output.stdout);
    }
}
