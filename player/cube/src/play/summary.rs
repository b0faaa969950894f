//! What the title screen, the pause screen and the list of saves say of the Mini-World.

use anyhow::Result;
use sunstone_app::games::Moment;
use sunstone_app::{Action, GameInfo, Summary};
use sunstone_cube::world::CUBES;
use sunstone_cube::{Cube, Event, checkpoint};
use sunstone_engine::State;
use sunstone_store::Replay;

pub fn describe(info: &mut GameInfo) {
    info.name = Some("Mini-World");
    info.motto = "A world of puzzles for a rolling cube";
    info.steering = "Roll";
    info.asks_for_seed = false;
    info.usual_save_name = "My Mini-World";
    info.new_game = [
        "Roll a cube through a world of puzzles, and bring 24 lost cubes home.",
        "Start rolling",
    ];
    // End the title screen's demo before it spoils a puzzle.
    info.show_seconds = 14;
    info.has_hints = true;
    info.sounds = include_str!("../../assets/sounds.txt");
    info.choices = &[super::UP_ROLLS];
}

pub fn summarise(state: &State<Cube>, summary: &mut Summary) {
    let (section, home) = (state.live().section().name(), state.live().deposited());
    summary.place = section.to_owned();
    summary.progress = format!("{home} of {CUBES} cubes home");
    summary.card = Some([
        format!("Mini-World: {section}"),
        format!("{home} of {CUBES} cubes"),
    ]);
    summary.footnote = section.to_owned();
    summary.retreat = Some("Return to checkpoint");
    summary.keys = vec![
        (Action::USE, "Talk, drop or deposit"),
        (Action::FREEZE, Action::FREEZE.words()),
    ];
}

/// Returns a moment for each change of checkpoint.
pub fn moments(replay: &Replay<'_, Cube>) -> Result<Vec<Moment>> {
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
