//! The `demo` command, as far as it needs no browser.

use std::io::Write;
use std::net::TcpStream;

use crate::common::{Home, serve};

#[test]
fn the_saved_page_has_the_whole_lesson() {
    let home = Home::new();
    home.write("config.toml", include_str!("../../config.toml"));
    home.run("demo --out talk.html").expect(0, &["talk.html"]);
    let page = home.read("talk.html");
    for words in [
        "14x14-hard",
        r#""phase":"preprocessing""#,
        "a row of numbers",
        "A ring around",
        "the median of 100",
    ] {
        assert!(page.contains(words), "{words}");
    }
    assert!(!page.contains(" src="), "it needs no other file");
}

#[cfg(unix)]
#[test]
fn a_title_stays_text() {
    let home = Home::new();
    home.write("<!--<b>.txt", "3x3:d2cB");
    home.run("demo <!--<b>.txt --out talk.html").expect(0, &[]);
    assert!(!home.read("talk.html").contains("<!--"));
}

#[test]
fn bad_input_is_explained_and_nothing_is_overwritten() {
    let home = Home::new();
    home.write("huge.txt", (".".repeat(101) + "\n").repeat(101));
    home.write("board.txt", "3x3:d2cB");
    home.run("demo huge.txt --out talk.html").expect(2, &["10000 cells"]);
    home.run("demo board.txt --out board.txt").expect(2, &["--out"]);
    assert_eq!(home.read("board.txt"), "3x3:d2cB");
}

#[test]
fn only_with_host_may_a_stranger_join_and_no_other_site_may_ever() {
    let home = Home::new();
    for (flags, is_open) in [("", false), ("--host 127.0.0.1", true)] {
        let (_server, _output, url) =
            serve(&mut home.command(&format!("demo 3x3:d2cB --no-open {flags}")), |line| {
                Some(line.into())
            });
        let own = url.split('/').nth(2).unwrap();
        let get = |headers: String| {
            let mut stream = TcpStream::connect(own).unwrap();
            write!(stream, "GET / HTTP/1.0\r\n{headers}\r\n\r\n").unwrap();
            std::io::read_to_string(stream).unwrap()
        };
        let page = get(format!("Host: {own}\r\nOrigin: http://{own}"));
        assert_eq!((&page[9..12], page.contains(r#"id="join""#)), ("200", is_open));
        assert_eq!(&get("Host: other.example".into())[9..12], if is_open { "200" } else { "403" });
        assert_eq!(&get(format!("Host: {own}\r\nOrigin: http://other.example"))[9..12], "403");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_it_says_that_it_opened_nothing() {
    let home = Home::new();
    let demo = crate::common::Running::start(home.command("demo 3x3:d2cB").env_remove("BROWSER"));
    crate::common::eventually("it says so", || demo.log("err").contains("no browser was opened"));
}
