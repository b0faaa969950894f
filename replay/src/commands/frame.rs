//! `frame`: what the player saw at one tick.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;
use sunstone::qa::{Inspect, Lens, Shot};
use sunstone::{Canvas, Display, Draw};
use sunstone_core::{Game, Tick, View};
use sunstone_store::{Archive, Moment};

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
    #[command(flatten)]
    look: Look,
}

/// How frames are drawn. A bug report is drawn with its player's own settings.
#[derive(clap::Args, Default)]
pub struct Look {
    /// As for a player with that setting
    #[arg(long)]
    reduced_flicker: bool,
    /// As for a player with that setting
    #[arg(long)]
    reduced_shake: bool,
    /// In plain light, as the player never saw it
    #[arg(long)]
    fog_off: bool,
    /// With the delta mask over it
    #[arg(long)]
    deltas: bool,
}

/// Draws the frames of one log.
pub struct Camera<G: Inspect> {
    display: Display,
    lens: Lens,
    pub cache: <G as Game>::Cache,
    drawing: <G as Draw>::Cache,
}

impl<G: Inspect> Camera<G> {
    pub fn new(archive: &Archive, look: &Look) -> Self {
        let mut display = super::bug_report(archive).unwrap_or_default().display();
        display.reduced_flicker |= look.reduced_flicker;
        display.reduced_shake |= look.reduced_shake;
        Self {
            display,
            lens: Lens {
                is_fog_off: look.fog_off,
                shows_deltas: look.deltas,
                chosen: None,
            },
            cache: Default::default(),
            drawing: Default::default(),
        }
    }

    pub fn shoot(&mut self, moment: &Moment<G>) -> Canvas {
        let shot = Shot {
            view: View::new(&moment.state, &self.cache, moment.tick),
            recent: &moment.recent,
            display: &self.display,
        };
        let mut canvas = Canvas::default();
        G::draw_through(&shot, self.lens, &mut self.drawing, &mut canvas);
        canvas
    }
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let (archive, tick) = args.moment.open()?;
    for_game!(archive.game(), draw(&archive, tick, &args.look, &args.png))?;
    let result = json!({ "tick": tick, "png": args.png.to_string_lossy() });
    out.result(&result, || {
        format!("Drew tick {} ({tick}) to {:?}", tick.0, args.png)
    })?;
    Ok(Verdict::Well)
}

pub fn draw<G: Inspect>(archive: &Archive, tick: Tick, look: &Look, png: &Path) -> Result<()> {
    let moment = archive.replay::<G>()?.moment(tick)?;
    output::write_png(png, &Camera::new(archive, look).shoot(&moment))
}
