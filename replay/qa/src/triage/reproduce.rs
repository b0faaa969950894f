//! Makes the small files that show a report's fault, and finds whether this build still has it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sunstone_canvas::{Canvas, Overlays};
use sunstone_engine::{Tick, panic_message};
use sunstone_plugin::describe::{describe_record, record_json};
use sunstone_plugin::erased::{AnyGame, Sort, Subject};
use sunstone_plugin::report::{self, Report};
use sunstone_store::Archive;

use super::{Examined, Finding, Kind, gist};
use crate::encoded::Encoded;
use crate::panics;
use crate::shrinker::{Shrinker, Shrunk, Wanted};

/// How long before a fault the rules are started from the recorded state, in the order tried. Starting near it is quick, and
/// passes over any other way in which this build differs from the one that played.
const LEADS_TICKS: [u64; 2] = [120 * Tick::PER_SECOND as u64, 1];
/// How much is kept to watch, where there is nothing to shrink.
const WATCHED_TICKS: u64 = 5 * Tick::PER_SECOND as u64;
const INPUTS_LISTED: usize = 30;

#[derive(Clone, Serialize, Deserialize)]
pub struct Reproduction {
    /// Whether this build has the fault, if that can be told.
    pub still: Option<bool>,
    /// Where it panics in this build's source.
    pub location: Option<String>,
    /// The count of the inputs that it takes, and the first of them.
    pub count: usize,
    pub inputs: Vec<String>,
    /// Only a fault that this build can meet again has one. Its base is the bundle, as `SIGNATURE.sunlog`.
    pub scenario: Option<String>,
    pub bundle: Encoded,
}

impl Reproduction {
    /// The less, the better it stands for its group.
    pub fn rank(&self) -> impl Ord + use<> {
        (
            self.still != Some(true),
            self.scenario.is_none(),
            self.count,
        )
    }
}

/// The part of a log from some ticks before a moment up to it. It has none of the player's note or screenshot.
fn last_part(game: &AnyGame, log: &Archive, tick: Tick, lead_ticks: u64) -> Result<Archive> {
    let from = Tick(tick.0.saturating_sub(lead_ticks)).max(log.origin().tick);
    let part = game.replay(log)?.trim(from)?;
    let mut part = if tick < log.through() {
        part.until(tick)?
    } else {
        part
    };
    part.remove_notes();
    Ok(part)
}

/// Shrinks the fault that a log has at a tick.
pub fn shrink_near(
    game: &'static AnyGame,
    log: &Archive,
    tick: Tick,
    wanted: Wanted<'_>,
) -> Result<Option<(Shrinker, Shrunk)>> {
    let mut shrinker = Shrinker::new(game, game.replay(log)?.genesis_state(), wanted)?;
    for lead in LEADS_TICKS {
        if let Some(shrunk) = shrinker.shrink(&last_part(game, log, tick, lead)?, None, &|_| {})? {
            return Ok(Some((shrinker, shrunk)));
        }
    }
    Ok(None)
}

fn bundle(log: &Archive) -> Result<Encoded> {
    let mut bytes = Vec::new();
    log.write_bundle(&mut bytes)?;
    Ok(Encoded(bytes))
}

/// Returns the message of the panic, if drawing the log's last frame has one.
fn panic_in_drawing(game: &AnyGame, log: &Archive) -> Result<Option<String>> {
    let (Some(renderer), moment) = (game.renderer, game.replay(log)?.moment(log.through())?) else {
        return Ok(None);
    };
    let display = Report::read(log.attachment(report::DETAILS))
        .unwrap_or_default()
        .display();
    let draw = || {
        renderer.create().draw(
            Subject::Moment(&*moment),
            &display,
            Overlays::default(),
            &mut Canvas::default(),
        )
    };
    Ok(catch_unwind(AssertUnwindSafe(draw))
        .err()
        .map(|it| panic_message(it.as_ref())))
}

pub fn reproduce(
    game: &'static AnyGame,
    log: &Archive,
    examined: &Examined,
) -> Result<Reproduction> {
    let Finding {
        kind,
        problem,
        signature,
        seq,
        ..
    } = examined.finding().context("it has no fault")?;
    let is_alike = |other: &str| gist(game, other) == gist(game, problem);
    let as_it_was = |still, location| {
        let bundle = bundle(&last_part(game, log, examined.tick, WATCHED_TICKS)?)?;
        Ok(Reproduction {
            still,
            location,
            count: 0,
            inputs: Vec::new(),
            scenario: None,
            bundle,
        })
    };
    let wanted = match kind {
        Kind::Divergence => return as_it_was(Some(true), None),
        Kind::RulesChanged => return as_it_was(Some(false), None),
        Kind::Panic if log.crash().is_none() && seq.is_none() => {
            // Only a panic in drawing can be met again from the log.
            let again = panic_in_drawing(game, log)?.filter(|it| is_alike(it));
            return as_it_was(
                again.is_some().then_some(true),
                again.and_then(|it| panics::location(&it)),
            );
        }
        Kind::Panic => Wanted::Panic,
        Kind::Invariant => Wanted::PanicOrInvariant,
    };
    let Some((mut shrinker, shrunk)) = shrink_near(game, log, examined.tick, wanted)? else {
        return as_it_was(Some(false), None);
    };
    if !is_alike(&shrunk.fault.message) {
        // Another fault is in the way.
        return as_it_was(None, None);
    }
    let line = |(tick, input): &(Tick, sunstone_plugin::erased::AnyValue)| {
        Ok(format!(
            "tick {}: {}",
            tick.0,
            describe_record(&record_json(Sort::Input, input.json()?))
        ))
    };
    Ok(Reproduction {
        still: Some(shrinker.shows_under_latest_rules(&shrunk)?),
        location: shrunk.fault.location.clone(),
        count: shrunk.inputs.len(),
        inputs: shrunk
            .inputs
            .iter()
            .take(INPUTS_LISTED)
            .map(line)
            .collect::<Result<_>>()?,
        scenario: Some(shrunk.scenario(game, &format!("{signature}.sunlog"))?),
        bundle: bundle(&shrunk.record(game)?)?,
    })
}
