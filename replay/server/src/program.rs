//! A server program: its games, its command line, and its start and stop.

use std::io::Write;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use sunstone_bucket::Bucket;
use sunstone_engine::Game;
use sunstone_plugin::Plugin;
use sunstone_plugin::describe::escape_controls;
use sunstone_plugin::erased::Games;
use sunstone_signing::Trusted;
use tokio::net::TcpListener;
use tokio::sync::Notify;

use crate::limits::LimitOptions;
use crate::service::Service;
use crate::verify::{self, VerifyOptions};
use crate::{routes, staff, worker};

/// How long requests that are under way may take once a stop is asked for.
const GRACE: Duration = Duration::from_secs(10);

/// Keeps players' saves and bug reports, and replays what it is sent.
#[derive(Parser)]
struct Options {
    #[command(subcommand)]
    command: Option<Command>,
    /// A folder, or s3://BUCKET/PREFIX with the usual AWS_ variables
    #[arg(
        long,
        value_name = "DIR|s3://…",
        default_value = "server-data",
        global = true
    )]
    data: String,
    /// Without keys in the variables, take a role from the machine or the container
    #[arg(long, global = true)]
    instance_role: bool,
    /// Port 0 takes a free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:7420")]
    listen: String,
    /// The keys that may sign a grant: an allowed_signers file, or public keys a line each
    #[arg(long, value_name = "FILE")]
    trusted: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Limits")]
    limits: LimitOptions,
    #[command(flatten, next_help_heading = "Replaying")]
    verify: VerifyOptions,
}

#[derive(Subcommand)]
enum Command {
    /// Give, list and take away the tokens of staff
    #[command(subcommand)]
    Staff(staff::Command),
    #[command(name = worker::COMMAND, hide = true)]
    Worker(worker::Budget),
}

/// A server program for some games' saves.
#[must_use]
pub struct Server {
    name: &'static str,
    version: Option<&'static str>,
    games: Games,
}

impl Server {
    /// `name` is the program's, as it is typed.
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            version: None,
            games: Games::default(),
        }
    }

    /// Sets what `--version` prints.
    pub fn version(mut self, version: &'static str) -> Self {
        self.version = Some(version);
        self
    }

    /// Adds a game. A save of any other is kept too, but cannot be replayed.
    ///
    /// # Panics
    /// If there is a game of that name already.
    pub fn game<G: Game>(mut self, plugin: Plugin<G>) -> Self {
        self.games.add(plugin.erase());
        self
    }

    /// Runs the command that the process was started with. Call it first in `main`: saves are replayed by starting the same
    /// program again.
    pub fn run(self) -> ExitCode {
        let line = Options::command().name(self.name).version(self.version);
        let line = line.after_help(format!(
            "Example: {} --data s3://saves/live --listen 127.0.0.1:8080 --behind-proxy",
            self.name
        ));
        let options =
            Options::from_arg_matches(&line.get_matches()).unwrap_or_else(|error| error.exit());
        let outcome = match &options.command {
            Some(Command::Worker(budget)) => worker::answer_all(&self.games, budget),
            _ => start(options, (self.name, &self.games)),
        };
        outcome.map_or_else(
            |error| {
                eprintln!("{}: {}", self.name, escape_controls(&format!("{error:#}")));
                ExitCode::from(2)
            },
            |()| ExitCode::SUCCESS,
        )
    }
}

fn start(options: Options, program: (&'static str, &Games)) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .max_blocking_threads(64)
        .enable_all()
        .build()?;
    let outcome = runtime.block_on(async {
        let bucket = Bucket::open(&options.data, options.instance_role).await;
        let (bucket, is_new) =
            bucket.with_context(|| format!("cannot keep data in {:?}", options.data))?;
        match &options.command {
            Some(Command::Staff(command)) => {
                if is_new {
                    eprintln!(
                        "No server has used {:?} yet. Is that the right --data?",
                        options.data
                    );
                }
                staff::run(command, &bucket).await
            }
            _ => serve(options, bucket, program).await,
        }
    });
    runtime.shutdown_background();
    outcome
}

/// Starts to listen for signals at once, and returns the wait for one.
fn stop_signal() -> Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let [mut interrupt, mut terminate] = {
        use tokio::signal::unix::{SignalKind, signal};
        [
            signal(SignalKind::interrupt())?,
            signal(SignalKind::terminate())?,
        ]
    };
    #[cfg(windows)]
    let (mut interrupt, mut terminate) = (
        tokio::signal::windows::ctrl_c()?,
        tokio::signal::windows::ctrl_shutdown()?,
    );
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

async fn serve(options: Options, bucket: Bucket, program: (&'static str, &Games)) -> Result<()> {
    let logs = tracing_subscriber::fmt()
        .json()
        .flatten_event(true)
        .with_target(false)
        .with_writer(std::io::stderr);
    _ = logs.log_internal_errors(false).try_init();
    let listener = TcpListener::bind(&options.listen)
        .await
        .with_context(|| format!("cannot listen on {:?}", options.listen))?;
    let (address, signal) = (listener.local_addr()?, stop_signal()?);
    let service: &'static Service = Box::leak(Box::new(Service::new(
        (
            bucket,
            options.trusted.as_deref().map(Trusted::read).transpose()?,
        ),
        (options.limits, options.verify.budget),
        program,
    )?));
    verify::start(service, &options.verify);
    writeln!(std::io::stdout(), "listening http://{address}")?;
    tracing::info!(%address, "listening");

    let stopping: &'static Notify = Box::leak(Box::default());
    let listener =
        axum::serve::ListenerExt::tap_io(listener, |stream| _ = stream.set_nodelay(true));
    let routes = routes::all(service).into_make_service_with_connect_info::<SocketAddr>();
    let serving = axum::serve(listener, routes).with_graceful_shutdown(stopping.notified());
    tokio::select! {
        served = serving => served?,
        () = async {
            signal.await;
            stopping.notify_one();
            tokio::time::sleep(GRACE).await;
        } => tracing::warn!("some requests were cut off"),
    }
    tracing::info!("stopped");
    Ok(())
}
