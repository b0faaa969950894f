//! `clip`: what the player saw, as a GIF.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use color_quant::NeuQuant;
use serde_json::json;
use sunstone_canvas::Canvas;
use sunstone_engine::Tick;
use sunstone_store::Archive;

use super::frame::{Camera, Look};
use crate::games;
use crate::output::{self, GIF, Output, Verdict};

/// A frame lasts 3 ticks, the shortest time that is also whole in GIF's hundredths of a second.
const FRAME_TICKS: u64 = 3;
const FRAME_HUNDREDTHS: u16 = 5;
/// The last frame stays this long, so that it is plain where the loop begins.
const LAST_HUNDREDTHS: u16 = 100;
const USUAL_TICKS: u64 = 10 * Tick::PER_SECOND as u64;
const MOST_FRAMES: u64 = 2_400;
/// Frames share a palette for this long, since a new one changes every pixel.
const PALETTE_FRAMES: usize = 60;
/// The transparent palette index, for a pixel that is the same as in the frame before.
const UNCHANGED: u8 = 255;

#[derive(clap::Args)]
#[command(
    after_help = "Example: sunstone-replay clip my-save --from 0:01:20 --to 0:01:30 --gif bug.gif"
)]
pub struct Args {
    /// A save folder or a .sunlog bundle
    #[arg(value_parser = crate::commands::save_argument())]
    save: PathBuf,
    /// A time, such as 1:30, 90s or a tick number [default: ten seconds before --to]
    #[arg(long, value_name = "TIME")]
    from: Option<Tick>,
    /// A time, such as 1:30, 90s or a tick number [default: the end]
    #[arg(long, value_name = "TIME")]
    to: Option<Tick>,
    /// Where to write it
    #[arg(long, value_name = "FILE")]
    gif: PathBuf,
    /// Play this many times as fast
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    speed: u32,
    /// Enlarge it this many times
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=4))]
    scale: u16,
    #[command(flatten)]
    look: Look,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    GIF.check(&args.gif)?;
    let archive = super::open(&args.save)?;
    let to = args.to.unwrap_or(archive.through());
    let from =
        (args.from).unwrap_or(Tick(to.0.saturating_sub(USUAL_TICKS)).max(archive.origin().tick));
    [to, from]
        .into_iter()
        .try_for_each(|it| archive.check_reaches(it))?;
    ensure!(from <= to, "--from is later than --to");
    let stride = FRAME_TICKS * u64::from(args.speed);
    let frames = (to.0 - from.0).div_ceil(stride) + 1;
    ensure!(
        frames <= MOST_FRAMES + 1,
        "that is {frames} frames, and a clip has at most two minutes of them; shorten it, or add --speed {}",
        (to.0 - from.0).div_ceil(FRAME_TICKS * MOST_FRAMES)
    );
    let ticks: Vec<_> = (0..frames)
        .map(|index| from.after(index * stride).min(to))
        .collect();
    let gif = film(archive, &ticks, args)?;
    GIF.write(&args.gif, &gif)?;
    let result = json!({ "from": from, "to": to, "frames": frames, "bytes": gif.len(), "gif": args.gif.to_string_lossy() });
    out.result(&result, || {
        format!(
            "Wrote {:?}: {from} to {to}, in {frames} frames and {} KB",
            args.gif,
            gif.len().div_ceil(1000)
        )
    })?;
    Ok(Verdict::Ok)
}

fn film(archive: Archive, ticks: &[Tick], args: &Args) -> Result<Vec<u8>> {
    let (mut camera, last) = (Camera::new(&archive, &args.look)?, ticks[ticks.len() - 1]);
    let is_past = |tick| {
        if tick > last {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let mut index =
        games::of(&archive)?.seek_index(archive, &mut |step, _| is_past(step.tick()))?;
    if let Some(damage) = index.damage().filter(|_| index.end().tick < last) {
        anyhow::bail!("{damage}");
    }
    let [width, height] = [Canvas::WIDTH, Canvas::HEIGHT].map(|it| it as u16 * args.scale);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let bar = output::progress("drawing", ticks.len() as u64);
    for run in ticks.chunks(PALETTE_FRAMES) {
        let mut shoot = |&tick| {
            let cursor = index.at(tick)?;
            Ok(camera.shoot(&*index.moment(cursor)?))
        };
        let pictures = run.iter().map(&mut shoot).collect::<Result<Vec<_>>>()?;
        let (mut palette, mut shown) = (Palette::of(&pictures), Vec::new());
        for (picture, &tick) in pictures.iter().zip(run) {
            encoder.write_frame(&gif::Frame {
                width,
                height,
                delay: if tick == last {
                    LAST_HUNDREDTHS
                } else {
                    FRAME_HUNDREDTHS
                },
                transparent: Some(UNCHANGED),
                buffer: Cow::Owned(enlarge(
                    &palette.changes(picture, &mut shown),
                    args.scale.into(),
                )),
                palette: Some(
                    palette
                        .colours
                        .color_map_rgb()
                        .into_iter()
                        .chain([0; 3])
                        .collect(),
                ),
                ..Default::default()
            })?;
            bar.inc(1);
        }
    }
    Ok(encoder.into_inner()?)
}

struct Palette {
    colours: NeuQuant,
    /// A cache of the nearest palette index for each colour, at 6 bits a channel.
    nearest: Vec<u8>,
}

impl Palette {
    fn of(pictures: &[Canvas]) -> Self {
        // Weight bright pixels more, or the dark background would take most of the palette.
        let weight =
            |pixel: &[u8]| 1 + usize::from(pixel[..3].iter().max().copied().unwrap_or(0) / 48);
        let sampled = pictures.iter().step_by(pictures.len().div_ceil(6));
        let pixels = sampled.flat_map(|it| it.rgba().chunks_exact(4));
        let samples: Vec<u8> = pixels
            .flat_map(|it| std::iter::repeat_n(it, weight(it)))
            .flatten()
            .copied()
            .collect();
        Self {
            colours: NeuQuant::new(10, UNCHANGED.into(), &samples),
            nearest: vec![UNCHANGED; 1 << 18],
        }
    }

    /// Returns the picture's palette indices, with `UNCHANGED` where they match `shown`. Updates
    /// `shown`.
    fn changes(&mut self, picture: &Canvas, shown: &mut Vec<u8>) -> Vec<u8> {
        shown.resize(picture.rgba().len() / 4, UNCHANGED);
        let change = |(pixel, shown): (&[u8], &mut u8)| {
            let key = pixel[..3]
                .iter()
                .fold(0, |key, level| key << 6 | usize::from(level >> 2));
            if self.nearest[key] == UNCHANGED {
                self.nearest[key] = self.colours.index_of(pixel) as u8;
            }
            let index = self.nearest[key];
            if std::mem::replace(shown, index) == index {
                UNCHANGED
            } else {
                index
            }
        };
        picture
            .rgba()
            .chunks_exact(4)
            .zip(shown)
            .map(change)
            .collect()
    }
}

fn enlarge(indices: &[u8], scale: usize) -> Vec<u8> {
    let rows = indices.chunks_exact(Canvas::WIDTH as usize);
    let pixels = rows
        .flat_map(|row| std::iter::repeat_n(row, scale))
        .flatten();
    pixels
        .flat_map(|&index| std::iter::repeat_n(index, scale))
        .collect()
}
