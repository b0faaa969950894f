//! Files that the player brings or takes away: dropped, chosen, watched, imported and exported.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sunstone_engine::Tick;
use sunstone_plugin::{locate, report};
use sunstone_signing::grants::looks_like_grant;
use sunstone_store::Archive;

use super::Client;
use super::screens::bundles::{Bundles, Purpose};
use super::screens::slots::Listing;
use super::screens::{Command, Exit, Screen};
use super::task::Cancel;
use super::viewer::Viewer;
use crate::desktop::FileChoice;
use crate::save_library::{Imported, SaveLibrary, Slot};

/// rfd has no way to close a dialog, so cancelling here only stops the wait for it.
pub(super) const IN_A_DIALOG: &str = "Choose in the other window. It may be behind this one.";

fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy()
        .into_owned()
}

/// Opens the save that a path means.
fn read(path: &Path) -> Result<(Slot, Archive)> {
    let path = locate::meant_save(path)?;
    let log = Archive::open(&path).with_context(|| file_name(&path))?;
    Ok((Slot::at(&path), log))
}

impl Client {
    /// Files are taken one at a time, each once the player is done with the one before.
    pub fn drop_file(&mut self, path: PathBuf) {
        if self.editor.is_some() {
            return self.remark("The editor opens only the file that it was started with");
        }
        self.dropped.push_back(path);
        self.take_dropped_file();
    }

    pub(super) fn take_dropped_file(&mut self) {
        let is_asking = matches!(self.screens.last(), Some((Screen::Dialog(_), _)));
        if !is_asking
            && !self.is_working()
            && let Some(path) = self.dropped.pop_front()
        {
            self.open_file(path);
        }
    }

    /// A folder of several saves is shown as a list to choose from.
    pub(super) fn open_file(&mut self, path: PathBuf) {
        let (name, folder) = (file_name(&path), path.clone());
        let work = move || {
            Ok((
                looks_like_grant(&folder),
                locate::meant_save(&folder)
                    .is_err()
                    .then(|| Bundles::within(folder)),
            ))
        };
        self.start_task(
            ("Reading", &name, Cancel::Forgets),
            work,
            |client, found| {
                match found {
                    (true, _) => client.open_grant(path),
                    (_, Some(bundles)) => client.show(Screen::Bundles(bundles)),
                    _ => client.open_log(path),
                }
                Ok(())
            },
        );
    }

    /// A bug report is watched. Of any other log, the player is asked.
    fn open_log(&mut self, path: PathBuf) {
        let (app, library, name) = (self.app, self.library.clone(), file_name(&path));
        let work = move || {
            let (source, log) = read(&path)?;
            app.named(log.game())?;
            let is_it =
                |slot: &Slot| slot.folder.canonicalize().ok() == source.folder.canonicalize().ok();
            Ok((library.slots().into_iter().find(is_it), source, log))
        };
        self.start_task(
            ("Reading", &name, Cancel::Forgets),
            work,
            |client, (own, source, log)| {
                let (watch, cancel) = (
                    ("Watch", Command::Watch(source.folder.clone())),
                    ("Cancel", Command::Close),
                );
                let facts = format!("\"{}\" runs through {}.", source.name, log.through());
                match own {
                    None if log.attachment(report::DETAILS).is_some()
                        || log.origin().is_synthetic =>
                    {
                        client.watch(source, log, None)?
                    }
                    Some(slot) if client.play.is_none() => {
                        let words = format!("{facts} It is one of your saves.");
                        client.ask(
                            "Watch it, or play it?",
                            &words,
                            [watch, ("Play", Command::Play(slot)), cancel],
                        );
                    }
                    _ => {
                        let words = format!(
                            "{facts} Watching changes nothing. Importing {}puts it with your saves.{}",
                            if client.play.is_some() { "saves and closes this game, and " } else { "" },
                            match client.dropped.len() {
                                0 => String::new(),
                                1 => " One more file is waiting.".to_owned(),
                                count => format!(" {count} more files are waiting."),
                            }
                        );
                        client.ask(
                            "Watch it, or import it?",
                            &words,
                            [watch, ("Import", Command::Import(source.folder)), cancel],
                        );
                    }
                }
                Ok(())
            },
        );
    }

    pub(super) fn read_to_watch(&mut self, path: PathBuf) {
        let (flush, name) = (self.flush_later(), file_name(&path));
        let work = move || read(flush().map(|()| &path)?);
        self.start_task(
            ("Reading", &name, Cancel::Forgets),
            work,
            |client, (source, log)| client.watch(source, log, None),
        );
    }

    /// Opens the viewer, in place of any dialog that offered it, and of any other viewer.
    pub fn watch(&mut self, source: Slot, log: Archive, at: Option<Tick>) -> Result<()> {
        at.map(|it| log.check_reaches(it)).transpose()?;
        let game = self.app.named(log.game())?;
        game.plugin.replay(&log)?;
        let viewer = Box::new(Viewer::open(game, source, log, at, self.display())?);
        let is_replaced = |it: &mut (Screen, _)| match &it.0 {
            Screen::Dialog(dialog) => dialog.answers.len() > 1,
            other => matches!(other, Screen::Viewer(_)),
        };
        while self.screens.pop_if(is_replaced).is_some() {}
        self.show(Screen::Viewer(viewer));
        self.is_reading = true;
        Ok(())
    }

    pub(super) fn show_bundles(&mut self, purpose: Purpose) {
        let library = self.library.clone();
        let work = move || Ok(Bundles::of(&library, purpose));
        self.start_task(
            (
                "Looking for files",
                "Waiting for the disk…",
                Cancel::Forgets,
            ),
            work,
            |client, bundles| {
                client.show(Screen::Bundles(bundles));
                Ok(())
            },
        );
    }

    pub(super) fn choose_file(&mut self, purpose: Purpose) {
        let (desktop, folder) = (self.desktop.clone(), self.library.exports.clone());
        let work = move || Ok(desktop.choose_to_open(&folder));
        self.start_task(
            ("Choose a file", IN_A_DIALOG, Cancel::Forgets),
            work,
            move |client, choice| match choice {
                FileChoice::Chosen(path) => client.run_command(purpose.command(path)),
                FileChoice::Cancelled => Ok(()),
                FileChoice::NoDialog => {
                    let words = format!(
                        "Drop the file on this window, or put it in\n{}",
                        client.library.exports.display()
                    );
                    client.tell("This desktop has no file dialog", words);
                    Ok(())
                }
            },
        );
    }

    pub(super) fn export(&mut self, slot: Slot) {
        // A system dialog cannot be worked with a gamepad.
        let (library, desktop, named) = (
            self.library.clone(),
            (!self.is_on_pad).then(|| self.desktop.clone()),
            slot.clone(),
        );
        let ask = move || {
            Ok(desktop.map_or(FileChoice::NoDialog, |it| {
                it.choose_to_save(&library.export_path(&named))
            }))
        };
        self.start_task(
            ("Export", IN_A_DIALOG, Cancel::Forgets),
            ask,
            |client, choice| {
                match choice {
                    FileChoice::Chosen(path) => client.export_to(slot, Some(path)),
                    FileChoice::NoDialog => client.export_to(slot, None),
                    FileChoice::Cancelled => {}
                }
                Ok(())
            },
        );
    }

    fn export_to(&mut self, slot: Slot, path: Option<PathBuf>) {
        let (library, name) = (self.library.clone(), slot.name.clone());
        let work = move || {
            path.map_or_else(
                || library.export(&slot),
                |path| library.export_to(&slot, &path),
            )
        };
        self.start_task(("Exporting", &name, Cancel::Stops), work, |client, path| {
            let words = format!(
                "The whole game is in one file. Drop it on {}'s window anywhere to play on.\n{}",
                client.app.title,
                path.display()
            );
            client.tell("Exported", words);
            Ok(())
        });
    }

    pub(super) fn import(&mut self, path: PathBuf) {
        // Check the file first, so that an invalid one does not close the current game.
        let (flush, name, file) = (self.flush_later(), file_name(&path), path.clone());
        let work = move || {
            (!looks_like_grant(&file))
                .then(|| read(flush().map(|()| &file)?))
                .transpose()
        };
        self.start_task(("Reading", &name, Cancel::Forgets), work, |client, log| {
            match log {
                Some((source, _)) => client.leave(Exit::ToTitle, |client| {
                    client.import_with(source.folder, SaveLibrary::import)
                }),
                None => client.open_grant(path),
            }
            Ok(())
        });
    }

    pub(super) fn import_with(
        &mut self,
        bundle: PathBuf,
        import: impl FnOnce(&SaveLibrary, &Path) -> Result<Imported> + Send + 'static,
    ) {
        let (library, path) = (self.library.clone(), bundle.clone());
        let work = move || Ok((import(&library, &path), Listing::of(&library)));
        self.start_task(
            ("Importing", &file_name(&bundle), Cancel::Stops),
            work,
            |client, (imported, listing)| {
                if client.play.is_none() {
                    client.show_slots(listing);
                }
                match imported? {
                    Imported::Done(words) => client.tell("Imported", words),
                    Imported::Earlier { words, name } => {
                        let answers = [
                            ("No", Command::Close),
                            ("Keep it", Command::AddSave(bundle, name)),
                        ];
                        client.ask("Keep it as its own save?", &words, answers);
                    }
                }
                Ok(())
            },
        );
    }
}
