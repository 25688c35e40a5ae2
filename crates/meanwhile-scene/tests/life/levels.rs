//! Loading and unloading.

use std::sync::mpsc::channel;

use meanwhile_scene::{Error, Loading, Prefab};

use crate::support::*;

#[test]
fn unloading_disables_all_then_destroys_all_and_spares_survivors() {
    let (mut stage, _) = Stage::running([probed("older")]);
    let music = probe("music").on("Awake", |cx| cx.set_survives_unload(true)).alone();
    let level = stage.0.with(|scene| scene.load([probed("a"), music.child(probed("beat"))]));
    stage.spawn(probed("b"));
    stage.frame();
    assert_eq!(stage.with(|scene| scene.unload(level)), "a.OnDisable b.OnDisable");
    assert_eq!(stage.frame(), "a.OnDestroy b.OnDestroy");
    assert_eq!(stage.with(|scene| scene.unload(level)), "");
    assert_eq!(stage.names(), ["older", "music", "beat"]);
    assert_eq!(stage.0.scene().current_level(), Default::default());
}

#[test]
fn an_object_that_becomes_a_root_stays_in_the_level_that_it_was_last_under() {
    let (mut stage, [bag]) = Stage::running([Prefab::new("bag").child(probed("gem"))]);
    let level = stage.0.with(|scene| scene.load([Prefab::new("chest")]));
    let (chest, gem) = (stage.id("chest"), stage.id("gem"));
    stage.on(bag, |cx| cx.set_parent(chest).unwrap());
    stage.on(gem, |cx| cx.set_parent(None).unwrap());
    assert_eq!(stage.with(|scene| scene.unload(level)), "gem.OnDisable");
}

/// Which frame a worker is seen to finish in is up to the thread, so those before must be silent.
fn run_until(stage: &mut Stage, is_done: impl Fn() -> bool) {
    while !is_done() {
        assert_eq!(stage.frame(), "");
        std::thread::yield_now();
    }
}

fn load(
    stage: &mut Stage,
    work: fn() -> &'static str,
    build: fn(&'static str) -> Prefab<Log>,
) -> Loading {
    stage
        .0
        .with(|scene| scene.load_in_background(move |_| work(), move |name, _| vec![build(name)]))
}

#[test]
fn a_coroutine_awaits_a_load_whose_progress_is_read_and_activation_held() {
    let (mut stage, (finish, wait)) = (Stage::new(), channel());
    let loading = stage.0.with(|scene| {
        let work = move |worker: &meanwhile::Worker| {
            worker.set_progress(0.5);
            wait.recv().unwrap()
        };
        let loading = scene.load_in_background(work, |name, _| vec![probed(name), probed("b")]);
        let awaited = loading.clone();
        scene.remote().start(async move |co| {
            let level = co.wait(awaited).await.unwrap();
            co.with(|scene| scene.game.push(format!("current={}", scene.current_level() == level)));
        });
        loading
    });
    loading.set_held(true);
    run_until(&mut stage, || loading.progress() == 0.5);
    assert!(!loading.is_ready());
    finish.send("a").unwrap();
    run_until(&mut stage, || loading.is_ready());
    assert_eq!((stage.frame().as_str(), loading.progress(), loading.outcome()), ("", 1.0, None));
    loading.set_held(false);
    assert_eq!(stage.frame(), "a.Awake a.OnEnable b.Awake b.OnEnable a.Start b.Start current=true");
}

#[test]
fn a_load_that_panics_fails_and_is_reported() {
    let mut stage = Stage::new();
    let loading = load(&mut stage, || panic!("no such file"), probed);
    run_until(&mut stage, || loading.outcome().is_some());
    assert!(loading.outcome().unwrap().unwrap_err().to_string().ends_with("no such file"));
    assert_eq!(stage.panics().len(), 1);

    let loading = load(&mut stage, || "a", |_| panic!("no such prefab"));
    run_until(&mut stage, || loading.outcome().is_some());
    assert_eq!(loading.outcome(), Some(Err(Error::LoadFailed("building it panicked".into()))));
    assert_eq!(stage.panics(), ["a panic in the building of a level: no such prefab"]);
}

#[test]
fn quitting_fails_the_loads_under_way_and_those_held_back() {
    let mut stage = Stage::new();
    let held = load(&mut stage, || "a", probed);
    held.set_held(true);
    run_until(&mut stage, || held.is_ready());
    let under_way = load(&mut stage, || "b", probed);
    assert_eq!(stage.quit(), "");
    for loading in [held, under_way, load(&mut stage, || "c", probed)] {
        assert_eq!(loading.outcome(), Some(Err(Error::LoadFailed("it was stopped".into()))));
    }
}

#[test]
fn a_load_shows_no_progress_in_the_frame_that_starts_it() {
    let (published, wait) = channel();
    let (started, loads) = channel();
    let loader = probe("a").once("Start", move |cx| {
        let work = move |worker: &meanwhile::Worker| {
            worker.set_progress(0.5);
            published.send(()).unwrap();
        };
        started.send(cx.scene.load_in_background(work, |(), _| Vec::new())).unwrap();
    });
    let mut stage = Stage::new();
    stage.spawn(loader.once("Update", move |_| wait.recv().unwrap()).alone());
    stage.frame();
    let loading = loads.recv().unwrap();
    assert_eq!((loading.progress(), loading.is_ready()), (0.0, false));
    stage.frame();
    assert!(loading.progress() >= 0.5);
}

#[test]
fn spawns_join_the_chosen_level_and_a_root_moves_between_levels() {
    let (mut stage, _) = Stage::running([]);
    let [town, menu] = [(); 2].map(|()| stage.0.with(|scene| scene.load([])));
    stage.with(|scene| scene.set_current_level(town).unwrap());
    stage.spawn(probed("well"));
    let (hero, _) = stage.spawn(probed("hero").child(probed("hat")));
    stage.on(hero, |cx| {
        cx.set_level(menu).unwrap();
        let mut hat = cx.child("hat").unwrap();
        assert_eq!(hat.level(), menu);
        assert!(hat.set_level(town).unwrap_err().to_string().contains("make it a root"));
    });
    assert_eq!(stage.with(|scene| scene.unload(town)), "well.OnDisable");
    stage.on(hero, |cx| {
        assert!(cx.set_level(town).is_err() && cx.scene.set_current_level(town).is_err());
        assert_eq!(cx.scene.current_level(), menu);
        cx.scene.set_current_level(Default::default()).unwrap();
    });
    stage.spawn(probed("music"));
    assert_eq!(stage.with(|scene| scene.unload(menu)), "hat.OnDisable hero.OnDisable");
}
