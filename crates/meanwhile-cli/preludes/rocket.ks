// A test double for the game: a rocket of two stages that flies straight up. Gravity is constant, and
// there is no air, no steering and no orbit. The first `stage.` lights the booster, the second drops
// it and lights the upper stage, and the third drops that.
//
// To fly another, follow this prelude with one that calls `rocket_build`.
@lazyglobal off.
@clobberbuiltins on.

local gravity is constant:g0.
local tonnes_per_unit is 0.005.
local skyward is v(0, 1, 0).
local payload is 0.
// The first to burn is first.
local engines is list().
local is_lit is false.
local height is 0.
local climb is 0.

global throttle is 0.
global steering is "kill".
global sas is false, rcs is false, gear is false, lights is false, brakes is false, abort is false.
global legs is false, chutes is false, chutessafe is false, panels is false, radiators is false.
global ladders is false, bays is false, intakes is false.
global ag1 is false, ag2 is false, ag3 is false, ag4 is false, ag5 is false.
global ag6 is false, ag7 is false, ag8 is false, ag9 is false, ag10 is false.
global sasmode is "STABILITYASSIST", warp is 0, warpmode is "PHYSICS", mapview is false.

function rgba { parameter r, g, b, a. return lexicon("r", r, "g", g, "b", b, "a", a). }
function rgb { parameter r, g, b. return rgba(r, g, b, 1). }
global white is rgb(1, 1, 1), black is rgb(0, 0, 0), red is rgb(1, 0, 0), green is rgb(0, 1, 0).
global blue is rgb(0, 0, 1), yellow is rgb(1, 1, 0), cyan is rgb(0, 1, 1), magenta is rgb(1, 0, 1).
global purple is magenta, grey is rgb(0.5, 0.5, 0.5), gray is grey.

// All that `hudtext` has shown, for a test to look at.
global hud_messages is list().
function hudtext {
    parameter message, seconds, style, size, colour, echo.
    hud_messages:add(message:tostring).
    print "[HUD] " + message.
}

global up is heading(0, 90), facing is up, prograde is up, srfprograde is up, north is heading(0, 0).
global retrograde is heading(0, -90), srfretrograde is retrograde.
global kerbin is lexicon("name", "Kerbin", "radius", 600000, "mu", gravity * 600000^2,
    "atm", lexicon("exists", false, "height", 0)).
global body is kerbin.
global shipname is "Test Rocket", status is "PRELAUNCH", missiontime is 0.
global altitude is 0, verticalspeed is 0, airspeed is 0, groundspeed is 0, apoapsis is 0.
global periapsis is -600000, mass is 0, maxthrust is 0, availablethrust is 0.
global alt is lexicon("periapsis", periapsis), eta is lexicon(), velocity is lexicon().
global stage is lexicon("ready", true, "solidfuel", 0).
global orbit is lexicon("body", body, "periapsis", periapsis, "eta", eta), obt is orbit.
global ship is lexicon("orbit", orbit, "obt", orbit, "electriccharge", 100,
    "name", shipname, "shipname", shipname, "body", body, "up", up, "facing", up,
    "north", north, "prograde", up, "srfprograde", up, "retrograde", retrograde,
    "srfretrograde", retrograde, "groundspeed", 0, "periapsis", periapsis, "q", 0,
    "dynamicpressure", 0, "unpacked", true, "loaded", true, "velocity", velocity, "solidfuel", 0,
    "control", lexicon("pilotmainthrottle", 0, "mainthrottle", 0)).
set ship:maxthrustat to { parameter pressure. return maxthrust. }.
set ship:availablethrustat to { parameter pressure. return availablethrust. }.

// What boot files ask for. Events and time warp do nothing, and home is always in reach.
local processor is lexicon("doevent", { parameter event. }).
global core is lexicon("doevent", processor["doevent"], "tag", "", "bootfilename", "",
    "volume", volume(1), "vessel", ship,
    "part", lexicon("tag", "", "getmodule", { parameter name. return processor. })).
global homeconnection is lexicon("isconnected", true, "delay", 0), controlconnection is homeconnection.
global kuniverse is lexicon("timewarp", lexicon("warp", 0, "rate", 1, "mode", warpmode,
    "issettled", true, "cancelwarp", { })).
global hastarget is false, hasnode is false.

// Puts a new rocket on the pad. Masses are in tonnes. Each stage, from the bottom, is a lexicon of
// "drymass", "fuelmass", "thrust" in kN and "isp" in seconds.
function rocket_build {
    parameter payload_mass, stages.
    set payload to payload_mass.
    engines:clear().
    for plan in stages engines:add(new_engine(plan, stages:length - engines:length)).
    set is_lit to false, height to 0, climb to 0, status to "PRELAUNCH", missiontime to 0.
    publish().
}

local function new_engine {
    parameter plan, number.
    local engine is lexicon("name", "engine" + number, "stage", number, "isp", plan:isp,
        "drymass", plan:drymass, "fuelmass", plan:fuelmass, "possiblethrust", plan:thrust,
        "thrustlimit", 100, "ignition", false, "flameout", false, "thrust", 0).
    set engine:activate to { set engine:ignition to true. publish(). }.
    set engine:shutdown to { set engine:ignition to false, engine:thrust to 0. publish(). }.
    return engine.
}

function stage {
    if is_lit and not engines:empty engines:remove(0).
    set is_lit to true.
    if not engines:empty set engines[0]:ignition to true.
    publish().
    // As in kOS, staging ends the tick.
    wait 0.
}

function buildlist {
    parameter what.
    // Any other word is an error, as an empty list would let a wrong script pass.
    return lexicon("engines", engines, "parts", engines, "bodies", list(kerbin), "targets", list(),
        "sensors", list(), "rcs", list(), "dockingports", list())[what]:copy.
}

function printlist {
    parameter what.
    for item in buildlist(what) print item:name.
}

// Brings all that scripts read up to date.
local function publish {
    local fuel is 0.
    set mass to payload, maxthrust to 0, availablethrust to 0, ship:thrust to 0.
    for engine in engines {
        set engine:flameout to engine:ignition and engine:fuelmass = 0.
        set engine:maxthrust to choose engine:possiblethrust if engine:ignition and not engine:flameout else 0.
        set engine:availablethrust to engine:maxthrust * engine:thrustlimit / 100.
        set mass to mass + engine:drymass + engine:fuelmass, fuel to fuel + engine:fuelmass.
        set maxthrust to maxthrust + engine:maxthrust.
        set availablethrust to availablethrust + engine:availablethrust.
        set ship:thrust to ship:thrust + engine:thrust.
    }
    local stage_fuel is choose engines[0]:fuelmass if is_lit and not engines:empty else 0.
    set stage:number to choose engines:length if is_lit else engines:length + 1.
    set stage:liquidfuel to 0.45 * stage_fuel / tonnes_per_unit, stage:oxidizer to 0.55 * stage_fuel / tonnes_per_unit.
    set ship:liquidfuel to 0.45 * fuel / tonnes_per_unit, ship:oxidizer to 0.55 * fuel / tonnes_per_unit.
    set ship:mass to mass, ship:drymass to mass - fuel, ship:stagenum to stage:number.
    set ship:maxthrust to maxthrust, ship:availablethrust to availablethrust, ship:engines to engines:copy.

    set altitude to height, verticalspeed to climb, airspeed to abs(climb).
    set apoapsis to height + climb^2 / (2 * gravity), eta:apoapsis to max(0, climb / gravity).
    set velocity:surface to climb * skyward, velocity:orbit to climb * skyward.
    set ship:altitude to altitude, ship:verticalspeed to climb, ship:airspeed to airspeed.
    set ship:apoapsis to apoapsis, ship:status to status, alt:radar to altitude, alt:apoapsis to apoapsis.
    set orbit:apoapsis to apoapsis.
}

// The command calls this after each tick.
function prelude_tick {
    parameter seconds.
    // The game reads both in every tick, so a mistake in either lock must show.
    local aim is steering, wanted is throttle.
    if wanted = 0 set wanted to ship:control:mainthrottle.
    local setting is min(1, max(0, wanted)), thrust is 0.
    for engine in engines {
        local exhaust_speed is engine:isp * constant:g0.
        local burnt is min(engine:fuelmass, setting * engine:availablethrust / exhaust_speed * seconds).
        set engine:fuelmass to engine:fuelmass - burnt, engine:thrust to burnt * exhaust_speed / seconds.
        set thrust to thrust + engine:thrust.
    }
    local gain is (thrust / mass - gravity) * seconds.
    set height to height + (climb + gain / 2) * seconds, climb to climb + gain.
    if height > 0 {
        set status to "FLYING".
    } else {
        set height to 0, climb to 0.
        if status = "FLYING" set status to "LANDED".
    }
    if status <> "PRELAUNCH" set missiontime to missiontime + seconds.
    publish().
}

rocket_build(1, list(
    lexicon("drymass", 2, "fuelmass", 4, "thrust", 200, "isp", 250),
    lexicon("drymass", 0.5, "fuelmass", 2, "thrust", 60, "isp", 340)
)).
