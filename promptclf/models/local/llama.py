"""Every low-level llama.cpp call that the package makes."""

import ctypes
import logging
import os
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import llama_cpp.llama_cpp as lib
import numpy as np
from joblib import cpu_count
from llguidance import LLTokenizer
from llguidance.llamacpp import lltokenizer_from_vocab
from numpy.typing import NDArray

from promptclf.errors import ModelError

Logits = NDArray[np.float32]

BATCH_TOKENS = 256
_LOG_ERROR = 4  # GGML_LOG_LEVEL_ERROR

_logger = logging.getLogger(__name__)
_listeners: list[Callable[[int, str], None]] = []


def _log(level: int, text: bytes, _: ctypes.c_void_p) -> None:
    line = text.decode(errors="replace").strip()
    _logger.debug(line)
    for listener in _listeners:
        listener(level, line)


_log_callback = lib.llama_log_callback(_log)
lib.llama_log_set(_log_callback, ctypes.c_void_p(0))
lib.llama_backend_init()


@contextmanager
def _listening(on_line: Callable[[str], None] = lambda line: None) -> Iterator[list[str]]:
    """Collect llama.cpp's errors, which it reports only through its log."""
    errors: list[str] = []

    def listener(level: int, line: str) -> None:
        if level == _LOG_ERROR:
            errors.append(line.partition("\n")[0])
        on_line(line)

    _listeners.append(listener)
    try:
        yield errors
    finally:
        _listeners.remove(listener)


def _failure(what: str, errors: list[str]) -> ModelError:
    return ModelError(f"{what}: {errors[0] if errors else 'llama.cpp gave no reason'}")


def quantise(source: Path, target: Path, on_line: Callable[[str], None]) -> None:
    """Write `source` as Q4_K_M."""
    params = lib.llama_model_quantize_default_params()
    params.ftype = lib.LLAMA_FTYPE_MOSTLY_Q4_K_M
    params.nthread = cpu_count()
    with _listening(on_line) as errors:
        if lib.llama_model_quantize(os.fsencode(source), os.fsencode(target), ctypes.pointer(params)):
            raise _failure("Cannot quantise the model", errors)


class Weights:
    """A loaded GGUF file and its vocabulary."""

    def __init__(self, path: Path) -> None:
        params = lib.llama_model_default_params()
        params.n_gpu_layers = -1  # all of them, where the build has a GPU
        # The CPU back end repacks most weights, so a mapped file would be resident twice.
        params.load_mode = lib.LLAMA_LOAD_MODE_NONE
        with _listening() as errors:
            pointer = lib.llama_model_load_from_file(os.fsencode(path), params)
        if not pointer:
            raise _failure(f"Cannot load {path} (if it is damaged, delete it and fetch it again)", errors)
        weakref.finalize(self, lib.llama_model_free, pointer)
        self.path, self.pointer = path, pointer
        vocab = lib.llama_model_get_vocab(pointer)
        assert vocab is not None
        self._vocab = vocab
        self.vocabulary_size = lib.llama_vocab_n_tokens(vocab)
        self.trained_length = lib.llama_model_n_ctx_train(pointer)
        # A recurrent state can be copied whole, but not cut back to an earlier position.
        self.can_rewind = not (lib.llama_model_is_recurrent(pointer) or lib.llama_model_is_hybrid(pointer))
        self.chat_template = (lib.llama_model_chat_template(pointer, None) or b"").decode()
        self.bos, self.eos = lib.llama_vocab_bos(vocab), lib.llama_vocab_eos(vocab)
        self.adds_bos = lib.llama_vocab_get_add_bos(vocab)

    def tokenise(self, text: str) -> list[int]:
        """Control tokens in `text` are parsed as such."""
        data = text.encode(errors="replace")
        tokens = (lib.llama_token * (len(data) + 8))()
        return tokens[: lib.llama_tokenize(self._vocab, data, len(data), tokens, len(tokens), False, True)]

    def text(self, tokens: Sequence[int]) -> str:
        return b"".join(map(self._piece, tokens)).decode(errors="replace")

    def _piece(self, token: int) -> bytes:
        buffer = ctypes.create_string_buffer(1024)
        length = lib.llama_token_to_piece(self._vocab, token, buffer, len(buffer), 0, True)
        return buffer.raw[:length]

    @cached_property
    def end_tokens(self) -> list[int]:
        return [token for token in range(self.vocabulary_size) if lib.llama_vocab_is_eog(self._vocab, token)]

    @cached_property
    def control_texts(self) -> list[str]:
        """The strings that tokenise to something other than plain text."""
        special = lib.LLAMA_TOKEN_ATTR_CONTROL | lib.LLAMA_TOKEN_ATTR_USER_DEFINED | lib.LLAMA_TOKEN_ATTR_UNKNOWN
        tokens = (t for t in range(self.vocabulary_size) if lib.llama_vocab_get_attr(self._vocab, t) & special)
        return [text for token in tokens if len((text := self.text([token])).strip()) > 1]

    @cached_property
    def grammar_vocabulary(self) -> LLTokenizer:
        return lltokenizer_from_vocab(self._vocab, eos_token=self.end_tokens)


@dataclass(eq=False)
class Cell:
    """One token of the model's memory, which several sequences may share."""

    token: int
    position: int
    sequences: list[int]
    wants_logits: bool
    decoded: bool = False


class Context:
    """The model's memory: `capacity` cells, shared by up to `sequences` sequences.

    Flash attention is left on. Without it, every token pays for the cells of all sequences, and not just its own.
    """

    def __init__(self, weights: Weights, capacity: int, sequences: int) -> None:
        params = lib.llama_context_default_params()
        params.n_ctx, params.n_seq_max = capacity, sequences
        params.n_batch = params.n_ubatch = BATCH_TOKENS
        params.n_threads = params.n_threads_batch = cpu_count(only_physical_cores=True)
        params.kv_unified = True  # sequences share cells instead of copying them
        params.swa_full = True  # a sliding-window model keeps old positions, so any prefix can be shared
        with _listening() as errors:
            pointer = lib.llama_init_from_model(weights.pointer, params)
        if not pointer:
            raise _failure(f"Cannot make room for {capacity} tokens", errors)
        batch, memory = lib.llama_batch_ext_init(pointer), lib.llama_get_memory(pointer)
        if not (batch and memory):
            raise ModelError("This GGUF file is not a text-generating model.")
        self.close = weakref.finalize(self, _free, pointer, batch, weights)
        self._pointer, self._batch, self._memory = pointer, batch, memory
        self.weights, self.capacity, self.sequences = weights, capacity, sequences

    def decode(self, cells: Sequence[Cell]) -> None:
        lib.llama_batch_ext_clear(self._batch)
        for cell in cells:
            row = lib.llama_batch_ext_add_token(self._batch, cell.sequences[0], cell.token)
            lib.llama_batch_ext_set_pos(self._batch, row, (lib.llama_pos * 1)(cell.position))
            for sequence in cell.sequences[1:]:
                lib.llama_batch_ext_add_seq(self._batch, row, sequence)
            lib.llama_batch_ext_set_output_logits(self._batch, row, cell.wants_logits)
            cell.decoded = True
        with _listening() as errors:
            if lib.llama_process(self._pointer, lib.LLAMA_PROCESS_TYPE_DECODE, self._batch):
                raise _failure("The model failed to decode", errors)

    def logits(self, row: int) -> Logits:
        """A view, valid until the next `decode`, of the logits after that row of the last batch."""
        logits = np.ctypeslib.as_array(lib.llama_get_logits_ith(self._pointer, row), (self.weights.vocabulary_size,))
        if not np.isfinite(logits.max()):
            raise ModelError(f"{self.weights.path} is damaged: its scores are not numbers. Delete it, and fetch it.")
        return logits

    def share(self, source: int, target: int, length: int) -> None:
        lib.llama_memory_seq_cp(self._memory, source, target, 0, length)

    def forget(self, sequence: int) -> None:
        lib.llama_memory_seq_rm(self._memory, sequence, -1, -1)


def _free(context: lib.llama_context_p, batch: lib.llama_batch_ext_p, weights: Weights) -> None:
    """Takes `weights` so that they outlive the context."""
    lib.llama_batch_ext_free(batch)
    lib.llama_free(context)
