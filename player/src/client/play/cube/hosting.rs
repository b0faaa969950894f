//! What the title screen and the list of saves show of the Mini-World.

use anyhow::Result;
use sunstone::cube::draw_scene;
use sunstone_core::State;
use sunstone_core::cube::bot::Progress;
use sunstone_core::cube::world::CUBES;
use sunstone_core::cube::{Cube, Event, checkpoint};
use sunstone_store::{Replay, Session};

use super::Rolling;
use crate::client::games::{DrawScene, Hosted, Moment};
use crate::client::play::Play;

impl Hosted for Cube {
    type Performer = Progress;
    /// It ends before it gives a puzzle away.
    const SHOW_SECONDS: u32 = 14;
    const DRAW_SCENE: DrawScene<Self> = draw_scene;

    fn play(session: Session<Self>) -> Box<dyn Play> {
        Box::new(Rolling::new(session))
    }

    fn card(state: &State<Self>) -> [String; 2] {
        [
            format!("Mini-World: {}", state.live().section().name()),
            format!("{} of {CUBES} cubes", state.live().deposited()),
        ]
    }

    /// Each change of checkpoint.
    fn moments(replay: &Replay<'_, Self>) -> Result<Vec<Moment>> {
        let (mut state, mut moments) = (replay.genesis_state().clone(), Vec::new());
        for entry in replay.steps() {
            let step = entry?.step;
            state.fold(&step)?;
            if step
                .events
                .contains(&Event::Checkpoint(checkpoint::Event::CheckpointSaved {
                    is_new: true,
                }))
            {
                let live = state.live();
                moments.push(Moment {
                    tick: step.tick,
                    label: format!("Checkpoint {}", moments.len() + 1),
                    detail: format!("{}, with {} home", live.section().name(), live.deposited()),
                });
            }
        }
        Ok(moments)
    }
}
