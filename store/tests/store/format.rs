//! `docs/format.md` is enough to read what the store writes, and to write what it reads.

use std::path::Path;

use sunstone_engine::Tick;
use sunstone_store::{Archive, Session};

use crate::by_the_book::Mark;
use crate::saves::{self, LONG, files};
use crate::{by_the_book as book, orchard, upgrade};

fn follow(mut blocks: &[u8], mut mark: Mark) -> Mark {
    while !blocks.is_empty() {
        let (start, _, end) = book::take_block(&mut blocks).unwrap();
        assert_eq!(std::mem::replace(&mut mark, end), start);
    }
    mark
}

#[test]
fn another_reader_finds_the_same_head_in_a_folder_its_sled_and_a_bundle() {
    let save = saves::folder(LONG);
    let log = Session::<upgrade::Orchard>::open(&save)
        .unwrap()
        .into_archive()
        .unwrap();
    let expected = Mark {
        records: log.end().records,
        tick: log.end().tick.0,
        head: *log.end().head.as_bytes(),
        schema: 2,
        rules: 2,
    };
    let found = files(&save);
    let journal = found.iter().filter(|(path, _)| path.starts_with("journal"));
    assert_eq!(
        journal.fold(Mark::default(), |mark, (_, bytes)| follow(bytes, mark)),
        expected
    );

    let slots = found[Path::new("head")].chunks(4096).map(|mut slot| {
        let mut tip = book::take_frame(b'H', &mut slot).unwrap();
        (
            Mark::take(&mut tip).unwrap(),
            book::take_varint(&mut tip).unwrap(),
        )
    });
    let latest = slots.max_by_key(|(mark, through)| (mark.records, *through));
    assert_eq!(latest, Some((expected, log.through().0)));

    let chunks = std::cell::RefCell::new(Vec::new());
    saves::edit_sled(&save, b"l", |chunk| {
        chunks.borrow_mut().extend_from_slice(chunk)
    });
    assert_eq!(follow(&chunks.take(), Mark::default()), expected);

    let bundle = saves::bundle_bytes(&log);
    let mut rest = &bundle[..];
    let mut manifest = book::take_frame(b'M', &mut rest).unwrap();
    assert_eq!(Mark::take(&mut manifest), Some(expected));
    assert_eq!(follow(rest, Mark::default()), expected);
}

#[test]
fn while_a_save_is_played_its_head_carries_what_follows_sleds_blocks() {
    let (save, mut game) = saves::open_folder();
    for _ in 0..5 {
        saves::play(&mut game, 1);
        game.flush().unwrap();
    }
    let (found, chunks) = (files(&save), std::cell::RefCell::new(Vec::new()));
    saves::edit_sled(&saves::folder_of(&found), b"l", |chunk| {
        chunks.borrow_mut().extend_from_slice(chunk)
    });
    let in_sled = follow(&chunks.take(), Mark::default());
    let slots = found[Path::new("head")].chunks(4096).map(|mut slot| {
        let mut body = book::take_frame(b'H', &mut slot).unwrap();
        let mark = Mark::take(&mut body).unwrap();
        // The tick that it runs through, that there is a time, and the time.
        (0..3).for_each(|_| _ = book::take_varint(&mut body).unwrap());
        assert_eq!(follow(body, in_sled), mark);
        mark.records
    });
    assert_eq!(slots.max(), Some(game.end().records));
    assert!(in_sled.records < game.end().records);
}

#[test]
fn the_pages_example_is_what_the_store_writes_and_reads() {
    let page = include_str!("../../../docs/format.md");
    let (_, example) = page.split_once("```hex\n").unwrap();
    let lines = example.lines().take_while(|line| *line != "```");
    let digits = lines.flat_map(|line| line.split("  ").next().unwrap().split(' '));
    let bytes: Vec<_> = digits
        .map(|pair| u8::from_str_radix(pair, 16).unwrap())
        .collect();

    let mut game = Session::<orchard::Orchard>::in_memory(sunstone_engine::Seed(7), 300).unwrap();
    game.advance_to(Tick(60)).unwrap();
    game.send(3).unwrap();
    let log = game.into_archive().unwrap();
    let segments = book::segments(&saves::bundle_bytes(&log));
    assert_eq!(segments.concat(), bytes);
    assert!(
        page.contains(&log.end().head.to_string()),
        "{}",
        log.end().head
    );
    let written = book::bundle(&[&segments[0], &segments[1]], 1);
    assert_eq!(Archive::from_bundle(written).unwrap().end(), log.end());
}
