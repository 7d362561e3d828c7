//! Exclusive locks on files. A lock keeps out other locks, but never a reader or a writer, and it
//! ends when the file is closed. NFS grants one only on a file that is open for writing.

use std::fs::{File, TryLockError};
use std::io;

/// Whether a lock failed because the file system has no locks at all.
pub fn means_no_locks(error: &io::Error) -> bool {
    #[cfg(unix)]
    let codes = [libc::ENOLCK, libc::ENOTSUP];
    #[cfg(windows)]
    let codes = {
        use windows_sys::Win32::Foundation::{ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED};
        [ERROR_INVALID_FUNCTION as i32, ERROR_NOT_SUPPORTED as i32]
    };
    #[cfg(target_family = "wasm")]
    let codes: [i32; 0] = [];
    error.kind() == io::ErrorKind::Unsupported
        || error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

/// Takes the lock, unless another holds it.
#[cfg(not(windows))]
pub fn try_lock_file(file: &File) -> Result<(), TryLockError> {
    file.try_lock()
}

/// Waits for the lock.
#[cfg(not(windows))]
pub fn lock_file(file: &File) -> io::Result<()> {
    file.lock()
}

#[cfg(windows)]
pub fn try_lock_file(file: &File) -> Result<(), TryLockError> {
    use windows_sys::Win32::Foundation::ERROR_LOCK_VIOLATION;
    use windows_sys::Win32::Storage::FileSystem::LOCKFILE_FAIL_IMMEDIATELY;

    lock_distant_byte(file, LOCKFILE_FAIL_IMMEDIATELY).map_err(|error| {
        if error.raw_os_error() == Some(ERROR_LOCK_VIOLATION as i32) {
            TryLockError::WouldBlock
        } else {
            TryLockError::Error(error)
        }
    })
}

#[cfg(windows)]
pub fn lock_file(file: &File) -> io::Result<()> {
    lock_distant_byte(file, 0)
}

/// On Windows nobody else can read or write the bytes that are locked. The standard library locks
/// all of them, so this locks one that no file is long enough to have.
#[cfg(windows)]
fn lock_distant_byte(file: &File, flags: u32) -> io::Result<()> {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Storage::FileSystem::{LOCKFILE_EXCLUSIVE_LOCK, LockFileEx};
    use windows_sys::Win32::System::IO::OVERLAPPED;

    let mut place = OVERLAPPED::default();
    place.Anonymous.Anonymous.OffsetHigh = 1 << 30;
    let flags = flags | LOCKFILE_EXCLUSIVE_LOCK;
    // SAFETY: the handle is open. It is synchronous, so `place` is not used after the call.
    let locked = unsafe { LockFileEx(file.as_raw_handle(), flags, 0, 1, 0, &mut place) };
    if locked == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_lock_keeps_out_other_locks_but_no_reader_or_writer() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let holder = File::create(&path).unwrap();
        lock_file(&holder).unwrap();

        let other = File::options().write(true).open(&path).unwrap();
        assert!(matches!(try_lock_file(&other), Err(TryLockError::WouldBlock)));
        fs::write(&path, "text").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "text");

        drop(holder);
        lock_file(&other).unwrap();
    }
}
