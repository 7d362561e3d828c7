//! Text as people paste it, and files as Windows saves them.

use encoding_rs::{SHIFT_JIS, WINDOWS_1252};

use super::*;

fn wrapped(text: &str, width: usize, prefix: &str) -> String {
    let line = |piece: &[u8]| format!("{prefix}{}\n", str::from_utf8(piece).unwrap());
    text.as_bytes().chunks(width).map(line).collect()
}

/// The ways in which people write a game on one line.
fn spellings(game: &History) -> [String; 4] {
    let names: Vec<String> = game.plies().iter().map(|(_, played)| played.to_string()).collect();
    let pairs =
        names.chunks(2).zip(1..).map(|(pair, number)| format!("{number}. {}", pair.join(" ")));
    let transcript = game.transcript();
    [transcript.to_uppercase(), transcript, names.join(" "), pairs.collect::<Vec<_>>().join(" ")]
}

proptest! {
    #![proptest_config(property_config(30))]

    #[test]
    fn a_game_wrapped_at_any_width_reads_as_itself(seed: u64, empties in 0..58_u32, is_over: bool) {
        let game = random_game(&mut random::stream(seed, 0), if is_over { 0 } else { empties });
        for text in spellings(&game) {
            for width in 1..=text.len().min(130) {
                let pasted = match (seed as usize % 3 + width) % 3 {
                    0 => wrapped(&text, width, ""),
                    1 => format!("Ann wrote:\n{}Any ideas?", wrapped(&text, width, "> ")),
                    _ => format!("Moves: {} what went wrong?", wrapped(&text, width, "").trim_end()),
                };
                let found: Vec<_> = read(&*pasted).into_iter().map(|it| it.map(|it| it.transcript())).collect();
                prop_assert_eq!(found, [Ok(game.transcript())], "{}", pasted);
            }
        }
    }

    #[test]
    fn a_typo_in_a_wrapped_game_is_reported_as_itself(seed: u64, width in 1..40_usize) {
        let game = random_game(&mut random::stream(seed, 0), 0).transcript();
        for index in 4..game.len() / 2 {
            let mut text = game.clone();
            text.replace_range(2 * index..2 * index + 2, "b9");
            let text = wrapped(&text, 2 * width, "");
            let found = read(format!("{text}{WHITE_PASSES}"));
            let message = format!("line {} (game 1): move {}: b9 is not a move", index / width + 1, index + 1);
            let is_right = matches!(&found[..], [Err(cause), Ok(_)] if cause.contains(&message));
            prop_assert!(is_right, "{text}{:?}", found.iter().map(|it| it.as_ref().map(Record::transcript)).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_list_of_games_stays_a_list(seed: u64, width in 20..100_usize) {
        let rng = &mut random::stream(seed, 0);
        let game = |_| {
            let empties = rng.random_range(0..59);
            random_game(rng, empties).transcript()
        };
        let games: Vec<String> = (0..200).map(game).collect();
        prop_assert_eq!(&transcripts(games.join("\n")), &games);
        let paragraphs: Vec<String> = games.iter().map(|game| wrapped(game, width, "")).collect();
        prop_assert_eq!(&transcripts(paragraphs.join("\n")), &games);
    }
}

#[test]
fn labels_belong_to_the_game_that_they_touch() {
    for (text, expected) in [
        ("f5d6\nBlack: 33\nWhite: 31\n\nf5f6", ["", ""]),
        ("Black: Ann\nf5d6\nBlack: 33 discs\nf5f6", ["Ann", ""]),
        ("Black: Ann\nf5d6\nBlack: Bo\nf5f6", ["Ann", "Bo"]),
        ("Black: Ann\n\nf5d6\n\nBlack: Bo\n\nf5f6", ["Ann", "Bo"]),
        ("f5d6\nBlack: Ann\nf5f6\nBlack: Bo", ["Ann", "Bo"]),
        ("f5d6\nBlack: Ann\nNotes: f5 f4 is rare\n\nf5f6", ["Ann", ""]),
        ("f5d6\n\nBlack: Bo\nf5f6", ["", "Bo"]),
    ] {
        let names: Vec<String> =
            read(text).into_iter().map(|it| it.unwrap().players[0].clone()).collect();
        assert_eq!(names, expected, "{text}");
    }
}

#[test]
fn titles_and_names_that_look_like_squares_are_no_moves() {
    for title in
        ["A1 league\n", "Group A\n1. ", "Table C4\n", "r2d2 against Bo: ", "k3d9a2b4 ", "Game #3: "]
    {
        assert_eq!(transcripts(format!("{title}{WITH_PASS}")), [WITH_PASS], "{title}");
    }
}

#[test]
fn only_a_reader_that_goes_line_by_line_keeps_lines_apart() {
    let reader =
        || Reader::new("", std::io::BufReader::with_capacity(1, Trickle(b"f5d6\nc3d3\n"))).unwrap();
    assert_eq!(reader().map(|entry| entry.record.is_ok()).collect::<Vec<_>>(), [true]);
    assert_eq!(
        reader().line_by_line().map(|entry| entry.record.is_ok()).collect::<Vec<_>>(),
        [true, false]
    );
}

#[test]
fn short_names_from_western_and_japanese_windows_are_read_rightly() {
    let western = "Šárka O’Neil,Bo Cœur,Søren,Hélène,Loïc,Þór,Muñoz,l’équipe,“Bo”,Émile Été,Groß";
    let japanese = "山田,鈴木 悠介,渡辺,中村,加藤,末國,為則英司,鈴木一能,たろう,オセロ";
    for (encoding, names) in [(WINDOWS_1252, western), (SHIFT_JIS, japanese)] {
        for name in names.split(',') {
            let file = format!("(;GM[2]PB[{name}];B[fe])");
            let game = read(encoding.encode(&file).0).remove(0).unwrap();
            assert_eq!((game.players[0].as_str(), game.transcript().as_str()), (name, "f5"));
        }
    }
}

#[test]
fn a_game_in_another_encoding_than_its_file_is_refused() {
    let game = "(;GM[2]PB[Renée];B[fe])\n";
    let western = WINDOWS_1252.encode(game).0;
    for joined in
        [[game.as_bytes(), &western].concat(), [game.repeat(5000).as_bytes(), &western].concat()]
    {
        let games = read(joined);
        assert!(games.iter().flatten().all(|game| game.players[0] == "Renée"));
        assert_eq!(
            games.iter().filter(|it| it.as_ref().is_err_and(|it| it.contains("as UTF-8"))).count(),
            1
        );
    }
}
