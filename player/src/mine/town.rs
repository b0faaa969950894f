//! The town's buildings and their keepers.

use sunstone_core::mine::floor::Prop;
use sunstone_core::mine::geometry::TilePos;

use super::grain::speck;
use super::{Stage, TILE};
use crate::{Canvas, Colour, Font, Rect};

const WALL_HEIGHT: i32 = 26;
const TIMBER: Colour = Colour::hex(0x6b_43_2a);
const PLASTER: Colour = Colour::hex(0xe8_d8_b4);
const INK: Colour = Colour::hex(0x1c_14_20);

/// The colour of the clothes of whoever stands at this prop, if somebody does.
pub fn keeper_colour(prop: Prop) -> Option<Colour> {
    Some(Colour::hex(match prop {
        Prop::Shop => 0xd8_78_98,
        Prop::Workshop => 0x9a_62_3c,
        Prop::Alchemist => 0x78_b8_48,
        Prop::Aarinaq => 0x40_a0_d8,
        Prop::Adventurer => 0x98_60_d0,
        _ => return None,
    }))
}

/// A building covers a block of tiles, and is drawn once, from its south-west corner.
pub fn draw_house(stage: &Stage<'_>, corner: TilePos, canvas: &mut Canvas) {
    let props = &stage.terrain.floor.props;
    let run = |dx, dy| {
        (0..)
            .take_while(|&n| props.get(&corner.offset(dx * n, dy * n)) == Some(&Prop::House))
            .count() as i32
    };
    if run(-1, 0) > 1 || run(0, 1) > 1 {
        return;
    }
    let (name, roof) = match (0..run(1, 0)).find_map(|east| props.get(&corner.offset(east, 1))) {
        Some(Prop::Shop) => ("SHOP", Colour::hex(0xc0_50_44)),
        Some(Prop::Workshop) => ("WORKSHOP", Colour::hex(0x58_68_88)),
        _ => ("GUILD", Colour::hex(0x78_50_98)),
    };
    let ((left, top), width) = (stage.camera.corner(corner), run(1, 0) * TILE);
    let front = Rect::new(left, top + TILE - WALL_HEIGHT, width, WALL_HEIGHT);
    let roof_height = run(0, -1) * TILE - WALL_HEIGHT + 8;
    canvas.wash(
        Rect::new(left + 2, front.y + WALL_HEIGHT, width, 3),
        Colour::NIGHT,
        0.25,
    );
    draw_front(front, canvas);
    draw_roof(
        Rect::new(left - 3, front.y - roof_height, width + 6, roof_height + 2),
        roof,
        canvas,
    );

    let sign = Rect::new(
        left + (width - Font::Body.width(name)) / 2 - 4,
        front.y - 12,
        Font::Body.width(name) + 8,
        13,
    );
    canvas.fill(sign.inset(1), TIMBER);
    canvas.outline(sign, INK);
    canvas.text(sign.x + 4, sign.y + 2, name, Font::Body, Colour::CREAM);
}

fn draw_front(front: Rect, canvas: &mut Canvas) {
    canvas.fill(front, PLASTER);
    let bays = front.width / TILE;
    for bay in 0..bays {
        let x = front.x + bay * TILE;
        canvas.fill(Rect::new(x, front.y, 2, front.height), TIMBER);
        if bay == bays / 2 {
            canvas.fill(
                Rect::new(x + 3, front.y + 8, 12, front.height - 8),
                TIMBER.shade(0.7),
            );
            canvas.fill(Rect::new(x + 12, front.y + 17, 1, 2), Colour::GOLD);
        } else if (bay - bays / 2) % 2 == 0 {
            let window = Rect::new(x + 4, front.y + 9, 10, 9);
            canvas.fill(window, TIMBER);
            canvas.fill(window.inset(1), Colour::GOLD);
            canvas.fill(Rect::new(window.x + 4, window.y, 2, window.height), TIMBER);
        }
    }
    canvas.fill(
        Rect::new(front.x + front.width - 2, front.y, 2, front.height),
        TIMBER,
    );
    canvas.fill(
        Rect::new(front.x, front.y + front.height - 2, front.width, 2),
        TIMBER.shade(0.6),
    );
    canvas.wash(Rect { height: 6, ..front }, Colour::NIGHT, 0.3);
}

fn draw_roof(roof: Rect, colour: Colour, canvas: &mut Canvas) {
    for down in 0..roof.height {
        for across in 0..roof.width {
            let (row, along) = (down / 5, across + down / 5 % 2 * 4);
            let is_gap = down % 5 == 4 || along % 8 == 0;
            let tone = if is_gap {
                0.68
            } else {
                1.12 - row as f32 * 0.03 - speck(along / 8, row, 50) * 0.12
            };
            canvas.put(roof.x + across, roof.y + down, colour.shade(tone));
        }
    }
    canvas.outline(roof.inset(-1), INK);
}
