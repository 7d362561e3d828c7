use std::fs;

use super::foreign::egaroucid;
use super::import::Import;
use super::*;
use crate::container::Format;
use crate::games::othello::testing::{
    FIFTEEN, WHITE_PASSES, history, random_game, random_positions,
};
use crate::games::othello::{Board, Color, History, Move, Position, Square, Symmetry, names};
use crate::pvs::Pvs;
use crate::pvs::tests::frozen;
use crate::random;
use crate::search::{DISC, Limits, Query, Score, StopFlag};

fn searched(position: Position, limits: Limits) -> BookEntry {
    grow::search(&mut Pvs::new(frozen()).unwrap(), position.board, limits, &StopFlag::default()).0
}

fn book_of(entries: impl IntoIterator<Item = BookEntry>) -> Book {
    Book::default().merged(entries.into_iter().collect::<PackedEntries>().into())
}

fn solved_book(position: Position) -> Book {
    book_of([searched(position, Limits::default())])
}

fn learned(game: &History, limits: Limits) -> PackedEntries {
    let mut pvs = Pvs::new(frozen()).unwrap();
    let entry = |board| BookEntry {
        games: 1,
        ..grow::search(&mut pvs, board, limits, &StopFlag::default()).0
    };
    games::boards_to_learn(game, limits).into_iter().map(entry).collect()
}

fn import_into(book: &Book, file: &[u8]) -> anyhow::Result<Book> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("book"), file)?;
    Ok(book.merged(Import::read(&folder.path().join("book"))?.additions(book)))
}

fn import(file: &[u8]) -> anyhow::Result<Book> {
    import_into(&Book::default(), file)
}

/// The file and the number of its records. A missing leaf is the first move that it may be.
fn export(book: &Book) -> (Vec<u8>, usize) {
    let leaf = |(board, squares)| (board, (Square::first(squares), 0));
    let leaves = export::missing_leaves(book).into_iter().map(leaf).collect();
    export::write(book, &leaves, [2026, 1, 1, 0, 0, 0])
}

/// A game with a forced pass, and a move after it.
fn game_with_pass() -> History {
    let next = history(WHITE_PASSES).current().past_pass().legal_moves()[0];
    history(&format!("{WHITE_PASSES}{next}"))
}

/// Each record has its moves, its value and its level, and no leaf.
fn egaroucid_book(records: &[(&str, i8, i8)]) -> Vec<u8> {
    let mut file = [egaroucid::MAGIC, &[3], &(records.len() as i32).to_le_bytes()].concat();
    for &(moves, value, level) in records {
        let board = history(moves).current().board;
        file.extend(
            [board.own, board.other].map(|set| set.reverse_bits().to_le_bytes()).as_flattened(),
        );
        file.extend([value, level, 0, 0, 0, 0, -126, 125, -1].map(i8::cast_unsigned));
    }
    file
}

fn values(book: &Book, moves: &str) -> Vec<(String, i32, u32)> {
    let found = BookLookup::of(book.clone()).moves(history(moves).current());
    found.iter().map(|one| (one.square.to_string(), one.value, one.depth)).collect()
}

#[test]
fn a_position_is_found_in_every_orientation() {
    let position: Position = FIFTEEN.parse().unwrap();
    let mut lookup = BookLookup::of(solved_book(position));
    let upright = lookup.moves(position);
    assert_eq!(
        (upright[0].square.to_string(), upright[0].value, upright.len()),
        ("g7".into(), 3200, 10)
    );
    for symmetry in Symmetry::all() {
        let turned =
            lookup.moves(Position { board: position.board.transformed(symmetry), ..position });
        for found in &upright {
            assert!(
                turned.iter().any(|t| (t.square.bit(), t.value)
                    == (symmetry.apply(found.square.bit()), found.value))
            );
        }
    }
}

#[test]
fn values_are_backed_up_across_a_pass() {
    let game = history(WHITE_PASSES);
    let &(before, last) = game.plies().last().unwrap();
    let after_pass = searched(game.current().after(Move::Pass), Limits::default());
    let moves =
        BookLookup::of(book_of([searched(before, Limits::to_depth(1)), after_pass])).moves(before);
    assert_eq!(
        moves.iter().find(|found| Move::Place(found.square) == last).unwrap().value,
        60 * DISC
    );
}

#[test]
fn contempt_gives_proved_draws_to_one_colour() {
    let mut pvs = Pvs::new(frozen()).unwrap();
    let is_drawn = |at: &Position| {
        at.board.moves() != 0
            && pvs.answer(&Query::new(at.board, Limits::default())).score()
                == Score::Exact { discs: 0 }
    };
    let drawn = random_positions(22, 500, 8..=8).into_iter().find(is_drawn).unwrap();
    let mut lookup = BookLookup::of(solved_book(drawn));
    for (contempt, mover, value) in
        [(0, Color::Black, 0), (1, Color::Black, 100), (-100, Color::White, 6400)]
    {
        lookup.set_contempt(contempt);
        assert_eq!(lookup.moves(Position { mover, ..drawn })[0].value, value);
    }
}

fn grown(ply_cost: i32) -> Book {
    let mut book = Book::default();
    assert_eq!(grow::frontier(&book, 4, ply_cost), [Board::START.canonical()]);
    for _ in 0..20 {
        let frontier = grow::frontier(&book, 4, ply_cost);
        let expected = book.positions() + frontier.len();
        let entry = |board| searched(Position { board, mover: Color::Black }, Limits::to_depth(2));
        book = book.merged(frontier.into_iter().map(entry).collect::<PackedEntries>().into());
        assert_eq!(book.positions(), expected);
    }
    book
}

#[test]
fn growth_begins_at_the_start_never_repeats_a_position_and_goes_deeper_with_cheap_plies() {
    let [deep, wide] = [1, 10 * DISC].map(grown);
    let least_empties = |book: &Book| book.entries.iter().map(|entry| entry.board.empties()).min();
    assert!(deep.positions() > 50 && least_empties(&deep) < least_empties(&wide));
}

#[test]
fn engines_that_learn_at_once_lose_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("new/user.book");
    let game = |index| random_game(&mut random::stream(23, index), 40);
    let learneds: Vec<PackedEntries> =
        (0..8).map(|index| learned(&game(index), Limits::to_depth(1))).collect();
    let all = book_of(learneds.iter().flat_map(PackedEntries::iter));
    std::thread::scope(|scope| {
        for learned in learneds {
            scope.spawn(move || add(path, |_| learned.into()).unwrap());
        }
    });
    assert_eq!(Book::load(path).unwrap(), all);
    assert_eq!(all.entry(Board::START.canonical()).unwrap().games, 8);
}

#[test]
fn a_damaged_book_is_reported_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("user.book");
    let learned = |_: &Book| learned(&history("f5d6"), Limits::to_depth(1)).into();
    add(&path, learned).unwrap();
    let mut damaged = fs::read(&path).unwrap();
    damaged[40] ^= 1;
    fs::write(&path, &damaged).unwrap();
    assert!(format!("{:#}", add(&path, learned).unwrap_err()).contains("damaged"));
    assert_eq!(fs::read(&path).unwrap(), damaged);
}

#[test]
fn the_embedded_book_is_large_and_deep_has_every_named_opening_and_calls_the_start_within_a_disc() {
    let book = Book::embedded().unwrap();
    assert!(book.positions() >= 20_000 && book.entries.iter().all(|entry| entry.depth >= 18));
    names::all()
        .for_each(|(at, name)| assert!(book.entry(at.board.canonical()).is_some(), "{name}"));
    assert!(BookLookup::of(book).value(Position::START).unwrap().0.abs() <= DISC);
}

/// An older version would be converted at each start, which takes time and memory.
#[test]
fn the_embedded_book_has_the_newest_version_of_the_format() {
    assert!(Book::embedded().unwrap().encode() == include_bytes!("othello.book"));
}

#[test]
fn a_shallow_position_never_overrules_its_deep_parent() {
    let parent = history("f5d6c3").current();
    let deep = book_of([searched(parent, Limits::to_depth(6))]);
    let shallow = |legal| searched(parent.after(legal), Limits::to_depth(1));
    let shallow: PackedEntries = parent.legal_moves().into_iter().map(shallow).collect();
    let alone = BookLookup::of(deep.clone()).moves(parent);
    assert_eq!(BookLookup::of(deep.merged(shallow.clone().into())).moves(parent), alone);
    assert_eq!(BookLookup::new(deep.into(), book_of(shallow.iter()), 0).moves(parent), alone);
}

#[test]
fn the_users_book_is_backed_up_through_the_main_one_as_if_they_were_merged() {
    let limits = Limits::to_depth(3);
    let main = book_of(learned(&history("f5d6c3d3c4"), limits).iter());
    let own = learned(&history("f5d6c3d3c4f4c5b3"), limits);
    let mut merged = BookLookup::of(main.merged(own.clone().into()));
    let mut apart = BookLookup::new(main.into(), book_of(own.iter()), 0);
    for position in history("f5d6c3d3c4f4").positions() {
        assert_eq!(apart.lines(position), merged.lines(position));
    }
    assert!(merged.lines(Position::START)[0].line.len() > 1);
}

#[test]
fn impossible_numbers_behind_a_good_checksum_are_refused() {
    let start = Board::START.canonical();
    let version_1 = |depth: u8, value: i16| {
        let board = [start.own, start.other].map(u64::to_le_bytes);
        let payload =
            [board.as_flattened(), &[depth, 0, 0, 0, 0], [value.to_le_bytes(); 4].as_flattened()]
                .concat();
        Book::decode(Format { name: "book", tag: *b"BOOK", version: 1 }.seal(&payload))
    };
    assert_eq!(version_1(1, -6401).unwrap().entry(start).unwrap().value, -6400);
    for (depth, value, cause) in [(1, i16::MAX, "value"), (1, i16::MIN, "value"), (61, 0, "depth")]
    {
        assert_eq!(
            version_1(depth, value).unwrap_err().to_string(),
            format!("a {cause} is impossible")
        );
    }
    let good = searched(Position::START, Limits::to_depth(1));
    let repeated = BookEntry { moves: [good.moves[0]; 2].into_iter().collect(), ..good.clone() };
    for (entries, cause) in [
        (vec![BookEntry { value: 6401, ..good.clone() }], "a value is impossible"),
        (vec![repeated], "a move is impossible"),
        (vec![good.clone(), good], "the positions are out of order"),
    ] {
        let file = Book { entries: entries.into_iter().collect(), ..Book::default() }.encode();
        assert_eq!(Book::decode(file).unwrap_err().to_string(), cause);
    }
}

#[test]
fn no_move_is_ranked_below_a_wipe_out() {
    let lost: Position =
        "OOOOOOOO-OOOOOOOOO-OOOO-O-OXOO--OOOOOO-OOOOOO-OOOOO-O-O-OOO-OOOO X".parse().unwrap();
    assert!(lost.legal_moves().len() > 3);
    assert!(searched(lost, Limits::default()).moves.iter().all(|one| one.value == -6400));
}

#[test]
fn an_egaroucid_move_is_worth_its_position_and_the_deeper_value_wins_a_merge() {
    let records = [("", 0, 21), ("f5", 0, 21), ("f5d6", 1, 21), ("f5f6", 2, 70), ("f5d6c3", 5, 21)];
    let imported = import(&egaroucid_book(&records)).unwrap();
    assert_eq!(values(&imported, "f5"), [("d6".into(), -100, 21), ("f6".into(), -200, 70)]);
    // The move that would bear out the value of this position is missing.
    assert!(BookLookup::of(imported.clone()).playable_moves(history("f5d6").current()).is_empty());

    let others = import(&egaroucid_book(&[("f5d6", 3, 30), ("f5f6", 9, 30)])).unwrap();
    let merged = imported.merged(others.entries.into());
    assert_eq!(values(&merged, "f5"), [("f6".into(), -200, 70), ("d6".into(), -300, 30)]);
}

#[test]
fn our_book_comes_back_from_edax_s_format_in_whole_discs() {
    let ours = book_of(learned(&game_with_pass(), Limits::to_depth(2)).iter());
    let (file, records) = export(&ours);
    let back = import(&file).unwrap();
    assert!(records > ours.positions() && back.positions() == records);
    for entry in ours.entries.iter() {
        let returned = back.entry(entry.board).unwrap();
        assert!((returned.value - entry.value).abs() <= 50 && returned.depth == entry.depth);
    }
    assert!(export(&back).0.len() == file.len());
}

#[test]
fn a_book_that_imports_its_own_export_stays_as_it_is() {
    let ours = book_of(learned(&game_with_pass(), Limits::to_depth(9)).iter());
    let (mut file, _) = export(&ours);
    assert!(import_into(&ours, &file).unwrap() == ours);

    // Once Edax has worked on the file it is not known as ours, and still replaces nothing.
    file[17] = 0;
    let merged = import_into(&ours, &file).unwrap();
    assert!(ours.entries.iter().all(|entry| merged.entry(entry.board) == Some(entry)));
}

#[test]
fn a_deeper_import_leaves_our_other_moves_their_values_and_depths() {
    let ours = book_of([searched(history("f5").current(), Limits::to_depth(4))]);
    let theirs = egaroucid_book(&[("f5", 0, 21), ("f5d6", 0, 21)]);
    let mut expected = values(&ours, "f5");
    expected.retain(|(name, ..)| name != "d6");
    let mut found = values(&import_into(&ours, &theirs).unwrap(), "f5");
    found.retain(|one| *one != ("d6".into(), 0, 21));
    assert!(found == expected && found.len() == 2, "{found:?}");
}

#[test]
fn only_the_three_best_moves_claim_the_full_depth() {
    let book = book_of([searched(history("f5d6c3d3c4").current(), Limits::to_depth(10))]);
    let depths: Vec<u32> = values(&book, "f5d6c3d3c4").iter().map(|&(.., depth)| depth).collect();
    assert!(depths[..3] == [10; 3] && depths[3..].iter().all(|&depth| depth == 8), "{depths:?}");
}

#[test]
fn an_older_file_gets_the_depths_that_its_searches_had() {
    let position = history("f5d6c3d3c4").current();
    let solved = searched(FIFTEEN.parse().unwrap(), Limits::default());
    let book = book_of([searched(position, Limits::to_depth(10)), solved]);
    // Version 2 lacks the flag of our own search, and the last byte of each move.
    let mut payload = vec![0; 16];
    for entry in book.entries.iter() {
        let packed = PackedEntries::from_iter([BookEntry { is_own_search: false, ..entry }]);
        let (head, moves) = packed.bytes().split_at(packed::HEAD_BYTES);
        payload.extend(head);
        payload.extend(moves.chunks(4).flat_map(|bytes| &bytes[..3]));
    }
    let file = Format { name: "book", tag: *b"BOOK", version: 2 }.seal(&payload);
    assert_eq!(Book::decode(file).unwrap(), book);
}

#[test]
fn mirrored_moves_have_one_value_and_depth() {
    let mut entry = searched(Position::START, Limits::to_depth(9));
    assert!(entry.moves.iter().all(|one| (one.value, one.depth) == (entry.moves[0].value, 9)));

    // An older search gave each its own.
    let best = entry.moves[0].value.into();
    entry.moves[1].value -= 30;
    entry.moves[2].depth = 8;
    let found = values(&book_of([entry]), "");
    assert!(found.len() == 4 && found.iter().all(|one| (one.1, one.2) == (best, 9)), "{found:?}");
}

#[test]
fn a_foreign_book_that_is_cut_or_damaged_is_refused_with_the_cause() {
    let edax = export(&book_of(learned(&history("f5d6"), Limits::to_depth(1)).iter())).0;
    // The first record has no link. The second has one, whose move is at this place.
    let link = 2 * 42 + 41;
    let egaroucid = egaroucid_book(&[("", 0, 9), ("f5", 0, 9)]);
    let refusal = |file: &[u8]| format!("{:#}", import(file).unwrap_err());
    for file in [&edax, &egaroucid] {
        (10..file.len())
            .for_each(|cut| assert!(refusal(&file[..cut]).contains("cut short"), "{cut}"));
    }
    for (file, at, bytes, cause) in [
        (&edax, 0, &b"NEDXBOOK"[..], "'NEDXBOOK' marks the book of a fork"),
        (&edax, 8, &[3], "version 3"),
        (&edax, 38, &[255, 255, 255, 127], "no room for the 2147483647 records"),
        (&edax, 42, &[255; 16], "record 1: its position is impossible"),
        (&edax, 74, &[99, 0], "99 discs is impossible"),
        (&edax, link, &[0], "its move 0 is illegal"),
        (&egaroucid, 9, &[2], "version 2"),
        (&egaroucid, 0, b"PK", "not a book of Edax 4"),
    ] {
        let mut damaged = file.clone();
        damaged[at..at + bytes.len()].copy_from_slice(bytes);
        assert!(refusal(&damaged).contains(cause), "{}", refusal(&damaged));
    }
}
