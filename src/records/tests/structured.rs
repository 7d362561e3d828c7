//! Tables and JSON.

use serde_json::{Value, json};

use super::*;

/// What must survive: the moves, the names and the date.
fn essentials(record: &Record) -> [String; 4] {
    let [black, white] = record.players.clone();
    [record.transcript(), black, white, record.date.clone()]
}

fn essentials_of(text: &str) -> Vec<[String; 4]> {
    read(text).iter().map(|game| essentials(game.as_ref().unwrap())).collect()
}

/// For each item, its transcript or its error.
fn outcomes(text: &str) -> Vec<String> {
    read(text)
        .into_iter()
        .map(|game| game.map_or_else(|cause| cause, |it| it.transcript()))
        .collect()
}

prop_compose! {
    /// An id, and the essentials of a game.
    fn arbitrary_row()(
        seed: u64,
        empties in 0..60_u32,
        id in "[a-h1-8]{0,12}",
        names in proptest::array::uniform2(r#"[a-hA-Z#%"{\[=][ -~\n\t\u{e9}\u{5c71}]{0,12}[a-z1-8"\\]"#),
        date in "20[0-9]{2}-0[1-9]-1[0-9]|[1-9]/[12][0-9]/20[0-9]{2}|",
    ) -> (String, [String; 4]) {
        let [black, white] = names;
        (id, [random_game(&mut random::stream(seed, 0), empties).transcript(), black, white, date])
    }
}

proptest! {
    #![proptest_config(property_config(200))]

    #[test]
    fn games_survive_a_table(
        rows in proptest::collection::vec(arbitrary_row(), 1..8),
        separator in proptest::sample::select(&b",;\t|"[..]),
        order in Just([0, 1, 2, 3, 4]).prop_shuffle(),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        writer.write_record(order.map(|column| ["id", "Moves", "Black player", "white_name", "Date"][column])).unwrap();
        for (id, [moves, black, white, date]) in &rows {
            writer.write_record(order.map(|column| [id, moves, black, white, date][column])).unwrap();
        }
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        prop_assert_eq!(essentials_of(&text), rows.into_iter().map(|(_, game)| game).collect::<Vec<_>>());
    }

    #[test]
    fn games_survive_json_however_it_is_laid_out(rows in proptest::collection::vec(arbitrary_row(), 1..5)) {
        let value = |(index, (id, [moves, black, white, date])): (usize, &(String, [String; 4]))| {
            let names: Vec<&str> = (0..moves.len()).step_by(2).map(|at| &moves[at..at + 2]).collect();
            let turns: Vec<Value> = names.iter().map(|name| json!({"t": 900, "m": name})).collect();
            match index % 3 {
                0 => json!({"id": id, "players": [{"name": black}, {"name": white}], "position": {"moves": turns}, "created": date}),
                1 => json!({"no": 1, "type": 0, "players": [black, white], "moves": names, "date": date}),
                _ => json!({"id": id, "black": black, "white": white, "transcript": moves, "date": date}),
            }
        };
        let values: Vec<Value> = rows.iter().enumerate().map(value).collect();
        let expected: Vec<_> = rows.into_iter().map(|(_, game)| game).collect();
        for text in [
            values.iter().map(|value| format!("{value}\n")).collect::<String>(),
            values.iter().map(|value| format!("{value:#}")).collect(),
            format!("{:#}", json!(values)).lines().map(|line| format!("{}\n", line.trim_start())).collect(),
            json!(values).to_string(),
            format!("{:#}", json!({"games": values})),
        ] {
            prop_assert_eq!(&essentials_of(&text), &expected, "{}", text);
        }
    }
}

#[test]
fn a_bad_row_is_named_and_costs_no_other() {
    for (row, cause) in [
        ("Ann,f5d6b9", "move 3: b9 is not a move"),
        ("Ann,", "the row has no moves"),
        ("Lake, Ann,f5d6", "the row has 3 cells and the header 2"),
        ("\"Ann,f5d6", "a quote is not closed"),
    ] {
        let found = outcomes(&format!(
            "Club games\n\nblack,moves\nBo,f5f4\n{row}\n,\n\"Cy\",f5f6\nmoves;black\nd3;Di"
        ));
        assert_eq!([&found[0], &found[2], &found[3]], ["f5f4", "f5f6", "d3"]);
        assert!(found[1].contains(&format!("line 5 (game 2): {cause}")), "{found:?}");
    }
}

#[test]
fn a_bad_line_of_json_is_named_and_costs_no_other() {
    for (line, cause) in [
        (r#"{"moves":"f5d6b9"}"#, "move 3: b9 is not a move"),
        (r#"{"moves":["f5","#, "the JSON is cut short"),
        (r#"{"moves":"f5"#, "the JSON is cut short"),
        (r#"{"moves" "f5"}"#, "bad JSON on line 2: expected `:`"),
        (r#"{"moves":[37]}"#, "move 1: '37' is not a move"),
        (r#"{"error":"Game not found"}"#, "this JSON object has no moves"),
        (r#"{"no":1,"type":1,"moves":["f5"]}"#, "anti-Othello is not supported"),
        ("f5d6", "'f5d6' is not JSON"),
    ] {
        let found = outcomes(&format!("{{\"moves\":\"f5f4\"}}\n{line}\n{{\"moves\":\"f5f6\"}}"));
        assert_eq!([&found[0], &found[2]], ["f5f4", "f5f6"]);
        assert!(found[1].contains(&format!("line 2 (game 2): {cause}")), "{found:?}");
    }
    assert!(outcomes(r#"[{"moves":"f5"},"#)[1].contains("the list of games is not closed"));
}

#[test]
fn a_result_is_read_from_any_usual_column_and_held_against_the_board() {
    let result = |columns: &str, cells: &str, moves: &str| {
        let game = read(format!("black,white,moves,{columns}\nAnn,Bo,{moves},{cells}")).remove(0);
        game.map(|game| game.ending().map(Ending::text).unwrap_or_default())
    };
    for (columns, cells, unfinished) in [
        ("result", "0-1", "W+"),
        ("score", "20-44", "W+24"),
        ("result", "-12", "W+12"),
        ("winner", "Bo", "W+"),
        ("winner", "-1", "W+"),
        ("black_discs", "20", "W+24"),
        ("result,winner", "draw,", "0"),
    ] {
        assert_eq!(result(columns, cells, "f5d6").unwrap(), unfinished);
        let contradiction = result(columns, cells, "e6f4e3f6g5d6e7f5c5").unwrap_err();
        assert!(contradiction.contains("but the board ends 13-0"), "{contradiction}");
    }
    assert_eq!(result("winner,termination", "white,time", "e6f4e3f6g5d6e7f5c5").unwrap(), "W+T");
    assert!(
        result("result,winner", "1-0,Bo", "f5").unwrap_err().contains("both as 1-0 and as 0-1")
    );
}
