//! The writer thread: takes steps from the game, and has them committed in groups.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use sunstone_core::{Game, Tick};

use super::service::Service;
use crate::error::{Doing, Result};
use crate::log::record::EncodedStep;
use crate::{Bookmark, Entry, Error, SaveStatus};

const COMMIT_INTERVAL: Duration = Duration::from_millis(500);
/// How often a paused game looks to see that its files are still there.
const IDLE_CHECK_INTERVAL: Duration = Duration::from_secs(2);

enum Message<G: Game> {
    Played {
        steps: Vec<EncodedStep>,
        through: Tick,
        is_urgent: bool,
    },
    Subscribe(Sender<Entry<G>>),
    Bookmark(Bookmark),
    Flush(Sender<Result<()>>),
    Stop,
}

/// The game's end of the writer thread. Dropping it commits what is left and unlocks the save.
pub struct Writer<G: Game> {
    pub save: PathBuf,
    messages: Sender<Message<G>>,
    status: Arc<Mutex<SaveStatus>>,
    thread: Option<JoinHandle<Result<()>>>,
}

impl<G: Game> Writer<G> {
    pub fn spawn(save: PathBuf, service: Service<G>) -> Result<Self> {
        let (messages, inbox) = mpsc::channel();
        let status = Arc::new(Mutex::new(service.status.clone()));
        let shown = Arc::clone(&status);
        let thread = std::thread::Builder::new().name("save".to_owned());
        let thread = thread.spawn(move || run(service, &inbox, &shown));
        Ok(Self {
            save,
            messages,
            status,
            thread: Some(thread.doing(|| "start the writer thread".to_owned())?),
        })
    }

    fn send(&self, message: Message<G>) -> Result<()> {
        self.messages.send(message).map_err(|_| stopped())
    }

    pub fn append(&self, steps: Vec<EncodedStep>, through: Tick, is_urgent: bool) -> Result<()> {
        self.send(Message::Played {
            steps,
            through,
            is_urgent,
        })
    }

    /// If the thread has stopped, the subscriber sees the end at once.
    pub fn subscribe(&self, subscriber: Sender<Entry<G>>) {
        _ = self.send(Message::Subscribe(subscriber));
    }

    pub fn bookmark(&self, bookmark: Bookmark) -> Result<()> {
        self.send(Message::Bookmark(bookmark))
    }

    pub fn flush(&self) -> Result<()> {
        let (reply, answer) = mpsc::channel();
        self.send(Message::Flush(reply))?;
        answer.recv().map_err(|_| stopped())?
    }

    pub fn status(&self) -> SaveStatus {
        let status = self.status.lock();
        status.unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn stop(&mut self) -> Result<()> {
        _ = self.send(Message::Stop);
        let outcome = self.thread.take().map(JoinHandle::join);
        outcome.map_or(Ok(()), |joined| joined.map_err(|_| stopped())?)
    }
}

impl<G: Game> Drop for Writer<G> {
    fn drop(&mut self) {
        _ = self.stop();
    }
}

fn stopped() -> Error {
    Error::unstorable("the writer thread has stopped")
}

fn run<G: Game>(
    mut service: Service<G>,
    inbox: &Receiver<Message<G>>,
    shown: &Mutex<SaveStatus>,
) -> Result<()> {
    let show = |service: &Service<G>| {
        let mut shown = shown.lock().unwrap_or_else(PoisonError::into_inner);
        shown.clone_from(&service.status);
    };
    let mut next_commit = Instant::now();
    loop {
        let first = if service.has_upkeep() {
            inbox.recv_timeout(Duration::ZERO)
        } else if service.is_behind() {
            inbox.recv_timeout(next_commit.saturating_duration_since(Instant::now()))
        } else {
            let first = inbox.recv_timeout(IDLE_CHECK_INTERVAL);
            if first.is_err() {
                service.check_in_place();
            }
            first
        };
        let mut stops = matches!(first, Err(RecvTimeoutError::Disconnected));
        let (mut hurries, mut waiting) = (false, None);
        for message in first.into_iter().chain(inbox.try_iter()) {
            match message {
                Message::Played {
                    steps,
                    through,
                    is_urgent,
                } => {
                    service.take(steps, through);
                    hurries |= is_urgent;
                }
                Message::Subscribe(subscriber) => service.subscribe(subscriber),
                Message::Bookmark(bookmark) => service.bookmark(bookmark),
                Message::Flush(reply) => waiting = Some(reply),
                Message::Stop => stops = true,
            }
        }
        if stops {
            let outcome = service.finish();
            show(&service);
            return outcome;
        }

        let mut outcome = Ok(());
        if service.is_behind() && (hurries || waiting.is_some() || Instant::now() >= next_commit) {
            next_commit = Instant::now() + COMMIT_INTERVAL;
            outcome = service.commit();
            show(&service);
        }
        if let Some(reply) = waiting {
            _ = reply.send(outcome);
        }
        if service.has_upkeep() {
            service.keep_up();
            show(&service);
        }
    }
}
