// Generated from include/zekit.h by `make bindings`. Do not edit.

export const statusNames = ["ok", "invalid-argument", "invalid-handle", "invalid-formula", "no-device", "unsupported", "out-of-memory", "device-lost", "driver-failed", "busy", "no-valid-point", "cancelled", "internal-error", "build-failed", "timed-out", "invalid-checkpoint", "file-failed", "infeasible", "objective-failed", "not-converged"] as const;
export const fitFlagNames = ["determined", "undetermined", "at-lower", "at-upper", "fixed"] as const;
export const fitOutcomeNames = ["converged", "flagged", "unfinished", "failed"] as const;
