"""What each kind of model supplies."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, Protocol

from promptclf.models.base import Reply, Request
from promptclf.models.transformer.pretrained import Network, Pretrained


class Size(NamedTuple):
    prompt_tokens: int
    needed: int
    """The longest sequence that the request can make."""


class Engine(Protocol):
    pretrained: Pretrained
    limit: int

    def measure(self, request: Request) -> Size:
        """Raises a ModelError if this kind of model cannot answer the request."""

    def run(self, network: Network, requests: Mapping[int, Request]) -> Iterator[dict[int, Reply]]:
        """Yield the replies, under their requests' keys, in groups that were ready together."""
