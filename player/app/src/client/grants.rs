//! Gifts from support, from a file or from the server: offering one to the player, and taking it.

use std::path::PathBuf;

use anyhow::Result;
use sunstone_plugin::describe::escape_controls;
use sunstone_signing::grants;

use super::Client;
use super::screens::{Command, Exit, Screen};
use super::task::Cancel;
use crate::save_library::{Offer, Recipient};

/// A text from the grant, on one line.
fn quoted(text: &str) -> String {
    escape_controls(&Vec::from_iter(text.split_whitespace()).join(" "))
}

fn gift_in_words(offer: &Offer) -> String {
    quoted(&grants::describe(&offer.grant.gift).replace('_', " "))
}

impl Client {
    pub(super) fn open_grant(&mut self, path: PathBuf) {
        let (flush, library) = (self.flush_later(), self.library.clone());
        let open = self
            .play
            .as_ref()
            .filter(|it| !it.state.is_throwaway)
            .map(|it| it.slot.folder.clone());
        let work = move || {
            flush()?;
            let whole = grants::read(&path).and_then(|it| grants::signer(&it).map(|_| it));
            Ok(match whole {
                Ok(grant) => Ok(library.find_recipient(&grant, open.as_deref())?),
                Err(error) => Err(error),
            })
        };
        self.start_task(
            (
                "Reading",
                "Looking for the save that it is for…",
                Cancel::Forgets,
            ),
            work,
            |client, recipient| {
                match recipient {
                    Err(error) => client.tell(
                        "That gift cannot be taken",
                        format!("Ask support to send it again. The cause: {error:#}."),
                    ),
                    Ok(Recipient::Waiting(offer)) => client.offer_grant(offer),
                    Ok(Recipient::HasTaken(slot, tick)) => {
                        let words = format!(
                            "\"{}\" took it at {tick}, and a gift is taken once.",
                            slot.name
                        );
                        client.tell("You have that gift already", words);
                    }
                    Ok(Recipient::NotHere) => client.tell(
                        "That gift is for another save",
                        "None of the saves here is the one that it was made for. \
                     If you play on more than one machine, open it where you played last.",
                    ),
                }
                Ok(())
            },
        );
    }

    pub(super) fn offer_grant(&mut self, offer: Offer) {
        let grant = &offer.grant;
        let ticket = Some(quoted(&grant.ticket))
            .filter(|it| !it.is_empty())
            .map(|it| format!(" (ticket {it})"));
        let words = format!(
            "{} sends {} to \"{}\".\n\n\"{}\"{}\n\nThe save will show for good that it had a gift. Take one only if you expect it.",
            quoted(&grant.by),
            gift_in_words(&offer),
            offer.slot.name,
            quoted(&grant.reason),
            ticket.unwrap_or_default(),
        );
        self.ask(
            "A gift from support",
            &words,
            [
                ("Later", Command::Close),
                ("Take it", Command::TakeGrant(offer)),
            ],
        );
    }

    /// Offers a grant that the server has, once the player is at the title or is playing the save that it is for.
    pub(super) fn offer_fetched_grant(&mut self) -> bool {
        let is_at_hand = |offer: &Offer| match (&self.play, self.screens.last()) {
            (Some(play), None | Some((Screen::Pause, _))) => play.slot.folder == offer.slot.folder,
            (None, Some((Screen::Title(_) | Screen::Slots(_) | Screen::Sync, _))) => true,
            _ => false,
        };
        let Some(index) = self
            .syncer
            .offers
            .iter()
            .position(is_at_hand)
            .filter(|_| !self.is_working())
        else {
            return false;
        };
        let offer = self.syncer.offers.remove(index);
        self.offer_grant(offer);
        true
    }

    /// Opens the save if it is not open. The grant comes before any tick, so it can free a game that would panic on the next.
    pub(super) fn take_grant(&mut self, offer: Offer) {
        self.screens.pop();
        match &self.play {
            Some(play) if play.slot.folder == offer.slot.folder => self
                .receive_grant(&offer)
                .unwrap_or_else(|error| self.tell_failure(&error)),
            Some(_) => self.leave(Exit::ToTitle, |client| client.open_to_receive(offer)),
            None => self.open_to_receive(offer),
        }
    }

    fn open_to_receive(&mut self, offer: Offer) {
        self.open_then(offer.slot.clone(), move |client| {
            client.receive_grant(&offer)
        });
    }

    fn receive_grant(&mut self, offer: &Offer) -> Result<()> {
        if let Some(play) = &mut self.play {
            play.session.take_grant(offer.grant.clone())?;
            let note = play
                .game
                .info
                .gift_note
                .filter(|_| offer.grant.gift.items.keys().any(|it| it != "coins"));
            let words = format!(
                "You receive {}. {}",
                gift_in_words(offer),
                note.unwrap_or_default()
            );
            self.syncer
                .offers
                .retain(|it| it.grant.id != offer.grant.id);
            self.tell("The gift is yours", words.trim_end());
        }
        Ok(())
    }
}
