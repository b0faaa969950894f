//! Works on many saves in parallel, as they are listed, and hands over the results in order.

use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sunstone_plugin::describe::counted;

use crate::cache::Cache;
use crate::output::{self, Output};
use crate::sources::{Save, Sources};

/// How many buffers of lines a save may have ready before its turn to be printed, and how many saves may wait for theirs.
const BUFFERS_AHEAD: usize = 64;
const SAVES_AHEAD: usize = 128;
/// Where saves come over a network, most threads are waiting at any time.
const THREADS_A_CORE_IF_REMOTE: usize = 4;

/// What the work on one save is given.
pub struct Job<'a> {
    pub save: &'a Save,
    pub bar: &'a ProgressBar,
    /// For lines that come before its report.
    pub out: &'a mut Output,
    pub cache: &'a Cache,
    reused: &'a AtomicUsize,
}

impl Job<'_> {
    /// As [`Cache::get_or_make`].
    pub fn cached<T: Serialize + DeserializeOwned>(
        &self,
        options: &str,
        make: impl FnOnce() -> Result<T>,
        is_lasting: impl Fn(&T) -> bool,
    ) -> Result<T> {
        let (result, was_kept) = self
            .cache
            .get_or_make((self.save, options), make, is_lasting)?;
        self.reused
            .fetch_add(usize::from(was_kept && self.save.is_a_log()), Relaxed);
        Ok(result)
    }
}

pub struct Done<T> {
    pub name: PathBuf,
    pub is_a_log: bool,
    pub outcome: Result<T>,
    pub seconds: f64,
}

impl<A, B> Done<(A, B)> {
    pub fn split(self) -> (Done<A>, Option<B>) {
        let Self {
            name,
            is_a_log,
            outcome,
            seconds,
        } = self;
        let (outcome, second) = outcome.map_or_else(
            |error| (Err(error), None),
            |(first, second)| (Ok(first), Some(second)),
        );
        (
            Done {
                name,
                is_a_log,
                outcome,
                seconds,
            },
            second,
        )
    }
}

enum Message<T> {
    Lines(Vec<u8>),
    Done(Done<T>),
    /// The listing has failed.
    Failed(anyhow::Error),
}

struct Worker<'a, T> {
    work: &'a (dyn Fn(Job<'_>) -> Result<T> + Sync),
    bar: ProgressBar,
    cache: &'a Cache,
    reused: AtomicUsize,
    is_json: bool,
}

impl<T: Send + 'static> Worker<'_, T> {
    fn work_on(&self, listed: Save, sender: &SyncSender<Message<T>>) {
        let done = |save: (PathBuf, bool), outcome, started: Instant| {
            _ = sender.send(Message::Done(Done {
                name: save.0,
                is_a_log: save.1,
                outcome,
                seconds: started.elapsed().as_secs_f64(),
            }))
        };
        let name = listed.name.clone();
        let histories = listed.histories(self.cache).unwrap_or_else(|error| {
            done((name, true), Err(error), Instant::now());
            Vec::new()
        });
        for save in histories {
            let (started, lines) = (Instant::now(), sender.clone());
            let mut out = Output::diverted(self.is_json, move |it| {
                lines.send(Message::Lines(it)).is_ok()
            });
            let job = Job {
                save: &save,
                bar: &self.bar,
                out: &mut out,
                cache: self.cache,
                reused: &self.reused,
            };
            let outcome = sunstone_qa::panics::guard(|| (self.work)(job));
            _ = out.flush();
            done((save.name.clone(), save.is_a_log()), outcome, started);
        }
    }
}

/// Does `work` on every save, and gives each result to `take`. It fails if the saves cannot all be listed, or `take` fails.
pub fn in_order<T: Send + 'static>(
    (sources, cache, doing): (Sources, &Cache, &'static str),
    out: &mut Output,
    work: &(dyn Fn(Job<'_>) -> Result<T> + Sync),
    take: &mut dyn FnMut(Done<T>, &mut Output) -> Result<()>,
) -> Result<()> {
    let Sources {
        saves,
        count,
        is_remote,
    } = sources;
    let bar = count.map_or_else(
        || output::count(doing),
        |it| output::progress(doing, it as u64),
    );
    let worker = Worker {
        work,
        bar: if count == Some(1) {
            bar.clone()
        } else {
            ProgressBar::hidden()
        },
        cache,
        reused: AtomicUsize::new(0),
        is_json: out.is_json(),
    };
    let (turns, in_turn) = mpsc::sync_channel::<Receiver<Message<T>>>(SAVES_AHEAD);
    let waiting = Mutex::new(Some((saves, turns)));
    // A save takes its turn to be printed as it is taken up, so the earliest always has a thread.
    let take_up = || {
        let mut waiting = waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut saves, turns) = waiting.take()?;
        let (save, (sender, messages)) = (saves.next()?, mpsc::sync_channel(BUFFERS_AHEAD));
        turns.send(messages).ok()?;
        let save = save
            .map_err(|error| sender.send(Message::Failed(error)))
            .ok()?;
        *waiting = Some((saves, turns));
        Some((save, sender))
    };
    let threads = rayon::current_num_threads()
        * if is_remote {
            THREADS_A_CORE_IF_REMOTE
        } else {
            1
        };
    std::thread::scope(|scope| {
        for _ in 0..threads.min(count.unwrap_or(usize::MAX)).max(1) {
            scope.spawn(|| {
                std::iter::from_fn(take_up).for_each(|(save, sender)| worker.work_on(save, &sender))
            });
        }
        for (done, messages) in in_turn.into_iter().enumerate() {
            let print = |message| match message {
                Message::Lines(lines) => out.verbatim(&lines),
                Message::Done(done) => take(done, out).and_then(|()| out.flush()),
                Message::Failed(error) => Err(error),
            };
            messages
                .into_iter()
                .try_for_each(print)
                .with_context(|| match count {
                    Some(count) => format!("stopped {doing} after {done} of {count} saves"),
                    None => format!("stopped {doing} before the end of the store"),
                })?;
            bar.inc(1);
        }
        anyhow::Ok(())
    })?;
    bar.finish_and_clear();
    if let reused @ 1.. = worker.reused.into_inner() {
        output::note(format_args!(
            "{} had not changed since the last run, and so kept the result of that; --no-cache reads all again",
            counted(reused as u64, "save")
        ));
    }
    Ok(())
}
