//! `report`: gathers all that a ticket needs about a save, for one offline page.

mod page;

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use sunstone::qa::Inspect;
use sunstone::qa::landmarks::{Landmark, Landmarks, Sort};
use sunstone::qa::readable::words;
use sunstone::qa::report::{Report, SCREENSHOT};
use sunstone_core::{Record, State, Tick, View};
use sunstone_store::{Archive, Audit, Inspection, Provenance, Reel, Rules};

use super::frame::{Camera, Look};
use super::{RulesVersion, audit, batch, provenance, verify};
use crate::games::for_game;
use crate::output::{self, Output, PAGE, Verdict};
use crate::records::dated;

/// How long before the moment each frame is, in ticks.
const FRAMES_BEFORE: [u64; 6] = [600, 300, 120, 60, 20, 0];
const RECORDS_SHOWN: usize = 40;

#[derive(clap::Args)]
#[command(
    after_help = "The page is made whatever the verdict is, and the exit status is then 0.

Example: sunstone-replay report sunstone-report-1.sunlog --html report.html"
)]
pub struct Args {
    /// A save folder or a .sunlog bundle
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
struct Dossier {
    /// Without its folders, which may have someone's name in them.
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
    let inspection = Inspection::open(&args.save)?;
    let dossier = for_game!(audit::game_of(&inspection), gather(&inspection, args))?;
    let page = page::render(&dossier).into_string();
    PAGE.write(&args.html, page.as_bytes())?;
    let mut result = json!({
        "html": args.html.to_string_lossy(), "bytes": page.len(), "tick": dossier.ticks[1],
        "ok": dossier.is_well(), "verdict": dossier.headline(),
    });
    provenance::add_json(&mut result, &dossier.audit.provenance);
    out.result(&result, || {
        format!("Wrote {:?}: {}", args.html, dossier.headline())
    })?;
    Ok(Verdict::Well)
}

impl Dossier {
    fn is_well(&self) -> bool {
        self.verified.verdict == Verdict::Well && self.audit.findings.is_empty()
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

fn gather<G: Inspect>(inspection: &Inspection, args: &Args) -> Result<Dossier> {
    let bar = output::progress("auditing", inspection.records());
    // What is left of a damaged save is worth a page too.
    let (archive, audit) = match Archive::open(&args.save) {
        Err(error) if error.is_damage() => {
            let recovery = inspection.repair::<G>(|mark| bar.set_position(mark.records))?;
            (recovery.archive, recovery.audit)
        }
        other => (
            other?,
            inspection.audit::<G>(|mark| bar.set_position(mark.records))?,
        ),
    };
    args.at.map(|it| archive.check_reaches(it)).transpose()?;
    let rules = if args.rules == RulesVersion::Latest {
        Rules::Latest
    } else {
        Rules::Recorded
    };
    let verified = verify::verify(&args.save, rules, &output::progress("verifying", 0))?;

    let (mut camera, start) = (
        Camera::<G>::new(&archive, &Look::default()),
        archive.origin().tick,
    );
    let mut landmarks = Landmarks::starting(archive.replay::<G>()?.genesis_state(), start);
    let mut reel = Reel::<G>::new(archive, |entry, state| {
        landmarks.note(&entry.step, state);
        ControlFlow::Continue(())
    })?;
    let archive = reel.archive();
    (archive.bookmarks().iter())
        .for_each(|it| landmarks.add(it.tick, Sort::Bookmark, it.label.clone()));
    (archive.crash().iter()).for_each(|it| landmarks.add(it.tick, Sort::Crash, it.problem.clone()));
    let is_of_play = |it: &&sunstone_store::Finding| it.remedy == sunstone_store::Remedy::Report;
    let troubles = audit
        .findings
        .iter()
        .filter(is_of_play)
        .map(|it| *it.ticks.start());
    let trouble = troubles
        .chain(verified.json["tick"].as_u64().map(Tick))
        .min();
    let mut dossier = Dossier {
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
                .unwrap_or(reel.end().tick)
                .clamp(start, reel.end().tick),
            reel.end().tick,
        ],
        landmarks: landmarks.in_order(),
        verified,
        audit,
        frames: Vec::new(),
        floors: Vec::new(),
        records: VecDeque::new(),
    };
    dossier.add_frames(&mut reel, &mut camera)?;
    dossier.add_floors(&mut reel, &camera)?;
    dossier.add_records(&mut reel)?;
    Ok(dossier)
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
    let lines = provenance::lines(history).into_iter();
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
    facts.push(("Checked by", sunstone::qa::report::build()));
    facts
}

impl Dossier {
    fn add_frames<G: Inspect>(&mut self, reel: &mut Reel<G>, camera: &mut Camera<G>) -> Result<()> {
        let [start, shown, _] = self.ticks;
        let mut ticks = FRAMES_BEFORE
            .map(|it| Tick(shown.0.saturating_sub(it)).max(start))
            .to_vec();
        ticks.dedup();
        for tick in ticks {
            let (cursor, before) = (reel.at(tick)?, shown.since(tick));
            let when = match before {
                0 => "The moment".to_owned(),
                _ => format!(
                    "{:.1} s before",
                    f64::from(before) / f64::from(Tick::PER_SECOND)
                ),
            };
            self.frames.push(Picture {
                caption: format!("{when}, tick {}", tick.0),
                png: camera.shoot(&reel.moment(cursor)?).to_png()?,
            });
        }
        Ok(())
    }

    /// The place that the moment is in, as the player found it and as it is then.
    fn add_floors<G: Inspect>(&mut self, reel: &mut Reel<G>, camera: &Camera<G>) -> Result<()> {
        let [start, shown, _] = self.ticks;
        let is_arrival = |it: &&Landmark| it.sort == Sort::Place && it.tick <= shown;
        let arrived = self
            .landmarks
            .iter()
            .rfind(is_arrival)
            .map_or(start, |it| it.tick);
        let mut state_at = |tick| {
            let cursor = reel.at(tick)?;
            Ok::<State<G>, anyhow::Error>(reel.moment(cursor)?.state)
        };
        let (before, after) = (state_at(arrived)?, state_at(shown)?);
        let Some(place) = G::place(after.live(), None) else {
            return Ok(());
        };
        for (when, tick, state) in [("before", arrived, &before), ("after", shown, &after)] {
            self.floors.push(Picture {
                caption: format!("{} {when}, at {tick} (tick {})", words(&place), tick.0),
                png: G::picture(View::new(state, &camera.cache, tick), &place, &before).to_png()?,
            });
        }
        Ok(())
    }

    fn add_records<G: Inspect>(&mut self, reel: &mut Reel<G>) -> Result<()> {
        let (cursor, mut records) = (reel.at(self.ticks[1])?, Vec::new());
        reel.back_from(cursor.records, |entry| {
            let all: Vec<_> = entry.step.records().zip(entry.seq..).collect();
            let listed = all
                .into_iter()
                .rev()
                .filter(|it| !matches!(it.0, Record::Timer(_)));
            records.extend(listed.map(|(record, seq)| (entry.step.tick, seq, record)));
            if records.len() < RECORDS_SHOWN {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        for (tick, seq, record) in records.iter().take(RECORDS_SHOWN) {
            self.records.push_front(dated(*tick, *seq, record)?);
        }
        Ok(())
    }
}
