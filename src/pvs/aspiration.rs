//! Aspiration windows: a search starts with a narrow window around the expected value, and is
//! repeated with a wider one while its value falls outside.

use super::INFINITY;
use super::principal::Window;

#[derive(Clone, Copy)]
pub struct Aspiration {
    pub window: Window,
    /// How far past a failed search's value the next window reaches.
    width: i32,
    has_failed_low: bool,
    has_failed_high: bool,
}

impl Aspiration {
    /// A window that reaches `width` to each side of `centre`.
    pub fn around(centre: i32, width: i32) -> Self {
        let window = Window { alpha: centre - width, beta: centre + width };
        Self { window, width, has_failed_low: false, has_failed_high: false }
    }

    /// A window that holds every value.
    pub fn unlimited() -> Self {
        Self::around(0, INFINITY)
    }

    pub fn contains(&self, value: i32) -> bool {
        self.window.alpha < value && value < self.window.beta
    }

    /// Moves the window after a search has returned a `bound` outside it.
    pub fn widen(&mut self, bound: i32) {
        let mut next = if bound >= self.window.beta {
            self.has_failed_high = true;
            Window { alpha: bound - 1, beta: (bound + self.width).min(INFINITY) }
        } else {
            self.has_failed_low = true;
            Window { alpha: (bound - self.width).max(-INFINITY), beta: bound + 1 }
        };
        // With ProbCut a search can contradict the bound before it. From then on the window only
        // grows, so that the searches come to an end.
        if self.has_failed_low && self.has_failed_high {
            next.alpha = next.alpha.min(self.window.alpha);
            next.beta = next.beta.max(self.window.beta);
        }
        self.window = next;
        self.width = (2 * self.width).min(INFINITY);
    }
}
