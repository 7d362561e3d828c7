//! Outside engines end with us, and a run that is interrupted gets last words.
//!
//! Each engine leads a process group, so that whatever it starts ends with it.

pub use system::{kill, on_interrupt, spawn};

#[cfg(unix)]
mod system {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::sync::{Mutex, Once};
    use std::time::Duration;
    use std::{io, thread};

    use rustix::process::{Pid, Signal, kill_process_group};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    use crate::jobs::lock;

    /// Last words may wait for a reader who has stalled.
    const PATIENCE: Duration = Duration::from_secs(2);

    static GROUPS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());
    static LAST_WORDS: Mutex<Option<Box<dyn FnOnce() + Send>>> = Mutex::new(None);

    /// Runs `last_words` when Ctrl-C, or a request to end, is about to end the process.
    pub fn on_interrupt(last_words: impl FnOnce() + Send + 'static) {
        *lock(&LAST_WORDS) = Some(Box::new(last_words));
        watch_once();
    }

    pub fn spawn(command: &mut Command) -> io::Result<Child> {
        watch_once();
        #[cfg(target_os = "linux")]
        // SAFETY: the closure makes one system call, which is allowed between fork and exec.
        unsafe {
            // This covers our own death by SIGKILL, which no handler sees.
            command.pre_exec(|| {
                Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?)
            });
        }
        let mut groups = lock(&GROUPS);
        command.process_group(0).spawn().inspect(|child| groups.push(Pid::from_child(child)))
    }

    /// The child must not have been waited for, or its id could be another's by now.
    pub fn kill(child: &mut Child) {
        let group = Pid::from_child(child);
        let _ = kill_process_group(group, Signal::KILL);
        lock(&GROUPS).retain(|&other| other != group);
    }

    fn watch_once() {
        static WATCH: Once = Once::new();
        WATCH.call_once(|| drop(watch_signals()));
    }

    /// A terminal's Ctrl-C does not reach other groups, so it is passed on.
    fn watch_signals() -> io::Result<()> {
        let wanted = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
        let mut signals = signal_hook::iterator::Signals::new(wanted)?;
        let watch = move || {
            for signal in &mut signals {
                // Held to the end: no game may go on, and count the killed engines as forfeits.
                let groups = lock(&GROUPS);
                for &group in groups.iter() {
                    let _ = kill_process_group(group, Signal::KILL);
                }
                say_last_words();
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        };
        thread::Builder::new().spawn(watch).map(drop)
    }

    fn say_last_words() {
        let Some(last_words) = lock(&LAST_WORDS).take() else { return };
        let (done, said) = crossbeam_channel::bounded(1);
        let _ = thread::Builder::new().spawn(move || {
            last_words();
            done.send(())
        });
        let _ = said.recv_timeout(PATIENCE);
    }

    /// As under `nohup`. Only Linux tells.
    fn is_ignored(signal: i32) -> bool {
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let mask = status
            .lines()
            .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
        mask.is_some_and(|mask| mask >> (signal - 1) & 1 != 0)
    }
}

#[cfg(not(unix))]
mod system {
    use std::process::{Child, Command};

    pub fn on_interrupt(_: impl FnOnce() + Send + 'static) {}

    pub fn spawn(command: &mut Command) -> std::io::Result<Child> {
        command.spawn()
    }

    pub fn kill(child: &mut Child) {
        let _ = child.kill();
    }
}
