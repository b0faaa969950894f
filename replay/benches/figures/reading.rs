//! Resuming, seeking, folding and verifying.

use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use sunstone_engine::Tick;
use sunstone_mine::Mine;
use sunstone_store::{Archive, Rules, SeekIndex, Session};

use crate::timing::{Times, report, timed};
use crate::workloads::{HOURS, Playing, SEED, Workloads};

fn real_time(log: &Archive, seconds: f64) -> String {
    format!(
        "{:.0}× real time",
        log.through().0 as f64 / f64::from(Tick::PER_SECOND) / seconds
    )
}

pub fn resume(workloads: &Workloads) -> Result<()> {
    let mut shortest = None;
    for hours in HOURS {
        let median = Times::of(15, |_| Ok(Session::<Mine>::open(workloads.save(hours))?))?.median();
        let ratio = median / *shortest.get_or_insert(median);
        report(
            format!("{hours} h"),
            format!("{:.1} ms, {ratio:.2}× the first", median * 1e3),
        );
    }
    Ok(())
}

/// Times opening a save and reading its last state, as `info` and the list of saves do. That folds the journal's tail, which
/// fills and is sealed several times an hour, so it is timed after each minute of an hour's more play.
pub fn read(workloads: &Workloads) -> Result<()> {
    let mut shortest = None;
    for hours in HOURS {
        let folder = workloads.branch(hours, "read")?;
        let sum_up = || {
            let log = Archive::open(&folder)?;
            let replay = log.replay::<Mine>()?;
            Ok((replay.moment(log.through())?, replay.provenance()?))
        };
        let (mut played, mut closed) = (Vec::new(), Vec::new());
        for _ in 0..60 {
            let mut playing = Playing::new(Session::open(&folder)?);
            playing.play(60 * Tick::PER_SECOND)?;
            playing.session.flush()?;
            played.push(Times::of(5, |_| sum_up())?.median());
            playing.session.close()?;
            closed.push(Times::of(5, |_| sum_up())?.median());
        }
        let medians = [closed, played].map(|it| Times::new(it).median());
        let firsts = *shortest.get_or_insert(medians);
        for ((what, median), first) in ["closed", "being played"].iter().zip(medians).zip(firsts) {
            report(
                format!("{hours} h, {what}"),
                format!("{:.1} ms, {:.2}× the first", median * 1e3, median / first),
            );
        }
    }
    Ok(())
}

pub fn seek(workloads: &Workloads) -> Result<()> {
    let (log, opening) = timed(|| Archive::open(workloads.save(100)))?;
    let through = u32::try_from(log.through().0)?;
    let anywhere = |run: usize| Tick(SEED.dice("seek", &[run as u64]).below(through).into());
    let replay = log.replay::<Mine>()?;
    let times = Times::of(1000, |run| Ok(replay.moment(anywhere(run))?))?;
    report(
        format!(
            "100 h by its snapshots, after {:.0} ms to open it",
            opening * 1e3
        ),
        times,
    );

    let (mut index, opening) = timed(|| {
        SeekIndex::<Mine>::new(Archive::open(workloads.bundle(100))?, |_, _| {
            ControlFlow::Continue(())
        })
    })?;
    let times = Times::of(1000, |run| {
        let cursor = index.at(anywhere(run))?;
        Ok(index.moment(cursor)?)
    })?;
    report(
        format!("100 h in the viewer, after {opening:.1} s to read it"),
        times,
    );
    Ok(())
}

pub fn fold(workloads: &Workloads) -> Result<()> {
    // A bundle has no snapshots, so all of it is folded.
    let log = Archive::open(workloads.bundle(100))?;
    let times = Times::of(3, |_| Ok(log.replay::<Mine>()?.state_at(log.through())?))?;
    report("100 h", real_time(&log, times.median()));
    Ok(())
}

pub fn verify(workloads: &Workloads) -> Result<()> {
    let run = |log: &Archive, threads| {
        let (divergence, seconds) = timed(|| {
            log.replay::<Mine>()?
                .verify_on(threads, Rules::Recorded, |_| {})
        })?;
        ensure!(divergence.is_none(), "the workload does not verify");
        Ok(seconds)
    };
    let (save, bundle) = (
        Archive::open(workloads.save(100))?,
        Archive::open(workloads.bundle(100))?,
    );
    let alone = run(&save, 1)?;
    report("100 h on one core", real_time(&save, alone));
    for (what, log) in [
        ("on two, split at a snapshot", &save),
        ("on two, as a bundle, split by folding", &bundle),
    ] {
        let seconds = run(log, 2)?;
        report(
            what,
            format!(
                "{}, {:.2}× one core",
                real_time(log, seconds),
                alone / seconds
            ),
        );
    }
    Ok(())
}
