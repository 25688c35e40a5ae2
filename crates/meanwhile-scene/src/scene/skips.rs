//! Skipping an object and all beneath it.
//!
//! Their effects keep their order only if they run ahead together, so their scopes are moved into one for the
//! length of the skip. That is done around the Update pass, which is where a skip runs.

use meanwhile::Scope;

use crate::{ObjectId, PlayerLoop, Scene};

#[derive(Default)]
pub(crate) struct Skips {
    each: Vec<Skip>,
    /// The objects whose scopes have yet to join a skip, or to leave one.
    pub(super) to_move: Vec<ObjectId>,
}

struct Skip {
    object: ObjectId,
    scope: Scope,
    has_begun: bool,
}

impl<G: 'static> Scene<G> {
    pub(crate) fn set_skipping(&mut self, object: ObjectId, is_on: bool) {
        self.objects[object].own_pace.skip = match (self.objects[object].own_pace.skip, is_on) {
            (Some(scope), false) => {
                self.remote.set_skipping(scope, false);
                None
            }
            (None, true) => {
                let scope = self.remote.new_scope(self.remote.root());
                self.remote
                    .set_scope_name(scope, format!("the skip of {}", self.objects[object].name));
                self.skips.each.push(Skip { object, scope, has_begun: false });
                Some(scope)
            }
            (unchanged, _) => unchanged,
        };
        self.spread_pace(object);
    }

    fn is_wanted(&self, skip: &Skip) -> bool {
        self.objects.contains(skip.object)
            && self.objects[skip.object].own_pace.skip == Some(skip.scope)
    }
}

impl<G: 'static> PlayerLoop<G> {
    pub(crate) fn begin_skips(&mut self) {
        self.move_scopes();
        for index in 0..self.scene.skips.each.len() {
            let is_wanted = self.scene.is_wanted(&self.scene.skips.each[index]);
            let skip = &mut self.scene.skips.each[index];
            if is_wanted && !std::mem::replace(&mut skip.has_begun, true) {
                self.scheduler.set_skipping(skip.scope, true);
            }
        }
    }

    /// Frees those that have run out of coroutines, or have been turned off.
    pub(crate) fn end_skips(&mut self) {
        let scene = &mut self.scene;
        let (over, going): (Vec<_>, _) =
            std::mem::take(&mut scene.skips.each).into_iter().partition(|it| {
                !scene.is_wanted(it) || (it.has_begun && !scene.remote.is_skipping(it.scope))
            });
        scene.skips.each = going;
        for skip in &over {
            if scene.is_wanted(skip) {
                scene.set_skipping(skip.object, false);
            }
        }
        self.flush();
        self.move_scopes();
        over.iter().for_each(|it| self.scheduler.close(&mut self.scene, it.scope));
    }

    fn move_scopes(&mut self) {
        let Scene { objects, skips, .. } = &mut self.scene;
        for node in
            skips.to_move.drain(..).filter(|&id| objects.contains(id)).map(|id| &objects[id])
        {
            if let Some(scope) = node.scope {
                self.scheduler.set_parent(scope, node.pace.skip.unwrap_or(self.scheduler.root()));
            }
        }
    }
}
