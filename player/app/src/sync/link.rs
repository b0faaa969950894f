//! Which remote the player has chosen. It belongs to this machine, so it is kept with the saves and not with the settings.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sunstone_engine::read_text;
use sunstone_sync::{Credentials, Remote, Server};

use crate::replace_file::replace_file;

const FOLDER_FILE: &str = "sync-folder.txt";
const CREDENTIALS_FILE: &str = "credentials.json";
/// It is there until the player has shown that they have their recovery code.
const UNNOTED_FILE: &str = "recovery-code-not-noted";
/// Reports wait here until the server has them.
const OUTBOX: &str = "outbox";

#[derive(Clone, PartialEq)]
pub enum Link {
    Folder(PathBuf),
    Server(Credentials),
}

pub fn remove(path: &Path) -> Result<()> {
    match if path.is_dir() {
        fs::remove_dir_all(path)
    } else {
        fs::remove_file(path)
    } {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        other => other.with_context(|| format!("could not remove {}", path.display())),
    }
}

pub fn outbox(data: &Path) -> PathBuf {
    data.join(OUTBOX)
}

pub fn is_code_noted(data: &Path) -> bool {
    !data.join(UNNOTED_FILE).exists()
}

pub fn set_code_noted(data: &Path, is_noted: bool) -> Result<()> {
    match is_noted {
        true => remove(&data.join(UNNOTED_FILE)),
        false => Ok(replace_file(&data.join(UNNOTED_FILE), "")?),
    }
}

impl Link {
    pub fn load(data: &Path) -> Result<Option<Self>> {
        let (folder, credentials) = (data.join(FOLDER_FILE), data.join(CREDENTIALS_FILE));
        if credentials.exists() {
            return Ok(Some(Self::Server(Credentials::read(credentials)?)));
        }
        let read = || {
            File::open(&folder)
                .and_then(read_text)
                .with_context(|| format!("cannot read {}", folder.display()))
        };
        Ok(folder
            .exists()
            .then(read)
            .transpose()?
            .map(|it| Self::Folder(it.trim().into())))
    }

    /// A folder that has other things in it is given a folder of the game's own.
    pub fn choose_folder(data: &Path, typed: &str, name: &str) -> Result<Self> {
        let typed = Path::new(typed.trim().trim_matches('"'));
        let home = directories::BaseDirs::new().zip(typed.strip_prefix("~").ok());
        let chosen = home.map_or(typed.to_owned(), |(it, rest)| it.home_dir().join(rest));
        ensure!(chosen.is_absolute(), "give the folder's whole path");
        ensure!(
            chosen.ancestors().take(2).any(Path::is_dir),
            "{} is not there; is its disk connected?",
            chosen.display()
        );
        let mut names = fs::read_dir(&chosen).into_iter().flatten().flatten();
        let is_shared = names.any(|it| {
            !it.file_name().to_string_lossy().starts_with('.') && it.file_name() != "saves"
        });
        let has_copies = || {
            Remote::folder(&chosen)
                .and_then(|it| it.objects().list(None))
                .is_ok_and(|it| !it.is_empty())
        };
        let folder = match Remote::own_folder_within(&chosen, name) {
            Some(own) => own,
            None if is_shared && !has_copies() => chosen.join(name),
            None => chosen,
        };
        ensure!(
            !folder.starts_with(std::path::absolute(data)?),
            "that is where the game keeps its own files; choose a folder on another disk"
        );
        Remote::new_folder(&folder, data.join("saves"))?;
        Self::forget(data)?;
        replace_file(&data.join(FOLDER_FILE), folder.display().to_string())?;
        Ok(Self::Folder(folder))
    }

    /// Without a code it makes an account, and also returns its recovery code.
    pub fn choose_server(
        data: &Path,
        url: &str,
        code: Option<&str>,
    ) -> Result<(Self, Option<String>)> {
        Credentials::check_writable(&data.join(CREDENTIALS_FILE))?;
        let (credentials, recovery_code) = Credentials::link(url, code)?;
        Self::forget(data)?;
        set_code_noted(data, recovery_code.is_none())?;
        credentials.write(data.join(CREDENTIALS_FILE))?;
        Ok((Self::Server(credentials), recovery_code))
    }

    pub fn forget(data: &Path) -> Result<()> {
        [OUTBOX, FOLDER_FILE, CREDENTIALS_FILE, UNNOTED_FILE]
            .iter()
            .try_for_each(|it| remove(&data.join(it)))
    }

    pub fn remote(&self) -> Result<Remote> {
        match self {
            Self::Folder(folder) => Remote::folder(folder),
            Self::Server(credentials) => Remote::server(credentials),
        }
    }

    pub fn server(&self) -> Result<Server> {
        match self {
            Self::Folder(_) => anyhow::bail!("sync is not with a server"),
            Self::Server(credentials) => Server::new(credentials),
        }
    }

    pub fn place(&self) -> String {
        match self {
            Self::Folder(folder) => folder.display().to_string(),
            Self::Server(credentials) => {
                credentials.server.trim_start_matches("https://").to_owned()
            }
        }
    }
}
