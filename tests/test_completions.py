"""The completion scripts, in the shells themselves. A shell that is absent is skipped."""

import os
import pty
import re
import shutil
import subprocess

import pytest


def in_bash(script, line):
    ask = """source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
             _quadrat quadrat "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}" """
    return subprocess.check_output(["bash", "-c", ask, "-", script, *line.split(" ")], text=True)


def in_fish(script, line):
    ask = "source $argv[1]; complete -C $argv[2] | cut -f1"
    return subprocess.check_output(["fish", "--no-config", "-c", ask, script, line], text=True)


def in_zsh(script, line):
    """zsh completes only at a prompt, so this types there and notes each match that is added."""
    matches = script.with_name("matches")
    script.with_name(".zshrc").write_text(f"""
        autoload -U compinit; compinit -u -D; source {script}; : >{matches}
        compadd() {{
          local -a found
          [[ " $* " == *\\ -[ODA]\\ * ]] || builtin compadd -O found "$@"
          print -l -- $found >>{matches}; builtin compadd "$@"
        }}
        complete-and-go() {{ zle complete-word; exit }}
        zle -N complete-and-go; bindkey '^I' complete-and-go; unsetopt auto_list""")
    ours, theirs = pty.openpty()
    os.write(ours, f"{line}\t".encode())
    settings = {**os.environ, "ZDOTDIR": str(script.parent), "TERM": "xterm"}
    ends = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    subprocess.run(["zsh", "-d", "-i"], env=settings, start_new_session=True, timeout=60, **ends)
    os.close(ours)
    os.close(theirs)
    return matches.read_text()


@pytest.fixture(params=[in_bash, in_zsh, in_fish], ids=["bash", "zsh", "fish"])
def offered(request, cli, tmp_path):
    shell = request.param.__name__.removeprefix("in_")
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    script = tmp_path / "script"
    script.write_text(cli.run("completions", shell).stdout)
    return lambda line: set(request.param(script, line).split())


def test_commands_and_flags_are_those_of_the_help(cli, offered):
    commands = cli.run("--help").stdout.partition("Examples")[0]
    assert offered("quadrat ") == set(re.findall(r"^  (\w+)", commands, re.MULTILINE))
    flags = re.findall(r"^  (--[\w-]+)", cli.run("search", "--help").stdout, re.MULTILINE)
    assert offered("quadrat search a.jpg --") == set(flags)
    assert offered("quadrat index --tile") == {"--tiles", "--tile-size"}


def test_choices_are_offered(offered):
    assert offered("quadrat search --kind ") == {"picture", "video"}
    assert offered("quadrat completions ") == {"bash", "zsh", "fish"}


def test_an_unknown_shell_is_refused(cli):
    assert "bash" in cli.error("completions", "tcsh", status=2)
    assert not cli.collection.exists()
