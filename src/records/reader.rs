//! Decides the format of a file once, and gives its games one at a time.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use super::table::CsvReader;
use super::text_stream::{MAX_ITEM_BYTES, TextStream};
use super::wthor::Archive;
use super::{FileEntry, Item, Record, json, loose};

/// JSON or a table's header may stand below so many lines of titles.
const MAX_TITLE_LINES: usize = 50;

/// Streams the games of one file. A file without any gives one entry, with an error.
pub struct Reader {
    pub name: String,
    content: Content,
    count: u64,
    /// Is told of anything in a readable game that is not taken as it stands.
    listener: Option<Box<dyn FnMut(String) + Send>>,
}

enum Content {
    /// The parser is chosen when the first game is asked for.
    Text(Box<TextStream>, Option<Parser>),
    Wthor(Archive),
}

enum Parser {
    Json(json::Values),
    CsvReader(Box<CsvReader>),
    /// Games of PGN, SGF and GGF tell where they begin and end, so they may stand in loose text.
    Text(loose::Games),
}

impl Reader {
    /// A WTHOR archive finds its names beside `path`.
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        let mut reader = Self::new(&name, BufReader::with_capacity(1 << 16, file))?;
        if let Content::Wthor(archive) = &mut reader.content {
            archive.find_names(path);
        }
        Ok(reader)
    }

    pub fn from_bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Self> {
        Self::new(name, Cursor::new(bytes.into()))
    }

    pub fn new(name: &str, mut input: impl BufRead + Send + 'static) -> Result<Self> {
        let failure = || format!("cannot read {name}");
        let mut start = Vec::new();
        (&mut input).take(3).read_to_end(&mut start).with_context(failure)?;
        let content = if Archive::recognises(&start) {
            let whole = Box::new(Cursor::new(start).chain(input));
            Content::Wthor(Archive::new(whole).with_context(failure)?)
        } else {
            Content::Text(Box::new(TextStream::new(&start, input)), None)
        };
        Ok(Self { name: name.to_owned(), content, count: 0, listener: None })
    }

    /// Gives a WTHOR archive the bytes of its `.jou` and `.trn` files. Either may be empty.
    pub fn with_names(mut self, players: &[u8], events: &[u8]) -> Self {
        if let Content::Wthor(archive) = &mut self.content {
            archive.set_names(players, events);
        }
        self
    }

    /// For a script that waits for each answer: each line of moves is an item, and is given at once.
    pub fn line_by_line(mut self) -> Self {
        if let Content::Text(source, _) = &mut self.content {
            source.is_live = true;
        }
        self
    }

    /// `listener` gets a message for each game that is read, but not quite as its file has it.
    pub fn on_doubt(mut self, listener: impl FnMut(String) + Send + 'static) -> Self {
        self.listener = Some(Box::new(listener));
        self
    }

    /// The next game or fault, and its line if it has one.
    fn item(&mut self) -> Option<(Option<u64>, Result<Record>)> {
        let (source, parser) = match &mut self.content {
            Content::Wthor(archive) => return archive.next().map(|record| (None, record)),
            Content::Text(source, parser) => (source, parser),
        };
        let item = match parser.get_or_insert_with(|| choose_parser(source)) {
            Parser::Json(values) => values.next(source),
            Parser::CsvReader(table) => table.next(source),
            Parser::Text(games) => games.next(source),
        };
        // A game that a failure cut off is not passed on as a shorter one.
        if let Some(cause) = source.failure.take() {
            return Some((Some(item.map_or(source.line, |item| item.line)), Err(cause)));
        }
        let Item { line, record } = item?;
        Some((Some(line), record.and_then(|record| require_sound_text(record, source))))
    }
}

/// Looks at the lines up to the first that tells the format. Titles above JSON or a table are
/// dropped, and loose text gets all its lines back.
fn choose_parser(source: &mut TextStream) -> Parser {
    let mut titles = String::new();
    for _ in 0..MAX_TITLE_LINES {
        source.take_into(&mut titles, char::is_whitespace);
        if json::begins(source) {
            return Parser::Json(json::Values::default());
        }
        if loose::bracketed_game(source).is_some() || source.peek().is_none() {
            break;
        }
        let line = source.take_run(|character| character != '\n');
        if let Some(table) = CsvReader::with_header(&line) {
            return Parser::CsvReader(Box::new(table));
        }
        titles += &line;
        let is_comment = line.starts_with(['%', '#']);
        let is_item = loose::begins_item(&line) && !is_comment;
        if is_item || titles.len() > MAX_ITEM_BYTES {
            break;
        }
    }
    source.unread(&titles);
    Parser::Text(loose::Games::default())
}

/// Refuses a game whose names or comments are in another encoding than the rest of its file.
fn require_sound_text(record: Record, source: &TextStream) -> Result<Record> {
    let fields = record.players.iter().chain([&record.event, &record.date]);
    let tags = record.other_tags.iter().map(|tag| &tag.value);
    let notes =
        record.tree.iter().flat_map(|root| root.descendants()).flat_map(|node| node.texts());
    let mismatch = fields.chain(tags).chain(notes).find_map(|text| source.decoder.mismatch(text));
    if let Some(encoding) = mismatch {
        bail!("the file is in {encoding}, but this game is not: save the whole file as UTF-8");
    }
    Ok(record)
}

impl Iterator for Reader {
    type Item = FileEntry;

    fn next(&mut self) -> Option<FileEntry> {
        let item = self.item();
        if item.is_none() && self.count > 0 {
            return None;
        }
        self.count += 1;
        let name = &self.name;
        let number = self.count;
        let (within, record) = match item {
            Some((Some(line), record)) => (format!("line {line} (game {number})"), record),
            Some((None, record)) => (format!("game {number}"), record),
            None => (String::new(), Err(anyhow!("there are no games or positions"))),
        };
        let separator = if name.is_empty() || within.is_empty() { "" } else { ": " };
        let place = [name, separator, &within].concat();
        if let Some(listener) = &mut self.listener
            && let Ok(Record { doubt: Some(doubt), .. }) = &record
        {
            listener(format!("{place}: {doubt}"));
        }
        Some(FileEntry { number, place, record })
    }
}
