//! The public Rust API, beyond its examples.

use std::io::ErrorKind;

use reluca::{Engine, Error, Game, Options, Position, Query, splendor};

use crate::harness::{Sandbox, WHITE_PASSES};

fn engine(options: &str) -> Result<Engine, Error> {
    Engine::new(options.parse()?)
}

#[test]
fn each_kind_of_bad_input_has_its_own_error() {
    assert!(matches!("f9".parse::<reluca::Move>(), Err(Error::IllegalMove(_))));
    assert!(matches!("XO X".parse::<Position>(), Err(Error::BadPosition(_))));
    assert!(matches!("bank:none".parse::<splendor::View>(), Err(Error::BadPosition(_))));
    assert!(matches!("depth=0".parse::<Options>(), Err(Error::BadOption(_))));
    assert!(matches!(engine("game=splendor"), Err(Error::BadOption(_))));
    assert!(matches!(engine("hash=2000000000"), Err(Error::BadOption(_))));
    assert!(matches!(engine("weights=Cargo.toml"), Err(Error::BadFile(_))));
    assert!(
        matches!(engine("weights=missing"), Err(Error::Io(e)) if e.kind() == ErrorKind::NotFound)
    );
    assert!(matches!(reluca::read_games("missing"), Err(Error::Io(_))));
}

#[test]
fn searches_one_by_one_and_many_give_the_objects_of_solve() {
    let positions = Game::from_moves(WHITE_PASSES).unwrap().positions();
    let text: String = positions.iter().map(|position| format!("{position}\n")).collect();
    let expected =
        Sandbox::new().pipe("solve - --depth 6 --json --hash 1", &text).succeeded().objects();

    let mut engine = engine("hash=1,depth=6").unwrap();
    let queries: Vec<Query<Position>> = positions.iter().map(|&at| at.into()).collect();
    let one_by_one = positions.iter().map(|&at| engine.search(at.into())).collect();
    for outcomes in [one_by_one, engine.search_many(&queries).unwrap()] {
        assert_eq!(outcomes.len(), expected.len());
        for (outcome, expected) in outcomes.iter().zip(&expected) {
            let mut object = serde_json::to_value(outcome).unwrap();
            for own in ["number", "position", "seconds"] {
                object[own] = expected[own].clone();
            }
            assert_eq!(&object, expected);
        }
    }
}

#[test]
fn a_refused_change_of_options_changes_nothing() {
    let mut engine = engine("hash=1,depth=3").unwrap();
    assert!(engine.configure("depth=5,weights=missing".parse().unwrap()).is_err());
    assert_eq!(engine.search(Position::START.into()).depth(), 3);
    engine.configure("hash=1,depth=5".parse().unwrap()).unwrap();
    assert_eq!(engine.search(Position::START.into()).depth(), 5);
}
