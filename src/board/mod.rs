//! The board's server: its page, and the answers to that page's questions.
//!
//! A tab holds its own game, and each request has all that is needed to answer it. So tabs share only
//! the engines and the games that were loaded.

mod engines;
mod games;
mod guard;
mod page;
mod searches;
mod shelves;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow};
use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Json, Router, middleware};
use serde_json::Value;

use engines::Engines;
use guard::Guard;
pub use shelves::Shelf;
use shelves::Shelves;

use crate::book::BookLookup;
use crate::engine::options::Options;
use crate::engine::reference_book;
use crate::search::STACK_BYTES;

/// The most that a request may have, and the most for a file of games.
const MAX_REQUEST_BYTES: usize = 64 << 10;
const MAX_FILE_BYTES: usize = 64 << 20;

/// What all requests share.
struct Studio {
    engines: Engines,
    book: Mutex<BookLookup>,
    shelves: Shelves,
}

type Shared = axum::extract::State<Arc<Studio>>;

/// The page shows its message.
struct Refusal(anyhow::Error);

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (StatusCode::BAD_REQUEST, format!("{:#}", self.0)).into_response()
    }
}

type Answer = Result<Json<Value>, Refusal>;

/// Works an answer out on another thread, so that no other request waits for it.
async fn answer(work: impl FnOnce() -> Result<Value> + Send + 'static) -> Answer {
    let worked = tokio::task::spawn_blocking(work).await.map_err(anyhow::Error::from);
    worked.flatten().map(Json).map_err(Refusal)
}

pub struct Server {
    listener: TcpListener,
    guard: Guard,
    studio: Studio,
}

impl Server {
    /// With `port` 0, the system picks one.
    pub fn bind(port: u16, options: &Options, games: Shelf) -> Result<Self> {
        let studio = Studio {
            engines: Engines::new(options)?,
            book: Mutex::new(reference_book(options)?),
            shelves: Shelves::new(games),
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("cannot listen on port {port}"))?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|cause| anyhow!("cannot make a token: {cause}"))?;
        let guard = Guard {
            port: listener.local_addr()?.port(),
            token: format!("{:032x}", u128::from_le_bytes(secret)),
        };
        Ok(Self { listener, guard, studio })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.guard.port, self.guard.token)
    }

    /// Until the process ends.
    pub fn serve(self) -> Result<()> {
        let api = Router::new()
            .route("/hello", post(games::hello))
            .route("/read", post(games::read).layer(DefaultBodyLimit::max(MAX_FILE_BYTES)))
            .route("/list", post(games::list))
            .route("/open", post(games::open))
            .route("/write", post(games::write))
            .route("/opening", post(games::opening))
            .route("/analyze", post(searches::analyze))
            .route("/review", post(searches::review))
            .route("/move", post(searches::choose))
            .route("/balanced", post(searches::balanced))
            .route("/problem", post(searches::problem));
        let app = Router::new()
            .route("/{token}/", get(page::index))
            .route("/{token}/{name}", get(page::file))
            .nest("/{token}/api", api)
            .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
            .layer(middleware::from_fn_with_state(Arc::new(self.guard), guard::check))
            .with_state(Arc::new(self.studio));

        self.listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .thread_stack_size(STACK_BYTES)
            .build()?;
        runtime.block_on(async {
            // Each depth of a search is a small packet, which must not wait for the next.
            let listener = tokio::net::TcpListener::from_std(self.listener)?
                .tap_io(|stream| drop(stream.set_nodelay(true)));
            Ok(axum::serve(listener, app).await?)
        })
    }
}
