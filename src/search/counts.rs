//! Why a search spent its nodes, and how often its short cuts worked.

use std::ops::{AddAssign, Index, IndexMut};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::text::{TextTable, percent};

/// A node counts under the last of these that holds for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// On the principal variation, with the full window.
    Principal,
    /// In a null-window search.
    Scout,
    /// In the full-window search of a move that a scout found to be better.
    Research,
    /// In a search that is repeated because its value fell outside the aspiration window.
    Aspiration,
    /// In the bare solver of the last empty squares.
    Solver,
    /// In a preview that orders moves.
    Ordering,
    /// In a shallow search that may stand for a deep one.
    Probcut,
}

impl Cause {
    pub const NAMES: [&str; 7] =
        ["principal", "scout", "research", "aspiration", "solver", "ordering", "probcut"];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShortCut {
    /// Of the positions that were looked up, those that a table answered.
    Table,
    /// Of the scouts that a move cut, those that the first move did.
    FirstMove,
    /// Of the scouts that tried ProbCut, those that it ended.
    Probcut,
}

impl ShortCut {
    pub const NAMES: [&str; 3] = ["table", "first_move", "probcut"];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rate {
    pub hits: u64,
    pub tries: u64,
}

impl Rate {
    #[inline(always)]
    pub fn record(&mut self, is_hit: bool) {
        self.tries += 1;
        self.hits += u64::from(is_hit);
    }

    pub fn share(self) -> Option<f64> {
        (self.tries > 0).then(|| self.hits as f64 / self.tries as f64)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// The nodes of each [`Cause`].
    pub causes: [u64; Cause::NAMES.len()],
    /// The rate of each [`ShortCut`].
    pub rates: [Rate; ShortCut::NAMES.len()],
}

impl Index<ShortCut> for Counts {
    type Output = Rate;

    fn index(&self, short_cut: ShortCut) -> &Rate {
        &self.rates[short_cut as usize]
    }
}

impl IndexMut<ShortCut> for Counts {
    #[inline(always)]
    fn index_mut(&mut self, short_cut: ShortCut) -> &mut Rate {
        &mut self.rates[short_cut as usize]
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        *self = self.combined(other, u64::saturating_add);
    }
}

impl Counts {
    fn combined(self, other: Self, combine: fn(u64, u64) -> u64) -> Self {
        let rate = |ours: Rate, theirs: Rate| Rate {
            hits: combine(ours.hits, theirs.hits),
            tries: combine(ours.tries, theirs.tries),
        };
        Self {
            causes: std::array::from_fn(|at| combine(self.causes[at], other.causes[at])),
            rates: std::array::from_fn(|at| rate(self.rates[at], other.rates[at])),
        }
    }

    pub fn since(self, earlier: Self) -> Self {
        self.combined(earlier, u64::saturating_sub)
    }

    pub fn nodes(&self) -> u64 {
        self.causes.into_iter().fold(0, u64::saturating_add)
    }

    /// Each cause's part of the nodes.
    pub fn shares(&self) -> [Option<f64>; Cause::NAMES.len()] {
        self.causes.map(|hits| Rate { hits, tries: self.nodes() }.share())
    }

    pub fn json(&self) -> CountsJson {
        let [principal, scout, research, aspiration, solver, ordering, probcut] = self.causes;
        let causes = Causes { principal, scout, research, aspiration, solver, ordering, probcut };
        let [table, first_move, probcut] = self.rates.map(|rate| RateJson {
            rate: rate.share().map(|share| (share * 1e4).round() / 1e4),
            hits: rate.hits,
            tries: rate.tries,
        });
        CountsJson { causes: Some(causes), rates: Some(Rates { table, first_move, probcut }) }
    }

    /// Gives `object` the members `causes` and `rates`, with `suffix` after each name.
    pub fn add_to(&self, object: &mut Value, suffix: &str) {
        let CountsJson { causes, rates } = self.json();
        object[format!("causes{suffix}")] = json!(causes);
        object[format!("rates{suffix}")] = json!(rates);
    }

    /// The nodes of each cause and the rate of each short cut, with columns for each of `sides`.
    pub fn tables(sides: &[(&str, Self)]) -> [TextTable; 2] {
        let table = |first: &str, each: [&str; 2]| {
            let named =
                sides.iter().flat_map(|(side, _)| each.map(|word| format!("{word} {side}")));
            let headings = named.map(|heading| heading.trim_end().to_owned());
            TextTable::new([first.to_owned()].into_iter().chain(headings)).naming(0)
        };
        let row = |name: &str, cells: &dyn Fn(&Self) -> (u64, Option<f64>)| {
            let pairs = sides.iter().map(|(_, counts)| cells(counts));
            let texts = pairs.flat_map(|(count, share)| [count.to_string(), percent(share, 1)]);
            [name.replace('_', " ")].into_iter().chain(texts).collect::<Vec<_>>()
        };
        let mut causes = table("cause", ["nodes", "share"]);
        for (at, name) in Cause::NAMES.iter().enumerate() {
            causes.push(row(name, &|counts| (counts.causes[at], counts.shares()[at])));
        }
        let mut rates = table("cut by", ["tries", "rate"]);
        for (at, name) in ShortCut::NAMES.iter().enumerate() {
            rates.push(row(name, &|counts| (counts.rates[at].tries, counts.rates[at].share())));
        }
        [causes, rates]
    }
}

/// The members `causes` and `rates` of a result or a log entry. PUCT has neither.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct CountsJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub causes: Option<Causes>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rates: Option<Rates>,
}

/// The nodes of each cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct Causes {
    principal: u64,
    scout: u64,
    research: u64,
    aspiration: u64,
    solver: u64,
    ordering: u64,
    probcut: u64,
}

/// How often each short cut worked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct Rates {
    table: RateJson,
    first_move: RateJson,
    probcut: RateJson,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
struct RateJson {
    rate: Option<f64>,
    hits: u64,
    tries: u64,
}

/// What the JSON lacks counts as zero.
impl From<CountsJson> for Counts {
    fn from(json: CountsJson) -> Self {
        let Causes { principal, scout, research, aspiration, solver, ordering, probcut } =
            json.causes.unwrap_or_default();
        let causes = [principal, scout, research, aspiration, solver, ordering, probcut];
        let Rates { table, first_move, probcut } = json.rates.unwrap_or_default();
        let rates = [table, first_move, probcut].map(|it| Rate { hits: it.hits, tries: it.tries });
        Self { causes, rates }
    }
}
