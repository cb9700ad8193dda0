//! Bounds on the work that one command line can cause.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use brush_parser::Token;

use crate::guard::Judged;

const MAX_BYTES: usize = 2 << 20;
const MAX_SUBSTITUTIONS: usize = 10_000;
pub(crate) const MAX_WORDS: usize = 50_000;
pub(crate) const MAX_DEPTH: usize = 32;
const DEADLINE: Duration = Duration::from_secs(5);
/// Address space only: pages are touched as deep as the parser really goes.
const STACK_BYTES: usize = 256 << 20;

pub(crate) fn too_much(what: &str) -> String {
    format!("the command is too {what} to judge; split it up, or write long text to a file first")
}

/// Runs `judge` where the parser, which recurses and backtracks, can neither overflow the
/// caller's stack nor keep it waiting.
pub(crate) fn contained(judge: impl FnOnce() -> Judged + Send + 'static) -> Judged {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || sender.send(judge()))
        .map_err(|error| format!("the guard could not start: {error}"))?;
    receiver
        .recv_timeout(DEADLINE)
        .unwrap_or_else(|_| Err(too_much("intricate")))
}

pub(crate) fn check_size(bytes: usize) -> Judged {
    if bytes > MAX_BYTES {
        Err(too_much("long"))
    } else {
        Ok(())
    }
}

pub(crate) fn check_text(text: &str) -> Judged {
    check_size(text.len())?;
    let substitutions = text
        .as_bytes()
        .windows(2)
        .filter(|pair| matches!(pair, [b'$', b'(' | b'{' | b'[']));
    if substitutions.count() > MAX_SUBSTITUTIONS {
        Err(too_much("long"))
    } else {
        Ok(())
    }
}

pub(crate) fn check_tokens(tokens: &[Token]) -> Judged {
    if tokens.len() > MAX_WORDS {
        return Err(too_much("long"));
    }
    // A keyword is one only at the start of a command: `echo if` opens nothing.
    let mut at_start = true;
    check_depth(tokens.iter().map(|token| {
        let text = token.to_str();
        let keyword = at_start || matches!(token, Token::Operator(..));
        let step = match text {
            "(" | "{" | "if" | "while" | "until" | "for" | "case" if keyword => 1,
            ")" | "}" | "fi" | "done" | "esac" if keyword => -1,
            _ => 0,
        };
        at_start = matches!(token, Token::Operator(..))
            || step != 0
            || matches!(text, "then" | "else" | "do");
        step
    }))
}

fn check_depth(steps: impl Iterator<Item = isize>) -> Judged {
    let mut depth = 0_usize;
    for step in steps {
        depth = depth.saturating_add_signed(step);
        if depth > MAX_DEPTH {
            return Err(too_much("deeply nested"));
        }
    }
    Ok(())
}

/// Refuses substitutions within substitutions past the limit, before the word parser meets them.
pub(crate) fn check_word(word: &str) -> Judged {
    check_depth(word.as_bytes().windows(2).map(|pair| match pair {
        [b'$', b'(' | b'{'] => 1,
        [_, b')' | b'}'] => -1,
        _ => 0,
    }))
}

/// The parser panics on a number before `>` that overflows a file descriptor. No rule needs the digits.
pub(crate) fn shorten_numbers(tokens: &mut [Token]) {
    for token in tokens {
        if let Token::Word(word, _) = token
            && word.bytes().all(|byte| byte.is_ascii_digit())
        {
            word.truncate(9);
        }
    }
}

/// The word parser panics on such a number in `~N` and `{N..M}`.
pub(crate) fn has_huge_number(word: &str) -> bool {
    word.split(|c: char| !c.is_ascii_digit())
        .any(|digits| digits.len() > 18)
}
