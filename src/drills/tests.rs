use std::collections::HashSet;

use super::card::{Moment, Rating};
use super::progress::{Mistake, Progress};
use super::queue::{NEW_PER_DAY, Queue};
use super::repertoire::{self, Departure, Repertoire};
use super::sparring;
use crate::explore::ArchivedGame;
use crate::games::othello::testing::{history, random_game};
use crate::games::othello::{Color, History, Move, Position};
use crate::random;
use crate::records::{Record, Study};

fn study(lines: &[impl AsRef<str>]) -> Study {
    let mut study = Study::new(Position::START);
    for line in lines {
        let mut node = &mut study.root;
        for &(_, played) in history(line.as_ref()).plies().iter().filter(|ply| ply.1 != Move::Pass)
        {
            node = node.child(played);
        }
    }
    study
}

fn for_black(lines: &[impl AsRef<str>]) -> [Repertoire; 2] {
    let mut black = Repertoire::new(Color::Black);
    black.add(&study(lines));
    [black, Repertoire::new(Color::White)]
}

fn at(moves: &str) -> Position {
    history(moves).current()
}

fn on(day: u32) -> Moment {
    Moment { day, milliseconds: u64::from(day) * 86_400_000 }
}

fn games(lines: &[(&str, usize)]) -> Vec<ArchivedGame> {
    let game = |line| Record { players: ["Ann".into(), "Bo".into()], ..Record::new(history(line)) };
    let repeated = lines.iter().flat_map(|&(line, count)| std::iter::repeat_n(line, count));
    repeated.map(|line| ArchivedGame::new(game(line))).collect()
}

#[test]
fn mirrors_and_transpositions_are_one_position() {
    let [black, _] = for_black(&["f5d6c3d3c4f4c5", "f5d6c4d3c3", "c4e3f6"]);
    assert_eq!(black.questions().count(), 4);
    assert_eq!(black.moves(at("f5d6c4d3c3f4")), ["c5".parse().unwrap()]);
    assert_eq!(black.moves(at("c4e3")), ["f6", "f5"].map(|name| name.parse().unwrap()));
}

#[test]
fn a_line_is_asked_from_its_start_in_every_orientation() {
    let repertoires = for_black(&["f5d6c3d3c4", "f5f6e6"]);
    let mut progress = Progress::default();
    let rng = &mut random::stream(1, 0);
    let queue = Queue { repertoires: &repertoires, progress: &progress, today: 9 };
    let firsts: Vec<History> =
        (0..40).map(|_| queue.next(None, false, rng).unwrap().game).collect();
    assert!(firsts.iter().all(|game| game.current().canonical() == at("f5d6").canonical()));
    assert_eq!(firsts.iter().map(History::transcript).collect::<HashSet<_>>().len(), 4);

    progress.record(at("f5d6"), Rating::Good, on(9)).unwrap();
    let queue = Queue { repertoires: &repertoires, progress: &progress, today: 9 };
    let next = queue.next(Some(&history("c4e3f6")), false, rng).unwrap();
    assert_eq!(next.game.transcript(), "c4e3f6e6");
}

#[test]
fn a_missed_position_comes_back_last_today_and_sooner_than_a_known_one() {
    let repertoires = for_black(&["f5d6c3", "f5f6e6"]);
    let mut progress = Progress::default();
    let next = |progress: &Progress, today| {
        let queue = Queue { repertoires: &repertoires, progress, today };
        let drill = queue.next(None, false, &mut random::stream(2, 0))?;
        Some(drill.game.current().canonical())
    };
    let missed = at("f5d6").canonical();
    let known = at("f5f6").canonical();
    assert_eq!(progress.record(missed, Rating::Again, on(9)).unwrap(), 0);
    assert_eq!(next(&progress, 9), Some(known));
    let known_days = progress.record(known, Rating::Good, on(9)).unwrap();
    assert_eq!(progress.record(known, Rating::Again, on(9)).unwrap(), known_days);
    assert_eq!(next(&progress, 9), Some(missed));
    assert!(progress.record(missed, Rating::Good, on(9)).unwrap() < known_days);
    assert_eq!((next(&progress, 9), next(&progress, 10)), (None, Some(missed)));
}

#[test]
fn only_so_many_positions_are_begun_in_a_day() {
    let rng = &mut random::stream(3, 0);
    let lines: Vec<String> = (0..9).map(|_| random_game(rng, 40).transcript()).collect();
    let repertoires = for_black(&lines);
    let mut progress = Progress::default();
    let mut asked = 0;
    while let Some(drill) =
        (Queue { repertoires: &repertoires, progress: &progress, today: 9 }).next(None, false, rng)
    {
        progress.record(drill.game.current(), Rating::Good, on(9)).unwrap();
        asked += 1;
    }
    let queue = Queue { repertoires: &repertoires, progress: &progress, today: 9 };
    let counts = queue.counts();
    assert_eq!((asked, counts.later, counts.new), (NEW_PER_DAY, NEW_PER_DAY, 0));
    assert_eq!(counts.waiting, repertoires[0].questions().count() - NEW_PER_DAY);
    assert!(queue.next(None, true, rng).is_some());
}

#[test]
fn merging_keeps_the_later_card_and_doubles_nothing() {
    let mut home = Progress::default();
    home.record(at("f5d6"), Rating::Good, on(1)).unwrap();
    let mut phone = home.clone();
    phone.record(at("c4e3"), Rating::Good, on(5)).unwrap();
    phone.add_mistake(at("f5f4"), Mistake { game: "f5f4".into(), origin: String::new() });
    let earlier = home.clone();
    for other in [&phone, &earlier, &phone] {
        home.merge(other);
        assert_eq!(home, phone);
    }
}

#[test]
fn progress_of_the_first_version_opens_whole_and_a_later_one_is_refused() {
    let text = include_str!("../../tests/samples/v1/drills.json");
    let progress = Progress::read(text).unwrap();
    assert_eq!(crate::text::json(&progress), text.trim_end());
    assert!(progress.card(at("f5d6")).is_some());
    assert!(
        progress.mistakes().all(|(key, its)| its.history().unwrap().current().canonical() == key)
    );
    let later = Progress::read(&text.replace("\"version\":1", "\"version\":2"));
    assert!(later.unwrap_err().to_string().contains("version 2"));
}

#[test]
fn a_departure_is_the_last_position_that_was_prepared() {
    let [black, _] = for_black(&["f5d6c3d3c4f4c5"]);
    let departure = |line, plies, prepared: &[&str]| {
        let prepared = prepared.iter().map(|name| name.parse().unwrap()).collect();
        assert_eq!(black.departure(&history(line)), Some(Departure { plies, prepared }));
    };
    departure("c4e3f4", 2, &["f6"]);
    departure("f5d6c4d3c3b5", 5, &["f4"]);
    departure("f5d6c3d3c4f4c5b3", 7, &[]);
    assert_eq!(black.departure(&history("f5d6")), None);
}

#[test]
fn a_repertoire_of_games_has_the_usual_move_and_every_reply() {
    let played = games(&[("f5d6c3", 1), ("c4e3f6", 1), ("f5d6c5", 1), ("f5f6e6f4", 1)]);
    let lines = repertoire::from_games(&played, Color::Black).to_game().unwrap().lines();
    assert_eq!(lines.iter().map(Record::transcript).collect::<Vec<_>>(), ["f5d6c3", "f5f6e6f4"]);
}

#[test]
fn a_sparring_partner_opens_by_their_own_frequencies() {
    let archive = games(&[("f5d6", 2), ("c4e3", 1), ("f5f6", 1)]);
    let rng = &mut random::stream(4, 0);
    let mut draw = |player, line| sparring::opening_move(archive.iter(), player, at(line), rng);
    let perpendicular = (0..1000).filter(|_| draw("Bo", "f5") == "d6".parse().ok()).count();
    assert!((700..800).contains(&perpendicular), "{perpendicular}");
    assert_eq!((draw("Ann", "f5"), draw("Ann", "f5f4")), (None, None));
}
