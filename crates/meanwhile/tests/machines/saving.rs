//! A machine cannot be saved halfway through a transition, however simple its states are.

use crate::support::*;

fn try_saving(world: &mut World, machine: &Machine) {
    world.say(if machine.save().is_ok() { "saved" } else { "refused" });
}

#[test]
fn a_save_is_refused_in_exit_and_enter_with_or_without_declared_transitions() {
    for declares in [false, true] {
        let mut host = Host::by_hand(&build(|b| {
            let first = quiet("a").on_stay(|_, _| Next::To("b")).on_exit(try_saving);
            states(b, [first, quiet("b").on_enter(try_saving)]);
            if declares {
                b.from("b").to("a").on("never sent");
            }
        }));
        host.after(1, "0 +a, 1 a, 1 -a, 1 refused, 1 +b, 1 refused");
        assert!(host.machine().save().is_ok());
    }
}
