//! The editor's state, and its dealings with the window, the file and the work in the background.

use crate::panels::Span;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use sunstone_app::editor::{Editor, Request};
use sunstone_app::ui::text_field::TextField;
use sunstone_app::ui::{Gesture, Ui};
use sunstone_canvas::Colour;
use sunstone_engine::{Game, Seed};
use sunstone_mine::Mine;
use sunstone_mine::bots::pace::{Figure, Spread};
use sunstone_mine::content::tuning::Tuning;
use sunstone_mine::content::tuning::bounded::Points;
use sunstone_mine::content::tuning::coherence::{self, Flaw};
use sunstone_mine::systems::balance;
use sunstone_mine::systems::setup::Setup;
use sunstone_mine::values::place::Depth;

use crate::bots::Bots;
use crate::document::{self, Document};
use crate::dragging::{Drag, designed};
use crate::file::{News, TuningFile, WATCH_INTERVAL};
use crate::preview::{Preview, Subject};
use crate::{catalog, panels, points};

/// The bots wait this long after the last edit, so that a run of edits starts them once.
const SETTLING: Duration = Duration::from_millis(700);
pub const LONGEST_TYPED: usize = 4_000;
const SAVING: &str = "Saving…";
const NOT_CHANGED: &str = "Not changed";
const ANSWERS: [&str; 4] = ["Save", "Later", "Discard", "Cancel"];

pub struct BalanceEditor {
    pub(crate) file: TuningFile,
    pub(crate) document: Document,
    /// The key of the curve that is shown, and the depth of its chosen point.
    pub(crate) key: String,
    pub(crate) point: Option<Depth>,
    pub(crate) drag: Option<Drag>,
    pub(crate) typing: Option<TextField>,
    /// The depth that is looked at while the pointer is on no chart.
    pub(crate) depth: Depth,
    pub(crate) hovered: Option<Depth>,
    pub(crate) span: Span,
    pub(crate) seed: Seed,
    pub(crate) preview: Preview,
    pub(crate) bots: Bots,
    /// What is wrong with the tuning, each with whether the game refuses it for that.
    pub(crate) flaws: Vec<(Flaw, bool)>,
    /// The tuning that those are of, and since when it has been so.
    checked: (Tuning, Instant),
    /// The latest news, and what is wrong with the file until that is mended.
    message: (String, Colour),
    file_trouble: Option<String>,
    quits_once_saved: bool,
    request: Option<Request>,
}

fn find_flaws(tuning: &Tuning) -> Vec<(Flaw, bool)> {
    let warnings = balance::uncarriable_elevator(tuning)
        .into_iter()
        .chain(balance::warnings(tuning));
    coherence::flaws(tuning)
        .into_iter()
        .map(|it| (it, true))
        .chain(warnings.map(|it| (it, false)))
        .collect()
}

fn names<'a>(keys: impl IntoIterator<Item = &'a String>) -> String {
    Vec::from_iter(keys.into_iter().map(|it| catalog::name(it))).join(", ")
}

impl BalanceEditor {
    pub(crate) fn open(path: &Path, data: &Path) -> Result<Self> {
        let (file, tuning, drafted) = TuningFile::open(path, data)?;
        let mut keys: Vec<_> = tuning.curves().into_iter().map(|it| it.0).collect();
        keys.sort_by_key(|it| (document::is_built_in(&tuning, it), catalog::tab(it)));
        let mut editor = Self {
            file,
            key: keys.remove(0),
            flaws: find_flaws(&tuning),
            checked: (tuning.clone(), Instant::now()),
            document: Document::new(tuning),
            point: None,
            drag: None,
            typing: None,
            depth: designed(5),
            hovered: None,
            span: Span::ALL,
            seed: Seed(1),
            preview: Preview::default(),
            bots: Bots::default(),
            message: (String::new(), Colour::MUTED),
            file_trouble: None,
            quits_once_saved: false,
            request: None,
        };
        for (key, points) in drafted {
            editor.key = key;
            editor.change(points);
        }
        let unsaved = editor.document.unsaved();
        if !unsaved.is_empty() {
            editor.say(
                format!(
                    "Your unsaved changes to {} are back. Undo takes them away.",
                    names(unsaved.keys())
                ),
                Colour::GREEN,
            );
        }
        editor.check();
        Ok(editor)
    }

    pub fn tuning(&self) -> &Tuning {
        &self.document.tuning
    }

    /// The floor that is shown, if it is made from the tuning as it is now: its depth, and its worth now and as it was.
    pub fn floor(&self) -> Option<(Depth, u64, u64)> {
        let (subject, shown) = self
            .preview
            .latest
            .as_ref()
            .filter(|it| it.0 == self.subject())?;
        shown
            .as_ref()
            .map(|it| (subject.depth, it.counts.worth, it.was.worth))
    }

    pub fn problems(&self) -> impl Iterator<Item = &str> {
        self.flaws.iter().map(|it| it.0.problem.as_str())
    }

    /// What the bots have found so far, for the tuning as it was and as it is.
    pub fn pace(&self, figure: Figure) -> [Option<Spread>; 2] {
        [&self.document.was, self.tuning()]
            .map(|it| self.bots.of(it)?.spreads.get(&figure).copied())
    }

    pub fn message(&self) -> &str {
        self.coloured_message().0
    }

    /// Trouble with the file outlasts all news but that of a failure.
    pub(crate) fn coloured_message(&self) -> (&str, Colour) {
        match (&self.file_trouble, &self.message) {
            (Some(trouble), (_, colour)) if *colour != Colour::RED && self.message.0 != SAVING => {
                (trouble, Colour::RED)
            }
            (_, (words, colour)) => (words, *colour),
        }
    }

    /// What is wrong with the text that is being typed, or else with the file.
    pub(crate) fn trouble(&self) -> Option<&str> {
        let is_mistyped = self.typing.is_some() && self.message.0.starts_with(NOT_CHANGED);
        is_mistyped
            .then_some(self.message.0.as_str())
            .or(self.file_trouble.as_deref())
    }

    pub(crate) fn reset_curve(&mut self) {
        self.change(document::built_in(&self.key));
        self.point = None;
    }

    pub(crate) fn points(&self) -> Points {
        self.document.points(&self.key)
    }

    pub(crate) fn depth(&self) -> Depth {
        self.hovered.unwrap_or(self.depth)
    }

    fn say(&mut self, words: impl Into<String>, colour: Colour) {
        self.message = (words.into(), colour);
    }

    fn tell_outcome(&mut self, outcome: Result<(), String>) -> bool {
        self.say(
            outcome
                .clone()
                .err()
                .map(|it| format!("{NOT_CHANGED}: {it}."))
                .unwrap_or_default(),
            Colour::AMBER,
        );
        outcome.is_ok()
    }

    pub(crate) fn try_out(&mut self, points: Points) {
        let outcome = self.document.try_out(&self.key, points);
        self.tell_outcome(outcome);
    }

    /// Returns whether the points were taken.
    pub(crate) fn change(&mut self, points: Points) -> bool {
        let outcome = self.document.change(&self.key, points);
        self.tell_outcome(outcome)
    }

    pub(crate) fn choose_curve(&mut self, key: String) {
        (self.key, self.point) = (key, None);
    }

    pub(crate) fn turn_curve(&mut self, way: isize) {
        let mut keys: Vec<_> = self.tuning().curves().into_iter().map(|it| it.0).collect();
        keys.sort_by_key(|it| catalog::tab(it));
        let index = keys
            .iter()
            .position(|it| *it == self.key)
            .unwrap_or(0)
            .saturating_add_signed(way);
        self.choose_curve(keys.remove(index.min(keys.len() - 1)));
    }

    pub(crate) fn turn_seed(&mut self, way: i32) {
        self.seed.0 = self.seed.0.saturating_add_signed(way.into()).max(1);
    }

    pub(crate) fn undo(&mut self, is_redo: bool) {
        if let Some(key) = self.document.undo(is_redo) {
            self.say(
                format!(
                    "{} a change to {}.",
                    if is_redo { "Redid" } else { "Undid" },
                    catalog::name(&key)
                ),
                Colour::MUTED,
            );
            self.choose_curve(key);
        }
    }

    pub(crate) fn start_typing(&mut self) {
        self.typing = Some(TextField::new(
            &points::to_text(&self.points()),
            LONGEST_TYPED,
        ));
    }

    /// Returns false if what has been typed is not a curve. The field then stays open.
    pub(crate) fn finish_typing(&mut self) -> bool {
        let is_taken = match self.typing.as_ref().map(|it| points::parse(it.text())) {
            None => true,
            Some(Ok(points)) => self.change(points),
            Some(Err(problem)) => self.tell_outcome(Err(problem)),
        };
        self.typing.take_if(|_| is_taken);
        is_taken
    }

    /// Gives up the drag, the typing or the chosen point.
    pub(crate) fn cancel(&mut self) {
        self.cancel_drag();
        (self.typing, self.point) = (None, None);
        self.message.0.clear();
    }

    pub(crate) fn save(&mut self) {
        if self.finish_typing() {
            self.file.ask_to_save();
            self.say(SAVING, Colour::MUTED);
        }
    }

    pub(crate) fn play_here(&mut self) {
        if self.is_refused() {
            return self.say(
                "The game refuses this tuning until what is red is mended.",
                Colour::AMBER,
            );
        }
        match Setup::equipped_for(self.depth(), self.tuning())
            .arrange(self.seed, self.tuning().clone())
        {
            Ok(state) => self.request = Some(Request::Play(Mine::NAME, Box::new(state))),
            Err(misfit) => self.say(format!("No game can start here: {misfit}."), Colour::AMBER),
        }
    }

    pub(crate) fn is_refused(&self) -> bool {
        self.flaws.iter().any(|it| it.1)
    }

    fn check(&mut self) {
        if self.checked.0 != *self.tuning() {
            (self.flaws, self.checked) = (
                find_flaws(self.tuning()),
                (self.tuning().clone(), Instant::now()),
            );
        }
    }

    fn subject(&self) -> Subject {
        Subject {
            seed: self.seed,
            depth: self.depth(),
            tuning: self.tuning().clone(),
            was: self.document.was.clone(),
            ore: catalog::ore(&self.key),
        }
    }

    fn take_news(&mut self, news: News) {
        let name = self.file.name();
        match news.changed {
            Some(Ok(tuning)) => {
                self.file_trouble = None;
                let both = self.document.reread(tuning);
                if both.is_empty() {
                    let words = format!("{name} was changed outside, and has been read again.");
                    self.say(words, Colour::GREEN);
                } else {
                    let words =
                        "was changed in the file too. Yours is shown, and Undo gives the file's.";
                    self.say(format!("{} {words}", names(&both)), Colour::AMBER);
                }
                if self.tuning().curve(&self.key).is_none() {
                    self.turn_curve(0);
                }
            }
            Some(Err(error)) => self.file_trouble = Some(format!("{name}: {error:#}")),
            None => {}
        }
        match news.saved {
            Some(Ok((tuning, written))) => {
                self.document.mark_saved(tuning, &written);
                self.file_trouble = None;
                match self.is_refused() {
                    true => self.say(
                        "Saved, but the game refuses this file until what is red is mended.",
                        Colour::RED,
                    ),
                    false => self.say(format!("Saved {name}."), Colour::GREEN),
                }
                if self.quits_once_saved {
                    self.request = Some(Request::Quit);
                }
            }
            Some(Err(error)) => {
                self.quits_once_saved = false;
                self.say(
                    format!("Not saved, and your changes are kept: {error:#}"),
                    Colour::RED,
                );
            }
            None => {}
        }
        if let Some(error) = news.draft_failure {
            self.say(
                format!("Save soon, since a crash would lose your changes: {error:#}"),
                Colour::RED,
            );
        }
        self.check();
    }
}

impl Editor for BalanceEditor {
    fn title(&self) -> String {
        format!(
            "{}{}",
            self.file.name(),
            if self.document.unsaved().is_empty() {
                ""
            } else {
                " (unsaved)"
            }
        )
    }

    fn run(&mut self, ui: &mut Ui<'_>) {
        // A click anywhere else ends the typing, and counts only if that was a curve.
        if ui.gesture == Some(Gesture::Click)
            && !ui.points_at(panels::FIELD)
            && !self.finish_typing()
        {
            ui.gesture = None;
        }
        ui.gesture
            .into_iter()
            .for_each(|it| self.handle_key(it, ui.is_shifted));
        self.handle_mouse(ui);
        self.span = self.span.showing(self.depth());
        self.check();
        panels::run(self, ui);
    }

    fn field(&mut self) -> Option<&mut TextField> {
        self.typing.as_mut()
    }

    fn poll(&mut self, is_in_front: bool) -> bool {
        let news = self
            .file
            .poll(|| self.document.unsaved())
            .filter(|it| it.changed.is_some() || it.saved.is_some() || it.draft_failure.is_some());
        let mut has_changed = news.map(|it| self.take_news(it)).is_some();
        has_changed |= self.preview.poll(self.subject());
        let is_paused = !is_in_front
            || self.drag.is_some()
            || self.preview.is_busy()
            || self.checked.1.elapsed() < SETTLING;
        let both = [&self.document.was, &self.document.tuning];
        let playable: Vec<_> = both
            .into_iter()
            .filter(|it| coherence::flaws(it).is_empty())
            .collect();
        (self.bots.poll(&playable, is_paused) | has_changed) && is_in_front
    }

    fn next_poll(&self) -> Duration {
        if self.preview.is_busy() || self.file.is_busy() {
            Duration::from_millis(3)
        } else {
            WATCH_INTERVAL
        }
    }

    fn ask_to_close(&mut self) {
        self.cancel_drag();
        if self.finish_typing() {
            let unsaved = self.document.unsaved();
            let words = format!(
                "{} has unsaved changes to {}. Later keeps them for the next time that you open it.{}",
                self.file.name(),
                names(unsaved.keys()),
                if self.is_refused() {
                    " If you save them as they are, the game refuses the file."
                } else {
                    ""
                }
            );
            self.request = Some(if unsaved.is_empty() {
                Request::Quit
            } else {
                Request::Ask {
                    title: "Save before closing?",
                    words,
                    answers: &ANSWERS,
                }
            });
        }
    }

    fn answer(&mut self, answer: &str) {
        match answer {
            "Save" => {
                self.quits_once_saved = true;
                self.save();
            }
            "Later" => self.request = Some(Request::Quit),
            "Discard" => {
                self.document.discard();
                self.request = Some(Request::Quit);
            }
            _ => {}
        }
    }

    fn take_request(&mut self) -> Option<Request> {
        self.request.take()
    }

    fn close(&mut self) -> Result<Option<String>> {
        self.finish_typing();
        self.file
            .wait()
            .into_iter()
            .for_each(|it| self.take_news(it));
        let draft = self.file.close(self.document.unsaved())?;
        Ok(draft.map(|it| {
            format!(
                "your unsaved changes are in {it:?}, and come back when you open this file again"
            )
        }))
    }
}
