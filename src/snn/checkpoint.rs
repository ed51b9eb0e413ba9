//! Saving a network's state, and going back to it.

use std::path::Path;

use zekit_checkpoint::Archive;
use zekit_compiler::terms::Range;

use super::model::{Block, Extent, Field, GLOBAL, Id, Kind, Role, Table};
use super::network::MAX_STEPS;
use super::sources::Source;
use super::{Network, OPTIONS};
use crate::options::Settings;
use crate::precision::Precision;
use crate::{Error, Result, platform};

const KIND: &str = "network";
const PRECISIONS: [(&str, Option<Precision>); 3] =
    [("none", None), ("f32", Some(Precision::F32)), ("f64", Some(Precision::F64))];

/// What a run's clock and options were.
struct Header {
    options: String,
    steps: u32,
    formulas: u32,
    precision: Option<Precision>,
    /// The names of the network's own values.
    values: String,
}

/// What a block has besides its fields.
#[derive(Default)]
struct Traffic {
    recent: Vec<u32>,
    /// That of a Poisson source's epochs.
    origin: u32,
    /// The step and the neuron of each of a list's spikes.
    listed: Vec<u32>,
}

impl Network {
    fn exchange_header(&self, archive: &mut Archive, header: &mut Header) -> Result<()> {
        let names =
            Vec::from_iter(self.model.blocks[GLOBAL + 1..].iter().map(|block| &*block.name));
        archive.check_text("parts", &names.join(" "))?;
        archive.check("dt", self.model.dt)?;
        archive.check("copies", self.model.copies)?;
        archive.text("options", &mut header.options)?;
        archive.number_in("steps", &mut header.steps, ..=MAX_STEPS)?;
        archive.number("formulas", &mut header.formulas)?;
        archive.choice("precision", &mut header.precision, &PRECISIONS)?;
        Ok(archive.text("values", &mut header.values)?)
    }

    fn exchange_traffic(
        &self,
        archive: &mut Archive,
        block: usize,
        steps: u32,
        traffic: &mut Traffic,
    ) -> Result<()> {
        let (model, own) = (&self.model, &self.model.blocks[block]);
        archive.within(&format!("part.{}", own.name), |archive| {
            archive.check_text("model", &own.description)?;
            archive.check("size", own.size)?;
            if let Some(projection) = own.projection() {
                let own = projection.wiring.checksum();
 let mut saved = own;
                archive.number("wiring", &mut saved)?;
                let fault = "is that of other synapses or delays: build the network with the same seed and in the same order";
                return if saved == own { Ok(()) } else { Err(archive.refusal("wiring", fault)) };
            }
            archive.vector("recent", &mut traffic.recent)?;
            let words = model.longest_delay(block) as usize * model.copies * own.size.div_ceil(32);
            archive.require("recent", [0, words].contains(&traffic.recent.len()))?;
            match own.kind {
                Kind::Source(Source::Poisson { .. }) => archive.number_in("origin", &mut traffic.origin, ..=steps),
                Kind::Source(Source::List(_)) => {
                    archive.vector("spikes", &mut traffic.listed)?;
                    let (spikes, rest) = traffic.listed.as_chunks::<2>();
                    archive.require("spikes", rest.is_empty() && spikes.is_sorted() && spikes.iter().all(|it| (it[1] as usize) < own.size))
                }
                _ => Ok(()),
            }
        })?;
        Ok(())
    }

    fn exchange_field(
        &self,
        archive: &mut Archive,
        block: &Block,
        field: &mut Field,
    ) -> Result<()> {
        let Field { name, role, table: Table { shape, data, interval }, extent, .. } = field;
        let (mut steps, mut bounds) =
            (interval.unwrap_or(0), [extent.range.low, extent.range.high, extent.finest]);
        let path = [&*block.name, name].join(".");
        let path = path.trim_start_matches('.');
        archive.vector(&format!("value.{path}"), data)?;
        archive.array(&format!("shape.{path}"), shape)?;
        archive.array(&format!("extent.{path}"), &mut bounds)?;
        archive.number(&format!("interval.{path}"), &mut steps)?;
        let ([rows, columns], [low, high, finest]) = (*shape, bounds);
        (*interval, *extent) =
            ((steps > 0).then_some(steps), Extent { range: Range { low, high }, finest });
        let is_parameter = matches!(role, Role::Declared | Role::External);
        let is_plain = steps == 0 && [1, self.model.copies].contains(&rows);
        let is_series =
            steps > 0 && rows > 0 && is_parameter && (columns == 1 || block.is_population());
        let is_unset = *shape == [0, 0] && steps == 0 && *role == Role::External;
        let has_shape =
            is_unset || ((is_plain || is_series) && [1, block.size.max(1)].contains(&columns));
        archive.require(
            &format!("shape.{path}"),
            has_shape && rows.checked_mul(columns) == Some(data.len()),
        )?;
        let is_rate = is_parameter && matches!(block.kind, Kind::Source(_));
        Ok(archive.require(
            &format!("value.{path}"),
            !is_rate || self.model.require_rates(data).is_ok(),
        )?)
    }

    fn archive(&self) -> Result<Archive<'static>> {
        let (model, mut archive) = (&self.model, Archive::new(KIND));
        let values =
            Vec::from_iter(model.blocks[GLOBAL].fields.iter().map(|field| &*field.name)).join(" ");
        let (options, precision) =
            (self.settings.to_string(), self.precision.filter(|_| self.steps > 0));
        self.exchange_header(
            &mut archive,
            &mut Header { options, steps: self.steps, formulas: self.formulas, precision, values },
        )?;
        for (at, block) in model.blocks.iter().enumerate().skip(GLOBAL + 1) {
            let mut traffic = match &self.binding {
                Some(binding) if block.is_population() => {
                    Traffic { recent: binding.recent(model, at, self.steps)?, ..Traffic::default() }
                }
                _ => Traffic { recent: platform::copied(&block.recent)?, ..Traffic::default() },
            };
            match &block.kind {
                Kind::Source(Source::Poisson { origin, .. }) => traffic.origin = *origin,
                Kind::Source(Source::List(spikes)) => {
                    traffic.listed = platform::copied(spikes.as_flattened())?
                }
                _ => {}
            }
            self.exchange_traffic(&mut archive, at, self.steps, &mut traffic)?;
        }
        for id in self.saved_ids() {
            let (block, own) = (&model.blocks[id.block], &model[id]);
            let table = match &self.binding {
                Some(binding) if binding.has(model, id) => {
                    binding.fetch(model, id, 0..block.size)?
                }
                _ => Table { data: platform::copied(&own.table.data)?, ..own.table },
            };
            self.exchange_field(
                &mut archive,
                block,
                &mut Field { table, extent: own.extent, ..Field::new(&own.name, own.role) },
            )?;
        }
        Ok(archive)
    }

    fn saved_ids(&self) -> impl Iterator<Item = Id> {
        self.model.ids().filter(|&id| !matches!(self.model[id].role, Role::Expression(_)))
    }

    /// The time, every value and the spikes in flight. Records are not saved.
    pub fn save(&self) -> Result<Vec<u8>> {
        Ok(self.archive()?.to_bytes()?)
    }

    /// As [`save`](Self::save), to a file, which a failure leaves as it was.
    pub fn save_file(&self, path: &Path) -> Result<()> {
        Ok(self.archive()?.write_file(path)?)
    }

    /// Goes to a saved state of the same populations and projections, and empties the records. A
    /// refusal changes nothing.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        let (mut archive, (options, steps, formulas, precision, values)) =
            (Archive::from_bytes(KIND, bytes)?, Default::default());
        let mut header = Header { options, steps, formulas, precision, values };
        self.exchange_header(&mut archive, &mut header)?;
        let settings = self.saved_settings(&archive, &header)?;
        let (mut traffic, mut fields, mut globals) = (Vec::new(), Vec::new(), Vec::new());
        // Projections come first, since other delays would also show in their sources.
        for block in (GLOBAL + 1..self.model.blocks.len()).rev() {
            let mut own = Traffic::default();
            self.exchange_traffic(&mut archive, block, header.steps, &mut own)?;
            traffic.push(own);
        }
        for id in self.saved_ids().filter(|id| id.block != GLOBAL) {
            let mut field = Field::new(&self.model[id].name, self.model[id].role);
            self.exchange_field(&mut archive, &self.model.blocks[id.block], &mut field)?;
            fields.push((id, field));
        }
        for name in header.values.split_whitespace() {
            let mut field = Field::new(name, Role::Declared);
            self.exchange_field(&mut archive, &self.model.blocks[GLOBAL], &mut field)?;
            globals.push(field);
        }
        // Nothing may fail from here on, and lists of spikes are yet to be copied.
        platform::require_memory(
            traffic.iter().map(|it| size_of_val(&it.listed[..]) as u64).sum(),
        )?;
        let (binding, forms) = (self.binding.take(), self.model.forms());
        self.follow(settings);
        (self.steps, self.formulas, self.precision) =
            (header.steps, header.formulas, header.precision);
        for (id, saved) in fields {
            (self.model[id].table, self.model[id].extent) = (saved.table, saved.extent);
        }
        self.records.rename_values(&self.model.blocks[GLOBAL].fields, &globals);
        self.model.blocks[GLOBAL].fields = globals;
        for (block, Traffic { recent, origin, listed }) in
            self.model.blocks.iter_mut().rev().zip(traffic)
        {
            block.recent = recent;
            block.restart_at(origin);
            if let Kind::Source(Source::List(spikes)) = &mut block.kind {
                *spikes = listed.as_chunks().0.to_vec();
            }
        }
        self.records.restart(self.steps);
        // Loops that restore for each trial keep their kernels. Any failure comes again in the next run.
        let precision = self.choose_precision().ok();
        if let Some(mut binding) = binding
            .filter(|it| Some(it.store.precision) == precision && self.model.forms() == forms)
            && binding.reload(&mut self.model, self.steps) == Ok(true)
        {
            (self.binding, self.precision) = (Some(binding), precision);
        }
        Ok(())
    }

    /// The options to go on with: the checkpoint's, and any precision that was asked for here.
    fn saved_settings(&self, archive: &Archive, header: &Header) -> Result<Settings> {
        let mut settings = Settings::parse(OPTIONS.iter(), &header.options)
            .map_err(|error| archive.refusal("options", error))?;
        archive.require(
            "options",
            !settings.differences(&self.settings).any(|name| ["dt", "copies"].contains(&name)),
        )?;
        let wanted = self.settings.text("precision");
        if let (Some(saved), Ok(wanted)) = (header.precision, wanted.parse::<Precision>())
            && saved != wanted
        {
            return Err(Error::Checkpoint(format!(
                "the checkpoint was made in {}, and `precision` is {}",
                saved.name(),
                wanted.name()
            )));
        }
        self.named
            .iter()
            .try_for_each(|device| device.require_f64(header.precision == Some(Precision::F64)))?;
        settings.set_text("precision", &wanted).map(|()| settings)
    }

    /// As [`restore`](Self::restore), from a file.
    pub fn restore_file(&mut self, path: &Path) -> Result<()> {
        self.restore(&Archive::read_file(path)?)
    }
}
