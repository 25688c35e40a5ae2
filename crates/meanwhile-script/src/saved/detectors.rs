//! Host functions that a script can be saved in the middle of.

use meanwhile::durable::{Data, ErrorKind};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::read_all;
use crate::error::Error;
use crate::guard::guarded;
use crate::host::{Codec, Function, Host, HostFunction, Suspension, Waiting, answer_later};

#[derive(Serialize, Deserialize)]
pub(super) struct SavedDetector {
    number: u32,
    function: String,
    state: ByteBuf,
}

impl<W: 'static> Host<W> {
    /// A [`waiting_function`](Self::waiting_function) whose detector is a serde value, so that a CPU
    /// can be [saved](crate::Cpu::save) while it waits. A load does not call `begin` again.
    #[track_caller]
    pub fn durable_function<Args, Kind, R: Suspension<W, Kind, Detector: Data> + 'static>(
        &mut self,
        path: &str,
        function: impl HostFunction<W, Args, R>,
    ) -> &mut Self {
        self.add_function(None, path, durable(function))
    }

    /// A [`durable_function`](Self::durable_function) of every object of `class`.
    #[track_caller]
    pub fn durable_method<Args, Kind, R: Suspension<W, Kind, Detector: Data> + 'static>(
        &mut self,
        class: &str,
        path: &str,
        method: impl HostFunction<W, Args, R>,
    ) -> &mut Self {
        self.add_function(Some(class), path, durable(method))
    }

    /// A method's name comes after its class and a colon.
    fn codec(&self, function: &str) -> Option<&Codec<W>> {
        let (members, name) = match function.rsplit_once(':') {
            Some((class, name)) => (self.tables.classes.get(class)?, name),
            None => (&self.tables.globals, function),
        };
        members.functions.get(name)?.codec.as_ref()
    }
}

fn durable<W: 'static, Args, Kind, R: Suspension<W, Kind, Detector: Data> + 'static>(
    function: impl HostFunction<W, Args, R>,
) -> Function<W> {
    let mut function = Function::new(function, answer_later);
    function.codec = Some(Codec {
        save: |detector| {
            let detector: &R::Detector = detector.downcast_ref().expect("this function made it");
            postcard::to_allocvec(detector).map_err(|why| why.to_string())
        },
        load: |bytes| Some(Box::new(read_all::<R::Detector>(bytes)?)),
    });
    function
}

pub(super) fn save<W: 'static>(
    host: &Host<W>,
    waits: &[Waiting<W>],
) -> Result<Vec<SavedDetector>, Error> {
    let save = |Waiting { number, function, detector }: &Waiting<W>| {
        let fail = |why: &str| {
            let message = format!("the CPU cannot be saved while it waits in `{function}`: {why}");
            Error::of_save(ErrorKind::Unsavable, message)
        };
        let codec = host.codec(function).ok_or_else(|| {
            let help = "add it with `durable_function` or `durable_method`".to_owned();
            fail("that is not durable").with_help(Some(help))
        })?;
        let state = guarded(|| (codec.save)(&**detector)).flatten();
        let state =
            state.map_err(|why| fail(&format!("its detector does not serialise: {why}")))?;
        Ok(SavedDetector { number: *number, function: function.clone(), state: state.into() })
    };
    waits.iter().map(save).collect()
}

pub(super) fn load<W: 'static>(
    host: &Host<W>,
    saved: Vec<SavedDetector>,
) -> Result<Vec<Waiting<W>>, Error> {
    let load = |SavedDetector { number, function, state }| {
        let fail = |kind, why| {
            let message = format!("the saved CPU waits in `{}`, {why}", function.escape_debug());
            Error::of_save(kind, message)
        };
        let codec = host
            .codec(&function)
            .ok_or_else(|| fail(ErrorKind::Unregistered, "which is not durable in this host"))?;
        let detector = guarded(|| (codec.load)(&state)).ok().flatten();
        let detector =
            detector.ok_or_else(|| fail(ErrorKind::Changed, "whose detector cannot be read"))?;
        Ok(Waiting { number, function, detector })
    };
    saved.into_iter().map(load).collect()
}
