use std::path::Path;

use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceId, Reader};
use bevy_asset::prelude::*;
use bevy_asset::{AssetLoader, LoadContext};
use bevy_reflect::TypePath;

use crate::support::*;

/// A file that is empty, or else names the page that it depends on.
#[derive(Asset, TypePath)]
struct Page(#[dependency] Option<Handle<Page>>);

#[derive(TypePath)]
struct PageLoader;

impl AssetLoader for PageLoader {
    type Asset = Page;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        file: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<Page> {
        let mut next = Vec::new();
        file.read_to_end(&mut next).await?;
        let next = String::from_utf8(next)?;
        Ok(Page((!next.is_empty()).then(|| context.load(next))))
    }

    fn extensions(&self) -> &[&str] {
        &["page"]
    }
}

fn app_with_pages() -> App {
    let (mut app, root) = (app(), Dir::default());
    for (path, text) in [("first.page", "last.page"), ("last.page", ""), ("torn.page", "lost.page")]
    {
        root.insert_asset_text(Path::new(path), text);
    }
    let source =
        AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
    app.register_asset_source(AssetSourceId::Default, source)
        .add_plugins((TaskPoolPlugin::default(), AssetPlugin::default()))
        .init_asset::<Page>()
        .register_asset_loader(PageLoader);
    app
}

/// How many pages there are once `path` has loaded, or else the error.
fn outcome_of(path: &'static str) -> String {
    let mut app = app_with_pages();
    let loading = app.start_coroutine(async move |co| {
        let page: Handle<Page> = co.resource(|server: &AssetServer| server.load(path));
        // The wait does not borrow the handle that it was given.
        let wait = co.loaded(&page.clone());
        match wait.await {
            Ok(()) => say(co, co.resource(Assets::<Page>::len)),
            Err(error) => say(co, error),
        }
    });
    // Other threads load the files, so the number of frames varies.
    while loading.is_running() {
        assert!(app.world().resource::<Time>().elapsed_secs() < 50_000.0, "it never loads");
        app.update();
        std::thread::yield_now();
    }
    trace(&mut app).concat()
}

#[test]
fn the_wait_lasts_until_dependencies_have_loaded() {
    assert_eq!(outcome_of("first.page"), "0 2");
}

#[test]
fn the_failure_of_an_asset_or_a_dependency_ends_the_wait() {
    for path in ["lost.page", "torn.page"] {
        assert_eq!(outcome_of(path), "0 Path not found: lost.page");
    }
}

#[test]
fn an_asset_made_in_code_is_waited_for_too() {
    let mut app = app_with_pages();
    let mut pages = app.world_mut().resource_mut::<Assets<Page>>();
    let (made, reserved) = (pages.add(Page(None)), pages.reserve_handle());
    let id = reserved.id();
    app.try_start_coroutine(async move |co| {
        co.loaded(&made).await?;
        say(co, "made");
        co.loaded(&reserved).await?;
        say(co, "reserved");
        Ok(())
    });
    step(&mut app, 2);
    app.world_mut().resource_mut::<Assets<Page>>().insert(id, Page(None)).unwrap();
    step(&mut app, 1);
    assert_eq!(trace(&mut app), ["0 made", "3 reserved"]);
}

#[test]
fn a_type_of_asset_that_was_never_added_is_named() {
    app().start_coroutine(async |co| _ = co.loaded(&Handle::<Page>::default()).await);
    assert!(reports()[0].message.ends_with("call `init_asset::<app::assets::Page>()`"));
}
