//! The rules' only handle on the game: they read the state through it, and change it by events.

use crate::{Game, State, Tick, View};

/// Applies each event as the rules emit it, and collects them for the log.
///
/// No method hands out the state to write to, so a rule cannot change it without leaving an event:
///
/// ```compile_fail,E0594
/// use sunstone_engine::{Emitter, Game};
///
/// fn cheat<G: Game<Live = u32>>(game: &mut Emitter<'_, G>) {
///     *game.state().live() = 1_000_000;
/// }
/// ```
pub struct Emitter<'a, G: Game> {
    pub(super) state: State<G>,
    pub(super) cache: &'a G::Cache,
    pub(super) now: Tick,
    pub(super) events: Vec<G::Event>,
}

impl<G: Game> Emitter<'_, G> {
    /// Runs `rule` on `state` at tick 0, outside any log, and returns the new state. It is for
    /// building a base.
    #[doc(hidden)]
    pub fn arrange(state: State<G>, rule: impl FnOnce(&mut Emitter<'_, G>)) -> State<G> {
        let mut game = Emitter {
            state,
            cache: &G::Cache::default(),
            now: Tick(0),
            events: Vec::new(),
        };
        rule(&mut game);
        game.state
    }

    /// The state, with every event emitted so far applied.
    pub fn state(&self) -> &State<G> {
        &self.state
    }

    /// The tick of this step.
    pub fn now(&self) -> Tick {
        self.now
    }

    /// The state, the cache and the tick together.
    pub fn view(&self) -> View<'_, G> {
        View::new(&self.state, self.cache, self.now)
    }

    /// Records that something happened, and applies it.
    ///
    /// An event that [`Game::apply`] rejects is a bug in the rules. The step ends there and is
    /// discarded with a [`Fault`](crate::Fault), so the log never holds what cannot be loaded.
    #[track_caller]
    pub fn emit(&mut self, event: impl Into<G::Event>) {
        let event = event.into();
        if let Err(misfit) = self.state.apply(self.now, &event) {
            // A rule that loops until its events have changed the state would never end if this
            // returned. It is an ordinary panic, so a `panic = "abort"` build still prints the
            // cause.
            panic!("the rules emitted {event:?}, but {misfit}");
        }
        self.events.push(event);
    }
}
