//! Threads that handle requests side by side, and cancelling by id.
//!
//! Requests that search wait in one queue for the engines. All others have a queue and threads of
//! their own, so that they never wait for a search. A search that is cancelled while it waits moves
//! to that second queue, where a small engine gives it the answer of depth 1.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow};

use super::event::{Event, Id};
use super::job::{Job, Sink};
use super::message::Message;
use super::request::Request;
use super::{ServedGame, Service};
use crate::engine::options::Options;
use crate::engine::{Engine, EngineFactory};
use crate::search::{STACK_BYTES, StopFlag};
use crate::sync::lock;

/// The most requests that may wait, and the most bytes in their lines.
const MAX_WAITING: usize = 16_384;
const MAX_WAITING_BYTES: usize = 16 << 20;

#[derive(Clone, Copy)]
pub struct PoolSize {
    /// The most searches at once. Each has an engine, which is built when it is first needed.
    pub searches: usize,
    /// The most other requests at once. With one, they are answered in the order of their arrival.
    pub others: usize,
    /// How long a search waits for a busy engine before it builds another. Where a client cancels
    /// one search to start the next, waiting is quicker, and keeps the engine's table.
    pub wait_for_engine: Duration,
}

#[derive(Clone, Copy)]
enum Queue {
    Searches,
    Others,
}

enum Work {
    Answer(Id, Request, StopFlag),
    /// An error waits its turn too, so that whoever accepts messages never waits for a sink.
    Refuse(Error),
}

struct Waiting<G> {
    work: Work,
    line_bytes: usize,
    sink: Box<dyn Sink<G> + Send>,
}

struct State<G> {
    /// Indexed by [`Queue`].
    waiting: [VecDeque<Waiting<G>>; 2],
    waiting_bytes: usize,
    /// The stop flag of each request that is waiting or running.
    stops: HashMap<Id, StopFlag>,
    /// The requests whose last event has not been sent in full.
    unfinished: usize,
    is_closed: bool,
}

struct Shared<G: ServedGame> {
    service: Service,
    size: PoolSize,
    factory: EngineFactory<G>,
    small_factory: EngineFactory<G>,
    state: Mutex<State<G>>,
    /// Indexed by [`Queue`].
    has_work: [Condvar; 2],
    has_room: Condvar,
    is_idle: Condvar,
    /// The engine that was used last is taken first, since its table knows the game at hand.
    idle_engines: Mutex<Vec<Engine<G>>>,
    engine_returned: Condvar,
}

/// Dropping a pool cancels its requests and ends its threads.
pub struct Pool<G: ServedGame>(Arc<Shared<G>>);

impl<G: ServedGame> Pool<G> {
    /// The first engine is built now, so that a bad option is found before the first request.
    pub fn start(service: Service, size: PoolSize) -> Result<Self> {
        let factory = EngineFactory::load(service.options.clone())?;
        let small = Options { hash: 1, threads: 1, book: false, ..service.options.clone() };
        let pool = Self(Arc::new(Shared {
            size,
            small_factory: EngineFactory::load(small)?,
            idle_engines: Mutex::new(vec![factory.build()?]),
            factory,
            service,
            state: Mutex::new(State {
                waiting: Default::default(),
                waiting_bytes: 0,
                stops: HashMap::new(),
                unfinished: 0,
                is_closed: false,
            }),
            has_work: Default::default(),
            has_room: Condvar::new(),
            is_idle: Condvar::new(),
            engine_returned: Condvar::new(),
        }));
        for (queue, threads) in [(Queue::Searches, size.searches), (Queue::Others, size.others)] {
            for _ in 0..threads {
                let shared = pool.0.clone();
                let thread = thread::Builder::new().name("service".into()).stack_size(STACK_BYTES);
                thread.spawn(move || shared.serve(queue)).context("cannot start a thread")?;
            }
        }
        Ok(pool)
    }

    /// Acts on a client's message, whose events go to `sink`. A request that was taken on gives the
    /// flag that cancels it.
    pub fn accept(
        &self,
        message: Message,
        line_bytes: usize,
        sink: Box<dyn Sink<G> + Send>,
    ) -> Option<StopFlag> {
        let mut state = lock(&self.0.state);
        let work = match message {
            Message::Cancel(id) => {
                self.cancel(&mut state, &id);
                return None;
            }
            Message::Invalid(_, cause) => Work::Refuse(cause),
            Message::Request(id, _) if state.stops.contains_key(&id) => {
                Work::Refuse(anyhow!("this id is in use by an earlier request"))
            }
            Message::Request(id, request) => Work::Answer(id, request, StopFlag::default()),
        };
        let mut queue = Queue::Others;
        let mut flag = None;
        if let Work::Answer(id, request, stop) = &work {
            state.stops.insert(id.clone(), stop.clone());
            flag = Some(stop.clone());
            if request.needs_engine() {
                queue = Queue::Searches;
            }
        }
        state.unfinished += 1;
        state.waiting_bytes += line_bytes;
        state.waiting[queue as usize].push_back(Waiting { work, line_bytes, sink });
        self.0.has_work[queue as usize].notify_one();
        flag
    }

    /// An unknown id is no error, since its request may have ended a moment ago.
    fn cancel(&self, state: &mut State<G>, id: &Id) {
        let Some(stop) = state.stops.get(id) else { return };
        stop.raise();
        let [searches, others] = &mut state.waiting;
        let has_id =
            |waiting: &Waiting<G>| matches!(&waiting.work, Work::Answer(its, ..) if its == id);
        if let Some(index) = searches.iter().rposition(has_id) {
            others.extend(searches.remove(index));
            self.0.has_work[Queue::Others as usize].notify_one();
        }
    }

    /// Returns once the waiting requests are within their limits.
    pub fn wait_for_room(&self) {
        let state = lock(&self.0.state);
        drop(self.0.has_room.wait_while(state, |state| state.is_full()));
    }

    /// Waits at most this long for every request to end, and tells whether they have.
    pub fn wait_until_idle(&self, timeout: Duration) -> bool {
        let is_busy = |state: &mut State<G>| state.unfinished > 0;
        let waited = self.0.is_idle.wait_timeout_while(lock(&self.0.state), timeout, is_busy);
        let (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        state.unfinished == 0
    }
}

impl<G: ServedGame> Drop for Pool<G> {
    fn drop(&mut self) {
        let mut state = lock(&self.0.state);
        state.is_closed = true;
        state.stops.values().for_each(StopFlag::raise);
        self.0.has_work.iter().for_each(Condvar::notify_all);
    }
}

impl<G> State<G> {
    fn is_full(&self) -> bool {
        let waiting: usize = self.waiting.iter().map(VecDeque::len).sum();
        waiting >= MAX_WAITING || self.waiting_bytes >= MAX_WAITING_BYTES
    }
}

impl<G: ServedGame> Shared<G> {
    /// The loop of one thread.
    fn serve(&self, queue: Queue) {
        let mut small_engine = None;
        while let Some(Waiting { work, mut sink, .. }) = self.next(queue) {
            let last_event = match work {
                Work::Refuse(cause) => Event::error(&cause),
                Work::Answer(id, request, stop) => {
                    let job = Job { engine: None, stop: &stop, sink: sink.as_mut() };
                    let handled = match queue {
                        Queue::Searches => self.handle_search(request, job),
                        Queue::Others => self.handle_other(request, job, &mut small_engine),
                    };
                    // The id is freed first, since a client may use it again as soon as it has the
                    // last event.
                    lock(&self.state).stops.remove(&id);
                    handled.unwrap_or_else(|cause| Event::error(&cause))
                }
            };
            sink.send(last_event);
            drop(sink);
            self.count_finished();
        }
    }

    /// Waits for a request. It gives `None` once the pool has been dropped.
    fn next(&self, queue: Queue) -> Option<Waiting<G>> {
        let has_none =
            |state: &mut State<G>| state.waiting[queue as usize].is_empty() && !state.is_closed;
        let waited = self.has_work[queue as usize].wait_while(lock(&self.state), has_none);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        if state.is_closed {
            return None;
        }
        if state.is_full() {
            self.has_room.notify_one();
        }
        let waiting = state.waiting[queue as usize].pop_front()?;
        state.waiting_bytes -= waiting.line_bytes;
        Some(waiting)
    }

    fn handle_search(&self, request: Request, job: Job<G>) -> Result<Event> {
        let mut engine = self.take_engine()?;
        let job = Job { engine: Some(&mut engine), stop: job.stop, sink: job.sink };
        let last_event = self.service.handle(request, job);
        lock(&self.idle_engines).push(engine);
        self.engine_returned.notify_one();
        Ok(last_event)
    }

    fn handle_other(
        &self,
        request: Request,
        job: Job<G>,
        small_engine: &mut Option<Engine<G>>,
    ) -> Result<Event> {
        if request.needs_engine() && small_engine.is_none() {
            *small_engine = Some(self.small_factory.build()?);
        }
        let job = Job { engine: small_engine.as_mut(), stop: job.stop, sink: job.sink };
        Ok(self.service.handle(request, job))
    }

    fn take_engine(&self) -> Result<Engine<G>> {
        let idle = lock(&self.idle_engines);
        let timeout = self.size.wait_for_engine;
        let waited = self.engine_returned.wait_timeout_while(idle, timeout, |idle| idle.is_empty());
        let (mut idle, _) = waited.unwrap_or_else(PoisonError::into_inner);
        if let Some(engine) = idle.pop() {
            return Ok(engine);
        }
        drop(idle);
        Ok(self.factory.build()?)
    }

    fn count_finished(&self) {
        let mut state = lock(&self.state);
        state.unfinished -= 1;
        if state.unfinished == 0 {
            self.is_idle.notify_all();
        }
    }
}
