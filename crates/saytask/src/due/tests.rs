use proptest::prelude::*;

use super::*;

/// A Wednesday.
fn now() -> ZonedDateTime {
    "2027-03-03T10:00+09:00[+09:00]".parse().unwrap()
}

#[track_caller]
fn check(expected: &str, spellings: &str) {
    for text in spellings.split('|') {
        let read =
            Due::read(text, &now()).map_or_else(|error| error.to_string(), |due| due.to_string());
        assert_eq!(read, expected, "{text}");
    }
}

#[track_caller]
fn refused(cause: &str, spellings: &str) {
    for text in spellings.split('|') {
        let error = Due::read(text, &now()).expect_err(text).to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn days_near_today() {
    check(
        "2027-03-03",
        "Today|tonight|wed|今日中|本日|วันนี้|end of the day",
    );
    check(
        "2027-03-04",
        " TOMORROW |by tomorrow morning|明日まで|あした|พรุ่งนี้|in a day",
    );
    check(
        "2027-03-05",
        "Friday|due fri.|this friday|the day after tomorrow|金曜日までに|今週の金曜|明後日|วันศุกร์|ศุกร์นี้|มะรืนนี้",
    );
    check(
        "2027-03-06",
        "in 3 days|three days from now|３日後|三日後|อีก 3 วัน|อีก๓วัน|อีกสามวัน",
    );
    check("2027-03-08", "monday|next monday|来週月曜|จันทร์หน้า");
    check("2027-03-10", "next wednesday|in 1 week|1週間後|อีก 1 อาทิตย์");
    check("2027-03-12", "friday next week|来週の金曜日|วันศุกร์สัปดาห์หน้า");
}

#[test]
fn a_period_means_its_last_day() {
    check(
        "2027-03-07",
        "this week|weekend|this weekend|end of the week|今週中|週末|今週末|สุดสัปดาห์นี้",
    );
    check("2027-03-14", "next week|来週|สัปดาห์หน้า|อาทิตย์หน้า");
    check(
        "2027-03-31",
        "end of month|end of March|月末|今月末|3月末|สิ้นเดือน|สิ้นเดือนนี้",
    );
    check("2027-04-30", "next month|来月末|เดือนหน้า");
}

#[test]
fn calendar_dates() {
    check(
        "2027-03-25",
        "2027-03-25|2027/3/25|2027.03.25|20270325|25/3|3/25|25.03.2027|03/25/2027|25-Mar-2027|the 25th",
    );
    check(
        "2027-03-25",
        "March 25|Mar. 25th, 2027|25 march|Thu, 25 Mar 2027|25th of March|March 25 evening",
    );
    check(
        "2027-03-25",
        "3月25日|２０２７年３月２５日（木）|三月二十五日|25日",
    );
    check(
        "2027-03-25",
        "25 มีนาคม 2570|๒๕ มี.ค. พ.ศ. ๒๕๗๐|25/3/2570|2570-03-25|วันที่ 25|วันพฤหัสบดีที่ 25 มีนาคม",
    );
    check("2027-04-02", "the 2nd|来月2日|2nd of next month");
    check("2027-04-04", "4/4");
    check("2028-02-29", "29 Feb");
}

#[test]
fn times_of_day() {
    check(
        "2027-03-04T15:00",
        "tomorrow 3pm|3 PM tomorrow|tomorrow at 15|tomorrow afternoon at 3|2027-03-04 15:00|2027-03-04T06:00:00Z",
    );
    check(
        "2027-03-04T15:00",
        "March 4 3pm|4 March 3pm|2027-03-04 3pm|2027-03-04 3:00 pm|明日15時|明日の午後3時|พรุ่งนี้บ่าย 3 โมง|พรุ่งนี้ 15.00 น.",
    );
    check("2027-03-04T09:30", "9:30|9.30am|9時半|午前9時30分|9 โมงครึ่ง");
    check("2027-03-03T20:00", "tonight at 8|今夜8時|2 ทุ่ม|คืนนี้สองทุ่ม");
    check(
        "2027-03-03T12:00",
        "noon|12pm|正午|เที่ยง|in 2 hours|120分後|อีก 2 ชั่วโมง",
    );
    check("2027-03-04T05:00", "05:00|5am|ตี 5");
}

#[test]
fn two_readings_are_both_named() {
    refused("2027-04-05 or 2027-05-04", "4/5|04/05/2027|4.5.2570");
    refused("2027-03-05 or 2027-03-12", "next friday|次の金曜|ศุกร์หน้า");
    refused("03:00 or 15:00", "tomorrow at 3|3:00|明日3時|3 โมง");
}

#[test]
fn nonsense_is_refused_with_its_cause() {
    refused(
        "no such day",
        "2027-02-30|31 April|13/13|25:00|in 99999999999 days",
    );
    refused("four digits", "25/3/27|25 มี.ค. 70");
    refused("2027-03-25 is a Thursday, not a Friday", "Friday 25 March");
    refused("`someday` is not understood", "someday");
    refused("no day", "| |evening");
    refused("needs one day", "March|March 2027");
}

proptest! {
    #[test]
    fn any_text_is_refused_or_reads_back(
        text in "\\PC{0,20}|([0-9]{1,4}|[ /.:-]|next |fri|mar|at |pm|am|week|end |in |days|hours|年|月|日|時|半|十|来週|โมง|ทุ่ม|หน้า|วันที่){1,7}"
    ) {
        if let Ok(due) = Due::read(&text, &now()) {
            prop_assert_eq!(due.to_string().parse::<Due>().unwrap(), due);
        }
    }

    #[test]
    fn a_date_is_the_same_in_every_spelling(days in 0..20_000) {
        let date = now().date() + jiff::Span::new().days(days);
        let buddhist = format!("{} {}", date.strftime("%-d %b"), date.year() + 543);
        for text in ["%F", "%A, %B %-d, %Y", "%d-%b-%Y", "%Y年%-m月%-d日", &buddhist] {
            prop_assert_eq!(Due::read(&date.strftime(text).to_string(), &now()).unwrap(), Due { date, time: None });
        }
    }
}
