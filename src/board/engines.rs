//! A few engines that all tabs share, and searches whose events stream to the page.

use std::convert::Infallible;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;
use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tokio::sync::{Semaphore, mpsc};
use tokio_stream::StreamExt;
use tokio_stream::wrappers::UnboundedReceiverStream;

use super::Studio;
use crate::engine::options::Options;
use crate::engine::{Blueprint, Engine};
use crate::games::othello::Position;
use crate::jobs::lock;
use crate::search::StopFlag;

/// Each has its own table. A further search waits for one of them.
const MAX_ENGINES: usize = 4;
/// A move stops one search and asks for the next at once. Waiting this long for its engine is
/// quicker than building another, and keeps its table.
const HANDOVER: Duration = Duration::from_millis(40);

pub struct Engines {
    blueprint: Blueprint<Position>,
    /// The latest used is last, and knows most about the game at hand.
    idle: Mutex<Vec<Engine>>,
    returned: Condvar,
    free: Arc<Semaphore>,
}

impl Engines {
    /// The first is built now, so that bad options are found before the page opens.
    pub fn new(options: &Options) -> Result<Self> {
        let blueprint = Blueprint::with_pvs(options)?;
        let idle = Mutex::new(vec![blueprint.build()?]);
        Ok(Self {
            blueprint,
            idle,
            returned: Condvar::new(),
            free: Arc::new(Semaphore::new(MAX_ENGINES)),
        })
    }

    pub fn options(&self) -> &Options {
        &self.blueprint.options
    }

    fn lend(&self, work: impl FnOnce(&mut Engine) -> Result<()>) -> Result<()> {
        let is_empty = |idle: &mut Vec<Engine>| idle.is_empty();
        let waited = self.returned.wait_timeout_while(lock(&self.idle), HANDOVER, is_empty);
        let idle = waited.unwrap_or_else(PoisonError::into_inner).0.pop();
        let mut engine = idle.map_or_else(|| self.blueprint.build(), Ok)?;
        let worked = work(&mut engine);
        engine.configure(self.options().clone())?;
        lock(&self.idle).push(engine);
        self.returned.notify_one();
        worked
    }
}

/// A search's end of its response.
pub struct Feed {
    /// It is raised when the page no longer listens.
    pub stop: StopFlag,
    lines: mpsc::UnboundedSender<String>,
}

impl Feed {
    pub fn send(&self, event: &Value) {
        let _ = self.lines.send(format!("{event}\n"));
    }
}

/// Lives as long as the response's body, which goes with its connection.
struct Listener(StopFlag);

impl Drop for Listener {
    fn drop(&mut self) {
        self.0.raise();
    }
}

/// Runs `work` with an engine. The response has a line of JSON for each event, or for an `error`.
pub async fn stream(
    studio: Arc<Studio>,
    work: impl FnOnce(&Studio, &mut Engine, &Feed) -> Result<()> + Send + 'static,
) -> Response {
    let permit = studio.engines.free.clone().acquire_owned().await;
    let (lines, received) = mpsc::unbounded_channel();
    let feed = Feed { stop: StopFlag::default(), lines };
    let listener = Listener(feed.stop.clone());
    tokio::task::spawn_blocking(move || {
        if let Err(cause) = studio.engines.lend(|engine| work(&studio, engine, &feed)) {
            feed.send(&json!({ "error": format!("{cause:#}") }));
        }
        drop(permit);
    });
    let body = UnboundedReceiverStream::new(received).map(move |line| {
        let _held = &listener;
        Ok::<_, Infallible>(line)
    });
    ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(body)).into_response()
}
