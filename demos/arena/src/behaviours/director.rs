//! The whole game as one routine: load the arena, play the cutscene, fight, and go round again.

use std::mem::take;

use meanwhile_scene::durable::{Routine, Turn};
use meanwhile_scene::input::Key;
use meanwhile_scene::{Behaviour, Level, ObjectId};
use serde::{Deserialize, Serialize};

use super::Cutscene;
use crate::art::landscape;
use crate::game::{Game, Me, Object, PlayerLoop, Stage};
use crate::gui::LoadingScreen;
use crate::level;

const RUN: Routine = Routine::new("director", 1);

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Director {
    is_loading: bool,
}

impl Behaviour<Game> for Director {
    fn start(&mut self, cx: &mut Object) {
        cx.start_routine(RUN, ());
    }

    fn on_load(&mut self, cx: &mut Object) {
        if self.is_loading {
            self.start_worker(cx);
        }
    }
}

impl Director {
    pub(super) fn register(game: &mut PlayerLoop) {
        game.register_behaviour::<Self>("director");
        game.register_routine(RUN, Self::run);
    }

    async fn run(me: Me<Self>, (): ()) {
        // A save holds only the turn that is under way, however many fights there have been.
        let rounds = me.checkpoint((), async |()| {
            let Some(arena) = Self::load(me).await else { return Turn::Done(()) };
            let restart = me.until(|_, cx| take(&mut cx.game().wants_restart));
            me.race((restart, Self::play(me))).await;
            me.with(|_, cx| cx.scene.unload(arena));
            Turn::Again(())
        });
        rounds.await;
        me.with(|_, cx| cx.scene.request_quit());
    }

    /// `None` if it fails, which has then been reported.
    async fn load(me: Me<Self>) -> Option<Level> {
        Self::enter(me, Stage::Loading);
        me.with(Self::start_worker);
        let _over = me.defer(|it, cx| (it.is_loading, cx.game().loading) = (false, None));
        me.sleep_real(LoadingScreen::SHORTEST_TIME).await;
        let arena = me.until_some(|_, cx| {
            let loading = cx.game().loading.as_ref()?;
            loading.set_held(false);
            loading.outcome().map(Result::ok)
        });
        arena.await
    }

    fn start_worker(&mut self, cx: &mut Object) {
        let loading = cx.scene.load_in_background(landscape::build, |it, _| level::arena(it));
        loading.set_held(true);
        loading.set_transient();
        (self.is_loading, cx.game().loading) = (true, Some(loading));
    }

    async fn play(me: Me<Self>) {
        Self::enter(me, Stage::Cutscene);
        me.with(|_, cx| Cutscene::start(cx.scene)).await;

        Self::enter(me, Stage::Fighting);
        let result = me.until_some(|_, cx| {
            let is_gone = |id: Option<ObjectId>| !id.is_some_and(|id| cx.scene.exists(id));
            let lost = is_gone(cx.scene.game.player).then_some(Stage::Lost);
            lost.or(is_gone(cx.scene.game.boss).then_some(Stage::Won))
        });
        Self::enter(me, result.await);
        me.until_next(|_, cx| cx.scene.input().key_pressed(Key::Enter)).await;
    }

    fn enter(me: Me<Self>, stage: Stage) {
        me.with(|_, cx| {
            cx.game().stage = stage;
            cx.game().log(format!("stage: {stage:?}"));
        });
    }
}
