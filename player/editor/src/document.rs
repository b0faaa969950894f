//! The tuning that is being edited: its file's values, the curves that are changed on top of those, and undo.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use sunstone_mine::content::tuning::Tuning;
use sunstone_mine::content::tuning::bounded::Points;

/// New points, by their curve's key.
pub type Edits = BTreeMap<String, Points>;

struct Change {
    key: String,
    /// The points that undoing or redoing it gives.
    points: Points,
}

pub struct Document {
    /// As the file has it.
    saved: Tuning,
    /// An edit stays even while the file agrees with it, so that a file which changes twice does not take it away.
    edits: Edits,
    /// With the edits.
    pub tuning: Tuning,
    /// What it is compared with.
    pub was: Tuning,
    /// What can be undone, and what can be redone.
    history: [Vec<Change>; 2],
}

fn points_in(tuning: &Tuning, key: &str) -> Points {
    tuning.curve(key).map(|it| it.points()).unwrap_or_default()
}

pub fn built_in(key: &str) -> Points {
    static DEFAULTS: LazyLock<Tuning> = LazyLock::new(Tuning::default);
    points_in(&DEFAULTS, key)
}

pub fn is_built_in(tuning: &Tuning, key: &str) -> bool {
    points_in(tuning, key) == built_in(key)
}

impl Document {
    pub fn new(saved: Tuning) -> Self {
        Self {
            edits: Edits::new(),
            tuning: saved.clone(),
            was: saved.clone(),
            saved,
            history: Default::default(),
        }
    }

    pub fn points(&self, key: &str) -> Points {
        points_in(&self.tuning, key)
    }

    pub fn unsaved(&self) -> Edits {
        let differs = |(key, points): &(&String, &Points)| points_in(&self.saved, key) != **points;
        self.edits
            .iter()
            .filter(differs)
            .map(|it| (it.0.clone(), it.1.clone()))
            .collect()
    }

    /// Changes a curve, with no step to undo yet.
    pub fn try_out(&mut self, key: &str, points: Points) -> Result<(), String> {
        self.tuning
            .curve_mut(key)
            .ok_or(format!("there is no curve {key}"))?
            .set(&points)?;
        self.edits.insert(key.to_owned(), points);
        Ok(())
    }

    /// Makes a step to undo of all that was tried out since the curve was `before`.
    pub fn commit(&mut self, key: &str, before: Points) {
        if self.points(key) != before {
            self.history[0].push(Change {
                key: key.to_owned(),
                points: before,
            });
            self.history[1].clear();
        }
        self.forget_if_saved(key);
    }

    pub fn change(&mut self, key: &str, points: Points) -> Result<(), String> {
        let before = self.points(key);
        self.try_out(key, points).map(|()| self.commit(key, before))
    }

    /// Once a curve has been put back as the file has it, it follows the file again.
    fn forget_if_saved(&mut self, key: &str) {
        if self.points(key) == points_in(&self.saved, key) {
            self.edits.remove(key);
        }
    }

    pub fn can_undo(&self, is_redo: bool) -> bool {
        !self.history[usize::from(is_redo)].is_empty()
    }

    /// Returns the key of the curve that it changed.
    pub fn undo(&mut self, is_redo: bool) -> Option<String> {
        let Change { key, points } = self.history[usize::from(is_redo)].pop()?;
        let now = self.points(&key);
        self.try_out(&key, points).ok()?;
        self.forget_if_saved(&key);
        self.history[usize::from(!is_redo)].push(Change {
            key: key.clone(),
            points: now,
        });
        Some(key)
    }

    /// Takes the file's new values, and keeps the edits on top. Returns the curves that were changed in both places. For
    /// each, undoing gives the file's points.
    pub fn reread(&mut self, saved: Tuning) -> Vec<String> {
        let (before, mut both) = (std::mem::replace(&mut self.saved, saved), Vec::new());
        self.tuning.clone_from(&self.saved);
        for (key, points) in self.edits.clone() {
            let theirs = points_in(&self.saved, &key);
            if theirs != points && theirs != points_in(&before, &key) {
                self.history[0].push(Change {
                    key: key.clone(),
                    points: theirs,
                });
                both.push(key.clone());
            }
            // If the file no longer has this curve, the edit is not shown, but is still saved.
            _ = self.try_out(&key, points);
        }
        both
    }

    /// `written` are now in the file, which has the values `saved`.
    pub fn mark_saved(&mut self, saved: Tuning, written: &Edits) {
        // A curve that was put back while it was being written now differs from the file.
        for key in written.keys() {
            self.edits.insert(key.clone(), self.points(key));
        }
        self.saved.clone_from(&saved);
        self.reread(saved);
        self.edits = self.unsaved();
    }

    pub fn discard(&mut self) {
        self.edits.clear();
        self.tuning.clone_from(&self.saved);
    }
}
