//! Writes one Parquet file a row at a time. Any cell may be left empty, and one that is costs almost nothing.

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use bytes::Bytes;
use parquet::basic::{Compression, Encoding, LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, Int64Type};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;

const ROWS_A_GROUP: usize = 100_000;
/// Values are handed to the writer so many at a time, which keeps them in the processor's cache.
const ROWS_A_BATCH: usize = 4_096;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Integer,
    /// An integer that grows from row to row, and so is stored as its steps.
    Rising,
    /// It is given in seconds since 1970.
    Time,
    Bool,
    Text,
    Json,
}

pub struct Schema {
    kinds: Vec<Kind>,
    fields: Arc<Type>,
    properties: Arc<WriterProperties>,
}

impl Schema {
    pub fn new<'a>(columns: impl IntoIterator<Item = (&'a str, Kind)>) -> Result<Self> {
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_statistics_enabled(EnabledStatistics::None);
        let (mut kinds, mut fields, mut properties) = (
            Vec::new(),
            Vec::new(),
            properties.set_write_batch_size(ROWS_A_BATCH),
        );
        for (name, kind) in columns {
            let (physical, logical) = match kind {
                Kind::Integer | Kind::Rising => (Physical::INT64, None),
                Kind::Time => (
                    Physical::INT64,
                    Some(LogicalType::timestamp(true, TimeUnit::MILLIS)),
                ),
                Kind::Bool => (Physical::BOOLEAN, None),
                Kind::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
                Kind::Json => (Physical::BYTE_ARRAY, Some(LogicalType::Json)),
            };
            fields.push(Arc::new(
                Type::primitive_type_builder(name, physical)
                    .with_repetition(Repetition::OPTIONAL)
                    .with_logical_type(logical)
                    .build()?,
            ));
            properties = match kind {
                Kind::Rising => properties
                    .set_column_dictionary_enabled(name.into(), false)
                    .set_column_encoding(name.into(), Encoding::DELTA_BINARY_PACKED),
                Kind::Json => properties.set_column_dictionary_enabled(name.into(), false),
                _ => properties,
            };
            kinds.push(kind);
        }
        Ok(Self {
            kinds,
            fields: Arc::new(
                Type::group_type_builder("schema")
                    .with_fields(fields)
                    .build()?,
            ),
            properties: Arc::new(properties.build()),
        })
    }
}

/// One column of the rows that have not been written yet.
struct Column {
    kind: Kind,
    /// Those that have a value.
    rows: Vec<u32>,
    /// The values, or for texts where each ends in `text`.
    numbers: Vec<i64>,
    text: Vec<u8>,
}

impl Column {
    fn write(&mut self, writer: &mut SerializedColumnWriter<'_>, row_count: usize) -> Result<()> {
        let (text, mut written, mut text_start) =
            (Bytes::from(std::mem::take(&mut self.text)), 0, 0);
        let (mut levels, mut texts) = (Vec::new(), Vec::new());
        for first in (0..row_count).step_by(ROWS_A_BATCH) {
            let end = row_count.min(first + ROWS_A_BATCH);
            let filled = written..self.rows.partition_point(|&it| (it as usize) < end);
            levels.clear();
            levels.resize(end - first, 0);
            self.rows[filled.clone()]
                .iter()
                .for_each(|&it| levels[it as usize - first] = 1);
            let (numbers, levels) = (&self.numbers[filled.clone()], Some(&levels[..]));
            match self.kind {
                Kind::Integer | Kind::Rising | Kind::Time => writer
                    .typed::<Int64Type>()
                    .write_batch(numbers, levels, None),
                Kind::Bool => writer.typed::<BoolType>().write_batch(
                    &Vec::from_iter(numbers.iter().map(|it| *it != 0)),
                    levels,
                    None,
                ),
                Kind::Text | Kind::Json => {
                    texts.clear();
                    texts.extend(numbers.iter().map(|&end| {
                        ByteArray::from(
                            text.slice(
                                std::mem::replace(&mut text_start, end as usize)..end as usize,
                            ),
                        )
                    }));
                    writer
                        .typed::<ByteArrayType>()
                        .write_batch(&texts, levels, None)
                }
            }?;
            written = filled.end;
        }
        self.rows.clear();
        self.numbers.clear();
        Ok(())
    }
}

/// It is written under another name, and appears whole or not at all.
pub struct TableFile {
    path: PathBuf,
    writer: SerializedFileWriter<BufWriter<File>>,
    columns: Vec<Column>,
    row: u32,
}

fn draft_of(path: &Path) -> PathBuf {
    path.with_extension("unfinished")
}

impl TableFile {
    pub fn create(path: PathBuf, schema: &Schema) -> Result<Self> {
        let file =
            File::create(draft_of(&path)).with_context(|| format!("could not write {path:?}"))?;
        Ok(Self {
            path,
            writer: SerializedFileWriter::new(
                BufWriter::new(file),
                schema.fields.clone(),
                schema.properties.clone(),
            )?,
            columns: schema
                .kinds
                .iter()
                .map(|&kind| Column {
                    kind,
                    rows: Vec::new(),
                    numbers: Vec::new(),
                    text: Vec::new(),
                })
                .collect(),
            row: 0,
        })
    }

    /// For any column but one of texts. A number that does not fit is left out.
    pub fn number(&mut self, column: usize, number: impl TryInto<i64>) {
        let column = &mut self.columns[column];
        let factor = if column.kind == Kind::Time { 1000 } else { 1 };
        if let Some(number) = number.try_into().ok().and_then(|it| it.checked_mul(factor)) {
            column.rows.push(self.row);
            column.numbers.push(number);
        }
    }

    pub fn text(&mut self, column: usize, text: impl AsRef<[u8]>) {
        let column = &mut self.columns[column];
        column.text.extend_from_slice(text.as_ref());
        column.rows.push(self.row);
        column.numbers.push(column.text.len() as i64);
    }

    pub fn end_row(&mut self) -> Result<()> {
        self.row += 1;
        if self.row as usize == ROWS_A_GROUP {
            self.write_group()
        } else {
            Ok(())
        }
    }

    fn write_group(&mut self) -> Result<()> {
        let row_count = std::mem::take(&mut self.row) as usize;
        let mut write = || {
            let mut group = self.writer.next_row_group()?;
            for column in &mut self.columns {
                let mut writer = group.next_column()?.context("the schema lacks a column")?;
                column.write(&mut writer, row_count)?;
                writer.close()?;
            }
            anyhow::Ok(group.close()?)
        };
        write()
            .map(drop)
            .with_context(|| format!("could not write {:?}", self.path))
    }

    pub fn finish(mut self) -> Result<()> {
        if self.row > 0 {
            self.write_group()?;
        }
        let path = self.path;
        let close = || {
            self.writer.into_inner()?.into_inner()?;
            anyhow::Ok(fs::rename(draft_of(&path), &path)?)
        };
        close().with_context(|| format!("could not write {path:?}"))
    }
}
