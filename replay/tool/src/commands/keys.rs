//! The arguments that name SSH keys: the one to sign with, and those that are trusted.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sunstone_signing::{SigningKey, Trusted};

const PASSPHRASE: &str = "SUNSTONE_PASSPHRASE";

#[derive(clap::Args)]
pub struct TrustedFlag {
    /// The SSH keys that are trusted to sign: an allowed_signers file, or public keys a line each
    #[arg(long, value_name = "FILE")]
    trusted: Option<PathBuf>,
}

impl TrustedFlag {
    pub fn read(&self) -> Result<Option<Trusted>> {
        self.trusted.as_deref().map(Trusted::read).transpose()
    }
}

pub fn read_private(path: &Path) -> Result<SigningKey> {
    SigningKey::read(path, || {
        std::env::var(PASSPHRASE).or_else(|_| {
            ensure!(
                std::io::stdin().is_terminal(),
                "it has a passphrase; give that in {PASSPHRASE}, or run this on a terminal"
            );
            rpassword::prompt_password("The key's passphrase: ")
                .context("could not ask for its passphrase")
        })
    })
}

/// Where `ssh-keygen` keeps the signature of a file.
pub fn signature_of(file: &Path) -> PathBuf {
    let mut name = file.as_os_str().to_owned();
    name.push(".sig");
    name.into()
}
