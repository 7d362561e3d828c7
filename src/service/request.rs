//! The one table of requests. Each has a name, a type, a result, and a function that answers it.

use anyhow::{Result, anyhow, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Job, Service, openings, review, search};
use crate::explore::report::{BookReport, PositionReport};
use crate::games::othello::Position;

/// A request in the first group waits for an engine, and its function is given the job.
macro_rules! requests {
    (
        with_engine { $($name:literal => $variant:ident: $answer:path, $request:ty => $result:ty;)* }
        without_engine {
            $($other_name:literal => $other_variant:ident: $other_answer:path, $other_request:ty => $other_result:ty;)*
        }
    ) => {
        pub enum Request {
            $($variant(Box<$request>),)*
            $($other_variant(Box<$other_request>),)*
        }

        #[derive(Serialize)]
        #[serde(untagged)]
        pub enum Answer {
            $($variant(Box<$result>),)*
            $($other_variant(Box<$other_result>),)*
            SplendorReview(Box<Value>),
        }

        impl Request {
            /// `fields` are all but `id` and `do`.
            pub fn read(name: &str, fields: Map<String, Value>) -> Result<Self> {
                match name {
                    $($name => read_fields(fields).map(Self::$variant),)*
                    $($other_name => read_fields(fields).map(Self::$other_variant),)*
                    _ => bail!("do: '{name:.40}' is not search, review, explore, book or cancel"),
                }
            }

            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $name,)*
                    $(Self::$other_variant(_) => $other_name,)*
                }
            }

            pub fn needs_engine(&self) -> bool {
                matches!(self, $(Self::$variant(_))|*)
            }

            pub fn answer_for_othello(
                self,
                service: &Service,
                job: &mut Job<Position>,
            ) -> Result<Answer> {
                Ok(match self {
                    $(Self::$variant(request) => {
                        Answer::$variant(Box::new($answer(*request, service, job)?))
                    })*
                    $(Self::$other_variant(request) => {
                        Answer::$other_variant(Box::new($other_answer(*request, service)?))
                    })*
                })
            }
        }
    };
}

requests! {
    with_engine {
        "search" => Search: search::search, search::SearchRequest => search::SearchResult;
        "review" => Review: review::review_othello, review::ReviewRequest => review::ReviewResult;
        "explore" => Explore: openings::explore, openings::ExploreRequest => PositionReport;
        "book" => Book: openings::book, openings::BookRequest => BookReport;
    }
    without_engine {}
}

/// An error names the field that is wrong.
fn read_fields<T: DeserializeOwned>(fields: Map<String, Value>) -> Result<T> {
    serde_path_to_error::deserialize(Value::Object(fields)).map_err(|error| {
        let cause = error.inner().to_string();
        if error.path().iter().len() == 0 {
            anyhow!("{cause:.200}")
        } else {
            anyhow!("{:.80}: {cause:.200}", error.path().to_string())
        }
    })
}
