//! Short, typed ids: `o1`, `t1`, `d1`, `i1`.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Error;

macro_rules! written_as_text {
    ($name:ident) => {
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?
                    .parse()
                    .map_err(serde::de::Error::custom)
            }
        }

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn inline_schema() -> bool {
                true
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                String::json_schema(generator)
            }
        }
    };
}

macro_rules! numbered_id {
    ($(#[$doc:meta])* $name:ident, $prefix:literal, $expected:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) u64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}{}", $prefix, self.0)
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                text.trim()
                    .strip_prefix([$prefix, $prefix.to_ascii_uppercase()])
                    .and_then(|number| number.parse().ok())
                    .map(Self)
                    .ok_or_else(|| Error::NotAnId { text: text.to_owned(), expected: $expected })
            }
        }

        written_as_text!($name);
    };
}

numbered_id!(
    /// Names an order, as `o1`.
    OrderId, 'o', "an order, such as o1"
);
numbered_id!(
    /// Names a task, as `t1`.
    TaskId, 't', "a task, such as t1"
);
numbered_id!(
    /// Names a decision, as `d1`.
    DecisionId, 'd', "a decision, such as d1"
);
numbered_id!(
    /// Names an intent, as `i1`.
    IntentId, 'i', "an intent, such as i1"
);

/// Names an order or a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Id {
    /// An order.
    Order(OrderId),
    /// A task.
    Task(TaskId),
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Order(id) => id.fmt(f),
            Self::Task(id) => id.fmt(f),
        }
    }
}

impl FromStr for Id {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text.parse()
            .map(Self::Task)
            .or_else(|_| text.parse().map(Self::Order))
            .map_err(|_| Error::NotAnId {
                text: text.to_owned(),
                expected: "an order or a task, such as o1 or t1",
            })
    }
}

written_as_text!(Id);

impl From<OrderId> for Id {
    fn from(id: OrderId) -> Self {
        Self::Order(id)
    }
}

impl From<TaskId> for Id {
    fn from(id: TaskId) -> Self {
        Self::Task(id)
    }
}
