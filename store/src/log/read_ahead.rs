//! Unpacks a run of blocks. Once it proves long, another core unpacks each block while the caller reads the one before.

use std::sync::LazyLock;
use std::thread::{self, JoinHandle};

use super::block::Block;
use super::record::Span;
use crate::error::{IoContext, Result};

/// A seek reads no more than this many segments, and so pays for none that it does not need.
const SHORT_RUN: usize = 2;

static HAS_ANOTHER_CORE: LazyLock<bool> =
    LazyLock::new(|| thread::available_parallelism().is_ok_and(|it| it.get() > 1));

type Unpacked = Result<(Vec<u8>, Vec<Span>)>;

enum Next {
    Read(Result<Block>),
    Unpacking(JoinHandle<Unpacked>),
}

impl Next {
    fn begin(block: Result<Block>) -> Self {
        match block {
            Ok(block) if block.is_sealed() => {
                let thread = thread::Builder::new().spawn(move || block.unpack());
                let thread = thread.io_context(|| "start a thread".to_owned());
                thread.map_or_else(|error| Self::Read(Err(error)), Self::Unpacking)
            }
            other => Self::Read(other),
        }
    }

    fn finish(self) -> Unpacked {
        match self {
            Self::Read(block) => block?.unpack(),
            Self::Unpacking(thread) => thread
                .join()
                .unwrap_or_else(|it| std::panic::resume_unwind(it)),
        }
    }
}

pub fn unpack(blocks: impl Iterator<Item = Result<Block>>) -> impl Iterator<Item = Unpacked> {
    let (mut blocks, mut next, mut count) = (blocks.fuse(), None, 0);
    std::iter::from_fn(move || {
        let this = next.take().or_else(|| blocks.next().map(Next::Read))?;
        count += 1;
        if count > SHORT_RUN && *HAS_ANOTHER_CORE {
            next = blocks.next().map(Next::begin);
        }
        Some(this.finish())
    })
}
