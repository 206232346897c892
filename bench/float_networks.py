"""Picture towers as ONNX files, in float or in 8 bits, run from Python: the benchmarks' peer.

They follow the transformers package, in standard operators.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from PIL import Image
from safetensors.numpy import load_file

from bench.native_features import Floats

SIDE = 224
HEAD_WIDTH = 64
LAYERS = 12


class Graph:
    def __init__(self, checkpoint: Path) -> None:
        self.weights = load_file(checkpoint / "model.safetensors")
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """An input is the name of a value, or an array."""
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        output = f"value{len(self.nodes)}"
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

    def norm(self, x: str, layer: str) -> str:
        return self.op("LayerNormalization", x, *self.pair(layer), epsilon=1e-6)

    def patches(self, layer: str) -> str:
        weight, bias = self.pair(layer)
        return self.as_tokens(
            self.op("Conv", "pixel_values", weight, bias, strides=weight.shape[2:])
        )

    def as_tokens(self, grid: str) -> str:
        return self.op("Transpose", self.op("Reshape", grid, [1, 0, -1]), perm=[0, 2, 1])

    def attend(self, queries: str, keys: str, values: str) -> str:
        def by_head(x: str, order: list[int]) -> str:
            return self.op("Transpose", self.op("Reshape", x, [1, 0, -1, HEAD_WIDTH]), perm=order)

        scores = self.op("MatMul", by_head(queries, [0, 2, 1, 3]), by_head(keys, [0, 2, 3, 1]))
        shares = self.op("Softmax", self.op("Mul", scores, np.float32(HEAD_WIDTH**-0.5)))
        mixed = self.op("MatMul", shares, by_head(values, [0, 2, 1, 3]))
        return self.op("Reshape", self.op("Transpose", mixed, perm=[0, 2, 1, 3]), [1, 0, -1])

    def mlp(self, x: str, block: str, approximate: str) -> str:
        hidden = self.op("Gelu", self.linear(x, f"{block}.mlp.fc1"), approximate=approximate)
        return self.linear(hidden, f"{block}.mlp.fc2")

    def dinov2(self) -> str:
        """The class token, then the patches."""
        positions = self.weights["embeddings.position_embeddings"]
        trained, width = int(positions.shape[1] ** 0.5), positions.shape[2]
        grid = positions[:, 1:].reshape(1, trained, trained, width).transpose(0, 3, 1, 2)
        resized = self.op("Resize", grid, "", "", [1, width, SIDE // 14, SIDE // 14], mode="cubic")
        x = self.patches("embeddings.patch_embeddings.projection")
        x = self.op("Add", x, self.as_tokens(resized))
        x = self.op("Concat", self.weights["embeddings.cls_token"] + positions[:, :1], x, axis=1)
        for block in (f"encoder.layer.{number}" for number in range(LAYERS)):
            gains = [self.weights[f"{block}.layer_scale{half}.lambda1"] for half in (1, 2)]
            normal = self.norm(x, f"{block}.norm1")
            names = (f"{block}.attention.attention.{part}" for part in ("query", "key", "value"))
            mixed = self.attend(*(self.linear(normal, name) for name in names))
            change = self.linear(mixed, f"{block}.attention.output.dense")
            x = self.op("Add", x, self.op("Mul", change, gains[0]))
            change = self.mlp(self.norm(x, f"{block}.norm2"), block, "none")
            x = self.op("Add", x, self.op("Mul", change, gains[1]))
        return self.norm(x, "layernorm")

    def siglip(self) -> str:
        """The pooled token alone."""
        x = self.patches("vision_model.embeddings.patch_embedding")
        x = self.op("Add", x, self.weights["vision_model.embeddings.position_embedding.weight"])
        for block in (f"vision_model.encoder.layers.{number}" for number in range(LAYERS)):
            normal = self.norm(x, f"{block}.layer_norm1")
            parts = (self.linear(normal, f"{block}.self_attn.{part}_proj") for part in "qkv")
            x = self.op("Add", x, self.linear(self.attend(*parts), f"{block}.self_attn.out_proj"))
            x = self.op("Add", x, self.mlp(self.norm(x, f"{block}.layer_norm2"), block, "tanh"))
        x = self.norm(x, "vision_model.post_layernorm")

        head = "vision_model.head"
        for kind in ("weight", "bias"):
            thirds = np.split(self.weights[f"{head}.attention.in_proj_{kind}"], 3)
            self.weights |= {f"{part}.{kind}": thirds[i] for i, part in enumerate("qkv")}
        query = self.linear(self.constant(self.weights[f"{head}.probe"]), "q")
        mixed = self.attend(query, self.linear(x, "k"), self.linear(x, "v"))
        x = self.linear(mixed, f"{head}.attention.out_proj")
        return self.op("Add", x, self.mlp(self.norm(x, f"{head}.layernorm"), head, "tanh"))


def export(checkpoint: Path, folder: Path) -> None:
    graph = Graph(checkpoint)
    is_siglip = json.loads((checkpoint / "config.json").read_text())["model_type"] == "siglip"
    output = graph.siglip() if is_siglip else graph.dinov2()
    pixels = helper.make_tensor_value_info("pixel_values", TensorProto.FLOAT, [1, 3, SIDE, SIDE])
    tokens = helper.make_tensor_value_info(output, TensorProto.FLOAT, [1, "tokens", "width"])
    body = helper.make_graph(graph.nodes, "peer", [pixels], [tokens], graph.constants)
    folder.mkdir()
    model = helper.make_model(body, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
    onnx.save(model, folder / "model.onnx")
    shutil.copy(checkpoint / "preprocessor_config.json", folder)


def quantise(exported: Path, folder: Path) -> None:
    """ONNX Runtime's own 8 bits. The convolution stays in float, which is quicker."""
    folder.mkdir()
    shutil.copy(exported / "preprocessor_config.json", folder)
    files = exported / "model.onnx", folder / "model.onnx"
    quantize_dynamic(*files, ["MatMul"], per_channel=True, weight_type=QuantType.QInt8)


class Network:
    """An exported tower and its preprocessing, on one thread."""

    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(folder / "model.onnx", options)
        self.steps = json.loads((folder / "preprocessor_config.json").read_text())

    def embed(self, path: Path, *, draft: bool = False) -> Floats:
        """Its tokens, each of length 1. `draft` decodes a JPEG reduced."""
        shorter = self.steps["size"].get("shortest_edge")
        with Image.open(path) as file:
            width, height = (
                side * shorter // min(file.size) if shorter else SIDE for side in file.size
            )
            if draft:
                file.draft("RGB", (width, height))
            picture = file.convert("RGB").resize((width, height), Image.Resampling.BICUBIC)
        left, top = (width - SIDE) // 2, (height - SIDE) // 2
        pixels = np.asarray(picture)[top : top + SIDE, left : left + SIDE] / 255
        normal = (pixels - self.steps["image_mean"]) / self.steps["image_std"]
        inputs = normal.astype(np.float32).transpose(2, 0, 1)[None]
        tokens: Floats = self.session.run(None, {"pixel_values": inputs})[0][0]
        tokens /= np.linalg.norm(tokens, axis=1, keepdims=True)
        return tokens
