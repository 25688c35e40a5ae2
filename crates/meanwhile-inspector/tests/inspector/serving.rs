//! Starting, polling and ending.

use std::io::{ErrorKind, Write};
use std::net::TcpListener;

use meanwhile::Scheduler;
use meanwhile_inspector::Options;
use serde_json::json;

use crate::client::Game;

#[test]
fn a_poll_gives_the_dump_and_only_the_history_that_is_new() {
    let mut game = Game::paused();
    let nap = game.scheduler.start(&mut 0, |co| co.sleep(9.0));
    let first = game.get("/poll", "dump=1").json();
    assert_eq!((&first["title"], &first["schedulers"]), (&json!("Test"), &json!(["main"])));
    assert_eq!((&first["is_paused"], &first["rewind"]), (&json!(true), &json!(null)));
    assert_eq!(first["dump"], json!(game.scheduler.dump()));
    assert_eq!(first["history"], json!(game.scheduler.history()));

    game.scheduler.set_name(nap, "nap");
    let second = game.get("/poll", &format!("since={}&dump=0", first["history"]["next"])).json();
    let records = second["history"]["records"].as_array().unwrap();
    assert_eq!((records.len(), &records[0]["event"]["Named"]["name"]), (1, &json!("nap")));
    assert_eq!(second["dump"], json!(null));
}

#[test]
fn with_no_frames_a_poll_is_empty_and_a_command_is_never_obeyed() {
    let mut game = Game::new();
    let client = &game.client;
    std::thread::scope(|threads| {
        threads.spawn(|| assert_eq!(client.send(&client.get("/poll", "")).status, 204));
        threads.spawn(|| client.send(&client.get("/recording", "")).is_refusal(409, "no frames"));
        client.send(&client.post(0, r#"{"do":"pause"}"#)).is_refusal(409, "no frames");
    });
    assert_eq!(game.get("/poll", "").json()["is_paused"], false);
}

#[test]
fn a_taken_port_is_named_and_the_game_goes_on() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let mut scheduler = Scheduler::new();
    let error = Options::new().port(port).try_serve(&scheduler.remote()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::AddrInUse);
    assert!(error.to_string().contains(&format!("port {port}: it is taken")), "{error}");

    let inspector = Options::new().port(port).serve(&scheduler.remote());
    inspector.set_paused(true);
    scheduler.frame(&mut (), 0.02);
    assert_eq!((inspector.address(), scheduler.dump().frame), (None, 1));
    assert!(scheduler.history().records.is_empty());
}

#[test]
fn it_is_served_until_its_last_scheduler_is_dropped() {
    let Game { scheduler, inspector, client, .. } = Game::new();
    let mut second = Scheduler::new();
    inspector.watch("second", &second.remote());
    drop(scheduler);
    for (path, query) in [("/poll", "dump=1"), ("/poll", "scheduler=1"), ("/recording", "")] {
        let answer = client.send_during(&client.get(path, query), || second.frame(&mut (), 0.02));
        assert_eq!(answer.status, 200);
    }

    let mut idle = client.connect();
    drop(second);
    assert_eq!(inspector.address(), None);
    idle.set_nonblocking(true).unwrap();
    let read = std::io::Read::read(&mut idle, &mut [0]).map_err(|why| why.kind());
    assert!(matches!(read, Ok(0) | Err(ErrorKind::ConnectionReset)), "{read:?}");
}

#[test]
fn stuck_clients_hold_up_neither_frames_nor_other_clients() {
    let mut game = Game::new();
    // An answer that no socket's buffer can hold.
    for _ in 0..16 {
        let handle = game.scheduler.start(&mut 0, |co| co.sleep(1e9));
        game.scheduler.set_name(handle, "x".repeat(1 << 20));
    }
    let (mut deaf, mut slow) = (game.client.connect(), game.client.connect());
    deaf.write_all(game.client.get("/poll", "dump=1").as_bytes()).unwrap();
    let command = game.client.post(0, r#"{"do":"pause"}"#);
    slow.write_all(&command.as_bytes()[..command.len() - 1]).unwrap();
    deaf.set_nonblocking(true).unwrap();
    while deaf.peek(&mut [0]).is_err() {
        game.frame();
    }

    let before = game.frame_number();
    (0..1_000).for_each(|_| game.frame());
    assert_eq!(game.frame_number(), before + 1_000);
    assert_eq!(game.get("/poll", "").json()["is_paused"], false);
    // It has not been let go, so the frames did not wait for that.
    slow.set_nonblocking(true).unwrap();
    assert_eq!(slow.peek(&mut [0]).unwrap_err().kind(), ErrorKind::WouldBlock);
}
