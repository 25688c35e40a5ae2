//! The page's buttons.

use meanwhile::Scheduler;
use serde_json::json;

use crate::client::Game;

#[test]
fn a_pause_holds_frames_a_step_runs_one_and_a_resume_runs_all() {
    let mut game = Game::new();
    assert_eq!(game.command(r#"{"do":"pause"}"#).status, 204);
    let paused_at = game.frame_number();
    (0..5).for_each(|_| game.frame());
    assert!(game.inspector.is_holding());
    assert_eq!(game.frame_number(), paused_at);

    assert_eq!(game.command(r#"{"do":"step"}"#).status, 204);
    (0..5).for_each(|_| game.frame());
    assert_eq!(game.frame_number(), paused_at + 1);

    assert_eq!(game.command(r#"{"do":"resume"}"#).status, 204);
    let resumed_at = game.frame_number();
    (0..5).for_each(|_| game.frame());
    assert!(!game.inspector.is_holding());
    assert_eq!(game.frame_number(), resumed_at + 5);
}

#[test]
fn a_scope_is_scaled_and_a_coroutine_is_stopped_with_its_cleanup() {
    let mut game = Game::paused();
    let scope = game.scheduler.new_scope(game.scheduler.root());
    let coroutine = game.scheduler.start_in(scope, &mut game.world, async |co| {
        let _tidy = co.defer(|world| *world = 7);
        co.sleep(9.0).await;
    });
    assert_eq!(game.command(json!({"do": "scale", "scope": scope, "scale": 0.25})).status, 204);
    assert_eq!(game.scheduler.scale(scope), Some(0.25));

    let stop = json!({"do": "stop", "coroutine": coroutine});
    assert_eq!(game.command(&stop).status, 204);
    assert_eq!((game.scheduler.is_running(coroutine), game.world), (false, 7));
    game.command(&stop).is_refusal(409, "not running");
}

#[test]
fn bad_commands_are_named_and_change_nothing() {
    let mut game = Game::new();
    let root = json!(game.scheduler.root());
    let scale = |scale| format!(r#"{{"do":"scale","scope":{root},"scale":{scale}}}"#);
    for (body, status, cause) in [
        (scale("-1"), 400, "from 0 to 1000"),
        (scale("1e308"), 400, "from 0 to 1000"),
        (scale("1e999"), 400, "out of range"),
        (scale("null"), 400, "null"),
        (scale("NaN"), 400, "not understood"),
        (r#"{"do":"scale","scope":[4000000000,9],"scale":2}"#.into(), 409, "not open"),
        (r#"{"do":"stop","coroutine":[0,0]}"#.into(), 409, "not running"),
        (r#"{"do":"stop","coroutine":[4000000000,9]}"#.into(), 409, "not running"),
        (r#"{"do":"stop","coroutine":[1,1]}"#.into(), 400, "not an id"),
        (r#"{"do":"stop"}"#.into(), 400, "coroutine"),
        (r#"{"do":"rewind","frame":3}"#.into(), 409, "no saves"),
        (r#"{"do":"dance"}"#.into(), 400, "dance"),
        (String::new(), 400, "not understood"),
    ] {
        game.command(body).is_refusal(status, cause);
    }
    assert_eq!(game.scheduler.scale(game.scheduler.root()), Some(1.0));
    assert!(!game.inspector.is_holding() && game.scheduler.take_panics().is_empty());
}

#[test]
fn schedulers_pause_and_step_together_and_have_their_own_commands() {
    let (mut game, mut menus) = (Game::new(), Scheduler::<()>::new());
    game.inspector.watch("menus", &menus.remote());
    let (client, root) = (game.client.clone(), menus.root());
    let mut send = |request: String| {
        let answer = client.send_during(&request, || {
            game.frame();
            menus.frame(&mut (), 0.02);
        });
        assert_eq!(game.frame_number(), menus.dump().frame);
        (answer, game.frame_number())
    };
    let (_, paused_at) = send(client.post(1, r#"{"do":"pause"}"#));
    assert_eq!(send(client.post(0, r#"{"do":"step"}"#)).1, paused_at + 1);
    assert_eq!(send(client.get("/poll", "")).0.json()["schedulers"], json!(["main", "menus"]));
    send(client.post(1, json!({"do": "scale", "scope": root, "scale": 2})));
    assert_eq!((game.scheduler.scale(root), menus.scale(root)), (Some(1.0), Some(2.0)));
}
