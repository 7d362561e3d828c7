//! The root of a search: iterative deepening, aspiration windows and multi-PV.

use std::sync::atomic::Ordering::Relaxed;

use super::eval::EvalKernels;
use super::pace::Pace;
use super::plan::{Plan, Step};
use super::principal::{Variation, Window};
use super::probcut::Certainty;
use super::searcher::{Node, Searched, Searcher};
use super::{INFINITY, Settings};
use crate::games::othello::{Board, Move, Square, squares};
use crate::platform::Instant;
use crate::search::{
    Cause, DISC, Goal, Iteration, Line, Outcome, Query, Reach, Report, Score, WIN,
};

pub struct Deepening<'a, 'b, K> {
    searcher: &'b mut Searcher<'a, K>,
    query: &'b Query<Board>,
    aspiration: bool,
    root: Node,
    /// The lines of the last finished iteration.
    lines: Vec<Line<Move>>,
    /// The best value two iterations ago, when the same side moved last.
    earlier_value: Option<i32>,
    /// The line that is being searched.
    current: Variation,
    /// A better first move that an interrupted iteration has found.
    improvement: Option<Line<Move>>,
    researches: u64,
}

impl<'a, 'b, K: EvalKernels> Deepening<'a, 'b, K> {
    pub fn new(
        searcher: &'b mut Searcher<'a, K>,
        query: &'b Query<Board>,
        settings: &Settings,
    ) -> Self {
        Self {
            searcher,
            query,
            aspiration: settings.aspiration,
            root: Node::new(query.position),
            lines: Vec::new(),
            earlier_value: None,
            current: Variation::default(),
            improvement: None,
            researches: 0,
        }
    }

    /// The game must not be over.
    pub fn run(mut self, began: Instant, report: Report<Move>) -> Outcome<Move> {
        let shared = self.searcher.shared;
        let mut reach = Reach::default();
        let mut total = 0;
        let mut pace = Pace::new(self.query.limits.time, self.query.position, &shared.parameters);
        let plan = Plan::new(self.query, shared.probcut, &shared.parameters);
        for &step in &plan.steps {
            let elapsed = began.elapsed();
            if step.is_fallback && !plan.wants_fallback(total, elapsed) {
                continue;
            }
            if !self.lines.is_empty() && !pace.allows(step, elapsed) {
                break;
            }
            let Ok(lines) = self.iterate(step) else { break };
            shared.limits_apply.store(true, Relaxed);
            let confidence = (step.depth == self.root.empties).then(|| step.certainty.percent());
            reach = Reach { depth: step.depth, confidence };
            let before = std::mem::replace(&mut total, self.searcher.publish_counts());
            self.earlier_value = self.lines.first().map(|line| line.score.value());
            self.lines = lines.clone();
            let iteration = Iteration {
                so_far: Outcome {
                    nodes: total,
                    elapsed: began.elapsed(),
                    counts: shared.all_counts(),
                    ..Outcome::new(reach, lines)
                },
                nodes: total - before,
                researches: std::mem::take(&mut self.researches),
            };
            pace.observe(&iteration.so_far.lines[0]);
            if report(&iteration).is_break() {
                break;
            }
        }
        if let Some(line) = self.improvement {
            self.lines = vec![line];
        }
        let nodes = self.searcher.publish_counts();
        Outcome {
            nodes,
            counts: shared.all_counts(),
            elapsed: began.elapsed(),
            ..Outcome::new(reach, self.lines)
        }
    }

    fn iterate(&mut self, step: Step) -> Searched<Vec<Line<Move>>> {
        self.searcher.check_limits()?;
        self.searcher.certainty = step.certainty;
        let mut unranked = self.query.allowed.squares(self.root.board);
        let choices = (unranked.count_ones() as usize).max(1);
        let mut lines: Vec<Line<Move>> = Vec::new();
        while lines.len() < self.query.lines.clamp(1, choices) {
            let is_unranked =
                |line: &&Line<Move>| line.moves[0].square().is_none_or(|s| unranked & s.bit() != 0);
            let previous = self.lines.iter().find(is_unranked).cloned();
            // When every move is wanted, none has to be compared with the others.
            let allowed = match previous.as_ref().and_then(|line| line.moves[0].square()) {
                _ if self.query.lines < choices => unranked,
                Some(square) => square.bit(),
                None => squares(unranked).next().map_or(0, Square::bit),
            };
            let line = self.search_line(step, allowed, previous.as_ref()).inspect_err(|_| {
                let changed = previous.is_some_and(|line| line.moves[0] != self.current.moves[0]);
                if changed && self.query.lines <= 1 {
                    self.improvement = Some(self.interrupted_line(step));
                }
            })?;
            unranked &= !line.moves[0].square().map_or(0, Square::bit);
            lines.push(line);
        }
        lines.sort_by_key(|line| -line.score.value());
        Ok(lines)
    }

    /// The best line of an iteration that did not get to look at every move.
    fn interrupted_line(&self, step: Step) -> Line<Move> {
        let hundredths = self.current.value;
        // A solve's value is that of the position, so a move not yet searched may still raise it.
        let score = if self.current.is_bound || step.depth == self.root.empties {
            Score::AtLeast { hundredths }
        } else {
            Score::Estimate { hundredths }
        };
        Line { score, moves: self.current.moves.clone() }
    }

    /// No estimate has the value of a wipe-out, but a bound from ProbCut may.
    fn proves_wipe_out(&self, value: i32) -> bool {
        let first = self.current.moves.first().and_then(|first| first.square());
        let is_immediate = first.is_some_and(|square| self.root.board.play(square).is_over());
        value.abs() == WIN && (is_immediate || !self.searcher.shared.probcut)
    }

    /// The best of the `allowed` moves.
    fn search_line(
        &mut self,
        step: Step,
        allowed: u64,
        previous: Option<&Line<Move>>,
    ) -> Searched<Line<Move>> {
        let solving = step.depth == self.root.empties;
        let moves = previous.map_or(Vec::new(), |line| line.moves[..1].to_vec());
        self.current = Variation { moves, ..Variation::default() };
        let winner_only = solving && self.query.goal == Goal::Winner && previous.is_some();
        let parameters = &self.searcher.parameters;
        let mut width = if solving { DISC } else { parameters.aspiration_width };
        let mut window = match previous.map(|line| line.score.value()) {
            _ if winner_only => Window { alpha: -DISC, beta: DISC },
            Some(value) if self.aspiration && solving => {
                let margin = (value + DISC).div_euclid(2 * DISC) * 2 * DISC;
                Window { alpha: margin - width, beta: margin + width }
            }
            Some(value) if self.aspiration && step.depth >= parameters.aspiration_depth => {
                let earlier = self.earlier_value.filter(|_| self.query.lines <= 1);
                let centre = (value + earlier.unwrap_or(value)) / 2;
                Window { alpha: centre - width, beta: centre + width }
            }
            _ => Window { alpha: -INFINITY, beta: INFINITY },
        };
        let mut directions = [false; 2];
        self.searcher.switch_to(Cause::Principal);
        let (value, inside) = loop {
            let value = self.searcher.principal(
                &self.root,
                allowed,
                step.depth,
                window,
                &mut self.current,
            )?;
            let inside = window.alpha < value && value < window.beta;
            if inside || winner_only {
                break (value, inside);
            }
            // The new window starts at the bound just found. With ProbCut the next search can
            // contradict that bound; from then on the window only grows.
            self.researches += 1;
            self.searcher.switch_to(Cause::Aspiration);
            let failed_high = value >= window.beta;
            directions[usize::from(failed_high)] = true;
            let next = if failed_high {
                Window { alpha: value - 1, beta: (value + width).min(INFINITY) }
            } else {
                Window { alpha: (value - width).max(-INFINITY), beta: value + 1 }
            };
            window = if directions == [true; 2] {
                Window { alpha: window.alpha.min(next.alpha), beta: window.beta.max(next.beta) }
            } else {
                next
            };
            width = (2 * width).min(INFINITY);
        };
        let score = match (solving && step.certainty == Certainty::Proved, inside) {
            (true, true) => Score::Exact { discs: value / DISC },
            (true, false) => Score::Decided { discs: value / DISC },
            (false, true) if self.proves_wipe_out(value) => Score::Exact { discs: value / DISC },
            (false, _) if winner_only => {
                Score::Likely { discs: value / DISC, percent: step.certainty.percent() }
            }
            (false, _) => Score::Estimate { hundredths: value },
        };
        Ok(Line { score, moves: self.current.moves.clone() })
    }
}
