//! Follows a value that is to be made large, and looks for a few inputs that raise it for ever at no cost.

use std::collections::{BTreeMap, VecDeque};

use anyhow::Result;
use sunstone_engine::Tick;
use sunstone_plugin::erased::{AnyState, AnyValue};
use sunstone_qa::shrinker::Timed;
use sunstone_qa::watch::Watch;

use super::episode::Episode;
use super::trail::Point;

const LONGEST_LOOP: usize = 6;
/// A loop counts as endless once it has paid this many times running.
pub const LAPS: usize = 40;
/// How many of an episode's gains are tried for a loop.
const GAINS_TRIED: u32 = 2;
const UNDOINGS_A_KIND: u32 = 5;

#[derive(Clone)]
struct Reading {
    value: f64,
    holdings: BTreeMap<String, u64>,
}

impl Reading {
    fn is_a_free_gain_on(&self, earlier: &Self) -> bool {
        self.value > earlier.value
            && earlier
                .holdings
                .iter()
                .all(|(item, count)| self.holdings.get(item).unwrap_or(&0) >= count)
    }
}

#[derive(Clone)]
struct Move {
    before: Reading,
    input: AnyValue,
    wait_ticks: u32,
}

pub struct Meter {
    watch: Watch,
    value: f64,
    /// The latest last.
    moves: VecDeque<Move>,
    gains_tried: u32,
}

/// All the laps of a loop that has paid each time.
pub struct Loop {
    pub start: Point,
    pub inputs: Vec<Timed>,
    pub end: Tick,
    pub values: [f64; 2],
}

impl Meter {
    pub fn new(path: &str) -> Self {
        Self {
            watch: Watch::new(path),
            value: 0.0,
            moves: VecDeque::new(),
            gains_tried: 0,
        }
    }

    pub fn forget_moves(&mut self) {
        self.moves.clear();
    }

    fn remember(&mut self, last: Move) {
        self.moves.push_back(last);
        self.moves
            .drain(..self.moves.len().saturating_sub(LONGEST_LOOP));
    }

    fn read(&mut self, state: &dyn AnyState) -> Reading {
        self.value = self
            .watch
            .look(state)
            .map_or(self.value, |it| it.as_f64().unwrap_or(0.0));
        Reading {
            value: self.value,
            holdings: state.holdings(),
        }
    }
}

impl Episode<'_> {
    fn reading(&mut self) -> Option<Reading> {
        Some(self.meter.as_mut()?.read(self.tools.simulation.state()))
    }

    /// Sends an input and, if it is taken, waits. Returns whether it was.
    pub fn make_move(&mut self, input: &AnyValue, wait_ticks: u32) -> Result<bool> {
        let before = self.reading();
        if !self.send(input)? {
            return Ok(false);
        }
        self.wait(wait_ticks)?;
        if let Some((before, after)) = before.zip(self.reading()).filter(|_| !self.is_stuck) {
            self.weigh(
                Move {
                    before,
                    input: input.clone(),
                    wait_ticks,
                },
                &after,
            )?;
        }
        Ok(true)
    }

    fn weigh(&mut self, last: Move, after: &Reading) -> Result<()> {
        if self
            .findings
            .highest
            .as_ref()
            .is_none_or(|it| after.value > it.0)
        {
            self.findings.highest = Some((after.value, self.here()));
        }
        let Some(meter) = &mut self.meter else {
            return Ok(());
        };
        if after.value <= last.before.value
            || self.findings.endless.is_some()
            || meter.gains_tried == GAINS_TRIED
        {
            meter.remember(last);
            return Ok(());
        }
        meter.gains_tried += 1;
        meter.remember(last.clone());
        let first = meter
            .moves
            .iter()
            .rposition(|it| after.is_a_free_gain_on(&it.before));
        let (lap, here) = (
            first.map(|it| Vec::from_iter(meter.moves.drain(it..))),
            self.bookmark(),
        );
        // Besides the last few moves as they were, it tries each kind of input as the way to undo this one.
        let mut laps = Vec::from_iter(lap);
        for kind in 0..self.known.inputs.kinds() {
            let inputs = &self.known.inputs;
            let others = (0..if inputs.varies(kind) {
                UNDOINGS_A_KIND
            } else {
                0
            })
                .filter_map(|_| inputs.make(kind, &mut self.dice));
            let undoings = inputs.like(kind, &last.input).into_iter().chain(others);
            laps.extend(undoings.map(|input| {
                vec![
                    Move {
                        input,
                        ..last.clone()
                    },
                    last.clone(),
                ]
            }));
        }
        for lap in laps {
            self.findings.endless = self.run_laps(&lap, after)?;
            self.go_back(&here)?;
            if self.findings.endless.is_some() {
                break;
            }
        }
        Ok(())
    }

    fn run_laps(&mut self, moves: &[Move], first: &Reading) -> Result<Option<Loop>> {
        let (start, mut inputs, mut last) = (self.here(), Vec::new(), first.clone());
        for _ in 0..LAPS {
            for Move {
                input, wait_ticks, ..
            } in moves
            {
                if !self.send(input)? {
                    return Ok(None);
                }
                inputs.push((self.now(), input.clone()));
                let limit = self.now().after(*wait_ticks);
                while self.next_timer(limit)?.is_some() {}
            }
            match self
                .reading()
                .filter(|it| it.is_a_free_gain_on(&last) && !self.is_stuck)
            {
                Some(reading) => last = reading,
                None => return Ok(None),
            }
        }
        Ok(Some(Loop {
            start,
            inputs,
            end: self.now(),
            values: [first.value, last.value],
        }))
    }
}
