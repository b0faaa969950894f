//! Mends a save that has lost both of its own copies of some records, from the remote's.

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;
use sunstone_store::{Archive, Inspection, transfer};

use super::save::{Member, SaveSync};
use crate::Outcome;
use crate::identity::Identity;
use crate::local::if_present;

impl SaveSync<'_> {
    /// If the remote does not make it whole, the folder is left for a repair, and the remote's copy is pulled beside it.
    pub fn heal(&mut self, mut member: Member, damage: anyhow::Error) -> Result<()> {
        let known = member
            .copy
            .cover
            .as_ref()
            .map(|it| it.tip)
            .or(transfer::acknowledged_tip(&member.folder)?);
        let mut has_tried = false;
        for head in self.replica.heads() {
            if known
                .map(|it| self.replica.passes(&head, &it.mark))
                .transpose()?
                .is_some_and(|it| it != Some(true))
            {
                continue;
            }
            let Ok(log) = self.replica.archive(&head, &BTreeMap::new())? else {
                continue;
            };
            has_tried = true;
            if self.restore(&member, &log)? {
                member.read()?;
                member.note(Outcome::Healed);
                self.members.push(member);
                return Ok(());
            }
        }
        if !has_tried {
            return Err(damage);
        }
        // Deleting it must not delete the copy that is about to arrive.
        self.pass.saves.before_write();
        Identity::renew(self.pass.saves, &member.folder)?;
        self.record.copies.remove(&member.id);
        self.report.failures.push(damage.context(
            "the remote does not have all that is missing, so its copy is put beside this one",
        ));
        Ok(())
    }

    /// Puts the remote's log among the save's backups, and keeps what a repair then gives if that has lost nothing.
    fn restore(&self, member: &Member, log: &Archive) -> Result<bool> {
        let (saves, game) = (
            self.pass.saves,
            self.game_that_plays(log.game(), &log.tip())?,
        );
        let _held = saves.hold();
        saves.before_write();
        let backup = member
            .folder
            .join(format!("backups/remote-{:.8}.sunlog", log.end().head));
        fs::create_dir_all(member.folder.join("backups"))?;
        if_present(fs::remove_file(&backup))?;
        log.export(&backup)?;
        let recovery = game.repair(&Inspection::open(&member.folder)?, &mut |_| {})?;
        if recovery.lost.is_empty() {
            saves.before_write();
            game.replay(&recovery.archive)?.restore(&member.folder)?;
        }
        Ok(recovery.lost.is_empty())
    }
}
