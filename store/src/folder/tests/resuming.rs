//! Opening a save does the same work however long its history is.

use super::SAVE;
use super::faulty_disk::FaultyDisk;
use super::saves::{self, LONG, Orchard};
use crate::Archive;
use crate::folder::{self, erased};

/// How many segments a save with one backup has, and how many times a file or a folder is read to see
/// its last moment, to resume it, and to see its last moment while it is played.
fn reads(turns: u32) -> (usize, [usize; 3]) {
    let save = saves::folder(turns);
    let log = Archive::open(&save).unwrap();
    let mut files = saves::without(&saves::files(&save), &["backups"]);
    let backup = format!("backups/{:012}.sunlog", log.end().records);
    files.insert(backup.into(), saves::bundle_bytes(&log));
    let segments = saves::segment_starts(&files).len();
    let within = files
        .into_iter()
        .map(|(path, bytes)| (std::path::Path::new(SAVE).join(path), bytes));
    let disk = FaultyDisk::holding(&within.collect(), 0);
    let taken = || std::mem::take(&mut disk.drive().reads);
    let to_read = || {
        let log = Archive::open(disk.save()).unwrap();
        let replay = log.replay::<Orchard>().unwrap();
        replay.moment(log.through()).unwrap();
        assert!(replay.provenance().unwrap().stretches.len() == 1);
        taken()
    };
    let closed = to_read();
    let _opened = folder::open(erased::game::<Orchard>(), &disk.save()).unwrap();
    (segments, [closed, taken(), to_read()])
}

#[test]
fn a_long_history_takes_no_more_reads_than_a_short_one_to_read_to_resume_or_to_follow() {
    let (short, long) = (reads(LONG), reads(5 * LONG));
    assert!(long.0 > 3 * short.0 && !short.1.contains(&0));
    assert_eq!(long.1, short.1);
}
