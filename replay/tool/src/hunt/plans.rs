//! The ways in which an episode plays. Each chooses its own mix of inputs, since one fixed mix always undoes what would lead
//! somewhere rare: a bot that may go home never runs out of light.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::Result;
use sunstone_engine::Tick;
use sunstone_plugin::erased::{AnyBot, AnyValue};

use super::episode::Episode;

const SECOND: u32 = Tick::PER_SECOND;
/// How many inputs of a kind are tried for one that is taken, and how many of any kind for a move.
const TRIES_A_KIND: u32 = 4;
const TRIES_A_MOVE: u32 = 12;
/// How far an input that is only tried is followed.
const FOLLOWED_TIMERS: u32 = 6;
const FOLLOWED_TICKS: u32 = 10 * SECOND;
const LONGEST_WAIT_TICKS: u32 = 3 * 3600 * SECOND;
/// A bot that has sent nothing for this many turns has no more to do.
const IDLE_TURNS: u32 = 1_000;

impl Episode<'_> {
    pub fn one_of<T: Copy, const N: usize>(&mut self, options: [T; N]) -> T {
        options[self.dice.below(N as u32) as usize]
    }

    fn some_kinds(&mut self, percent: u32) -> Vec<usize> {
        (0..self.known.inputs.kinds())
            .filter(|_| self.dice.chance(percent))
            .collect()
    }

    /// Sends inputs of a kind until one is taken, and returns that.
    pub fn try_kind(&mut self, kind: usize) -> Result<Option<AnyValue>> {
        for _ in 0..if self.known.inputs.varies(kind) {
            TRIES_A_KIND
        } else {
            1
        } {
            if let Some(input) = self.known.inputs.make(kind, &mut self.dice)
                && self.make_move(&input, 0)?
            {
                return Ok(Some(input));
            }
        }
        Ok(None)
    }

    /// Returns the kinds that are taken from the state as it is.
    fn probe(&mut self, kinds: &[usize]) -> Result<Vec<usize>> {
        let mut taken = Vec::new();
        self.try_each(kinds, |_, kind| taken.push(kind))?;
        Ok(taken)
    }

    /// Tries each kind from the state as it is, and shows what came of each that is taken.
    pub fn try_each(&mut self, kinds: &[usize], mut see: impl FnMut(&Self, usize)) -> Result<()> {
        let start = self.bookmark();
        for &kind in kinds {
            if self.try_kind(kind)?.is_some() {
                let limit = self.now().after(FOLLOWED_TICKS);
                for _ in 0..FOLLOWED_TIMERS {
                    self.next_timer(limit)?;
                }
                see(self, kind);
            } else if !self.is_stuck {
                continue;
            }
            self.go_back(&start)?;
        }
        Ok(())
    }

    /// Tries everything here. Then it lets time pass, and tries again whenever that brings another kind of timer or event.
    pub fn sweep(&mut self) -> Result<()> {
        let all = self.some_kinds(100);
        let mut taken = self.probe(&all)?;
        if let Some(&kind) = self.dice.pick(&taken).filter(|_| self.dice.chance(40)) {
            self.try_kind(kind)?;
        }
        let (limit, mut times) = (self.now().after(LONGEST_WAIT_TICKS), BTreeMap::new());
        while !self.is_over()
            && let Some(step) = self.next_timer(limit)?
        {
            let kinds = step
                .records()
                .map(|it| it.kind())
                .collect::<Result<Vec<_>, _>>()?;
            let count = times.entry(kinds).or_insert(0);
            *count += 1;
            if *count <= 4 && !self.is_stuck {
                let kinds = [
                    taken.clone(),
                    self.some_kinds(if taken.len() < 4 { 100 } else { 10 }),
                ]
                .concat();
                taken.extend(self.probe(&kinds)?);
                taken.sort_unstable();
                taken.dedup();
            }
        }
        Ok(())
    }

    /// Sends one input that the rules take, perhaps many times, with a wait after each.
    fn random_move(&mut self, kinds: &[usize]) -> Result<()> {
        let longest = self.one_of([0, 0, SECOND / 4, SECOND, SECOND, 6 * SECOND]);
        let wait = self.dice.below(longest + 1);
        for _ in 0..TRIES_A_MOVE {
            let Some(input) = self
                .dice
                .pick(kinds)
                .and_then(|&it| self.known.inputs.make(it, &mut self.dice))
            else {
                break;
            };
            if self.make_move(&input, wait)? {
                for _ in 1..self.one_of([1, 1, 1, 1, 1, 2, 3, 25]) {
                    if self.is_over() || !self.make_move(&input, wait)? {
                        break;
                    }
                }
                return Ok(());
            }
        }
        self.findings.steps += 1;
        self.wait(SECOND / 2)
    }

    pub fn play_at_random(&mut self) -> Result<()> {
        let percent = self.one_of([20, 50, 100]);
        let mut kinds = self.some_kinds(percent);
        if self.dice.chance(50) {
            // Only what can be done here.
            kinds = self.probe(&kinds)?;
        }
        while !self.is_over() {
            self.random_move(&kinds)?;
        }
        Ok(())
    }

    /// A bot plays, but some kinds of its input are withheld, and some moves are made at random.
    pub fn play_hampered(&mut self, bot: &mut dyn AnyBot) -> Result<()> {
        let (withheld, random_percent, others) = (
            self.one_of([0, 15, 40]),
            self.one_of([0, 3, 15]),
            self.one_of([15, 100]),
        );
        let (withheld, others) = (self.some_kinds(withheld), self.some_kinds(others));
        self.play_bot(bot, &withheld, (random_percent, &others))
            .map(drop)
    }

    /// Plays a stretch of a long game, and returns whether the bot can go on. With `meddles`, it also does a few things that the
    /// bot never would, whose traces then lie about for the rest of the game.
    pub fn play_long(&mut self, bot: &mut dyn AnyBot, meddles: bool) -> Result<bool> {
        let mut others = self.some_kinds(25);
        others.retain(|&it| !self.known.inputs.is_movement(it));
        self.play_bot(bot, &[], (if meddles { 2 } else { 0 }, &others))
    }

    /// Returns whether the bot can go on.
    fn play_bot(
        &mut self,
        bot: &mut dyn AnyBot,
        withheld: &[usize],
        (random_percent, others): (u32, &[usize]),
    ) -> Result<bool> {
        let mut idle_turns = 0;
        while !self.is_over() {
            self.wait(0)?;
            // A bot need not cope with every state that the rules allow.
            let Ok((input, wait)) =
                catch_unwind(AssertUnwindSafe(|| bot.decide(&*self.tools.simulation)))
            else {
                return Ok(false);
            };
            let kind = input
                .as_ref()
                .and_then(|it| self.known.inputs.kind_of(&self.game.encode_input(it)));
            idle_turns = if input.is_some() { 0 } else { idle_turns + 1 };
            match input {
                _ if idle_turns == IDLE_TURNS => return Ok(false),
                _ if self.dice.chance(random_percent)
                    || kind.is_some_and(|it| withheld.contains(&it)) =>
                {
                    self.random_move(others)?
                }
                Some(input) if self.make_move(&input, wait)? => {}
                _ => {
                    self.findings.steps += 1;
                    self.wait(wait)?;
                }
            }
        }
        Ok(!self.is_stuck)
    }
}
