"""DINOv2 in float as an ONNX file, run from Python: the peer of the model benchmarks."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from PIL import Image
from safetensors.numpy import load_file

from bench.native_features import Floats

SIDE = 224
SHORTER_SIDE = 256
MEAN = np.array([0.485, 0.456, 0.406], np.float32)
DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)


class Graph:
    """Follows Dinov2Model of the transformers package, in standard operators."""

    def __init__(self, checkpoint: Path) -> None:
        self.config = json.loads((checkpoint / "config.json").read_text())
        self.weights = load_file(checkpoint / "model.safetensors")
        self.width: int = self.config["hidden_size"]
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        """An input is the name of a value, or an array."""
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        output = output or f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def constant(self, values: Any) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values), name))
        return name

    def pair(self, layer: str) -> tuple[Floats, Floats]:
        return self.weights[f"{layer}.weight"], self.weights[f"{layer}.bias"]

    def linear(self, x: str, layer: str) -> str:
        weight, bias = self.pair(layer)
        return self.op("Add", self.op("MatMul", x, weight.T), bias)

    def norm(self, x: str, layer: str, output: str = "") -> str:
        epsilon = self.config["layer_norm_eps"]
        return self.op("LayerNormalization", x, *self.pair(layer), epsilon=epsilon, output=output)

    def tokens(self) -> str:
        patch, width = self.config["patch_size"], self.width
        projection = self.pair("embeddings.patch_embeddings.projection")
        patches = self.op("Conv", "pixel_values", *projection, strides=[patch, patch])
        positions = self.weights["embeddings.position_embeddings"]
        trained = self.config["image_size"] // patch
        grid = positions[:, 1:].reshape(1, trained, trained, width).transpose(0, 3, 1, 2)
        sizes = [1, width, SIDE // patch, SIDE // patch]
        patches = self.op("Add", patches, self.op("Resize", grid, "", "", sizes, mode="cubic"))
        rows = self.op("Transpose", self.op("Reshape", patches, [1, width, -1]), perm=[0, 2, 1])
        first = self.weights["embeddings.cls_token"] + positions[:, :1]
        return self.op("Concat", first, rows, axis=1)

    def attention(self, x: str, layer: str) -> str:
        heads = self.config["num_attention_heads"]

        def split(part: str, order: list[int]) -> str:
            values = self.linear(x, f"{layer}.attention.{part}")
            by_head = self.op("Reshape", values, [1, -1, heads, self.width // heads])
            return self.op("Transpose", by_head, perm=order)

        scores = self.op("MatMul", split("query", [0, 2, 1, 3]), split("key", [0, 2, 3, 1]))
        shares = self.op("Softmax", self.op("Mul", scores, np.float32((heads / self.width) ** 0.5)))
        mixed = self.op("MatMul", shares, split("value", [0, 2, 1, 3]))
        by_token = self.op("Transpose", mixed, perm=[0, 2, 1, 3])
        joined = self.op("Reshape", by_token, [1, -1, self.width])
        return self.linear(joined, f"{layer}.output.dense")

    def block(self, x: str, layer: str) -> str:
        def add(x: str, change: str, scale: str) -> str:
            return self.op(
                "Add", x, self.op("Mul", change, self.weights[f"{layer}.{scale}.lambda1"])
            )

        x = add(
            x, self.attention(self.norm(x, f"{layer}.norm1"), f"{layer}.attention"), "layer_scale1"
        )
        hidden = self.op("Gelu", self.linear(self.norm(x, f"{layer}.norm2"), f"{layer}.mlp.fc1"))
        return add(x, self.linear(hidden, f"{layer}.mlp.fc2"), "layer_scale2")


def export(checkpoint: Path, folder: Path) -> None:
    """Writes a model folder as Hugging Face's exporter lays it out."""
    graph = Graph(checkpoint)
    x = graph.tokens()
    for number in range(graph.config["num_hidden_layers"]):
        x = graph.block(x, f"encoder.layer.{number}")
    graph.norm(x, "layernorm", output="last_hidden_state")
    pixels = helper.make_tensor_value_info("pixel_values", TensorProto.FLOAT, [1, 3, SIDE, SIDE])
    shape: list[int | str] = [1, "tokens", graph.width]
    states = helper.make_tensor_value_info("last_hidden_state", TensorProto.FLOAT, shape)
    body = helper.make_graph(graph.nodes, "dinov2", [pixels], [states], graph.constants)
    folder.mkdir()
    model = helper.make_model(body, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
    onnx.save(model, folder / "model.onnx")
    for name in ("config.json", "preprocessor_config.json"):
        shutil.copy(checkpoint / name, folder)


def open_session(folder: Path) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(folder / "model.onnx", options)


def embed(session: Any, path: Path, *, draft: bool = False) -> Floats:
    """The class token, then the patches, each of length 1. `draft` decodes a JPEG reduced."""
    with Image.open(path) as file:
        if draft:
            file.draft("RGB", (SHORTER_SIDE, SHORTER_SIDE))
        width, height = (side * SHORTER_SIDE // min(file.size) for side in file.size)
        picture = file.convert("RGB").resize((width, height), Image.Resampling.BICUBIC)
    left, top = (width - SIDE) // 2, (height - SIDE) // 2
    pixels = np.asarray(picture, np.float32)[top : top + SIDE, left : left + SIDE]
    inputs = ((pixels / 255 - MEAN) / DEVIATION).transpose(2, 0, 1)[None]
    tokens: Floats = session.run(None, {"pixel_values": inputs})[0][0]
    tokens /= np.linalg.norm(tokens, axis=1, keepdims=True)
    return tokens
