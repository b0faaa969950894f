//! Makes a server's store of many saves, in a folder, and spoils some of them. `.ci/spark` uses it too.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;
use sunstone_engine::Grant;
use sunstone_mine::systems::miner::goods;
use sunstone_mine::{Event, Mine};
use sunstone_signing::{SigningKey, grants};
use sunstone_store::{Archive, Mark, Recording, Session};
use sunstone_sync::id::Id;
use sunstone_sync::keys::{Key, LAYOUT, LAYOUT_KEY, Name, SegmentName, TipKind};
use sunstone_sync::push::{Details, Header, Push};

use crate::tool;

/// How many different games the bots play. Each is then the save of many accounts.
const GAMES: usize = 200;
/// One save in so many is a released one.
const RELEASED_EVERY: usize = 50;
/// A longer one would be most of the work.
const LONGEST_RELEASED_BYTES: u64 = 20_000;

pub struct ManySaves {
    played: Vec<Archive>,
    released: Vec<Archive>,
}

fn released() -> Result<Vec<Archive>> {
    let mut paths = Vec::new();
    for folder in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures"))? {
        let folder = folder?;
        if folder.file_name().to_string_lossy().starts_with("format-") {
            paths.extend(fs::read_dir(folder.path())?.flatten().map(|it| it.path()));
        }
    }
    paths.retain(|it| {
        it.extension().is_some_and(|it| it == "sunlog")
            && it
                .metadata()
                .is_ok_and(|it| it.len() <= LONGEST_RELEASED_BYTES)
    });
    // By name first, so that even a small store has every format.
    paths.sort_by_key(|it| (it.file_name().map(ToOwned::to_owned), it.clone()));
    paths.iter().map(|it| Ok(Archive::open(it)?)).collect()
}

fn account(number: usize) -> String {
    format!("accounts/{}", Id::of_value(&("account", number)))
}

fn save_id(number: usize) -> Id {
    Id::of_value(&("save", number))
}

pub fn folder_of(number: usize) -> String {
    format!("{}/saves/{}", account(number), save_id(number))
}

/// Writes a log as a device's first push would leave it, in place of whatever the save was. Returns its files, the tip last.
pub fn write(store: &Path, number: usize, log: &Archive) -> Result<Vec<PathBuf>> {
    _ = fs::remove_dir_all(store.join(folder_of(number)));
    let cut = log.cut_after(Mark::default())?;
    let details = Details {
        game: log.game().to_owned(),
        name: Default::default(),
        annotations: log.annotations().clone(),
        folder: "1".to_owned(),
        device_name: String::new(),
    };
    let header = Header {
        kind: TipKind::Full,
        device: 1,
        link: Id::short(&cut.base.head).0,
        tip: log.tip(),
        pushed_at: 0,
        is_playing: false,
        details: Some(details),
    };
    let (tip, bytes) = Push {
        header,
        piece: cut.piece_after(&cut.base)?,
    }
    .encode()?;
    let segments = cut
        .segments
        .iter()
        .map(|it| (Name::Segment(SegmentName::of(it)), it.frame()));
    let write = |(name, bytes): (Name, &[u8])| {
        let path = store.join(account(number)).join(
            Key {
                save: save_id(number),
                name,
            }
            .to_string(),
        );
        fs::create_dir_all(path.parent().context("it has no folder")?)?;
        Ok(fs::write(&path, bytes).map(|()| path)?)
    };
    segments
        .chain([(Name::Tip(tip), &bytes[..])])
        .map(write)
        .collect()
}

impl ManySaves {
    /// One game in five is a Mini-World. They last from half a minute to two and a half.
    pub fn play(scratch: &Path) -> Result<Self> {
        let play = |number: usize| {
            let (path, game) = (
                scratch.join(format!("game-{number}.sunlog")),
                if number % 5 == 4 { "cube" } else { "mine" },
            );
            tool::run(
                &format!(
                    "bot --game {game} --seed {number} --minutes {:.2} --out",
                    0.5 + 2.0 * (number * 37 % GAMES) as f64 / GAMES as f64
                ),
                &[&path],
            )?;
            let log = Archive::from_bundle(fs::read(&path)?)?;
            Ok(fs::remove_file(path).map(|()| log)?)
        };
        Ok(Self {
            played: (0..GAMES)
                .into_par_iter()
                .map(play)
                .collect::<Result<_>>()?,
            released: released()?,
        })
    }

    pub fn log(&self, number: usize) -> &Archive {
        match number % RELEASED_EVERY == RELEASED_EVERY - 1 {
            true => &self.released[number / RELEASED_EVERY % self.released.len()],
            false => &self.played[number % GAMES],
        }
    }

    pub fn write_store(&self, store: &Path, count: usize) -> Result<()> {
        fs::create_dir_all(store)?;
        fs::write(store.join(LAYOUT_KEY), LAYOUT)?;
        (0..count)
            .into_par_iter()
            .try_for_each(|it| write(store, it, self.log(it)).map(drop))
    }

    /// Spoils four saves in each of six ways, and prints the way and the folder of each. `key` is that of a forger.
    pub fn spoil(&self, store: &Path, key: &Path) -> Result<()> {
        let key = SigningKey::read(key, || Ok(String::new()))?;
        let ways = [
            "flipped",
            "cut_short",
            "lost_segment",
            "forged_event",
            "forged_grant",
            "other_inputs",
        ];
        // These are all games of the mine, in this build's format.
        for (number, way) in (0..).step_by(5).zip(ways.repeat(4)) {
            let log = self.log(number);
            let forged = match way {
                "forged_event" => Some(with_more_ore(log)?),
                "forged_grant" => Some(with_a_grant(log, &key)?),
                "other_inputs" => Some(
                    Session::<Mine>::in_memory(log.seed(), Default::default()).and_then(
                        |mut it| it.advance_to(log.through()).and_then(|_| it.into_archive()),
                    )?,
                ),
                _ => None,
            };
            let files = write(store, number, forged.as_ref().unwrap_or(log))?;
            let (first, tip) = (&files[0], &files[files.len() - 1]);
            match way {
                "flipped" => fs::write(
                    first,
                    Vec::from_iter(
                        fs::read(first)?
                            .into_iter()
                            .enumerate()
                            .map(|(at, byte)| byte ^ u8::from(at == 100 + number)),
                    ),
                )?,
                "cut_short" => fs::write(tip, &fs::read(tip)?[..60])?,
                "lost_segment" => fs::remove_file(first)?,
                _ => {}
            }
            println!("{way} {}", folder_of(number));
        }
        Ok(())
    }
}

/// Its chain is right, and its ledger balances.
fn with_more_ore(log: &Archive) -> Result<Archive> {
    let replay = log.replay::<Mine>()?;
    let mut forged = Recording::new(log.seed(), &replay.genesis_state().editions()[0])?;
    for entry in replay.steps() {
        let mut step = entry?.step;
        for event in &mut step.events {
            if let Event::Goods(goods::Event::ItemsGained { count, .. }) = event {
                *count += 1;
            }
        }
        forged.push(&step)?;
    }
    Ok(forged.finish(log.through())?)
}

fn with_a_grant(log: &Archive, key: &SigningKey) -> Result<Archive> {
    let (mut session, mut grant) = (Session::<Mine>::from_archive(log)?, Grant::default());
    (grant.id, grant.game, grant.records, grant.head) = (
        Id(1).to_string(),
        log.game().to_owned(),
        log.end().records,
        log.end().head,
    );
    grant.gift.items.insert("coins".to_owned(), 1_000_000);
    session.take_grant(grants::sign(grant, key)?.into())?;
    Ok(session.into_archive()?)
}
