//! What a bot is to the engine: something that looks at a game and sends inputs.

use crate::{Game, View};

/// What a bot does now, and how long until it looks again.
pub struct Turn<G: Game> {
    /// What it sends, if anything.
    pub input: Option<G::Input>,
    /// Zero takes another turn within the same tick.
    pub wait_ticks: u32,
}

/// A player made of code. It has the same power as a person: it can only send inputs.
pub trait Bot<G: Game> {
    /// Decides what to do now.
    fn turn(&mut self, view: View<'_, G>) -> Turn<G>;
}
