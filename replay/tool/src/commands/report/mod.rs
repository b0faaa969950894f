//! `report`: gathers all that a ticket needs about a save, for one offline page.

mod page;

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use sunstone_engine::Tick;
use sunstone_plugin::erased::{self, AnyGame, AnySeekIndex, Subject};
use sunstone_plugin::landmarks::{Landmark, Landmarks, Sort};
use sunstone_plugin::report::{Report, SCREENSHOT};
use sunstone_qa::records::with_tick_and_seq;
use sunstone_store::{Archive, Audit, Inspection, Provenance, Rules};

use super::frame::{Camera, Look};
use super::provenance::History;
use super::{RulesVersion, audit, batch, provenance, verify};
use crate::games;
use crate::output::{self, Output, PAGE, Verdict};
use crate::sources::Save;

/// How long before the moment each frame is, in ticks.
const FRAMES_BEFORE: [u64; 6] = [600, 300, 120, 60, 20, 0];
const RECORDS_SHOWN: usize = 40;

#[derive(clap::Args)]
#[command(
    after_help = "The page is made whatever the verdict is, and the exit status is then 0.

Example: sunstone-replay report bug.sunlog --html report.html"
)]
pub struct Args {
    /// A save folder or a .sunlog bundle
    #[arg(value_parser = crate::commands::save_argument())]
    save: PathBuf,
    /// Where to write the page
    #[arg(long, value_name = "FILE")]
    html: PathBuf,
    /// The moment to show [default: the first thing that is wrong, or else the end]
    #[arg(long, value_name = "TIME")]
    at: Option<Tick>,
    /// Which version of the rules to verify against
    #[arg(long, value_enum, default_value_t = RulesVersion::Recorded)]
    rules: RulesVersion,
}

struct Picture {
    caption: String,
    png: Vec<u8>,
}

/// All that is on the page.
struct PageData {
    /// The save's file name. Its folders are left out, since they may have someone's name in them.
    name: String,
    attached: Option<Report>,
    verified: batch::Report,
    audit: Audit,
    facts: Vec<(&'static str, String)>,
    /// The first tick, the one that is shown, and the last.
    ticks: [Tick; 3],
    landmarks: Vec<Landmark>,
    screenshot: Option<Vec<u8>>,
    frames: Vec<Picture>,
    floors: Vec<Picture>,
    records: VecDeque<Value>,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    PAGE.check(&args.html)?;
    let save = Save::named(&args.save)?;
    let inspection = save.inspect()?;
    let page = gather(audit::game_of(&inspection)?, (&save, &inspection), args)?;
    let html = page::render(&page).into_string();
    PAGE.write(&args.html, html.as_bytes())?;
    let mut result = json!({
        "html": args.html.to_string_lossy(), "bytes": html.len(), "tick": page.ticks[1],
        "ok": page.is_ok(), "verdict": page.headline(),
    });
    History::of(&page.audit.provenance, save.open().ok().as_ref(), None).add_json(&mut result);
    out.result(&result, || {
        format!("Wrote {:?}: {}", args.html, page.headline())
    })?;
    Ok(Verdict::Ok)
}

impl PageData {
    fn is_ok(&self) -> bool {
        self.verified.verdict == Verdict::Ok && self.audit.findings.is_empty()
    }

    fn headline(&self) -> String {
        let (verified, finding) = (&self.verified.json, self.audit.findings.first());
        let at = |tick: Tick| format!(" at tick {} ({tick})", tick.0);
        let when = verified["tick"]
            .as_u64()
            .map_or(String::new(), |it| at(Tick(it)));
        match (verified["cause"].as_str(), finding) {
            (Some("panic"), _) => format!("The rules panic{when}"),
            (Some("damaged_bytes"), _) => format!("The file is damaged{when}"),
            (Some("stale_snapshot"), _) => format!("A snapshot is stale{when}"),
            (Some("changed_start"), _) => {
                "The log starts from another state than the game does".to_owned()
            }
            (Some("drifted_generator"), _) => format!("The generator has drifted{when}"),
            (Some(_), _) => format!("The replay parts from the log{when}"),
            (None, Some(it)) => format!(
                "It replays exactly, but{}: {}",
                at(*it.ticks.start()),
                it.problem
            ),
            (None, None) => "It replays exactly, and every invariant holds".to_owned(),
        }
    }
}

fn gather(
    game: &'static AnyGame,
    (save, inspection): (&Save, &Inspection),
    args: &Args,
) -> Result<PageData> {
    let bar = output::progress("auditing", inspection.records());
    // If the save is too damaged to open, report on what a repair recovers.
    let (archive, audit) = match save.open() {
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(sunstone_store::Error::is_damage) =>
        {
            let recovery = game.repair(inspection, &mut |mark| bar.set_position(mark.records))?;
            (recovery.archive, recovery.audit)
        }
        other => (
            other?,
            game.audit(inspection, &mut |mark| bar.set_position(mark.records))?,
        ),
    };
    args.at.map(|it| archive.check_reaches(it)).transpose()?;
    let rules = if args.rules == RulesVersion::Latest {
        Rules::Latest
    } else {
        Rules::Recorded
    };
    let verified = verify::verify(save, (rules, None), &output::progress("verifying", 0))?;

    let camera = game
        .renderer
        .map(|_| Camera::new(&archive, &Look::default()))
        .transpose()?;
    let start = archive.origin().tick;
    let (mut index, landmarks) = Landmarks::read(game, archive)?;
    let archive = index.archive();
    let is_of_play = |it: &&sunstone_store::Finding| it.remedy == sunstone_store::Remedy::Report;
    let troubles = audit
        .findings
        .iter()
        .filter(is_of_play)
        .map(|it| *it.ticks.start());
    let trouble = troubles
        .chain(verified.json["tick"].as_u64().map(Tick))
        .min();
    let mut page = PageData {
        name: args
            .save
            .canonicalize()?
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        attached: super::bug_report(archive),
        facts: facts(archive, &audit.provenance),
        screenshot: archive.attachment(SCREENSHOT).map(<[u8]>::to_vec),
        ticks: [
            start,
            args.at
                .or(trouble)
                .unwrap_or(index.end().tick)
                .clamp(start, index.end().tick),
            index.end().tick,
        ],
        landmarks,
        verified,
        audit,
        frames: Vec::new(),
        floors: Vec::new(),
        records: VecDeque::new(),
    };
    if let Some(mut camera) = camera {
        page.add_frames(&mut *index, &mut camera)?;
        page.add_floors(&mut *index, &camera)?;
    }
    page.add_records(&mut *index)?;
    Ok(page)
}

fn facts(archive: &Archive, history: &Provenance) -> Vec<(&'static str, String)> {
    let (end, through) = (archive.end(), archive.through());
    let mut facts = vec![
        (
            "Game",
            format!(
                "{}, schema {}, rules {}",
                archive.game(),
                end.schema,
                end.rules
            ),
        ),
        ("Seed", archive.seed().to_string()),
        (
            "Played",
            format!("{through} ({} ticks), {} records", through.0, end.records),
        ),
        ("Head", end.head.to_string()),
    ];
    let lines = provenance::lines(history)
        .into_iter()
        .chain(history.grants.iter().map(|it| {
            format!(
                "GRANT at {}: {}",
                it.tick,
                provenance::describe_grant(&it.grant)
            )
        }));
    facts.extend(
        std::iter::once("History")
            .chain(std::iter::repeat(""))
            .zip(lines),
    );
    if let Some(Report {
        build,
        platform,
        page,
        display,
        ..
    }) = super::bug_report(archive)
    {
        let settings = [
            (display.fullscreen, "fullscreen"),
            (display.reduced_flicker, "reduced flicker"),
            (display.reduced_shake, "reduced shake"),
        ];
        let scale = if display.scale == 0 {
            "automatic".to_owned()
        } else {
            display.scale.to_string()
        };
        let on = settings
            .iter()
            .filter(|it| it.0)
            .map(|it| format!(", {}", it.1));
        let shown = format!(
            "{}, scale {scale}{}",
            display.backend,
            on.collect::<String>()
        );
        facts.extend([
            ("Build", build),
            ("Platform", platform),
            ("Display", shown),
            ("Screen", page),
        ]);
    }
    facts.push(("Checked by", games::program().build.to_owned()));
    facts
}

impl PageData {
    fn add_frames(&mut self, index: &mut dyn AnySeekIndex, camera: &mut Camera) -> Result<()> {
        let [start, shown, _] = self.ticks;
        let mut ticks = FRAMES_BEFORE
            .map(|it| Tick(shown.0.saturating_sub(it)).max(start))
            .to_vec();
        ticks.dedup();
        for tick in ticks {
            let (cursor, before) = (index.at(tick)?, shown.since(tick));
            let when = match before {
                0 => "The moment".to_owned(),
                _ => format!(
                    "{:.1} s before",
                    f64::from(before) / f64::from(Tick::PER_SECOND)
                ),
            };
            self.frames.push(Picture {
                caption: format!("{when}, tick {}", tick.0),
                png: camera.shoot(&*index.moment(cursor)?).to_png()?,
            });
        }
        Ok(())
    }

    /// Adds two pictures of the player's place: on arrival, and at the moment that is shown.
    fn add_floors(&mut self, index: &mut dyn AnySeekIndex, camera: &Camera) -> Result<()> {
        let [start, shown, _] = self.ticks;
        let is_arrival = |it: &&Landmark| it.sort == Sort::Place && it.tick <= shown;
        let arrived = self
            .landmarks
            .iter()
            .rfind(is_arrival)
            .map_or(start, |it| it.tick);
        let mut moment_at = |tick| index.at(tick).and_then(|cursor| index.moment(cursor));
        let (before, after) = (moment_at(arrived)?, moment_at(shown)?);
        let Some(place) = after.state().place(None) else {
            return Ok(());
        };
        for (when, tick, moment) in [("before", arrived, &before), ("after", shown, &after)] {
            if let Some(picture) =
                camera
                    .renderer
                    .draw_place(Subject::Moment(&**moment), &place, before.state())
            {
                self.floors.push(Picture {
                    caption: format!("{} {when}, at {tick} (tick {})", place.text(), tick.0),
                    png: picture.to_png()?,
                });
            }
        }
        Ok(())
    }

    fn add_records(&mut self, index: &mut dyn AnySeekIndex) -> Result<()> {
        let (cursor, mut records) = (index.at(self.ticks[1])?, Vec::new());
        index.back_from(cursor.records, &mut |seq, step| {
            let listed = step
                .records()
                .rev()
                .filter(|it| it.sort() != erased::Sort::Timer);
            records.extend(listed.map(|it| (step.tick(), seq + it.index as u64, it.json())));
            if records.len() < RECORDS_SHOWN {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        for (tick, seq, record) in records.into_iter().take(RECORDS_SHOWN) {
            self.records
                .push_front(with_tick_and_seq(tick, seq, record?));
        }
        Ok(())
    }
}
