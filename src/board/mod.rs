//! The board's server. It serves the page, and carries the page's requests to the service.
//!
//! A request is posted as the line that `reluca serve` would read, and its events come back as the
//! lines of the response. Closing the connection cancels it.

mod address;
mod disk;
mod guard;
mod page;

use std::convert::Infallible;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Router, middleware};
use tokio::sync::mpsc;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;

pub use address::{Address, listen};
pub use disk::Disk;

use crate::games::othello::Position;
use crate::search::StopFlag;
use crate::service::{Event, Id, MAX_FILE_BYTES, Message, Pool, PoolSize, Service, Sink};

/// Files travel as base64, which takes four bytes for three.
const MAX_REQUEST_BYTES: usize = MAX_FILE_BYTES / 3 * 4 + (1 << 20);
/// The events that may wait for a page to read them. Its search then waits too.
const WAITING_EVENTS: usize = 64;
const POOL_SIZE: PoolSize =
    PoolSize { searches: 4, others: 4, wait_for_engine: Duration::from_millis(40) };

/// Passes the events of one request to its response.
struct Reply {
    id: Option<Id>,
    lines: mpsc::Sender<String>,
}

impl Sink<Position> for Reply {
    fn send(&mut self, event: Event) {
        // If the connection has closed, nobody wants it.
        let _ = self.lines.blocking_send(event.line(self.id.as_ref()));
    }
}

/// Lives as long as the response's body, which is dropped when its connection closes.
struct CancelOnDrop(Option<StopFlag>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.iter().for_each(StopFlag::raise);
    }
}

async fn answer(State(pool): State<Arc<Pool<Position>>>, body: Bytes) -> Response {
    let (lines, received) = mpsc::channel(WAITING_EVENTS);
    let message = Message::read(&body);
    let reply = Reply { id: message.id().cloned(), lines };
    let cancel = CancelOnDrop(pool.accept(message, body.len(), Box::new(reply)));
    let events = ReceiverStream::new(received).map(move |line| {
        let _held = &cancel;
        Ok::<_, Infallible>(line)
    });
    ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(events)).into_response()
}

pub struct Server(Pool<Position>);

impl Server {
    /// A bad option is found now, before the page opens.
    pub fn new(service: Service) -> Result<Self> {
        Pool::start(service, POOL_SIZE).map(Self)
    }

    /// Serves until the process ends.
    pub fn serve(self, listener: TcpListener, address: Address) -> Result<()> {
        let app = Router::new()
            .route("/{token}/", get(page::index))
            .route("/{token}/api", post(answer))
            .route("/{token}/{*path}", get(page::file))
            .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
            .layer(middleware::from_fn_with_state(Arc::new(address), guard::check))
            .with_state(Arc::new(self.0));

        listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            // Each depth of a search is a small packet, which must not wait for the next.
            let listener = tokio::net::TcpListener::from_std(listener)?
                .tap_io(|stream| drop(stream.set_nodelay(true)));
            Ok(axum::serve(listener, app).await?)
        })
    }
}
