//! Verifying a stretch of a save in a worker: both sides of the question.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sunstone_engine::Tick;
use sunstone_plugin::erased::Games;
use sunstone_qa::encoded::Encoded;
use sunstone_store::transfer::{self, Block, Tip};
use sunstone_store::{Archive, Error};
use sunstone_sync::api::Finding;

use super::{Pool, Question};

const LONGEST_PROBLEM: usize = 500;

#[derive(Serialize, Deserialize)]
pub struct Stretch {
    checkpoint: Option<Encoded>,
    blocks: Vec<Encoded>,
    tip: Tip,
}

#[derive(Serialize, Deserialize)]
pub struct Replayed {
    pub finding: Finding,
    pub tick: Option<Tick>,
    pub seq: Option<u64>,
    pub problem: Option<String>,
    pub base: bool,
    /// The state at the end, if all is verified.
    pub checkpoint: Encoded,
}

impl Replayed {
    fn new(finding: Finding, problem: impl ToString) -> Self {
        let problem = Some(problem.to_string().chars().take(LONGEST_PROBLEM).collect());
        Self {
            finding,
            tick: None,
            seq: None,
            problem,
            base: false,
            checkpoint: Encoded::default(),
        }
    }
}

fn replay(games: &Games, stretch: Stretch) -> Result<Replayed> {
    let read = |it: &Encoded| {
        transfer::read_block(&it.0)
            .ok()
            .context("a block does not decode")
    };
    let mut blocks: Vec<_> = stretch.checkpoint.iter().map(read).collect::<Result<_>>()?;
    for block in stretch.blocks.iter().map(read) {
        // The checkpoint can lie within the first.
        let start = blocks.last().map(|it| it.end).unwrap_or_default();
        blocks.extend(transfer::rest_of(&block?, &start)?);
    }
    let log = Archive::from_blocks(blocks, stretch.tip, Default::default())?;
    let game = match games.named(log.game()) {
        Ok(game) => game,
        Err(error) => return Ok(Replayed::new(Finding::Unsupported, error)),
    };
    let base = log.origin().has_base;
    Ok(match game.replay(&log)?.verify_to_checkpoint()? {
        Ok(block) => Replayed {
            problem: None,
            base,
            checkpoint: Encoded(block.map(|it| it.frame().to_vec()).unwrap_or_default()),
            ..Replayed::new(Finding::Verified, "")
        },
        Err((tick, seq, reason)) => Replayed {
            tick: Some(tick),
            seq: Some(seq),
            base,
            ..Replayed::new(Finding::Failed, reason)
        },
    })
}

pub fn verify(games: &Games, stretch: Stretch) -> Replayed {
    replay(games, stretch).unwrap_or_else(|error| match error.downcast_ref() {
        Some(Error::Version { .. } | Error::Unreadable { .. }) => {
            Replayed::new(Finding::Unsupported, error)
        }
        _ => Replayed::new(Finding::Failed, error),
    })
}

impl Pool {
    pub fn replay(
        &self,
        checkpoint: Option<&[u8]>,
        blocks: &[Block],
        tip: Tip,
    ) -> Result<Replayed> {
        let blocks = blocks
            .iter()
            .map(|it| Encoded(it.frame().to_vec()))
            .collect();
        let answer = self.ask(&Question::Verify(Stretch {
            checkpoint: checkpoint.map(|it| Encoded(it.to_vec())),
            blocks,
            tip,
        }))?;
        Ok(answer.unwrap_or_else(|problem| Replayed::new(Finding::OverBudget, problem)))
    }
}
