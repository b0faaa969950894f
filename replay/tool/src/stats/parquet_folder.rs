//! `stats --parquet`: a folder for each table. Events and inputs have a file for each save, so a rerun writes only what has changed.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sunstone_plugin::erased::{AnyRecord, Sort};
use sunstone_plugin::walk::{JsonWriter, Selection, VariantData};
use sunstone_sync::id::Id;

use super::event_columns::{self, FillColumns};
use super::parquet_table::Kind::{Bool, Integer, Json, Rising, Text, Time};
use super::parquet_table::{Kind, Schema, TableFile};
use super::summary::Summary;
use crate::sources::Share;

const OF_A_RECORD: [(&str, Kind); 6] = [
    ("save", Text),
    ("seq", Rising),
    ("tick", Rising),
    ("kind", Text),
    ("place", Text),
    ("data", Json),
];
const DATA: usize = 5;
const SAVES: [(&str, Kind); 15] = [
    ("save", Text),
    ("game", Text),
    ("seed", Text),
    ("head", Text),
    ("stage", Text),
    ("schema", Integer),
    ("rules", Integer),
    ("ticks", Integer),
    ("records", Integer),
    ("events", Integer),
    ("sittings", Integer),
    ("grants", Integer),
    ("standard", Bool),
    ("last_played", Time),
    ("place", Text),
];
const SITTINGS: [(&str, Kind); 7] = [
    ("save", Text),
    ("build", Text),
    ("stage", Text),
    ("from_tick", Integer),
    ("to_tick", Integer),
    ("started_at", Time),
    ("ended_at", Time),
];
const TABLES: [&str; 4] = ["events", "inputs", "saves", "sittings"];

pub struct Folder {
    path: PathBuf,
    /// Its files' names start with this, so that other shares can write beside it.
    share: Share,
    typed_columns: Vec<(String, Kind)>,
    events: Schema,
    inputs: Schema,
}

/// The files of one save, while they are written.
pub struct RecordFiles<'a> {
    folder: &'a Folder,
    save: &'a str,
    events: TableFile,
    inputs: TableFile,
    data: Vec<u8>,
}

/// The tables that have all the saves in one file.
pub struct SaveFiles {
    saves: TableFile,
    sittings: TableFile,
    kept: BTreeSet<Id>,
}

/// Returns the share and the id in the name of a file of ours.
fn parse_name(name: &str) -> Option<(Share, Id)> {
    let stem = name
        .strip_suffix(".parquet")
        .or(name.strip_suffix(".unfinished"))?;
    let (share, id) = stem.split_once('-')?;
    Some((share.replace("of", "/").parse().ok()?, id.parse().ok()?))
}

fn id_of(save: &str) -> Id {
    Id::of_bytes(save.as_bytes())
}

impl Folder {
    pub fn create(path: &Path, share: Option<Share>) -> Result<Self> {
        TABLES
            .iter()
            .try_for_each(|it| fs::create_dir_all(path.join(it)))
            .with_context(|| format!("could not make {path:?}"))?;
        let typed_columns = event_columns::of_all_games(&OF_A_RECORD.map(|it| it.0));
        Ok(Self {
            path: std::path::absolute(path)?,
            share: share.unwrap_or(Share { number: 1, of: 1 }),
            events: Schema::new(
                OF_A_RECORD
                    .into_iter()
                    .chain(typed_columns.iter().map(|it| (it.0.as_str(), it.1))),
            )?,
            inputs: Schema::new(OF_A_RECORD.into_iter().chain([("refusal", Text)]))?,
            typed_columns,
        })
    }

    fn file(&self, table: &str, id: Id) -> PathBuf {
        self.path.join(table).join(format!(
            "{}of{}-{id}.parquet",
            self.share.number, self.share.of
        ))
    }

    /// Stands for a save's files as they are now, if both are there.
    pub fn stamp(&self, save: &str) -> Option<Id> {
        let facts = |table| {
            fs::metadata(self.file(table, id_of(save)))
                .and_then(|it| Ok((it.len(), it.modified()?)))
                .ok()
        };
        Some(Id::of_value(&(facts("events")?, facts("inputs")?)))
    }

    pub fn begin_save<'a>(&'a self, save: &'a str) -> Result<RecordFiles<'a>> {
        let create = |table, schema| TableFile::create(self.file(table, id_of(save)), schema);
        Ok(RecordFiles {
            folder: self,
            save,
            events: create("events", &self.events)?,
            inputs: create("inputs", &self.inputs)?,
            data: Vec::new(),
        })
    }

    pub fn begin(&self) -> Result<SaveFiles> {
        let create = |table, columns: &[_]| {
            TableFile::create(
                self.file(table, Id(0)),
                &Schema::new(columns.iter().copied())?,
            )
        };
        Ok(SaveFiles {
            saves: create("saves", &SAVES)?,
            sittings: create("sittings", &SITTINGS)?,
            kept: [Id(0)].into(),
        })
    }

    /// Also removes the files of saves that this run did not have, and those of a run that was shared out in another way.
    pub fn finish(&self, files: SaveFiles) -> Result<()> {
        files.saves.finish()?;
        files.sittings.finish()?;
        for table in TABLES {
            for entry in fs::read_dir(self.path.join(table))? {
                let entry = entry?;
                let is_stale = |(share, id): (Share, Id)| {
                    share.of != self.share.of || (share == self.share && !files.kept.contains(&id))
                };
                if entry
                    .file_name()
                    .to_str()
                    .and_then(parse_name)
                    .is_some_and(is_stale)
                {
                    // Another share may have removed it first.
                    fs::remove_file(entry.path()).or_else(|error| {
                        if entry.path().exists() {
                            Err(error)
                        } else {
                            Ok(())
                        }
                    })?;
                }
            }
        }
        Ok(())
    }
}

impl RecordFiles<'_> {
    pub fn add(&mut self, seq: u64, record: AnyRecord<'_>, place: Option<&str>) -> Result<()> {
        let file = match record.sort() {
            Sort::Event => &mut self.events,
            Sort::Timer | Sort::Refusal => return Ok(()),
            _ => &mut self.inputs,
        };
        let kind = record.kind()?;
        file.text(0, self.save);
        file.number(1, seq);
        file.number(2, record.step.tick().0);
        file.text(3, &*kind);
        place.into_iter().for_each(|it| file.text(4, it));
        self.data.clear();
        // The kind of a value that is no enum's is made for the occasion.
        if let (Sort::Event, std::borrow::Cow::Borrowed(_)) = (record.sort(), kind) {
            let next = JsonWriter::new(&Selection::Whole, &mut self.data);
            let mut fill = FillColumns {
                next,
                file,
                columns: &self.folder.typed_columns,
                first: OF_A_RECORD.len(),
                depth: 0,
                current: None,
            };
            record
                .step
                .walk(record.index, &mut VariantData::to(&mut fill))?;
        } else {
            record.write_data(&Selection::Whole, &mut self.data)?;
        }
        if self.data != b"null" {
            file.text(DATA, &self.data);
        }
        if record.step.is_refused() {
            file.text(
                OF_A_RECORD.len(),
                &*AnyRecord { index: 1, ..record }.kind()?,
            );
        }
        file.end_row()
    }

    pub fn finish(self) -> Result<()> {
        self.events.finish().and(self.inputs.finish())
    }
}

impl SaveFiles {
    pub fn add(&mut self, name: &str, save: &Summary) -> Result<()> {
        self.kept.insert(id_of(name));
        let texts = [name, &save.game, &save.seed, &save.head, &save.stage];
        let numbers = [
            save.schema.into(),
            save.rules.into(),
            save.ticks.0,
            save.records,
            save.events,
            save.sittings.len() as u64,
            save.grants,
            save.is_standard.into(),
        ];
        texts
            .iter()
            .zip(0..)
            .for_each(|(it, column)| self.saves.text(column, it));
        numbers
            .into_iter()
            .chain(save.last_played)
            .zip(texts.len()..)
            .for_each(|(it, column)| self.saves.number(column, it));
        save.place
            .iter()
            .for_each(|it| self.saves.text(SAVES.len() - 1, it));
        for sitting in &save.sittings {
            let (texts, numbers) = (
                [name, &sitting.build, &sitting.stage],
                [sitting.from.0, sitting.to.0, sitting.started_at],
            );
            texts
                .iter()
                .zip(0..)
                .for_each(|(it, column)| self.sittings.text(column, it));
            numbers
                .into_iter()
                .chain(sitting.ended_at)
                .zip(texts.len()..)
                .for_each(|(it, column)| self.sittings.number(column, it));
            self.sittings.end_row()?;
        }
        self.saves.end_row()
    }
}
