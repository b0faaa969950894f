//! Where a roll leads, and what it triggers. It is independent of time, so the rules, the notches and the bots'
//! searches all share this code and cannot disagree.

use serde::{Deserialize, Serialize};

use crate::faces::{Orientation, Side};
use crate::geometry::{EDGE, Spot, Way};
use crate::works::{Event, Footing, Stop, Works};
use crate::world::{Feature, LiftKind, Material, World};

/// The player's position and the state of every mechanism, which is exactly what a checkpoint saves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename = "Standing")]
pub struct PuzzleState {
    pub at: Spot,
    pub faces: Orientation,
    pub works: Works,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gait {
    Roll,
    Climb,
    Drop,
    /// A roll over a drop that kills.
    Fall,
    Slide,
    /// A roll against the swing bridge's panel.
    Push,
    /// Up or down, on a lift.
    Ride,
    /// The platform's movement: `CastOff` for its first square, `Sail` at full speed, and `Brake` for its last.
    CastOff,
    Sail,
    Brake,
}

impl Gait {
    pub fn quarter_turns(self) -> u8 {
        match self {
            Self::Roll | Self::Fall | Self::Push => 1,
            Self::Climb | Self::Drop => 2,
            Self::Slide | Self::Ride | Self::CastOff | Self::Sail | Self::Brake => 0,
        }
    }

    pub fn is_aboard(self) -> bool {
        matches!(self, Self::CastOff | Self::Sail | Self::Brake)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Move {
    pub gait: Gait,
    pub way: Way,
    pub from: Spot,
    pub to: Spot,
}

impl Move {
    pub fn is_fatal(self) -> bool {
        self.gait != Gait::Ride && self.from.z.saturating_sub(self.to.z) > EDGE
    }
}

/// An animation during which the player cannot move.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[serde(rename = "Sight")]
pub enum Cutscene {
    Lift(u8),
    Block,
    Bridge,
    Reveal,
    Ending,
}

/// What comes after a landing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AfterLanding {
    Rest,
    Move(Move),
    Watch(Cutscene),
}

impl PuzzleState {
    pub fn at_start(world: &World) -> Self {
        Self {
            at: world.start,
            faces: Orientation::UPRIGHT,
            works: Works::at_start(world),
        }
    }

    /// At the start, with every lift opened and the block in its slot.
    pub fn all_solved(world: &World) -> Self {
        let mut standing = Self::at_start(world);
        standing.works.lifts.fill(Stop::Near);
        (standing.works.block, standing.works.block_deck) = (world.block.slot, Side::Up);
        standing
    }

    /// The ground that the cube would come down on, if there is room for it to get there.
    fn ground_ahead(&self, world: &World, way: Way) -> Option<(Spot, Footing)> {
        let (here, next) = (self.at, self.at.square().step(way));
        let ahead = self.works.solids(world, next);
        let within_reach = ahead
            .clone()
            .filter(|it| it.top <= here.z.saturating_add(EDGE));
        let ground = within_reach.max_by_key(|it| it.top)?;
        let headroom = ground.top.max(here.z).saturating_add(EDGE);
        let is_clear_ahead = ahead
            .into_iter()
            .all(|it| it.top <= ground.top || it.bottom >= headroom);
        let is_clear_above = (self.works.solids(world, here.square()))
            .all(|it| it.top <= here.z || it.bottom >= headroom);
        (is_clear_ahead && is_clear_above).then_some((next.at(ground.top), ground.footing))
    }

    /// Returns the move that steering that way makes, or `None` if it is blocked.
    pub fn attempt(&self, world: &World, way: Way) -> Option<Move> {
        let (from, (to, _)) = (self.at, self.ground_ahead(world, way)?);
        let panel = world.bridge.panels[usize::from(self.works.is_bridge_swung)];
        let gait = match i32::from(to.z) - i32::from(from.z) {
            rise if rise < -i32::from(EDGE) => Gait::Fall,
            _ if to == panel.from.step(panel.way) => (from == panel.from).then_some(Gait::Push)?,
            0 => Gait::Roll,
            1.. => Gait::Climb,
            _ => Gait::Drop,
        };
        Some(Move {
            gait,
            way,
            from,
            to,
        })
    }

    pub fn take(&mut self, taken: Move) {
        self.at = taken.to;
        (0..taken.gait.quarter_turns()).for_each(|_| self.faces = self.faces.rolled(taken.way));
    }

    /// Applies the landing of a move that the player survived. Calls `tell` with each event.
    pub fn land(
        &mut self,
        world: &World,
        last: Move,
        tell: &mut impl FnMut(Event),
    ) -> AfterLanding {
        let mut landing = Landing {
            world,
            standing: self,
            last,
            tell,
        };
        landing.leave_things_behind();
        landing
            .work_the_square()
            .or_else(|| landing.be_carried())
            .unwrap_or(AfterLanding::Rest)
    }

    /// Simulates a roll until everything is at rest, calling `visit` at each landing. Returns
    /// `None` if the roll is blocked or fatal.
    pub fn after(mut self, world: &World, way: Way, mut visit: impl FnMut(&Self)) -> Option<Self> {
        let mut next = self.attempt(world, way)?;
        while !next.is_fatal() {
            self.take(next);
            let after_landing = self.land(world, next, &mut |_| {});
            visit(&self);
            match after_landing {
                AfterLanding::Move(further) => next = further,
                _ => return Some(self),
            }
        }
        None
    }

    pub fn would_die(&self, world: &World, way: Way) -> bool {
        self.attempt(world, way).is_some() && self.after(world, way, |_| {}).is_none()
    }

    /// Returns the event that calls a two-way lift, if the player is at its empty landing on that side.
    pub fn call(&self, world: &World, way: Way) -> Option<Event> {
        let lift = world.lift_at(self.at.square().step(way))?;
        let plan = &world.lifts[usize::from(lift)];
        let other = other_stop(self.works.stop(lift))?;
        (plan.kind == LiftKind::TwoWay && plan.height(other) == self.at.z)
            .then(|| self.works.send(world, lift, other))
    }
}

fn other_stop(stop: Stop) -> Option<Stop> {
    [None, Some(Stop::Far), Some(Stop::Near)][stop as usize]
}

struct Landing<'a, F> {
    world: &'a World,
    standing: &'a mut PuzzleState,
    last: Move,
    tell: &'a mut F,
}

impl<F: FnMut(Event)> Landing<'_, F> {
    fn works(&self) -> &Works {
        &self.standing.works
    }

    fn change(&mut self, event: Event) {
        // Ignore a misfit here: the rules apply the event again when they emit it, and report it then.
        _ = self.standing.works.apply(&event);
        (self.tell)(event);
    }

    fn leave_things_behind(&mut self) {
        let world = self.world;
        let here = self.standing.at.square();
        for colour in self.works().dyes().map(|it| it.colour) {
            if !self
                .world
                .key(colour)
                .is_some_and(|it| it.zone.contains(here))
            {
                self.change(Event::KeyLost { colour });
            }
        }
        if let Some(lift) = world
            .lift_at(self.last.from.square())
            .filter(|_| self.last.gait != Gait::Ride)
            && self.world.lifts[usize::from(lift)].kind == LiftKind::OneWay
            && self.works().stop(lift) == Stop::Far
        {
            self.change(self.works().send(self.world, lift, Stop::Near));
        }
    }

    fn work_the_square(&mut self) -> Option<AfterLanding> {
        let face = self.standing.faces.down;
        if self.last.gait == Gait::Push {
            self.change(Event::BridgeSwung {
                is_swung: !self.works().is_bridge_swung,
            });
            return Some(AfterLanding::Watch(Cutscene::Bridge));
        }
        match *self.world.features.get(&self.standing.at)? {
            Feature::Key(key) if !self.works().is_open(key.opens) => {
                let colour = key.colour;
                let fits = self
                    .works()
                    .dyes()
                    .all(|it| it.colour != colour && it.face == face.opposite());
                fits.then(|| self.change(Event::KeyTaken { colour, face }));
                None
            }
            Feature::KeySwitch(key) => {
                let colour = key.colour;
                self.works()
                    .dyes()
                    .find(|it| (it.colour, it.face) == (colour, face))?;
                self.change(Event::KeyUsed { colour });
                Some(self.open(key.opens))
            }
            Feature::Switch(lift) if !self.works().is_open(lift) => {
                self.change(Event::SwitchPressed { lift });
                Some(self.open(lift))
            }
            Feature::Controller(way) if !self.works().is_block_seated(self.world) => {
                let (plan, to) = (&self.world.block, self.works().block.step(way));
                let deck = self.works().block_deck.rolled(way);
                let fits = (to == plan.slot && deck == Side::Up)
                    || self.world.material(to.at(plan.at.z)) == Some(Material::Yard);
                self.change(if fits {
                    Event::BlockRolled { way, to, deck }
                } else {
                    Event::BlockStuck { way }
                });
                Some(AfterLanding::Watch(Cutscene::Block))
            }
            _ => None,
        }
    }

    fn open(&mut self, lift: u8) -> AfterLanding {
        for colour in self.works().dyes().map(|it| it.colour) {
            if self.world.key(colour).is_some_and(|it| it.opens == lift) {
                self.change(Event::KeyLost { colour });
            }
        }
        self.change(self.works().send(self.world, lift, Stop::Near));
        AfterLanding::Watch(Cutscene::Lift(lift))
    }

    /// Returns the next move if ice, a lift or the platform carries the player on.
    fn be_carried(&mut self) -> Option<AfterLanding> {
        let (from, Move { gait, way, .. }) = (self.standing.at, self.last);
        let (gait, way, to) = match self.works().footing(self.world, from)? {
            Footing::Fixed(Material::Ice) if gait == Gait::Roll && !from.is_wet() => {
                let (to, footing) = self.standing.ground_ahead(self.world, way)?;
                let is_ice = footing == Footing::Fixed(Material::Ice) && to.z <= from.z;
                (is_ice || from.z - to.z > EDGE).then_some((Gait::Slide, way, to))?
            }
            Footing::Lift(lift) if gait != Gait::Ride => {
                let plan = &self.world.lifts[usize::from(lift)];
                let stop =
                    other_stop(self.works().stop(lift)).filter(|_| plan.kind != LiftKind::Lock)?;
                self.change(self.works().send(self.world, lift, stop));
                (Gait::Ride, way, from.square().at(plan.height(stop)))
            }
            Footing::Platform(Some(way)) if gait != Gait::Brake => {
                let beyond = |at: u8| {
                    at.checked_add_signed(way.offset().0 as i8)
                        .filter(|&it| it <= self.world.platform.squares)
                };
                let to = beyond(self.works().platform)?;
                self.change(Event::PlatformMoved { to });
                let gait = match (beyond(to), gait.is_aboard()) {
                    (None, _) => Gait::Brake,
                    (_, true) => Gait::Sail,
                    (_, false) => Gait::CastOff,
                };
                (gait, way, from.step(way))
            }
            _ => return None,
        };
        Some(AfterLanding::Move(Move {
            gait,
            way,
            from,
            to,
        }))
    }
}
