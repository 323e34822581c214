"""Starts or joins a cluster, with all that Ray would contact or record by itself switched off."""

import logging
import os
import socket
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

from promptclf.batch.cluster import GB, ClusterError

QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_DATA_USAGE_DISABLED": "1",
    "RAY_BACKEND_LOG_LEVEL": "fatal",  # its notes on its own workings would go to the terminal
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system: the node's address is loopback, and is not looked up
}


@contextmanager
def session(address: str) -> Iterator[None]:
    """A program that has called `ray.init` itself keeps its own session."""
    import ray

    with ExitStack() as stack:
        stack.enter_context(_variables(QUIET))
        if not ray.is_initialized():
            # Or else a thread's late call into Ray would start a cluster with Ray's own defaults.
            ray._private.auto_init_hook.enable_auto_connect = False
            folder = stack.enter_context(private_folder()) if address == "local" else None
            stack.callback(ray.shutdown, wait_for_processes=True)
            try:
                with restrained(), _silence():
                    _start(folder) if folder else _join(address)
            except (OSError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
                what = "start Ray" if folder else f"join the Ray cluster at {address} from one of its machines"
                raise ClusterError(f"Cannot {what}: {error}") from error
        yield


@contextmanager
def restrained() -> Iterator[None]:
    """Ray has no settings for these. If a later release renames one, this fails before anything is started."""
    with (
        _variables(QUIET),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # It asks the cloud providers' metadata addresses, even with no dashboard and with usage reporting off.
        patch("ray._private.node.Node.start_api_server"),
        # The autoscaler and the relay of logs have nothing to do on one machine.
        patch("ray._private.node.Node.start_monitor"),
        patch("ray._private.node.Node.start_log_monitor"),
        # Ray would log the command line, whose base URL may hold a key.
        patch("ray._private.utils.get_entrypoint_name", return_value="promptclf"),
    ):
        yield


def private_folder() -> tempfile.TemporaryDirectory[str]:
    """Its path is short, since Ray makes sockets below it."""
    return tempfile.TemporaryDirectory(
        prefix="ray", dir=None if os.name == "nt" else "/tmp", ignore_cleanup_errors=True
    )


def _start(folder: str) -> None:
    import ray
    from joblib import cpu_count

    keys = dict.fromkeys(("OPENAI_API_KEY", "AZURE_OPENAI_API_KEY", "OPENAI_BASE_URL"), "")
    with _variables({"TMPDIR": folder, **keys}):
        ray.init(
            "local",
            num_cpus=cpu_count(only_physical_cores=True),
            num_gpus=0,
            resources={"TPU": 0},  # on finding one, Ray asks a metadata address about it
            object_store_memory=GB // 2,
            include_dashboard=False,
            log_to_driver=False,
            logging_level=logging.ERROR,
            _temp_dir=folder,
            _system_config={"automatic_object_spilling_enabled": False},  # it would write contracts to disk
        )


def _join(address: str) -> None:
    import ray

    if address != "auto":  # Ray itself tries a wrong address for minutes
        host, _, port = address.rpartition(":")
        socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
    ray.init(address, log_to_driver=False, logging_level=logging.ERROR)


@contextmanager
def _silence() -> Iterator[None]:
    """Ray's core announces its log level on standard error, whatever that level is."""
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


@contextmanager
def _variables(values: dict[str, str]) -> Iterator[None]:
    """Unlike `patch.dict`, this leaves alone what others set meanwhile."""
    before = {name: os.environ.get(name) for name in values}
    os.environ.update(values)
    try:
        yield
    finally:
        for name, value in before.items():
            os.environ.pop(name, None)
            os.environ.update({} if value is None else {name: value})
