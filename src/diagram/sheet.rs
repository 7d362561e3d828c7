//! A sheet of problems to print, with the answers on a page of their own.

use super::{Diagram, describe_game};
use crate::games::othello::Move;
use crate::records::Record;
use crate::text;

/// So many fit on both A4 and Letter.
const PROBLEMS_PER_PAGE: usize = 6;

/// A position in which exactly one move keeps the win or the draw.
pub struct Problem {
    /// The game that it comes from, up to that position.
    pub game: Record,
    /// Each legal move with the mover's final margin under perfect play. The answer is the first.
    pub margins: Vec<(Move, i32)>,
    /// Perfect play from the answer on.
    pub line: Vec<Move>,
}

pub fn html(title: &str, problems: &[Problem]) -> String {
    let title = text::html(title);
    let style = include_str!("sheet.css");
    let mut page = format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n</head>\n<body>\n"
    );
    let numbered: Vec<(usize, &Problem)> = (1..).zip(problems).collect();
    for on_page in numbered.chunks(PROBLEMS_PER_PAGE) {
        page += &format!("<section class=\"problems\">\n<h1>{title}</h1>\n");
        page.extend(on_page.iter().map(|&(number, problem)| figure(number, problem)));
        page += "</section>\n";
    }
    page += "<section class=\"answers\">\n<h1>Answers</h1>\n\
             <p>A number is the final margin in discs for the side to play, with perfect play.</p>\n<ol>\n";
    page.extend(problems.iter().map(answer));
    page + "</ol>\n</section>\n</body>\n</html>\n"
}

fn figure(number: usize, problem: &Problem) -> String {
    let position = problem.game.history.current();
    let goal = if problem.margins[0].1 > 0 { "win" } else { "draw" };
    format!(
        "<figure>\n{}\n<figcaption><b>{number}.</b> {} to play and {goal}</figcaption>\n</figure>\n",
        Diagram::new(position).svg(),
        position.mover
    )
}

fn answer(problem: &Problem) -> String {
    let (best, margin) = problem.margins[0];
    let outcome = if margin > 0 { format!("wins by {margin}") } else { "draws".to_owned() };
    let line: Vec<String> = problem.line.iter().map(Move::to_string).collect();
    let other = |&(played, margin): &(Move, i32)| match margin {
        0 => format!("{played}&nbsp;0"),
        _ => format!("{played}&nbsp;&minus;{}", -margin),
    };
    let others: Vec<String> = problem.margins[1..].iter().map(other).collect();
    let mut source = describe_game(&problem.game);
    source.retain(|part| !part.is_empty());
    format!(
        "<li><b>{best}</b> {outcome}: {}.<br>Other moves: {}.<small>{}</small></li>\n",
        line.join(" "),
        others.join(", "),
        text::html(&source.join("; "))
    )
}
