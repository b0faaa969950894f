//! A worker's answers about bug reports: their triage, and any moment of one for the console.

use std::collections::VecDeque;
use std::ops::ControlFlow::{Break, Continue};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sunstone_canvas::{Canvas, Display, Overlays};
use sunstone_engine::Tick;
use sunstone_plugin::describe::{describe_record, escape_controls};
use sunstone_plugin::erased::{AnyGame, AnyRenderer, AnySeekIndex, Games, Sort, Subject};
use sunstone_plugin::landmarks::{Landmark, Landmarks};
use sunstone_plugin::report::{self, Report};
use sunstone_qa::differences::{cut, look_up};
use sunstone_qa::encoded::Encoded;
use sunstone_qa::panics;
use sunstone_qa::triage::{self, Examined, Reproduction};
use sunstone_store::Archive;
use sunstone_sync::id::Id;

const LOGS_KEPT: usize = 3;
/// How many records are listed before a moment, and how many steps are searched for them.
const RECORDS_LISTED: usize = 60;
const STEPS_SEARCHED: usize = 3_000;
const LONGEST_RECORD: usize = 300;

#[derive(Clone, Serialize, Deserialize)]
pub struct Triaged {
    pub examined: Examined,
    pub reproduction: Option<Reproduction>,
}

pub fn triage(games: &Games, bundle: Vec<u8>) -> Triaged {
    let log = match Archive::from_bundle(bundle) {
        Ok(log) => log,
        Err(error) => {
            return Triaged {
                examined: Examined::failed(&error.into()),
                reproduction: None,
            };
        }
    };
    let examined = triage::examine(games, &log);
    Triaged {
        reproduction: panics::guard(|| {
            triage::reproduce(games.named(log.game())?, &log, &examined)
        })
        .ok(),
        examined,
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Wanted {
    Landmarks,
    Moment { tick: Tick, shows_movement: bool },
}

struct OpenLog {
    game: &'static AnyGame,
    index: Box<dyn AnySeekIndex>,
    landmarks: Vec<Landmark>,
    display: Display,
    renderer: Option<Box<dyn AnyRenderer>>,
}

/// The reports that were last looked at, the latest first.
#[derive(Default)]
pub struct OpenLogs(VecDeque<([Id; 2], OpenLog)>);

impl OpenLogs {
    /// Returns `None` if the report is not open and its bundle is not given.
    pub fn show(
        &mut self,
        games: &Games,
        (name, bundle): ([Id; 2], Option<Encoded>),
        wanted: Wanted,
    ) -> Result<Option<Value>> {
        let kept = self
            .0
            .iter()
            .position(|it| it.0 == name)
            .and_then(|it| self.0.remove(it));
        let mut log = match (kept, bundle) {
            (Some((_, log)), _) => log,
            (None, Some(bundle)) => OpenLog::read(games, Archive::from_bundle(bundle.0)?)?,
            (None, None) => return Ok(None),
        };
        let shown = match wanted {
            Wanted::Landmarks => json!(log.landmarks),
            Wanted::Moment {
                tick,
                shows_movement,
            } => log.moment(tick, shows_movement)?,
        };
        self.0.truncate(LOGS_KEPT - 1);
        self.0.push_front((name, log));
        Ok(Some(shown))
    }
}

impl OpenLog {
    fn read(games: &Games, log: Archive) -> Result<Self> {
        let (game, display) = (
            games.named(log.game())?,
            Report::read(log.attachment(report::DETAILS))
                .unwrap_or_default()
                .display(),
        );
        let (index, landmarks) = Landmarks::read(game, log)?;
        Ok(Self {
            game,
            index,
            landmarks,
            display,
            renderer: game.renderer.map(|it| it.create()),
        })
    }

    fn moment(&mut self, tick: Tick, shows_movement: bool) -> Result<Value> {
        let cursor = self.index.at(tick)?;
        let moment = self.index.moment(cursor)?;
        let draw = |renderer: &mut Box<dyn AnyRenderer>| {
            let mut canvas = Canvas::default();
            renderer.draw(
                Subject::Moment(&*moment),
                &self.display,
                Overlays::default(),
                &mut canvas,
            );
            Ok(Encoded(canvas.to_png()?))
        };
        // The fault may be in drawing, and then the events and the state are all the more wanted.
        let frame = panics::guard(|| self.renderer.as_mut().map(draw).transpose());
        let state = moment.state().json()?;
        let shown = self.game.shown_state().iter().map(|path| (*path, true));
        let rest = ["live", "flags", "masks"]
            .into_iter()
            .filter(|it| !self.game.shown_state().contains(it))
            .map(|path| (path, false));
        let parts = Vec::from_iter(shown.chain(rest).map(
            |(path, open)| json!({ "path": path, "value": look_up(&state, path), "open": open }),
        ));
        Ok(json!({
            "tick": cursor.tick,
            "time": cursor.tick.to_string(),
            "place": moment.state().place(None).map(|it| it.text()),
            "trouble": frame.as_ref().err().map(|it| format!("This frame cannot be drawn: {it}")),
            "frame": frame.ok().flatten(),
            "records": self.records_before(cursor.records, shows_movement)?,
            "state": parts,
        }))
    }

    fn records_before(&mut self, records: u64, shows_movement: bool) -> Result<Vec<Value>> {
        let (hidden, mut listed, mut steps) = (
            if shows_movement {
                &[]
            } else {
                self.game.movement_kinds()
            },
            Vec::new(),
            0,
        );
        self.index.back_from(records, &mut |seq, step| {
            let records = step.records().rev().filter(|it| it.sort() != Sort::Timer);
            for record in records.filter(|it| step.is_refused() || !it.kind().is_ok_and(|kind| hidden.contains(&&*kind))) {
                let words = cut(escape_controls(&describe_record(&record.json().unwrap_or_default())), LONGEST_RECORD);
                listed.push(json!({ "seq": seq + record.index as u64, "tick": step.tick(), "record": record.sort().name(), "words": words }));
            }
            steps += 1;
            if listed.len() < RECORDS_LISTED && steps < STEPS_SEARCHED { Continue(()) } else { Break(()) }
        })?;
        listed.reverse();
        Ok(listed)
    }
}
