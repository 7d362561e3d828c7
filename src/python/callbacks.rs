//! Runs work on other threads, while the thread that Python called serves their calls back to it.
//!
//! So the user's functions always run on the user's own thread, one call at a time. They need not be
//! thread-safe, they see thread-local settings such as `torch.no_grad()`, and Ctrl-C reaches them.

use std::fmt;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::search::{STACK_BYTES, StopFlag};

/// How soon Ctrl-C is noticed.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);

/// Python's functions for one piece of work, by name.
pub type Functions<'py> = Bound<'py, PyDict>;

type Call = Box<dyn FnOnce(&Functions) -> PyResult<()> + Send>;

enum Message {
    Call(Call),
    Finished,
}

/// A call was not answered, because Python has raised an exception. That exception is what the user
/// gets once the work has ended.
#[derive(Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Python raised an exception")
    }
}

impl std::error::Error for Interrupted {}

/// Lets any thread call one of the [`Functions`] of the work that is being served.
#[derive(Clone)]
pub struct Caller(Sender<Message>);

impl Caller {
    /// Runs `task` with the named function on Python's thread, and waits for its result.
    pub fn call<T: Send + 'static>(
        &self,
        name: &'static str,
        task: impl FnOnce(&Bound<PyAny>) -> PyResult<T> + Send + 'static,
    ) -> Result<T, Interrupted> {
        let (reply, answer) = mpsc::sync_channel(1);
        let call = move |functions: &Functions| {
            let _ = reply.send(task(&functions.as_any().get_item(name)?)?);
            Ok(())
        };
        self.0.send(Message::Call(Box::new(call))).map_err(|_| Interrupted)?;
        answer.recv().map_err(|_| Interrupted)
    }
}

/// Tells the server that the work has ended, also when it panics.
struct FinishOnDrop(Caller);

impl Drop for FinishOnDrop {
    fn drop(&mut self) {
        let _ = self.0.0.send(Message::Finished);
    }
}

/// The Python thread's end of its callers.
pub struct Server {
    caller: Caller,
    messages: Receiver<Message>,
}

impl Server {
    pub fn new() -> Self {
        let (sender, messages) = mpsc::channel();
        Self { caller: Caller(sender), messages }
    }

    pub fn caller(&self) -> Caller {
        self.caller.clone()
    }

    /// Runs `work` on a thread of its own. The interpreter's lock is free except during the calls.
    /// An exception, from a call or from a signal, raises the stop flag and is returned at the end.
    pub fn run<T: Send>(
        &mut self,
        functions: &Functions,
        work: impl FnOnce(&StopFlag, &Caller) -> T + Send,
    ) -> PyResult<T> {
        let stop = &StopFlag::default();
        let caller = self.caller();
        let work = move || {
            let finish = FinishOnDrop(caller);
            work(stop, &finish.0)
        };
        thread::scope(|scope| {
            let worker =
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
            let served = self.serve(functions, stop);
            let result = functions.py().detach(|| worker.join());
            served?;
            result.map_err(|_| {
                PyRuntimeError::new_err("the engine panicked; this is a fault in Reluca")
            })
        })
    }

    /// After an exception, calls are dropped unanswered until the work has ended.
    fn serve(&mut self, functions: &Functions, stop: &StopFlag) -> PyResult<()> {
        let py = functions.py();
        let mut outcome = Ok(());
        loop {
            let messages = &mut self.messages;
            match py.detach(move || messages.recv_timeout(SIGNAL_INTERVAL)) {
                Ok(Message::Finished) => return outcome,
                Ok(Message::Call(call)) if outcome.is_ok() => outcome = call(functions),
                _ => {}
            }
            outcome = outcome.and_then(|()| py.check_signals());
            if outcome.is_err() {
                stop.raise();
            }
        }
    }
}
