//! Ranks notes by the rare terms that they share with a query.

use std::collections::HashSet;

use memchr::memmem;
use unicode_normalization::UnicodeNormalization;

use crate::Note;

/// Each term costs one pass over the notes.
const MOST_TERMS: usize = 200;
/// A note with less than this share of the best score is noise.
const CUT_OFF: f32 = 0.3;
const COMMON_WORDS: &str = "a about add after all an and any are as at be before but by can do does for from has have \
    how i if in into is it its make me must my no not of on one or our should so than that the their then there \
    this to use was we what when where which who why will with you your";

/// The notes that bear on `query`, best first, at most `limit`. Later notes win ties.
///
/// Case and character width do not matter, and an English word also finds its plural and its
/// `-ed` and `-ing` forms. Only the first 200 terms of a long query count.
pub fn search<'a>(notes: &'a [Note], query: &str, limit: usize) -> Vec<&'a Note> {
    let mut haystack = String::new();
    let mut ends = Vec::with_capacity(notes.len());
    for note in notes {
        haystack.push_str(&folded(&note.text));
        haystack.push('\n');
        ends.push(haystack.len());
    }
    let query = folded(query);
    let mut scores = vec![0.0_f32; notes.len()];
    for term in terms(&query) {
        let mut holders: Vec<usize> = memmem::find_iter(haystack.as_bytes(), term)
            .filter(|at| stands_alone(&haystack, *at, term))
            .map(|at| ends.partition_point(|end| *end <= at))
            .collect();
        holders.dedup();
        let rarity = (1.0 + notes.len() as f32 / holders.len() as f32).ln();
        holders
            .into_iter()
            .for_each(|index| scores[index] += rarity);
    }
    let best = scores.iter().copied().fold(0.0, f32::max);
    let mut found: Vec<usize> = (0..notes.len())
        .filter(|index| scores[*index] > best * CUT_OFF)
        .collect();
    found.sort_unstable_by(|a, b| scores[*b].total_cmp(&scores[*a]).then(b.cmp(a)));
    found
        .into_iter()
        .take(limit)
        .map(|index| &notes[index])
        .collect()
}

pub(crate) fn folded(text: &str) -> String {
    // Normalising would take most of a search's time, and ordinary Japanese and Thai need none.
    let is_plain = |c| matches!(c, '\0'..='\x7f' | 'ก'..='๛' | '、' | '。' | '「' | '」' | 'ぁ'..='ゖ' | 'ァ'..='ー' | '一'..='鿿');
    if text.chars().all(is_plain) {
        return text.to_ascii_lowercase();
    }
    // NFKC splits the vowel ำ in two, which the plain case leaves whole.
    text.nfkc()
        .collect::<String>()
        .to_lowercase()
        .replace("\u{e4d}\u{e32}", "ำ")
}

#[derive(Clone, Copy, PartialEq)]
enum Script {
    /// Written with spaces between words.
    Spaced,
    Han,
    Hiragana,
    Katakana,
    /// Thai and its neighbours, which have no spaces and spell a syllable with many characters.
    Thai,
    Gap,
}

fn script(c: char) -> Script {
    match c {
        '\u{3041}'..='\u{309f}' => Script::Hiragana,
        '\u{30a1}'..='\u{30fa}' | 'ー' => Script::Katakana,
        '々' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{20000}'..='\u{323af}' => {
            Script::Han
        }
        '\u{0e00}'..='\u{0eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' => Script::Thai,
        _ if c.is_alphanumeric() => Script::Spaced,
        _ => Script::Gap,
    }
}

/// Words where there are spaces, and overlapping runs of characters where there are none.
fn terms(query: &str) -> Vec<&str> {
    let (mut telling, mut common) = (Vec::new(), Vec::new());
    let mut rest = query;
    while let Some(kind) = rest.chars().next().map(script) {
        let (run, after) = rest.split_at(rest.find(|c| script(c) != kind).unwrap_or(rest.len()));
        rest = after;
        match kind {
            Script::Spaced if COMMON_WORDS.split(' ').any(|word| word == run) => common.push(run),
            Script::Spaced => telling.push(stem(run)),
            Script::Han => telling.extend(windows(run, 2)),
            Script::Katakana => telling.extend(windows(run, 3)),
            Script::Thai => telling.extend(windows(run, 4)),
            // Mostly particles and endings.
            Script::Hiragana => common.extend(windows(run, 3)),
            Script::Gap => common.extend(run.split_whitespace()),
        }
    }
    let mut known = HashSet::new();
    let terms = if telling.is_empty() { common } else { telling };
    terms
        .into_iter()
        .filter(|term| known.insert(*term))
        .take(MOST_TERMS)
        .collect()
}

fn windows(run: &str, width: usize) -> impl Iterator<Item = &str> {
    let starts = run.char_indices().map(|(at, _)| at);
    starts
        .clone()
        .zip(starts.skip(width).chain([run.len()]))
        .map(|(start, end)| &run[start..end])
}

fn stem(word: &str) -> &str {
    ["ing", "ies", "ed", "es", "s", "e", "y"]
        .into_iter()
        .find_map(|ending| {
            word.strip_suffix(ending)
                .filter(|stem| stem.len() >= 3 && !word.ends_with("ss"))
        })
        .unwrap_or(word)
}

/// A spaced term must start a word. A short one, or a number, must also be that word's stem.
fn stands_alone(haystack: &str, at: usize, term: &str) -> bool {
    let spaced = |c| script(c) == Script::Spaced;
    if !term.starts_with(spaced) {
        return true;
    }
    let word = || {
        haystack[at..]
            .split(|c| !spaced(c))
            .next()
            .unwrap_or_default()
    };
    let open_ended = term.len() > 3 && !term.ends_with(|c: char| c.is_ascii_digit());
    !haystack[..at].ends_with(spaced) && (open_ended || stem(word()) == term)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Kind;

    const NOTES: [&str; 8] = [
        "Run the migrations before the tests",
        "The catalog API is slow on Mondays",
        "Deploy with the blue script",
        "決済のテストは直列で実行する",
        "東京のサーバーはＡＷＳにある",
        "ต้องสำรองฐานข้อมูลก่อนอัปเดต",
        "ลูกค้าชอบรายงานสั้น",
        "Ticket 12345 is about caches",
    ];

    fn notes(texts: &[&str]) -> Vec<Note> {
        texts
            .iter()
            .map(|text| Note {
                kind: Kind::Note,
                text: (*text).to_owned(),
            })
            .collect()
    }

    #[track_caller]
    fn check(query: &str, expected: &[usize]) {
        let notes = notes(&NOTES);
        let found: Vec<&str> = search(&notes, query, 5)
            .iter()
            .map(|note| &*note.text)
            .collect();
        assert_eq!(
            found,
            expected
                .iter()
                .map(|index| NOTES[*index])
                .collect::<Vec<_>>()
        );
    }

    #[test]
    fn finds_english_words_in_their_other_forms() {
        check("MIGRATION", &[0]);
        check("how do we do the testing", &[0]);
        check("deploying", &[2]);
        check("cache", &[7]);
        check("cat", &[]);
        check("log", &[]);
        check("1234", &[]);
        check("deploy the slow api", &[1, 2]);
    }

    #[test]
    fn finds_japanese_and_thai_without_spaces() {
        check("決済画面のテストを直して", &[3]);
        check("ｻｰﾊﾞｰ", &[4]);
        check("aws", &[4]);
        check("京", &[4]);
        check("大阪の天気", &[]);
        check("ฐานข้อมูล", &[5]);
        check("ช่วยเขียนรายงานให้ลูกค้า", &[6]);
        check("สำรอง", &[5]);
        check("สำรอง！", &[5]);
        check("แมว", &[]);
    }

    proptest::proptest! {
        #[test]
        fn a_note_is_found_by_its_own_text(text in "\\PC{0,30}[a-z日ก]") {
            let notes = notes(&[&text]);
            assert_eq!(search(&notes, &text, 1).len(), 1);
        }
    }
}
