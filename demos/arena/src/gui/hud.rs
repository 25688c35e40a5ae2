//! Health, the boss's state, the keys, and the result of the fight.

use meanwhile_scene::Behaviour;
use meanwhile_scene::glam::{Vec2, vec2};
use meanwhile_scene::render::{Canvas, GuiEvent, Rect};
use serde::{Deserialize, Serialize};

use super::{bar, centred, repaint};
use crate::art::palette::{CREAM, Color, GOLD, HAZE, PANEL, ROSE, SKY, TEAL};
use crate::behaviours::{Boss, Health, SlowMotion};
use crate::game::{Game, Object, Scene, Stage};
use crate::window::{Screen, Text};

const MARGIN: f32 = 16.0;
const KEYS: [(&str, &str); 8] = [
    ("WASD", "move"),
    ("Space", "shoot"),
    ("Shift", "slow motion"),
    ("R", "rewind"),
    ("F5", "save"),
    ("F9", "load"),
    ("Tab", "coroutines"),
    ("Esc", "pause"),
];

#[derive(Serialize, Deserialize)]
pub(crate) struct Hud;

impl Behaviour<Game> for Hud {
    fn on_gui(&mut self, cx: &mut Object, event: &GuiEvent, canvas: &mut Canvas) {
        let Some(screen) = repaint(event, canvas) else { return };
        if cx.game().stage == Stage::Cutscene {
            return;
        }
        let size = cx.scene.input().screen_size();
        let [player, boss] = panels(size);
        player_panel(screen, cx.scene, player);
        boss_panel(screen, cx.scene, boss);
        keys(screen, size);
        match cx.game().stage {
            Stage::Won => banner(screen, size, "VICTORY", GOLD),
            Stage::Lost => banner(screen, size, "DEFEAT", ROSE),
            Stage::Loading | Stage::Cutscene | Stage::Fighting => {}
        }
    }
}

/// The player's and the boss's: in the top corners, or one under the other on a narrow screen.
fn panels(screen: Vec2) -> [Rect; 2] {
    let size = vec2((screen.x - 2.0 * MARGIN).clamp(140.0, 320.0), 76.0);
    let boss = match screen.x >= 2.0 * size.x + 3.0 * MARGIN {
        true => vec2(screen.x - size.x - MARGIN, MARGIN),
        false => vec2(MARGIN, 1.5 * MARGIN + size.y),
    };
    [Vec2::splat(MARGIN), boss].map(|min| Rect { min, size })
}

fn player_panel(screen: &mut Screen, scene: &Scene, area: Rect) {
    let Some(health) = Health::of(scene, scene.game.player) else { return };
    let (at, length) = (area.min, area.size.x - 94.0);
    screen.fill(area, PANEL);
    screen.write("YOU", at + vec2(14.0, 24.0), Text::Medium, CREAM);
    let width = (length + 4.0) / health.full as f32;
    for point in 0..health.full {
        let pip = Rect::new(at.x + 80.0 + point as f32 * width, at.y + 15.0, width - 4.0, 18.0);
        bar(screen, pip, f32::from(point < health.points), TEAL);
    }
    if let Some(slow) = scene.find::<SlowMotion>().and_then(|id| scene.get::<SlowMotion>(id).ok()) {
        let color = if slow.charge == 1.0 || scene.game.is_slowed { SKY } else { HAZE };
        screen.write("slow", at + vec2(14.0, 55.0), Text::Small, HAZE);
        bar(screen, Rect::new(at.x + 80.0, at.y + 51.0, length, 8.0), slow.charge, color);
    }
}

fn boss_panel(screen: &mut Screen, scene: &Scene, area: Rect) {
    let Some(health) = Health::of(scene, scene.game.boss) else { return };
    let (at, length) = (area.min, area.size.x - 94.0);
    screen.fill(area, PANEL);
    screen.write("BOSS", at + vec2(14.0, 24.0), Text::Medium, CREAM);
    let share = health.points as f32 / health.full as f32;
    bar(screen, Rect::new(at.x + 80.0, at.y + 15.0, length, 18.0), share, ROSE);
    if let Some(state) = Boss::state(scene) {
        screen.write("state", at + vec2(14.0, 55.0), Text::Small, HAZE);
        screen.write(&format!("{state:?}"), at + vec2(80.0, 54.0), Text::Medium, GOLD);
    }
}

fn key_width((key, action): &(&str, &str)) -> f32 {
    Text::Small.width(key) + Text::Small.width(action) + 36.0
}

/// The fewest even rows that fit, from the bottom up, each with its keys.
fn key_rows(size: Vec2) -> Vec<(Rect, &'static [(&'static str, &'static str)])> {
    let width = |row: &[_]| row.iter().map(key_width).sum::<f32>();
    let fits = |&count: &usize| KEYS.chunks(count).all(|row| width(row) <= size.x);
    let most = (1..=KEYS.len()).rev().find(fits).unwrap_or(1);
    let rows = KEYS.chunks(KEYS.len().div_ceil(KEYS.len().div_ceil(most))).rev().zip(1_u8..);
    let middle = |number| vec2(size.x / 2.0, size.y - 30.0 * f32::from(number));
    rows.map(|(row, number)| (centred(middle(number), vec2(width(row), 28.0)), row)).collect()
}

fn keys(screen: &mut Screen, size: Vec2) {
    for (area, row) in key_rows(size) {
        screen.fill(area, PANEL);
        let mut at = area.min + Vec2::splat(14.0);
        for entry @ (key, action) in row {
            screen.write(key, at, Text::Small, GOLD);
            screen.write(action, at + Vec2::X * (Text::Small.width(key) + 8.0), Text::Small, CREAM);
            at.x += key_width(entry);
        }
    }
}

/// What lies between the panels and the keys.
pub(super) fn free_area(size: Vec2) -> Rect {
    let [_, lowest] = panels(size);
    let top = lowest.min.y + lowest.size.y + 12.0;
    let bottom = key_rows(size).iter().map(|it| it.0.min.y).fold(size.y, f32::min);
    Rect::new(0.0, top, size.x, bottom - top)
}

fn banner_area(size: Vec2) -> Rect {
    Rect::new(0.0, (0.3 * size.y - 65.0).max(free_area(size).min.y), size.x, 130.0)
}

fn banner(screen: &mut Screen, size: Vec2, title: &str, color: Color) {
    let area = banner_area(size);
    let middle = area.min + area.size / 2.0;
    screen.fill(area, PANEL);
    screen.label(title, middle - vec2(0.0, 20.0), Text::Large, color);
    screen.label("Enter to play again", middle + vec2(0.0, 32.0), Text::Medium, CREAM);
}

#[test]
fn the_panels_keys_and_banner_fit_at_any_width() {
    for width in 300..1400_u16 {
        let size = vec2(width.into(), 480.0);
        let rows = key_rows(size).into_iter().map(|it| it.0).chain([banner_area(size)]);
        let areas: Vec<_> =
            panels(size).into_iter().chain(rows).map(|it| (it.min, it.min + it.size)).collect();
        for (index, (min, max)) in areas.iter().enumerate() {
            assert!(min.min_element() >= 0.0 && max.cmple(size + 0.5).all(), "{width}");
            let is_apart =
                |other: &(Vec2, Vec2)| min.cmpge(other.1).any() || max.cmple(other.0).any();
            assert!(areas[..index].iter().all(is_apart), "{width}");
        }
    }
}
