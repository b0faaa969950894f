//! Playing the Mini-World: four directions, one action key, and a key that balances.

mod cues;
mod summary;

use anyhow::Result;
use sunstone_app::client::overlay::{draw_hint, draw_saved};
use sunstone_app::games::Moment;
use sunstone_app::settings::{Choice, Settings};
use sunstone_app::sound::{Cue, Scene};
use sunstone_app::{Action, Controller, GameInfo, KeyCode, PadButton, Play, Summary};
use sunstone_canvas::{Canvas, Rect};
use sunstone_cube::body::Pose;
use sunstone_cube::geometry::Way;
use sunstone_cube::world::World;
use sunstone_cube::{Cube, Event, Input, Refusal, checkpoint};
use sunstone_engine::{State, Tick, View};
use sunstone_store::Replay;

/// A press this soon before a move ends is buffered until it ends.
const EARLY_TICKS: u32 = 20;
/// A balanced cube rocks between this many ticks short of its tipping point, and one.
const ROCKING_TICKS: u32 = 4;
/// Clockwise, as [`Way::ALL`] is.
const STEERING: [Action; 4] = [Action::UP, Action::RIGHT, Action::DOWN, Action::LEFT];
/// It has the name of the mine's main action, so the two share a key.
const ACT: Action = Action::new("swing", "Talk, drop or deposit", &[KeyCode::Space])
    .on_pad(PadButton::X)
    .primary();
const BALANCE: Action = Action::new("balance", "Balance on an edge", &[KeyCode::ShiftLeft])
    .on_pad(PadButton::LeftTrigger)
    .giving_way();
pub const UP_ROLLS: Choice = Choice {
    name: "up",
    label: "In the Mini-World, up rolls",
    values: &[("right", "Up-right"), ("left", "Up-left")],
};

#[derive(Default)]
pub struct CubeController {
    /// The last direction to be pressed, and when. It counts as held until its roll has had time to tip.
    tapped: Option<(Way, Tick)>,
    /// A direction that was pressed while that roll was still to tip. It comes next.
    queued: Option<Way>,
    /// When the action key was pressed. The press is buffered until the cube can act.
    asked: Option<Tick>,
}

fn way(action: Action, settings: &Settings) -> Option<Way> {
    let turns = STEERING.iter().position(|&it| it == action)?;
    Some(Way::ALL[(turns + 3 * settings.chosen(&UP_ROLLS)) % 4])
}

impl Controller for CubeController {
    type Game = Cube;

    const ACTIONS: &'static [Action] = &[ACT, Action::USE, BALANCE];

    fn press(&mut self, play: &mut Play<'_, Cube>, action: Action) -> Result<()> {
        let (now, pose) = (play.view().now, play.view().state.live().pose);
        if let Some(way) = way(action, play.input.settings) {
            let is_too_early =
                matches!(pose, Pose::Moving { lands, .. } if lands.since(now) > EARLY_TICKS);
            match pose {
                // A tap against a lean only pulls it back.
                Pose::Leaning { way: leaning, .. } if leaning == way.opposite() => {
                    (self.tapped, self.queued) = (None, None)
                }
                Pose::Leaning { .. } if self.tapped.is_some() => self.queued = Some(way),
                _ => self.tapped = (!is_too_early).then_some((way, now)),
            }
        } else if [ACT, Action::USE].contains(&action) {
            self.asked = Some(now);
        }
        Ok(())
    }

    fn follow_buttons(&mut self, play: &mut Play<'_, Cube>) -> Result<()> {
        let (now, state) = (play.view().now, play.view().state);
        self.tapped = self.tapped.filter(|&(_, pressed)| match state.live().pose {
            Pose::Moving { began, .. } => began <= pressed,
            // A tap lasts long enough to tip a roll, but not one that teeters.
            Pose::Leaning { began, .. } => now.since(began) < state.tuning().tip_ticks.get(),
            Pose::Resting { .. } => pressed == now && state.live().held.is_none(),
            // A tap to one side waits for the cube to settle.
            Pose::Righting { .. } => true,
            _ => false,
        });
        if self.tapped.is_none() {
            self.tapped = self.queued.take().map(|way| (way, now));
        }
        let held = play.held().find_map(|it| way(it, play.input.settings));
        let is_balancing = play.held().any(|it| it == BALANCE);
        self.tapped.take_if(|_| is_balancing);
        let eases_off = is_balancing
            && match state.live().pose {
                Pose::Leaning { tips, .. } => tips.since(now) <= 1,
                Pose::Righting { span, rests, .. } => rests.since(now) + ROCKING_TICKS > span,
                _ => false,
            };
        let wanted = self.tapped.map(|it| it.0).or(held).filter(|_| !eases_off);
        if wanted != state.live().held {
            play.send(wanted.map_or(Input::LetGo, Input::Steer))?;
        }
        let is_ready =
            play.view().state.live().offer(World::of(play.view().state)) != Err(Refusal::Busy);
        match self
            .asked
            .take_if(|asked| is_ready || now.since(*asked) > EARLY_TICKS)
        {
            Some(_) if is_ready => play.send(Input::Act).map(drop),
            _ => Ok(()),
        }
    }

    fn forget_buttons(&mut self) {
        *self = Self::default();
    }

    fn advance(&mut self, play: &mut Play<'_, Cube>) -> Result<()> {
        play.advance_to(play.view().now.after(1u32))?;
        play.state.cues.extend(cues::speech(play.session.view()));
        play.state
            .cues
            .extend(cues::shouting(play.session.view(), play.session.recent()));
        Ok(())
    }

    fn retreat(&mut self, play: &mut Play<'_, Cube>) -> Result<()> {
        if !play.view().state.live().pose.is_dead() {
            play.send(Input::ReturnToCheckpoint)?;
        }
        Ok(())
    }

    fn draw_over(&self, play: &Play<'_, Cube>, canvas: &mut Canvas) {
        let live = play.view().state.live();
        let is_at_start = live.standing.at == World::of(play.view().state).start
            && live.deposited() + live.carried() == 0;
        if play.input.settings.hints && is_at_start && matches!(live.pose, Pose::Resting { .. }) {
            // Draw each key's cap in the direction that it rolls the cube.
            for action in STEERING {
                let (east, south) = way(action, play.input.settings).map_or((0, 0), Way::offset);
                let (key, (x, y)) = (play.input.key(action), Rect::centred(0, 0).middle());
                canvas.key_cap(
                    x + i32::from(east - south) * 30 - Canvas::key_width(&key) / 2,
                    y + 4 + i32::from(east + south) * 13,
                    &key,
                );
            }
            let words = format!("Tap to roll. {}: only lean", play.input.key(BALANCE));
            draw_hint(&[], &words, canvas);
        }
        let is_saving = |it: &&(Tick, Event)| {
            matches!(
                it.1,
                Event::Checkpoint(checkpoint::Event::CheckpointSaved { .. })
            )
        };
        if (play.session.recent().iter().rfind(is_saving))
            .is_some_and(|it| play.state.saving.through > it.0)
        {
            draw_saved("Saved", canvas);
        }
    }

    fn describe_refusal(_: &Input, refusal: &Refusal) -> Option<String> {
        Some(refusal.to_string())
    }

    fn cue(view: View<'_, Cube>, event: &Event) -> Option<Cue> {
        cues::of(view, event)
    }

    /// Returns the ambience of birds and water.
    fn scene(state: &State<Cube>) -> Scene {
        let mut scene = Scene::SILENT;
        scene.ambience[..2].copy_from_slice(&[("town", 0.75), ("rivers", 0.3)]);
        scene.echo = if cues::is_indoors(state) { 0.6 } else { 0.0 };
        scene
    }

    fn describe(info: &mut GameInfo) {
        summary::describe(info);
    }

    fn summarise(state: &State<Cube>, summary: &mut Summary) {
        summary::summarise(state, summary);
    }

    fn moments(replay: &Replay<'_, Cube>) -> Result<Vec<Moment>> {
        summary::moments(replay)
    }
}
