//! The `sunstone` command: opens a save and plays it in a window.

mod window;

use std::fs::File;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow};
use clap::{Parser, ValueEnum};
use sunstone_core::mine::Mine;
use sunstone_core::mine::tuning::Tuning;
use sunstone_core::{Seed, read_text};
use sunstone_store::Session;
use winit::event_loop::EventLoop;

use self::window::play::Play;

/// A cozy, endless mine. It saves all the time, and resumes where it stopped.
#[derive(Parser)]
#[command(name = "sunstone", version)]
struct Options {
    /// Where saves are kept [default: the platform's usual folder]
    #[arg(long, value_name = "DIR", conflicts_with = "save")]
    data_dir: Option<PathBuf>,
    /// Go straight into this save folder, which is created if it is absent
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// For a new save: a number, 0x hex, or any text [default: random]
    #[arg(long)]
    seed: Option<Seed>,
    /// For a new save: the game to play
    #[arg(long, value_enum, default_value_t = GameName::Mine)]
    game: GameName,
    /// Play with these balance numbers from now on. The save records them
    #[arg(long, value_name = "FILE")]
    tuning: Option<PathBuf>,
    /// Print where the save resumed, each tick and each acknowledgement, for tests and scripts
    #[arg(long)]
    trace: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum GameName {
    Mine,
}

fn main() -> ExitCode {
    let Err(error) = run(&Options::parse()) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("sunstone: {error:#}");
    let is_damage = error
        .downcast_ref()
        .is_some_and(sunstone_store::Error::is_damage);
    if is_damage {
        eprintln!("To recover all that is left, run: sunstone-replay repair SAVE --out NEW-SAVE");
    }
    ExitCode::from(if is_damage { 1 } else { 2 })
}

fn run(options: &Options) -> Result<()> {
    let tuning = options.tuning.as_ref().map(read_tuning).transpose()?;
    // Before any save is made, so that a run that cannot play leaves nothing behind.
    let event_loop = EventLoop::new().map_err(|_| {
        anyhow!(
            "there is no display to open a window on.\n\
             To see the game played without one, run: sunstone-replay demo\n\
             (from a checkout: cargo run --release -p sunstone-replay -- demo)"
        )
    })?;
    let session = match options.game {
        GameName::Mine => open(options, tuning)?,
    };
    window::run(
        event_loop,
        Play::new(session, options.save.is_none()),
        options.trace,
    )
}

fn read_tuning(path: &PathBuf) -> Result<Tuning> {
    let read = || Ok::<_, anyhow::Error>(read_text(File::open(path)?)?.parse()?);
    read().with_context(|| format!("the tuning file {path:?}"))
}

fn open(options: &Options, tuning: Option<Tuning>) -> Result<Session<Mine>> {
    let folder = match (&options.save, &options.data_dir) {
        (Some(save), _) => save.clone(),
        (None, Some(data)) => data.join("saves").join("mine"),
        (None, None) => {
            let home = directories::ProjectDirs::from("", "", "Sunstone");
            let home = home.context("there is no home folder to save in; give --data-dir")?;
            home.data_dir().join("saves").join("mine")
        }
    };
    let clock = || {
        Seed(
            SystemTime::UNIX_EPOCH
                .elapsed()
                .map_or(0, |time| time.as_nanos() as u64),
        )
    };
    let seed = options.seed.unwrap_or_else(clock);
    let session = Session::open_or_create(&folder, seed, tuning.clone().unwrap_or_default());
    let mut session: Session<Mine> = session.with_context(|| format!("cannot play {folder:?}"))?;

    let kept = session.view().state.seed();
    if options.seed.is_some_and(|asked| asked != kept) {
        eprintln!("sunstone: this save already has the seed {kept}, so --seed is ignored");
    }
    for notice in session.status().notices {
        eprintln!("sunstone: {notice}");
    }
    if let Some(tuning) = tuning {
        session.retune(tuning)?;
    }
    Ok(session)
}
