//! A walk over a document that builds nothing, to enforce limits and find repeated keys.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::ops::Range;

use serde::de::{self, DeserializeSeed, VariantAccess};

/// What a value weighs besides its text, roughly its size in memory.
const VALUE_WEIGHT: usize = 64;
const ALIAS_ALLOWANCE: usize = 1 << 20;

pub(super) struct Survey<'a> {
    text: &'a str,
    values_left: usize,
    bytes_left: usize,
    /// The entries whose key comes again later in the same mapping.
    superseded: Vec<Range<usize>>,
    has_merges: bool,
}

impl<'a> Survey<'a> {
    pub(super) fn of(text: &'a str) -> serde_yaml::Result<Self> {
        // Without aliases, a value takes at least a byte of text, and an escape grows by half.
        let mut survey = Self {
            text,
            values_left: text.len() + ALIAS_ALLOWANCE / VALUE_WEIGHT,
            bytes_left: text.len() + text.len() / 2 + ALIAS_ALLOWANCE,
            superseded: Vec::new(),
            has_merges: false,
        };
        (&mut survey).deserialize(serde_yaml::Deserializer::from_str(text))?;
        Ok(survey)
    }

    pub(super) fn has_merges(&self) -> bool {
        self.has_merges
    }

    /// Blanks out superseded entries, so that everything else keeps its line and column.
    pub(super) fn without_superseded_keys(&self) -> Cow<'a, str> {
        if self.superseded.is_empty() {
            return self.text.into();
        }
        let mut bytes = self.text.as_bytes().to_vec();
        for range in &self.superseded {
            let entry = bytes.get_mut(range.clone()).unwrap_or_default();
            entry
                .iter_mut()
                .filter(|byte| **byte != b'\n')
                .for_each(|byte| *byte = b' ');
        }
        String::from_utf8_lossy(&bytes).into_owned().into()
    }

    fn spend<E: de::Error>(&mut self, bytes: usize) -> Result<Option<&'a str>, E> {
        if self.values_left == 0 || self.bytes_left < bytes {
            return Err(E::custom("aliases repeat too much; write the values out"));
        }
        self.values_left -= 1;
        self.bytes_left -= bytes;
        Ok(None)
    }

    /// Where `key`, a slice of the text, starts, counting its opening quote.
    fn start_of(&self, key: &str) -> Option<usize> {
        let offset = key.as_ptr().addr().checked_sub(self.text.as_ptr().addr())?;
        Some(offset - usize::from(self.text.get(..offset)?.ends_with(['"', '\''])))
    }
}

impl<'a> DeserializeSeed<'a> for &mut Survey<'a> {
    /// The value's own slice of the text, if it is a string written without escapes.
    type Value = Option<&'a str>;

    fn deserialize<D: de::Deserializer<'a>>(self, value: D) -> Result<Self::Value, D::Error> {
        value.deserialize_any(self)
    }
}

macro_rules! visit_scalars {
    ($($method:ident($($kind:ty)?))*) => {$(
        fn $method<E: de::Error>(self $(, _: $kind)?) -> Result<Self::Value, E> {
            self.spend(0)
        }
    )*};
}

impl<'a> de::Visitor<'a> for &mut Survey<'a> {
    type Value = Option<&'a str>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("any value")
    }

    visit_scalars! {
        visit_unit() visit_none() visit_bool(bool) visit_f64(f64)
        visit_i64(i64) visit_u64(u64) visit_i128(i128) visit_u128(u128)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        self.spend(text.len())
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'a str) -> Result<Self::Value, E> {
        self.spend(text.len()).map(|_| Some(text))
    }

    fn visit_seq<A: de::SeqAccess<'a>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        while items.next_element_seed(&mut *self)?.is_some() {}
        self.spend(0)
    }

    fn visit_map<A: de::MapAccess<'a>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut starts = Vec::new();
        let mut latest = HashMap::new();
        while let Some(key) = entries.next_key_seed(&mut *self)? {
            let start = key.and_then(|key| self.start_of(key));
            starts.push(start);
            if let Some(key) = key
                && let Some(earlier) = latest.insert(key, starts.len() - 1)
                && let (Some(from), Some(to)) = (starts[earlier], starts[earlier + 1])
            {
                self.superseded.push(from..to);
            }
            self.has_merges |=
                key == Some("<<") && start.is_some_and(|at| self.text[at..].starts_with('<'));
            entries.next_value_seed(&mut *self)?;
        }
        self.spend(0)
    }

    fn visit_enum<A: de::EnumAccess<'a>>(self, tagged: A) -> Result<Self::Value, A::Error> {
        let (de::IgnoredAny, value) = tagged.variant()?;
        value.newtype_variant_seed(self).map(|_| None)
    }
}

/// False if the text surely has no alias: no `*name` whose `&name` is there too.
pub(super) fn may_have_aliases(text: &str) -> bool {
    let names_after = |sign| {
        let names = memchr::memchr_iter(sign, text.as_bytes()).map(|at| {
            let rest = &text[at + 1..];
            let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
            &rest[..rest.len() - rest.trim_start_matches(is_name).len()]
        });
        names.filter(|name| !name.is_empty())
    };
    let anchors: std::collections::HashSet<_> = names_after(b'&').collect();
    !anchors.is_empty() && names_after(b'*').any(|alias| anchors.contains(alias))
}

/// Refuses deep `[[[[…` early: the parser would take quadratic time before it counted the levels.
pub(super) fn check_brackets(text: &str) -> serde_yaml::Result<()> {
    if memchr::memchr2(b'[', b'{', text.as_bytes()).is_none() {
        return Ok(());
    }
    let (mut depth, mut suspicious) = (0_usize, 512);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => continue,
        }
        // The brackets may be inside strings, which only the parser can tell.
        if depth == suspicious {
            match Survey::of(&text[..at]) {
                Err(error) if error.to_string().starts_with("recursion limit") => {
                    return Err(error);
                }
                _ => suspicious *= 4,
            }
        }
    }
    Ok(())
}
