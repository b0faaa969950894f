//! Fast random access to a log, for the viewer and for clips. The log is folded once, and states
//! are kept in memory at intervals.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;

use sunstone_engine::{Game, State, Tick};

use crate::error::Result;
use crate::replay::{self, is_recent};
use crate::{Archive, Entry, Error, Mark, Moment, archive};

/// A state is kept at the first end of a block after this many records.
const STRETCH_RECORDS: u64 = 2_000;
/// How many stretches are kept decoded: the one in view, and those on each side of it.
const DECODED: usize = 3;

/// A position in a log: a tick, and a count of records.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cursor {
    /// The tick.
    pub tick: Tick,
    /// How many records have been applied, which may end within a step.
    pub records: u64,
}

/// An [`Archive`] with states cached at intervals, for seeking.
pub struct SeekIndex<G: Game> {
    archive: Archive,
    /// The start of each stretch, with the state there. There is at least one.
    keys: Vec<(Mark, State<G>)>,
    /// How far the log could be folded. `damage` says why, if that is short of its end.
    end: Cursor,
    damage: Option<Error>,
    decoded: VecDeque<(usize, Arc<[Entry<G>]>)>,
}

impl<G: Game> SeekIndex<G> {
    /// Folds the whole log, and calls `visit` with each step and the state after it. The index ends
    /// where `visit` breaks, or where the log is damaged.
    ///
    /// # Errors
    /// If the log is of another game or a newer build, or the disk fails.
    pub fn new(
        archive: Archive,
        mut visit: impl FnMut(&Entry<G>, &State<G>) -> ControlFlow<()>,
    ) -> Result<Self> {
        let mut state = archive.replay::<G>()?.genesis_state;
        let (mut keys, mut end) = (vec![(archive.start, state.clone())], archive.start);
        let mut read = || {
            for block in archive::blocks(archive.source.as_ref(), archive.start, archive.end()) {
                if end.records >= keys[keys.len() - 1].0.records + STRETCH_RECORDS {
                    keys.push((end, state.clone()));
                }
                for entry in replay::entries(&block?)? {
                    entry.fold(&mut state)?;
                    end = entry.end;
                    if visit(&entry, &state).is_break() {
                        return Ok(end.tick);
                    }
                }
            }
            Ok(archive.through())
        };
        let (tick, damage) = match read() {
            Ok(through) => (through, None),
            Err(error @ Error::Damaged { .. }) => (end.tick, Some(error)),
            Err(error) => return Err(error),
        };
        let (tick, records) = (tick.max(archive.origin().tick), end.records);
        Ok(Self {
            archive,
            keys,
            end: Cursor { tick, records },
            damage,
            decoded: VecDeque::new(),
        })
    }

    /// The log.
    pub fn archive(&self) -> &Archive {
        &self.archive
    }

    /// The last place that can be reached.
    pub fn end(&self) -> Cursor {
        self.end
    }

    /// The damage that ends the index before the end of the log, if any.
    pub fn damage(&self) -> Option<&Error> {
        self.damage.as_ref()
    }

    fn stretch(&mut self, index: usize) -> Result<Arc<[Entry<G>]>> {
        if let Some((_, entries)) = self.decoded.iter().find(|it| it.0 == index) {
            return Ok(Arc::clone(entries));
        }
        let end = (self.keys.get(index + 1)).map_or(self.end.records, |key| key.0.records);
        let (mut entries, mut next) = (Vec::new(), self.keys[index].0);
        while next.records < end {
            let block = self.archive.source.block_after(&next)?;
            entries.extend(replay::entries(&block)?);
            next = block.end;
        }
        entries.retain(|entry| entry.seq < end);
        let entries = Arc::from(entries);
        self.decoded.truncate(DECODED - 1);
        self.decoded.push_front((index, Arc::clone(&entries)));
        Ok(entries)
    }

    /// The last stretch that starts early enough, or the first.
    fn last_key(&self, is_early: impl Fn(&Mark) -> bool) -> usize {
        (self.keys.partition_point(|key| is_early(&key.0))).saturating_sub(1)
    }

    /// The place after every step of `tick`, or the nearest that there is.
    ///
    /// # Errors
    /// If the log can no longer be read.
    pub fn at(&mut self, tick: Tick) -> Result<Cursor> {
        let tick = tick.clamp(self.archive.origin().tick, self.end.tick);
        let index = self.last_key(|mark| mark.tick <= tick);
        let entries = self.stretch(index)?;
        let done = &entries[..entries.partition_point(|entry| entry.step.tick <= tick)];
        let mark = done.last().map_or(self.keys[index].0, |entry| entry.end);
        let records = mark.records;
        Ok(Cursor { tick, records })
    }

    /// Calls `visit` with each step that has records before `records`, the latest first.
    ///
    /// # Errors
    /// If the log can no longer be read.
    pub fn back_from<T>(
        &mut self,
        records: u64,
        mut visit: impl FnMut(&Entry<G>) -> ControlFlow<T>,
    ) -> Result<Option<T>> {
        for index in (0..=self.last_key(|mark| mark.records < records)).rev() {
            let entries = self.stretch(index)?;
            let before = &entries[..entries.partition_point(|entry| entry.seq < records)];
            if let ControlFlow::Break(found) = before.iter().rev().try_for_each(&mut visit) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Calls `visit` with each step that has records from `records` on.
    ///
    /// # Errors
    /// If the log can no longer be read.
    pub fn on_from<T>(
        &mut self,
        records: u64,
        mut visit: impl FnMut(&Entry<G>) -> ControlFlow<T>,
    ) -> Result<Option<T>> {
        for index in self.last_key(|mark| mark.records <= records)..self.keys.len() {
            let entries = self.stretch(index)?;
            let after = &entries[entries.partition_point(|entry| entry.end.records <= records)..];
            if let ControlFlow::Break(found) = after.iter().try_for_each(&mut visit) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// The game at a place, with the events that led up to it.
    ///
    /// # Errors
    /// If the log can no longer be read.
    pub fn moment(&mut self, Cursor { tick, records }: Cursor) -> Result<Moment<G>> {
        let applied = |entry: &Entry<G>| {
            let count = usize::try_from(records - entry.seq - 1).unwrap_or(usize::MAX);
            count.min(entry.step.events.len())
        };
        let index = self.last_key(|mark| mark.records <= records);
        let mut state = self.keys[index].1.clone();
        for entry in self
            .stretch(index)?
            .iter()
            .take_while(|it| it.seq < records)
        {
            state.begin(entry.step.tick, &entry.step.cause);
            for event in &entry.step.events[..applied(entry)] {
                let misfit = |misfit| Error::damaged(entry.seq, misfit);
                state.apply(entry.step.tick, event).map_err(misfit)?;
            }
        }
        let mut recent = Vec::new();
        self.back_from(records, |entry| {
            if !is_recent(entry.step.tick, tick) {
                return ControlFlow::Break(());
            }
            let events = entry.step.events[..applied(entry)].iter().rev();
            recent.extend(events.map(|event| (entry.step.tick, event.clone())));
            ControlFlow::Continue(())
        })?;
        recent.reverse();
        Ok(Moment {
            tick,
            state,
            recent,
        })
    }
}
