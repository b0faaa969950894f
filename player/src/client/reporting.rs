//! Bug reports: one that the player asks for, and one that a panic writes by itself.

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;

use anyhow::{Context, Result};
use sunstone::Canvas;
use sunstone::qa::report::{self, Report, Shown};
use sunstone_core::Tick;
use sunstone_store::{Crash, Error};

use super::Client;
use super::screens::dialog::Dialog;
use super::screens::{Command, Exit, Screen};

/// How far back a game that cannot get past a timer is taken up again.
const BACK_TICKS: u64 = 10 * Tick::PER_SECOND as u64;

/// What was on the screen when a report was asked for.
#[derive(Debug, Clone, PartialEq)]
pub struct Sight {
    page: &'static str,
    png: Option<Vec<u8>>,
}

/// Takes the home folder out of a text, and so the name in it.
fn without_home(text: &str) -> String {
    let home = directories::BaseDirs::new().map(|it| it.home_dir().display().to_string());
    home.filter(|it| it.len() > 1)
        .map_or(text.to_owned(), |home| text.replace(&home, "~"))
}

impl Client {
    /// The game and its menu. No dialog or banner is in it, since those can show a path or a name.
    fn sight(&mut self) -> Sight {
        let (mut canvas, display) = (Canvas::default(), self.display());
        if let Some((play, _)) = &mut self.play {
            play.draw(&display, &mut canvas);
        }
        if matches!(
            self.screens.last(),
            Some((Screen::Menu(..) | Screen::Map | Screen::Settings(_), _))
        ) {
            self.run_screen(None, &mut canvas);
        }
        Sight {
            page: self.page().0,
            png: canvas.to_png().ok(),
        }
    }

    pub(super) fn ask_for_note(&mut self) {
        match (&self.play, self.screens.last()) {
            (_, Some((Screen::Report { .. } | Screen::Viewer(_), _))) => {}
            (Some(_), _) => {
                let sight = self.sight();
                self.show(Screen::Report {
                    note: String::new(),
                    sight,
                });
            }
            (None, Some((Screen::Dialog(_), _))) => {}
            (None, _) => self.tell(
                "There is no game to report on",
                "Press F8 while you are playing, just after something has gone wrong.",
            ),
        }
    }

    pub(super) fn report(&mut self, note: &str, sight: Sight) -> Result<()> {
        let path = self.write_report(note, None, sight)?;
        self.screens.pop();
        self.show(Screen::Dialog(Dialog {
            title: "Thank you. Your report is ready".to_owned(),
            words: format!(
                "Send this one file to whoever looks after the game:\n{}",
                path.display()
            ),
            answers: vec![("OK", Command::Close), ("Watch it", Command::Watch(path))],
        }));
        Ok(())
    }

    fn write_report(&mut self, note: &str, panic: Option<&str>, sight: Sight) -> Result<PathBuf> {
        let display = self.display();
        let report = Report {
            note: without_home(note.trim()),
            panic: panic.map(without_home),
            build: report::build(),
            platform: format!("{OS} {ARCH}"),
            page: sight.page.to_owned(),
            display: Shown {
                reduced_flicker: display.reduced_flicker,
                reduced_shake: display.reduced_shake,
                keys: display.keys,
                fullscreen: self.settings.fullscreen,
                scale: self.settings.scale,
                backend: self.backend.to_owned(),
            },
        };
        let (play, _) = self.play.as_mut().context("no game is open")?;
        if panic.is_none() {
            play.parts_mut().0.bookmark(if report.note.is_empty() {
                "Bug report"
            } else {
                &report.note
            })?;
        }
        let mut log = play.parts_mut().0.archive()?;
        log.attach(report::DETAILS, serde_json::to_vec_pretty(&report)?);
        (sight.png.into_iter()).for_each(|png| log.attach(report::SCREENSHOT, png));
        let path = self
            .shelf
            .put_out(if panic.is_some() { "crash-" } else { "report-" }, &log)?;
        eprintln!("sunstone: wrote the report {path:?}");
        Ok(path)
    }

    /// A failure of the rules is reported and ends nothing, since its step was discarded.
    pub fn survive(&mut self, outcome: Result<()>) -> Result<()> {
        let fault = match outcome.as_ref().map_err(anyhow::Error::downcast_ref) {
            Err(Some(Error::Fault(fault))) => fault.clone(),
            _ => return outcome,
        };
        let Some((play, slot)) = &mut self.play else {
            return outcome;
        };
        play.forget_buttons();
        let is_stuck = play.log().crash().is_some_and(Crash::is_of_a_timer);
        let back = Command::Branch(slot.clone(), Tick(fault.tick.0.saturating_sub(BACK_TICKS)));
        let known = play.sitting().reported.get(&fault.problem).cloned();
        let written = known.map(Ok).unwrap_or_else(|| {
            let sight = self.sight();
            self.write_report("", Some(&fault.problem), sight)
        });
        let (first, outlook) = match is_stuck {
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
                answers.push(("Watch it", Command::Watch(path.clone())));
                (self.play.iter_mut()).for_each(|(play, _)| {
                    _ = play
                        .parts_mut()
                        .1
                        .reported
                        .insert(fault.problem.clone(), path.clone())
                });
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

    /// For a panic outside the rules, after which the program ends. Gives what to tell the player.
    pub fn last_words(&mut self, panic: &str) -> String {
        let sight = Sight {
            page: self.page().0,
            png: None,
        };
        match self
            .play
            .is_some()
            .then(|| self.write_report("", Some(panic), sight))
        {
            Some(Ok(path)) => format!(
                "the game has a bug ({panic}). Your save is whole. Please send the report {path:?}"
            ),
            Some(Err(error)) => {
                format!("the game has a bug ({panic}), and no report could be written: {error:#}")
            }
            None => format!("the game has a bug ({panic}). No save was open"),
        }
    }
}
