//! The type of each value.

use super::{DeviceObject, Heap, Object, Value};

/// DONOTHING is the delegate of the built-in function of this name.
pub(crate) const DO_NOTHING: &str = "donothing";

macro_rules! kinds {
    ($($kind:ident)*) => {
        /// Each is spelled as scripts see it, and numbers a row in the table of suffixes.
        #[derive(Clone, Copy)]
        pub(crate) enum Kind { $($kind,)* }

        impl Kind {
            pub(crate) const NAMES: &[&str] = &[$(stringify!($kind),)*];
        }
    };
}

kinds! {
    Structure Scalar Boolean String List Lexicon Queue Stack UniqueSet Range Iterator Delegate PIDLoop
    Constant Config Version Vector Direction TimeStamp TimeSpan
    Terminal TerminalInput Path Archive LocalVolume VolumeFile VolumeDirectory FileContent
}

impl Kind {
    #[inline]
    pub(crate) fn of(heap: &Heap, value: Value) -> Self {
        match value {
            Value::Number(_) => Self::Scalar,
            Value::Boolean(_) => Self::Boolean,
            Value::Text(_) => Self::String,
            Value::List(_) => Self::List,
            Value::Lexicon(_) => Self::Lexicon,
            Value::Object(id) => Self::of_object(&heap.objects[id]),
            Value::Closure(_) | Value::Builtin(_) | Value::Bound(_) | Value::Method(_) => {
                Self::Delegate
            }
            Value::Cell(_) | Value::Lock(_) | Value::Unset => Self::Structure,
        }
    }

    fn of_object(object: &Object) -> Self {
        match object {
            Object::Constant => Self::Constant,
            Object::Config => Self::Config,
            Object::Version => Self::Version,
            Object::Queue(_) => Self::Queue,
            Object::Stack(_) => Self::Stack,
            Object::UniqueSet(_) => Self::UniqueSet,
            Object::Range(_) => Self::Range,
            Object::Iterator(_) => Self::Iterator,
            Object::Pid(_) => Self::PIDLoop,
            Object::Vector(_) => Self::Vector,
            Object::Direction(_) => Self::Direction,
            Object::TimeStamp(_) => Self::TimeStamp,
            Object::TimeSpan(_) => Self::TimeSpan,
            Object::Host(_) => Self::Structure,
            Object::Device(DeviceObject::Terminal) => Self::Terminal,
            Object::Device(DeviceObject::Input) => Self::TerminalInput,
            Object::Device(DeviceObject::Path(_)) => Self::Path,
            Object::Device(DeviceObject::Volume(0)) => Self::Archive,
            Object::Device(DeviceObject::Volume(_)) => Self::LocalVolume,
            Object::Device(DeviceObject::File(_)) => Self::VolumeFile,
            Object::Device(DeviceObject::Folder(_)) => Self::VolumeDirectory,
            Object::Device(DeviceObject::Content(_)) => Self::FileContent,
        }
    }
}

/// What `:typename` gives.
pub(crate) fn type_name(heap: &Heap, value: Value) -> &str {
    match Object::of(heap, value) {
        Some(Object::Host(host)) => host.class(),
        _ if value.is_delegate() => delegate_name(heap, value),
        _ => Kind::NAMES[Kind::of(heap, value) as usize],
    }
}

fn delegate_name(heap: &Heap, delegate: Value) -> &'static str {
    let target = match delegate {
        Value::Bound(id) => heap.lists[id].items.first().copied(),
        _ => Some(delegate),
    };
    match target {
        Some(Value::Closure(_)) => "UserDelegate",
        Some(Value::Builtin(name)) if &*heap.texts[name] == DO_NOTHING => "NoDelegate",
        _ => "BuiltinDelegate",
    }
}
