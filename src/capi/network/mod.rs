//! Spiking networks: making and running one.

mod parts;
mod records;
mod values;

use std::ffi::{c_char, c_void};
use std::path::Path;
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};

use super::arguments::{array, put, text};
use super::checkpoint::{self, zekit_checkpoint};
use super::device::zekit_device;
use super::guard::guard;
use super::handle::{self, Object};
use super::objective::Foreign;
use super::status::{Outcome, zekit_status};
use super::texts::lasting_or_null;
use crate::Error;
use crate::fork::Lock;
use crate::platform::lock;
use crate::snn::Network;

/// Populations of neurons, the projections between them, their state and what was recorded.
///
/// Plain numbers are in ms, mV, pA, nS and pF. Texts may also use Brian2's names for units, as in
/// "20*ms". A *path* is "cells.v" for a value of the population or projection "cells",
/// "cells[10:20].v" for some of its neurons or synapses, or "tau" for a value that every text may use.
///
/// While it runs, other threads and its callback may make any call but another run. Each waits for
/// about a tenth of a second at most, and sees the state between two steps.
pub struct zekit_network {
    network: Lock<Network>,
    /// How many calls wait for the lock, which a run then lets in.
    waiting: AtomicU32,
    is_running: AtomicBool,
    is_cancelled: AtomicBool,
    observer: Mutex<Option<Arc<Observer>>>,
}

type Observer = dyn Fn(f64) -> bool + Send + Sync;

impl Object for zekit_network {
    const NAME: &'static str = "zekit_network";
}

/// Is told, about ten times a second and at the end, what `fraction` of a run is done. Return 0 to
/// go on; anything else cancels the run. It is called as a zekit_batch_objective is.
pub type zekit_network_callback = Option<
    unsafe extern "C" fn(user_data: *mut c_void, network: *mut zekit_network, fraction: f64) -> i32,
>;

impl zekit_network {
    fn claim(&self) -> crate::Result<MutexGuard<'_, Network>> {
        self.waiting.fetch_add(1, Relaxed);
        let network = self.network.lock();
        self.waiting.fetch_sub(1, Relaxed);
        network
    }

    fn run(&self, steps: u64) -> crate::Result<()> {
        struct Running<'a>(&'a AtomicBool);
        impl Drop for Running<'_> {
            fn drop(&mut self) {
                self.0.store(false, Relaxed);
            }
        }
        if self.is_running.swap(true, Relaxed) {
            return Err(Error::Busy("the network is running".into()));
        }
        let (_running, mut done) = (Running(&self.is_running), 0);
        while !self.is_cancelled.swap(false, Relaxed) {
            done += self.claim()?.advance(steps - done)?;
            let observer = lock(&self.observer).clone();
            let fraction = if done == steps { 1.0 } else { done as f64 / steps as f64 };
            let goes_on = observer.is_none_or(|observer| observer(fraction));
            if done == steps {
                return Ok(());
            } else if !goes_on {
                break;
            }
            if self.waiting.load(Relaxed) > 0 {
                std::thread::sleep(std::time::Duration::from_micros(200));
            }
        }
        Err(Error::Cancelled(format!("the run was cancelled after {done} of {steps} steps")))
    }
}

/// Guards a call that has the network to itself.
fn with(network: *const zekit_network, call: impl FnOnce(&mut Network) -> Outcome) -> zekit_status {
    guard(|| call(&mut *handle::get(network)?.claim()?))
}

/// Makes an empty network. With a NULL `device`, zekit follows ZEKIT_DEVICE, or else picks one by
/// the size of each run. Every device gives the same spikes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_new(
    device: *const zekit_device,
    network: *mut *mut zekit_network,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let device = handle::get_optional(device)?;
        handle::create(network, || {
            let network = Lock::new(Network::new(device.as_ref().map(|device| &device.0))?);
            let (waiting, is_running, is_cancelled, observer) = Default::default();
            Ok(zekit_network { network, waiting, is_running, is_cancelled, observer })
        })
    })
}

/// Sets an option from text.
///
///   "dt"         The step in ms: 0.1. Set it before adding a population.
///   "copies"     How many copies run side by side: 1. They share their connections and delays, and
///                have their own state and parameters. Set it before adding a population.
///   "noise"      Whether copies have their "own" random numbers, the default, or "shared" ones.
///   "seed"       0. It decides every random number that is drawn from now on.
///   "precision"  "f32", "f64" or "auto", which is f64 unless a named device lacks it. Set it
///                before the first run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_set_option(
    network: *mut zekit_network,
    name: *const c_char,
    value: *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    with(network, |it| unsafe { Ok(it.set_option(text("name", name)?, text("value", value)?)?) })
}

/// Runs for `duration` ms more, to the nearest step.
///
/// ZEKIT_CANCELLED: zekit_network_cancel or the callback ended it early. Another call carries on.
/// ZEKIT_INVALID_ARGUMENT: among other things, a parameter has no value, a variable is no longer
/// finite, or a synapse added more than its input can hold.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_network_run(network: *mut zekit_network, duration: f64) -> zekit_status {
    guard(|| {
        let network = handle::get(network)?;
        let steps = network.claim()?.steps_in(duration)?;
        Ok(network.run(steps)?)
    })
}

/// As zekit_network_run, for a number of steps. One at a time is cheap.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_network_step(network: *mut zekit_network, steps: u64) -> zekit_status {
    guard(|| Ok(handle::get(network)?.run(steps)?))
}

/// Has `callback` called during each run. NULL removes it. `user_data` must stay valid until then,
/// and while a call is under way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_set_progress_callback(
    network: *mut zekit_network,
    callback: zekit_network_callback,
    user_data: *mut c_void,
) -> zekit_status {
    guard(|| {
        let own = network.addr();
        *lock(&handle::get(network)?.observer) = callback.map(|callback| {
            let callback = Foreign::new(callback, user_data);
            // SAFETY: the caller promised that `user_data` is still valid.
            Arc::new(move |fraction| unsafe {
                let network = ptr::without_provenance_mut(own);
                callback.call(|function, user_data| function(user_data, network, fraction)) == 0
            }) as _
        });
        Ok(())
    })
}

/// Asks the run in progress, or else the next one, to stop, and returns at once.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_network_cancel(network: *mut zekit_network) -> zekit_status {
    guard(|| {
        handle::get(network)?.is_cancelled.store(true, Relaxed);
        Ok(())
    })
}

/// How many steps are done and what time that is; the selector of the device, and the precision
/// ("f32" or "f64"), which are NULL before the first run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_state(
    network: *const zekit_network,
    steps: *mut u64,
    time: *mut f64,
    device: *mut *const c_char,
    precision: *mut *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    with(network, |it| unsafe {
        put(steps, it.steps());
        put(time, it.time());
        put(device, lasting_or_null(it.device().map(|device| &*device.info().selector)));
        put(precision, lasting_or_null(it.precision().map(|precision| precision.name())));
        Ok(())
    })
}

/// Saves the time, every value and the spikes in flight to `bytes` bytes at `data`, which last until
/// `checkpoint` is freed. Records are not saved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_save(
    network: *const zekit_network,
    checkpoint: *mut *mut zekit_checkpoint,
    data: *mut *const c_void,
    bytes: *mut usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    with(network, |it| unsafe { checkpoint::hand_out(|| it.save(), checkpoint, data, bytes) })
}

/// As zekit_network_save, to a file. If that fails or the process dies, the file is as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_save_file(
    network: *const zekit_network,
    path: *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    with(network, |it| unsafe { Ok(it.save_file(Path::new(text("path", path)?))?) })
}

/// Goes back, or on, to a saved state of the same populations and projections, from any device. It
/// empties the records.
///
/// ZEKIT_INVALID_CHECKPOINT: it is damaged, or is another network's. Nothing has changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_restore(
    network: *mut zekit_network,
    data: *const c_void,
    bytes: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    with(network, |it| unsafe { Ok(it.restore(array("data", data.cast(), bytes)?)?) })
}

/// As zekit_network_restore, from a file.
///
/// ZEKIT_FILE_FAILED: it does not exist, or cannot be read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_restore_file(
    network: *mut zekit_network,
    path: *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    with(network, |it| unsafe { Ok(it.restore_file(Path::new(text("path", path)?))?) })
}

/// Frees the handle. A run in progress goes on to its end, so cancel it first.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_network_free(network: *mut zekit_network) -> zekit_status {
    guard(|| handle::free(network))
}
