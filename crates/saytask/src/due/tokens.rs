use jiff::civil::Weekday;
use unicode_normalization::UnicodeNormalization;

use self::Token::*;
use super::Doubt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token {
    /// A value, and how many digits it was written with.
    Number(i32, usize),
    /// `/` or `-`.
    Slash,
    Dot,
    Colon,
    /// Days from today.
    Near(i8),
    Named(Weekday),
    Month(i8),
    /// 0 for "this", 1 for "next".
    Ahead(i8),
    Span(Unit),
    End,
    /// After a number: it is a year, a month, or a day of the month.
    YearMark,
    MonthMark,
    DayMark,
    At,
    OClock,
    Half,
    Am,
    Pm,
    /// Thai counts the evening's hours from 18:00.
    Evening,
    Noon,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unit {
    Minute,
    Hour,
    Day,
    Week,
    Month,
    Year,
}

/// Spellings, between bars, and what each stands for. The longest match wins.
#[rustfmt::skip]
const WORDS: &[(&str, &[Token])] = &[
    (",|、|(|)|by|on|due|of|the|in|within|from now|later|until|before|までに|まで|の|に|中|後|以内|อีก|ภายใน|ใน|ก่อน|พ.ศ.|ค.ศ.|ตอน", &[]),
    ("/|-", &[Slash]), (".", &[Dot]), (":", &[Colon]),
    ("a|an|one|หนึ่ง", &[Number(1, 1)]), ("two|สอง", &[Number(2, 1)]), ("three|สาม", &[Number(3, 1)]),
    ("four|สี่", &[Number(4, 1)]), ("five|ห้า", &[Number(5, 1)]), ("six|หก", &[Number(6, 1)]),
    ("seven|เจ็ด", &[Number(7, 1)]), ("eight|แปด", &[Number(8, 1)]), ("nine|เก้า", &[Number(9, 1)]), ("ten|สิบ", &[Number(10, 2)]),
    ("yesterday|昨日|きのう|เมื่อวาน|เมื่อวานนี้", &[Near(-1)]),
    ("today|eod|end of day|今日|本日|きょう|วันนี้", &[Near(0)]),
    ("tonight|this evening|this afternoon|今夜|今晩|คืนนี้|เย็นนี้", &[Near(0), Pm]),
    ("tomorrow|tmr|tmrw|明日|あした|あす|พรุ่งนี้|วันพรุ่งนี้", &[Near(1)]),
    ("day after tomorrow|明後日|あさって|มะรืน|มะรืนนี้|วันมะรืน", &[Near(2)]),
    ("明々後日|しあさって", &[Near(3)]),
    ("monday|mon|月曜日|月曜|(月)|วันจันทร์|จันทร์", &[Named(Weekday::Monday)]),
    ("tuesday|tue|tues|火曜日|火曜|(火)|วันอังคาร|อังคาร", &[Named(Weekday::Tuesday)]),
    ("wednesday|wed|水曜日|水曜|(水)|วันพุธ|พุธ", &[Named(Weekday::Wednesday)]),
    ("thursday|thu|thur|thurs|木曜日|木曜|(木)|วันพฤหัสบดี|วันพฤหัส|พฤหัสบดี|พฤหัส", &[Named(Weekday::Thursday)]),
    ("friday|fri|金曜日|金曜|(金)|วันศุกร์|ศุกร์", &[Named(Weekday::Friday)]),
    ("saturday|sat|土曜日|土曜|(土)|วันเสาร์|เสาร์", &[Named(Weekday::Saturday)]),
    ("sunday|sun|日曜日|日曜|(日)|วันอาทิตย์", &[Named(Weekday::Sunday)]),
    ("january|jan|มกราคม|มกรา|ม.ค.", &[Month(1)]), ("february|feb|กุมภาพันธ์|กุมภา|ก.พ.", &[Month(2)]),
    ("march|mar|มีนาคม|มีนา|มี.ค.", &[Month(3)]), ("april|apr|เมษายน|เมษา|เม.ย.", &[Month(4)]),
    ("may|พฤษภาคม|พฤษภา|พ.ค.", &[Month(5)]), ("june|jun|มิถุนายน|มิถุนา|มิ.ย.", &[Month(6)]),
    ("july|jul|กรกฎาคม|กรกฎา|ก.ค.", &[Month(7)]), ("august|aug|สิงหาคม|สิงหา|ส.ค.", &[Month(8)]),
    ("september|sep|sept|กันยายน|กันยา|ก.ย.", &[Month(9)]), ("october|oct|ตุลาคม|ตุลา|ต.ค.", &[Month(10)]),
    ("november|nov|พฤศจิกายน|พฤศจิกา|พ.ย.", &[Month(11)]), ("december|dec|ธันวาคม|ธันวา|ธ.ค.", &[Month(12)]),
    ("this|coming|this coming|今度|นี้", &[Ahead(0)]), ("next|次|หน้า", &[Ahead(1)]),
    ("今週", &[Ahead(0), Span(Unit::Week)]), ("来週", &[Ahead(1), Span(Unit::Week)]), ("再来週", &[Ahead(2), Span(Unit::Week)]),
    ("今月", &[Ahead(0), Span(Unit::Month)]), ("来月", &[Ahead(1), Span(Unit::Month)]), ("再来月", &[Ahead(2), Span(Unit::Month)]),
    ("今年", &[Ahead(0), Span(Unit::Year)]), ("来年", &[Ahead(1), Span(Unit::Year)]),
    ("end|末|สิ้น", &[End]),
    ("weekend|週末|สุดสัปดาห์", &[End, Span(Unit::Week)]), ("年末|年内", &[End, Span(Unit::Year)]),
    ("minutes|minute|mins|min|分|นาที", &[Span(Unit::Minute)]),
    ("hours|hour|hrs|hr|時間|ชั่วโมง|ชม.", &[Span(Unit::Hour)]),
    ("days|day|d|日後|日以内|วัน", &[Span(Unit::Day)]),
    ("weeks|week|w|週間|週|สัปดาห์|อาทิตย์", &[Span(Unit::Week)]),
    ("months|month|ヶ月|か月|ヵ月|カ月|ケ月|เดือน", &[Span(Unit::Month)]),
    ("years|year|年後|ปี", &[Span(Unit::Year)]),
    ("年", &[YearMark]), ("月", &[MonthMark]), ("st|nd|rd|th|日|วันที่|ที่", &[DayMark]),
    ("at|@|เวลา", &[At]), ("o'clock|時|โมง|นาฬิกา|น.|น", &[OClock]), ("半|ครึ่ง", &[Half]),
    ("am|a.m.|morning|午前|午前中|朝|เช้า|ตี", &[Am]),
    ("pm|p.m.|afternoon|evening|night|午後|夕方|夜|บ่าย|เย็น", &[Pm]),
    ("บ่ายโมง", &[Pm, Number(1, 1), OClock]), ("ทุ่ม", &[Evening]), ("noon|midday|正午|เที่ยง", &[Noon]),
];

pub(super) fn read(text: &str) -> Result<Vec<Token>, Doubt> {
    let text: String = text.nfkc().flat_map(char::to_lowercase).collect();
    let mut rest = text.trim_end_matches('。').trim_start();
    let mut tokens = Vec::new();
    while !rest.is_empty() {
        let length = if let Some((number, length)) = number(rest) {
            tokens.push(number);
            length
        } else {
            let unknown = || {
                Doubt::Unreadable(format!(
                    "`{}` is not understood",
                    rest.split(' ').next().unwrap_or(rest)
                ))
            };
            let (spelling, meaning) = word(rest).ok_or_else(unknown)?;
            // A dot after a word only ends an abbreviation.
            if meaning != [Dot] || matches!(tokens.last(), Some(Number(..))) {
                tokens.extend(meaning);
            }
            spelling.len()
        };
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

fn word(text: &str) -> Option<(&'static str, &'static [Token])> {
    let letter = |c: char| c.is_ascii_alphabetic();
    WORDS
        .iter()
        .flat_map(|(spellings, meaning)| {
            spellings
                .split('|')
                .map(move |spelling| (spelling, *meaning))
        })
        .filter(|(spelling, _)| {
            text.strip_prefix(spelling)
                .is_some_and(|rest| !(spelling.ends_with(letter) && rest.starts_with(letter)))
        })
        .max_by_key(|(spelling, _)| spelling.len())
}

/// The number at the start, in Arabic, Thai or kanji numerals, and its length in bytes.
fn number(text: &str) -> Option<(Token, usize)> {
    let (mut value, mut digits, mut length) = (0_i32, 0, 0);
    let mut after_ten = false;
    for c in text.chars() {
        let kanji = || {
            "〇一二三四五六七八九"
                .chars()
                .position(|numeral| numeral == c)
                .map(|digit| digit as u32)
        };
        let thai = || ('๐'..='๙').contains(&c).then(|| c as u32 - '๐' as u32);
        value = match c.to_digit(10).or_else(thai).or_else(kanji) {
            Some(digit) if after_ten => value.saturating_add(digit as i32),
            Some(digit) => value.saturating_mul(10).saturating_add(digit as i32),
            None if c == '十' => value.max(1).saturating_mul(10),
            None => break,
        };
        after_ten = c == '十';
        digits += 1;
        length += c.len_utf8();
    }
    (digits > 0).then_some((Number(value, digits), length))
}
