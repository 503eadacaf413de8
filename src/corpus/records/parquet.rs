//! Parquet, a row at a time. Only the columns that are wanted are decoded.

use std::fs::File;
use std::path::Path;

use parquet::basic::Compression;
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::{Field, Row};
use parquet::schema::types::Type;

use super::node::Node;
use super::{Place, RowSink};
use crate::family::InputError;
use crate::files::{self, Seekable};

/// `wanted` are dotted names, or `None` for every column.
pub(super) fn read(
    path: &Path,
    wanted: Option<&[&str]>,
    visit: &mut RowSink,
) -> Result<(), InputError> {
    let mut number = 1;
    let mut each_row = || -> Result<()> {
        let reader = open(path)?;
        let schema = reader.metadata().file_metadata().schema();
        let projection = wanted.map(|it| projection(schema, it)).transpose()?;
        for row in reader.get_row_iter(projection.flatten())? {
            if visit(Place::Unlined, Ok(object(row?))).is_break() {
                break;
            }
            number += 1;
        }
        Ok(())
    };
    each_row().map_err(|error| InputError::new(number, error))
}

fn open(path: &Path) -> Result<Box<dyn FileReader>> {
    let reader: Box<dyn FileReader> = match Seekable::open(path)? {
        Seekable::Disk(path) => Box::new(SerializedFileReader::new(File::open(path)?)?),
        Seekable::Memory(bytes) => Box::new(SerializedFileReader::new(bytes)?),
    };
    let groups = reader.metadata().row_groups().iter();
    let chunks = groups.flat_map(|it| it.columns());
    let is_known = |codec| {
        use Compression::{GZIP, SNAPPY, UNCOMPRESSED, ZSTD};
        matches!(codec, UNCOMPRESSED | SNAPPY | GZIP(_) | ZSTD(_))
    };
    if !chunks.clone().all(|it| is_known(it.compression())) {
        return Err(ParquetError::General(
            "its compression is none of snappy, gzip and zstd; convert it with \
             pandas.read_parquet(OLD).to_parquet(NEW)"
                .to_owned(),
        ));
    }
    let sizes = chunks.map(|it| it.uncompressed_size());
    let unpacked = sizes.map(i64::unsigned_abs).fold(0, u64::saturating_add);
    files::check_unpacked_size(files::size(path).unwrap_or(0), unpacked)?;
    Ok(reader)
}

/// The columns in which the `wanted` names start; `None` for all, if one starts in none.
fn projection(schema: &Type, wanted: &[&str]) -> Result<Option<Type>> {
    let starts_in = |name: &str, column: &Type| {
        let start = name.get(..column.name().len());
        start.is_some_and(|start| start.eq_ignore_ascii_case(column.name()))
    };
    let mut columns = schema.get_fields().to_vec();
    columns.retain(|column| wanted.iter().any(|name| starts_in(name, column)));
    let is_found = |name: &&str| columns.iter().any(|column| starts_in(name, column));
    if !wanted.iter().all(is_found) {
        return Ok(None);
    }
    let builder = Type::group_type_builder(schema.name());
    builder.with_fields(columns).build().map(Some)
}

fn object(row: Row) -> Node {
    let fields = row.into_columns().into_iter();
    Node::Object(fields.map(|(name, value)| (name, node(value))).collect())
}

fn node(field: Field) -> Node {
    match field {
        Field::Null => Node::Null,
        Field::Bool(value) => Node::Bool(value),
        Field::Byte(value) => Node::Integer(value.into()),
        Field::Short(value) => Node::Integer(value.into()),
        Field::Int(value) => Node::Integer(value.into()),
        Field::Long(value) => Node::Integer(value.into()),
        Field::UByte(value) => Node::Integer(value.into()),
        Field::UShort(value) => Node::Integer(value.into()),
        Field::UInt(value) => Node::Integer(value.into()),
        Field::ULong(value) => Node::Integer(value.into()),
        Field::Float16(value) => Node::Real(value.into()),
        // By way of its text, 0.1 stays 0.1.
        Field::Float(value) => Node::Real(value.to_string().parse().unwrap_or(f64::NAN)),
        Field::Double(value) => Node::Real(value),
        Field::Str(text) => Node::Text(text),
        Field::Bytes(bytes) => Node::Text(String::from_utf8_lossy(bytes.data()).into_owned()),
        Field::Group(row) => object(row),
        Field::ListInternal(list) => {
            Node::List(list.elements().iter().cloned().map(node).collect())
        }
        Field::MapInternal(map) => {
            let entries = map.entries().iter().cloned();
            Node::Object(
                entries
                    .map(|(key, it)| (node(key).to_cell(), node(it)))
                    .collect(),
            )
        }
        dated => Node::Text(dated.to_string()),
    }
}
