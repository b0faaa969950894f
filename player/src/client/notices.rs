//! Tells the player what the store has found in their save, or done to it.

use sunstone_core::Tick;
use sunstone_store::{Branch, Notice};

use super::Client;
use super::screens::dialog::Dialog;
use super::screens::{Command, Screen};
use super::shelf::Slot;

impl Client {
    pub(super) fn tell_notice(&mut self, notice: &Notice) {
        eprintln!("sunstone: {notice}");
        self.keep_name();
        let offer = self.play.as_ref().and_then(|(play, slot)| {
            let mut branches = play.sitting().saving.branches.iter();
            let branch = branches.find(|it| *notice == Notice::Damaged(it.to_string()))?;
            Some(offer_branch(branch, slot, play.log().now()))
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

    /// The store writes a save again if its folder goes during play, and its name is ours to write.
    pub(super) fn keep_name(&mut self) {
        if let Some(Err(error)) = self.play.as_mut().map(|(_, slot)| slot.keep_name()) {
            eprintln!("sunstone: {error:#}");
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
