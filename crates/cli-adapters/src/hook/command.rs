//! Whether a shell line does nothing but run allowed commands.
//!
//! This errs towards "no": it knows quotes, `;`, `&&`, `||`, `|`, `2>&1` and a quoted heredoc, and
//! takes anything else that a shell would act on for something more.

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Allowance {
    /// Every command in the line is allowed.
    Whole,
    /// It starts as an allowed command does, so a rule that matches a prefix would let it all run.
    OnlyItsStart,
    /// Neither.
    None,
}

pub(super) fn judge(line: &str, allowed: &[String]) -> Allowance {
    if allowed.is_empty() {
        return Allowance::None;
    }
    let prefixes: Vec<_> = allowed
        .iter()
        .filter_map(|prefix| shlex::split(prefix))
        .filter(|words| !words.is_empty())
        .collect();
    let is_allowed = |words: &Vec<String>| prefixes.iter().any(|prefix| words.starts_with(prefix));
    let scan = Scan::of(line);
    if scan.plain && !scan.commands.is_empty() && scan.commands.iter().all(is_allowed) {
        Allowance::Whole
    } else if allowed.iter().any(|prefix| {
        line.trim_start()
            .trim_start_matches("./")
            .starts_with(&format!("{} ", prefix.trim_start_matches("./")))
    }) {
        Allowance::OnlyItsStart
    } else {
        Allowance::None
    }
}

/// Whether a shell line does nothing but run commands that begin as one of `allowed` does.
pub fn is_allowed(line: &str, allowed: &[String]) -> bool {
    judge(line, allowed) == Allowance::Whole
}

/// The entries of an allow list that let a shell line run: one for each of its commands. `None` if
/// no list can, because the line also redirects or substitutes.
pub fn allow_entries(line: &str) -> Option<Vec<String>> {
    let join = |words: &Vec<String>| shlex::try_join(words.iter().map(String::as_str)).ok();
    let entries: Vec<_> = commands_in(line).iter().map(join).collect::<Option<_>>()?;
    is_allowed(line, &entries).then_some(entries)
}

/// The words of each command in a line.
pub(crate) fn commands_in(line: &str) -> Vec<Vec<String>> {
    Scan::of(line).commands
}

struct Scan {
    commands: Vec<Vec<String>>,
    /// Whether the commands are all that the line does.
    plain: bool,
}

impl Scan {
    fn of(line: &str) -> Self {
        let mut scan = Self {
            commands: Vec::new(),
            plain: true,
        };
        let mut command = String::new();
        let mut quote = None;
        let mut rest = line;
        while let Some(c) = rest.chars().next() {
            let here = rest;
            rest = &rest[c.len_utf8()..];
            match (quote, c) {
                (Some(open), _) if open == c => quote = None,
                (Some('\''), _) => {}
                (_, '\\') => {
                    let escaped = rest.chars().next().map_or(0, char::len_utf8);
                    command.push_str(&here[..1 + escaped]);
                    rest = &rest[escaped..];
                    continue;
                }
                (_, '`') => scan.plain = false,
                (_, '$') if rest.starts_with(['(', '{', '[', '\\']) => scan.plain = false,
                (Some(_), _) => {}
                (None, '$') if rest.starts_with('\'') => scan.plain = false,
                (None, '\'' | '"') => quote = Some(c),
                (None, ' ')
                    if rest.strip_prefix("2>&1").is_some_and(|after| {
                        after.is_empty() || after.starts_with([' ', ';', '\n'])
                    }) =>
                {
                    rest = &rest[4..];
                }
                (None, '<') if is_quoted_heredoc(here) => break,
                (None, ';' | '\n' | '|' | '&') => {
                    match rest.strip_prefix(c) {
                        Some(after) => rest = after,
                        None => scan.plain &= c != '&',
                    }
                    scan.push(&std::mem::take(&mut command));
                    continue;
                }
                (None, '<' | '>' | '(' | ')' | '#') => scan.plain = false,
                (None, _) => {}
            }
            command.push(c);
        }
        scan.push(&command);
        scan
    }

    fn push(&mut self, command: &str) {
        match shlex::split(command) {
            Some(words) if words.is_empty() => {}
            Some(words) => self.commands.push(words),
            None => self.plain = false,
        }
    }
}

/// Whether `text` is `<<'END'`, lines that a shell leaves alone, and `END` as its last line.
fn is_quoted_heredoc(text: &str) -> bool {
    let mut lines = text.trim_end().split('\n');
    let opening = lines
        .next()
        .and_then(|line| line.strip_prefix("<<"))
        .unwrap_or_default()
        .trim_matches(' ');
    let name = ['\'', '"']
        .into_iter()
        .find_map(|quote| opening.strip_prefix(quote)?.strip_suffix(quote));
    let name = name.filter(|name| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    });
    name.is_some_and(|name| lines.any(|line| line == name) && lines.next().is_none())
}
