//! Reading a line of JSON as a request or a cancellation.

use anyhow::{Context, Error, Result, bail};
use serde_json::{Map, Value};

use super::event::Id;
use super::request::Request;

/// What a client has sent.
pub enum Message {
    Request(Id, Request),
    /// Asks the request with this id to end early.
    Cancel(Id),
    /// A line that is neither. It has its id, if that much could be read.
    Invalid(Option<Id>, Error),
}

impl Message {
    pub fn id(&self) -> Option<&Id> {
        match self {
            Self::Request(id, _) | Self::Cancel(id) => Some(id),
            Self::Invalid(id, _) => id.as_ref(),
        }
    }

    pub fn read(line: &[u8]) -> Self {
        let (id, fields) = match id_and_fields(line) {
            Ok(parts) => parts,
            Err(cause) => return Self::Invalid(None, cause),
        };
        match request(fields) {
            Ok(Some(request)) => Self::Request(id, request),
            Ok(None) => Self::Cancel(id),
            Err(cause) => Self::Invalid(Some(id), cause),
        }
    }
}

fn id_and_fields(line: &[u8]) -> Result<(Id, Map<String, Value>)> {
    let value = serde_json::from_slice(line).context("this line is not JSON")?;
    let Value::Object(mut fields) = value else { bail!("a request is a JSON object") };
    let id = Id::read(fields.shift_remove("id"))?;
    Ok((id, fields))
}

/// Gives `None` for a cancellation.
fn request(mut fields: Map<String, Value>) -> Result<Option<Request>> {
    let name = match fields.shift_remove("do") {
        None => "search".to_owned(),
        Some(Value::String(name)) => name,
        Some(_) => bail!("do: it must be a string, such as \"search\""),
    };
    if name != "cancel" {
        return Request::read(&name, fields).map(Some);
    }
    if let Some(field) = fields.keys().next() {
        bail!("unknown field `{field:.40}`: a cancel has only an id");
    }
    Ok(None)
}
