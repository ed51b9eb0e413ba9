//! Sets values: from arrays, formulas and series.

use zekit_compiler::formula::check_name;

use crate::error::require;
use crate::snn::Network;
use crate::snn::model::{
    Extent, Field, GLOBAL, Id, Kind, Part, Role, Symbol, Table, Values, formula, mentions_unit,
};
use crate::snn::plan::Scales;
use crate::{Error, Result, platform};

/// What a path can set.
#[derive(Clone, Copy, PartialEq)]
enum Target<'a> {
    Field(Id),
    Delay,
    NewGlobal(&'a str),
}

impl Network {
    fn target<'a>(&self, path: &'a str) -> Result<(Part, Target<'a>)> {
        let (model, (part, name)) = (&self.model, self.model.split(path)?);
        if part.block == GLOBAL {
            check_name(name).map_err(Error::InvalidArgument)?;
            require!(
                !["t", "dt", "i", "j", "N", "copy"].contains(&name),
                "`{name}` is zekit's own name"
            );
            let namesakes = (GLOBAL + 1..model.blocks.len())
                .filter_map(|block| Some(Id { block, field: model.blocks[block].find(name)? }));
            let takes_it = |id: Id| model[id].role == Role::External && !model[id].has_value();
            if let Some(id) = namesakes.clone().next().filter(|_| !namesakes.clone().any(takes_it))
            {
                return Err(Error::InvalidArgument(format!(
                    "`{name}` would change nothing, since {} has a value of its own: set that",
                    model.path(id)
                )));
            } else if model.blocks[GLOBAL].find(name).is_none() {
                return Ok((part, Target::NewGlobal(name)));
            }
        }
        let Some(id) = self.field(&part, name)? else { return Ok((part, Target::Delay)) };
        require!(
            !matches!(model[id].role, Role::Expression(_) | Role::Counter),
            "{} can be read, but not set",
            model.path(id)
        );
        Ok((part, Target::Field(id)))
    }

    /// Sets a variable or a parameter. `shape` has 1 row or one for each copy, and 1 column or one for
    /// each neuron or synapse.
    pub fn set(&mut self, path: &str, values: &[f64], shape: [usize; 2]) -> Result<()> {
        let ((part, target), copies) = (self.target(path)?, self.model.copies);
        require!(
            [1, copies].contains(&shape[0]),
            "`{path}` takes 1 row of values, or one for each of {copies} copies, not {}",
            shape[0]
        );
        self.assign(path, &part, target, table(path, &part, values, shape)?)
    }

    /// Sets it to what a formula gives now.
    pub fn set_text(&mut self, path: &str, text: &str) -> Result<()> {
        let (part, target) = self.target(path)?;
        let mut terms = self.model.blocks[part.block].terms.clone();
        let root = formula(&self.model, &part, &mut terms, text)?;
        let symbols = terms.symbols(&[root]);
        let has_unit = mentions_unit(text)
            || symbols.iter().filter_map(|it| it.field()).any(|id| self.model[id].has_unit);
        let is_rate = matches!(self.model.blocks[part.block].kind, Kind::Source(_));
        require!(
            !is_rate || !has_unit,
            "`{path}` is in hertz already, so its formula takes no unit, nor a value that was set with one"
        );
        require!(
            !symbols.contains(&Symbol::Step)
                || matches!(target, Target::Field(id) if self.model[id].changes()),
            "`{path}` would get its value only once: for one that follows `t`, use a series, or write it in the equations"
        );
        let draws = symbols.iter().any(|symbol| matches!(symbol, Symbol::Draw(_)));
        let values = self.evaluate(
            &part,
            &mut terms,
            root,
            self.model.has_own_noise && target != Target::Delay,
        )?;
        self.assign(path, &part, target, values)?;
        if let (_, Target::Field(id)) = self.target(path)? {
            self.model[id].has_unit = has_unit;
        }
        self.formulas = self.formulas.wrapping_add(draws.into());
        Ok(())
    }

    /// Makes a parameter of a whole population vary in time. Each row lasts `interval` ms, and the last
    /// for ever.
    pub fn set_series(
        &mut self,
        path: &str,
        values: &[f64],
        shape: [usize; 2],
        interval: f64,
    ) -> Result<()> {
        let ((part, target), dt) = (self.target(path)?, self.model.dt);
        let (block, steps) = (&self.model.blocks[part.block], (interval / dt).round());
        let is_parameter = !matches!(target, Target::Field(id) if self.model[id].changes())
            && target != Target::Delay;
        require!(
            is_parameter && part.span.len() == block.size,
            "a series is for a parameter of a whole population, which `{path}` is not"
        );
        require!(
            block.projection().is_none() || shape[1] == 1,
            "all of a projection's synapses share a series, so it has 1 column"
        );
        require!(shape[0] > 0, "a series needs a row of values");
        let is_whole = steps >= 1.0 && (interval / dt - steps).abs() <= 1e-6 * steps;
        require!(
            is_whole,
            "a series' interval must be a whole number of steps of {dt} ms, not {interval}"
        );
        self.assign(
            path,
            &part,
            target,
            Table { interval: Some(steps as u32), ..table(path, &part, values, shape)? },
        )
    }

    fn assign(&mut self, path: &str, part: &Part, target: Target, values: Table) -> Result<()> {
        if let Some(at) = values.data.iter().position(|value| value.is_nan()) {
            return Err(Error::InvalidArgument(format!("value {at} for `{path}` is NaN")));
        }
        match target {
            _ if part.span.is_empty() => Ok(()),
            Target::Field(id) => {
                let matters =
                    self.binding.as_ref().is_none_or(|it| it.plan.scales.sources.contains(&id));
                let before = (matters && self.steps > 0).then(|| self.limits()).flatten();
                self.assign_field(id, part, values)?;
                before.map_or(Ok(()), |before| self.allow_for_learning(&before))
            }
            Target::Delay => self.assign_delays(part, &values),
            Target::NewGlobal(name) => {
                self.release()?;
                let mut field = Field::new(name, Role::Declared);
                field.replace(values);
                self.model.blocks[GLOBAL].fields.push(field);
                Ok(())
            }
        }
    }

    /// The [limits](Scales::limits) on input, for the present values.
    fn limits(&self) -> Option<Vec<f64>> {
        match &self.binding {
            Some(binding) => binding.plan.scales.limits(&self.model),
            None => Scales::new(&self.model).ok()?.limits(&self.model),
        }
    }

    /// If a limit on input is now less than it was `before`, counts what the synapses have learnt among
    /// their given values, since it may be more than the new bounds.
    fn allow_for_learning(&mut self, before: &[f64]) -> Result<()> {
        let is_kept = |now: Vec<f64>| {
            now.len() == before.len() && now.iter().zip(before).all(|(now, before)| now >= before)
        };
        if self.limits().is_none_or(is_kept) {
            return Ok(());
        }
        for id in self.model.ids() {
            let block = &self.model.blocks[id.block];
            if block.projection().is_some() && self.model[id].role == Role::Variable {
                let mut learnt = Table::zeros([self.model.copies, block.size])?;
                self.read(
                    &Part { block: id.block, span: 0..block.size },
                    Some(id),
                    &mut learnt.data,
                )?;
                self.model[id].extent = self.model[id].extent.with(Extent::of(&learnt.data));
            }
        }
        Ok(())
    }

    fn assign_field(&mut self, id: Id, part: &Part, mut values: Table) -> Result<()> {
        if self.model[id].values == Values::Integers {
            values.data.iter_mut().for_each(|value| *value = value.trunc());
        }
        let (size, is_source) = (
            self.model.blocks[id.block].size,
            matches!(self.model.blocks[id.block].kind, Kind::Source(_)),
        );
        let (is_whole, field, old) =
            (part.span.len() == size, &self.model[id], &self.model[id].table);
        if is_source {
            self.model.require_rates(&values.data)?;
        }
        let has_rest = is_whole || (field.has_value() && old.interval.is_none());
        require!(
            has_rest,
            "set all of {} to plain values before a part of it",
            self.model.path(id)
        );
        let extent = if is_whole {
            Extent::of(&values.data)
        } else {
            field.extent.with(Extent::of(&values.data))
        };
        let shape = if is_whole { values.shape } else { [values.shape[0].max(old.shape[0]), size] };
        let fits =
            is_source || field.changes() || (shape == old.shape && values.interval == old.interval);
        if !fits {
            self.release()?;
        }
        match &mut self.binding {
            Some(binding) if binding.has(&self.model, id) => {
                binding.put(&self.model, id, part.span.clone(), &values)?
            }
            _ if is_whole => self.model[id].table = values,
            _ => self.model[id].table.overlay(size, part.span.clone(), &values)?,
        }
        (self.model[id].extent, self.model[id].has_unit) = (extent, false);
        self.model.blocks[id.block].restart_at(self.steps);
        self.binding.iter_mut().for_each(|binding| binding.note(id));
        Ok(())
    }

    fn assign_delays(&mut self, part: &Part, values: &Table) -> Result<()> {
        require!(
            values.shape[0] == 1,
            "all copies share their delays, so they take 1 row of values"
        );
        let (dt, size, mut given) = (self.model.dt, self.model.blocks[part.block].size, Vec::new());
        let is_wrong = |delay: &&f64| **delay < 0.0 || (**delay / dt).round() > u16::MAX.into();
        if let Some(delay) = values.data.iter().find(is_wrong) {
            return Err(Error::InvalidArgument(format!(
                "a delay is from 0 to {} steps of {dt} ms, not {delay} ms",
                u16::MAX
            )));
        }
        platform::convert(&mut given, &values.data, |delay| (delay / dt).round() as u16)?;
        self.reshape("set delays")?;
        let Kind::Projection(projection) = &mut self.model.blocks[part.block].kind else {
            unreachable!("only a projection has delays")
        };
        if part.span.len() == size {
            return projection.wiring.set_delays(&given);
        }
        let mut all = platform::zeros::<u16>(size)?;
        projection.wiring.for_each(&(0..size), |number, _, delay| all[number] = delay)?;
        all[part.span.clone()]
            .iter_mut()
            .zip(given.iter().cycle())
            .for_each(|(old, &new)| *old = new);
        projection.wiring.set_delays(&all)
    }
}

fn table(
    path: &str,
    part: &Part,
    values: &[f64],
    shape @ [rows, columns]: [usize; 2],
) -> Result<Table> {
    let size = part.span.len();
    require!(
        [1, size].contains(&columns),
        "`{path}` takes 1 value in a row, or one for each of {size}, not {columns}"
    );
    require!(
        rows.checked_mul(columns) == Some(values.len()),
        "{rows} rows of {columns} are not {} values",
        values.len()
    );
    Ok(Table { shape, data: platform::copied(values)?, interval: None })
}
