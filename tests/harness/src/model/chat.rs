//! OpenAI Chat Completions.

use serde_json::{Value, json};

use super::request::{Entry, Request, items, text};
use super::wire::{Answer, Wire};

pub(super) fn read(request: &mut Request, body: &Value) {
    for message in items(&body["messages"]) {
        let content = text(&message["content"]);
        match text(&message["role"]).as_str() {
            "tool" => request
                .history
                .push(Entry::ToolResult(unwrap_output(content))),
            role => request.push_text(role, content),
        }
        for call in items(&message["tool_calls"]) {
            request.push_call(&call["function"]["name"], &call["function"]["arguments"]);
        }
    }
    request.tools = items(&body["tools"])
        .iter()
        .map(|tool| text(&tool["function"]["name"]))
        .collect();
    request.side = request.tools.is_empty();
}

/// Hermes wraps what a command printed in JSON.
fn unwrap_output(result: String) -> String {
    let wrapper: Value = serde_json::from_str(&result).unwrap_or_default();
    wrapper["output"].as_str().map_or(result, Into::into)
}

pub(super) fn write(answer: &Answer) -> Wire {
    let completion = |object: &str, choice: Value| json!({"id": format!("chatcmpl-{}", answer.id), "object": object, "created": 1, "model": answer.model, "choices": [choice]});
    let chunk = |delta: Value, finish: Option<&str>| {
        completion(
            "chat.completion.chunk",
            json!({"index": 0, "delta": delta, "finish_reason": finish}),
        )
    };
    let usage = json!({
        "prompt_tokens": answer.usage.prompt(),
        "prompt_tokens_details": {"cached_tokens": answer.usage.cached},
        "completion_tokens": answer.usage.output,
        "total_tokens": answer.usage.total(),
    });
    let mut message = json!({"role": "assistant", "content": answer.text});
    let head = vec![chunk(message.clone(), None)];
    let mut tail = Vec::new();
    let mut finish = "stop";
    if !answer.calls.is_empty() {
        let calls = answer.calls.iter().enumerate().map(|(index, call)| {
            json!({"index": index, "id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.input.to_string()}})
        });
        message["tool_calls"] = calls.collect();
        tail.push(chunk(json!({"tool_calls": message["tool_calls"]}), None));
        finish = "tool_calls";
    }
    let mut last = chunk(json!({}), Some(finish));
    last["usage"] = usage.clone();
    tail.extend([last, "[DONE]".into()]);

    let mut whole = completion(
        "chat.completion",
        json!({"index": 0, "message": message, "finish_reason": finish}),
    );
    whole["usage"] = usage;
    Wire { head, tail, whole }
}
