@lazyglobal off.

// The throttle eases off over the last tenth of the way.
function throttle_for {
    parameter reached, goal.
    return min(1, max(0.05, 10 * (goal - reached) / goal)).
}

function ascend {
    parameter goal.
    lock throttle to throttle_for(ship:apoapsis, goal).
    until ship:apoapsis >= goal {
        if ship:maxthrust = 0 {
            stage.
            hudtext("Stage " + stage:number, 3, 2, 20, yellow, false).
        }
        wait 0.
    }
    lock throttle to 0.
}
