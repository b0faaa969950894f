//! `state` and `flags`: what the log folds to.

use anyhow::Result;
use sunstone_plugin::describe::outline;
use sunstone_plugin::erased;

use super::At;
use crate::games;
use crate::output::{Output, Verdict};

#[derive(Clone, Copy)]
pub enum Part {
    Whole,
    Flags,
}

pub fn run(args: &At, part: Part, out: &mut Output) -> Result<Verdict> {
    let (archive, tick) = args.open()?;
    let state = games::replay(&archive)?.state_at(tick)?;
    let value = match part {
        Part::Whole => state.json()?,
        Part::Flags => state.part_json(erased::Part::Flags)?,
    };
    out.result(&value, || outline(&value))?;
    Ok(Verdict::Ok)
}
