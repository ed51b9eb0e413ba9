"""Writes Native.java, a method for each C function, and a file for each enum.

A method takes Java's strings and resources, and throws if its status is a failure. A function's
last parameter becomes the method's result if it is the only output and is no array.
"""

import textwrap
from dataclasses import dataclass
from itertools import takewhile

from header import PREFIX, Enum, Function, Header, Parameter, Type

FOLDER = "bindings/java/src/main/java/zekit"
HAND_WRITTEN = [f"{FOLDER}/*.java"]
NOTICE = "// Generated from include/zekit.h by `make bindings`. Do not edit.\n\npackage zekit;\n"

NUMBERS = {
    "zekit_status": "int",
    "int32_t": "int",
    "uint32_t": "int",
    "int64_t": "long",
    "uint64_t": "long",
    "size_t": "long",
    "float": "float",
    "double": "double",
}
# Unsigned parameters that use every bit. In any other, a negative number is a mistake.
BIT_PATTERNS = {"seed", "position", "id"}
# Pointers to a double or a uint64_t are arrays unless they have one of these names.
SINGLE_NUMBERS = {"value", "seconds", "volume"}
# These, and the operations on the host's arrays, may be given arrays on the Java heap.
PINNING = {
    "zekit_buffer_read",
    "zekit_buffer_write",
    "zekit_fit_set_data",
    "zekit_fit_set_weights",
    "zekit_network_get",
    "zekit_network_set",
    "zekit_network_set_series",
    "zekit_network_spikes",
}


@dataclass(frozen=True)
class Passed:
    """A parameter's type in the method, its layout in the call, and how one becomes the other."""

    java: str
    layout: str
    argument: str


def raw_name(function: Function) -> str:
    return function.name


def files(api: Header) -> dict[str, str]:
    enums = {f"{FOLDER}/{_class_name(enum)}.java": _enum(enum) for enum in api.enums.values()}
    return {f"{FOLDER}/Native.java": _native(api), **enums}


def _layout(c: Type, api: Header) -> str:
    # A handle is a serial number, and every supported platform has 64-bit pointers.
    if c.base in api.handles and c.pointers == 1:
        return "JAVA_LONG"
    if c.pointers or c.base in api.callbacks:
        return "ADDRESS"
    return f"JAVA_{NUMBERS[c.base].upper()}"


def _passed(function: Function, parameter: Parameter, api: Header) -> Passed:
    c, name = parameter.type, f"{parameter.name}_" if parameter.name == "native" else parameter.name
    layout = _layout(c, api)
    if c.base in api.handles and c.pointers == 1:
        if function.name.endswith("_free"):
            return Passed(f"long {name}", layout, name)
        return Passed(f"Resource {name}", layout, f"Resource.handle({name})")
    if c == Type("char", 1, const=True):
        return Passed(f"String {name}", layout, f"frame.in({name})")
    if layout == "ADDRESS":
        return Passed(f"MemorySegment {name}", layout, name)
    java = NUMBERS[c.base]
    if c.base.startswith(("uint", "size")) and name not in BIT_PATTERNS:
        return Passed(
            f"{java} {name}", layout, f'{"(int) " * (java == "int")}unsigned({name}, "{name}")'
        )
    return Passed(f"{java} {name}", layout, name)


def _output(parameter: Parameter, api: Header) -> tuple[str, str] | None:
    """The Java type of a single output, and the method of Frame that reads it."""
    c = parameter.type
    if c.pointers == 2 and c.base in api.handles:
        # An event is optional, and asking for one costs time.
        return None if parameter.name == "event" else ("long", "asLong")
    if c.pointers == 2:
        return ("String", "asText") if c.base == "char" else ("MemorySegment", "asPointer")
    single = c.base in {"size_t", "int32_t"} or parameter.name in SINGLE_NUMBERS
    if c.pointers == 1 and not c.const and c.base in NUMBERS and single:
        return NUMBERS[c.base], f"as{NUMBERS[c.base].title()}"
    return None


def _call(indent: int, start: str, items: list[str], end: str) -> list[str]:
    """Lines that fill with a list, and never break inside an item."""
    text = start + ", ".join(item.replace(" ", "\0") for item in items) + end
    lines = textwrap.wrap(
        text,
        100,
        initial_indent=" " * indent,
        subsequent_indent=" " * (indent + 8),
        break_long_words=False,
    )
    return [line.replace("\0", " ") for line in lines]


def _descriptor(
    indent: int, name: str, function: Function, layouts: list[str], api: Header
) -> list[str]:
    start = f"static final FunctionDescriptor {name} = FunctionDescriptor."
    if function.result == Type("void"):
        return _call(indent, f"{start}ofVoid(", layouts, ");")
    return _call(indent, f"{start}of(", [_layout(function.result, api), *layouts], ");")


def _link(function: Function, heap: list[str], api: Header) -> list[str]:
    """Local classes, so that a function is linked at its first call, to a constant."""
    layouts = [_layout(parameter.type, api) for parameter in function.parameters]
    link = "static final MethodHandle CALL = link("
    lines = [
        "        class Plain {",
        *_descriptor(12, "TYPE", function, layouts, api),
        *_call(12, link, [f'"{function.name}"', "TYPE"], ");"),
        "        }",
    ]
    if heap:
        lines += [
            "        class Pinned {",
            *_call(12, link, [f'"{function.name}"', "Plain.TYPE", "PIN"], ");"),
            "        }",
        ]
    return lines


def _method(function: Function, api: Header) -> str:
    given = [_passed(function, parameter, api) for parameter in function.parameters]
    arguments = [passed.argument for passed in given]
    outputs = [_output(parameter, api) for parameter in function.parameters]
    output = outputs[-1] if outputs and not any(outputs[:-1]) else None
    if output:
        given.pop()
        arguments[-1] = "frame.out(0)"

    on_arrays = any(p.name == "element_type" or p.name == "flag_type" for p in function.parameters)
    pins = function.name in PINNING or (on_arrays and not function.name.endswith("_buffers"))
    heap = [p.argument for p in given if pins and p.java.startswith("MemorySegment")]
    if function.result == Type("zekit_status"):
        result, start, end = output[0] if output else "void", "Check.status((int) ", "));"
    elif function.result == Type("char", 1, const=True):
        result, start, end = "String", "return Frame.text((MemorySegment) ", "));"
    else:
        result = NUMBERS[function.result.base]
        start, end = f"return ({result}) ", ");"

    def invoke(indent: int, link: str) -> list[str]:
        return _call(indent, f"{start}{link}.CALL.invokeExact(", arguments, end)

    framed = any(argument.startswith("frame.") for argument in arguments)
    lines = _call(4, f"static {result} {function.name}(", [p.java for p in given], ") {")
    lines += _link(function, heap, api)
    lines.append("        try (var frame = new Frame()) {" if framed else "        try {")
    if heap:
        lines.append(f"            if ({' && '.join(f'{name}.isNative()' for name in heap)}) {{")
        lines += [
            *invoke(16, "Plain"),
            "            } else {",
            *invoke(16, "Pinned"),
            "            }",
        ]
    else:
        lines += invoke(12, "Plain")
    if output:
        lines.append(f"            return frame.{output[1]}(0);")
    lines += ["        } catch (Throwable thrown) {", "            throw Run.rethrow(thrown);"]
    if resources := [p.java.split()[1] for p in given if p.java.startswith("Resource")]:
        lines.append("        } finally {")
        lines += [f"            Reference.reachabilityFence({name});" for name in resources]
    return "\n".join([*lines, "        }", "    }"])


def _callback(callback: Function, api: Header) -> str:
    layouts = [
        "JAVA_LONG" if parameter.name == "user_data" else _layout(parameter.type, api)
        for parameter in callback.parameters
    ]
    name = callback.name.removeprefix(PREFIX).upper()
    return "\n".join(_descriptor(4, name, callback, layouts, api))


def _native(api: Header) -> str:
    members = "\n\n".join(
        [
            *(_callback(callback, api) for callback in api.callbacks.values()),
            "    private Native() {}",
            *(_method(function, api) for function in api.functions.values()),
        ]
    )
    return f"""{NOTICE}
import static java.lang.foreign.ValueLayout.*;

import static zekit.Check.unsigned;
import static zekit.Library.link;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;

/** The C API. See {{@link Pinning}} before passing a segment that is on the Java heap. */
final class Native {{
    private static final Linker.Option PIN = Linker.Option.critical(true);

{members}
}}
"""


def _class_name(enum: Enum) -> str:
    return enum.name.removeprefix(PREFIX).title().replace("_", "")


def _enum(enum: Enum) -> str:
    name = _class_name(enum)
    words = zip(*(constant.name.split("_") for constant in enum.constants), strict=False)
    shared = sum(len(word[0]) + 1 for word in takewhile(lambda word: len(set(word)) == 1, words))
    constants = ",\n".join(
        f"    /** {' '.join(constant.doc.split())} */\n"
        f"    {constant.name[shared:]}({constant.value})"
        for constant in enum.constants
    )
    return f"""{NOTICE}
import java.util.Optional;

/** {" ".join(enum.doc.split())} */
public enum {name} {{
{constants};

    private final int code;

    {name}(int code) {{
        this.code = code;
    }}

    /** Its number in the C API. */
    public int code() {{
        return code;
    }}

    static Optional<{name}> of(int code) {{
        for ({name} constant : values()) {{
            if (constant.code == code) {{
                return Optional.of(constant);
            }}
        }}
        return Optional.empty();
    }}
}}
"""
