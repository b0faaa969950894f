//! Opens, leaves and looks after the player's saves. Whatever touches the disk is a task.

use anyhow::{Context, Result};
use sunstone_engine::{Seed, Tick};
use sunstone_plugin::erased::Resume;
use sunstone_store::{Archive, Later};
use sunstone_sync::Elsewhere;

use super::Client;
use super::presets::random_seed;
use super::screens::history::History;
use super::screens::slots::{Listing, Slots};
use super::screens::{Command, Exit, Screen};
use super::task::Cancel;
use crate::games::AppGame;
use crate::open_game::OpenGame;
use crate::save_library::{SaveLibrary, Slot, TRASH_DAYS};

impl Client {
    /// Starts playing an opened game. Closes every screen except dialogs.
    pub fn begin(&mut self, mut play: OpenGame) {
        // This fails only if saving has stopped, which the player is told of.
        _ = play.session.begin_sitting(self.app.build);
        self.screens
            .retain(|(screen, _)| matches!(screen, Screen::Dialog(_)));
        let (library, slot) = (
            self.library.clone(),
            self.syncer.link().map(|_| play.slot.clone()),
        );
        std::thread::spawn(move || {
            slot.iter().for_each(|it| library.note_played(it));
            library.empty_old_trash();
        });
        self.games_opened += 1;
        self.syncer.schedule.hurry();
        if let Some(mut earlier) = self.play.replace(play) {
            let close = earlier.session.close_later();
            self.start_task(
                ("Saving", &earlier.slot.name, Cancel::Never),
                || Ok(close()?),
                |_, ()| Ok(()),
            );
        }
        self.poll_saving();
    }

    pub(super) fn create(&mut self, game: &'static AppGame, name: String, seed: Option<Seed>) {
        let tuning = self
            .presets
            .tuning_if_of(game)
            .unwrap_or_else(|| game.plugin.default_tuning());
        let library = self.library.clone();
        let about = ("Starting", &*name.clone(), Cancel::Never);
        let work = move || {
            let _held = library.sync.hold();
            let mut slot = Slot::at(&library.new_folder());
            let resume =
                game.plugin
                    .create(&slot.folder, seed.unwrap_or_else(random_seed), &tuning)?;
            slot.rename(&name).map(|()| (slot, resume))
        };
        self.start_task(about, work, move |client, (slot, resume)| {
            client.resume(game, resume, slot)
        });
    }

    /// Asks first if another device was playing it a moment ago, or if play is on its way from one.
    pub(super) fn warn_or_open(&mut self, slot: Slot) {
        let Some(connection) = self.syncer.connection.clone() else {
            return self.open(slot, None);
        };
        let (folder, is_fetching) = (slot.folder.clone(), self.syncer.is_fetching());
        let work = move || {
            Ok(connection
                .status(&folder)
                .elsewhere
                .filter(Elsewhere::was_playing_a_moment_ago))
        };
        self.start_task(
            ("Opening", &slot.name.clone(), Cancel::Forgets),
            work,
            move |client, rival| {
                let (title, words) = if let Some(Elsewhere { device_name, .. }) = rival {
                    let words = format!(
                        "{device_name} was playing this save a moment ago. \
                     Quit there first, so that its last moves come here."
                    );
                    ("It may be open elsewhere", words)
                } else if is_fetching && client.syncer.is_fetching() {
                    let words = "Sync is fetching play from another device.";
                    ("Play is on its way here", words.to_owned())
                } else {
                    client.open(slot, None);
                    return Ok(());
                };
                let words = format!("{words} Playing now may make two games. Both are kept.");
                client.ask(
                    title,
                    &words,
                    [
                        ("Wait", Command::Close),
                        ("Play anyway", Command::PlayAnyway(slot)),
                    ],
                );
                Ok(())
            },
        );
    }

    /// `message` is the title and words of a dialog to show once it is open.
    pub(super) fn open(&mut self, slot: Slot, message: Option<(&'static str, String)>) {
        self.open_then(slot, |client| {
            message
                .into_iter()
                .for_each(|(title, words)| client.tell(title, words));
            Ok(())
        });
    }

    pub(super) fn open_then(
        &mut self,
        slot: Slot,
        then: impl FnOnce(&mut Self) -> Result<()> + Send + 'static,
    ) {
        let (app, folder) = (self.app, slot.folder.clone());
        let sync = self.library.sync.clone();
        let work = move || {
            let _held = sync.hold();
            app.guess(|game| Ok((game, game.plugin.open(&folder)?)))
        };
        self.start_task(
            ("Opening", &slot.name.clone(), Cancel::Stops),
            work,
            |client, (game, resume)| {
                client
                    .resume(game, resume, slot)
                    .and_then(|()| then(client))
            },
        );
    }

    fn resume(&mut self, game: &'static AppGame, resume: Resume, slot: Slot) -> Result<()> {
        let mut session = resume()?;
        self.presets
            .tuning_if_of(game)
            .map(|it| session.retune(&it))
            .transpose()?;
        self.begin(OpenGame::new(game, session, slot)?);
        if !self.has_focus && self.screens.is_empty() {
            self.show(Screen::Pause);
        }
        Ok(())
    }

    /// Asks for a commit of all that has been played, and returns the wait for it.
    pub(super) fn flush_later(&self) -> Later<()> {
        match &self.play {
            Some(play) => play.session.flush_later(),
            None => Box::new(|| Ok(())),
        }
    }

    pub(super) fn save_and_leave(&mut self, exit: Exit) {
        let flush = self.flush_later();
        self.start_task(
            ("Saving", "Waiting for the disk…", Cancel::Forgets),
            || Ok(flush()),
            move |client, saved| {
                let Err(error) = saved else {
                    client.leave(exit, |_| {});
                    return Ok(());
                };
                let words =
                    format!("If you leave now, a few seconds of play are lost. The cause: {error}");
                let answers = [
                    ("Stay", Command::Close),
                    ("Leave anyway", Command::Abandon(exit)),
                ];
                client.ask("Your last moments are not saved", &words, answers);
                Ok(())
            },
        );
    }

    pub(super) fn abandon(&mut self, exit: Exit) {
        match exit {
            Exit::Quit => self.wants_to_quit = true,
            Exit::ToTitle => self.leave(exit, |_| {}),
        }
    }

    /// Closes the save, which waits for a backup that is being made, and then calls `then`.
    pub(super) fn leave(&mut self, exit: Exit, then: impl FnOnce(&mut Self) + Send + 'static) {
        let closing = self
            .play
            .as_mut()
            .filter(|it| !it.state.is_throwaway)
            .map(|it| (it.session.close_later(), it.slot.clone()));
        let library = self.library.clone();
        let work = move || {
            let closed = closing.map(|(close, mut slot)| {
                close().map_err(anyhow::Error::from).and(slot.keep_name())
            });
            if let Some(Err(error)) = closed {
                library.app.note(format_args!("{error:#}"));
            }
            Ok(library.slots().into_iter().next())
        };
        self.start_task(
            ("Saving", "Closing the save…", Cancel::Never),
            work,
            move |client, latest| {
                let slot = client.play.take().map(|it| it.slot);
                if slot.is_some() {
                    client.syncer.schedule.hurry();
                }
                client.show_title_with(latest);
                match (&mut client.editor, exit) {
                    (_, Exit::ToTitle) => {}
                    (Some(editor), Exit::Quit) => editor.ask_to_close(),
                    (None, Exit::Quit) => client.push_and_quit(slot.as_ref()),
                }
                then(client);
                Ok(())
            },
        );
    }

    fn push_and_quit(&mut self, slot: Option<&Slot>) {
        let Some(push) = self.last_push(slot) else {
            return self.wants_to_quit = true;
        };
        let work = || {
            push();
            Ok(())
        };
        self.start_task(
            ("Saving", "Sending your last moves…", Cancel::Never),
            work,
            |client, ()| {
                client.wants_to_quit = true;
                Ok(())
            },
        );
    }

    /// Reads the list of saves on this thread, so it is for before there is a window.
    pub fn show_title(&mut self) {
        self.show_title_with(self.library.slots().into_iter().next());
    }

    /// An editor takes the title screen's place.
    pub(super) fn show_title_with(&mut self, latest: Option<Slot>) {
        self.screens.clear();
        self.show(if self.editor.is_some() {
            Screen::Editor
        } else {
            Screen::Title(latest)
        });
    }

    /// Makes a change to the saves, and then lists them.
    pub(super) fn change_slots(
        &mut self,
        title: &'static str,
        change: impl FnOnce(&SaveLibrary) -> Result<()> + Send + 'static,
    ) {
        let library = self.library.clone();
        let work = move || {
            let held = library.sync.hold();
            change(&library)?;
            drop(held);
            Ok(Listing::of(&library))
        };
        self.start_task(
            (title, "Waiting for the disk…", Cancel::Never),
            work,
            |client, listing| {
                let count = listing.count();
                // A list that was open stays where it was scrolled to.
                let open = client
                    .screens
                    .drain(..)
                    .find(|it| matches!(it.0, Screen::Slots(_)));
                client.show_slots(listing);
                if let Some((now, before)) = client.screens.last_mut().zip(open) {
                    now.1.index = before.1.index.min(count.saturating_sub(1));
                }
                Ok(())
            },
        );
    }

    /// Shows the list of saves over the title screen.
    pub(super) fn show_slots(&mut self, listing: Listing) {
        self.show_title_with(listing.latest());
        self.show(Screen::Slots(Slots::new(
            self.app,
            listing,
            self.syncer.connection.clone(),
        )));
        self.syncer.schedule.hurry();
        self.is_reading = true;
    }

    pub(super) fn ask_to_delete(&mut self, slot: Slot) {
        let words = format!(
            "\"{}\" will wait in the trash for {TRASH_DAYS} days, \
             and you can bring it back until then.{}",
            slot.name,
            if self.syncer.connection.is_some() {
                " Your other devices move it to their trash too, unless they have played it since."
            } else {
                ""
            }
        );
        let answers = [
            ("Keep it", Command::Close),
            ("Delete it", Command::Delete(slot)),
        ];
        self.ask("Delete this save?", &words, answers);
    }

    /// `None` means the game that is being played.
    pub(super) fn copy_seed(&mut self, slot: Option<Slot>) {
        let (playing, desktop) = (
            self.play.as_ref().map(|it| it.session.state().seed()),
            self.desktop.clone(),
        );
        let work = move || {
            let stored = slot.map(|it| Archive::open(it.folder)).transpose()?;
            let seed = stored
                .map(|it| it.seed())
                .or(playing)
                .context("no game is open")?;
            desktop.copy(&seed.to_string()).map(|()| seed)
        };
        self.start_task(
            ("Copying", "Waiting for the clipboard…", Cancel::Forgets),
            work,
            |client, seed| {
                client.remark(format!("The seed {seed} is on the clipboard"));
                Ok(())
            },
        );
    }

    pub(super) fn show_history(&mut self, slot: Option<Slot>) {
        if let Some(slot) = slot.or(self.play.as_ref().map(|it| it.slot.clone())) {
            let (app, flush, folder) = (self.app, self.flush_later(), slot.folder.clone());
            let work = move || History::moments(app, flush().map(|()| &folder)?);
            self.start_task(
                ("Go back in time", "Reading the log…", Cancel::Forgets),
                work,
                |client, moments| {
                    client.show(Screen::History(History { slot, moments }));
                    Ok(())
                },
            );
        }
    }

    pub(super) fn branch(&mut self, slot: Slot, tick: Tick) {
        let (library, flush, name) = (self.library.clone(), self.flush_later(), slot.name.clone());
        let work = move || library.branch(flush().map(|()| &slot)?, tick);
        self.start_task(
            ("Making a new save", &name.clone(), Cancel::Stops),
            work,
            move |client, branch| {
                let words = format!(
                    "You are playing the new save \"{}\". \"{name}\" is just as it was.",
                    branch.name
                );
                client
                    .screens
                    .pop_if(|it| matches!(it.0, Screen::Dialog(_)));
                client.open(branch, Some(("Back in time", words)));
                Ok(())
            },
        );
    }
}
