//! A behaviour that checks each hook against its life so far, and then does the next deed.

use std::rc::Rc;

use meanwhile_scene::{Behaviour, Me, Object, ObjectId, Prefab, Scene};
use serde::{Deserialize, Serialize};

use crate::support::hooks;

type Cx<'a> = Object<'a, Ledger>;

/// What to do, and two numbers that say to whom and how.
pub(super) type Deed = (u8, u8, u8);

#[derive(Default, Debug, Serialize, Deserialize)]
pub(super) struct Life {
    /// Known from the first time that it is reached.
    pub(super) object: Option<ObjectId>,
    pub(super) is_switched_on: bool,
    pub(super) is_removed: bool,
    pub(super) has_woken: bool,
    pub(super) is_live: bool,
    has_started: bool,
    pub(super) is_destroyed: bool,
    pub(super) coroutines: u32,
    last_update: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Ledger {
    #[serde(skip)]
    pub(super) deeds: std::vec::IntoIter<Deed>,
    pub(super) lives: Vec<Life>,
    /// Every id so far, stale ones too.
    pub(super) objects: Vec<ObjectId>,
    pub(super) faults: Vec<String>,
    #[serde(skip)]
    pub(super) token: Rc<()>,
    /// Its coroutines are durable routines.
    pub(super) is_savable: bool,
    /// Every hook and deed of a behaviour, in order.
    #[serde(skip)]
    pub(super) trace: Vec<String>,
}

impl Ledger {
    fn actor(&mut self, is_switched_on: bool) -> Actor {
        self.lives.push(Life { is_switched_on, ..Life::default() });
        Actor { life: self.lives.len() - 1, _token: self.token.clone() }
    }

    /// Counts back from the newest, so that most are still there.
    fn object(&self, number: u8) -> ObjectId {
        self.objects[self.objects.len() - 1 - usize::from(number % 8) % self.objects.len()]
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Actor {
    life: usize,
    #[serde(skip)]
    _token: Rc<()>,
}

impl Actor {
    pub(super) fn life<'a>(&self, cx: &'a mut Cx) -> &'a mut Life {
        let id = cx.id();
        let life = &mut cx.game().lives[self.life];
        life.object = Some(id);
        life
    }

    fn hear(&mut self, cx: &mut Cx, hook: &str) {
        use std::mem::replace;
        let (frame, is_running) = (cx.scene.time().frame, cx.is_active() && !cx.is_paused());
        cx.game().trace.push(format!("{frame} {} {hook}", self.life));
        let life = self.life(cx);
        let is_alive = life.has_woken && !life.is_destroyed;
        let may_update = life.is_live && life.has_started && is_running;
        let is_in_order = match hook {
            "Awake" => !replace(&mut life.has_woken, true),
            "OnEnable" => is_alive && !replace(&mut life.is_live, true),
            "Start" => life.is_live && !replace(&mut life.has_started, true),
            "Update" => may_update && replace(&mut life.last_update, frame) < frame,
            "FixedUpdate" | "LateUpdate" => may_update,
            "Quit" => is_alive,
            "OnDisable" => replace(&mut life.is_live, false),
            _ => is_alive && !life.is_live && life.coroutines == 0,
        };
        life.is_destroyed |= hook == "OnDestroy";
        if !is_in_order {
            let fault = format!("{hook} in frame {frame}: {life:?}");
            cx.game().faults.push(fault);
        }
        match self.act(cx) {
            Some((_, 0..32, _)) => {
                self.life(cx).is_switched_on &= hook != "Awake";
                std::panic::resume_unwind(Box::new("on purpose"));
            }
            Some((_, 32..64, _)) => _ = self.act(cx),
            _ => {}
        }
    }

    /// Does the next deed: one that only a behaviour can do to itself, or any other.
    pub(super) fn act(&mut self, cx: &mut Cx) -> Option<Deed> {
        let deed @ (kind, _, how) = cx.game().deeds.next()?;
        let line = format!("{} does {deed:?} on {cx:?}, in {}", self.life, cx.delta());
        cx.game().trace.push(line);
        match kind % 16 {
            0..3 => {
                self.life(cx).is_switched_on = how % 3 != 0;
                cx.set_enabled::<Self>(how % 3 != 0);
            }
            3 if how < 128 => {
                self.life(cx).is_removed = true;
                cx.remove::<Self>();
            }
            #[cfg(feature = "serde")]
            4..7 if cx.game().is_savable => super::saving::act(cx, kind, how),
            4 | 5 => _ = cx.start(move |me| Self::routine(me, how)),
            _ => act(cx),
        }
        Some(deed)
    }

    async fn routine(me: Me<Self, Ledger>, how: u8) {
        me.with(|actor, cx| actor.life(cx).coroutines += 1);
        let _cleanup = me.defer(|actor, cx| {
            actor.life(cx).coroutines -= 1;
            actor.act(cx);
        });
        for turn in 0..4 {
            me.with(|actor, cx| actor.act(cx));
            match (how >> (2 * turn)) % 4 {
                0 => me.fixed_update().await,
                1 => me.next_frame().await,
                2 => me.late_update().await,
                _ => me.end_of_frame().await,
            }
        }
    }
}

impl Behaviour<Ledger> for Actor {
    fn execution_order(&self) -> i32 {
        self.life as i32 % 3
    }

    fn on_load(&mut self, cx: &mut Cx) {
        self._token = cx.game().token.clone();
    }

    hooks! {
        awake "Awake" on_enable "OnEnable" start "Start"
        on_disable "OnDisable" on_destroy "OnDestroy" on_application_quit "Quit"
        fixed_update "FixedUpdate" update "Update" late_update "LateUpdate"
    }
}

fn prefab(ledger: &mut Ledger, shape: usize) -> Prefab<Ledger> {
    let prefab = Prefab::new("actor").with(ledger.actor(true));
    match shape % 6 {
        0 => prefab.with(ledger.actor(true)),
        1 => prefab.with_disabled(ledger.actor(false)),
        2 => prefab.inactive(),
        3 => prefab.child(Prefab::new("child").with(ledger.actor(true))),
        _ => prefab,
    }
}

pub(super) fn spawn(scene: &mut Scene<Ledger>, shape: usize) -> ObjectId {
    let prefab = prefab(&mut scene.game, shape);
    let id = scene.spawn(prefab);
    scene.game.objects.push(id);
    id
}

/// Does the next deed to this object, or to another.
pub(super) fn act(cx: &mut Cx) {
    let id = cx.id();
    if !cx.game().objects.contains(&id) {
        cx.game().objects.push(id);
    }
    let Some((kind, whom, how)) = cx.game().deeds.next() else { return };
    let (target, other) =
        (if whom < 96 { id } else { cx.game().object(whom) }, cx.game().object(how));
    let Ok(cx) = &mut cx.scene.object(target) else { return };
    match kind % 16 {
        0 => _ = spawn(cx.scene, how.into()),
        1 | 2 => {
            let child = prefab(cx.game(), how.into());
            let child = cx.spawn_child(child);
            cx.game().objects.push(child);
        }
        3 => cx.destroy(),
        4 if how < 128 => cx.destroy_after(0.03),
        4 => cx.set_paused(how % 2 == 0),
        5 | 6 => _ = cx.set_parent(other),
        7 => _ = cx.set_parent(None),
        8..12 => cx.set_active(how % 3 != 0),
        12 => {
            let actor = cx.game().actor(true);
            cx.add(actor);
        }
        13 if how < 32 => cx.scene.unload(cx.scene.current_level()),
        13 => {
            let level = [how, whom].map(|shape| prefab(cx.game(), shape.into()));
            cx.scene.load(level);
        }
        _ => _ = cx.with(|actor: &mut Actor, cx| actor.act(cx)),
    }
}
