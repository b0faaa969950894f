//! What lets one device into one account, and the file that keeps it.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sunstone_engine::read_text;

use crate::api;
use crate::id::Id;
use crate::local::device_name;
use crate::remote::server::{Address, Server};

/// A server's address, and this device's token for an account there. It has no `Debug`, so that the token reaches no log.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Credentials {
    #[doc(hidden)]
    pub server: String,
    #[doc(hidden)]
    pub token: String,
    #[serde(default)]
    pub(crate) allow_http: bool,
}

impl Credentials {
    /// Makes an account, and also returns its recovery code. With a recovery code or a join code, it joins that account.
    ///
    /// # Errors
    /// If the server cannot be reached or refuses, or the URL is plain http to another machine.
    pub fn link(url: &str, code: Option<&str>) -> Result<(Self, Option<String>)> {
        Self::link_allowing(url, code, false)
    }

    #[doc(hidden)]
    pub fn link_allowing(
        url: &str,
        code: Option<&str>,
        allow_http: bool,
    ) -> Result<(Self, Option<String>)> {
        let address = Address::parse(url, allow_http)?;
        let device = api::NewDevice {
            name: device_name(),
            code: code.unwrap_or_default().to_owned(),
        };
        let linked: api::Linked = Server::at(address.clone()).post(
            if code.is_some() {
                "devices"
            } else {
                "accounts"
            },
            &device,
        )?;
        let credentials = Self {
            server: address.url,
            token: linked.token,
            allow_http,
        };
        credentials.account().map(|_| (credentials, linked.code))
    }

    /// The same account, at another port or path of its host. A slip in a name must not give the token away.
    #[doc(hidden)]
    pub fn at(self, url: &str) -> Result<Self> {
        let (own, other) = (
            Address::parse(&self.server, true)?,
            Address::parse(url, self.allow_http)?,
        );
        anyhow::ensure!(
            own.host == other.host || (own.is_loopback && other.is_loopback),
            "these credentials are for {}; if the server has moved, change `server` in their file",
            own.url
        );
        Ok(Self {
            server: other.url,
            ..self
        })
    }

    #[doc(hidden)]
    pub fn account(&self) -> Result<Id> {
        Ok(self.ids()?.0)
    }

    #[doc(hidden)]
    pub fn device(&self) -> Result<Id> {
        Ok(self.ids()?.1)
    }

    fn ids(&self) -> Result<(Id, Id)> {
        let mut ids = self.token.split('.').map(|it| it.parse().ok());
        let is_plain = self.token.bytes().all(|it| it.is_ascii_graphic());
        ids.next()
            .flatten()
            .zip(ids.next().flatten())
            .filter(|_| is_plain)
            .context("the token is not a Sunstone server's")
    }

    /// Reads a file that [`write`](Self::write) made.
    ///
    /// # Errors
    /// If it cannot be read, or is another kind of file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = || {
            // The parser's message could quote the token.
            let parsed = serde_json::from_str::<Self>(&File::open(path).and_then(read_text)?).ok();
            let credentials = parsed.context("it is not a file that `link` wrote")?;
            credentials.ids().map(|_| credentials)
        };
        read().with_context(|| format!("cannot read the credentials {path:?}"))
    }

    /// Writes a new file that only this user can read.
    ///
    /// # Errors
    /// If there is a file there already, or it cannot be written.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let write = || {
            let mut draft = draft_beside(path)?;
            writeln!(draft, "{}", serde_json::to_string_pretty(self)?)?;
            draft.as_file().sync_all()?;
            anyhow::Ok(
                draft
                    .persist_noclobber(path)
                    .map(drop)
                    .map_err(|it| it.error)?,
            )
        };
        write().with_context(|| format!("cannot write the credentials {path:?}"))
    }

    #[doc(hidden)]
    pub fn check_writable(path: &Path) -> Result<()> {
        draft_beside(path)
            .map(drop)
            .with_context(|| format!("cannot write the credentials {path:?}"))
    }
}

/// tempfile gives it the mode 0600.
fn draft_beside(path: &Path) -> Result<tempfile::NamedTempFile> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().context("it has no folder")?;
    fs::create_dir_all(folder)?;
    Ok(tempfile::NamedTempFile::new_in(folder)?)
}
