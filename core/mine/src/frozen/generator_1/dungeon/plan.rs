//! Which rooms a dungeon has, and which leads to which. They make a tree, in which whatever opens
//! a lock branches off before that lock.

use sunstone_engine::Dice;

use super::rooms::{self, Template};
use crate::content::floor::Role;

pub struct Planned {
    pub template: &'static Template,
    /// It comes earlier in the plan. The entrance is its own.
    pub parent: usize,
    /// The door or the gate on the way in.
    pub barrier: Option<char>,
}

struct Plan<'a> {
    rooms: Vec<Planned>,
    dice: &'a mut Dice,
}

pub fn draw_up(own_tag: &str, dice: &mut Dice) -> Vec<Planned> {
    let own = (Role::Den, Some(own_tag));
    let (mut trials, mut locks) = (
        [(Role::Platforming, None), (Role::Puzzle, None), own],
        ["D", "Y"],
    );
    dice.shuffle(&mut trials);
    dice.shuffle(&mut locks);
    let mut way = vec![(Role::Entry, None)];
    way.extend(trials);
    way.push((Role::Lock, Some(locks[0])));
    way.extend(dice.chance(60).then_some((Role::Platforming, None)));
    way.extend(dice.chance(40).then_some((Role::Lock, Some(locks[1]))));
    way.extend([(Role::Empty, None), (Role::Lair, None)]);

    let mut plan = Plan {
        rooms: Vec::new(),
        dice,
    };
    for (index, &(role, tag)) in way.iter().enumerate() {
        let before = plan.rooms.last().map(|it| it.template);
        let bars = before.filter(|it| matches!(it.role, Role::Lock | Role::Puzzle));
        plan.add(
            role,
            tag,
            index.saturating_sub(1),
            bars.and_then(|it| it.tag?.chars().next()),
        );
    }
    let last = way.len() - 2;
    let junction = plan.junction(last - 1..=last);
    plan.add(Role::Sacrificial, None, junction, None);
    for (index, &(_, tag)) in way.iter().enumerate().filter(|it| it.1.0 == Role::Lock) {
        let junction = plan.junction(0..=index);
        plan.add(Role::Vault, tag, junction, None);
    }
    let mut junction = plan.junction(1..=last);
    if plan.dice.chance(50) {
        junction = plan.add(own.0, own.1, junction, None);
    }
    plan.add(Role::Resource, None, junction, None);
    plan.rooms
}

impl Plan<'_> {
    /// Adds a room of that role, with that tag if one is given. No drawing is used twice.
    fn add(
        &mut self,
        role: Role,
        tag: Option<&str>,
        parent: usize,
        barrier: Option<char>,
    ) -> usize {
        let is_new = |it: &&Template| self.rooms.iter().all(|room| room.template.name != it.name);
        let fitting = rooms::all()
            .iter()
            .filter(|it| it.role == role && tag.is_none_or(|_| it.tag == tag));
        let choices: Vec<_> = fitting.filter(is_new).collect();
        let &template = self
            .dice
            .pick(&choices)
            .expect("every role has enough drawings");
        self.rooms.push(Planned {
            template,
            parent,
            barrier,
        });
        self.rooms.len() - 1
    }

    /// One of these rooms of the main way that has a side free. A platforming room has none.
    fn junction(&mut self, among: std::ops::RangeInclusive<usize>) -> usize {
        let ways_on = |index| {
            self.rooms[1..]
                .iter()
                .filter(|it| it.parent == index)
                .count()
        };
        let free: Vec<_> = among
            .filter(|&it| self.rooms[it].template.role != Role::Platforming && ways_on(it) < 3)
            .collect();
        *self
            .dice
            .pick(&free)
            .expect("there are more sides than side rooms")
    }
}
