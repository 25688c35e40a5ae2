//! The names that kOS has built in, as its manual lists them, and which of them the library has too.

use std::collections::HashMap;
use std::sync::LazyLock;

pub(crate) const CLOBBER_HELP: &str =
    "choose another name, or begin the file with `@clobberbuiltins on.`";

/// How many arguments a function takes.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct Arity {
    pub(crate) least: usize,
    /// [`ANY`] if there is no limit.
    pub(crate) most: usize,
}

pub(crate) const ANY: usize = usize::MAX;

impl Arity {
    pub(crate) fn allows(self, given: usize) -> bool {
        (self.least..=self.most).contains(&given)
    }

    pub(crate) fn complaint(self, name: &str, given: usize) -> String {
        let wanted = match (self.least, self.most) {
            (0, 0) => "no arguments".to_owned(),
            (1, 1) => "1 argument".to_owned(),
            (1, ANY) => "at least 1 argument".to_owned(),
            (least, ANY) => format!("at least {least} arguments"),
            (least, most) if least == most => format!("{least} arguments"),
            (least, most) if least + 1 == most => format!("{least} or {most} arguments"),
            (least, most) => format!("{least} to {most} arguments"),
        };
        format!("`{name}` takes {wanted}, but was given {given}")
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Owner {
    /// The library has it, and a script may not take its name.
    Reserved,
    /// The library has it, and only kOS keeps a script from taking its name.
    Library,
    /// The library has it, and kOS has no such function.
    Ours,
    Game,
    /// Behind one of kOS's statements.
    Statement,
}

#[derive(Clone, Copy)]
pub(crate) struct Function {
    pub(crate) owner: Owner,
    pub(crate) arity: Arity,
}

/// What kOS lets a script do with one of its variables, besides reading it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    ReadOnly,
    Settable,
    /// It can be set or locked.
    Control,
    /// It is there only with some mods or versions, so the name may be a script's own.
    Optional,
}

/// Names, and the least and the most arguments that each takes.
type Functions = &'static [(&'static str, usize, usize)];

const RESERVED: Functions = &[
    ("constant scriptpath", 0, 0),
    ("random path volume cd chdir", 0, 1),
    ("abs sqrt ln log10 sin cos tan arcsin arccos arctan char unchar", 1, 1),
    ("switch deletepath exists open create createdir readjson", 1, 1),
    ("floor ceiling round", 1, 2),
    ("mod min max arctan2 anglediff randomseed copypath movepath writejson", 2, 2),
    ("range", 1, 3),
    ("pidloop", 0, 6),
    ("list lex lexicon queue stack uniqueset", 0, ANY),
];

const LIBRARY: Functions = &[
    ("droppriority shutdown reboot clearscreen", 0, 0),
    ("makebuiltindelegate print printlist buildlist", 1, 1),
    ("vdot vectordotproduct vang vectorangle vcrs vectorcrossproduct vxcl vectorexclude", 2, 2),
    ("lookdirup rotatefromto angleaxis logfile", 2, 2),
    ("heading", 2, 3),
    ("v r printat", 3, 3),
    ("q", 4, 4),
    ("time timestamp timespan", 0, 5),
    ("edit copy_deprecated rename_deprecated delete_deprecated", 0, ANY),
];

const OURS: Functions = &[("compile", 1, 2), ("donothing", 0, ANY)];

const GAME: Functions = &[
    ("stage career allwaypoints clearvecdraws clearguis stopallvoices", 0, 0),
    ("vessel", 0, 1),
    ("add remove body bodyexists bodyatmosphere waypoint warpto processor getvoice", 1, 1),
    ("listalarms deletealarm", 1, 1),
    ("gui", 1, 2),
    ("latlng positionat velocityat orbitat highlight", 2, 2),
    ("note", 2, 4),
    ("rgb hsv transferall", 3, 3),
    ("slidenote", 3, 5),
    ("node bounds rgba hsva transfer addalarm", 4, 4),
    ("hudtext", 6, 6),
    ("vecdraw vecdrawargs createorbit toggleflybywire selectautopilotmode", 0, ANY),
    ("debugdump debugfreezegame profileresult", 0, ANY),
];

const LIBRARY_VARIABLES: &str =
    "constant time sessiontime terminal archive donothing opcodesleft config version";

const GAME_VARIABLES: [(Access, &str); 4] = [
    (
        Access::ReadOnly,
        "ship core stage kuniverse addons steeringmanager homeconnection controlconnection \
        hastarget nextnode hasnode allnodes encounter eta alt missiontime solarprimevector \
        heading prograde retrograde srfprograde srfretrograde facing up north maxthrust \
        availablethrust velocity geoposition latitude longitude body angularmomentum angularvel \
        angularvelocity mass verticalspeed groundspeed surfacespeed airspeed altitude apoapsis \
        periapsis sensors obt orbit status \
        white black red green blue yellow magenta purple cyan grey gray \
        sun moho eve gilly kerbin mun minmus duna ike dres jool laythe vall tylo bop pol eeloo",
    ),
    (
        Access::Settable,
        "target shipname warp warpmode mapview sasmode navmode \
        sas rcs gear lights brakes abort legs chutes chutessafe panels radiators ladders bays \
        intakes deploydrills drills fuelcells isru ag1 ag2 ag3 ag4 ag5 ag6 ag7 ag8 ag9 ag10",
    ),
    (Access::Control, "throttle steering wheelthrottle wheelsteering"),
    (Access::Optional, "activeship loaddistance"),
];

/// The suffixes of `config`, but for `ipu`.
const GAME_SETTINGS: &str = "ucp stat rt arch obeyhideui safe clobberbuiltins audioerr verbose \
    telnet tport ipaddress loopback brightness defaultfontsize defaultwidth defaultheight \
    debugeachopcode suppressautopilot";

/// Action Groups Extended goes up to this.
const LAST_ACTION_GROUP: u8 = 250;

static FUNCTIONS: LazyLock<HashMap<&str, Function>> = LazyLock::new(|| {
    let statements: Functions = &[("run load", 0, ANY)];
    let tables = [
        (Owner::Reserved, RESERVED),
        (Owner::Library, LIBRARY),
        (Owner::Ours, OURS),
        (Owner::Game, GAME),
        (Owner::Statement, statements),
    ];
    let mut functions = HashMap::new();
    for (owner, rows) in tables {
        for &(names, least, most) in rows {
            let function = Function { owner, arity: Arity { least, most } };
            functions.extend(names.split(' ').map(|name| (name, function)));
        }
    }
    functions
});

static VARIABLES: LazyLock<HashMap<&str, Access>> = LazyLock::new(|| {
    let rows = GAME_VARIABLES.into_iter().chain([(Access::ReadOnly, LIBRARY_VARIABLES)]);
    rows.flat_map(|(access, names)| names.split(' ').map(move |name| (name, access))).collect()
});

/// Here and below, `name` is in lower case.
pub(crate) fn function(name: &str) -> Option<Function> {
    FUNCTIONS.get(name).copied()
}

pub(crate) fn functions() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.keys().copied()
}

pub(crate) fn library_function(name: &str) -> Option<Function> {
    function(name).filter(|it| !matches!(it.owner, Owner::Game | Owner::Statement))
}

pub(crate) fn variable(name: &str) -> Option<Access> {
    let group = || name.strip_prefix("ag")?.parse().ok();
    let is_group = || group().is_some_and(|it| (1..=LAST_ACTION_GROUP).contains(&it));
    VARIABLES.get(name).copied().or_else(|| is_group().then_some(Access::Optional))
}

pub(crate) fn needs_the_game(name: &str) -> bool {
    function(name).is_some_and(|it| it.owner == Owner::Game)
        || variable(name).is_some() && !LIBRARY_VARIABLES.split(' ').any(|known| known == name)
}

pub(crate) fn is_game_setting(name: &str) -> bool {
    GAME_SETTINGS.split(' ').any(|known| known == name)
}

#[cfg(test)]
pub(crate) fn library_functions() -> impl Iterator<Item = &'static str> {
    functions().filter(|name| library_function(name).is_some())
}
