//! `bot`: plays a game through inputs alone.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use sunstone_core::{Hundredths, Seed, Tick};
use sunstone_store::{Error, MOST_TICKS, Session};

use super::destination;
use crate::games::{Playable, Style, for_game, read_tuning};
use crate::output::{self, Output, Verdict};

/// The bot outruns any disk, so it waits for it this often, which bounds the steps held in memory.
const FLUSH_EVERY_TICKS: u32 = 600 * Tick::PER_SECOND;
/// How long a commit that fails is tried again, and how often.
const PATIENCE: Duration = Duration::from_secs(10);
const RETRY: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
#[command(after_help = "Example: sunstone-replay bot --out hour.sunlog --seed 7 --minutes 60")]
pub struct Args {
    /// A new .sunlog bundle, or a save folder, which is continued if it exists
    #[arg(long, value_name = "SAVE")]
    out: PathBuf,
    /// For a new save: the game to play [default: mine]
    #[arg(long, value_parser = ["mine", "cube"])]
    game: Option<String>,
    /// For a new save: a number, 0x hex, or any text [default: 1]
    #[arg(long)]
    seed: Option<Seed>,
    /// Game minutes to play, such as 90 or 0.5
    #[arg(long, default_value = "10")]
    minutes: Hundredths,
    /// How the bot plays
    #[arg(long, value_enum, default_value_t = Style::Progress)]
    style: Style,
    /// Commit every game second, and print `ack RECORDS` when each commit is durable
    #[arg(long)]
    acks: bool,
    /// Play with these balance numbers from now on
    #[arg(long, value_name = "FILE")]
    tuning: Option<PathBuf>,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let outcome = for_game!(args.game.as_deref().unwrap_or("mine"), run_game(args, out));
    match outcome.as_ref().map_err(anyhow::Error::downcast_ref) {
        Err(Some(Error::WrongGame { found, .. })) if args.game.is_none() => {
            for_game!(found.as_str(), run_game(args, out))
        }
        _ => outcome,
    }
}

fn run_game<G: Playable>(args: &Args, out: &mut Output) -> Result<Verdict> {
    let ticks = args
        .minutes
        .scaled(60 * u64::from(Tick::PER_SECOND), 1)
        .round();
    ensure!(
        ticks <= MOST_TICKS,
        "a log is limited to {MOST_TICKS} ticks, and --minutes asks for more"
    );
    let mut session = begin::<G>(args)?;
    let flush_every = if args.acks {
        Tick::PER_SECOND
    } else {
        FLUSH_EVERY_TICKS
    };
    let played = play(&mut session, args.style, ticks, flush_every, |session| {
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
    // What was played before a fault is just what is needed to find it.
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
    Ok(Verdict::Well)
}

fn begin<G: Playable>(args: &Args) -> Result<Session<G>> {
    let tuning = read_tuning::<G>(args.tuning.as_deref())?;
    let (seed, first_tuning) = (
        args.seed.unwrap_or(Seed(1)),
        tuning.clone().unwrap_or_default(),
    );
    if destination::is_bundle(&args.out) {
        ensure!(
            !args.acks,
            "--acks needs a save folder: a bundle is written once, at the end"
        );
        destination::check_free(&args.out)?;
        return Ok(Session::in_memory(seed, first_tuning)?);
    }
    let mut session = Session::<G>::open_or_create(&args.out, seed, first_tuning)
        .with_context(|| format!("cannot play {:?}", args.out))?;
    let kept = session.view().state.seed();
    if args.seed.is_some_and(|asked| asked != kept) {
        output::note(format_args!(
            "this save already has the seed {kept}, so --seed is ignored"
        ));
    }
    if let Some(tuning) = tuning {
        session.retune(tuning)?;
    }
    Ok(session)
}

/// Waits out a disk that fails for a moment, as the game does. A full one needs a person.
fn flush<G: Playable>(session: &mut Session<G>) -> Result<(), Error> {
    let mut first_failure = None;
    while let Err(error) = session.flush() {
        let is_full =
            matches!(&error, Error::Io { cause, .. } if cause.kind() == ErrorKind::StorageFull);
        if is_full || first_failure.is_some_and(|then: Instant| then.elapsed() > PATIENCE) {
            return Err(error);
        }
        first_failure.get_or_insert_with(|| {
            output::note(format_args!(
                "saving has failed, and is being tried again: {error}"
            ));
            Instant::now()
        });
        std::thread::sleep(RETRY);
    }
    Ok(())
}

/// Plays for `ticks`, with a flush every so often and at the end, each followed by `flushed`.
pub fn play<G: Playable>(
    session: &mut Session<G>,
    style: Style,
    ticks: u64,
    flush_every_ticks: u32,
    mut flushed: impl FnMut(&Session<G>) -> Result<()>,
) -> Result<()> {
    let mut bot = G::bot(style);
    let (start, end) = (session.now(), session.now().after(ticks));
    let bar = output::progress("playing", ticks);
    let mut next_turn = start;
    loop {
        let next_flush = session.now().after(flush_every_ticks).min(end);
        while next_turn < next_flush {
            session.advance_to(next_turn)?;
            let turn = bot.turn(session.view());
            if let Some(input) = turn.input {
                session.send(input)?;
            }
            next_turn = next_turn.after(turn.wait_ticks);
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
