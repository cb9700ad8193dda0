//! What the four protocols have in common.

use serde_json::Value;

use super::dialect::Call;
use super::reply::Usage;

/// A response, before it is put into one protocol.
pub(super) struct Answer {
    pub id: String,
    pub model: String,
    pub text: String,
    pub calls: Vec<Call>,
    pub usage: Usage,
}

/// A response in one protocol.
pub(super) struct Wire {
    /// The events up to and including the text.
    pub head: Vec<Value>,
    /// The events that call tools and end the response.
    pub tail: Vec<Value>,
    /// The same response for a request that does not stream.
    pub whole: Value,
}

/// Server-sent events, each named after its `type` if it has one. A string is sent bare.
pub(super) fn frames(events: &[Value]) -> String {
    let frame = |event: &Value| match (event, event["type"].as_str()) {
        (Value::String(bare), _) => format!("data: {bare}\n\n"),
        (_, Some(name)) => format!("event: {name}\ndata: {event}\n\n"),
        (_, None) => format!("data: {event}\n\n"),
    };
    events.iter().map(frame).collect()
}
