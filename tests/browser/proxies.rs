//! The live page through a real nginx and a real Caddy, each set up by the manual's own recipe.

use std::net::TcpStream;
use std::process::Command;

use crate::harness::{Home, Running, eventually, free_address, get_with, recipe};
use crate::visitor::Visitor;

/// Browsers find this name on loopback, and to the bot it is as foreign as any other.
const NAME: &str = "home.localhost";
const PASSWORD: &str = "lamp";
const PLAY: &str = "play --practice --count forever --pause 1s --input script";
const BOT_IN_THE_MANUAL: &str = "127.0.0.1:8080";

/// A proxy on loopback, for as long as this lives.
struct Proxy {
    address: String,
    _server: Running,
}

impl Proxy {
    fn nginx(home: &Home, bot: &str, location: &str) -> Self {
        let mut htpasswd = Command::new("htpasswd");
        htpasswd.args(["-bc", "passwords", "me", PASSWORD]).current_dir(home.path(""));
        Running::start(&mut htpasswd).finish().expect(0, &[]);
        let location = location.replace("/etc/nginx/lightup.htpasswd", "passwords");
        let location = location.replace(BOT_IN_THE_MANUAL, bot);
        let address = free_address();
        // Its usual temporary folders belong to root.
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
            .replace("home.example", &format!("http://{}", by_name(&address)))
            .replace(BOT_IN_THE_MANUAL, bot)
            .replace("HASH", hash.stdout.trim());
        home.write("Caddyfile", format!("{{\nadmin off\ndefault_bind 127.0.0.1\n}}\n{site}"));
        Self::start(address, caddy().arg("run"))
    }

    fn start(address: String, command: &mut Command) -> Self {
        let mut server = Running::start(command);
        eventually("the proxy listens", || {
            assert_eq!(server.process.0.try_wait().unwrap(), None, "{}", server.log("err"));
            TcpStream::connect(&address).is_ok()
        });
        Self { address, _server: server }
    }

    fn page(&self) -> String {
        format!("http://me:{PASSWORD}@{}/lightup/", by_name(&self.address))
    }
}

fn by_name(address: &str) -> String {
    address.replace("127.0.0.1", NAME)
}

fn assert_page_is_live(browser: &str, proxy: &Proxy, bot: Running) {
    let host = format!("Host: {}\r\n", by_name(&proxy.address));
    for path in ["/lightup/", "/lightup/status"] {
        assert!(get_with(&proxy.address, path, &host).contains("401 Unauthorized"), "{path}");
    }
    assert!(get_with(&proxy.address, "/lightup", &host).contains("/lightup/\r\n"), "it redirects");
    let page = Visitor::open(browser, &proxy.page());
    eventually("it has a picture", || {
        page.run("return find('.now img')?.naturalWidth > 0") == true
    });
    let games = page.text("h1");
    eventually("a new game appears", || page.text("h1") != games);
    eventually("it shows no warning", || page.text("#offline").is_empty());
    drop(bot);
    eventually("the silence appears", || page.text("#offline").contains("does not answer"));
}

#[test]
fn the_recipe_for_nginx_needs_no_setting() {
    for browser in ["chrome", "firefox"] {
        let home = Home::new();
        let (bot, address) = home.listening(PLAY);
        let nginx = Proxy::nginx(&home, &address, &recipe("nginx"));
        assert_page_is_live(browser, &nginx, bot);
    }
}

#[test]
fn nginx_may_pass_on_the_public_name_and_the_sub_path() {
    let home = Home::new();
    let (bot, address) = home.listening(&format!("{PLAY} --public-url https://{NAME}/lightup/"));
    let location = recipe("nginx").replace("8080/;", "8080; proxy_set_header Host $host;");
    let nginx = Proxy::nginx(&home, &address, &location);
    assert_page_is_live("chrome", &nginx, bot);
}

#[test]
fn the_recipe_for_caddy_works_with_the_flag_that_its_refusal_names() {
    let home = Home::new();
    let (bot, address) = home.listening("play --practice --at 03:00 --driver-path nowhere");
    let caddy = Proxy::caddy(&home, &address);
    let refusal = Visitor::open("chrome", &caddy.page()).text("body");
    assert!(refusal.contains(NAME) && refusal.contains("--public-url"), "{refusal}");
    drop((bot, caddy));

    let (bot, address) = home.listening(&format!("{PLAY} --public-url https://{NAME}/lightup/"));
    let caddy = Proxy::caddy(&home, &address);
    assert_page_is_live("chrome", &caddy, bot);
}
