//! OpenAI Responses.

use serde_json::{Value, json};

use super::request::{Entry, Request, items, text};
use super::wire::{Answer, Wire};

pub(super) fn read(request: &mut Request, body: &Value) {
    request.push_text("system", text(&body["instructions"]));
    add_tools(request, &body["tools"]);
    for item in items(&body["input"]) {
        match item["type"].as_str() {
            Some("additional_tools") => add_tools(request, &item["tools"]),
            Some("function_call") => request.push_call(&item["name"], &item["arguments"]),
            Some("custom_tool_call") => request.push_call(&item["name"], &item["input"]),
            Some("function_call_output" | "custom_tool_call_output") => {
                request
                    .history
                    .push(Entry::ToolResult(text(&item["output"])));
            }
            _ => request.push_text(&text(&item["role"]), text(&item["content"])),
        }
    }
    request.side = body["text"]["format"].is_object();
}

fn add_tools(request: &mut Request, tools: &Value) {
    for tool in items(tools) {
        match tool.get("tools") {
            Some(group) => add_tools(request, group),
            None => request
                .tools
                .push(text(tool.get("name").unwrap_or(&tool["type"]))),
        }
    }
}

pub(super) fn write(answer: &Answer) -> Wire {
    let id = format!("resp_{}", answer.id);
    let mut head = vec![json!({"type": "response.created", "response": {"id": id}})];
    let mut output = Vec::new();
    if !answer.text.is_empty() {
        let item_id = format!("msg_{}", answer.id);
        let message = |text: &str| json!({"type": "message", "id": item_id, "role": "assistant", "content": [{"type": "output_text", "text": text}]});
        head.push(
            json!({"type": "response.output_item.added", "output_index": 0, "item": message("")}),
        );
        head.push(json!({"type": "response.output_text.delta", "output_index": 0, "content_index": 0, "item_id": item_id, "delta": answer.text}));
        output.push(message(&answer.text));
    }
    for call in &answer.calls {
        let mut item = match &call.input {
            Value::String(input) => json!({"type": "custom_tool_call", "input": input}),
            input => json!({"type": "function_call", "arguments": input.to_string()}),
        };
        item["call_id"] = call.id.as_str().into();
        item["name"] = call.name.as_str().into();
        if let Some(namespace) = &call.namespace {
            item["namespace"] = namespace.as_str().into();
        }
        output.push(item);
    }
    let usage = answer.usage;
    let whole = json!({"id": id, "status": "completed", "model": answer.model, "output": output, "usage": {
        "input_tokens": usage.prompt(),
        "input_tokens_details": {"cached_tokens": usage.cached},
        "output_tokens": usage.output,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": usage.total(),
    }});
    let done = |(index, item)| json!({"type": "response.output_item.done", "output_index": index, "item": item});
    let mut tail: Vec<Value> = output.iter().enumerate().map(done).collect();
    tail.push(json!({"type": "response.completed", "response": whole}));
    Wire { head, tail, whole }
}
