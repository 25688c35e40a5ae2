//! A client that writes its own HTTP, so that it can also write it wrongly, and a game for it to talk to.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;

use meanwhile::Scheduler;
use meanwhile_inspector::{Inspector, Options};
use serde_json::Value;

#[derive(Clone)]
pub(crate) struct Client {
    pub(crate) host: String,
    pub(crate) token: String,
}

#[derive(Debug)]
pub(crate) struct Answer {
    pub(crate) status: u16,
    pub(crate) head: String,
    pub(crate) body: String,
}

impl Answer {
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    pub(crate) fn is_refusal(&self, status: u16, cause: &str) {
        assert!(self.status == status && self.body.contains(cause), "{self:?}");
    }
}

impl Client {
    pub(crate) fn of(inspector: &Inspector) -> Self {
        let address = inspector.address().unwrap().strip_prefix("http://").unwrap();
        let (host, token) = address.split_once("/?token=").unwrap();
        Self { host: host.to_owned(), token: token.to_owned() }
    }

    pub(crate) fn connect(&self) -> TcpStream {
        TcpStream::connect(&self.host).unwrap()
    }

    pub(crate) fn get(&self, path: &str, query: &str) -> String {
        format!("GET {path}?token={}&{query} HTTP/1.1\r\nHost: {}\r\n\r\n", self.token, self.host)
    }

    pub(crate) fn post(&self, scheduler: usize, body: impl ToString) -> String {
        let (Self { host, token }, body) = (self, body.to_string());
        format!(
            "POST /command?token={token}&scheduler={scheduler} HTTP/1.1\r\nHost: {host}\r\n\
             Origin: http://{host}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
    }

    pub(crate) fn send(&self, request: &str) -> Answer {
        let (mut stream, mut bytes) = (self.connect(), Vec::new());
        // A refusal may reset the connection, after its answer has come.
        _ = stream.write_all(request.as_bytes());
        _ = stream.read_to_end(&mut bytes);
        let text = String::from_utf8(bytes).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").expect("there should be an answer");
        Answer { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    /// Runs frames until the answer has come.
    pub(crate) fn send_during(&self, request: &str, mut frame: impl FnMut()) -> Answer {
        thread::scope(|threads| {
            let client = threads.spawn(|| self.send(request));
            while !client.is_finished() {
                frame();
                thread::yield_now();
            }
            client.join().unwrap()
        })
    }
}

pub(crate) struct Game {
    pub(crate) scheduler: Scheduler<u64>,
    pub(crate) world: u64,
    pub(crate) inspector: Inspector,
    pub(crate) client: Client,
}

impl Game {
    pub(crate) fn new() -> Self {
        let scheduler = Scheduler::new();
        let options = Options::new().title("Test").memory(1 << 20);
        let inspector = options.try_serve(&scheduler.remote()).unwrap();
        Self { scheduler, world: 0, client: Client::of(&inspector), inspector }
    }

    /// So that the frames that run while an answer is awaited change nothing.
    pub(crate) fn paused() -> Self {
        let game = Self::new();
        game.inspector.set_paused(true);
        game
    }

    pub(crate) fn frame(&mut self) {
        self.scheduler.frame(&mut self.world, 0.02);
    }

    pub(crate) fn frame_number(&self) -> u64 {
        self.scheduler.time(self.scheduler.root()).unwrap().frame
    }

    pub(crate) fn get(&mut self, path: &str, query: &str) -> Answer {
        let client = self.client.clone();
        client.send_during(&client.get(path, query), || self.frame())
    }

    pub(crate) fn command(&mut self, body: impl ToString) -> Answer {
        let client = self.client.clone();
        client.send_during(&client.post(0, body), || self.frame())
    }
}
