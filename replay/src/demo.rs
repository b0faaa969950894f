//! `demo`: the whole round trip, with no display.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use serde_json::json;
use sunstone_engine::{Seed, Tick, View};
use sunstone_mine::Event;
use sunstone_mine::systems::floor::terrain::Terrain;
use sunstone_mine::systems::miner::pickaxe;
use sunstone_plugin::erased::AnyReplay;
use sunstone_store::{Archive, Inspection, Rules};
use sunstone_tool::commands::{bot, destination, frame};
use sunstone_tool::output::{self, Output, Verdict};

use crate::typed;

const SEED: Seed = Seed(7);
const PLAYED: Tick = Tick(20 * 60 * Tick::PER_SECOND as u64);

#[derive(clap::Args)]
#[command(after_help = "Example: sunstone-replay demo --out demo")]
pub struct Args {
    /// A new folder for the save, its bundle and two pictures [default: a temporary one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let folder = match &args.out {
        Some(folder) => folder.clone(),
        None => tempfile::Builder::new()
            .prefix("sunstone-demo-")
            .tempdir()?
            .keep(),
    };
    ensure!(
        !destination::is_bundle(&folder),
        "--out names a folder here; the demo puts a bundle in it"
    );
    let mine = typed::mine()?;
    let mut session = mine.create(&folder, SEED, &mine.default_tuning())?()?;
    bot::play(
        &mut *session,
        &mut *mine.bot(None)?,
        PLAYED.0,
        u32::MAX,
        |_| Ok(()),
    )?;
    let (live, end) = (typed::state(session.state()), session.end());
    session.close()?;
    out.narrate(format_args!(
        "A bot played {PLAYED} and reached L{}: {} records.",
        live.flags().deepest,
        end.records
    ))?;

    let resumed = typed::state(mine.open(&folder)?()?.state()) == live;
    out.narrate(format_args!(
        "Reopened, the game is just as it was left:     {}",
        yes(resumed)
    ))?;
    let archive = Archive::open(&folder)?;
    let replay = mine.replay(&archive)?;
    let findings = mine
        .audit(&Inspection::open(&folder)?, &mut |_| {})?
        .findings;
    let audited = findings.is_empty();
    out.narrate(format_args!(
        "An audit finds every byte and invariant whole: {}",
        yes(audited)
    ))?;
    findings.iter().for_each(|it| output::note(&it.problem));
    let verified = replay.verify(1, Rules::Recorded, &|_| {})?.is_none();
    out.narrate(format_args!(
        "Run again, the rules give every record:        {}",
        yes(verified)
    ))?;

    let dug_at = first_dig(&*replay)?;
    let [bundle, frame_png, floor_png] =
        ["demo.sunlog", "frame.png", "floor.png"].map(|name| folder.join(name));
    archive.export(&bundle)?;
    frame::draw(
        &archive,
        dug_at.after(12u32),
        &Default::default(),
        &frame_png,
    )?;
    let (then, cache) = (typed::state_at(&*replay, dug_at)?, Default::default());
    let dug_on = then.live().place;
    let view = View::new(&then, &cache, dug_at);
    output::write_png(
        &floor_png,
        &sunstone_mine_client::draw::picture(view, Terrain::at(view, dug_on), dug_on),
    )?;

    let ok = resumed && audited && verified;
    let report = json!({
        "ok": ok, "resumed": resumed, "audited": audited, "verified": verified,
        "save": folder.to_string_lossy(), "records": end.records, "head": end.head,
    });
    out.result(&report, || {
        format!(
            "\nThe save:           {folder:?}\nThe same, bundled:  {bundle:?}\n\
             What the bot saw:   {frame_png:?}\n{dug_on:<3} as it was then: {floor_png:?}\n\n\
             Try: sunstone-replay floor {folder:?} --depth {dug_on} --at {}",
            dug_at.0
        )
    })?;
    Ok(Verdict::ok_if(ok))
}

fn yes(is_so: bool) -> &'static str {
    if is_so { "yes" } else { "NO" }
}

fn first_dig(replay: &dyn AnyReplay<'_>) -> Result<Tick> {
    let is_dig = |event: &Event| matches!(event, Event::Pickaxe(pickaxe::Event::WallDug { .. }));
    for step in typed::steps(replay) {
        let step = step?;
        if step.events.iter().any(is_dig) {
            return Ok(step.tick);
        }
    }
    bail!("the bot never dug a wall")
}
