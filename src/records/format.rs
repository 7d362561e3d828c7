//! The formats that games are written in, and what each has no room for.

use std::collections::BTreeSet;

use super::{Record, boards, ggf, pgn, sgf};
use crate::games::Game;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// The moves, one game a line.
    Transcript,
    Ggf,
    Sgf,
    Pgn,
    /// The last position, one a line.
    Obf,
}

impl Format {
    /// The text of one record, without a final line end.
    pub fn write(self, record: &Record) -> String {
        crate::text::tamed(&match self {
            Self::Transcript => record.history.notation(),
            Self::Ggf => ggf::write(record),
            Self::Sgf => sgf::write(record),
            Self::Pgn => pgn::write(record),
            Self::Obf => boards::write_obf(record),
        })
    }

    /// Adds the names of the things that [`Self::write`] leaves out of this record.
    pub fn list_losses(self, record: &Record, losses: &mut BTreeSet<&'static str>) {
        let holds_study = matches!(self, Self::Pgn | Self::Sgf);
        let holds_names = holds_study || self == Self::Ggf;
        let mut lose = |name, is_lost: bool| {
            if is_lost {
                losses.insert(name);
            }
        };

        lose("names", !holds_names && record.players.iter().any(|name| !name.is_empty()));
        lose("events", !holds_names && !record.event.is_empty());
        lose("dates", !holds_names && !record.date.is_empty());
        lose("results", !holds_names && record.stated.is_some());
        lose("known scores", self != Self::Obf && !record.answers.is_empty());
        lose("GGF's clocks and evaluations", record.had_clocks);
        for tag in record.other_tags.iter().filter(|tag| tag.is_known()) {
            let is_in_ggf = ggf::OTHER_TAGS.iter().any(|(_, name)| tag.is_named(name));
            lose("tags", !(holds_study || (self == Self::Ggf && is_in_ggf)));
        }
        let has_bare_win = record.stated.is_some_and(|ending| ending.margin.is_none());
        lose("wins without a margin (written as 64)", self == Self::Ggf && has_bare_win);

        if record.tree.is_none() || self == Self::Sgf {
            return;
        }
        for node in record.root().descendants() {
            let comments = [&node.comment_before, &node.comment, &node.review];
            lose("comments", !holds_study && comments.iter().any(|comment| !comment.is_empty()));
            lose("variations", !holds_study && node.children.len() > 1);
            lose("marks", !holds_study && node.mark.is_some());
            for property in &node.properties {
                let is_glyph = property.name == pgn::GLYPH_KEY;
                lose("marks", !holds_study && is_glyph);
                lose("SGF's clocks and labels", !is_glyph);
            }
        }
    }
}
