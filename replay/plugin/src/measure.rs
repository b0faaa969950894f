//! Folds a log once for `stats`: the stages that it passes, what is refused, and the game's own figures.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use sunstone_engine::{Cause, Figure, Figures, Game, State, Step, Tick, View};
use sunstone_store::{Archive, Error, Provenance, Replay};

use crate::describe::to_text;
use crate::erased::{AnyRecord, AnyState};

/// A callback for each record, with its number and its place.
pub type VisitRecord<'a> = &'a mut dyn FnMut(u64, AnyRecord<'_>, Option<&str>) -> Result<()>;

#[derive(Default)]
pub struct Measured {
    /// Each change of stage, with its tick.
    pub stages: Vec<(Tick, String)>,
    /// Each change in how many ticks have been skipped, with its tick.
    skips: Vec<(Tick, u64)>,
    pub place: Option<String>,
    /// How many inputs of each kind there were, and how many were refused for each reason.
    pub inputs: BTreeMap<Cow<'static, str>, u64>,
    pub refusals: BTreeMap<[Cow<'static, str>; 2], u64>,
    pub tables: Vec<(Figure, BTreeMap<String, [u64; 2]>)>,
    pub events: u64,
    pub provenance: Provenance,
}

/// A place's text, which is made again only when the place is another.
struct PlaceText<G: Game>(Option<G::Place>, Option<String>);

impl<G: Game> PlaceText<G> {
    /// Returns whether it is another.
    fn set(&mut self, place: Option<G::Place>) -> bool {
        let is_another = place != self.0;
        if is_another {
            (self.1, self.0) = (place.as_ref().map(to_text), place);
        }
        is_another
    }
}

impl Measured {
    fn note_stage<G: Game>(&mut self, state: &State<G>, here: &PlaceText<G>, tick: Tick) {
        let stage = G::stage(state)
            .or_else(|| here.1.clone())
            .unwrap_or_else(|| "anywhere".to_owned());
        if self.stages.last().is_none_or(|it| it.1 != stage) {
            self.stages.push((tick, stage));
        }
    }

    fn count_input(&mut self, step: &dyn crate::erased::AnyStep) -> Result<()> {
        let kind = AnyRecord { step, index: 0 }.kind()?;
        if step.is_refused() {
            let reason = AnyRecord { step, index: 1 }.kind()?;
            *self.refusals.entry([kind.clone(), reason]).or_default() += 1;
        }
        *self.inputs.entry(kind).or_default() += 1;
        Ok(())
    }

    /// The stage that the player was at after a tick.
    pub fn stage_at(&self, tick: Tick) -> &str {
        let after = self.stages.partition_point(|it| it.0 <= tick);
        self.stages
            .get(after.saturating_sub(1))
            .map_or("", |it| &it.1)
    }

    /// How long had been played by a tick.
    pub fn played_by(&self, tick: Tick) -> Tick {
        let before = &self.skips[..self.skips.partition_point(|it| it.0 <= tick)];
        Tick(tick.0.saturating_sub(before.last().map_or(0, |it| it.1)))
    }

    pub fn stages_reached(&self) -> BTreeSet<&str> {
        self.stages.iter().map(|it| it.1.as_str()).collect()
    }
}

fn fold_visiting<G: Game>(
    state: &mut State<G>,
    (seq, step): (u64, &Step<G>),
    place: &mut PlaceText<G>,
    visit: VisitRecord<'_>,
) -> Result<()> {
    for index in 0..step.record_count() as usize {
        let record = AnyRecord { step, index };
        state.apply_record(record).map_err(|it| damaged(seq, it))?;
        place.set(G::place(
            state.live(),
            index.checked_sub(1).and_then(|it| step.events.get(it)),
        ));
        visit(seq + index as u64, record, place.1.as_deref())?;
    }
    Ok(())
}

fn damaged(record: u64, misfit: sunstone_engine::Misfit) -> Error {
    Error::Damaged {
        record,
        problem: misfit.to_string(),
    }
}

pub(crate) fn measure<G: Game>(
    replay: &Replay<'_, G>,
    log: &Archive,
    mut visit: Option<VisitRecord<'_>>,
) -> Result<Measured> {
    let (mut state, cache) = (replay.genesis_state().clone(), G::Cache::default());
    let (mut measured, mut figures) = (Measured::default(), Figures::default());
    let (mut here, mut of_record) = (PlaceText::<G>(None, None), PlaceText(None, None));
    measured.provenance = Provenance::at_the_start(log.origin(), &state);
    here.set(G::place(state.live(), None));
    measured.note_stage(&state, &here, Tick(0));
    for entry in replay.steps() {
        let entry = entry?;
        let step = &entry.step;
        match &mut visit {
            Some(visit) => fold_visiting(&mut state, (entry.seq, step), &mut of_record, visit)?,
            None => state.fold(step).map_err(|it| damaged(entry.seq, it))?,
        }
        if matches!(step.cause, Cause::Input(_)) {
            measured.count_input(step)?;
        }
        measured.provenance.follow(step);
        measured.events += step.events.len() as u64;
        if here.set(G::place(state.live(), None)) || step.events.iter().any(G::is_progression) {
            measured.note_stage(&state, &here, step.tick);
        }
        let skipped = G::skipped_ticks(&state);
        if skipped != measured.skips.last().map_or(0, |it| it.1) {
            measured.skips.push((step.tick, skipped));
        }
        figures.now = Tick(step.tick.0.saturating_sub(skipped));
        G::measure(View::new(&state, &cache, step.tick), step, &mut figures);
    }
    (measured.place, measured.tables) = (here.1, figures.finish(measured.played_by(log.through())));
    Ok(measured)
}
