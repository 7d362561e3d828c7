//! CPU detection, and the tokens that prove what was detected.
//!
//! Hot code is generic over a zero-sized [`Token`]. The binary is built for the oldest CPU of its
//! architecture, so newer instructions exist only inside [`enter!`]. A recursive function goes
//! through that macro at each level, and everything else that it calls is `#[inline(always)]`.

/// Proof that the running CPU has a set of features.
pub trait Token: Copy + Send + Sync {
    /// Runs `body` in the function of `F` that is compiled with this token's features.
    fn enter<F: HotFunction, R>(self, body: impl FnOnce() -> R) -> R;
}

/// A function for each CPU path, which only runs `body`. [`enter!`] defines a set of them wherever
/// it is used, so that a profile shows each piece of hot code under its own name.
pub trait HotFunction {
    fn portable<R>(body: impl FnOnce() -> R) -> R;

    #[cfg(target_arch = "aarch64")]
    fn neon<R>(body: impl FnOnce() -> R) -> R;

    /// # Safety
    /// The CPU must have the features that [`Avx2`] proves.
    #[cfg(target_arch = "x86_64")]
    unsafe fn avx2<R>(body: impl FnOnce() -> R) -> R;

    /// # Safety
    /// The CPU must have the features that [`Avx512`] proves.
    #[cfg(target_arch = "x86_64")]
    unsafe fn avx512<R>(body: impl FnOnce() -> R) -> R;
}

/// The token of every CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Portable;

impl Token for Portable {
    #[inline(always)]
    fn enter<F: HotFunction, R>(self, body: impl FnOnce() -> R) -> R {
        F::portable(body)
    }
}

/// The token of every 64-bit Arm CPU, all of which have NEON.
#[cfg(target_arch = "aarch64")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neon;

#[cfg(target_arch = "aarch64")]
impl Token for Neon {
    #[inline(always)]
    fn enter<F: HotFunction, R>(self, body: impl FnOnce() -> R) -> R {
        F::neon(body)
    }
}

/// Proof of AVX2, BMI1, BMI2, LZCNT and POPCNT.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

#[cfg(target_arch = "x86_64")]
impl Token for Avx2 {
    #[inline(always)]
    fn enter<F: HotFunction, R>(self, body: impl FnOnce() -> R) -> R {
        // SAFETY: only `detect` makes the token, after finding each of the features.
        unsafe { F::avx2(body) }
    }
}

/// Proof of all that [`Avx2`] proves, and of AVX-512 F, BW, CD, DQ, VL and VNNI.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx512(Avx2);

#[cfg(target_arch = "x86_64")]
impl Avx512 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vnni");
        let avx2 = Avx2::detect()?;
        present.then_some(Self(avx2))
    }

    #[inline(always)]
    pub fn avx2(self) -> Avx2 {
        self.0
    }
}

#[cfg(target_arch = "x86_64")]
impl Token for Avx512 {
    #[inline(always)]
    fn enter<F: HotFunction, R>(self, body: impl FnOnce() -> R) -> R {
        // SAFETY: only `detect` makes the token, after finding each of the features.
        unsafe { F::avx512(body) }
    }
}

/// A code path that this CPU can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cpu {
    Portable,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
}

impl Cpu {
    /// Every path that runs here, slowest first.
    pub fn available() -> Vec<Self> {
        let paths = [
            Some(Self::Portable),
            #[cfg(target_arch = "aarch64")]
            Some(Self::Neon),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Self::Avx512),
        ];
        paths.into_iter().flatten().collect()
    }

    pub fn fastest() -> Self {
        Self::available().pop().unwrap_or(Self::Portable)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "aarch64")]
            Self::Neon => "neon",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
        }
    }
}

/// Evaluates `$body` with `$token` bound to the token of `$cpu`.
macro_rules! with_token {
    ($cpu:expr, $token:ident => $body:expr) => {
        match $cpu {
            $crate::cpu::Cpu::Portable => {
                let $token = $crate::cpu::Portable;
                $body
            }
            #[cfg(target_arch = "aarch64")]
            $crate::cpu::Cpu::Neon => {
                let $token = $crate::cpu::Neon;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Cpu::Avx2($token) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Cpu::Avx512($token) => $body,
        }
    };
}
pub(crate) use with_token;

/// Evaluates `$body` as a function of its own, compiled with the features of `$token`.
///
/// A profile shows it under the name of the function that uses the macro, as in
/// `<...::principal::Hot as HotFunction>::avx2`. A function that uses the macro more than once gives
/// each body a `$name` to stand in the place of `Hot`.
macro_rules! enter {
    ($token:expr, $body:expr) => {
        $crate::cpu::enter!($token, Hot, $body)
    };
    ($token:expr, $name:ident, $body:expr) => {{
        struct $name;

        impl $crate::cpu::HotFunction for $name {
            #[inline(never)]
            fn portable<R>(body: impl FnOnce() -> R) -> R {
                body()
            }

            #[cfg(target_arch = "aarch64")]
            #[inline(never)]
            fn neon<R>(body: impl FnOnce() -> R) -> R {
                body()
            }

            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            unsafe fn avx2<R>(body: impl FnOnce() -> R) -> R {
                body()
            }

            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,avx512vnni")]
            unsafe fn avx512<R>(body: impl FnOnce() -> R) -> R {
                body()
            }
        }

        $crate::cpu::Token::enter::<$name, _>(
            $token,
            #[inline(always)]
            move || $body,
        )
    }};
}
pub(crate) use enter;

/// Asks for `item`'s cache line ahead of its use.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch changes no memory.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch changes no memory and cannot fault.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) item, options(nostack, readonly));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = item;
}

/// Like [`prefetch`], for one of many items that are all about to be read.
///
/// WebAssembly has no prefetch. A load whose value is dropped holds up later work as any load does,
/// but in a row of them the cache misses overlap.
#[inline(always)]
pub fn preload(item: &u16) {
    if cfg!(target_family = "wasm") {
        // SAFETY: a reference is valid for reading.
        unsafe { std::ptr::read_volatile(item) };
    } else {
        prefetch(item);
    }
}

/// The high word of the product of 128 bits.
#[inline(always)]
pub fn high_product(first: u64, second: u64) -> u64 {
    if cfg!(target_pointer_width = "64") {
        ((u128::from(first) * u128::from(second)) >> 64) as u64
    } else {
        high_product_by_halves(first, second)
    }
}

/// WebAssembly has no product of 128 bits, and the compiler would call a function for it.
#[inline(always)]
fn high_product_by_halves(first: u64, second: u64) -> u64 {
    let low = |word: u64| word & u64::from(u32::MAX);
    let high = |word: u64| word >> 32;
    let upper = high(first) * low(second) + high(low(first) * low(second));
    let middle = low(first) * high(second) + low(upper);
    high(first) * high(second) + high(upper) + high(middle)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random;

    #[test]
    fn a_product_by_halves_has_the_same_high_word() {
        let mut rng = random::stream(44, 0);
        let pairs = std::iter::repeat_with(|| rng.random()).take(1000);
        for [first, second] in pairs.chain([[u64::MAX; 2], [u64::MAX, 1]]) {
            let product = u128::from(first) * u128::from(second);
            assert_eq!(u128::from(high_product_by_halves(first, second)), product >> 64);
        }
    }
}
