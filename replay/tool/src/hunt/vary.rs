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
}

impl Episode<'_> {
    pub fn vary(&mut self, recipe: &Recipe) -> Result<()> {
        let (start, mut plain, mut tick) = (self.bookmark(), Vec::new(), recipe.start.tick);
        for (next, input) in &recipe.inputs {
            plain.extend([Action::Wait(next.since(tick)), Action::Send(input.clone())]);
            tick = *next;
        }
        plain.push(Action::Wait(recipe.end.since(tick)));
        self.generation = recipe.generation + 1;
        while !self.is_over() {
            let mut actions = plain.clone();
            (0..self.one_of([1, 1, 2, 2, 3, 4])).for_each(|_| self.change(&mut actions));
            actions.iter().try_for_each(|it| self.act(it))?;
            self.race_last_timers()?;
            self.findings.steps += 1;
            self.go_back(&start)?;
        }
        Ok(())
    }

    fn change(&mut self, actions: &mut Vec<Action>) {
        let change = [Action::Any, Action::Persist, Action::Turn, Action::Linger]
            [self.one_of([0, 0, 0, 0, 0, 0, 1, 2, 3, 3])]
        .clone();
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
    fn race_last_timers(&mut self) -> Result<()> {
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
                self.act(&Action::Any)?;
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
                let input = self.send_any(kinds(&|it| !inputs.is_movement(it)))?;
                for _ in 0..MOST_REPEATS {
                    if self.is_over()
                        || !input
                            .as_ref()
                            .map_or(Ok(false), |it| self.send_when_free(it))?
                    {
                        break;
                    }
                }
            }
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
