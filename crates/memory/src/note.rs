use serde::{Deserialize, Serialize};

/// One thing remembered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// What it is for.
    pub kind: Kind,
    /// Its text, without the list marker.
    pub text: String,
}

impl Note {
    /// A short name that follows from the text, so the file need not hold it.
    pub fn id(&self) -> String {
        format!(
            "m{:010x}",
            xxhash_rust::xxh3::xxh3_64(self.text.as_bytes()) >> 24
        )
    }
}

/// What a note is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// How the person wants things done.
    Preference,
    /// What some work taught.
    Lesson,
    /// Anything else.
    Note,
}

impl Kind {
    pub(crate) const ALL: [Self; 3] = [Self::Preference, Self::Lesson, Self::Note];

    /// The heading that a new section of this kind gets.
    pub(crate) fn heading(self) -> &'static str {
        match self {
            Self::Preference => "Preferences",
            Self::Lesson => "Lessons",
            Self::Note => "Notes",
        }
    }

    /// The kind that a heading, a title or a type's name speaks of, if any.
    pub(crate) fn named_in(heading: &str) -> Option<Self> {
        let heading = crate::search::folded(heading);
        Self::ALL
            .into_iter()
            .find(|kind| kind.words().iter().any(|word| heading.contains(word)))
    }

    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Preference => &["preference", "好み", "方針", "ความชอบ"],
            Self::Lesson => &["lesson", "教訓", "学び", "บทเรียน"],
            Self::Note => &["notes", "บันทึก"],
        }
    }
}
