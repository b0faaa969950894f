//! All that `stats` takes from one save. It is small, and is kept between runs.

use std::collections::BTreeMap;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};
use sunstone_engine::{Measure, Tick};
use sunstone_plugin::measure::Measured;
use sunstone_store::Archive;

/// Names one of a game's own tables. They are shown in this order.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct OwnFigure {
    pub measure: Measure,
    pub name: String,
    pub title: String,
    pub headings: [String; 3],
}

#[derive(Serialize, Deserialize)]
pub struct Sitting {
    pub from: Tick,
    /// For one that was not closed, this is where the next began, or the log ends.
    pub to: Tick,
    pub ticks_played: u64,
    pub started_at: u64,
    pub ended_at: Option<u64>,
    pub build: String,
    /// The stage at its end.
    pub stage: String,
}

#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub game: String,
    pub seed: String,
    pub head: String,
    pub schema: u32,
    pub rules: u32,
    pub ticks: Tick,
    pub ticks_played: u64,
    pub records: u64,
    pub events: u64,
    pub is_standard: bool,
    pub grants: u64,
    /// In seconds since 1970.
    pub last_played: Option<u64>,
    pub place: Option<String>,
    pub stage: String,
    pub stages: Vec<String>,
    pub sittings: Vec<Sitting>,
    pub inputs: BTreeMap<String, u64>,
    /// The kind of input and the reason, with how often.
    pub refusals: Vec<([String; 2], u64)>,
    pub figures: Vec<(OwnFigure, BTreeMap<String, [u64; 2]>)>,
}

fn sittings(log: &Archive, measured: &Measured) -> Vec<Sitting> {
    let next_starts = log
        .sittings()
        .iter()
        .skip(1)
        .map(|it| it.from)
        .chain([log.through()]);
    let sitting = |(it, next): (&sunstone_store::Sitting, Tick)| {
        let to = it.end.map_or(next, |it| it.0).min(next).max(it.from);
        Sitting {
            from: it.from,
            to,
            ticks_played: measured
                .played_by(to)
                .0
                .saturating_sub(measured.played_by(it.from).0),
            started_at: it.started_at,
            ended_at: it.end.map(|it| it.1),
            build: it.build.clone(),
            stage: measured.stage_at(to).to_owned(),
        }
    };
    log.sittings()
        .iter()
        .zip(next_starts)
        .map(sitting)
        .collect()
}

impl Summary {
    pub fn of(log: &Archive, measured: Measured) -> Self {
        let (end, saved_at) = (
            log.end(),
            log.saved_at()
                .and_then(|it| it.duration_since(UNIX_EPOCH).ok()),
        );
        // A save is also committed when it is imported or migrated, so a sitting that ends with it says better when it was played.
        let closed_at = log
            .sittings()
            .last()
            .and_then(|it| it.end)
            .filter(|it| it.0 == log.through());
        let own = |(it, rows): (sunstone_engine::Figure, _)| {
            (
                OwnFigure {
                    measure: it.measure,
                    name: it.name.into(),
                    title: it.title.into(),
                    headings: it.headings().map(Into::into),
                },
                rows,
            )
        };
        Self {
            game: log.game().to_owned(),
            seed: log.seed().to_string(),
            head: end.head.to_string(),
            schema: end.schema,
            rules: end.rules,
            ticks: log.through(),
            ticks_played: measured.played_by(log.through()).0,
            records: end.records,
            events: measured.events,
            is_standard: measured.provenance.is_standard(),
            grants: measured.provenance.grants.len() as u64,
            last_played: closed_at.map(|it| it.1).or(saved_at.map(|it| it.as_secs())),
            stage: measured.stage_at(log.through()).to_owned(),
            stages: measured
                .stages_reached()
                .into_iter()
                .map(str::to_owned)
                .collect(),
            sittings: sittings(log, &measured),
            place: measured.place,
            inputs: measured
                .inputs
                .into_iter()
                .map(|(kind, count)| (kind.into(), count))
                .collect(),
            refusals: measured
                .refusals
                .into_iter()
                .map(|(kinds, count)| (kinds.map(Into::into), count))
                .collect(),
            figures: measured.tables.into_iter().map(own).collect(),
        }
    }
}
