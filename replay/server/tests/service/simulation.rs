//! Three devices play, fork, delete and sync through a bad network. Once all is quiet they agree, and have every step that was
//! not deleted on purpose.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use sunstone_engine::{Dice, Seed, Tick};
use sunstone_store::Archive;
use sunstone_sync::id::Id;
use sunstone_sync::{Outcome, Remote, RemoteError, Report};

use crate::device::{Device, LARGE, copy_folder, files_within, pages, write_page};
use crate::diary::Diary;
use crate::network::{Killed, Network};

const DEVICES: usize = 3;
const STEPS: usize = 45;

struct World {
    seed: u64,
    dice: Dice,
    network: Network,
    devices: Vec<(Device, Remote)>,
    /// Every page that was acknowledged, and has not been deleted on purpose.
    owed: BTreeSet<u64>,
    story: Vec<String>,
    counts: BTreeMap<&'static str, usize>,
}

fn name(folder: &Path) -> String {
    folder.file_name().unwrap().to_string_lossy().into_owned()
}

impl World {
    /// Even seeds have a server, and odd ones a folder that is carried between the devices.
    fn new(seed: u64) -> Self {
        crate::device::PAGES.set(0);
        let network = Network::new(
            Seed(seed).dice("network", &[]),
            if seed % 2 == 1 { DEVICES + 1 } else { 0 },
        );
        let (devices, owed, story, counts) = Default::default();
        let mut world = Self {
            seed,
            dice: Seed(seed).dice("players", &[]),
            network,
            devices,
            owed,
            story,
            counts,
        };
        world.devices = (0..DEVICES).map(|it| world.new_device(it)).collect();
        world
    }

    fn new_device(&self, index: usize) -> (Device, Remote) {
        let (mut device, network) = (Device::new(), self.network.clone());
        device.saves.on_write = Box::new(move || network.state().may_die());
        // Each clock is years out, and jumps about.
        let (calls, seed) = (AtomicU64::new(0), Seed(self.seed));
        device.saves.clock = Box::new(move || {
            seed.dice("clock", &[index as u64, calls.fetch_add(1, Relaxed)])
                .below(u32::MAX)
                .into()
        });
        let (made, seed) = (
            AtomicU64::new(0),
            Seed(self.seed + (self.story.len() as u64) * 1_000_000),
        );
        device.saves.new_id =
            Box::new(move || Ok(Id::of_value(&(seed, index, made.fetch_add(1, Relaxed)))));
        (device, Remote::new(Id(1), self.network.of(index)))
    }

    /// Returns `None` if the device was killed, or the remote could not be reached.
    fn attempt(&mut self, index: usize, only: Option<&Path>) -> Option<Report> {
        let (device, remote) = &self.devices[index];
        let report = match catch_unwind(AssertUnwindSafe(|| {
            only.map_or_else(
                || device.saves.sync(remote),
                |it| device.saves.push(remote, it),
            )
        })) {
            Err(panic) if panic.is::<Killed>() => return None,
            Err(panic) => resume_unwind(panic),
            Ok(Err(error)) if error.is::<RemoteError>() => return None,
            Ok(other) => other.unwrap(),
        };
        assert!(
            report.failures.iter().all(|it| it.is::<RemoteError>()),
            "seed {}: {report:?}",
            self.seed
        );
        for save in report
            .saves
            .iter()
            .filter(|it| it.outcome != Outcome::UpToDate)
        {
            self.story.push(format!(
                "    {} {:?} to {}",
                name(&save.folder),
                save.outcome,
                save.end.records
            ));
            *self.counts.entry("branches kept").or_default() +=
                usize::from(save.outcome == Outcome::KeptBoth);
        }
        report.failures.is_empty().then_some(report)
    }

    fn play(&mut self, index: usize, save: &str) {
        let (mut session, path) = (
            self.devices[index].0.open(save),
            self.devices[index].0.path(save),
        );
        for _ in 0..self.dice.below(4) {
            self.owed.insert(write_page(
                &mut session,
                [9, LARGE, 2 * LARGE][self.dice.below(3) as usize],
            ));
            if self.dice.below(2) == 0 {
                session.flush().unwrap();
                self.attempt(index, Some(&path));
            }
        }
        session
            .advance_to(session.now().after(self.dice.below(2)))
            .unwrap();
        if self.dice.below(8) == 0 {
            session.bookmark(&self.story.len().to_string()).unwrap();
        }
        session.close().unwrap();
    }

    fn step(&mut self) {
        let index = self.dice.below(DEVICES as u32) as usize;
        let (folders, trash) = (
            self.devices[index].0.folders(),
            self.devices[index].0.home.path().join("trash"),
        );
        let chosen = folders
            .get(self.dice.below(folders.len().max(1) as u32) as usize)
            .cloned();
        let (new, roll) = (
            self.devices[index]
                .0
                .path(&format!("save{}", self.story.len())),
            self.dice.below(100),
        );
        let trashed: Option<PathBuf> = files_within(&trash)
            .iter()
            .find(|it| it.ends_with("head"))
            .and_then(|it| Some(it.parent()?.to_owned()));
        self.story.push(format!(
            "device {index}, roll {roll}, {:?}",
            chosen.as_deref().map(name)
        ));
        // A disk dies only where what the server has acknowledged cannot be taken back by an emptied trash.
        let loses_disks = self.seed.is_multiple_of(4);
        let what = match (roll, chosen, trashed) {
            (0..35, Some(save), _) => {
                self.play(index, &name(&save));
                "sittings"
            }
            (0..2, None, _) | (35..37, ..) => {
                self.play(index, &name(&new));
                "new games"
            }
            (37..39, Some(save), _) => {
                let log = Archive::open(save).unwrap();
                let fork = log
                    .until(Tick(self.dice.below(log.through().0 as u32 + 1).into()))
                    .unwrap();
                fork.replay::<Diary>().unwrap().save_as(new).unwrap();
                "forks"
            }
            (39..41, Some(save), _) => {
                copy_folder(&save, &new);
                "forks"
            }
            (41..47, Some(save), _) => {
                pages(&save).iter().for_each(|it| _ = self.owed.remove(it));
                self.devices[index].0.delete(&name(&save));
                "deletions"
            }
            (47..50, _, Some(save)) => {
                // If the remote was never told, a deletion on another device is still about it.
                fs::rename(save, &new).unwrap();
                self.play_a_page(index, &name(&new));
                "saves brought back"
            }
            (50..54, _, Some(_)) if !loses_disks => {
                fs::remove_dir_all(trash).unwrap();
                "trashes emptied"
            }
            (54..58, Some(save), _) => {
                fs::write(save.join("name.txt"), format!("Name {roll}")).unwrap();
                "renames"
            }
            (58..62, ..) if loses_disks && self.attempt(index, None).is_some() => {
                self.devices[index] = self.new_device(index);
                "dead disks"
            }
            (62, ..) => {
                _ = fs::remove_dir_all(self.devices[index].0.path(".sync"));
                "records lost"
            }
            _ => {
                self.attempt(index, None);
                "syncs"
            }
        };
        *self.counts.entry(what).or_default() += 1;
        self.network.state().deliver(2);
    }

    fn play_a_page(&mut self, index: usize, save: &str) {
        let device = &self.devices[index].0;
        self.owed.extend(device.play(save, &[9]).pages(save));
    }

    /// Each save's id, end, name and bookmarks.
    fn holdings(&mut self, index: usize) -> Vec<String> {
        let describe = |it: &sunstone_sync::Synced| {
            let name = fs::read_to_string(it.folder.join("name.txt")).unwrap_or_default();
            format!(
                "{} {} {} {} {name:?} {:?}",
                it.id,
                it.end.records,
                it.end.head,
                it.through.0,
                Archive::open(&it.folder).unwrap().bookmarks()
            )
        };
        let mut all: Vec<_> = self
            .attempt(index, None)
            .unwrap()
            .saves
            .iter()
            .map(describe)
            .collect();
        assert_eq!(all.len(), self.devices[index].0.folders().len());
        all.sort();
        all
    }

    fn run(&mut self) {
        self.play(0, "first");
        self.network.state().odds = [12, 30, 100][self.seed as usize % 3];
        (0..STEPS).for_each(|_| self.step());
        self.network.state().odds = 0;
        let is_quiet = (0..10).any(|_| {
            self.story.push("a round".to_owned());
            let before = self.network.state().changes;
            let is_idle = (0..DEVICES).fold(true, |is_idle, index| {
                self.network.state().deliver(1);
                self.attempt(index, None)
                    .unwrap()
                    .saves
                    .iter()
                    .all(|it| it.outcome == Outcome::UpToDate)
                    && is_idle
            });
            is_idle && self.network.state().changes == before
        });
        assert!(is_quiet, "it never gets quiet");
        self.network.state().deliver(1);
        self.devices.push(self.new_device(DEVICES));
        let first = self.holdings(0);
        for index in 0..self.devices.len() {
            assert_eq!(self.holdings(index), first, "device {index}");
            let has: BTreeSet<_> = self.devices[index]
                .0
                .folders()
                .iter()
                .flat_map(|it| pages(it))
                .collect();
            assert_eq!(
                Vec::from_iter(self.owed.difference(&has)),
                [&0; 0],
                "device {index} lacks these"
            );
        }
    }
}

#[test]
fn once_all_is_quiet_every_device_has_every_step_and_they_agree() {
    let only = std::env::var("SUNSTONE_SEED")
        .ok()
        .map(|it| it.parse().unwrap());
    let seeds = only.map_or(0..if crate::is_in_full() { 1_000 } else { 4 }, |it: u64| {
        it..it + 1
    });
    let (mut totals, mut failed) = (BTreeMap::<_, usize>::new(), Vec::new());
    for seed in seeds.clone() {
        let mut world = World::new(seed);
        if catch_unwind(AssertUnwindSafe(|| world.run())).is_err() {
            only.inspect(|_| println!("{}", world.story.join("\n")));
            failed.push(seed);
        }
        let faults = world.network.state().faults.clone();
        world
            .counts
            .into_iter()
            .chain(faults)
            .for_each(|(what, count)| *totals.entry(what).or_default() += count);
    }
    println!("{} seeds in all: {totals:?}", seeds.count());
    assert_eq!(failed, [0; 0], "SUNSTONE_SEED tells the story of one");
    assert!(
        only.is_some()
            || ["branches kept", "deletions", "kills", "half-arrived files"]
                .iter()
                .all(|it| totals[it] > 0)
    );
}
