//! `--set`, `--seed` and `--device`, which the commands share.

use zekit::{Device, OptionInfo, Result};

#[derive(clap::Args)]
pub struct Options {
    /// One of the options below; repeat for each
    #[arg(long = "set", value_name = "OPTION=VALUE", value_parser = assignment)]
    options: Vec<(String, String)>,
    /// Short for --set seed=SEED
    #[arg(long, allow_negative_numbers = true)]
    seed: Option<String>,
}

impl Options {
    /// Gives `set` each name and value, the seed last.
    pub fn apply(&self, mut set: impl FnMut(&str, &str) -> Result<()>) -> Result<()> {
        self.options.iter().try_for_each(|(name, value)| set(name, value))?;
        self.seed.iter().try_for_each(|seed| set("seed", seed))
    }
}

#[derive(clap::Args)]
pub struct DeviceChoice {
    /// A selector from `zekit devices` [default: ZEKIT_DEVICE, or else chosen by the job's size]
    #[arg(long, value_name = "SELECTOR")]
    device: Option<String>,
}

impl DeviceChoice {
    /// The device, if one was named.
    pub fn open(&self) -> Result<Option<Device>> {
        self.device.as_deref().map(Device::open).transpose()
    }
}

pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write OPTION=VALUE")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

/// A section of help, from one of the library's tables.
pub fn help<'a>(title: &str, options: impl IntoIterator<Item = &'a OptionInfo>) -> String {
    let entry = |OptionInfo { name, description, kind, default }: &OptionInfo| {
        format!("  {name:<17}{description}\n  {:<17}[{kind}; default: {default}]\n", "")
    };
    format!("{title}\n{}", String::from_iter(options.into_iter().map(entry)))
}
