//! The calls of a session that wait for the disk, each split so that another thread can do the waiting. A session itself
//! cannot change threads, since a game's cache need not be `Send`.

use sunstone_engine::Game;

use super::{Session, Sink};
use crate::Archive;
use crate::error::Result;

/// The rest of a call, which waits and returns its result.
pub type Later<T> = Box<dyn FnOnce() -> Result<T> + Send>;

#[doc(hidden)]
impl<G: Game> Session<G> {
    pub fn flush_later(&self) -> Later<()> {
        match &self.sink {
            Sink::Memory(..) => Box::new(|| Ok(())),
            #[cfg(feature = "disk")]
            Sink::Folder(writer) => writer.flush(),
        }
    }

    /// The session can still be drawn afterwards, but not played.
    pub fn close_later(&mut self) -> Later<()> {
        match &mut self.sink {
            Sink::Memory(..) => Box::new(|| Ok(())),
            #[cfg(feature = "disk")]
            Sink::Folder(writer) => writer.stop(),
        }
    }

    pub fn archive_later(&self) -> Later<Archive> {
        let open: Later<Archive> = match &self.sink {
            Sink::Memory(..) => {
                let log = self.sink.open(self.now());
                Box::new(|| log)
            }
            #[cfg(feature = "disk")]
            Sink::Folder(writer) => {
                let (flush, save) = (writer.flush(), writer.save.clone());
                Box::new(|| flush().and_then(|()| Archive::open(save)))
            }
        };
        let crash = self.crash.clone();
        Box::new(|| {
            let mut log = open()?;
            log.extras.crash = crash;
            Ok(log)
        })
    }
}
