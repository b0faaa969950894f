//! `bot`: plays a game through inputs alone.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use sunstone_engine::{Hundredths, Seed, Tick};
use sunstone_plugin::erased::{AnyBot, AnyGame, AnySession};
use sunstone_store::{Error, MOST_TICKS, is_save_folder};

use super::destination;
use crate::games;
use crate::output::{self, Output, Verdict};

/// How often the bot waits for a commit. It outruns any disk, so this bounds the steps in memory.
const FLUSH_EVERY_TICKS: u32 = 600 * Tick::PER_SECOND;
/// A failed commit is tried again so many times. They are counted and not timed, so that a busy
/// machine does not give up sooner.
const RETRIES: u32 = 200;
const RETRY_PAUSE: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
#[command(after_help = "Example: sunstone-replay bot --out hour.sunlog --seed 7 --minutes 60")]
pub struct Args {
    /// A new .sunlog bundle, or a save folder, which is continued if it exists
    #[arg(long, value_name = "SAVE")]
    out: PathBuf,
    /// For a new save: the game to play
    #[arg(long)]
    game: Option<String>,
    /// For a new save: a number, 0x hex, or any text [default: 1]
    #[arg(long, allow_negative_numbers = true, value_parser = Seed::from_typed)]
    seed: Option<Seed>,
    /// Game minutes to play, such as 90 or 0.5
    #[arg(long, default_value = "10")]
    minutes: Hundredths,
    /// How the bot plays [default: the game's first]
    #[arg(long)]
    style: Option<String>,
    /// Commit every game second, and print `ack RECORDS` when each commit is durable
    #[arg(long)]
    acks: bool,
    /// Play with these balance numbers from now on
    #[arg(long, value_name = "FILE")]
    tuning: Option<PathBuf>,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    match &args.game {
        Some(name) => run_game(games::all().named(name)?, args, out),
        None => games::all().guess(|game| run_game(game, args, out)),
    }
}

fn run_game(game: &AnyGame, args: &Args, out: &mut Output) -> Result<Verdict> {
    let ticks = args
        .minutes
        .scaled(60 * u64::from(Tick::PER_SECOND), 1)
        .round();
    ensure!(
        ticks <= MOST_TICKS,
        "a log is limited to {MOST_TICKS} ticks, and --minutes asks for more"
    );
    // Check the style early only for a new save. An existing one may be of another game.
    if !is_save_folder(&args.out) {
        game.bot(args.style.as_deref())?;
    }
    let mut session = begin(game, args)?;
    let mut bot = game.bot(args.style.as_deref())?;
    if ticks > 0 {
        session.begin_sitting(&format!("a bot of {}", games::program().build))?;
    }
    let flush_every = if args.acks {
        Tick::PER_SECOND
    } else {
        FLUSH_EVERY_TICKS
    };
    let played = play(&mut *session, &mut *bot, ticks, flush_every, |session| {
        if args.acks {
            out.line(format_args!(
                "ack {}",
                session.status().acknowledged.records
            ))?;
            out.flush()?;
        }
        Ok(())
    });
    let (end, now) = (session.end(), session.now());
    // Keep the log even after a fault, since it is needed to reproduce the fault.
    if destination::is_bundle(&args.out) {
        session.into_archive()?.export(&args.out)?;
    } else {
        let told = session.status().notices;
        let closed = session.close();
        (closed.as_ref().map_or(&told, |it| &it.notices).iter()).for_each(output::note);
        closed?;
    }
    played?;

    if !args.acks || out.is_json() {
        let summary = json!({ "ticks": now, "records": end.records, "head": end.head });
        out.result(&summary, || {
            format!(
                "{:?} runs through {now}: {} records, head {}",
                args.out, end.records, end.head
            )
        })?;
    }
    Ok(Verdict::Ok)
}

fn begin(game: &AnyGame, args: &Args) -> Result<Box<dyn AnySession>> {
    let tuning = games::read_tuning(args.tuning.as_deref(), |text| game.parse_tuning(text))?;
    let (seed, first_tuning) = (
        args.seed.unwrap_or(Seed(1)),
        tuning.clone().unwrap_or_else(|| game.default_tuning()),
    );
    if destination::is_bundle(&args.out) {
        ensure!(
            !args.acks,
            "--acks needs a save folder: a bundle is written once, at the end"
        );
        destination::check_free(&args.out)?;
        return Ok(game.in_memory(seed, &first_tuning)?);
    }
    let mut session = game
        .open_or_create(&args.out, seed, &first_tuning)
        .with_context(|| format!("cannot play {:?}", args.out))?;
    let kept = session.state().seed();
    if args.seed.is_some_and(|asked| asked != kept) {
        output::note(format_args!(
            "this save already has the seed {kept}, so --seed is ignored"
        ));
    }
    if let Some(tuning) = tuning {
        session.retune(&tuning)?;
    }
    Ok(session)
}

/// Flushes, and retries a failure. A full disk fails at once.
fn flush(session: &mut dyn AnySession) -> Result<(), Error> {
    let mut retries = 0;
    while let Err(error) = session.flush() {
        let is_full =
            matches!(&error, Error::Io { cause, .. } if cause.kind() == ErrorKind::StorageFull);
        if is_full || retries == RETRIES {
            return Err(error);
        }
        if retries == 0 {
            output::note(format_args!(
                "saving has failed, and is being tried again: {error}"
            ));
        }
        retries += 1;
        std::thread::sleep(RETRY_PAUSE);
    }
    Ok(())
}

/// Plays for `ticks`, with a flush every so often and at the end, each followed by `flushed`.
pub fn play(
    session: &mut dyn AnySession,
    bot: &mut dyn AnyBot,
    ticks: u64,
    flush_every_ticks: u32,
    mut flushed: impl FnMut(&dyn AnySession) -> Result<()>,
) -> Result<()> {
    let (start, end) = (session.now(), session.now().after(ticks));
    let bar = output::progress("playing", ticks);
    let mut next_turn = start;
    loop {
        let next_flush = session.now().after(flush_every_ticks).min(end);
        while next_turn < next_flush {
            session.advance_to(next_turn)?;
            next_turn = next_turn.after(bot.take_turn(session)?);
        }
        session.advance_to(next_flush)?;
        flush(session)?;
        flushed(session)?;
        bar.set_position(next_flush.0 - start.0);
        if next_flush == end {
            return Ok(());
        }
    }
}
