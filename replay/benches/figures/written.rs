//! How much an hour of play writes to the disk, by the kernel's count.

use std::fmt::Display;
use std::fs::read_to_string;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use sunstone_engine::{Emitter, Game, Masks, Misfit, Tick};
use sunstone_mine::Mine;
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

/// Megabytes, by two of Linux's counts.
struct Written {
    /// What reached the disk, from any process.
    to_the_device: f64,
    /// What this process dirtied in the page cache. A small write counts as all of its folio, which can be 2 MiB.
    dirtied: f64,
}

impl Written {
    fn so_far(folder: &Path) -> Result<Self> {
        // Earlier work must not be counted as it reaches the disk.
        ensure!(Command::new("sync").status()?.success(), "`sync` failed");
        let device = Command::new("stat")
            .args(["--format", "%Hd:%Ld"])
            .arg(folder)
            .output()?;
        let device = read_to_string(format!(
            "/sys/dev/block/{}/stat",
            str::from_utf8(&device.stdout)?.trim()
        ))?;
        let process = read_to_string("/proc/self/io")?;
        let number = |text: Option<&str>| {
            anyhow::Ok(text.context("the kernel does not count")?.parse::<f64>()?)
        };
        Ok(Self {
            to_the_device: number(device.split_whitespace().nth(6))? * 512.0 / 1e6,
            dirtied: number(
                process
                    .lines()
                    .find_map(|it| it.strip_prefix("write_bytes: ")),
            )? / 1e6,
        })
    }

    fn by(folder: &Path, work: impl FnOnce() -> Result<()>) -> Result<Self> {
        let before = Self::so_far(folder)?;
        work()?;
        let after = Self::so_far(folder)?;
        Ok(Self {
            to_the_device: after.to_the_device - before.to_the_device,
            dirtied: after.dirtied - before.dirtied,
        })
    }
}

impl Display for Written {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{:.0} MB to the device, {:.0} MB dirtied",
            self.to_the_device, self.dirtied
        )
    }
}

fn crowd_hour(folder: &Path, count: u32) -> Result<Written> {
    let mut game = Session::<Crowd>::create(folder.join(format!("crowd-{count}")), SEED, count)?;
    Written::by(folder, || {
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
    let folder = workloads.scratch.path();
    for hours in [1, 100] {
        // A save that has been played has a backup, which the first opening makes.
        let save = workloads.branch(hours, "written")?;
        Session::<Mine>::open(&save)?.close()?;
        let mut playing = Playing::new(Session::open(save)?);
        let written = Written::by(folder, || {
            for _ in 0..COMMITS_AN_HOUR {
                playing.play(COMMIT_TICKS)?;
                playing.session.flush()?;
            }
            Ok(playing.session.close().map(drop)?)
        })?;
        report(format!("the mine, after {hours} h"), written);
    }
    let (small, large) = (crowd_hour(folder, 10)?, crowd_hour(folder, 20_000)?);
    let ratios = (
        large.to_the_device / small.to_the_device,
        large.dirtied / small.dirtied,
    );
    report("10 entities", small);
    report(
        "20,000 entities",
        format!("{large}: {:.2}× and {:.2}×", ratios.0, ratios.1),
    );
    Ok(())
}
