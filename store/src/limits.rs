//! Size limits, all far above real use. They are enforced on write, so that whatever is written can
//! be read, and on read, so that no file can ask for unbounded memory.

/// The total size of a step's records, and so the limit for any one record.
pub const STEP_BYTES: usize = 4 << 20;
pub const STEP_RECORDS: u64 = 65_536;
/// A run of steps is sealed after the one that takes it to this size, which is some minutes of
/// play. The cuts depend on the records alone, so every copy of a log has the same segments.
pub const SEGMENT_BYTES: usize = 64 << 10;
/// How many times its stored size a segment may inflate to. Real ones take less than three.
pub const EXPANSION: usize = 100;
pub const FRAME_BODY_BYTES: usize = 8 << 20;
/// The size of the journal's tail: more than a segment's worth of the smallest commits, plus the
/// largest step.
#[cfg(feature = "disk")]
pub const TAIL_BYTES: usize = 16 << 20;
pub const BUNDLE_BYTES: u64 = 1 << 30;
pub const BUNDLE_SEGMENTS: usize = 250_000;
/// The uncompressed size of a stored state: a log's start state, or a snapshot.
pub const STATE_BYTES: usize = 64 << 20;
/// The last tick, which is 580 years in. Sums and small multiples of ticks then fit in 64 bits.
pub const TICKS: u64 = 1 << 40;
/// How many files in a save, besides its own, are searched for other copies of the log.
#[cfg(feature = "disk")]
pub const OTHER_FILES: usize = 10_000;
