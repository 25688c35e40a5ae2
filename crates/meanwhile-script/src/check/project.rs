//! The warnings that need to know what other files define.

use std::cell::{LazyCell, OnceCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::diagnostic::{Finding, Rule};
use super::spelling::Spelling;
use super::summary::{self, Names, Run, Summary, Use};
use super::walk;
use crate::source::Source;
use crate::syntax::ast::Name;
use crate::vocabulary::{self, Arity};

/// The search for functions that files define twice takes this many steps for each byte of source.
const STEPS_PER_BYTE: usize = 4;

/// A shorter function is one letter from real words, as `time` is from `timer`.
const SHORTEST_MISSPELT: usize = 5;

pub(super) struct File {
    pub(super) source: Rc<Source>,
    /// In the archive.
    pub(super) path: String,
    pub(super) summary: Summary,
    /// Where each of its runs leads.
    pub(super) links: Vec<Link>,
}

#[derive(Clone, Copy)]
pub(super) enum Link {
    To(usize),
    Missing { names_volume: bool },
    Unknown,
}

/// A host's names. A function has an arity.
pub(super) type HostNames = HashMap<Rc<str>, Option<Arity>>;

pub(super) struct Project<'a> {
    files: &'a [File],
    host: &'a HostNames,
    variables: Names,
    locks: Names,
    /// An arity that suits every function of the name, and how many files define one.
    functions: HashMap<&'a str, (Option<Arity>, usize)>,
    /// Of all functions: the files', the host's and kOS's.
    function_spelling: OnceCell<Spelling<'a>>,
    /// Of each file, the functions that another defines too.
    contested: Vec<Vec<&'a str>>,
    /// Of each file: does it run code that has not been seen, and so may define anything?
    is_open: Vec<bool>,
    /// Of the files that scripts may make or look for, and of those that are known.
    mentioned_stems: HashSet<&'a str>,
    known_stems: HashSet<String>,
    moves_about: bool,
    steps_left: usize,
    reported_pairs: HashSet<(&'a str, usize, usize)>,
}

impl<'a> Project<'a> {
    pub(super) fn new(files: &'a [File], host: &'a HostNames) -> Self {
        let summaries = || files.iter().map(|file| &file.summary);
        let mut functions = HashMap::new();
        for (name, &arity) in summaries().flat_map(|it| &it.functions) {
            let (all, count) = functions.entry(&**name).or_insert((arity, 0));
            let widest = |(a, b): (Arity, Arity)| Arity {
                least: a.least.min(b.least),
                most: a.most.max(b.most),
            };
            (*all, *count) = (all.zip(arity).map(widest), *count + 1);
        }
        let contested = summaries().map(|summary| {
            let mut names = Vec::from_iter(summary.functions.keys().map(|name| &**name));
            names.retain(|name| functions[name].1 > 1);
            names.sort_unstable();
            names
        });
        Self {
            files,
            host,
            variables: summaries().flat_map(|it| &it.variables).cloned().collect(),
            locks: summaries().flat_map(|it| &it.locks).cloned().collect(),
            contested: contested.collect(),
            functions,
            function_spelling: OnceCell::new(),
            is_open: open_files(files),
            mentioned_stems: summaries().flat_map(|it| &it.file_stems).map(|it| &**it).collect(),
            known_stems: files.iter().map(|file| summary::stem(&file.path)).collect(),
            moves_about: summaries().any(|it| it.moves_about),
            steps_left: files.iter().map(|it| STEPS_PER_BYTE * it.source.text.len() + 1_000).sum(),
            reported_pairs: HashSet::new(),
        }
    }

    pub(super) fn review(&mut self, number: usize, findings: &mut Vec<Finding>) {
        let File { summary, links, .. } = &self.files[number];
        let own = summary.locals.iter().chain(&summary.variables);
        let spelling = LazyCell::new(|| Spelling::new(own.map(|it| &**it)));
        findings.extend(summary.uses.iter().filter_map(|(name, usage)| match *usage {
            Use::Call { .. } if !self.is_known(name) => self.misspelt_call(number, name),
            Use::Call { arguments } => self.call(number, name, arguments),
            Use::Continue => (!self.is_known(name)).then(|| no_continue(name)),
            _ if self.is_built_in(name) || self.variables.contains(&name.text) => None,
            Use::Defined => self.locks.contains(&name.text).then(|| walk::defined_lock(name)),
            Use::Set if self.is_callable(name) => None,
            _ if summary.functions.contains_key(&name.text) && !self.locks.contains(&name.text) => {
                self.call(number, name, 0)
            }
            _ if self.is_callable(name) => bare_call(summary, name),
            _ if !summary.is_strict || self.is_open[number] => None,
            _ => undeclared(summary, name, *usage, spelling.near(&name.text)),
        }));
        for (run, &link) in summary.runs.iter().zip(links) {
            findings.extend(self.run(summary, run, link));
        }
        self.find_duplicates(number, findings);
    }

    fn is_built_in(&self, name: &Name) -> bool {
        vocabulary::variable(&name.text).is_some()
            || vocabulary::function(&name.text).is_some()
            || self.host.contains_key(&name.text)
    }

    fn is_callable(&self, name: &Name) -> bool {
        self.locks.contains(&name.text) || self.functions.contains_key(&*name.text)
    }

    fn is_known(&self, name: &Name) -> bool {
        self.is_built_in(name) || self.is_callable(name) || self.variables.contains(&name.text)
    }

    /// A game or a file that was not seen may supply any function, so only a likely slip counts.
    fn misspelt_call(&self, number: usize, Name { text, at }: &Name) -> Option<Finding> {
        let summary = &self.files[number].summary;
        if self.is_open[number] || summary.expected.contains(text) {
            return None;
        }
        let spelling = self.function_spelling.get_or_init(|| {
            let of_host = self.host.iter().filter_map(|(name, arity)| arity.map(|_| &**name));
            let built_in = vocabulary::functions().map(|name| -> &str { name });
            let all = self.functions.keys().copied().chain(of_host).chain(built_in);
            Spelling::new(all.filter(|name| name.len() >= SHORTEST_MISSPELT))
        });
        // `stage2` is no slip for `stage1`, or for `stage`.
        let letters = |name: &str| name.replace(|it: char| it.is_ascii_digit(), "");
        let near = spelling.near(text).filter(|near| letters(near) != letters(text))?;
        let help = format!("did you mean `{near}`?");
        Some(Rule::UnknownFunction.at(*at, format!("there is no function `{text}`")).help(help))
    }

    fn call(&self, number: usize, name: &Name, given: usize) -> Option<Finding> {
        let (summary, Name { text, at }) = (&self.files[number].summary, name);
        let (builtin, of_host) = (vocabulary::function(text), self.host.get(text).copied());
        let is_own = summary.variables.contains(text) || summary.locks.contains(text);
        let arity = match (summary.functions.get(text), builtin.filter(|_| of_host.is_none())) {
            (Some(&arity), _) => arity,
            _ if is_own => None,
            (_, Some(_)) if &**text == "pidloop" && matches!(given, 2 | 4) => {
                let message =
                    format!("`pidloop` takes 0, 1, 3, 5 or 6 arguments, but was given {given}");
                return Some(Rule::ArgumentCount.at(*at, message));
            }
            (_, Some(builtin)) => Some(builtin.arity),
            _ if self.variables.contains(text) || self.locks.contains(text) => None,
            _ => match self.functions.get(&**text) {
                Some(&(arity, _)) => arity,
                None => of_host.flatten().filter(|_| !self.is_open[number]),
            },
        };
        walk::wrong_count(name, arity, given)
    }

    fn run(&self, summary: &Summary, run: &Run, link: Link) -> Option<Finding> {
        let path = run.path.as_ref()?;
        match link {
            Link::Unknown => None,
            Link::To(file) => {
                let arity =
                    self.files[file].summary.arity.filter(|it| !it.allows(run.arguments))?;
                Some(Rule::ArgumentCount.at(run.at, arity.complaint(path, run.arguments)))
            }
            Link::Missing { names_volume } => {
                let stem = summary::stem(path);
                let may_be_elsewhere =
                    summary.moves_about || self.moves_about && self.known_stems.contains(&stem);
                let is_excused =
                    self.mentioned_stems.contains(&*stem) || !names_volume && may_be_elsewhere;
                let message = format!("there is no file `{}` to run", path.escape_debug());
                let finding = Rule::MissingFile.at(run.at, message);
                match path.contains('\\') {
                    true => Some(finding.help("paths use `/`, not a backslash")),
                    false => (!is_excused).then_some(finding),
                }
            }
        }
    }

    /// Among a file and all that it is sure to run. Each run is blamed once for a name.
    fn find_duplicates(&mut self, root: usize, findings: &mut Vec<Finding>) {
        let files = self.files;
        let sure_runs = |file: usize| {
            let runs = files[file].summary.runs.iter().zip(&files[file].links);
            runs.filter_map(|(run, link)| match link {
                Link::To(file) if run.is_sure => Some((run.at, *file)),
                _ => None,
            })
        };
        let mut first: HashMap<_, _> = self.contested[root].iter().map(|&it| (it, root)).collect();
        let mut seen = HashSet::from([root]);
        for (at, file) in sure_runs(root) {
            let (mut pending, mut blamed) = (vec![file], HashSet::new());
            while let Some(file) = pending.pop() {
                if !seen.insert(file) {
                    continue;
                }
                let steps = 1 + self.contested[file].len() + files[file].links.len();
                let Some(left) = self.steps_left.checked_sub(steps) else { return };
                self.steps_left = left;
                pending.extend(sure_runs(file).map(|(_, file)| file).rev());
                for &name in &self.contested[file] {
                    let earlier = *first.entry(name).or_insert(file);
                    let is_first_clash = earlier != file && blamed.insert(name);
                    if is_first_clash && self.reported_pairs.insert((name, earlier, file)) {
                        let [one, other] = [earlier, file].map(|it| &files[it].source.name);
                        let message = format!(
                            "`{name}` is defined in both {one} and {other}, and kOS keeps the first"
                        );
                        findings.push(Rule::DuplicateFunction.at(at, message));
                    }
                }
            }
        }
    }
}

fn no_continue(name: &Name) -> Finding {
    let finding = Rule::UnknownFunction.at(name.at, "there is no `continue`");
    finding.help("put the rest of the loop's body under an `if`")
}

/// A lock or a function is named without brackets.
fn bare_call(summary: &Summary, Name { text, at }: &Name) -> Option<Finding> {
    let is_known_here = summary.functions.contains_key(text)
        || [&summary.locks, &summary.locals, &summary.expected].iter().any(|it| it.contains(text));
    let message =
        format!("kOS cannot read another file's lock or function `{text}` without brackets");
    (!is_known_here && !summary.is_partial)
        .then(|| Rule::MissingBrackets.at(*at, message).help(format!("write `{text}()`")))
}

fn undeclared(summary: &Summary, name: &Name, usage: Use, near: Option<&str>) -> Option<Finding> {
    let (text, is_local_elsewhere) = (&name.text, summary.locals.contains(&name.text));
    // A library's functions often read what the programs that call them have made.
    let may_be_a_callers =
        usage == Use::Read { is_for_others: true } && near.is_none() && !is_local_elsewhere;
    if may_be_a_callers || summary.expected.contains(text) || text.contains('.') {
        return None;
    }
    let help = match near {
        _ if is_local_elsewhere => "the local of that name cannot be seen from here".to_owned(),
        Some(near) => format!("did you mean `{near}`?"),
        None => "declare it, or check this file along with the one that does".to_owned(),
    };
    let message = format!("`{text}` is not declared, and `@lazyglobal` is off");
    Some(Rule::Undeclared.at(name.at, message).help(help))
}

fn open_files(files: &[File]) -> Vec<bool> {
    let (mut callers, mut pending) = (vec![Vec::new(); files.len()], Vec::new());
    for (number, file) in files.iter().enumerate() {
        pending.extend(file.summary.is_partial.then_some(number));
        for link in &file.links {
            match *link {
                Link::To(target) => callers[target].push(number),
                _ => pending.push(number),
            }
        }
    }
    let mut is_open = vec![false; files.len()];
    while let Some(number) = pending.pop() {
        is_open[number] = true;
        pending.append(&mut callers[number]);
    }
    is_open
}
