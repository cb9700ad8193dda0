//! Showing other people's text so that it stays text.

use std::borrow::Cow;

/// `text` with each control character but line ends and tabs made visible, so that it can't steer a terminal.
pub fn plain(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let picture = |c: char| {
        char::from_u32(0x2400 + u32::from(c))
            .filter(|_| c < ' ')
            .unwrap_or('\u{fffd}')
    };
    text.replace("\r\n", "\n")
        .chars()
        .map(|c| if is_unsafe(c) { picture(c) } else { c })
        .collect::<String>()
        .into()
}

/// The start of `text` as one plain line of at most `chars` characters.
pub fn one_line(text: &str, chars: usize) -> String {
    let mut spaced = text
        .split_whitespace()
        .flat_map(|word| std::iter::once(' ').chain(word.chars()))
        .skip(1);
    let mut line: String = spaced.by_ref().take(chars).collect();
    if spaced.next().is_some() {
        line.pop();
        line.push('…');
    }
    plain(&line).into_owned()
}

/// `line` as Markdown that shows those very characters.
pub fn markdown(line: &str) -> String {
    let mut escaped = String::with_capacity(line.len());
    for c in line.chars() {
        if "\\`*_[]<>|~&".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// The next step after `name` was not found among `known`.
pub fn suggest(name: &str, known: &[impl AsRef<str>]) -> String {
    let known: Vec<_> = known.iter().map(AsRef::as_ref).collect();
    match shogun_store::closest(name, &known) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("use one of {}", known.join(", ")),
    }
}

/// Mail as its reader sees it: a line that says whose it is, then its text.
pub fn mail(messages: &[shogun_mailbox::Message]) -> String {
    let shown = messages.iter().map(|message| {
        let repeat = if message.repeat {
            ", repeated: you may have dealt with it"
        } else {
            ""
        };
        format!(
            "── {} from {}{repeat} ──\n{}\n",
            one_line(&message.kind, 60),
            one_line(&message.from, 80),
            message.content
        )
    });
    shown.collect::<Vec<_>>().join("\n")
}

/// A suggestion for serde's "unknown field `a`, expected one of `b`, `c`", if one is near.
pub(crate) fn spelling(message: &str) -> Option<String> {
    let (_, rest) = message
        .split_once("unknown field ")
        .or_else(|| message.split_once("unknown variant "))?;
    let quoted: Vec<_> = rest.split('`').skip(1).step_by(2).collect();
    let (name, known) = quoted.split_first()?;
    Some(suggest(name, known)).filter(|hint| hint.ends_with('?'))
}
