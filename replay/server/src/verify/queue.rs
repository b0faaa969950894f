//! The saves and the reports that are waiting to be replayed. Each is in it once, however often it is pushed, and accounts take turns.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use prometheus_client::metrics::gauge::Gauge;
use sunstone_sync::id::Id;

/// Past this, saves are left for a sweep or their player's next sync to find.
const MOST_WAITING: usize = 200_000;

/// A sweep waits while the queue is longer than this, so that it does not hold up new pushes.
const SWEPT_AT_ONCE: usize = 100;

pub struct Task {
    pub account: Id,
    /// The id of the save, or of the report.
    pub save: Id,
    pub is_a_report: bool,
    /// When it was first asked for.
    pub since: Instant,
}

#[derive(Default)]
struct State {
    /// The accounts that have saves waiting, and none being replayed. So one account never has more than one worker.
    turns: VecDeque<Id>,
    saves: HashMap<Id, VecDeque<Task>>,
    waiting: HashSet<(Id, Id, bool)>,
    is_closed: bool,
}

pub struct Queue {
    state: Mutex<State>,
    changed: Condvar,
    length: Gauge,
}

impl Queue {
    pub fn new(length: Gauge) -> Self {
        Self {
            state: Mutex::default(),
            changed: Condvar::new(),
            length,
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn close(&self) {
        self.state().is_closed = true;
    }

    pub async fn wait_for_room(&self) {
        while self.state().waiting.len() > SWEPT_AT_ONCE {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    pub fn add(&self, account: Id, save: Id) {
        self.add_again(Task {
            account,
            save,
            is_a_report: false,
            since: Instant::now(),
        });
    }

    pub fn add_report(&self, account: Id, report: Id) {
        self.add_again(Task {
            account,
            save: report,
            is_a_report: true,
            since: Instant::now(),
        });
    }

    pub fn add_again(&self, task: Task) {
        let state = &mut *self.state();
        if state.is_closed
            || state.waiting.len() >= MOST_WAITING
            || !state
                .waiting
                .insert((task.account, task.save, task.is_a_report))
        {
            return;
        }
        if !state.saves.contains_key(&task.account) {
            state.turns.push_back(task.account);
            self.changed.notify_one();
        }
        state.saves.entry(task.account).or_default().push_back(task);
        self.length.inc();
    }

    /// Waits for a task. [`finish`](Self::finish) must follow.
    pub fn take(&self) -> Task {
        let mut state = self.state();
        loop {
            if let Some(task) = state
                .turns
                .pop_front()
                .and_then(|it| state.saves.get_mut(&it)?.pop_front())
            {
                state
                    .waiting
                    .remove(&(task.account, task.save, task.is_a_report));
                return task;
            }
            state = self
                .changed
                .wait(state)
                .unwrap_or_else(PoisonError::into_inner);
        }
    }

    pub fn finish(&self, account: Id) {
        let mut state = self.state();
        if state.saves.get(&account).is_some_and(|it| !it.is_empty()) {
            state.turns.push_back(account);
            self.changed.notify_one();
        } else {
            state.saves.remove(&account);
        }
        self.length.dec();
    }
}
