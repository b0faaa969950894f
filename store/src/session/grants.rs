//! Taking a grant into a game that is being played.

use std::sync::Arc;

use sunstone_engine::{Cause, Game, Grant};

use super::Session;
use crate::Error;
use crate::error::Result;

impl<G: Game> Session<G> {
    /// Records a grant as a step, which is committed at once. The caller has checked its signature, and that it is for this save.
    ///
    /// # Errors
    /// If the save has taken it before, or the game cannot give it. A timer that fails after it is no error.
    #[doc(hidden)]
    pub fn take_grant(&mut self, grant: Arc<Grant>) -> Result<()> {
        if let Some(misfit) = self.view().would_refuse_grant(&grant) {
            return Err(Error::GrantRefused(misfit));
        }
        let end = self.end;
        match self.play(Some(Cause::Grant(grant)), self.now()) {
            Err(Error::Fault(_)) if self.end != end => Ok(()),
            other => other.map(drop),
        }
    }
}
