"""A real `ernie-layout serve` in a process of its own. Run as a script, it has the OCR engine that misbehaves."""

import subprocess
import sys
from contextlib import contextmanager

import httpx
from batch_tools import COMMAND, ENVIRONMENT, FaultyEngine


@contextmanager
def serving(*arguments, faulty=False, **environment):
    """A client for it, with the process as `client.process`."""
    command = [sys.executable, __file__] if faulty else [*COMMAND, "serve"]
    command += ["--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=ENVIRONMENT | environment) as process:
        try:
            line = process.stderr.readline()
            assert line.startswith("Listening on "), line + process.stderr.read()
            with httpx.Client(base_url=line.split()[-1], timeout=120, trust_env=False) as client:
                client.process = process
                yield client
        finally:
            process.kill()


if __name__ == "__main__":
    from ernie_layout.pipeline.cli.serve import command

    with command.make_context("serve", sys.argv[1:]) as context:
        context.params["ocr"] = FaultyEngine()
        command.invoke(context)
