//! The `sunstone` command: finds the saves and the settings, and opens the window.

mod client;
mod sound;
mod window;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use directories::{ProjectDirs, UserDirs};
use sunstone::qa::readable::harmless;
use sunstone_core::{Seed, Tick};
use sunstone_store::Archive;
use winit::event_loop::EventLoop;

use self::client::Client;
use self::client::games::GameName;
use self::client::presets::Presets;
use self::client::shelf::{Shelf, Slot};

/// A cozy, endless mine, and a world of puzzles for a rolling cube. It saves all the time, and resumes where it stopped.
#[derive(Parser)]
#[command(
    name = "sunstone",
    version,
    after_help = "Example: sunstone --save my-save --seed 7"
)]
struct Options {
    #[command(subcommand)]
    command: Option<Command>,
    /// Where saves, exports and settings are kept [default: the platform's usual folders]
    #[arg(long, value_name = "DIR", global = true)]
    data_dir: Option<PathBuf>,
    /// Go straight into this save folder, which is created if it is absent
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// For a new save: a number, 0x hex, or any text [default: random]
    #[arg(long)]
    seed: Option<Seed>,
    /// For a new save: the game to play [default: mine]
    #[arg(long, value_enum)]
    game: Option<GameName>,
    /// Play with these balance numbers from now on. The save records them
    #[arg(long, value_name = "FILE")]
    tuning: Option<PathBuf>,
    /// Print each page, tick and acknowledgement, for tests and scripts
    #[arg(long, global = true)]
    trace: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Open a save or a bug report in the replay viewer, which changes nothing
    #[command(after_help = "Example: sunstone watch sunstone-report-1.sunlog --at 0:12:30")]
    Watch {
        /// A save folder or a .sunlog bundle
        #[arg(value_name = "SAVE")]
        log: PathBuf,
        /// A tick number or h:mm:ss [default: the start, or for a bug report the end]
        #[arg(long, value_name = "TIME")]
        at: Option<Tick>,
    },
    /// Print a script that lets a shell complete this command
    #[command(after_help = "Example: source <(sunstone completions bash)")]
    Completions {
        /// The shell
        shell: Shell,
    },
}

fn main() -> ExitCode {
    let Err(error) = run(&Options::parse()) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("sunstone: {}", harmless(&format!("{error:#}")));
    let is_damage = error
        .downcast_ref()
        .is_some_and(sunstone_store::Error::is_damage);
    if is_damage {
        eprintln!("To recover all that is left, run: sunstone-replay repair SAVE --out NEW-SAVE");
    }
    ExitCode::from(if is_damage { 1 } else { 2 })
}

fn run(options: &Options) -> Result<()> {
    let watched = match &options.command {
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Options::command(), "sunstone", &mut script);
            // A reader that has gone away is no failure.
            _ = std::io::stdout().write_all(&script);
            return Ok(());
        }
        Some(Command::Watch { log, at }) => {
            ensure!(
                options.save.is_none(),
                "give either --save or watch, and not both"
            );
            let archive = Archive::open(log).with_context(|| format!("cannot watch {log:?}"))?;
            Some((log, archive, *at))
        }
        None => None,
    };
    let presets = Presets::new(options.seed, options.tuning.as_deref(), options.game)?;
    // Before any save is made, so that a run that cannot play leaves nothing behind.
    let event_loop = EventLoop::new().map_err(|_| {
        anyhow!(
            "there is no display to open a window on.\n\
             To see the game played without one, run: sunstone-replay demo\n\
             (from a checkout: cargo run --release -p sunstone-replay -- demo)"
        )
    })?;
    // Before the save is opened, so that a signal never finds it open with nothing to close it.
    window::exit_on_signals(&event_loop)?;
    let play = options
        .save
        .as_deref()
        .map(|it| presets.open(it, options.game))
        .transpose()?;
    let (settings, shelf) = places(options)?;
    let mut client = Client::new(settings, shelf, presets);
    if let Some((play, folder)) = play.zip(options.save.as_deref()) {
        client.begin(play, Slot::at(folder));
    }
    if let Some((path, log, at)) = watched {
        client.watch(path, log, at)?;
    }
    let outcome = window::run(event_loop, client, options.trace);
    // An import may still be at work in the background.
    sunstone_store::remove_unfinished();
    outcome
}

/// The settings file, and where the saves are.
fn places(options: &Options) -> Result<(PathBuf, Shelf)> {
    let in_one = |data: &Path| {
        (
            data.join("settings.toml"),
            Shelf::new(data.to_owned(), data.join("exports")),
        )
    };
    if let Some(data) = &options.data_dir {
        return Ok(in_one(data));
    }
    let Some(usual) = ProjectDirs::from("", "", "Sunstone") else {
        let beside = options.save.as_deref().and_then(Path::parent);
        return beside
            .map(in_one)
            .context("there is no home folder to save in; give --data-dir");
    };
    let downloads = UserDirs::new().and_then(|it| it.download_dir().map(Path::to_owned));
    let exports = downloads.unwrap_or_else(|| usual.data_dir().join("exports"));
    Ok((
        usual.config_dir().join("settings.toml"),
        Shelf::new(usual.data_dir().to_owned(), exports),
    ))
}
