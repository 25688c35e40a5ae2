use super::Enemy;

#[derive(Clone, Copy)]
pub enum Mood {
    Idle,
    Chase,
    Attack,
    Flee,
}

pub fn start(enemy: &mut Enemy) -> Mood {
    enemy.enter();
    Mood::Idle
}

#[inline]
pub fn tick<const GUARDED: bool>(mood: &mut Mood, enemy: &mut Enemy) {
    let next = match mood {
        Mood::Idle => enemy.idle().then_some(Mood::Chase),
        Mood::Chase => enemy.chase().then_some(Mood::Attack),
        Mood::Attack => enemy.attack().then_some(Mood::Flee),
        Mood::Flee => enemy.flee().then_some(Mood::Idle),
    };
    let must_flee = GUARDED && enemy.is_overheated() && !matches!(mood, Mood::Flee);
    if let Some(next) = if must_flee { Some(Mood::Flee) } else { next } {
        enemy.exit();
        *mood = next;
        enemy.enter();
    }
}
