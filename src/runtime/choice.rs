//! What every algorithm weighs when it chooses a device.

use super::{Device, DeviceKind, Properties, devices};
use crate::{Error, Result, platform};

/// What a GPU costs before its first launch: compiling, and starting its driver if need be.
pub const COMPILE_SECONDS: f64 = 0.15;
const START_SECONDS: f64 = 0.6;

impl Device {
    /// The device that the caller names, or else the one that `ZEKIT_DEVICE` does.
    pub(crate) fn named(device: Option<&Self>) -> Result<Option<Self>> {
        match device {
            Some(device) => Ok(Some(device.clone())),
            None => platform::setting("ZEKIT_DEVICE").as_deref().map(Self::open).transpose(),
        }
    }

    /// Refuses work in f64 if it has none, rather than narrow it.
    #[inline]
    pub(crate) fn require_f64(&self, is_needed: bool) -> Result<()> {
        if is_needed && !self.properties().f64 {
            let (selector, name) = (&self.info().selector, &self.properties().name);
            return Err(Error::Unsupported(format!(
                "{selector} ({name}) has no f64: use precision f32, or another device"
            )));
        }
        Ok(())
    }
}

/// The selectors of the GPUs that should finish a job within `host_seconds`, best first. `seconds`
/// is what it takes a GPU that is ready, if that can do it. A short job starts no driver.
pub fn faster_gpus(
    host_seconds: f64,
    needs_f64: bool,
    seconds: impl Fn(&Properties) -> Option<f64>,
) -> Vec<String> {
    let open: Vec<_> = Device::opened().iter().map(|device| device.info().clone()).collect();
    let candidates = match host_seconds > START_SECONDS + COMPILE_SECONDS {
        true => devices(),
        false => open.clone(),
    };
    let suits = |device: &Properties| device.kind != DeviceKind::Cpu && (device.f64 || !needs_f64);
    let mut timed: Vec<_> = (candidates.into_iter().filter(|device| suits(&device.properties)))
        .filter_map(|device| {
            let start = if open.contains(&device) { 0.0 } else { START_SECONDS };
            Some((start + COMPILE_SECONDS + seconds(&device.properties)?, device.selector))
        })
        .filter(|(seconds, _)| *seconds < host_seconds)
        .collect();
    timed.sort_by(|a, b| a.0.total_cmp(&b.0));
    timed.into_iter().map(|(_, selector)| selector).collect()
}
