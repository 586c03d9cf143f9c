"""The network of network.py as two ONNX graphs: one for sentences of equally many subwords, one for spans.

They are written out, not traced, so that they hold fused operators and nothing else: no masks, no shape arithmetic.
"""

from typing import Any

import numpy as np

from nfc_cli.core.model.attention import HEADS, POSITIONS
from nfc_cli.core.model.config import ModelConfig
from nfc_cli.core.model.encoders import first_position
from nfc_cli.core.model.graph_builder import GraphBuilder, Ranges, Weights


def encoder_graph(config: ModelConfig, weights: Weights, ranges: Ranges) -> bytes:
    graph, shape = GraphBuilder(weights, ranges), config.architecture
    if shape.encoder["model_type"] == "modernbert":
        hidden = _modern_bert(graph, shape.encoder)
    else:
        hidden = _bert(graph, shape.encoder)
    hidden = graph.reshape(hidden, -1, shape.encoder["hidden_size"])
    words = graph.op("Concat", graph.op("Gather", hidden, "last"), graph.op("Gather", hidden, "first"), axis=-1)
    if shape.attention_layers:
        words = _word_attention(graph, words, shape.attention_size, shape.attention_layers)
    before, after = graph.split(words, 2)
    fenceposts = graph.op("Concat", graph.rows(before, 0, -1), graph.rows(after, 1), axis=-1)
    tag_scores = _head_output(graph, graph.linear(graph.rows(words, 1, -1), "tags.project"), "tags")
    subwords, edges, projected = ("windows", "subwords"), ("edges",), ("fenceposts", shape.head_size)
    return graph.finish(
        {"ids": subwords, "shapes": subwords, "first": edges, "last": edges},
        {"tag_scores": ("words", len(config.tags)), "as_start": projected, "as_end": projected},
        [tag_scores, *graph.split(graph.linear(fenceposts, "labels.project"), 2)],
    )


def span_graph(config: ModelConfig, weights: Weights, ranges: Ranges) -> bytes:
    graph = GraphBuilder(weights, ranges)
    starts, ends = graph.op("Gather", "as_start", "starts"), graph.op("Gather", "as_end", "ends")
    scores = _head_output(graph, starts, "labels", residual=ends)
    projected = ("fenceposts", config.architecture.head_size)
    return graph.finish(
        {"as_start": projected, "as_end": projected, "starts": ("spans",), "ends": ("spans",)},
        {"label_scores": ("spans", len(config.labels) - 1)},
        [scores],
    )


def _head_output(graph: GraphBuilder, hidden: str, head: str, residual: str = "") -> str:
    hidden = graph.op("Relu", graph.norm(hidden, f"{head}.norm", residual=residual))
    return graph.linear(hidden, f"{head}.output")


def _embed(graph: GraphBuilder, table: str) -> str:
    shapes = graph.op("Gather", graph.weight("shapes.weight"), "shapes")
    return graph.op("Add", graph.embedding("ids", f"encoder.embeddings.{table}"), shapes)


def _bert(graph: GraphBuilder, encoder: dict[str, Any]) -> str:
    epsilon = encoder["layer_norm_eps"]
    places = graph.op("Add", graph.count("ids", 1), graph.constant(first_position(encoder)))
    positions = graph.op("Gather", graph.weight("encoder.embeddings.position_embeddings.weight"), places)
    segment = graph.op("Gather", graph.weight("encoder.embeddings.token_type_embeddings.weight"), graph.constant(0))
    hidden = graph.op("Add", _embed(graph, "word_embeddings"), graph.op("Add", positions, segment))
    hidden = graph.norm(hidden, "encoder.embeddings.LayerNorm", epsilon)
    for number in range(encoder["num_hidden_layers"]):
        layer = f"encoder.encoder.layer.{number}"
        projected = graph.linear(hidden, *(f"{layer}.attention.self.{part}" for part in ("query", "key", "value")))
        attended = graph.op("MultiHeadAttention", *graph.split(projected, 3), num_heads=encoder["num_attention_heads"])
        mixed = graph.linear(attended, f"{layer}.attention.output.dense")
        hidden = graph.norm(mixed, f"{layer}.attention.output.LayerNorm", epsilon, residual=hidden)
        expanded = graph.op("Gelu", graph.linear(hidden, f"{layer}.intermediate.dense"))
        contracted = graph.linear(expanded, f"{layer}.output.dense")
        hidden = graph.norm(contracted, f"{layer}.output.LayerNorm", epsilon, residual=hidden)
    return hidden


def _modern_bert(graph: GraphBuilder, encoder: dict[str, Any]) -> str:
    epsilon, heads = encoder["norm_eps"], encoder["num_attention_heads"]
    places = graph.op("Cast", graph.count("ids", 1), to=1)
    distances = graph.op("Abs", graph.op("Sub", graph.reshape(places, 1, 1, -1, 1), places))
    is_far = graph.op("Greater", distances, graph.constant(encoder["local_attention"] // 2, np.float32))
    local_bias = graph.op("Where", is_far, graph.constant(-1e9, np.float32), graph.constant(0, np.float32))
    hidden = graph.norm(_embed(graph, "tok_embeddings"), "encoder.embeddings.norm", epsilon)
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
    return graph.norm(hidden, "encoder.final_norm", epsilon)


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


def _word_attention(graph: GraphBuilder, words: str, size: int, layers: int) -> str:
    def split_linear(vectors: str, layer: str) -> str:
        content, position = graph.split(vectors, 2)
        halves = graph.linear(content, f"{layer}.content"), graph.linear(position, f"{layer}.position")
        return graph.op("Concat", *halves, axis=-1)

    def regroup(vectors: str, outer: int, inner: int) -> str:
        grouped = graph.reshape(vectors, 0, 0, outer, inner, -1)
        return graph.reshape(graph.op("Transpose", grouped, perm=(0, 1, 3, 2, 4)), 0, 0, -1)

    places = graph.op("Min", graph.count(words, 0), graph.constant(POSITIONS - 1))
    halves = graph.linear(words, "attention.project"), graph.embedding(places, "attention.positions")
    words = graph.norm(graph.reshape(graph.op("Concat", *halves, axis=-1), 1, -1, size), "attention.norm")
    for number in range(layers):
        layer = f"attention.layers.{number}"
        parts = (regroup(split_linear(words, f"{layer}.{part}"), 2, HEADS) for part in ("query", "key", "value"))
        attended = regroup(graph.op("MultiHeadAttention", *parts, num_heads=HEADS), HEADS, 2)
        words = graph.norm(split_linear(attended, f"{layer}.mix"), f"{layer}.attention_norm", residual=words)
        hidden = graph.op("Relu", split_linear(words, f"{layer}.expand"))
        words = graph.norm(split_linear(hidden, f"{layer}.contract"), f"{layer}.output_norm", residual=words)
    return graph.reshape(regroup(words, size // 2, 2), -1, size)
