//! What every request shares, and how much each account stores.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::http::StatusCode;
use sunstone_bucket::Bucket;
use sunstone_plugin::erased::Games;
use sunstone_signing::Trusted;
use sunstone_sync::id::Id;

use crate::accounts;
use crate::console::Marks;
use crate::findings::Remembered;
use crate::limits::{LimitOptions, Limits};
use crate::metrics::Metrics;
use crate::refusal::{Answer, Refusal};
use crate::verify::Queue;
use crate::worker::{Budget, Pool};

/// Another server may be taking the same account's pushes, so what it stores is counted again after this long.
const COUNT_LASTS: Duration = Duration::from_secs(600);
/// An object counts as at least this, which bounds a listing.
const LEAST_OBJECT_BYTES: u64 = 2_000;
/// A full account may still delete saves.
const ROOM_FOR_MARKERS_BYTES: u64 = 1_000_000;

pub struct Service {
    /// The program's name.
    pub name: &'static str,
    pub bucket: Bucket,
    /// The keys that may sign a grant, if the operator has listed any.
    pub trusted: Option<Trusted>,
    pub limits: Limits,
    pub metrics: Metrics,
    pub queue: Queue,
    /// Stands for this build's games and their versions. A verdict holds only for the build that gave it.
    pub build: Id,
    /// Stands for the program's own bytes, since whether it has a fault can change with no new version.
    pub program: Id,
    pub findings: Remembered,
    pub marks: Marks,
    /// The process that draws reports for the console.
    pub viewer: Pool,
    used: Mutex<HashMap<Id, (u64, Instant)>>,
}

impl Service {
    pub fn new(
        (bucket, trusted): (Bucket, Option<Trusted>),
        (limits, budget): (LimitOptions, Budget),
        (name, games): (&'static str, &Games),
    ) -> anyhow::Result<Self> {
        let metrics = Metrics::new();
        Ok(Self {
            name,
            bucket,
            trusted,
            program: Id::short(&sunstone_qa::this_build()?),
            findings: Remembered::default(),
            marks: Marks::default(),
            viewer: Pool::new(1, budget),
            limits: Limits::new(limits),
            queue: Queue::new(metrics.saves_to_verify.clone()),
            metrics,
            build: Id::of_value(&Vec::from_iter(
                games.iter().map(|it| (it.name(), it.schema(), it.rules())),
            )),
            used: Mutex::default(),
        })
    }

    fn used(&self) -> MutexGuard<'_, HashMap<Id, (u64, Instant)>> {
        self.used.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn forget_count(&self, account: Id) {
        self.used().remove(&account);
    }

    pub fn forget_old_counts(&self) {
        self.used().retain(|_, it| it.1.elapsed() < COUNT_LASTS);
    }

    pub async fn count_bytes(&self, account: Id) -> anyhow::Result<u64> {
        let mut bytes = 0;
        for folder in [
            accounts::folder(account) + "/saves",
            accounts::reports(account),
        ] {
            bytes += self
                .bucket
                .list(&folder)
                .await?
                .iter()
                .map(|it| it.size.max(LEAST_OBJECT_BYTES))
                .sum::<u64>();
        }
        self.used().insert(account, (bytes, Instant::now()));
        Ok(bytes)
    }

    /// Stores an object that an account has sent, if there is room for it. Returns whether it is new.
    pub async fn store(
        &self,
        account: Id,
        key: &str,
        bytes: Bytes,
        is_a_marker: bool,
    ) -> Answer<bool> {
        if self
            .used()
            .get(&account)
            .is_none_or(|it| it.1.elapsed() >= COUNT_LASTS)
        {
            self.count_bytes(account).await?;
        }
        let (size, limit) = (bytes.len() as u64, self.limits.account_bytes());
        let (cost, room) = (
            size.max(LEAST_OBJECT_BYTES),
            limit
                + if is_a_marker {
                    ROOM_FOR_MARKERS_BYTES
                } else {
                    0
                },
        );
        // It is counted first, so that many requests at once cannot all fit.
        let reserve = |(used, _): &mut (u64, Instant)| {
            (*used + cost <= room).then(|| *used += cost).is_some()
        };
        if !self.used().get_mut(&account).is_none_or(reserve) {
            let message = format!("this account's {} MB are used up", limit / 1_000_000);
            return Err(Refusal::new(
                StatusCode::INSUFFICIENT_STORAGE,
                "storage_full",
                message,
            ));
        }
        let created = self.bucket.create(key, bytes).await;
        match created {
            Ok(true) => _ = self.metrics.stored_bytes.inc_by(size),
            _ => {
                _ = self
                    .used()
                    .entry(account)
                    .and_modify(|it| it.0 = it.0.saturating_sub(cost))
            }
        }
        Ok(created?)
    }
}
