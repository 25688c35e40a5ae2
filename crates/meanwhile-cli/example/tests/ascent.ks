// meanwhile test --prelude rocket example
runoncepath("0:/lib/ascent").

assert_equal(throttle_for(0, 1000), 1).
assert_near(throttle_for(950, 1000), 0.5, 0.001).

ascend(80000).
assert_near(ship:apoapsis, 80000, 100).
assert_equal(hud_messages, list("Stage 2", "Stage 1")).
