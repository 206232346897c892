"""Search by words among everyday photos: whether a caption finds its own photo, and whether words
for absent things are said to match nothing. The first run embeds 1,000 pictures with each model."""

import csv
import warnings
from collections.abc import Iterable
from statistics import fmean

import quadrat
from bench.embeddings import model_collection
from bench.harness import Report, data

LANGUAGES = {"en": ("English", 0.79), "de": ("German", 0.70), "fr": ("French", None)}
CHOSEN_ON = 250  # the rule for absent things was set on this many captions, and on other things
FEW = 20
ABSENT = """a giraffe, an elephant, a hamburger, a piano, a helicopter, a castle, a tiger, a whale,
a snake, an aeroplane, a gorilla, a teapot, a satellite, a panda, a typewriter, a mosque,
a dinosaur, a refrigerator, an octopus, a peacock, a robot, a pineapple, a bulldozer, a hedgehog,
kangaroo, jellyfish, fireworks, coins, eine Giraffe, ein Kühlschrank, un éléphant, une baleine,
a bowl of soup on a table, a cargo ship at night""".replace("\n", " ").split(", ")
PRESENT = """a kayak, a rope, a horse, a frisbee, a backpack, a helmet, a bridge, a boat, a cliff,
a swing, a stick, a table, a crowd, sand, ice, mountains, fishing, skiing, running,
a toddler, a skyscraper, a saxophone, a lobster, a laptop, a cactus,
a glacier""".replace("\n", " ").split(", ")
COMMON = """grass, sky, tree, water, snow, dog, man, woman, child, beach, street, car, ball, hat,
bicycle, rocks, road, shirt, building, people, Gras, Himmel, Baum, Frau, herbe, ciel, arbre,
femme""".replace("\n", " ").split(", ")


def share_unmatched(answers: Iterable[quadrat.Hits]) -> float:
    return 100 * fmean(bool(hits.unmatched) for hits in answers)


def measure(report: Report, model: str) -> None:
    folder = data("flickr/photos")
    with (folder.parent / "captions.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    photos = [str(folder / row["file"]) for row in rows]
    flickr = model_collection("flickr", model, [folder])
    flowers = model_collection("flowers", model, [data("flowers")])

    for code, (language, target) in LANGUAGES.items():
        answers = [flickr.search(text=row[code], k=1) for row in rows]
        first = fmean(hits[0].path == photo for hits, photo in zip(answers, photos, strict=True))
        what = f"{model}, {language}: a caption's own photo is first"
        if target and model == "siglip2":
            report.at_least(what, first, target)
        else:
            report.row(what, f"{first:.3f}")
        what = f"{model}, {language}: captions said to match nothing"
        report.at_most(what, share_unmatched(answers[CHOSEN_ON:]), 5, "%")

    for name, collection, under in [
        ("flickr", flickr, [folder]),
        (f"{FEW} of flickr", flickr, [folder / row["file"] for row in rows[-FEW:]]),
        ("flowers", flowers, [data("flowers")]),
    ]:
        said = share_unmatched(collection.search(text=words, under=under) for words in ABSENT)
        report.at_least(f"{model}, {name}: absent things said to match nothing", said, 90, "%")
    for kind, things in [("things", PRESENT), ("common things", COMMON)]:
        said = share_unmatched(flickr.search(text=words) for words in things)
        report.row(f"{model}: words for {kind} in flickr said to match nothing", f"{said:.0f}%")


def run(report: Report) -> None:
    with warnings.catch_warnings(action="ignore", category=quadrat.CollectionWarning):
        for model in report.parts or ["siglip2", "siglip"]:
            measure(report, model)
