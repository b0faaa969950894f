//! What the fuzzer feeds. Each target puts right checksums around its input, since a fuzzer would
//! never find them, and then reads it in every way there is. Any error will do, and no panic.

use std::fs;
use std::sync::LazyLock;

use sunstone_engine::{Game, Tick};
use sunstone_mine::Mine;
use sunstone_store::{Archive, Error, Inspection, Session};

use super::by_the_book as book;
use super::by_the_book::Mark;
use super::orchard::Orchard;

const RECORDING: &[u8] = include_bytes!("../../../fixtures/recordings/chaos.sunlog");
/// Parts a fuzzer's input into frames, or into files.
const BREAK: &[u8] = b"|||";

pub type Target = (&'static str, fn(&[u8]), fn() -> Vec<Vec<u8>>);

/// Each with its name, and with inputs to start from.
pub const TARGETS: [Target; 4] = [
    ("bundle", bundle, bundle_seeds),
    ("journal", journal, journal_seeds),
    ("records", records, records_seeds),
    ("folding", folding, records_seeds),
];

fn parts(mut input: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = input.windows(BREAK.len()).position(|it| it == BREAK);
        let part = input.split_off(..length.unwrap_or(input.len()))?;
        input = input.get(BREAK.len()..).unwrap_or_default();
        (length.is_some() || !part.is_empty()).then_some(part)
    })
    .take(16)
}

/// A part is a kind and a body to be framed, or after any other first byte it is left as it is.
fn framed(part: &[u8]) -> Vec<u8> {
    match part.split_first() {
        Some((&kind @ (b'B' | b'H' | b'M' | b'X'), body)) => book::frame(kind, body),
        _ => part.get(1..).unwrap_or_default().to_vec(),
    }
}

fn unframed(frame: &[u8]) -> Vec<u8> {
    [&frame[3..4], &frame[9..frame.len() - 16]].concat()
}

fn read<G: Game>(log: &Archive) -> Result<(), Error> {
    let replay = log.replay::<G>()?;
    _ = replay.verify();
    _ = replay.moment(Tick(log.through().0 / 2));
    let state = replay.plan_migration()?.after;
    // What folds must come out of a copy the same.
    let copy = log
        .until(log.through())
        .expect("a log that folds can be copied");
    assert_eq!(copy.end(), log.end());
    let again = copy.replay::<G>().and_then(|it| it.plan_migration());
    assert!(again.expect("and the copy folds").after == state);
    Ok(())
}

fn inspect<G: Game>(path: &std::path::Path) -> Result<(), Error> {
    let recovery = Inspection::open(path)?.repair::<G>(|_| {})?;
    let log = &recovery.archive;
    let folded = log.replay::<G>().and_then(|it| it.state_at(log.through()));
    folded.expect("whatever a repair keeps can be folded");
    Ok(())
}

fn read_bundle<G: Game>(bytes: Vec<u8>) {
    let file = tempfile::Builder::new()
        .suffix(".sunlog")
        .tempfile()
        .unwrap();
    fs::write(&file, &bytes).unwrap();
    _ = inspect::<G>(file.path());
    _ = Archive::from_bundle(bytes).and_then(|log| read::<G>(&log));
}

fn bundle(input: &[u8]) {
    read_bundle::<super::upgrade::Orchard>(parts(input).flat_map(framed).collect());
}

/// The genesis, a segment and two commits, and where they end.
fn orchard_blocks() -> ([Vec<u8>; 4], Mark) {
    let mut game = Session::<Orchard>::in_memory(sunstone_engine::Seed(1), 9).unwrap();
    game.send(1).unwrap();
    game.send(1).unwrap();
    game.advance_to(Tick(20)).unwrap();
    let mut bytes = Vec::new();
    game.into_archive()
        .unwrap()
        .write_bundle(&mut bytes)
        .unwrap();
    let segments = book::segments(&bytes);
    let planting = |plot| {
        [
            book::record(2, 1, &[plot]),
            book::record(4, 0, &[0, plot, 99]),
        ]
        .concat()
    };
    let runs = [
        (&segments[0], Some(0)),
        (&segments[1], Some(6)),
        (&planting(2), None),
        (&planting(3), None),
    ];
    let mut mark = Mark::default();
    let blocks = runs.map(|(records, level)| {
        let (block, end) = book::block(mark, records, level);
        mark = end;
        unframed(&block)
    });
    (blocks, mark)
}

fn bundle_seeds() -> Vec<Vec<u8>> {
    let (blocks, end) = orchard_blocks();
    let manifest = [vec![b'M'], end.tip(30)].concat();
    vec![[manifest, blocks.join(BREAK)].join(BREAK)]
}

/// The parts are the head's two slots, two segments, and the rest the tail.
fn journal(input: &[u8]) {
    let save = tempfile::tempdir().unwrap();
    let mut parts = parts(input).map(framed);
    let mut head = parts.next().unwrap_or_default();
    head.resize(4096, 0);
    head.extend(parts.next().unwrap_or_default());
    head.resize(8192, 0);
    fs::create_dir(save.path().join("journal")).unwrap();
    fs::write(save.path().join("head"), head).unwrap();
    for (first, bytes) in (0..2).zip(&mut parts) {
        fs::write(
            save.path().join(format!("journal/{first:012}.segment")),
            bytes,
        )
        .unwrap();
    }
    fs::write(
        save.path().join("journal/tail"),
        parts.flatten().collect::<Vec<_>>(),
    )
    .unwrap();

    // With the lock held, readers leave sled alone, which would take most of the time.
    let lock = fs::File::create(save.path().join("lock")).unwrap();
    lock.lock().unwrap();
    _ = inspect::<Orchard>(save.path());
    let Ok(log) = Archive::open(&save) else {
        return;
    };
    _ = read::<Orchard>(&log);
    lock.unlock().unwrap();
    _ = inspect::<Orchard>(save.path());
    if let Ok(game) = Session::<Orchard>::open(&save) {
        assert!(game.end().records >= log.end().records);
    }
}

fn journal_seeds() -> Vec<Vec<u8>> {
    let (blocks, end) = orchard_blocks();
    let slot = [vec![b'H'], end.tip(30)].concat();
    vec![[slot.clone(), slot, blocks.join(BREAK)].join(BREAK)]
}

static MINE: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| book::segments(RECORDING));

/// The input is records of the mine, on a sound chain. They follow a real genesis, unless they start
/// with one.
fn as_bundle(input: &[u8]) -> Vec<u8> {
    let mut rest = input;
    Mark::default().after(&mut rest);
    let whole = &input[..input.len() - rest.len()];
    let own = MINE[0].len();
    let is_own = input.first().is_some_and(|tag| tag % 8 == 0) && whole.len() > own;
    let (genesis, steps) = if is_own {
        whole.split_at(own)
    } else {
        (&MINE[0][..], whole)
    };
    book::bundle(&[genesis, steps], 0)
}

fn records(input: &[u8]) {
    read_bundle::<Mine>(as_bundle(input));
}

/// The same without the rules and the generator, and so many times as fast.
fn folding(input: &[u8]) {
    let fold = |log: Archive| log.replay::<Mine>()?.moment(log.through())?.state_hash();
    _ = Archive::from_bundle(as_bundle(input)).and_then(fold);
}

fn records_seeds() -> Vec<Vec<u8>> {
    let mut seeds = [200, 1_500, 6_000]
        .map(|length| MINE[1][..length].to_vec())
        .to_vec();
    seeds.push([&MINE[0][..], &MINE[1][..300]].concat());
    seeds
}
