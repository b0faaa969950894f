//! `frame`: what the player saw at one tick.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;
use sunstone_canvas::{Canvas, Display, Overlays};
use sunstone_engine::Tick;
use sunstone_plugin::erased::{AnyMoment, AnyRenderer, Subject};
use sunstone_store::Archive;

use super::At;
use crate::games;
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
pub struct Camera {
    display: Display,
    overlays: Overlays,
    pub renderer: Box<dyn AnyRenderer>,
}

impl Camera {
    pub fn new(archive: &Archive, look: &Look) -> Result<Self> {
        let mut display = super::bug_report(archive).unwrap_or_default().display();
        display.reduced_flicker |= look.reduced_flicker;
        display.reduced_shake |= look.reduced_shake;
        let mut overlays = Overlays::default();
        (overlays.is_fog_off, overlays.shows_deltas) = (look.fog_off, look.deltas);
        let game = games::of(archive)?;
        let renderer = game.require_renderer()?.create();
        ensure!(
            game.has_overlays() || overlays == Overlays::default(),
            "the game {:?} draws nothing for --fog-off or --deltas",
            game.name()
        );
        Ok(Self {
            display,
            overlays,
            renderer,
        })
    }

    pub fn shoot(&mut self, moment: &dyn AnyMoment) -> Canvas {
        let mut canvas = Canvas::default();
        self.renderer.draw(
            Subject::Moment(moment),
            &self.display,
            self.overlays,
            &mut canvas,
        );
        canvas
    }
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let (archive, tick) = args.moment.open()?;
    draw(&archive, tick, &args.look, &args.png)?;
    let result = json!({ "tick": tick, "png": args.png.to_string_lossy() });
    out.result(&result, || {
        format!("Drew tick {} ({tick}) to {:?}", tick.0, args.png)
    })?;
    Ok(Verdict::Ok)
}

pub fn draw(archive: &Archive, tick: Tick, look: &Look, png: &Path) -> Result<()> {
    let moment = games::replay(archive)?.moment(tick)?;
    output::write_png(png, &Camera::new(archive, look)?.shoot(&*moment))
}
