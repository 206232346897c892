"""Small checkpoints as the transformers package saves them, and their towers in NumPy."""

import json

import numpy as np
from PIL import Image
from safetensors.numpy import save_file
from scipy.special import erf, expit, softmax
from toy_models import SIDE, SIGLIP_STEPS, Toy, unit

WIDTH, HIDDEN, HEADS, LAYERS, PATCH, WORDS, PROJECTED = 24, 72, 2, 2, 8, 1000, 20
GRID = SIDE // PATCH
ACTIVATIONS = {
    "dinov2": lambda x: x * (1 + erf(x / 2**0.5)) / 2,
    "siglip": lambda x: x * (1 + np.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * x**3))) / 2,
    "clip": lambda x: x * expit(1.702 * x),
}


def attend(queries, keys, values, causal=False):
    q, k, v = (x.reshape(len(x), HEADS, -1) for x in (queries, keys, values))
    scores = np.einsum("ihd,jhd->hij", q, k) / np.sqrt(WIDTH / HEADS)
    if causal:
        scores = np.where(np.tri(len(q)), scores, -np.inf)
    return np.einsum("hij,jhd->ihd", softmax(scores, axis=2), v).reshape(len(q), -1)


class Checkpoint:
    """Each tensor is drawn when a tower first uses it. All can be held in 16 bits."""

    def __init__(self, family, seed=0):
        self.family, self.tensors = family, {}
        self.random = np.random.default_rng(seed)
        self.picture(Image.new("RGB", (SIDE, SIDE)))
        if family != "dinov2":
            self.toy = Toy(family)
            self.text("")

    def tensor(self, name, *shape, mean=0, spread=0.2):
        if name not in self.tensors:
            values = self.random.normal(mean, spread, shape)
            self.tensors[name] = (np.round(values * 64) / 64).astype(np.float32)
        return self.tensors[name].astype(np.float64)

    def linear(self, x, layer, outputs=WIDTH, bias=True):
        y = x @ self.tensor(f"{layer}weight", outputs, x.shape[-1], spread=x.shape[-1] ** -0.5).T
        return y + self.tensor(f"{layer}bias", outputs) if bias else y

    def norm(self, x, layer):
        epsilon = 1e-5 if self.family == "clip" else 1e-6
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + epsilon)
        return x * self.tensor(f"{layer}weight", WIDTH, mean=1) + self.tensor(f"{layer}bias", WIDTH)

    def mlp(self, x, block):
        hidden = ACTIVATIONS[self.family](self.linear(x, f"{block}mlp.fc1.", HIDDEN))
        return self.linear(hidden, f"{block}mlp.fc2.")

    def patches(self, pixels, layer):
        cut = pixels.reshape(GRID, PATCH, GRID, PATCH, 3)
        x = np.einsum("ryxcb,dbyc->rxd", cut, self.tensor(f"{layer}weight", WIDTH, 3, PATCH, PATCH))
        bias = 0 if self.family == "clip" else self.tensor(f"{layer}bias", WIDTH)
        return x.reshape(-1, WIDTH) + bias

    def dinov2(self, pixels):
        first = self.tensor("embeddings.cls_token", 1, 1, WIDTH)[0]
        x = np.vstack([first, self.patches(pixels, "embeddings.patch_embeddings.projection.")])
        x += self.tensor("embeddings.position_embeddings", 1, len(x), WIDTH)[0]
        for block in (f"encoder.layer.{i}." for i in range(LAYERS)):
            gains = [self.tensor(f"{block}layer_scale{i}.lambda1", WIDTH, mean=1) for i in (1, 2)]
            normal = self.norm(x, f"{block}norm1.")
            names = (f"{block}attention.attention.{part}." for part in ("query", "key", "value"))
            mixed = attend(*(self.linear(normal, name) for name in names))
            x += gains[0] * self.linear(mixed, f"{block}attention.output.dense.")
            x += gains[1] * self.mlp(self.norm(x, f"{block}norm2."), block)
        return self.norm(x[0], "layernorm.")

    def encoder(self, x, tower, causal=False):
        for block in (f"{tower}encoder.layers.{i}." for i in range(LAYERS)):
            normal = self.norm(x, f"{block}layer_norm1.")
            parts = (self.linear(normal, f"{block}self_attn.{part}_proj.") for part in "qkv")
            x = x + self.linear(attend(*parts, causal), f"{block}self_attn.out_proj.")
            x = x + self.mlp(self.norm(x, f"{block}layer_norm2."), block)
        return x

    def clip(self, pixels, tower="vision_model."):
        first = self.tensor(f"{tower}embeddings.class_embedding", WIDTH)
        x = np.vstack([first, self.patches(pixels, f"{tower}embeddings.patch_embedding.")])
        x += self.tensor(f"{tower}embeddings.position_embedding.weight", *x.shape)
        x = self.encoder(self.norm(x, f"{tower}pre_layrnorm."), tower)
        x = self.norm(x[0], f"{tower}post_layernorm.")
        return self.linear(x, "visual_projection.", PROJECTED, bias=False)

    def siglip(self, pixels, tower="vision_model.", head="vision_model.head."):
        x = self.patches(pixels, f"{tower}embeddings.patch_embedding.")
        x += self.tensor(f"{tower}embeddings.position_embedding.weight", *x.shape)
        x = self.norm(self.encoder(x, tower), f"{tower}post_layernorm.")
        x = np.vstack([self.tensor(f"{head}probe", 1, 1, WIDTH, spread=1)[0], x])
        queries, keys, values = np.hsplit(self.linear(x, f"{head}attention.in_proj_", 3 * WIDTH), 3)
        x = self.linear(attend(queries[:1], keys[1:], values[1:])[0], f"{head}attention.out_proj.")
        return x + self.mlp(self.norm(x, f"{head}layernorm."), head)

    def picture(self, picture):
        """Of one that has the model's size."""
        return unit(getattr(self, self.family)(np.asarray(picture) / 127.5 - 1))

    def text(self, text, tower="text_model."):
        ids, is_clip = self.toy.ids(text), self.family == "clip"
        x = self.tensor(f"{tower}embeddings.token_embedding.weight", WORDS, WIDTH)[ids]
        length = 77 if is_clip else 64
        x += self.tensor(f"{tower}embeddings.position_embedding.weight", length, WIDTH)[: len(x)]
        x = self.norm(self.encoder(x, tower, causal=is_clip)[-1], f"{tower}final_layer_norm.")
        if is_clip:
            return unit(self.linear(x, "text_projection.", PROJECTED, bias=False))
        return unit(self.linear(x, f"{tower}head."))

    def save(self, folder, dtype=np.float32):
        folder.mkdir(parents=True, exist_ok=True)
        tensors = {name: values.astype(dtype) for name, values in self.tensors.items()}
        save_file(tensors, folder / "model.safetensors", {"format": "pt"})
        sizes = {"hidden_size": WIDTH, "num_hidden_layers": LAYERS, "num_attention_heads": HEADS}
        pictures = {"patch_size": PATCH, "image_size": SIDE}
        if self.family == "dinov2":
            config = {**sizes, **pictures, "mlp_ratio": HIDDEN // WIDTH}
        else:
            sizes["intermediate_size"] = HIDDEN
            text = {**sizes, "vocab_size": WORDS}
            config = {"vision_config": sizes | pictures, "text_config": text}
            config["projection_dim"] = PROJECTED
            self.toy.save_tokenizer(folder)
        (folder / "config.json").write_text(json.dumps({"model_type": self.family, **config}))
        (folder / "preprocessor_config.json").write_text(json.dumps(SIGLIP_STEPS))
        return folder
