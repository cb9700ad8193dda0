//! Finding the name that somebody meant.

/// The one of `known` that `name` is likeliest a slip for, if any is near. Letter case is ignored.
///
/// ```
/// assert_eq!(shogun_store::closest("Codx", &["claude", "codex"]), Some("codex"));
/// assert_eq!(shogun_store::closest("vim", &["claude", "codex"]), None);
/// ```
pub fn closest<'a>(name: &str, known: &'a [impl AsRef<str>]) -> Option<&'a str> {
    // No real name is this long, and the distance is quadratic.
    let name: String = name
        .chars()
        .take(100)
        .flat_map(char::to_lowercase)
        .collect();
    let distance = |known: &str| strsim::damerau_levenshtein(&name, &known.to_lowercase());
    known
        .iter()
        .map(|known| (distance(known.as_ref()), known.as_ref()))
        .filter(|(distance, known)| *distance <= known.len().div_ceil(3))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, known)| known)
}
