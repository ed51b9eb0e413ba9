"""Writes the licences of everything that is linked into this platform's library and command."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LICENCE_FILE = re.compile(r"licen[cs]e|copying|copyright|notice|unlicense", re.IGNORECASE)
RULE = "=" * 100


def output(*command: str) -> str:
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8").strip()


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8").strip("\n")


def crates() -> Iterator[tuple[str, str]]:
    """Each licence text of each linked crate, after the crate's description."""
    tree = output(
        *("cargo", "tree", "--locked", "--package=zekit-c", "--package=zekit-cli"),
        *("--edges=normal,no-proc-macro", "--prefix=none"),
    )
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    host = output("rustc", "--print=host-tuple")
    metadata = output(
        "cargo", "metadata", "--locked", "--format-version=1", f"--filter-platform={host}"
    )
    packages = json.loads(metadata)["packages"]
    # Apache's text names no holder, so one crate's copy does for another that packs none.
    serde = next(Path(crate["manifest_path"]) for crate in packages if crate["name"] == "serde")
    apache = serde.with_name("LICENSE-APACHE")
    yield "Rust's standard library (MIT OR Apache-2.0)", read(apache)
    for crate in packages:
        name, version, licence = crate["name"], crate["version"], crate["license"] or ""
        if crate["source"] is None or (name, f"v{version}") not in linked:
            continue
        folder = Path(crate["manifest_path"]).parent
        files = [path for path in sorted(folder.iterdir()) if LICENCE_FILE.match(path.name)]
        if not files and "Apache-2.0" in licence.split(" OR "):
            files = [apache]
        if not files and licence == "MIT":
            holders = ", ".join(crate["authors"]) or f"The authors of {name}"
            terms = re.sub(r"Copyright \(c\).*\n", "", read(ROOT / "LICENSE"), count=1)
            yield f"{name} {version} (MIT), copyright {holders}", terms
        elif not files:
            sys.exit(f"{name} {version} is under `{licence}`, and comes with no text of that")
        for path in files:
            yield f"{name} {version} ({licence})", read(path)


def without_tags(page: str) -> str:
    pieces: list[str] = []

    class Reader(HTMLParser):
        def handle_data(self, data: str) -> None:
            pieces.append(data)

    Reader().feed(page)
    lines = "\n".join(line.strip() for line in "".join(pieces).splitlines())
    return re.sub(r"\n{3,}", "\n\n", lines).strip()


def notices() -> str:
    users: defaultdict[str, list[str]] = defaultdict(list)
    users[read(ROOT / "level-zero-sys" / "LICENSE-INTEL")].append("Level Zero's declarations")
    for crate, text in crates():
        users[text].append(crate)
    # Rust's own builds list what their standard library contains. A distribution's may not.
    for page in Path(output("rustc", "--print=sysroot")).glob("share/doc/rust/COPYRIGHT-library.*"):
        users[without_tags(read(page))].append("The parts of Rust's standard library")
    sections = ("\n".join([RULE, *names, RULE, "", text]) for text, names in users.items())
    return "\n\n".join(["zekit contains the work below, under these terms.", *sections]) + "\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(notices(), encoding="utf-8", newline="\n")
