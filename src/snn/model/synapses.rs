//! A projection's texts.

use zekit_compiler::math::Function;
use zekit_compiler::terms::{Term, Terms};

use super::reader::{Derivative, Reader};
use super::{Block, GLOBAL, Id, Kind, Model, Part, Role, Statements, Symbol, builtin};
use crate::snn::wiring::Wiring;
use crate::{Error, Result};

/// A kind of synapse, in Brian2's notation. An empty text is left out.
#[derive(Clone, Copy, Debug, Default)]
pub struct SynapseModel<'a> {
    /// Its variables, or the name of a model, whose statements follow those given here.
    pub equations: &'a str,
    /// What a spike of its source does on arriving.
    pub on_pre: &'a str,
    /// What a spike of its target does.
    pub on_post: &'a str,
}

pub struct Projection {
    /// Its sources and its targets.
    pub ends: [Part; 2],
    pub wiring: Wiring,
    /// What the spikes of each side do.
    pub statements: [Statements; 2],
    /// The step of each synapse's last event, if anything decays.
    pub times: Option<Id>,
}

impl Model {
    /// `wire` is called once the texts are known to be right.
    pub fn connect(
        &mut self,
        name: &str,
        ends: [Part; 2],
        given: &SynapseModel,
        wire: impl FnOnce(&[Part; 2]) -> Result<Wiring>,
    ) -> Result<()> {
        let named = builtin::named(given.equations, &builtin::SYNAPSES)?;
        let base = named
            .map_or(SynapseModel { equations: given.equations, ..Default::default() }, |it| it.0);
        let texts = [[given.on_pre, base.on_pre], [given.on_post, base.on_post]]
            .map(|texts| texts.join("\n"));
        let (mut reader, mut terms) =
            (Reader::new(self, 0, Some(ends.each_ref().map(|it| it.block))), Terms::default());
        let (derivatives, _) = reader.equations(&mut terms, base.equations)?;
        let decayed = derivatives.iter().map(|it| Some((it.id, decay(&mut terms, it, self.dt)?)));
        let decayed: Option<Vec<_>> = decayed.collect();
        let mut read = |what, text: &str| match text.trim() {
            "" => Ok(Statements::default()),
            _ => reader.statements(&mut terms, what, text, decayed.as_deref().unwrap_or_default()),
        };
        let statements = [read("`on_pre`", &texts[0])?, read("`on_post`", &texts[1])?];
        let is_constant = |symbol: Symbol| match symbol {
            Symbol::Field(id, None) => !reader.fields[id.field].changes(),
            _ => symbol == Symbol::Copy,
        };
        let stands_alone = |it: &Derivative| {
            terms
                .symbols(&[it.slope])
                .into_iter()
                .all(|symbol| symbol == Symbol::Field(it.id, None) || is_constant(symbol))
        };
        if decayed.is_none() || !derivatives.iter().all(stands_alone) {
            let cause = "an event-driven equation must be linear in its variable, and otherwise have only the synapse's parameters";
            return Err(Error::Formula(cause.into()));
        }
        let times = (!derivatives.is_empty()).then(|| reader.add("last event", Role::Counter));
        named.iter().for_each(|it| reader.start_with(it.1));
        let (fields, wiring) = (reader.fields, wire(&ends)?);
        for &(_, id, _) in statements.iter().flat_map(|it| &it.additions) {
            let (global, others) = self.blocks.split_at_mut(GLOBAL + 1);
            others[id.block - GLOBAL - 1].fields[id.field].make_variable(&global[GLOBAL]);
        }
        let parts = ends
            .each_ref()
            .map(|it| format!("{}[{}:{}]", self.blocks[it.block].name, it.span.start, it.span.end))
            .join(" to ");
        let description = [base.equations, &texts[0], &texts[1], &parts].join("\n--\n");
        let (size, projection) = (wiring.len(), Projection { ends, wiring, statements, times });
        self.blocks.push(Block {
            description,
            terms,
            fields,
            ..Block::new(name, size, Kind::Projection(projection))
        });
        Ok(())
    }
}

/// A variable's value now, from that at the synapse's last event.
fn decay(terms: &mut Terms<Symbol>, derivative: &Derivative, dt: f64) -> Option<Term> {
    let own = Symbol::Field(derivative.id, None);
    let [rate, drive] = terms.affine(derivative.slope, own)?;
    let (x, elapsed, dt) = (terms.symbol(own), terms.symbol(Symbol::Elapsed), terms.constant(dt));
    let (each_step, time) = (terms.multiply(rate, dt), terms.multiply(elapsed, dt));
    let exponent = terms.multiply(each_step, elapsed);
    let (factor, share) = (terms.math(Function::Exp, exponent), terms.exprel(exponent));
    let rise = terms.multiply(drive, time);
    let risen = terms.multiply(rise, share);
    Some(terms.multiply_add(x, factor, risen))
}
