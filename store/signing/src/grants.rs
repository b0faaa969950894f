//! A grant as a file, and the checks on one: its signature, its key, and whether it is for a save.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::{Value, json};
use sunstone_engine::{Gift, Grant, read_text};
use sunstone_store::{Archive, Error};

use crate::{Purpose, Signer, Trusted};

/// The file's first field, which is the version of its format.
const MARKER: &str = "sunstone_grant";
const FORMAT: u64 = 1;
const LARGEST_FILE_BYTES: u64 = 32 << 10;
const MOST_ITEMS: usize = 50;

const ARMOUR: [&str; 2] = [
    "-----BEGIN SSH SIGNATURE-----",
    "-----END SSH SIGNATURE-----",
];
const ARMOUR_WIDTH: usize = 70;

fn check_limits(grant: &Grant) -> Result<()> {
    ensure!(
        grant.id.len() == 16
            && grant
                .id
                .bytes()
                .all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'f')),
        "its id is not 16 hex digits"
    );
    let texts = [
        ("reason", &grant.reason, 500),
        ("maker's name", &grant.by, 100),
        ("ticket", &grant.ticket, 100),
        ("game", &grant.game, 100),
    ];
    for (what, text, most) in texts
        .into_iter()
        .chain(grant.gift.items.keys().map(|it| ("item's name", it, 100)))
    {
        ensure!(
            text.chars().count() <= most,
            "a grant's {what} is limited to {most} characters"
        );
    }
    ensure!(
        grant.gift.items.len() <= MOST_ITEMS,
        "a grant is limited to {MOST_ITEMS} kinds of item"
    );
    Ok(())
}

#[cfg(feature = "sign")]
pub fn sign(mut grant: Grant, key: &crate::SigningKey) -> Result<Grant> {
    check_limits(&grant)?;
    let armoured = key.sign(&grant.signed_bytes(), Purpose::Grant)?;
    grant.signature = armoured.lines().filter(|it| !ARMOUR.contains(it)).collect();
    Ok(grant)
}

/// Fails if the grant has been altered.
pub fn signer(grant: &Grant) -> Result<Signer> {
    let lines = grant
        .signature
        .as_bytes()
        .chunks(ARMOUR_WIDTH)
        .map(String::from_utf8_lossy);
    let armoured = format!(
        "{}\n{}\n{}",
        ARMOUR[0],
        Vec::from_iter(lines).join("\n"),
        ARMOUR[1]
    );
    Signer::of(&grant.signed_bytes(), &armoured, Purpose::Grant)
}

pub fn to_json(grant: &Grant) -> Value {
    let mut file = json!({ MARKER: FORMAT });
    if let (Some(file), Value::Object(fields)) = (file.as_object_mut(), json!(grant)) {
        file.extend(fields);
    }
    file
}

/// Its signature is not checked yet.
pub fn from_json(mut file: Value) -> Result<Arc<Grant>> {
    let format = file
        .as_object_mut()
        .and_then(|it| it.remove(MARKER)?.as_u64())
        .context("it is not a grant")?;
    ensure!(
        format <= FORMAT,
        "it is a grant of format {format}, which needs a newer build"
    );
    let grant = serde_json::from_value(file).context("it is not a whole grant")?;
    check_limits(&grant).map(|()| Arc::new(grant))
}

pub fn parse(text: &str) -> Result<Arc<Grant>> {
    from_json(serde_json::from_str(text).context("it is not a grant, or is cut short")?)
}

pub fn read(path: &Path) -> Result<Arc<Grant>> {
    let read = || {
        let file = File::open(path)?;
        ensure!(
            file.metadata()?.len() <= LARGEST_FILE_BYTES,
            "it is not a grant, which has at most {LARGEST_FILE_BYTES} bytes"
        );
        parse(&read_text(file)?)
    };
    read().with_context(|| format!("{:?}", path.file_name().unwrap_or(path.as_os_str())))
}

/// Whether a file starts as a grant does, or is named as one. A browser or a mail program may have changed its name.
pub fn looks_like_grant(path: &Path) -> bool {
    let start = || File::open(path).and_then(|it| read_text(it.take(LARGEST_FILE_BYTES)));
    path.is_file()
        && (path
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("grant"))
            || start().is_ok_and(|it| it.trim_start().starts_with('{') && it.contains(MARKER)))
}

pub fn is_for(grant: &Grant, log: &Archive) -> Result<bool, Error> {
    Ok(grant.game == log.game() && log.has_had_head(grant.records, &grant.head)?)
}

/// Such as "40 silver and the way home".
pub fn describe(gift: &Gift) -> String {
    let items = gift
        .items
        .iter()
        .map(|(name, count)| format!("{count} {name}"));
    let mut parts: Vec<_> = items
        .chain(gift.brings_home.then(|| "the way home".to_owned()))
        .collect();
    let last = parts.pop().unwrap_or_else(|| "nothing".to_owned());
    if parts.is_empty() {
        last
    } else {
        format!("{} and {last}", parts.join(", "))
    }
}

/// How far a grant can be believed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    Trusted,
    /// Its signature is good, and no list of keys was given.
    NotChecked,
    UnknownKey,
    Altered,
    OtherSave,
}

pub struct Checked {
    pub check: Check,
    /// The key's fingerprint if the signature is good, and its owner if it is trusted.
    pub key: Option<String>,
    pub signer: Option<String>,
}

impl Checked {
    pub fn of(grant: &Grant, is_for_this_save: bool, trusted: Option<&Trusted>) -> Self {
        let signer = signer(grant).ok();
        let name = trusted
            .zip(signer.as_ref())
            .and_then(|(all, it)| all.name_of(it));
        let check = match (&signer, trusted, name) {
            (None, ..) => Check::Altered,
            _ if !is_for_this_save => Check::OtherSave,
            (_, None, _) => Check::NotChecked,
            (.., None) => Check::UnknownKey,
            _ => Check::Trusted,
        };
        Self {
            check,
            signer: name.map(str::to_owned),
            key: signer.map(|it| it.fingerprint()),
        }
    }

    pub fn is_bad(&self) -> bool {
        !matches!(self.check, Check::Trusted | Check::NotChecked)
    }

    pub fn describe(&self) -> String {
        let (key, signer) = (
            self.key.as_deref().unwrap_or_default(),
            self.signer.as_deref().unwrap_or_default(),
        );
        match self.check {
            Check::Trusted => format!("signed by {signer}, who is trusted"),
            Check::NotChecked => {
                format!("signed by {key}, which was NOT CHECKED against any --trusted keys")
            }
            Check::UnknownKey => format!("signed by {key}, an UNKNOWN KEY that is not trusted"),
            Check::Altered => "ALTERED: it does not match its signature".to_owned(),
            Check::OtherSave => "made for ANOTHER SAVE".to_owned(),
        }
    }
}
