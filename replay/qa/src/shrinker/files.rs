//! A shrunk fault as a log to watch, and as a scenario to run.

use anyhow::Result;
use sunstone_plugin::describe::escape_controls;
use sunstone_plugin::erased::AnyGame;
use sunstone_store::{Archive, Error};

use super::Shrunk;
use crate::faults::Kind;

impl Shrunk {
    /// Plays it into a log.
    pub fn record(&self, game: &AnyGame) -> Result<Archive> {
        let mut game = game.at_base(&*self.base.state, self.base.tick)?;
        let mut play = || {
            for (tick, input) in &self.inputs {
                game.advance_to(*tick)?;
                game.send(input)?;
            }
            game.advance_to(self.fault.tick)
        };
        match play() {
            // A fault is expected. The log records it as its crash, for `verify` to reproduce.
            Ok(()) | Err(Error::Fault(_)) => {}
            Err(error) => return Err(error.into()),
        }
        game.bookmark(&self.fault.problem())?;
        Ok(game.into_archive()?)
    }

    /// `bundle` is the name of that log's file, which lies beside the scenario.
    pub fn scenario(&self, game: &AnyGame, bundle: &str) -> Result<String> {
        let Shrunk {
            base,
            inputs,
            fault,
            ..
        } = self;
        let quoted = |text: &str| toml::Value::from(text).to_string();
        let place = base
            .state
            .place(None)
            .map_or(String::new(), |it| format!(" on {}", it.text()));
        let mut text = format!(
            "# When this was made, {}\ngame = {}\n# The state{place} at {}, in a game with the seed {}.\nbase = {}\n",
            escape_controls(&fault.to_string()).replace('\n', "\n# "),
            quoted(game.name()),
            base.tick,
            base.state.seed(),
            quoted(bundle),
        );
        if fault.kind == Kind::Condition {
            text += &format!("never = {}\n", quoted(&fault.message));
        }
        text += "# To refuse an input is a fair way to fix a bug.\nallow_refusals = true\n";
        let ticks: Vec<_> = inputs.iter().map(|it| it.0).chain([fault.tick]).collect();
        if ticks[0] > base.tick || inputs.is_empty() {
            text += &format!("\n[[step]]\nwait = {}\n", ticks[0].0 - base.tick.0);
        }
        for ((tick, input), next) in inputs.iter().zip(&ticks[1..]) {
            text += &format!("\n[[step]]\ninput = {}\n", game.input_toml(input)?);
            text.extend((next > tick).then(|| format!("wait = {}\n", next.0 - tick.0)));
        }
        Ok(text)
    }
}
