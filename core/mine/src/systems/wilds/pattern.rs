//! The monsters' named attacks, the tiles that each covers, and the runs of them that each monster makes in each phase.

use sunstone_engine::Dice;

use self::Attack::*;
use crate::values::context::Context;
use crate::values::geometry::TilePos;

/// No attack reaches further from the monster than this many tiles.
pub const REACH: i32 = 9;
/// A squared distance, in tiles.
pub const NEAR: i32 = 5;

named_enum! {
    Attack {
        Spit = "spit",
        Charge = "charge",
        Burrow = "burrow",
        Stampede = "stampede",
        Beams = "beams",
        Prism = "prism",
        Stars = "stars",
        Meteor = "meteor",
        Nova = "nova",
        Bristle = "bristle",
        Roots = "roots",
        Briars = "briars",
        Lash = "lash",
        Sweep = "sweep",
        Throw = "throw",
        Leap = "leap",
        Firewalls = "firewalls",
        Stamp = "stamp",
    }
}

/// Returns the runs of attacks of one phase, from 0 to 2. A monster is open only after the last of a run.
pub fn runs(context: Context, phase: u8) -> &'static [&'static [Attack]] {
    match (context, phase) {
        (Context::Nest, 0) => &[&[Spit], &[Charge]],
        (Context::Nest, 1) => &[&[Spit, Charge], &[Burrow], &[Stampede]],
        (Context::Nest, _) => &[&[Burrow, Spit, Stampede], &[Charge, Charge, Burrow]],
        (Context::Meteor, 0) => &[&[Beams], &[Stars]],
        (Context::Meteor, 1) => &[&[Beams, Prism], &[Meteor], &[Nova]],
        (Context::Meteor, _) => &[&[Stars, Nova, Meteor], &[Prism, Beams, Nova]],
        (Context::Growth, 0) => &[&[Bristle], &[Roots]],
        (Context::Growth, 1) => &[&[Bristle, Roots], &[Briars], &[Lash]],
        (Context::Growth, _) => &[&[Briars, Briars, Lash], &[Lash, Roots, Lash]],
        (Context::Camp, 0) => &[&[Sweep], &[Throw]],
        (Context::Camp, 1) => &[&[Sweep, Throw], &[Leap, Stamp], &[Firewalls]],
        (Context::Camp, _) => &[&[Throw, Leap, Stamp], &[Firewalls, Leap, Sweep]],
    }
}

impl Attack {
    /// A low one sweeps all the ground, and has to be jumped.
    pub fn is_low(self) -> bool {
        matches!(self, Stampede | Nova | Lash | Stamp)
    }

    /// It reaches only a miner who is near.
    pub fn is_short(self) -> bool {
        matches!(self, Bristle | Sweep)
    }

    /// The monster ends up where the miner was.
    pub fn is_a_pounce(self) -> bool {
        matches!(self, Charge | Burrow | Leap)
    }

    /// Returns which tiles it covers, when it is made from `here` at a miner on another tile. That tile is always one, unless
    /// the attack is short and the miner is not near.
    pub fn covers(
        self,
        here: TilePos,
        miner: TilePos,
        dice: &mut Dice,
    ) -> impl Fn(TilePos) -> bool + use<> {
        let apart = here.distance_squared(miner);
        let (east, south) = if apart == 0 {
            (0, 1)
        } else {
            (miner.x - here.x, miner.y - here.y)
        };
        let splashes = [(); 5].map(|()| miner.offset(dice.within(-4..=4), dice.within(-4..=4)));
        move |at| {
            // Along and across the line to the miner, scaled by that line's length.
            let along = (at.x - here.x) * east + (at.y - here.y) * south;
            let across = (at.x - here.x) * south - (at.y - here.y) * east;
            let in_line =
                |halves: i32| along >= 0 && 4 * across.pow(2) <= halves.pow(2) * apart.max(1);
            let (from_here, from_miner) = (here.distance_squared(at), miner.distance_squared(at));
            let (x, y) = (at.x - miner.x, at.y - miner.y);
            match self {
                Spit => {
                    from_miner <= 1
                        || splashes.iter().any(|it| {
                            it.distance_squared(at) <= 1 && it.distance_squared(miner) > 8
                        })
                }
                Charge => in_line(3) && from_here <= apart + 12,
                Burrow | Leap => from_miner <= 2,
                Meteor => from_miner <= 4,
                Beams => x == 0 || y == 0,
                Prism => x.abs() == y.abs(),
                Stars => (x.div_euclid(2) + y.div_euclid(2)) % 2 == 0,
                Bristle => from_here <= NEAR,
                Roots => (apart * 2 / 3..=apart * 4 / 3 + 1).contains(&from_here),
                Briars => y.rem_euclid(4) < 2,
                Firewalls => x.rem_euclid(4) < 2,
                Sweep => from_here <= NEAR + 3 && along >= 0,
                Throw => in_line(1),
                Stampede | Nova | Lash | Stamp => true,
            }
        }
    }
}
