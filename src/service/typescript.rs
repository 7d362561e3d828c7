//! Generates the page's types from those of the service.
//!
//! `INSTA_UPDATE=always cargo test typescript` rewrites the file.

use std::collections::BTreeMap;
use std::fs;

use ts_rs::{Config, TS, TypeVisitor};

use super::analysis::AnalysisProgress;
use super::request;
use super::review::ReviewProgress;
use super::search::SearchProgress;
use super::training::weaknesses::WeaknessesProgress;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/board/page/service.d.ts");
const HEADER: &str =
    "// Generated from the types in src/service/ by `INSTA_UPDATE=always cargo test typescript`.\n";

pub struct Declarations {
    config: Config,
    /// Each type's declaration, by its name.
    types: BTreeMap<String, String>,
    /// The members of the type `Requests`.
    requests: String,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        let is_ours = T::output_path().is_some();
        if !is_ours || self.types.contains_key(&T::ident(&self.config)) {
            return;
        }
        let docs = T::docs().unwrap_or_default();
        let declaration = format!("{docs}export {}\n", T::decl(&self.config));
        self.types.insert(T::ident(&self.config), declaration);
        T::visit_dependencies(self);
    }
}

impl Declarations {
    fn name_of<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }

    pub fn add_request<Request: TS + 'static, Answer: TS + 'static>(&mut self, name: &str) {
        let request = self.name_of::<Request>();
        let result = self.name_of::<Answer>();
        let progress = match name {
            "search" => self.name_of::<SearchProgress>(),
            "analyze" => self.name_of::<AnalysisProgress>(),
            "review" => self.name_of::<ReviewProgress>(),
            "weaknesses" => self.name_of::<WeaknessesProgress>(),
            "difficulty" | "check_repertoire" => result.clone(),
            _ => "never".to_owned(),
        };
        self.requests += &format!(
            "  {name}: {{ request: {request}; progress: {progress}; result: {result} }};\n"
        );
    }
}

#[test]
fn the_types_of_the_page_are_those_of_the_service() {
    let mut declarations = Declarations {
        config: Config::new().with_large_int("number"),
        types: BTreeMap::new(),
        requests: String::new(),
    };
    request::declare_all(&mut declarations);
    let mut text = format!("{HEADER}\nexport type Requests = {{\n{}}};\n", declarations.requests);
    for declaration in declarations.types.values() {
        text.push('\n');
        text.extend(declaration.lines().map(|line| format!("{}\n", line.trim_end())));
    }
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        fs::write(PATH, text).unwrap();
    } else {
        assert!(fs::read_to_string(PATH).unwrap() == text, "{PATH} is out of date");
    }
}
