//! RANDOM and RANDOMSEED. Every CPU starts from one seed, so that a run can be repeated.

use std::collections::BTreeMap;

use crate::cpu::{Context, Outcome, fault};
use crate::library::text::case;
use crate::library::{NOTHING, Native, arguments, print};
use crate::memory::{Generator, Random, Value, size};

/// Named sequences are never collected, so they are held to one part in this many of the memory limit.
const MEMORY_SHARE: usize = 16;
const MODULUS: i32 = i32::MAX;
const LAGS: usize = 55;
const SEQUENCE_BYTES: usize = size::nominal::<(String, Generator, [i32; LAGS])>(280);

fn difference(a: i32, b: i32) -> i32 {
    let difference = a.wrapping_sub(b);
    if difference < 0 { difference.wrapping_add(MODULUS) } else { difference }
}

impl Generator {
    fn new(seed: i32) -> Self {
        let mut ring = vec![0; LAGS];
        let (mut earlier, mut later) = (161_803_398 - seed.saturating_abs(), 1);
        ring[LAGS - 1] = earlier;
        for step in 1..LAGS {
            ring[21 * step % LAGS - 1] = later;
            (earlier, later) = (later, difference(earlier, later));
        }
        for place in (0..LAGS).cycle().take(4 * LAGS) {
            ring[place] = difference(ring[place], ring[(place + 31) % LAGS]);
        }
        Self { ring, next: 0 }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn is_sound(&self) -> bool {
        self.ring.len() == LAGS && self.next < LAGS
    }

    fn next(&mut self) -> i32 {
        let place = self.next;
        self.next = (place + 1) % LAGS;
        self.ring[place] =
            difference(self.ring[place], self.ring[(place + 21) % LAGS]).min(MODULUS - 1);
        self.ring[place]
    }
}

pub(in crate::library) static FUNCTIONS: &[(&str, Native)] =
    &[("random", random), ("randomseed", seed)];

fn state<'a>(cx: &'a mut Context<'_>) -> &'a mut Random {
    let fresh =
        || Box::new(Random { unnamed: Generator::new(0), named: BTreeMap::new(), bytes: 0 });
    cx.system.library.random.get_or_insert_with(fresh)
}

/// The sequence with this key. A new one is seeded by how many came before it.
fn named<'a>(cx: &'a mut Context<'_>, key: Value) -> Outcome<&'a mut Generator> {
    let key = case::folded(&print::to_text(cx, key)?);
    let limit = cx.system.limits.memory / MEMORY_SHARE;
    if !state(cx).named.contains_key(&key) {
        cx.charge_items(4 * LAGS);
        let bytes = state(cx).bytes + key.len() + SEQUENCE_BYTES;
        if bytes > limit {
            return Err(fault(format!(
                "too many named random sequences: they may take {limit} bytes"
            )));
        }
        state(cx).bytes = bytes;
    }
    let named = &mut state(cx).named;
    // Evenly spaced seeds would begin with evenly spaced numbers.
    let seed = (named.len() as u32 + 1).wrapping_mul(0x9e37_79b9).rotate_left(13);
    Ok(named.entry(key).or_insert_with(|| Generator::new(seed as i32)))
}

fn random(cx: &mut Context<'_>, given: &[Value]) -> Outcome {
    arguments::count("random", given, 0, 1)?;
    let generator = match given.first() {
        Some(&key) => named(cx, key)?,
        None => &mut state(cx).unnamed,
    };
    Ok(Value::Number(f64::from(generator.next()) * (1.0 / f64::from(MODULUS))))
}

fn seed(cx: &mut Context<'_>, given: &[Value]) -> Outcome {
    arguments::count("randomseed", given, 2, 2)?;
    let seed = arguments::integer(cx, given[1])?;
    let seed = i32::try_from(seed)
        .map_err(|_| fault(format!("a seed must fit in 32 bits, and {seed} does not")))?;
    cx.charge_items(4 * LAGS);
    *named(cx, given[0])? = Generator::new(seed);
    Ok(NOTHING)
}
