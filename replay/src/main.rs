//! `sunstone-replay`: reads, replays, draws and verifies saves, with no display.

mod commands;
mod games;
mod output;
mod readable;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use self::commands::{
    audit, bot, demo, events, export, floor, fork, frame, import, info, migrate, repair, scenario,
    state, tuning, verify,
};
use self::output::{Output, Verdict};

/// Reads, replays, draws and verifies Sunstone saves.
#[derive(Parser)]
#[command(
    name = "sunstone-replay",
    version,
    after_help = "\
SAVE is a save folder or a .sunlog bundle. TIME is a tick number or h:mm:ss.
Exit status: 0 all is well, 1 a finding, 2 could not run."
)]
struct Options {
    /// Print JSON: one value, or one a line for a list
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Let a bot play, then reopen, audit, verify and draw its save
    Demo(demo::Args),
    /// Let a bot play more game minutes, through inputs alone, as fast as it can
    Bot(bot::Args),
    /// Play a TOML scenario and check its expectations
    Run(scenario::Args),
    /// Summarise a save
    Info(info::Args),
    /// List what happened
    Events(events::Args),
    /// Print the folded state
    State(commands::At),
    /// Print the global flags
    Flags(commands::At),
    /// Rebuild any floor from its seed plus deltas
    Floor(floor::Args),
    /// Describe generated floors, one a line
    Catalog(floor::CatalogArgs),
    /// Draw what the player saw
    Frame(frame::Args),
    /// Run the rules again, and compare every event
    Verify(verify::Args),
    /// Check every byte, both copies, the stored states and the game's invariants
    Audit(audit::Args),
    /// Recover all that can be into a new save
    Repair(repair::Args),
    /// Bring saves up to this build, with a receipt
    Migrate(migrate::Args),
    /// Make a .sunlog bundle
    Export(export::Args),
    /// Make a save from a bundle, or fast-forward one
    Import(import::Args),
    /// Branch a new save from any moment
    Fork(fork::Args),
    /// Check a tuning file, and plot its curves
    Tuning(tuning::Args),
}

fn run(command: &Command, out: &mut Output) -> Result<Verdict> {
    match command {
        Command::Demo(args) => demo::run(args, out),
        Command::Bot(args) => bot::run(args, out),
        Command::Run(args) => scenario::run(args, out),
        Command::Info(args) => info::run(args, out),
        Command::Events(args) => events::run(args, out),
        Command::State(args) => state::run(args, state::Part::Whole, out),
        Command::Flags(args) => state::run(args, state::Part::Flags, out),
        Command::Floor(args) => floor::run(args, out),
        Command::Catalog(args) => floor::catalog(args, out),
        Command::Frame(args) => frame::run(args, out),
        Command::Verify(args) => verify::run(args, out),
        Command::Audit(args) => audit::run(args, out),
        Command::Repair(args) => repair::run(args, out),
        Command::Migrate(args) => migrate::run(args, out),
        Command::Export(args) => export::run(args, out),
        Command::Import(args) => import::run(args, out),
        Command::Fork(args) => fork::run(args, out),
        Command::Tuning(args) => tuning::run(args, out),
    }
}

fn main() -> ExitCode {
    let options = Options::parse();
    let mut out = Output::new(options.json);
    let verdict = run(&options.command, &mut out);
    let flushed = out.flush();
    let verdict = verdict.and_then(|verdict| flushed.map(|()| verdict));
    ExitCode::from(verdict.unwrap_or_else(|error| Verdict::report(&error)) as u8)
}
