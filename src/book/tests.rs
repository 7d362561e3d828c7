use std::fs;

use super::foreign::Import;
use super::*;
use crate::games::othello::testing::{
    FIFTEEN, WHITE_PASSES, history, random_game, random_positions,
};
use crate::games::othello::{Color, History, Move, Position, Symmetry, names};
use crate::pvs::Pvs;
use crate::pvs::tests::frozen;
use crate::random;
use crate::search::{DISC, Limits, Query, Score, StopFlag};
use crate::weights::Format;

fn study_to(position: Position, limits: Limits) -> Page {
    grow::study(&mut Pvs::new(frozen()).unwrap(), position.board, limits, &StopFlag::default()).0
}

fn book_of(pages: impl IntoIterator<Item = Page>) -> Book {
    Book::default().merged(pages.into_iter().collect::<PackedPages>().into())
}

fn study(position: Position) -> Book {
    book_of([study_to(position, Limits::default())])
}

fn lesson(game: &History, limits: Limits) -> PackedPages {
    let mut pvs = Pvs::new(frozen()).unwrap();
    let page =
        |board| Page { games: 1, ..grow::study(&mut pvs, board, limits, &StopFlag::default()).0 };
    grow::boards_to_learn(game, limits).into_iter().map(page).collect()
}

fn import(file: &[u8]) -> anyhow::Result<Book> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("book"), file)?;
    let empty = Book::default();
    Ok(empty.merged(Import::read(&folder.path().join("book"))?.additions(&empty)))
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
    let mut lookup = BookLookup::of(study(position));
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
    let after_pass = study_to(game.current().after(Move::Pass), Limits::default());
    let moves =
        BookLookup::of(book_of([study_to(before, Limits::to_depth(1)), after_pass])).moves(before);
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
    let mut lookup = BookLookup::of(study(drawn));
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
        let page = |board| study_to(Position { board, mover: Color::Black }, Limits::to_depth(2));
        book = book.merged(frontier.into_iter().map(page).collect::<PackedPages>().into());
        assert_eq!(book.positions(), expected);
    }
    book
}

#[test]
fn growth_begins_at_the_start_never_repeats_a_position_and_goes_deeper_with_cheap_plies() {
    let [deep, wide] = [1, 10 * DISC].map(grown);
    let least_empties = |book: &Book| book.pages.pages().map(|page| page.board.empties()).min();
    assert!(deep.positions() > 50 && least_empties(&deep) < least_empties(&wide));
}

#[test]
fn engines_that_learn_at_once_lose_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("new/user.book");
    let game = |index| random_game(&mut random::stream(23, index), 40);
    let lessons: Vec<PackedPages> =
        (0..8).map(|index| lesson(&game(index), Limits::to_depth(1))).collect();
    let all = book_of(lessons.iter().flat_map(PackedPages::pages));
    std::thread::scope(|scope| {
        for lesson in lessons {
            scope.spawn(move || add(path, |_| lesson.into()).unwrap());
        }
    });
    assert_eq!(Book::load(path).unwrap(), all);
    assert_eq!(all.page(Board::START.canonical()).unwrap().games, 8);
}

#[test]
fn a_damaged_book_is_reported_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("user.book");
    let lesson = |_: &Book| lesson(&history("f5d6"), Limits::to_depth(1)).into();
    add(&path, lesson).unwrap();
    let mut damaged = fs::read(&path).unwrap();
    damaged[40] ^= 1;
    fs::write(&path, &damaged).unwrap();
    assert!(format!("{:#}", add(&path, lesson).unwrap_err()).contains("damaged"));
    assert_eq!(fs::read(&path).unwrap(), damaged);
}

#[test]
fn the_embedded_book_is_large_and_deep_has_every_named_opening_and_calls_the_start_within_a_disc() {
    let book = Book::embedded().unwrap();
    assert!(book.positions() >= 20_000 && book.pages.pages().all(|page| page.depth >= 18));
    names::all()
        .for_each(|(at, name)| assert!(book.page(at.board.canonical()).is_some(), "{name}"));
    assert!(BookLookup::of(book).value(Position::START).unwrap().0.abs() <= DISC);
}

#[test]
fn a_shallow_position_never_overrules_its_deep_parent() {
    let parent = history("f5d6c3").current();
    let deep = book_of([study_to(parent, Limits::to_depth(6))]);
    let shallow = |legal| study_to(parent.after(legal), Limits::to_depth(1));
    let shallow: PackedPages = parent.legal_moves().into_iter().map(shallow).collect();
    let alone = BookLookup::of(deep.clone()).moves(parent);
    assert_eq!(BookLookup::of(deep.merged(shallow.clone().into())).moves(parent), alone);
    assert_eq!(BookLookup::new(deep.into(), book_of(shallow.pages()), 0).moves(parent), alone);
}

#[test]
fn the_users_book_is_backed_up_through_the_main_one_as_if_they_were_merged() {
    let limits = Limits::to_depth(3);
    let main = book_of(lesson(&history("f5d6c3d3c4"), limits).pages());
    let own = lesson(&history("f5d6c3d3c4f4c5b3"), limits);
    let mut merged = BookLookup::of(main.merged(own.clone().into()));
    let mut apart = BookLookup::new(main.into(), book_of(own.pages()), 0);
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
    assert_eq!(version_1(1, -6401).unwrap().page(start).unwrap().value, -6400);
    for (depth, value, cause) in [(1, i16::MAX, "value"), (1, i16::MIN, "value"), (61, 0, "depth")]
    {
        assert_eq!(
            version_1(depth, value).unwrap_err().to_string(),
            format!("a {cause} is impossible")
        );
    }
    let good = study_to(Position::START, Limits::to_depth(1));
    let repeated = Page { moves: [good.moves[0]; 2].into_iter().collect(), ..good.clone() };
    for (pages, cause) in [
        (vec![Page { value: 6401, ..good.clone() }], "a value is impossible"),
        (vec![repeated], "a move is impossible"),
        (vec![good.clone(), good], "the positions are out of order"),
    ] {
        let file = Book { pages: pages.into_iter().collect(), ..Book::default() }.encode();
        assert_eq!(Book::decode(file).unwrap_err().to_string(), cause);
    }
}

#[test]
fn no_move_is_ranked_below_a_wipe_out() {
    let lost: Position =
        "OOOOOOOO-OOOOOOOOO-OOOO-O-OXOO--OOOOOO-OOOOOO-OOOOO-O-O-OOO-OOOO X".parse().unwrap();
    assert!(lost.legal_moves().len() > 3);
    assert!(study_to(lost, Limits::default()).moves.iter().all(|&(_, value)| value == -6400));
}

#[test]
fn an_egaroucid_move_is_worth_its_position_and_the_deeper_value_wins_a_merge() {
    let records = [("", 0, 21), ("f5", 0, 21), ("f5d6", 1, 21), ("f5f6", 2, 70), ("f5d6c3", 5, 21)];
    let imported = import(&egaroucid_book(&records)).unwrap();
    assert_eq!(values(&imported, "f5"), [("d6".into(), -100, 21), ("f6".into(), -200, 70)]);
    // The move that would bear out the value of this position is missing.
    assert!(BookLookup::of(imported.clone()).sound_moves(history("f5d6").current()).is_empty());

    let others = import(&egaroucid_book(&[("f5d6", 3, 30), ("f5f6", 9, 30)])).unwrap();
    let merged = imported.merged(others.pages.into());
    assert_eq!(values(&merged, "f5"), [("f6".into(), -200, 70), ("d6".into(), -300, 30)]);
}

#[test]
fn our_book_comes_back_from_edax_s_format_in_whole_discs() {
    let longer =
        format!("{WHITE_PASSES}{}", history(WHITE_PASSES).current().past_pass().legal_moves()[0]);
    let game = history(&longer);
    let ours = book_of(lesson(&game, Limits::to_depth(2)).pages());
    let (file, records) = edax::write(&ours, [2026, 1, 1, 0, 0, 0]);
    let back = import(&file).unwrap();
    assert!(records > ours.positions() && back.positions() == records);
    for page in ours.pages.pages() {
        let returned = back.page(page.board).unwrap();
        assert!((returned.value - page.value).abs() <= 50 && returned.depth == page.depth);
    }
    assert!(edax::write(&back, [2026, 1, 1, 0, 0, 0]).0.len() == file.len());
}

#[test]
fn a_foreign_book_that_is_cut_or_damaged_is_refused_with_the_cause() {
    let edax =
        edax::write(&book_of(lesson(&history("f5d6"), Limits::to_depth(1)).pages()), [0; 6]).0;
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
        (&edax, 83, &[0], "its move 0 is illegal"),
        (&egaroucid, 9, &[2], "version 2"),
        (&egaroucid, 0, b"PK", "not a book of Edax 4"),
    ] {
        let mut damaged = file.clone();
        damaged[at..at + bytes.len()].copy_from_slice(bytes);
        assert!(refusal(&damaged).contains(cause), "{}", refusal(&damaged));
    }
}
