"""The heads of core/network as ONNX graphs. A phrase head with an LSTM or attention takes one sentence at a time."""

import numpy as np
import onnx

from nfc_cli.core.model.config import ATTENTION_HEADS, ATTENTION_POSITIONS, WIDEST_DEVIATION, ModelConfig
from nfc_cli.core.model.graph_builder import GraphBuilder, Signature

_SPANS: Signature = {"starts": ("spans",), "ends": ("spans",)}


def constituent_graph(graph: GraphBuilder, config: ModelConfig) -> onnx.ModelProto:
    """From the encoder's word vectors to tag scores, and to what each fencepost adds to a span that it bounds."""
    shape = config.architecture
    inputs: dict[str, tuple[str, ...]] = {"words": ("edges", "features")}
    if shape.frozen:
        inputs["shapes"] = ("edges",)
        words = recurrent_layers(graph, recurrent_inputs(graph, len(shape.frozen.layers)), shape.recurrent_layers)
        before = after = words
    else:
        words = "words"
        if shape.attention_layers:
            words = _word_attention(graph, words, shape.attention_size, shape.attention_layers)
        before, after = graph.split(words, 2)
    fenceposts = graph.op("Concat", graph.rows(before, 0, -1), graph.rows(after, 1), axis=-1)
    tag_scores = head_output(graph, graph.linear(graph.rows(words, 1, -1), "tags.project"), "tags")
    projected = ("posts", shape.head_size)
    outputs: Signature = {
        "tag_scores": ("tagged", len(config.tags)),
        "as_start": projected,
        "as_end": projected,
        "fenceposts": ("posts", "size"),
    }
    halves = graph.split(graph.linear(fenceposts, "labels.project"), 2)
    return graph.finish(inputs, outputs, [tag_scores, *halves, fenceposts])


def span_graph(graph: GraphBuilder, config: ModelConfig) -> onnx.ModelProto:
    starts, ends = graph.op("Gather", "as_start", "starts"), graph.op("Gather", "as_end", "ends")
    scores = head_output(graph, starts, "labels", residual=ends)
    projected = ("posts", config.architecture.head_size)
    inputs = {"as_start": projected, "as_end": projected, **_SPANS}
    return graph.finish(inputs, {"label_scores": ("spans", len(config.labels) - 1)}, [scores])


def shortlist_graph(graph: GraphBuilder, config: ModelConfig) -> onnx.ModelProto:
    """A cheap score for each pair of fenceposts, which is positive if the span between them may be a phrase."""
    keys = []
    for side in ("as_start", "as_end"):
        key = graph.linear(graph.linear(side, f"{side}.0"), f"{side}.2")  # no ReLU: see head_output
        # Sums of whole numbers are exact in any order, so a score does not depend on the size of its batch.
        keys.append(graph.op("Round", key))
    scores = graph.op("Gemm", *keys, graph.weight("bias"), transB=1)
    projected = ("posts", config.architecture.head_size)
    return graph.finish({"as_start": projected, "as_end": projected}, {"phrase_scores": ("posts", "posts")}, [scores])


def function_graph(graph: GraphBuilder, config: ModelConfig) -> onnx.ModelProto:
    as_start, as_end = graph.split(graph.linear("fenceposts", "functions.project"), 2)
    spans = graph.op("Add", graph.op("Gather", as_start, "starts"), graph.op("Gather", as_end, "ends"))
    categories = graph.op("Gather", graph.weight("functions.categories.weight"), "categories")
    scores = head_output(graph, spans, "functions", residual=categories)
    inputs = {"fenceposts": ("posts", "size"), "categories": ("spans",), **_SPANS}
    return graph.finish(inputs, {"function_scores": ("spans", len(config.functions))}, [scores])


def head_output(graph: GraphBuilder, hidden: str, head: str, residual: str = "") -> str:
    """A head's last layers. There is no ReLU: the input range starts at zero, so quantising clips negative values."""
    return graph.linear(graph.norm(hidden, f"{head}.norm", residual=residual), f"{head}.output")


def recurrent_inputs(graph: GraphBuilder, sources: int, added: str = "", places: str = "") -> str:
    """Standardise, mix and project the graph's inputs `words` and `shapes`, for the LSTM layers."""
    words = graph.op(
        "Div", graph.op("Sub", "words", graph.weight("recurrent.mean")), graph.weight("recurrent.deviation")
    )
    words = graph.op("Clip", words, *(graph.constant(sign * WIDEST_DEVIATION, np.float32) for sign in (-1, 1)))
    words = graph.op("Mul", words, graph.weight("recurrent.mix"))
    if sources > 1:
        words = graph.op("Sum", *graph.split(words, sources))
    shapes = graph.op("Gather", graph.weight("recurrent.shapes.weight"), "shapes")
    if added:
        shapes = graph.op("Add", shapes, added)
    words = graph.linear(words, "recurrent.project")
    return graph.norm(graph.op("Gather", words, places) if places else words, "recurrent.norm", residual=shapes)


def recurrent_layers(graph: GraphBuilder, words: str, layers: int, is_batch: bool = False) -> str:
    """The BiLSTM layers, over one sentence or a batch. A batch needs two more inputs, with a row for each direction.

    `steps` has the row that each sentence reads at each step, and `turns` the place of each row among those.
    """

    def read(words: str, layer: str, direction: int, norm: str) -> str:
        if not is_batch:
            return graph.lstm(words, layer, ("forward", "reverse")[direction])
        steps, turns = (graph.op("Gather", name, graph.constant(direction)) for name in ("steps", "turns"))
        return graph.op("Gather", graph.batched_lstm(words, layer, norm, steps), turns)

    for number in range(layers):
        layer, norm = (
            f"recurrent.layers.{number}",
            f"recurrent.layers.{number - 1}.norm" if number else "recurrent.norm",
        )
        halves = read(words, f"{layer}.onward", 0, norm), read(words, f"{layer}.backward", 1, norm)
        gained = graph.op("Mul", graph.op("Concat", *halves, axis=-1), graph.weight(f"{layer}.gain"))
        words = graph.norm(gained, f"{layer}.norm", residual=words)
    return words


def _word_attention(graph: GraphBuilder, words: str, size: int, layers: int) -> str:
    def split_linear(vectors: str, layer: str) -> str:
        content, position = graph.split(vectors, 2)
        halves = graph.linear(content, f"{layer}.content"), graph.linear(position, f"{layer}.position")
        return graph.op("Concat", *halves, axis=-1)

    def regroup(vectors: str, outer: int, inner: int) -> str:
        grouped = graph.reshape(vectors, 0, 0, outer, inner, -1)
        return graph.reshape(graph.op("Transpose", grouped, perm=(0, 1, 3, 2, 4)), 0, 0, -1)

    places = graph.op("Min", graph.count(words, 0), graph.constant(ATTENTION_POSITIONS - 1))
    halves = graph.linear(words, "attention.project"), graph.embedding(places, "attention.positions")
    words = graph.norm(graph.reshape(graph.op("Concat", *halves, axis=-1), 1, -1, size), "attention.norm")
    for number in range(layers):
        layer = f"attention.layers.{number}"
        parts = (
            regroup(split_linear(words, f"{layer}.{part}"), 2, ATTENTION_HEADS) for part in ("query", "key", "value")
        )
        attended = regroup(graph.op("MultiHeadAttention", *parts, num_heads=ATTENTION_HEADS), ATTENTION_HEADS, 2)
        words = graph.norm(split_linear(attended, f"{layer}.mix"), f"{layer}.attention_norm", residual=words)
        hidden = graph.op("Relu", split_linear(words, f"{layer}.expand"))
        words = graph.norm(split_linear(hidden, f"{layer}.contract"), f"{layer}.output_norm", residual=words)
    return graph.reshape(regroup(words, size // 2, 2), -1, size)
