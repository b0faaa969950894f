//! The state of a game, in the parts that the store keeps separately.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use crate::{Cause, Edition, Emitter, Game, Misfit, Seed, Step, Tick};

/// Everything that folding a log yields. Clones share their masks until one is written to.
#[derive(Debug, Clone, PartialEq)]
pub struct State<G: Game> {
    seed: Seed,
    /// Never empty: the genesis gives the first.
    editions: Vec<Edition<G>>,
    live: G::Live,
    flags: Arc<G::Flags>,
    masks: Masks<G>,
}

impl<G: Game> State<G> {
    /// The state at genesis.
    #[doc(hidden)]
    pub fn new(seed: Seed, edition: Edition<G>) -> Self {
        Self {
            seed,
            live: G::start(&edition.tuning),
            editions: vec![edition],
            flags: Arc::default(),
            masks: Masks(BTreeMap::new()),
        }
    }

    /// Puts a state together from stored parts. Gives nothing if there is no edition.
    #[doc(hidden)]
    pub fn from_parts(
        seed: Seed,
        editions: Vec<Edition<G>>,
        live: G::Live,
        flags: G::Flags,
        masks: Vec<(G::Place, G::Mask)>,
    ) -> Option<Self> {
        let masks = masks
            .into_iter()
            .map(|(place, mask)| (place, Arc::new(mask)));
        (!editions.is_empty()).then(|| Self {
            seed,
            editions,
            live,
            flags: Arc::new(flags),
            masks: Masks(masks.collect()),
        })
    }

    /// The seed that all dice are keyed by.
    pub fn seed(&self) -> Seed {
        self.seed
    }

    /// Every rules version and tuning that this game has been played under, oldest first. A mask
    /// keeps an index into these, so that its place is always rebuilt as it was first made.
    pub fn editions(&self) -> &[Edition<G>] {
        &self.editions
    }

    fn edition(&self) -> &Edition<G> {
        &self.editions[self.editions.len() - 1]
    }

    /// The version of the rules in force.
    pub fn rules(&self) -> u32 {
        self.edition().rules
    }

    /// The same state, as if the stretch that it is in were played under another version.
    #[doc(hidden)]
    #[must_use]
    pub fn under_rules(mut self, rules: u32) -> Self {
        let last = self.editions.len() - 1;
        self.editions[last].rules = rules;
        self
    }

    /// The tuning in force.
    pub fn tuning(&self) -> &Arc<G::Tuning> {
        &self.edition().tuning
    }

    /// The state that is neither a flag nor a mask.
    pub fn live(&self) -> &G::Live {
        &self.live
    }

    /// The global flags.
    pub fn flags(&self) -> &G::Flags {
        &self.flags
    }

    /// The delta masks of the places in memory.
    pub fn masks(&self) -> &Masks<G> {
        &self.masks
    }

    /// Applies one event. After an error the state is half written and must be thrown away.
    #[doc(hidden)]
    pub fn apply(&mut self, tick: Tick, event: &G::Event) -> Result<(), Misfit> {
        G::apply(&mut self.live, &mut self.masks, tick, event)?;
        if G::is_progression(event) {
            G::progress(Arc::make_mut(&mut self.flags), event)?;
        }
        Ok(())
    }

    /// Applies what a step's cause does by itself, before any of its events.
    #[doc(hidden)]
    pub fn begin(&mut self, cause: &Cause<G>) {
        if let Cause::Upgrade(edition) = cause {
            self.editions.push(edition.clone());
        }
    }

    /// Applies a whole step, without running any rule.
    #[doc(hidden)]
    pub fn fold(&mut self, step: &Step<G>) -> Result<(), Misfit> {
        self.begin(&step.cause);
        step.events
            .iter()
            .try_for_each(|event| self.apply(step.tick, event))
    }
}

/// The delta mask of each place in memory, in the order of the places.
#[derive(Debug, Clone, PartialEq)]
pub struct Masks<G: Game>(BTreeMap<G::Place, Arc<G::Mask>>);

impl<G: Game> Masks<G> {
    /// The mask of a place, if it is in memory.
    pub fn get(&self, place: &G::Place) -> Option<&G::Mask> {
        self.0.get(place).map(Arc::as_ref)
    }

    /// The same, to write to.
    pub fn get_mut(&mut self, place: &G::Place) -> Option<&mut G::Mask> {
        self.0.get_mut(place).map(Arc::make_mut)
    }

    /// Brings a place into memory, in place of any mask it had.
    pub fn insert(&mut self, place: G::Place, mask: G::Mask) {
        self.0.insert(place, Arc::new(mask));
    }

    /// Forgets a place, and tells whether it was in memory.
    pub fn remove(&mut self, place: &G::Place) -> bool {
        self.0.remove(place).is_some()
    }

    /// Every place with its mask as it is shared. While a clone of that is kept, a mask that is
    /// written to gets another address.
    #[doc(hidden)]
    pub fn shared(&self) -> impl Iterator<Item = (&G::Place, &Arc<G::Mask>)> {
        self.0.iter()
    }

    /// Every place with its mask.
    pub fn iter(&self) -> impl Iterator<Item = (&G::Place, &G::Mask)> {
        self.0.iter().map(|(place, mask)| (place, mask.as_ref()))
    }
}

/// A read-only look at a game at one tick.
#[non_exhaustive]
pub struct View<'a, G: Game> {
    /// The state after every step so far.
    pub state: &'a State<G>,
    /// The game's cache.
    pub cache: &'a G::Cache,
    /// The current tick.
    pub now: Tick,
}

impl<'a, G: Game> View<'a, G> {
    /// Looks at `state` as of `now`.
    pub fn new(state: &'a State<G>, cache: &'a G::Cache, now: Tick) -> Self {
        Self { state, cache, now }
    }
}

impl<G: Game> View<'_, G> {
    /// Whether the rules would refuse an input now. Nothing is changed or logged. One that they
    /// would panic on is not refused, so that the panic is met when it is sent, and is recorded.
    #[doc(hidden)]
    pub fn would_refuse(self, input: &G::Input) -> Option<G::Refusal> {
        let mut game = Emitter {
            state: self.state.clone(),
            cache: self.cache,
            now: self.now,
            events: Vec::new(),
        };
        catch_unwind(AssertUnwindSafe(|| G::on_input(&mut game, input)))
            .ok()?
            .err()
    }
}

impl<G: Game> Clone for View<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Game> Copy for View<'_, G> {}
