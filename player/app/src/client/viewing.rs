//! The commands of the forms that open over the viewer.

use sunstone_store::Error;

use super::Client;
use super::screens::Screen;
use super::screens::log_forms::{FilterForm, SearchForm};
use super::task::Cancel;
use super::viewer::{Viewer, search};
use crate::ui::text_field::TextField;

const LONGEST_CONDITION: usize = 1_000;
const LONGEST_FILTER: usize = 200;

impl Client {
    /// Closes any form that is over the viewer, and returns the viewer.
    pub(super) fn back_to_viewer(&mut self) -> Option<&mut Viewer> {
        self.screens.pop_if(|it| {
            matches!(
                it.0,
                Screen::GoTo(_) | Screen::Search(_) | Screen::Filter(_)
            )
        });
        match self.screens.last_mut() {
            Some((Screen::Viewer(viewer), _)) => Some(viewer),
            _ => None,
        }
    }

    pub(super) fn show_search(&mut self) {
        if let Some(mut condition) = self
            .back_to_viewer()
            .map(|it| TextField::new(&it.matches.condition, LONGEST_CONDITION))
        {
            condition.select_all();
            self.show(Screen::Search(Box::new(SearchForm {
                condition,
                problem: None,
            })));
        }
    }

    pub(super) fn show_filter(&mut self) {
        if let Some(filter) = self.back_to_viewer().map(|it| it.filter.clone()) {
            let mut words = TextField::new(&filter.words, LONGEST_FILTER);
            words.select_all();
            self.show(Screen::Filter(Box::new(FilterForm {
                words,
                shows_movement: filter.shows_movement,
            })));
        }
    }

    pub(super) fn search(&mut self, condition: String) {
        let Some((Screen::Viewer(viewer), _)) = self.screens.iter().nth_back(1) else {
            return;
        };
        let (game, path) = viewer.log();
        let work = move || match search::search(game, &path, condition) {
            Err(error) if matches!(error.downcast_ref(), Some(Error::Cancelled)) => Err(error),
            other => Ok(other),
        };
        self.start_task(
            ("Searching", "Reading the log…", Cancel::Forgets),
            work,
            |client, found| {
                match (found, client.screens.last_mut()) {
                    (Ok(matches), _) if !matches.cursors.is_empty() => {
                        client.remark = client.back_to_viewer().map(|it| it.show_matches(matches))
                    }
                    (found, Some((Screen::Search(form), _))) => {
                        form.problem = Some(found.map_or_else(
                            |it| format!("That did not work: {it:#}"),
                            |it| it.describe(None) + ".",
                        ));
                    }
                    _ => {}
                }
                Ok(())
            },
        );
    }
}
