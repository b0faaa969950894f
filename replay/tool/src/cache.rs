//! Results that are kept between runs, so that a rerun does only what is new. They hold for one build of the program, and
//! any of them may be deleted at any time.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sunstone_engine::Digest;

use crate::sources::Save;
use crate::{games, output};

/// Another build's results are removed once it has added none for this long.
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 3600);
const BUILD_PREFIX: &str = "build-";

#[derive(clap::Args)]
pub struct Flags {
    /// Where results are kept for the next run [default: the user's cache folder, for `triage` and for a store]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Do all of the work again, and keep none of it
    #[arg(long, conflicts_with = "cache")]
    no_cache: bool,
}

/// By default it keeps nothing.
#[derive(Default)]
pub struct Cache {
    folder: Option<PathBuf>,
    /// Otherwise only the results of a store's saves are kept.
    keeps_all: bool,
    has_warned: AtomicBool,
}

impl Flags {
    /// A cache that is used for saves on the disk only if it was named. `has_a_store` is whether there are any others.
    pub fn open_if_needed(&self, command: &str, has_a_store: bool) -> Result<Cache> {
        match has_a_store || self.cache.is_some() {
            true => self.open(command),
            false => Ok(Cache::default()),
        }
    }

    pub fn open(&self, command: &str) -> Result<Cache> {
        let usual =
            || directories::BaseDirs::new().map(|it| it.cache_dir().join(games::program().name));
        let root = self
            .cache
            .clone()
            .or_else(usual)
            .filter(|_| !self.no_cache)
            .map(|it| it.join(command));
        let folder = root
            .as_ref()
            .map(|it| {
                anyhow::Ok(it.join(format!("{BUILD_PREFIX}{:.16}", sunstone_qa::this_build()?)))
            })
            .transpose()?;
        for other in root.iter().flat_map(fs::read_dir).flatten().flatten() {
            let is_old = other
                .metadata()
                .and_then(|it| it.modified())
                .is_ok_and(|it| it.elapsed().is_ok_and(|it| it > KEPT_FOR));
            if is_old
                && other
                    .file_name()
                    .to_string_lossy()
                    .starts_with(BUILD_PREFIX)
                && Some(other.path()) != folder
            {
                _ = fs::remove_dir_all(other.path());
            }
        }
        Ok(Cache {
            folder,
            keeps_all: self.cache.is_some(),
            has_warned: AtomicBool::new(false),
        })
    }
}

/// Stands for a save as it is now: a bundle's bytes, or the names, sizes and times of a folder's files.
pub fn fingerprint(save: &Path) -> Result<Digest> {
    if !save.is_dir() {
        return Ok(sunstone_qa::hash_of_file(save)?);
    }
    let (mut files, mut folders) = (Vec::new(), vec![save.canonicalize()?]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(&folder).with_context(|| format!("could not list {folder:?}"))? {
            let (path, metadata) = entry.and_then(|it| Ok((it.path(), it.metadata()?)))?;
            match metadata.is_dir() {
                true => folders.push(path),
                false => files.push((
                    path.into_os_string().into_encoded_bytes(),
                    metadata.len(),
                    metadata
                        .modified()?
                        .duration_since(std::time::UNIX_EPOCH)
                        .ok(),
                )),
            }
        }
    }
    files.sort();
    Ok(Digest::of_value(&files))
}

impl Cache {
    /// Returns what `make` gave for a save that is as it was then, or else calls it. `options` stands for all else that the
    /// result depends on, and `is_lasting` says whether one may be kept, and used. Also returns whether it was kept from before.
    pub fn get_or_make<T: Serialize + DeserializeOwned>(
        &self,
        (save, options): (&Save, &str),
        make: impl FnOnce() -> Result<T>,
        is_lasting: impl Fn(&T) -> bool,
    ) -> Result<(T, bool)> {
        let is_used = self.folder.is_some() && (self.keeps_all || save.is_in_a_store());
        let Some(fingerprint) = is_used.then(|| save.fingerprint().ok()).flatten() else {
            return Ok((make()?, false));
        };
        let key = format!(
            "{:.32}",
            Digest::of_value(&(save.name.as_os_str().as_encoded_bytes(), &save.key, options))
        );
        if let Some((_, kept)) = self
            .get::<(Digest, T)>(&key)
            .filter(|it| it.0 == fingerprint && is_lasting(&it.1))
        {
            return Ok((kept, true));
        }
        let made = make()?;
        if is_lasting(&made) {
            self.put(&key, &(fingerprint, &made));
        }
        Ok((made, false))
    }

    /// One that cannot be read counts as absent.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.folder.as_ref()?.join(key)).ok()?).ok()
    }

    pub fn put(&self, key: &str, value: &impl Serialize) {
        let Some(folder) = &self.folder else { return };
        let write = || {
            fs::create_dir_all(folder)
                .and_then(|()| fs::write(folder.join(key), serde_json::to_vec(value)?))
        };
        if let Err(error) = write()
            && !self.has_warned.swap(true, Relaxed)
        {
            output::note(format_args!(
                "results cannot be kept in {folder:?}, so a rerun will do all again: {error}"
            ));
        }
    }
}
