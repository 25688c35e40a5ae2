/// The keys, or the buttons: which are held, and which changed in this frame.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Switches<T> {
    /// When the frame began.
    #[cfg_attr(feature = "serde", serde(skip, default = "Vec::new"))]
    held_before: Vec<T>,
    pub(super) held: Vec<T>,
    pub(super) pressed: Vec<T>,
    pub(super) released: Vec<T>,
}

impl<T> Default for Switches<T> {
    fn default() -> Self {
        Self {
            held_before: Vec::new(),
            held: Vec::new(),
            pressed: Vec::new(),
            released: Vec::new(),
        }
    }
}

impl<T: Copy + PartialEq> Switches<T> {
    pub(super) fn begin_frame(&mut self) {
        self.held_before.clone_from(&self.held);
    }

    /// Goes back to the beginning of the frame.
    pub(super) fn rewind(&mut self) {
        self.held.clone_from(&self.held_before);
        self.pressed.clear();
        self.released.clear();
    }

    pub(super) fn press(&mut self, switch: T) {
        if !self.held.contains(&switch) {
            self.held.push(switch);
            self.pressed.push(switch);
        }
    }

    pub(super) fn release(&mut self, switch: T) {
        if let Some(position) = self.held.iter().position(|&it| it == switch) {
            self.held.swap_remove(position);
            self.released.push(switch);
        }
    }
}
