"""Runs batches on a two-node Ray cluster on loopback, and kills a node in mid-file: python two_nodes.py FOLDER"""

import os
import sys
import threading
import time
from pathlib import Path

from batch_tools import CountWords, wait_until

from ernie_layout.pipeline.batch import run_batch
from ernie_layout.pipeline.batch.loopback import starting_here


class StuckOnSecondNode(CountWords):
    """Once the file `doomed` exists, the second node never finishes a file."""

    def prepare(self, parsed):
        node = os.environ.get("TEST_NODE", "head")
        self.note(f"node {node}")
        if node == "second" and self.log.with_name("doomed").exists():
            self.note("stuck")
            time.sleep(600)
        wait_until(lambda: "node second" in self.log.read_text())  # or the head might do it all
        return super().prepare(parsed)


def main(folder):
    import ray
    from ray.cluster_utils import Cluster

    quick_to_notice = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 300}
    (folder / "home").mkdir()
    with starting_here(folder / "home") as options:
        runtime_env = options.pop("runtime_env")
        head = {**options, "_system_config": quick_to_notice, "no_monitor": True}
        cluster = Cluster(initialize_head=True, head_node_args=head, enable_token_auth=False)
        second = cluster.add_node(**options, env_vars={"TEST_NODE": "second"})
        ray.init(cluster.address, runtime_env=runtime_env)
    try:
        options = {"executor": "ray", "ray_address": cluster.address}
        urls = f"local://{folder}/in", f"local://{folder}/direct"
        run_batch(*urls, stage=StuckOnSecondNode(folder / "direct.log"), **options)

        def kill_second_node():
            wait_until(lambda: "stuck" in log.read_text())
            cluster.remove_node(second, allow_graceful=False)

        log = folder / "killed.log"
        log.touch()
        (folder / "doomed").touch()
        threading.Thread(target=kill_second_node, daemon=True).start()
        run_batch(folder / "in", folder / "killed", stage=StuckOnSecondNode(log), **options)
    finally:
        ray.shutdown()
        cluster.shutdown()


if __name__ == "__main__":
    import two_nodes  # by name, as the nodes will know it

    two_nodes.main(Path(sys.argv[1]))
