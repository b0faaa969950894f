//! Finds the tips that this device may remove from the remote.

use std::collections::BTreeSet;

use super::save::SaveSync;
use crate::keys::{Name, TipName};

impl SaveSync<'_> {
    /// Returns this device's tips whose play a member's cover has, and that no other head goes on from. A cover that was only just
    /// `replaced` stays until a later pass, which gives a synced folder time to carry the new one first.
    pub fn covered_tips(&self, replaced: &[TipName]) -> Vec<Name> {
        let device = self.pass.device;
        let is_covered = |head: &TipName| {
            let mut copies = self
                .members
                .iter()
                .map(|it| &it.copy)
                .filter(|it| it.contains.contains(&head.id));
            // Another device's tip must be longer, or each of two could remove its own and rely on the other's.
            let outdoes = |cover: &TipName| {
                cover != head && (cover.device == device || cover.records > head.records)
            };
            head.device == device
                && copies.any(|copy| copy.cover.as_ref().is_some_and(|it| outdoes(&it.name)))
        };
        let (covered, others): (Vec<_>, Vec<_>) =
            self.replica.heads().into_iter().partition(is_covered);
        let covers = self
            .members
            .iter()
            .filter_map(|it| Some(it.copy.cover.as_ref()?.name));
        let needed = others
            .into_iter()
            .chain(covers)
            .chain(replaced.iter().copied())
            .chain(self.replica.markers());
        let needed: BTreeSet<_> = needed.flat_map(|it| self.replica.chain(&it)).collect();
        // The latest goes first, so that what a removal that is cut off leaves is whole.
        let tips = covered
            .iter()
            .flat_map(|it| self.replica.chain(it).into_iter().rev());
        tips.filter(|it| it.device == device && !needed.contains(it))
            .map(Name::Tip)
            .filter(|it| !self.replica.is_gone(it))
            .collect()
    }
}
