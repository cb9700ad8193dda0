use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

/// No `l`, `o`, `0` or `1`, since a topic is sometimes typed from a screen.
const ALPHABET: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";

/// A topic's name. On an open server it is also the topic's only password.
#[derive(Clone, PartialEq, Eq)]
pub struct Topic(String);

impl Topic {
    /// `prefix`, a dash, and 160 random bits.
    ///
    /// # Errors
    /// If `prefix` cannot start a topic, or the system has no randomness.
    pub fn random(prefix: &str) -> Result<Self> {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).map_err(|error| Error::Random(error.to_string()))?;
        let tail: String = bytes
            .iter()
            .map(|byte| char::from(ALPHABET[usize::from(byte % 32)]))
            .collect();
        format!("{prefix}-{tail}").parse()
    }

    /// Whether a stranger might hit on it: under 20 characters, repetitive, or made of words.
    ///
    /// This is an estimate. Random text keeps switching between letters, digits and cases, or
    /// runs long without a dash; names, words and dates seldom do either.
    pub fn is_guessable(&self) -> bool {
        let text = self.0.as_bytes();
        let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
        let pairs = || {
            text.windows(2)
                .filter(|pair| pair.iter().all(u8::is_ascii_alphanumeric))
        };
        let switches = pairs()
            .filter(|pair| class(&pair[0]) != class(&pair[1]))
            .count();
        let steps = pairs()
            .filter(|pair| pair[0].abs_diff(pair[1]) <= 1)
            .count();
        let longest_piece = self.0.split(['-', '_']).map(str::len).max().unwrap_or(0);
        let distinct = text.iter().collect::<BTreeSet<_>>().len();
        let wordlike = switches < 6 && longest_piece < 24;
        text.len() < 20 || distinct < 10 || steps * 2 > text.len() || wordlike
    }

    /// The name itself. Keep it out of logs.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Topic {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_';
        if (1..=64).contains(&name.len()) && name.bytes().all(allowed) {
            Ok(Self(name.to_owned()))
        } else {
            Err(Error::Topic)
        }
    }
}

impl fmt::Debug for Topic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Topic(hidden)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_dates_and_patterns_are_guessable() {
        let guessable = |name: &str| name.parse::<Topic>().unwrap().is_guessable();
        for name in [
            "shogun",
            "x7Kq9",
            "my-shogun-notifications-2027",
            "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
            "abcdefghijklmnopqrstuvwxyz0123456789",
            "a1a1a1a1a1a1a1a1a1a1a1a1",
        ] {
            assert!(guessable(name), "{name}");
        }
        for name in [
            "f47ac10b-58cc-4372-a567-0e02b2c3d479",
            "team_9fK2mQ7xLp4ZvB8n",
        ] {
            assert!(!guessable(name), "{name}");
        }
        assert!((0..1000).all(|_| !Topic::random("shogun").unwrap().is_guessable()));
    }

    #[test]
    fn a_topic_cannot_change_the_request() {
        for name in ["", "a/b", "a,b", "a?x=1", "話題", &"a".repeat(65)] {
            assert!(name.parse::<Topic>().is_err(), "{name}");
        }
    }
}
