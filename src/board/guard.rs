//! Keeps other sites, and other users of this machine, away from the server.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};

use super::address::Address;

const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

impl Address {
    /// Another name may be that of a site which has pointed itself at this machine.
    fn is_us(&self, host: &str) -> bool {
        let (name, port) = host.rsplit_once(':').unwrap_or((host, "80"));
        ["127.0.0.1", "localhost"].contains(&name) && port.parse() == Ok(self.port)
    }

    /// It takes as long wherever the first difference is.
    fn is_token(&self, text: &str) -> bool {
        let differences = text.bytes().zip(self.token.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        text.len() == self.token.len() && differences == 0
    }

    fn objection(&self, request: &Request) -> Option<&'static str> {
        let value =
            |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
        let is_our_page =
            |origin: &str| origin.strip_prefix("http://").is_some_and(|it| self.is_us(it));
        if !value(header::HOST).is_some_and(|host| self.is_us(host)) {
            Some("This server answers only as 127.0.0.1.")
        } else if !value(header::ORIGIN).is_none_or(is_our_page) {
            Some("This server answers only its own page.")
        } else if !request.uri().path().split('/').nth(1).is_some_and(|first| self.is_token(first))
        {
            Some("Open the whole address that `reluca board` printed.")
        } else {
            None
        }
    }
}

pub async fn check(State(address): State<Arc<Address>>, request: Request, next: Next) -> Response {
    let mut response = match address.objection(&request) {
        Some(objection) => (StatusCode::FORBIDDEN, objection).into_response(),
        // The page's own files are named relative to the last slash.
        None if request.uri().path().len() == 1 + address.token.len() => {
            Redirect::to(&format!("/{}/", address.token)).into_response()
        }
        None => next.run(request).await,
    };
    response
        .headers_mut()
        .extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
