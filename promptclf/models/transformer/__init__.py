"""The back end for checkpoints that the transformers library runs: causal, encoder-decoder and entailment models."""

from functools import lru_cache
from importlib.util import find_spec

from promptclf.errors import ModelError
from promptclf.extras import how_to_install
from promptclf.models.base import Model
from promptclf.models.transformer.checkpoint import Checkpoint


def transformers_model(repo: str) -> Model:
    """The model in a hub repository or a folder. Naming it again reuses it."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise ModelError(f"A transformers: model needs torch and transformers. {how_to_install('train')}")
    return _model(Checkpoint.find(repo))


@lru_cache(maxsize=1)
def _model(checkpoint: Checkpoint) -> Model:
    """The latest stays in memory, until its files change or another is named."""
    from promptclf.models.transformer.model import TransformerModel

    return TransformerModel(checkpoint)
