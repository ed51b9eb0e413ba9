//! `zekit devices`.

use indicatif::BinaryBytes;
use serde_json::Value;
use zekit::runtime::{DeviceInfo, Property, all_devices, devices, missing_backends};
use zekit::{Device, Result};

use crate::{Report, SUCCESS};

/// A device, and whether it is reproducible, which only opening it can tell.
pub struct Probed(pub DeviceInfo, pub Result<bool>);

pub fn list(every_route: bool) -> Report {
    let probe = |info: DeviceInfo| {
        let verdict = Device::open(&info.selector).and_then(|device| device.is_reproducible());
        Probed(info, verdict)
    };
    let devices = if every_route { all_devices() } else { devices() };
    let devices: Vec<_> = devices.into_iter().map(probe).collect();
    let missing = missing_backends().into_iter();
    let missing =
        missing.map(|missing| line(missing.backend, &format!("none: {}", missing.reason)));
    Report {
        text: devices.iter().map(summary).chain(missing).collect(),
        json: devices.iter().map(json).collect(),
        status: SUCCESS,
    }
}

pub fn line(selector: &str, text: &str) -> String {
    format!("{selector:<14}{text}\n")
}

pub fn summary(Probed(info, verdict): &Probed) -> String {
    let (device, described) = (&info.properties, info.describe());
    // A property that is text, between two phrases, or nothing if it is unknown.
    let phrase = |before: &str, name: &str, after: &str| match described
        .iter()
        .find(|property| property.0 == name)
    {
        Some((_, Property::Text(Some(text)))) if !text.is_empty() => {
            format!("{before}{text}{after}")
        }
        _ => String::new(),
    };
    let lines = [
        vec![
            phrase("", "name", &phrase(" (", "target", ")")),
            format!("{} compute units", device.compute_units),
            BinaryBytes(device.memory).to_string(),
            if device.f64 { "f32 and f64" } else { "f32 only" }.into(),
        ],
        vec![
            phrase("", "kind", ""),
            phrase("by ", "vendor", ""),
            phrase("driver ", "driver_version", ""),
            phrase("UUID ", "uuid", ""),
        ],
        vec![
            format!("buffers up to {}", BinaryBytes(device.max_buffer)),
            format!("groups up to {}", device.max_group_size),
            format!("{} local", BinaryBytes(device.local_memory.into())),
            phrase("sub-groups of ", "sub_group_sizes", ""),
        ],
        vec![
            match verdict {
                Ok(true) => "reproducible".into(),
                Ok(false) => "not reproducible".into(),
                Err(error) => format!("does not work: {error}"),
            },
            phrase("takes ", "formats", &phrase(" (SPIR-V up to ", "spirv_version", ")")),
        ],
    ];
    let labels = std::iter::once(&*info.selector).chain(std::iter::repeat(""));
    let join = |(label, mut phrases): (&str, Vec<String>)| {
        phrases.retain(|phrase| !phrase.is_empty());
        line(label, &phrases.join(", "))
    };
    labels.zip(lines).map(join).collect()
}

pub fn json(Probed(info, verdict): &Probed) -> Value {
    let value = |property| match property {
        Property::Text(text) => Value::from(text),
        Property::Number(number) => number.into(),
        Property::Flag(flag) => flag.into(),
    };
    let properties = info.describe().into_iter().map(|(name, property)| (name, value(property)));
    let probed = [
        ("reproducible", verdict.as_ref().ok().copied().into()),
        ("error", verdict.as_ref().err().map(ToString::to_string).into()),
    ];
    properties.chain(probed).collect()
}
