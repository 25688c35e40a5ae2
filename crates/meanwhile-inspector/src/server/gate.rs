//! Who may come in.

use hyper::header::{HOST, ORIGIN};
use hyper::http::request::Parts;
use hyper::{StatusCode, Uri};

use super::response::Refusal;

pub(super) struct Gate {
    pub(super) port: u16,
    pub(super) token: String,
}

impl Gate {
    pub(super) fn check(&self, request: &Parts) -> Result<(), Refusal> {
        let refuse = |why: &str| Err(Refusal(StatusCode::FORBIDDEN, why.to_owned()));
        // Another site can point its own name at loopback, and the browser then sends that name.
        let mut hosts = request.headers.get_all(HOST).iter().map(|it| it.to_str());
        let host = match (hosts.next(), hosts.next()) {
            (Some(Ok(host)), None) if self.is_ours(host) => host,
            _ => {
                return refuse(
                    "the Host is not this inspector's: open the address that was printed",
                );
            }
        };
        let origin = format!("http://{host}");
        if request.headers.get_all(ORIGIN).iter().any(|it| *it != origin) {
            return refuse("the Origin is not this inspector's");
        }
        if !parameter(&request.uri, "token").is_some_and(|it| self.is_token(it)) {
            return refuse("the token is missing or wrong: open the address that this run printed");
        }
        Ok(())
    }

    fn is_ours(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port.parse() == Ok(self.port)
    }

    /// Takes as long wherever the difference is.
    fn is_token(&self, given: &str) -> bool {
        let pairs = given.bytes().zip(self.token.bytes());
        let difference = pairs.fold(0, |sum, (a, b)| std::hint::black_box(sum | (a ^ b)));
        given.len() == self.token.len() && difference == 0
    }
}

/// All of ours are digits or hex, so none needs decoding.
pub(super) fn parameter<'a>(uri: &'a Uri, name: &str) -> Option<&'a str> {
    uri.query()?.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
}
