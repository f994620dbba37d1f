//! Tests of the parsers for addresses.

use super::*;

/// Asserts that the first text of each pair is parsed as the URL in the second.
fn assert_parsed_as(cases: &[(&str, &str)]) {
    for (text, url) in cases {
        assert_eq!(address(text).unwrap().as_str(), *url);
        assert_eq!(receiver_address(text).unwrap().as_str(), *url);
    }
}

#[test]
fn a_port_alone_means_localhost() {
    assert_parsed_as(&[
        ("localhost:4444", "http://localhost:4444/"),
        ("4444", "http://localhost:4444/"),
        (":4444", "http://localhost:4444/"),
        ("4444/wd/hub", "http://localhost:4444/wd/hub"),
    ]);
}

#[test]
fn a_login_may_contain_any_character_and_makes_https_the_default() {
    assert_parsed_as(&[
        ("me:key@grid:4444/wd/hub", "https://me:key@grid:4444/wd/hub"),
        ("me:a://b@grid", "https://me:a%3A%2F%2Fb@grid/"),
        ("http://me:p@s/s#?%40@grid/", "http://me:p%40s%2Fs%23%3F%40@grid/"),
        ("https://me:p#ss@ntfy.example/topic", "https://me:p%23ss@ntfy.example/topic"),
        ("https://me:/ab@ntfy.example/topic", "https://me:%2Fab@ntfy.example/topic"),
        ("http://me:P@ss.w/x@grid:4444/", "http://me:P%40ss.w%2Fx@grid:4444/"),
        ("http://me:12?a=b@grid:4444/", "http://me:12%3Fa%3Db@grid:4444/"),
        ("http://me:a#b@c/d@grid:4444/", "http://me:a%23b%40c%2Fd@grid:4444/"),
        ("http://me:12/34@127.0.0.1:80/topic", "http://me:12%2F34@127.0.0.1/topic"),
        ("https://me@a.example:p/w@grid/", "https://me%40a.example:p%2Fw@grid/"),
        ("https://:tk_1@ntfy.example/topic", "https://:tk_1@ntfy.example/topic"),
    ]);
}

#[test]
fn a_path_or_a_query_may_contain_an_at_sign() {
    assert_parsed_as(&[
        ("https://hooks.example/a@b/c", "https://hooks.example/a@b/c"),
        ("http://nas:8000/mail?to=me@a.example", "http://nas:8000/mail?to=me@a.example"),
        (":8000/a@b", "http://localhost:8000/a@b"),
        ("https://me:pw@ntfy.example/t?email=a@b", "https://me:pw@ntfy.example/t?email=a@b"),
    ]);
}

#[test]
fn an_at_sign_that_could_end_a_login_or_belong_to_the_path_is_refused() {
    for text in [
        "http://nas:8000/a@b.example/c",
        "https://me:12/34@grid.example/",
        "https://me:P@ss.w/x@grid.example/",
        "https://me:p/w@hooks.example/a@b",
        "https://hooks.example/key#a@b.example",
    ] {
        assert_eq!(receiver_address(text), Err(UNCLEAR_LOGIN), "{text}");
    }
}

#[test]
fn the_default_scheme_is_http_only_for_this_machine_or_with_a_port_other_than_443() {
    for (text, scheme) in [
        ("host.example/bot1:KEY", "https"),
        ("host.example?key=a:b", "https"),
        ("host.example/to?url=http://a", "https"),
        ("host.example:443/topic", "https"),
        ("localhost.example/topic", "https"),
        ("localhostel.example", "https"),
        ("[2001:db8::1]/topic", "https"),
        ("LOCALHOST/topic", "http"),
        ("127.0.0.1/topic", "http"),
        ("grid:4444/wd/hub", "http"),
    ] {
        assert_eq!(receiver_address(text).unwrap().scheme(), scheme, "{text}");
    }
}

#[test]
fn a_number_as_the_host_or_an_unknown_scheme_is_refused() {
    for text in ["70000", "http://4444", "1.5", "0x7e000001", "me:key@4444", "ntfy://:a@b/c"] {
        assert!(address(text).is_err(), "{text}");
    }
}

#[test]
fn an_address_pasted_with_its_quotes_or_its_variable_name_is_refused() {
    for text in ["\"https://host.example/\"", "LIGHTUP_PING=https://host.example/"] {
        assert!(address(text).is_err(), "{text}");
    }
}

#[test]
fn a_puzzle_id_or_a_level_is_not_a_page_address_but_an_ip_address_is() {
    for text in ["5143742", "5,143,742", "4444", "25x25", "7x7-hard", "daily"] {
        assert!(page_address(text).is_err(), "{text}");
    }
    assert!(page_address("192.168.1.2").is_ok());
}

#[test]
fn the_public_address_ends_in_a_slash_and_may_have_no_login_or_query() {
    let url = public_address("Home.example/lightup").unwrap();
    assert_eq!(url.as_str(), "https://home.example/lightup/");
    for text in ["https://me:secret@home.example/", "home.example/?key=secret"] {
        assert!(public_address(text).unwrap_err().starts_with("leave out"), "{text}");
    }
}
