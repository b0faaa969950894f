//! A program: its games, its command line, and its exit status.

use std::process::ExitCode;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use clap_complete::Shell;
use sunstone_engine::Game;
use sunstone_plugin::Plugin;
use sunstone_plugin::erased::Games;
use sunstone_qa::{condition, panics};

use crate::commands::{
    self, account, attest, audit, blame, bot, clip, diff, events, export, find, fork, frame, grant,
    hunt, import, info, link, migrate, redeem, repair, report, scenario, shrink, state, stats,
    sync, triage, verify,
};
use crate::games::{self, PROGRAM, Program};
use crate::interrupts;
use crate::output::{self, Output, Verdict};
use crate::sources::{Share, TAKES_INSTANCE_ROLE};

/// The exit status that makes `git bisect run` skip a commit.
const BISECT_SKIP: u8 = 125;
/// The name that the examples in the help are written with.
const EXAMPLE_NAME: &str = "sunstone-replay";

/// A command-line program for some games' saves.
#[must_use]
pub struct Tool {
    program: Program,
    version: Option<&'static str>,
    extras: Vec<Extra>,
}

/// A command that the program adds.
struct Extra {
    line: clap::Command,
    is_a_listing: bool,
    run: Box<RunExtra>,
}

type RunExtra = dyn Fn(&ArgMatches, &mut Output) -> Result<Verdict>;

impl Tool {
    /// `name` is the program's, as it is typed.
    pub fn new(name: &'static str) -> Self {
        let program = Program {
            name,
            build: name,
            games: Games::default(),
        };
        Self {
            program,
            version: None,
            extras: Vec::new(),
        }
    }

    /// Sets what `--version` prints, and what a report's page says that it was checked by.
    pub fn version(mut self, version: &'static str) -> Self {
        (self.version, self.program.build) = (Some(version), version);
        self
    }

    /// Sets the build name on a report's page, without changing `--version`.
    #[doc(hidden)]
    pub fn build(mut self, build: &'static str) -> Self {
        self.program.build = build;
        self
    }

    /// Adds a game. The first is the default of `bot` and `run`.
    ///
    /// # Panics
    /// If there is a game of that name already.
    pub fn game<G: Game>(mut self, plugin: Plugin<G>) -> Self {
        self.program.games.add(plugin.erase());
        self
    }

    /// Adds a command. A listing only prints, so a closed pipe is no error.
    #[doc(hidden)]
    pub fn command<A: clap::Args + 'static>(
        mut self,
        (name, about): (&'static str, &'static str),
        is_a_listing: bool,
        run: fn(&A, &mut Output) -> Result<Verdict>,
    ) -> Self {
        self.extras.push(Extra {
            line: A::augment_args(clap::Command::new(name)).about(about),
            is_a_listing,
            run: Box::new(move |matches, out| run(&A::from_arg_matches(matches)?, out)),
        });
        self
    }

    /// Runs the command that the process was started with. Call it first in `main`, and once: a
    /// condition is evaluated by starting the same program again.
    pub fn run(self) -> ExitCode {
        let Self {
            program,
            version,
            extras,
        } = self;
        _ = PROGRAM.set(program);
        if let Some(status) = condition::serve_if_asked(games::all()) {
            return status;
        }
        let line = command_line(version, &extras);
        let matches = line.clone().get_matches();
        TAKES_INSTANCE_ROLE.store(matches.get_flag("instance_role"), Relaxed);
        let mut out = Output::new(matches.get_flag("json"));
        let extra = extras
            .iter()
            .find_map(|it| Some((it, matches.subcommand_matches(it.line.get_name())?)));
        if let Some((extra, matches)) = extra {
            return (finish(
                |out| (extra.run)(matches, out),
                extra.is_a_listing,
                &mut out,
            ) as u8)
                .into();
        }
        let command = Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        match (
            finish(
                |out| {
                    run(&command, line, out)
                        .and_then(|verdict| end_share(command.share(), out).map(|()| verdict))
                },
                command.is_a_listing(),
                &mut out,
            ),
            command,
        ) {
            (Verdict::CouldNotRun, Command::Run(args)) if args.bisect => BISECT_SKIP.into(),
            (verdict, _) => (verdict as u8).into(),
        }
    }
}

/// Runs a command, flushes what it printed, and reports its error.
fn finish(
    work: impl FnOnce(&mut Output) -> Result<Verdict>,
    is_a_listing: bool,
    out: &mut Output,
) -> Verdict {
    panics::install_silent_hook();
    let verdict = panics::guard(|| interrupts::clean_up_on_signals().and_then(|()| work(out)));
    let verdict = match (verdict, out.flush()) {
        (Err(error), _) if output::is_closed_pipe(&error) && is_a_listing => Ok(Verdict::Ok),
        (Ok(_), Err(error)) if !output::is_closed_pipe(&error) => Err(error),
        (verdict, _) => verdict,
    };
    verdict.unwrap_or_else(|error| Verdict::report(&error))
}

/// The commands, with this program's name, games and bots filled in.
fn command_line(version: Option<&'static str>, extras: &[Extra]) -> clap::Command {
    let name = games::program().name;
    let names: Vec<_> = games::all().iter().map(|it| it.name()).collect();
    let mut styles = Vec::<PossibleValue>::new();
    for (style, help) in games::all().iter().flat_map(|it| it.bot_styles()) {
        if styles.iter().all(|it| it.get_name() != style) {
            styles.push(PossibleValue::new(style).help(help));
        }
    }
    let first = names.first().copied().unwrap_or_default();
    let game_help = format!("For a new save: the game to play [default: {first}]");
    let with_name = |command: clap::Command| match command.get_after_help() {
        Some(help) => {
            let help = help.to_string().replace(EXAMPLE_NAME, name);
            command.after_help(help)
        }
        None => command,
    };
    let line = Options::command().name(name).mut_subcommand("bot", |bot| {
        bot.mut_arg("game", |it| it.value_parser(names).help(game_help))
            .mut_arg("tuning", |it| {
                it.hide(!games::all().iter().any(|it| it.takes_tuning_files()))
            })
            .mut_arg("style", |it| {
                it.value_parser(PossibleValuesParser::new(styles))
            })
    });
    let line = line
        .mut_subcommands(with_name)
        .subcommands(extras.iter().map(|it| it.line.clone()));
    version.into_iter().fold(line, clap::Command::version)
}

/// Reads, replays, draws and verifies saves.
#[derive(Parser)]
#[command(after_help = "\
SAVE is a save folder or a .sunlog bundle. TIME is a tick number, m:ss, h:mm:ss, or units as in 90s.
Exit status: 0 all is well, 1 a finding, 2 could not run.")]
struct Options {
    /// Print JSON: one value, or one a line for a list
    #[arg(long, global = true)]
    json: bool,
    /// For s3://, without keys in the AWS_ variables: take a role from the machine or the container
    #[arg(long, global = true, hide_short_help = true)]
    instance_role: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Let a bot play more game minutes, through inputs alone, as fast as it can
    Bot(bot::Args),
    /// Play TOML scenarios and check their expectations
    Run(scenario::Args),
    /// Summarise saves
    Info(info::Args),
    /// List what happened
    Events(events::Args),
    /// Print the folded state
    #[command(after_help = "Example: sunstone-replay state my-save --at 0:10:00 --json")]
    State(commands::At),
    /// Print the global flags
    #[command(after_help = "Example: sunstone-replay flags my-save --at 1:00:00")]
    Flags(commands::At),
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
    /// Group many reports by their fault
    Triage(triage::Args),
    /// Explore a game for panics, broken invariants or a condition
    Hunt(hunt::Args),
    /// Run the rules again, and compare every event
    Verify(verify::Args),
    /// Check every byte, both copies, the stored states and the game's invariants
    Audit(audit::Args),
    /// Write a signed manifest of saves and their heads
    Attest(attest::Args),
    /// Make a signed gift for one save
    Grant(grant::Args),
    /// Have a save take a grant
    Redeem(redeem::Args),
    /// Work out figures over many saves, as tables, plots, CSV or Parquet
    Stats(stats::Args),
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
    /// Sync a folder of saves with a folder or a server, both ways
    Sync(sync::Args),
    /// Make an account on a server, or join one
    Link(link::Args),
    /// Show an account's devices and verdicts, or change it
    Account(account::Args),
    /// Print a script that lets a shell complete these commands
    #[command(after_help = "Example: source <(sunstone-replay completions bash)")]
    Completions {
        /// The shell
        shell: Shell,
    },
}

/// A share's last line of JSON shows whoever gathers the shares that this one was not cut short.
fn end_share(share: Option<Share>, out: &mut Output) -> Result<()> {
    let line = share
        .filter(|_| out.is_json())
        .map(|it| serde_json::json!({ "share_done": it.to_string() }));
    line.map_or(Ok(()), |it| out.result(&it, String::new))
}

impl Command {
    fn share(&self) -> Option<Share> {
        match self {
            Self::Attest(args) => args.many.share,
            Self::Audit(args) => args.many.share,
            Self::Migrate(args) => args.many.share,
            Self::Stats(args) => args.many.share,
            Self::Triage(args) => args.many.share,
            Self::Verify(args) => args.many.share,
            _ => None,
        }
    }

    /// Whether printing is all that it does, so that a closed pipe is no error.
    fn is_a_listing(&self) -> bool {
        matches!(
            self,
            Self::Events(_)
                | Self::State(_)
                | Self::Flags(_)
                | Self::Blame(_)
                | Self::Completions { .. }
        )
    }
}

fn run(command: &Command, line: clap::Command, out: &mut Output) -> Result<Verdict> {
    match command {
        Command::Bot(args) => bot::run(args, out),
        Command::Run(args) => scenario::run(args, out),
        Command::Info(args) => info::run(args, out),
        Command::Events(args) => events::run(args, out),
        Command::State(args) => state::run(args, state::Part::Whole, out),
        Command::Flags(args) => state::run(args, state::Part::Flags, out),
        Command::Frame(args) => frame::run(args, out),
        Command::Clip(args) => clip::run(args, out),
        Command::Find(args) => find::run(args, out),
        Command::Blame(args) => blame::run(args, out),
        Command::Diff(args) => diff::run(args, out),
        Command::Shrink(args) => shrink::run(args, out),
        Command::Report(args) => report::run(args, out),
        Command::Triage(args) => triage::run(args, out),
        Command::Hunt(args) => hunt::run(args, out),
        Command::Verify(args) => verify::run(args, out),
        Command::Audit(args) => audit::run(args, out),
        Command::Attest(args) => attest::run(args, out),
        Command::Grant(args) => grant::run(args, out),
        Command::Redeem(args) => redeem::run(args, out),
        Command::Stats(args) => stats::run(args, out),
        Command::Repair(args) => repair::run(args, out),
        Command::Migrate(args) => migrate::run(args, out),
        Command::Export(args) => export::run(args, out),
        Command::Import(args) => import::run(args, out),
        Command::Fork(args) => fork::run(args, out),
        Command::Sync(args) => sync::run(args, out),
        Command::Link(args) => link::run(args, out),
        Command::Account(args) => account::run(args, out),
        Command::Completions { shell } => completions(*shell, line, out),
    }
}

fn completions(shell: Shell, mut line: clap::Command, out: &mut Output) -> Result<Verdict> {
    let (name, mut script) = (games::program().name, Vec::new());
    clap_complete::generate(shell, &mut line, name, &mut script);
    let mut script = String::from_utf8(script)?;
    // clap_complete spells a name with a hyphen in two ways for bash, so that no subcommand matches.
    if name.contains('-') {
        script = script.replace(&name.replace('-', "__subcmd__"), &name.replace('-', "__"));
    }
    out.verbatim(script.as_bytes()).map(|()| Verdict::Ok)
}
