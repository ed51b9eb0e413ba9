//! The quantum in which each variable's input is added up, chosen so that no sum can overflow.
//!
//! It changes only when the user sets a value, so a run that is split or resumed has the same.

use std::collections::HashMap;

use zekit_compiler::terms::{Range, Term, Terms};
use zekit_kernels::snn::Side;

use crate::precision::Precision;
use crate::snn::evaluate::Scene;
use crate::snn::model::{BY_COPY, BY_STEP, Id, Model, Symbol, VARYING};
use crate::{Error, Result, platform};

/// The worst case takes this many bits of a sum, which leaves one for rounding and one for the sign.
const NARROW_BITS: i32 = 30;
const WIDE_BITS: i32 = 60;
/// One word is enough for f32 if the least weight is this many quanta.
const FINE_ENOUGH: f64 = 65536.0;
/// A bound further past an amount's first values would leave them too few bits, and is not used.
const FARTHEST_BOUND: f64 = (1 << 30) as f64;
/// How far past them an amount without a bound may grow.
const HEADROOM: f64 = (1 << 20) as f64;
/// A time that is typical of a run's start.
const EARLY_STEP: f64 = 1000.0;
/// How often a bound is carried through a synapse's statements.
const PASSES: usize = 3;
/// Both a quantum and its inverse must be normal in f32.
const MAX_F32_EXPONENT: i32 = 120;
const MAX_F64_EXPONENT: i32 = 1000;
/// No draw is larger.
const MAX_NORMAL: f64 = 8.6;

/// A statement that adds to a neuron's variable.
struct Inflow {
    /// Whose spike does it, and its place among those of that side.
    origin: (Side, usize),
    channel: usize,
    amount: Term,
    /// The most times that one neuron can get it in a step.
    fan: f64,
    /// Its limit's place, unless the amount is known to fit.
    limit: Option<usize>,
}

struct Analysis {
    block: usize,
    terms: Terms<Symbol>,
    stores: Vec<(Id, Term)>,
    inflows: Vec<Inflow>,
}

/// What a network's input depends on.
pub struct Scales {
    /// The variable of each channel.
    pub variables: Vec<Id>,
    /// The fields whose values matter.
    pub sources: Vec<Id>,
    analyses: Vec<Analysis>,
    limits: usize,
    is_by_copy: bool,
}

/// The scales for the present values.
#[derive(Default)]
pub struct Sizes {
    pub are_wide: Vec<bool>,
    /// For each copy, or once for all: each channel's quantum and its inverse, and then each limit.
    pub numbers: Vec<f64>,
}

/// What all of a channel's inflows are like.
#[derive(Clone, Copy)]
struct Demand {
    worst: f64,
    count: f64,
    /// The least magnitude other than 0, or 0 if that is unknown.
    finest: f64,
    range: Option<Range>,
}

impl Scales {
    pub fn new(model: &Model) -> Result<Self> {
        let (variables, sources, analyses, limits, is_by_copy) = Default::default();
        let mut scales = Self { variables, sources, analyses, limits, is_by_copy };
        for (block, projection) in model.active_projections() {
            let mut terms = model.blocks[block].terms.clone();
            let (ids, values): (Vec<_>, Vec<_>) =
                projection.statements.iter().flat_map(|it| &it.stores).copied().unzip();
            let (mut roots, mut inflows) = (model.resolve(&mut terms, &values)?, Vec::new());
            let stores = ids.into_iter().zip(roots.iter().copied()).collect();
            for cause in [Side::Pre, Side::Post] {
                for (place, &(side, id, amount)) in
                    projection.statements[cause as usize].additions.iter().enumerate()
                {
                    let amount = model.resolve(&mut terms, &[amount])?[0];
                    let is_known = terms.traits(&[amount], |it| model.traits(it))[&amount]
                        & (VARYING | BY_STEP)
                        == 0
                        || fixed_field(model, &terms, amount).is_some();
                    let limit = (!is_known).then_some(scales.limits);
                    let (channel, fan) = (scales.channel(id), projection.wiring.fan(side)? as f64);
                    scales.limits += usize::from(!is_known);
                    inflows.push(Inflow { origin: (cause, place), channel, amount, fan, limit });
                    roots.push(amount);
                }
            }
            let symbols = terms.symbols(&roots);
            scales.is_by_copy |= symbols.iter().any(|&symbol| model.traits(symbol) & BY_COPY != 0);
            scales.sources.extend(symbols.into_iter().filter_map(Symbol::field));
            scales.analyses.push(Analysis { block, terms, stores, inflows });
        }
        Ok(scales)
    }

    fn channel(&mut self, id: Id) -> usize {
        self.variables.iter().position(|&known| known == id).unwrap_or_else(|| {
            self.variables.push(id);
            self.variables.len() - 1
        })
    }

    /// How many [numbers](Sizes::numbers) a copy has.
    pub fn width(&self) -> usize {
        2 * self.variables.len() + self.limits
    }

    /// The channel of an addition, and the place of its limit among the numbers.
    pub fn places(&self, block: usize, cause: Side, place: usize) -> (usize, Option<usize>) {
        let mut inflows =
            self.analyses.iter().filter(|it| it.block == block).flat_map(|it| &it.inflows);
        let inflow =
            inflows.find(|it| it.origin == (cause, place)).expect("every addition was analysed");
        (inflow.channel, inflow.limit.map(|limit| 2 * self.variables.len() + limit))
    }

    pub fn sizes(&self, model: &Model, precision: Precision) -> Result<Sizes> {
        let (rows, mut are_wide) =
            (if self.is_by_copy { model.copies } else { 1 }, vec![false; self.variables.len()]);
        let mut numbers = platform::zeros::<f64>(rows * self.width())?;
        for (copy, row) in numbers.chunks_mut(self.width().max(1)).enumerate() {
            let (quanta, limits) = row.split_at_mut(2 * self.variables.len());
            let none = Demand { worst: 0.0, count: 0.0, finest: f64::INFINITY, range: None };
            let mut demands = vec![none; self.variables.len()];
            for analysis in &self.analyses {
                for (inflow, range) in analysis.inflows.iter().zip(analysis.amounts(model, copy)) {
                    let demand = &mut demands[inflow.channel];
                    demand.add(
                        inflow,
                        range,
                        fixed_field(model, &analysis.terms, inflow.amount)
                            .map(|id| model[id].extent.finest),
                    );
                    if !precision.round(4.0 * demand.worst).is_finite() {
                        let (name, path) = (
                            &model.blocks[analysis.block].name,
                            model.path(self.variables[inflow.channel]),
                        );
                        return Err(Error::InvalidArgument(format!(
                            "what `{name}` adds to {path} may be infinite or NaN: check its values, or bound it with `clip`"
                        )));
                    }
                    inflow
                        .limit
                        .into_iter()
                        .for_each(|limit| limits[limit] = range.most() * (1.0 + 1e-4));
                }
            }
            for ((demand, pair), is_wide) in
                demands.iter().zip(quanta.chunks_mut(2)).zip(&mut are_wide)
            {
                let (quantum, needs_two_words) = demand.quantum(precision);
                pair.copy_from_slice(&[quantum, 1.0 / quantum]);
                *is_wide |= needs_two_words;
            }
        }
        Ok(Sizes { are_wide, numbers })
    }

    /// The limits of the amounts that are checked, for each copy in turn. None if the values allow
    /// no run.
    pub fn limits(&self, model: &Model) -> Option<Vec<f64>> {
        let numbers = self.sizes(model, Precision::F64).ok()?.numbers;
        let rows = numbers.chunks(self.width().max(1));
        Some(rows.flat_map(|row| &row[2 * self.variables.len()..]).copied().collect())
    }
}

/// The field, if a term is no more than one that differs between synapses and never changes.
fn fixed_field(model: &Model, terms: &Terms<Symbol>, term: Term) -> Option<Id> {
    let symbol = terms.as_symbol(term)?;
    symbol.field().filter(|&id| !model[id].changes() && model.traits(symbol) == VARYING)
}

impl Demand {
    fn add(&mut self, inflow: &Inflow, range: Range, finest: Option<f64>) {
        let is_single = range.low == range.high && inflow.limit.is_none();
        let single = if range.low == 0.0 { f64::INFINITY } else { range.most() };
        self.finest = self.finest.min(finest.unwrap_or(if is_single { single } else { 0.0 }));
        self.range = Some(self.range.map_or(range, |known| known.hull(range)));
        self.worst += inflow.fan * range.most();
        self.count += inflow.fan;
    }

    /// The quantum, and whether a sum needs two words.
    fn quantum(&self, precision: Precision) -> (f64, bool) {
        let most = if precision == Precision::F32 { MAX_F32_EXPONENT } else { MAX_F64_EXPONENT };
        let power =
            |exponent: i32| f64::from_bits(((exponent.clamp(-most, most) + 1023) as u64) << 52);
        // With only one weight, a sum just counts spikes.
        let only = self
            .range
            .filter(|range| range.low == range.high && self.finest > 0.0)
            .map(|range| range.low);
        if let Some(weight) =
            only.filter(|weight| (power(-most)..power(most)).contains(&weight.abs()))
        {
            return (precision.round(weight), self.count > power(NARROW_BITS));
        }
        let above = (self.worst.to_bits() >> 52) as i32 - 1022;
        let narrow = power(above - NARROW_BITS);
        match self.worst == 0.0
            || (precision == Precision::F32 && self.finest >= FINE_ENOUGH * narrow)
        {
            true => (narrow, false),
            false => (power(above - WIDE_BITS), true),
        }
    }
}

/// What is assumed of whatever changes as the network runs.
#[derive(Clone, Copy, PartialEq)]
enum Outlook {
    Anything,
    /// It is still early, and a neuron's variable is among its given values or in this range.
    Early(Option<Range>),
}

impl Analysis {
    /// Where each inflow's amount lies. One that is checked as the network runs may get less than all
    /// that it could be.
    fn amounts(&self, model: &Model, copy: usize) -> Vec<Range> {
        let outlooks = [
            Outlook::Anything,
            Outlook::Early(Some(Range { low: -1.0, high: 1.0 })),
            Outlook::Early(None),
        ];
        let [certain, near, given] = outlooks.map(|outlook| self.follow(model, copy, outlook));
        let amount = |(at, inflow): (usize, &Inflow)| {
            let first =
                [near[at], given[at]].map(Range::most).into_iter().find(|it| it.is_normal());
            let first = first.unwrap_or(1.0);
            // A range forgets NaN at a `clip`. Only that can widen an amount that the host computes.
            let is_unsure = inflow.limit.is_none() && certain[at].low != certain[at].high;
            match inflow.limit.is_none() || certain[at].most() <= first * FARTHEST_BOUND {
                true if is_unsure && self.is_nan(model, copy, inflow.amount) => Range::ALL,
                true => certain[at],
                false => Range { low: -first * HEADROOM, high: first * HEADROOM },
            }
        };
        self.inflows.iter().enumerate().map(amount).collect()
    }

    /// Whether an amount is the same for all synapses, and NaN.
    fn is_nan(&self, model: &Model, copy: usize, amount: Term) -> bool {
        if fixed_field(model, &self.terms, amount).is_some() {
            return false;
        }
        let (mut terms, scene) = (self.terms.clone(), Scene::new(model, 0));
        let given =
            |terms: &mut Terms<_>, symbol| Some(terms.constant(scene.single(symbol, copy, 0)));
        let folded = terms.substitute(&[amount], given)[0];
        terms.value(folded).is_some_and(f64::is_nan)
    }

    /// The amounts, after a few events.
    fn follow(&self, model: &Model, copy: usize, outlook: Outlook) -> Vec<Range> {
        let given = |id: Id| match model.traits(Symbol::Field(id, None)) & !BY_COPY {
            0 => Range::point(model[id].table.row(copy, 0)[0]),
            _ => model[id].extent.range,
        };
        let between = |low, high| Range { low, high };
        let range = |known: &HashMap<Id, Range>, symbol| match (symbol, outlook) {
            (Symbol::Field(id, _), _) if known.contains_key(&id) => known[&id],
            (Symbol::Field(id, _), Outlook::Anything) if model[id].changes() => Range::ALL,
            (Symbol::Field(id, Some(_)), Outlook::Early(Some(near))) if model[id].changes() => {
                given(id).hull(near)
            }
            (Symbol::Field(id, _), _) => given(id),
            (Symbol::Copy, _) => Range::point(copy as f64),
            (Symbol::Draw(draw), Outlook::Anything) if draw.is_normal => {
                between(-MAX_NORMAL, MAX_NORMAL)
            }
            (Symbol::Draw(draw), _) if draw.is_normal => between(-1.0, 1.0),
            (Symbol::Draw(_), Outlook::Anything) => between(0.0, 1.0),
            (Symbol::Draw(_), _) => between(0.1, 0.9),
            (_, Outlook::Anything) => between(0.0, i32::MAX.into()),
            // One time, so that its difference from a time that was stored is not negative.
            (Symbol::Step, _) => Range::point(EARLY_STEP),
            (Symbol::Elapsed | Symbol::Index(_), _) => between(0.0, EARLY_STEP),
        };
        let (values, mut known) =
            (Vec::from_iter(self.stores.iter().map(|store| store.1)), HashMap::new());
        for _ in 0..PASSES {
            let stored = self.terms.ranges(&values, |symbol| range(&known, symbol));
            known.clear();
            for (&(id, _), new) in self.stores.iter().zip(stored) {
                let all = known.entry(id).or_insert_with(|| given(id));
                *all = all.hull(new);
            }
        }
        let amounts = Vec::from_iter(self.inflows.iter().map(|inflow| inflow.amount));
        self.terms.ranges(&amounts, |symbol| range(&known, symbol))
    }
}
