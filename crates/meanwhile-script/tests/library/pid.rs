//! PIDLoop.

use crate::script::table;

#[test]
fn constructors() {
    table(
        "set p to pidloop(1, 2, 3, -4, 5, 6).",
        r#"
        p:kp, p:ki, p:kd, p:minoutput, p:maxoutput, p:epsilon, p:ignoreerror, p:setpoint => 1 2 3 -4 5 6 6 0
        pidloop():kp, pidloop(2):ki, pidloop():maxoutput => 1 0 1.79769313486232E+308
        p => PIDLoop(Kp:1, Ki:2, Kd:3, Min:-4, Max:5, Setpoint:0, Error:0, Output:0)
        pidloop(1, 2) !! 0, 1, 3, 5 or 6 arguments
        "#,
    );
}

#[test]
fn updates() {
    table(
        "set p to pidloop(2, 0.5, 0.25). set p:setpoint to 10. p:update(0, 0). p:update(1, 4).",
        r#"
        p:output, p:pterm, p:iterm, p:dterm, p:errorsum, p:changerate => 14 12 3 -1 6 4
        p:input, p:error, p:lastsampletime, p:update(1, 4) => 4 6 1 14
        p:reset(), p:errorsum, p:iterm, p:update(2, 9) => 0 0 0 1
        "#,
    );
}

#[test]
fn the_integral_does_not_wind_up_at_a_bound() {
    table(
        "set p to pidloop(1, 1, 0, -3, 3). p:update(0, 0).",
        r#"
        p:update(9, -2), p:iterm, p:update(99, -5), p:iterm, p:update(199, 1), p:iterm => 3 1 3 0 -3 -2
        "#,
    );
}

#[test]
fn an_error_below_epsilon_is_ignored() {
    table(
        "set p to pidloop(). set p:ignoreerror to 1. set p:kp to 2.",
        r#"
        p:update(0, 0.9), p:error, p:update(1, 1) => 0 0 -2
        "#,
    );
}

#[test]
fn the_integral_term_is_what_carries_over() {
    table(
        "set p to pidloop(0, 2, 1). set p:setpoint to 3. p:update(0, 0). p:update(2, 1).
        function with_ki { parameter ki. set p:ki to ki. return p:update(p:lastsampletime + 1, 1). }",
        r#"
        p:iterm, with_ki(10), p:errorsum => 8 28 2.8
        with_ki(0), p:errorsum, with_ki(1) => 0 0 2
        p:update(2, 9), p:update(1, 9), p:iterm, p:dterm, p:lastsampletime => 7.5 7.5 8 -0.5 1
        "#,
    );
}

#[test]
fn the_dead_band_has_no_derivative_and_is_left_from_the_setpoint() {
    table(
        "set p to pidloop(0, 0, 1, -99, 99, 1). set p:setpoint to 10. p:update(0, 0).",
        "p:update(1, 9.5), p:changerate, p:input, p:update(2, 13) => 0 0 10 -3",
    );
}
