//! The `async` code that every executor runs. Macros, because each has its own type of `co`.

macro_rules! watch {
    ($co:ident, $id:ident) => {
        loop {
            $co.until(|world| world[$id].alert).await;
            $co.with(|world| world[$id].calm_down());
            $co.sleep(0.25).await;
        }
    };
}

macro_rules! fade {
    ($co:ident, $id:ident) => {
        loop {
            let seconds = $co.with(|world| if world[$id].roll() < 0.5 { 0.5 } else { 1.0 });
            $co.tween(seconds, |t| t * t, |world, t| world[$id].x = t).await;
            $co.with(|world| world[$id].count += 1);
        }
    };
}

macro_rules! chase {
    ($co:ident, $id:ident) => {
        loop {
            let run = async {
                loop {
                    $co.next_frame().await;
                    $co.with(|world| world[$id].x += 1.0);
                }
            };
            $co.timeout(2.0, run).await;
            let rest = $co.with(|world| world[$id].roll());
            $co.sleep(rest).await;
            $co.with(|world| world[$id].count += 1);
        }
    };
}

macro_rules! boss_round {
    ($co:ident, $id:ident) => {{
        let attack = async {
            $co.with(|world| world[$id].shield = true);
            let _shield = $co.defer(move |world| world[$id].shield = false);
            for _ in 0..3 {
                let wind_up = $co.with(|world| world[$id].roll());
                $co.sleep(wind_up).await;
                $co.with(|world| world[$id].count += 1);
            }
            $co.tween(0.5, |t| t, |world, t| world[$id].x = t).await;
        };
        let stun = $co.until(|world| world[$id].alert);
        if let meanwhile::Winner::First(()) = $co.race((stun, attack)).await {
            $co.sleep(1.0).await;
            $co.with(|world| world[$id].alert = false);
        }
    }};
}

macro_rules! bullet {
    ($co:ident, $id:ident) => {{
        let _gone = $co.defer(move |world| world[$id].count += 1);
        $co.tween(0.25, |t| t, |world, t| world[$id].x = t).await;
    }};
}

pub(super) use {boss_round, bullet, chase, fade, watch};
