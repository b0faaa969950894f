//! `state` and `flags`: what the log folds to.

use anyhow::Result;
use sunstone_core::{Game, Tick};
use sunstone_store::Archive;

use super::At;
use crate::games::for_game;
use crate::output::{Output, Verdict};
use sunstone::qa::readable::{outline, state_json};

#[derive(Clone, Copy)]
pub enum Part {
    Whole,
    Flags,
}

pub fn run(args: &At, part: Part, out: &mut Output) -> Result<Verdict> {
    let (archive, tick) = args.open()?;
    for_game!(archive.game(), print(&archive, tick, part, out))
}

fn print<G: Game>(archive: &Archive, tick: Tick, part: Part, out: &mut Output) -> Result<Verdict> {
    let state = archive.replay::<G>()?.state_at(tick)?;
    let value = match part {
        Part::Whole => state_json(&state)?,
        Part::Flags => serde_json::to_value(state.flags())?,
    };
    out.result(&value, || outline(&value))?;
    Ok(Verdict::Well)
}
