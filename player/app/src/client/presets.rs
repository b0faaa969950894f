//! The command-line options that apply to each game that is opened.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use sunstone_engine::{Seed, read_text};
use sunstone_plugin::erased::AnyValue;
use sunstone_store::is_save_folder;

use crate::App;
use crate::games::AppGame;
use crate::open_game::OpenGame;
use crate::save_library::Slot;

#[derive(Default)]
pub struct Presets {
    pub seed: Option<Seed>,
    /// The tuning file's path and text. It applies to whichever game has its keys.
    tuning: Option<(PathBuf, String)>,
}

pub fn random_seed() -> Seed {
    let clock = SystemTime::UNIX_EPOCH.elapsed();
    Seed(clock.map_or(0, |it| it.as_nanos() % 1_000_000_000) as u64)
}

impl Presets {
    /// Fails unless the tuning file is valid for `game`, or for any of the program's games if `game` is `None`.
    pub fn new(
        app: &App,
        seed: Option<Seed>,
        tuning: Option<&Path>,
        game: Option<&AppGame>,
    ) -> Result<Self> {
        let read = |path: &Path| {
            let text = File::open(path)
                .and_then(read_text)
                .with_context(|| format!("the tuning file {path:?}"));
            text.map(|text| (path.to_owned(), text))
        };
        let presets = Self {
            seed,
            tuning: tuning.map(read).transpose()?,
        };
        let suits_any = || app.games.iter().any(|it| presets.tuning(it).is_ok());
        if let Some(game) = game.or(app.games.first().filter(|_| !suits_any())) {
            presets.tuning(game)?;
        }
        Ok(presets)
    }

    fn tuning(&self, game: &AppGame) -> Result<Option<AnyValue>> {
        let parse = |(path, text): &(PathBuf, String)| {
            game.plugin
                .parse_tuning(text)
                .with_context(|| format!("the tuning file {path:?}"))
        };
        self.tuning.as_ref().map(parse).transpose()
    }

    /// Returns the tuning, or `None` if there is no tuning file or it is not valid for `game`.
    pub fn tuning_if_of(&self, game: &AppGame) -> Option<AnyValue> {
        self.tuning(game).ok().flatten()
    }

    /// Opens a save folder of this game, or creates it.
    pub fn open(&self, app: &App, game: &'static AppGame, folder: &Path) -> Result<OpenGame> {
        // An existing save may belong to another game, which is known only once it is opened.
        let first = if is_save_folder(folder) {
            self.tuning_if_of(game)
        } else {
            game.controller()?;
            self.tuning(game)?
        };
        let first = first.unwrap_or_else(|| game.plugin.default_tuning());
        let session =
            game.plugin
                .open_or_create(folder, self.seed.unwrap_or_else(random_seed), &first);
        let mut session = session.with_context(|| format!("cannot play {folder:?}"))?;
        let kept = session.state().seed();
        if self.seed.is_some_and(|asked| asked != kept) {
            app.note(format_args!(
                "this save already has the seed {kept}, so --seed is ignored"
            ));
        }
        self.tuning(game)?
            .map(|it| session.retune(&it))
            .transpose()?;
        OpenGame::new(game, session, Slot::at(folder))
    }
}
