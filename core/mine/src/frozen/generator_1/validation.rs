//! What a floor must be before anyone plays it.

use crate::content::floor::{Floor, Tile};
use crate::values::geometry::TilePos;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    CrampedAnchor,
    NoWayThrough,
    OrphanGround,
    SealedRoom,
    BreachedShell,
}

pub fn check(floor: &Floor) -> Result<(), Flaw> {
    let require = |sound: bool, flaw| if sound { Ok(()) } else { Err(flaw) };
    let is_open = floor.openness();
    let mut anchors = floor.entry.square(1).chain(floor.exit.square(1));
    require(anchors.all(&is_open), Flaw::CrampedAnchor)?;

    let on_foot = floor.tiles.reach(floor.entry, &is_open);
    require(on_foot.reaches(floor.exit), Flaw::NoWayThrough)?;
    let reached = floor.tiles.reach(floor.entry, |at| {
        is_open(at) || floor.tile(at) == Tile::Chasm
    });
    let can_be_got_at = |at: &TilePos| at.sides().iter().any(|&s| reached.reaches(s) && is_open(s));
    require(
        floor
            .nodes
            .keys()
            .chain(floor.props.keys())
            .all(can_be_got_at),
        Flaw::OrphanGround,
    )?;
    for room in &floor.rooms {
        require(
            room.centre.square(2).any(|at| reached.reaches(at)),
            Flaw::SealedRoom,
        )?;
    }
    for at in floor.tiles.positions() {
        match floor.tile(at) {
            Tile::Void | Tile::Bedrock => {}
            Tile::Wall => {
                let is_wrapped = at.ring().iter().all(|&near| floor.tile(near) != Tile::Void);
                require(is_wrapped, Flaw::BreachedShell)?;
            }
            _ => require(reached.reaches(at) || !is_open(at), Flaw::OrphanGround)?,
        }
    }
    Ok(())
}
