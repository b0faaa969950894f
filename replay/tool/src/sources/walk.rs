//! Turns the listing of a store into its saves and reports, as it comes. It holds no more of the listing than one save's.

use std::iter::{Peekable, empty, once};
use std::sync::Arc;

use anyhow::{Result, ensure};
use sunstone_sync::keys::LAYOUT_KEY;

use super::layout::{Role, role};
use super::store::{Listing, Object, Store};
use super::stored_save::{StoredSave, split_key};
use super::{Content, Save, Share, Wanted};

/// The most objects of no save that are checked as one piece of work.
const OTHERS_AT_ONCE: usize = 200;

pub type Saves = Box<dyn Iterator<Item = Result<Save>> + Send>;

struct Walk {
    store: &'static Store,
    objects: Peekable<Listing>,
    /// Whether each report is a save to work on, and whether what is no save is to be checked.
    has_reports: bool,
    has_others: bool,
}

/// An account's folder, or else the folder at the top that a key is in.
fn group(key: &str) -> &str {
    let levels = if key.starts_with("accounts/") || key.starts_with("reports/") {
        2
    } else {
        1
    };
    key.rmatch_indices('/')
        .filter(|it| key[..it.0].matches('/').count() < levels)
        .map(|it| &key[..it.0])
        .next()
        .unwrap_or_default()
}

impl Walk {
    fn take_while(&mut self, most: usize, belongs: impl Fn(&str) -> bool) -> Vec<Object> {
        std::iter::from_fn(|| {
            self.objects
                .next_if(|it| it.as_ref().is_ok_and(|it| belongs(&it.key)))?
                .ok()
        })
        .take(most)
        .collect()
    }

    fn save(&self, key: &str, content: Content) -> Save {
        Save {
            name: self.store.name(key),
            key: key.to_owned(),
            content,
        }
    }
}

impl Iterator for Walk {
    type Item = Result<Save>;

    fn next(&mut self) -> Option<Result<Save>> {
        let (store, has_reports) = (self.store, self.has_reports);
        let is_other = move |key: &str| match role(key) {
            Role::OfASave => false,
            Role::Report(_) => !has_reports,
            _ => true,
        };
        loop {
            let first = match self.objects.next()? {
                Ok(object) => object,
                Err(error) => return Some(Err(error)),
            };
            let key = first.key.clone();
            if let Some((folder, _)) = split_key(&key) {
                let all =
                    once(first).chain(self.take_while(usize::MAX, |it| it.starts_with(folder)));
                let (own, others): (Vec<_>, Vec<_>) =
                    all.partition(|it| split_key(&it.key).is_some());
                // A listing that fails within a save must not make it look as if the rest were missing.
                if self.objects.peek().is_some_and(Result::is_err) {
                    continue;
                }
                return Some(Ok(self.save(
                    folder,
                    Content::Stored {
                        save: Arc::new(StoredSave::new(store, folder, own)),
                        branch: None,
                        others,
                    },
                )));
            } else if !is_other(&key) {
                return Some(Ok(self.save(&key, Content::Report(store, first))));
            } else if self.has_others {
                let rest = self.take_while(OTHERS_AT_ONCE, |it| {
                    is_other(it) && group(it) == group(&key)
                });
                return Some(Ok(Save {
                    key: key.clone(),
                    ..self.save(
                        group(&key),
                        Content::Others(store, once(first).chain(rest).collect()),
                    )
                }));
            }
        }
    }
}

/// `part` is empty for all of a store, and otherwise a folder of it.
pub fn walk(
    store: &'static Store,
    part: &str,
    wanted: Wanted,
    share: Option<Share>,
) -> Result<Saves> {
    let has_others = wanted == Wanted::SavesAndLayout;
    let objects: Listing = match part {
        "" if !store.is_a_servers => store.list("saves", share),
        "" if has_others => {
            let (folders, mut loose) = store.top()?;
            loose.retain(|it| it.key != LAYOUT_KEY);
            loose.push(Object {
                key: LAYOUT_KEY.to_owned(),
                size: 0,
                stamp: store.has_layout.into(),
            });
            loose.retain(|_| share.is_none_or(|it| it.number == 1));
            Box::new(
                loose.into_iter().map(Ok).chain(
                    folders
                        .into_iter()
                        .flat_map(move |it| store.list(&it, share)),
                ),
            )
        }
        "" if wanted == Wanted::SavesAndReports => Box::new(
            store
                .list("accounts", share)
                .chain(store.list("reports", share)),
        ),
        "" => store.list("accounts", share),
        _ if !part.contains('/') => store.list(part, share),
        _ if share.is_some_and(|it| !it.has_key(part)) => Box::new(empty()),
        _ => {
            let mut objects = store.list(part, None).peekable();
            ensure!(
                objects.peek().is_some(),
                "there is nothing at {:?}",
                store.name(part)
            );
            Box::new(objects)
        }
    };
    let objects: Listing = Box::new(objects.filter(|it| {
        !it.as_ref()
            .is_ok_and(|it| role(&it.key) == Role::Disposable)
    }));
    Ok(Box::new(Walk {
        store,
        objects: objects.peekable(),
        has_reports: wanted == Wanted::SavesAndReports || part.starts_with("reports"),
        has_others,
    }))
}
