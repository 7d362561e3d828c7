use std::fs;

use super::*;
use crate::games::othello::testing::{
    FIFTEEN, WHITE_PASSES, history, random_game, random_positions,
};
use crate::games::othello::{Color, History};
use crate::pvs::Pvs;
use crate::pvs::tests::frozen;
use crate::random;
use crate::search::Query;
use crate::search::{Limits, Score, StopFlag};

fn lesson(game: &History, limits: Limits) -> Book {
    Book::default().lesson(&mut Pvs::new(frozen()).unwrap(), game, limits, &StopFlag::default())
}

fn study(position: Position) -> Book {
    Book::study(
        &mut Pvs::new(frozen()).unwrap(),
        position.board,
        Limits::default(),
        &StopFlag::default(),
    )
    .0
}

#[test]
fn a_position_is_found_in_every_orientation() {
    let position: Position = FIFTEEN.parse().unwrap();
    let mut consultant = Consultant::new(study(position), 0);
    let upright = consultant.moves(position);
    assert_eq!(
        (upright[0].square.to_string(), upright[0].value, upright.len()),
        ("g7".into(), 3200, 10)
    );
    for symmetry in Symmetry::all() {
        let turned =
            consultant.moves(Position { board: position.board.transformed(symmetry), ..position });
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
    let mut book = Book::study(
        &mut Pvs::new(frozen()).unwrap(),
        before.board,
        Limits::to_depth(1),
        &StopFlag::default(),
    )
    .0;
    book.merge(study(game.current().after(Move::Pass)));
    let moves = Consultant::new(book, 0).moves(before);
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
    let mut consultant = Consultant::new(study(drawn), 0);
    for (contempt, mover, value) in
        [(0, Color::Black, 0), (1, Color::Black, 100), (-100, Color::White, 6400)]
    {
        consultant.set_contempt(contempt);
        assert_eq!(consultant.moves(Position { mover, ..drawn })[0].value, value);
    }
}

#[test]
fn growth_begins_at_the_start_and_never_repeats_a_position() {
    let (mut book, mut pvs) = (Book::default(), Pvs::new(frozen()).unwrap());
    assert_eq!(book.frontier(4), [Board::START.canonical()]);
    for _ in 0..8 {
        let (frontier, before) = (book.frontier(4), book.positions());
        frontier.iter().for_each(|&board| {
            book.merge(Book::study(&mut pvs, board, Limits::to_depth(2), &StopFlag::default()).0)
        });
        assert_eq!(book.positions(), before + frontier.len());
    }
    assert!(book.positions() > 20);
}

#[test]
fn engines_that_learn_at_once_lose_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("new/user.book");
    let lessons = (0..8)
        .map(|index| lesson(&random_game(&mut random::stream(23, index), 40), Limits::to_depth(1)));
    let (lessons, mut all): (Vec<Book>, _) = (lessons.collect(), Book::default());
    std::thread::scope(|scope| {
        for lesson in lessons {
            all.merge(lesson.clone());
            scope.spawn(move || user::add(path, lesson).unwrap());
        }
    });
    assert_eq!(Book::load(path).unwrap(), all);
    assert_eq!(all.pages[&Board::START.canonical()].games, 8);
}

#[test]
fn a_damaged_book_is_reported_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (path, lesson) =
        (folder.path().join("user.book"), lesson(&history("f5d6"), Limits::to_depth(1)));
    user::add(&path, lesson.clone()).unwrap();
    let mut damaged = fs::read(&path).unwrap();
    damaged[40] ^= 1;
    fs::write(&path, &damaged).unwrap();
    assert!(format!("{:#}", user::add(&path, lesson).unwrap_err()).contains("damaged"));
    assert_eq!(fs::read(&path).unwrap(), damaged);
}

#[test]
fn the_embedded_book_knows_the_three_main_openings() {
    let mut consultant = Consultant::new(Book::embedded().unwrap(), 0);
    for opening in ["", "f5d6", "f5f6", "f5f4", "c4e3"] {
        assert!(!consultant.moves(history(opening).current()).is_empty(), "{opening}");
    }
}

#[test]
fn a_shallow_position_never_overrules_its_deep_parent() {
    let parent = history("f5d6c3").current();
    let mut pvs = Pvs::new(frozen()).unwrap();
    let mut study = |at: Position, depth| {
        Book::study(&mut pvs, at.board, Limits::to_depth(depth), &StopFlag::default()).0
    };
    let mut book = study(parent, 6);
    let alone = Consultant::new(book.clone(), 0).moves(parent);
    for legal in parent.legal_moves() {
        book.merge(study(parent.after(legal), 1));
    }
    assert_eq!(Consultant::new(book, 0).moves(parent), alone);
}

#[test]
fn a_book_with_a_good_checksum_and_impossible_numbers_is_refused() {
    for (depth, value, cause) in [(1, i16::MAX, "value"), (1, i16::MIN, "value"), (61, 0, "depth")]
    {
        let page = Page { depth, games: 0, values: vec![value; 4] };
        let file = Book { pages: [(Board::START.canonical(), page)].into() }.encode();
        assert_eq!(
            Book::decode(&file).unwrap_err().to_string(),
            format!("a {cause} is impossible")
        );
    }
}
