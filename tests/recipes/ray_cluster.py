"""Runs the Ray recipe on a cluster of a head and two workers, all on loopback.

Usage: python ray_cluster.py RECIPE FOLDER
"""

import os
import runpy
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from unittest import mock

WORKERS = ("worker-1", "worker-2")


def report_each_worker(add_passed):
    """Ray may give every shard to one worker, so the recipe's function is also sent to each by name."""
    import pyarrow as pa
    import ray

    @ray.remote
    def score():
        assert not Path("stemreview.toml").exists()
        batch = pa.table({"id": [1, 2], "reference": ["a", "b"], "prediction": ["Answer: A", "Answer: A"]})
        return add_passed(batch)["passed"].to_pylist()

    for worker in WORKERS:
        print(worker, ray.get(score.options(resources={worker: 1}).remote()))


def main():
    # pytest's own folders are too deep for the paths of Ray's sockets.
    with tempfile.TemporaryDirectory(prefix="ray-", ignore_cleanup_errors=True) as scratch:
        os.environ.update(
            RAY_TMPDIR=scratch,
            RAY_USAGE_STATS_ENABLED="0",
            # Despite its name, this keeps Ray on 127.0.0.1 on Linux too.
            RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
            # Small shards stay apart, as large ones would, and one process reads their footers.
            RAY_DATA_PARQUET_BIN_PACKING_BYTES="1",
            RAY_DATA_PARQUET_FOOTER_NUM_ACTORS="1",
        )
        # Ray reads those variables when it is imported.
        import ray
        from ray.cluster_utils import Cluster

        cluster = Cluster()
        try:
            # The nodes start in a folder with no config. Even with the dashboard and usage stats off, the
            # API server asks cloud metadata addresses and reports to Ray's makers, so it is never started.
            with chdir(scratch), mock.patch("ray._private.node.Node.start_api_server"):
                # The head has no CPU, so the workers do all the scoring.
                cluster.add_node(num_cpus=0, node_ip_address="127.0.0.1", include_dashboard=False)
                for worker in WORKERS:
                    cluster.add_node(num_cpus=1, node_ip_address="127.0.0.1", resources={worker: 1})
            cluster.connect()
            assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"] * 3
            del sys.argv[0]
            report_each_worker(runpy.run_path(sys.argv[0], run_name="__main__")["add_passed"])
        finally:
            ray.shutdown()
            cluster.shutdown()


if __name__ == "__main__":
    main()
