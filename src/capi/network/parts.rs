//! Adding populations and projections to a network, which is done before its first step.

use std::ffi::c_char;

use super::{with, zekit_network};
use crate::capi::arguments::{array, array_mut, optional_text, text};
use crate::capi::status::{Outcome, zekit_status};
use crate::snn::{NeuronModel, Rule, SynapseModel};

/// # Safety
/// As for [`text`].
unsafe fn or_empty<'a>(name: &str, given: *const c_char) -> Outcome<&'a str> {
    // SAFETY: the caller's promise.
    Ok(unsafe { optional_text(name, given) }?.unwrap_or_default())
}

/// # Safety
/// As for [`text`].
unsafe fn synapse_model<'a>(texts: [*const c_char; 3]) -> Outcome<SynapseModel<'a>> {
    // SAFETY: the caller's promise.
    unsafe {
        Ok(SynapseModel {
            equations: or_empty("equations", texts[0])?,
            on_pre: or_empty("on_pre", texts[1])?,
            on_post: or_empty("on_post", texts[2])?,
        })
    }
}

/// Adds a population of `size` neurons, in Brian2's notation. Any text after `name` may be NULL.
///
///   equations   Lines such as "dv/dt = (I - v)/tau : volt (unless refractory)", "J = g*v" and
///               "I : amp"; or one of the models "lif", "lif_conductance", "izhikevich", "adex" and
///               "hodgkin_huxley", which brings the other texts and its parameters' values.
///   threshold   "v > -50"
///   reset       "v = -60; u += d"
///   refractory  A time, as in "5", or a condition that keeps it going, as in "v > -40"
///   each_step   Statements that follow the threshold's test, as in "v += J*poisson(2.5)"
///   method      "exact", "euler", "exponential_euler", "rk2" or "rk4". By default it is exact if
///               the equations are linear, and otherwise Euler's.
///
/// Variables start at 0. Any other name is a parameter, which needs a value before the first run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_add_neurons(
    network: *mut zekit_network,
    name: *const c_char,
    size: usize,
    equations: *const c_char,
    threshold: *const c_char,
    reset: *const c_char,
    refractory: *const c_char,
    each_step: *const c_char,
    method: *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    with(network, |it| unsafe {
        let model = NeuronModel {
            equations: or_empty("equations", equations)?,
            threshold: or_empty("threshold", threshold)?,
            reset: or_empty("reset", reset)?,
            refractory: or_empty("refractory", refractory)?,
            each_step: or_empty("each_step", each_step)?,
            method: or_empty("method", method)?,
        };
        Ok(it.add_neurons(text("name", name)?, size, &model)?)
    })
}

/// Adds `size` sources that each fire at random, `hertz` times a second. Their parameter "hertz" can
/// be set as any other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_add_poisson(
    network: *mut zekit_network,
    name: *const c_char,
    size: usize,
    hertz: f64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    with(network, |it| unsafe { Ok(it.add_poisson(text("name", name)?, size, hertz)?) })
}

/// Adds `size` sources that fire when zekit_network_set_spikes says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_add_spike_list(
    network: *mut zekit_network,
    name: *const c_char,
    size: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    with(network, |it| unsafe { Ok(it.add_spike_list(text("name", name)?, size)?) })
}

/// Replaces the spikes that a list has yet to fire, at any time between runs: source `neurons[k]`
/// fires in the step that holds `times[k]`, in ms from the network's start. They may come in any
/// order. A time that is past, or two spikes of one source in a step, are refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_set_spikes(
    network: *mut zekit_network,
    name: *const c_char,
    neurons: *const u32,
    times: *const f64,
    count: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    with(network, |it| unsafe {
        let (neurons, times) = (array("neurons", neurons, count)?, array("times", times, count)?);
        Ok(it.set_spikes(text("name", name)?, neurons, times)?)
    })
}

/// Adds a projection between two populations, or parts of them such as "cells[:3200]".
///
/// `rule` is "one_to_one" or "all_to_all", which ignore `amount`; "probability", of each pair; or
/// "in_degree" or "out_degree", a number of partners drawn without repeats. A neuron may connect to
/// itself only if `autapses` is not 0. Synapses are in order of source, and then of target.
///
/// Any of the three texts may be NULL.
///
///   equations  Lines such as "w : 1" and "dx/dt = -x/tau : 1 (event-driven)"; or the model "stdp"
///              or "stdp_multiplicative", whose statements follow those given here.
///   on_pre     What an arriving spike does: "ge += w". It may assign the synapse's variables, and
///              read and add to those of its neurons, as "v_post" (or "v") and "v_pre".
///   on_post    The same for a spike of the target, after every on_pre of that step.
///
/// Its parameter "delay", in ms, is 0 unless set before the first step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_connect(
    network: *mut zekit_network,
    name: *const c_char,
    source: *const c_char,
    target: *const c_char,
    rule: *const c_char,
    amount: f64,
    autapses: i32,
    equations: *const c_char,
    on_pre: *const c_char,
    on_post: *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    with(network, |it| unsafe {
        let rule = Rule::named(text("rule", rule)?, amount, autapses != 0)?;
        let ends = [text("source", source)?, text("target", target)?];
        let model = synapse_model([equations, on_pre, on_post])?;
        Ok(it.connect(text("name", name)?, ends, rule, &model)?)
    })
}

/// As zekit_network_connect, with a synapse from each of `sources` to the same entry of `targets`.
/// Both count from the start of their part, pairs may repeat, and the synapses keep this order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_connect_list(
    network: *mut zekit_network,
    name: *const c_char,
    source: *const c_char,
    target: *const c_char,
    sources: *const u32,
    targets: *const u32,
    count: usize,
    equations: *const c_char,
    on_pre: *const c_char,
    on_post: *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    with(network, |it| unsafe {
        let rule = Rule::List(array("sources", sources, count)?, array("targets", targets, count)?);
        let ends = [text("source", source)?, text("target", target)?];
        let model = synapse_model([equations, on_pre, on_post])?;
        Ok(it.connect(text("name", name)?, ends, rule, &model)?)
    })
}

/// The two ends of each synapse of a projection, counted from the starts of their parts. `count` must
/// be its size, from zekit_network_shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_synapses(
    network: *const zekit_network,
    name: *const c_char,
    sources: *mut u32,
    targets: *mut u32,
    count: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    with(network, |it| unsafe {
        let sources = array_mut("sources", sources, count)?;
        Ok(it.synapses(text("name", name)?, sources, array_mut("targets", targets, count)?)?)
    })
}
