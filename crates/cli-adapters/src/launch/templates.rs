use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// Fills in a description's templates. Values are never read as templates themselves.
pub(crate) struct Templates {
    engine: Environment<'static>,
    variables: Value,
    context: minijinja::Value,
}

impl Templates {
    pub(crate) fn new(variables: Value) -> Self {
        let mut engine = Environment::new();
        engine.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        let syntax = SyntaxConfig::builder().keep_trailing_newline(true).build();
        engine.set_syntax(syntax.expect("the default delimiters are valid"));
        engine.add_filter("json", |value: Serde<Value>| value.0.to_string());
        engine.add_filter("escape_glob", |text: &str| escape(text, r"\*?[]{}()!+@|"));
        engine.add_filter("snake_case", snake_case);
        engine.add_function("codex_hook_hash", codex_hook_hash);
        Self {
            engine,
            context: Serde(&variables).into(),
            variables,
        }
    }

    pub(super) fn variable(&self, name: &str) -> Option<&Value> {
        self.variables.get(name).filter(|_| name != "item")
    }

    pub(super) fn set_item(&mut self, item: Value) {
        self.variables["item"] = item;
        self.context = Serde(&self.variables).into();
    }

    pub(crate) fn text(&self, template: &str) -> Result<String, String> {
        self.engine
            .render_str(template, self.context.clone())
            .map_err(|error| explain(&error, template))
    }

    pub(super) fn holds(&self, expression: &str) -> Result<bool, String> {
        Ok(self.evaluate(expression)?.is_true())
    }

    pub(super) fn value(&self, expression: &str) -> Result<Value, String> {
        serde_json::to_value(self.evaluate(expression)?).map_err(|error| error.to_string())
    }

    /// Fills in every key and string. A string that is one `{{ expression }}` keeps its type.
    pub(super) fn data(&self, template: &Value) -> Result<Value, String> {
        Ok(match template {
            Value::String(text) => match text
                .strip_prefix("{{")
                .and_then(|rest| rest.strip_suffix("}}"))
            {
                Some(expression) if !expression.contains("{{") => self.value(expression)?,
                _ => self.text(text)?.into(),
            },
            Value::Array(items) => items
                .iter()
                .map(|item| self.data(item))
                .collect::<Result<_, _>>()?,
            Value::Object(fields) => {
                let fill = |(key, value): (&String, _)| Ok((self.text(key)?, self.data(value)?));
                Value::Object(fields.iter().map(fill).collect::<Result<_, String>>()?)
            }
            other => other.clone(),
        })
    }

    fn evaluate(&self, expression: &str) -> Result<minijinja::Value, String> {
        let value = self
            .engine
            .compile_expression_owned(expression.to_owned())
            .and_then(|compiled| compiled.eval(self.context.clone()))
            .map_err(|error| explain(&error, expression))?;
        if value.is_undefined() {
            Err(format!("undefined value in `{}`", expression.trim()))
        } else {
            Ok(value)
        }
    }
}

fn explain(error: &minijinja::Error, template: &str) -> String {
    let detail = error
        .detail()
        .map(|detail| format!(" ({detail})"))
        .unwrap_or_default();
    format!("{}{detail} in `{}`", error.kind(), template.trim())
}

fn escape(text: &str, special: &str) -> String {
    text.chars()
        .flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c]))
        .collect()
}

fn snake_case(name: &str) -> String {
    let letters = name.char_indices().flat_map(|(at, c)| {
        (at > 0 && c.is_uppercase())
            .then_some('_')
            .into_iter()
            .chain([c])
    });
    letters.collect::<String>().to_lowercase()
}

/// The digest by which Codex knows that a hook was reviewed. Giving it trusts this hook alone,
/// where Codex's flag would trust all that a repository brings. Keys must stay sorted.
fn codex_hook_hash(event: &str, command: &str, timeout: u64) -> String {
    let hook = json!({ "async": false, "command": command, "timeout": timeout, "type": "command" });
    let identity = json!({ "event_name": snake_case(event), "hooks": [hook] });
    format!(
        "sha256:{}",
        crate::screen::hex(&Sha256::digest(identity.to_string()))
    )
}
