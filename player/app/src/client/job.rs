//! Background jobs, for work that reads whole saves and would block the window's thread.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};

/// A background job that sends its results one by one. Dropping it makes the job's sends fail, so that it can stop.
pub struct Job<T>(Option<Receiver<T>>);

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce(&Sender<T>) + Send + 'static) -> Self {
        let (sender, results) = mpsc::channel();
        std::thread::spawn(move || work(&sender));
        Self(Some(results))
    }

    pub fn is_done(&self) -> bool {
        self.0.is_none()
    }

    /// Blocks until the next result.
    pub fn wait(self) -> Option<T> {
        self.0?.recv().ok()
    }

    pub fn wait_at_most(self, time: std::time::Duration) -> Option<T> {
        self.0?.recv_timeout(time).ok()
    }

    pub fn next_result(&mut self) -> Option<T> {
        match self.0.as_ref()?.try_recv() {
            Err(TryRecvError::Disconnected) => self.0.take().and(None),
            other => other.ok(),
        }
    }
}
