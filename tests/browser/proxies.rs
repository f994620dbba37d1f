//! Tests that the live page of `--listen` works behind a reverse proxy. They run a real nginx and
//! a real Caddy, each with its *recipe*, which is the configuration shown in docs/live-page.md.

use std::net::TcpStream;
use std::process::Command;

use crate::harness::{Home, Running, eventually, free_address, get_with, recipe};
use crate::visitor::Visitor;

/// The proxy's public host name. Browsers resolve it to this machine, but the bot treats it like
/// any other name, and accepts it only if `--public-url` has it.
const NAME: &str = "home.localhost";
/// The password that the proxy requires of the user `me`.
const PASSWORD: &str = "lamp";
/// A bot that keeps playing, so that its live page keeps changing.
const PLAY: &str = "play --practice --count forever --pause 1s --input script";
/// The bot's address in the recipes, which the tests replace with its real address.
const BOT_IN_THE_MANUAL: &str = "127.0.0.1:8080";

/// A running nginx or Caddy in front of a bot. It stops when this value is dropped.
struct Proxy {
    /// The proxy's `127.0.0.1:PORT`.
    address: String,
    _server: Running,
}

impl Proxy {
    /// Starts nginx with this `location` block, in front of the bot at the address `bot`.
    fn nginx(home: &Home, bot: &str, location: &str) -> Self {
        let mut htpasswd = Command::new("htpasswd");
        htpasswd.args(["-bc", "passwords", "me", PASSWORD]).current_dir(home.path(""));
        Running::start(&mut htpasswd).finish().expect(0, &[]);

        let location = location.replace("/etc/nginx/lightup.htpasswd", "passwords");
        let location = location.replace(BOT_IN_THE_MANUAL, bot);
        let address = free_address();
        // Only root can write to nginx's default temporary folders, so use the test's own.
        let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path tmp;"))
            .concat();
        home.write(
            "nginx.conf",
            format!(
                "daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
                 http {{ access_log off; {folders} server {{ listen {address}; {location} }} }}"
            ),
        );

        let mut nginx = Command::new(which::which("nginx").unwrap_or("/usr/sbin/nginx".into()));
        nginx.arg("-p").arg(home.path("")).args(["-c", "nginx.conf"]);
        Self::start(address, &mut nginx)
    }

    /// Starts Caddy with the manual's recipe, in front of the bot at the address `bot`.
    fn caddy(home: &Home, bot: &str) -> Self {
        let caddy = || {
            let mut command = Command::new("caddy");
            command
                .envs(["XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, home.path("caddy"))));
            command.current_dir(home.path(""));
            command
        };
        let hash =
            Running::start(caddy().args(["hash-password", "--plaintext", PASSWORD])).finish();

        let address = free_address();
        let site = recipe("caddyfile")
            .replace("home.example", &format!("http://{}", with_public_name(&address)))
            .replace(BOT_IN_THE_MANUAL, bot)
            .replace("HASH", hash.stdout.trim());
        home.write("Caddyfile", format!("{{\nadmin off\ndefault_bind 127.0.0.1\n}}\n{site}"));
        Self::start(address, caddy().arg("run"))
    }

    /// Runs `command`, and waits until it listens at `address`. Fails at once if the command exits.
    fn start(address: String, command: &mut Command) -> Self {
        let mut server = Running::start(command);
        eventually("the proxy listens", || {
            assert_eq!(server.process.0.try_wait().unwrap(), None, "{}", server.stderr());
            TcpStream::connect(&address).is_ok()
        });
        Self { address, _server: server }
    }

    /// Returns the URL of the live page behind this proxy, including the login.
    fn page(&self) -> String {
        format!("http://me:{PASSWORD}@{}/lightup/", with_public_name(&self.address))
    }
}

/// Replaces the IP address in `127.0.0.1:PORT` with the public host name.
fn with_public_name(address: &str) -> String {
    address.replace("127.0.0.1", NAME)
}

/// Asserts that the live page works through `proxy` in this browser. This ends by killing the
/// bot.
fn assert_page_is_live(browser: &str, proxy: &Proxy, bot: Running) {
    // The proxy requires the password, and redirects a path without the final slash.
    let host = format!("Host: {}\r\n", with_public_name(&proxy.address));
    for path in ["/lightup/", "/lightup/status"] {
        assert!(get_with(&proxy.address, path, &host).contains("401 Unauthorized"), "{path}");
    }
    assert!(get_with(&proxy.address, "/lightup", &host).contains("/lightup/\r\n"), "it redirects");

    // The page loads its screenshots, and updates itself as the bot plays.
    let page = Visitor::open(browser, &proxy.page());
    eventually("it shows a screenshot", || {
        page.run("return find('.now img')?.naturalWidth > 0") == true
    });
    let games = page.text("h1");
    eventually("a new game appears", || page.text("h1") != games);
    eventually("it shows no warning", || page.text("#offline").is_empty());

    // When the bot is gone, the page says so.
    drop(bot);
    eventually("the warning appears", || page.text("#offline").contains("does not answer"));
}

#[test]
fn the_recipe_for_nginx_works_without_public_url() {
    for browser in ["chrome", "firefox"] {
        let home = Home::new();
        let (bot, address) = home.listening(PLAY);
        let nginx = Proxy::nginx(&home, &address, &recipe("nginx"));
        assert_page_is_live(browser, &nginx, bot);
    }
}

#[test]
fn with_public_url_nginx_may_forward_the_host_name_and_the_whole_path() {
    let home = Home::new();
    let (bot, address) = home.listening(&format!("{PLAY} --public-url https://{NAME}/lightup/"));
    // Without the final slash in `proxy_pass`, nginx forwards the path with its `/lightup/`.
    let location = recipe("nginx").replace("8080/;", "8080; proxy_set_header Host $host;");
    let nginx = Proxy::nginx(&home, &address, &location);
    assert_page_is_live("chrome", &nginx, bot);
}

#[test]
fn the_recipe_for_caddy_needs_public_url_and_the_bot_says_so() {
    let home = Home::new();

    // Caddy forwards the public host name, which the bot refuses unless --public-url has it.
    let (bot, address) = home.listening("play --practice --at 03:00 --driver-path nowhere");
    let caddy = Proxy::caddy(&home, &address);
    let refusal = Visitor::open("chrome", &caddy.page()).text("body");
    assert!(refusal.contains(NAME) && refusal.contains("--public-url"), "{refusal}");
    drop((bot, caddy));

    let (bot, address) = home.listening(&format!("{PLAY} --public-url https://{NAME}/lightup/"));
    let caddy = Proxy::caddy(&home, &address);
    assert_page_is_live("chrome", &caddy, bot);
}
