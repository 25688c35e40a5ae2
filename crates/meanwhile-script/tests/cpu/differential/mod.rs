//! Random programs print the same on the CPU as in a plain walk of their trees.

mod generate;
mod tree;
mod walk;

use crate::rig::{Rig, each};

const SEEDS: u64 = 600;

#[test]
fn the_cpu_agrees_with_a_tree_walker() {
    let (mut lines, mut failures) = (0, 0);
    for seed in 0..SEEDS {
        let program = generate::program(seed);
        let Some(expected) = walk::run(&program) else { continue };
        // Unused locals push the program's own to the edge of the registers, and beyond.
        let padding =
            each([0, 0, 95, 100][seed as usize % 4], "", |n| format!("local u{n} is 0. "));
        // A small budget ends ticks in odd places, where a trigger cuts in.
        let mut rig = Rig::limited(|limits| limits.instructions_per_tick = 12 + seed as u32 % 40);
        rig.cpu.__collect_always(seed % 3 == 0);
        let source = format!("when \"\" + \"\" then {{ }} {padding}\n{}", tree::Block(&program));
        let outcome = rig.run(&source);
        let printed = outcome.split_inclusive('!').next().unwrap_or_default();
        assert_eq!(printed, expected.join("|"), "seed {seed}: {outcome}\n{source}");
        lines += expected.len();
        failures += u64::from(printed.ends_with('!'));
    }
    assert!(
        lines > 5 * SEEDS as usize && failures < SEEDS / 2,
        "{lines} lines, {failures} failures"
    );
}
