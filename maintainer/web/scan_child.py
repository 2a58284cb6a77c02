"""The process that runs one scan: its order comes on standard input, and its result goes out."""

import json
import sys

from pydantic_core import to_json

from maintainer.workflow import Actor, Workspace

if __name__ == "__main__":
    order = json.load(sys.stdin)
    workspace = Workspace(order["folder"], actor=Actor(**order["actor"]))
    aims = {name: order[name] for name in ("policy", "objective", "if_due")}
    [scanned] = workspace.scan(order["base"], **aims)
    sys.stdout.buffer.write(to_json(scanned))
