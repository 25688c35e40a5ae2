//! Behaviours found by a trait, and calls that wait for a running one.

use meanwhile_scene::{Behaviour, Error, ObjectId, Prefab, Traits};

use crate::support::*;

trait Damageable {
    fn hurt(&mut self, cx: &mut Cx, by: ObjectId);
}

/// Strikes back at whoever hurts it, while it has any health.
struct Knight(u32);
struct Shield;

impl Damageable for Knight {
    fn hurt(&mut self, cx: &mut Cx, by: ObjectId) {
        self.0 -= 1;
        let (me, line) = (cx.id(), format!("{}={}", cx.name(), self.0));
        if self.0 > 0 {
            cx.scene
                .object(by)
                .unwrap()
                .send_trait::<dyn Damageable>(move |it, cx| it.hurt(cx, me));
        }
        say(cx, line);
    }
}

impl Damageable for Shield {
    fn hurt(&mut self, cx: &mut Cx, _: ObjectId) {
        say(cx, "clang");
    }
}

impl Behaviour<Log> for Knight {
    fn list_traits(traits: &mut Traits<Self>) {
        traits.add::<dyn Damageable>(|it| it);
    }
}

impl Behaviour<Log> for Shield {
    fn list_traits(traits: &mut Traits<Self>) {
        traits.add::<dyn Send>(|it| it);
        traits.add::<dyn Damageable>(|it| it);
    }
}

#[test]
fn a_trait_finds_the_behaviours_that_list_it() {
    let (mut stage, [knight, rock, _]) = Stage::running([
        Prefab::new("a").with(Shield).with(Knight(1)).child(Prefab::new("arm")),
        probed("rock"),
        Prefab::new("hidden").inactive().with(Shield),
    ]);
    let arm = stage.id("arm");
    assert!(stage.0.scene().find_all_with_trait::<dyn Damageable>().eq([knight]));
    assert_eq!(
        stage.0.scene().look(arm).unwrap().find_trait_above::<dyn Damageable>(),
        Some(knight)
    );
    stage.on(rock, |cx| {
        assert!(!cx.send_trait::<dyn Damageable>(|_, _| unreachable!()));
        let error = cx.with_trait::<dyn Damageable, _>(|_, _| ()).unwrap_err();
        assert_eq!(error.to_string(), "`rock` has no `dyn Damageable`");
    });
    let first = stage.on(knight, |cx| {
        let nested = cx.with_trait::<dyn Damageable, _>(|it, cx| {
            it.hurt(cx, rock);
            cx.with_trait::<dyn Damageable, _>(|_, _| ())
        });
        assert!(matches!(nested, Ok(Err(Error::Running { .. }))));
    });
    assert_eq!(first, "clang");
    let all =
        stage.on(knight, |cx| _ = cx.send_trait::<dyn Damageable>(move |it, cx| it.hurt(cx, rock)));
    assert_eq!(all, "clang a=0");
    stage.on(knight, |cx| assert!(cx.remove::<Shield>() && !cx.has_trait::<dyn Send>()));
}

#[test]
fn a_call_to_a_running_behaviour_comes_when_it_returns() {
    let (mut stage, [a, b]) =
        Stage::running([Prefab::new("a").with(Knight(3)), Prefab::new("b").with(Knight(5))]);
    let duel = stage.on(a, |cx| assert!(cx.send::<Knight>(move |it, cx| it.hurt(cx, b))));
    assert_eq!(duel, "b=4 a=2 b=3 a=1 a=0");
}

#[test]
fn calls_sent_in_any_hook_come_in_order_straight_after_it() {
    for hook in ["Awake", "OnEnable", "Start", "Update", "OnDisable", "OnDestroy"] {
        let sender = probe("a").once(hook, |cx| {
            for text in ["first", "second"] {
                cx.send::<Probe>(move |_, cx| say(cx, text));
            }
            say(cx, "returned");
        });
        let mut stage = Stage::new();
        let trace = [stage.spawn(sender.alone()).1, stage.frame(), stage.quit()].join(" ");
        // Awake and its OnEnable are never parted.
        let between = if hook == "Awake" { "a.OnEnable " } else { "" };
        assert!(trace.contains(&format!("returned {between}first second")), "{hook}: {trace}");
    }
}

#[test]
fn a_panic_ends_one_call_and_an_endless_exchange_is_cut_short() {
    fn echo(_: &mut Shield, cx: &mut Cx) {
        cx.send(echo);
        cx.send(echo);
    }
    let (mut stage, [id]) = Stage::running([Prefab::new("a").with(Shield)]);
    let trace = stage.on(id, |cx| {
        cx.send::<Shield>(|_, cx| {
            cx.send::<Shield>(|_, _| panic!("cracked"));
            cx.send::<Shield>(|_, cx| say(cx, "after"));
        });
        cx.send(echo);
    });
    let reports = stage.panics();
    assert_eq!((&*trace, reports.len()), ("after", 2));
    assert!(reports[0].contains("cracked") && reports[1].contains("10000 more"));
    assert!(reports.iter().all(|it| it.contains(file!())));
}
