//! The saves that are measured, as the progress bot plays them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use sunstone_engine::{Bot, Seed, Tick};
use sunstone_mine::Mine;
use sunstone_mine::bots::Progress;
use sunstone_store::{Archive, Session};
use tempfile::TempDir;

use crate::timing::report;
use crate::tool;

pub const HOURS: [u32; 3] = [1, 10, 100];
pub const SEED: Seed = Seed(7);

pub struct Workloads {
    folder: PathBuf,
    /// On the same disk as the build, since the system's temporary folder may be in memory.
    pub scratch: TempDir,
}

impl Workloads {
    pub fn make() -> Result<Self> {
        let scratch = TempDir::new_in(env!("CARGO_TARGET_TMPDIR"))?;
        let folder =
            std::env::var_os("SUNSTONE_WORKLOADS").map_or(scratch.path().to_owned(), PathBuf::from);
        let workloads = Self { folder, scratch };
        for hours in HOURS
            .into_iter()
            .filter(|&it| !workloads.bundle(it).exists())
        {
            eprintln!("playing {hours} h");
            tool::run(
                &format!("bot --seed {SEED} --minutes {} --out", hours * 60),
                &[&workloads.save(hours)],
            )?;
            Archive::open(workloads.save(hours))?.export(workloads.bundle(hours))?;
        }
        if !workloads.cube().exists() {
            tool::run("bot --game cube --minutes 14 --out", &[&workloads.cube()])?;
        }
        Ok(workloads)
    }

    pub fn save(&self, hours: u32) -> PathBuf {
        self.folder.join(format!("{hours}h"))
    }

    pub fn bundle(&self, hours: u32) -> PathBuf {
        self.save(hours).with_extension("sunlog")
    }

    /// Returns the path of a bundle in which the Mini-World is played to a win.
    pub fn cube(&self) -> PathBuf {
        self.folder.join("cube.sunlog")
    }

    /// Copies a workload to a new save folder that can be played on, and returns its path.
    pub fn branch(&self, hours: u32, name: &str) -> Result<PathBuf> {
        let folder = self.scratch.path().join(format!("{name}-{hours}"));
        Archive::open(self.bundle(hours))?
            .replay::<Mine>()?
            .save_as(&folder)?;
        Ok(folder)
    }
}

/// A session that the progress bot plays, a few ticks at a time.
pub struct Playing {
    pub session: Session<Mine>,
    bot: Progress,
    next_turn: Tick,
}

impl Playing {
    pub fn new(session: Session<Mine>) -> Self {
        Self {
            next_turn: session.now(),
            bot: Progress::default(),
            session,
        }
    }

    pub fn play(&mut self, ticks: u32) -> Result<()> {
        let end = self.session.now().after(ticks);
        while self.next_turn < end {
            self.session.advance_to(self.next_turn)?;
            let turn = self.bot.turn(self.session.view());
            turn.input
                .map(|input| self.session.send(input))
                .transpose()?;
            self.next_turn = self.next_turn.after(turn.wait_ticks);
        }
        self.session.advance_to(end)?;
        Ok(())
    }
}

fn bytes(path: &Path) -> Result<u64> {
    match path.is_dir() {
        true if path.ends_with("backups") => Ok(0),
        true => path.read_dir()?.map(|entry| bytes(&entry?.path())).sum(),
        false => Ok(path.metadata()?.len()),
    }
}

pub fn sizes(workloads: &Workloads) -> Result<()> {
    for hours in HOURS {
        let (bundle, save) = (workloads.bundle(hours), workloads.save(hours));
        let log = Archive::open(&bundle)?;
        let deepest = log
            .replay::<Mine>()?
            .state_at(log.through())?
            .flags()
            .deepest;
        let hourly = |path: &Path| bytes(path).map(|it| it / u64::from(hours) / 1000);
        let what = format!(
            "{hours} h, {} records, down to L{deepest}",
            log.end().records
        );
        report(
            what,
            format!(
                "bundle {} KB an hour, folder {} KB an hour",
                hourly(&bundle)?,
                hourly(&save)?
            ),
        );
    }
    // The bot commits every ten minutes, and a player twice a second.
    let folder = workloads.branch(100, "growth")?;
    let (before, mut playing) = (bytes(&folder)?, Playing::new(Session::open(&folder)?));
    for _ in 0..5 * 7200 {
        playing.play(30)?;
        playing.session.flush()?;
    }
    playing.session.close()?;
    report(
        "100 h, and five more with commits twice a second",
        format!(
            "the folder grows {} KB an hour",
            bytes(&folder)?.saturating_sub(before) / 5000
        ),
    );
    Ok(())
}
