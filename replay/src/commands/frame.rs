//! `frame`: what the player saw at one tick.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;
use sunstone::{Canvas, Display, Draw};
use sunstone_core::{Tick, View};
use sunstone_store::Archive;

use super::At;
use crate::games::for_game;
use crate::output::{self, Output, Verdict};

#[derive(clap::Args)]
#[command(after_help = "Example: sunstone-replay frame my-save --at 0:01:30 --png frame.png")]
pub struct Args {
    #[command(flatten)]
    moment: At,
    /// Where to write the picture
    #[arg(long, value_name = "FILE")]
    png: PathBuf,
    /// As for a player with that setting
    #[arg(long)]
    reduced_flicker: bool,
    /// As for a player with that setting
    #[arg(long)]
    reduced_shake: bool,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let (archive, tick) = args.moment.open()?;
    let mut display = Display::default();
    (display.reduced_flicker, display.reduced_shake) = (args.reduced_flicker, args.reduced_shake);
    for_game!(archive.game(), draw(&archive, tick, &display, &args.png))?;
    let result = json!({ "tick": tick, "png": args.png.to_string_lossy() });
    out.result(&result, || {
        format!("Drew tick {} ({tick}) to {:?}", tick.0, args.png)
    })?;
    Ok(Verdict::Well)
}

pub fn draw<G: Draw>(archive: &Archive, tick: Tick, display: &Display, png: &Path) -> Result<()> {
    let moment = archive.replay::<G>()?.moment(tick)?;
    let (mut canvas, cache) = (Canvas::default(), Default::default());
    G::draw(
        View::new(&moment.state, &cache, tick),
        &moment.recent,
        display,
        &mut Default::default(),
        &mut canvas,
    );
    output::write_png(png, &canvas)
}
