//! Tells the player what the store has found wrong with their save, or has fixed in it.

use sunstone_engine::Tick;
use sunstone_store::{Branch, Notice};

use super::Client;
use super::screens::dialog::Dialog;
use super::screens::{Command, Screen};
use crate::save_library::Slot;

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
    pub(super) fn keep_name(&mut self) {
        if let Some(Err(error)) = self.play.as_mut().map(|it| it.slot.keep_name()) {
            self.app.note(format_args!("{error:#}"));
        }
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
