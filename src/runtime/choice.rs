//! What every algorithm weighs when it chooses a device.
//!
//! A GPU has a price: starting its driver, and compiling a job's kernels. One long job can pay that
//! alone. Short ones stay on the host until those with the same kernels would together have saved
//! as much, and from then on keep the GPU. Only estimates count, never the clock, so a program
//! makes the same choices each time.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Device, DeviceKind, Properties, discovery};
use crate::fork::Lock;
use crate::{Error, Result, platform};

const START_SECONDS: f64 = 0.25;
/// Compiling takes at least so long, and so long for each operation of the user's code.
const COMPILE_SECONDS: f64 = 0.1;
const OPERATION_SECONDS: f64 = 7e-5;
/// A few trips to a GPU and back take this long.
const LEAST_SECONDS: f64 = 2e-4;
/// How much faster a GPU must seem, since the estimates are rough.
const LEAST_GAIN: f64 = 1.25;
/// By what factor an account grows before it is reviewed again, and after a GPU has failed it.
const PATIENCE: [f64; 2] = [1.25, 8.0];
/// A job this long has its account reviewed whatever came before.
const LONG_SECONDS: f64 = 1.0;
/// Fewer kinds of job than a device keeps kernels for.
const MOST_ACCOUNTS: usize = 16;

/// The most recently used first.
static ACCOUNTS: Lock<VecDeque<Account>> = Lock::new(VecDeque::new());

/// All the jobs so far that need the same kernels.
struct Account {
    kernels: u64,
    host_seconds: f64,
    /// The total at which a GPU might pay.
    review_at: f64,
    /// Where the kernels are compiled.
    gpu: Option<Device>,
}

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

/// The GPUs that should beat the host at a job, best first. To ask for the next is to say that the
/// last one would not do.
///
/// `kernels` is what the job's kernels are specialised on, and `code` counts the operations that the
/// user's text adds to them. `seconds` is what it takes a GPU that is ready, if that can do it.
pub fn faster_gpus(
    kernels: impl Hash,
    code: f64,
    host_seconds: f64,
    needs_f64: bool,
    seconds: impl Fn(&Properties) -> Option<f64>,
) -> Offers {
    if host_seconds < LEAST_SECONDS {
        return Offers::default();
    }
    let mut hasher = DefaultHasher::new();
    (kernels, needs_f64).hash(&mut hasher);
    let suits = |device: &Properties| device.kind != DeviceKind::Cpu && (device.f64 || !needs_f64);
    let saved_share = |gpu: &Properties| {
        let own = seconds(gpu)?;
        log::trace!("a job of {host_seconds:.2e} s on the CPU would take {} {own:.2e} s", gpu.name);
        (own * LEAST_GAIN < host_seconds).then_some(1.0 - own / host_seconds)
    };
    let compiling = COMPILE_SECONDS.max(code * OPERATION_SECONDS);
    let paying = |total| paying(total, compiling, &suits, &saved_share);
    Offers::new(hasher.finish(), host_seconds, &paying, &saved_share)
}

/// Lets go of those of the GPUs that jobs have kept which are `unwanted`.
pub fn release_gpus(unwanted: impl Fn(&Device) -> bool) {
    let Ok(mut accounts) = ACCOUNTS.lock() else { return };
    let is_kept = |account: &Account| !account.gpu.as_ref().is_some_and(&unwanted);
    let (kept, _closed): (_, VecDeque<_>) = accounts.drain(..).partition(is_kept);
    *accounts = kept;
    // A driver may take its time over closing.
    drop(accounts);
}

/// What [`faster_gpus`] gives.
#[derive(Default)]
pub struct Offers {
    kernels: u64,
    kept: Option<Device>,
    /// The best is last.
    selectors: Vec<String>,
    has_offered: bool,
}

impl Offers {
    /// Those that give the CPU's bits, so that a result does not depend on the machine.
    pub fn reproducible(self) -> impl Iterator<Item = Device> {
        self.filter(|gpu| gpu.is_reproducible().unwrap_or(false))
    }

    fn new(
        kernels: u64,
        host_seconds: f64,
        paying: &dyn Fn(f64) -> Vec<String>,
        saved_share: &dyn Fn(&Properties) -> Option<f64>,
    ) -> Self {
        let mut offers = Self { kernels, ..Self::default() };
        let charge = |account: &mut Account| {
            account.host_seconds += host_seconds;
            let gpu = account.gpu.clone().filter(|gpu| gpu.check().is_ok());
            let is_due = gpu.is_none()
                && (account.host_seconds >= account.review_at || host_seconds > LONG_SECONDS);
            if is_due {
                account.review_at = account.review_at.max(account.host_seconds * PATIENCE[0]);
            }
            (gpu, is_due.then_some(account.host_seconds))
        };
        match with_account(kernels, charge) {
            Some((Some(gpu), _)) => offers.kept = saved_share(gpu.properties()).map(|_| gpu),
            Some((None, Some(total))) => offers.selectors = paying(total),
            _ => {}
        }
        offers
    }
}

impl Iterator for Offers {
    type Item = Device;

    fn next(&mut self) -> Option<Device> {
        if !self.has_offered && (self.kept.is_some() || self.selectors.is_empty()) {
            self.has_offered = self.kept.is_some();
            return self.kept.take();
        }
        let mut selectors = std::iter::from_fn(|| self.selectors.pop());
        let gpu = selectors.find_map(|selector| Device::open(&selector).ok());
        self.has_offered = gpu.is_some();
        let _passed_over = with_account(self.kernels, |account| {
            if gpu.is_none() {
                account.review_at = account.host_seconds * PATIENCE[1];
            }
            std::mem::replace(&mut account.gpu, gpu.clone())
        });
        gpu
    }
}

/// A forked child that cannot have the accounts does without.
fn with_account<T>(kernels: u64, change: impl FnOnce(&mut Account) -> T) -> Option<T> {
    let mut accounts = ACCOUNTS.lock().ok()?;
    let known = accounts.iter().position(|account| account.kernels == kernels);
    let new = Account { kernels, host_seconds: 0.0, review_at: COMPILE_SECONDS, gpu: None };
    let account = known.and_then(|at| accounts.remove(at)).unwrap_or(new);
    accounts.push_front(account);
    let (outcome, evicted) = (change(&mut accounts[0]), accounts.remove(MOST_ACCOUNTS));
    drop((accounts, evicted));
    Some(outcome)
}

/// The GPUs that would have saved more than their price on so much work, worst first.
fn paying(
    host_seconds: f64,
    compile_seconds: f64,
    suits: &dyn Fn(&Properties) -> bool,
    saved_share: &dyn Fn(&Properties) -> Option<f64>,
) -> Vec<String> {
    let open: Vec<_> = Device::opened().iter().map(|device| device.info().clone()).collect();
    let candidates = match host_seconds > START_SECONDS + compile_seconds {
        true => discovery::devices_until(|it| it.kind == DeviceKind::Discrete && suits(it)),
        false => Vec::new(),
    };
    let closed = candidates.iter().filter(|device| !open.contains(device));
    let priced = open.iter().map(|it| (it, 0.0)).chain(closed.map(|it| (it, START_SECONDS)));
    let mut gains: Vec<_> = (priced.filter(|(device, _)| suits(&device.properties)))
        .filter_map(|(device, start)| {
            let gain = host_seconds * saved_share(&device.properties)? - start - compile_seconds;
            (gain > 0.0).then(|| (gain, device.selector.clone()))
        })
        .collect();
    gains.sort_by(|a, b| b.0.total_cmp(&a.0));
    gains.into_iter().rev().map(|(_, selector)| selector).collect()
}
