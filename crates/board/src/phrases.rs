//! The boards' own words. The web app is built from the same files.

use std::collections::HashMap;

const LOCALES: [(&str, &str); 3] = [
    ("en", include_str!("../locales/en.json")),
    ("ja", include_str!("../locales/ja.json")),
    ("th", include_str!("../locales/th.json")),
];

pub struct Phrases(HashMap<&'static str, &'static str>);

impl Phrases {
    /// The phrases of `locale`, or the English ones.
    pub fn new(locale: &str) -> Self {
        let (_, source) = LOCALES
            .iter()
            .find(|(name, _)| *name == locale)
            .unwrap_or(&LOCALES[0]);
        Self(serde_json::from_str(source).expect("a test reads every locale"))
    }

    pub fn get(&self, key: &'static str) -> &'static str {
        self.0.get(key).unwrap_or(&key)
    }
}

#[test]
fn every_locale_has_every_phrase() {
    let keys = |locale| {
        Phrases::new(locale)
            .0
            .into_keys()
            .collect::<std::collections::BTreeSet<_>>()
    };
    for (locale, _) in LOCALES {
        assert_eq!(keys(locale), keys("en"), "{locale}");
    }
}
