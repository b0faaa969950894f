//! Opening a save does the same work however long its history is.

use super::SAVE;
use super::faulty_disk::FaultyDisk;
use super::saves::{self, LONG, Orchard};
use crate::folder;

/// How many segments the save has, and how many times opening it reads a file or a folder.
fn reads_to_open(turns: u32) -> (usize, usize) {
    let files = saves::files(&saves::folder(turns));
    let segments = saves::segment_starts(&files).len();
    let within = files
        .into_iter()
        .map(|(path, bytes)| (std::path::Path::new(SAVE).join(path), bytes));
    let disk = FaultyDisk::holding(&within.collect(), 0);
    let _opened = folder::open::<Orchard>(&disk.save()).unwrap();
    (segments, disk.drive().reads)
}

#[test]
fn a_long_history_takes_no_more_reads_to_resume_than_a_short_one() {
    let (short, long) = (reads_to_open(LONG), reads_to_open(5 * LONG));
    assert!(long.0 > 3 * short.0 && short.1 > 0);
    assert_eq!(long.1, short.1);
}
