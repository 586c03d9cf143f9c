"""Encoders as ONNX graphs, from the subwords of some sentences to a vector for each word.

They are written out, not traced, so that they hold fused operators and nothing else: no masks, no shape arithmetic.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnx.external_data_helper import ExternalDataInfo

from nfc_cli.core.model.config import attention_heads, first_position
from nfc_cli.core.model.graph_builder import GROUPS, GraphBuilder

_SUBWORDS, _EDGES = ("windows", "subwords"), ("edges",)
INPUTS = {"ids": _SUBWORDS, "first": _EDGES, "last": _EDGES}
_FLAT_INPUTS = dict.fromkeys(("ids", "shapes", "places"), ("rows",)) | {GROUPS: _SUBWORDS}


def tuned_encoder_graph(graph: GraphBuilder, encoder: dict[str, Any]) -> onnx.ModelProto:
    """A fine-tuned encoder's graph. A word's vector is its last subword joined to its first, in the top layer.

    A BERT takes sentences of any lengths in one run. Other encoders take those of equally many subwords.
    """
    if encoder["model_type"] == "bert":
        *_, hidden = _bert(graph, encoder, is_flat=True)
        inputs = INPUTS | _FLAT_INPUTS
    else:
        hidden, inputs = layer_outputs(graph, encoder)[-1], INPUTS | {"shapes": _SUBWORDS}
    words = graph.op("Concat", graph.op("Gather", hidden, "last"), graph.op("Gather", hidden, "first"), axis=-1)
    return graph.finish(inputs, {"words": ("edges", 2 * encoder["hidden_size"])}, [words])


def with_word_vectors(content: bytes) -> bytes:
    """Make sure that an encoder's graph outputs `words`. In format 1 they only fed the constituent head."""
    model = onnx.load_from_string(content)
    graph = model.graph
    if any(output.name == "words" for output in graph.output):
        return content
    edges = {node.output[0] for node in graph.node if node.op_type == "Gather" and node.input[1] in ("first", "last")}
    [words] = (node.output[0] for node in graph.node if node.op_type == "Concat" and set(node.input) == edges)
    graph.node.append(helper.make_node("Identity", [words], ["words"]))
    graph.output.append(helper.make_tensor_value_info("words", TensorProto.FLOAT, ("edges", "features")))
    return model.SerializeToString()


def lower_encoder_graph(content: bytes, layers: int) -> bytes:
    """A fine-tuned BERT's graph, cut off after its first `layers` layers."""
    model = onnx.load_from_string(content)
    graph, last_norm = model.graph, f"encoder.encoder.layer.{layers - 1}.output.LayerNorm.weight"
    [hidden] = (node.output[0] for node in graph.node if last_norm in node.input)
    for node in graph.node:
        if node.op_type == "Gather" and node.input[1] in ("first", "last"):
            node.input[0] = hidden
    graph.CopyFrom(_needed_for_words(graph, graph.node, graph.output))
    return model.SerializeToString()


def frozen_encoder_graph(graph: GraphBuilder, encoder: dict[str, Any], layers: Sequence[int]) -> onnx.ModelProto:
    """A frozen encoder's graph. A word's vector is the mean of its first and last subword, in each of `layers`."""
    outputs = layer_outputs(graph, encoder)
    hidden = graph.op("Concat", *(outputs[layer - 1] for layer in layers), axis=-1)
    words = graph.op("Mean", graph.op("Gather", hidden, "last"), graph.op("Gather", hidden, "first"))
    return graph.finish(INPUTS, {"words": ("edges", len(layers) * encoder["hidden_size"])}, [words])


def with_rows_given(model: onnx.ModelProto, width: int, layer: int | None) -> bytes:
    """A frozen encoder's graph that takes the vocabulary's `rows`. Its metadata say where that table lies.

    With a `layer` it ends there, and gives a vector for each subword in `first`.
    """
    graph = model.graph
    tables = {one.name: one for one in graph.initializer if one.data_type == TensorProto.INT8}
    [lookup] = (node for node in graph.node if node.input[1:2] == ["ids"] and node.input[0] in tables)
    table = ExternalDataInfo(tables[lookup.input[0]])
    graph.initializer.remove(tables[lookup.input[0]])
    lookup.CopyFrom(helper.make_node("Identity", ["rows"], list(lookup.output)))
    graph.input.append(helper.make_tensor_value_info("rows", TensorProto.INT8, (None, None, width)))
    if layer:
        graph.CopyFrom(_cut_after(graph, layer, width))
    helper.set_model_props(model, {"file": table.location, "offset": str(table.offset or 0)})
    return model.SerializeToString()


def _cut_after(graph: onnx.GraphProto, layer: int, width: int) -> onnx.GraphProto:
    # `layer_outputs` gives each layer this shape, and nothing else has it.
    small = (tensor for tensor in graph.initializer if not tensor.external_data)
    flat = {tensor.name for tensor in small if numpy_helper.to_array(tensor).tolist() == [-1, width]}
    layers = [node.output[0] for node in graph.node if node.op_type == "Reshape" and node.input[1] in flat]
    gather = helper.make_node("Gather", [layers[layer - 1], "first"], ["words"])
    nodes = [*(node for node in graph.node if "words" not in node.output), gather]
    return _needed_for_words(
        graph, nodes, [helper.make_tensor_value_info("words", TensorProto.FLOAT, ("edges", width))]
    )


def _needed_for_words(
    graph: onnx.GraphProto, nodes: Sequence[onnx.NodeProto], outputs: Sequence[onnx.ValueInfoProto]
) -> onnx.GraphProto:
    """A graph of only those `nodes`, inputs and weights that the output `words` depends on."""
    kept, needed = [], {"words"}
    for node in reversed(nodes):
        if needed.intersection(node.output):
            kept.append(node)
            needed.update(node.input, *(inner.input for attribute in node.attribute for inner in attribute.g.node))
    inputs = [value for value in graph.input if value.name in needed]
    weights = [tensor for tensor in graph.initializer if tensor.name in needed]
    return helper.make_graph(kept[::-1], graph.name, inputs, outputs, weights)


def layer_outputs(graph: GraphBuilder, encoder: dict[str, Any]) -> list[str]:
    """Each layer's (subwords, size), one window after another."""
    layers = _modern_bert if encoder["model_type"] == "modernbert" else _bert
    return [graph.reshape(hidden, -1, encoder["hidden_size"]) for hidden in layers(graph, encoder)]


def vocabulary_layer(encoder: dict[str, Any]) -> str:
    return f"encoder.embeddings.{'tok' if encoder['model_type'] == 'modernbert' else 'word'}_embeddings"


def _embed(graph: GraphBuilder, encoder: dict[str, Any]) -> str:
    vectors = graph.embedding("ids", vocabulary_layer(encoder))
    shapes = graph.weight("shapes.weight")  # a frozen encoder has none
    return graph.op("Add", vectors, graph.op("Gather", shapes, "shapes")) if shapes else vectors


def _bert(graph: GraphBuilder, encoder: dict[str, Any], is_flat: bool = False) -> Iterator[str]:
    epsilon, attention = encoder["layer_norm_eps"], graph.grouped_attention if is_flat else graph.attention
    places = graph.op("Add", "places" if is_flat else graph.count("ids", 1), graph.constant(first_position(encoder)))
    positions = graph.op("Gather", graph.weight("encoder.embeddings.position_embeddings.weight"), places)
    segment = graph.op("Gather", graph.weight("encoder.embeddings.token_type_embeddings.weight"), graph.constant(0))
    hidden = graph.op("Add", _embed(graph, encoder), graph.op("Add", positions, segment))
    hidden = graph.norm(hidden, "encoder.embeddings.LayerNorm", epsilon)
    for number in range(encoder["num_hidden_layers"]):
        layer = f"encoder.encoder.layer.{number}"
        parts = (f"{layer}.attention.self.{part}" for part in ("query", "key", "value"))
        attended = attention(hidden, attention_heads(encoder), *parts)
        mixed = graph.linear(attended, f"{layer}.attention.output.dense")
        hidden = graph.norm(mixed, f"{layer}.attention.output.LayerNorm", epsilon, residual=hidden)
        expanded = graph.op("Gelu", graph.linear(hidden, f"{layer}.intermediate.dense"))
        contracted = graph.linear(expanded, f"{layer}.output.dense")
        hidden = graph.norm(contracted, f"{layer}.output.LayerNorm", epsilon, residual=hidden)
        yield hidden


def _modern_bert(graph: GraphBuilder, encoder: dict[str, Any]) -> Iterator[str]:
    epsilon, heads = encoder["norm_eps"], encoder["num_attention_heads"]
    places = graph.op("Cast", graph.count("ids", 1), to=1)
    distances = graph.op("Abs", graph.op("Sub", graph.reshape(places, 1, 1, -1, 1), places))
    is_far = graph.op("Greater", distances, graph.constant(encoder["local_attention"] // 2, np.float32))
    local_bias = graph.op("Where", is_far, graph.constant(-1e9, np.float32), graph.constant(0, np.float32))
    hidden = graph.norm(_embed(graph, encoder), "encoder.embeddings.norm", epsilon)
    for number, kind in enumerate(encoder["layer_types"]):
        layer = f"encoder.layers.{number}"
        normed = graph.norm(hidden, f"{layer}.attn_norm", epsilon) if number else hidden
        query, key, value = graph.split(graph.linear(normed, f"{layer}.attn.Wqkv"), 3)
        theta = encoder["rope_parameters"][kind]["rope_theta"]
        query, key = (_rotate(graph, part, places, theta, encoder["hidden_size"], heads) for part in (query, key))
        bias = local_bias if kind == "sliding_attention" else ""
        attended = graph.op("MultiHeadAttention", query, key, value, "", "", bias, num_heads=heads)
        hidden = graph.op("Add", hidden, graph.linear(attended, f"{layer}.attn.Wo"))
        normed = graph.norm(hidden, f"{layer}.mlp_norm", epsilon)
        expanded, gate = graph.split(graph.linear(normed, f"{layer}.mlp.Wi"), 2)
        gated = graph.op("Mul", graph.op("Gelu", expanded), gate)
        hidden = graph.op("Add", hidden, graph.linear(gated, f"{layer}.mlp.Wo"))
        is_last = number == len(encoder["layer_types"]) - 1
        yield graph.norm(hidden, "encoder.final_norm", epsilon) if is_last else hidden


def _rotate(graph: GraphBuilder, vectors: str, places: str, theta: float, size: int, heads: int) -> str:
    """Rotary position embeddings."""
    head_size = size // heads
    frequencies = graph.constant(theta ** -(np.arange(0, head_size, 2) / head_size), np.float32)
    angles = graph.op("Mul", graph.reshape(places, -1, 1, 1), frequencies)
    cos, sin = graph.op("Cos", angles), graph.op("Sin", angles)
    real, imaginary = graph.split(graph.reshape(vectors, 0, 0, heads, head_size), 2)
    turned_real = graph.op("Sub", graph.op("Mul", real, cos), graph.op("Mul", imaginary, sin))
    turned_imaginary = graph.op("Add", graph.op("Mul", imaginary, cos), graph.op("Mul", real, sin))
    return graph.reshape(graph.op("Concat", turned_real, turned_imaginary, axis=-1), 0, 0, size)
