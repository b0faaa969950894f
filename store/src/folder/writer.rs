//! The writer thread: takes steps from the game, commits them in groups, and acknowledges them.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use sunstone_core::{Game, Tick};

use super::committer::Committer;
use super::healing;
use super::lock::Lock;
use crate::error::{Doing, Result};
use crate::log::mark::Tip;
use crate::log::record::EncodedStep;
use crate::{Error, SaveStatus};

const COMMIT_INTERVAL: Duration = Duration::from_millis(500);

enum Message {
    Played {
        steps: Vec<EncodedStep>,
        through: Tick,
        is_urgent: bool,
    },
    Flush(Sender<Result<()>>),
    Stop,
}

/// The game's end of the writer thread. Dropping it commits what is left and unlocks the save.
pub struct Writer {
    save: PathBuf,
    messages: Sender<Message>,
    status: Arc<Mutex<SaveStatus>>,
    thread: Option<JoinHandle<()>>,
    _lock: Lock,
}

impl Writer {
    pub fn spawn<G: Game>(committer: Committer<G>, lock: Lock) -> Result<Self> {
        let (messages, inbox) = mpsc::channel();
        let (save, tip) = (committer.save.clone(), committer.tip);
        let status = Arc::new(Mutex::new(acknowledge(&tip)));
        let service = Service {
            save: save.clone(),
            committer: Some(committer),
            status: Arc::clone(&status),
            unsaved: Vec::new(),
            through: tip.through,
            is_behind: false,
        };
        let thread = std::thread::Builder::new().name("save".to_owned());
        let thread = thread.spawn(move || service.run(&inbox));
        let thread = Some(thread.doing(|| "start the writer thread".to_owned())?);
        Ok(Self {
            save,
            messages,
            status,
            thread,
            _lock: lock,
        })
    }

    pub fn append(&self, steps: Vec<EncodedStep>, through: Tick, is_urgent: bool) -> Result<()> {
        self.messages
            .send(Message::Played {
                steps,
                through,
                is_urgent,
            })
            .map_err(|_| stopped())
    }

    pub fn flush(&self) -> Result<()> {
        let (reply, answer) = mpsc::channel();
        self.messages
            .send(Message::Flush(reply))
            .map_err(|_| stopped())?;
        answer.recv().map_err(|_| stopped())?
    }

    pub fn status(&self) -> SaveStatus {
        self.status
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    pub fn into_path(self) -> PathBuf {
        self.save.clone()
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        _ = self.messages.send(Message::Stop);
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}

fn stopped() -> Error {
    Error::unstorable("the writer thread has stopped")
}

fn acknowledge(tip: &Tip) -> SaveStatus {
    SaveStatus {
        acknowledged: tip.mark,
        through: tip.through,
        failure: None,
    }
}

struct Service<G: Game> {
    save: PathBuf,
    /// Absent after a failure, until the save has been opened again. sled needs that too.
    committer: Option<Committer<G>>,
    status: Arc<Mutex<SaveStatus>>,
    unsaved: Vec<EncodedStep>,
    through: Tick,
    is_behind: bool,
}

impl<G: Game> Service<G> {
    fn run(mut self, inbox: &Receiver<Message>) {
        let mut next_commit = Instant::now();
        loop {
            let first = if self.is_behind {
                inbox.recv_timeout(next_commit.saturating_duration_since(Instant::now()))
            } else {
                inbox.recv().map_err(RecvTimeoutError::from)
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
                        self.is_behind |= !steps.is_empty() || through > self.through;
                        self.unsaved.extend(steps);
                        self.through = through;
                        hurries |= is_urgent;
                    }
                    Message::Flush(reply) => waiting = Some(reply),
                    Message::Stop => stops = true,
                }
            }

            let mut outcome = Ok(());
            let is_due = hurries || stops || waiting.is_some() || Instant::now() >= next_commit;
            if self.is_behind && is_due {
                next_commit = Instant::now() + COMMIT_INTERVAL;
                outcome = self.commit();
            }
            if let Some(reply) = waiting {
                _ = reply.send(outcome);
            }
            if stops {
                return;
            }
        }
    }

    fn commit(&mut self) -> Result<()> {
        let outcome = self.try_commit();
        let mut status = self.status.lock().unwrap_or_else(PoisonError::into_inner);
        match &outcome {
            Ok(tip) => *status = acknowledge(tip),
            Err(error) => status.failure = Some(error.to_string()),
        }
        outcome.map(drop)
    }

    fn try_commit(&mut self) -> Result<Tip> {
        let mut committer = match self.committer.take() {
            Some(committer) => committer,
            None => self.reopen()?,
        };
        committer.commit(&self.unsaved, self.through)?;
        self.unsaved.clear();
        self.is_behind = false;
        Ok(self.committer.insert(committer).tip)
    }

    /// Opens the save again, which must end at a step that this session knows: anything else would
    /// mean appending to another history.
    fn reopen(&self) -> Result<Committer<G>> {
        let committer = healing::make_whole::<G>(&self.save)?.committer;
        let found = committer.tip.mark;
        let acknowledged = self
            .status
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .acknowledged;
        if found == acknowledged || self.unsaved.iter().any(|step| step.end == found) {
            return Ok(committer);
        }
        Err(Error::damaged(
            found.records,
            "the save was changed while it was being played",
        ))
    }
}
