//! Edax's `book.dat`. A record has links, which are the moves to other records, and a leaf, which is
//! the best of the other moves. Values are whole discs.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::backup;
use super::foreign::{self, Input};
use super::{Book, PackedPages, Page};
use crate::games::othello::Board;
use crate::search::DISC;

pub const MAGIC: &[u8] = b"XADEKOOB";
const VERSION: [u8; 2] = [4, 4];
/// Those of the header, and of a record without links.
const FIXED_BYTES: usize = 42;
const PASS: u8 = 64;
const NO_MOVE: u8 = 65;
const NO_VALUE: i8 = -127;
/// Stands in the header's byte of padding in the files that we write.
const OUR_MARK: (usize, u8) = (17, b'R');
const MAX_LEVEL: u8 = 60;

pub(super) fn read(input: &mut Input) -> Result<PackedPages> {
    let header: [u8; FIXED_BYTES - 4] = input.array()?;
    let version = header[MAGIC.len()];
    ensure!(version == VERSION[0], "this is version {version} of Edax's format; only 4 is known");
    let claimed = i32::from_le_bytes(input.array()?);
    let mut moves = Vec::new();
    input.records(claimed, FIXED_BYTES as u64, |input| {
        let board = input.board()?;
        // The counts of lines, and the estimates around the value, are left behind.
        input.array::<16>()?;
        let [low, high, .., links, level] = input.array::<8>()?;
        ensure!(level <= MAX_LEVEL, "its level of {level} is impossible");
        let mut value =
            Some(i16::from_le_bytes([low, high])).filter(|&it| it != i16::from(NO_VALUE));
        moves.clear();
        let mut has_leaf = false;
        for _ in 0..=links {
            let [score, square] = input.array()?;
            let score = i16::from(score.cast_signed());
            has_leaf = square < PASS && score != i16::from(NO_VALUE);
            match square {
                _ if score == i16::from(NO_VALUE) => {}
                PASS | NO_MOVE => value = value.or(Some(score)),
                _ => moves.push((square, score)),
            }
        }
        Ok(foreign::page(board, level, value, &moves)?.map(|page| Page { has_leaf, ..page }))
    })
}

/// Whether a file that begins with these bytes is an export, in which Edax has counted no lines yet.
pub fn is_export(start: &[u8]) -> bool {
    let lines = start.get(FIXED_BYTES + 16..FIXED_BYTES + 32).unwrap_or_default();
    start.starts_with(MAGIC)
        && start.get(OUR_MARK.0) == Some(&OUR_MARK.1)
        && lines.iter().all(|&byte| byte == 0)
}

/// Halves go away from zero, so that a move is still worth the opposite of the position after it.
fn discs(value: i16) -> i8 {
    (f64::from(value) / f64::from(DISC)).round() as i8
}

struct Record {
    board: Board,
    level: u8,
    value: i8,
    /// Each is a score and a move.
    links: Vec<(i8, u8)>,
    leaf: Option<(i8, u8)>,
}

impl Record {
    fn bare(board: Board, level: u8, value: i16) -> Self {
        Self {
            board,
            level: level.min(MAX_LEVEL),
            value: discs(value),
            links: Vec::new(),
            leaf: None,
        }
    }

    fn write(&self, file: &mut Vec<u8>) {
        file.extend([self.board.own, self.board.other].map(u64::to_le_bytes).as_flattened());
        // Edax works out the counts of lines and the estimates when it backs the book up.
        file.extend([0; 16]);
        file.extend(
            [self.value, NO_VALUE, -NO_VALUE].map(|it| i16::from(it).to_le_bytes()).as_flattened(),
        );
        file.extend([self.links.len() as u8, self.level]);
        for &(score, square) in self.links.iter().chain([&self.leaf.unwrap_or((NO_VALUE, NO_MOVE))])
        {
            file.extend([score.cast_unsigned(), square]);
        }
    }
}

/// The record of a page in which the mover has a move. `passes` gets the positions that its links
/// lead to, where the opponent must pass.
fn record(book: &Book, page: &Page, passes: &mut BTreeMap<Board, u8>) -> Record {
    let after = |next| book.worth_after(next);
    let mut record = Record::bare(page.board, page.depth, page.value);
    for (square, worth) in backup::moves(page, 0, after) {
        let entry = (discs(worth.value), square.index() as u8);
        let next = page.board.play(square);
        // An imported record keeps its leaf, and gains no link that would change its value.
        let is_leaf = page.has_leaf && page.moves.last() == Some(&(square, worth.value));
        if u32::from(worth.strength) < page.strength()
            || worth.value > page.value && page.moves.iter().all(|it| it.0 != square)
        {
            continue;
        } else if !is_leaf && after(next).is_some_and(|linked| discs(linked.value) == entry.0) {
            record.links.push(entry);
            passes.extend((next.moves() == 0).then(|| (next.canonical(), page.depth)));
        } else if record.leaf.is_none_or(|(best, _)| entry.0 > best) {
            record.leaf = Some(entry);
        }
    }
    record
}

fn pass_record(book: &Book, board: Board, level: u8) -> Record {
    let own = book.page(board);
    let level = own.as_ref().map_or(level, |page| page.depth);
    if let Some(next) = book.page(board.after_pass().canonical()).filter(|_| !board.is_over()) {
        let record = Record::bare(board, level, -next.value);
        return Record { links: vec![(record.value, PASS)], ..record };
    }
    let record = Record::bare(board, level, own.map_or(0, |page| page.value));
    Record { leaf: Some((record.value, if board.is_over() { NO_MOVE } else { PASS })), ..record }
}

/// The whole file, and the number of its records. `saved` is the year, month, day, hour, minute and
/// second.
pub fn write(book: &Book, saved: [u32; 6]) -> (Vec<u8>, usize) {
    let mut file = vec![0; FIXED_BYTES];
    let mut levels = [0_usize; MAX_LEVEL as usize + 1];
    let mut add = |record: Record| {
        levels[usize::from(record.level)] += 1;
        record.write(&mut file);
    };
    let mut passes = BTreeMap::new();
    for page in book.pages.pages() {
        match page.board.moves() {
            0 => passes.extend([(page.board, page.depth)]),
            _ => add(record(book, &page, &mut passes)),
        }
    }
    passes.into_iter().for_each(|(board, level)| add(pass_record(book, board, level)));

    let records = levels.iter().sum();
    let usual_level = (1..levels.len()).max_by_key(|&level| levels[level]).unwrap_or(1);
    // It may grow as far as it reaches now.
    let empties = book.pages.pages().next().map_or(60, |page| page.board.empties());
    let mut header = [MAGIC, &VERSION, &(saved[0] as u16).to_le_bytes()].concat();
    header.extend(saved[1..].iter().map(|&part| part as u8).chain([OUR_MARK.1]));
    // After those two come its usual doubts about leaves, and its verbosity.
    let settings = [usual_level as u32, empties, 2, 1, 0, records as u32];
    header.extend(settings.map(u32::to_le_bytes).as_flattened());
    file[..FIXED_BYTES].copy_from_slice(&header);
    (file, records)
}
