//! The one table of requests. Each has a name, a type, a result, and a function that answers it.

use anyhow::{Result, anyhow, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::archives::listing as games;
use super::practice::{self, grading};
use super::studies::{self, Named, listing};
use super::training::{drills, repertoires, weaknesses};
use super::{
    Job, Service, analysis, archives, backup, export, import, link, openings, play, review, search,
    session,
};
use crate::explore::report::{BookReport, PositionReport};
use crate::games::othello::Position;
use crate::search::OutcomeJson;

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
            pub const WITH_ENGINE: &[&str] = &[$($name),*];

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
                Self::WITH_ENGINE.contains(&self.name())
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

        /// Gives each request's name, type and result to `declarations`.
        #[cfg(test)]
        pub fn declare_all(declarations: &mut super::typescript::Declarations) {
            $(declarations.add_request::<$request, $result>($name);)*
            $(declarations.add_request::<$other_request, $other_result>($other_name);)*
        }
    };
}

requests! {
    with_engine {
        "search" => Search: search::search, search::SearchRequest => search::SearchResult;
        "review" => Review: review::review_othello, review::ReviewRequest => review::ReviewResult;
        "explore" => Explore: openings::explore, openings::ExploreRequest => PositionReport;
        "book" => Book: openings::book, openings::BookRequest => BookReport;
        "analyze" => Analyze: analysis::analyze, analysis::AnalyzeRequest => OutcomeJson;
        "referee" => Referee: play::referee, play::RefereeRequest => play::Ruling;
        "problem" => Problem: practice::problem, practice::ProblemRequest => practice::Problem;
        "grade" => Grade: grading::grade, grading::GradeRequest => grading::Grade;
        "difficulty" => Difficulty: openings::difficulty, openings::DifficultyRequest => openings::Difficulties;
        "answer_drill" => JudgeDrill: drills::answer, drills::AnswerDrillRequest => drills::DrillVerdict;
        "check_repertoire" => CheckRepertoire: repertoires::check, Named => repertoires::RepertoireCheck;
        "weaknesses" => Weaknesses: weaknesses::find, weaknesses::WeaknessesRequest => weaknesses::WeaknessesReport;
    }
    without_engine {
        "hello" => Hello: session::hello, session::HelloRequest => session::Hello;
        "ping" => Ping: session::ping, session::PingRequest => session::Pong;
        "describe" => Describe: analysis::describe, analysis::DescribeRequest => analysis::Description;
        "new_game" => NewGame: play::new_game, play::NewGameRequest => games::NewStudy;
        "paste" => Paste: import::paste, import::PasteRequest => import::Imported;
        "open_files" => OpenFiles: import::open_files, import::OpenFilesRequest => import::Imported;
        "export" => Export: export::export, export::ExportRequest => export::Exported;
        "backup" => Backup: backup::backup, backup::BackupRequest => export::Exported;
        "open_link" => OpenLink: link::open, link::LinkRequest => games::NewStudy;
        "list_studies" => ListStudies: listing::list, listing::ListStudiesRequest => listing::StudyList;
        "open_study" => OpenStudy: studies::open, Named => studies::OpenedStudy;
        "save_study" => SaveStudy: studies::save, studies::SaveRequest => studies::SavedStudy;
        "rename_study" => RenameStudy: studies::rename, studies::RenameRequest => Named;
        "delete_study" => DeleteStudy: studies::delete, Named => Named;
        "restore_study" => RestoreStudy: studies::restore, Named => Named;
        "list_games" => ListGames: games::list, games::ListGamesRequest => games::GameList;
        "open_game" => OpenGame: games::open_game, games::OpenGameRequest => games::NewStudy;
        "join_archive" => JoinArchive: games::join, Named => games::NewStudy;
        "openings" => Openings: games::openings, games::PositionChoice => games::Openings;
        "close_archive" => CloseArchive: archives::close, Named => Named;
        "reopen_archive" => ReopenArchive: archives::reopen, Named => Named;
        "today" => Today: drills::today, drills::TodayRequest => drills::Today;
        "next_drill" => NextDrill: drills::next, drills::NextDrillRequest => drills::NextDrill;
        "add_mistakes" => AddMistakes: drills::add_mistakes, drills::AddMistakesRequest => drills::AddedMistakes;
        "remove_mistake" => RemoveMistake: drills::remove_mistake, drills::RemovedMistake => drills::RemovedMistake;
        "repertoire_from_games" => RepertoireFromGames: repertoires::from_games, repertoires::FromGamesRequest => games::NewStudy;
        "departure" => Departure: repertoires::departure, repertoires::DepartureRequest => repertoires::DepartureReport;
    }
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
