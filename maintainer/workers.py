"""Spreading work over this machine's threads, or over a Dask cluster."""

import pickle
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, closing, contextmanager
from contextvars import ContextVar
from ipaddress import ip_address
from typing import Any
from uuid import uuid4
from weakref import WeakKeyDictionary

from maintainer.compiled import in_threads
from maintainer.errors import ClusterError

CONNECT_SECONDS = 10
WAIT_FOR_WORKERS_SECONDS = 60
TLS = "tls://"


class _Cluster:
    """A connection to Dask, and the shared values that it has been sent."""

    def __init__(self, client: Any) -> None:
        self.client = client
        self._sent: WeakKeyDictionary[Any, Any] = WeakKeyDictionary()

    def map[Shared, Item, Result](
        self,
        work: Callable[[Shared, Item], Result],
        shared: Shared,
        items: Sequence[Item],
        done: Callable[[], None],
    ) -> list[Result]:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            if shared not in self._sent:
                # A task and not scattered data, so that it outlives the worker that holds it.
                self._sent[shared] = self.client.submit(
                    pickle.loads, pickle.dumps(shared), pure=False
                )
            parcels = [pickle.dumps(item) for item in items]  # Dask would look inside tuples
            name, sent = work.__name__.strip("_"), self._sent[shared]
            tasks = [
                self.client.submit(_unpack, work, sent, parcel, key=f"{name}-{uuid4().hex}")
                for parcel in parcels
            ]
        results = []
        for task in tasks:
            results.append(task.result())
            done()
        return results


_cluster: ContextVar[_Cluster | None] = ContextVar("cluster", default=None)


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    """Send the block's folds and large searches to a Dask scheduler; given None, stay here.

    A scheduler or worker whose address is not private is refused before any case is sent.
    """
    if address is None:
        yield
        return
    try:
        from distributed import KilledWorker
    except ImportError:
        raise ClusterError(
            "A cluster needs Dask: install this package's `cluster` extra."
        ) from None
    with ExitStack() as stack:
        try:
            client = _connect(address, stack)
        except (OSError, ValueError) as error:
            raise ClusterError(f"The cluster at {address} cannot be used: {error}") from error
        stack.callback(_cluster.reset, _cluster.set(_Cluster(client)))
        try:
            yield
        except (KilledWorker, CancelledError) as error:
            raise ClusterError(f"The cluster at {address} lost the scan's work.") from error


def _connect(address: str, stack: ExitStack) -> Any:
    """Return a client, which `stack` will close, once the cluster has a worker."""
    from distributed import Client
    from distributed.comm import get_address_host_port

    get_address_host_port(address)  # a client with a faulty address holds up the exit
    _refuse_exposed([address])
    _check_tls_settings(address)
    client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    stack.enter_context(closing(client)).wait_for_workers(1, WAIT_FOR_WORKERS_SECONDS)
    _refuse_exposed(client.nthreads())  # by worker: a scheduler here may have workers elsewhere
    return client


def is_private(address: str) -> bool:
    """Tell, from a Dask address's text alone, whether its traffic is encrypted or stays here."""
    if address.startswith(TLS):
        return True
    host = address.rpartition("://")[2].rpartition(":")[0].strip("[]")
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _check_tls_settings(address: str) -> None:
    """Given settings that do not fit the address, Dask's client crashes and holds up the exit."""
    from distributed import Security

    settings = Security().get_connection_args("client")
    if address.startswith(TLS) and not settings["ssl_context"]:
        raise ClusterError(
            f"The cluster at {address} needs certificates. Name them in Dask's configuration:"
            " ca-file, client.cert and client.key under distributed.comm.tls."
        )
    if settings["require_encryption"] and not address.startswith(TLS):
        raise ClusterError(f"Dask is set to require encryption, but {address} is not {TLS}.")


def _refuse_exposed(addresses: Iterable[str]) -> None:
    for address in addresses:
        if not is_private(address):
            raise ClusterError(
                f"Case values would travel to {address} unencrypted, so none were sent. Give the"
                " scheduler and its workers tls:// addresses or, on this machine, 127.0.0.1."
            )


def has_cluster() -> bool:
    return _cluster.get() is not None


def spread[Shared, Item, Result](
    work: Callable[[Shared, Item], Result],
    shared: Shared,
    items: Sequence[Item],
    done: Callable[[], None] = lambda: None,
) -> list[Result]:
    """Map in order. `shared` travels once. A lone item stays here, to spread its own searches."""
    cluster = _cluster.get()
    if cluster and len(items) > 1:
        return cluster.map(work, shared, items, done)

    def locally(item: Item) -> Result:
        result = work(shared, item)
        done()
        return result

    return in_threads(locally, items)


def _unpack[Shared, Result](
    work: Callable[[Shared, Any], Result], shared: Shared, parcel: bytes
) -> Result:
    return work(shared, pickle.loads(parcel))
