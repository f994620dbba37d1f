//! Tests of `lightup-bot demo` that need no browser. The command serves a lesson as a web page, or
//! saves it as a file. The page holds a "talk": a board, and the scenes of a solver's search on it.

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
        "typical of 100 seeds",
    ] {
        assert!(page.contains(words), "{words}");
    }
    assert!(!page.contains(" src="), "the page should need no other file");
}

/// Runs a `demo` command, and returns the talk from the JSON in the page that it saves.
fn saved_talk(home: &Home, command: &str) -> serde_json::Value {
    home.run(&format!("{command} --out talk.html")).expect(0, &[]);
    let page = home.read("talk.html");
    let (_, from_json) = page.split_once(r#"type="application/json">"#).unwrap();
    let (json, _) = from_json.split_once("</script>").unwrap();
    let data: serde_json::Value = serde_json::from_str(json).unwrap();
    data["talk"].clone()
}

#[test]
fn the_thesis_gets_a_winning_search_and_a_command_that_repeats_it() {
    let home = Home::new();
    let picked = saved_talk(&home, "demo --size 7x7-normal --solver thesis");
    assert!(picked["story"]["scenes"][0]["note"].as_str().unwrap().contains("a move wins"));

    // Two searches are the same if their curves of fitness are.
    let command = picked["command"].as_str().unwrap().strip_prefix("lightup-bot ").unwrap();
    let repeated = saved_talk(&home, command);
    assert_eq!(repeated["story"]["curve"], picked["story"]["curve"]);
}

#[cfg(unix)]
#[test]
fn html_in_the_name_of_a_board_file_is_escaped() {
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

/// Requests the page from the server at `address` with these headers, and returns the raw response.
fn get_page(address: &str, headers: &str) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    write!(stream, "GET / HTTP/1.0\r\n{headers}\r\n\r\n").unwrap();
    std::io::read_to_string(stream).unwrap()
}

/// Returns the status code of a raw HTTP response.
fn status(response: &str) -> &str {
    response.split(' ').nth(1).unwrap()
}

/// Returns the `HOST:PORT` of a URL such as `http://HOST:PORT/`.
fn host_and_port(url: &str) -> &str {
    url.split('/').nth(2).unwrap()
}

#[test]
fn other_host_names_need_the_host_flag_and_other_sites_are_always_refused() {
    let home = Home::new();
    for (flags, class_may_join) in [("", false), ("--host 127.0.0.1", true)] {
        let mut demo = home.command(&format!("demo 3x3:d2cB --no-open {flags}"));
        let (_server, _output, url) = serve(&mut demo, |line| Some(line.into()));
        let own = host_and_port(&url);

        let from_own_page = get_page(own, &format!("Host: {own}\r\nOrigin: http://{own}"));
        assert_eq!(status(&from_own_page), "200");
        assert_eq!(from_own_page.contains(r#"id="join""#), class_may_join);

        let by_other_name = get_page(own, "Host: other.example");
        assert_eq!(status(&by_other_name), if class_may_join { "200" } else { "403" });

        let from_other_site =
            get_page(own, &format!("Host: {own}\r\nOrigin: http://other.example"));
        assert_eq!(status(&from_other_site), "403");
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn pupils_whose_searches_never_end_do_not_hold_up_the_teacher() {
    let home = Home::new();
    let mut demo = home.command("demo 3x3:d2cB --no-open --host 127.0.0.1 --time-limit 1h");
    let (_server, _output, url) = serve(&mut demo, |line| Some(line.into()));
    // Sends a request for a search from the IP address `from`, without waiting for the response.
    let ask = async |from: &str, body: &str| {
        let socket = tokio::net::TcpSocket::new_v4().unwrap();
        socket.bind(format!("{from}:0").parse().unwrap()).unwrap();
        let server = host_and_port(&url).parse().unwrap();
        let mut stream = socket.connect(server).await.unwrap().into_std().unwrap();
        stream.set_nonblocking(false).unwrap();
        stream.set_read_timeout(Some(std::time::Duration::from_secs(180))).unwrap();
        let headers = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());
        write!(stream, "POST /hunt HTTP/1.0\r\nHost: {server}\r\n{headers}\r\n\r\n{body}").unwrap();
        stream
    };

    // A request from the server's own IP address is the teacher's, and any other is a pupil's.
    let endless = r#"{"level": "25x25-hard", "id": "1", "solver": "thesis", "preprocess": "off",
        "epochs": "1000000", "budget": "1000000000000"}"#;
    let mut pupils = Vec::new();
    for _ in 0..30 {
        pupils.push(ask("127.0.0.2", endless).await);
    }
    let teacher = ask("127.0.0.1", r#"{"board": "3x3:d4d"}"#).await;
    assert!(std::io::read_to_string(teacher).unwrap().contains("Solved by rules"));

    // The teacher has an answer, while every pupil is still waiting.
    for pupil in pupils {
        pupil.set_nonblocking(true).unwrap();
        assert_eq!(pupil.peek(&mut [0]).unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_the_demo_says_that_it_opened_no_browser() {
    let home = Home::new();
    let demo = crate::common::Running::start(home.command("demo 3x3:d2cB").env_remove("BROWSER"));
    crate::common::eventually("the demo says so", || {
        demo.stderr().contains("no browser was opened")
    });
}
