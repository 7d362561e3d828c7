//! The service in a web worker. `page/` has the JavaScript around it.
//!
//! A worker answers one request at a time, and hears no message meanwhile. So a search asks the
//! host now and then whether it has been cancelled.

mod host;
mod storage;

use anyhow::Result;
use wasm_bindgen::prelude::*;

use crate::engine::Engine;
use crate::engine::options::{Options, with_game};
use crate::games::Playable;
use crate::search::StopFlag;
use crate::service::storage::Storage;
use crate::service::{Event, Id, Job, Message, Request, ServedGame, Service, Sink};

/// The names of the requests that need an engine.
#[wasm_bindgen(js_name = requestsWithEngine)]
pub fn requests_with_engine() -> Vec<String> {
    Request::WITH_ENGINE.iter().map(|&name| name.to_owned()).collect()
}

/// Answers the lines that `reluca serve` would read.
#[wasm_bindgen]
pub struct Responder(Box<dyn FnMut(&str) -> String>);

#[wasm_bindgen]
impl Responder {
    /// `options` are as in `hash=16,book=on`.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str, has_storage: bool) -> Result<Self, JsError> {
        let options: Options = options.parse()?;
        if options.threads > 1 {
            return Err(JsError::new("option threads: a search in a browser has one thread"));
        }
        let storage = has_storage.then(|| Box::new(storage::Browser) as Box<dyn Storage>);
        let service = Service::new(options.clone(), storage);
        Ok(with_game!(options.game, G => {
            let mut session = Session::<G> { service, options, engine: None };
            Self(Box::new(move |line| session.answer(line)))
        }))
    }

    /// Gives the request's last event. Its progress goes to the host.
    pub fn answer(&mut self, line: &str) -> String {
        self.0(line)
    }
}

struct Session<G: ServedGame> {
    service: Service,
    options: Options,
    /// It is built for the first request that needs it.
    engine: Option<Engine<G>>,
}

impl<G: ServedGame> Session<G> {
    fn answer(&mut self, line: &str) -> String {
        let message = Message::read(line.as_bytes());
        let id = message.id().cloned();
        let handled = match message {
            Message::Request(id, request) => self.handle(id, request),
            Message::Invalid(_, cause) => Err(cause),
            Message::Cancel(_) => Err(anyhow::anyhow!("cancel a request through its signal")),
        };
        handled.unwrap_or_else(|cause| Event::error(&cause)).line(id.as_ref())
    }

    fn handle(&mut self, id: Id, request: Request) -> Result<Event> {
        if request.needs_engine() && self.engine.is_none() {
            self.engine = Some(Engine::new(self.options.clone())?);
        }
        let stop = &StopFlag::asking(host::is_cancelled);
        let job = Job { engine: self.engine.as_mut(), stop, sink: &mut ToHost(id) };
        Ok(self.service.handle(request, job))
    }
}

struct ToHost(Id);

impl<G: Playable> Sink<G> for ToHost {
    fn send(&mut self, event: Event) {
        host::send_progress(&event.line(Some(&self.0)));
    }
}
