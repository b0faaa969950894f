//! One file for each command, and the arguments that several share.

pub mod audit;
mod batch;
pub mod bot;
pub mod demo;
mod destination;
pub mod events;
pub mod export;
pub mod floor;
pub mod fork;
pub mod frame;
pub mod import;
pub mod info;
pub mod migrate;
pub mod repair;
pub mod scenario;
pub mod state;
pub mod tuning;
pub mod verify;

use std::path::{Path, PathBuf};

use anyhow::Result;
use sunstone_core::Tick;
use sunstone_store::{Archive, Error};

/// A save at one moment.
#[derive(clap::Args)]
pub struct At {
    /// A save folder or a .sunlog bundle
    save: PathBuf,
    /// A tick number or h:mm:ss [default: the end]
    #[arg(long, value_name = "TIME")]
    at: Option<Tick>,
}

impl At {
    fn open(&self) -> Result<(Archive, Tick)> {
        let archive = open(&self.save)?;
        let tick = self.at.unwrap_or(archive.through());
        Ok((archive, tick))
    }
}

fn open(save: &Path) -> Result<Archive> {
    Archive::open(save).map_err(|error| match error {
        Error::NotFound(_) => error.into(),
        error => anyhow::Error::new(error).context(format!("{save:?}")),
    })
}
