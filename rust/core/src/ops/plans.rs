//! Reads nested data in one crossing, by a plan that Java's `Plan` makes from a generic type.
//!
//! The reply lists the parts depth first, each after a `Part` byte. Whatever has not the form that
//! the plan expects goes as a plain value, and Java says what is wrong with it and where.

use pyo3::intern;
use pyo3::types::{PyBytes, PyDict, PyList, PyString, PyTuple, PyType};

use crate::crossing::MAX_DEPTH;
use crate::modules;
use crate::prelude::*;
use crate::registry::Registry;
use crate::types::TME_INDEX_BASE_OBJECT;
use crate::wire::{Part, Status, Step};

/// One type in a plan. A number is the place of another, which may be one that holds this one.
enum Node<'py> {
    Value(Want),
    Name,
    Items { item: usize, only_lists: bool },
    Pairs { key: usize, value: usize },
    Fields(Vec<Field<'py>>),
}

struct Field<'py> {
    names: [Bound<'py, PyString>; 2],
    is_nullable: bool,
    node: usize,
}

/// Where the instances of a type keep what a record is made of.
#[derive(Clone, Copy)]
enum Holder {
    Keys,
    Attributes,
    Positions,
    None,
}

/// Writes the parts of `operands[0]`, by the plan in the other operands.
pub fn read<'py>(crossing: &mut Crossing<'py>, operands: &[Object<'py>]) -> Result<Status> {
    let (source, plan) = operands.split_first().ok_or_else(Error::malformed)?;
    let plan = parse(plan)?;
    let mut walk = Walk::new(crossing, &plan);
    walk.write(source, 0)?;
    walk.end()
}

/// As `read`, for the list of a function's results. Each is read before the next call.
pub fn call_each<'py>(crossing: &mut Crossing<'py>, operands: &[Object<'py>]) -> Result<Status> {
    let [function, inputs, plan @ ..] = operands else {
        return Err(Error::malformed());
    };
    let plan = parse(plan)?;
    let mut walk = Walk::new(crossing, &plan);
    walk.each(inputs.try_iter()?, |walk, input| {
        walk.write(&function.call1((input,))?, 0)
    })?;
    walk.end()
}

fn parse<'py>(mut words: &[Object<'py>]) -> Result<Vec<Node<'py>>> {
    let number = |word: &Object<'py>| word.extract::<usize>();
    let mut nodes = Vec::new();
    while let [step, length, rest @ ..] = words {
        let own;
        (own, words) = (rest.split_at_checked(number(length)?)).ok_or_else(Error::malformed)?;
        nodes.push(match (Step::ALL.get(number(step)?), own) {
            (Some(Step::Value), [want]) => {
                Node::Value(*Want::ALL.get(number(want)?).ok_or_else(Error::malformed)?)
            }
            (Some(Step::Name), []) => Node::Name,
            (Some(step @ (Step::Items | Step::Numbers)), [item]) => Node::Items {
                item: number(item)?,
                only_lists: *step == Step::Numbers,
            },
            (Some(Step::Pairs), [key, value]) => Node::Pairs {
                key: number(key)?,
                value: number(value)?,
            },
            (Some(Step::Fields), fields) => {
                let field = |words: &[Object<'py>]| {
                    Ok(Field {
                        names: [words[0].cast()?.clone(), words[1].cast()?.clone()],
                        is_nullable: number(&words[2])? != 0,
                        node: number(&words[3])?,
                    })
                };
                Node::Fields(fields.chunks_exact(4).map(field).collect::<Result<_>>()?)
            }
            _ => return Err(Error::malformed()),
        });
    }
    Ok(nodes)
}

struct Walk<'a, 'py> {
    crossing: &'a mut Crossing<'py>,
    plan: &'a [Node<'py>],
    /// The objects that are being read, outermost first, and the node for each.
    path: Vec<(*mut pyo3::ffi::PyObject, usize)>,
    /// For each node, the type that it last made a record from.
    holders: Vec<Option<(Bound<'py, PyType>, Holder)>>,
    /// Set once Java is sure to throw, since going on could take for ever.
    stopped: bool,
}

impl<'a, 'py> Walk<'a, 'py> {
    fn new(crossing: &'a mut Crossing<'py>, plan: &'a [Node<'py>]) -> Self {
        Self {
            crossing,
            plan,
            path: Vec::new(),
            holders: vec![None; plan.len()],
            stopped: false,
        }
    }

    fn end(self) -> Result<Status> {
        self.put(Part::End)?;
        Ok(Status::Value)
    }

    fn put(&self, part: Part) -> Result<()> {
        Ok(self.crossing.frame.put(part as u8)?)
    }

    fn write(&mut self, object: &Object<'py>, at: usize) -> Result<()> {
        let node = self.plan.get(at).ok_or_else(Error::malformed)?;
        match node {
            _ if self.stopped => Ok(()),
            Node::Value(want) => self.value(object, *want),
            _ if object.is_none() => self.value(object, Want::Value),
            Node::Name => self.value(&name_of(object)?, Want::Content),
            Node::Items { item, only_lists } if has_items(object, *only_lists)? => {
                self.inside(object, at, |walk| {
                    walk.each(object.try_iter()?, |walk, each| walk.write(&each, *item))
                })
            }
            Node::Items { item, .. }
                if let Some(Node::Fields(fields)) = self.plan.get(*item)
                    && ask(object, intern!(object.py(), "is_frame"))? =>
            {
                self.inside(object, at, |walk| walk.rows(object, fields))
            }
            Node::Pairs { key, value } if is_mapping(object)? => self.inside(object, at, |walk| {
                walk.each(super::items::entries(object)?.try_iter()?, |walk, pair| {
                    walk.write(&pair.get_item(0)?, *key)?;
                    walk.write(&pair.get_item(1)?, *value)
                })
            }),
            Node::Fields(fields) => match self.holder(object, at)? {
                Holder::None => self.value(object, Want::Value),
                Holder::Positions if object.len()? != fields.len() => {
                    self.value(object, Want::Object)
                }
                holder => self.inside(object, at, |walk| walk.fields(object, holder, fields)),
            },
            _ => self.value(object, Want::Object),
        }
    }

    fn value(&mut self, object: &Object<'py>, want: Want) -> Result<()> {
        self.put(Part::Value)?;
        let mark = self.crossing.mark();
        self.crossing.write(object, want).or_else(|error| {
            if !error.is_conversion(object.py()) {
                return Err(error);
            }
            // Java asks for the content again, and so fails at a place that it can name.
            self.crossing.retract(mark);
            self.crossing.write(object, Want::Object)
        })
    }

    fn inside(
        &mut self,
        object: &Object<'py>,
        at: usize,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let place = (object.as_ptr(), at);
        let is_cycle = self.path.contains(&place);
        if is_cycle || self.path.len() == MAX_DEPTH {
            self.stopped = true;
            return self.put(if is_cycle { Part::Cycle } else { Part::TooDeep });
        }
        self.path.push(place);
        write(self)?;
        self.path.pop();
        Ok(())
    }

    fn each<T>(
        &mut self,
        items: impl Iterator<Item = PyResult<T>>,
        mut write: impl FnMut(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        self.put(Part::Group)?;
        let start = self.crossing.mark();
        self.crossing.frame.put(0_u32)?;
        let mut count = 0_u32;
        for item in items {
            write(self, item?)?;
            count += 1;
            if self.stopped {
                break;
            }
        }
        self.crossing.patch(start, count);
        Ok(())
    }

    fn fields(&mut self, object: &Object<'py>, holder: Holder, all: &[Field<'py>]) -> Result<()> {
        self.put(Part::Group)?;
        self.crossing.frame.put(all.len() as u32)?;
        for (position, Field { names, node, .. }) in all.iter().enumerate() {
            let found = match holder {
                _ if self.stopped => break,
                Holder::Positions => Some(object.get_item(position)?),
                Holder::Keys => either(names, |name| key(object, name))?,
                _ => either(names, |name| object.getattr_opt(name))?,
            };
            match (found, holder) {
                (Some(value), _) => self.write(&value, *node)?,
                (None, Holder::Keys) => self.put(Part::NoKey)?,
                (None, _) => self.put(Part::NoAttribute)?,
            }
        }
        Ok(())
    }

    /// Writes a record for each row of a data frame, from its columns.
    fn rows(&mut self, frame: &Object<'py>, all: &[Field<'py>]) -> Result<()> {
        let py = frame.py();
        let read = modules::import(intern!(py, "jynx._frames"))?.getattr(intern!(py, "column"))?;
        let mut columns = Vec::new();
        for field in all {
            let column = either(&field.names, |name| {
                let column = read.call1((frame, name, field.is_nullable))?;
                Ok((!column.is_none()).then_some(column))
            })?;
            columns.push(
                column
                    .map(Bound::cast_into::<PyList>)
                    .transpose()
                    .map_err(PyErr::from)?,
            );
        }
        self.each((0..frame.len()?).map(Ok), |walk, row| {
            walk.put(Part::Group)?;
            walk.crossing.frame.put(all.len() as u32)?;
            for (field, column) in all.iter().zip(&columns) {
                match column {
                    Some(values) => walk.write(&values.get_item(row)?, field.node)?,
                    None => walk.put(Part::NoKey)?,
                }
            }
            Ok(())
        })
    }

    fn holder(&mut self, object: &Object<'py>, at: usize) -> Result<Holder> {
        match &self.holders[at] {
            Some((class, holder)) if class.as_type_ptr() == object.get_type_ptr() => Ok(*holder),
            _ => Ok(self.holders[at]
                .insert((
                    object.get_type(),
                    holder_of(&self.crossing.runtime.registry, object)?,
                ))
                .1),
        }
    }
}

fn holder_of(registry: &Registry, object: &Object<'_>) -> Result<Holder> {
    let (py, class) = (object.py(), object.get_type());
    let index = registry.find(object)?.index;
    let entry = registry.entry(index)?;
    let is_converted = index > TME_INDEX_BASE_OBJECT && entry.truncate_trailing == 0;
    Ok(if object.is_exact_instance_of::<PyTuple>() {
        Holder::Positions
    } else if object.is_instance_of::<PyTuple>() {
        Holder::Attributes
    } else if class.hasattr(intern!(py, "keys"))? && class.hasattr(intern!(py, "__getitem__"))? {
        // As `dict()` tells a mapping. A pandas row's `size` must not be taken for its column.
        Holder::Keys
    } else if entry.sync.jy_init.is_none() || is_converted {
        Holder::Attributes
    } else {
        Holder::None
    })
}

fn either<'py>(
    [first, second]: &[Bound<'py, PyString>; 2],
    find: impl Fn(&Bound<'py, PyString>) -> PyResult<Option<Object<'py>>>,
) -> PyResult<Option<Object<'py>>> {
    match find(first)? {
        None if !first.is(second) => find(second),
        found => Ok(found),
    }
}

/// Never reaches `__missing__`.
fn key<'py>(mapping: &Object<'py>, name: &Bound<'py, PyString>) -> PyResult<Option<Object<'py>>> {
    if let Ok(dict) = mapping.cast_exact::<PyDict>() {
        return dict.get_item(name);
    }
    let keys = mapping.call_method0(intern!(mapping.py(), "keys"))?;
    (keys.contains(name)?.then(|| mapping.get_item(name))).transpose()
}

/// The name of a member of an `Enum`, and any other object itself.
fn name_of<'py>(object: &Object<'py>) -> PyResult<Object<'py>> {
    let py = object.py();
    if !object.is_exact_instance_of::<PyString>()
        && let Some(module) = modules::loaded(py).get_item(intern!(py, "enum"))?
        && object.is_instance(&module.getattr(intern!(py, "Enum"))?)?
    {
        // A combination of flags may have no name.
        let name = object.getattr(intern!(py, "_name_"))?;
        return Ok(if name.is_none() {
            object.repr()?.into_any()
        } else {
            name
        });
    }
    Ok(object.clone())
}

fn has_items(object: &Object<'_>, only_lists: bool) -> PyResult<bool> {
    let is_list =
        object.is_exact_instance_of::<PyList>() || object.is_exact_instance_of::<PyTuple>();
    if is_list || only_lists || object.is_instance_of::<PyBytes>() {
        return Ok(is_list);
    }
    ask(object, intern!(object.py(), "has_items"))
}

fn is_mapping(object: &Object<'_>) -> PyResult<bool> {
    Ok(object.is_instance_of::<PyDict>() || ask(object, intern!(object.py(), "is_mapping"))?)
}

fn ask<'py>(object: &Object<'py>, question: &Bound<'py, PyString>) -> PyResult<bool> {
    let views = super::items::views(object.py())?;
    views.call_method1(question, (object,))?.is_truthy()
}
