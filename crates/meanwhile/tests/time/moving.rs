//! Moving a scope beneath another.

use crate::support::*;

fn beats() -> Cast {
    cast!(|co| "beats" => for _ in 0..3 {
        co.after(co.sleep(0.2), "beat").await;
    })
}

#[test]
fn a_moved_scope_keeps_its_time_and_takes_the_new_scale() {
    beats().check(|host| {
        host.start("beats");
        host.frames(1);
        let slow = host.scheduler.new_scope(host.root);
        host.scheduler.set_scale(slow, 0.5);
        host.scheduler.set_parent(host.scene, slow);
        host.expect(6, "3 beat@200, 7 beat@400");
        assert_eq!(host.scheduler.parent(host.scene), Some(slow));
        host.scheduler.close(&mut host.world, slow);
        assert!(host.scheduler.is_empty());
    });
}

#[test]
fn it_is_paused_beneath_a_pause_and_goes_on_when_it_leaves() {
    beats().check(|host| {
        let inner = host.inner_scope();
        host.start_in(inner, "beats");
        let paused = host.scheduler.new_scope(host.root);
        host.scheduler.set_paused(paused, true);
        host.scheduler.set_parent(host.scene, paused);
        host.expect(3, "");
        host.scheduler.set_parent(host.scene, host.root);
        host.scheduler.close(&mut host.world, paused);
        host.expect(2, "5 beat@200");
    });
}

#[test]
fn it_joins_a_skip_and_a_skip_ends_when_its_last_coroutine_leaves() {
    beats().check(|host| {
        let (inner, outer) = (host.inner_scope(), host.scheduler.new_scope(host.root));
        host.start_in(inner, "beats");
        host.start_in(outer, "beats");
        host.skip();
        host.scheduler.set_parent(outer, host.scene);
        host.scheduler.set_parent(inner, host.root);
        host.expect(1, "1 beat@200, 1 beat@400, 1 beat@600");
        host.scheduler.set_parent(inner, host.scene);
        host.skip();
        host.scheduler.set_parent(inner, host.root);
        assert!(!host.is_skipping());
        host.expect(1, "2 beat@200");
    });
}

#[test]
fn a_move_that_makes_no_sense_changes_nothing() {
    let mut host = beats().with_machine(|b| states(b, &["idle"])).host(Mode::Plain);
    let (root, scene, inner, closed) =
        (host.root, host.scene, host.inner_scope(), host.inner_scope());
    host.start_machine();
    let state = host.machine().state_scope().unwrap();
    host.scheduler.close(&mut host.world, closed);
    let before = host.scheduler.dump().to_string();
    let moves = [
        (scene, inner),
        (scene, scene),
        (root, scene),
        (inner, closed),
        (closed, root),
        (inner, state),
        (state, root),
    ];
    for (scope, parent) in moves {
        host.scheduler.set_parent(scope, parent);
        assert_eq!(host.scheduler.dump().to_string(), before);
    }
}
