//! Drawing any game.

use std::marker::PhantomData;

use serde_json::Value;
use sunstone_canvas::{Canvas, Display, Frame, Overlays, Renderer, Tile};
use sunstone_engine::{Cause, Game, Step, Tick, View};
use sunstone_store::{Moment, Session};

use super::{AnyMoment, AnyRecord, AnySession, AnyState, AnyStep, AnyValue, typed};

/// What is drawn.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Moment(&'a dyn AnyMoment),
    Session(&'a dyn AnySession),
    /// A state at a tick, with no recent events.
    State(&'a dyn AnyState, Tick),
}

/// The methods of a [`Renderer`] that need no cache.
pub trait RendererType: Sync {
    fn create(&self) -> Box<dyn AnyRenderer>;
    fn has_overlays(&self) -> bool;
    fn movement_kinds(&self) -> &'static [&'static str];
    fn shown_state(&self) -> &'static [&'static str];
    fn tile_changes(&self, state: &dyn AnyState, place: &AnyValue, tile: Tile) -> Value;
    fn held_inputs(&self, state: &dyn AnyState) -> Vec<&'static str>;
    fn sets_timer_of(&self, input: &AnyValue, step: &dyn AnyStep) -> bool;
    fn is_landmark(&self, record: AnyRecord<'_>) -> bool;
}

/// The methods of a [`Renderer`] that need its own cache or the game's.
pub trait AnyRenderer {
    fn draw(
        &mut self,
        subject: Subject<'_>,
        display: &Display,
        overlays: Overlays,
        canvas: &mut Canvas,
    );
    fn draw_scene(
        &mut self,
        subject: Subject<'_>,
        display: &Display,
        right: i32,
        canvas: &mut Canvas,
    ) -> bool;
    fn draw_place(
        &self,
        subject: Subject<'_>,
        place: &AnyValue,
        earlier: &dyn AnyState,
    ) -> Option<Canvas>;
    fn tile_at(&self, subject: Subject<'_>, display: &Display, pixel: (i32, i32)) -> Option<Tile>;
    fn describe_tile(&self, subject: Subject<'_>, place: &AnyValue, tile: Tile) -> Option<String>;
}

pub struct RendererOf<R>(pub PhantomData<fn() -> R>);

impl<R: Renderer> RendererType for RendererOf<R> {
    fn has_overlays(&self) -> bool {
        R::HAS_OVERLAYS
    }

    fn movement_kinds(&self) -> &'static [&'static str] {
        R::MOVEMENT_KINDS
    }

    fn shown_state(&self) -> &'static [&'static str] {
        R::SHOWN_STATE
    }

    fn create(&self) -> Box<dyn AnyRenderer> {
        Box::new(WithCache {
            renderer: R::default(),
            cache: Default::default(),
        })
    }

    fn tile_changes(&self, state: &dyn AnyState, place: &AnyValue, tile: Tile) -> Value {
        R::tile_changes(typed(state), place.get(), tile)
    }

    fn held_inputs(&self, state: &dyn AnyState) -> Vec<&'static str> {
        R::held_inputs(typed(state))
    }

    fn sets_timer_of(&self, input: &AnyValue, step: &dyn AnyStep) -> bool {
        let cause = &typed::<Step<R::Game>>(step).cause;
        matches!(cause, Cause::Timer(timer) if R::sets_timer(input.get(), timer))
    }

    fn is_landmark(&self, record: AnyRecord<'_>) -> bool {
        record.event::<R::Game>().is_some_and(R::is_landmark)
    }
}

struct WithCache<R: Renderer> {
    renderer: R,
    cache: <R::Game as Game>::Cache,
}

impl<'a> Subject<'a> {
    fn open<G: Game>(self, cache: &'a G::Cache) -> (View<'a, G>, &'a [(Tick, G::Event)]) {
        match self {
            Self::Moment(moment) => {
                let Moment {
                    tick,
                    state,
                    recent,
                    ..
                } = typed::<Moment<G>>(moment);
                (View::new(state, cache, *tick), recent)
            }
            Self::Session(session) => {
                let session: &Session<G> = typed(session);
                (session.view(), session.recent())
            }
            Self::State(state, tick) => (View::new(typed(state), cache, tick), &[]),
        }
    }

    fn frame<G: Game>(self, cache: &'a G::Cache, display: &'a Display) -> Frame<'a, G> {
        let (view, recent) = self.open(cache);
        Frame::new(view, recent, display)
    }
}

impl<R: Renderer> AnyRenderer for WithCache<R> {
    fn draw(
        &mut self,
        subject: Subject<'_>,
        display: &Display,
        overlays: Overlays,
        canvas: &mut Canvas,
    ) {
        let mut frame = subject.frame(&self.cache, display);
        frame.overlays = overlays;
        self.renderer.draw(&frame, canvas);
    }

    fn draw_scene(
        &mut self,
        subject: Subject<'_>,
        display: &Display,
        right: i32,
        canvas: &mut Canvas,
    ) -> bool {
        self.renderer
            .draw_scene(&subject.frame(&self.cache, display), right, canvas)
    }

    fn draw_place(
        &self,
        subject: Subject<'_>,
        place: &AnyValue,
        earlier: &dyn AnyState,
    ) -> Option<Canvas> {
        R::draw_place(subject.open(&self.cache).0, place.get(), typed(earlier))
    }

    fn tile_at(&self, subject: Subject<'_>, display: &Display, pixel: (i32, i32)) -> Option<Tile> {
        R::tile_at(&subject.frame(&self.cache, display), pixel)
    }

    fn describe_tile(&self, subject: Subject<'_>, place: &AnyValue, tile: Tile) -> Option<String> {
        R::describe_tile(subject.open(&self.cache).0, place.get(), tile)
    }
}
