//! A log that has been read, and a cursor in it that can be moved.

use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;

use anyhow::Result;
use serde_json::Value;
use sunstone_canvas::Tile;
use sunstone_engine::Tick;
use sunstone_plugin::blame::{Blame, Change};
use sunstone_plugin::erased::{self, AnyGame, AnyMoment, AnySeekIndex, AnyState, AnyValue};
use sunstone_plugin::landmarks::{Landmark, Landmarks, Sort};
use sunstone_plugin::report::{self, Report};
use sunstone_store::{Archive, Cursor};

use super::filter::{Filter, RecordKinds};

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
    /// Those that the filter lets through, the latest first.
    pub records: Vec<Listed>,
    kinds: RecordKinds,
}

pub struct Listed {
    /// The cursor just after the record.
    pub at: Cursor,
    pub sort: erased::Sort,
    pub json: Value,
    pub is_progression: bool,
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
        let (mut steps, mut kinds) = (0u32, RecordKinds::new());
        let mut index = game.seek_index(log, &mut |step, state| {
            landmarks.note(step, state);
            kinds.add(step);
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
        kinds.end_at(index.end().records);
        kinds.apply(&Filter::default(), game);
        let cursor = index.at(start)?;
        let mut playback = Self {
            moment: index.moment(cursor)?,
            landmarks: landmarks.in_order(),
            records: Vec::new(),
            kinds,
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
        let mut earlier = std::mem::take(&mut self.records);
        for seq in Vec::from_iter(
            self.kinds
                .listed(0..cursor.records, false)
                .rev()
                .take(LISTED),
        ) {
            let known = earlier
                .iter()
                .position(|it| it.at.records == seq + 1)
                .map(|it| earlier.swap_remove(it));
            let record = if known.is_some() {
                known
            } else {
                self.record(seq)?
            };
            self.records.extend(record);
        }
        Ok(())
    }

    fn record(&mut self, wanted: u64) -> Result<Option<Listed>> {
        let mut found = None;
        self.index.back_from(wanted + 1, &mut |seq, step| {
            found = step
                .records()
                .nth((wanted - seq) as usize)
                .map(|record| Listed {
                    at: Cursor {
                        tick: step.tick(),
                        records: wanted + 1,
                    },
                    sort: record.sort(),
                    json: record.json().unwrap_or_default(),
                    is_progression: record.is_progression(),
                });
            Break(())
        })?;
        Ok(found)
    }

    pub fn set_filter(&mut self, filter: &Filter) -> Result<()> {
        self.kinds.apply(filter, self.game);
        self.go_to(self.cursor)
    }

    pub fn has(&self, cursor: Cursor) -> bool {
        cursor <= self.index.end()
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
        // The last event that has been applied is behind the cursor only if time has passed since.
        let nearest = match is_forward {
            true => Vec::from_iter(self.kinds.listed(here.records..u64::MAX, true).take(1)),
            false => Vec::from_iter(self.kinds.listed(0..here.records, true).rev().take(2)),
        };
        for seq in nearest.into_iter().rev() {
            found = self
                .record(seq)?
                .map(|it| it.at)
                .filter(|it| *it != here)
                .or(found);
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
    let mut look = |state: &dyn AnyState| Some(renderer.tile_changes(state, place, tile));
    let mut blame = Blame::new(game, replay.genesis_state(), &mut look);
    let steps = replay.steps().map_while(Result::ok);
    Ok(steps
        .map_while(|entry| blame.fold(entry.seq, &*entry.step).ok())
        .flatten()
        .collect())
}
