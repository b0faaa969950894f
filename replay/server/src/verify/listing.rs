//! Verdicts in the bucket. Each lies beside its tip, and holds the last state that was verified.

use std::collections::BTreeMap;

use anyhow::Result;
use axum::body::Bytes;
use serde::{Deserialize, Serialize};
use sunstone_bucket::{Bucket, Stored};
use sunstone_store::Mark;
use sunstone_sync::api::{Finding, Verdict};
use sunstone_sync::id::Id;
use sunstone_sync::keys::{Key, Name, TipName};
use sunstone_sync::replica;

use crate::accounts;
use crate::service::Service;

pub fn stored_key(account: Id, key: &Key) -> String {
    format!("{}/{key}", accounts::folder(account))
}

#[derive(Clone, PartialEq)]
pub struct VerdictName {
    pub key: String,
    pub tip: TipName,
    pub build: Id,
    /// For a long log that is only part done: how many records are.
    pub progress: Option<u64>,
}

impl VerdictName {
    pub fn new(account: Id, save: Id, tip: TipName, build: Id, progress: Option<u64>) -> Self {
        let ending = progress.map_or("verdict".to_owned(), |it| it.to_string());
        Self {
            key: format!(
                "{}_{build}.{ending}",
                stored_key(
                    account,
                    &Key {
                        save,
                        name: Name::Tip(tip)
                    }
                )
            ),
            tip,
            build,
            progress,
        }
    }
}

/// It is a line of JSON, and then the checkpoint: the first block of the log as it would be trimmed there.
#[derive(Serialize, Deserialize)]
pub struct StoredVerdict {
    #[serde(flatten)]
    pub verdict: Verdict,
    /// How far the verdict reaches.
    pub end: Mark,
    #[serde(skip)]
    pub checkpoint: Vec<u8>,
}

impl StoredVerdict {
    pub fn encode(&self) -> Result<Bytes> {
        Ok([&serde_json::to_vec(self)?[..], b"\n", &self.checkpoint]
            .concat()
            .into())
    }

    /// One that is damaged counts as absent, and is removed so that it can be made again.
    pub async fn read(bucket: &Bucket, name: &VerdictName) -> Result<Option<Self>> {
        let Some(bytes) = bucket.get(&name.key).await? else {
            return Ok(None);
        };
        let mut parts = bytes.splitn(2, |&it| it == b'\n');
        let Some(stored) = parts.next().and_then(|it| serde_json::from_slice(it).ok()) else {
            return bucket.remove([name.key.clone()]).await.map(|()| None);
        };
        Ok(Some(Self {
            checkpoint: parts.next().unwrap_or_default().to_vec(),
            ..stored
        }))
    }
}

#[derive(Clone, Default)]
pub struct SaveListing {
    pub names: Vec<Name>,
    pub verdicts: Vec<VerdictName>,
}

impl SaveListing {
    pub fn heads(&self) -> Vec<TipName> {
        replica::heads(self.names.iter().filter_map(|name| match name {
            Name::Tip(tip) => Some(tip),
            Name::Segment(_) => None,
        }))
    }

    pub fn verdict(&self, head: &TipName, build: Id) -> Option<&VerdictName> {
        self.verdicts
            .iter()
            .find(|it| (it.tip, it.build, it.progress) == (*head, build, None))
    }
}

/// Some of one account's objects, by save.
#[derive(Clone)]
pub struct Listing(pub BTreeMap<Id, SaveListing>);

impl Listing {
    pub fn of(stored: &[Stored]) -> Self {
        let mut saves = BTreeMap::<_, SaveListing>::new();
        for Stored { key: whole, .. } in stored {
            let within = whole.splitn(3, '/').last().unwrap_or_default();
            let (text, ending) = within.split_once('_').unwrap_or((within, ""));
            match (Key::parse(text), ending.split_once('.')) {
                (Some(key), None) => saves.entry(key.save).or_default().names.push(key.name),
                (
                    Some(Key {
                        save,
                        name: Name::Tip(tip),
                    }),
                    Some((build, ending)),
                ) => {
                    let name = |build| VerdictName {
                        key: whole.clone(),
                        tip,
                        build,
                        progress: ending.parse().ok(),
                    };
                    saves
                        .entry(save)
                        .or_default()
                        .verdicts
                        .extend(build.parse().map(name));
                }
                _ => {}
            }
        }
        Self(saves)
    }

    pub async fn of_account(service: &Service, account: Id) -> Result<Self> {
        Ok(Self::of(
            &service
                .bucket
                .list(&(accounts::folder(account) + "/saves"))
                .await?,
        ))
    }

    pub fn queue_unverified(&self, service: &Service, account: Id) {
        for (&save, listing) in &self.0 {
            if listing
                .heads()
                .iter()
                .any(|it| listing.verdict(it, service.build).is_none())
            {
                service.queue.add(account, save);
            }
        }
    }

    pub async fn verdicts(&self, service: &Service) -> Result<Vec<Verdict>> {
        let mut verdicts = Vec::new();
        for (&save, listing) in &self.0 {
            for head in listing.heads() {
                let stored = match listing.verdict(&head, service.build) {
                    Some(name) => StoredVerdict::read(&service.bucket, name).await?,
                    None => None,
                };
                verdicts.push(
                    stored.map_or_else(|| blank(save, &head, Finding::Pending), |it| it.verdict),
                );
            }
        }
        Ok(verdicts)
    }
}

pub fn blank(save: Id, tip: &TipName, verdict: Finding) -> Verdict {
    Verdict {
        save,
        tip: tip.to_string(),
        records: tip.records,
        verdict,
        tick: None,
        seq: None,
        problem: None,
        base: false,
    }
}
