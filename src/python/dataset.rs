//! The arrays behind `reluca.read_selfplay`: a row for each position of some self-play files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arrays::{Observations, array, require_numpy};
use super::callbacks::Server;
use super::options::game_named;
use crate::engine::options::{GameName, with_game};
use crate::games::othello::{self, History, Move};
use crate::games::{Playable, sign};
use crate::learn::batch::{Batch, Stored};
use crate::learn::games::Game as PvsGame;
use crate::learn::policy::record::{Decision, Record};
use crate::learn::policy::teacher::value_of_discs;
use crate::search::{DISC, StopFlag};
use crate::{Error, container, files, platform};

/// Any game will do for what all files of PUCT share.
type AnyRecord = Record<othello::Position>;

#[derive(Clone, Copy, PartialEq)]
enum FileKind {
    Pvs,
    Puct(GameName),
}

impl FileKind {
    fn of(path: &Path) -> Result<Self> {
        container::load(path, |file| {
            if container::tag_of(file) == Some(AnyRecord::FORMAT.tag) {
                return Ok(Self::Puct(game_named(&AnyRecord::FORMAT.open(file)?.text()?)?));
            }
            PvsGame::FORMAT.open(file)?;
            Ok(Self::Pvs)
        })
    }

    fn game(self) -> GameName {
        match self {
            Self::Pvs => GameName::Othello,
            Self::Puct(game) => game,
        }
    }
}

/// `docs/arrays.md` describes each column.
#[derive(Default)]
struct Columns {
    observations: Observations,
    actions: Vec<i64>,
    policies: Vec<f32>,
    has_policy: Vec<bool>,
    explored: Vec<bool>,
    values: Vec<f32>,
    results: Vec<f32>,
    margins: Vec<i32>,
    movers: Vec<i8>,
    games: Vec<i64>,
    /// These two stay empty in the files of PUCT.
    scores: Vec<f32>,
    exact: Vec<bool>,
    finished_games: i64,
}

impl Columns {
    /// `margin` is that of seat 0 at the end of the game.
    fn push<S: Playable>(&mut self, position: &S, decision: &Decision<S::Move>, margin: i32) {
        let margin = margin * sign(position.seat()) as i32;
        let result = margin.signum() as f32;
        self.observations.push(position);
        self.actions.push(position.action(decision.played) as i64);
        self.explored.push(decision.explored);
        self.values.push(decision.value.unwrap_or(result));
        self.results.push(result);
        self.margins.push(margin);
        self.movers.push(position.seat() as i8);
        self.games.push(self.finished_games);

        let start = self.policies.len();
        self.policies.resize(start + S::ACTIONS, 0.0);
        let total: f32 = decision.targets.iter().map(|&(_, weight)| f32::from(weight)).sum();
        self.has_policy.push(total > 0.0);
        for &(target, weight) in decision.targets.iter().filter(|&&(_, weight)| weight > 0) {
            self.policies[start + position.action(target)] = f32::from(weight) / total;
        }
    }

    fn add_puct_file<S: Playable>(&mut self, path: &Path) -> Result<()> {
        for game in Batch::<Record<S>>::load(path)?.games {
            for (position, decision) in &game.decisions {
                self.push(position, decision, game.margin);
            }
            self.finished_games += 1;
        }
        Ok(())
    }

    fn add_pvs_file(&mut self, path: &Path) -> Result<()> {
        for (game, number) in Batch::<PvsGame>::load(path)?.games.iter().zip(1..) {
            self.add_pvs_game(game)
                .with_context(|| format!("{}: game {number}", path.display()))?;
        }
        Ok(())
    }

    fn add_pvs_game(&mut self, game: &PvsGame) -> Result<()> {
        let mut history = History::default();
        let labelled = game.turns.iter().map(|turn| turn.square);
        for square in game.lead_in.iter().copied().chain(labelled) {
            history.play(Move::Place(square))?;
        }
        let margin = history.current().result().context("it is unfinished")?;
        let placements = history.plies().iter().filter(|&&(_, played)| played != Move::Pass);
        for (&(position, played), turn) in placements.skip(game.lead_in.len()).zip(&game.turns) {
            let discs = f32::from(turn.value) / DISC as f32;
            let decision = Decision {
                played,
                explored: turn.explored,
                value: Some(value_of_discs(discs, turn.exact)),
                targets: if turn.explored { Vec::new() } else { vec![(played, 1)] },
            };
            self.push(&position, &decision, margin);
            self.scores.push(discs);
            self.exact.push(turn.exact);
        }
        self.finished_games += 1;
        Ok(())
    }

    fn bytes<S: Playable>(&self) -> u64 {
        let floats = S::OBSERVATION_SIZE + S::ACTIONS;
        (self.actions.len() * (floats * size_of::<f32>() + S::ACTIONS)) as u64
    }

    fn into_dict<S: Playable>(self, py: Python, kind: FileKind) -> PyResult<Bound<PyDict>> {
        let rows = self.actions.len();
        let dict = PyDict::new(py);
        let (observations, masks) = self.observations.into_arrays::<S>(py)?;
        dict.set_item("observations", observations)?;
        dict.set_item("masks", masks)?;
        dict.set_item("actions", array(py, self.actions, &[rows])?)?;
        dict.set_item("policies", array(py, self.policies, &[rows, S::ACTIONS])?)?;
        dict.set_item("has_policy", array(py, self.has_policy, &[rows])?)?;
        dict.set_item("explored", array(py, self.explored, &[rows])?)?;
        dict.set_item("values", array(py, self.values, &[rows])?)?;
        dict.set_item("results", array(py, self.results, &[rows])?)?;
        dict.set_item("margins", array(py, self.margins, &[rows])?)?;
        dict.set_item("movers", array(py, self.movers, &[rows])?)?;
        dict.set_item("games", array(py, self.games, &[rows])?)?;
        if kind == FileKind::Pvs {
            dict.set_item("scores", array(py, self.scores, &[rows])?)?;
            dict.set_item("exact", array(py, self.exact, &[rows])?)?;
        }
        Ok(dict)
    }
}

/// The named files, and the self-play files of either kind in the named folders.
fn self_play_files(paths: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
    let extensions = [PvsGame::EXTENSION, AnyRecord::EXTENSION];
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push(path);
            continue;
        }
        let mut inside = files::listing(&path)?;
        inside.retain(|file| {
            file.extension().is_some_and(|its| extensions.iter().any(|e| its == *e))
        });
        ensure!(!inside.is_empty(), "{} holds no .games or .visits files", path.display());
        found.extend(inside);
    }
    Ok(found)
}

fn read(paths: Vec<PathBuf>, stop: &StopFlag) -> Result<(Columns, FileKind)> {
    let files = self_play_files(paths)?;
    let first = files.first().context("no file or folder is named")?;
    let kind = FileKind::of(first)?;
    let free_bytes = platform::free_memory().unwrap_or(u64::MAX);
    let mut columns = Columns::default();
    for (file, number) in files.iter().zip(1..).take_while(|_| !stop.is_raised()) {
        ensure!(
            FileKind::of(file)? == kind,
            "{} and {} are of different games or searches; read them apart",
            first.display(),
            file.display()
        );
        match kind {
            FileKind::Pvs => columns.add_pvs_file(file)?,
            FileKind::Puct(game) => with_game!(game, S => columns.add_puct_file::<S>(file)?),
        }
        // The files so far tell what all of them will need.
        let bytes = with_game!(kind.game(), S => columns.bytes::<S>());
        let expected = bytes / number * files.len() as u64;
        if expected > free_bytes {
            bail!(
                "the arrays would take about {} MiB, and {} MiB are free; read fewer files at a time",
                expected >> 20,
                free_bytes >> 20
            );
        }
    }
    Ok((columns, kind))
}

#[pyfunction]
pub fn read_selfplay(py: Python, paths: Vec<PathBuf>) -> PyResult<Bound<PyDict>> {
    require_numpy(py)?;
    let read = Server::new().run(&PyDict::new(py), |stop, _| read(paths, stop))?;
    let (columns, kind) = read.map_err(|cause| Error::classify(Error::BadFile, cause))?;
    with_game!(kind.game(), S => columns.into_dict::<S>(py, kind))
}
