//! Playing the Mini-World: four directions and one action key.

mod cues;
mod hosting;

use anyhow::Result;
use sunstone::cube::Scenery;
use sunstone::{Canvas, Display, Draw, Rect};
use sunstone_core::cube::body::Pose;
use sunstone_core::cube::geometry::Way;
use sunstone_core::cube::world::{CUBES, world};
use sunstone_core::cube::{Cube, Event, Input, Refusal, checkpoint};
use sunstone_core::{Step, Tick};
use sunstone_store::{Error, SaveStatus, Session};

use super::{Briefing, Hands, Log, Play, Sitting};
use crate::client::controls::{Action, Button};
use crate::client::overlay::{draw_hint, draw_saved};
use crate::client::screens::Command;
use crate::client::settings::Diagonal;
use crate::sound::Scene;

/// A press this soon before a move ends is kept until it has.
const EARLY_TICKS: u32 = 20;
/// The briefest tap counts as this long, which tips a safe roll and not one over a drop.
const TAP_TICKS: u32 = 4;
/// Clockwise, as [`Way::ALL`] is.
const STEERING: [Action; 4] = [Action::Up, Action::Right, Action::Down, Action::Left];

pub struct Rolling {
    pub session: Session<Cube>,
    sitting: Sitting,
    /// The last direction to be pressed, and when. It counts as held until its own roll has had its chance to tip.
    tapped: Option<(Way, Tick)>,
    /// When the action key was pressed, until the cube is still enough for it.
    asked: Option<Tick>,
    scenery: Scenery,
}

fn way(action: Action, up: Diagonal) -> Option<Way> {
    let turns = STEERING.iter().position(|&it| it == action)?;
    Some(Way::ALL[(turns + if up == Diagonal::Left { 3 } else { 0 }) % 4])
}

impl Rolling {
    fn new(session: Session<Cube>) -> Self {
        Self {
            sitting: Sitting::new(&session),
            tapped: None,
            asked: None,
            scenery: Scenery::default(),
            session,
        }
    }

    fn hear(&mut self, steps: &[Step<Cube>]) {
        let (view, events) = (
            self.session.view(),
            steps.iter().flat_map(|step| &step.events),
        );
        self.sitting
            .hear(events.filter_map(|event| cues::of(view, event)));
    }

    fn send(&mut self, input: Input) -> Result<()> {
        let steps = self.session.send(input)?;
        self.hear(&steps);
        if let Some(refusal) = steps.first().and_then(|step| step.refusal) {
            self.sitting.refuse(self.session.now(), refusal.to_string());
        }
        Ok(())
    }

    fn steer(&mut self, way: Option<Way>) -> Result<()> {
        match way == self.session.view().state.live().held {
            true => Ok(()),
            false => self.send(way.map_or(Input::LetGo, Input::Steer)),
        }
    }
}

impl Play for Rolling {
    fn parts(&self) -> (&dyn Log, &Sitting) {
        (&self.session, &self.sitting)
    }

    fn parts_mut(&mut self) -> (&mut dyn Log, &mut Sitting) {
        (&mut self.session, &mut self.sitting)
    }

    fn close(self: Box<Self>) -> Result<SaveStatus, Error> {
        self.session.close()
    }

    fn advance(&mut self, _: Hands<'_>) -> Result<()> {
        let steps = self.session.advance_to(self.session.now().after(1u32))?;
        self.hear(&steps);
        self.sitting.cues.extend(cues::speech(self.session.view()));
        Ok(())
    }

    fn press(&mut self, button: Button, action: Option<Action>, hands: Hands<'_>) -> Result<()> {
        let (now, pose) = (self.session.now(), self.session.view().state.live().pose);
        match action.map(|it| (it, way(it, hands.settings.up))) {
            Some((action, Some(way))) => {
                self.sitting.held.press(button, action);
                let is_too_early =
                    matches!(pose, Pose::Moving { lands, .. } if lands.since(now) > EARLY_TICKS);
                self.tapped = (!is_too_early).then_some((way, now));
            }
            Some((Action::Use | Action::Swing, _)) => self.asked = Some(now),
            _ => {}
        }
        Ok(())
    }

    fn follow_buttons(&mut self, hands: Hands<'_>) -> Result<()> {
        let (now, state) = (self.session.now(), self.session.view().state);
        self.tapped = self.tapped.filter(|&(_, pressed)| match state.live().pose {
            Pose::Moving { began, .. } => began <= pressed,
            Pose::Leaning { began, .. } => now.since(began) < TAP_TICKS,
            Pose::Resting { .. } | Pose::Righting { .. } => {
                pressed == now && state.live().held.is_none()
            }
            _ => false,
        });
        let held = self.sitting.held.latest(|it| way(it, hands.settings.up));
        self.steer(self.tapped.map(|it| it.0).or(held))?;
        let is_ready = self.session.view().state.live().offer() != Err(Refusal::Busy);
        match self
            .asked
            .take_if(|asked| is_ready || now.since(*asked) > EARLY_TICKS)
        {
            Some(_) if is_ready => self.send(Input::Act),
            _ => Ok(()),
        }
    }

    fn let_go(&mut self) -> Result<()> {
        self.forget_buttons();
        self.steer(None)
    }

    fn forget_buttons(&mut self) {
        (self.sitting.held, self.tapped, self.asked) = Default::default();
    }

    fn retreat(&mut self) -> Result<()> {
        match self.session.view().state.live().pose.is_dead() {
            true => Ok(()),
            false => self.send(Input::ReturnToCheckpoint),
        }
    }

    fn draw(&mut self, display: &Display, canvas: &mut Canvas) {
        Cube::draw(
            self.session.view(),
            self.session.recent(),
            display,
            &mut self.scenery,
            canvas,
        );
    }

    fn draw_over(&self, hands: Hands<'_>, canvas: &mut Canvas) {
        let live = self.session.view().state.live();
        let is_at_start =
            live.standing.at == world().start && live.deposited() + live.carried() == 0;
        if hands.settings.hints && is_at_start && matches!(live.pose, Pose::Resting { .. }) {
            // Each key lies where it would roll the cube.
            for action in STEERING {
                let (east, south) = way(action, hands.settings.up).map_or((0, 0), Way::offset);
                let (key, (x, y)) = (hands.key(action), Rect::centred(0, 0).middle());
                canvas.key_cap(
                    x + i32::from(east - south) * 30 - Canvas::key_width(&key) / 2,
                    y + 4 + i32::from(east + south) * 13,
                    &key,
                );
            }
            draw_hint(&[], "Tap to roll, or hold", canvas);
        }
        let is_saving = |it: &&(Tick, Event)| {
            matches!(
                it.1,
                Event::Checkpoint(checkpoint::Event::CheckpointSaved { .. })
            )
        };
        if (self.session.recent().iter().rfind(is_saving))
            .is_some_and(|it| self.sitting.saving.through > it.0)
        {
            draw_saved("Saved", canvas);
        }
    }

    /// Birds, and water.
    fn scene(&self) -> Scene {
        Scene {
            ambience: [0.75, 0.0, 0.0, 0.3, 0.0, 0.0, 0.0, 0.0],
            echo: if cues::is_indoors(self.session.view()) {
                0.6
            } else {
                0.0
            },
        }
    }

    fn whereabouts(&self) -> String {
        self.session.view().state.live().section().name().to_owned()
    }

    fn briefing(&self) -> Briefing {
        let live = self.session.view().state.live();
        Briefing {
            progress: format!("{} of {CUBES} cubes home", live.deposited()),
            footnote: live.section().name().to_owned(),
            retreat: Some(("Return to checkpoint", Command::Retreat)),
            steering: "Roll",
            keys: vec![
                (Action::Use, "Talk, drop or deposit"),
                (Action::Freeze, Action::Freeze.words()),
            ],
        }
    }
}
