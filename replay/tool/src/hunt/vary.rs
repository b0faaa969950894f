//! Plays a recipe again and again, each time with a few changes.

use anyhow::Result;
use sunstone_engine::Tick;
use sunstone_plugin::erased::AnyValue;

use super::episode::Episode;
use super::recipes::Recipe;

const SECOND: u32 = Tick::PER_SECOND;
/// An input that is refused is sent again after each of so many timers, in case the player was only busy.
const PATIENCE_TIMERS: u32 = 3;
const PATIENCE_TICKS: u32 = 6 * SECOND;
const MOST_REPEATS: u32 = 40;
/// How far what has been set going is followed at the end, and how many timers a long wait takes.
const LAST_TIMERS: u32 = 6;
const LAST_TICKS: u32 = 60 * SECOND;
const WAITED_TIMERS: u32 = 40;

/// How long before a timer an input may be sent, to race it.
const LEADS_TICKS: [u32; 4] = [1, SECOND / 3, SECOND, 3 * SECOND];

#[derive(Clone)]
enum Action {
    Send(AnyValue),
    Wait(u32),
    /// The rest are changes: an input of any kind that is taken, once or for as long as it is; a turn on the spot; or a long wait.
    Any,
    Persist,
    Turn,
    Linger,
    /// An input of each of these kinds.
    Several(Vec<usize>),
}

/// The kinds of input that are taken in a state, apart from movement, by whether the player is then still in that place.
#[derive(Default)]
struct Taken {
    staying: Vec<usize>,
    leaving: Vec<usize>,
}

impl Episode<'_> {
    pub fn vary(&mut self, recipe: &Recipe) -> Result<()> {
        let (mut plain, mut tick) = (Vec::new(), recipe.start.tick);
        for (next, input) in &recipe.inputs {
            plain.extend([Action::Wait(next.since(tick)), Action::Send(input.clone())]);
            tick = *next;
        }
        plain.push(Action::Wait(recipe.end.since(tick)));
        self.generation = recipe.generation + 1;
        // Most episodes do many things at once. A bug that needs any three of them is then met in about one try of eight, where
        // single changes would have to hit on just those three.
        let mut taken = Taken::default();
        if self.dice.chance(60) {
            let played = self.where_to_stop(&plain);
            plain.drain(..played).try_for_each(|it| self.act(&it))?;
            if self.is_stuck {
                return Ok(());
            }
            taken = self.taken_here()?;
            self.budget_steps += self.findings.steps;
        }
        let start = self.bookmark();
        while !self.is_over() {
            let mut actions = plain.clone();
            let changes = match taken.staying.is_empty() {
                true => self.one_of([1, 1, 2, 2, 3, 4]),
                false => self.one_of([0, 1, 1, 2]),
            };
            (0..changes).for_each(|_| self.change(&mut actions, &taken));
            let (percent, mut kinds) = (self.one_of([30, 50, 70]), taken.staying.clone());
            kinds.retain(|_| self.dice.chance(percent));
            self.dice.shuffle(&mut kinds);
            let is_second = matches!(actions[0], Action::Turn | Action::Linger);
            actions.insert(is_second.into(), Action::Several(kinds));
            actions.iter().try_for_each(|it| self.act(it))?;
            self.race_last_timers(&taken)?;
            self.findings.steps += 1;
            self.go_back(&start)?;
        }
        Ok(())
    }

    /// Chooses how many of a recipe's actions to play before doing many things. Most can be done where something just was.
    fn where_to_stop(&mut self, plain: &[Action]) -> usize {
        let latest = plain.len().saturating_sub(2);
        let anywhere = self.dice.below(latest as u32 + 1) as usize;
        let deeds = Vec::from_iter((1..latest).filter(|&it| self.deed(&plain[it - 1]).is_some()));
        let after_a_deed = self.dice.pick(&deeds).map_or(0, |it| *it);
        self.one_of([after_a_deed, after_a_deed, anywhere, latest, latest])
    }

    fn taken_here(&mut self) -> Result<Taken> {
        let inputs = &self.known.inputs;
        let kinds = Vec::from_iter((0..inputs.kinds()).filter(|&it| !inputs.is_movement(it)));
        let place = |episode: &Self| Some(episode.tools.simulation.state().place(None)?.text());
        let (here, mut taken) = (place(self), Taken::default());
        self.try_each(&kinds, |after, kind| match place(after) == here {
            true => taken.staying.push(kind),
            false => taken.leaving.push(kind),
        })?;
        Ok(taken)
    }

    /// One more input. Leaving is never among the many things, so it is often this.
    fn one_input(&mut self, taken: &Taken) -> Action {
        let kinds = self.one_of([&taken.leaving[..], &taken.leaving, &taken.staying, &[]]);
        (self.dice.pick(kinds)).map_or(Action::Any, |&it| Action::Several(vec![it]))
    }

    /// The kind of input that an action sends, unless that is movement.
    fn deed(&self, action: &Action) -> Option<usize> {
        let (inputs, Action::Send(input)) = (&self.known.inputs, action) else {
            return None;
        };
        (inputs.kind_of(&self.game.encode_input(input))).filter(|&it| !inputs.is_movement(it))
    }

    fn change(&mut self, actions: &mut Vec<Action>, taken: &Taken) {
        if self.dice.chance(15) {
            let deeds = Vec::from_iter(
                (0..actions.len()).filter_map(|at| Some((at, self.deed(&actions[at])?))),
            );
            if let Some(&(at, kind)) = self.dice.pick(&deeds) {
                // It is left out, or done with other data.
                let is_redone = self.known.inputs.varies(kind) && self.dice.chance(50);
                actions[at] = Action::Several(Vec::from_iter(is_redone.then_some(kind)));
                return;
            }
        }
        let change = match self.dice.below(10) {
            0 => Action::Persist,
            1 => Action::Turn,
            2 | 3 => Action::Linger,
            _ => self.one_input(taken),
        };
        let last_input = actions
            .iter()
            .rposition(|it| matches!(it, Action::Send(_)))
            .unwrap_or(0);
        let anywhere = self.dice.below(actions.len() as u32 + 1) as usize;
        match (self.dice.below(5), actions.last().cloned()) {
            // A race with the timer that brings the event.
            (0 | 1, Some(Action::Wait(ticks @ 2..))) => {
                let lead = self.one_of(LEADS_TICKS).min(ticks);
                actions.splice(
                    actions.len() - 1..,
                    [Action::Wait(ticks - lead), change, Action::Wait(lead)],
                );
            }
            (0, _) => actions.insert(last_input, change),
            (1, _) => actions.push(change),
            (2 | 3, _) => actions.insert(0, change),
            _ => actions.insert(anywhere, change),
        }
    }

    /// Follows what has been set going, and just before some of its slower timers sends an input.
    fn race_last_timers(&mut self, taken: &Taken) -> Result<()> {
        let limit = self.now().after(LAST_TICKS);
        for _ in 0..LAST_TIMERS {
            let Some(due) = self
                .tools
                .simulation
                .state()
                .next_due()
                .filter(|it| *it <= limit)
            else {
                break;
            };
            let ticks = due.since(self.now());
            if ticks > SECOND && self.dice.chance(50) {
                let lead = self.one_of(LEADS_TICKS);
                self.wait(ticks.saturating_sub(lead))?;
                let input = self.one_input(taken);
                self.act(&input)?;
            }
            self.run_timers(1, LAST_TICKS)?;
        }
        Ok(())
    }

    /// Runs up to so many timers, of those that are due within a time. The clock stops at the last.
    fn run_timers(&mut self, count: u32, ticks: u32) -> Result<bool> {
        let limit = self.now().after(ticks);
        for ran in 0..count {
            let is_due = self
                .tools
                .simulation
                .state()
                .next_due()
                .is_some_and(|it| it <= limit);
            if !is_due || self.next_timer(limit)?.is_none() {
                return Ok(ran > 0);
            }
        }
        Ok(true)
    }

    pub fn send_when_free(&mut self, input: &AnyValue) -> Result<bool> {
        for _ in 0..=PATIENCE_TIMERS {
            if self.make_move(input, 0)? {
                return Ok(true);
            } else if !self.run_timers(1, PATIENCE_TICKS)? {
                break;
            }
        }
        Ok(false)
    }

    fn persist(&mut self, input: &AnyValue) -> Result<()> {
        for _ in 0..MOST_REPEATS {
            if self.is_over() || !self.send_when_free(input)? {
                break;
            }
        }
        Ok(())
    }

    fn send_several(&mut self, kinds: &[usize]) -> Result<()> {
        for &kind in kinds {
            let mut input = self.try_kind(kind)?;
            if input.is_none() && self.run_timers(2, PATIENCE_TICKS)? {
                input = self.try_kind(kind)?;
            }
            match (input, self.dice.below(20)) {
                (Some(input), 0) => self.persist(&input)?,
                (Some(_), 1..6) => (0..3).try_for_each(|_| self.try_kind(kind).map(drop))?,
                _ => {}
            }
        }
        Ok(())
    }

    fn send_any(&mut self, mut kinds: Vec<usize>) -> Result<Option<AnyValue>> {
        self.dice.shuffle(&mut kinds);
        for (tried, kind) in kinds.into_iter().enumerate() {
            if let Some(input) = self.try_kind(kind)? {
                return Ok(Some(input));
            } else if tried % 12 == 11 {
                self.run_timers(2, SECOND)?;
            }
        }
        Ok(None)
    }

    fn act(&mut self, action: &Action) -> Result<()> {
        let inputs = &self.known.inputs;
        let kinds = |wanted: &dyn Fn(usize) -> bool| {
            Vec::from_iter((0..inputs.kinds()).filter(|&it| wanted(it)))
        };
        match action {
            _ if self.is_stuck => {}
            Action::Send(input) => _ = self.send_when_free(input)?,
            Action::Wait(ticks) => self.wait(*ticks)?,
            Action::Any => _ = self.send_any(kinds(&|it| !inputs.is_movement(it)))?,
            Action::Persist => {
                if self.dice.chance(50) {
                    self.act(&Action::Turn)?;
                }
                if let Some(input) = self.send_any(kinds(&|it| !inputs.is_movement(it)))? {
                    self.persist(&input)?;
                }
            }
            Action::Several(kinds) => self.send_several(kinds)?,
            Action::Turn => {
                self.send_any(kinds(&|it| inputs.is_movement(it) && inputs.varies(it)))?;
                let ticks = self.one_of([0, 1, 10, 25]);
                self.wait(ticks)?;
                self.send_any(kinds(&|it| inputs.is_movement(it) && !inputs.varies(it)))?;
            }
            Action::Linger => {
                let limit = self
                    .now()
                    .after(self.one_of([10, 60, 240, 600, 3_600, 10_000]) * SECOND);
                for _ in 0..WAITED_TIMERS {
                    self.next_timer(limit)?;
                }
            }
        }
        Ok(())
    }
}
