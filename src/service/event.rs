//! What the service says about a request: any number of progress events, and then a last one.

use anyhow::{Result, bail};
use serde::Serialize;
use serde_json::{Number, Value};

use super::analysis::AnalysisProgress;
use super::openings::Difficulties;
use super::request::Answer;
use super::review::ReviewProgress;
use super::search::SearchProgress;
use super::training::repertoires::RepertoireCheck;
use super::training::weaknesses::WeaknessesProgress;

/// The most bytes in an id that is a string.
const MAX_ID_BYTES: usize = 256;

/// The client's name for a request, which every reply repeats.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum Id {
    Number(Number),
    Text(String),
}

impl Id {
    pub fn read(value: Option<Value>) -> Result<Self> {
        match value {
            Some(Value::Number(number)) if is_rounded(&number) => {
                bail!("the id is too large to be repeated exactly; send it as a string")
            }
            Some(Value::Number(number)) => Ok(Self::Number(number)),
            Some(Value::String(text)) if text.len() <= MAX_ID_BYTES => Ok(Self::Text(text)),
            Some(Value::String(_)) => bail!("the id is longer than {MAX_ID_BYTES} bytes"),
            _ => bail!("a request needs an id, which is a string or a number"),
        }
    }
}

/// A whole number that does not fit 64 bits has been read as a float, and has lost digits.
fn is_rounded(number: &Number) -> bool {
    number.is_f64() && number.as_f64().is_some_and(|float| float.abs() >= i64::MAX as f64)
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Progress {
    Search(Box<SearchProgress>),
    Review(Box<ReviewProgress>),
    Analysis(Box<AnalysisProgress>),
    Difficulty(Difficulties),
    Repertoire(Box<RepertoireCheck>),
    Weaknesses(WeaknessesProgress),
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    Progress(Progress),
    Result {
        #[serde(flatten)]
        answer: Answer,
        /// The answer is only the best that was found before the request was cancelled.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        cancelled: bool,
    },
    Error {
        message: String,
    },
}

impl Event {
    pub fn error(cause: &anyhow::Error) -> Self {
        Self::Error { message: format!("{cause:#}") }
    }

    /// The event as a line of JSON, with its line end. The `id` is null if none could be read.
    pub fn line(&self, id: Option<&Id>) -> String {
        #[derive(Serialize)]
        struct Reply<'a> {
            id: Option<&'a Id>,
            #[serde(flatten)]
            event: &'a Event,
        }
        crate::text::json(&Reply { id, event: self }) + "\n"
    }
}
