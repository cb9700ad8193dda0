//! Anthropic Messages.

use serde_json::{Value, json};

use super::request::{Entry, Request, items, text};
use super::wire::{Answer, Wire};

pub(super) fn read(request: &mut Request, body: &Value) {
    request.push_text("system", text(&body["system"]));
    for message in items(&body["messages"]) {
        let role = text(&message["role"]);
        if let Some(plain) = message["content"].as_str() {
            request.push_text(&role, plain.into());
        }
        for block in items(&message["content"]) {
            match block["type"].as_str() {
                Some("tool_use") => request.push_call(&block["name"], &block["input"]),
                Some("tool_result") => request
                    .history
                    .push(Entry::ToolResult(text(&block["content"]))),
                _ => request.push_text(&role, text(block)),
            }
        }
    }
    request.tools = items(&body["tools"])
        .iter()
        .map(|tool| text(&tool["name"]))
        .collect();
    request.side = request.tools.is_empty() || request.new_text().contains("SUGGESTION MODE");
}

pub(super) fn write(answer: &Answer) -> Wire {
    let usage = |output: u64| json!({"input_tokens": answer.usage.input, "cache_read_input_tokens": answer.usage.cached, "cache_creation_input_tokens": 0, "output_tokens": output});
    let stop_reason = if answer.calls.is_empty() {
        "end_turn"
    } else {
        "tool_use"
    };
    let mut whole = json!({"id": format!("msg_{}", answer.id), "type": "message", "role": "assistant", "model": answer.model, "content": [], "stop_reason": null, "usage": usage(1)});
    let start = |index: usize, block: Value| json!({"type": "content_block_start", "index": index, "content_block": block});
    let delta = |index: usize, delta: Value| json!({"type": "content_block_delta", "index": index, "delta": delta});
    let stop = |index: usize| json!({"type": "content_block_stop", "index": index});

    let mut head = vec![json!({"type": "message_start", "message": whole})];
    let mut tail = Vec::new();
    let mut content = Vec::new();
    if !answer.text.is_empty() {
        head.push(start(0, json!({"type": "text", "text": ""})));
        head.push(delta(0, json!({"type": "text_delta", "text": answer.text})));
        tail.push(stop(0));
        content.push(json!({"type": "text", "text": answer.text}));
    }
    for call in &answer.calls {
        let index = content.len();
        let block = |input: &Value| json!({"type": "tool_use", "id": call.id, "name": call.name, "input": input});
        tail.push(start(index, block(&json!({}))));
        tail.push(delta(
            index,
            json!({"type": "input_json_delta", "partial_json": call.input.to_string()}),
        ));
        tail.push(stop(index));
        content.push(block(&call.input));
    }
    tail.push(json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage(answer.usage.output)}));
    tail.push(json!({"type": "message_stop"}));

    whole["content"] = content.into();
    whole["stop_reason"] = stop_reason.into();
    whole["usage"] = usage(answer.usage.output);
    Wire { head, tail, whole }
}
