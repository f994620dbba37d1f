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
        "What repair has done",
        "a row of numbers",
        "It erases around the failures",
        "the median of 100",
    ] {
        assert!(page.contains(words), "{words}");
    }
    assert!(!page.contains(" src="), "it needs no other file");
}

#[test]
fn the_thesis_gets_a_hunt_and_a_command_that_repeats_it() {
    let home = Home::new();
    let talk = |command: &str| {
        home.run(&format!("{command} --out talk.html")).expect(0, &[]);
        let page = home.read("talk.html");
        let data = page.split_once(r#"type="application/json">"#).unwrap().1;
        let data: serde_json::Value =
            serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap();
        data["talk"].clone()
    };
    let picked = talk("demo --size 7x7-normal --solver thesis");
    assert!(picked["story"]["scenes"][0]["note"].as_str().unwrap().contains("a move wins"));
    let repeated = talk(picked["command"].as_str().unwrap().strip_prefix("lightup-bot ").unwrap());
    assert_eq!(repeated["story"]["curve"], picked["story"]["curve"]);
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
#[tokio::test]
async fn pupils_whose_hunts_never_end_do_not_hold_up_the_teacher() {
    let home = Home::new();
    let mut demo = home.command("demo 3x3:d2cB --no-open --host 127.0.0.1 --time-limit 1h");
    let (_server, _output, url) = serve(&mut demo, |line| Some(line.into()));
    let ask = async |from: &str, body: &str| {
        let socket = tokio::net::TcpSocket::new_v4().unwrap();
        socket.bind(format!("{from}:0").parse().unwrap()).unwrap();
        let server = url.split('/').nth(2).unwrap().parse().unwrap();
        let mut stream = socket.connect(server).await.unwrap().into_std().unwrap();
        stream.set_nonblocking(false).unwrap();
        stream.set_read_timeout(Some(std::time::Duration::from_secs(180))).unwrap();
        let headers = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());
        write!(stream, "POST /hunt HTTP/1.0\r\nHost: {server}\r\n{headers}\r\n\r\n{body}").unwrap();
        stream
    };
    let endless = r#"{"level": "25x25-hard", "id": "1", "solver": "thesis", "preprocess": "off",
        "epochs": "1000000", "budget": "1000000000000"}"#;
    let mut pupils = Vec::new();
    for _ in 0..30 {
        pupils.push(ask("127.0.0.2", endless).await);
    }
    let teacher = ask("127.0.0.1", r#"{"board": "3x3:d4d"}"#).await;
    assert!(std::io::read_to_string(teacher).unwrap().contains("Solved by rules"));
    for pupil in pupils {
        pupil.set_nonblocking(true).unwrap();
        assert_eq!(pupil.peek(&mut [0]).unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_it_says_that_it_opened_nothing() {
    let home = Home::new();
    let demo = crate::common::Running::start(home.command("demo 3x3:d2cB").env_remove("BROWSER"));
    crate::common::eventually("it says so", || demo.log("err").contains("no browser was opened"));
}
