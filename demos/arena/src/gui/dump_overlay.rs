//! Tab shows the scheduler's dump, live: every coroutine, and what it is waiting for.

use meanwhile_scene::Behaviour;
use meanwhile_scene::glam::vec2;
use meanwhile_scene::input::Key;
use meanwhile_scene::render::{Canvas, GuiEvent, Rect};
use serde::{Deserialize, Serialize};

use super::{hud, repaint};
use crate::art::palette::{CREAM, GOLD, HAZE, INK, TEAL};
use crate::game::{Game, Object, Scene};
use crate::window::Text;

const LINE_HEIGHT: f32 = 14.0;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct DumpOverlay {
    is_shown: bool,
}

impl DumpOverlay {
    pub(crate) fn lines(scene: &Scene) -> Vec<String> {
        // The shots' timers would crowd out the rest.
        let mut dump = scene.remote().dump();
        dump.scopes.retain(|scope| scope.name.as_deref() != Some("destroy_after"));
        dump.to_string().lines().map(without_paths).collect()
    }
}

impl Behaviour<Game> for DumpOverlay {
    fn update(&mut self, cx: &mut Object) {
        if cx.scene.input().key_pressed(Key::Tab) {
            self.is_shown = !self.is_shown;
            cx.game().log(if self.is_shown { "dump: shown" } else { "dump: hidden" });
        }
    }

    fn on_gui(&mut self, cx: &mut Object, event: &GuiEvent, canvas: &mut Canvas) {
        let (true, Some(screen)) = (self.is_shown, repaint(event, canvas)) else { return };
        let mut lines = Self::lines(cx.scene);
        let free = hud::free_area(cx.scene.input().screen_size());
        let (top, room) = (free.min.y, ((free.size.y - 36.0) / LINE_HEIGHT) as usize);
        if lines.len() > room + 1 {
            let rest = lines.split_off(room).len();
            lines.push(format!("and {rest} more lines"));
        }
        let width = lines.iter().map(|line| Text::Small.width(line)).fold(416.0, f32::max);
        let height = lines.len() as f32 * LINE_HEIGHT;
        screen.fill(Rect::new(16.0, top, width + 24.0, height + 16.0), INK.with_w(0.9));
        for (row, line) in lines.iter().enumerate() {
            let color = match line.split_whitespace().next() {
                Some("frame" | "in") => GOLD,
                Some("root" | "scope") => TEAL,
                Some("coroutine" | "machine") => CREAM,
                _ => HAZE,
            };
            screen.write(
                line,
                vec2(28.0, top + 15.0 + row as f32 * LINE_HEIGHT),
                Text::Small,
                color,
            );
        }
    }
}

/// Leaves just the last part of each file's path.
fn without_paths(line: &str) -> String {
    let words = line.split(' ').filter_map(|word| word.rsplit(['/', '\\']).next());
    words.collect::<Vec<_>>().join(" ")
}
