//! A log that has been read, and a place in it that can be moved.

use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;

use anyhow::Result;
use sunstone::qa::blame::{Blame, Change};
use sunstone::qa::landmarks::{Landmark, Landmarks, Sort};
use sunstone::qa::report::{self, Report};
use sunstone::qa::{Inspect, Tile};
use sunstone_core::{Record, State, Tick};
use sunstone_store::{Archive, Cursor, Entry, Moment, Reel};

/// How many of the records before the place are kept at hand.
const LISTED: usize = 16;

pub struct Tape<G: Inspect> {
    reel: Reel<G>,
    pub landmarks: Vec<Landmark>,
    pub report: Option<Report>,
    pub start: Tick,
    pub cursor: Cursor,
    pub moment: Moment<G>,
    /// Each with the place just after it, the latest first. Timers are left out.
    pub records: Vec<(Cursor, Record<G>)>,
}

/// Each record of a step, with the place just after it.
fn stops<G: Inspect>(entry: &Entry<G>) -> Vec<(Cursor, Record<G>)> {
    let after = |records| Cursor {
        tick: entry.step.tick,
        records,
    };
    ((entry.seq + 1..).map(after).zip(entry.step.records())).collect()
}

impl<G: Inspect> Tape<G> {
    /// Reads all of a log, for as long as `goes_on` says so when it is told the share that is done.
    pub fn read(log: Archive, mut goes_on: impl FnMut(f32) -> bool) -> Result<Self> {
        let (start, through) = (log.origin().tick, log.through());
        let mut landmarks = Landmarks::starting(log.replay::<G>()?.genesis_state(), start);
        let report = Report::read(log.attachment(report::DETAILS));
        (log.bookmarks().iter())
            .for_each(|it| landmarks.add(it.tick, Sort::Bookmark, it.label.clone()));
        (log.crash().iter())
            .for_each(|it| landmarks.add(it.tick, Sort::Crash, format!("Panic: {}", it.problem)));
        let mut steps = 0u32;
        let mut reel = Reel::new(log, |entry, state| {
            landmarks.note(&entry.step, state);
            steps = steps.wrapping_add(1);
            let share = || entry.step.tick.since(start) as f32 / through.since(start).max(1) as f32;
            if !steps.is_multiple_of(20_000) || goes_on(share()) {
                Continue(())
            } else {
                Break(())
            }
        })?;
        if let Some(damage) = reel.damage() {
            landmarks.add(
                reel.end().tick,
                Sort::Crash,
                format!("It can be shown no further: {damage}"),
            );
        }
        let cursor = reel.at(start)?;
        let mut tape = Self {
            moment: reel.moment(cursor)?,
            landmarks: landmarks.in_order(),
            records: Vec::new(),
            reel,
            report,
            start,
            cursor,
        };
        tape.go_to(cursor).map(|()| tape)
    }

    pub fn end(&self) -> Tick {
        self.reel.end().tick
    }

    pub fn go_to(&mut self, cursor: Cursor) -> Result<()> {
        let cursor = if cursor.tick < self.start {
            self.reel.at(self.start)?
        } else {
            cursor
        };
        (self.cursor, self.moment) = (cursor, self.reel.moment(cursor)?);
        let listed = &mut self.records;
        listed.clear();
        self.reel.back_from(cursor.records, |entry| {
            let is_listed =
                |it: &(Cursor, Record<G>)| it.0 <= cursor && !matches!(it.1, Record::Timer(_));
            listed.extend(stops(entry).into_iter().rev().filter(is_listed));
            if listed.len() < LISTED {
                Continue(())
            } else {
                Break(())
            }
        })?;
        Ok(())
    }

    pub fn seek(&mut self, tick: Tick) -> Result<()> {
        let cursor = self.reel.at(tick)?;
        self.go_to(cursor)
    }

    pub fn step_ticks(&mut self, ticks: i64) -> Result<()> {
        // From within a tick, its own end comes next.
        let is_within = ticks == 1 && self.cursor < self.reel.at(self.cursor.tick)?;
        self.seek(Tick(
            self.cursor
                .tick
                .0
                .saturating_add_signed(ticks - i64::from(is_within)),
        ))
    }

    pub fn step_event(&mut self, is_forward: bool) -> Result<()> {
        let here = self.cursor;
        let events = |entry: &Entry<G>| {
            let all = stops(entry).into_iter();
            all.filter(|it| matches!(it.1, Record::Event(_)))
                .map(|it| it.0)
        };
        let found = match is_forward {
            true => self.reel.on_from(here.records, |it| {
                events(it).find(|it| *it > here).map_or(Continue(()), Break)
            }),
            false => self.reel.back_from(here.records, |it| {
                events(it)
                    .rfind(|it| *it < here)
                    .map_or(Continue(()), Break)
            }),
        };
        match found? {
            Some(cursor) => self.go_to(cursor),
            None => self.seek(if is_forward { self.end() } else { self.start }),
        }
    }

    pub fn step_landmark(&mut self, is_forward: bool) -> Result<()> {
        let (now, mut ticks) = (self.cursor.tick, self.landmarks.iter().map(|it| it.tick));
        self.seek(match is_forward {
            true => ticks.find(|it| *it > now).unwrap_or(self.end()),
            false => ticks.rfind(|it| *it < now).unwrap_or(self.start),
        })
    }
}

/// Every change to a tile in a whole log, as far as that can be read.
pub fn tile_history<G: Inspect>(
    path: &Path,
    place: &G::Place,
    tile: Tile,
) -> Result<Vec<Change<G>>> {
    let log = Archive::open(path)?;
    let (replay, mut changes) = (log.replay::<G>()?, Vec::new());
    let look = |state: &State<G>| G::tile_changes(state, place, tile);
    let mut blame = Blame::new(replay.genesis_state().clone(), look);
    let steps = replay.steps().map_while(Result::ok);
    changes.extend(
        steps
            .map_while(|entry| blame.fold(entry.seq, &entry.step).ok())
            .flatten(),
    );
    Ok(changes)
}
