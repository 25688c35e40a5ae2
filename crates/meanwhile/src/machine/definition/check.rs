//! Turns declarations into a [`Graph`], or says which line is wrong.

use super::builder::{Builder, Declared};
use super::graph::{Action, Edge, Graph, Index, Origin, ROOT};
use crate::ids::Site;
use crate::machine::{Error, ErrorKind, Key};

impl<K: Key, W: 'static, S: 'static> Builder<K, W, S> {
    pub(crate) fn check(self) -> Result<Graph<K, W, S>, Error> {
        let mut graph = self.graph;
        graph.check_keys()?;
        for (machine, key, at) in self.defaults {
            graph.set_default(machine, &key, at)?;
        }
        graph.check_defaults()?;
        for declared in self.transitions {
            let edge = graph.resolve(declared)?;
            graph.edges.push(edge);
        }
        for index in 1..graph.nodes.len() as Index {
            let edges = graph.edges_of(index);
            let stayers = graph.lineage(index).filter(|&it| graph.node(it).stays);
            let mut stayers: Vec<_> =
                stayers.map(|it| (it, graph.node(it).hooks.clone())).collect();
            stayers.reverse();
            let guards = edges.iter().map(|&it| graph.edge(it).terms.guard.clone()).collect();
            let node = &mut graph.nodes[index as usize];
            (node.edges, node.guards, node.stayers) = (edges, guards, stayers);
        }
        Ok(graph)
    }
}

impl<K: Key, W, S> Graph<K, W, S> {
    fn check_keys(&self) -> Result<(), Error> {
        for (position, key) in self.keys.iter().enumerate() {
            if let Some(first) = self.keys[..position].iter().position(|earlier| earlier == key) {
                let (first, second) = (&self.nodes[first + 1], &self.nodes[position + 1]);
                let what = format!("there is already a state `{}`, at {}", first.name, first.at);
                return Err(self.error(ErrorKind::DuplicateState, second.at, what));
            }
        }
        Ok(())
    }

    fn set_default(&mut self, machine: Index, key: &K, at: Site) -> Result<(), Error> {
        let default = self.find(key, at)?;
        let (name, outer) = (&self.node(default).name, self.node(machine));
        let what = if self.node(default).parent != machine {
            format!(
                "`{name}` cannot be the default of `{}`, as it is not directly in it",
                outer.name
            )
        } else if outer.default != ROOT {
            let first = &self.node(outer.default).name;
            format!("`{name}` cannot be the default of `{}`, as `{first}` is", outer.name)
        } else {
            self.nodes[machine as usize].default = default;
            return Ok(());
        };
        Err(self.error(ErrorKind::WrongState, at, what))
    }

    fn check_defaults(&self) -> Result<(), Error> {
        match self.nodes.iter().find(|node| node.is_machine && node.default == ROOT) {
            Some(node) => {
                let what = format!("`{}` has no default state: name one with `default`", node.name);
                Err(self.error(ErrorKind::NoDefault, node.at, what))
            }
            None => Ok(()),
        }
    }

    fn resolve(&self, declared: Declared<K, W, S>) -> Result<Edge<K, W, S>, Error> {
        let Declared { origin, action, terms } = declared;
        let wrong = |what: String| self.error(ErrorKind::WrongState, terms.at, what);
        let source = |key: &K| {
            let index = self.find(key, terms.at)?;
            let (name, owner) = (&self.node(index).name, &self.node(terms.owner).name);
            match self.child_towards(terms.owner, index) {
                Some(_) => Ok(index),
                None => Err(wrong(format!(
                    "`{name}` is not inside `{owner}`: declare its transitions further out"
                ))),
            }
        };
        let origin = match origin {
            Origin::State(key) => Origin::State(source(&key)?),
            Origin::Any { except } => {
                Origin::Any { except: except.iter().map(source).collect::<Result<_, _>>()? }
            }
        };
        let action = match action {
            Action::To(key) => Action::To(self.find(&key, terms.at)?),
            Action::Push(key) => Action::Push(self.find(&key, terms.at)?),
            Action::Pop => Action::Pop,
            Action::Finish => Action::Finish,
        };
        if let Origin::State(index) = origin {
            let node = self.node(index);
            if terms.needs_finish && !node.is_machine {
                return Err(wrong(format!("`{}` is not a machine, so never finishes", node.name)));
            }
            if self.lineage(index).any(|active| action == Action::Push(active)) {
                return Err(wrong(format!("`{}` cannot be pushed over itself", node.name)));
            }
        }
        Ok(Edge { origin, action, terms })
    }

    /// The edges that apply while `innermost` is. A machine is innermost when it has finished.
    fn edges_of(&self, innermost: Index) -> Vec<Index> {
        let is_active = |index: &Index| self.lineage(innermost).any(|active| active == *index);
        let applies = |&index: &Index| {
            let Edge { origin, terms, .. } = self.edge(index);
            let source = match origin {
                Origin::State(source) => Some(*source).filter(is_active),
                Origin::Any { except } if except.iter().any(is_active) => None,
                Origin::Any { .. } => self.child_towards(terms.owner, innermost),
            };
            source.is_some_and(|source| {
                !terms.needs_finish || (source == innermost && self.node(source).is_machine)
            })
        };
        let mut edges: Vec<Index> = (0..self.edges.len() as Index).filter(applies).collect();
        // Parents come before their children, and the sort is stable.
        edges.sort_by_key(|&index| self.edge(index).terms.owner);
        edges
    }
}
