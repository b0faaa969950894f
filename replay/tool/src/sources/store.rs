//! A server's store, or the folder of a sync, as the tool reads it: objects by key, listed in order. Nothing is written.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use sunstone_sync::api::LARGEST_REPORT_BYTES;
use sunstone_sync::id::Id;
use sunstone_sync::keys::{LAYOUT, LAYOUT_KEY};

use super::Share;
#[cfg(feature = "s3")]
use super::s3::S3;

/// Whether `--instance-role` was given.
pub static TAKES_INSTANCE_ROLE: AtomicBool = AtomicBool::new(false);

#[derive(Clone, PartialEq, Serialize)]
pub struct Object {
    pub key: String,
    pub size: u64,
    /// Changes if the object is touched.
    pub stamp: u64,
}

pub type Listing = Box<dyn Iterator<Item = Result<Object>> + Send>;

enum Backend {
    Folder,
    #[cfg(feature = "s3")]
    S3(S3),
}

pub struct Store {
    /// A folder, or `s3://BUCKET/PREFIX`.
    root: PathBuf,
    backend: Backend,
    /// Otherwise it is the folder of a sync, which has one player's `saves/` at its top.
    pub is_a_servers: bool,
    pub has_layout: bool,
}

fn has_id_with(folder: &Path, inner: &str) -> bool {
    let is_it = |it: fs::DirEntry| {
        it.file_name()
            .to_str()
            .is_some_and(|name| name.parse::<Id>().is_ok())
            && it.path().join(inner).is_dir()
    };
    fs::read_dir(folder).is_ok_and(|entries| entries.flatten().take(100).any(is_it))
}

fn is_a_servers(folder: &Path) -> bool {
    folder.join(LAYOUT_KEY).is_file() || has_id_with(&folder.join("accounts"), "saves")
}

pub fn is_store(folder: &Path) -> bool {
    is_a_servers(folder) || has_id_with(&folder.join("saves"), "tips")
}

pub fn is_url(path: &Path) -> bool {
    path.to_str().is_some_and(|it| it.starts_with("s3://"))
}

/// Splits an argument into a store and the part of it that is meant, if it is in one.
pub fn locate(argument: &Path) -> Option<(PathBuf, String)> {
    if is_url(argument) {
        let url = argument.to_str()?.trim_end_matches('/');
        let starts_a_part = |at: &usize| {
            let mut names = url[at + 1..].split('/');
            matches!(names.next(), Some("accounts" | "reports"))
                && names.next().is_none_or(|it| it.parse::<Id>().is_ok())
        };
        let at = url
            .match_indices('/')
            .skip(2)
            .map(|it| it.0)
            .find(starts_a_part);
        return Some(at.map_or((url.into(), String::new()), |at| {
            (url[..at].into(), url[at + 1..].to_owned())
        }));
    }
    let within = |is_root: fn(&Path) -> bool| {
        argument.ancestors().take(5).find_map(|root| {
            let part = Vec::from_iter(
                argument
                    .strip_prefix(root)
                    .ok()?
                    .iter()
                    .map(|it| it.to_string_lossy()),
            )
            .join("/");
            let is_ours = matches!(
                part.split('/').next(),
                Some("" | "accounts" | "reports" | "saves")
            );
            (is_ours && is_root(&Path::new(".").join(root))).then(|| (root.to_owned(), part))
        })
    };
    within(is_a_servers).or_else(|| within(is_store))
}

/// On Unix it takes in the time of the last change, which no program can put back.
fn stamp(file: &Metadata) -> u64 {
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        (file.ino(), file.ctime(), file.ctime_nsec())
    };
    #[cfg(not(unix))]
    let changed = ();
    Id::of_value(&(
        changed,
        file.modified()
            .ok()
            .and_then(|it| it.duration_since(std::time::UNIX_EPOCH).ok()),
    ))
    .0
}

impl Store {
    /// Each is opened once, and kept for as long as the program runs.
    pub fn open(root: &Path) -> Result<&'static Self> {
        static OPEN: Mutex<BTreeMap<PathBuf, &Store>> = Mutex::new(BTreeMap::new());
        let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
        if !open.contains_key(root) {
            let store =
                Self::new(root).with_context(|| format!("cannot read the store {root:?}"))?;
            open.insert(root.to_owned(), Box::leak(Box::new(store)));
        }
        Ok(open[root])
    }

    fn new(root: &Path) -> Result<Self> {
        let backend = match root.to_str().and_then(|it| it.strip_prefix("s3://")) {
            #[cfg(feature = "s3")]
            Some(bucket) => Backend::S3(S3::open(bucket)?),
            #[cfg(not(feature = "s3"))]
            Some(_) => anyhow::bail!("this program was built without the feature `s3`"),
            None => Backend::Folder,
        };
        let is_a_servers = is_url(root) || is_a_servers(&Path::new(".").join(root));
        let mut store = Self {
            root: root.to_owned(),
            backend,
            is_a_servers,
            has_layout: false,
        };
        let layout = store.get(LAYOUT_KEY)?;
        let is_newer = layout.as_ref().is_some_and(|it| {
            String::from_utf8_lossy(it)
                .trim()
                .parse::<u32>()
                .is_ok_and(|it| it > 1)
        });
        ensure!(
            !is_newer,
            "a newer server has laid it out; use that build's tool"
        );
        store.has_layout = layout.is_some_and(|it| it == LAYOUT.as_bytes());
        ensure!(
            store.has_layout
                || !is_url(root)
                || store.list("accounts", None).next().transpose()?.is_some(),
            "no server has used it; give what the server has as --data"
        );
        Ok(store)
    }

    /// How an object or a folder of them is named to the user.
    pub fn name(&self, key: &str) -> PathBuf {
        match is_url(&self.root) {
            true => format!("{}/{key}", self.root.display()).into(),
            false => self.root.join(key),
        }
    }

    pub fn is_in_a_bucket(&self) -> bool {
        is_url(&self.root)
    }

    /// Returns `None` for one that is absent.
    pub fn get(&self, key: &str) -> Result<Option<Vec<u8>>> {
        match &self.backend {
            #[cfg(feature = "s3")]
            Backend::S3(bucket) => Ok(bucket.get_all(&[key])?.pop().flatten()),
            Backend::Folder => {
                let (path, mut bytes) = (self.name(key), Vec::new());
                match File::open(&path).and_then(|it| {
                    it.take(LARGEST_REPORT_BYTES as u64 + 1)
                        .read_to_end(&mut bytes)
                }) {
                    Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
                    other => other
                        .map(|_| Some(bytes))
                        .with_context(|| format!("could not read {path:?}")),
                }
            }
        }
    }

    /// As `get`, but one that is larger than any that a server takes is not read, and counts as empty.
    pub fn get_all(&self, objects: &[Object]) -> Result<Vec<Option<Vec<u8>>>> {
        let fits = |it: &&Object| it.size <= LARGEST_REPORT_BYTES as u64;
        let keys = Vec::from_iter(objects.iter().filter(fits).map(|it| it.key.as_str()));
        let mut read = match &self.backend {
            #[cfg(feature = "s3")]
            Backend::S3(bucket) => bucket.get_all(&keys)?,
            Backend::Folder => keys
                .iter()
                .map(|it| self.get(it))
                .collect::<Result<Vec<_>>>()?,
        }
        .into_iter();
        Ok(objects
            .iter()
            .map(|it| {
                if fits(&it) {
                    read.next().flatten()
                } else {
                    Some(Vec::new())
                }
            })
            .collect())
    }

    /// The folders at its top, and the objects that are in none.
    pub fn top(&self) -> Result<(Vec<String>, Vec<Object>)> {
        match &self.backend {
            #[cfg(feature = "s3")]
            Backend::S3(bucket) => bucket.top(),
            Backend::Folder => {
                let (mut folders, mut objects) = (Vec::new(), Vec::new());
                for entry in walkdir::WalkDir::new(Path::new(".").join(&self.root))
                    .min_depth(1)
                    .max_depth(1)
                    .sort_by_file_name()
                {
                    let (entry, key) = entry
                        .map(|it| (it.metadata(), it.file_name().to_string_lossy().into_owned()))?;
                    match entry? {
                        _ if self.name(&key).is_dir() => folders.push(key),
                        file => objects.push(Object {
                            key,
                            size: file.len(),
                            stamp: stamp(&file),
                        }),
                    }
                }
                Ok((folders, objects))
            }
        }
    }

    /// Lists all that is under a folder, or under those of its names that are in a share.
    pub fn list(&self, folder: &str, share: Option<Share>) -> Listing {
        match &self.backend {
            #[cfg(feature = "s3")]
            Backend::S3(bucket) => bucket.list(folder, share),
            Backend::Folder => list_folder(self.name(folder), folder.to_owned(), share),
        }
    }
}

fn list_folder(path: PathBuf, folder: String, share: Option<Share>) -> Listing {
    let is_shared = move |it: &walkdir::DirEntry| {
        it.depth() != 1
            || share.is_none_or(|share| share.has_name(&it.file_name().to_string_lossy()))
    };
    let entries = walkdir::WalkDir::new(&path)
        .follow_links(true)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_shared);
    Box::new(entries.filter_map(move |entry| {
        match entry.and_then(|it| {
            Ok((
                it.file_type()
                    .is_file()
                    .then(|| it.metadata())
                    .transpose()?,
                it,
            ))
        }) {
            // A server may be removing it.
            Err(error)
                if error
                    .io_error()
                    .is_some_and(|it| it.kind() == ErrorKind::NotFound)
                    && !error.path().is_some_and(Path::is_symlink) =>
            {
                None
            }
            Err(error) => Some(Err(anyhow::anyhow!("could not list the store: {error}"))),
            Ok((file, entry)) => {
                let (file, within) = (file?, entry.path().strip_prefix(&path).ok()?);
                let key = within.iter().fold(folder.clone(), |key, name| {
                    key + "/" + &name.to_string_lossy()
                });
                Some(Ok(Object {
                    key,
                    size: file.len(),
                    stamp: stamp(&file),
                }))
            }
        }
    }))
}
