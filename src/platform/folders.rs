//! Where the system keeps programs and the user's data.

use std::env;
use std::path::PathBuf;

/// The folder under which programs keep what they store for the user.
pub fn data_folder() -> Option<PathBuf> {
    // As with `HOME` on Unix, the environment can move the folder.
    if cfg!(windows)
        && let Some(folder) = env::var_os("APPDATA").map(PathBuf::from)
        && folder.is_absolute()
    {
        return Some(folder);
    }
    dirs::data_dir()
}

/// Where a program's bare name is sought: on `PATH` and in the working folder. Windows looks in the
/// working folder first. On Unix a file there must not hide an installed program.
pub fn program_folders() -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let mut folders: Vec<PathBuf> = env::split_paths(&path).collect();
    let place = if cfg!(windows) { 0 } else { folders.len() };
    folders.insert(place, ".".into());
    folders
}
