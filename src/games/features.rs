//! What the network is told of a position. It is all from the side of the seat that decides.
//!
//! A position is some global numbers and a list of slots, such as cards, which one encoder reads.
//! Changing any of it makes a new [`Layout`], and stored networks keep theirs.

use super::State;

/// Features and activations are fixed-point numbers, and this is 1.
pub const ONE: i16 = 256;

/// Where the logit of a legal move comes from.
#[derive(Clone, Copy, Debug)]
pub struct Action<M> {
    pub action: M,
    /// One of the game's policy outputs.
    pub output: u8,
    /// A move that concerns a slot also gets the product of a part of that slot's encoding with the
    /// same part of the query. This is the slot's place in its position, and the part.
    pub slot: Option<(u8, u8)>,
}

/// The features that one version of the network file is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub version: u32,
    /// Both are even.
    pub globals: usize,
    pub slot_features: usize,
}

/// The features of one or more positions, one after another.
#[derive(Clone)]
pub struct Inputs<M> {
    pub layout: Layout,
    pub globals: Vec<i16>,
    pub slots: Vec<i16>,
    pub actions: Vec<Action<M>>,
    /// For each position: how many slots and how many actions it has.
    pub counts: Vec<(usize, usize)>,
}

impl<M> Inputs<M> {
    pub fn new(layout: Layout) -> Self {
        let (globals, slots, actions, counts) = Default::default();
        Self { layout, globals, slots, actions, counts }
    }

    pub fn clear(&mut self) {
        self.globals.clear();
        self.slots.clear();
        self.actions.clear();
        self.counts.clear();
    }

    pub fn push<S: Encoded<Move = M>>(&mut self, state: &S, symmetry: usize) {
        let slots = self.slots.len();
        let actions = self.actions.len();
        state.encode(symmetry, self);
        let slots = (self.slots.len() - slots) / self.layout.slot_features;
        self.counts.push((slots, self.actions.len() - actions));
    }
}

/// A game that has a network.
pub trait Encoded: State {
    /// The oldest first. No two have the same number of slot features.
    const LAYOUTS: &[Layout];
    /// That of a new network.
    const LAYOUT: Layout = Self::LAYOUTS[Self::LAYOUTS.len() - 1];
    /// The parts of a slot's encoding: one for each kind of move that concerns a slot.
    const PARTS: usize;
    const POLICY_OUTPUTS: usize;
    /// The ways to show a position to the network. The first changes nothing.
    const SYMMETRIES: usize;
    /// A large winning margin. The smaller it is, the more a fit cares for the margin.
    #[cfg_attr(not(feature = "train"), allow(dead_code))]
    const LARGE_MARGIN: f32;
    /// The embedded networks: the strongest, and the one that learned from the teacher alone.
    const NETWORKS: [&[u8]; 2];

    /// Appends a decision, with its actions in the order of its moves.
    fn encode(&self, symmetry: usize, inputs: &mut Inputs<Self::Move>);
}

/// Features as they are written, in order.
pub struct Row<const N: usize> {
    values: [i16; N],
    pub filled: usize,
}

impl<const N: usize> Row<N> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { values: [0; N], filled: 0 }
    }

    /// `count` in units of `unit`.
    #[inline(always)]
    pub fn number(&mut self, count: impl Into<i16>, unit: i16) {
        self.values[self.filled] = count.into() * (ONE / unit);
        self.filled += 1;
    }

    #[inline(always)]
    pub fn flag(&mut self, holds: bool) {
        self.number(holds, 1);
    }

    #[inline(always)]
    pub fn one_of(&mut self, chosen: usize, choices: usize) {
        self.values[self.filled + chosen] = ONE;
        self.skip(choices);
    }

    #[inline(always)]
    pub fn skip(&mut self, count: usize) {
        self.filled += count;
    }

    #[inline(always)]
    pub fn append_to(&self, features: &mut Vec<i16>) {
        debug_assert_eq!(self.filled, N);
        features.extend_from_slice(&self.values);
    }
}
