/// A hook of [`Behaviour`](super::Behaviour).
///
/// The first six have a list of those to call. For the first nine, which come every frame, the default
/// body notes that the hook is absent, and it is not called again.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[cfg_attr(not(feature = "physics"), expect(dead_code))]
pub(crate) enum Hook {
    FixedUpdate,
    Update,
    LateUpdate,
    OnRenderObject,
    OnDrawGizmos,
    OnGui,
    OnWillRenderObject,
    OnTriggerStay,
    OnCollisionStay,
    Awake,
    OnEnable,
    Start,
    OnDisable,
    OnDestroy,
    OnTriggerEnter,
    OnTriggerExit,
    OnCollisionEnter,
    OnCollisionExit,
    OnMouseDown,
    OnMouseDrag,
    OnMouseUpAsButton,
    OnMouseUp,
    OnMouseEnter,
    OnMouseOver,
    OnMouseExit,
    OnClipEvent,
    OnPreCull,
    OnBecameVisible,
    OnBecameInvisible,
    OnPreRender,
    OnPostRender,
    OnRenderImage,
    OnApplicationPause,
    OnApplicationFocus,
    OnApplicationQuit,
    #[cfg(feature = "serde")]
    OnLoad,
}

impl Hook {
    pub(super) const LISTED: [Self; 6] = [
        Self::FixedUpdate,
        Self::Update,
        Self::LateUpdate,
        Self::OnRenderObject,
        Self::OnDrawGizmos,
        Self::OnGui,
    ];

    /// Its bit in a set of absent hooks, or none if it is always called.
    #[inline]
    pub(super) fn bit(self) -> u32 {
        if self as u32 <= Self::OnCollisionStay as u32 { 1 << self as u32 } else { 0 }
    }

    /// Must Start come first? A paused object skips these, too.
    #[inline]
    pub(super) fn is_update(self) -> bool {
        matches!(self, Self::FixedUpdate | Self::Update | Self::LateUpdate)
    }
}
