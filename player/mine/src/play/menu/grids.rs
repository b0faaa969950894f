//! The backpack and the dumbwaiter, as grids of slots.

use crate::play::actions;
use sunstone_app::controls::Action;
use sunstone_app::ui::{Gesture, Response, Ui};
use sunstone_canvas::{Canvas, Colour, Font, Rect};
use sunstone_engine::View;
use sunstone_mine::Mine;
use sunstone_mine::systems::input::Input;
use sunstone_mine::systems::miner::backpack::Load;
use sunstone_mine::values::item::{Item, Weight};

use super::{Choice, describe};
use crate::draw::hud::belt;
use crate::draw::{draw_item, item_name, label};

const CELL: i32 = 21;
const ROWS: i32 = 6;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stack {
    item: Item,
    count: u32,
    is_in_backpack: bool,
}

/// Draws a container's slots. Returns the focused stack, and what the player did with it.
fn grid(
    load: &Load<'_>,
    (extra, is_in_backpack): (Option<(Item, u32)>, bool),
    (area, columns): (Rect, i32),
    ui: &mut Ui<'_>,
) -> Option<(Stack, Response)> {
    let (mut stacks, mut focused) = (load.stacks(), None);
    let slots = load
        .slots
        .cast_signed()
        .min(columns * ROWS - i32::from(extra.is_some()));
    for index in 0..slots + i32::from(extra.is_some()) {
        let cell = Rect::new(
            area.x + index % columns * CELL,
            area.y + index / columns * CELL,
            CELL - 1,
            CELL - 1,
        );
        let stack = if index < slots { stacks.next() } else { extra };
        let side = if is_in_backpack {
            "backpack"
        } else {
            "dumbwaiter"
        };
        let response = ui.spot(&format!("{side} {index}"), cell, index / columns);
        ui.canvas.well(cell);
        if response.has_focus {
            ui.canvas.outline(cell, Colour::GOLD);
            ui.canvas.outline(cell.inset(1), Colour::GOLD.shade(0.6));
        }
        let Some((item, count)) = stack else { continue };
        draw_stack(item, count, cell, ui.canvas);
        if response.has_focus {
            focused = Some((
                Stack {
                    item,
                    count,
                    is_in_backpack,
                },
                response,
            ));
        }
    }
    focused
}

fn draw_stack(item: Item, count: u32, cell: Rect, canvas: &mut Canvas) {
    draw_item(canvas, (cell.x + 10, cell.y + 9), item);
    let x = cell.right() - 1 - Font::Tiny.width(&count.to_string());
    canvas.text_outlined(
        x,
        cell.bottom() - 7,
        &count.to_string(),
        Font::Tiny,
        Colour::CREAM,
    );
}

/// Returns the backpack's torches, which take no slot and are shown after the last one.
fn torches(view: View<'_, Mine>) -> Option<(Item, u32)> {
    Some((Item::TORCH, view.state.live().backpack.count(Item::TORCH))).filter(|it| it.1 > 0)
}

fn tooltip(view: View<'_, Mine>, stack: Stack, area: Rect, canvas: &mut Canvas) {
    let title = format!("{} × {}", item_name(stack.item), stack.count);
    canvas.text(area.x, area.y, &title, Font::Body, Colour::GOLD);
    canvas.paragraph(
        area.x,
        area.y + 12,
        area.width,
        &describe::item(view, stack.item),
        Colour::CREAM,
    );
}

pub fn backpack(view: View<'_, Mine>, ui: &mut Ui<'_>) -> Option<Choice> {
    let load = Load::of(view.state);
    let room = ui.board(Rect::centred(400, 214), "Backpack");
    let used = format!("{} of {} slots", load.slots_used(), load.slots);
    ui.canvas
        .text_right(room.right(), room.y - 17, &used, Font::Body, Colour::MUTED);
    let columns = if load.slots < 35 { 7 } else { 10 };
    let focused = grid(&load, (torches(view), true), (room, columns), ui);

    let side = Rect::new(
        room.x + columns * CELL + 12,
        room.y,
        room.width - columns * CELL - 12,
        0,
    );
    ui.canvas.text(
        side.x,
        side.y,
        "Slots before you slow down",
        Font::Body,
        Colour::MUTED,
    );
    for (&weight, row) in Weight::ALL.iter().zip(0..) {
        let ((used, free), y) = (load.share(weight), side.y + 15 + row * 14);
        let (colour, mark) = if used > free {
            (Colour::AMBER, "! ")
        } else {
            (Colour::GREEN, "")
        };
        ui.canvas
            .text(side.x, y, &label(weight.name()), Font::Body, Colour::CREAM);
        ui.canvas.bar(
            Rect::new(side.x + 40, y + 2, side.width - 80, 7),
            used as f32 / free.max(1) as f32,
            colour,
        );
        ui.canvas.text_right(
            side.right(),
            y,
            &format!("{mark}{used}/{free}"),
            Font::Body,
            colour,
        );
    }
    if let Some((words, colour)) = belt::weight_warning(&load) {
        ui.canvas
            .paragraph(side.x, side.y + 62, side.width, &words, colour);
    }
    let tip = Rect::new(room.x, room.bottom() - 32, room.width, 32);
    ui.canvas.well(tip);
    let is_closed = ui.footer(
        room,
        &[
            (Action::USE, "Drop one"),
            (actions::SWING, "Drop the stack"),
        ],
    );
    if let Some((stack @ Stack { item, count, .. }, response)) = focused {
        tooltip(view, stack, tip.inset(4), ui.canvas);
        if response.is_chosen || response.is_alternate {
            let count = if response.is_chosen { 1 } else { count };
            return Some(Choice::Send(Input::Drop { item, count }));
        }
    }
    is_closed.then_some(Choice::Close)
}

/// A drag or a right click moves a stack, and with shift all of its kind.
pub fn dumbwaiter(
    view: View<'_, Mine>,
    dragged: &mut Option<Stack>,
    ui: &mut Ui<'_>,
) -> Option<Choice> {
    let (pack, Some(car)) = (Load::of(view.state), Load::of_dumbwaiter(view.state)) else {
        return Some(Choice::Close);
    };
    let (gesture, room) = (ui.gesture, ui.board(Rect::centred(420, 246), "Dumbwaiter"));
    let left = Rect::new(room.x, room.y + 14, 10 * CELL, ROWS * CELL);
    let right = Rect::new(room.right() - 6 * CELL, left.y, 6 * CELL, left.height - 26);
    for (name, load, area) in [("Your backpack", &pack, left), ("The car", &car, right)] {
        let words = format!("{name}: {} of {}", load.slots_used(), load.slots);
        ui.canvas
            .text(area.x, room.y, &words, Font::Body, Colour::MUTED);
        ui.canvas.wash(area.inset(-2), Colour::NIGHT, 0.3);
    }
    ui.canvas.text_centred(
        (left.right() + right.x) / 2,
        left.y + 14,
        "←  →",
        Font::Body,
        Colour::GOLD,
    );
    let focused = grid(&pack, (torches(view), true), (left, 10), ui);
    let focused = grid(&car, (None, false), (right, 6), ui).or(focused);
    let is_sent = ui.button(
        "Send to the workshop",
        Rect::new(right.x, right.bottom() + 4, right.width, 20),
        ROWS,
    );

    let tip = Rect::new(room.x, room.bottom() - 46, room.width, 46);
    ui.canvas.well(tip);
    let help = "Drag a stack across, or right click it. With shift, all of its kind go.";
    ui.canvas.text(
        tip.x + 4,
        tip.bottom() - 15,
        help,
        Font::Body,
        Colour::MUTED,
    );
    match focused {
        Some((stack, _)) => tooltip(view, stack, tip.inset(4), ui.canvas),
        None => {
            _ = ui.canvas.paragraph(
                tip.x + 4,
                tip.y + 4,
                tip.width - 8,
                "It makes one trip. Until you send it, what you load stays on this floor.",
                Colour::CREAM,
            )
        }
    }
    let is_closed = ui.footer(
        room,
        &[
            (Action::USE, "Move the stack"),
            (actions::SWING, "Move all of its kind"),
        ],
    );
    if let Some((stack, (x, y))) = dragged.zip(ui.pointer) {
        draw_stack(
            stack.item,
            stack.count,
            Rect::new(x - 10, y - 10, CELL - 1, CELL - 1),
            ui.canvas,
        );
    }

    let moved = match (gesture, focused) {
        (Some(Gesture::Click), Some((stack, response))) if response.is_chosen => {
            dragged.replace(stack).and(None)
        }
        (Some(Gesture::Release), _) => dragged.take().filter(|stack| {
            ui.points_at(if stack.is_in_backpack { right } else { left }.inset(-12))
        }),
        (
            Some(Gesture::Alternate | Gesture::RightClick { is_shifted: true }),
            Some((stack, response)),
        ) => response.is_alternate.then_some(Stack {
            count: u32::MAX,
            ..stack
        }),
        (_, Some((stack, response))) => {
            (response.is_chosen || response.is_alternate).then_some(stack)
        }
        _ => None,
    };
    let transfer = |Stack {
                        item,
                        count,
                        is_in_backpack,
                    }| {
        let (from, to) = if is_in_backpack {
            (&pack, &car)
        } else {
            (&car, &pack)
        };
        let count = count.min(from.count(item)).min(to.room_for(item).max(1));
        if is_in_backpack {
            Input::Deposit { item, count }
        } else {
            Input::Withdraw { item, count }
        }
    };
    let input = moved
        .map(transfer)
        .or(is_sent.then_some(Input::SendDumbwaiter));
    input
        .map(Choice::Send)
        .or(is_closed.then_some(Choice::Close))
}
