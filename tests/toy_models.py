"""Small image-text models in the layouts of real ones, and what NumPy says they compute."""

import io
import json
import string

import numpy as np
import onnx
import sentencepiece
from onnx import TensorProto, helper, numpy_helper
from PIL import Image
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors, trainers

DIM, SIDE, PATCH = 16, 32, 8
COLOURS = ("red", "green", "blue")
CORPUS = [*COLOURS, "a photo of the harbour with boats", "it's the dog's café, isn't it?"] * 20
PHRASES = [
    "a photo of the harbour",
    "  It's the DOG'S café,\tisn't it?!'s ",
    "Café 2024 boats... 港🙂 x² İz",
    "the boats with " * 40,
]
CLIP_STEPS = {
    "size": {"shortest_edge": 40},
    "do_center_crop": True,
    "crop_size": {"height": SIDE, "width": SIDE},
    "image_mean": [0.48, 0.46, 0.41],
    "image_std": [0.27, 0.26, 0.28],
}
SIGLIP_STEPS = {
    "size": {"height": SIDE, "width": SIDE},
    "image_mean": [0.5] * 3,
    "image_std": [0.5] * 3,
}


def unit(vector):
    return vector / np.linalg.norm(vector)


def clip_tokenizer():
    """Put together as CLIPTokenizerFast is."""
    start, end = "<|startoftext|>", "<|endoftext|>"
    tokenizer = Tokenizer(models.BPE(end_of_word_suffix="</w>", unk_token=end))
    spaces = normalizers.Replace(Regex(r"\s+"), " ")
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.NFC(), spaces, normalizers.Lowercase()]
    )
    words = Regex(r"'s|'t|'re|'ve|'m|'ll|'d|[\p{L}]+|[\p{N}]|[^\s\p{L}\p{N}]+")
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(words, "removed", invert=True),
            pre_tokenizers.ByteLevel(add_prefix_space=False),
        ]
    )
    trainer = trainers.BpeTrainer(
        special_tokens=[start, end],
        end_of_word_suffix="</w>",
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator([*CORPUS, " ".join(string.printable), "港 🙂 ²"], trainer)
    tokenizer.post_processor = processors.RobertaProcessing((end, 1), (start, 0))
    tokenizer.enable_truncation(77)
    return tokenizer


def siglip_pieces(**options):
    file = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(CORPUS),
        model_writer=file,
        hard_vocab_limit=False,
        **{"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1, "minloglevel": 2, **options},
    )
    return file.getvalue()


def gemma_pieces():
    return siglip_pieces(
        vocab_size=400,
        model_type="bpe",
        byte_fallback=True,
        add_dummy_prefix=False,
        normalization_rule_name="identity",
    )


def gemma_tokenizer(pieces):
    """Put together as SigLIP 2's tokenizer.json is, with the merges in the order of the pieces."""
    model = sentencepiece.SentencePieceProcessor(model_proto=pieces)
    ids = {model.id_to_piece(i): i for i in range(len(model))}
    halves = ((piece[:cut], piece[cut:]) for piece in ids for cut in range(1, len(piece)))
    merges = [pair for pair in halves if set(pair) <= ids.keys()]
    tokenizer = Tokenizer(models.BPE(ids, merges, unk_token="<unk>", byte_fallback=True))
    steps = [normalizers.NFC(), normalizers.Lowercase(), normalizers.Strip()]
    tokenizer.normalizer = normalizers.Sequence([*steps, normalizers.Replace(Regex(r"\s+"), "▁")])
    tokenizer.post_processor = processors.TemplateProcessing("$A </s>", None, [("</s>", 1)])
    tokenizer.enable_truncation(64)
    tokenizer.enable_padding(length=64)
    return tokenizer


class Half:
    """The nodes, inputs, outputs and weights of one network."""

    def __init__(self, nodes, inputs, outputs, **weights):
        self.nodes, self.inputs = nodes, inputs
        self.outputs = [
            helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs
        ]
        self.weights = [numpy_helper.from_array(np.asarray(v), name) for name, v in weights.items()]


def save_network(path, *halves):
    parts = ("nodes", "inputs", "outputs", "weights")
    nodes, *rest = ([each for half in halves for each in getattr(half, part)] for part in parts)
    graph = helper.make_graph(nodes, "toy", *rest)
    path.parent.mkdir(parents=True, exist_ok=True)
    onnx.save(
        helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), path
    )


class Toy:
    """The first three values say how red, green and blue something is. Pictures and texts each have
    a constant value of their own, so that they lie apart as a real model's do. Each token and each
    position changes a text's other values."""

    def __init__(self, family, seed=0):
        random = np.random.default_rng(seed)
        self.family = family
        self.steps = CLIP_STEPS if family == "clip" else SIGLIP_STEPS
        self.kernel = random.normal(0, 0.02, (DIM, 3, PATCH, PATCH)).astype(np.float32)
        self.kernel[:3] = (np.eye(3) - 1 / 3)[:, :, None, None] / PATCH**2
        self.kernel[3:5] = 0
        self.bias = 3 * np.eye(DIM, dtype=np.float32)[3]
        if family == "clip":
            self.tokenizer = clip_tokenizer()
        elif family == "siglip2":
            self.pieces = gemma_pieces()
            self.tokenizer = gemma_tokenizer(self.pieces)
        else:
            self.pieces = siglip_pieces(vocab_size=60)
        self.table = random.normal(0, 0.05, (1000, DIM)).astype(np.float32)
        self.table[:, :5] = 0
        self.table[1, 4] = 5 if family == "clip" else 0.1
        for axis, colour in enumerate(COLOURS):
            self.table[[each for each in self.ids(colour) if each > 2][-1], axis] = 2
        self.positions = random.uniform(0.5, 1.5, (77, DIM)).astype(np.float32)
        self.positions[:, :5] = 1

    def ids(self, text):
        if self.family != "siglip":
            return self.tokenizer.encode(text).ids
        plain = " ".join(text.lower().translate(str.maketrans("", "", string.punctuation)).split())
        ids = sentencepiece.SentencePieceProcessor(model_proto=self.pieces).encode(plain)[:63]
        return ids + [1] * (64 - len(ids))

    def text(self, text):
        ids = self.ids(text)
        return unit((self.table[ids] * self.positions[: len(ids)]).sum(0))

    def patches(self, picture):
        pixels = (np.asarray(picture) / 255 - self.steps["image_mean"]) / self.steps["image_std"]
        cut = pixels.reshape(SIDE // PATCH, PATCH, SIDE // PATCH, PATCH, 3)
        return np.einsum("ryxcb,dbyc->rxd", cut, self.kernel) + self.bias

    def picture(self, path):
        with Image.open(path) as picture:
            size = [side * 40 // min(picture.size) for side in picture.size]
            size = size if self.family == "clip" else [SIDE, SIDE]
            left, top = ((side - SIDE) // 2 for side in size)
            view = picture.resize(size, Image.BICUBIC).crop((left, top, left + SIDE, top + SIDE))
        return unit(self.patches(view).mean((0, 1)))

    def picture_half(self, *outputs):
        node = helper.make_node
        nodes = [
            node("Conv", ["pixel_values", "kernel", "bias"], ["map"], strides=[PATCH, PATCH]),
            node("Reshape", ["map", "flat"], ["columns"]),
            node("Transpose", ["columns"], ["last_hidden_state"], perm=[0, 2, 1]),
            node("ReduceMean", ["columns"], ["pooler_output"], axes=[2], keepdims=0),
            node("Identity", ["pooler_output"], ["image_embeds"]),
        ]
        pixels = helper.make_tensor_value_info("pixel_values", TensorProto.FLOAT, list("nchw"))
        return Half(nodes, [pixels], outputs, kernel=self.kernel, bias=self.bias, flat=[1, DIM, -1])

    def text_half(self, output, length=None):
        """With a fixed length, it takes 32-bit ids and a mask."""
        node = helper.make_node
        nodes = [
            node("Gather", ["table", "input_ids"], ["rows"]),
            node("Shape", ["input_ids"], ["length"], start=1),
            node("Slice", ["positions", "zero", "length"], ["used"]),
            node("Mul", ["rows", "used"], ["placed"]),
        ]
        if length:
            nodes.append(node("Cast", ["attention_mask"], ["mask"], to=TensorProto.FLOAT))
            nodes.append(node("Einsum", ["placed", "mask"], [output], equation="ntd,nt->nd"))
        else:
            nodes.append(node("Einsum", ["placed"], [output], equation="ntd->nd"))
        kind = TensorProto.INT32 if length else TensorProto.INT64
        names = ["input_ids", "attention_mask"] if length else ["input_ids"]
        inputs = [helper.make_tensor_value_info(name, kind, ["n", length or "t"]) for name in names]
        return Half(nodes, inputs, [output], table=self.table, positions=self.positions, zero=[0])

    def save_tokenizer(self, folder):
        if self.family == "clip":
            self.tokenizer.save(str(folder / "tokenizer.json"))
        else:
            name = "spiece.model" if self.family == "siglip" else "tokenizer.model"
            (folder / name).write_bytes(self.pieces)

    def save(self, folder, layout="Xenova"):
        """Returns the folder to name."""
        if self.family != "clip":
            pictures = self.picture_half("last_hidden_state", "pooler_output")
            save_network(folder / "onnx" / "vision_model.onnx", pictures)
            save_network(folder / "onnx" / "text_model.onnx", self.text_half("pooler_output"))
            self.save_tokenizer(folder)
        elif layout == "Xenova":
            save_network(folder / "onnx" / "vision_model.onnx", self.picture_half("image_embeds"))
            save_network(folder / "onnx" / "text_model.onnx", self.text_half("text_embeds"))
            self.save_tokenizer(folder)
        elif layout == "Qdrant":
            text, folder = (
                folder.with_name(f"{folder.name}-{half}") for half in ("text", "vision")
            )
            save_network(folder / "model.onnx", self.picture_half("image_embeds"))
            save_network(text / "model.onnx", self.text_half("text_embeds", 77))
            self.tokenizer.model.save(str(text))
        else:
            halves = self.text_half("text_embeds"), self.picture_half("image_embeds")
            save_network(folder / "model.onnx", *halves)
            self.save_tokenizer(folder)
        (folder / "config.json").write_text(json.dumps({"model_type": self.family}))
        (folder / "preprocessor_config.json").write_text(json.dumps(self.steps))
        return folder
