//! Points each CLI at the mock model and past its login, as a user's own settings would.

use std::path::Path;

use serde_json::{Map, Value, json};

use crate::Tool;

/// What a user would export in a shell profile.
pub(super) fn variables(tool: Tool, url: &str) -> Vec<(&'static str, String)> {
    match tool {
        Tool::Claude => vec![
            ("ANTHROPIC_BASE_URL", url.into()),
            // A subscription's token, so that usage limits look as they do for most people.
            ("CLAUDE_CODE_OAUTH_TOKEN", "dummy".into()),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1".into()),
        ],
        Tool::Copilot => vec![
            ("COPILOT_OFFLINE", "true".into()),
            ("COPILOT_MODEL", "mock-model".into()),
            ("COPILOT_PROVIDER_BASE_URL", format!("{url}/v1")),
            ("COPILOT_PROVIDER_API_KEY", "dummy".into()),
        ],
        Tool::OpenCode => vec![
            ("OPENCODE_DISABLE_MODELS_FETCH", "1".into()),
            // With a plugin, it first waits for a download, through every retry.
            ("npm_config_offline", "true".into()),
        ],
        Tool::Gemini => vec![
            ("GOOGLE_GEMINI_BASE_URL", url.into()),
            ("GEMINI_API_KEY", "dummy".into()),
        ],
        _ => Vec::new(),
    }
}

/// The settings files, by their path in the home folder, of a user who trusts these folders.
pub(super) fn files(tool: Tool, url: &str, trusted: &[&Path]) -> Vec<(&'static str, String)> {
    let v1 = format!("{url}/v1");
    let each = |value: Value| -> Map<String, Value> {
        trusted
            .iter()
            .map(|folder| (folder.display().to_string(), value.clone()))
            .collect()
    };
    match tool {
        Tool::Claude => vec![(
            ".claude.json",
            json!({"hasCompletedOnboarding": true, "projects": each(json!({"hasTrustDialogAccepted": true}))}).to_string(),
        )],
        Tool::Codex => {
            let projects: String = trusted.iter().map(|folder| format!("\n[projects.{}]\ntrust_level = \"trusted\"\n", json!(folder))).collect();
            vec![(".codex/config.toml", format!(include_str!("codex.toml"), url = v1) + &projects)]
        }
        Tool::Copilot => vec![(".copilot/config.json", json!({"trustedFolders": trusted}).to_string())],
        Tool::Kimi => vec![(".kimi-code/config.toml", format!(include_str!("kimi.toml"), url = v1))],
        Tool::OpenCode => {
            let provider = json!({"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": v1, "apiKey": "dummy"}, "models": {"mock-model": {}}});
            let settings = json!({"autoupdate": false, "model": "mock/mock-model", "provider": {"mock": provider}});
            vec![(".config/opencode/opencode.json", settings.to_string())]
        }
        Tool::Gemini => {
            let settings = json!({
                "security": {"auth": {"selectedType": "gemini-api-key"}},
                "model": {"name": "gemini-2.5-pro"},
                "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
                "privacy": {"usageStatisticsEnabled": false},
            });
            vec![(".gemini/settings.json", settings.to_string()), (".gemini/trustedFolders.json", json!(each("TRUST_FOLDER".into())).to_string())]
        }
        Tool::OpenClaw => {
            let provider = json!({"api": "openai-completions", "baseUrl": v1, "apiKey": "dummy", "models": [{"id": "mock-model", "name": "Mock"}]});
            let defaults = json!({"skipBootstrap": true, "model": {"primary": "mock/mock-model"}});
            vec![(".openclaw/openclaw.json", json!({"models": {"providers": {"mock": provider}}, "agents": {"defaults": defaults}}).to_string())]
        }
        Tool::Hermes => vec![(".hermes/config.yaml", format!(include_str!("hermes.yaml"), url = v1))],
        Tool::Node | Tool::Ntfy | Tool::Chromium | Tool::Nats | Tool::PyYaml | Tool::Hcom | Tool::ClawTeam => Vec::new(),
    }
}
