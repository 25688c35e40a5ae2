//! What a game offers to its scripts, by name.

use std::fmt;
use std::rc::Rc;

use super::tables::{
    Function, Members, Tables, Variable, answer_later, answer_now, identifier, setter,
};
use super::{FromValue, HostFunction, Reply, Suspension, Value};
use crate::vocabulary::Arity;

/// The variables, functions, controls and objects that a game gives its scripts. `W` is its world.
///
/// Build one, and make any number of [`Cpu`](crate::Cpu)s from it: they share it. A name ignores
/// case, and hides one of the library's, except `mod` and `floor`. Adding a name again replaces it. An
/// `Err` or a panic in any closure is a script error.
///
/// ```
/// use meanwhile_script::{Cpu, Host, Object, Program, This, Value};
///
/// struct Ship { altitude: f64, throttle: f64, thrusts: Vec<f64> }
///
/// let mut host = Host::<Ship>::new();
/// host.variable("ship:altitude", |ship| ship.altitude)
///     .control("throttle", |ship, value: Option<f64>| ship.throttle = value.unwrap_or(0.0))
///     .function("climb", |ship: &mut Ship, metres: Option<f64>| ship.altitude += metres.unwrap_or(1.0))
///     .variable("ship:engines", |ship| {
///         (0..ship.thrusts.len() as u64).map(|id| Object::new("Engine", id)).collect::<Value>()
///     })
///     .suffix("Engine", "thrust", |ship, id| ship.thrusts[id as usize])
///     .method("Engine", "shutdown", |ship: &mut Ship, This(id): This| ship.thrusts[id as usize] = 0.0);
///
/// let program = Program::compile("hop.ks", "climb(5). ship:engines[1]:shutdown().")?;
/// let mut ship = Ship { altitude: 0.0, throttle: 0.0, thrusts: vec![8.0, 8.0] };
/// let mut cpu = Cpu::new(&host);
/// cpu.start(&mut ship, &program, &[])?;
/// cpu.tick(&mut ship, 0.02)?;
/// assert_eq!((ship.altitude, ship.thrusts), (5.0, vec![8.0, 0.0]));
/// # Ok::<(), meanwhile_script::Error>(())
/// ```
///
/// # Panics
/// Adding a name panics if no script could write it, or if its path leads through a variable.
pub struct Host<W> {
    pub(crate) tables: Rc<Tables<W>>,
}

impl<W: 'static> Host<W> {
    /// A host that offers nothing beyond the library.
    pub fn new() -> Self {
        let (classes, control_names, controls) = Default::default();
        let globals = Members::default();
        Self { tables: Rc::new(Tables { globals, classes, control_names, controls }) }
    }

    /// Adds a variable that scripts can read. A path such as `ship:altitude` also makes `ship`.
    #[track_caller]
    pub fn variable<R: Reply>(
        &mut self,
        path: &str,
        get: impl Fn(&mut W) -> R + 'static,
    ) -> &mut Self {
        self.cpu_variable(path, move |world, _| get(world))
    }

    /// Adds a variable that scripts can read and set.
    #[track_caller]
    pub fn settable<T: FromValue, R: Reply, S: Reply>(
        &mut self,
        path: &str,
        get: impl Fn(&mut W) -> R + 'static,
        set: impl Fn(&mut W, T) -> S + 'static,
    ) -> &mut Self {
        self.cpu_settable(
            path,
            move |world, _| get(world),
            move |world, _, value| set(world, value),
        )
    }

    /// Names a lock that is evaluated every tick, as kOS's `throttle` is. `steer` gets its value each
    /// time, and `None` once when it is unlocked or the program ends.
    #[track_caller]
    pub fn control<T: FromValue, R: Reply>(
        &mut self,
        name: &str,
        steer: impl Fn(&mut W, Option<T>) -> R + 'static,
    ) -> &mut Self {
        self.cpu_control(name, move |world, _, value| steer(world, value))
    }

    /// A [`variable`](Self::variable) that is given the [id](crate::Cpu::set_id) of the CPU.
    #[track_caller]
    pub fn cpu_variable<R: Reply>(
        &mut self,
        path: &str,
        get: impl Fn(&mut W, u64) -> R + 'static,
    ) -> &mut Self {
        self.add_variable(None, path, Variable::new(get, None))
    }

    /// A [`settable`](Self::settable) that is given the id of the CPU.
    #[track_caller]
    pub fn cpu_settable<T: FromValue, R: Reply, S: Reply>(
        &mut self,
        path: &str,
        get: impl Fn(&mut W, u64) -> R + 'static,
        set: impl Fn(&mut W, u64, T) -> S + 'static,
    ) -> &mut Self {
        self.add_variable(None, path, Variable::new(get, Some(setter(set))))
    }

    /// A [`control`](Self::control) that is given the id of the CPU.
    #[track_caller]
    pub fn cpu_control<T: FromValue, R: Reply>(
        &mut self,
        name: &str,
        steer: impl Fn(&mut W, u64, Option<T>) -> R + 'static,
    ) -> &mut Self {
        let (name, tables) = (identifier(name), Rc::make_mut(&mut self.tables));
        let steer = move |world: &mut W, id, value: Option<Value>| {
            steer(world, id, value.map(T::from_value).transpose()?).into_result()
        };
        if tables.controls.insert(name.clone(), Rc::new(steer)).is_none() {
            tables.control_names.push(name);
        }
        self
    }

    /// Adds a function. Statements are functions too: `stage.` calls `stage`, and `list engines in x.`
    /// calls `buildlist("engines")`.
    #[track_caller]
    pub fn function<Args, R: Reply + 'static>(
        &mut self,
        path: &str,
        function: impl HostFunction<W, Args, R>,
    ) -> &mut Self {
        self.add_function(None, path, Function::new(function, answer_now))
    }

    /// Adds a function that suspends its caller until the detector that it returns gives a result.
    ///
    /// The detector is begun and checked at once, and then in each tick in which its caller could run,
    /// whatever its `pass`. Triggers go on meanwhile. It is cancelled if the program ends first.
    #[track_caller]
    pub fn waiting_function<Args, Kind, R: Suspension<W, Kind> + 'static>(
        &mut self,
        path: &str,
        function: impl HostFunction<W, Args, R>,
    ) -> &mut Self {
        self.add_function(None, path, Function::new(function, answer_later))
    }

    /// Gives every [`Object`](crate::Object) of `class` a suffix, which is given the object's id.
    #[track_caller]
    pub fn suffix<R: Reply>(
        &mut self,
        class: &str,
        path: &str,
        get: impl Fn(&mut W, u64) -> R + 'static,
    ) -> &mut Self {
        self.add_variable(Some(class), path, Variable::new(get, None))
    }

    /// A [`suffix`](Self::suffix) that scripts can also set.
    #[track_caller]
    pub fn settable_suffix<T: FromValue, R: Reply, S: Reply>(
        &mut self,
        class: &str,
        path: &str,
        get: impl Fn(&mut W, u64) -> R + 'static,
        set: impl Fn(&mut W, u64, T) -> S + 'static,
    ) -> &mut Self {
        self.add_variable(Some(class), path, Variable::new(get, Some(setter(set))))
    }

    /// A [`function`](Self::function) of every object of `class`. Take [`This`](crate::This) to know which.
    #[track_caller]
    pub fn method<Args, R: Reply + 'static>(
        &mut self,
        class: &str,
        path: &str,
        method: impl HostFunction<W, Args, R>,
    ) -> &mut Self {
        self.add_function(Some(class), path, Function::new(method, answer_now))
    }

    /// A [`waiting_function`](Self::waiting_function) of every object of `class`.
    #[track_caller]
    pub fn waiting_method<Args, Kind, R: Suspension<W, Kind> + 'static>(
        &mut self,
        class: &str,
        path: &str,
        method: impl HostFunction<W, Args, R>,
    ) -> &mut Self {
        self.add_function(Some(class), path, Function::new(method, answer_later))
    }

    /// Its global names. A function has the number of its arguments.
    pub(crate) fn names(&self) -> impl Iterator<Item = (Rc<str>, Option<Arity>)> {
        let Tables { globals, control_names, .. } = &*self.tables;
        let variables = globals.variables.keys().chain(control_names).map(|it| (it.clone(), None));
        variables.chain(globals.functions.iter().map(|(name, function)| {
            (name.clone(), Some(Arity { least: function.takes.0, most: function.takes.1 }))
        }))
    }

    #[track_caller]
    fn add_variable(
        &mut self,
        class: Option<&str>,
        path: &str,
        variable: Variable<W>,
    ) -> &mut Self {
        let (members, name) = Rc::make_mut(&mut self.tables).place(class, path);
        members.variables.insert(name, Rc::new(variable));
        self
    }

    #[track_caller]
    pub(crate) fn add_function(
        &mut self,
        class: Option<&str>,
        path: &str,
        function: Function<W>,
    ) -> &mut Self {
        let (members, name) = Rc::make_mut(&mut self.tables).place(class, path);
        members.functions.insert(name, Rc::new(function));
        self
    }
}

/// Cheap. What is added to the copy is not added to the original.
impl<W> Clone for Host<W> {
    fn clone(&self) -> Self {
        Self { tables: self.tables.clone() }
    }
}

impl<W: 'static> Default for Host<W> {
    fn default() -> Self {
        Self::new()
    }
}

impl<W> fmt::Debug for Host<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host")
            .field("names", &Vec::from_iter(self.tables.globals.names()))
            .field("classes", &self.tables.classes.keys())
            .field("controls", &self.tables.control_names)
            .finish()
    }
}
