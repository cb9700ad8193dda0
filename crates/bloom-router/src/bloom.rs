use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Error;

/// How much thought a task needs, on Bloom's scale: 1 remember, 2 understand, 3 apply, 4 analyse,
/// 5 evaluate, 6 create.
///
/// It reads `3` and `L3`, prints as `L3` and serialises as a number. The default is 3.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Bloom(u8);

impl Bloom {
    /// Every level, lowest first.
    pub const ALL: [Self; 6] = [Self(1), Self(2), Self(3), Self(4), Self(5), Self(6)];
    /// The highest level.
    pub const MAX: Self = Self(6);

    /// Checks a level.
    ///
    /// # Errors
    ///
    /// [`Error::BadLevel`] outside 1 to 6.
    pub fn new(level: u8) -> Result<Self, Error> {
        match level {
            1..=6 => Ok(Self(level)),
            _ => Err(Error::BadLevel(level.to_string())),
        }
    }

    /// The level as a number.
    pub fn get(self) -> u8 {
        self.0
    }

    /// Whether it is analysts' work (4 to 6) and not routine (1 to 3).
    pub fn is_analysis(self) -> bool {
        self.0 >= 4
    }

    /// The level's verb in Bloom's taxonomy.
    pub fn verb(self) -> &'static str {
        [
            "remember",
            "understand",
            "apply",
            "analyse",
            "evaluate",
            "create",
        ][usize::from(self.0 - 1)]
    }
}

impl Default for Bloom {
    fn default() -> Self {
        Self(3)
    }
}

impl From<Bloom> for u8 {
    fn from(bloom: Bloom) -> Self {
        bloom.0
    }
}

impl TryFrom<u8> for Bloom {
    type Error = Error;

    fn try_from(level: u8) -> Result<Self, Error> {
        Self::new(level)
    }
}

impl FromStr for Bloom {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let trimmed = text.trim();
        let level = trimmed
            .strip_prefix(['L', 'l'])
            .unwrap_or(trimmed)
            .parse()
            .ok();
        level
            .and_then(|level| Self::new(level).ok())
            .ok_or_else(|| Error::BadLevel(text.to_owned()))
    }
}

impl fmt::Display for Bloom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("L{}", self.0))
    }
}

impl<'de> Deserialize<'de> for Bloom {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse_scalar(deserializer, "a Bloom level: 1 to 6, or L1 to L6")
    }
}

impl JsonSchema for Bloom {
    fn schema_name() -> Cow<'static, str> {
        "Bloom".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "1 remember, 2 understand, 3 apply, 4 analyse, 5 evaluate, 6 create; also L1 to L6.",
            "type": ["integer", "string"],
            "minimum": 1,
            "maximum": 6,
            "pattern": "^[Ll]?[1-6]$",
        })
    }
}

/// One level or a range of them, written `L3` or `L1-L2`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Levels(Bloom, Bloom);

impl Levels {
    /// Whether the range includes a level.
    pub fn contains(self, bloom: Bloom) -> bool {
        (self.0..=self.1).contains(&bloom)
    }
}

impl FromStr for Levels {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (low, high) = text.split_once(['-', '–']).unwrap_or((text, text));
        match (low.parse(), high.parse()) {
            (Ok(low), Ok(high)) if low <= high => Ok(Self(low, high)),
            _ => Err(Error::BadRange(text.to_owned())),
        }
    }
}

impl fmt::Display for Levels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == self.1 {
            self.0.fmt(f)
        } else {
            f.pad(&format!("{}-{}", self.0, self.1))
        }
    }
}

impl Serialize for Levels {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Levels {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse_scalar(deserializer, "Bloom levels, such as L3 or L1-L2")
    }
}

/// Parses any scalar as its text, since YAML makes `3` a number and may make `off` a boolean.
pub(crate) fn parse_scalar<'de, D, T>(
    deserializer: D,
    expected: &'static str,
) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err: fmt::Display>,
{
    struct Scalar<T>(&'static str, std::marker::PhantomData<T>);

    impl<T: FromStr<Err: fmt::Display>> de::Visitor<'_> for Scalar<T> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str(self.0)
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
            text.parse().map_err(E::custom)
        }

        fn visit_bool<E: de::Error>(self, value: bool) -> Result<T, E> {
            self.visit_str(&value.to_string())
        }

        fn visit_u64<E: de::Error>(self, value: u64) -> Result<T, E> {
            self.visit_str(&value.to_string())
        }

        fn visit_i64<E: de::Error>(self, value: i64) -> Result<T, E> {
            self.visit_str(&value.to_string())
        }

        fn visit_f64<E: de::Error>(self, value: f64) -> Result<T, E> {
            self.visit_str(&value.to_string())
        }
    }

    deserializer.deserialize_any(Scalar(expected, std::marker::PhantomData))
}
