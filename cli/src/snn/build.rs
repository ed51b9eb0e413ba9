//! Makes the network that a model describes.

use std::path::PathBuf;

use indexmap::IndexMap;
use toml::Value;
use zekit::snn::{Network, NeuronModel, Rule, SynapseModel};
use zekit::{Error, Result};

use super::Arguments;
use super::model::{Key, Model, Population, Projection, Source, refuse, text_of};
use super::values::{Reader, Setting, indices, number};

/// A value that is set just before a step.
pub struct Planned<'a> {
    pub step: u64,
    pub path: &'a Key,
    pub setting: Setting,
}

pub struct Built<'a> {
    pub network: Network,
    /// In order of time.
    pub changes: Vec<Planned<'a>>,
    pub tables: Vec<PathBuf>,
}

struct Builder<'a> {
    network: Network,
    source: &'a Source,
    reader: Reader<'a>,
    /// The command line's values that have yet to be set.
    overrides: IndexMap<&'a str, &'a str>,
}

pub fn build<'a>(arguments: &Arguments, source: &Source, model: &'a Model) -> Result<Built<'a>> {
    let device = arguments.device.open()?;
    let mut builder = Builder {
        network: Network::new(device.as_ref())?,
        source,
        reader: Reader::new(&source.path, &arguments.dialect),
        overrides: arguments.values.iter().map(|(path, text)| (&**path, &**text)).collect(),
    };
    for (name, value) in &model.options {
        let set = text_of(value).and_then(|it| builder.network.set_option(name.as_ref(), &it));
        source.blame(name, set)?;
    }
    arguments.options.apply(|name, value| builder.network.set_option(name, value))?;
    builder.add_parts(model)?;
    let Builder { mut network, mut reader, overrides, .. } = builder;
    for (path, text) in overrides {
        // The network would take a misspelt name for a new value.
        if !path.contains('.') {
            return refuse(format!("--value {path}: the model's [values] has no such name"));
        }
        network.set_text(path, text)?;
    }
    let mut changes = Vec::new();
    for change in &model.changes {
        let step = source.blame(&change.time, network.steps_in(*change.time.as_ref()))?;
        for (path, value) in &change.values {
            let name: &str = path.as_ref();
            let is_known = match name.contains('.') {
                true => network.shape(name).map(drop),
                false if model.values.contains_key(name) => Ok(()),
                false => refuse(format!("the model's [values] has no `{name}`")),
            };
            let setting = source.blame(path, is_known.and_then(|()| reader.setting(value)))?;
            match step {
                0 => source.blame(path, setting.apply(&mut network, name))?,
                _ => changes.push(Planned { step, path, setting }),
            }
        }
    }
    changes.sort_by_key(|change| change.step);
    rehearse(&mut network, source, &changes)?;
    Ok(Built { network, changes, tables: reader.into_paths() })
}

/// Tries the changes and undoes them, so that a mistake in one shows now and not hours into a run.
fn rehearse(network: &mut Network, source: &Source, changes: &[Planned]) -> Result<()> {
    if changes.is_empty() {
        return Ok(());
    }
    let start = network.save()?;
    network.advance(1)?;
    for Planned { path, setting, .. } in changes {
        match (setting, setting.apply(network, path.as_ref())) {
            // What a formula gives may be right by then.
            (Setting::Formula(_), Err(Error::InvalidArgument(_))) => {}
            (_, outcome) => source.blame(path, outcome)?,
        }
    }
    network.restore(&start)
}

impl Builder<'_> {
    /// Shared values follow the parts, so that the network can refuse one that would change nothing.
    fn add_parts(&mut self, model: &Model) -> Result<()> {
        let source = self.source;
        for (key, population) in &model.populations {
            source.blame(key, self.add_population(key.as_ref(), population))?;
        }
        for (key, projection) in &model.projections {
            source.blame(key, self.add_projection(key.as_ref(), projection))?;
        }
        let (paths, shared): (Vec<_>, Vec<_>) =
            model.values.iter().partition(|(key, _)| key.as_ref().contains('.'));
        self.set_all("", shared)?;
        for (name, population) in &model.populations {
            if let Some(hertz) = &population.hertz {
                source.blame(hertz, self.set(&format!("{name}.hertz"), hertz.as_ref()))?;
            }
            self.set_all(&format!("{name}."), &population.values)?;
        }
        for (name, projection) in &model.projections {
            self.set_all(&format!("{name}."), &projection.values)?;
        }
        self.set_all("", paths)
    }

    fn set_all<'v>(
        &mut self,
        prefix: &str,
        values: impl IntoIterator<Item = (&'v Key, &'v Value)>,
    ) -> Result<()> {
        values.into_iter().try_for_each(|(key, value)| {
            self.source.blame(key, self.set(&format!("{prefix}{}", key.as_ref()), value))
        })
    }

    fn set(&mut self, path: &str, value: &Value) -> Result<()> {
        match self.overrides.shift_remove(path) {
            Some(text) => self.network.set_text(path, text),
            None => self.reader.setting(value)?.apply(&mut self.network, path),
        }
    }

    fn add_population(&mut self, name: &str, population: &Population) -> Result<()> {
        let Population { size, equations, threshold, reset, each_step, method, .. } = population;
        let refractory = population.refractory.as_ref().map(text_of).transpose()?;
        let texts = [equations, threshold, reset, &refractory, each_step, method];
        match (texts.iter().any(|text| text.is_some()), &population.hertz, &population.spikes) {
            (true, None, None) => {
                let [equations, threshold, reset, refractory, each_step, method] =
                    texts.map(|text| text.as_deref().unwrap_or_default());
                let model =
                    NeuronModel { equations, threshold, reset, refractory, each_step, method };
                self.network.add_neurons(name, *size, &model)
            }
            // The rate is set afterwards, as any value is.
            (false, Some(_), None) => self.network.add_poisson(name, *size, 0.0),
            (false, None, Some(spikes)) => {
                let lists = [&spikes.neurons, &spikes.times];
                let [neurons, times] = self.reader.paired(["neurons", "times"], lists)?;
                self.network.add_spike_list(name, *size)?;
                self.network.set_spikes(name, &indices(&neurons)?, &times)
            }
            _ => refuse(format!(
                "`{name}` must be just one of: neurons, with a `model` or `equations`; \
                 Poisson sources, with `hertz`; or a list of `spikes`"
            )),
        }
    }

    fn add_projection(&mut self, name: &str, projection: &Projection) -> Result<()> {
        let Projection { source, target, autapses, equations, on_pre, on_post, .. } = projection;
        let named = |rule: &str, amount| Rule::named(rule, amount, autapses.unwrap_or(true));
        let lists;
        let rule = match (&projection.rule, &projection.synapses) {
            (Some(Value::String(rule)), None) => named(rule, f64::NAN)?,
            (Some(Value::Table(rules)), None) if rules.len() == 1 => {
                let (rule, amount) = rules.iter().next().expect("there is one");
                named(rule, number(amount)?)?
            }
            (None, Some(synapses)) if autapses.is_none() => {
                let ends = [&synapses.sources, &synapses.targets];
                let [sources, targets] = self.reader.paired(["sources", "targets"], ends)?;
                lists = [indices(&sources)?, indices(&targets)?];
                Rule::List(&lists[0], &lists[1])
            }
            _ => {
                return refuse(format!(
                    "`{name}` needs either a `rule`, such as \"all_to_all\" or \
                     {{ probability = 0.1 }}, or a list of `synapses` without `autapses`"
                ));
            }
        };
        let model = SynapseModel { equations, on_pre, on_post };
        self.network.connect(name, [source, target], rule, &model)
    }
}
