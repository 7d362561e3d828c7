//! Sharing values between threads.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use anyhow::Result;

/// Locks a mutex even if another thread has panicked with it, so that only the first panic is seen.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The value in `cell`, which the first call makes. A failure is not kept.
pub fn made_once<T>(cell: &OnceLock<Arc<T>>, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
    if let Some(value) = cell.get() {
        return Ok(value.clone());
    }
    let value = Arc::new(make()?);
    Ok(cell.get_or_init(|| value).clone())
}
