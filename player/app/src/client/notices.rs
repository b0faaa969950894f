//! Tells the player what the store has found wrong with their save, or has fixed in it, and what is wrong with their settings.

use sunstone_engine::Tick;
use sunstone_plugin::describe::escape_controls;
use sunstone_store::{Branch, Notice};

use super::Client;
use super::screens::dialog::Dialog;
use super::screens::{Command, Screen};
use super::task::Cancel;
use crate::save_library::Slot;
use crate::settings::SettingsNews;

impl Client {
    pub(super) fn tell_notice(&mut self, notice: &Notice) {
        self.app.note(notice);
        self.keep_name();
        let offer = self.play.as_ref().and_then(|play| {
            let mut branches = play.state.saving.branches.iter();
            let branch = branches.find(|it| *notice == Notice::Damaged(it.to_string()))?;
            Some(offer_branch(branch, &play.slot, play.session.now()))
        });
        let title = match notice {
            Notice::Healed(_) => "Your save has healed itself",
            Notice::Migrated(_) => "Welcome to a new version",
            Notice::Damaged(_) => "Your save was damaged",
            Notice::BackupFailed(_) => "Your game is saved, but not backed up",
            _ => "Your game is saved, but not all was checked",
        };
        self.show(Screen::Dialog(
            offer.unwrap_or(Dialog::message(title, notice)),
        ));
    }

    /// Restores the save's name file. If the folder is deleted during play, the store rewrites only the log.
    fn keep_name(&mut self) {
        let (app, mut slot) = (self.app, self.play.as_ref().map(|it| it.slot.clone()));
        let work = move || Ok(slot.as_mut().map(Slot::keep_name));
        self.start_task(
            ("Saving", "Waiting for the disk…", Cancel::Forgets),
            work,
            move |_, kept| {
                kept.into_iter()
                    .filter_map(Result::err)
                    .for_each(|error| app.note(format_args!("{error:#}")));
                Ok(())
            },
        );
    }

    pub(super) fn tell_settings_news(&mut self, news: SettingsNews) {
        let path = self.settings_file.path.clone();
        for problem in &news.problems {
            self.app
                .note(escape_controls(&format!("{path:?}: {problem}")));
        }
        match &news.problems[..] {
            [] => {}
            [problem] => self.remark(format!("settings.toml: {problem}")),
            [first, rest @ ..] => self.remark(format!(
                "settings.toml: {first}. Settings lists {} more",
                rest.len()
            )),
        }
        if let Some(failure) = news.failure {
            self.app.note(escape_controls(&failure));
            self.remark(format!("Your change lasts only until you quit: {failure}"));
        }
    }

    pub(super) fn tell_settings_problems(&mut self) {
        let (path, problems) = (
            self.settings_file.path.display(),
            &self.settings_file.problems,
        );
        let words = format!(
            "All else in {path} applies, and the file is kept as you wrote it.\n· {}",
            problems.join("\n· ")
        );
        self.tell("Problems in your settings", words);
    }
}

fn offer_branch(branch: &Branch, slot: &Slot, now: Tick) -> Dialog {
    let parting = match branch.shared.records {
        0 => "Files of a different game were in this save's folder.".to_owned(),
        _ => format!(
            "Two copies of this save were played apart after {}, as can happen in a synced folder.",
            branch.shared.tick
        ),
    };
    let add = Command::AddSave(branch.bundle.clone(), format!("Other {}", slot.name));
    Dialog {
        title: "There are two games here".to_owned(),
        words: format!(
            "{parting} Both are kept.\nThis one runs to {now}, and the other to {}. You can add \
             the other to your saves now, or later under Saves, Import.",
            branch.through
        ),
        answers: vec![("Play on", Command::Close), ("Add the other", add)],
    }
}
