//! `sunstone-replay`: reads, replays, draws and verifies saves, with no display.

mod commands;
mod condition;
mod differences;
mod faults;
mod games;
mod interrupts;
mod names;
mod output;
mod panics;
mod records;
mod shrinking;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use self::commands::{
    audit, blame, bot, clip, demo, diff, events, export, find, floor, fork, frame, import, info,
    migrate, repair, report, scenario, shrink, state, tuning, verify,
};
use self::output::{Output, Verdict};

/// What `git bisect run` takes for a commit that cannot be tested.
const BISECT_SKIP: u8 = 125;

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
    #[command(after_help = "Example: sunstone-replay state my-save --at 0:10:00 --json")]
    State(commands::At),
    /// Print the global flags
    #[command(after_help = "Example: sunstone-replay flags my-save --at 1:00:00")]
    Flags(commands::At),
    /// Rebuild any floor from its seed plus deltas
    Floor(floor::Args),
    /// Describe generated floors, one a line
    Catalog(floor::CatalogArgs),
    /// Draw what the player saw
    Frame(frame::Args),
    /// The same, moving, as a GIF
    Clip(clip::Args),
    /// Find the first moment at which a condition holds
    Find(find::Args),
    /// List the events and inputs behind a value or a tile
    Blame(blame::Args),
    /// Show where two saves part, and what differs
    Diff(diff::Args),
    /// Cut a recording down to a base and the few inputs that still show its fault
    Shrink(shrink::Args),
    /// Make one offline HTML page about a save or a bug report
    Report(report::Args),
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
    /// Print a script that lets a shell complete these commands
    #[command(after_help = "Example: source <(sunstone-replay completions bash)")]
    Completions {
        /// The shell
        shell: Shell,
    },
}

impl Command {
    /// Whether printing is all its work, so that a reader who has had enough ends it well.
    fn is_a_listing(&self) -> bool {
        matches!(
            self,
            Self::Events(_)
                | Self::State(_)
                | Self::Flags(_)
                | Self::Catalog(_)
                | Self::Blame(_)
                | Self::Completions { .. }
        )
    }
}

fn run(command: &Command, out: &mut Output) -> Result<Verdict> {
    interrupts::clean_up_on_signals()?;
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
        Command::Clip(args) => clip::run(args, out),
        Command::Find(args) => find::run(args, out),
        Command::Blame(args) => blame::run(args, out),
        Command::Diff(args) => diff::run(args, out),
        Command::Shrink(args) => shrink::run(args, out),
        Command::Report(args) => report::run(args, out),
        Command::Verify(args) => verify::run(args, out),
        Command::Audit(args) => audit::run(args, out),
        Command::Repair(args) => repair::run(args, out),
        Command::Migrate(args) => migrate::run(args, out),
        Command::Export(args) => export::run(args, out),
        Command::Import(args) => import::run(args, out),
        Command::Fork(args) => fork::run(args, out),
        Command::Tuning(args) => tuning::run(args, out),
        Command::Completions { shell } => {
            let (mut command, mut script) = (Options::command(), Vec::new());
            clap_complete::generate(*shell, &mut command, "sunstone-replay", &mut script);
            // clap_complete spells a name with a hyphen in two ways for bash, so that no subcommand matches.
            let script =
                String::from_utf8(script)?.replace("sunstone__subcmd__replay", "sunstone__replay");
            out.verbatim(script.as_bytes()).map(|()| Verdict::Well)
        }
    }
}

fn main() -> ExitCode {
    if let Some(status) = condition::serve_if_asked() {
        return status;
    }
    let options = Options::parse();
    let mut out = Output::new(options.json);
    panics::hush();
    let verdict = panics::guard(|| run(&options.command, &mut out));
    let verdict = match (verdict, out.flush()) {
        (Err(error), _) if output::is_closed_pipe(&error) && options.command.is_a_listing() => {
            Ok(Verdict::Well)
        }
        (Ok(_), Err(error)) if !output::is_closed_pipe(&error) => Err(error),
        (verdict, _) => verdict,
    };
    match (
        verdict.unwrap_or_else(|error| Verdict::report(&error)),
        options.command,
    ) {
        (Verdict::CouldNotRun, Command::Run(args)) if args.bisect => BISECT_SKIP.into(),
        (verdict, _) => (verdict as u8).into(),
    }
}
