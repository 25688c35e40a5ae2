//! What the server turns away.

use std::io::Read;

use crate::client::{Client, Game};

const PATHS: [&str; 4] = ["/", "/poll", "/command", "/recording"];

#[test]
fn every_path_needs_the_token_of_this_run() {
    let (game, other) = (Game::new(), Game::new());
    let Client { host, token } = &game.client;
    let wrong = ["", &token[..31], &format!("{token}0"), &other.client.token];
    for path in PATHS {
        let bare = format!("GET {path} HTTP/1.1\r\nHost: {host}\r\n\r\n");
        game.client.send(&bare).is_refusal(403, "token");
        for wrong in wrong {
            let request = game.client.get(path, "").replace(token, wrong);
            game.client.send(&request).is_refusal(403, "token");
        }
    }
}

#[test]
fn the_host_must_be_loopback_with_this_port() {
    let game = Game::new();
    let (client, ours) = (&game.client, &game.client.host);
    let port = ours.split_once(':').unwrap().1;
    let with_host = |host: &str| client.send(&client.get("/", "").replace(ours, host));
    assert_eq!(with_host(&format!("localhost:{port}")).status, 200);
    for host in [
        &format!("game.example:{port}"),
        &format!("127.0.0.1.example:{port}"),
        &format!("{ours}\r\nHost: game.example"),
        "127.0.0.1:1",
        "127.0.0.1",
    ] {
        with_host(host).is_refusal(403, "Host");
    }
    client.send(&format!("GET /?token={} HTTP/1.0\r\n\r\n", client.token)).is_refusal(403, "Host");
}

#[test]
fn a_command_from_another_origin_is_not_obeyed() {
    let mut game = Game::new();
    let (request, ours) = (game.client.post(0, r#"{"do":"pause"}"#), game.client.host.clone());
    for origin in ["http://game.example", "null", "http://127.0.0.1:1", &format!("https://{ours}")]
    {
        let request = request.replace(&format!("http://{ours}"), origin);
        game.client.send(&request).is_refusal(403, "Origin");
    }
    game.frame();
    assert!(!game.inspector.is_holding());
}

#[test]
fn wrong_paths_methods_and_numbers_are_named() {
    let mut game = Game::new();
    game.get("/../Cargo.toml", "").is_refusal(404, "no such path");
    game.get("/command", "").is_refusal(405, "takes no GET");
    game.get("/poll", "since=-1").is_refusal(400, "`since`");
    game.get("/poll", "scheduler=x").is_refusal(400, "`scheduler`");
    game.get("/poll", "scheduler=1").is_refusal(409, "no scheduler 1");
}

#[test]
fn a_large_body_or_header_is_refused() {
    let game = Game::new();
    let client = &game.client;
    client.send(&client.post(0, " ".repeat(1025))).is_refusal(413, "1024 bytes");
    let padding = format!("\r\nCookie: {}\r\n\r\n", "x".repeat(80_000));
    assert_eq!(client.send(&client.get("/", "").replace("\r\n\r\n", &padding)).status, 431);
}

#[test]
fn a_connection_over_the_limit_is_closed_and_the_others_are_served() {
    let game = Game::new();
    let mut idle: Vec<_> = (0..32).map(|_| game.client.connect()).collect();
    assert_eq!(game.client.connect().read(&mut [0]).unwrap(), 0);

    let mut answer = String::new();
    std::io::Write::write_all(&mut idle[31], game.client.get("/", "").as_bytes()).unwrap();
    idle[31].read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.1 200"));
}

#[test]
fn a_client_that_says_nothing_is_let_go() {
    let game = Game::new();
    let mut silent = game.client.connect();
    silent.set_read_timeout(Some(std::time::Duration::from_secs(25))).unwrap();
    assert!(silent.read_to_end(&mut Vec::new()).is_ok());
}

#[test]
fn every_answer_has_the_protective_headers() {
    let mut game = Game::new();
    for path in PATHS {
        let head = game.get(path, "").head;
        for header in
            ["default-src 'none'", "connect-src 'self'", "no-store", "no-referrer", "nosniff"]
        {
            assert!(head.contains(header), "{path}: {head}");
        }
    }
}
