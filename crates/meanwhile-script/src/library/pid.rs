//! PIDLoop.

use super::accessor::accessor;
use super::{NOTHING, Native, Object, STRUCTURE, Suffix, Type, arguments};
use crate::cpu::{Context, Outcome, fault};
use crate::memory::{Pid, Value};

/// As the time of the last sample, it makes the next one the first.
const NEVER: f64 = f64::MAX;

impl Pid {
    pub(super) fn new([kp, ki, kd, min_output, max_output, epsilon]: [f64; 6]) -> Self {
        Self {
            kp,
            ki,
            kd,
            min_output,
            max_output,
            epsilon,
            last_sample_time: NEVER,
            ..Self::default()
        }
    }

    fn update(&mut self, time: f64, measured: f64) -> f64 {
        let is_close_enough = (self.setpoint - measured).abs() < self.epsilon;
        let (before, input) =
            if is_close_enough { (self.setpoint, self.setpoint) } else { (self.input, measured) };
        self.error = self.setpoint - input;
        self.p_term = self.error * self.kp;

        // Otherwise the other two terms stay as they were.
        let has_time_passed = self.last_sample_time < time;
        if has_time_passed {
            let elapsed = time - self.last_sample_time;
            self.change_rate = (input - before) / elapsed;
            self.i_term =
                if self.ki == 0.0 { 0.0 } else { self.i_term + self.error * elapsed * self.ki };
            self.d_term = -self.change_rate * self.kd;
        }

        // At a bound, the integral keeps only what is needed to stay there. Which zero `max` and `min`
        // pick varies by platform, and adding zero makes them one.
        let unbounded = self.p_term + self.i_term + self.d_term;
        let others = self.p_term + self.d_term;
        let (output, i_term) = match unbounded {
            _ if unbounded > self.max_output => {
                (self.max_output, (self.max_output - others).max(0.0) + 0.0)
            }
            _ if unbounded < self.min_output => {
                (self.min_output, (self.min_output - others).min(0.0) + 0.0)
            }
            _ => (unbounded, self.i_term),
        };
        if has_time_passed && self.ki != 0.0 {
            self.i_term = i_term;
        }
        self.error_sum = if self.ki == 0.0 { 0.0 } else { self.i_term / self.ki };
        (self.last_sample_time, self.input, self.output) = (time, input, output);
        self.unify_nans();
        output
    }

    /// An overflow can leave a NaN, whose bits vary by processor and would reach a save.
    fn unify_nans(&mut self) {
        let Self { output, error_sum, p_term, i_term, d_term, change_rate, .. } = self;
        for number in [output, error_sum, p_term, i_term, d_term, change_rate] {
            if number.is_nan() {
                *number = f64::NAN;
            }
        }
    }
}

accessor!(pid, "a PIDLoop", Pid => Pid);

pub(super) static FUNCTIONS: &[(&str, Native)] = &[("pidloop", new)];

fn new(cx: &mut Context<'_>, given: &[Value]) -> Outcome {
    if !matches!(given.len(), 0 | 1 | 3 | 5 | 6) {
        return Err(fault(format!(
            "`pidloop` takes 0, 1, 3, 5 or 6 arguments, but was given {}",
            given.len()
        )));
    }
    let mut settings = [1.0, 0.0, 0.0, f64::MIN, f64::MAX, 0.0];
    for (setting, &value) in settings.iter_mut().zip(given) {
        *setting = arguments::number(cx, value)?;
    }
    Ok(cx.heap.object(Object::Pid(Box::new(Pid::new(settings)))))
}

macro_rules! getter {
    ($field:ident) => {
        |cx, this| {
            let number = pid(cx, this)?.$field;
            cx.number(number)
        }
    };
}

macro_rules! setting {
    ($names:literal, $field:ident) => {
        Suffix::property($names, getter!($field), |cx, this, value| {
            pid(cx, this)?.$field = arguments::number(cx, value)?;
            Ok(())
        })
    };
}

pub(super) static PID_LOOP: Type = Type {
    name: "PIDLoop",
    parent: Some(&STRUCTURE),
    suffixes: &[
        setting!("kp", kp),
        setting!("ki", ki),
        setting!("kd", kd),
        setting!("setpoint", setpoint),
        setting!("minoutput", min_output),
        setting!("maxoutput", max_output),
        setting!("epsilon/ignoreerror", epsilon),
        Suffix::get("input", getter!(input)),
        Suffix::get("error", getter!(error)),
        Suffix::get("output", getter!(output)),
        Suffix::get("errorsum", getter!(error_sum)),
        Suffix::get("pterm", getter!(p_term)),
        Suffix::get("iterm", getter!(i_term)),
        Suffix::get("dterm", getter!(d_term)),
        Suffix::get("changerate", getter!(change_rate)),
        Suffix::get("lastsampletime", getter!(last_sample_time)),
        Suffix::method("update", 2, 2, |cx, this, given| {
            let [time, input] = arguments::numbers(cx, "update", given)?;
            let output = pid(cx, this)?.update(time, input);
            cx.number(output)
        }),
        Suffix::method("reset", 0, 0, |cx, this, _| {
            let pid = pid(cx, this)?;
            (pid.error_sum, pid.i_term, pid.last_sample_time) = (0.0, 0.0, NEVER);
            Ok(NOTHING)
        }),
    ],
};
