//! Shows a rewind, and how a save or a load went. It is no behaviour, as it must not be rewound itself.

use meanwhile_scene::glam::{Vec2, vec2};
use meanwhile_scene::render::Rect;

use super::{bar, centred, hud, letterbox};
use crate::art::palette::{CREAM, GOLD, HAZE, LEAF, PANEL, ROSE};
use crate::saves::{History, Notice, Timeline};
use crate::window::{Screen, Text};

pub(crate) fn draw(screen: &mut Screen, timeline: &Timeline) {
    let size = timeline.game.scene().input().screen_size();
    let free = hud::free_area(size);
    let floor = (free.min.y + free.size.y).min(size.y - letterbox(size).y);
    let mut foot = vec2(size.x / 2.0, floor - 12.0);
    if timeline.is_rewinding() {
        rewind(screen, foot - Vec2::Y * 64.0, timeline.history());
        foot.y -= 76.0;
    }
    if let Some(it) = timeline.notice() {
        notice(screen, foot, size.x - 64.0, it);
    }
}

fn rewind(screen: &mut Screen, top: Vec2, history: &History) {
    let left = history.reach();
    screen.vignette(HAZE.with_w(0.6));
    screen.fill(centred(top + vec2(0.0, 32.0), vec2(280.0, 64.0)), PANEL);
    screen.write("<< REWIND", top + vec2(-126.0, 22.0), Text::Medium, GOLD);
    screen.write(
        &format!("{:4.1} s", left.as_secs_f32()),
        top + vec2(42.0, 22.0),
        Text::Medium,
        CREAM,
    );
    let share = left.div_duration_f32(History::LENGTH);
    bar(screen, centred(top + vec2(0.0, 47.0), vec2(252.0, 8.0)), share, GOLD);
}

fn notice(screen: &mut Screen, foot: Vec2, room: f32, notice: &Notice) {
    let lines = wrap(&notice.text, room.min(720.0));
    let width = lines.iter().map(|line| Text::Medium.width(line)).fold(0.0, f32::max);
    let size = vec2(width + 40.0, lines.len() as f32 * 28.0 + 20.0);
    let area = centred(foot - Vec2::Y * size.y / 2.0, size);
    screen.fill(area, PANEL);
    let stripe = Rect { size: vec2(6.0, size.y), ..area };
    screen.fill(stripe, if notice.is_failure { ROSE } else { LEAF });
    for (row, line) in lines.iter().enumerate() {
        screen.write(line, area.min + vec2(22.0, 24.0 + row as f32 * 28.0), Text::Medium, CREAM);
    }
}

fn wrap(text: &str, room: f32) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if Text::Medium.width(&format!("{line} {word}")) <= room => {
                line.extend([" ", word]);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
