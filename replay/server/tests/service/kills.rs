//! Two servers on one bucket are killed in the middle of pushes, and so is the bucket.

use std::sync::mpsc;
use std::time::Duration;

use anyhow::Result;
use sunstone_engine::Seed;
use sunstone_sync::api::Finding;
use sunstone_sync::id::Id;
use sunstone_sync::keys::Key;
use sunstone_sync::{Entry, Objects, Remote};

use crate::device::{Device, LARGE, write_page};
use crate::servers::{Minio, Server, verdicts};

/// Says when a put begins.
struct Announced(Remote, mpsc::Sender<()>);

impl Objects for Announced {
    fn list(&self, save: Option<Id>) -> Result<Vec<Entry>> {
        self.0.objects().list(save)
    }

    fn get(&self, key: &Key) -> Result<Option<Vec<u8>>> {
        self.0.objects().get(key)
    }

    fn put(&self, key: &Key, bytes: &[u8]) -> Result<()> {
        _ = self.1.send(());
        self.0.objects().put(key, bytes)
    }

    fn remove(&self, keys: &[Key]) -> Result<()> {
        self.0.objects().remove(keys)
    }
}

#[test]
#[ignore = "needs a bucket"]
fn nothing_that_was_acknowledged_is_lost() {
    let (mut minio, mut dice) = (Minio::new(), Seed(1).dice("kills", &[]));
    let (data, (wanted, bucket_every)) = (
        minio.data("kills"),
        if crate::is_in_full() {
            (200, 20)
        } else {
            (8, 8)
        },
    );
    let mut servers = [(); 2].map(|()| Server::on(&data, ""));
    let ((credentials, _), device, witness) =
        (servers[0].new_account(), Device::new(), Device::new());
    let remote_at =
        |server: &Server| Remote::server(&credentials.clone().at(&server.url).unwrap()).unwrap();
    let (mut session, path) = (device.open("home"), device.path("home"));
    let (mut written, mut acknowledged, mut cut_off, mut rounds, mut bucket_kills) =
        (0, 0, 0, 0, 0);
    // It follows how long a put takes, so that kills fall on both sides of the answer.
    let mut microseconds = 8_000;
    while cut_off < wanted || bucket_kills == 0 {
        rounds += 1;
        let (victim, kills_bucket) = (dice.below(2) as usize, rounds % bucket_every == 0);
        write_page(&mut session, [9, LARGE][dice.below(2) as usize]);
        session.flush().unwrap();
        written += 1;
        let (began, has_begun) = mpsc::channel();
        let remote = Remote::new(
            credentials.account().unwrap(),
            Announced(remote_at(&servers[victim]), began),
        );
        let is_acknowledged = std::thread::scope(|scope| {
            let (saves, path) = (&device.saves, &path);
            let push = scope.spawn(move || {
                saves
                    .push(&remote, path)
                    .is_ok_and(|it| it.failures.is_empty())
            });
            has_begun.recv().unwrap();
            std::thread::sleep(Duration::from_micros(dice.below(microseconds).into()));
            match kills_bucket {
                true => minio.kill(),
                false => servers[victim].process.0.kill().unwrap(),
            }
            push.join().unwrap()
        });
        microseconds = (if is_acknowledged {
            microseconds * 4 / 5
        } else {
            microseconds * 8 / 7
        })
        .clamp(500, 200_000);
        acknowledged = if is_acknowledged {
            written
        } else {
            acknowledged
        };
        if kills_bucket {
            assert_eq!(servers[victim].ask("GET /health", "", b"").status, 503);
            minio.start();
            bucket_kills += 1;
        } else {
            cut_off += usize::from(!is_acknowledged);
            servers[victim] = Server::on(&data, "");
        }
        // The witness only pulls, so it has nothing that the bucket did not keep.
        let pulled = witness
            .saves
            .sync(&remote_at(&servers[1 - victim]))
            .unwrap();
        assert!(pulled.failures.is_empty(), "round {rounds}: {pulled:?}");
        // A first push that was cut off between its segment and its tip is rightly still awaited.
        if acknowledged > 0 {
            assert!(pulled.waiting.is_empty(), "round {rounds}: {pulled:?}");
            assert!(
                witness.pages("home").len() >= acknowledged,
                "round {rounds}"
            );
        }
    }
    session.close().unwrap();
    device.sync(&remote_at(&servers[0]));
    let fresh = Device::new();
    fresh.sync(&remote_at(&servers[1]));
    assert_eq!(
        (fresh.pages("home").len(), fresh.folders().len()),
        (written, 1)
    );
    assert!(
        verdicts(&credentials.at(&servers[0].url).unwrap())
            .iter()
            .all(|it| it.verdict == Finding::Verified)
    );
    println!(
        "{} kills of a server in all, {cut_off} of them before the answer, and {bucket_kills} of the bucket",
        rounds - bucket_kills
    );
}
