"""Runs the fenced blocks of each page, in order, in one shell, in a scratch copy of what a reader has.

sh      is run, but for the lines that ELSEWHERE matches.
toml    is rendered. If its first line is `# NAME.toml`, it is added to the end of that file instead.
python  is run by itself.
cpp     is the body of main().

Files such as chair.glb come from stand_ins.py, and shrunk/ makes every picture tiny.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from manual import PAGES, ROOT, blocks_of
from stand_ins import write_stand_ins

# These build, install, or need other machines.
ELSEWHERE = re.compile(r"^(\./dev|pip|ssh|mpirun|srun) .*", re.MULTILINE)
ONLY_SHOWN = {"", "text", "json", "cmake", "mermaid"}

SHRUNK = Path(__file__).with_name("shrunk")


def piped(text, command):
    return f"printf %s {shlex.quote(text)} {command}"


def as_shell(block):
    match block.language:
        case "sh":
            return ELSEWHERE.sub("", block.code.replace("\\\n", ""))
        case "toml":
            if named := re.match(r"# (\S+\.toml)\n", block.code):
                return piped(block.code, f">> {named[1]}")
            return piped(block.code, "> block.toml; sfumato render block.toml")
        case "python":
            return piped(block.code, "> block.py; python -W error block.py")
        case "cpp":
            # The library's header comes first, so a block's own #include of it adds nothing inside main().
            flags = shlex.join(["-std=c++20", f"-I{ROOT}/include", "-include", f"{SHRUNK}/library.hpp"])
            link = '-L"$BUILD" -Wl,-rpath,"$BUILD" -lsfumato'
            return piped(
                f"int main() {{\n{block.code}}}\n", f"| ${{CXX:-c++}} {flags} -xc++ - {link} -o block; ./block"
            )
    assert block.language in ONLY_SHOWN, f"{block.place}: cannot run a block of '{block.language}'"
    return ""


@pytest.fixture
def run(program, tmp_path):
    """Gives the exit status of some blocks, and all that they printed."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    write_stand_ins(tmp_path)
    programs = tmp_path / "build/bin"
    programs.mkdir(parents=True)
    (programs / "sfumato").symlink_to(SHRUNK / "sfumato")
    environment = os.environ | {
        "SFUMATO": str(program),
        "BUILD": str(program.parents[1]),
        "PATH": os.pathsep.join([str(programs), str(Path(sys.executable).parent), os.environ["PATH"]]),
        "PYTHONPATH": str(SHRUNK),
        "SLURM_ARRAY_TASK_ID": "0",
    }

    def run_blocks(blocks):
        script = "".join(f"echo '== {block.place}'\n{as_shell(block)}\n" for block in blocks)
        shell = ["bash", "-euo", "pipefail", "-c", "exec 2>&1\n" + script]
        done = subprocess.run(shell, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True, timeout=600)
        return done.returncode, done.stdout

    return run_blocks


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_blocks_of_a_page_run(run, page):
    status, output = run(blocks_of(page))
    if "a video needs ffmpeg" in output:
        pytest.skip("ffmpeg is not installed")
    assert status == 0, output


@pytest.mark.parametrize(
    ("language", "code", "complaint"),
    [
        ("sh", "sfumato render fox.glb --clip Walk\nsfumato --version", "Walk"),
        ("sh", "sfumato view sofa.glb", "sofa.glb"),
        ("toml", "[camera]\nfstop = 2", "fstop"),
        ("python", "import sfumato\nsfumato.render(sfumato.load('fox.glb'), sample=4)", "'sample'"),
        ("cpp", 'sfumato::load("fox.glb").lens = 2;', "lens"),
    ],
    ids=["command", "viewer", "toml", "python", "cpp"],
)
def test_a_wrong_block_fails(run, tmp_path, language, code, complaint):
    page = tmp_path / "wrong.md"
    page.write_text(f"# Wrong\n\n```{language}\n{code}\n```\n")
    status, output = run(blocks_of(page))
    assert status != 0
    assert "== wrong.md:3" in output and complaint in output
