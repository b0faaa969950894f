//! Write and scan speeds, compared with raw files and SQLite.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use rusqlite::Connection;
use sunstone_engine::{Cause, Step};
use sunstone_mine::systems::input::Input;
use sunstone_mine::{Event, Mine};
use sunstone_store::{Archive, Recording, Session};

use crate::timing::{Times, report, timed};
use crate::workloads::{Playing, Workloads};

const ROUNDS: usize = 15;
const COMMITS: usize = 200;
/// About what half a second of play takes in the journal.
const COMMIT: [u8; 160] = [7; 160];

fn sqlite(path: &Path) -> Result<Connection> {
    let database = Connection::open(path)?;
    database.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
         CREATE TABLE IF NOT EXISTS log (seq INTEGER PRIMARY KEY, tick INTEGER, bytes BLOB)",
    )?;
    Ok(database)
}

const INSERT: &str = "INSERT INTO log (tick, bytes) VALUES (?, ?)";

/// Measures commits a second. The targets alternate in rounds, since a disk's speed drifts.
pub fn commits(workloads: &Workloads) -> Result<()> {
    let folder = workloads.scratch.path();
    let mut files = [
        File::create(folder.join("raw-1"))?,
        File::create(folder.join("raw-2"))?,
    ];
    let database = sqlite(&folder.join("commits.sqlite"))?;
    let open = |hours| {
        anyhow::Ok(Playing::new(Session::open(
            workloads.branch(hours, "commits")?,
        )?))
    };
    let (mut saves, mut seconds) = ([open(1)?, open(100)?], [const { Vec::new() }; 4]);
    for _ in 0..ROUNDS {
        let mut round = [0.0; 4];
        for _ in 0..COMMITS {
            round[0] += timed(|| {
                files
                    .iter_mut()
                    .try_for_each(|it| it.write_all(&COMMIT).and_then(|()| it.sync_data()))
            })?
            .1;
        }
        for _ in 0..COMMITS {
            round[1] += timed(|| database.prepare_cached(INSERT)?.execute((0, COMMIT)))?.1;
        }
        for (playing, total) in saves.iter_mut().zip(&mut round[2..]) {
            for _ in 0..COMMITS {
                playing.play(30)?;
                *total += timed(|| playing.session.flush())?.1;
            }
        }
        seconds
            .iter_mut()
            .zip(round)
            .for_each(|(all, one)| all.push(one));
    }
    let rates = seconds.map(|it| COMMITS as f64 / Times::new(it).median());
    for (what, rate) in [
        "raw appends with fdatasync to two files",
        "SQLite (WAL, FULL)",
        "a 1 h save",
        "a 100 h save",
    ]
    .iter()
    .zip(rates)
    {
        report(
            what,
            format!("{rate:.0} a second, {:.2}× raw", rate / rates[0]),
        );
    }
    Ok(())
}

/// A name, and the work of one round.
type Peer<'a> = (&'a str, &'a dyn Fn(usize) -> Result<()>);

/// Measures appending and scanning ten hours. The peers alternate here too.
pub fn bulk(workloads: &Workloads) -> Result<()> {
    let log = Archive::open(workloads.bundle(10))?;
    let (replay, folder) = (log.replay::<Mine>()?, workloads.scratch.path());
    let steps: Vec<Step<Mine>> = replay
        .steps()
        .map(|it| it.map(|entry| entry.step))
        .collect::<Result<_, _>>()?;
    let events: usize = steps.iter().map(|it| it.events.len()).sum();
    let record = || {
        let mut recording = Recording::new(log.seed(), &replay.genesis_state().editions()[0])?;
        steps.iter().try_for_each(|step| recording.push(step))?;
        recording.finish(log.through())
    };
    let named = |name: &str, run: usize| folder.join(format!("{name}-{run}"));
    let compare = |doing: &str, peers: &[Peer<'_>]| {
        let mut seconds = vec![Vec::new(); peers.len()];
        for run in 0..ROUNDS {
            for ((_, work), all) in peers.iter().zip(&mut seconds) {
                all.push(timed(|| work(run))?.1);
            }
        }
        let medians = Vec::from_iter(seconds.into_iter().map(|it| Times::new(it).median()));
        for ((what, _), median) in peers.iter().zip(&medians) {
            let (rate, ratio) = (log.end().records as f64 / median / 1e6, medians[0] / median);
            report(
                format!("{doing}: {what}"),
                format!("{rate:.2} M records a second, {ratio:.2}× SQLite's rows"),
            );
        }
        anyhow::Ok(())
    };

    let rows = |run| append_rows(&named("rows", run), &steps);
    let blocks = |run| {
        let mut bundle = Vec::new();
        record()?.write_bundle(&mut bundle)?;
        let mut database = sqlite(&named("blocks", run))?;
        let all = database.transaction()?;
        bundle
            .chunks(32 << 10)
            .try_for_each(|it| all.prepare_cached(INSERT)?.execute((0, it)).map(drop))?;
        Ok(all.commit()?)
    };
    let bundle = |run| Ok(record()?.export(named("bundle", run))?);
    let save = |run| Ok(record()?.replay::<Mine>()?.save_as(named("save", run))?);
    compare(
        "append",
        &[
            ("SQLite, a row each", &rows),
            ("SQLite, given the same blocks", &blocks),
            ("a bundle", &bundle),
            ("a save, with both copies and snapshots", &save),
        ],
    )?;

    let scan = |log: Archive| {
        let count = log
            .replay::<Mine>()?
            .steps()
            .map(|it| it.map(|entry| entry.step.events.len()))
            .sum::<Result<usize, _>>()?;
        ensure!(count == events, "a scan lost events");
        Ok(())
    };
    let rows = |_| scan_rows(&named("rows", 0), events);
    let blocks = |_| {
        let database = sqlite(&named("blocks", 0))?;
        let mut query = database.prepare("SELECT bytes FROM log ORDER BY seq")?;
        let blobs: Vec<Vec<u8>> = query
            .query_map((), |row| row.get(0))?
            .collect::<Result<_, _>>()?;
        scan(Archive::from_bundle(blobs.concat())?)
    };
    let save = |_| scan(Archive::open(named("save", 0))?);
    compare(
        "scan",
        &[
            ("SQLite, a row each", &rows),
            ("SQLite, given the same blocks", &blocks),
            ("a save", &save),
        ],
    )
}

/// A row is a byte for its kind, and then the same encoding that a record has.
fn append_rows(path: &Path, steps: &[Step<Mine>]) -> Result<()> {
    let mut database = sqlite(path)?;
    let all = database.transaction()?;
    let (mut insert, mut buffer) = (all.prepare(INSERT)?, vec![0; 1 << 16]);
    for step in steps {
        let tick = i64::try_from(step.tick.0)?;
        let cause = match &step.cause {
            Cause::Input(input) => postcard::to_slice(&(0u8, input), &mut buffer)?,
            Cause::Timer(timer) => postcard::to_slice(&(1u8, timer), &mut buffer)?,
            _ => continue,
        };
        insert.execute((tick, &*cause))?;
        for event in &step.events {
            insert.execute((tick, &*postcard::to_slice(&(2u8, event), &mut buffer)?))?;
        }
    }
    drop(insert);
    Ok(all.commit()?)
}

fn scan_rows(path: &Path, events: usize) -> Result<()> {
    let database = sqlite(path)?;
    let mut query = database.prepare("SELECT tick, bytes FROM log ORDER BY seq")?;
    let (mut rows, mut count) = (query.query(())?, 0);
    while let Some(row) = rows.next()? {
        std::hint::black_box(row.get::<_, i64>(0)?);
        match row.get_ref(1)?.as_blob()? {
            [0, input @ ..] => _ = std::hint::black_box(postcard::from_bytes::<Input>(input)?),
            [1, timer @ ..] => {
                _ = std::hint::black_box(postcard::from_bytes::<sunstone_mine::Timer>(timer)?)
            }
            bytes => {
                std::hint::black_box(postcard::from_bytes::<Event>(&bytes[1..])?);
                count += 1;
            }
        }
    }
    ensure!(count == events, "a scan lost events");
    Ok(())
}
