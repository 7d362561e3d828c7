//! The games of one file or folder, in memory.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::explore::{ArchivedGame, searchable};
use crate::games::othello::names;
use crate::records::{Format, Node, Record, Tag};

pub struct Archive {
    pub name: String,
    pub entries: Vec<ArchiveEntry>,
    /// About how much memory its games take.
    pub bytes: usize,
}

pub struct ArchiveEntry {
    pub game: ArchivedGame,
    /// Its names, event, date and openings, in the form that a search compares.
    pub words: Box<str>,
    /// The same for games with the same moves.
    pub moves_hash: u64,
    /// The same for games with the same moves, players and year.
    pub game_hash: u64,
}

impl Archive {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), entries: Vec::new(), bytes: 0 }
    }

    /// The games are numbered in the order in which they are added.
    pub fn add(&mut self, record: Record) {
        let [black, white] = &record.players;
        // A game belongs to every opening that it passes through.
        let openings: Vec<&str> =
            record.history.positions().filter_map(names::of_position).collect();
        let words =
            format!("{black} {white} {} {} {}", record.event, record.date, openings.join(" "));

        let mut hasher = DefaultHasher::new();
        (record.history.start(), record.transcript()).hash(&mut hasher);
        let moves_hash = hasher.finish();
        (&record.players, record.year()).hash(&mut hasher);

        self.bytes += size_of::<ArchiveEntry>() + 2 * words.len() + 64 + notes_bytes(&record);
        let number = self.entries.len() as u64 + 1;
        self.entries.push(ArchiveEntry {
            game: ArchivedGame::new(Record { number, ..record }),
            words: searchable(&words).into(),
            moves_hash,
            game_hash: hasher.finish(),
        });
    }

    pub fn to_pgn(&self) -> String {
        self.entries.iter().map(|entry| Format::Pgn.write(&entry.game.record()) + "\n").collect()
    }
}

/// The memory of a game's further tags, variations and comments.
fn notes_bytes(record: &Record) -> usize {
    let tag_bytes = |tags: &[Tag]| -> usize {
        tags.iter().map(|tag| size_of_val(tag) + tag.name.len() + tag.value.len()).sum()
    };
    let node_bytes = |node: &Node| {
        let text = node.comment_before.len() + node.comment.len() + node.review.len();
        size_of::<Node>() + text + tag_bytes(&node.properties)
    };
    let nodes = record.tree.iter().flat_map(|root| root.descendants());
    tag_bytes(&record.other_tags) + nodes.map(node_bytes).sum::<usize>()
}
