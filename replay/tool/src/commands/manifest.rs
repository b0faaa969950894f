//! A manifest: a line of JSON that says what it is, and then one for each save, with its head.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sunstone_engine::{Digest, Tick, read_text};
use sunstone_signing::{Purpose, Signer, Trusted};
use sunstone_store::Archive;

use super::keys;
use crate::sources::{Save, Share};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Header {
    sunstone_manifest: u32,
    /// By the clock of the machine that made it.
    pub made_at: String,
    pub share: Option<Share>,
}

impl Header {
    pub fn now(share: Option<Share>) -> Self {
        Self {
            sunstone_manifest: FORMAT,
            made_at: humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string(),
            share,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub save: String,
    pub key: String,
    pub game: String,
    pub seed: String,
    pub records: u64,
    pub ticks: Tick,
    pub head: Digest,
    /// The hash of the state that the log starts from, which its head does not cover.
    pub start: Digest,
}

impl Entry {
    pub fn of(save: &Save, log: &Archive) -> Self {
        Self {
            save: save.name.to_string_lossy().into_owned(),
            key: save.key.clone(),
            game: log.game().to_owned(),
            seed: log.seed().to_string(),
            records: log.end().records,
            ticks: log.through(),
            head: log.end().head,
            start: log.start_hash(),
        }
    }
}

pub struct Manifest {
    pub header: Header,
    pub entries: Vec<Entry>,
    /// Who has signed it, in words.
    pub signed: String,
}

/// Unlike a file that people edit, a manifest counts only byte for byte.
fn signer(path: &Path, bytes: &[u8], trusted: Option<&Trusted>) -> Result<String> {
    let beside = keys::signature_of(path);
    let signature = File::open(&beside)
        .and_then(read_text)
        .with_context(|| format!("its signature {beside:?} cannot be read"))?;
    let signer = Signer::of(bytes, &signature, Purpose::Attestation)?;
    let key = signer.fingerprint();
    Ok(match trusted {
        Some(all) => format!(
            "{}, who is trusted",
            all.name_of(&signer).with_context(|| format!(
                "it is signed by {key}, which is not among the trusted keys"
            ))?
        ),
        None => format!("{key}, which was NOT CHECKED against any --trusted keys"),
    })
}

impl Manifest {
    /// Fails unless its signature is good, and is by one of the trusted keys if there are any.
    pub fn read(path: &Path, trusted: Option<&Trusted>) -> Result<Self> {
        let read = || {
            let bytes = std::fs::read(path)?;
            let mut lines = bytes.split(|&it| it == b'\n').filter(|it| !it.is_empty());
            let header: Header = lines
                .next()
                .and_then(|it| serde_json::from_slice(it).ok())
                .context("it does not start as one that `attest` has made")?;
            ensure!(
                header.sunstone_manifest <= FORMAT,
                "it is of format {}, which needs a newer build",
                header.sunstone_manifest
            );
            let signed = signer(path, &bytes, trusted)?;
            Ok(Self {
                header,
                signed,
                entries: lines
                    .map(serde_json::from_slice)
                    .collect::<Result<_, _>>()?,
            })
        };
        read().with_context(|| format!("the manifest {path:?} cannot be relied on"))
    }
}
