//! A log that has been read, and a cursor in it that can be moved.

use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;

use anyhow::Result;
use serde_json::Value;
use sunstone_canvas::Tile;
use sunstone_engine::Tick;
use sunstone_plugin::blame::{Blame, Change};
use sunstone_plugin::erased::{
    self, AnyGame, AnyMoment, AnyRecord, AnySeekIndex, AnyState, AnyStep, AnyValue,
};
use sunstone_plugin::landmarks::{Landmark, Landmarks, Sort};
use sunstone_plugin::report::{self, Report};
use sunstone_store::{Archive, Cursor};

/// How many of the records before the cursor are listed.
const LISTED: usize = 16;

pub struct Playback {
    pub game: &'static AnyGame,
    index: Box<dyn AnySeekIndex>,
    pub landmarks: Vec<Landmark>,
    pub report: Option<Report>,
    pub start: Tick,
    pub cursor: Cursor,
    pub moment: Box<dyn AnyMoment>,
    /// The latest first. Timers are left out.
    pub records: Vec<Listed>,
}

pub struct Listed {
    /// The cursor just after the record.
    pub at: Cursor,
    pub sort: erased::Sort,
    pub json: Value,
    pub is_progression: bool,
}

/// Each record of a step, with the cursor just after it.
fn stops(seq: u64, step: &dyn AnyStep) -> impl DoubleEndedIterator<Item = (Cursor, AnyRecord<'_>)> {
    let after = move |record: AnyRecord<'_>| Cursor {
        tick: step.tick(),
        records: seq + 1 + record.index as u64,
    };
    step.records().map(move |record| (after(record), record))
}

impl Playback {
    /// Reads a whole log. `goes_on` is called with the fraction done, and cancels by returning false.
    pub fn read(
        game: &'static AnyGame,
        log: Archive,
        mut goes_on: impl FnMut(f32) -> bool,
    ) -> Result<Self> {
        let (start, through) = (log.origin().tick, log.through());
        let mut landmarks = Landmarks::starting(game, game.replay(&log)?.genesis_state(), start);
        let report = Report::read(log.attachment(report::DETAILS));
        // A bookmark holds only the start of a long note.
        let note = report
            .as_ref()
            .map(|it| it.note.split_whitespace().collect::<Vec<_>>().join(" "));
        for it in log.bookmarks() {
            let whole = note
                .as_ref()
                .filter(|note| it.tick == through && note.starts_with(&it.label));
            landmarks.add(it.tick, Sort::Bookmark, whole.unwrap_or(&it.label).clone());
        }
        (log.crash().iter())
            .for_each(|it| landmarks.add(it.tick, Sort::Crash, format!("Panic: {}", it.problem)));
        let mut steps = 0u32;
        let mut index = game.seek_index(log, &mut |step, state| {
            landmarks.note(step, state);
            steps = steps.wrapping_add(1);
            let share = || step.tick().since(start) as f32 / through.since(start).max(1) as f32;
            if !steps.is_multiple_of(20_000) || goes_on(share()) {
                Continue(())
            } else {
                Break(())
            }
        })?;
        if let Some(damage) = index.damage() {
            landmarks.add(
                index.end().tick,
                Sort::Crash,
                format!("It can be shown no further: {damage}"),
            );
        }
        let cursor = index.at(start)?;
        let mut playback = Self {
            moment: index.moment(cursor)?,
            landmarks: landmarks.in_order(),
            records: Vec::new(),
            game,
            index,
            report,
            start,
            cursor,
        };
        playback.go_to(cursor).map(|()| playback)
    }

    pub fn end(&self) -> Tick {
        self.index.end().tick
    }

    pub fn go_to(&mut self, cursor: Cursor) -> Result<()> {
        let cursor = if cursor.tick < self.start {
            self.index.at(self.start)?
        } else {
            cursor
        };
        (self.cursor, self.moment) = (cursor, self.index.moment(cursor)?);
        let listed = &mut self.records;
        listed.clear();
        self.index.back_from(cursor.records, &mut |seq, step| {
            let stops = stops(seq, step)
                .rev()
                .filter(|it| it.0 <= cursor && it.1.sort() != erased::Sort::Timer);
            listed.extend(stops.map(|(at, record)| Listed {
                at,
                sort: record.sort(),
                json: record.json().unwrap_or_default(),
                is_progression: record.is_progression(),
            }));
            if listed.len() < LISTED {
                Continue(())
            } else {
                Break(())
            }
        })?;
        Ok(())
    }

    pub fn seek(&mut self, tick: Tick) -> Result<()> {
        let cursor = self.index.at(tick)?;
        self.go_to(cursor)
    }

    pub fn step_ticks(&mut self, ticks: i64) -> Result<()> {
        // If the cursor is partway through a tick, one step forward goes to the end of that tick.
        let is_within = ticks == 1 && self.cursor < self.index.at(self.cursor.tick)?;
        self.seek(Tick(
            self.cursor
                .tick
                .0
                .saturating_add_signed(ticks - i64::from(is_within)),
        ))
    }

    pub fn step_event(&mut self, is_forward: bool) -> Result<()> {
        let (here, mut found) = (self.cursor, None);
        let mut visit = |seq, step: &dyn AnyStep| {
            let mut events = stops(seq, step)
                .filter(|it| it.1.sort() == erased::Sort::Event)
                .map(|it| it.0);
            found = if is_forward {
                events.find(|it| *it > here)
            } else {
                events.rfind(|it| *it < here)
            };
            found.map_or(Continue(()), |_| Break(()))
        };
        match is_forward {
            true => self.index.on_from(here.records, &mut visit)?,
            false => self.index.back_from(here.records, &mut visit)?,
        }
        match found {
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
pub fn tile_history(
    game: &AnyGame,
    path: &Path,
    place: &AnyValue,
    tile: Tile,
) -> Result<Vec<Change>> {
    let (log, renderer) = (Archive::open(path)?, game.require_renderer()?);
    let replay = game.replay(&log)?;
    let mut look = |state: &dyn AnyState| renderer.tile_changes(state, place, tile);
    let mut blame = Blame::new(game, replay.genesis_state(), &mut look);
    let steps = replay.steps().map_while(Result::ok);
    Ok(steps
        .map_while(|entry| blame.fold(entry.seq, &*entry.step).ok())
        .flatten()
        .collect())
}
