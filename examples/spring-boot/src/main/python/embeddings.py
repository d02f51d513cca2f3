"""Sentence embeddings from a model in ONNX format. Each worker loads its own copy."""

from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import CompiledTokenizer, Tokenizer

_tokenizer: CompiledTokenizer
_session: onnxruntime.InferenceSession


def load(model: str) -> None:
    """Takes a folder, or the name of a repository on the Hugging Face Hub."""
    global _tokenizer, _session

    def find(name: str) -> str:
        return str(Path(model, name)) if Path(model).is_dir() else hf_hub_download(model, name)

    _tokenizer = Tokenizer.from_file(find("tokenizer.json")).compile()
    options = onnxruntime.SessionOptions()
    # The pool has a worker for each core that it may use.
    options.intra_op_num_threads = 1
    _session = onnxruntime.InferenceSession(find("onnx/model.onnx"), options)


def embed(text: str) -> np.ndarray:
    """The mean of the tokens' vectors, at unit length."""
    tokens = _tokenizer.encode(text, padding=None)
    inputs = {
        "input_ids": tokens.ids,
        "attention_mask": tokens.attention_mask,
        "token_type_ids": tokens.type_ids,
    }
    (vectors,) = _session.run(
        None, {name: np.array([ids], np.int64) for name, ids in inputs.items()}
    )
    mean = vectors[0].mean(axis=0)
    return np.asarray(mean / np.linalg.norm(mean))
