//! What is at the other end of stdout.

use std::io;

/// Makes the terminal on stdout obey ANSI colour codes, and tells whether it does.
#[cfg(unix)]
pub fn enable_colours() -> bool {
    io::IsTerminal::is_terminal(&io::stdout())
}

/// A Windows console prints the codes as text until it is asked to obey them.
#[cfg(windows)]
pub fn enable_colours() -> bool {
    console::Term::stdout().features().colors_supported()
}

/// Whether stdout is a pipe that nobody reads any more. It writes nothing to find out.
#[cfg(unix)]
pub fn stdout_is_closed() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    let stdout = io::stdout();
    let mut watched = [PollFd::new(&stdout, PollFlags::OUT)];
    poll(&mut watched, Some(&Timespec::default())).is_ok()
        && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

#[cfg(windows)]
pub fn stdout_is_closed() -> bool {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Wdk::Storage::FileSystem::{
        FILE_PIPE_CLOSING_STATE, FILE_PIPE_LOCAL_INFORMATION, FilePipeLocalInformation,
        NtQueryInformationFile,
    };
    use windows_sys::Win32::System::IO::IO_STATUS_BLOCK;

    let mut pipe = FILE_PIPE_LOCAL_INFORMATION::default();
    // SAFETY: the buffer has the type and the size that this query fills. A handle that is not a
    // pipe's only makes the call fail.
    let status = unsafe {
        NtQueryInformationFile(
            io::stdout().as_raw_handle(),
            &mut IO_STATUS_BLOCK::default(),
            (&raw mut pipe).cast(),
            size_of_val(&pipe) as u32,
            FilePipeLocalInformation,
        )
    };
    status == 0 && pipe.NamedPipeState == FILE_PIPE_CLOSING_STATE
}
