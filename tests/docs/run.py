"""Compiles and runs the code blocks of the pages named. test.sh beside this prepares its tools."""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from blocks import Block, blocks
from languages import LANGUAGES

PATIENCE = 1800


class Failure(Exception):
    pass


def shell(command: str, folder: Path) -> None:
    result = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", command],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        timeout=PATIENCE,
    )
    if result.returncode:
        raise Failure(f"`{command}` gave {result.returncode}:\n{result.stdout}")


def runnable_commands(block: Block, folder: Path) -> str:
    """A shell block, without the commands that it excuses. Those must still parse."""
    (folder / "block.sh").write_text(block.code, encoding="utf-8")
    shell("bash -n block.sh", folder)
    commands = re.split(r"(?<!\\)\n", block.code)
    for excuse in block.notes["not run"]:
        start, _, reason = (part.strip() for part in excuse.partition("#"))
        excused = [command for command in commands if command.startswith(start)]
        if not (start and reason and excused):
            raise Failure(f"`{excuse}` must be the start of a command here, then # and a reason")
        commands = [command for command in commands if command not in excused]
        print(f"{block}: not run: {start} ({reason})")
    return "\n".join(commands)


def check(block: Block, folder: Path, earlier: dict[str, str]) -> str:
    """Says what became of the block. `earlier` has the page's latest source in each language."""
    if test := block.note("tested in"):
        if f'{block.page.as_posix()}")' not in Path(test).read_text(encoding="utf-8"):
            raise Failure(f"{test} does not read this page")
        return "run by another test"
    if name := block.note("file"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(block.code, encoding="utf-8")
        if "run" in block.notes:
            shell(block.note("run"), folder)
            return "run"
        return "used as a file"
    if block.language == "text":
        return "not code"
    if block.language not in LANGUAGES:
        raise Failure(f"nothing runs a block of `{block.language}`: see docs/testing.md")

    language, code = LANGUAGES[block.language], block.code
    if "not run" in block.notes:
        if block.language != "sh":
            raise Failure("only shell commands can be excused")
        code = runnable_commands(block, folder)
    start = earlier[block.language] if "continues" in block.notes else ""
    earlier[block.language] = source = "\n".join([start, block.note("before"), code])
    source = language.complete(f"{source}\n{block.note('after')}\n")
    (folder / language.file).write_text(source, encoding="utf-8")
    shell(f"{language.build}\n{block.note('run') or language.run}", folder)
    return "run" if code == block.code else "run in part" if code.strip() else "only parsed"


def main(pages: list[Path]) -> int:
    outcomes: Counter[str] = Counter()
    for page in pages:
        earlier: dict[str, str] = {}
        with tempfile.TemporaryDirectory() as folder:
            for block in blocks(page):
                try:
                    outcomes[check(block, Path(folder), earlier)] += 1
                except Failure as failure:
                    print(f"{block}: FAILED: {failure}", flush=True)
                    outcomes["failed"] += 1
    print("Blocks:", ", ".join(f"{count} {what}" for what, count in outcomes.most_common()))
    return int("failed" in outcomes or not outcomes)


if __name__ == "__main__":
    sys.exit(main([Path(name) for name in sys.argv[1:]]))
