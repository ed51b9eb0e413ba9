//! Rearranging terms.

use std::collections::HashMap;

use super::{Node, Operation, Symbol, Term, Terms};
use crate::formula::RealOp::{Add, Divide, Multiply, Negate, Subtract};

impl<S: Symbol> Terms<S> {
    /// Builds `order` again, in which `replace` may put something else for any term. It is given the
    /// old term and, unless that is a leaf, its operation with the new operands.
    fn rebuild<U: Symbol>(
        &mut self,
        order: &[(Term, Node<U>)],
        roots: &[Term],
        mut replace: impl FnMut(&mut Self, Term, Option<(Operation, [Term; 4])>) -> Term,
    ) -> Vec<Term> {
        let mut new = HashMap::new();
        for &(old, node) in order {
            let term = match node {
                Node::Constant(bits) => self.intern(Node::Constant(bits)),
                Node::Apply(operation, operands)
                    if operands.iter().all(|at| new.contains_key(at)) =>
                {
                    replace(self, old, Some((operation, operands.map(|at| new[&at]))))
                }
                _ => replace(self, old, None),
            };
            new.insert(old, term);
        }
        roots.iter().map(|root| new[root]).collect()
    }

    fn order(&self, roots: &[Term], is_leaf: impl Fn(Term) -> bool) -> Vec<(Term, Node<S>)> {
        self.needed(roots, is_leaf).into_iter().map(|term| (term, self.node(term))).collect()
    }

    /// Copies `roots` from `other`. `leaf` gives what stands for each symbol, and for each other term
    /// that `is_leaf`.
    pub fn import<U: Symbol>(
        &mut self,
        other: &Terms<U>,
        roots: &[Term],
        is_leaf: impl Fn(Term) -> bool,
        mut leaf: impl FnMut(&mut Self, Term) -> Term,
    ) -> Vec<Term> {
        self.rebuild(&other.order(roots, &is_leaf), roots, |terms, old, parts| match parts {
            Some((operation, operands)) if !is_leaf(old) => terms.apply(operation, &operands),
            _ => leaf(terms, old),
        })
    }

    /// `roots`, with whatever `value` gives in place of a symbol.
    pub fn substitute(
        &mut self,
        roots: &[Term],
        mut value: impl FnMut(&mut Self, S) -> Option<Term>,
    ) -> Vec<Term> {
        self.rebuild(&self.order(roots, |_| false), roots, |terms, old, parts| match parts {
            Some((operation, operands)) => terms.apply(operation, &operands),
            None => terms.as_symbol(old).and_then(|symbol| value(terms, symbol)).unwrap_or(old),
        })
    }

    /// For each term that `roots` need, the union of the `traits` of its symbols.
    pub fn traits(&self, roots: &[Term], traits: impl FnMut(S) -> u8) -> HashMap<Term, u8> {
        self.fold(roots, |_| 0, traits, |_, [a, b, c, d]| a | b | c | d)
    }

    /// `roots`, multiplying by the inverse of each divisor that `is_fixed`. This changes last bits.
    pub fn invert_divisors(
        &mut self,
        roots: &[Term],
        is_fixed: impl Fn(Term) -> bool,
    ) -> Vec<Term> {
        self.rebuild(&self.order(roots, |_| false), roots, |terms, old, parts| {
            match (parts, terms.node(old)) {
                (Some((_, [a, b, ..])), Node::Apply(Operation::Real(Divide), [_, divisor, ..]))
                    if is_fixed(divisor) && !is_fixed(old) =>
                {
                    let one = terms.constant(1.0);
                    let inverse = terms.divide(one, b);
                    terms.multiply(a, inverse)
                }
                (Some((operation, operands)), _) => terms.apply(operation, &operands),
                _ => old,
            }
        })
    }

    /// `roots`, with each sum of a product rounded once. This changes last bits.
    pub fn fuse(&mut self, roots: &[Term]) -> Vec<Term> {
        self.rebuild(&self.order(roots, |_| false), roots, |terms, old, parts| {
            let Some((operation, operands @ [a, b, ..])) = parts else { return old };
            match (operation, [(a, b), (b, a)].map(|(one, other)| (terms.node(one), other))) {
                (
                    Operation::Real(Add),
                    [(Node::Apply(Operation::Real(Multiply), [x, y, ..]), addend), _]
                    | [_, (Node::Apply(Operation::Real(Multiply), [x, y, ..]), addend)],
                ) => terms.apply(Operation::Fma, &[x, y, addend]),
                _ => terms.apply(operation, &operands),
            }
        })
    }

    /// `[slope, rest]` such that `root` is `slope * x + rest` and neither depends on `x`, if there
    /// are such.
    pub fn affine(&mut self, root: Term, x: S) -> Option<[Term; 2]> {
        let [zero, one] = [0.0, 1.0].map(|value| self.constant(value));
        let mut forms: HashMap<Term, [Term; 2]> = HashMap::new();
        for (term, node) in self.order(&[root], |_| false) {
            let form = match node {
                Node::Symbol(symbol) if symbol == x => [one, zero],
                Node::Apply(operation, operands)
                    if operands.iter().any(|at| forms.contains_key(at)) =>
                {
                    let [a, b, c, d] = operands.map(|at| *forms.get(&at).unwrap_or(&[zero, at]));
                    let [has_a, has_b, ..] = operands.map(|at| forms.contains_key(&at));
                    let operands = |part: usize| match operation {
                        Operation::Real(Add | Subtract) => {
                            Some([a[part], b[part], b[part], b[part]])
                        }
                        Operation::Real(Negate) => Some([a[part]; 4]),
                        Operation::Real(Multiply | Divide) if !has_b => {
                            Some([a[part], b[1], b[1], b[1]])
                        }
                        Operation::Real(Multiply) if !has_a => {
                            Some([a[1], b[part], b[part], b[part]])
                        }
                        Operation::Choose(_) if !has_a && !has_b => {
                            Some([a[1], b[1], c[part], d[part]])
                        }
                        _ => None,
                    };
                    [operands(0)?, operands(1)?].map(|operands| self.apply(operation, &operands))
                }
                _ => continue,
            };
            forms.insert(term, form);
        }
        Some(*forms.get(&root).unwrap_or(&[zero, root]))
    }
}
