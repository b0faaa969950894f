//! Two copies of a save are played apart, and their files are mixed as a sync tool or a person
//! would. No history of which a whole copy is there is lost, and none is exchanged without a word.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use sunstone_engine::{Dice, Seed};
use sunstone_store::{Archive, Inspection, Mark, Notice, Session};

use crate::orchard::Orchard;
use crate::saves::{self, Files, files, folder_of, play, played_apart};

const MIXES_A_PAIR: u32 = 25;

struct Side {
    files: Files,
    log: Archive,
}

impl Side {
    /// The end of each history of its own that `mix` has a whole copy of, under any names.
    fn whole_in(&self, mix: &Files) -> Vec<Mark> {
        let is_there = |bytes: &Vec<u8>| bytes.is_empty() || mix.values().any(|it| it == bytes);
        let under = |prefix| self.files.iter().filter(move |it| it.0.starts_with(prefix));
        let is_whole = ["journal", "sled/db"].map(|it| under(it).all(|it| is_there(it.1)));
        let backups = under("backups").filter(|it| is_there(it.1));
        (backups.map(|it| Archive::from_bundle(it.1.clone()).unwrap().end()))
            .chain(is_whole.contains(&true).then(|| self.log.end()))
            .collect()
    }
}

fn has(log: &Archive, end: &Mark) -> bool {
    let mut steps = log.replay::<Orchard>().unwrap().steps();
    log.end() == *end || steps.any(|it| it.unwrap().end == *end)
}

/// As Syncthing, Dropbox, OneDrive, a Mac, Windows and a person name the copy that loses.
fn conflict_name(path: &Path, side: usize, style: u32) -> PathBuf {
    let name = path.file_name().unwrap().to_str().unwrap();
    let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    match style {
        0 => path.with_file_name(format!(
            "{stem}.sync-conflict-20260101-120000-ABCDEF{side}{ending}"
        )),
        1 => path.with_file_name(format!("{stem} (laptop {side}'s conflicted copy){ending}")),
        2 => path.with_file_name(format!("{stem}-DESKTOP{side}{ending}")),
        3 => path.with_file_name(format!("{stem} {}{ending}", side + 2)),
        4 => path.with_file_name(format!("{name}.{side}.bak")),
        _ => Path::new(&format!("old {side}")).join(path),
    }
}

/// Each file, or each folder as a whole, is one side's, or one side's with the other's beside it,
/// or there only under conflict names, or gone.
fn mix(sides: &[Side; 2], dice: &mut Dice) -> Files {
    let (style, is_by_folder, usual) = (dice.below(6), dice.below(3) == 0, dice.below(2) as usize);
    let (seed, is_careless) = (Seed(dice.below(u32::MAX).into()), dice.below(3) == 0);
    let paths: BTreeSet<_> = sides.iter().flat_map(|side| side.files.keys()).collect();
    let mut mix = Files::new();
    for path in paths {
        let unit = path
            .iter()
            .next()
            .filter(|_| is_by_folder)
            .unwrap_or(path.as_os_str());
        let mut dice = seed.dice(unit.to_str().unwrap(), &[]);
        let winner = if dice.below(3) == 0 { 1 - usual } else { usual };
        let (is_named, keeps_loser) = (!is_careless || dice.below(5) > 0, dice.below(2) == 0);
        let [won, lost] = [winner, 1 - winner].map(|side| sides[side].files.get(path));
        match (won, is_named) {
            (Some(bytes), true) => _ = mix.insert(path.clone(), bytes.clone()),
            (Some(bytes), false) if dice.below(2) == 0 => {
                mix.insert(conflict_name(path, winner, style), bytes.clone());
            }
            _ => {}
        }
        if let Some(bytes) = lost.filter(|_| keeps_loser && lost != won) {
            let name = won.map_or(path.clone(), |_| conflict_name(path, 1 - winner, style));
            mix.insert(name, bytes.clone());
        }
    }
    mix
}

/// Tells whether the mix opened. If it did not, a repair had every history.
fn check(sides: &[Side; 2], parting: &Mark, mix: &Files) -> bool {
    let save = folder_of(mix);
    let wanted: Vec<_> = sides.iter().flat_map(|side| side.whole_in(mix)).collect();
    let has_both = sides.iter().all(|it| {
        it.whole_in(mix)
            .iter()
            .any(|end| end.records > parting.records)
    });
    let named = sides
        .iter()
        .find(|it| it.files.get(Path::new("head")) == mix.get(Path::new("head")));
    let assert_has_all = |logs: &[Archive]| {
        for end in &wanted {
            assert!(logs.iter().any(|log| has(log, end)), "{end:?} is lost");
        }
    };

    let repaired = Inspection::open(&save).and_then(|it| it.repair::<Orchard>(|_| {}));
    if let Ok(read) = Archive::open(&save) {
        assert!(named.is_none_or(|side| read.end() == side.log.end()));
        assert!(
            !has_both || !read.notices().is_empty(),
            "a reader was not told"
        );
    }
    assert!(files(&save) == *mix);
    if !wanted.is_empty() {
        let repaired = repaired.unwrap();
        assert!(!has_both || !repaired.audit.findings.is_empty());
        assert_has_all(&Vec::from_iter(
            repaired.branches.into_iter().chain([repaired.archive]),
        ));
    }

    let mut game = match Session::<Orchard>::open(&save) {
        Ok(game) => game,
        Err(error) => {
            let is_whole = |side: &Side| side.whole_in(mix).contains(&side.log.end());
            assert!(!named.is_some_and(is_whole), "{error}");
            assert!(error.is_damage() || wanted.is_empty(), "{error}");
            let unchanged = |files: Files| saves::without(&files, &["lock"]);
            assert!(wanted.is_empty() || unchanged(files(&save)) == unchanged(mix.clone()));
            return false;
        }
    };
    let opened = game.end();
    play(&mut game, 3);
    let status = game.close().unwrap();
    match named {
        Some(side) => assert_eq!(opened, side.log.end()),
        None => assert!(!status.notices.is_empty()),
    }
    if !sides.iter().any(|side| side.log.end() == opened) {
        assert!(
            status
                .notices
                .iter()
                .any(|it| matches!(it, Notice::Damaged(_)))
        );
    }
    assert!(
        !has_both || status.branches.iter().any(|it| it.shared == *parting),
        "{status:?}"
    );
    let bundles = status.branches.iter().map(|it| it.bundle.as_path());
    let logs = bundles
        .chain([save.path()])
        .map(|it| Archive::open(it).unwrap());
    let has_hole = status
        .notices
        .iter()
        .any(|it| it.to_string().contains("cannot be healed"));
    if has_hole {
        // The game goes on from sled's state, and only its branches can be read whole.
        assert!(named.is_none_or(|side| !side.whole_in(mix).contains(&side.log.end())));
        let logs: Vec<_> = logs.take(status.branches.len()).collect();
        let ours = sides.iter().find(|side| side.log.end() == opened).unwrap();
        for end in wanted.iter().filter(|end| !has(&ours.log, end)) {
            assert!(logs.iter().any(|log| has(log, end)), "{end:?} is lost");
        }
        return true;
    }
    assert_has_all(&logs.collect::<Vec<_>>());
    assert_eq!(
        (saves::open_and_close(&save), saves::audit(&save).findings),
        (vec![], vec![])
    );
    true
}

#[test]
fn however_their_files_are_mixed_every_whole_history_can_be_had() {
    let is_thorough = std::env::var("SUNSTONE_TRIALS").is_ok_and(|it| it == "all");
    let every_mix = |pair| (pair, Vec::from_iter(0..MIXES_A_PAIR));
    let pairs = if is_thorough { 200 } else { 2 };
    let opened = try_mixes((0..pairs).map(every_mix).collect());
    let mixes = pairs * MIXES_A_PAIR;
    println!("{mixes} mixes in all, of which {opened} opened and the rest were refused unchanged");
    assert!(opened > mixes / 2);
}

/// In turn: only the other history has the first record, twice; all but the snapshots is in folders of old files; and the
/// other history ends within a gap in the save's own.
#[test]
fn so_it_is_where_a_history_is_hardest_to_find() {
    try_mixes(vec![(86, vec![18]), (122, vec![15, 20]), (139, vec![15])]);
}

/// Takes each pair of games with the numbers of its mixes, and returns how many of those opened.
fn try_mixes(pairs: Vec<(u32, Vec<u32>)>) -> u32 {
    let mut opened = 0;
    for (pair, numbers) in pairs {
        let mut dice = Seed(8).dice("mixing", &[pair.into()]);
        // A segment is about 2,900 turns, and a backup is due after 6,500.
        let mut turns = || match pair {
            0 => 30 + dice.below(50),
            1 => 2_500 + dice.below(1_500),
            _ => [30, 30, 2_000, 5_000][dice.below(4) as usize] + dice.below(3_000),
        };
        let (first, [a, b]) = (turns(), [turns(), turns()]);
        let (together, parting) = (files(&saves::folder(first)), saves::in_memory(first).end());
        let sides = [(100, a), (200, b)].map(|(plot, turns)| {
            let (files, log) = played_apart(&together, plot, turns);
            Side { files, log }
        });
        for number in 0..MIXES_A_PAIR {
            let mix = mix(&sides, &mut dice);
            if !numbers.contains(&number) {
                continue;
            }
            let origin = |(path, bytes): (&PathBuf, _)| {
                let of = sides
                    .each_ref()
                    .map(|it| it.files.values().any(|it| it == bytes));
                format!(
                    "{} {}",
                    ["?", "A", "B", "AB"][usize::from(of[0]) + 2 * usize::from(of[1])],
                    path.display()
                )
            };
            println!(
                "pair {pair}, mix {number}: {:?}",
                mix.iter().map(origin).collect::<Vec<_>>()
            );
            opened += u32::from(check(&sides, &parting, &mix));
        }
    }
    opened
}
