"""How a block of each language becomes a program."""

import re
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    """`build` and `run` are shell commands, and `complete` makes a whole program of a fragment."""

    file: str
    run: str
    build: str = ""
    complete: Callable[[str], str] = str


def split(source: str, outer: str) -> tuple[str, str]:
    """What matches `outer` and so belongs outside any function, and the rest."""
    pattern = re.compile(outer, re.MULTILINE)
    return "\n".join(pattern.findall(source)), pattern.sub("", source)


# Directives, and definitions at the margin: of one line, or down to a brace at the margin.
C_OUTER = r"^#.*|^(?:static|typedef|struct|enum|template|using)\b(?:.*[;}]$|(?s:.*?)^}.*)"


def complete_c(source: str) -> str:
    if re.search(r"\bint main\(", source):
        return source
    outer, body = split(source, C_OUTER)
    headers = "".join(f"#include <{name}.h>\n" for name in ("math", "stdio", "stdlib", "zekit"))
    # Examples leave out their checks, so a failure shows in the last error.
    verdict = "return *zekit_last_error() ? puts(zekit_last_error()), 1 : 0;"
    return f"{headers}{outer}\nint main(void) {{\n{body}\n{verdict}\n}}\n"


def complete_cpp(source: str) -> str:
    if re.search(r"\bint main\(", source):
        return source
    outer, body = split(source, C_OUTER)
    return f'#include "prelude.hpp"\n{outer}\nint main() {{\n{body}\n}}\n'


def complete_rust(source: str) -> str:
    return f"fn main() -> zekit::Result<()> {{\n{source}\nOk(())\n}}\n"


def complete_java(source: str) -> str:
    if re.search(r"\bvoid main\(", source):
        return source
    outer, body = split(source, r"^import .*")
    return f"{outer}\nvoid main() throws Throwable {{\n{body}\n}}\n"


WARNINGS = "-Wall -Wextra -Werror -Wno-unused -Wno-unused-parameter"
LINK = "$(pkg-config --cflags --libs zekit) -lm -o block"

LANGUAGES = {
    "c": Language("block.c", "./block", f"cc -std=c11 {WARNINGS} block.c {LINK}", complete_c),
    "cpp": Language(
        "block.cpp",
        "./block",
        f'c++ -std=c++20 {WARNINGS} -I"$PRELUDE" block.cpp {LINK}',
        complete_cpp,
    ),
    "rust": Language(
        "block.rs",
        "./block",
        'rustc --edition 2024 --extern zekit="$RLIB" -L "${RLIB%/*}" block.rs',
        complete_rust,
    ),
    "python": Language("block.py", "python -W error block.py"),
    "js": Language("block.mjs", "node block.mjs", 'ln -sfn "$NODE_MODULES" node_modules'),
    "java": Language(
        "Block.java",
        "java -ea -XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED Block.java",
        "",
        complete_java,
    ),
    "csharp": Language(
        "Program.cs",
        "dotnet built/Block.dll",
        'cp Program.cs "$DOTNET_PROJECT"; dotnet build "$DOTNET_PROJECT" --no-restore'
        " --disable-build-servers -warnaserror --output built",
    ),
    "sh": Language("block.sh", "bash -euo pipefail block.sh"),
}
