"""Python's raw layer: for each function of the header, one that converts, calls and raises."""

from header import INTEGERS, PREFIX, Enum, Function, Header, Parameter, Type

PACKAGE = "bindings/python/src/zekit"
HAND_WRITTEN = [f"{PACKAGE}/**/*.py"]

BANNER = "# Generated from include/zekit.h by `make bindings`. Do not edit."
PREAMBLE = f'''{BANNER}
# ruff: noqa: E501
# fmt: off
"""The C API, with arguments that ctypes would silently cut short refused, and failures raised."""

import ctypes as _c

from ._library import Pointer, declare, failure, signed, text, unsigned
'''


def short_name(function: Function) -> str:
    return function.name.removeprefix(PREFIX)


def raw_name(function: Function) -> str:
    return f"native.{short_name(function)}"


def is_text(type: Type) -> bool:
    return type == Type("char", pointers=1, const=True)


def ctype(type: Type, api: Header) -> str:
    if is_text(type):
        return "_c.c_char_p"
    if type.pointers or type.base in api.callbacks:
        return "_c.c_void_p"
    if type.base in api.enums:
        return ctype(api.enums[type.base].type, api)
    if type.base == "void":
        return "None"
    return f"_c.c_{type.base.removesuffix('_t') if type.base in INTEGERS else type.base}"


def signature(function: Function, api: Header) -> str:
    types = [function.result, *(parameter.type for parameter in function.parameters)]
    return ", ".join(ctype(type, api) for type in types)


def converted(parameter: Parameter, api: Header) -> tuple[str, str]:
    """Its declaration, and the expression that passes it. `_` keeps names apart from Python's."""
    name, type = f"{parameter.name}_", parameter.type
    if is_text(type):
        return f"{name}: str | None", f'text("{parameter.name}", {name})'
    if type.pointers or type.base in api.callbacks:
        return f"{name}: Pointer", name
    if type.base in ("float", "double"):
        return f"{name}: float", f"float({name})"
    check = "signed" if type.base.startswith("int") else "unsigned"
    bits = "".join(filter(str.isdigit, type.base)) or "64"
    return f"{name}: int", f'{check}("{parameter.name}", {name}, {bits})'


def definition(function: Function, api: Header) -> str:
    name = short_name(function)
    pairs = [converted(parameter, api) for parameter in function.parameters]
    parameters = ", ".join([declaration for declaration, _ in pairs] + ["/"] * bool(pairs))
    call = f"_{name}({', '.join(argument for _, argument in pairs)})"
    if function.result == Type("zekit_status"):
        result, body = "None", f"if status := {call}:\n        raise failure(status)"
    elif is_text(function.result):
        result, body = "str", f'return str({call}, "utf-8", "replace")'
    else:
        result, body = "int", f"return int({call})"
    declaration = f'_{name} = declare("{function.name}", {signature(function, api)})'
    return f"\n{declaration}\ndef {name}({parameters}) -> {result}:\n    {body}\n"


def native(api: Header) -> str:
    callbacks = "".join(
        f"{short_name(callback).upper()} = _c.CFUNCTYPE({signature(callback, api)})\n"
        for callback in api.callbacks.values()
    )
    functions = "".join(definition(function, api) for function in api.functions.values())
    return f"{PREAMBLE}\n{callbacks}{functions}"


def enumeration(enum: Enum) -> str:
    prefix = enum.name.upper().rpartition("_")[0] + "_"
    constants = "".join(
        f"    {constant.name.removeprefix(prefix)} = {constant.value}\n"
        for constant in enum.constants
    )
    name = enum.name.removeprefix(PREFIX).title().replace("_", "")
    return f'\n\nclass {name}(IntEnum):\n    """{enum.doc}"""\n\n{constants}'


def enumerations(api: Header) -> str:
    return f"{BANNER}\nfrom enum import IntEnum\n" + "".join(map(enumeration, api.enums.values()))


def files(api: Header) -> dict[str, str]:
    return {f"{PACKAGE}/_native.py": native(api), f"{PACKAGE}/_enums.py": enumerations(api)}
