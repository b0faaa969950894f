//! The state of a game, in the parts that the store keeps separately.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use crate::{Cause, Edition, Emitter, Game, Misfit, Seed, Step, TakenGrant, Tick};

/// Everything that folding a log yields. Clones share their masks until one is written to.
#[derive(Debug, Clone, PartialEq)]
pub struct State<G: Game> {
    seed: Seed,
    /// Never empty: the first is from the genesis.
    editions: Vec<Edition<G>>,
    grants: Vec<TakenGrant>,
    live: G::Live,
    flags: Arc<G::Flags>,
    masks: Masks<G>,
}

impl<G: Game> State<G> {
    /// The state at genesis.
    #[doc(hidden)]
    pub fn new(seed: Seed, edition: Edition<G>) -> Self {
        Self::starting(seed, G::start(&edition.tuning), edition)
    }

    /// The state at genesis for a log of formats 1 to 3, which does not store it.
    #[doc(hidden)]
    pub fn legacy(seed: Seed, edition: Edition<G>) -> Self {
        Self::starting(seed, G::legacy_start(&edition.tuning), edition)
    }

    fn starting(seed: Seed, live: G::Live, edition: Edition<G>) -> Self {
        Self {
            seed,
            live,
            editions: vec![edition],
            grants: Vec::new(),
            flags: Arc::default(),
            masks: Masks(BTreeMap::new()),
        }
    }

    /// Builds a state from its stored parts. Returns `None` if `editions` is empty.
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
            grants: Vec::new(),
            live,
            flags: Arc::new(flags),
            masks: Masks(masks.collect()),
        })
    }

    #[doc(hidden)]
    #[must_use]
    pub fn with_grants(self, grants: Vec<TakenGrant>) -> Self {
        Self { grants, ..self }
    }

    /// The grants that this game has taken, oldest first.
    pub fn grants(&self) -> &[TakenGrant] {
        &self.grants
    }

    /// Fails if the latest grant had been taken before.
    pub(crate) fn check_grants(&self) -> Result<(), Misfit> {
        let first = self
            .grants
            .split_last()
            .and_then(|(last, earlier)| earlier.iter().find(|it| it.grant.id == last.grant.id));
        first.map_or(Ok(()), |it| {
            Err(Misfit::new(format!(
                "this save has taken that grant already, at {}",
                it.tick
            )))
        })
    }

    /// Copies the state into that of another game with the same state types, such as a wrapper.
    #[doc(hidden)]
    pub fn recast<H>(&self) -> State<H>
    where
        H: Game<
                Tuning = G::Tuning,
                Live = G::Live,
                Flags = G::Flags,
                Place = G::Place,
                Mask = G::Mask,
            >,
    {
        let edition = |it: &Edition<G>| Edition {
            rules: it.rules,
            tuning: Arc::clone(&it.tuning),
        };
        State {
            seed: self.seed,
            editions: self.editions.iter().map(edition).collect(),
            grants: self.grants.clone(),
            live: self.live.clone(),
            flags: Arc::clone(&self.flags),
            masks: Masks(self.masks.0.clone()),
        }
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

    /// Returns the same state with the rules version of its current edition set to `rules`.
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
    pub fn begin(&mut self, tick: Tick, cause: &Cause<G>) {
        match cause {
            Cause::Upgrade(edition) => self.editions.push(edition.clone()),
            Cause::Grant(grant) => self.grants.push(TakenGrant::new(tick, grant)),
            Cause::Input(_) | Cause::Timer(_) => {}
        }
    }

    /// Applies a whole step, without running any rule.
    #[doc(hidden)]
    pub fn fold(&mut self, step: &Step<G>) -> Result<(), Misfit> {
        self.begin(step.tick, &step.cause);
        if matches!(step.cause, Cause::Grant(_)) {
            self.check_grants()?;
        }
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

    /// The mask of a place, to write to, if it is in memory.
    pub fn get_mut(&mut self, place: &G::Place) -> Option<&mut G::Mask> {
        self.0.get_mut(place).map(Arc::make_mut)
    }

    /// Sets the mask of a place, replacing any that it had.
    pub fn insert(&mut self, place: G::Place, mask: G::Mask) {
        self.0.insert(place, Arc::new(mask));
    }

    /// Removes the mask of a place. Returns whether it had one.
    pub fn remove(&mut self, place: &G::Place) -> bool {
        self.0.remove(place).is_some()
    }

    /// Returns every place with its mask's `Arc`. While a clone of the `Arc` is kept, a write
    /// copies the mask, so comparing pointers finds the masks that changed.
    #[doc(hidden)]
    pub fn shared(&self) -> impl Iterator<Item = (&G::Place, &Arc<G::Mask>)> {
        self.0.iter()
    }

    /// Lends the masks to a game that this one wraps.
    #[doc(hidden)]
    pub fn lend<H, T>(&mut self, work: impl FnOnce(&mut Masks<H>) -> T) -> T
    where
        H: Game<Place = G::Place, Mask = G::Mask>,
    {
        let mut lent = Masks(std::mem::take(&mut self.0));
        let outcome = work(&mut lent);
        self.0 = lent.0;
        outcome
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
    /// Returns the refusal that an input would get now, without changing or logging anything.
    /// Returns `None` if the rules panic on it, so that it is sent and the panic is recorded.
    #[doc(hidden)]
    pub fn would_refuse(self, input: &G::Input) -> Option<G::Refusal> {
        let ask = || self.dry_run(|game| G::on_input(game, input)).0;
        catch_unwind(AssertUnwindSafe(ask)).ok()?.err()
    }

    /// Runs a rule on a copy of the state, and returns its result with the events that it emitted.
    #[doc(hidden)]
    pub fn dry_run<T>(self, rule: impl FnOnce(&mut Emitter<'_, G>) -> T) -> (T, Vec<G::Event>) {
        let mut game = Emitter {
            state: self.state.clone(),
            cache: self.cache,
            now: self.now,
            events: Vec::new(),
        };
        (rule(&mut game), game.events)
    }
}

impl<G: Game> Clone for View<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Game> Copy for View<'_, G> {}
