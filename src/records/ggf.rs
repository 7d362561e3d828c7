//! GGF, the format of the GGS server and of NBoard.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::ending::{Cause, Ending};
use super::properties::{self, Properties};
use super::tags::{self, Tag};
use super::text_stream::{TextStream, narrowed};
use super::{Record, Unsupported, date, require_size_8};
use crate::games::othello::{Color, History, Move, Position};

/// GGF's keys, and the tags that they stand for.
const MAIN_TAGS: [(&str, &str); 4] =
    [("PC", "Event"), ("DT", "Date"), ("PB", "Black"), ("PW", "White")];
pub(super) const OTHER_TAGS: [(&str, &str); 3] =
    [("RB", "BlackElo"), ("RW", "WhiteElo"), ("KM", "Komi")];

/// What is left of one player's time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TimeLeft {
    /// Zero or less when the game has no clock, or the clock is spent.
    seconds: f64,
    increment: f64,
}

impl TimeLeft {
    /// `main/increment/grace`, each as `[[hours:]minutes:]seconds`.
    fn parse(text: &str) -> Self {
        let mut parts = text.split('/').map(|part| {
            let digits = part.split(',').next().unwrap_or_default().split(':');
            digits.fold(0.0, |sum, digits| sum * 60.0 + number(digits).unwrap_or(0.0))
        });
        Self { seconds: parts.next().unwrap_or(0.0), increment: parts.next().unwrap_or(0.0) }
    }

    pub fn spend(&mut self, seconds: f64) {
        self.seconds -= seconds;
        if self.seconds > 0.0 {
            self.seconds += self.increment;
        }
    }

    /// The time left and the increment, if there is a clock.
    pub fn get(self) -> Option<(Duration, Duration)> {
        let duration = |seconds| Duration::try_from_secs_f64(seconds).ok();
        duration(self.seconds).filter(|left| !left.is_zero()).zip(duration(self.increment))
    }
}

/// Some locales write a decimal comma.
fn number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// A move and the seconds that it took, from `F5`, `F5/eval`, `F5//time` or `F5/eval/time`.
pub fn parse_move(text: &str) -> Result<(Move, f64)> {
    let text = narrowed(text);
    let mut parts: Vec<&str> = text.split('/').collect();
    if parts.len() == 1 {
        parts = text.split_whitespace().collect();
    }
    let seconds = parts.get(2).and_then(|time| number(time)).unwrap_or(0.0).max(0.0);
    Ok((parts.first().map_or("", |name| name.trim()).parse()?, seconds))
}

/// One game, and the time left to Black and to White at its end.
pub fn parse(text: &str) -> Result<(Record, [TimeLeft; 2])> {
    ensure!(text.starts_with('('), "a GGF game begins with '(;'");
    let game = properties::read(&mut TextStream::new(&[], std::io::Cursor::new(text.to_owned())))?;
    let record = read(&game)?;
    let mut clocks =
        ["TB", "TW"].map(|key| TimeLeft::parse(game.get(key).or(game.get("TI")).unwrap_or("")));
    for (color, text) in moves(&game) {
        clocks[color as usize].spend(parse_move(text)?.1);
    }
    Ok((record, clocks))
}

fn moves(game: &Properties) -> impl Iterator<Item = (Color, &str)> {
    game.all().filter_map(|(key, value)| match key {
        "B" | "BLACK" => Some((Color::Black, value)),
        "W" | "WHITE" => Some((Color::White, value)),
        _ => None,
    })
}

pub(super) fn read(game: &Properties) -> Result<Record> {
    if let Some(name) = game.get("GM").filter(|name| !properties::is_othello(name)) {
        return Err(Unsupported(format!("the game '{name:.20}'")).into());
    }
    if game.get("TY").is_some_and(|kind| kind.contains(['a', 'A'])) {
        return Err(Unsupported::anti());
    }
    let board = narrowed(game.get("BO").context("the game has no board (BO)")?);
    let (size, cells) = board.split_at(board.find(|c: char| !c.is_ascii_digit()).unwrap_or(0));
    ensure!(!size.is_empty(), "the board (BO) does not begin with its size");
    require_size_8(size)?;

    let mut record = Record::new(History::new(cells.parse::<Position>()?));
    record.history.reserve_game();
    for (color, text) in moves(game) {
        // The evaluation and the time are not needed here, and most of the work.
        let name_length = text.bytes().take_while(|&byte| byte != b'/').count();
        let (name, figures) = text.split_at(name_length);
        record.had_clocks |= figures.len() > "/".len();
        let played = match Move::named(name) {
            Some(played) => Ok(played),
            None => parse_move(text).map(|(played, _seconds)| played),
        };
        record.play(Some(color), played)?;
    }
    let tag = |&(key, name): &(&str, &str)| Some(Tag::new(name, game.get(key)?));
    record.set_tags(MAIN_TAGS.iter().chain(&OTHER_TAGS).filter_map(tag).collect())?;
    record.state(game.get("RE").and_then(read_ending))?;
    Ok(record)
}

/// `+2.000`, with `:r` after a resignation and `:t` after a loss on time.
fn read_ending(text: &str) -> Option<Ending> {
    let (margin, cause) = text.split_once(':').unwrap_or((text, ""));
    let margin = number(margin)?.round().clamp(-999.0, 999.0) as i32;
    Some(Ending::by_margin(margin).through(Cause::named(cause)))
}

/// A win needs a margin, so an unknown one is the whole board, as on the server.
fn write_ending(ending: Ending) -> String {
    let margin = ending.margin.or(ending.winner.map(|winner| 64 * winner.sign())).unwrap_or(0);
    let cause = match ending.cause {
        None => "",
        Some(Cause::Time) => ":t",
        Some(Cause::Resignation | Cause::Forfeit) => ":r",
    };
    format!("{margin:+}{cause}")
}

pub fn write(record: &Record) -> String {
    // GGF has no escapes.
    let text = |text: &str| {
        text.replace(['[', '\u{ff3b}'], "(")
            .replace([']', '\u{ff3d}'], ")")
            .replace(char::is_control, " ")
    };
    let [black, white] = record.players.each_ref().map(|name| text(name));
    let result = record.ending().map_or("?".into(), write_ending);
    let start = record.history.start();
    let mover = if start.mover == Color::Black { '*' } else { 'O' };
    let moves = record
        .history
        .plies()
        .iter()
        .map(|(before, played)| format!("{:.1}[{}]", before.mover, played.two_capitals()));
    let mut others = String::new();
    for (key, name) in OTHER_TAGS {
        // Other programs fail on a rating or a komi that is no number.
        if let Some(value) = tags::find(&record.other_tags, name).filter(|it| number(it).is_some())
        {
            others += &format!("{key}[{value}]");
        }
    }
    format!(
        "(;GM[Othello]PC[{}]DT[{}]PB[{black}]PW[{white}]{others}RE[{result}]TI[0]TY[8]BO[8 {} {mover}]{};)",
        text(&record.event),
        text(&date::for_ggf(&record.date)),
        start.cells('*', 'O', '-'),
        moves.collect::<String>()
    )
}
