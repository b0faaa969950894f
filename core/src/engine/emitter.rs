//! The rules' only handle on the game. It lends the state out to read, and changes it by events.

use crate::{Game, State, Tick, View};

/// Applies each event as the rules emit it, and collects them for the log.
///
/// No method hands out the state to write to, so a rule cannot change it without leaving an event:
///
/// ```compile_fail,E0594
/// use sunstone_core::{Emitter, Game};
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
    /// What `rule` makes of a state at tick 0, outside any log. It is for building a base.
    pub(crate) fn arrange(state: State<G>, rule: impl FnOnce(&mut Emitter<'_, G>)) -> State<G> {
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
            // Returning would never stop a rule that loops until its events have changed the state.
            // It is an ordinary panic, so a build that aborts on one still prints the cause.
            panic!("the rules emitted {event:?}, but {misfit}");
        }
        self.events.push(event);
    }
}
