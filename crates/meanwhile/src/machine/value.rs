//! A user's value of any type: an event, or a state's data.

use std::any::{Any, TypeId, type_name};
use std::cell::{Ref, RefCell, RefMut};
use std::fmt::Debug;
use std::rc::Rc;

use super::state::name_of;

#[derive(Clone, Copy)]
pub(crate) struct ValueType {
    id: TypeId,
    name: &'static str,
}

impl ValueType {
    pub(crate) fn of<T: 'static>() -> Self {
        Self { id: TypeId::of::<T>(), name: type_name::<T>() }
    }

    /// Its name without any paths, as users write it.
    pub(crate) fn name(self) -> String {
        let without_path = |piece: &'static str| match piece.strip_suffix("::") {
            Some(before) => before.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_'),
            None => piece,
        };
        self.name.split_inclusive("::").map(without_path).collect()
    }
}

impl PartialEq for ValueType {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

trait Content: Any + Debug {}

impl<T: Any + Debug> Content for T {}

struct Shared<T: ?Sized> {
    of_type: ValueType,
    content: RefCell<T>,
}

/// Clones are the same value.
#[derive(Clone)]
pub(crate) struct Value(Rc<Shared<dyn Content>>);

impl Value {
    pub(crate) fn new<T: Debug + 'static>(content: T) -> Self {
        Self(Rc::new(Shared { of_type: ValueType::of::<T>(), content: RefCell::new(content) }))
    }

    #[inline]
    pub(crate) fn of_type(&self) -> ValueType {
        self.0.of_type
    }

    #[inline]
    pub(crate) fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// `None` if it is being changed.
    #[inline]
    pub(crate) fn any(&self) -> Option<Ref<'_, dyn Any>> {
        Some(Ref::map(self.0.content.try_borrow().ok()?, |it| it as &dyn Any))
    }

    /// `None` if it is of another type, or is being changed.
    pub(crate) fn get<T: 'static>(&self) -> Option<Ref<'_, T>> {
        Ref::filter_map(self.any()?, |it| it.downcast_ref()).ok()
    }

    /// `None` if it is of another type, or is in use.
    pub(crate) fn get_mut<T: 'static>(&self) -> Option<RefMut<'_, T>> {
        let content = self.0.content.try_borrow_mut().ok()?;
        RefMut::filter_map(content, |it| (it as &mut dyn Any).downcast_mut()).ok()
    }

    /// Its `Debug` form, or its type's name while it is being changed.
    pub(crate) fn text(&self) -> String {
        self.0.content.try_borrow().map_or_else(|_| self.of_type().name(), |it| name_of(&&*it))
    }
}
