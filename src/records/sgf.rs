//! SGF, in the dialects of Quarry (`B[dc]`), Edax (`B[d3]`) and GoGui (`B[df]`, rows flipped).

use anyhow::{Context, Result, ensure};

use super::ending::{Cause, Ending};
use super::properties::Properties;
use super::source::narrowed;
use super::{Record, Unsupported, date, require_size_8};
use crate::games::othello::{Board, Color, History, Move, Position, Square, squares};

const CENTRE: u64 = Board::START.own | Board::START.other;

fn parse_move(text: &str, flipped: bool) -> Result<Move> {
    let text = narrowed(text).trim().to_ascii_lowercase();
    match *text.as_bytes() {
        [] | [b't', b't'] => Ok(Move::Pass),
        [column @ b'a'..=b'h', row @ b'a'..=b'h'] => {
            let row = if flipped { b'h' - row } else { row - b'a' };
            Square::at(column - b'a', row).map(Move::Place).context("no such square")
        }
        _ => Ok(text.parse()?),
    }
}

/// The squares of every `key` property. `aa:cc` is a rectangle.
fn setup(game: &Properties, key: &str, flipped: bool) -> Result<u64> {
    let square = |text| {
        parse_move(text, flipped)?.square().with_context(|| format!("{key} names no square"))
    };
    let between = |a: usize, b: usize, place| (a.min(b)..=a.max(b)).contains(&place);
    let mut set = 0;
    for (_, value) in game.all().filter(|&(found, _)| found == key) {
        let (from, to) = value.split_once(':').unwrap_or((value, value));
        let (from, to) = (square(from)?, square(to)?);
        let inside = |s: &Square| {
            between(from.row(), to.row(), s.row())
                && between(from.column(), to.column(), s.column())
        };
        set |= squares(u64::MAX).filter(inside).map(Square::bit).sum::<u64>();
    }
    Ok(set)
}

pub fn read(game: &Properties) -> Result<Record> {
    ensure!(game.all().next().is_some(), "there is no game inside the parentheses");
    if let Some(number) = game.get("GM").filter(|&number| number != "2") {
        return Err(Unsupported(format!("the game GM[{number:.20}]")).into());
    }
    require_size_8(game.get("SZ").unwrap_or("8"))?;
    let moves = || game.all().filter_map(|(key, value)| Some((key.parse::<Color>().ok()?, value)));
    let mut after_first_move = game.all().skip_while(|(key, _)| key.parse::<Color>().is_err());
    let is_setup = |(key, _): (&str, &str)| ["AB", "AW", "AE"].contains(&key);
    ensure!(!after_first_move.any(is_setup), "discs are set up in mid-game");

    let mover = match game.get("PL") {
        Some(color) => color.parse()?,
        None => moves().next().map_or(Color::Black, |(color, _)| color),
    };
    // From the standard start, no first move is legal both ways up.
    let flipped = match moves().next().filter(|_| !game.all().any(is_setup)) {
        Some((_, first)) => {
            let start = Position::new(Board::START.own, Board::START.other, mover);
            parse_move(first, true).is_ok_and(|first| start.play(first).is_ok())
        }
        None => game.get("GM").is_none(),
    };
    let (black, white) = (setup(game, "AB", flipped)?, setup(game, "AW", flipped)?);
    ensure!(black & white == 0, "a square is set up with both colours");
    let untouched = !(black | white | setup(game, "AE", flipped)?);
    let (black, white) =
        (black | Board::START.own & untouched, white | Board::START.other & untouched);

    let mut record = Record {
        players: [game.text("PB"), game.text("PW")],
        event: game.text("EV"),
        date: game.text("DT"),
        ..Record::new(History::new(Position::new(black, white, mover)))
    };
    for (color, value) in moves() {
        record.play(Some(color), parse_move(value, flipped))?;
    }
    record.state(game.get("RE").and_then(read_ending));
    Ok(record)
}

fn read_ending(text: &str) -> Option<Ending> {
    let Some((winner, how)) = text.split_once('+') else {
        return (text == "0" || text.eq_ignore_ascii_case("draw")).then(|| Ending::by_margin(0));
    };
    let winner: Color = winner.parse().ok()?;
    Some(match how.trim_end_matches(".0").parse::<u8>() {
        Ok(margin) => Ending::by_margin(winner.sign() * i32::from(margin)),
        Err(_) => Ending::won_by(winner).through(Cause::named(how)),
    })
}

/// In Quarry's dialect, which follows the SGF standard, with passes written as `B[]`.
pub fn write(record: &Record) -> String {
    let point = |square: Square| {
        String::from_iter([square.column(), square.row()].map(|n| char::from(b'a' + n as u8)))
    };
    let mut text = String::from("(;GM[2]FF[4]CA[UTF-8]SZ[8]");
    let result = record.ending().map(Ending::text).unwrap_or_default();
    let date = date::for_sgf(&record.date);
    let [black, white] = &record.players;
    for (key, value) in
        [("PB", black), ("PW", white), ("EV", &record.event), ("DT", &date), ("RE", &result)]
    {
        let escaped = value.replace('\\', r"\\").replace(']', r"\]");
        if !value.is_empty() {
            text += &format!("{key}[{}]", escaped.replace(char::is_control, " "));
        }
    }
    if !record.has_standard_start() {
        let start = record.history.start();
        let empty_centre = start.board.empty() & CENTRE;
        for (key, set) in [
            ("AB", start.discs(Color::Black)),
            ("AW", start.discs(Color::White)),
            ("AE", empty_centre),
        ] {
            text += if set == 0 { "" } else { key };
            text.extend(squares(set).map(|square| format!("[{}]", point(square))));
        }
        text += &format!("PL[{:.1}]", start.mover);
    }
    for (before, played) in record.history.plies() {
        text +=
            &format!(";{:.1}[{}]", before.mover, played.square().map(point).unwrap_or_default());
    }
    text + ")"
}
