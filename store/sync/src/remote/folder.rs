//! A plain folder as a remote. Each object is a file, and any other file is passed over.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
use sunstone_store::{Error, transfer};

use super::{Entry, Objects, RemoteError};
use crate::id::Id;
use crate::keys::Key;
use crate::local::{if_present, stamp};
use crate::push::LARGEST_OBJECT_BYTES;

pub struct Folder(pub PathBuf);

fn names(folder: &Path) -> io::Result<Vec<String>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotADirectory => None,
        other => if_present(other)?,
    };
    entries
        .into_iter()
        .flatten()
        .map(|it| Ok(it?.file_name().to_string_lossy().into_owned()))
        .collect()
}

impl Folder {
    fn attempt<T>(&self, work: impl FnOnce() -> io::Result<T>) -> Result<T> {
        let outcome = match self.0.join("saves").is_dir() {
            true => work(),
            false => Err(io::Error::other(
                "it is not there or has been emptied, as when its disk is not connected",
            )),
        };
        outcome.map_err(|error| {
            let message = format!("the folder {:?} cannot be used: {error}", self.0);
            let code = match error.kind() {
                ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "storage_full",
                ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => "forbidden",
                _ => return RemoteError::Unreachable(message).into(),
            };
            RemoteError::Refused {
                code: code.to_owned(),
                message,
                retry_after: None,
            }
            .into()
        })
    }

    fn path(&self, key: &Key) -> PathBuf {
        self.0.join(key.to_string())
    }
}

impl Objects for Folder {
    fn list(&self, save: Option<Id>) -> Result<Vec<Entry>> {
        self.attempt(|| {
            let mut entries = Vec::new();
            for save in save.map_or_else(
                || names(&self.0.join("saves")),
                |it| Ok(vec![it.to_string()]),
            )? {
                for folder in ["tips", "segments"].map(|it| format!("saves/{save}/{it}")) {
                    for key in names(&self.0.join(&folder))?
                        .iter()
                        .filter_map(|it| Key::parse(&format!("{folder}/{it}")))
                    {
                        let file =
                            if_present(fs::metadata(self.path(&key)))?.filter(|it| it.is_file());
                        entries.extend(file.map(|it| Entry {
                            key,
                            size: it.len(),
                            stamp: stamp(&it),
                        }));
                    }
                }
            }
            Ok(entries)
        })
    }

    fn get(&self, key: &Key) -> Result<Option<Vec<u8>>> {
        self.attempt(|| {
            let mut bytes = Vec::new();
            let file = if_present(File::open(self.path(key)))?;
            let read = file
                .map(|it| {
                    it.take(LARGEST_OBJECT_BYTES as u64 + 1)
                        .read_to_end(&mut bytes)
                })
                .transpose()?;
            Ok(read.map(|_| bytes))
        })
    }

    fn put(&self, key: &Key, bytes: &[u8]) -> Result<()> {
        self.attempt(
            || match transfer::write_file(&self.path(key), bytes, false) {
                Err(Error::AlreadyExists(_)) => Ok(()),
                Err(Error::Io { cause, .. }) => Err(cause),
                other => other.map_err(io::Error::other),
            },
        )
    }

    fn remove(&self, keys: &[Key]) -> Result<()> {
        self.attempt(|| {
            keys.iter()
                .try_for_each(|it| if_present(fs::remove_file(self.path(it))).map(drop))
        })
    }
}
