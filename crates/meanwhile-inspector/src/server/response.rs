//! Responses, each with the headers that keep the page to itself.

use http_body_util::Full;
use hyper::StatusCode;
use hyper::body::Bytes;
use hyper::header::{self, HeaderValue};

pub(super) type Response = hyper::Response<Full<Bytes>>;

pub(super) const HTML: &str = "text/html; charset=utf-8";
pub(super) const JSON: &str = "application/json";
const TEXT: &str = "text/plain; charset=utf-8";

const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// A status, and its cause in words.
pub(super) struct Refusal(pub(super) StatusCode, pub(super) String);

impl From<Refusal> for Response {
    fn from(Refusal(status, why): Refusal) -> Self {
        respond(status, TEXT, why)
    }
}

impl From<serde_json::Error> for Refusal {
    fn from(why: serde_json::Error) -> Self {
        Self(StatusCode::INTERNAL_SERVER_ERROR, format!("cannot write the answer: {why}"))
    }
}

pub(super) fn no_content() -> Response {
    respond(StatusCode::NO_CONTENT, TEXT, "")
}

pub(super) fn ok(content_type: &'static str, body: impl Into<Bytes>) -> Response {
    respond(StatusCode::OK, content_type, body)
}

pub(super) fn download(html: String) -> Response {
    let mut response = ok(HTML, html);
    let name = HeaderValue::from_static("attachment; filename=\"recording.html\"");
    response.headers_mut().insert(header::CONTENT_DISPOSITION, name);
    response
}

fn respond(status: StatusCode, content_type: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()));
    *response.status_mut() = status;
    for (name, value) in [
        (header::CONTENT_TYPE, content_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
