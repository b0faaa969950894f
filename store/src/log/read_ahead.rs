//! Unpacks a run of blocks. Once it proves long, other threads unpack the next few while the caller reads one.

use std::collections::VecDeque;
use std::sync::LazyLock;
use std::thread::{self, JoinHandle};

use super::block::{Block, Unpacked};
use crate::error::{IoContext, Result};

/// A seek reads no more than this many segments, and so pays for none that it does not need.
const SHORT_RUN: usize = 2;
/// Unpacking takes longer than decoding, so one thread would not keep up.
const MOST_AHEAD: usize = 3;

pub static HAS_ANOTHER_CORE: LazyLock<bool> =
    LazyLock::new(|| thread::available_parallelism().is_ok_and(|it| it.get() > 1));

type Outcome = Result<(Block, Unpacked)>;

fn unpack_one(block: Block) -> Outcome {
    block.unpack().map(|unpacked| (block, unpacked))
}

enum Next {
    Read(Result<Block>),
    Unpacking(JoinHandle<Outcome>),
}

impl Next {
    fn begin(block: Result<Block>) -> Self {
        match block {
            Ok(block) if block.is_sealed() => {
                let thread = thread::Builder::new().spawn(move || unpack_one(block));
                let thread = thread.io_context(|| "start a thread".to_owned());
                thread.map_or_else(|error| Self::Read(Err(error)), Self::Unpacking)
            }
            other => Self::Read(other),
        }
    }

    fn finish(self) -> Outcome {
        match self {
            Self::Read(block) => unpack_one(block?),
            Self::Unpacking(thread) => thread
                .join()
                .unwrap_or_else(|it| std::panic::resume_unwind(it)),
        }
    }
}

pub fn unpack(blocks: impl Iterator<Item = Result<Block>>) -> impl Iterator<Item = Outcome> {
    let (mut blocks, mut next, mut count) = (blocks.fuse(), VecDeque::new(), 0_usize);
    std::iter::from_fn(move || {
        let this = next.pop_front().or_else(|| blocks.next().map(Next::Read))?;
        count += 1;
        if count > SHORT_RUN && *HAS_ANOTHER_CORE {
            let wanted = (count - SHORT_RUN).min(MOST_AHEAD) - next.len();
            next.extend(blocks.by_ref().take(wanted).map(Next::begin));
        }
        Some(this.finish())
    })
}
