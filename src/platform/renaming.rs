//! Giving a file another name, in the place of any file that has it.

use std::path::Path;
use std::{fs, io};

#[cfg(not(windows))]
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// Windows refuses while another program has either file open. A virus scanner or a reader does
/// that for a moment, so this tries for some seconds.
#[cfg(windows)]
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    use std::time::{Duration, Instant};

    use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION};

    const PATIENCE: Duration = Duration::from_secs(3);
    const PAUSE: Duration = Duration::from_millis(5);
    const IN_USE: [Option<i32>; 2] =
        [Some(ERROR_ACCESS_DENIED as i32), Some(ERROR_SHARING_VIOLATION as i32)];

    let began = Instant::now();
    loop {
        match fs::rename(from, to) {
            Err(error) if IN_USE.contains(&error.raw_os_error()) && began.elapsed() < PATIENCE => {
                std::thread::sleep(PAUSE);
            }
            result => return result,
        }
    }
}

#[cfg(all(test, windows))]
mod tests {
    use std::os::windows::fs::OpenOptionsExt;
    use std::thread;
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_file_is_replaced_once_its_reader_has_left() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new] = ["old", "new"].map(|name| folder.path().join(name));
        fs::write(&old, "old").unwrap();
        fs::write(&new, "new").unwrap();
        let reader = fs::File::options().read(true).share_mode(0).open(&old).unwrap();
        assert!(fs::rename(&new, &old).is_err());

        thread::spawn(move || {
            thread::sleep(Duration::from_millis(50));
            drop(reader);
        });
        rename(&new, &old).unwrap();
        assert_eq!(fs::read_to_string(&old).unwrap(), "new");
    }
}
