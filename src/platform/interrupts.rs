//! Ctrl-C and other requests to end. They end the child processes too, and a long run gets to print
//! how far it has come.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{io, thread};

use super::children;

/// How long the last report may take. It could wait for ever on a reader that has stalled.
const REPORT_TIMEOUT: Duration = Duration::from_secs(2);

type Report = Box<dyn FnOnce() + Send>;

static LAST_REPORT: Mutex<Option<Report>> = Mutex::new(None);

/// Runs `report` when an interrupt is about to end the process. It replaces any earlier one.
pub fn on_interrupt(report: impl FnOnce() + Send + 'static) {
    *LAST_REPORT.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(report));
}

/// The process must end right after this.
fn prepare_to_end() {
    children::kill_all_before_exit();
    let report = LAST_REPORT.lock().unwrap_or_else(PoisonError::into_inner).take();
    if let Some(report) = report {
        let (finish, finished) = crossbeam_channel::bounded(1);
        let _ = thread::Builder::new().spawn(move || {
            report();
            finish.send(())
        });
        let _ = finished.recv_timeout(REPORT_TIMEOUT);
    }
}

/// Takes over the interrupts of the whole process. That is for a command to do, once, and never for
/// a library.
#[cfg(unix)]
pub fn handle_interrupts() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let wanted = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(wanted)?;
    thread::Builder::new().name("signals".into()).spawn(move || {
        if let Some(signal) = signals.forever().next() {
            prepare_to_end();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

/// Whether whoever started this process, such as `nohup`, wants it to outlive `signal`.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`. Without a new action, the call only reads the old.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// The interrupts of Windows are Ctrl-C, Ctrl-Break and the closing of the console.
#[cfg(windows)]
pub fn handle_interrupts() -> io::Result<()> {
    use windows_sys::Win32::Foundation::{FALSE, TRUE};
    use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;

    /// Windows calls it on a new thread. After `FALSE`, the default handler ends the process.
    extern "system" fn handler(_event: u32) -> i32 {
        prepare_to_end();
        FALSE
    }

    // SAFETY: the handler is a plain function, which may run on any thread at any time.
    let added = unsafe { SetConsoleCtrlHandler(Some(handler), TRUE) };
    if added == FALSE { Err(io::Error::last_os_error()) } else { Ok(()) }
}
