//! Bug reports: written when the player asks, or automatically after a panic.

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;

use anyhow::{Context, Result};
use sunstone_canvas::Canvas;
use sunstone_engine::{Fault, Tick};
use sunstone_plugin::report::{self, DisplayDetails, Report};
use sunstone_store::{Crash, Error};

use super::Client;
use super::screens::dialog::Dialog;
use super::screens::sync::SyncCommand;
use super::screens::{Command, Exit, Screen};
use super::sync_commands::REPORT_CONTENTS;
use super::task::Cancel;
use crate::controls::Action;
use crate::ui::text_field::TextField;

const LONGEST_NOTE: usize = 500;
/// How far "Go back 10 seconds" rewinds a game that is stuck on a timer that faults.
const BACK_TICKS: u64 = 10 * Tick::PER_SECOND as u64;

/// What was on the screen when a report was asked for.
#[derive(Debug, Clone, PartialEq)]
pub struct Screenshot {
    page: &'static str,
    png: Option<Vec<u8>>,
}

/// Removes the home folder's path from a text, to hide the user's name.
fn without_home(text: &str) -> String {
    let home = directories::BaseDirs::new().map(|it| it.home_dir().display().to_string());
    home.filter(|it| it.len() > 1)
        .map_or(text.to_owned(), |home| text.replace(&home, "~"))
}

impl Client {
    /// Captures the game and its menu. Dialogs and banners are left out, since they can show a path or a name.
    fn screenshot(&mut self) -> Screenshot {
        let (mut canvas, display) = (Canvas::default(), self.display());
        if let Some(play) = &mut self.play {
            play.draw(&display, &mut canvas);
        }
        if matches!(
            self.screens.last(),
            Some((Screen::Game(_) | Screen::Settings(_), _))
        ) {
            self.run_screen(None, &mut canvas);
        }
        Screenshot {
            page: self.page().0,
            png: canvas.to_png().ok(),
        }
    }

    pub(super) fn ask_for_note(&mut self) {
        match (&self.play, self.screens.last()) {
            (
                _,
                Some((
                    Screen::Report { .. }
                    | Screen::Viewer(_)
                    | Screen::Keyboard(_)
                    | Screen::GoTo(_)
                    | Screen::Search(_)
                    | Screen::Filter(_),
                    _,
                )),
            ) => {}
            (Some(_), _) => {
                let (screenshot, mut note) = (
                    self.screenshot(),
                    self.unsent_note
                        .take()
                        .unwrap_or(TextField::new("", LONGEST_NOTE)),
                );
                note.has_lines = true;
                self.show(Screen::Report { note, screenshot });
            }
            (None, Some((Screen::Dialog(_), _))) => {}
            (None, _) => self.tell(
                "There is no game to report on",
                format!(
                    "Press {} while you are playing, just after something has gone wrong.",
                    self.settings.keys.label(Action::REPORT, false)
                ),
            ),
        }
    }

    pub(super) fn report(&mut self, note: &str, screenshot: Screenshot) -> Result<()> {
        let write = self.prepare_report(note, None, screenshot)?;
        self.start_task(
            ("Writing the report", "Waiting for the disk…", Cancel::Stops),
            write,
            |client, path| {
                client.screens.pop();
                let (mut answers, place) = (
                    vec![
                        ("OK", Command::Close),
                        ("Watch it", Command::Watch(path.clone())),
                    ],
                    path.display().to_string(),
                );
                let words = if client.is_on_a_server() {
                    answers[0].0 = "Not now";
                    answers.push(("Send it", SyncCommand::SendReport(path).into()));
                    format!("Send it to the server? {REPORT_CONTENTS} It is also kept as\n{place}")
                } else {
                    format!("Send this one file to whoever looks after the game:\n{place}")
                };
                client.ask("Thank you. Your report is ready", &words, answers);
                Ok(())
            },
        );
        Ok(())
    }

    /// Returns the slow part, which writes the report.
    fn prepare_report(
        &mut self,
        note: &str,
        panic: Option<&str>,
        screenshot: Screenshot,
    ) -> Result<impl FnOnce() -> Result<PathBuf> + Send + use<>> {
        let display = self.display();
        let report = Report {
            note: without_home(note.trim()),
            panic: panic.map(without_home),
            build: self.app.build.to_owned(),
            platform: format!("{OS} {ARCH}"),
            page: screenshot.page.to_owned(),
            display: DisplayDetails {
                reduced_flicker: display.reduced_flicker,
                reduced_shake: display.reduced_shake,
                keys: display.keys,
                fullscreen: self.settings.fullscreen,
                scale: self.settings.scale,
                backend: self.backend.to_owned(),
            },
        };
        let play = self.play.as_mut().context("no game is open")?;
        if panic.is_none() {
            let line = Vec::from_iter(report.note.split_whitespace()).join(" ");
            play.session
                .bookmark(if line.is_empty() { "Bug report" } else { &line })?;
        }
        let (archive, library) = (play.session.archive_later(), self.library.clone());
        Ok(move || {
            let mut log = archive()?;
            log.attach(report::DETAILS, serde_json::to_vec_pretty(&report)?);
            (screenshot.png.into_iter()).for_each(|png| log.attach(report::SCREENSHOT, png));
            let path = library.write_bundle(
                if report.panic.is_some() {
                    "crash-"
                } else {
                    "report-"
                },
                &log,
            )?;
            library.app.note(format_args!("wrote the report {path:?}"));
            Ok(path)
        })
    }

    /// Turns a fault in the rules into a bug report and a dialog. Play can go on, since the step
    /// was discarded. Other errors are passed on.
    pub fn report_fault(&mut self, outcome: Result<()>) -> Result<()> {
        let fault = match outcome.as_ref().map_err(anyhow::Error::downcast_ref) {
            Err(Some(Error::Fault(fault))) => fault.clone(),
            _ => return outcome,
        };
        let Some(play) = &mut self.play else {
            return outcome;
        };
        play.forget_buttons();
        if let Some(path) = play.state.reported.get(&fault.problem).cloned() {
            return self.tell_fault(&fault, Ok(path));
        }
        let screenshot = self.screenshot();
        let write = self.prepare_report("", Some(&fault.problem), screenshot)?;
        let about = (
            "Sorry, the game has a bug",
            "Writing a report…",
            Cancel::Stops,
        );
        self.start_task(
            about,
            || Ok(write()),
            move |client, written| client.tell_fault(&fault, written),
        );
        Ok(())
    }

    fn tell_fault(&mut self, fault: &Fault, written: Result<PathBuf>) -> Result<()> {
        let can_send = self.is_on_a_server();
        let play = self.play.as_mut().context("no game is open")?;
        let is_stuck = play.session.crash().is_some_and(Crash::is_of_a_timer);
        let back = Command::Branch(
            play.slot.clone(),
            Tick(fault.tick.0.saturating_sub(BACK_TICKS)),
        );
        let (first, outlook) = match is_stuck {
            true if play.state.is_throwaway => (
                ("Look at it", Command::Close),
                "The game cannot get past this moment.",
            ),
            true => (
                ("Go back 10 seconds", back),
                "The game cannot get past this moment, but it can go on from just before.",
            ),
            false => (
                ("Play on", Command::Close),
                "What you last did was left out.",
            ),
        };
        let mut answers = vec![first, ("Title screen", Command::Leave(Exit::ToTitle))];
        let report = match written {
            Ok(path) => {
                let words = format!("Please send this report:\n{}", path.display());
                answers.push(match can_send {
                    true => (
                        "Send the report…",
                        SyncCommand::OfferReport(path.clone()).into(),
                    ),
                    false => ("Watch it", Command::Watch(path.clone())),
                });
                play.state.reported.insert(fault.problem.clone(), path);
                words
            }
            Err(error) => format!("No report could be written: {error:#}"),
        };
        self.show(Screen::Dialog(Dialog {
            title: "Sorry, the game has a bug".to_owned(),
            words: format!("Your save is whole. {outlook}\n{report}"),
            answers,
        }));
        Ok(())
    }

    /// Reports a panic outside the rules, after which the program exits. Returns the message for the player.
    pub fn report_panic(&mut self, panic: &str) -> String {
        let screenshot = Screenshot {
            page: self.page().0,
            png: None,
        };
        match self
            .play
            .is_some()
            .then(|| self.prepare_report("", Some(panic), screenshot)?())
        {
            Some(Ok(path)) => {
                self.remember_crash(&path);
                format!(
                    "the game has a bug ({panic}). Your save is whole. Please send the report {path:?}"
                )
            }
            Some(Err(error)) => {
                format!("the game has a bug ({panic}), and no report could be written: {error:#}")
            }
            None => format!("the game has a bug ({panic}). No save was open"),
        }
    }
}
