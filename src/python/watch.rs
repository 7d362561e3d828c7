//! Runs work on a thread of its own, while the calling thread serves Python.

use std::ops::ControlFlow;
use std::thread;
use std::time::Duration;

use crossbeam_channel::{RecvTimeoutError, bounded};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::search::{STACK_BYTES, StopFlag};

/// How soon Ctrl-C is noticed.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);

/// Hands some JSON to the callback, and waits to hear whether to go on.
pub type Tell<'a> = &'a dyn Fn(String) -> ControlFlow<()>;

/// The interpreter's lock is free except during `callback`, which ends the work by giving `True`.
/// An exception, from it or from a signal, ends the work too, and is raised once that is over.
pub fn watch<T: Send>(
    py: Python,
    callback: Option<&Bound<PyAny>>,
    work: impl FnOnce(&StopFlag, Tell) -> T + Send,
) -> PyResult<T> {
    let stop = &StopFlag::default();
    let (send_news, news) = bounded(1);
    let (send_verdict, verdicts) = bounded(1);
    let work = move || {
        work(stop, &|json| {
            let verdict = send_news.send(json).ok().and_then(|()| verdicts.recv().ok());
            verdict.unwrap_or(ControlFlow::Break(()))
        })
    };
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        // It owns both channels, so a worker that waits for a verdict is set free when it ends.
        let serve = move || loop {
            match (py.detach(|| news.recv_timeout(SIGNAL_INTERVAL)), callback) {
                (Err(RecvTimeoutError::Disconnected), _) => return Ok(()),
                (Ok(json), Some(callback)) => {
                    let ends = callback.call1((json,))?.is_truthy()?;
                    let verdict =
                        if ends { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
                    let _ = send_verdict.send(verdict);
                }
                _ => {}
            }
            py.check_signals()?;
        };
        let served: PyResult<()> = once(serve);
        stop.raise();
        let result = py.detach(|| worker.join());
        served?;
        result
            .map_err(|_| PyRuntimeError::new_err("the engine panicked; this is a fault in Reluca"))
    })
}

/// Calls `closure` and drops it, with all that it owns.
fn once<T>(closure: impl FnOnce() -> T) -> T {
    closure()
}
