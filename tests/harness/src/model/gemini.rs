//! Gemini's `generateContent`.

use serde_json::{Value, json};

use super::request::{Entry, Request, items, text};
use super::wire::{Answer, Wire};

pub(super) fn read(request: &mut Request, body: &Value) {
    request.push_text("system", text(&body["systemInstruction"]["parts"]));
    for content in items(&body["contents"]) {
        for part in items(&content["parts"]) {
            if let Some(call) = part.get("functionCall") {
                request.push_call(&call["name"], &call["args"]);
            } else if let Some(result) = part.get("functionResponse") {
                let response = &result["response"];
                let output = response
                    .get("output")
                    .map_or_else(|| response.to_string(), text);
                request.history.push(Entry::ToolResult(output));
            } else {
                request.push_text(&text(&content["role"]), text(part));
            }
        }
    }
    let declarations = items(&body["tools"])
        .iter()
        .flat_map(|tool| items(&tool["functionDeclarations"]));
    request.tools = declarations.map(|tool| text(&tool["name"])).collect();
    request.side = request.tools.is_empty();
}

pub(super) fn write(answer: &Answer) -> Wire {
    let response = |parts: &[Value]| json!({"responseId": answer.id, "modelVersion": answer.model, "candidates": [{"index": 0, "content": {"role": "model", "parts": parts}}]});
    let last = |parts: &[Value]| {
        let mut last = response(parts);
        last["candidates"][0]["finishReason"] = "STOP".into();
        last["usageMetadata"] = json!({
            "promptTokenCount": answer.usage.prompt(),
            "cachedContentTokenCount": answer.usage.cached,
            "candidatesTokenCount": answer.usage.output,
            "totalTokenCount": answer.usage.total(),
        });
        last
    };
    let said = vec![json!({"text": answer.text})];
    let calls: Vec<Value> = answer
        .calls
        .iter()
        .map(|call| json!({"functionCall": {"id": call.id, "name": call.name, "args": call.input}}))
        .collect();
    Wire {
        head: vec![response(&said)],
        tail: vec![last(&calls)],
        whole: last(&[said, calls].concat()),
    }
}
