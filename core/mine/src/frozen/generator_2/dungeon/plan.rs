//! Which rooms a dungeon has, and which leads to which. They make a tree, in which a key or a hint branches off before its lock.

use sunstone_engine::Dice;

use super::rooms::{self, Template};
use crate::content::floor::Role;

pub struct Planned {
    pub template: Template,
    /// It comes earlier in the plan. The entrance is its own.
    pub parent: usize,
    /// Whether it is entered by its parent's way on, past any door or gate, and not by a side way.
    pub is_onward: bool,
}

pub fn draw_up(own: &'static str, dice: &mut Dice) -> Option<Vec<Planned>> {
    let (mut own, mut shared) = (rooms::read(own), rooms::read(rooms::SHARED));
    let easy = own
        .iter()
        .position(|it| it.role == Role::Puzzle)
        .map(|it| own.remove(it))?;
    dice.shuffle(&mut own);
    dice.shuffle(&mut shared);
    let mut take = |role: Role, symbol: Option<char>| {
        let fits = |it: &Template| {
            it.role == role && symbol.is_none_or(|symbol| it.drawing.0.contains(symbol))
        };
        own.iter().position(fits).map(|it| own.remove(it))
    };

    // The easy puzzle teaches the mechanism before a hard one needs it.
    let mut trials = [take(Role::Platforming, None)?, easy, *shared.first()?];
    dice.shuffle(&mut trials);
    let mut way = vec![
        take(Role::Entry, None)?,
        trials[0],
        take(Role::Den, None)?,
        trials[1],
        take(Role::Lock, Some('D'))?,
    ];
    way.extend((trials[2].name != shared[0].name || dice.chance(50)).then_some(trials[2]));
    let (hard, guards_the_seams) = (take(Role::Puzzle, None)?, dice.chance(40));
    way.extend((!guards_the_seams).then_some(hard));
    way.extend([
        take(Role::Lock, Some('V'))?,
        take(Role::Empty, None)?,
        take(Role::Lair, None)?,
    ]);
    let (entry, den, door, riddle, hearth) = (0, 2, 4, way.len() - 3, way.len() - 2);
    let onward = |(index, template): (usize, Template)| Planned {
        template,
        parent: index.saturating_sub(1),
        is_onward: true,
    };
    let mut plan: Vec<_> = way.into_iter().enumerate().map(onward).collect();

    let mut branch = |template, parent, is_onward| {
        plan.push(Planned {
            template,
            parent,
            is_onward,
        });
        plan.len() - 1
    };
    branch(take(Role::Vault, None)?, *dice.pick(&[entry, den])?, false);
    branch(
        take(Role::Sacrificial, None)?,
        *dice.pick(&[den, door])?,
        false,
    );
    let junction = *dice.pick(&[riddle, hearth])?;
    let guard = match guards_the_seams {
        true => Some(hard),
        false => take(Role::Den, None).filter(|_| dice.chance(50)),
    };
    let last = guard.map_or(junction, |it| branch(it, junction, false));
    branch(take(Role::Resource, None)?, last, guard.is_some());
    Some(plan)
}
