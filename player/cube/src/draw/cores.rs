//! Sharing a frame's work with another core.

use std::sync::Mutex;
use std::thread;

/// This does not use a pool of threads, since a caller that is one of its jobs could be made to run another in the middle of a frame.
pub fn on_two_cores<T: Send>(pieces: &mut [T], draw: impl Fn(&mut T) + Sync) {
    let left = Mutex::new(pieces.iter_mut());
    let work = || std::iter::from_fn(|| left.lock().ok()?.next()).for_each(&draw);
    thread::scope(|scope| {
        // If no thread starts, this one draws them all.
        _ = thread::Builder::new().spawn_scoped(scope, work);
        work();
    });
}
