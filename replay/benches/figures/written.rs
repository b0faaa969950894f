//! How much an hour of play writes to the disk, by the kernel's count.

use std::path::Path;

use anyhow::{Context, Result};
use sunstone_engine::{Emitter, Game, Masks, Misfit, Tick};
use sunstone_store::Session;

use crate::timing::report;
use crate::workloads::{Playing, SEED, Workloads};

const COMMITS_AN_HOUR: u32 = 7200;
const COMMIT_TICKS: u32 = 30;

/// A game with so many entities of 105 bytes in its `Live`. Each input changes one.
#[derive(Debug, Clone, PartialEq)]
struct Crowd;

impl Game for Crowd {
    const NAME: &'static str = "crowd";
    type Tuning = u32;
    type Input = u32;
    type Refusal = ();
    type Timer = ();
    type Event = u32;
    type Live = Vec<([u64; 10], u32)>;
    type Flags = ();
    type Place = ();
    type Mask = ();
    type Cache = ();

    fn start(&count: &u32) -> Self::Live {
        let mut dice = SEED.dice("crowd", &[]);
        let mut number =
            || u64::from(dice.below(u32::MAX)).wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1 << 63;
        Vec::from_iter((0..count).map(|_| (std::array::from_fn(|_| number()), 1 << 30)))
    }

    fn on_input(game: &mut Emitter<'_, Self>, &who: &u32) -> Result<(), ()> {
        game.emit(who);
        Ok(())
    }

    fn apply(
        live: &mut Self::Live,
        _: &mut Masks<Self>,
        _: Tick,
        &who: &u32,
    ) -> Result<(), Misfit> {
        live[who as usize].1 += 1;
        Ok(())
    }
}

/// Returns the megabytes that this process has sent to a disk while doing `work`. It needs Linux.
fn written_by(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let so_far = || {
        let counts = std::fs::read_to_string("/proc/self/io")?;
        let count = counts
            .lines()
            .find_map(|it| it.strip_prefix("write_bytes: "));
        anyhow::Ok(count.context("the kernel does not count")?.parse::<u64>()?)
    };
    let before = so_far()?;
    work()?;
    Ok((so_far()? - before) as f64 / 1e6)
}

fn crowd_hour(folder: &Path, count: u32) -> Result<f64> {
    let mut game = Session::<Crowd>::create(folder.join(format!("crowd-{count}")), SEED, count)?;
    written_by(|| {
        for commit in 0..COMMITS_AN_HOUR {
            game.send(commit % count)?;
            game.advance_to(game.now().after(COMMIT_TICKS))?;
            game.flush()?;
        }
        Ok(game.close().map(drop)?)
    })
}

/// Each hour has two commits a second, its backups, and closing.
pub fn an_hour(workloads: &Workloads) -> Result<()> {
    for hours in [1, 100] {
        let mut playing = Playing::new(Session::open(workloads.branch(hours, "written")?)?);
        let megabytes = written_by(|| {
            for _ in 0..COMMITS_AN_HOUR {
                playing.play(COMMIT_TICKS)?;
                playing.session.flush()?;
            }
            Ok(playing.session.close().map(drop)?)
        })?;
        report(
            format!("the mine, after {hours} h"),
            format!("{megabytes:.0} MB"),
        );
    }
    let folder = workloads.scratch.path();
    let (small, large) = (crowd_hour(folder, 10)?, crowd_hour(folder, 20_000)?);
    report(
        "20,000 entities, beside 10",
        format!("{large:.0} MB, {:.2}× the {small:.0} MB", large / small),
    );
    Ok(())
}
