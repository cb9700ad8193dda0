//! The original's `config/settings.yaml`.

use serde_json::{Map, Value, json};
use shogun_cli_adapters::Catalog;

use super::Import;
use super::fields::{Fields, line};
use crate::{Result, Schema, Settings, Team};

/// Keys that mean the same here.
const SHARED_KEYS: [&str; 8] = [
    "capability_tiers",
    "available_cost_groups",
    "bloom_model_preference",
    "bloom_routing",
    "ntfy_topic",
    "ntfy_server",
    "asw_phase",
    "screenshot",
];
const WORKER: &str = "ashigaru";

impl Import<'_> {
    pub(super) fn settings(&mut self) -> Result<Team> {
        let path = self.source.join("config/settings.yaml");
        let mut old = self
            .records(&path, &[])?
            .into_iter()
            .next()
            .unwrap_or_default();
        let (mut cli, mut models) = (old.inner("cli"), old.inner("models"));
        let mut listed = cli.inner("agents");

        let language = old
            .text(&["language"])
            .unwrap_or_else(|| "ja".into())
            .to_lowercase();
        let locale = shogun_roster::Words::match_locale(
            &shogun_roster::Theme::builtin("samurai")?,
            &language,
        )
        .ok();
        if locale.is_none() {
            let part = format!("Write to the person in the language whose code is `{language}`.\n");
            shogun_store::replace(
                &self.home.instruction_parts().join("all.md"),
                part.as_bytes(),
            )?;
            self.note(format!("screens are in English, and config/instructions/all.md asks agents to write in `{language}`"));
        }
        let usual = cli
            .text(&["default"])
            .and_then(|name| self.cli_name(&name))
            .unwrap_or_else(|| "claude".into());
        let agents: Vec<_> = agent_ids(&listed)
            .into_iter()
            .map(|id| self.agent(&id, &usual, &mut listed, &mut models))
            .collect();
        self.count("agents", agents.len());

        let mut new = json!({ "format": crate::settings::FORMAT, "theme": "samurai", "locale": locale.unwrap_or_else(|| "en".into()), "cli": usual, "agents": agents });
        for key in SHARED_KEYS {
            let Some(value) = old.0.get(key).filter(|value| !line(value).is_empty()) else {
                continue;
            };
            let ours = if key == "capability_tiers" {
                known_tier_fields(value)
            } else {
                value.clone()
            };
            let mut tried = new.clone();
            tried[key] = ours.clone();
            match self.accepts(&tried) {
                Ok(()) if ours == *value => (new, _) = (tried, old.0.shift_remove(key)),
                Ok(()) => new = tried,
                Err(error) => {
                    self.note(format!(
                        "`{key}` is kept under `extra` and not used: {}",
                        error.message
                    ));
                    if key == "bloom_routing" {
                        new[key] = "off".into();
                    }
                }
            }
        }
        self.count(
            "model tiers",
            new["capability_tiers"].as_object().map_or(0, Map::len),
        );

        for id in listed.0.keys().filter(|id| {
            !new["agents"]
                .as_array()
                .into_iter()
                .flatten()
                .any(|agent| agent["id"] == **id)
        }) {
            self.note(format!("the agent `{id}` is kept under `extra`: add it to `agents` with a role if you need it"));
        }
        put_back(&mut cli, "agents", listed);
        put_back(&mut old, "cli", cli);
        put_back(&mut old, "models", models);
        let extra = old.rest();
        if !extra.is_empty() {
            self.note(format!(
                "settings kept under `extra`: {}",
                extra.keys().cloned().collect::<Vec<_>>().join(", ")
            ));
            new["extra"] = json!(extra);
        }
        Team::create(
            self.home.clone(),
            &(Schema::modeline("settings") + &shogun_store::to_yaml(&new)?),
        )
    }

    fn accepts(&self, settings: &Value) -> Result<()> {
        let settings: Settings = serde_json::from_value(settings.clone())?;
        Team::with_settings(self.home.clone(), settings).map(drop)
    }

    fn agent(&mut self, id: &str, usual: &str, listed: &mut Fields, models: &mut Fields) -> Value {
        let bare = listed.take(&[id], |value| value.as_str().map(str::to_owned));
        let mut own = listed.inner(id);
        let named = bare.or_else(|| own.text(&["type", "cli_type"]));
        let cli = named
            .and_then(|name| self.cli_name(&name))
            .unwrap_or_else(|| usual.to_owned());
        let model = own.text(&["model"]).or_else(|| models.text(&[id]));

        let mut agent =
            json!({ "id": id, "role": id.trim_end_matches(|c: char| c.is_ascii_digit()) });
        if cli != usual {
            agent["cli"] = cli.as_str().into();
        }
        // Claude's usual models are the same here; the original fixes these ones too.
        let fixed = [
            ("kimi", "k2.5"),
            ("cursor", "claude-sonnet-4-6"),
            ("antigravity", "auto"),
        ]
        .into_iter()
        .find(|(name, _)| *name == cli);
        if let Some(model) = model.or(fixed.map(|(_, model)| model.to_owned())) {
            agent["model"] = model.into();
        }
        if let Some(thinking) = own.take(&["thinking"], |value| {
            shogun_store::lenient_bool::<_, Option<bool>>(value).ok()?
        }) {
            agent["thinking"] = thinking.into();
        }
        if let Some(effort) = own.text(&["effort", "variant"]) {
            agent["effort"] = effort.into();
        }
        put_back(listed, id, own);
        agent
    }

    /// Our name for one of the original's CLIs. Like the original, an unknown one is passed over.
    fn cli_name(&mut self, written: &str) -> Option<String> {
        let name = match written.trim().to_lowercase().as_str() {
            "gemini" | "agy" => "antigravity".to_owned(),
            other => other.to_owned(),
        };
        if !Catalog::BUILT_IN.contains(&name.as_str()) {
            self.note(format!(
                "there is no CLI named `{written}`, so the default one is used in its place"
            ));
            return None;
        }
        Some(name)
    }
}

/// The three officers, then the listed workers in numeric order, or seven if none is listed.
fn agent_ids(listed: &Fields) -> Vec<String> {
    let number = |id: &String| {
        id.strip_prefix(WORKER)?
            .parse::<u32>()
            .ok()
            .filter(|number| format!("{WORKER}{number}") == *id)
    };
    let mut numbers: Vec<_> = listed.0.keys().filter_map(number).collect();
    numbers.sort_unstable();
    if numbers.is_empty() {
        numbers.extend(1..=7);
    }
    let workers = numbers
        .into_iter()
        .map(|number| format!("{WORKER}{number}"));
    ["shogun", "karo", "gunshi"]
        .map(str::to_owned)
        .into_iter()
        .chain(workers)
        .collect()
}

fn known_tier_fields(tiers: &Value) -> Value {
    let mut tiers = tiers.clone();
    for tier in tiers.as_object_mut().into_iter().flat_map(Map::values_mut) {
        let mut fields = tier.as_object().cloned().unwrap_or_default();
        fields.retain(|key, value| {
            !value.is_null() && ["max_bloom", "cost_group", "description"].contains(&key.as_str())
        });
        *tier = fields.into();
    }
    tiers
}

fn put_back(outer: &mut Fields, key: &str, inner: Fields) {
    let rest = inner.rest();
    if !rest.is_empty() {
        outer.0.insert(key.to_owned(), json!(rest));
    }
}
