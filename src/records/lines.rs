//! Items that are lines of plain text, and the headings between them.

use anyhow::{Result, bail, ensure};

use super::source::{MAX_ITEM_BYTES, Source, narrowed, too_long};
use super::{Record, boards, moves};
use crate::games::othello::History;

/// So many numbers in a line without letters are data of some kind, and no heading.
const DATA_NUMBERS: usize = 7;
/// The same for so many digits.
const DATA_DIGITS: usize = 20;

/// Whether a line is text that stands around games, and no item, not even a faulty one.
pub fn is_text(line: &str) -> bool {
    if moves::is_game(line) || boards::is_board(line) || boards::begins_diagram(line) {
        return false;
    }
    let numbers = || line.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let is_data =
        numbers().count() >= DATA_NUMBERS || numbers().map(str::len).sum::<usize>() >= DATA_DIGITS;
    !is_data || line.contains(char::is_alphabetic)
}

/// Takes the next line that is not blank, if `read` makes something of it.
pub fn take_line<T>(source: &mut Source, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
    let mut text = source.take_run(char::is_whitespace);
    let gap = text.len();
    source.take_into(&mut text, |character| character != '\n');
    let found = read(&narrowed(&text[gap..]));
    if found.is_none() {
        source.unread(&text);
    }
    found
}

/// Reads the item that `line` begins. A diagram or a wrapped game goes on in `source`.
pub fn read(line: &str, heading: &str, source: &mut Source) -> Result<Record> {
    if boards::begins_diagram(line) {
        return boards::read_diagram(line, heading, source);
    }
    if boards::is_board(line) {
        return boards::read(line, source);
    }
    if !moves::is_game(line) && !is_text(line) {
        // A table of numbers is one fault, and not one for each row.
        let is_data =
            |next: &str| next.contains(char::is_numeric) && !next.contains(char::is_alphabetic);
        while take_line(source, |next| is_data(next).then_some(())).is_some() {}
        bail!("'{line:.40}' is not a game or a position");
    }
    let (text, plain) = read_plain(line, source);
    let record = match plain {
        Ok(record) if !record.history.plies().is_empty() => record,
        plain if moves::is_game(line) => {
            moves::find(&text).or_else(|| moves::find(line)).unwrap_or(plain)?
        }
        plain => plain?,
    };
    ensure!(!record.history.plies().is_empty(), "'{line:.40}' is not a game or a position");
    Ok(record)
}

/// The text of a game, on as many lines as it takes, and the game if it has nothing but moves and
/// their numbers.
fn read_plain(line: &str, source: &mut Source) -> (String, Result<Record>) {
    let mut text = moves::without_comment(line).to_owned();
    let mut game = moves::read(&text);
    let mut is_wrapped = false;
    loop {
        let is_open = game.as_ref().is_ok_and(|game| !game.history.current().board.is_over());
        let last_number = moves::last_number(&text);
        if last_number.is_none() && (!is_open || source.would_wait()) {
            break;
        }
        let continued = take_line(source, |next| {
            let rest = game.as_ref().map(|game| Record::new(History::new(game.history.current())));
            let fits = rest.is_ok_and(|mut rest| moves::play(&mut rest, next).is_ok());
            let stands_alone = || moves::read(next).is_ok();
            let numbers = last_number.zip(moves::first_number(next));
            let belongs = match numbers {
                Some((last, number)) if number == last || number == last + 1 => {
                    fits || !stands_alone()
                }
                _ => fits && moves::has_move(next) && (is_wrapped || !stands_alone()),
            };
            belongs.then(|| moves::without_comment(next).to_owned())
        });
        let Some(next) = continued else { break };
        text = format!("{text} {next}");
        if text.len() > MAX_ITEM_BYTES {
            source.fail(too_long());
            return (String::new(), Err(too_long()));
        }
        game = game.and_then(|mut game| moves::play(&mut game, &next).map(|()| game));
        is_wrapped = true;
    }
    (text, game)
}
