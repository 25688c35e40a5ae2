//! TimeStamp and TimeSpan.

use crate::script::table;

#[test]
fn time_is_the_clock_of_the_cpu() {
    table(
        "wait 1.",
        r#"
        time:seconds, time():seconds, timestamp(), sessiontime, time:typename => 1 1 TIMESTAMP(1) 1 TimeStamp
        "#,
    );
}

#[test]
fn a_stamp_counts_years_and_days_from_one() {
    table(
        "set t to timestamp(2, 3, 4, 5, 6.5).",
        r#"
        t:year, t:day, t:hour, t:minute, t:second, t:seconds => 2 3 4 5 6 9259506.5
        t:clock, t:calendar, time(0):full, timestamp(1, 1):seconds => 04:05:06 Year 2 Day 3 Year 1 Day 1 00:00:00 0
        "#,
    );
}

#[test]
fn a_span_counts_from_zero() {
    table(
        "set t to timespan(1, 213, 0, 0, 0).",
        r#"
        t:years, t:days, t:hours, t:minutes, t:seconds => 1.5 639 3834 230040 13802400
        t:year, t:day, t:hour, t:minute, t:second, timespan(3725):full, timespan() => 1 213 0 0 0 0y0d1h2m5s TIMESPAN(0)
        t:clock !! TimeSpan has no suffix `clock`
        "#,
    );
}

#[test]
fn operators() {
    table(
        "set t to time(100). set s to timespan(10).",
        r#"
        t + s, t - s, t + 1, 1 + t, t - time(1) => TIMESTAMP(110) TIMESTAMP(90) TIMESTAMP(101) TIMESTAMP(101) TIMESPAN(99)
        s + s, s - 1, 2 * s, s / 2, -s => TIMESPAN(20) TIMESPAN(9) TIMESPAN(20) TIMESPAN(5) TIMESPAN(-10)
        t = 100, t = time(100), t > time(99), s <= 10, 11 < s => True True True True False
        t + t !! cannot add a TimeStamp and a TimeStamp
        t * 2 !! cannot multiply
        2 / s !! cannot divide
        t = s !! cannot compare a TimeStamp with a TimeSpan
        t < s !! cannot order
        "#,
    );
}

#[test]
fn setting_a_part_leaves_the_others() {
    for (change, expected) in [
        ("set t:year to 1. set t:day to 9.", "Year 1 Day 9 04:05:06 1y2d3h4m5s"),
        (
            "set t:hour to 0. set t:minute to 61. set t:second to 0.",
            "Year 2 Day 3 01:01:00 1y2d3h4m5s",
        ),
        (
            "set t:seconds to 61. set s:year to 0. set s:day to 7.",
            "Year 1 Day 1 00:01:01 0y7d3h4m5s",
        ),
        ("set s:hours to 1.5.", "Year 2 Day 3 04:05:06 0y0d1h30m0s"),
    ] {
        let setup = "set t to timestamp(2, 3, 4, 5, 6). set s to timespan(1, 2, 3, 4, 5).";
        table(&format!("{setup} {change}"), &format!("t:full, s:full => {expected}"));
    }
    table("set s to timespan(1). set s:years to 1e308.", "s !! infinite");
}
