// meanwhile run --archive example --prelude rocket example/boot/launch.ks 80000
parameter goal is 80000.
runoncepath("0:/lib/ascent").

ascend(goal).
print "Coasting to " + round(ship:apoapsis / 1000) + " km".
