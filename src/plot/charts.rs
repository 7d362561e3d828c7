//! The kinds of plot, as SVG.

use super::axis::{Axis, Scale, short};
use crate::search::{Cause, Counts};
use crate::text::{html, percent, signed};

const WIDTH: f64 = 480.0;
/// The edges of the plot itself, inside the labels.
const LEFT: f64 = 56.0;
const RIGHT: f64 = 462.0;
const TOP: f64 = 12.0;
/// A longer line has no dots.
const MAX_DOTS: usize = 40;

pub struct Drawing {
    height: f64,
    shapes: String,
}

impl Drawing {
    fn new(height: f64) -> Self {
        Self { height, shapes: String::new() }
    }

    /// `label` is escaped already.
    pub fn svg(&self, label: &str) -> String {
        let Self { height, shapes } = self;
        format!(
            r#"<svg viewBox="0 0 {WIDTH} {height}" role="img" aria-label="{label}">{shapes}</svg>"#
        )
    }

    fn line(&mut self, class: &str, [x1, y1]: [f64; 2], [x2, y2]: [f64; 2]) {
        self.shapes += &format!(
            r#"<line class="{class}" x1="{x1:.1}" y1="{y1:.1}" x2="{x2:.1}" y2="{y2:.1}"/>"#
        );
    }

    fn text(&mut self, class: &str, anchor: &str, [x, y]: [f64; 2], text: &str) {
        let text = html(text);
        self.shapes += &format!(
            r#"<text class="{class}" text-anchor="{anchor}" x="{x:.1}" y="{y:.1}">{text}</text>"#
        );
    }

    fn dot(&mut self, class: &str, [x, y]: [f64; 2], radius: f64, tip: &str) {
        let tip = html(tip);
        self.shapes += &format!(
            r#"<circle class="{class}" cx="{x:.1}" cy="{y:.1}" r="{radius}"><title>{tip}</title></circle>"#
        );
    }

    /// `shape` is `polyline` or `polygon`.
    fn path(&mut self, shape: &str, class: &str, points: impl Iterator<Item = [f64; 2]>) {
        let points: String = points.map(|[x, y]| format!("{x:.1},{y:.1} ")).collect();
        self.shapes += &format!(r#"<{shape} class="{class}" points="{points}"/>"#);
    }

    fn columns(&mut self, axis: &Axis, bottom: f64) {
        for (x, label) in axis.ticks() {
            self.line("", [x, TOP], [x, bottom]);
            self.text("", "middle", [x, bottom + 14.0], &label);
        }
    }
}

/// Values against a whole number, such as the depth or the pairs played.
pub struct Lines {
    across: &'static str,
    scale: Scale,
    series: Vec<(&'static str, Vec<[f64; 2]>)>,
    /// The low and the high end of a shaded band, at each place across.
    pub band: Vec<(f64, [f64; 2])>,
    /// Levels that get a dashed line and a word.
    pub marks: Vec<(f64, &'static str)>,
}

impl Lines {
    const BOTTOM: f64 = 236.0;

    pub fn new(across: &'static str, scale: Scale) -> Self {
        Self { across, scale, series: Vec::new(), band: Vec::new(), marks: Vec::new() }
    }

    /// A plot's only line needs no `name`.
    pub fn add(&mut self, name: &'static str, points: Vec<[f64; 2]>) {
        self.series.push((name, points));
    }

    pub(super) fn names(&self) -> Vec<&str> {
        self.series.iter().map(|&(name, _)| name).filter(|name| !name.is_empty()).collect()
    }

    pub(super) fn draw(&self) -> Option<Drawing> {
        let points = || self.series.iter().flat_map(|(_, points)| points);
        let levels = self.band.iter().flat_map(|&(_, ends)| ends);
        let levels = levels.chain(self.marks.iter().map(|&(level, _)| level));
        let across = Axis::new(points().map(|&[x, _]| x), Scale::Whole, [LEFT, RIGHT])?;
        let up =
            Axis::new(points().map(|&[_, y]| y).chain(levels), self.scale, [Self::BOTTOM, TOP])?;
        let place = |[x, y]: [f64; 2]| [across.place(x), up.place(y)];

        let mut drawing = Drawing::new(Self::BOTTOM + 44.0);
        drawing.columns(&across, Self::BOTTOM);
        drawing.text("", "middle", [(LEFT + RIGHT) / 2.0, Self::BOTTOM + 34.0], self.across);
        for (y, label) in up.ticks() {
            drawing.line("", [LEFT, y], [RIGHT, y]);
            drawing.text("", "end", [LEFT - 6.0, y], &label);
        }
        let lows = self.band.iter().map(|&(x, [low, _])| [x, low]);
        let highs = self.band.iter().rev().map(|&(x, [_, high])| [x, high]);
        drawing.path("polygon", "c0", lows.chain(highs).map(place));
        for &(level, word) in &self.marks {
            let y = up.place(level);
            drawing.line("mark", [LEFT, y], [RIGHT, y]);
            drawing.text(
                "label",
                "start",
                [LEFT + 4.0, if y < 2.0 * TOP { y + 10.0 } else { y - 9.0 }],
                word,
            );
        }
        for (index, (_, points)) in self.series.iter().enumerate() {
            let class = &format!("c{index}");
            drawing.path("polyline", class, points.iter().copied().map(place));
            if points.len() > MAX_DOTS {
                continue;
            }
            for &[x, y] in points {
                let tip = format!("{} {x}: {}", self.across, short(y));
                drawing.dot(class, place([x, y]), 3.0, &tip);
            }
        }
        Some(drawing)
    }
}

pub struct Interval {
    pub name: String,
    pub value: f64,
    pub ends: [f64; 2],
}

/// A row for each, with its name above its interval.
pub fn intervals(rows: &[Interval]) -> Option<Drawing> {
    const ROW: f64 = 42.0;
    const MARGIN: f64 = WIDTH - RIGHT;
    let axis = Axis::new(rows.iter().flat_map(|row| row.ends), Scale::Linear, [MARGIN, RIGHT])?;
    let bottom = TOP + ROW * rows.len() as f64;
    let mut drawing = Drawing::new(bottom + 24.0);
    drawing.columns(&axis, bottom);
    for (index, Interval { name, value, ends }) in rows.iter().enumerate() {
        let y = TOP + ROW * index as f64 + 30.0;
        let [low, high] = ends.map(|end| axis.place(end));
        let (anchor, x) = if low + high < WIDTH { ("start", low) } else { ("end", high) };
        drawing.text("label", anchor, [x, y - 16.0], &format!("{name:.36}"));
        drawing.line("reach c0", [low, y], [high, y]);
        let title =
            format!("{} [{}]", signed(*value, 0), ends.map(|end| signed(end, 0)).join(", "));
        drawing.dot("c0", [axis.place(*value), y], 5.0, &title);
    }
    Some(drawing)
}

pub fn causes(rows: &[(String, Counts)]) -> Drawing {
    const ROW: f64 = 19.0;
    const START: f64 = 76.0;
    let bottom = TOP + ROW * rows.len() as f64;
    let mut drawing = Drawing::new(bottom + 24.0);
    for quarter in [0.0, 0.25, 0.5, 0.75, 1.0] {
        let x = START + (RIGHT - START) * quarter;
        drawing.text("", "middle", [x, bottom + 14.0], &percent(Some(quarter), 0));
    }
    for (index, (name, counts)) in rows.iter().enumerate() {
        let y = TOP + ROW * index as f64;
        drawing.text("", "end", [START - 6.0, y + 8.0], name);
        let mut x = START;
        for (cause, share) in counts.shares().into_iter().enumerate() {
            let width = (RIGHT - START) * share.unwrap_or(0.0);
            let tip = format!(
                "{}: {} nodes, {}",
                Cause::NAMES[cause],
                counts.causes[cause],
                percent(share, 1)
            );
            drawing.shapes += &format!(
                r#"<rect class="c{cause}" x="{x:.1}" y="{y}" width="{width:.1}" height="16"><title>{tip}</title></rect>"#
            );
            x += width;
        }
    }
    drawing
}
