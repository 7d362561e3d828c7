//! The root of a search: iterative deepening, aspiration windows and multi-PV.

use std::sync::atomic::Ordering::Relaxed;

use super::Settings;
use super::aspiration::Aspiration;
use super::eval::EvalKernels;
use super::plan::{self, Step};
use super::principal::Variation;
use super::root_line::{FoundLine, LineRequest};
use super::root_moves::RootMoves;
use super::searcher::{Interrupted, Node, Searched, Searcher};
use crate::games::othello::{Board, Move, Square, squares};
use crate::search::time::{Decision, FinishedIteration, Root, Speed, Stage, TimeManager};
use crate::search::{DISC, Goal, Iteration, Limits, Line, Outcome, Query, Reach, Report, Score};

pub struct Deepening<'a, 'b, K> {
    searcher: &'b mut Searcher<'a, K>,
    query: &'b Query<Board>,
    aspiration: bool,
    root: Node,
    root_moves: RootMoves,
    /// The lines that the last finished iteration has searched.
    lines: Vec<Line<Move>>,
    /// The best value two iterations ago, when the same side moved last.
    earlier_value: Option<i32>,
    /// The line that is being searched.
    current: Variation,
    /// A better first move that an interrupted iteration has found.
    improvement: Option<Line<Move>>,
    /// How often the last finished iteration had to widen a window.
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
            root_moves: RootMoves::new(query.position, query.allowed),
            lines: Vec::new(),
            earlier_value: None,
            current: Variation::default(),
            improvement: None,
            researches: 0,
        }
    }

    /// The game must not be over.
    pub fn run(mut self, speed: &mut Speed, report: Report<Move>) -> Outcome<Move> {
        let shared = self.searcher.shared;
        let steps = plan::steps(self.query, shared.probcut, &shared.parameters);
        let Limits { time, nodes, .. } = self.query.limits;
        let mut manager =
            TimeManager::new(time, nodes, self.describe_root(&steps), speed, &shared.parameters);
        let mut reach = Reach::default();
        let mut total = 0;
        for step in steps {
            match manager.decide(step.stage) {
                Decision::Search => shared.deadline.set(time.map(|time| time.maximum)),
                Decision::TryUntil(limit) => shared.deadline.set(Some(limit)),
                Decision::Skip => continue,
                Decision::Stop => break,
            }
            let Ok(lines) = self.iterate(step) else { break };
            shared.limits_apply.store(true, Relaxed);
            self.earlier_value = self.lines.first().map(|line| line.score.value());
            self.lines = lines;

            let confidence = (step.depth == self.root.empties).then(|| step.certainty.percent());
            reach = Reach { depth: step.depth, confidence };
            let before = std::mem::replace(&mut total, self.searcher.publish_counts());
            let iteration = Iteration {
                so_far: self.outcome(reach, total),
                nodes: total - before,
                researches: self.researches,
            };
            let best_move_nodes = self.current.found_at.clamp(before, total) - before;
            manager.observe(FinishedIteration {
                stage: step.stage,
                depth: step.depth,
                best: self.lines[0].moves[0],
                value: self.lines[0].score.value(),
                best_move_share: best_move_nodes as f64 / iteration.nodes.max(1) as f64,
                total_nodes: total,
                elapsed: iteration.so_far.elapsed,
            });
            if report(&iteration).is_break() {
                break;
            }
        }
        if let Some(line) = self.improvement.take() {
            self.lines = vec![line];
        }
        let nodes = self.searcher.publish_counts();
        self.outcome(reach, nodes)
    }

    fn describe_root(&self, steps: &[Step]) -> Root {
        let first_pass = steps.iter().find(|step| step.depth == self.root.empties);
        Root {
            empties: self.root.empties,
            is_forced: self.root_moves.distinct().count_ones() <= 1,
            first_pass: first_pass.map_or(Stage::Proof, |step| step.stage),
        }
    }

    fn outcome(&self, reach: Reach, nodes: u64) -> Outcome<Move> {
        let shared = self.searcher.shared;
        let mut lines = self.root_moves.with_mirror_images(&self.lines);
        lines.truncate(self.query.lines.max(1));
        let counts = shared.all_counts();
        Outcome { nodes, counts, elapsed: shared.timer.elapsed(), ..Outcome::new(reach, lines) }
    }

    /// Finds as many of the best lines as the query wants.
    fn iterate(&mut self, step: Step) -> Searched<Vec<Line<Move>>> {
        self.searcher.check_limits()?;
        self.searcher.certainty = step.certainty;
        let choices = self.root_moves.distinct().count_ones() as usize;
        let found = if choices > 1 && self.query.lines >= choices {
            self.every_line(step)?
        } else {
            self.best_lines(step, self.query.lines.min(choices).max(1))?
        };
        self.researches = found.iter().map(|found| found.researches).sum();
        let mut lines: Vec<_> = found.into_iter().map(|found| found.line).collect();
        lines.sort_by_key(|line| -line.score.value());
        Ok(lines)
    }

    /// When every move is wanted, none has to be compared with the others.
    fn every_line(&mut self, step: Step) -> Searched<Vec<FoundLine>> {
        let requests: Vec<_> = if self.lines.is_empty() {
            let moves = squares(self.root_moves.distinct());
            moves.map(|square| self.request(step, square.bit(), None)).collect()
        } else {
            let again = |line| self.request(step, first_square(line), Some(line));
            self.lines.iter().map(again).collect()
        };
        self.searcher.search_lines(&self.root, step.depth, &requests)
    }

    /// Finds the best line, then the best of the other moves, and so on.
    fn best_lines(&mut self, step: Step, count: usize) -> Searched<Vec<FoundLine>> {
        let mut unranked = self.root_moves.distinct();
        let mut lines = Vec::new();
        while lines.len() < count {
            // A forced pass has no square.
            let previous = self.lines.iter().find(|line| first_square(line) & !unranked == 0);
            let request = self.request(step, unranked, previous);
            let searched =
                self.searcher.search_line(&self.root, step.depth, request, &mut self.current);
            let Ok(found) = searched else {
                let has_changed = request.previous.is_some_and(|old| old != self.current.moves[0]);
                if has_changed && self.query.lines <= 1 {
                    self.improvement = Some(self.interrupted_line(step));
                }
                return Err(Interrupted);
            };
            unranked &= !first_square(&found.line);
            lines.push(found);
        }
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

    /// Asks for the best of the `allowed` moves, in the place of a `previous` line.
    fn request(&self, step: Step, allowed: u64, previous: Option<&Line<Move>>) -> LineRequest {
        let solving = step.depth == self.root.empties;
        let winner_only = solving && self.query.goal == Goal::Winner && previous.is_some();
        let aspiration =
            if winner_only { Aspiration::around(0, DISC) } else { self.aspiration(step, previous) };
        let previous = previous.map(|line| line.moves[0]);
        LineRequest { allowed, previous, aspiration, winner_only }
    }

    /// The first window for a line that was `previous` in the last iteration.
    fn aspiration(&self, step: Step, previous: Option<&Line<Move>>) -> Aspiration {
        let parameters = &self.searcher.parameters;
        let value = match previous {
            Some(line) if self.aspiration => line.score.value(),
            _ => return Aspiration::unlimited(),
        };
        if step.depth == self.root.empties {
            let nearest_margin = (value + DISC).div_euclid(2 * DISC) * 2 * DISC;
            return Aspiration::around(nearest_margin, DISC);
        }
        if step.depth < parameters.aspiration_depth {
            return Aspiration::unlimited();
        }
        // Values swing between odd and even depths, so the best line's last two are averaged.
        let centre = match self.earlier_value {
            Some(earlier) if self.query.lines <= 1 => (value + earlier) / 2,
            _ => value,
        };
        Aspiration::around(centre, parameters.aspiration_width)
    }
}

/// The square of a line's first move, as a set. That of a pass is empty.
fn first_square(line: &Line<Move>) -> u64 {
    line.moves[0].square().map_or(0, Square::bit)
}
