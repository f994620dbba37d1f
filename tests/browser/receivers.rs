//! What the bot sends to the owner's services, and what it makes of their answers.

use axum::Json;
use axum::body::Body;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::routing::any;
use serde_json::{Value, json};

use crate::harness::{Home, Running, Server};
use crate::ntfy::Ntfy;

/// It finds no driver, and goes straight on to the receivers.
const DOCTOR: &str = "doctor --driver-path nowhere";

/// A batch that fails at once, and so has trouble to tell.
const FAILS: &str = "play --practice --driver-path nowhere --notify";

#[test]
fn a_notice_arrives_behind_a_redirect_or_the_owner_hears_that_it_did_not() {
    let ntfy_home = Home::new();
    let ntfy = Ntfy::start(&ntfy_home);
    let topic = format!("http://{}/secret-topic", ntfy.address);
    let redirects = Server::start(axum::Router::new().fallback(async move |path: Uri| {
        let status = path.path()[1..4].parse().unwrap_or(StatusCode::OK);
        let is_lost = path.path().ends_with("login");
        (status, [("Location", if is_lost { "/sign-in".into() } else { topic })])
    }));
    for (sent, status) in (1..).zip([301, 302, 307, 308]) {
        let output =
            Home::new().run(&format!("{FAILS} {}/{status}/secret-topic", redirects.address));
        assert!(!output.stderr.contains("not taken"), "{}", output.stderr);
        assert_eq!(ntfy.events().len(), sent);
    }
    let event = &ntfy.events()[0];
    assert!(
        event["priority"] == 4 && ntfy.messages()[0].ends_with("batch of 7x7-easy at practice")
    );
    let lost = Home::new().run(&format!("{FAILS} {}/302/secret-login", redirects.address));
    assert!(!lost.expect(3, &["not taken", "sign-in page"]).stderr.contains("secret"));
}

#[test]
fn the_doctor_tries_both_addresses_and_a_chat_service_gets_json() {
    let (sender, bodies) = std::sync::mpsc::channel();
    let take = async move |Json(body): Json<Value>| sender.send(body).unwrap();
    let chat = Server::start(axum::Router::new().fallback(take));
    let home = Home::new();
    let doctor = format!("{DOCTOR} --notify {}/message?token=secret", chat.address);
    let output = home.run(&format!("{doctor} --ping 127.0.0.1:2/secret"));
    output.expect(3, &["ok    notify", "format gotify", "FAIL  ping", "refused"]);
    assert!(!output.stdout.contains("secret"));
    assert_eq!(bodies.recv().unwrap()["priority"], 3);
    home.run(&format!("{doctor} --notify-format text")).expect(3, &["FAIL  notify", "status 415"]);
    home.run(&format!("{FAILS} {} --notify-format discord", chat.address));
    assert!(bodies.recv().unwrap()["content"].as_str().unwrap().contains("Trouble since"));
}

#[test]
fn ntfy_takes_a_token_or_any_password_and_gets_the_link_to_the_page() {
    let home = Home::new();
    let ntfy = Ntfy::start(&home);
    let admin = |line: &str| {
        let mut command = Ntfy::command(&home);
        command.args(line.split(' ')).env("NTFY_PASSWORD", "p#s/s");
        let output = Running::start(&mut command).finish();
        output.expect(0, &[]);
        output.stdout + &output.stderr
    };
    admin("user add --role=admin me");
    admin("access everyone secret-topic read-only");
    let added = admin("token add me");
    let token = added.split(' ').find(|word| word.starts_with("tk_")).unwrap();

    let topic = format!("{}/secret-topic", ntfy.address);
    home.run(&format!("{DOCTOR} --notify {topic}")).expect(3, &["\"forbidden\", with status 403"]);
    for login in [format!(":{token}"), "me:p#s/s".into()] {
        home.write("secret", format!("http://{login}@{topic}\n"));
        let mut doctor = home.command(&format!("{DOCTOR} --public-url home.example/lightup"));
        Running::start(doctor.env("LIGHTUP_NOTIFY_FILE", "secret"))
            .finish()
            .expect(3, &["ok    notify"]);
    }
    let [event, _] = &ntfy.events()[..] else { panic!("{:?}", ntfy.events()) };
    assert_eq!(event["click"], "https://home.example/lightup/");
    assert!(ntfy.messages()[0].ends_with("\nhttps://home.example/lightup/"));
}

#[test]
fn the_doctor_listens_to_the_answer_and_repeats_no_secret() {
    let no_chat = json!({ "ok": false, "description": "Bad Request: chat not found" });
    let endless = || futures_util::stream::repeat_with(|| std::io::Result::Ok("x".repeat(1000)));
    let check_agent = async |headers: HeaderMap| {
        let is_ours = headers["user-agent"].to_str().unwrap().starts_with("lightup-bot/0.");
        if is_ours { StatusCode::OK } else { StatusCode::FORBIDDEN }
    };
    let routes = axum::Router::new()
        .route("/bot1:secret/sendMessage", any((StatusCode::BAD_REQUEST, Json(no_chat))))
        .route("/mistyped", any("OK (not found)"))
        .route("/endless", any(async move || Body::from_stream(endless())))
        .route("/agent", any(check_agent))
        .fallback(async |path: Uri| (StatusCode::NOT_FOUND, format!("Cannot POST {path}")));
    let server = Server::start(routes);
    let home = Home::new();
    for (flag, path, words) in [
        (
            "notify",
            "bot1:secret/sendMessage?chat_id=5",
            "FAIL  notify      it answers \"Bad Request: chat not found\"",
        ),
        ("notify", "secret?key=secret2", "FAIL  notify      it answers \"Cannot POST [hidden]\""),
        ("notify", "agent", "ok    notify"),
        ("ping", "mistyped", "FAIL  ping        it answers \"OK (not found)\""),
        ("ping", "endless", "ok    ping"),
        ("ping", "agent", "ok    ping"),
    ] {
        let output = home.run(&format!("{DOCTOR} --{flag} {}/{path}", server.address));
        assert!(!output.expect(3, &[words]).stdout.contains("secret"), "{}", output.stdout);
    }
}
