"""Every command, flag and choice in samples/commands.json is still there. New ones may be added."""

import json
import subprocess
import sys
from pathlib import Path

import click
import pytest

from ernie_layout.pipeline.cli import main

#: The parameters of each command, and under "" those of `ernie-layout` itself.
RELEASED = json.loads((Path(__file__).parent / "samples" / "commands.json").read_bytes())


def parameters(name):
    context = main.make_context("ernie-layout", [], resilient_parsing=True)
    if not name:
        return main.get_params(context)
    assert name in main.list_commands(context)
    command = main.get_command(context, name)
    return command.get_params(click.Context(command, context))


def assert_takes_what_it_took(parameter, released):
    assert getattr(parameter, "is_flag", False) == released.get("switch", False), released
    assert not parameter.required or released.get("required"), released
    assert parameter.multiple or parameter.nargs == -1 or not released.get("repeats"), released
    assert released.get("envvar") in (None, parameter.envvar), released
    if "choices" in released:
        assert set(released["choices"]) <= set(parameter.type.choices), released


@pytest.mark.parametrize("name", RELEASED, ids=lambda name: name or "ernie-layout")
def test_a_command_keeps_its_arguments_flags_and_choices(name):
    current = parameters(name)
    arguments = [parameter for parameter in current if isinstance(parameter, click.Argument)]
    options = {flag: option for option in current for flag in option.opts + option.secondary_opts}
    known = []
    for released in RELEASED[name]:
        for flag in released["names"]:
            assert arguments if released.get("argument") else flag in options, f"{flag} is gone"
            known.append(arguments.pop(0) if released.get("argument") else options[flag])
            assert_takes_what_it_took(known[-1], released)
    assert [parameter.name for parameter in current if parameter.required and parameter not in known] == []


@pytest.mark.slow
def test_the_module_runs_as_a_program_and_takes_formats_and_pages():
    """`torchrun -m` starts it this way. The values of these two flags are not declared as choices."""
    flags = "parse invoices/a.pdf -o out --pages 1,3-5,9- --format txt --format json,md"
    subprocess.run([sys.executable, "-m", "ernie_layout.pipeline.cli", *flags.split()], check=True)
    assert {path.name for path in Path("out").glob("a.pdf.*")} == {"a.pdf.json", "a.pdf.md", "a.pdf.txt"}


def test_ppl_takes_each_ordering(run):
    names = ["parser", "raster", "file", "xycut", "random", "released_tools:bottom_up"]
    run(f"ppl invoices/a.pdf -o out --lm language-model --order {','.join(names)} --baseline file")
    assert set(json.loads(Path("out/ppl.json").read_bytes())["orders"]) == set(names)
