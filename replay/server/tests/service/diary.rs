//! A game in which each input is a page of noise, so that a few fill a segment.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Emitter, Game, Masks, Misfit, State, Tick};

#[derive(Debug, Clone, PartialEq)]
pub struct Diary;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Input {
    Write { page: u64, noise: String },
    Panic,
    Spin,
    Hoard,
    Abort,
}

impl Game for Diary {
    const NAME: &'static str = "diary";
    type Tuning = ();
    type Input = Input;
    type Refusal = ();
    type Timer = ();
    /// How many pages there now are.
    type Event = u64;
    type Live = u64;
    type Flags = ();
    type Place = ();
    type Mask = ();
    type Cache = ();

    fn start((): &()) -> u64 {
        0
    }

    fn on_input(game: &mut Emitter<'_, Self>, input: &Input) -> Result<(), ()> {
        match input {
            Input::Write { .. } => game.emit(game.state().live() + 1),
            Input::Panic => panic!("the diary is on fire"),
            Input::Spin => loop {
                std::hint::spin_loop();
            },
            Input::Hoard => {
                let _hoard = std::hint::black_box(vec![1u8; 150_000_000]);
                std::thread::sleep(std::time::Duration::from_secs(60));
            }
            Input::Abort => std::process::exit(9),
        }
        Ok(())
    }

    fn next_timer(_: &State<Self>) -> Option<(Tick, ())> {
        None
    }

    fn on_timer(_: &mut Emitter<'_, Self>, (): &()) {}

    fn apply(pages: &mut u64, _: &mut Masks<Self>, _: Tick, now: &u64) -> Result<(), Misfit> {
        *pages = *now;
        Ok(())
    }
}
