//! The one trait that describes a game to the engine, the store and the tools.

use std::collections::BTreeMap;
use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Emitter, Figures, Gift, Masks, State, Step, Stored, Tick, View};

/// A value that can be kept in a log or a snapshot.
///
/// Values are stored with postcard, which writes no names. So any change to such a type needs a
/// new [`Game::SCHEMA`], and all but a new last variant need an arm in [`Game::upcast`].
///
/// A value must equal itself after it is encoded and decoded. One that does not, as with serde's
/// `skip`, `skip_serializing_if`, `flatten` or `untagged`, is a [`Fault`](crate::Fault) in the step
/// that makes it.
pub trait Data:
    Serialize + DeserializeOwned + Clone + PartialEq + Debug + Send + Sync + 'static
{
}

impl<T> Data for T where
    T: Serialize + DeserializeOwned + Clone + PartialEq + Debug + Send + Sync + 'static
{
}

/// An event that cannot have happened in the state it was applied to, or a broken invariant.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Misfit(String);

impl Misfit {
    /// Creates a misfit with `problem` as its message.
    pub fn new(problem: impl Into<String>) -> Self {
        Self(problem.into())
    }

    /// Returns `Ok` if `condition` holds.
    ///
    /// # Errors
    /// A misfit that says `problem`, when it does not.
    pub fn unless(condition: bool, problem: &str) -> Result<(), Self> {
        if condition {
            Ok(())
        } else {
            Err(Self::new(problem))
        }
    }
}

/// A game: its types, its rules, and how its events change its state.
///
/// Implement it on a unit struct. Use `()` for the types that a game has no use for.
///
/// The rules ([`on_input`](Self::on_input), [`on_timer`](Self::on_timer)) decide what happens and
/// put the outcome in events. [`apply`](Self::apply) only writes outcomes down: it never rolls,
/// generates or searches, which keeps loading fast and old logs readable after the rules change.
pub trait Game: Clone + PartialEq + Debug + Send + Sync + 'static {
    /// The name in the genesis record. It never changes.
    const NAME: &'static str;
    /// The version of the stored types below.
    const SCHEMA: u32 = 1;
    /// The version of the rules. Rules that have changed branch on [`State::rules`].
    const RULES: u32 = 1;

    /// Balance numbers. The log holds a copy, so a save does not depend on the build's defaults.
    type Tuning: Data + Default;
    /// What a player asks for, as an intent and never a key code.
    type Input: Data;
    /// Why an input was not carried out.
    type Refusal: Data;
    /// Names a deadline that is kept in the state.
    type Timer: Data;
    /// Something that happened, with its outcome.
    type Event: Data;
    /// All the state that is neither a flag nor a mask.
    type Live: Data;
    /// Lasting progress, changed only by [`progress`](Self::progress).
    type Flags: Data + Default;
    /// Names a place that can have a mask.
    type Place: Data + Ord;
    /// What play has changed at one place.
    type Mask: Data;
    /// Whatever can be worked out again from the state, such as pristine floors. It is never
    /// stored, and filling it must not change what the rules decide.
    type Cache: Default;

    /// The live state at tick 0. To open with events, arm a timer for tick 0 here.
    ///
    /// A log stores the value that this returned when the log was created, so a change here affects
    /// only new games. It is still a change of the rules: raise [`RULES`](Self::RULES).
    fn start(tuning: &Self::Tuning) -> Self::Live;

    /// The live state at tick 0 for logs of formats 1 to 3, which do not store it. If such logs
    /// exist, override this before you change [`start`](Self::start).
    fn legacy_start(tuning: &Self::Tuning) -> Self::Live {
        Self::start(tuning)
    }

    /// Carries out an input by emitting events.
    ///
    /// # Errors
    /// The reason to refuse it. The refusal is recorded, and events emitted before it are undone.
    fn on_input(game: &mut Emitter<'_, Self>, input: &Self::Input) -> Result<(), Self::Refusal>;

    /// The earliest deadline in the state. Ties must be broken in a fixed order.
    fn next_timer(_state: &State<Self>) -> Option<(Tick, Self::Timer)> {
        None
    }

    /// Handles a due timer. Its events must clear or move the deadline.
    fn on_timer(_game: &mut Emitter<'_, Self>, _timer: &Self::Timer) {}

    /// Called when the rules version or the tuning changes. The new edition is the last of
    /// [`State::editions`]. Emit events here to give an old save what the new version has added.
    fn on_upgrade(_game: &mut Emitter<'_, Self>) {}

    /// Returns the tuning that an old save goes on with, as it is brought to this build's versions. By default it keeps its own.
    fn upgrade_tuning(old: &Self::Tuning) -> Self::Tuning {
        old.clone()
    }

    /// Returns how many ticks have been skipped, as by a rest. The list of saves and `stats` do not count them as time played.
    fn skipped_ticks(_state: &State<Self>) -> u64 {
        0
    }

    /// Hands over a gift from the game's support, by emitting events. It can come at any moment, even before a timer that is
    /// due, so that it can free a game whose timer panics. The engine sees to it that a save takes each grant once.
    ///
    /// # Errors
    /// Why it cannot be given, such as an item that the game does not have. Nothing is then recorded.
    fn on_grant(_game: &mut Emitter<'_, Self>, _gift: &Gift) -> Result<(), Misfit> {
        Err(Misfit::new("this game takes no grants"))
    }

    /// Writes an event that happened at `tick` into the live state and the masks.
    ///
    /// # Errors
    /// If the event does not fit the state. It may come from a damaged or forged log, so never panic.
    fn apply(
        live: &mut Self::Live,
        masks: &mut Masks<Self>,
        tick: Tick,
        event: &Self::Event,
    ) -> Result<(), Misfit>;

    /// Whether an event is lasting progress. Such events go to [`progress`](Self::progress) as well
    /// as to [`apply`](Self::apply), and the store commits them at once.
    fn is_progression(_event: &Self::Event) -> bool {
        false
    }

    /// Writes a progression event into the flags, which nothing else can change.
    ///
    /// # Errors
    /// As for [`apply`](Self::apply).
    fn progress(_flags: &mut Self::Flags, _event: &Self::Event) -> Result<(), Misfit> {
        Ok(())
    }

    /// Returns the place that an event belongs to, given the live state just after it. Without an
    /// event, returns the player's place.
    fn place(_live: &Self::Live, _event: Option<&Self::Event>) -> Option<Self::Place> {
        None
    }

    /// Checks what must be true after every event.
    ///
    /// # Errors
    /// The first invariant that is broken.
    fn check_invariants(_view: View<'_, Self>) -> Result<(), Misfit> {
        Ok(())
    }

    /// Checks that the generator still produces the place that a mask was made on. An audit calls
    /// it whenever a place gains a mask or the player enters it.
    ///
    /// # Errors
    /// If the generator's output has changed.
    fn check_pristine(_view: View<'_, Self>, _place: &Self::Place) -> Result<(), Misfit> {
        Ok(())
    }

    /// Whether a tuning is the default of this release or of an earlier one. A log that has had any
    /// other is reported as not standard. Override this when the default changes.
    fn is_default_tuning(tuning: &Self::Tuning) -> bool {
        *tuning == Self::Tuning::default()
    }

    /// Returns the player's total of each item, wherever it is kept, for a migration's receipt.
    fn holdings(_state: &State<Self>) -> BTreeMap<String, u64> {
        BTreeMap::new()
    }

    /// Returns how many of one item each holder has, such as a backpack or a chest, for `blame --item`. Returns `None` if
    /// the game has no such item. By default there is one holder, with the item's total in [`holdings`](Self::holdings).
    fn holders(state: &State<Self>, item: &str) -> Option<BTreeMap<String, u64>> {
        let total = Self::holdings(state).remove(item).filter(|it| *it > 0);
        Some(
            total
                .map(|it| ("total".to_owned(), it))
                .into_iter()
                .collect(),
        )
    }

    /// Says how far the player has got, for `stats` to show where players stop. It is asked after each progression event and
    /// each change of place. By default the stage is the place.
    fn stage(_state: &State<Self>) -> Option<String> {
        None
    }

    /// Adds what a step shows to the game's own tables in `stats`. The view is of the state just after it.
    fn measure(_view: View<'_, Self>, _step: &Step<Self>, _figures: &mut Figures) {}

    /// Brings a value from its schema to the next one, by [`Stored::convert`], or leaves it alone
    /// if its type did not change then. It is called once for each schema that the value is behind,
    /// every time that the value is read, so an arm that has been released stays for ever.
    ///
    /// # Errors
    /// If the value is not what its schema says.
    fn upcast(old: &mut Stored) -> Result<(), Misfit> {
        let schema = old.schema();
        Err(Misfit::new(format!("nothing upcasts schema {schema}")))
    }
}
