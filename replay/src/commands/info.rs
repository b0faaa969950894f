//! `info`: a save at a glance.

use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use anyhow::Result;
use serde_json::json;
use sunstone_core::Game;
use sunstone_store::Archive;

use crate::games::for_game;
use crate::output::{Output, Verdict};
use crate::readable::inline;

#[derive(clap::Args)]
pub struct Args {
    /// A save folder or a .sunlog bundle
    save: PathBuf,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let archive = super::open(&args.save)?;
    for_game!(archive.game(), summarise(&archive, out))
}

fn summarise<G: Game>(archive: &Archive, out: &mut Output) -> Result<Verdict> {
    let (end, through) = (archive.end(), archive.through());
    let moment = archive.replay::<G>()?.moment(through)?;
    let saved_at = archive
        .saved_at()
        .and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    let is_default = **moment.state.tuning() == G::Tuning::default();
    let summary = json!({
        "game": archive.game(),
        "seed": archive.seed(),
        "schema": end.schema,
        "rules": moment.state.rules(),
        "tuning": if is_default { "default" } else { "custom" },
        "ticks": through,
        "time": through.to_string(),
        "place": G::place(moment.state.live(), None),
        "records": end.records,
        "head": end.head,
        "state_hash": moment.state_hash()?,
        "saved_at": saved_at.map(|time| time.as_secs()),
        "in_use": archive.is_in_use(),
    });
    out.result(&summary, || {
        let field = |name: &str| inline(&summary[name]);
        let versions = format!(
            "schema {}, rules {}, {} tuning",
            field("schema"),
            field("rules"),
            field("tuning")
        );
        let in_use = if archive.is_in_use() {
            ", and being played now"
        } else {
            ""
        };
        let rows = [
            ("game", format!("{} ({versions})", field("game"))),
            ("seed", field("seed")),
            ("played", format!("{through} ({} ticks){in_use}", through.0)),
            ("place", field("place")),
            ("records", field("records")),
            ("head", field("head")),
            ("state hash", field("state_hash")),
        ];
        rows.map(|(name, value)| format!("{name:<12}{value}"))
            .join("\n")
    })?;
    Ok(Verdict::Well)
}
