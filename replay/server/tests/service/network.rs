//! A remote in memory, behind all that can go wrong on the way to it.

use std::collections::BTreeMap;
use std::panic::resume_unwind;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use sunstone_engine::Dice;
use sunstone_sync::id::Id;
use sunstone_sync::keys::Key;
use sunstone_sync::{Entry, Objects, RemoteError};

/// A device's process dies by unwinding with this.
pub struct Killed;

/// Each object with its stamp.
type Files = BTreeMap<Key, (Vec<u8>, u64)>;
/// An object to create, or without bytes to remove.
type Change = (Key, Option<Vec<u8>>);

pub struct State {
    pub dice: Dice,
    /// One request or write in this many goes wrong. With 0, none does.
    pub odds: u32,
    /// How many objects have been put or removed.
    pub changes: usize,
    /// What has gone wrong so far, by kind.
    pub faults: BTreeMap<&'static str, usize>,
    truth: Files,
    /// For a synced folder: what each device has of it. A server has none.
    views: Vec<Files>,
    /// Requests that are still on their way to a server.
    delayed: Vec<Change>,
}

#[derive(Clone)]
pub struct Network {
    state: Arc<Mutex<State>>,
    device: usize,
}

impl State {
    fn goes_wrong(&mut self, how: &'static str) -> bool {
        let it_does = self.odds > 0 && self.dice.below(self.odds) == 0;
        *self.faults.entry(how).or_default() += usize::from(it_does);
        it_does
    }

    pub fn may_die(&mut self) {
        if self.goes_wrong("kills") {
            resume_unwind(Box::new(Killed));
        }
    }

    fn apply(&mut self, device: usize, (key, bytes): Change) {
        let stamp = self.dice.below(u32::MAX).into();
        let is_there = self
            .views
            .get(device)
            .unwrap_or(&self.truth)
            .contains_key(&key);
        for files in self
            .views
            .get_mut(device)
            .into_iter()
            .chain([&mut self.truth])
        {
            match &bytes {
                Some(_) if is_there => {}
                Some(bytes) => _ = files.insert(key, (bytes.clone(), stamp)),
                None => _ = files.remove(&key),
            }
        }
    }

    /// Lets about one in `odds` of the files and requests that are on their way arrive, in any order. With 1, all do.
    pub fn deliver(&mut self, odds: u32) {
        while !self.delayed.is_empty() && self.dice.below(odds) == 0 {
            let change = self
                .delayed
                .swap_remove(self.dice.below(self.delayed.len() as u32) as usize);
            self.apply(0, change);
        }
        for device in 0..self.views.len() {
            let keys: Vec<_> = self
                .truth
                .keys()
                .chain(self.views[device].keys())
                .copied()
                .collect();
            for key in keys {
                let mut file = self.truth.get(&key).cloned();
                if self.views[device].get(&key) == file.as_ref() || self.dice.below(odds) > 0 {
                    continue;
                }
                if let Some((bytes, _)) = file
                    .as_mut()
                    .filter(|_| odds > 1 && self.dice.below(4) == 0)
                {
                    bytes.truncate(self.dice.below(bytes.len() as u32) as usize);
                    *self.faults.entry("half-arrived files").or_default() += 1;
                }
                self.views[device].remove(&key);
                self.views[device].extend(file.map(|it| (key, it)));
            }
        }
    }
}

impl Network {
    pub fn new(dice: Dice, synced_folders: usize) -> Self {
        let (faults, truth, delayed) = Default::default();
        let state = State {
            dice,
            odds: 0,
            changes: 0,
            faults,
            truth,
            views: vec![Files::new(); synced_folders],
            delayed,
        };
        Self {
            state: Arc::new(Mutex::new(state)),
            device: 0,
        }
    }

    pub fn of(&self, device: usize) -> Self {
        Self {
            device,
            ..self.clone()
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn request<T>(&self, changes: Vec<Change>, read: impl FnOnce(&Files) -> T) -> Result<T> {
        let (state, lost) = (&mut *self.state(), || {
            Err(RemoteError::Unreachable("it was lost".to_owned()).into())
        });
        let is_a_server = state.views.is_empty();
        state.changes += changes.len();
        for change in changes {
            state.may_die();
            if state.goes_wrong("dropped requests") {
                return lost();
            }
            if is_a_server && state.goes_wrong("reordered requests") {
                state.delayed.push(change);
                return lost();
            }
            if is_a_server && state.goes_wrong("repeated requests") {
                state.delayed.push(change.clone());
            }
            state.apply(self.device, change);
        }
        if state.goes_wrong("dropped answers") {
            return lost();
        }
        Ok(read(state.views.get(self.device).unwrap_or(&state.truth)))
    }
}

impl Objects for Network {
    fn list(&self, save: Option<Id>) -> Result<Vec<Entry>> {
        self.request(Vec::new(), |files| {
            let wanted = files
                .iter()
                .filter(|it| save.is_none_or(|save| save == it.0.save));
            wanted
                .map(|(&key, (bytes, stamp))| Entry {
                    key,
                    size: bytes.len() as u64,
                    stamp: *stamp,
                })
                .collect()
        })
    }

    fn get(&self, key: &Key) -> Result<Option<Vec<u8>>> {
        self.request(Vec::new(), |files| files.get(key).map(|it| it.0.clone()))
    }

    fn put(&self, key: &Key, bytes: &[u8]) -> Result<()> {
        self.request(vec![(*key, Some(bytes.to_vec()))], |_| ())
    }

    fn remove(&self, keys: &[Key]) -> Result<()> {
        self.request(keys.iter().map(|it| (*it, None)).collect(), |_| ())
    }

    fn parallelism(&self) -> usize {
        1
    }
}
