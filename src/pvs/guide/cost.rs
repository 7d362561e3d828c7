//! The guide's measure of a move.

/// The nodes that a move is expected to take, divided by its chance to prove the margin. Trying
/// moves in this order finds a proof soonest.
///
/// It is kept as a logarithm: the leading bits of an `f32`, which are the same on every CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost(i32);

impl Cost {
    /// The steps from some number of nodes to twice as many.
    pub const DOUBLING: i32 = 64;
    /// How many low bits of an `f32` are finer than a step, and are dropped.
    const FINER_BITS: u32 = f32::MANTISSA_DIGITS - 1 - Self::DOUBLING.ilog2();
    pub const MAX: Self = Self(63 * Self::DOUBLING);

    /// The cost of 2 to the power of `count` nodes.
    #[inline(always)]
    pub fn doublings(count: u32) -> Self {
        Self(0).plus(count as i32 * Self::DOUBLING)
    }

    /// The cost of an average move, to which the network's output is added.
    #[inline(always)]
    pub fn typical(empties: u32) -> Self {
        Self::doublings(empties)
    }

    #[inline(always)]
    pub fn of_nodes(nodes: f32) -> Self {
        Self(0).plus((nodes.to_bits() as i32 - 1_f32.to_bits() as i32) >> Self::FINER_BITS)
    }

    #[inline(always)]
    pub fn nodes(self) -> f32 {
        f32::from_bits(1_f32.to_bits() + (self.0.cast_unsigned() << Self::FINER_BITS))
    }

    #[inline(always)]
    pub fn steps(self) -> i32 {
        self.0
    }

    #[inline(always)]
    pub fn plus(self, steps: i32) -> Self {
        Self((self.0 + steps).clamp(0, Self::MAX.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cost_comes_back_from_its_nodes_and_none_leaves_the_range() {
        for steps in 0..=Cost::MAX.0 {
            assert_eq!(Cost::of_nodes(Cost(steps).nodes()), Cost(steps));
        }
        assert_eq!(Cost::doublings(10).nodes(), 1024.0);
        assert_eq!([0.0, f32::INFINITY].map(Cost::of_nodes), [Cost(0), Cost::MAX]);
    }
}
