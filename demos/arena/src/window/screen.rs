//! The scene's host. It draws what a camera sees, and lends hooks a few ways to draw more.

use macroquad::prelude as mq;
use meanwhile_scene::glam::{Vec2, Vec3, vec2};
use meanwhile_scene::render::{Painter, Rect, View};

use super::solids;
use crate::art::landscape::Strip;
use crate::art::palette::{Color, DUSK};
use crate::art::{Look, Triangle};
use crate::game::{Game, Scene};

/// Macroquad takes fewer than 5,000 corners in one call.
const BATCH: usize = 4_500;

pub(crate) struct Screen {
    batch: mq::Mesh,
    /// Are coordinates in the world, and not in pixels?
    is_in_world: bool,
}

/// The sizes at which the built-in pixel font is crisp.
#[derive(Clone, Copy)]
pub(crate) enum Text {
    Small = 1,
    Medium = 2,
    Large = 4,
}

impl Text {
    pub(crate) fn width(self, text: &str) -> f32 {
        text.chars().count() as f32 * 7.0 * self.scale()
    }

    fn scale(self) -> f32 {
        f32::from(self as u8)
    }
}

impl Painter<Game> for Screen {
    fn draw(&mut self, scene: &Scene, view: &View) {
        mq::clear_background(color(DUSK));
        let matrix = view.projection_matrix() * view.view_matrix();
        mq::set_camera(&Lens(mq::Mat4::from_cols_array(&matrix.to_cols_array())));
        self.is_in_world = true;

        for (_, strip) in view.appearances::<Strip, _>(scene) {
            strip.mesh().faces.iter().for_each(|&(corners, colors)| self.triangle(corners, colors));
        }
        let parts = view.appearances::<Look, _>(scene).map(|(it, look)| (it.transform(), *look));
        solids::draw(self, &parts.collect::<Vec<_>>(), view.eye().position);
        self.flush();
    }
}

impl Screen {
    pub(super) fn new() -> Self {
        let batch = mq::Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None };
        Self { batch, is_in_world: false }
    }

    /// A flat band in the world, for OnRenderObject.
    pub(crate) fn ribbon(&mut self, from: Vec3, to: Vec3, width: f32, color: Color) {
        let side = (to - from).cross(Vec3::Y).normalize_or_zero() * width / 2.0;
        self.triangle([from - side, from + side, to + side], [color; 3]);
        self.triangle([from - side, to + side, to - side], [color; 3]);
        self.flush();
    }

    /// Fades the picture to a colour towards its corners.
    pub(crate) fn vignette(&mut self, color: Color) {
        self.use_pixels();
        let (half, clear) =
            (vec2(mq::screen_width(), mq::screen_height()) / 2.0, color.with_w(0.0));
        let point = |step: u8, reach: f32| {
            let angle = f32::from(step) / 24.0 * std::f32::consts::TAU;
            (half + half * Vec2::from_angle(angle) * reach).extend(0.0)
        };
        for step in 0..24 {
            let [inner, next_inner] = [step, step + 1].map(|step| point(step, 0.75));
            let [outer, next_outer] = [step, step + 1].map(|step| point(step, 1.45));
            self.triangle([inner, outer, next_outer], [clear, color, color]);
            self.triangle([inner, next_outer, next_inner], [clear, color, clear]);
        }
        self.flush();
    }

    pub(crate) fn fill(&mut self, Rect { min, size }: Rect, fill: Color) {
        self.use_pixels();
        mq::draw_rectangle(min.x, min.y, size.x, size.y, color(fill));
    }

    /// Text, from the middle of its left edge.
    pub(crate) fn write(&mut self, text: &str, at: Vec2, size: Text, ink: Color) {
        self.use_pixels();
        let at = (at + Vec2::Y * 4.0 * size.scale()).round();
        mq::draw_text(text, at.x, at.y, 16.0 * size.scale(), color(ink));
    }

    /// Text, around its middle.
    pub(crate) fn label(&mut self, text: &str, middle: Vec2, size: Text, ink: Color) {
        self.write(text, middle - Vec2::X * size.width(text) / 2.0, size, ink);
    }

    pub(super) fn triangle(&mut self, corners: Triangle, colors: [Color; 3]) {
        for (at, tint) in corners.into_iter().zip(colors) {
            self.batch.indices.push(self.batch.vertices.len() as u16);
            self.batch.vertices.push(mq::Vertex::new(at.x, at.y, at.z, 0.0, 0.0, color(tint)));
        }
        if self.batch.vertices.len() >= BATCH {
            self.flush();
        }
    }

    fn flush(&mut self) {
        mq::draw_mesh(&self.batch);
        self.batch.vertices.clear();
        self.batch.indices.clear();
    }

    fn use_pixels(&mut self) {
        if std::mem::take(&mut self.is_in_world) {
            mq::set_default_camera();
        }
    }
}

fn color(color: Color) -> mq::Color {
    color.to_array().into()
}

/// One of the scene's cameras, as macroquad wants it.
struct Lens(mq::Mat4);

impl mq::Camera for Lens {
    fn matrix(&self) -> mq::Mat4 {
        self.0
    }

    fn depth_enabled(&self) -> bool {
        true
    }

    fn render_pass(&self) -> Option<mq::RenderPass> {
        None
    }

    fn viewport(&self) -> Option<(i32, i32, i32, i32)> {
        None
    }
}
