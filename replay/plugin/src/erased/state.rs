//! A state of any game.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Map, Result, Value, json, to_value};
use sunstone_engine::{Game, Misfit, Seed, State, Step, TakenGrant, Tick, View};
use sunstone_store::catch_panic;

use super::{AnyRecord, AnyValue, typed};
use crate::walk::{Visitor, walk};

/// A part of a state. Masks are numbered in the order of their places.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Live,
    Flags,
    Mask(usize),
}

pub trait AnyState: Any + Send + Sync {
    fn clone_box(&self) -> Box<dyn AnyState>;
    fn seed(&self) -> Seed;
    fn rules(&self) -> u32;
    fn tuning(&self) -> AnyValue;
    fn has_default_tuning(&self) -> bool;
    fn grants(&self) -> &[TakenGrant];
    fn holdings(&self) -> BTreeMap<String, u64>;
    fn holders(&self, item: &str) -> Option<BTreeMap<String, u64>>;

    fn part_json(&self, part: Part) -> Result<Value>;
    fn walk(&self, part: Part, visitor: &mut dyn Visitor) -> Result<()>;
    /// Walks the mask of the player's place, if it has one.
    fn walk_mask_here(&self, visitor: &mut dyn Visitor) -> Result<()>;
    fn has_same_places(&self, other: &dyn AnyState) -> bool;
    fn mask_places(&self) -> Vec<AnyValue>;
    /// Returns each mask's address, to detect changes. While a clone of the state is kept, a write
    /// copies the mask to a new address.
    fn mask_addresses(&self) -> Vec<usize>;
    /// Returns the place that a record belongs to or, without a record, the player's place.
    fn place(&self, record: Option<AnyRecord<'_>>) -> Option<AnyValue>;
    fn is_at(&self, record: Option<AnyRecord<'_>>, place: Option<&AnyValue>) -> bool;

    /// Applies one record. After an error the state must be thrown away.
    fn apply_record(&mut self, record: AnyRecord<'_>) -> std::result::Result<(), Misfit>;
    fn next_due(&self) -> Option<Tick>;
    /// Returns the timer that is due next, as JSON, with its tick.
    fn next_timer(&self) -> Result<Option<(Tick, Value)>>;
    /// Checks the game's invariants. `cache` must be its `Game::Cache`.
    fn check_invariants(&self, cache: &dyn Any, now: Tick) -> std::result::Result<(), Misfit>;
}

impl Clone for Box<dyn AnyState> {
    fn clone(&self) -> Self {
        self.clone_box()
    }
}

impl dyn AnyState {
    /// Returns the state as `state --json` prints it.
    pub fn json(&self) -> Result<Value> {
        let mut masks = Map::new();
        for (index, place) in self.mask_places().iter().enumerate() {
            masks.insert(place.text(), self.part_json(Part::Mask(index))?);
        }
        let mut state = json!({ "seed": self.seed(), "rules": self.rules() });
        state["live"] = self.part_json(Part::Live)?;
        state["flags"] = self.part_json(Part::Flags)?;
        state["masks"] = masks.into();
        Ok(state)
    }

    pub fn place_json(&self, record: Option<AnyRecord<'_>>) -> Result<Value> {
        self.place(record).map_or(Ok(Value::Null), |it| it.json())
    }
}

fn mask<G: Game>(state: &State<G>, index: usize) -> Option<&G::Mask> {
    state.masks().iter().nth(index).map(|it| it.1)
}

fn place<G: Game>(state: &State<G>, record: Option<AnyRecord<'_>>) -> Option<G::Place> {
    G::place(
        state.live(),
        record.as_ref().and_then(AnyRecord::event::<G>),
    )
}

impl<G: Game> AnyState for State<G> {
    fn clone_box(&self) -> Box<dyn AnyState> {
        Box::new(self.clone())
    }

    fn seed(&self) -> Seed {
        self.seed()
    }

    fn rules(&self) -> u32 {
        self.rules()
    }

    fn tuning(&self) -> AnyValue {
        AnyValue::new(G::Tuning::clone(self.tuning()))
    }

    fn has_default_tuning(&self) -> bool {
        G::is_default_tuning(self.tuning())
    }

    fn grants(&self) -> &[TakenGrant] {
        self.grants()
    }

    fn holdings(&self) -> BTreeMap<String, u64> {
        G::holdings(self)
    }

    fn holders(&self, item: &str) -> Option<BTreeMap<String, u64>> {
        G::holders(self, item)
    }

    fn part_json(&self, part: Part) -> Result<Value> {
        match part {
            Part::Live => to_value(self.live()),
            Part::Flags => to_value(self.flags()),
            Part::Mask(index) => to_value(mask(self, index)),
        }
    }

    fn walk(&self, part: Part, visitor: &mut dyn Visitor) -> Result<()> {
        match part {
            Part::Live => walk(self.live(), visitor),
            Part::Flags => walk(self.flags(), visitor),
            Part::Mask(index) => walk(&mask(self, index), visitor),
        }
    }

    fn walk_mask_here(&self, visitor: &mut dyn Visitor) -> Result<()> {
        walk(
            &place(self, None).and_then(|it| self.masks().get(&it)),
            visitor,
        )
    }

    fn has_same_places(&self, other: &dyn AnyState) -> bool {
        let [ours, theirs] = [self, typed(other)].map(|it| it.masks().iter().map(|it| it.0));
        ours.eq(theirs)
    }

    fn mask_places(&self) -> Vec<AnyValue> {
        self.masks()
            .iter()
            .map(|it| AnyValue::new(it.0.clone()))
            .collect()
    }

    fn mask_addresses(&self) -> Vec<usize> {
        self.masks()
            .shared()
            .map(|it| Arc::as_ptr(it.1).addr())
            .collect()
    }

    fn place(&self, record: Option<AnyRecord<'_>>) -> Option<AnyValue> {
        place(self, record).map(AnyValue::new)
    }

    fn is_at(&self, record: Option<AnyRecord<'_>>, wanted: Option<&AnyValue>) -> bool {
        place(self, record).as_ref() == wanted.map(AnyValue::get)
    }

    fn apply_record(&mut self, record: AnyRecord<'_>) -> std::result::Result<(), Misfit> {
        let step: &Step<G> = typed(record.step);
        if record.index == 0 {
            self.begin(step.tick, &step.cause);
        }
        record
            .event::<G>()
            .map_or(Ok(()), |event| self.apply(step.tick, event))
    }

    fn next_due(&self) -> Option<Tick> {
        G::next_timer(self).map(|it| it.0)
    }

    fn next_timer(&self) -> Result<Option<(Tick, Value)>> {
        G::next_timer(self)
            .map(|(due, timer)| Ok((due, to_value(timer)?)))
            .transpose()
    }

    fn check_invariants(&self, cache: &dyn Any, now: Tick) -> std::result::Result<(), Misfit> {
        catch_panic(|| G::check_invariants(View::new(self, typed(cache), now)))
    }
}
