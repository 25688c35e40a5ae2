//! The rules of the game. Most behaviours have a `prefab`, which builds their object.

mod boss;
mod cutscene;
mod director;
mod follow_camera;
mod health;
mod pickup;
mod player;
mod pylon;
mod shot;
mod slow_motion;
mod spark;

pub(crate) use boss::Boss;
use cutscene::Cutscene;
pub(crate) use director::Director;
pub(crate) use follow_camera::FollowCamera;
pub(crate) use health::Health;
pub(crate) use pickup::Pickup;
pub(crate) use player::Player;
pub(crate) use pylon::Pylon;
pub(crate) use shot::Shot;
pub(crate) use slow_motion::SlowMotion;
use spark::Spark;

use crate::game::PlayerLoop;

/// Names each behaviour and routine for saves. A name that changes makes old saves fail to load.
pub(crate) fn register(game: &mut PlayerLoop) {
    Boss::register(game);
    Cutscene::register(game);
    Director::register(game);
    Health::register(game);
    Pickup::register(game);
    Player::register(game);
    Pylon::register(game);
    SlowMotion::register(game);
    game.register_behaviour::<FollowCamera>("follow camera");
    game.register_behaviour::<Shot>("shot");
    game.register_behaviour::<Spark>("spark");
}
