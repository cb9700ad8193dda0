//! One line of each CLI's log.

use jiff::Timestamp;
use serde_json::Value;

use super::{Call, LimitHit, LimitWindow, Tokens, UsageFormat};

pub(super) enum Record {
    /// `id` is given where the CLI writes one call more than once.
    Call {
        id: Option<String>,
        call: Call,
    },
    Windows(Vec<LimitWindow>),
    Limit(LimitHit),
}

pub(super) fn read(format: UsageFormat, line: &[u8]) -> Option<Record> {
    // Most lines are prompts and tool output, which can be large and are not worth parsing.
    let line = str::from_utf8(line).ok().filter(|line| {
        ["usage", "limit", "429"]
            .iter()
            .any(|word| line.contains(word))
    })?;
    let line = serde_json::from_str(line).ok()?;
    match format {
        UsageFormat::Claude => claude(&line),
        UsageFormat::Codex => codex(&line),
        UsageFormat::Copilot => copilot(&line),
        UsageFormat::Kimi => kimi(&line),
    }
}

fn claude(line: &Value) -> Option<Record> {
    let message = &line["message"];
    if line["type"] != "assistant" {
        return None;
    }
    if line["error"] == "rate_limit" {
        return limit(
            &message["content"][0]["text"],
            seconds(&line["quotaLimits"]["resetsAt"]),
        );
    }
    let usage = message
        .get("usage")
        .filter(|_| message["model"] != "<synthetic>")?;
    let cache_write_1h = count(&usage["cache_creation"]["ephemeral_1h_input_tokens"]);
    let tokens = Tokens {
        input: count(&usage["input_tokens"]),
        cache_read: count(&usage["cache_read_input_tokens"]),
        cache_write: count(&usage["cache_creation_input_tokens"]).saturating_sub(cache_write_1h),
        cache_write_1h,
        output: count(&usage["output_tokens"]),
    };
    call(
        message["id"].as_str(),
        time(line)?,
        &message["model"],
        tokens,
    )
}

fn codex(line: &Value) -> Option<Record> {
    let payload = &line["payload"];
    if line["type"] == "token_usage_record" {
        let names = [
            "input_tokens",
            "cached_input_tokens",
            "cache_write_input_tokens",
            "output_tokens",
        ];
        return call(
            None,
            time(line)?,
            &payload["model"],
            cache_inside_input(&payload["usage"], names),
        );
    }
    match payload["type"].as_str()? {
        // Its token counts repeat the records above, and are sent again unchanged at a limit.
        "token_count" => {
            let read = |key| {
                let limit = &payload["rate_limits"][key];
                window(
                    limit["window_minutes"].as_u64()?,
                    &limit["used_percent"],
                    &limit["resets_at"],
                )
            };
            Some(Record::Windows(
                ["primary", "secondary"]
                    .into_iter()
                    .filter_map(read)
                    .collect(),
            ))
        }
        "task_complete" => {
            let cause = payload["error"].get("codex_error_info")?.to_string();
            limit(&payload["error"]["message"], None)
                .filter(|_| cause.contains("limit") || cause.contains("429"))
        }
        _ => None,
    }
}

fn copilot(line: &Value) -> Option<Record> {
    let data = &line["data"];
    match line["type"].as_str()? {
        "session.usage_record" => {
            let names = [
                "inputTokens",
                "cacheReadTokens",
                "cacheWriteTokens",
                "outputTokens",
            ];
            call(
                None,
                time(line)?,
                &data["usage"]["model"],
                cache_inside_input(&data["usage"], names),
            )
        }
        "session.error" if data["errorType"] == "rate_limit" => limit(&data["message"], None),
        _ => None,
    }
}

fn kimi(line: &Value) -> Option<Record> {
    match line["type"].as_str()? {
        "usage.record" => {
            let [input, cache_read, cache_write, output] = [
                "inputOther",
                "inputCacheRead",
                "inputCacheCreation",
                "output",
            ]
            .map(|name| count(&line["usage"][name]));
            let at = Timestamp::from_millisecond(line["time"].as_i64()?).ok()?;
            call(
                None,
                at,
                &line["model"],
                Tokens {
                    input,
                    cache_read,
                    cache_write,
                    cache_write_1h: 0,
                    output,
                },
            )
        }
        "turn.ended" if line["error"]["code"] == "provider.rate_limit" => {
            limit(&line["error"]["message"], None)
        }
        _ => None,
    }
}

/// For CLIs whose input count includes what was cached.
fn cache_inside_input(usage: &Value, names: [&str; 4]) -> Tokens {
    let [all_input, cache_read, cache_write, output] = names.map(|name| count(&usage[name]));
    let input = all_input
        .saturating_sub(cache_read)
        .saturating_sub(cache_write);
    Tokens {
        input,
        cache_read,
        cache_write,
        cache_write_1h: 0,
        output,
    }
}

pub(crate) fn window(minutes: u64, used_percent: &Value, resets_at: &Value) -> Option<LimitWindow> {
    Some(LimitWindow {
        minutes,
        used_percent: used_percent.as_f64()?,
        resets_at: seconds(resets_at),
    })
}

fn call(id: Option<&str>, at: Timestamp, model: &Value, tokens: Tokens) -> Option<Record> {
    let model = model.as_str().unwrap_or("unknown").into();
    Some(Record::Call {
        id: id.map(String::from),
        call: Call { at, model, tokens },
    })
}

fn limit(message: &Value, resets_at: Option<Timestamp>) -> Option<Record> {
    Some(Record::Limit(LimitHit {
        message: message.as_str()?.into(),
        resets_at,
    }))
}

fn count(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0)
}

fn time(line: &Value) -> Option<Timestamp> {
    line["timestamp"].as_str()?.parse().ok()
}

fn seconds(value: &Value) -> Option<Timestamp> {
    Timestamp::from_second(value.as_i64()?).ok()
}
