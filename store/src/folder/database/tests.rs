//! What is read from sled's files is what sled itself reads from them.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use sunstone_engine::{Dice, Seed};

use super::image::Image;
use super::layout::{ReadDatabase, Table};
use super::{DB_FILE, guard};

type Values = BTreeMap<Vec<u8>, Vec<u8>>;

fn values_of(image: &Image) -> Values {
    let keys = image.keys(Table::Log).into_iter();
    keys.map(|key| (key.clone(), image.get(&key).unwrap()))
        .collect()
}

/// Batches of writes and removals, large enough to split and merge pages, spill into blobs, and
/// fill and reuse segments.
fn churn(sled: &sled::Db, values: &mut Values, dice: &mut Dice) {
    for _ in 0..40 {
        let mut batch = sled::Batch::default();
        let (first, count) = (dice.below(300), dice.below(40));
        let (removes, longest) = (
            dice.below(3) == 0,
            [40, 4096, 4096, 20_000][dice.below(4) as usize],
        );
        for key in (first..first + count).map(|it| Table::Log.numbered(it.into())) {
            if removes {
                batch.remove(&key[..]);
                values.remove(&key);
            } else {
                let value = vec![dice.below(256) as u8; 1 + dice.below(longest) as usize];
                batch.insert(&key[..], &value[..]);
                values.insert(key, value);
            }
        }
        guard::apply(sled, batch).unwrap();
    }
}

#[test]
fn the_files_hold_what_was_written_over_many_sessions_with_or_without_the_page_table() {
    let (folder, mut dice) = (tempfile::tempdir().unwrap(), Seed(1).dice("sled", &[]));
    let (folder, mut values, mut has_had_blobs) = (folder.path(), Values::new(), false);
    for session in 0..8 {
        let sled = guard::open(folder).unwrap();
        churn(&sled, &mut values, &mut dice);
        drop(sled);
        let image = Image::open(folder).unwrap().unwrap();
        assert!(
            values_of(&image) == values && image.flaw.is_none(),
            "session {session}"
        );
        let alone = Image::of_file(File::open(folder.join(DB_FILE)).unwrap(), folder);
        assert!(
            values_of(&alone.unwrap().unwrap()) == values,
            "session {session}"
        );
        has_had_blobs |= folder.join("blobs").read_dir().unwrap().next().is_some();
    }
    assert!(has_had_blobs && values.len() > 50);
}

#[test]
fn a_file_that_is_cut_short_reads_as_sled_would_open_it() {
    let (whole, mut dice) = (tempfile::tempdir().unwrap(), Seed(2).dice("sled", &[]));
    let sled = guard::open(whole.path()).unwrap();
    for number in 0..200u64 {
        let mut batch = sled::Batch::default();
        (0..3).for_each(|it| batch.insert(Table::Log.numbered(number * 3 + it), vec![7; 300]));
        sled.apply_batch(batch).unwrap();
    }
    drop(sled);
    let bytes = std::fs::read(whole.path().join(DB_FILE)).unwrap();
    let used = bytes.iter().rposition(|&byte| byte != 0).unwrap() as u32;
    for _ in 0..12 {
        let (cut, length) = (
            tempfile::tempdir().unwrap(),
            2_000 + dice.below(used - 2_000),
        );
        let folder: &Path = cut.path();
        std::fs::write(folder.join(DB_FILE), &bytes[..length as usize]).unwrap();
        let ours = values_of(&Image::open(folder).unwrap().unwrap());
        let theirs = guard::open(folder).unwrap();
        let theirs = theirs
            .iter()
            .map(Result::unwrap)
            .map(|(key, value)| (key.to_vec(), value.to_vec()));
        assert!(
            ours == theirs.collect() && ours.len().is_multiple_of(3),
            "cut at {length}"
        );
    }
}
