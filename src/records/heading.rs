//! The lines of text above an item, and what they say of it.

use super::Record;

#[derive(Default)]
pub struct Heading {
    /// The lines since the last item.
    pub text: String,
    /// The separator and the column names of a table, if a heading has had those of the players.
    columns: Option<(char, Vec<String>)>,
}

impl Heading {
    pub fn add(&mut self, line: &str) {
        self.text += line;
        self.text.push('\n');
        for separator in [',', ';', '\t'] {
            let names = fields(&line.to_lowercase(), separator);
            if ["black", "white"].iter().all(|side| names.iter().any(|name| name.starts_with(side)))
            {
                self.columns = Some((separator, names));
            }
        }
    }

    /// Takes the names, the event and the date from lines such as `Black: Ann Lake`, and from the
    /// columns of the record's own `line`.
    pub fn describe(&self, record: &mut Record, line: &str) {
        for (key, value) in self.text.lines().filter_map(|line| line.split_once(':')) {
            set(record, &key.trim().to_lowercase(), value.trim());
        }
        if let Some((separator, names)) = &self.columns {
            for (name, value) in names.iter().zip(fields(line, *separator)) {
                set(record, name, &value);
            }
        }
    }
}

fn set(record: &mut Record, key: &str, value: &str) {
    let field = match key
        .trim_end_matches("name")
        .trim_end_matches("player")
        .trim_end_matches(['_', ' '])
    {
        "black" => &mut record.players[0],
        "white" => &mut record.players[1],
        "event" | "tournament" => &mut record.event,
        "date" | "year" => &mut record.date,
        _ => return,
    };
    *field = value.to_owned();
}

/// A separator between quotes belongs to its field.
fn fields(line: &str, separator: char) -> Vec<String> {
    let mut quoted = false;
    let is_boundary = |character| {
        quoted ^= character == '"';
        character == separator && !quoted
    };
    line.split(is_boundary)
        .map(|field| field.trim().trim_matches('"').replace("\"\"", "\""))
        .collect()
}
