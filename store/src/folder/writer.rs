//! The writer thread: takes steps from the game, and has them committed in groups.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use sunstone_engine::Tick;

use super::service::{Service, Subscriber};
use crate::error::{IoContext, Result};
use crate::log::record::EncodedStep;
use crate::{Bookmark, Error, Later, SaveStatus, Sitting};

const COMMIT_INTERVAL: Duration = Duration::from_millis(500);
/// How often an idle writer checks that the save's files have not been replaced or removed.
const IDLE_CHECK_INTERVAL: Duration = Duration::from_secs(2);
const CLOSING_TRIES: u32 = 10;
const CLOSING_PAUSE: Duration = Duration::from_millis(50);

enum Message {
    Played {
        steps: Vec<EncodedStep>,
        through: Tick,
        is_urgent: bool,
    },
    Subscribe(Subscriber),
    Bookmark(Bookmark),
    BeginSitting(Sitting),
    Flush(Sender<Result<()>>),
    Stop,
}

/// The game's handle to the writer thread. Dropping it commits what is left and unlocks the save.
pub struct Writer {
    pub save: PathBuf,
    messages: Sender<Message>,
    status: Arc<Mutex<SaveStatus>>,
    thread: Option<JoinHandle<Result<()>>>,
}

impl Writer {
    pub fn spawn(save: PathBuf, service: Service) -> Result<Self> {
        let (messages, inbox) = mpsc::channel();
        let status = Arc::new(Mutex::new(service.status.clone()));
        let shown = Arc::clone(&status);
        let thread = std::thread::Builder::new().name("save".to_owned());
        let thread = thread.spawn(move || run(service, &inbox, &shown));
        Ok(Self {
            save,
            messages,
            status,
            thread: Some(thread.io_context(|| "start the writer thread".to_owned())?),
        })
    }

    fn send(&self, message: Message) -> Result<()> {
        self.messages.send(message).map_err(|_| stopped())
    }

    pub fn append(&self, steps: Vec<EncodedStep>, through: Tick, is_urgent: bool) -> Result<()> {
        self.send(Message::Played {
            steps,
            through,
            is_urgent,
        })
    }

    /// If the thread has stopped, the subscriber is dropped at once, which closes its channel.
    pub fn subscribe(&self, subscriber: Subscriber) {
        _ = self.send(Message::Subscribe(subscriber));
    }

    pub fn bookmark(&self, bookmark: Bookmark) -> Result<()> {
        self.send(Message::Bookmark(bookmark))
    }

    pub fn begin_sitting(&self, sitting: Sitting) -> Result<()> {
        self.send(Message::BeginSitting(sitting))
    }

    pub fn flush(&self) -> Later<()> {
        let (reply, answer) = mpsc::channel();
        // If the thread has stopped, `reply` is dropped and the wait fails.
        _ = self.send(Message::Flush(reply));
        Box::new(move || answer.recv().map_err(|_| stopped())?)
    }

    pub fn status(&self) -> SaveStatus {
        let status = self.status.lock();
        status.unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn stop(&mut self) -> Later<()> {
        _ = self.send(Message::Stop);
        let thread = self.thread.take();
        Box::new(|| thread.map_or(Ok(()), |it| it.join().map_err(|_| stopped())?))
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        _ = self.stop()();
    }
}

fn stopped() -> Error {
    Error::unstorable("the writer thread has stopped")
}

/// There is no later commit to wait for, so a failure that may pass is tried again here.
fn finish(service: &mut Service) -> Result<()> {
    for _ in 1..CLOSING_TRIES {
        if service.finish().is_ok() {
            return Ok(());
        }
        std::thread::sleep(CLOSING_PAUSE);
    }
    service.finish()
}

fn run(mut service: Service, inbox: &Receiver<Message>, shown: &Mutex<SaveStatus>) -> Result<()> {
    let show = |service: &Service| {
        let mut shown = shown.lock().unwrap_or_else(PoisonError::into_inner);
        shown.clone_from(&service.status);
    };
    let mut next_commit = Instant::now();
    loop {
        let first = if service.has_maintenance() {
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
                Message::BeginSitting(sitting) => service.begin_sitting(sitting),
                Message::Flush(reply) => waiting = Some(reply),
                Message::Stop => stops = true,
            }
        }
        if stops {
            let outcome = finish(&mut service);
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
        if service.has_maintenance() {
            service.maintain();
            show(&service);
        }
    }
}
