//! The forms that an option's text can take: how each is read, written and described.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};

use crate::cpu::Cpu;
use crate::jobs;

/// What a face must know to offer an option.
pub enum Shape {
    WholeNumber {
        min: i64,
        max: i64,
    },
    /// A whole number, or `none`.
    Optional,
    Decimal,
    Switch,
    Choice(Vec<&'static str>),
    File,
}

pub trait Form<T> {
    fn read(&self, text: &str) -> Result<T>;

    /// The text that [`Self::read`] takes for `value`.
    fn write(&self, value: &T) -> String;

    fn shape(&self) -> Shape;
}

pub fn whole_number(text: &str, min: i64, max: i64) -> Result<i64> {
    let number = text.parse().ok().filter(|number| (min..=max).contains(number));
    number.ok_or_else(|| anyhow!("'{text:.40}' is not a whole number from {min} to {max}"))
}

/// A whole number from the first bound to the second.
pub struct WholeNumber(pub i64, pub i64);

impl<T: TryFrom<i64> + ToString> Form<T> for WholeNumber {
    fn read(&self, text: &str) -> Result<T> {
        T::try_from(whole_number(text, self.0, self.1)?).ok().context("it is too large")
    }

    fn write(&self, value: &T) -> String {
        value.to_string()
    }

    fn shape(&self) -> Shape {
        Shape::WholeNumber { min: self.0, max: self.1 }
    }
}

/// A number of threads, or `all` for one on each core.
pub struct Threads;

impl Threads {
    const MOST: i64 = 256;
}

impl Form<usize> for Threads {
    fn read(&self, text: &str) -> Result<usize> {
        if text.eq_ignore_ascii_case("all") {
            return Ok(jobs::filling_cores(1).min(Self::MOST as usize));
        }
        WholeNumber(1, Self::MOST).read(text).map_err(|cause| anyhow!("{cause}, or all"))
    }

    fn write(&self, value: &usize) -> String {
        value.to_string()
    }

    fn shape(&self) -> Shape {
        Shape::WholeNumber { min: 1, max: Self::MOST }
    }
}

pub struct Milliseconds;

impl Form<Duration> for Milliseconds {
    fn read(&self, text: &str) -> Result<Duration> {
        WholeNumber(1, i32::MAX.into()).read(text).map(Duration::from_millis)
    }

    fn write(&self, value: &Duration) -> String {
        value.as_millis().to_string()
    }

    fn shape(&self) -> Shape {
        Shape::WholeNumber { min: 1, max: i32::MAX.into() }
    }
}

pub struct OrNone<F>(pub F);

impl<T, F: Form<T>> Form<Option<T>> for OrNone<F> {
    fn read(&self, text: &str) -> Result<Option<T>> {
        if text.eq_ignore_ascii_case("none") { Ok(None) } else { self.0.read(text).map(Some) }
    }

    fn write(&self, value: &Option<T>) -> String {
        value.as_ref().map_or("none".into(), |value| self.0.write(value))
    }

    fn shape(&self) -> Shape {
        Shape::Optional
    }
}

/// A decimal number from 0 to this bound.
pub struct Decimal(pub f32);

impl Form<f32> for Decimal {
    fn read(&self, text: &str) -> Result<f32> {
        let number = text.parse().ok().filter(|number| (0.0..=self.0).contains(number));
        number.ok_or_else(|| anyhow!("'{text:.40}' is not a number from 0 to {}", self.0))
    }

    fn write(&self, value: &f32) -> String {
        value.to_string()
    }

    fn shape(&self) -> Shape {
        Shape::Decimal
    }
}

pub struct Switch;

impl Form<bool> for Switch {
    fn read(&self, text: &str) -> Result<bool> {
        match text.to_ascii_lowercase().as_str() {
            "on" | "true" => Ok(true),
            "off" | "false" => Ok(false),
            _ => bail!("'{text:.40}' is not on or off"),
        }
    }

    fn write(&self, &value: &bool) -> String {
        if value { "on" } else { "off" }.into()
    }

    fn shape(&self) -> Shape {
        Shape::Switch
    }
}

pub struct Choice<T: 'static>(pub &'static [(&'static str, T)]);

impl<T> Choice<T> {
    fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|&(name, _)| name).collect()
    }
}

impl<T: Copy + PartialEq> Form<T> for Choice<T> {
    fn read(&self, text: &str) -> Result<T> {
        match self.0.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            Some(&(_, value)) => Ok(value),
            None => bail!("'{text:.40}' is not one of: {}", self.names().join(", ")),
        }
    }

    fn write(&self, value: &T) -> String {
        self.0.iter().find(|(_, named)| named == value).map_or("", |&(name, _)| name).into()
    }

    fn shape(&self) -> Shape {
        Shape::Choice(self.names())
    }
}

pub struct CpuPath;

impl CpuPath {
    const NAMES: Choice<&str> = Choice(&[
        ("auto", "auto"),
        ("portable", "portable"),
        ("avx2", "avx2"),
        ("avx512", "avx512"),
        ("neon", "neon"),
    ]);
}

impl Form<Cpu> for CpuPath {
    fn read(&self, text: &str) -> Result<Cpu> {
        let name = Self::NAMES.read(text)?;
        let named = Cpu::available().into_iter().rfind(|cpu| name == "auto" || cpu.name() == name);
        named.ok_or_else(|| anyhow!("this CPU cannot run the {name} path"))
    }

    fn write(&self, &value: &Cpu) -> String {
        if value == Cpu::fastest() { "auto" } else { value.name() }.into()
    }

    fn shape(&self) -> Shape {
        Self::NAMES.shape()
    }
}

/// A path, or this word for none.
pub struct File(pub &'static str);

impl Form<Option<PathBuf>> for File {
    fn read(&self, text: &str) -> Result<Option<PathBuf>> {
        Ok((!text.is_empty() && !text.eq_ignore_ascii_case(self.0)).then(|| text.into()))
    }

    fn write(&self, value: &Option<PathBuf>) -> String {
        value.as_ref().map_or(self.0.into(), |path| path.display().to_string())
    }

    fn shape(&self) -> Shape {
        Shape::File
    }
}
