//! A game that is being played. It turns buttons into inputs, and holds no rule of the game.

pub mod cube;
pub mod mine;

use std::any::Any;
use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use sunstone::{Canvas, Display};
use sunstone_core::{Game, Tick};
use sunstone_store::{Archive, Crash, Error, Mark, SaveStatus, Session};

use super::controls::{Action, Button, Held};
use super::screens::{Command, Screen};
use super::settings::Settings;
use crate::sound::{Cue, Scene};

/// The game waits for the disk once this much play is unacknowledged.
const MOST_UNSAVED_TICKS: u32 = 5 * Tick::PER_SECOND;

/// What a [`Session`] does whichever game it is of.
pub trait Log {
    fn now(&self) -> Tick;
    fn end(&self) -> Mark;
    fn status(&self) -> SaveStatus;
    fn crash(&self) -> Option<&Crash>;
    fn flush(&mut self) -> Result<(), Error>;
    fn bookmark(&mut self, label: &str) -> Result<(), Error>;
    fn archive(&mut self) -> Result<Archive, Error>;
}

impl<G: Game> Log for Session<G> {
    fn now(&self) -> Tick {
        self.now()
    }

    fn end(&self) -> Mark {
        self.end()
    }

    fn status(&self) -> SaveStatus {
        self.status()
    }

    fn crash(&self) -> Option<&Crash> {
        self.crash()
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.flush()
    }

    fn bookmark(&mut self, label: &str) -> Result<(), Error> {
        self.bookmark(label)
    }

    fn archive(&mut self) -> Result<Archive, Error> {
        self.archive()
    }
}

/// What is kept while any game is open.
pub struct Sitting {
    pub saving: SaveStatus,
    /// Why the last input was refused, or some other word for the player, and when it came.
    pub refusal: Option<(Tick, String)>,
    /// Sounds that the game has made, until they are taken.
    pub cues: Vec<Cue>,
    pub held: Held,
    /// The report that each panic has written, so that meeting one again writes no other.
    pub reported: BTreeMap<String, PathBuf>,
    /// Time that was skipped is not play waiting to be saved.
    skipped_until: Tick,
}

impl Sitting {
    fn new(log: &dyn Log) -> Self {
        let mut saving = log.status();
        // So that what opening the save found is news.
        saving.notices.clear();
        Self {
            saving,
            refusal: None,
            cues: Vec::new(),
            held: Held::default(),
            reported: BTreeMap::new(),
            skipped_until: Tick(0),
        }
    }

    fn hear(&mut self, cues: impl IntoIterator<Item = Cue>) {
        for cue in cues {
            // Ten of one sound at once are only a louder one.
            if !self.cues.iter().any(|it| it.name == cue.name) {
                self.cues.push(cue);
            }
        }
    }

    fn refuse(&mut self, now: Tick, reason: String) {
        self.refusal = Some((now, reason));
        self.cues.push(Cue::new("refuse"));
    }
}

/// How the player's hands are.
#[derive(Clone, Copy)]
pub struct Hands<'a> {
    pub settings: &'a Settings,
    pub is_on_pad: bool,
    pub pointer: Option<(i32, i32)>,
}

impl Hands<'_> {
    pub fn display(&self) -> Display {
        self.settings.display(self.is_on_pad)
    }

    fn key(&self, action: Action) -> String {
        self.settings.keys.label(action, self.is_on_pad)
    }
}

/// What the pause screen says of a game.
pub struct Briefing {
    pub progress: String,
    pub footnote: String,
    /// A way back to safety, if there is one now.
    pub retreat: Option<(&'static str, Command)>,
    pub steering: &'static str,
    pub keys: Vec<(Action, &'static str)>,
}

pub trait Play: Any {
    fn parts(&self) -> (&dyn Log, &Sitting);
    fn parts_mut(&mut self) -> (&mut dyn Log, &mut Sitting);
    /// Commits what is left.
    fn close(self: Box<Self>) -> Result<SaveStatus, Error>;

    /// Lets a tick pass.
    fn advance(&mut self, hands: Hands<'_>) -> Result<()>;
    /// A button has gone down, and is for the game.
    fn press(&mut self, button: Button, action: Option<Action>, hands: Hands<'_>) -> Result<()>;
    /// Sends whatever it takes for the game to agree with the buttons.
    fn follow_buttons(&mut self, hands: Hands<'_>) -> Result<()>;
    /// Lets go of every button, and stops the player.
    fn let_go(&mut self) -> Result<()>;
    /// The same, but it sends nothing.
    fn forget_buttons(&mut self);
    /// Does what the pause screen's way back to safety says.
    fn retreat(&mut self) -> Result<()>;

    fn release(&mut self, button: Button) {
        self.parts_mut().1.held.release(button);
    }

    /// The pointer has moved.
    fn point(&mut self, _: Hands<'_>) {}

    /// A screen that the game has asked for.
    fn take_screen(&mut self) -> Option<Screen> {
        None
    }

    /// The frame that a replay would show.
    fn draw(&mut self, display: &Display, canvas: &mut Canvas);
    /// What is no part of a replay, such as hints.
    fn draw_over(&self, hands: Hands<'_>, canvas: &mut Canvas);
    fn scene(&self) -> Scene;
    /// For the window's title.
    fn whereabouts(&self) -> String;
    fn briefing(&self) -> Briefing;
}

impl dyn Play {
    pub fn log(&self) -> &dyn Log {
        self.parts().0
    }

    pub fn sitting(&self) -> &Sitting {
        self.parts().1
    }

    pub fn as_game<P: Play>(&self) -> Option<&P> {
        (self as &dyn Any).downcast_ref()
    }

    pub fn as_game_mut<P: Play>(&mut self) -> Option<&mut P> {
        (self as &mut dyn Any).downcast_mut()
    }

    pub fn is_saved(&self) -> bool {
        let (log, Sitting { saving, .. }) = self.parts();
        saving.through == log.now() && saving.acknowledged == log.end()
    }

    pub fn is_waiting_for_disk(&self) -> bool {
        let (log, sitting) = self.parts();
        log.now()
            .since(sitting.saving.through.max(sitting.skipped_until))
            >= MOST_UNSAVED_TICKS
    }

    pub fn tick(&mut self, hands: Hands<'_>) -> Result<()> {
        // A save can resume with the player still moving, while no key is down.
        self.follow_buttons(hands)?;
        self.advance(hands)?;
        self.follow_buttons(hands)
    }

    pub fn bookmark(&mut self) -> Result<()> {
        let (log, sitting) = self.parts_mut();
        log.bookmark("Bookmark")?;
        sitting.refusal = Some((log.now(), "Bookmarked for the replay".to_owned()));
        sitting.cues.push(Cue::new("ui_accept"));
        Ok(())
    }
}
