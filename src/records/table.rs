//! Tables with a game in each row, such as CSV files. The `csv` crate cuts a row into its cells, and
//! the header tells what each column holds.

use std::io::{Cursor, SeekFrom};

use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::StringRecord;

use super::fields::{Field, Fields};
use super::tags::{Tag, is_name_character};
use super::text_stream::{MAX_ITEM_BYTES, TextStream};
use super::{Item, Record, boards, date, loose, moves};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The most lines of text in one row. Only a quoted cell can have more than one.
const MAX_ROW_LINES: usize = 200;
/// The most columns that a header may have.
const MAX_COLUMNS: usize = 1000;

pub struct CsvReader {
    parser: RowParser,
    header: StringRecord,
    /// What each column holds, if we know its name.
    columns: Vec<Option<Field>>,
}

impl CsvReader {
    /// The table that `line` is the header of. A header names the moves, a position or both players.
    pub fn with_header(line: &str) -> Option<Self> {
        if loose::has_moves(line) {
            return None;
        }
        let mut separators = SEPARATORS.into_iter().filter(|byte| line.as_bytes().contains(byte));
        separators.find_map(|separator| {
            let mut parser = RowParser::new(separator);
            let header = parser.parse(line).ok()?;
            let columns: Vec<_> = header.iter().take(MAX_COLUMNS).map(Field::named).collect();
            let has = |field| columns.contains(&Some(field));
            let has_players = has(Field::Tag("Black")) && has(Field::Tag("White"));
            let is_header = has(Field::Moves) || has(Field::Start) || has_players;
            (is_header && (2..=MAX_COLUMNS).contains(&header.len())).then_some(Self {
                parser,
                header,
                columns,
            })
        })
    }

    pub fn next(&mut self, source: &mut TextStream) -> Option<Item> {
        loop {
            source.peek()?;
            let line = source.line;
            let (text, row) = match self.take_row(source) {
                Ok(row) => row,
                Err(cause) => return Some(Item { line, record: Err(cause) }),
            };
            let is_comment = text.starts_with(['#', '%']) && row.len() < self.columns.len();
            if is_comment || !text.contains(char::is_alphanumeric) {
                continue;
            }
            let record = self.read_row(&row);
            // Where files were joined, each brings its own header.
            if record.is_err()
                && let Some(table) = Self::with_header(&text)
            {
                *self = table;
                continue;
            }
            return Some(Item { line, record });
        }
    }

    /// The next row's text and its cells. A quote that is left open costs only its own line.
    fn take_row(&mut self, source: &mut TextStream) -> Result<(String, StringRecord)> {
        let mut text = source.rest_of_line()?;
        let first_line = text.len();
        for _ in 0..MAX_ROW_LINES {
            let row = self.parser.parse(&text)?;
            if !self.parser.ended_in_quotes() {
                return Ok((text, row));
            }
            if source.peek().is_none() || text.len() > MAX_ITEM_BYTES {
                break;
            }
            let next = source.rest_of_line()?;
            text.extend(["\n", &next]);
            if self.is_whole_row(&next) {
                break;
            }
        }
        if let Some(later_lines) = text.get(first_line + 1..) {
            source.unread(&format!("{later_lines}\n"));
        }
        bail!("a quote is not closed")
    }

    fn is_whole_row(&mut self, line: &str) -> bool {
        let Ok(row) = self.parser.parse(line) else { return false };
        // The end of a quoted cell has a quote that begins no cell.
        let before_quote = line.split_once('"').map_or("", |(before, _)| before);
        let closes_cell =
            before_quote.bytes().last().is_some_and(|last| last != self.parser.separator);
        let has_paired_quotes = line.matches('"').count().is_multiple_of(2);
        !closes_cell
            && has_paired_quotes
            && row.len() == self.columns.len()
            && self.read_row(&row).is_ok()
    }

    fn read_row(&self, row: &StringRecord) -> Result<Record> {
        let surplus = row.iter().skip(self.columns.len()).any(|cell| !cell.trim().is_empty());
        ensure!(
            !surplus,
            "the row has {} cells and the header {}: put quotes around a cell with a separator in it",
            row.len(),
            self.columns.len()
        );
        let cells = || self.columns.iter().copied().zip(row.iter().map(str::trim));
        let board =
            cells().find(|&(field, cell)| field == Some(Field::Start) && boards::is_board(cell));
        let moves_column = self.moves_column(row);

        let mut record = match board {
            Some((_, board)) => boards::read_line(board)?,
            None => Record::default(),
        };
        match moves_column {
            Some(column) if board.is_some() => moves::play(&mut record, &row[column])?,
            Some(column) => record = loose::read_value(&row[column])?,
            None => ensure!(board.is_some(), "the row has no moves"),
        }

        let mut fields = Fields::default();
        for (column, (field, cell)) in cells().enumerate() {
            match field {
                _ if Some(column) == moves_column => {}
                // In a tournament, a board is also the table that a game is played at.
                Some(Field::Start) if board.is_none() => fields.tags.extend(self.tag(column, cell)),
                Some(field @ Field::Tag("Date")) => {
                    fields.add(field, &date::from_spreadsheet(cell))
                }
                Some(field) => fields.add(field, cell),
                None => fields.tags.extend(self.tag(column, cell)),
            }
        }
        fields.apply(record)
    }

    /// The column named for the moves, unless it only counts them. Without one, it is the first of
    /// the unknown columns that begins with two squares.
    fn moves_column(&self, row: &StringRecord) -> Option<usize> {
        let cell = |column: usize| row.get(column).unwrap_or_default().trim();
        let named =
            |field| (0..self.columns.len()).filter(move |&column| self.columns[column] == field);
        let is_count = |column| cell(column).parse::<u8>().is_ok();
        if let Some(column) = named(Some(Field::Moves)).find(|&column| !is_count(column)) {
            return (!cell(column).is_empty()).then_some(column);
        }
        let candidates = named(None).chain(named(Some(Field::Start)));
        candidates
            .filter(|&column| loose::has_moves(cell(column)))
            .max_by_key(|&column| cell(column).len())
    }

    /// A column that we have no use for is kept under its own name, if a tag can have that.
    fn tag(&self, column: usize, cell: &str) -> Option<Tag> {
        let name = self.header[column].trim().replace(|glyph| !is_name_character(glyph), "_");
        let tag = Tag::new(&name, cell);
        let is_usable = name.starts_with(char::is_alphabetic) && !tag.is_named("Size");
        is_usable.then_some(tag)
    }
}

/// Parses one row at a time, so that a fault in one cannot run on into the others.
struct RowParser {
    reader: csv::Reader<Cursor<Vec<u8>>>,
    separator: u8,
}

impl RowParser {
    fn new(separator: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true);
        let mut reader = builder.from_reader(Cursor::new(Vec::new()));
        // Without a header of its own, the reader would look for one when it is rewound.
        reader.set_headers(StringRecord::new());
        Self { reader, separator }
    }

    /// The text is followed by an empty line, which the reader leaves unread after a whole row.
    fn parse(&mut self, text: &str) -> Result<StringRecord> {
        let bytes = self.reader.get_mut().get_mut();
        bytes.clear();
        bytes.extend(text.as_bytes());
        bytes.extend(b"\n\n");
        self.reader
            .seek_raw(SeekFrom::Start(0), csv::Position::new())
            .map_err(|cause| anyhow!("{cause}"))?;
        let mut row = StringRecord::with_capacity(text.len() + 2, 16);
        if !text.is_empty() {
            self.reader.read_record(&mut row).context("this is not a row of a table")?;
        }
        Ok(row)
    }

    fn ended_in_quotes(&self) -> bool {
        self.reader.position().byte() == self.reader.get_ref().get_ref().len() as u64
    }
}
