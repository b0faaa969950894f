//! The command line: finds the saves and the settings, and opens the window.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use clap_complete::Shell;
use directories::{ProjectDirs, UserDirs};
use sunstone_engine::{Seed, Tick};
use sunstone_plugin::describe::escape_controls;
use sunstone_plugin::locate;
use sunstone_store::Archive;
use winit::event_loop::EventLoop;

use crate::client::Client;
use crate::client::presets::Presets;
use crate::desktop::{entry, fatal};
use crate::open_game::OpenGame;
use crate::save_library::{SaveLibrary, Slot};
use crate::{App, window};

#[derive(Parser)]
struct Options {
    #[command(subcommand)]
    command: Option<Command>,
    /// A .sunlog bundle or a save folder, to watch or import as if it were dropped on the window
    file: Option<PathBuf>,
    /// Where saves, exports and settings are kept [default: the platform's usual folders]
    #[arg(long, value_name = "DIR", global = true)]
    data_dir: Option<PathBuf>,
    /// Go straight into this save folder, which is created if it is absent
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// For a new save: a number, 0x hex, or any text [default: random]
    #[arg(long, allow_negative_numbers = true, value_parser = Seed::from_typed)]
    seed: Option<Seed>,
    #[arg(long)]
    game: Option<String>,
    /// Play with these balance numbers from now on. The save records them
    #[arg(long, value_name = "FILE")]
    tuning: Option<PathBuf>,
    /// Print each page, tick and acknowledgement, for tests and scripts
    #[arg(long, global = true)]
    trace: bool,
    /// Also show a fatal error in a dialog. The desktop entry gives this, since it has no terminal
    #[arg(long, hide = true)]
    error_dialog: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Open a save or a bug report in the replay viewer, which changes nothing
    Watch {
        /// A save folder or a .sunlog bundle
        #[arg(value_name = "SAVE")]
        log: PathBuf,
        /// A time, such as 1:30, 90s or a tick number [default: the start, or for a bug report the end]
        #[arg(long, value_name = "TIME")]
        at: Option<Tick>,
    },
    /// Open the balance editor, which needs no save
    Tune {
        /// A tuning file. If it is absent, the built-in tuning is edited, and saving makes it
        #[arg(default_value = "tuning.toml")]
        file: PathBuf,
    },
    /// Add the game to the desktop's menu, and have it open .sunlog files
    DesktopEntry {
        /// Take the entry away again
        #[arg(long)]
        remove: bool,
    },
    /// Print a script that lets a shell complete this command
    Completions {
        /// The shell
        shell: Shell,
    },
}

/// The options, with this program's name and games filled in.
fn command_line(app: &'static App) -> clap::Command {
    let name = app.name;
    let games: Vec<_> = app.games.iter().map(|it| it.plugin.name()).collect();
    let help = format!(
        "For a new save: the game to play [default: {}]",
        games.first().unwrap_or(&"")
    );
    Options::command()
        .name(name)
        .about(app.about.unwrap_or(app.title))
        .version(app.version)
        .after_help(format!("Example: {name} --save my-save --seed 7"))
        .mut_arg("tuning", |it| {
            it.hide(!app.games.iter().any(|it| it.plugin.takes_tuning_files()))
        })
        .mut_arg("game", |it| it.value_parser(games).help(help))
        .mut_subcommand("watch", |it| {
            it.after_help(format!(
                "Example: {name} watch {name}-report-1.sunlog --at 0:12:30"
            ))
        })
        .mut_subcommand("tune", |it| {
            it.hide(app.editor.is_none())
                .after_help(format!("Example: {name} tune my-balance.toml"))
        })
        .mut_subcommand("desktop-entry", |it| {
            it.after_help(format!("Example: {name} desktop-entry"))
        })
        .mut_subcommand("completions", |it| {
            it.after_help(format!("Example: source <({name} completions bash)"))
        })
}

pub fn main(app: &'static App) -> ExitCode {
    if let Some(status) = sunstone_qa::condition::serve_if_asked(&app.plugins) {
        return status;
    }
    let lacks_console = fatal::lacks_console();
    let options = Options::from_arg_matches(&command_line(app).get_matches())
        .unwrap_or_else(|error| error.exit());
    let Err(error) = run(app, &options) else {
        return ExitCode::SUCCESS;
    };
    let mut message = escape_controls(&format!("{error:#}"));
    let is_damage = error
        .downcast_ref()
        .is_some_and(sunstone_store::Error::is_damage);
    if is_damage {
        message += &format!(
            "\nTo recover all that is left, run: {}-replay repair SAVE --out NEW-SAVE",
            app.name
        );
    }
    app.note(&message);
    if lacks_console || options.error_dialog {
        fatal::show(app.title, &message);
    }
    ExitCode::from(if is_damage { 1 } else { 2 })
}

fn run(app: &'static App, options: &Options) -> Result<()> {
    ensure!(!app.games.is_empty(), "this program has no game");
    app.games
        .iter()
        .try_for_each(|it| it.plugin.require_renderer().map(drop))?;
    let watched = match &options.command {
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut command_line(app), app.name, &mut script);
            // Ignore a closed pipe.
            _ = std::io::stdout().write_all(&script);
            return Ok(());
        }
        Some(Command::DesktopEntry { remove }) => {
            let report = entry::install(app, options.data_dir.as_deref(), *remove)?;
            return Ok(std::io::stdout().write_all(report.as_bytes())?);
        }
        Some(Command::Watch { log, at }) => {
            ensure!(
                options.save.is_none(),
                "give either --save or watch, and not both"
            );
            let log = meant_save(app, log)?;
            let archive = Archive::open(&log).with_context(|| format!("cannot watch {log:?}"))?;
            Some((log, archive, *at))
        }
        Some(Command::Tune { .. }) => {
            ensure!(
                options.save.is_none() && options.tuning.is_none(),
                "tune takes its file after it, as in `tune FILE`, and neither --save nor --tuning"
            );
            None
        }
        None => None,
    };
    if let Some(file) = &options.file {
        ensure!(
            file.try_exists()
                .with_context(|| format!("cannot look at {file:?}"))?,
            "{file:?} is neither a file nor a command; {} --help lists the commands",
            app.name
        );
    }
    let save = options
        .save
        .as_deref()
        .map(|it| folder_to_play(app, it))
        .transpose()?;
    let game = options
        .game
        .as_deref()
        .map(|it| app.named(it))
        .transpose()?;
    let presets = Presets::new(app, options.seed, options.tuning.as_deref(), game)?;
    // Do this before creating any save, so that a run with no display leaves nothing behind.
    let event_loop = EventLoop::new().map_err(|_| {
        let advice = app
            .without_display
            .map(|it| format!("\n{it}"))
            .unwrap_or_default();
        anyhow!("there is no display to open a window on.{advice}")
    })?;
    // Do this before opening the save, so that a signal always closes it cleanly.
    window::exit_on_signals(&event_loop)?;
    let open = |folder| match game {
        Some(game) => presets.open(app, game, folder),
        None => app.guess(|game| presets.open(app, game, folder)),
    };
    let play: Option<OpenGame> = save.as_deref().map(open).transpose()?;
    let (settings, library) = places(app, options)?;
    let mut client = Client::new(settings, library, presets);
    play.into_iter().for_each(|it| client.begin(it));
    if let Some(Command::Tune { file }) = &options.command {
        client.open_editor(file)?;
    }
    if let Some((path, log, at)) = watched {
        client.watch(Slot::at(&path), log, at)?;
    }
    options
        .file
        .iter()
        .for_each(|it| client.drop_file(it.clone()));
    let outcome = window::run(event_loop, client, options.trace);
    // An import may still be running in the background.
    sunstone_store::remove_unfinished();
    outcome
}

fn meant_save(app: &App, path: &Path) -> Result<PathBuf> {
    let save = locate::meant_save(path)?;
    if save != path {
        app.note(format_args!("{path:?} is taken to mean the save {save:?}"));
    }
    Ok(save)
}

fn folder_to_play(app: &App, path: &Path) -> Result<PathBuf> {
    let save = meant_save(app, path)?;
    ensure!(
        !locate::looks_like_bundle(&save),
        "{save:?} is a file, and only a save folder can be played on; to import it, leave out --save"
    );
    Ok(save)
}

/// Returns the settings file's path and the save library.
fn places(app: &'static App, options: &Options) -> Result<(PathBuf, SaveLibrary)> {
    let in_one = |data: &Path| {
        (
            data.join("settings.toml"),
            SaveLibrary::new(app, data.to_owned(), data.join("exports")),
        )
    };
    if let Some(data) = &options.data_dir {
        return Ok(in_one(data));
    }
    let Some(usual) = ProjectDirs::from("", "", app.title) else {
        let beside = options.save.as_deref().and_then(Path::parent);
        return beside
            .map(in_one)
            .context("there is no home folder to save in; give --data-dir");
    };
    let downloads = UserDirs::new().and_then(|it| {
        it.download_dir()
            .map(Path::to_owned)
            .or(Some(it.home_dir().join("Downloads")).filter(|it| it.is_dir()))
    });
    let exports = downloads.unwrap_or_else(|| usual.data_dir().join("exports"));
    Ok((
        usual.config_dir().join("settings.toml"),
        SaveLibrary::new(app, usual.data_dir().to_owned(), exports),
    ))
}
