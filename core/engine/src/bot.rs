//! The `Bot` trait: code that reads a game's state and sends inputs.

use crate::{Game, View};

/// What a bot does in one turn.
pub struct Turn<G: Game> {
    /// What it sends, if anything.
    pub input: Option<G::Input>,
    /// How long until its next turn. Zero takes another turn within the same tick.
    pub wait_ticks: u32,
}

/// A player made of code. It has the same power as a person: it can only send inputs.
pub trait Bot<G: Game> {
    /// Decides what to do now.
    fn turn(&mut self, view: View<'_, G>) -> Turn<G>;
}
