//! The keys that are trusted: an `allowed_signers` file as `ssh-keygen` reads one, or public keys a line each.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ssh_key::PublicKey;
use sunstone_engine::{Digest, read_text};

use crate::Signer;

struct Entry {
    name: String,
    key: PublicKey,
    /// A name that ends in `*` stands for all that start so.
    namespaces: Option<Vec<String>>,
}

pub struct Trusted {
    entries: Vec<Entry>,
    /// Changes whenever the list does.
    pub hash: Digest,
}

fn parse_line(line: &str) -> Result<Entry> {
    let starts = [0]
        .into_iter()
        .chain(line.match_indices([' ', '\t']).map(|it| it.0 + 1));
    let key_at = |at: usize| {
        Some((
            line[..at].trim(),
            PublicKey::from_openssh(&Vec::from_iter(line[at..].split_whitespace()).join(" "))
                .ok()?,
        ))
    };
    let (before, key) = starts
        .into_iter()
        .find_map(key_at)
        .context("it has no public key")?;
    // To pass over one of these would trust a key further than the file does.
    for option in ["cert-authority", "valid-after", "valid-before"] {
        ensure!(
            !before.to_ascii_lowercase().contains(option),
            "the option {option} is not supported"
        );
    }
    let (name, namespaces) = before.split_at(
        before
            .to_ascii_lowercase()
            .find("namespaces=")
            .unwrap_or(before.len()),
    );
    ensure!(
        !namespaces.contains('!'),
        "a namespace cannot be excluded with !"
    );
    let name = [name.trim().trim_matches('"'), key.comment()]
        .into_iter()
        .find(|it| !it.is_empty());
    Ok(Entry {
        name: name.unwrap_or("a trusted key").to_owned(),
        namespaces: namespaces.split_once('=').map(|it| {
            it.1.trim_matches('"')
                .split(',')
                .map(str::to_owned)
                .collect()
        }),
        key,
    })
}

impl Trusted {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || Self::parse(&File::open(path).and_then(read_text)?);
        read().with_context(|| format!("the trusted keys {path:?}"))
    }

    pub fn parse(text: &str) -> Result<Self> {
        ensure!(
            !text.contains("PRIVATE KEY-----"),
            "it is a private key; give the public one, whose name ends in .pub"
        );
        let lines = text
            .lines()
            .map(str::trim)
            .zip(1..)
            .filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
        let entries =
            lines.map(|(line, number)| parse_line(line).with_context(|| format!("line {number}")));
        Ok(Self {
            entries: entries.collect::<Result<_>>()?,
            hash: Digest::of(&[text.as_bytes()]),
        })
    }

    /// Returns whose the key is, if it is trusted for what it has signed.
    pub fn name_of(&self, signer: &Signer) -> Option<&str> {
        let namespace = signer.purpose.namespace();
        let matches = |pattern: &String| {
            pattern
                .strip_suffix('*')
                .map_or(pattern == namespace, |it| namespace.starts_with(it))
        };
        let is_it = |it: &&Entry| {
            *it.key.key_data() == signer.key
                && it
                    .namespaces
                    .as_ref()
                    .is_none_or(|all| all.iter().any(matches))
        };
        self.entries.iter().find(is_it).map(|it| it.name.as_str())
    }
}
