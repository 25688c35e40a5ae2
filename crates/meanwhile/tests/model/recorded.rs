//! What has begun in a history and not ended is what a dump shows.

use std::collections::{BTreeMap, BTreeSet};

use meanwhile::inspect::{Dump, Event, History, Reason};

pub(crate) fn assert_agree(history: History, dump: Dump) {
    assert_eq!(history.first, 0, "the history is whole");
    let (mut coroutines, mut waits) = (BTreeSet::new(), Vec::new());
    let mut scopes = BTreeMap::new();
    for record in history.records {
        match record.event {
            Event::Started { coroutine, .. } => assert!(coroutines.insert(coroutine)),
            Event::Ended { coroutine, scope, .. } => {
                assert_eq!(coroutines.remove(&coroutine), scope != Default::default());
            }
            Event::WaitBegan { coroutine, at, .. } => waits.push((coroutine, at)),
            Event::WaitEnded { coroutine, at, .. } => {
                let place = waits.iter().position(|it| *it == (coroutine, at));
                waits.remove(place.expect("a wait that ends has begun"));
            }
            Event::ScopeOpened { scope, .. } => _ = scopes.insert(scope, (false, 1.0)),
            Event::ScopeChanged { scope, to, .. } => {
                _ = scopes.insert(scope, (to.is_paused, to.scale))
            }
            Event::ScopeClosed { scope, .. } => _ = scopes.remove(&scope),
            _ => {}
        }
    }
    assert_eq!(coroutines, dump.coroutines().map(|it| it.handle).collect());

    // Arms that wait for a pass at one line count as one, and may not be seen until a pause ends.
    let (recorded, mut dumped) = (BTreeSet::from_iter(waits), BTreeSet::new());
    for scope in &dump.scopes {
        for coroutine in &scope.coroutines {
            for wait in &coroutine.waits {
                let key = (coroutine.handle, wait.at);
                match wait.reason {
                    Reason::Unpause => {}
                    Reason::Pass(_) if scope.is_paused && !recorded.contains(&key) => {}
                    _ => _ = dumped.insert(key),
                }
            }
        }
    }
    assert_eq!(recorded, dumped);

    for it in &dump.scopes {
        let recorded = scopes.remove(&it.scope).or(it.parent.is_none().then_some((false, 1.0)));
        assert_eq!(recorded, Some((it.settings.is_paused, it.settings.scale)));
    }
    assert_eq!(scopes, BTreeMap::new());
}
