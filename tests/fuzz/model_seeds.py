"""Writes model folders for model_fuzzer to its first argument, and its seeds to the second."""

import json
import sys
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1]))
from toy_checkpoints import Checkpoint

# SentencePiece reads its own file.
FILES = (
    "siglip/model.safetensors",
    "siglip/config.json",
    "clip/config.json",
    "dinov2/config.json",
    "dinov2/preprocessor_config.json",
    "clip/tokenizer.json",
    "halves/vocab.json",
    "halves/merges.txt",
    "timm/config.json",
)

models, corpus = map(Path, sys.argv[1:])
toys = {family: Checkpoint(family) for family in ("siglip", "clip", "dinov2")}
for family, toy in toys.items():
    toy.save(models / family, np.float16)
for name in ("halves", "timm"):
    (models / name).mkdir(exist_ok=True)
toys["clip"].toy.tokenizer.model.save(str(models / "halves"))
timm = {"input_size": [3, 224, 224], "crop_pct": 0.95, "mean": [0.5] * 3, "std": [0.2] * 3}
(models / "timm" / "config.json").write_text(json.dumps({"pretrained_cfg": timm}))
(models / "files.txt").write_text("\n".join(FILES))
for number, name in enumerate(FILES):
    (corpus / f"seed-{number}").write_bytes(bytes([number]) + (models / name).read_bytes())
