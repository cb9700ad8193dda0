//! Word expansion. What is known only at run time becomes a marker character in the text, so it
//! travels through variables, pipes and nested scripts as any other text does.

use brush_parser::word::{
    self, BraceExpressionMember, BraceExpressionOrText, Parameter, ParameterExpr, SpecialParameter,
    TildeExpr, WordPiece, WordPieceWithSource,
};
use brush_parser::{ParserOptions, WordParseError};

use crate::guard::Judged;
use crate::limits;
use crate::shell::Shell;

// Unicode keeps these code points for a program's internal use.
/// Any text.
pub(crate) const UNKNOWN: char = '\u{FDD0}';
/// Text from the network.
pub(crate) const DOWNLOAD: char = '\u{FDD1}';
/// Process ids that were looked up by name.
pub(crate) const BY_NAME: char = '\u{FDD2}';
/// The name of a folder that `mktemp` has just made.
pub(crate) const SCRATCH: char = '\u{FDD3}';

/// Unknown text that was made from `sources`, and so keeps their origin.
pub(crate) fn derived_from<'a>(sources: impl IntoIterator<Item = &'a str>) -> String {
    let mut text = String::from(UNKNOWN);
    for source in sources {
        for origin in [DOWNLOAD, BY_NAME] {
            if source.contains(origin) && !text.contains(origin) {
                text.push(origin);
            }
        }
    }
    text
}

/// A reason as a person should see it: no markers, no control characters, and short.
pub(crate) fn readable(reason: &str) -> String {
    let shown = |c: char| {
        if (UNKNOWN..=SCRATCH).contains(&c) || c.is_control() {
            '…'
        } else {
            c
        }
    };
    reason.chars().map(shown).take(500).collect()
}

fn unparsable(error: WordParseError) -> String {
    format!("the command does not parse as bash ({error})")
}

/// The fields that a word is turning into.
#[derive(Default)]
struct Fields {
    done: Vec<String>,
    open: Option<String>,
    bytes: usize,
}

impl Fields {
    fn push(&mut self, text: &str) {
        self.bytes += text.len();
        self.open.get_or_insert_default().push_str(text);
    }

    fn push_each<'a>(&mut self, parts: impl Iterator<Item = &'a str>) {
        for (n, part) in parts.enumerate() {
            if n > 0 {
                self.done.extend(self.open.take());
            }
            if !part.is_empty() {
                self.push(part);
            }
        }
    }

    fn push_expansion(&mut self, text: &str, quoted: bool) {
        if quoted {
            self.push(text)
        } else {
            self.push_each(text.split([' ', '\t', '\n']))
        }
    }

    fn finish(mut self) -> Vec<String> {
        self.done.extend(self.open);
        self.done
    }
}

impl Shell<'_> {
    /// The arguments that a word becomes. Commands inside it are judged on the way.
    pub(crate) fn fields(&mut self, word: &str) -> Judged<Vec<String>> {
        let word = &self.bodies.set_aside(word);
        limits::check_word(word)?;
        let braces =
            match word.contains('{') && word.contains(',') && !limits::has_huge_number(word) {
                true => word::parse_brace_expansions(word, &ParserOptions::default())
                    .map_err(unparsable)?,
                false => None,
            };
        let Some(braces) = braces else {
            return self.expand(word, false);
        };
        let mut fields = Vec::new();
        for alternative in alternatives(&braces)? {
            fields.extend(self.expand(&alternative, false)?);
        }
        Ok(fields)
    }

    /// A word's value where the shell does not split it, as in an assignment.
    pub(crate) fn value(&mut self, word: &str) -> Judged<String> {
        let word = &self.bodies.set_aside(word);
        limits::check_word(word)?;
        Ok(self.expand(word, true)?.join(" "))
    }

    /// The text of a here-document whose delimiter is not quoted.
    pub(crate) fn document(&mut self, text: &str) -> Judged<String> {
        if !text.contains(['$', '`']) {
            return Ok(text.to_owned());
        }
        limits::check_word(text)?;
        let pieces = word::parse_heredoc(text, &ParserOptions::default()).map_err(unparsable)?;
        let mut fields = Fields::default();
        self.pieces(text, &pieces, true, &mut fields)?;
        Ok(fields.finish().join(" "))
    }

    fn expand(&mut self, word: &str, quoted: bool) -> Judged<Vec<String>> {
        self.spend(1)?;
        if !word.contains(['$', '`', '\\', '\'', '"', '~']) {
            return Ok(vec![word.to_owned()]);
        }
        let options = ParserOptions {
            tilde_expansion_at_word_start: !limits::has_huge_number(word),
            ..ParserOptions::default()
        };
        let pieces = word::parse(word, &options).map_err(unparsable)?;
        let mut fields = Fields::default();
        self.pieces(word, &pieces, quoted, &mut fields)?;
        self.spend(fields.done.len() + fields.bytes / 1024)?;
        Ok(fields.finish())
    }

    fn pieces(
        &mut self,
        word: &str,
        pieces: &[WordPieceWithSource],
        quoted: bool,
        fields: &mut Fields,
    ) -> Judged {
        for piece in pieces {
            match &piece.piece {
                WordPiece::Text(text) | WordPiece::SingleQuotedText(text) => fields.push(text),
                WordPiece::AnsiCQuotedText(text) => fields.push(&unescape(text)),
                WordPiece::EscapeSequence(text) => {
                    fields.push(text.strip_prefix('\\').unwrap_or(text))
                }
                WordPiece::DoubleQuotedSequence(inner)
                | WordPiece::GettextDoubleQuotedSequence(inner) => {
                    fields.push("");
                    self.pieces(word, inner, true, fields)?;
                }
                WordPiece::TildeExpansion(TildeExpr::Home) => fields.push(&self.variable("HOME")),
                WordPiece::TildeExpansion(TildeExpr::WorkingDir) => {
                    fields.push(&self.variable("PWD"))
                }
                WordPiece::TildeExpansion(_) => fields.push(&derived_from([])),
                WordPiece::ParameterExpansion(ParameterExpr::Parameter {
                    parameter: Parameter::Special(SpecialParameter::AllPositionalParameters { .. }),
                    ..
                }) => {
                    fields.push_each(self.state.positional.iter().skip(1).map(String::as_str));
                }
                WordPiece::ParameterExpansion(expression) => {
                    let source = word
                        .get(piece.start_index..piece.end_index)
                        .unwrap_or_default();
                    fields.push_expansion(&self.parameter(expression, source)?, quoted);
                }
                WordPiece::CommandSubstitution(script)
                | WordPiece::BackquotedCommandSubstitution(script) => {
                    let output = self.subshell(|shell| shell.script(script, ""))?;
                    fields.push_expansion(output.trim_end_matches('\n'), quoted);
                }
                WordPiece::ArithmeticExpression(expression) => {
                    self.nested(|shell| shell.document(&expression.value))?;
                    fields.push("1");
                }
            }
            limits::check_size(fields.bytes)?;
        }
        Ok(())
    }

    fn parameter(&mut self, expression: &ParameterExpr, source: &str) -> Judged<String> {
        // Whatever the operator, its operand may hold a command: `${x:-$(…)}`.
        let inner = self.nested(|shell| shell.document(source.get(2..).unwrap_or_default()))?;
        let (ParameterExpr::Parameter {
            parameter,
            indirect: false,
        }
        | ParameterExpr::UseDefaultValues {
            parameter,
            indirect: false,
            ..
        }
        | ParameterExpr::IndicateErrorIfNullOrUnset {
            parameter,
            indirect: false,
            ..
        }) = expression
        else {
            return Ok(derived_from([inner.as_str()]));
        };
        let value = match parameter {
            Parameter::Named(name) => self.variable(name),
            Parameter::Positional(n) => self
                .state
                .positional
                .get(*n as usize)
                .cloned()
                .unwrap_or_default(),
            Parameter::Special(SpecialParameter::ProcessId) => "2".to_owned(),
            _ => derived_from([]),
        };
        match expression {
            ParameterExpr::UseDefaultValues {
                default_value: Some(default),
                ..
            } if value.is_empty() => self.nested(|shell| shell.value(default)),
            _ => Ok(value),
        }
    }
}

/// Brace expansion. A sequence such as `{1..9}` is stood for by its first member.
fn alternatives(parts: &[BraceExpressionOrText]) -> Judged<Vec<String>> {
    let mut words = vec![String::new()];
    for part in parts {
        let mut endings = Vec::new();
        match part {
            BraceExpressionOrText::Text(text) => endings.push(text.clone()),
            BraceExpressionOrText::Expr(members) => {
                for member in members {
                    match member {
                        BraceExpressionMember::Child(parts) => endings.extend(alternatives(parts)?),
                        BraceExpressionMember::NumberSequence { start, .. } => {
                            endings.push(start.to_string())
                        }
                        BraceExpressionMember::CharSequence { start, .. } => {
                            endings.push(start.to_string())
                        }
                    }
                }
            }
        }
        let bytes = |texts: &[String]| texts.iter().map(|text| text.len() + 1).sum::<usize>();
        limits::check_size(bytes(&words) * endings.len() + bytes(&endings) * words.len())?;
        words = words
            .iter()
            .flat_map(|word| endings.iter().map(move |ending| format!("{word}{ending}")))
            .collect();
    }
    Ok(words)
}

/// The escapes that separate words and commands, as `$'…'` and `printf` read them.
pub(crate) fn unescape(text: &str) -> String {
    text.replace("\\n", "\n")
        .replace("\\t", "\t")
        .replace("\\0", "\n")
}
