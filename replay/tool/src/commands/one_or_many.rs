//! For commands that print in one way for one save, and in another for many.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use sunstone_plugin::erased::AnyGame;
use sunstone_plugin::locate;
use sunstone_store::Archive;

use super::batch::PassedOver;
use crate::games;
use crate::sources::{self, Save, find_saves};

#[derive(clap::Args)]
pub struct Saves {
    /// Save folders, .sunlog bundles, folders with any number of them in, or a server's store
    #[arg(required = true, value_name = "SAVE")]
    pub arguments: Vec<PathBuf>,
}

impl Saves {
    /// Returns the save, if there is one argument and it means just one.
    pub fn only(&self) -> Option<PathBuf> {
        let [argument] = &self.arguments[..] else {
            return None;
        };
        if let Some(is_one) = sources::in_a_store(argument) {
            return is_one.then(|| argument.clone());
        }
        let save = locate::meant_save(argument).ok()?;
        let is_searched = argument.is_dir() && locate::save_around(argument).is_none();
        let mut within = if is_searched {
            find_saves(&self.arguments)
        } else {
            Default::default()
        };
        let save = if within.saves.len() > 1 || !within.stores.is_empty() {
            None
        } else {
            within.saves.pop().map(|it| it.name).or(Some(save))
        }?;
        if save != *argument {
            super::note_meant(argument, &save);
        }
        Some(save)
    }
}

/// Which of this build's games a command's flags make sense for.
pub struct Suited(BTreeMap<&'static str, Option<String>>);

impl Suited {
    /// Fails if they make sense for none.
    pub fn by(check: impl Fn(&'static AnyGame) -> Result<()>) -> Result<Self> {
        let mut checked = Vec::from_iter(
            games::all()
                .iter()
                .map(|game| (game.name(), check(game).err())),
        );
        if checked.iter().all(|it| it.1.is_some())
            && let Some(error) = checked.first_mut().and_then(|it| it.1.take())
        {
            return Err(error);
        }
        Ok(Self(
            checked
                .into_iter()
                .map(|(name, error)| (name, error.map(|it| format!("{it:#}"))))
                .collect(),
        ))
    }

    /// Opens one of many saves. One of another game is [`PassedOver`].
    pub fn open(&self, save: &Save) -> Result<Archive> {
        let archive = save.open()?;
        let game = archive.game();
        match self.0.get(game) {
            Some(None) => {}
            Some(Some(why)) => Err(PassedOver(format!(
                "it is of the game {game:?}, for which {why}"
            )))?,
            None => Err(PassedOver(format!(
                "it is of the game {game:?}, which this build does not have"
            )))?,
        }
        super::note_troubles(&save.name, &archive);
        Ok(archive)
    }
}
