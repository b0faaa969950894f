//! The tuning file, which is watched and written in the background, and the draft that keeps unsaved edits.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use sunstone_app::client::job::Job;
use sunstone_app::replace_file::replace_file;
use sunstone_app::toml_text::TomlText;
use sunstone_engine::{Digest, parse_toml, read_text};
use sunstone_mine::content::tuning::Tuning;

use crate::document::Edits;
use crate::points;

pub const WATCH_INTERVAL: Duration = Duration::from_millis(500);
/// One more than `read_text` takes.
const MOST_BYTES: u64 = (4 << 20) + 1;
const NEW_FILE: &str =
    "# Changes to the mine's balance. `sunstone-replay tuning --defaults` prints every key.\n\n";

/// Reads a tuning whose values may contradict each other, since that is what the editor is there to mend.
fn parse(bytes: &[u8]) -> Result<Tuning> {
    Ok(parse_toml(&read_text(bytes)?, Tuning::DEFAULT_TEXT)?)
}

/// Returns `None` if there is no file.
fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        other => ensure!(other?.is_file(), "it is not a plain file"),
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}

/// `bytes` must be TOML.
fn with_edits(bytes: &[u8], edits: &Edits) -> Result<Vec<u8>> {
    let mut text = TomlText::parse(&read_text(bytes)?)?;
    for (key, points) in edits {
        text.set(
            &key.split('.').collect::<Vec<_>>(),
            &points::to_toml(points).parse()?,
        )?;
    }
    Ok(text.into_bytes(bytes))
}

fn read_draft(path: &Path) -> Result<Edits> {
    let bytes = read(path)?.unwrap_or_default();
    let (tuning, entries) = (
        parse(&bytes)?,
        TomlText::parse(&read_text(&*bytes)?)?.entries(),
    );
    let keys = entries.iter().map(|it| it.path.join("."));
    Ok(keys
        .filter_map(|key| Some((key.clone(), tuning.curve(&key)?.points())))
        .collect())
}

/// What the background work needs, and hands back.
#[derive(Clone)]
struct Disk {
    path: PathBuf,
    draft: PathBuf,
    /// The file's bytes when it was last there.
    last_seen: Option<Vec<u8>>,
    is_there: bool,
    drafted: Edits,
}

/// What was found and done in one visit to the disk.
#[derive(Default)]
pub struct News {
    /// Something else has changed the file: its values, or why they cannot be had.
    pub changed: Option<Result<Tuning>>,
    pub saved: Option<Result<(Tuning, Edits)>>,
    pub draft_failure: Option<anyhow::Error>,
}

impl Disk {
    fn visit(&mut self, mut edits: Edits, saves: bool) -> News {
        let mut news = News::default();
        let found = read(&self.path);
        let was_there = std::mem::replace(&mut self.is_there, matches!(found, Ok(Some(_))));
        match &found {
            Ok(Some(bytes)) if !was_there || Some(bytes) != self.last_seen.as_ref() => {
                news.changed = Some(parse(bytes));
                self.last_seen = Some(bytes.clone());
            }
            Ok(None) if was_there => {
                news.changed = Some(Err(anyhow::anyhow!("it is gone. Saving writes it again")))
            }
            Err(error) if was_there => news.changed = Some(Err(anyhow::anyhow!("{error:#}"))),
            _ => {}
        }
        if saves {
            news.saved = Some(
                found
                    .and_then(|_| self.save(&edits))
                    .map(|it| (it, std::mem::take(&mut edits))),
            );
        }
        news.draft_failure = self.write_draft(edits).err();
        news
    }

    fn save(&mut self, edits: &Edits) -> Result<Tuning> {
        let before = self.last_seen.as_deref().unwrap_or(NEW_FILE.as_bytes());
        let unedited = parse(before)?;
        if edits.is_empty() && self.is_there {
            return Ok(unedited);
        }
        let after = with_edits(before, edits)?;
        let tuning = parse(&after)?;
        replace_file(&self.path, &after)?;
        (self.last_seen, self.is_there) = (Some(after), true);
        Ok(tuning)
    }

    fn write_draft(&mut self, edits: Edits) -> Result<()> {
        if edits != self.drafted {
            let heading = format!("# Unsaved changes to {:?}\n", self.path);
            match edits.is_empty() {
                true => fs::remove_file(&self.draft).or_else(|it| {
                    if it.kind() == ErrorKind::NotFound {
                        Ok(())
                    } else {
                        Err(it)
                    }
                }),
                false => replace_file(&self.draft, with_edits(heading.as_bytes(), &edits)?),
            }
            .with_context(|| format!("could not write {}", self.draft.display()))?;
            self.drafted = edits;
        }
        Ok(())
    }
}

pub struct TuningFile {
    disk: Disk,
    /// One editor at a time has a file's draft.
    _lock: File,
    visit: Option<Job<(Disk, News)>>,
    next_visit: Instant,
    wants_to_save: bool,
}

impl TuningFile {
    /// Returns it with its values, and the edits that were left unsaved last time.
    pub fn open(path: &Path, data: &Path) -> Result<(Self, Tuning, Edits)> {
        let about = || format!("the tuning file {path:?}");
        let last_seen = read(path).with_context(about)?;
        let tuning = parse(last_seen.as_deref().unwrap_or_default()).with_context(about)?;
        let whole = full_path(path).with_context(about)?;
        let draft = data.join(format!(
            "drafts/{:.16}.toml",
            Digest::of(&[whole.as_os_str().as_encoded_bytes()])
        ));
        let lock = fs::create_dir_all(data.join("drafts"))
            .and_then(|()| {
                File::options()
                    .create(true)
                    .append(true)
                    .read(true)
                    .open(draft.with_extension("lock"))
            })
            .with_context(|| {
                format!("unsaved work could not be kept in {data:?}; give another --data-dir")
            })?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("{path:?} is open in another editor"),
            other => other.map_err(io::Error::from)?,
        }
        let drafted = read_draft(&draft).with_context(|| {
            format!("the unsaved work in {draft:?} cannot be read; mend or remove that file")
        })?;
        let disk = Disk {
            path: std::path::absolute(path)?,
            draft,
            is_there: last_seen.is_some(),
            last_seen,
            drafted: drafted.clone(),
        };
        Ok((
            Self {
                disk,
                _lock: lock,
                visit: None,
                next_visit: Instant::now(),
                wants_to_save: false,
            },
            tuning,
            drafted,
        ))
    }

    pub fn name(&self) -> String {
        self.disk
            .path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }

    pub fn is_there(&self) -> bool {
        self.disk.is_there
    }

    pub fn is_busy(&self) -> bool {
        self.wants_to_save || self.visit.is_some()
    }

    pub fn ask_to_save(&mut self) {
        self.wants_to_save = true;
    }

    /// Returns the news of a visit that has ended, or else starts one if it is due. That writes the draft too.
    pub fn poll(&mut self, unsaved: impl FnOnce() -> Edits) -> Option<News> {
        if let Some(visit) = &mut self.visit {
            let ended = visit.next_result();
            self.visit.take_if(|it| ended.is_some() || it.is_done());
            return ended.map(|it| self.adopt(it));
        }
        if self.wants_to_save || Instant::now() >= self.next_visit {
            let (mut disk, edits, saves) = (
                self.disk.clone(),
                unsaved(),
                std::mem::take(&mut self.wants_to_save),
            );
            self.next_visit = Instant::now() + WATCH_INTERVAL;
            self.visit = Some(Job::start(move |to| {
                let news = disk.visit(edits, saves);
                _ = to.send((disk, news));
            }));
        }
        None
    }

    fn adopt(&mut self, (disk, news): (Disk, News)) -> News {
        self.disk = disk;
        news
    }

    /// Waits for a visit that is under way.
    pub fn wait(&mut self) -> Option<News> {
        self.visit
            .take()
            .and_then(Job::wait)
            .map(|it| self.adopt(it))
    }

    /// Makes a last visit on this thread, and returns where the draft is if there is one.
    pub fn close(&mut self, unsaved: Edits) -> Result<Option<&Path>> {
        let news = self.disk.visit(unsaved, self.wants_to_save);
        news.draft_failure
            .map_or(Ok(()), Err)
            .context("the unsaved changes could not be kept")?;
        Ok((!self.disk.drafted.is_empty()).then_some(&self.disk.draft))
    }
}

/// Returns the same path however the file was named, even before it exists.
fn full_path(path: &Path) -> Result<PathBuf> {
    let whole = std::path::absolute(path)?;
    let in_folder = || {
        anyhow::Ok(
            whole
                .parent()
                .context("it has no folder")?
                .canonicalize()
                .context("its folder")?
                .join(whole.file_name().context("it has no name")?),
        )
    };
    whole.canonicalize().or_else(|_| in_folder())
}
