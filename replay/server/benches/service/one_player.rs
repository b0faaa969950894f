//! What sync costs one player.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use anyhow::{Result, ensure};
use sunstone_engine::Tick;
use sunstone_mine::Mine;
use sunstone_store::Archive;
use sunstone_sync::{Credentials, Outcome, Remote};

use crate::rig::{HOUR, PUSH_SECONDS, Rig, Server, all_well, play_and_push};

/// Returns an address that leads to the server, and the count of bytes that go up and down through it.
fn counting_proxy(server: &Server) -> Result<(String, Arc<[AtomicUsize; 2]>)> {
    let (listener, target) = (
        TcpListener::bind("127.0.0.1:0")?,
        server.url.replace("http://", ""),
    );
    let (url, counts) = (
        format!("http://{}", listener.local_addr()?),
        Arc::<[AtomicUsize; 2]>::default(),
    );
    let shared = Arc::clone(&counts);
    std::thread::spawn(move || {
        for client in listener.incoming() {
            let ends = [client?, TcpStream::connect(&target)?];
            for way in 0..2 {
                let (mut from, mut to, counts) = (
                    ends[way].try_clone()?,
                    ends[1 - way].try_clone()?,
                    Arc::clone(&shared),
                );
                to.set_nodelay(true)?;
                std::thread::spawn(move || {
                    let mut bytes = vec![0; 1 << 16];
                    while let Ok(count @ 1..) = from.read(&mut bytes) {
                        counts[way].fetch_add(count, Relaxed);
                        to.write_all(&bytes[..count])?;
                    }
                    to.shutdown(Shutdown::Write)
                });
            }
        }
        std::io::Result::Ok(())
    });
    Ok((url, counts))
}

pub fn sent(rig: &Rig) -> Result<()> {
    for hour in [1, 100] {
        let server = rig.server("")?;
        let ((url, counts), (saves, save)) = (counting_proxy(&server)?, rig.device());
        let remote = Remote::server(&Credentials::link(&url, None)?.0)?;
        rig.log
            .until(Tick((hour - 1) * HOUR))?
            .replay::<Mine>()?
            .save_as(&save)?;
        all_well(saves.sync(&remote))?;
        server.wait_for_verdicts()?;
        counts.iter().for_each(|it| it.store(0, Relaxed));
        let before = server.metric("sunstone_requests_total")?;
        let times = play_and_push(&saves, &remote, &save, HOUR)?;
        let [up, down] = [0, 1].map(|it| counts[it].load(Relaxed) / 1_000);
        let (requests, slowest) = (
            server.metric("sunstone_requests_total")? - before - 1.0,
            times.iter().max().map_or(0.0, |it| it.as_secs_f64()),
        );
        println!(
            "Hour {hour}: {up} KB sent and {down} KB received, headers included, in {} pushes and {requests} requests",
            times.len()
        );
        println!(
            "  The slowest push took {slowest:.2} s, so at most {:.1} s of play were only on the disk",
            f64::from(PUSH_SECONDS) + 0.5 + slowest
        );
        let account = remote.objects().list(None)?;
        println!(
            "  The server then has {} objects of {} KB",
            account.len(),
            account.iter().map(|it| it.size).sum::<u64>() / 1_000
        );
    }
    Ok(())
}

pub fn idle(rig: &Rig) -> Result<()> {
    let (server, (saves, save), log) = (rig.server("")?, rig.device(), rig.log.until(Tick(HOUR))?);
    let remote = Remote::server(&Credentials::link(&server.url, None)?.0)?;
    (0..200).try_for_each(|it| {
        log.replay::<Mine>()?
            .save_as(save.with_file_name(it.to_string()))
    })?;
    let started = Instant::now();
    all_well(saves.sync(&remote))?;
    let first = started.elapsed();
    server.wait_for_verdicts()?;
    let (before, started) = (server.metric("sunstone_requests_total")?, Instant::now());
    let report = all_well(saves.sync(&remote))?;
    let (time, requests) = (
        started.elapsed(),
        server.metric("sunstone_requests_total")? - before - 1.0,
    );
    ensure!(
        report
            .saves
            .iter()
            .filter(|it| it.outcome == Outcome::UpToDate)
            .count()
            == 200,
        "there was something to do"
    );
    println!(
        "200 saves with nothing to do: {requests} request, in {time:.0?}, which is {:.3} times their first push",
        time.div_duration_f64(first)
    );
    Ok(())
}

pub fn restore(rig: &Rig) -> Result<()> {
    let (server, (saves, save), bundle) = (rig.server("")?, rig.device(), rig.new_folder());
    let remote = Remote::server(&Credentials::link(&server.url, None)?.0)?;
    rig.log.replay::<Mine>()?.save_as(&save)?;
    rig.log.export(&bundle)?;
    all_well(saves.sync(&remote))?;
    server.wait_for_verdicts()?;
    let mut pairs = Vec::new();
    for _ in 0..5 {
        let ((saves, save), started) = (rig.device(), Instant::now());
        all_well(saves.sync(&remote))?;
        let (restoring, started) = (started.elapsed(), Instant::now());
        Archive::open(&bundle)?
            .replay::<Mine>()?
            .import(rig.new_folder())?;
        pairs.push((restoring.div_duration_f64(started.elapsed()), restoring));
        ensure!(
            Archive::open(save)?.end() == rig.log.end(),
            "it was not restored"
        );
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    println!(
        "Restoring 100 hours: {:.1?}, which is {:.2} times an import (the median of 5)",
        pairs[2].1, pairs[2].0
    );
    Ok(())
}
