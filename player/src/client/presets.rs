//! What the command line says of the games that are opened.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use sunstone_core::cube::Cube;
use sunstone_core::mine::Mine;
use sunstone_core::{Seed, read_text};
use sunstone_store::{Session, is_save_folder};

use super::games::{GameName, Hosted, for_game};
use super::play::Play;

#[derive(Default)]
pub struct Presets {
    pub seed: Option<Seed>,
    /// The file and its text, which is for whichever game has such keys.
    tuning: Option<(PathBuf, String)>,
}

pub fn surprise() -> Seed {
    let clock = SystemTime::UNIX_EPOCH.elapsed();
    Seed(clock.map_or(0, |it| it.as_nanos() % 1_000_000_000) as u64)
}

impl Presets {
    pub fn new(seed: Option<Seed>, tuning: Option<&Path>, game: Option<GameName>) -> Result<Self> {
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
        let as_cube = || presets.tuning::<Cube>().map(drop);
        match game {
            Some(GameName::Cube) => as_cube()?,
            None if as_cube().is_ok() => {}
            _ => _ = presets.tuning::<Mine>()?,
        }
        Ok(presets)
    }

    fn tuning<G: Hosted>(&self) -> Result<Option<G::Tuning>> {
        let parse = |(path, text): &(PathBuf, String)| {
            text.parse()
                .with_context(|| format!("the tuning file {path:?}"))
        };
        self.tuning.as_ref().map(parse).transpose()
    }

    /// One game's tuning says nothing of another that is chosen from the title screen.
    pub fn tuning_if_of<G: Hosted>(&self) -> Option<G::Tuning> {
        self.tuning::<G>().ok().flatten()
    }

    /// Opens a save folder, or creates it. A `game` that is given must be the save's.
    pub fn open(&self, folder: &Path, game: Option<GameName>) -> Result<Box<dyn Play>> {
        let open = |game| for_game!(game, self.open_as(folder));
        game.map_or_else(|| GameName::guessing(open), open)
    }

    fn open_as<G: Hosted>(&self, folder: &Path) -> Result<Box<dyn Play>> {
        // A save that is there may be another game's, which only opening it will show.
        let first = if is_save_folder(folder) {
            self.tuning_if_of::<G>()
        } else {
            self.tuning::<G>()?
        };
        let session = Session::<G>::open_or_create(
            folder,
            self.seed.unwrap_or_else(surprise),
            first.unwrap_or_default(),
        );
        let mut session = session.with_context(|| format!("cannot play {folder:?}"))?;
        let kept = session.view().state.seed();
        if self.seed.is_some_and(|asked| asked != kept) {
            eprintln!("sunstone: this save already has the seed {kept}, so --seed is ignored");
        }
        self.tuning::<G>()?
            .map(|it| session.retune(it))
            .transpose()?;
        Ok(G::play(session))
    }
}
