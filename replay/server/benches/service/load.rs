//! What many players cost the server. They send real pushes, which are recorded first from all through a game's first day.

use std::fs;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use object_store::aws::AmazonS3Builder;
use object_store::local::LocalFileSystem;
use object_store::prefix::PrefixStore;
use object_store::{ObjectStore, PutMode};
use sunstone_engine::Tick;
use sunstone_mine::Mine;
use sunstone_sync::id::Id;
use sunstone_sync::keys::{Key, Name};
use sunstone_sync::{Credentials, Entry, Objects, Remote};

use crate::rig::{HOUR, PUSH_SECONDS, Rig, Server, play_and_push};

const PLAYERS: usize = 2_000;
const ROUNDS: usize = 6;
const THREADS: usize = 16;

type Object = (Key, Vec<u8>);
/// Each push is a tip, after any segment that it needs.
type Pushes = Vec<Vec<Object>>;

struct Recorder(Remote, Arc<Mutex<Vec<Object>>>);

impl Objects for Recorder {
    fn list(&self, save: Option<Id>) -> Result<Vec<Entry>> {
        self.0.objects().list(save)
    }

    fn get(&self, key: &Key) -> Result<Option<Vec<u8>>> {
        self.0.objects().get(key)
    }

    fn put(&self, key: &Key, bytes: &[u8]) -> Result<()> {
        self.1
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push((*key, bytes.to_vec()));
        self.0.objects().put(key, bytes)
    }

    fn remove(&self, keys: &[Key]) -> Result<()> {
        self.0.objects().remove(keys)
    }
}

/// Ten minutes of play from each of 24 hours. Each starts at a base, so that the server need not first replay all that came before.
fn record(rig: &Rig) -> Result<Vec<Pushes>> {
    let of_hour = |hour| {
        let ((saves, save), folder, sent) = (rig.device(), rig.new_folder(), Arc::default());
        let start = Tick(hour * HOUR + HOUR / 2);
        rig.log
            .until(start)?
            .replay::<Mine>()?
            .trim(start)?
            .replay::<Mine>()?
            .save_as(&save)?;
        play_and_push(
            &saves,
            &Remote::new(
                Id(1),
                Recorder(Remote::new_folder(folder, &save)?, Arc::clone(&sent)),
            ),
            &save,
            HOUR / 6,
        )?;
        let sent = sent.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(sent
            .split_inclusive(|it| matches!(it.0.name, Name::Tip(_)))
            .map(<[_]>::to_vec)
            .collect())
    };
    (0..24).map(of_hour).collect()
}

/// Does `count` pieces of work on several threads, and returns the time that it took.
fn share(count: usize, work: impl Fn(usize) -> Result<()> + Sync) -> Result<Duration> {
    let (next, started) = (AtomicUsize::new(0), Instant::now());
    let take = || {
        std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
            .take_while(|&it| it < count)
            .try_for_each(&work)
    };
    std::thread::scope(|scope| {
        let threads = Vec::from_iter((0..THREADS).map(|_| scope.spawn(take)));
        threads
            .into_iter()
            .try_for_each(|it| it.join().ok().context("a thread panicked")?)
    })?;
    Ok(started.elapsed())
}

/// Makes accounts, each with the first push of one of the games.
fn players(server: &Server, games: &[Pushes], count: usize) -> Result<Vec<Credentials>> {
    let accounts: Vec<_> = (0..count)
        .map(|_| Ok(Credentials::link(&server.url, None)?.0))
        .collect::<Result<_>>()?;
    share(count, |it| {
        send(&Remote::server(&accounts[it])?, &games[it % games.len()][0])
    })?;
    server.wait_for_verdicts().map(|()| accounts)
}

fn send(remote: &Remote, push: &[Object]) -> Result<()> {
    push.iter()
        .try_for_each(|(key, bytes)| remote.objects().put(key, bytes))
}

fn plain_store(data: &str) -> Result<Box<dyn ObjectStore>> {
    _ = rustls_provider().install_default();
    Ok(
        match data.strip_prefix("s3://").and_then(|it| it.split_once('/')) {
            Some((bucket, prefix)) => Box::new(PrefixStore::new(
                AmazonS3Builder::from_env()
                    .with_allow_http(true)
                    .with_bucket_name(bucket)
                    .build()?,
                prefix,
            )),
            None => Box::new(LocalFileSystem::new_with_prefix(data)?.with_fsync(true)),
        },
    )
}

#[allow(deprecated, reason = "it is the server's own")]
fn rustls_provider() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

pub fn pushes(rig: &Rig) -> Result<()> {
    let (games, runtime, count) = (record(rig)?, tokio::runtime::Runtime::new()?, 240);
    let push = |index: usize| {
        (
            index % count,
            &games[index % count % games.len()][1 + index / count],
        )
    };
    let total = count * (games.iter().map(Vec::len).min().unwrap_or(1) - 1);
    for (arguments, words) in [
        ("--verifiers 0", "with the replaying left to another server"),
        ("", "while it replays them on the same cores"),
    ] {
        let server = rig.server(arguments)?;
        let remotes: Vec<_> = players(&server, &games, count)?
            .iter()
            .map(Remote::server)
            .collect::<Result<_>>()?;
        let store = plain_store(&server.data)?;
        let plain = share(total, |index| {
            let (player, objects) = push(index);
            objects.iter().try_for_each(|(key, bytes)| {
                let path = format!("plain/{player}/{key}").into();
                Ok(runtime
                    .block_on(store.put_opts(&path, bytes.clone().into(), PutMode::Create.into()))
                    .map(drop)?)
            })
        })?;
        let pushed = share(total, |index| send(&remotes[push(index).0], push(index).1))?;
        let [plain, pushed] = [plain, pushed].map(|it| total as f64 / it.as_secs_f64());
        println!(
            "Pushes {words}: {pushed:.0} a second, which is {:.2} times the {plain:.0} plain puts",
            pushed / plain
        );
    }
    Ok(())
}

/// The peak megabytes and the CPU seconds of the server and its workers, by Linux's count.
fn usage(server: &Server) -> Result<(f64, f64)> {
    let (id, mut totals) = (server.process.id().to_string(), (0.0, 0.0));
    for process in fs::read_dir("/proc")?.flatten().map(|it| it.path()) {
        let [stat, status] =
            ["stat", "status"].map(|it| fs::read_to_string(process.join(it)).unwrap_or_default());
        let fields: Vec<_> = stat
            .rsplit(") ")
            .next()
            .unwrap_or_default()
            .split(' ')
            .collect();
        if process.ends_with(&id) || fields.get(1) == Some(&id.as_str()) {
            let peak = status.lines().find_map(|it| {
                it.strip_prefix("VmHWM:")?
                    .trim_end_matches("kB")
                    .trim()
                    .parse::<f64>()
                    .ok()
            });
            totals.0 += peak.unwrap_or_default() * 1.024e-3;
            totals.1 += (fields[11].parse::<f64>()? + fields[12].parse::<f64>()?) / 100.0;
        }
    }
    Ok(totals)
}

pub fn crowd(rig: &Rig) -> Result<()> {
    let (games, server) = (record(rig)?, rig.server("")?);
    let accounts = players(&server, &games, PLAYERS)?;
    let bounds = [
        "0.1", "0.3", "1.0", "3.0", "10.0", "30.0", "60.0", "300.0", "+Inf",
    ];
    let delays = || {
        bounds
            .iter()
            .map(|it| {
                server.metric(&format!(
                    "sunstone_verdict_delay_seconds_bucket{{le=\"{it}\"}}"
                ))
            })
            .collect::<Result<Vec<_>>>()
    };
    let (before, cpu_before, started) = (delays()?, usage(&server)?.1, Instant::now());
    let time = share(PLAYERS * ROUNDS, |index| {
        let due = Duration::from_secs(PUSH_SECONDS.into()).mul_f64(index as f64 / PLAYERS as f64);
        std::thread::sleep(due.saturating_sub(started.elapsed()));
        // Each push is a new connection, as it is after half a minute.
        send(
            &Remote::server(&accounts[index % PLAYERS])?,
            &games[index % PLAYERS % games.len()][1 + index / PLAYERS],
        )
    })?;
    server.wait_for_verdicts()?;
    let ((megabytes, cpu), counts) = (
        usage(&server)?,
        Vec::from_iter(
            delays()?
                .iter()
                .zip(before)
                .map(|(now, before)| now - before),
        ),
    );
    let within = |share: f64| {
        bounds[counts
            .iter()
            .position(|&it| it >= share * counts[bounds.len() - 1])
            .unwrap_or(0)]
    };
    for account in &accounts {
        let verdicts = sunstone_sync::Server::new(account)?.verdicts()?;
        ensure!(
            !verdicts.is_empty() && verdicts.iter().all(|it| it.verdict.name() == "verified"),
            "{verdicts:?}"
        );
    }
    println!(
        "{PLAYERS} players made {} pushes in {time:.0?}, and all are verified",
        PLAYERS * ROUNDS
    );
    println!(
        "  Half of the verdicts came within {} s, and all within {} s",
        within(0.5),
        within(1.0)
    );
    println!(
        "  The server and its workers took {megabytes:.0} MB, and {:.1} ms of CPU for each push",
        (cpu - cpu_before) * 1e3 / (PLAYERS * ROUNDS) as f64
    );
    Ok(())
}
