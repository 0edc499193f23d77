"""Writing a Hub encoder and a trained head as ONNX graphs."""

import logging
import warnings
from pathlib import Path
from typing import Any, cast

import numpy as np
import onnx
import torch
import transformers
from onnx.external_data_helper import set_external_data
from onnx.numpy_helper import to_array
from onnx_ir.passes.common import CommonSubexpressionEliminationPass
from safetensors.numpy import save_file
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from ...schema.hub import locate
from ...specialists.encoder import GRAPH, TENSORS, TOKENIZER
from ...specialists.quantise import pack, quantise


def load_encoder(name: str, layers: int | None = None) -> Any:
    """The encoder with its weights rounded as they will ship, so that training allows for it."""
    depth: dict[str, Any] = {"num_hidden_layers": layers} if layers else {}
    transformers.logging.set_verbosity_error()  # else it lists each weight that is left out
    model = AutoModel.from_pretrained(
        locate(name), attn_implementation="eager", dtype=torch.float32, **depth
    )
    if hasattr(model, "pooler"):
        model.pooler = None
    for layer in _large_layers(model).values():
        weight = layer.weight.detach().numpy()
        weight[:] = np.multiply(*quantise(weight, axis=1))
    return model


def _large_layers(model: Any) -> dict[str, nn.Linear | nn.Embedding]:
    return {
        name: layer
        for name, layer in model.named_modules()
        if isinstance(layer, nn.Linear) or layer is model.get_input_embeddings()
    }


class _Int8Embedding(nn.Module):
    def __init__(self, layer: nn.Embedding) -> None:
        super().__init__()
        codes, scales = map(
            torch.from_numpy, pack(layer.weight.detach().numpy(), is_embedding=True)
        )
        self.codes, self.scales = nn.Buffer(codes), nn.Buffer(scales)

    def forward(self, ids: Tensor) -> Tensor:
        lookup = nn.functional.embedding
        return lookup(ids, self.codes).float() * lookup(ids, self.scales)


class _Int8Linear(nn.Module):
    """Scales activations token by token, so a sentence's code does not depend on its batch."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        codes, scales = map(
            torch.from_numpy, pack(layer.weight.detach().numpy(), is_embedding=False)
        )
        self.codes, self.scales, self.bias = nn.Buffer(codes), nn.Buffer(scales), layer.bias

    def forward(self, inputs: Tensor) -> Tensor:
        operator = torch.onnx.ops.symbolic
        one, zero_point = torch.tensor(1.0), torch.tensor(128, dtype=torch.uint8)
        rows = inputs.reshape(-1, inputs.shape[-1])
        step = rows.abs().amax(dim=1) / 127 + 1e-12
        codes = operator(
            "QuantizeLinear",
            (rows, step, torch.full_like(step, 128, dtype=torch.uint8)),
            {"axis": 0},
            dtype=torch.uint8,
            shape=rows.shape,
        )
        product = operator(
            "com.microsoft::MatMulIntegerToFloat",
            (codes, self.codes, one, self.scales, zero_point),
            dtype=inputs.dtype,
            shape=(rows.shape[0], len(self.scales)),
            version=1,
        )
        outputs = (product * step[:, None]).reshape(*inputs.shape[:-1], len(self.scales))
        return outputs if self.bias is None else outputs + self.bias


class _States(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor) -> Tensor:
        return token_states(self.model, input_ids, attention_mask, token_type_ids)


def token_states(
    model: Any, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor
) -> Tensor:
    has_types = getattr(model.config, "type_vocab_size", 0) > 1
    types = {"token_type_ids": token_type_ids} if has_types else {}
    return model(input_ids=input_ids, attention_mask=attention_mask, **types).last_hidden_state


def to_onnx(module: nn.Module, inputs: dict[str, Tensor], *, fold: bool = True) -> onnx.ModelProto:
    """A graph whose inputs vary in their first two dimensions."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    shape = {0: torch.export.Dim.AUTO, 1: torch.export.Dim.AUTO}
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module.eval(),
            kwargs=inputs,
            dynamic_shapes=dict.fromkeys(inputs, shape),
            optimize=fold,
            verbose=False,
        )
    program = cast(torch.onnx.ONNXProgram, program)
    # ONNX Runtime would quantise one input three times: for queries, keys and values.
    CommonSubexpressionEliminationPass()(program.model)
    graph = program.model_proto
    del graph.graph.value_info[:]  # ONNX Runtime infers the shapes again
    for part in (graph.graph, *graph.graph.node):
        del part.metadata_props[:]  # stack traces, with this machine's paths
    return graph


def export_encoder(name: str, folder: Path, layers: int | None = None) -> None:
    """Write the graph, its tensors under their layers' names, and the tokenizer."""
    model = load_encoder(name, layers)
    for path, layer in _large_layers(model).items():
        model.set_submodule(
            path, _Int8Linear(layer) if isinstance(layer, nn.Linear) else _Int8Embedding(layer)
        )
    names = ("input_ids", "attention_mask", "token_type_ids")
    inputs = {name: torch.ones(3, 7, dtype=torch.long) for name in names}
    graph = to_onnx(_States(model), inputs, fold=False)  # folding would rename the tensors
    tensors, learned = {}, {f"model.{name}" for name in model.state_dict()}
    for tensor in graph.graph.initializer:
        if tensor.name in learned:
            tensors[tensor.name] = to_array(tensor)
            set_external_data(tensor, TENSORS)
            tensor.ClearField("raw_data")
    folder.mkdir(parents=True, exist_ok=True)
    save_file(tensors, folder / TENSORS)
    (folder / GRAPH).write_bytes(graph.SerializeToString())
    AutoTokenizer.from_pretrained(locate(name)).backend_tokenizer.save(
        str(folder / TOKENIZER), pretty=False
    )
