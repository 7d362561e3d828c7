//! Pages of plots and tables. Each is one HTML file with inline SVG and no script.

mod axis;
mod charts;

pub use axis::Scale;
pub use charts::{Interval, Lines};

use crate::search::{Cause, Counts};
use crate::text::{TextTable, html};

/// Every text that goes into it is escaped.
pub struct Page {
    title: String,
    body: String,
}

impl Page {
    pub fn new(title: &str) -> Self {
        Self { title: html(title), body: String::new() }
    }

    pub fn heading(&mut self, text: &str) {
        self.body += &format!("<h2>{}</h2>\n", html(text));
    }

    pub fn note(&mut self, text: &str) {
        self.body += &format!("<p>{}</p>\n", html(text));
    }

    pub fn facts(&mut self, facts: &[(&str, String)]) {
        let fact =
            |(name, value): &(&str, String)| format!("<dt>{}<dd>{}", html(name), html(value));
        self.body += &format!("<dl>{}</dl>\n", facts.iter().map(fact).collect::<String>());
    }

    pub fn table(&mut self, table: &TextTable) {
        let row = |tag: &str, cells: &[String]| {
            let cell = |(column, text): (usize, &String)| {
                let class = if table.names.contains(&column) { r#" class="name""# } else { "" };
                format!("<{tag}{class}>{}", html(&text.replace('\n', " ")))
            };
            format!("<tr>{}\n", cells.iter().enumerate().map(cell).collect::<String>())
        };
        let rows: String = table.rows.iter().map(|cells| row("td", cells)).collect();
        let headings = row("th", &table.headings);
        self.body += &format!("<div class=\"table\"><table>\n{headings}{rows}</table></div>\n");
    }

    /// A plot without points is left out.
    pub fn lines(&mut self, caption: &str, lines: &Lines) {
        if let Some(drawing) = lines.draw() {
            self.figure(caption, &lines.names(), &drawing);
        }
    }

    pub fn intervals(&mut self, caption: &str, rows: &[Interval]) {
        if let Some(drawing) = charts::intervals(rows) {
            self.figure(caption, &[], &drawing);
        }
    }

    /// A bar for each row, divided among the causes.
    pub fn causes(&mut self, caption: &str, rows: &[(String, Counts)]) {
        self.figure(caption, &Cause::NAMES, &charts::causes(rows));
    }

    fn figure(&mut self, caption: &str, legend: &[&str], drawing: &charts::Drawing) {
        let key = |(index, name): (usize, &&str)| format!(r#"<li class="c{index}">{}"#, html(name));
        let keys: String = legend.iter().enumerate().map(key).collect();
        let caption = html(caption);
        let svg = drawing.svg(&caption);
        self.body +=
            &format!("<figure><figcaption>{caption}</figcaption><ul>{keys}</ul>\n{svg}</figure>\n");
    }

    pub fn html(&self) -> String {
        let Self { title, body } = self;
        format!(
            include_str!("page.html"),
            title = title,
            style = include_str!("page.css"),
            body = body
        )
    }
}
