//! Follows and cancels whatever this thread does with whole logs: opening, healing, migrating, importing or exporting.

use std::cell::RefCell;

use crate::Error;
use crate::error::Result;

type Observer = Box<dyn FnMut(f32) -> bool>;

thread_local! {
    static OBSERVER: RefCell<Option<Observer>> = const { RefCell::new(None) };
}

/// From now on, `goes_on` is called before each block that this thread reads in a pass over a log, with the share of that
/// pass that is done. If it returns false, the work fails with [`Error::Cancelled`], and leaves a save as a failed read would.
pub fn observe_this_thread(goes_on: impl FnMut(f32) -> bool + 'static) {
    OBSERVER.set(Some(Box::new(goes_on)));
}

pub(crate) fn report(done: u64, total: u64) -> Result<()> {
    let share = done as f32 / total.max(1) as f32;
    match OBSERVER.with_borrow_mut(|it| it.as_mut().is_none_or(|goes_on| goes_on(share))) {
        true => Ok(()),
        false => Err(Error::Cancelled),
    }
}
