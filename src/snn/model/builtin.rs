//! The models that have a name. They are texts like any other.

use super::{NeuronModel, SynapseModel};
use crate::error::suggestion;

/// The values that a model starts with.
pub type Defaults = &'static [(&'static str, f64)];

const NONE: NeuronModel<'static> = NeuronModel {
    equations: "",
    threshold: "",
    reset: "",
    refractory: "",
    each_step: "",
    method: "",
};

const LEAKY: NeuronModel<'static> =
    NeuronModel { threshold: "v > V_th", reset: "v = V_reset", refractory: "t_ref", ..NONE };

macro_rules! with_conductances {
    ($equations:literal) => {
        concat!(
            $equations,
            "\nI_syn = g_e*(E_e - v) + g_i*(E_i - v)\ndg_e/dt = -g_e/tau_e\ndg_i/dt = -g_i/tau_i"
        )
    };
}

/// What several models have. Each takes those that it names.
pub const COMMON: Defaults =
    &[("I", 0.0), ("tau_e", 5.0), ("tau_i", 10.0), ("E_e", 0.0), ("E_i", -80.0)];

#[rustfmt::skip]
const LEAKY_VALUES: Defaults = &[
    ("C", 200.0), ("g_L", 10.0), ("E_L", -70.0), ("V_th", -50.0), ("V_reset", -60.0), ("t_ref", 2.0),
    ("v", -70.0),
];

#[rustfmt::skip]
pub const NEURONS: [(&str, NeuronModel<'static>, Defaults); 5] = [
    ("lif", NeuronModel {
        equations: "dv/dt = (g_L*(E_L - v) + I + I_e + I_i)/C (unless refractory)
                    dI_e/dt = -I_e/tau_e
                    dI_i/dt = -I_i/tau_i",
        ..LEAKY
    }, LEAKY_VALUES),
    ("lif_conductance", NeuronModel {
        equations: with_conductances!("dv/dt = (g_L*(E_L - v) + I + I_syn)/C (unless refractory)"),
        method: "exponential_euler",
        ..LEAKY
    }, LEAKY_VALUES),
    ("izhikevich", NeuronModel {
        equations: "dv/dt = 0.04*v^2 + 5*v + 140 - u + I
                    du/dt = a*(b*v - u)",
        threshold: "v >= 30",
        reset: "v = c; u += d",
        ..NONE
    }, &[("a", 0.02), ("b", 0.2), ("c", -65.0), ("d", 8.0), ("v", -65.0), ("u", -13.0)]),
    // The cap on the exponent keeps v finite in f32, and is far past any threshold.
    ("adex", NeuronModel {
        equations: with_conductances!(
            "dv/dt = (g_L*(E_L - v) + I_spike - w + I + I_syn)/C (unless refractory)
             dw/dt = (a*(v - E_L) - w)/tau_w
             I_spike = where(Delta_T > 0, g_L*Delta_T*exp(min((v - V_T)/Delta_T, 40)), 0)"
        ),
        threshold: "v > where(Delta_T > 0, V_peak, V_T)",
        reset: "v = V_reset; w += b",
        refractory: "t_ref",
        ..NONE
    }, &[
        ("C", 281.0), ("g_L", 30.0), ("E_L", -70.6), ("V_T", -50.4), ("Delta_T", 2.0), ("tau_w", 144.0),
        ("a", 4.0), ("b", 80.5), ("V_peak", 0.0), ("V_reset", -70.6), ("t_ref", 0.0), ("v", -70.6),
    ]),
    ("hodgkin_huxley", NeuronModel {
        equations: with_conductances!(
            "dv/dt = (g_L*(E_L - v) + g_Na*m^3*h*(E_Na - v) + g_K*n^4*(E_K - v) + I + I_syn)/C
             dm/dt = (1 - m)/exprel(-(v + 40)/10) - 4*exp(-(v + 65)/18)*m
             dh/dt = 0.07*exp(-(v + 65)/20)*(1 - h) - h/(1 + exp(-(v + 35)/10))
             dn/dt = 0.1*(1 - n)/exprel(-(v + 55)/10) - 0.125*exp(-(v + 65)/80)*n"
        ),
        threshold: "v > V_th",
        refractory: "v > V_th",
        method: "exponential_euler",
        ..NONE
    }, &[
        ("C", 100.0), ("g_L", 30.0), ("g_Na", 12_000.0), ("g_K", 3600.0), ("E_L", -54.387), ("E_Na", 50.0),
        ("E_K", -77.0), ("V_th", -20.0), ("v", -65.0), ("m", 0.0529), ("h", 0.5961), ("n", 0.3177),
    ]),
];

const TRACES: &str = "w : 1
                      dx/dt = -x/tau_plus (event-driven)
                      dy/dt = -y/tau_minus (event-driven)";

#[rustfmt::skip]
const STDP_VALUES: Defaults = &[
    ("tau_plus", 20.0), ("tau_minus", 20.0), ("A_plus", 0.01), ("A_minus", 0.0105), ("w_min", 0.0),
    ("w_max", 1.0), ("learning", 1.0),
];

#[rustfmt::skip]
pub const SYNAPSES: [(&str, SynapseModel<'static>, Defaults); 2] = [
    ("stdp", SynapseModel {
        equations: TRACES,
        on_pre: "x += A_plus; w = clip(w - learning*y, w_min, w_max)",
        on_post: "y += A_minus; w = clip(w + learning*x, w_min, w_max)",
    }, STDP_VALUES),
    ("stdp_multiplicative", SynapseModel {
        equations: TRACES,
        on_pre: "x += A_plus; w = clip(w - learning*y*(w - w_min), w_min, w_max)",
        on_post: "y += A_minus; w = clip(w + learning*x*(w_max - w), w_min, w_max)",
    }, STDP_VALUES),
];

/// The model that `equations` names, if it is a single word.
pub fn named<M: Copy>(
    equations: &str,
    models: &[(&str, M, Defaults)],
) -> crate::Result<Option<(M, Defaults)>> {
    let name = equations.trim();
    if zekit_compiler::formula::check_name(name).is_err() {
        return Ok(None);
    }
    let found = models.iter().find(|model| model.0 == name).map(|model| Some((model.1, model.2)));
    found.ok_or_else(|| {
        let hint = suggestion(name, models.iter().map(|model| model.0));
        crate::Error::InvalidArgument(format!("there is no model `{name:.64}`{hint}"))
    })
}
