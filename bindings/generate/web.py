"""TypeScript's raw layer: for each function, its types and how to pass each argument.

An operation on arrays and its `_buffers` twin become one function that takes either. The linker's
list of exports comes from here too, which keeps what a page cannot call out of its download.
"""

import re

from header import PREFIX, Function, Header, Parameter, Type

HAND_WRITTEN = ["bindings/web/src/**/*.ts"]

# What a page has no use for, or gets in another way. docs/web.md has the list.
LEFT_OUT = re.compile(
    "|".join(
        [
            r"_file$|kernel_origin|catalog_spirv",  # There are no files.
            r"(?<!network_set_progress)_callback$|batch_objective",  # Ask and tell do this.
            r"optimizer_(run|cancel)$|network_cancel",  # JavaScript has the loop.
            r"module|build_options|device_takes|kernel_(set_(bytes|local|items|group)|group)",
            r"queue|event|recording|kernel_check",  # Promises order the work.
            r"buffer_map|view_free",  # Wasm's memory moves when it grows.
            r"device_open_(cpu|for)|route_|gpu_available",  # One thread, and one GPU at most.
            r"_at$|problem_evaluate$|optimizer_best|set_maximize$",  # Another does as much.
            r"buffer_size|problem_dimensions",  # The package knows already.
            r"colony",  # Tours are not offered.
        ]
    )
)

# Pointers to these numbers are single outputs if nothing but outputs follows. Others are arrays.
SINGLE = {"best", "estimate", "evaluations", "fraction", "generations", "seconds"}
SINGLE |= {"standard_error", "steps", "time", "value", "violation", "volume"}

NUMBERS = {"size_t": "u32", "uint32_t": "u32", "int32_t": "i32", "double": "f64"}
NUMBERS |= {"uint64_t": "u64", "int64_t": "i64"}
ARRAYS = {"double": "Float64Array", "uint32_t": "Uint32Array", "uint64_t": "BigUint64Array"}

PREAMBLE = """// Generated from include/zekit.h by `make bindings`. Do not edit.

import { type Data, declare, type Handle } from "./runtime/call.js";
"""


def camel(name: str) -> str:
    return re.sub(r"_(\w)", lambda match: match[1].upper(), name.removeprefix(PREFIX))


def is_direct(function: Function) -> bool:
    """Whether it never waits, and so is called without taking its turn."""
    cancels = function.name in ("zekit_fit_cancel", "zekit_cancellation_request")
    return cancels or function.result != Type("zekit_status")


def raw_name(function: Function) -> str:
    if is_direct(function):
        return f"exports.{function.name}"
    return "native." + camel(function.name.removesuffix("_buffers"))


def output(parameter: Parameter) -> tuple[str, str] | None:
    """The kind and the TypeScript type of a single output."""
    base, pointers = parameter.type.base, parameter.type.pointers
    if pointers == 2:
        return ("text", "string") if base == "char" else ("u32", "number")
    is_single = base in ("size_t", "int32_t") or parameter.name in SINGLE
    if pointers == 1 and not parameter.type.const and is_single and base in NUMBERS:
        return NUMBERS[base], "number"
    return None


def argument(parameter: Parameter, api: Header, is_movable: bool) -> tuple[str, str]:
    """The same for an input. A movable array may be on a device."""
    type = parameter.type
    if type == Type("char", pointers=1, const=True):
        return "text", "string | undefined"
    if type.base in api.handles:
        return "handle", "Handle | undefined"
    if type.base in api.callbacks or parameter.name.startswith(("native_", "memory", "user_")):
        return "u32", "number"
    if not type.pointers:
        return NUMBERS[type.base], "number | bigint" if "64_t" in type.base else "number"
    direction = "in" if type.const else "inout"
    if is_movable:
        return f"{direction}_data", "Data | undefined"
    array = "Int32Array" if type.base in api.enums else ARRAYS.get(type.base, "ArrayBufferView")
    return direction, f"{array} | undefined"


def definition(function: Function, api: Header) -> str:
    twin = api.functions.get(f"{function.name}_buffers")
    movable = {p.name for p in twin.parameters if p.type.base == "zekit_buffer"} if twin else set()
    inputs, outputs = list(function.parameters), list[tuple[str, str, str]]()
    while inputs and inputs[-1].name not in movable and (found := output(inputs[-1])):
        outputs.insert(0, (camel(inputs.pop().name), *found))
    given = [(camel(p.name), *argument(p, api, p.name in movable)) for p in inputs]

    def labelled(items: list[tuple[str, str, str]]) -> str:
        return "[" + ", ".join(f"{name}: {type}" for name, _, type in items) + "]"

    result = labelled(outputs) if len(outputs) > 1 else outputs[0][2] if outputs else "void"
    kinds = " ".join(f"{name}:{kind}" for name, kind, _ in given)
    results = " ".join(kind for _, kind, _ in outputs)
    return (
        f"export const {camel(function.name)} = /* @__PURE__ */ "
        f'declare<{labelled(given)}, {result}>("{function.name}", "{kinds}", "{results}");\n'
    )


def enumeration(name: str, api: Header) -> str:
    prefix = name.upper().rpartition("_")[0] + "_"
    constants = api.enums[name].constants
    assert [constant.value for constant in constants] == list(range(len(constants)))
    words = (constant.name.removeprefix(prefix).lower().replace("_", "-") for constant in constants)
    listed = ", ".join(f'"{word}"' for word in words)
    return f"export const {camel(name)}Names = [{listed}] as const;\n"


def files(api: Header) -> dict[str, str]:
    offered = {name: it for name, it in api.functions.items() if not LEFT_OUT.search(name)}
    functions = [
        definition(function, api)
        for name, function in offered.items()
        if not (is_direct(function) or name.endswith("_buffers"))
    ]
    banner = PREAMBLE.partition("\n")[0]
    return {
        "bindings/web/exports.txt": "".join(f"--export={name}\n" for name in offered),
        "bindings/web/src/native.ts": PREAMBLE + "\n" + "".join(functions),
        "bindings/web/src/enums.ts": f"{banner}\n\n"
        + "".join(enumeration(name, api) for name in api.enums),
    }
